//! The radar, which picks and holds a target, and the receiver that warns of missiles.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::Weapon;
use serde::{Deserialize, Serialize};

use super::{choice, fitting, on, switched, tell, toggle};
use crate::missile::{SIGNAL_CHASED, WARNING_PERIOD_S};
use crate::{ASLEEP_S, thing_in};

const NONE: f64 = NOBODY as f64;
/// Either side of the nose.
const SCAN_DEG: f64 = 60.0;
const PERIOD_S: f64 = 0.2;
/// A drone's pilot finds its own targets, so its radar need not search often or widely.
const DRONE_SEARCH_S: f64 = 2.0;

static SELECTED: Value = Value::named("weapons/selected");

/// Where a mode looks: how wide, and its lowest and highest angles above the nose.
struct Mode {
    name: &'static str,
    field_deg: [f64; 3],
}

const MODES: [Mode; 4] = [
    Mode { name: "nearest", field_deg: [360.0, -180.0, 180.0] },
    Mode { name: "boresight", field_deg: [3.3, -1.65, 1.65] },
    // The middle of a HUD lies about 4° below the nose.
    Mode { name: "hud", field_deg: [20.0, -14.0, 6.0] },
    Mode { name: "vertical", field_deg: [5.3, -4.0, 56.0] },
];

impl Mode {
    /// A field that is as wide as it is tall is a cone; any other is a band.
    fn covers(&self, toward_body: Vec3) -> bool {
        let [width_rad, low_rad, high_rad] = self.field_deg.map(f64::to_radians);
        let (up_rad, half_rad) = ((-toward_body.z).atan2(toward_body.x), width_rad / 2.0);
        let tall_rad = (high_rad - low_rad - width_rad).max(0.0);
        let middle_rad = match tall_rad > 1e-6 {
            true if !(low_rad..=high_rad).contains(&up_rad) => return false,
            true => up_rad,
            false => low_rad.midpoint(high_rad),
        };
        toward_body.angle_between(vec3(middle_rad.cos(), 0.0, -middle_rad.sin())) <= half_rad
    }
}

pub struct Radar {
    on: ObjectValueId,
    mode: ObjectValueId,
    lock_mode: ObjectValueId,
    intel: ObjectValueId,
    humans_only: ObjectValueId,
    range_m: ObjectValueId,
    scan_m: ObjectValueId,
    target: ObjectValueId,
    locked: ObjectValueId,
    threat: ObjectValueId,
    field_deg: [ObjectValueId; 3],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Receiver {
    /// The aircraft's age when the threat was last heard.
    warned_s: f64,
}

type Aircraft<'a> = Me<'a, Receiver>;

impl Radar {
    fn mode(&self, me: &Aircraft) -> usize {
        (me[self.mode].round() as usize).min(MODES.len() - 1)
    }

    /// Whether it is something for that weapon, and within the radar's reach.
    fn sees(&self, me: &Aircraft, weapon: Weapon, other: &Thing) -> bool {
        let suits = match weapon {
            Weapon::Bomb | Weapon::Ground => other.is(THING_ON_GROUND),
            Weapon::Short | Weapon::Medium => !other.is(THING_ON_GROUND),
            Weapon::Gun | Weapon::None => true,
        };
        let toward_m = me.toward_body_m(other.position_ecef_m);
        let range_m = toward_m.length();
        let scanned =
            range_m < me[self.scan_m] && toward_m.x > range_m * SCAN_DEG.to_radians().cos();
        let is_drone = other.group == GROUP_AIRCRAFT && !other.is(THING_HUMAN);
        suits
            && me.is_foe(other)
            && (range_m < me[self.range_m] || scanned)
            && !(is_drone && on(me[self.humans_only]))
    }

    /// What the mode could pick, nearest first.
    fn search(&self, me: &Aircraft, weapon: Weapon) -> Vec<Thing> {
        if weapon == Weapon::None {
            return Vec::new();
        }
        let far = weapon == Weapon::Medium;
        let range_m = me[self.range_m].max(if far { me[self.scan_m] } else { 0.0 });
        let buildings = if weapon.is_for_ground() { GROUP_SCENERY } else { 0 };
        let groups = GROUP_AIRCRAFT | GROUP_TARGETS | buildings;
        let most = if me.is(THING_HUMAN) { 512 } else { 16 };
        let mut found = world::nearby(me.position_ecef_m, range_m, groups, most);
        let mode = &MODES[self.mode(me)];
        found.retain(|it| {
            self.sees(me, weapon, it) && mode.covers(me.toward_body_m(it.position_ecef_m))
        });
        found
    }

    /// Takes a target, and locks it if lock mode is on.
    fn pick(&self, me: &mut Aircraft, target: Option<&Thing>) {
        me[self.target] = target.map_or(NONE, |it| it.handle as f64);
        me[self.locked] = (target.is_some() && on(me[self.lock_mode])).into();
    }

    /// Moves on to the next one out, and from the last to the nearest.
    fn release(&self, me: &mut Aircraft) {
        let weapon = Weapon::from_value(SELECTED.of(me.handle));
        let found = if on(me[self.on]) { self.search(me, weapon) } else { Vec::new() };
        let place = found.iter().position(|it| it.handle as f64 == me[self.target]);
        let next = place.and_then(|place| found.get(place + 1)).or(found.first());
        self.pick(me, next);
    }

    fn lock(&self, me: &mut Aircraft, word: &str) -> Result<()> {
        if word.is_empty() || word.eq_ignore_ascii_case("release") {
            self.release(me);
            return Ok(());
        }
        let handle = word.parse().map_err(|_| format!("`{word}` is not a handle, or `release`"))?;
        let target = thing_in(handle).filter(|it| me.is_foe(it));
        me[self.on] = 1.0;
        self.pick(me, target.as_ref());
        me[self.locked] = target.is_some().into();
        if target.is_none() {
            tell(me, "radar", &format!("{word} is no foe, or has gone"));
        }
        Ok(())
    }

    fn set_mode(&self, me: &mut Aircraft, word: &str) -> Result<()> {
        let words = [&MODES.map(|mode| mode.name)[..], &["next"]].concat();
        let place = choice("radar-mode", if word.is_empty() { "next" } else { word }, &words)?;
        let mode = if place < MODES.len() { place } else { (self.mode(me) + 1) % MODES.len() };
        me[self.mode] = mode as f64;
        self.pick(me, None);
        tell(me, "radar", &format!("Radar mode: {}", MODES[mode].name));
        Ok(())
    }

    /// Keeps the nearest of the missiles that it hears.
    fn warn(&self, me: &mut Aircraft, missile: u64) {
        let range_m = |it: Thing| it.position_ecef_m.distance(me.position_ecef_m);
        let [new_m, old_m] = [missile as f64, me[self.threat]]
            .map(|handle| thing_in(handle).map_or(f64::INFINITY, range_m));
        if new_m <= old_m {
            (me[self.threat], me.state.warned_s) = (missile as f64, me.age_s);
        }
    }
}

impl Object for Radar {
    type State = Receiver;

    fn create(_: &str, it: &mut ObjectDescription) -> Result<Self> {
        *it = fitting("Radar", PERIOD_S);
        it.command("radar", "[on|off]", "Switches the radar");
        it.command("radar-mode", "nearest|boresight|hud|vertical|next", "Picks where it looks");
        it.command("lock", "HANDLE|release", "Locks a target, or moves on to the next");
        it.command("lock-mode", "[on|off]", "Holds the first pick, or lets it change freely");
        it.command("intel", "[on|off]", "Boxes everything in view, with its name and range");
        it.command("humans-only", "[on|off]", "Makes the radar ignore drones");
        let mode = Input::parameter("mode", 0.0, "0 nearest, 1 boresight, 2 HUD, 3 vertical");
        let range = |name, range_m, help| Input::parameter(name, range_m, help).within(0.0, 5e5);
        it.readout("scan-deg", SCAN_DEG, "How far either side of the nose it scans");
        Ok(Radar {
            on: it.switch(toggle("on", false, "1 while it is on; selecting a weapon turns it on")),
            mode: it.switch(mode.within(0.0, 3.0)),
            lock_mode: it.switch(toggle("lock-mode", true, "1 holds the first pick")),
            intel: it.input(toggle("intel", false, "1 boxes everything in view on the HUD")),
            humans_only: it.switch(toggle("humans-only", false, "1 ignores drones")),
            range_m: it.input(range("range-m", 18_500.0, "How far it sees all round")),
            scan_m: it.input(range("scan-m", 75_000.0, "How far it scans ahead")),
            target: it.readout("target", NONE, "The handle of what it has picked"),
            locked: it.readout("locked", 0.0, "1 while it holds that target"),
            threat: it.readout("threat", NONE, "The handle of the nearest missile that chases it"),
            field_deg: [
                it.readout("field-width-deg", 360.0, "Of where the mode looks"),
                it.readout("field-low-deg", -180.0, "Its lowest angle above the nose"),
                it.readout("field-high-deg", 180.0, "Its highest angle above the nose"),
            ],
        })
    }

    fn tick(&self, me: &mut Aircraft) {
        for (value, angle_deg) in self.field_deg.into_iter().zip(MODES[self.mode(me)].field_deg) {
            me[value] = angle_deg;
        }
        if (me.age_s - me.state.warned_s).abs() > 2.0 * WARNING_PERIOD_S {
            me[self.threat] = NONE;
        }
        let mut wait_s = PERIOD_S;
        if !on(me[self.on]) || me.is(THING_DESTROYED) || me.is(THING_REMOTE) {
            self.pick(me, None);
            wait_s = ASLEEP_S;
        } else {
            let weapon = Weapon::from_value(SELECTED.of(me.handle));
            let held = thing_in(me[self.target]).is_some_and(|it| self.sees(me, weapon, &it));
            if !(held && on(me[self.locked])) {
                self.pick(me, self.search(me, weapon).first());
                if !me.is(THING_HUMAN) {
                    wait_s = DRONE_SEARCH_S * (0.5 + me.random());
                }
            }
        }
        *me.wait_s = if me[self.threat] == NONE { wait_s } else { PERIOD_S };
    }

    fn signal(&self, me: &mut Aircraft, signal: &Signal) {
        match signal.kind {
            SIGNAL_CHASED => self.warn(me, signal.from),
            SIGNAL_CREATED => self.pick(me, None),
            _ => {}
        }
    }

    fn command(&self, me: &mut Aircraft, name: &str, word: &str) -> Result<()> {
        let (value, title) = match name {
            "lock" => return self.lock(me, word),
            "radar-mode" => return self.set_mode(me, word),
            "radar" => (self.on, "Radar"),
            "lock-mode" => (self.lock_mode, "Lock mode"),
            "intel" => (self.intel, "Intel"),
            _ => (self.humans_only, "Humans only"),
        };
        let is_on = switched(name, word, on(me[value]))?;
        me[value] = is_on.into();
        if value == self.lock_mode {
            me[self.locked] = 0.0;
        }
        let idle = value == self.on && is_on && SELECTED.of(me.handle) == 0.0;
        let hint = if idle { "; it picks targets once a weapon is selected" } else { "" };
        tell(me, "radar", &format!("{title} {}{hint}", if is_on { "on" } else { "off" }));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_covers_its_own_field_and_no_more() {
        for (right_deg, up_deg, expected) in [
            (0.0, 0.0, [true, true, true, true]),
            (1.6, 0.0, [true, true, true, true]),
            (1.7, 0.0, [true, false, true, true]),
            (2.7, 0.0, [true, false, true, false]),
            (0.0, -13.0, [true, false, true, false]),
            (10.5, -4.0, [true, false, false, false]),
            (1.0, 55.0, [true, false, false, true]),
            (0.0, 57.0, [true, false, false, false]),
            (179.0, 0.0, [true, false, false, false]),
        ] {
            let [right, up] =
                [right_deg, up_deg].map(|deg: f64| Point::from_angle(deg.to_radians()));
            let toward_body = vec3(right.x * up.x, right.y, -right.x * up.y);
            assert_eq!(
                MODES.map(|mode| mode.covers(toward_body)),
                expected,
                "{right_deg} {up_deg}"
            );
        }
    }
}
