//! What a player can ask of a game, and be told about it.

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::Engine;
use hardpoint_files::did_you_mean;
use hardpoint_multiplayer::{Audience, KEEPER, Player, Score, text};
use hardpoint_plugin_api::description::Command;
use serde_json::{Value, json};

use super::Net;
use super::wiring::Via;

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
        match name {
            "say" => self.say(Audience::All, rest),
            "say-team" => {
                ensure!(
                    self.client.me().is_some_and(|me| !me.team.is_empty()),
                    "you are in no team"
                );
                self.say(Audience::Team, rest)
            }
            "tell" => {
                let (player, line) = self.addressed(rest)?;
                self.say(Audience::Player(player.id), line)
            }
            "players" => {
                engine.event("players", self.scoreboard().join("; "));
                Ok(())
            }
            "net" => {
                engine.event("net", self.statistics(engine).join("; "));
                Ok(())
            }
            "kick" => {
                let (player, _) = self.addressed(rest)?;
                let server = self.server.as_mut().context("only the host can kick a player")?;
                ensure!(
                    server.kick(&player.name, &mut self.wiring.post(engine)),
                    "you cannot kick yourself"
                );
                Ok(())
            }
            _ => {
                self.wiring.open(engine, rest, self.side())?;
                self.changed = true;
                if self.is_host() {
                    self.reach.follow(engine)
                } else {
                    self.client.call_again()
                }
                Ok(())
            }
        }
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
        let found = ends.rev().find_map(|end| {
            let player =
                self.client.players().find(|it| text::same_name(&it.name, &words[..end]))?;
            Some((player.clone(), words[end..].trim()))
        });
        let Some(found) = found else {
            let name = words.split(' ').next().unwrap_or_default();
            bail!(
                "there is no player `{name}`{}",
                did_you_mean(name, self.client.players().map(|it| &it.name))
            );
        };
        Ok(found)
    }

    /// The players, the best first.
    pub fn ranking(&self) -> Vec<&Player> {
        let mut players: Vec<_> = self.client.players().collect();
        players.sort_by_key(|it| std::cmp::Reverse((it.score.kills, it.score.hits)));
        players
    }

    /// A line for each player, the best first.
    pub fn scoreboard(&self) -> Vec<String> {
        let line = |Player { name, team, score: Score { hits, kills, deaths }, .. }: &Player| {
            let team = if team.is_empty() { String::new() } else { format!(" ({team})") };
            format!("{name}{team}: kills {kills}, deaths {deaths}, hits {hits}")
        };
        self.ranking().into_iter().map(line).collect()
    }

    /// Where a player of this host's is.
    pub(super) fn whereabouts(&self, engine: &Engine, player: &Player) -> Option<String> {
        let (_, via, _) = self.server.as_ref()?.players().find(|(it, ..)| it.id == player.id)?;
        if let Via::Port(peer) = via? { Some(engine.ports().name_of(peer)) } else { None }
    }

    /// A line for the session and one for each port.
    pub fn statistics(&self, engine: &Engine) -> Vec<String> {
        let traffic = self.client.traffic();
        let session = match &self.server {
            Some(server) => {
                let guests =
                    || server.players().filter(|(player, ..)| player.id != KEEPER).map(|it| it.2);
                let gap_s = guests().map(|it| it.longest_gap_s).fold(0.0, f64::max);
                let late: u64 = guests().map(|it| it.out_of_order).sum();
                let (repeated, stray) =
                    (guests().map(|it| it.repeated).sum::<u64>(), server.stray());
                format!(
                    "hosting, longest gap {gap_s:.2} s: {late} out of order, {repeated} repeated, {stray} stray"
                )
            }
            None => format!(
                "round trip {:.0} ms, longest gap {:.2} s: {} out of order, {} repeated, {} stray",
                1e3 * self.client.round_trip_s(),
                traffic.longest_gap_s,
                traffic.out_of_order,
                traffic.repeated,
                traffic.stray
            ),
        };
        let ports = engine.ports().list().map(|port| {
            let it = &port.counters;
            let trouble =
                port.link.trouble.as_ref().map(|why| format!(", down: {why}")).unwrap_or_default();
            format!(
                "{}: sent {} ({} B), received {} ({} B), {} dropped, {} corrupt{trouble}",
                port.bound_spec(),
                it.sent,
                it.sent_bytes,
                it.received,
                it.received_bytes,
                it.dropped,
                it.corrupt
            )
        });
        [session].into_iter().chain(ports).collect()
    }

    /// For `--json`. Players who have left are in it too.
    pub fn report(&self) -> Value {
        let player = |Player { name, team, score, .. }: &Player, present: bool| json!({"name": name, "team": team, "present": present, "hits": score.hits, "kills": score.kills, "deaths": score.deaths});
        let here = self.client.players().map(|it| player(it, true));
        let players: Vec<_> =
            here.chain(self.departed.iter().map(|it| player(it, false))).collect();
        json!({"name": self.client.me().map(|me| &me.name), "players": players,
            "round_trip_s": self.client.round_trip_s(), "traffic": self.client.traffic()})
    }
}
