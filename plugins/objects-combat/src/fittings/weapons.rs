//! The trigger, the weapon selector and the stores.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{Ballistics, Weapon};
use serde::{Deserialize, Serialize};

use super::stores::{Loadout, STORES, Store, place_of};
use super::supply::{self, Visit};
use super::{choice, fitting, flight, on, tell, toggle};
use crate::ballistics::Stock;
use crate::{bomb, gun, missile, shed_by, thing_in};

const FLARES: f64 = 30.0;
const WEAPON_WORDS: [&str; 7] = ["none", "gun", "bomb", "short", "medium", "ground", "next"];
/// Often enough to notice that the aircraft has stopped.
const IDLE_S: f64 = 1.0;

static RADAR_ON: Value = Value::named("radar/on");
static TARGET: Value = Value::named("radar/target");
static LOCKED: Value = Value::named("radar/locked");

pub struct Weapons {
    trigger: ObjectValueId,
    selected: ObjectValueId,
    unlimited: ObjectValueId,
    counts: [ObjectValueId; 5],
    flares: ObjectValueId,
    fired: ObjectValueId,
    firing: ObjectValueId,
    shoot: ObjectValueId,
    mass_kg: ObjectValueId,
    resupplying: ObjectValueId,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Armament {
    /// None until it is first armed.
    loadout: Option<Loadout>,
    /// Nobody chose the loadout, so it follows the aircraft.
    by_default: bool,
    /// It has the gun only because the trigger was pulled, and may still take its usual stores.
    only_fired: bool,
    /// The kind of aircraft that it was armed as.
    armed_as: u32,
    trigger_was_down: bool,
    /// Rounds that the gun owes, since its rate is not that of the ticks.
    owed: f64,
    visit: Visit,
    /// Until the ground crew comes out again.
    under_fire_s: f64,
}

type Aircraft<'a> = Me<'a, Armament>;

impl Weapons {
    fn selected(&self, me: &Aircraft) -> Weapon {
        Weapon::from_value(me[self.selected])
    }

    fn left(&self, me: &Aircraft, weapon: Weapon) -> f64 {
        place_of(weapon).map_or(0.0, |index| me[self.counts[index]])
    }

    /// Uses one up, if there is one.
    fn spend(&self, me: &mut Aircraft, count: ObjectValueId) -> bool {
        let any = me[count] >= 1.0;
        if any && !on(me[self.unlimited]) {
            me[count] -= 1.0;
        }
        any
    }

    /// With a loadout, or with what suits the aircraft.
    fn arm(&self, me: &mut Aircraft, loadout: Option<Loadout>) {
        static ENGINE: Value = Value::named("aircraft/engine");
        let is_jet = || ENGINE.of(me.handle) == f64::from(EngineKind::Jet as u8);
        let chosen = loadout.unwrap_or_else(|| if is_jet() { Loadout::All } else { Loadout::Gun });
        let flight = flight(me);
        let counts = chosen.counts(me.mass_kg - flight.fuel_kg - flight.carried_kg);
        for (value, count) in self.counts.into_iter().zip(counts) {
            me[value] = count;
        }
        me[self.flares] = FLARES;
        let kind = me.kind;
        let state = &mut *me.state;
        (state.loadout, state.by_default, state.armed_as) = (Some(chosen), loadout.is_none(), kind);
        state.only_fired = false;
        if state.visit == Visit::NotDue {
            state.visit = Visit::Due;
        }
        if self.left(me, self.selected(me)) == 0.0 {
            me[self.selected] = 0.0;
        }
        self.weigh(me);
    }

    fn rearm(&self, me: &mut Aircraft) {
        me[self.flares] = FLARES;
        if let Some(loadout) = me.state.loadout {
            let only_fired = me.state.only_fired;
            self.arm(me, (!me.state.by_default).then_some(loadout));
            me.state.only_fired = only_fired;
        }
    }

    fn weigh(&self, me: &mut Aircraft) {
        let mut burden = Burden::default();
        for (store, count) in STORES.iter().zip(self.counts) {
            burden.mass_kg += me[count] * store.mass_kg();
            burden.drag_area_m2 += me[count] * store.drag_area_m2;
        }
        (*me.burden, me[self.mass_kg]) = (burden, burden.mass_kg);
    }

    fn select(&self, me: &mut Aircraft, weapon: Weapon) {
        me[self.selected] = f64::from(weapon as u8);
        RADAR_ON.set(me.handle, (weapon != Weapon::None).into());
    }

    fn select_by_word(&self, me: &mut Aircraft, word: &str) -> Result<()> {
        let place = choice("weapon", if word.is_empty() { "next" } else { word }, &WEAPON_WORDS)?;
        let wants_stores = me.state.only_fired && place > Weapon::Gun as usize;
        if wants_stores || me.state.loadout.is_none() && place != Weapon::None as usize {
            self.arm(me, None);
        }
        let later = Weapon::ALL.into_iter().skip(self.selected(me) as usize + 1);
        let next = || later.clone().find(|&it| self.left(me, it) > 0.0).unwrap_or(Weapon::None);
        let weapon = Weapon::ALL.get(place).copied().unwrap_or_else(next);
        self.select(me, weapon);
        let news = match place_of(weapon).map(|place| &STORES[place]) {
            Some(store) if self.left(me, weapon) == 1.0 => {
                format!("1 {}", store.plural.trim_end_matches('s'))
            }
            Some(store) => format!("{} {}", self.left(me, weapon), store.plural),
            None => "Weapons safe".into(),
        };
        tell(me, "weapon", &news);
        Ok(())
    }

    fn fire_gun(&self, me: &mut Aircraft, pressed: bool) {
        me.state.owed = match pressed {
            true => 1.0,
            false => (me.state.owed + me.step_s * gun::ROUNDS_PER_S).min(4.0),
        };
        // A remote aircraft's rounds are counted on its own computer.
        let (remote, [rounds, ..]) = (me.is(THING_REMOTE), self.counts);
        while me.state.owed >= 1.0 && (remote || self.spend(me, rounds)) {
            gun::fire(me, me[self.fired]);
            me[self.fired] += 1.0;
            me.state.owed -= 1.0;
        }
        me[self.firing] = (remote || me[rounds] >= 1.0).into();
    }

    /// One bomb or missile, or why not.
    fn release(&self, me: &mut Aircraft, weapon: Weapon) -> std::result::Result<(), &'static str> {
        let count = self.counts[place_of(weapon).ok_or("No weapon is selected")?];
        if flight(me).on_ground > 0.0 {
            return Err("Bombs and missiles are safe on the ground");
        }
        if let Some(kind) = missile::of(weapon) {
            let target = locked_target(me).ok_or("A missile needs a lock")?;
            kind.launch(me, 1.0 - 2.0 * (me[count] % 2.0), &target);
        } else {
            let fall = bomb::release(me);
            let placing = Placing { position_ecef_m: fall.position_ecef_m, ..shed_by(me) };
            world::spawn("mk82", placing.moving(fall.velocity_ecef_mps));
        }
        self.spend(me, count);
        Ok(())
    }

    fn work_trigger(&self, me: &mut Aircraft) {
        let down = on(me[self.trigger]) && !me.is(THING_DESTROYED);
        let pressed = down && !me.state.trigger_was_down;
        (me.state.trigger_was_down, me[self.firing]) = (down, 0.0);
        if me.is(THING_REMOTE) {
            if down && me[self.selected] <= 1.0 {
                self.fire_gun(me, pressed);
            }
            return;
        }
        let mut weapon = self.selected(me);
        if me.state.loadout.is_none() && (pressed || weapon != Weapon::None) {
            // A stray click must not hang tonnes of stores under the wings.
            self.arm(me, (weapon == Weapon::None).then_some(Loadout::Gun));
            me.state.only_fired = weapon == Weapon::None;
        }
        // The trigger is never dead while the gun is loaded.
        if pressed && weapon == Weapon::None && self.left(me, Weapon::Gun) > 0.0 {
            weapon = Weapon::Gun;
            self.select(me, weapon);
        }
        if pressed && self.left(me, weapon) == 0.0 {
            let what = place_of(weapon).map_or("weapons", |place| STORES[place].plural);
            tell(me, "weapon", &format!("No {what} left"));
        } else if down && weapon == Weapon::Gun {
            self.fire_gun(me, pressed);
        } else if pressed && let Err(why) = self.release(me, weapon) {
            tell(me, "weapon", why);
        }
    }

    /// Whether a shot now would hit, and how long that answer will do.
    fn cue(&self, me: &Aircraft) -> (bool, f64) {
        let weapon = self.selected(me);
        let human = me.is(THING_HUMAN) && !me.is(THING_REMOTE);
        if self.left(me, weapon) == 0.0 {
            (false, IDLE_S)
        } else if let Some(kind) = missile::of(weapon) {
            (locked_target(me).is_some_and(|target| kind.can_hit(me, &target)), 0.2)
        } else if !human {
            (false, IDLE_S)
        } else if let Some(target) = thing_in(TARGET.of(me.handle)) {
            let hits = match weapon {
                Weapon::Gun => Stock::gun_solution(**me, target).shoot > 0.0,
                _ => {
                    let impact_m = Stock::release_impact(**me).at_ecef_m;
                    impact_m.distance(target.position_ecef_m) < bomb::FULL_BLAST_M
                }
            };
            (hits, if weapon == Weapon::Gun { 0.0 } else { 0.025 })
        } else {
            (false, 0.1)
        }
    }

    fn resupply(&self, me: &mut Aircraft) {
        supply::restore(me);
        self.rearm(me);
        let armed = me.state.loadout.is_some_and(|loadout| loadout != Loadout::None);
        let news = if armed { "Refuelled, repaired and rearmed" } else { "Refuelled and repaired" };
        tell(me, "resupplied", news);
    }

    fn jettison(&self, me: &mut Aircraft) {
        let [_rounds, hung @ ..] = self.counts;
        let had_any = hung.iter().any(|&count| me[count] > 0.0);
        hung.into_iter().for_each(|count| me[count] = 0.0);
        if me[self.selected] > f64::from(Weapon::Gun as u8) {
            self.select(me, Weapon::Gun);
        }
        self.weigh(me);
        tell(me, "weapon", if had_any { "Stores jettisoned" } else { "Nothing to jettison" });
    }

    fn drop_flare(&self, me: &mut Aircraft) {
        if !self.spend(me, self.flares) {
            return tell(me, "weapon", "No flares left");
        }
        let out_mps = me.attitude() * vec3(-10.0, 30.0 * (me.random() - 0.5), 20.0);
        world::spawn("flare", shed_by(me).moving(me.velocity_ecef_mps + out_mps));
    }
}

fn locked_target(aircraft: &Thing) -> Option<Thing> {
    on(LOCKED.of(aircraft.handle)).then(|| thing_in(TARGET.of(aircraft.handle))).flatten()
}

impl Object for Weapons {
    type State = Armament;

    fn create(_: &str, it: &mut ObjectDescription) -> Result<Self> {
        *it = fitting("Weapons", IDLE_S);
        let arm = Command::new(
            "arm",
            "[gun|air|ground|all|none]",
            "Loads as much as the aircraft can lift",
        );
        it.commands.push(arm.counted_as(Fairness::Refit));
        it.command("weapon", "gun|bomb|short|medium|ground|next|none", "Selects a weapon");
        it.command("flare", "", "Drops a flare, which may decoy a short-range missile");
        it.command("jettison", "", "Drops all bombs and missiles, unarmed");
        let resupply = Command::new("resupply", "", "Refuels, repairs and rearms at once");
        it.commands.push(resupply.counted_as(Fairness::Cheat));
        let selected = "0 none, 1 gun, 2 bomb, 3 short, 4 medium, 5 ground missile";
        let mut count = |store: &Store| {
            it.readout(store.value, 0.0, &format!("How many {} are left", store.plural))
        };
        Ok(Weapons {
            counts: STORES.each_ref().map(&mut count),
            trigger: it.control("trigger", "Fires the gun while held, or one bomb or missile"),
            selected: it.switch(Input::parameter("selected", 0.0, selected).within(0.0, 5.0)),
            unlimited: it.input(toggle("unlimited", false, "1 never runs out of what is loaded")),
            flares: it.readout("flares", FLARES, "How many flares are left"),
            fired: it.readout("rounds-fired", 0.0, "Since the flight began"),
            firing: it.readout("firing", 0.0, "1 while the gun fires"),
            shoot: it.readout("shoot", 0.0, "1 while a shot would hit the radar's target"),
            mass_kg: it.readout("mass-kg", 0.0, "Of all the stores"),
            resupplying: it.readout("resupplying", 0.0, "1 while fuel is being loaded"),
        })
    }

    fn tick(&self, me: &mut Aircraft) {
        self.work_trigger(me);
        self.weigh(me);
        me.state.under_fire_s = (me.state.under_fire_s - me.step_s).max(0.0);
        let visit = match me.state.under_fire_s > 0.0 {
            true => Visit::Due,
            false => me.state.visit.after(me, &flight(me), me.step_s),
        };
        if std::mem::replace(&mut me.state.visit, visit) == Visit::Fuelling && visit == Visit::Done
        {
            self.resupply(me);
        }
        let (shoot, cue_s) = self.cue(me);
        (me[self.shoot], me[self.resupplying]) = (shoot.into(), (visit == Visit::Fuelling).into());
        *me.wait_s = match visit {
            _ if on(me[self.firing]) => 0.0,
            Visit::Fuelling => cue_s.min(supply::PERIOD_S),
            _ => cue_s,
        };
    }

    fn signal(&self, me: &mut Aircraft, signal: &Signal) {
        match signal.kind {
            SIGNAL_CREATED => self.rearm(me),
            SIGNAL_AIRCRAFT_CHANGED if me.kind != me.state.armed_as => self.rearm(me),
            SIGNAL_DAMAGE if signal.cause != 0 => me.state.under_fire_s = supply::UNDER_FIRE_S,
            SIGNAL_DAMAGE if me.state.visit != Visit::Fuelling => me.state.visit = Visit::Due,
            _ => {}
        }
    }

    fn command(&self, me: &mut Aircraft, name: &str, word: &str) -> Result<()> {
        match name {
            "arm" if word.is_empty() => self.arm(me, None),
            "arm" => self.arm(me, Some(Loadout::ALL[choice(name, word, &Loadout::NAMES)?])),
            "weapon" => self.select_by_word(me, word)?,
            _ if me.is(THING_REMOTE) || me.is(THING_DESTROYED) => {}
            "flare" => self.drop_flare(me),
            "resupply" => self.resupply(me),
            _ => self.jettison(me),
        }
        Ok(())
    }
}
