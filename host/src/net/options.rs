//! What a player asks for when hosting or joining, on the command line or in the menu.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use hardpoint_files::Text;
use hardpoint_multiplayer::{Invite, MOST_PLAYERS};

use super::invite::with_port;

/// Where a host listens unless told otherwise.
pub const USUAL_PORT: &str = "udp:*:4620";
/// That of [`USUAL_PORT`], for an invite that names none.
const USUAL_NUMBER: u16 = 4620;
const USUAL_PLAYERS: u16 = 256;
/// Of an invite on standard input.
const MOST_LINE_BYTES: u64 = 4096;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Multiplayer")]
pub struct NetOptions {
    /// Joins a game by its invite, or by its code and --port; @FILE reads it from a file, and - from the first line of standard input
    #[arg(long, value_name = "INVITE|CODE")]
    pub join: Option<String>,
    /// Hosts a game and prints its invite; --port without --join does so too
    #[arg(long, conflicts_with = "join")]
    pub host: bool,
    /// udp:ADDRESS:PORT, serial:DEVICE:BAUD or a third party's (repeatable) [default for a host: udp:*:4620]
    #[arg(long = "port", value_name = "SPEC")]
    pub ports: Vec<String>,
    /// Your call sign [default: pilot]
    #[arg(long, value_name = "CALLSIGN")]
    pub name: Option<String>,
    /// Players of one team cannot harm each other [default: none]
    #[arg(long, value_name = "NAME")]
    pub team: Option<String>,
    /// The most players that a host lets in [default: 256]
    #[arg(long, value_name = "N", conflicts_with = "join", value_parser = clap::value_parser!(u16).range(1..=MOST_PLAYERS as i64))]
    pub max_players: Option<u16>,
    /// The host name or address to put in the invite [default: this computer's]
    #[arg(long, value_name = "HOST", conflicts_with = "join", value_parser = address)]
    pub address: Option<String>,
    /// Writes the invite there in place of printing it, and keeps the code that the file has
    #[arg(long, value_name = "FILE", conflicts_with = "join")]
    pub invite_file: Option<PathBuf>,
    /// Asks your router to forward the host's UDP port
    #[arg(long, conflicts_with = "join")]
    pub map_port: bool,
    /// Lets every player slew, create things and set any value
    #[arg(long, conflicts_with = "join")]
    pub allow_cheats: bool,
    /// The host has no aircraft of its own.
    #[arg(skip)]
    pub dedicated: bool,
}

impl std::fmt::Debug for NetOptions {
    /// Without the code.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("NetOptions").field("ports", &self.ports).finish_non_exhaustive()
    }
}

impl NetOptions {
    /// Without this no port is opened.
    pub fn is_asked_for(&self) -> bool {
        self.join.is_some() || self.host || self.dedicated || !self.ports.is_empty()
    }

    /// Those that were given and do nothing, since no game is asked for.
    pub fn unheeded(&self) -> Vec<&'static str> {
        let given = [
            ("--name", self.name.is_some()),
            ("--team", self.team.is_some()),
            ("--max-players", self.max_players.is_some()),
            ("--address", self.address.is_some()),
            ("--invite-file", self.invite_file.is_some()),
            ("--map-port", self.map_port),
            ("--allow-cheats", self.allow_cheats),
        ];
        let unheeded = given.into_iter().filter(|&(_, given)| given && !self.is_asked_for());
        unheeded.map(|(option, _)| option).collect()
    }

    pub(super) fn most_players(&self) -> usize {
        self.max_players.unwrap_or(USUAL_PLAYERS).into()
    }

    /// The ports to open: those that were named, or else the invite's, or else a host's usual one.
    pub(super) fn specs(&self, invite: Option<&Invite>) -> Vec<String> {
        match invite.and_then(|invite| invite.address.as_ref()) {
            _ if !self.ports.is_empty() => self.ports.clone(),
            Some(address) => vec![format!("udp:{}", with_port(address, USUAL_NUMBER))],
            None => vec![USUAL_PORT.into()],
        }
    }

    /// What `--join` gives.
    pub(super) fn invite(&self) -> Result<Option<Invite>> {
        let Some(given) = self.join.as_deref() else { return Ok(None) };
        let invite = if given == "-" {
            let mut line = Vec::new();
            std::io::stdin().lock().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)?;
            read(&Text::new("standard input", &line)?)?
        } else if let Some(path) = given.strip_prefix('@') {
            read(&Text::read(path)?)?
        } else {
            given.parse().map_err(|why| anyhow!("{why}; an invite is CODE@HOST:PORT"))?
        };
        ensure!(
            invite.address.is_some() || !self.ports.is_empty(),
            "that is a code with no address: give the whole invite, or name the server with --port udp:HOST:PORT"
        );
        Ok(Some(invite))
    }

    /// The one that `--invite-file` holds from an earlier game.
    pub(super) fn kept_invite(&self) -> Result<Option<Invite>> {
        let Some(path) = &self.invite_file else { return Ok(None) };
        let Ok(about) = path.metadata() else { return Ok(None) };
        ensure!(
            about.is_file(),
            "--invite-file needs a plain file, and {} is none",
            path.display()
        );
        let kept = (about.len() > 0).then(|| read(&Text::read(path)?)).transpose();
        kept.context("--invite-file holds something else, so it is not written over")
    }
}

fn address(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_host = !text.is_empty() && !text.contains(['/', '@', ' ']);
    is_host
        .then(|| text.into())
        .ok_or("give a name or an address, as in sky.example or 203.0.113.7")
}

fn read(text: &Text) -> Result<Invite> {
    Ok(text.as_str().parse().map_err(|why: String| text.error(why))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_with_no_port_number_calls_the_usual_one() {
        let invite: Invite = "01ABC-DEFGH-JKMNP-QRSTV@sky.example".parse().unwrap();
        let specs = NetOptions::default().specs(Some(&invite));
        assert_eq!(specs, [USUAL_PORT.replace('*', "sky.example")]);
    }

    #[test]
    fn a_web_address_or_none_is_no_address_for_an_invite() {
        assert!(address("http://sky.example/").is_err() && address(" ").is_err());
        assert_eq!(address(" sky.example:9"), Ok("sky.example:9".into()));
    }
}
