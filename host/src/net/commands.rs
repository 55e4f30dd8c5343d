//! What a player can ask of a game.

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use hardpoint_engine::Engine;
use hardpoint_files::did_you_mean;
use hardpoint_multiplayer::{Audience, Player, text};
use hardpoint_plugin_api::description::Command;

use super::Net;

const COMMANDS: [(&str, &str, &str); 8] = [
    ("say", "TEXT", "Says it to everybody in a multiplayer game"),
    ("say-team", "TEXT", "Says it to your team"),
    ("tell", "CALLSIGN TEXT", "Says it to one player"),
    ("players", "", "Lists the players and their scores"),
    ("net", "", "Gives the round trip to the server, and the counts of packets"),
    ("kick", "CALLSIGN", "Sends a player away from the game that you host"),
    ("port", "SPEC", "Moves a guest to that port, or adds it to a host's"),
    ("leave", "", "Leaves the game, or ends the one that you host, and flies on alone"),
];

pub fn commands() -> impl Iterator<Item = Command> {
    COMMANDS.iter().map(|(name, arguments, help)| Command::new(name, arguments, help))
}

pub fn is_command(name: &str) -> bool {
    COMMANDS.iter().any(|(known, ..)| *known == name)
}

impl Net {
    /// Any but `leave`.
    pub fn command(&mut self, engine: &mut Engine, name: &str, rest: &str) -> Result<()> {
        if let Some((_, arguments, _)) = COMMANDS.iter().find(|(known, ..)| *known == name) {
            ensure!(arguments.is_empty() || !rest.is_empty(), "usage: {name} {arguments}");
        }
        match name {
            "say" => self.say(Audience::All, rest)?,
            "say-team" => {
                let has_team = self.client.me().is_some_and(|me| !me.team.is_empty());
                ensure!(has_team, "you are in no team");
                self.say(Audience::Team, rest)?;
            }
            "tell" => {
                let (player, line) = self.addressed(rest)?;
                self.say(Audience::Player(player.id), line)?;
            }
            "players" => engine.event("players", self.scoreboard().join("; ")),
            "net" => engine.event("net", self.statistics(engine).join("; ")),
            "kick" => self.kick(engine, rest)?,
            "port" => self.add_port(engine, rest)?,
            _ => bail!("a game has no command `{name}`"),
        }
        Ok(())
    }

    fn kick(&mut self, engine: &Engine, name: &str) -> Result<()> {
        let player = self.named(name).cloned().ok_or_else(|| self.unknown(name));
        let server = self.server.as_mut().context("only the host can kick a player")?;
        let kicked = server.kick(&player?.name, &mut self.wiring.post(engine));
        ensure!(kicked, "you cannot kick yourself");
        Ok(())
    }

    fn add_port(&mut self, engine: &mut Engine, spec: &str) -> Result<()> {
        self.wiring.open(engine, spec, self.side())?;
        self.changed = true;
        if self.is_host() {
            self.reach.follow(engine);
        } else {
            self.client.call_again();
        }
        Ok(())
    }

    fn say(&mut self, to: Audience, line: &str) -> Result<()> {
        ensure!(!text::plain(line, 1 + text::CHAT_CHARS).is_empty(), "there is nothing to say");
        ensure!(
            line.chars().count() <= text::CHAT_CHARS,
            "a line of chat has at most {} characters",
            text::CHAT_CHARS
        );
        ensure!(self.client.say(to, line), "too many lines are waiting to be sent");
        Ok(())
    }

    /// The player whose call sign, which may have spaces, begins the words; and the rest of them.
    fn addressed<'a>(&self, words: &'a str) -> Result<(Player, &'a str)> {
        let ends = words.match_indices(' ').map(|(end, _)| end).chain([words.len()]);
        let found = ends.rev().find_map(|end| Some((self.named(&words[..end])?, end)));
        let first = words.split(' ').next().unwrap_or_default();
        let (player, end) = found.ok_or_else(|| self.unknown(first))?;
        Ok((player.clone(), words[end..].trim()))
    }

    fn named(&self, name: &str) -> Option<&Player> {
        self.client.players().find(|player| text::same_name(&player.name, name))
    }

    fn unknown(&self, name: &str) -> Error {
        let hint = did_you_mean(name, self.client.players().map(|player| &player.name));
        anyhow!("there is no player `{name}`{hint}")
    }
}
