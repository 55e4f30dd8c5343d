//! Hits that other computers tell of. Each lands once, even if the game process dies among them:
//! they are saved before any lands, and the journal says how many did.

use anyhow::Result;
use hardpoint_engine::Engine;
use hardpoint_engine::objects::Effect;
use hardpoint_multiplayer::Blow;
use hardpoint_plugin_api::abi::object::{SIGNAL_DAMAGE, SIGNAL_DESTROYED, Signal, Thing};
use serde::{Deserialize, Serialize};

use super::mirror::act;

/// So that hits that add up to the last hit point leave none through rounding.
const OVERKILL: f64 = 1.0 + 1e-6;

#[derive(Default, Serialize, Deserialize)]
pub struct Blows {
    /// Each is one action.
    waiting: Vec<Effect>,
    /// How many actions the engine had journalled before the first of them.
    journalled: u64,
}

impl Blows {
    /// `from` is the handle of whoever is credited.
    pub fn add_hits(&mut self, victim: &Thing, from: u64, blow: Blow) {
        let amount = f64::from(blow.damage_hp) / f64::from(blow.hits) * OVERKILL;
        let hit = Signal { amount, ..signal(SIGNAL_DAMAGE, victim, from, blow) };
        self.waiting.extend((0..blow.hits).map(|_| Effect::signal(victim.handle, hit)));
    }

    pub fn add_end(&mut self, victim: &Thing, from: u64, blow: Blow) {
        let end = signal(SIGNAL_DESTROYED, victim, from, blow);
        self.waiting.push(Effect::signal(victim.handle, end));
    }

    /// Call it as they are saved. No other action may come between that and [`Blows::land`].
    pub fn mark_journal(&mut self, engine: &Engine) {
        self.journalled = engine.actions_journalled();
    }

    /// Applies those that are not in the journal. One at which a plugin faults is not, and so is
    /// given to the code that takes that plugin's place.
    pub fn land(&mut self, engine: &mut Engine) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let most_tries = 2 * waiting.len();
        for _ in 0..most_tries {
            let landed = engine.actions_journalled().saturating_sub(self.journalled);
            let Some(effect) = waiting.get(landed as usize) else { break };
            act(engine, effect.clone())?;
        }
        Ok(())
    }
}

fn signal(kind: u32, victim: &Thing, from: u64, blow: Blow) -> Signal {
    Signal { kind, cause: blow.cause, from, amount: 0.0, at_ecef_m: victim.position_ecef_m }
}
