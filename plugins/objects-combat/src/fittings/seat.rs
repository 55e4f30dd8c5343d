//! The ejection seat, and the other way to leave an aircraft: to drive a vehicle from it.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use super::{fitting, flight, on, switched, tell};
use crate::{ASLEEP_S, shed_by, thing_in};

/// The handle must be held so long, so that a slip of the finger loses no aircraft.
const PULL_S: f64 = 1.0;
const ROCKET_MPS: f64 = 35.0;
const VEHICLE_REACH_M: f64 = 20_000.0;
const SEATED: f64 = 0.0;
const DESCENDING: f64 = 1.0;
const DOWN: f64 = 2.0;

pub struct Seat {
    handle: ObjectValueId,
    pulled: ObjectValueId,
    parachute: ObjectValueId,
    stage: ObjectValueId,
    vehicle: ObjectValueId,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Occupant {
    /// The aircraft's age when the pilot reached for the handle.
    reached_s: Option<f64>,
}

impl Seat {
    fn eject(&self, me: &mut Me<Occupant>) {
        if me[self.stage] != SEATED || me.is(THING_REMOTE) {
            return;
        }
        let up = me.attitude() * Vec3::NEG_Z;
        let mut placing = shed_by(me).moving(me.velocity_ecef_mps + ROCKET_MPS * up);
        placing.position_ecef_m += 2.0 * up;
        (me[self.parachute], me[self.stage]) =
            (world::spawn("parachute", placing) as f64, DESCENDING);
        let abandoned = Signal { cause: tag("eject"), ..Signal::new(SIGNAL_DESTROYED) };
        if !me.is(THING_DESTROYED) {
            world::signal(me.handle, abandoned);
        }
        tell(me, "ejected", "You have ejected");
    }

    /// Takes the nearest car or truck, or leaves the one that it has.
    fn drive(&self, me: &mut Me<Occupant>, word: &str) -> Result<()> {
        static DRIVER: Value = Value::named("vehicle/driver");
        let old = thing_in(me[self.vehicle]);
        let wanted = switched("drive", word, old.is_some())?;
        let near =
            world::nearby(me.position_ecef_m, VEHICLE_REACH_M, GROUP_TARGETS, 256).into_iter();
        let mut vehicles =
            near.filter(|it| !it.is(THING_DESTROYED) && !DRIVER.of(it.handle).is_nan());
        let new = match wanted {
            true => vehicles.next().ok_or("there is no car or truck within 20 km")?.handle,
            false => NOBODY,
        };
        old.inspect(|old| DRIVER.set(old.handle, NOBODY as f64));
        DRIVER.set(new, me.handle as f64);
        me[self.vehicle] = new as f64;
        Ok(())
    }
}

impl Object for Seat {
    type State = Occupant;

    fn create(_: &str, it: &mut ObjectDescription) -> Result<Self> {
        *it = fitting("Ejection seat", 0.05);
        it.command("eject", "", "Leaves the aircraft, which is lost");
        let drive = Command::new(
            "drive",
            "[on|off]",
            "Steers the nearest vehicle with the stick and throttle",
        );
        it.commands.push(drive.counted_as(Fairness::Cheat));
        Ok(Seat {
            handle: it.control("eject", "Ejects when it has been held for a second"),
            pulled: it.readout("pulled", 0.0, "From 0 to 1, as the handle is held"),
            parachute: it.readout(
                "parachute",
                NOBODY as f64,
                "The handle of the pilot's parachute",
            ),
            stage: it.readout("stage", SEATED, "0 in the aircraft, 1 descending, 2 down"),
            vehicle: it.readout("drive/vehicle", NOBODY as f64, "The handle of what is driven"),
        })
    }

    fn tick(&self, me: &mut Me<Occupant>) {
        static LANDED: Value = Value::named("parachute/landed");
        let drone_is_lost =
            me.is(THING_DESTROYED) && !me.is(THING_HUMAN) && flight(me).on_ground == 0.0;
        let reaching = (on(me[self.handle]) || drone_is_lost) && me[self.stage] == SEATED;
        me.state.reached_s = reaching.then(|| me.state.reached_s.unwrap_or(me.age_s));
        me[self.pulled] =
            me.state.reached_s.map_or(0.0, |at_s| (me.age_s - at_s) / PULL_S).min(1.0);
        if me[self.pulled] >= 1.0 {
            self.eject(me);
        } else if me[self.stage] == DESCENDING {
            // One that has gone reads as NaN, and is down too.
            if LANDED.of(me[self.parachute] as u64) != 0.0 {
                me[self.stage] = DOWN;
            }
            *me.wait_s = 0.25;
        } else if !reaching {
            *me.wait_s = ASLEEP_S;
        }
    }

    fn signal(&self, me: &mut Me<Occupant>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED {
            (me[self.parachute], me[self.stage], me.state.reached_s) =
                (NOBODY as f64, SEATED, None);
        }
    }

    fn command(&self, me: &mut Me<Occupant>, name: &str, word: &str) -> Result<()> {
        match name {
            "eject" => self.eject(me),
            _ => self.drive(me, word)?,
        }
        Ok(())
    }
}
