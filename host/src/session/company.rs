//! A session's part in a multiplayer game: hosting, joining, keeping up and leaving.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hardpoint_multiplayer::{Failure, Farewell};

use super::{Frontend, Session};
use crate::cli::{FlightOptions, output};
use crate::net::{self, Choices, Net, NetOptions};

/// How long a player who is leaving waits for the server to have their last words.
const LINGER: Duration = Duration::from_secs(1);
const NAP: Duration = Duration::from_millis(2);

impl Session {
    /// The game, while there is one.
    pub fn net(&self) -> Option<&Net> {
        self.net.as_deref()
    }

    /// Asks the router to forward a host's port. Call it only when the player has said yes.
    pub fn map_port(&mut self) {
        self.net.iter_mut().for_each(|net| net.map_port(&self.engine));
    }

    /// Begins to host this flight, or to join a game in this aircraft. It does not wait: an event
    /// `hosting`, `joined` or `disconnected` follows.
    pub fn connect(&mut self, options: &NetOptions) -> Result<()> {
        ensure!(self.net.is_none(), "you are in a game already; leave it first");
        let chosen = Choices { aircraft: true, ..Choices::default() };
        self.net = Some(Box::new(Net::open(&mut self.engine, options, chosen, &self.run)?));
        Ok(())
    }

    /// Leaves the game, or ends it if this is its host, and flies on alone.
    pub fn disconnect(&mut self) {
        let outcome = self
            .part(true)
            .map_or_else(|error| format!("{error:#}"), |()| "you have left the game".into());
        self.engine.event("disconnected", outcome);
    }

    /// Hosts or joins as the command line asks, and waits until that is done, since the flight's
    /// time counts from then. After an interruption it takes up the game that there was.
    pub(super) fn meet(&mut self, options: &FlightOptions) -> Result<()> {
        self.engine.add_host_commands(net::commands());
        for option in options.net.unheeded().into_iter().filter(|_| !self.resumed) {
            output::tell(&format!("warning: {option} does nothing without --host or --join"));
        }
        if Net::was_opened(&self.run) {
            self.net = Net::resume(&mut self.engine, &self.run)?.map(Box::new);
        } else if options.net.is_asked_for() {
            let start = options.scenario.is_some() || options.setup.airport.is_some();
            let chosen = Choices { aircraft: options.setup.aircraft.is_some(), start, sets: true };
            self.net =
                Some(Box::new(Net::open(&mut self.engine, &options.net, chosen, &self.run)?));
        }
        let Some(net) = self.net.as_mut().filter(|_| self.engine.elapsed_ticks() == 0) else {
            return Ok(());
        };
        while !net.is_settled() && !super::is_asked_to_stop() {
            std::thread::sleep(NAP);
            self.engine.poll()?;
            net.listen(&mut self.engine)?;
            net.speak(&mut self.engine)?;
            net.flush(&mut self.engine)?;
            net.failure(&self.engine).map_or(Ok(()), Err).context("cannot join")?;
        }
        match (&options.net.invite_file, net.invite()) {
            (Some(path), _) => net.write_invite(path)?,
            (None, Some(invite)) if !options.net.dedicated => {
                output::tell(&format!("Invite: {invite}"))
            }
            _ => {}
        }
        net.advice()
            .iter()
            .filter(|_| !options.net.dedicated)
            .for_each(|advice| output::tell(advice));
        Ok(())
    }

    /// Carries out a command line if it is one of a game's, and says whether it was.
    pub(super) fn net_command(&mut self, line: &str) -> Result<bool> {
        let (name, rest) = super::line::split(line);
        if !net::is_command(name) {
            return Ok(false);
        }
        let net = self
            .net
            .as_mut()
            .with_context(|| format!("`{name}` needs a multiplayer game: host or join one"))?;
        match name {
            "leave" => self.disconnect(),
            _ => net.command(&mut self.engine, name, rest)?,
        }
        Ok(true)
    }

    /// Before a tick. Says whether the flight goes on.
    #[cold]
    pub(super) fn keep_company(&mut self, frontend: &mut dyn Frontend) -> Result<bool> {
        self.net.iter_mut().try_for_each(|net| net.listen(&mut self.engine))?;
        // What has been heard is written down before the server is told that it has.
        self.hear(frontend)?;
        if let Some(net) = &mut self.net {
            net.speak(&mut self.engine)?;
            net.flush(&mut self.engine)?;
        }
        let Some(failure) = self.net.as_ref().and_then(|net| net.failure(&self.engine)) else {
            return Ok(true);
        };
        self.part(true)?;
        self.engine.event("disconnected", failure.to_string());
        if self.inbox.is_some() {
            return Ok(true);
        }
        // With no player to choose, a script runs to its end only if the game has simply ended.
        let has_ended = failure.downcast_ref() == Some(&Failure::Dismissed(Farewell::Stopped));
        output::tell(&format!("{}{failure}", if has_ended { "" } else { "error: " }));
        self.cut_off |= !has_ended;
        Ok(has_ended && self.end_tick.is_some())
    }

    /// Between ticks.
    pub(super) fn exchange(&mut self) -> Result<()> {
        self.net.iter_mut().try_for_each(|net| {
            net.exchange(&mut self.engine);
            net.flush(&mut self.engine)
        })
    }

    /// Ends this player's part in the game, and keeps its report.
    pub(super) fn part(&mut self, flies_on: bool) -> Result<()> {
        let deadline = Instant::now() + LINGER;
        while self.net().is_some_and(|net| !net.is_flushed()) && Instant::now() < deadline {
            std::thread::sleep(NAP);
            self.exchange()?;
        }
        let Some(net) = self.net.take() else { return Ok(()) };
        self.game_report = Some(net.report());
        net.close(&mut self.engine, flies_on)
    }
}
