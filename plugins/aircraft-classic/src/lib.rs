//! `dart`, the arcade aircraft. It goes where it points and cannot stall: its loads cancel gravity,
//! and ease its velocity toward its nose and its rates toward the stick.

mod shape;

use hardpoint_flight::actuator::retractable_gear;
use hardpoint_flight::propulsion::Jet;
use hardpoint_plugin_api::prelude::*;

/// With the throttle closed, in the air.
const IDLE_MPS: f64 = 40.0;
/// The nose can be raised from here on.
const ROTATE_MPS: f64 = 45.0;
/// Below this, with the gear down, it sinks a little, so that it settles on the runway.
const SETTLE_MPS: f64 = 75.0;
/// The time constants of the rates, of the drift across the nose, and of the speed along it.
const TURN_S: f64 = 0.12;
const DRIFT_S: f64 = 0.15;
const SPEED_S: f64 = 6.0;
const MAX_PUSH_MPS2: f64 = 25.0;

struct Dart {
    roll_dps: InputId,
    pitch_dps: InputId,
    yaw_dps: InputId,
    dry_mps: InputId,
    afterburner_mps: InputId,
    gear: StateId,
}

impl Aircraft for Dart {
    type State = ();

    fn create(_: &Source, description: &mut Description) -> Result<Self> {
        description.title = "Dart".into();
        description.mass = Mass::new(5000.0, vec3(8e3, 30e3, 36e3));
        description.speeds = Speeds { stall_mps: 0.0, cruise_mps: 120.0, never_exceed_mps: 500.0 };
        description.equipment = Equipment {
            engine: EngineKind::Jet,
            afterburner_from: Some(Jet::AFTERBURNER_FROM),
            flaps: false,
            speed_brake: true,
        };
        description.limits = Limits {
            firm_sink_mps: 5.0,
            bank_deg: 30.0,
            min_pitch_deg: -10.0,
            max_pitch_deg: 20.0,
            ..Limits::default()
        };
        shape::draw(description);
        let mut parameter = |name, default, help| {
            description.input(Input::parameter(name, default, help).within(0.0, 1000.0))
        };
        Ok(Dart {
            roll_dps: parameter("roll-dps", 160.0, "Roll rate at full stick"),
            pitch_dps: parameter("pitch-dps", 40.0, "Pitch rate at full stick"),
            yaw_dps: parameter("yaw-dps", 15.0, "Yaw rate at full rudder"),
            dry_mps: parameter("dry-mps", 280.0, "Speed at full dry power"),
            afterburner_mps: parameter("afterburner-mps", 460.0, "Speed in full afterburner"),
            gear: description.state("gear", 0.0, 1.0, "Travel of the gear; 1 is down"),
        })
    }

    fn loads(&self, now: &Now<()>, out: &mut Out) {
        let (controls, velocity_mps, rates_radps) =
            (&now.controls, now.velocity_body_mps, now.rates_body_radps);
        let (extension, gear_per_s) = retractable_gear(now, now[self.gear]);
        (out.gear_extension, out.flap_extension) = (extension, 0.0);
        out.rate(self.gear, gear_per_s);

        let dry = (controls.throttle / Jet::AFTERBURNER_FROM).min(1.0);
        let reheat = (controls.throttle - Jet::AFTERBURNER_FROM).max(0.0);
        let reheat = reheat / (1.0 - Jet::AFTERBURNER_FROM);
        out.engine_power = 0.03 + 0.97 * dry + reheat;
        out.engine_rpm = 6_500.0 + 3_500.0 * dry;

        // On its wheels it is an ordinary vehicle, until it is fast and its nose is raised.
        let parked = now.height_m < 2.0 && velocity_mps.x < IDLE_MPS / 2.0;
        let (authority, flying, idle_mps) = if now.on_ground > 0.0 || parked {
            let fast = ((velocity_mps.x - ROTATE_MPS) / 15.0).clamp(0.0, 1.0);
            let raised = (-30.0 * now.down_body.x).clamp(0.0, 1.0);
            (vec3(0.0, fast, 0.0), fast * raised, 0.0)
        } else {
            (Vec3::ONE, 1.0, IDLE_MPS)
        };

        let wanted_mps = idle_mps
            + (now[self.dry_mps] - idle_mps) * dry
            + (now[self.afterburner_mps] - now[self.dry_mps]) * reheat;
        let push_mps2 =
            (wanted_mps * (1.0 - 0.4 * controls.speed_brake) - velocity_mps.x) / SPEED_S;
        let push_mps2 = push_mps2 * MAX_PUSH_MPS2 / (MAX_PUSH_MPS2 + push_mps2.abs());
        let slow = ((SETTLE_MPS - velocity_mps.x) / 25.0).clamp(0.0, 1.0);
        let drift_mps = (velocity_mps - 1.5 * slow * extension * now.down_body).with_x(0.0);
        let carry_mps2 =
            rates_radps.cross(velocity_mps) - drift_mps / DRIFT_S - now.gravity_body_mps2;
        let mass_kg = out.mass.mass_kg + now.carried_kg;
        out.force_body_n = mass_kg * (push_mps2 * Vec3::X + flying * carry_mps2);

        let full_dps = vec3(now[self.roll_dps], now[self.pitch_dps], now[self.yaw_dps]);
        let wanted_dps = full_dps * vec3(controls.roll, controls.pitch, controls.yaw);
        let turn_radps2 = authority * (wanted_dps.map(f64::to_radians) - rates_radps) / TURN_S;
        let inertia_kgm2 = out.mass.moments_kgm2;
        out.moment_body_nm =
            inertia_kgm2 * turn_radps2 + rates_radps.cross(inertia_kgm2 * rates_radps);
    }
}

export_plugin![
    Export::aircraft::<Dart>("dart").summary("Arcade: goes where it points, and cannot stall")
];
