//! Guided missiles, and the flares that decoy them.

use hardpoint_flight::earth::{STANDARD_GRAVITY_MPS2, gravity_ecef_mps2};
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::Weapon;
use hardpoint_plugin_api::sdk::sound::Note;
use serde::{Deserialize, Serialize};

use crate::bomb::{self, Burst};
use crate::{effects, shapes, shed_by, thing_in, up_ecef};

/// A missile sends this to what it chases, every [`WARNING_PERIOD_S`].
pub const SIGNAL_CHASED: u32 = tag("chased");
pub const WARNING_PERIOD_S: f64 = 0.25;
/// A flare sends this to the missiles about it as it lights.
const SIGNAL_FLARE: u32 = tag("flare");

const SPEED_MPS: f64 = 800.0;
const NAVIGATION_GAIN: f64 = 4.0;
const HARDEST_PULL_MPS2: f64 = 30.0 * STANDARD_GRAVITY_MPS2;
/// The motor makes good so much of a lack of speed each second.
const THROTTLE_PER_S: f64 = 10.0;
/// It is not offered a target further off the nose, or nearer than it needs to turn on to it.
const WIDEST_SHOT_RAD: f64 = 45f64.to_radians();
const NEAREST_SHOT_M: f64 = 300.0;
const TURNING_M_PER_RAD: f64 = 2000.0;
const WARHEAD_HP: f64 = 10.0;
const DECOY_CHANCE: f64 = 0.5;
const PERIOD_S: f64 = 1.0 / 60.0;
/// The motor smokes for so long.
const BURN_S: f64 = 4.0;

pub struct Kind {
    id: &'static str,
    title: &'static str,
    weapon: Weapon,
    pub mass_kg: f64,
    pub reach_m: f64,
    /// It bursts if it passes as near as this to what it chases.
    burst_m: f64,
}

#[rustfmt::skip]
static KINDS: [Kind; 3] = [
    Kind { id: "missile-short", title: "Short-range missile", weapon: Weapon::Short, mass_kg: 90.0, reach_m: 5_000.0, burst_m: 18.0 },
    Kind { id: "missile-medium", title: "Medium-range missile", weapon: Weapon::Medium, mass_kg: 150.0, reach_m: 30_000.0, burst_m: 25.0 },
    Kind { id: "missile-ground", title: "Air-to-ground missile", weapon: Weapon::Ground, mass_kg: 300.0, reach_m: 8_000.0, burst_m: 5.0 },
];

pub fn of(weapon: Weapon) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.weapon == weapon)
}

impl Kind {
    /// Whether it could turn on to the target, and catch it within its reach.
    pub fn can_hit(&self, shooter: &Thing, target: &Thing) -> bool {
        let (way, range_m) =
            (target.position_ecef_m - shooter.position_ecef_m).normalize_and_length();
        let flight_m = range_m * SPEED_MPS / (SPEED_MPS - way.dot(target.velocity_ecef_mps));
        let off_rad = way.angle_between(shooter.attitude() * Vec3::X);
        let room_to_turn = range_m > NEAREST_SHOT_M + TURNING_M_PER_RAD * off_rad;
        off_rad < WIDEST_SHOT_RAD && room_to_turn && (0.0..self.reach_m).contains(&flight_m)
    }

    /// From a rail under the left wing, -1, or the right, 1.
    pub fn launch(&self, shooter: &Thing, side: f64, target: &Thing) {
        static TARGET: Value = Value::named("missile/target");
        let mut placing = shed_by(shooter);
        placing.position_ecef_m +=
            shooter.attitude() * vec3(0.1, 0.4 * side, 0.08) * shooter.radius_m;
        // Outward and down as well, so that its smoke does not hide the target from the pilot.
        placing.velocity_ecef_mps += shooter.attitude() * vec3(40.0, 8.0 * side, 8.0);
        TARGET.set(world::spawn(self.id, placing), target.handle as f64);
    }
}

pub struct Missile {
    kind: &'static Kind,
    target: ObjectValueId,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Flying {
    spent: bool,
    /// Its age when it next warns its target.
    warning_s: f64,
}

impl Missile {
    /// Proportional navigation: it turns several times as fast as its line of sight does. Gives the
    /// pull that it asks for, and bursts if this is as near as it will come.
    fn chase(&self, me: &mut Me<Flying>, target: &Thing) -> Vec3 {
        let mut toward_m = target.position_ecef_m - me.position_ecef_m;
        if target.is(THING_ON_GROUND) {
            toward_m += up_ecef(target.position_ecef_m);
        }
        let parting_mps = target.velocity_ecef_mps - me.velocity_ecef_mps;
        let nearest_s = -toward_m.dot(parting_mps) / parting_mps.length_squared().max(1.0);
        let miss_m = (toward_m + parting_mps * nearest_s).length();
        if (0.0..=PERIOD_S).contains(&nearest_s) && miss_m < self.kind.burst_m {
            me.position_ecef_m += toward_m.clamp_length_max(SPEED_MPS * PERIOD_S);
            if self.kind.weapon != Weapon::Ground {
                world::signal(target.handle, Signal::damage(WARHEAD_HP, me));
            }
            self.burst(me, Burst::InTheAir);
            world::remove(me.handle, 0.0);
        }
        let sight_radps = toward_m.cross(parting_mps) / toward_m.length_squared().max(1.0);
        NAVIGATION_GAIN * sight_radps.cross(me.velocity_ecef_mps)
    }

    fn burst(&self, me: &mut Me<Flying>, burst: Burst) {
        if std::mem::replace(&mut me.state.spent, true) {
            return;
        }
        match self.kind.weapon {
            Weapon::Ground => bomb::detonate(me, burst),
            _ => effects::explode(me, 0.1 * me.velocity_ecef_mps),
        }
    }
}

impl Object for Missile {
    type State = Flying;

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        let kind = KINDS.iter().find(|kind| kind.id == id).ok_or("there is no such missile")?;
        let whoosh = Note { to_hz: 500.0, ..Note::burst(3000.0, 1.2) };
        *description = ObjectDescription {
            title: kind.title.into(),
            physics: Physics::Point,
            group: Group::Weapons,
            radius_m: 0.5,
            mass_kg: kind.mass_kg,
            // The heavy one works by its blast.
            damage_hp: if kind.weapon == Weapon::Ground { 0.0 } else { WARHEAD_HP },
            // It loses about a second in getting up to speed.
            lifetime_s: Some(kind.reach_m / SPEED_MPS + 1.2),
            period_s: Some(PERIOD_S),
            tracked: true,
            shape: shapes::missile(kind.weapon),
            streak: Some(Streak { length_s: 0.02, colour: [255, 226, 170] }),
            sound: Some(Sound { notes: vec![whoosh], near_m: 60.0 }),
            ..ObjectDescription::default()
        };
        let target = description.parameter("missile/target", NOBODY as f64, "What it chases");
        Ok(Missile { kind, target })
    }

    fn tick(&self, me: &mut Me<Flying>) {
        if me.age_s < BURN_S {
            let drift_mps = me.random_direction();
            world::spawn("trail", Placing::at(me.position_ecef_m).moving(drift_mps));
        }
        let target = thing_in(me[self.target]);
        if let Some(target) = target.filter(|_| me.age_s >= me.state.warning_s) {
            me.state.warning_s = me.age_s + WARNING_PERIOD_S;
            world::signal(target.handle, Signal { from: me.handle, ..Signal::new(SIGNAL_CHASED) });
        }
        if me.is(THING_REMOTE) || me.state.spent {
            return;
        }
        let (along, speed_mps) = me.velocity_ecef_mps.normalize_and_length();
        let turn_mps2 = target.map_or(Vec3::ZERO, |it| self.chase(me, &it));
        let lift_mps2 = turn_mps2 - gravity_ecef_mps2(me.position_ecef_m);
        let pull_mps2 = lift_mps2.reject_from_normalized(along).clamp_length_max(HARDEST_PULL_MPS2)
            + along * (THROTTLE_PER_S * (SPEED_MPS - speed_mps)).min(HARDEST_PULL_MPS2);
        me.burden.force_body_n = me.attitude().conjugate() * pull_mps2 * self.kind.mass_kg;
    }

    fn signal(&self, me: &mut Me<Flying>, signal: &Signal) {
        match signal.kind {
            SIGNAL_CONTACT | SIGNAL_REMOVE => self.burst(me, Burst::InTheAir),
            SIGNAL_GROUND => self.burst(me, Burst::OnTheGround),
            SIGNAL_FLARE if self.kind.weapon == Weapon::Short => {
                let flare = world::thing(signal.from);
                let from_its_target = flare.is_some_and(|it| it.owner as f64 == me[self.target]);
                if from_its_target && me.random() < DECOY_CHANCE {
                    me[self.target] = signal.from as f64;
                }
            }
            _ => {}
        }
    }
}

pub struct Flare;

impl Object for Flare {
    type State = ();

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        let colours = [[255, 250, 220, 255], [255, 150, 60, 150]];
        *description = ObjectDescription {
            title: "Flare".into(),
            physics: Physics::Point,
            group: Group::Effects,
            radius_m: 0.1,
            mass_kg: 0.3,
            drag_area_m2: 0.002,
            lifetime_s: Some(4.0),
            period_s: Some(0.05),
            tracked: true,
            haze: Some(Haze { radii_m: [3.0, 1.5], colours, glows: true }),
            sound: Some(Sound { notes: vec![Note::burst(1400.0, 0.12)], near_m: 20.0 }),
            ..ObjectDescription::default()
        };
        Ok(Flare)
    }

    fn tick(&self, me: &mut Me<()>) {
        *me.wait_s = (6.0 / me.velocity_ecef_mps.length()).clamp(0.03, 0.2);
        world::spawn("trail", Placing::at(me.position_ecef_m));
    }

    fn signal(&self, me: &mut Me<()>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED {
            let seeker = &KINDS[0];
            let near = world::nearby(me.position_ecef_m, seeker.reach_m, GROUP_WEAPONS, 64);
            for missile in near.iter().filter(|it| it.kind == tag(seeker.id)) {
                let lure = Signal { from: me.handle, ..Signal::new(SIGNAL_FLARE) };
                world::signal(missile.handle, lure);
            }
        }
    }
}
