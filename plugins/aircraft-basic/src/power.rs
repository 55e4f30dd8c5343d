//! The engine of a handbook aircraft, with its states and controls.

use std::f64::consts::TAU;

use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::propulsion::{Jet, Piston, PistonSpec};
use hardpoint_plugin_api::prelude::*;

use crate::figures::{Figures, or};

pub enum Power {
    None,
    Piston { engine: Piston, rpm: StateId, governor: Option<InputId> },
    Jet { engine: Jet, spool: StateId, flame: StateId, reverse: InputId, ceiling_m: f64 },
}

/// What an engine gives once its state has settled.
#[derive(Default)]
pub struct Steady {
    pub thrust_n: f64,
    pub torque_nm: f64,
    /// As a share of full dry power.
    pub power: f64,
}

/// Straight flight at sea level on a standard day, where a handbook's figures hold.
pub fn sea_level(speed_mps: f64) -> Flight {
    let air = Air::at(0.0, 0.0);
    Flight {
        airspeed_body_mps: speed_mps * Vec3::X,
        true_speed_mps: speed_mps,
        mach: speed_mps / air.sound_mps(),
        dynamic_pressure_pa: 0.5 * air.density_kgm3 * speed_mps * speed_mps,
        density_kgm3: air.density_kgm3,
        temperature_k: air.temperature_k,
        ..Flight::default()
    }
}

/// The point from 0 to `high` at which `too_low` stops being true.
pub fn bisect(high: f64, too_low: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if too_low(middle) { (middle, high) } else { (low, middle) }
    };
    (0..30).fold((0.0, high), halve).1
}

impl Power {
    pub fn new(figures: &Figures, description: &mut Description) -> Self {
        if let Some(piston) = &figures.piston {
            let engine = Piston::new(PistonSpec {
                power_w: piston.power.si(),
                rated_rpm: piston.rpm.si() * 60.0 / TAU,
                diameter_m: piston.diameter.si(),
                design_speed_mps: or(&piston.design_speed, 1.12 * figures.speeds.cruise.si()),
                efficiency: or(&piston.efficiency, 0.8),
                governed: piston.governed,
            });
            description.equipment.engine = EngineKind::Piston;
            let rpm = description.state("rpm", 0.0, engine.max_rpm(), "Speed of the propeller");
            description.states[rpm.0].initial = 0.8 * engine.spec().rated_rpm;
            let help = "The governor's setting, from 60 % of rated rpm to all of it";
            let governor = piston.governed.then(|| description.control("propeller", 1.0, help));
            Power::Piston { engine, rpm, governor }
        } else if let Some(jet) = &figures.jet {
            let engine = Jet::new(jet.thrust.si(), or(&jet.afterburner, 0.0));
            description.equipment.engine = EngineKind::Jet;
            description.equipment.afterburner_from = engine.afterburner_from();
            let spool = description.state("spool", 0.0, 2.0, "0 idle, 1 dry power, 2 afterburner");
            let flame = description.state("flame", 0.0, 1.0, "0 after a flame-out");
            let state = &mut description.states[flame.0];
            (state.initial, state.drifts) = (1.0, true);
            let reverse = description.control("reverse", 0.0, "Reverse thrust, on the ground only");
            Power::Jet { engine, spool, flame, reverse, ceiling_m: or(&jet.ceiling, f64::MAX) }
        } else {
            description.trim.controls.retain(|control| control != "throttle");
            Power::None
        }
    }

    /// At sea level. A throttle of 1 is full dry power.
    pub fn steady(&self, speed_mps: f64, throttle: f64) -> Steady {
        let flight = sea_level(speed_mps);
        match self {
            Power::None => Steady::default(),
            Power::Piston { engine, .. } => {
                let at = |rpm| engine.output(&flight, rpm, throttle, 1.0, true);
                let output = at(bisect(engine.max_rpm(), |rpm| at(rpm).rpm_per_s > 0.0));
                Steady {
                    thrust_n: output.thrust_n,
                    torque_nm: output.torque_nm,
                    power: output.power,
                }
            }
            Power::Jet { engine, .. } => {
                let output = engine.output(&flight, throttle, throttle, true);
                Steady { thrust_n: output.thrust_n, torque_nm: 0.0, power: output.power }
            }
        }
    }

    #[inline]
    pub fn loads(&self, now: &Now<()>, out: &mut Out) {
        let fuelled = now.fuel_kg > 0.0;
        match *self {
            Power::None => {}
            Power::Piston { ref engine, rpm, governor } => {
                let governor = governor.map_or(1.0, |lever| 0.6 + 0.4 * now[lever]);
                let output = engine.output(now, now[rpm], now.controls.throttle, governor, fuelled);
                out.force_body_n.x += output.thrust_n;
                out.moment_body_nm.x -= output.torque_nm;
                out.rate(rpm, output.rpm_per_s);
                out.fuel_flow_kgps = output.fuel_flow_kgps;
                // An engine that idles in a glide gives no power, but is still heard to run.
                out.engine_power = output.power.max(0.02 * f64::from(fuelled));
                out.engine_rpm = now[rpm];
            }
            Power::Jet { ref engine, spool, flame, reverse, .. } => {
                let (throttle, direction) = if now[reverse] > 0.0 && now.on_ground > 0.0 {
                    (now[reverse] * engine.afterburner_from().unwrap_or(1.0), -0.5)
                } else {
                    (now.controls.throttle, 1.0)
                };
                let output = engine.output(now, now[spool], throttle, fuelled && now[flame] > 0.5);
                out.force_body_n.x += direction * output.thrust_n;
                out.rate(spool, output.spool_per_s);
                out.fuel_flow_kgps = output.fuel_flow_kgps;
                (out.engine_power, out.engine_rpm) = (output.power, output.rpm);
            }
        }
    }

    /// A jet flames out above its ceiling, and relights below three quarters of it.
    #[inline]
    pub fn tick(&self, flight: &Flight, states: &mut [f64]) {
        if let Power::Jet { flame, ceiling_m, .. } = *self {
            if flight.altitude_m > ceiling_m {
                states[flame.0] = 0.0;
            } else if flight.altitude_m < 0.75 * ceiling_m {
                states[flame.0] = 1.0;
            }
        }
    }
}
