//! Turns what the session hears into events and changes to the world.

use anyhow::Result;
use hardpoint_engine::Engine;
use hardpoint_engine::objects::Effect;
use hardpoint_multiplayer::{
    Audience, Blow, Chat, Farewell, Harm, Kill, MOST_PLAYERS, News, Parting, Player, text,
};
use hardpoint_plugin_api::abi::object::{NOBODY, PLAYER, Thing};

use super::Net;
use super::mirror::{Known, act};

/// A call sign, with its team if it has one.
pub(super) fn titled(player: &Player) -> String {
    match player.team.as_str() {
        "" => player.name.clone(),
        team => format!("{} ({team})", player.name),
    }
}

fn remark(why: Parting) -> &'static str {
    match why {
        Parting::Left => "",
        Parting::TimedOut => " (timed out)",
        Parting::Dismissed(Farewell::Kicked) => " (kicked)",
        Parting::Dismissed(Farewell::TooSlow) => " (their link was too slow)",
        Parting::Dismissed(_) => " (sent away)",
    }
}

impl Net {
    pub(super) fn heed(&mut self, engine: &mut Engine, news: News) -> Result<()> {
        let Some(me) = self.client.me().cloned() else { return Ok(()) };
        match news {
            News::Admitted => {
                act(engine, Effect::Name(PLAYER, me.name.clone()))?;
                act(engine, Effect::Team(PLAYER, me.team_number()))?;
                engine.event(
                    if self.is_host() { "hosting" } else { "joined" },
                    format!("as {}", titled(&me)),
                );
            }
            News::Joined(player) => {
                self.departed.retain(|it| !text::same_name(&it.name, &player.name));
                engine.event("player-joined", titled(&player));
                if let Some(place) = self.whereabouts(engine, &player) {
                    engine.note(format!("{} is at {place}", player.name));
                }
            }
            News::Left(player, why) => {
                engine.event("player-left", format!("{}{}", player.name, remark(why)));
                self.departed.push(player);
                self.departed.drain(..self.departed.len().saturating_sub(MOST_PLAYERS));
            }
            News::OtherScenery(player) => {
                let home =
                    self.client.setting().map(|it| it.scenery_home.as_str()).unwrap_or_default();
                let whose =
                    if player.id == me.id { "your".into() } else { format!("{}'s", player.name) };
                let detail = format!(
                    "{whose} scenery is not the host's, whose home airfield is {home}; aircraft may be seen above or below the ground"
                );
                engine.event("scenery-differs", detail);
            }
            News::Chat(Chat { from, to, text }) => {
                engine.event("chat", format!("{}{from}: {text}", self.heading(to, &me)));
            }
            News::Claim(blow) if blow.victim.owner == me.id => {
                self.showing.note_claim(blow);
                if let Some((victim, from)) = self.parties(engine, blow) {
                    self.blows.add_hits(&victim, from, blow);
                }
            }
            News::Claim(_) => {}
            News::Harm(Harm { blow, destroyed, .. }) => {
                let Some((victim, from)) = self.parties(engine, blow) else { return Ok(()) };
                self.blows.add_hits(&victim, from, blow);
                if destroyed {
                    self.blows.add_end(&victim, from, blow);
                }
            }
            News::Kill(Kill { victim, by: Some(by) }) => {
                engine.event("kill", format!("{by} destroyed {victim}"))
            }
            News::Kill(Kill { victim, by: None }) => {
                engine.event("kill", format!("{victim} was lost"))
            }
        }
        Ok(())
    }

    /// What goes before a line of chat, to say who else has it.
    fn heading(&self, to: Audience, me: &Player) -> String {
        match to {
            Audience::All => String::new(),
            Audience::Team => "[team] ".into(),
            Audience::Player(id) if id == me.id => "[to you] ".into(),
            Audience::Player(id) => {
                let player = self.client.players().find(|it| it.id == id);
                format!("[to {}] ", player.map_or("a player who has left", |it| &it.name))
            }
        }
    }

    /// A blow's victim, if it is in this world, and the handle of whoever is credited.
    fn parties(&self, engine: &Engine, blow: Blow) -> Option<(Thing, u64)> {
        let known = Known { client: &self.client, showing: &self.showing };
        let victim = engine.world().thing(self.mirror.handle(blow.victim, known)?)?;
        Some((victim, blow.by.and_then(|by| self.mirror.credited(by, known)).unwrap_or(NOBODY)))
    }
}
