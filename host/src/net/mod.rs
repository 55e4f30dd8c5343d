//! A multiplayer game: the session, tied to the engine's ports and world.
//!
//! It is outside keyframes, and is saved by itself in the run's folder, without its keys, before any
//! datagram that depends on a change is sent. So a game process that takes over shakes hands afresh
//! and neither loses nor repeats a message.

mod blows;
mod commands;
mod entering;
mod invite;
mod mirror;
mod news;
mod options;
mod pace;
mod showing;
mod standing;
mod wiring;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use blows::Blows;
pub use commands::{commands, is_command};
pub use entering::Choices;
use hardpoint_engine::ports::Side;
use hardpoint_engine::{Engine, Rules};
use hardpoint_multiplayer::{Application, Client, Code, Player, Server, Token};
use invite::Reach;
use mirror::{Known, Mirror};
pub use options::{NetOptions, USUAL_PORT};
use pace::Pace;
pub use pace::now_s;
use serde::{Deserialize, Serialize};
use showing::Showing;
use wiring::{Via, Wiring};

const FILE: &str = "net";
/// How often a host notes the hour and the weather for those who join later.
const WEATHER_TICKS: u64 = 1200;

/// See the module's page.
#[derive(Serialize, Deserialize)]
pub struct Net {
    client: Client,
    server: Option<Server<Via>>,
    wiring: Wiring,
    reach: Reach,
    /// Until the player has taken a place in the game.
    entering: Option<Choices>,
    mirror: Mirror,
    showing: Showing,
    blows: Blows,
    /// The latest players to have left, for the report.
    departed: Vec<Player>,
    file: PathBuf,
    #[serde(skip)]
    pace: Pace,
    #[serde(skip)]
    changed: bool,
}

impl Net {
    /// Opens the ports, and begins to host or to join. Nothing waits.
    pub fn open(
        engine: &mut Engine,
        options: &NetOptions,
        chosen: Choices,
        run: &Path,
    ) -> Result<Net> {
        let (invite, token) = (options.invite()?, Token::random());
        let specs = options.specs(invite.as_ref());
        let (code, server) = match invite {
            Some(invite) => (invite.code, None),
            None => {
                let code = options.kept_invite()?.map_or_else(Code::random, |invite| invite.code);
                let (setting, most) = (entering::setting(engine, options), options.most_players());
                (code.clone(), Some(Server::new(now_s(), code, token, setting, most)))
            }
        };
        let application = Application {
            name: options.name.clone().unwrap_or_default(),
            team: options.team.clone().unwrap_or_default(),
            scenery: entering::scenery(engine),
        };
        let mut net = Net {
            client: Client::new(code, token, application),
            server,
            wiring: Wiring::default(),
            reach: Reach::new(options.address.clone()),
            entering: Some(chosen),
            mirror: Mirror::default(),
            showing: Showing::default(),
            blows: Blows::default(),
            departed: Vec::new(),
            file: run.join(FILE),
            pace: Pace::default(),
            changed: true,
        };
        let side = net.side();
        // Opening the first again makes it the one that a guest tries first.
        let opened = specs
            .iter()
            .chain(specs.first())
            .try_for_each(|spec| net.wiring.open(engine, spec, side));
        opened.inspect_err(|_| net.wiring.close(engine))?;
        if options.map_port {
            net.map_port(engine)
        } else {
            net.reach.follow(engine)
        }
        Ok(net)
    }

    /// Whether an earlier game process of this run has opened a game, though it may have left it.
    pub fn was_opened(run: &Path) -> bool {
        run.join(FILE).exists()
    }

    /// Takes up the game that an earlier game process was in.
    pub fn resume(engine: &mut Engine, run: &Path) -> Result<Option<Net>> {
        let saved = fs::read(run.join(FILE)).unwrap_or_default();
        let Ok(mut net) = postcard::from_bytes::<Net>(&saved) else { return Ok(None) };
        let side = net.side();
        net.wiring.reopen(engine, side)?;
        net.reach.follow(engine);
        if let (Some(setting), Some(me), None) =
            (net.client.setting(), net.client.me(), net.entering)
        {
            engine.set_rules(entering::rules(setting, me));
        }
        net.blows.land(engine)?;
        Ok(Some(net))
    }

    fn side(&self) -> Side {
        if self.is_host() { Side::Listener } else { Side::Caller }
    }

    pub fn is_host(&self) -> bool {
        self.server.is_some()
    }

    /// Whether the player has a place in the game.
    pub fn is_playing(&self) -> bool {
        self.entering.is_none()
    }

    /// The players, the scores and the setting.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// A host's limit.
    pub fn most_players(&self) -> Option<usize> {
        self.server.as_ref().map(Server::most_players)
    }

    /// A host's. It must never be logged.
    pub fn code(&self) -> Option<String> {
        self.server.as_ref().map(|server| server.code().reveal())
    }

    /// A host's code and address. It must never be logged.
    pub fn invite(&self) -> Option<String> {
        self.server.as_ref().map(|server| self.reach.invite(server.code()).reveal())
    }

    /// Puts a host's invite in a file that only its owner can read.
    pub fn write_invite(&self, path: &Path) -> Result<()> {
        self.invite().map_or(Ok(()), |invite| invite::write(path, &invite))
    }

    /// What a host should know about its router.
    pub fn advice(&self) -> Option<String> {
        self.reach.advice().filter(|_| self.is_host())
    }

    /// Asks the router to forward a host's port. Call it only when the player has said yes.
    pub fn map_port(&mut self, engine: &Engine) {
        self.reach.map(engine);
        self.changed = true;
    }

    /// Whether a host has a port that the router could forward, and has not asked it to.
    pub fn can_map(&self) -> bool {
        self.is_host() && self.reach.can_map()
    }

    /// Whether the invite is as it will stay.
    pub fn is_settled(&self) -> bool {
        self.is_playing() && !self.reach.is_asking()
    }

    /// Why the game is over for this player, if it is.
    pub fn failure(&self, engine: &Engine) -> Option<anyhow::Error> {
        let ports: Vec<_> = engine.ports().list().collect();
        let down =
            || ports.iter().map(|port| port.link.trouble.clone()).collect::<Option<Vec<_>>>();
        match self.client.failure() {
            Some(failure) => Some(failure.into()),
            // A port that fails in a game may come back, but one that has never worked is a mistake.
            None if self.is_host() || self.is_playing() => None,
            None => down().map(|whys| anyhow::anyhow!(whys.join("; "))),
        }
    }

    /// Call it before each tick: notes what the last has done, and heeds what the others have said.
    pub fn listen(&mut self, engine: &mut Engine) -> Result<()> {
        let (now_s, tick) = (now_s(), engine.elapsed_ticks());
        let time_s = self.pace.time_s(tick, now_s);
        self.wiring.receive(now_s, engine, &mut self.client, self.server.as_mut());
        if self.client.is_playing() {
            if let (Some(chosen), Some(setting), Some(me)) =
                (self.entering, self.client.setting(), self.client.me())
            {
                entering::enter(engine, setting, me, chosen)?;
                (self.entering, self.changed) = (None, true);
            }
            self.showing.show(engine.world(), tick, time_s, &mut self.client, &self.mirror);
        }
        while self.is_playing()
            && self.client.me().is_some()
            && let Some(news) = self.client.take_news()
        {
            self.heed(engine, news)?;
        }
        Ok(())
    }

    /// Call it next: lands the hits that were heard of, moves the others' things, and makes this
    /// tick's datagrams.
    pub fn speak(&mut self, engine: &mut Engine) -> Result<()> {
        // From here on plugins run, and may crash.
        self.save(engine)?;
        self.blows.land(engine)?;
        let (now_s, tick) = (now_s(), engine.elapsed_ticks());
        if self.client.is_playing() && self.is_playing() {
            let known = Known { client: &self.client, showing: &self.showing };
            self.mirror.follow(engine, self.pace.time_s(tick, now_s), known)?;
        }
        if let Some(server) = self.server.as_mut().filter(|_| tick.is_multiple_of(WEATHER_TICKS)) {
            server.set_values(entering::weather(engine));
        }
        self.wiring.send(now_s, engine, &mut self.client, self.server.as_mut());
        Ok(())
    }

    /// Moves datagrams between ticks, and leaves the world alone.
    pub fn exchange(&mut self, engine: &mut Engine) {
        let now_s = now_s();
        self.wiring.receive(now_s, engine, &mut self.client, self.server.as_mut());
        self.wiring.send(now_s, engine, &mut self.client, self.server.as_mut());
    }

    /// Saves what has changed, and then sends. Call it after `speak` and `exchange`.
    pub fn flush(&mut self, engine: &mut Engine) -> Result<()> {
        self.save(engine)?;
        self.wiring.flush(engine);
        Ok(())
    }

    fn save(&mut self, engine: &Engine) -> Result<()> {
        self.blows.mark_journal(engine);
        let served = self.server.as_mut().is_some_and(Server::take_changed);
        let own = [&mut self.changed, &mut self.mirror.changed].map(std::mem::take);
        if self.client.take_changed() || served || own.contains(&true) {
            let saved = postcard::to_stdvec(self)?;
            // Writing over old bytes spares the file system the flush that it makes on truncation.
            let file = File::options().write(true).create(true).truncate(false).open(&self.file);
            file.and_then(|mut file| file.write_all(&saved))
                .with_context(|| format!("cannot write {}", self.file.display()))?;
        }
        Ok(())
    }

    /// Whether all that this player has said has reached the others, or never will.
    pub fn is_flushed(&self) -> bool {
        self.client.is_flushed() && self.server.as_ref().is_none_or(Server::is_flushed)
            || !self.client.is_playing()
    }

    /// Says goodbye and closes the ports. If the player flies on, the others' things are removed.
    pub fn close(mut self, engine: &mut Engine, flies_on: bool) -> Result<()> {
        match self.server {
            Some(server) => server.stop(&mut self.wiring.post(engine)),
            None => self.wiring.send_to_server(self.client.leave()),
        }
        self.wiring.flush(engine);
        self.wiring.close(engine);
        engine.set_rules(Rules::Alone);
        fs::write(&self.file, [])
            .with_context(|| format!("cannot write {}", self.file.display()))?;
        if flies_on { self.mirror.clear(engine) } else { Ok(()) }
    }
}
