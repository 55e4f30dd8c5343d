//! A pilot that circles. Run `hardpoint dev .`, change something, save, and watch it fly.
//!
//! A pilot moves the controls that a player has. It takes them when it is given one of its commands:
//! type `circle 30` in the console, or add `--at '0 circle 30'`. `circle off` gives them back.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::trim::{self, Condition, P, PITCH, Q, R, ROLL, YAW};
use serde::{Deserialize, Serialize};

const GRAVITY_MPS2: f64 = 9.81;

/// Made afresh by each reload.
struct Circler {
    eagerness: ObjectValueId,
    low_m: ObjectValueId,
}

/// Private state, one for each aircraft. It survives reloads and rewinds.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    /// None while the player flies.
    bank_deg: Option<f64>,
    altitude_m: f64,
    /// Of roll, pitch and yaw: the control that gives 1 rad/s², and where it has been found to rest.
    per_radps2: [f64; 3],
    rest: [f64; 3],
}

impl Memory {
    /// Takes its gains from the aircraft's own linear model, so that it suits any aeroplane.
    fn learn(&mut self, aircraft: u64, flight: &Flight) -> Result<()> {
        let Flight { true_speed_mps, altitude_m, .. } = *flight;
        let condition = Condition { true_speed_mps, altitude_m, ..Condition::default() };
        let steady = trim::steady(aircraft, condition).filter(|it| it.b[Q][PITCH] > 0.0);
        let steady = steady.ok_or("it needs an aeroplane in steady flight")?;
        let effects_radps2 = [steady.b[P][ROLL], steady.b[Q][PITCH], steady.b[R][YAW]];
        self.per_radps2 = effects_radps2.map(|effect| 1.0 / effect.max(0.1));
        self.rest = [steady.controls.roll, steady.controls.pitch, steady.controls.yaw];
        Ok(())
    }
}

impl Pilot for Circler {
    type State = Memory;

    fn create(pilot: &mut ObjectDescription) -> Result<Self> {
        pilot.title = "@ID@".into();
        pilot.period_s = Some(1.0 / 30.0);
        pilot.command("circle", "BANK|off", "Circles with so many degrees of bank to the right");
        // Each of these becomes a value, such as `@ID@/low-m`, to watch and plot.
        Ok(Circler {
            eagerness: pilot.parameter(
                "eagerness",
                5.0,
                "How fast it corrects a rate, each second",
            ),
            low_m: pilot.readout("low-m", 0.0, "How far it is below the altitude that it holds"),
        })
    }

    /// `me` is the aircraft. `world::nearby` and `world::site` show what is around it.
    fn fly(&self, me: &mut Me<Memory>, flight: &mut Flight) {
        let Some(bank_deg) = me.state.bank_deg else { return };
        me[self.low_m] = me.state.altitude_m - flight.altitude_m;
        let (down, speed_mps) = (flight.down_body, flight.true_speed_mps.max(10.0));
        let bank_rad = down.y.atan2(down.z);
        let climb_mps = -flight.velocity_body_mps.dot(down);

        // From where it wants to be, to the rates that take it there.
        let rise_mps = (0.15 * me[self.low_m]).clamp(-3.0, 3.0) - climb_mps;
        let turn_radps = GRAVITY_MPS2 / speed_mps * down.y / down.z.max(0.3);
        let pitch_radps = turn_radps * down.y + 0.6 * rise_mps / speed_mps;
        let roll_radps = (1.5 * (bank_deg.to_radians() - bank_rad)).clamp(-0.4, 0.4);

        // From the rates to the controls. Each one's rest follows it, which trims away any steady error.
        let (eagerness, step_s) = (me[self.eagerness], me.step_s);
        let short_radps = vec3(roll_radps, pitch_radps, turn_radps * down.z) - me.rates_body_radps;
        let Controls { roll, pitch, yaw, .. } = &mut flight.controls;
        for (axis, stick) in [roll, pitch, yaw].into_iter().enumerate() {
            let (rest, per_radps2) = (&mut me.state.rest[axis], me.state.per_radps2[axis]);
            *stick = (*rest + eagerness * per_radps2 * short_radps[axis]).clamp(-1.0, 1.0);
            *rest += (*stick - *rest) * (3.0 * step_s).min(1.0);
        }
    }

    fn signal(&self, me: &mut Me<Memory>, flight: &mut Flight, signal: &Signal) {
        if signal.kind == SIGNAL_AIRCRAFT_CHANGED
            && me.state.learn(me.thing.handle, flight).is_err()
        {
            me.state.bank_deg = None;
        }
    }

    /// It has only one command, so there is no need to look at the name.
    fn command(&self, me: &mut Me<Memory>, flight: &mut Flight, _: &str, bank: &str) -> Result<()> {
        if bank == "off" {
            me.state.bank_deg = None;
            return Ok(());
        }
        let bank_deg = bank.parse().ok().filter(|deg: &f64| deg.abs() <= 60.0);
        let bank_deg = bank_deg.ok_or("usage: circle BANK|off, with a bank from -60 to 60")?;
        me.state.learn(me.thing.handle, flight)?;
        (me.state.bank_deg, me.state.altitude_m) = (Some(bank_deg), flight.altitude_m);
        Ok(())
    }
}

export_plugin![Export::pilot::<Circler>("@ID@").summary("Circles at a steady altitude")];
