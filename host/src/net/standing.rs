//! How a game stands: the scores, and what has passed over its links.

use hardpoint_engine::Engine;
use hardpoint_engine::ports::{Counters, Port};
use hardpoint_multiplayer::{KEEPER, Player, Score, Traffic};
use serde_json::{Value, json};

use super::Net;
use super::news::titled;
use super::wiring::Via;

fn link_line(traffic: Traffic) -> String {
    let Traffic { longest_gap_s, out_of_order, repeated, stray, .. } = traffic;
    format!(
        "longest gap {longest_gap_s:.2} s: {out_of_order} out of order, {repeated} repeated, \
         {stray} stray"
    )
}

fn port_line(port: &Port) -> String {
    let Counters { sent, sent_bytes, received, received_bytes, dropped, corrupt } = port.counters;
    let trouble = port.link.trouble.as_ref().map(|why| format!(", down: {why}"));
    format!(
        "{}: sent {sent} ({sent_bytes} B), received {received} ({received_bytes} B), \
         {dropped} dropped, {corrupt} corrupt{}",
        port.bound_spec(),
        trouble.unwrap_or_default()
    )
}

impl Net {
    /// The players, the best first.
    pub fn ranking(&self) -> Vec<&Player> {
        let mut players: Vec<_> = self.client.players().collect();
        players.sort_by_key(|it| std::cmp::Reverse((it.score.kills, it.score.hits)));
        players
    }

    /// A line for each player, the best first.
    pub fn scoreboard(&self) -> Vec<String> {
        let line = |player: &Player| {
            let Score { hits, kills, deaths } = player.score;
            format!("{}: kills {kills}, deaths {deaths}, hits {hits}", titled(player))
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
        let session = match &self.server {
            Some(server) => {
                let mut all = Traffic { stray: server.stray(), ..Traffic::default() };
                for (.., guest) in server.players().filter(|(player, ..)| player.id != KEEPER) {
                    all.longest_gap_s = all.longest_gap_s.max(guest.longest_gap_s);
                    all.out_of_order += guest.out_of_order;
                    all.repeated += guest.repeated;
                }
                format!("hosting, {}", link_line(all))
            }
            None => {
                let round_trip_ms = 1e3 * self.client.round_trip_s();
                format!("round trip {round_trip_ms:.0} ms, {}", link_line(self.client.traffic()))
            }
        };
        [session].into_iter().chain(engine.ports().list().map(port_line)).collect()
    }

    /// For `--json`. Players who have left are in it too.
    pub fn report(&self) -> Value {
        let player = |Player { name, team, score, .. }: &Player, present: bool| {
            json!({"name": name, "team": team, "present": present,
                "hits": score.hits, "kills": score.kills, "deaths": score.deaths})
        };
        let here = self.client.players().map(|it| player(it, true));
        let players: Vec<_> =
            here.chain(self.departed.iter().map(|it| player(it, false))).collect();
        json!({"name": self.client.me().map(|me| &me.name), "players": players,
            "round_trip_s": self.client.round_trip_s(), "traffic": self.client.traffic()})
    }
}
