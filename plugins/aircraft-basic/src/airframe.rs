//! The air's forces and moments.
//!
//! The stick sets the angle of attack at which the aircraft balances, the pedals the sideslip and
//! the ailerons the rate of roll. Stiffness and damping are sized from the aircraft's own inertia,
//! so that any handbook's figures give an aircraft that is easy to fly. Every term is written in
//! the components of the airspeed, and so fades smoothly at rest and holds at any attitude.

use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_flight::propulsion::ground_effect;
use hardpoint_plugin_api::prelude::*;

use crate::figures::{Figures, or};
use crate::polar::{Fault, INVERTED, PEAK, Polar, rounded_lift};
use crate::power::{Power, bisect, sea_level};

/// Coefficients, per radian.
const PITCH_STIFFNESS: f64 = 1.4;
const YAW_STIFFNESS: f64 = 0.1;
const ROLL_DAMPING: f64 = 0.47;
const DIHEDRAL: f64 = 0.07;
const SIDE_FORCE: f64 = 0.5;
/// The damping of pitch and yaw, over their natural frequencies.
const DAMPING: f64 = 1.2;
/// Full back stick asks for this share of the peak lift, which stalls the wing in slow flight.
const FULL_STICK: f64 = 1.38;
/// The horn sounds from this share on: about 8 % above the stall speed.
const HORN: f64 = 0.86;
const FULL_RUDDER_RAD: f64 = 0.2;
/// On the ground the nose rises no further than this, which keeps the tail clear.
const ROTATION_RAD: f64 = 0.22;

/// Each from 0 to 1.
#[derive(Default)]
pub struct Configuration {
    pub flaps: f64,
    /// Of gear that retracts.
    pub gear: f64,
    pub spoilers: f64,
    pub assist: f64,
    pub practice: f64,
}

pub struct Airframe {
    polar: Polar,
    per_lift_slope: f64,
    area_m2: f64,
    span_m: f64,
    chord_m: f64,
    empty_kg: f64,
    load_limit_g: f64,
    fly_by_wire: f64,
    speed_brake_drag: f64,
    /// 1 if the speed brake lever works the spoilers, as in a sailplane.
    brake_spoils: f64,
    /// Times the airspeed and the root of the density, these give the damping moments.
    pitch_damping: f64,
    yaw_damping: f64,
    /// Times the root of the density: how much of a pull the pitch damping takes back.
    pull_loss: f64,
    roll_radps: f64,
    per_cruise_mps: f64,
    /// The rigging that cancels the propeller's torque at the cruise.
    rigging_m3: f64,
}

#[inline]
fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

impl Airframe {
    pub fn new(
        figures: &Figures,
        power: &Power,
        description: &Description,
    ) -> std::result::Result<Self, Fault> {
        let polar = Polar::new(figures, power)?;
        let (area_m2, span_m) = (figures.wing.area.si(), figures.wing.span.si());
        let (chord_m, inertia_kgm2) = (area_m2 / span_m, description.mass.moments_kgm2);
        let pitch_stiffness_m3 = 0.5 * PITCH_STIFFNESS * area_m2 * chord_m;
        let pitch_damping = DAMPING * (pitch_stiffness_m3 * inertia_kgm2.y).sqrt();
        let path_m2_per_kg = 0.5 * area_m2 * polar.lift_slope / figures.weights.maximum.si();

        let cruise_mps = figures.speeds.cruise.si();
        let cruise_pa = sea_level(cruise_mps).dynamic_pressure_pa;
        let drag = polar.parasite_drag + polar.induced_drag * polar.cruise_lift.powi(2);
        let too_low =
            |throttle| power.steady(cruise_mps, throttle).thrust_n < drag * cruise_pa * area_m2;
        let equipment = &figures.equipment;
        Ok(Airframe {
            per_lift_slope: 1.0 / polar.lift_slope,
            area_m2,
            span_m,
            chord_m,
            empty_kg: description.mass.mass_kg,
            load_limit_g: figures.load_limit_g(),
            fly_by_wire: figures.handling.fly_by_wire.into(),
            speed_brake_drag: 0.05 * f64::from(equipment.speed_brake),
            brake_spoils: (equipment.spoilers && !equipment.speed_brake).into(),
            pitch_damping,
            yaw_damping: DAMPING * (0.5 * YAW_STIFFNESS * area_m2 * span_m * inertia_kgm2.z).sqrt(),
            pull_loss: pitch_damping * path_m2_per_kg / pitch_stiffness_m3,
            roll_radps: or(&figures.handling.roll_rate, 0.17 * cruise_mps / span_m),
            per_cruise_mps: 1.0 / cruise_mps,
            rigging_m3: power.steady(cruise_mps, bisect(1.0, too_low)).torque_nm / cruise_pa,
            polar,
        })
    }

    #[inline]
    pub fn loads(&self, now: &Flight, configuration: &Configuration, out: &mut Loads) {
        let Configuration { flaps, gear, spoilers, assist, practice } = *configuration;
        let (polar, controls, speed_mps) = (&self.polar, &now.controls, now.true_speed_mps);
        let Vec3 { x: u, y: v, z: w } = now.airspeed_body_mps;
        let Vec3 { x: p, y: q, z: r } = now.rates_body_radps;
        // Only the flow along the chord makes lift, so a crosswind alone makes none.
        let chordwise_mps = (u * u + w * w).sqrt();
        let per_mps = 1.0 / (speed_mps + 1e-3);
        let half_rho_s = 0.5 * now.density_kgm3 * self.area_m2;
        let root_density = now.density_kgm3.sqrt();

        let peak = polar.peak_lift + polar.flap_peak_lift * flaps;
        let lift_at_zero = polar.lift_at_zero + 1.5 * polar.flap_peak_lift * flaps;
        let straight = lift_at_zero + polar.lift_slope * now.alpha_rad;
        let signed_peak = if straight < 0.0 { -INVERTED * peak } else { peak };
        let share = straight / signed_peak;
        let stalled = smoothstep((share - PEAK) * (1.0 / 0.25)) * (1.0 - practice);
        let spoilers = spoilers.max(self.brake_spoils * controls.speed_brake);
        let free_air = ground_effect(now.height_m, self.span_m);
        let attached = signed_peak * rounded_lift(share) * (1.0 - 0.3 * spoilers);
        let lift = attached * (1.0 - stalled) * (1.1 - 0.1 * free_air);
        let drag = polar.parasite_drag * (1.0 + 1.2 * smoothstep((now.mach - 0.85) * 4.0))
            + polar.induced_drag * free_air * attached * attached * (1.0 - stalled)
            + 0.06 * flaps * flaps
            + 0.03 * (gear + spoilers)
            + self.speed_brake_drag * controls.speed_brake;
        // A stalled wing is a flat plate, pushed square to its face, and it shakes.
        let shake =
            1.0 + 0.3 * ((f64::from((now.time_s * 64.0) as u32 % 8) - 3.5).abs() - 2.0) / 4.0;
        let plate_m2ps2 = stalled * shake * w * (1.3 * chordwise_mps + 1.1 * u.max(0.0));
        out.force_body_n = half_rho_s
            * (lift * chordwise_mps * vec3(w, 0.0, -u)
                - drag * speed_mps * now.airspeed_body_mps
                - vec3(0.0, SIDE_FORCE * speed_mps * v, plate_m2ps2));
        let flying = now.on_ground == 0.0 && speed_mps * self.per_cruise_mps > 0.1;
        out.stall_warning = f64::from(flying) * ((share - HORN) / (PEAK - HORN)).clamp(0.0, 1.0);

        let mass_kg = self.empty_kg + now.fuel_kg + now.carried_kg;
        let one_g = mass_kg * STANDARD_GRAVITY_MPS2 / (half_rho_s + 1e-9) * per_mps * per_mps;
        let asked = self.asked_lift(now, assist, peak, one_g, per_mps, root_density);
        let mut alpha_rad = (asked - lift_at_zero) * self.per_lift_slope;
        if now.on_ground > 0.0 {
            alpha_rad = alpha_rad.min(ROTATION_RAD);
        }
        let squared = alpha_rad * alpha_rad;
        let off_mps = w * (1.0 - 0.5 * squared) - u * alpha_rad * (1.0 - squared * (1.0 / 6.0));
        let pitch = half_rho_s
            * self.chord_m
            * chordwise_mps
            * (-PITCH_STIFFNESS * off_mps - 0.1 * stalled * w)
            - self.pitch_damping * root_density * speed_mps * q;

        // A stalled wing damps little, answers the ailerons less, and drops: the left one first,
        // unless it is yawing to the right.
        let forward_mps = u.max(0.0);
        let pace = (forward_mps * self.per_cruise_mps).min(1.25);
        let bank = now.down_body.y;
        let levelling_radps =
            -assist * (0.4 - 0.3 * self.fly_by_wire) * bank / (1.0 + 25.0 * bank * bank);
        let wanted_radps =
            controls.roll * self.roll_radps * pace + levelling_radps * (1.0 - now.on_ground);
        let drop_mps = stalled
            * (0.6 * r * self.span_m).clamp(-0.06 * forward_mps, 0.06 * forward_mps)
            - stalled * 0.017 * forward_mps;
        let rolling_mps = 0.5
            * ROLL_DAMPING
            * self.span_m
            * (1.0 - 0.5 * stalled)
            * (wanted_radps * (1.0 - 0.5 * stalled) - p);
        let per_mps_nm = half_rho_s * self.span_m * speed_mps;
        let roll = per_mps_nm * (rolling_mps - DIHEDRAL * v + drop_mps)
            + self.rigging_m3 * 0.5 * now.density_kgm3 * forward_mps * forward_mps;

        // The fin damps only the yaw that a balanced turn or roll does not need.
        let balanced_radps = assist
            * (1.0 - now.on_ground)
            * (now.gravity_body_mps2.y * pace.min(0.3) * (1.0 / 0.3) + p * w)
            * per_mps;
        let yaw = per_mps_nm * YAW_STIFFNESS * (v + controls.yaw * FULL_RUDDER_RAD * forward_mps)
            - self.yaw_damping * root_density * speed_mps * (r - balanced_radps);
        out.moment_body_nm = vec3(roll, pitch, yaw);
    }

    /// The lift coefficient that the stick asks for, along the straight part of the curve.
    /// `one_g` is the one that would carry the weight now.
    #[inline]
    fn asked_lift(
        &self,
        now: &Flight,
        assist: f64,
        peak: f64,
        one_g: f64,
        per_mps: f64,
        root_density: f64,
    ) -> f64 {
        // Fast, the stick's travel spans the load limits instead of the lift curve.
        let per_g = one_g * (1.0 + self.pull_loss * root_density);
        let most = (one_g + (self.load_limit_g - 1.0) * per_g).min(FULL_STICK * peak);
        let least = (one_g - (0.33 * self.load_limit_g + 1.0) * per_g).max(-INVERTED * peak);

        // Let go, it seeks the cruise speed; or by wire, it holds its flight path, in a turn too.
        let aid = assist * (1.0 - now.on_ground);
        let mut centre = self.polar.cruise_lift;
        let Vec3 { y, z, .. } = now.down_body;
        if self.fly_by_wire > 0.0 {
            let upright = y * y + z * z;
            let hold_g = z * upright / (z * z).max(0.25 * upright + 1e-9);
            centre += aid * (z * one_g + (hold_g - z) * per_g - centre);
        }
        // Lift that rises in a dive and falls in a climb damps the phugoid.
        let sinking = now.airspeed_body_mps.dot(now.down_body) * per_mps;
        centre += aid * (1.0 - 0.8 * self.fly_by_wire) * sinking * z * per_g.min(0.8 * peak);
        let centre = centre.clamp(-0.5 * most, 0.65 * most);

        // A parabola through the three has no kink at the centre.
        let up = most - centre;
        let down = (centre - least).max(0.4 * up).min(2.5 * up);
        let stick = now.controls.pitch;
        centre + 0.5 * stick * (up + down + stick * (up - down))
    }
}
