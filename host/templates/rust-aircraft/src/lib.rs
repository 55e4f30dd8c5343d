//! A light aeroplane. Run `hardpoint dev .`, change a number, save, and feel it.
//!
//! The simulator integrates the motion and works the landing gear; an aircraft only says what pushes
//! it. Units are SI. Body axes are x forward, y right and z down, here from the centre of mass.

mod shape;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

const EMPTY_MASS_KG: f64 = 450.0;
/// At a standstill, at sea level.
const THRUST_N: f64 = 1800.0;
const WING_AREA_M2: f64 = 11.0;
const SPAN_M: f64 = 9.0;
const CHORD_M: f64 = WING_AREA_M2 / SPAN_M;
/// The angle of attack at which the wing stalls.
const STALL_RAD: f64 = 0.25;

/// Made afresh by each reload, so it holds nothing that changes in flight.
struct Plane {
    aileron_power: InputId,
    spool: StateId,
}

/// Private state. It survives reloads and rewinds, even when you add or remove a field.
#[derive(Default, Serialize, Deserialize)]
struct Logbook {
    airborne_s: f64,
    landings: u32,
}

impl Aircraft for Plane {
    type State = Logbook;

    fn create(_: &Source, plane: &mut Description) -> Result<Self> {
        plane.title = "@ID@".into();
        plane.mass.mass_kg = EMPTY_MASS_KG;
        plane.mass.moments_kgm2 = vec3(600.0, 800.0, 1300.0);
        plane.fuel = Tank { capacity_kg: 50.0, start_kg: 50.0, at_m: Vec3::ZERO };
        plane.payload = Tank { capacity_kg: 170.0, start_kg: 80.0, at_m: Vec3::ZERO };
        plane.speeds = Speeds { stall_mps: 24.0, cruise_mps: 45.0, never_exceed_mps: 75.0 };
        plane.equipment.engine = EngineKind::Piston;
        plane.equipment.flaps = true;
        shape::draw(plane);

        // Each of these becomes a value, such as `@ID@/spool`, to watch and plot.
        plane.readout("landings", "How many it has made");
        Ok(Plane {
            // A parameter can also be edited in flight.
            aileron_power: plane.parameter(
                "aileron-power",
                0.045,
                "Roll coefficient of full stick",
            ),
            // A continuous state: `loads` gives its rate, and the simulator integrates and trims it.
            spool: plane.state("spool", 0.0, 1.0, "The engine's power, which lags the throttle"),
        })
    }

    /// It must depend on `now` alone: the simulator also asks about instants that never happen.
    fn loads(&self, now: &Now<Logbook>, out: &mut Out) {
        let Controls { pitch, roll, yaw, throttle, flaps, .. } = now.controls;
        let (alpha, beta) = (now.alpha_rad, now.beta_rad);
        let lengths_m = vec3(SPAN_M, CHORD_M, SPAN_M);
        // The rates of roll, pitch and yaw, with no dimension. The floor keeps them finite at rest.
        let [p, q, r] =
            (now.rates_body_radps * lengths_m / (2.0 * now.true_speed_mps.max(1.0))).into();

        // Past the stall, the wing fades into a flat plate.
        let stalled = ((alpha.abs() - STALL_RAD) / 0.2).clamp(0.0, 1.0);
        let attached = 0.25 + 5.0 * alpha.clamp(-STALL_RAD, STALL_RAD) + 0.4 * flaps;
        let lift = attached * (1.0 - stalled) + 1.2 * (2.0 * alpha).sin() * stalled;
        let drag = 0.035 + 0.055 * lift * lift + 0.04 * flaps + 1.5 * alpha.sin().powi(2) * stalled;
        let force = vec3(alpha.sin(), 0.0, -alpha.cos()) * lift
            - now.airspeed_body_mps.normalize_or_zero() * drag
            - Vec3::Y * 0.35 * beta;
        // About each axis: the control, the stability and the damping.
        let moment = vec3(
            now[self.aileron_power] * roll - 0.08 * beta - 0.5 * p + 0.1 * r,
            0.22 * pitch + 0.025 - 0.7 * alpha.sin() - 14.0 * q,
            0.02 * yaw + 0.07 * beta - 0.11 * r - 0.03 * p,
        );
        let scale_n = now.dynamic_pressure_pa * WING_AREA_M2;
        out.force_body_n = force * scale_n;
        out.moment_body_nm = moment * lengths_m * scale_n;
        out.stall_warning =
            ((alpha - STALL_RAD) / 0.04 + 1.0).clamp(0.0, 1.0) * (1.0 - now.on_ground);

        // A propeller's thrust falls with speed, and in thin air.
        let (spool, running) = (now[self.spool], f64::from(now.fuel_kg > 0.0));
        out.rate(self.spool, (throttle * running - spool) / 0.4);
        out.force_body_n.x +=
            THRUST_N * spool * now.density_kgm3 / 1.225 * (1.0 - now.true_speed_mps / 100.0);
        out.fuel_flow_kgps = 0.005 * spool;
        out.engine_power = spool;
        out.engine_rpm = 700.0 * running + 2000.0 * spool;
    }

    /// Sudden changes, 120 times a second.
    fn tick(&self, flight: &Flight, _inputs: &[f64], _states: &mut [f64], logbook: &mut Logbook) {
        if flight.on_ground == 0.0 {
            logbook.airborne_s += 1.0 / 120.0;
        } else {
            logbook.landings += u32::from(logbook.airborne_s > 5.0);
            logbook.airborne_s = 0.0;
        }
    }

    /// In the order in which `create` described them.
    fn readouts(&self, now: &Now<Logbook>, out: &mut [f64]) {
        out[0] = now.private.landings.into();
    }
}

export_plugin![Export::aircraft::<Plane>("@ID@").summary("A light aeroplane")];
