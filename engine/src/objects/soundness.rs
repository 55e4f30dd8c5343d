//! Which numbers a world takes from plugins, files and other computers.

use glam::{DQuat, DVec3};
use hardpoint_plugin_api::abi::aircraft::Flight;
use hardpoint_plugin_api::abi::object::Subject;

use super::{Effect, Guide};

/// Faster than this is no speed but a mistake, and would slow the search for collisions.
pub(super) const FASTEST_MPS: f64 = 1e7;
pub(super) const FASTEST_SPIN_RADPS: f64 = 1e4;

/// Whether it is outside the Earth's core, where the horizon has no meaning, and this side of the Moon.
pub(super) fn is_place(position_ecef_m: DVec3) -> bool {
    (1e12..1e17).contains(&position_ecef_m.length_squared())
}

impl Effect {
    /// Whether its numbers are all finite, and its places real.
    pub(super) fn is_sound(&self) -> bool {
        let is_motion = |position_ecef_m, velocity_mps: DVec3| {
            is_place(position_ecef_m) && velocity_mps.length() <= FASTEST_MPS
        };
        match self {
            Effect::Spawn { placing, .. } | Effect::Place(_, placing) => {
                is_motion(placing.position_ecef_m, placing.velocity_ecef_mps)
                    && DQuat::from_array(placing.body_to_ecef).length().is_finite()
            }
            Effect::Signal { signal, delay_s, .. } => {
                (signal.at_ecef_m + signal.amount + delay_s).is_finite()
            }
            Effect::Set(.., value) => value.is_finite(),
            Effect::Guide(_, guide) => {
                let Guide { body, acceleration_ecef_mps2, health, .. } = **guide;
                is_motion(body.position_ecef_m, body.velocity_ecef_mps)
                    && (acceleration_ecef_mps2 + body.rates_body_radps + health).is_finite()
                    && body.body_to_ecef.is_normalized()
            }
            _ => true,
        }
    }
}

/// What a plugin has left that is not finite, if anything.
pub(super) fn unsoundness(
    subjects: &[Subject],
    values: &[f64],
    flights: &[Flight],
) -> Option<&'static str> {
    let is_moving = |Subject { thing, .. }: &Subject| {
        (thing.velocity_ecef_mps + thing.rates_body_radps).is_finite()
            && is_place(thing.position_ecef_m)
            && thing.attitude().normalize().is_finite()
    };
    let is_bearable = |Subject { burden, .. }: &Subject| {
        (burden.force_body_n + burden.moment_body_nm + burden.mass_kg + burden.drag_area_m2)
            .is_finite()
    };
    let is_steerable = |Flight { controls: c, .. }: &Flight| {
        let brakes = c.brakes + c.brake_left + c.brake_right + c.speed_brake;
        (c.pitch + c.roll + c.yaw + c.throttle + c.flaps + c.gear + brakes).is_finite()
    };
    let checks = [
        (subjects.iter().all(is_moving), "its motion"),
        (subjects.iter().all(is_bearable), "its burden"),
        (subjects.iter().all(|subject| !subject.wait_s.is_nan()), "its wait"),
        (values.iter().all(|value| value.is_finite()), "one of its values"),
        (flights.iter().all(is_steerable), "a control"),
    ];
    checks.into_iter().find(|(sound, _)| !sound).map(|(_, what)| what)
}
