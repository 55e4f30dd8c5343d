//! Turns what the session hears into events and changes to the world.

use anyhow::Result;
use hardpoint_engine::Engine;
use hardpoint_engine::objects::Effect;
use hardpoint_multiplayer::{
    Audience, Chat, Farewell, Kill, MOST_PLAYERS, News, Parting, Player, text,
};
use hardpoint_plugin_api::abi::object::PLAYER;

use super::Net;
use super::mirror::act;

fn titled(player: &Player) -> String {
    match player.team.as_str() {
        "" => player.name.clone(),
        team => format!("{} ({team})", player.name),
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
                let from = self
                    .whereabouts(engine, &player)
                    .map(|it| format!("{} is at {it}", player.name));
                engine.event("player-joined", titled(&player));
                from.into_iter().for_each(|line| engine.note(line));
            }
            News::Left(player, why) => {
                let why = match why {
                    Parting::Left => "",
                    Parting::TimedOut => " (timed out)",
                    Parting::Dismissed(Farewell::Kicked) => " (kicked)",
                    Parting::Dismissed(Farewell::TooSlow) => " (their link was too slow)",
                    Parting::Dismissed(_) => " (sent away)",
                };
                engine.event("player-left", format!("{}{why}", player.name));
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
                let to = match to {
                    Audience::All => String::new(),
                    Audience::Team => "[team] ".into(),
                    Audience::Player(id) if id == me.id => "[to you] ".into(),
                    Audience::Player(id) => {
                        let player = self.client.players().find(|it| it.id == id);
                        format!("[to {}] ", player.map_or("a player who has left", |it| &it.name))
                    }
                };
                engine.event("chat", format!("{to}{from}: {text}"));
            }
            News::Claim(blow) if blow.victim.owner == me.id => {
                self.showing.note_claim(blow);
                self.mirror.strike(engine, blow, false, &self.client, &self.showing)?
            }
            News::Claim(_) => {}
            News::Harm(harm) => self.mirror.strike(
                engine,
                harm.blow,
                harm.destroyed,
                &self.client,
                &self.showing,
            )?,
            News::Kill(Kill { victim, by: Some(by) }) => {
                engine.event("kill", format!("{by} destroyed {victim}"))
            }
            News::Kill(Kill { victim, by: None }) => {
                engine.event("kill", format!("{victim} was lost"))
            }
        }
        Ok(())
    }
}
