//! The air's forces and moments.
//!
//! The stick sets the angle of attack at which the aircraft balances, the pedals the sideslip and
//! the ailerons the rate of roll. Stiffness and damping are sized from the aircraft's own inertia,
//! so that any handbook's figures give an aircraft that is easy to fly. Every term is written in
//! the components of the airspeed, and so fades smoothly at rest and holds at any attitude.

use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_flight::propulsion::ground_effect;
use hardpoint_flight::{larger, smaller};
use hardpoint_plugin_api::prelude::*;

use crate::figures::{Fault, Figures, or};
use crate::polar::{INVERTED, PEAK, Polar, STRAIGHT, rounded_lift};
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
const FULL_RUDDER_RAD: f64 = 0.2;
/// On the ground the nose rises no further than this, which keeps the tail clear.
const ROTATION_RAD: f64 = 0.22;

/// The drag coefficients of each when it is fully out. The spoilers' is the gear's.
const FLAP_DRAG: f64 = 0.06;
const GEAR_DRAG: f64 = 0.03;
const SPEED_BRAKE_DRAG: f64 = 0.05;
/// The share of the lift that full spoilers take away.
const SPOILED_LIFT: f64 = 0.3;
/// From here, over a quarter of the speed of sound, the parasite drag rises by this many times itself.
const DRAG_RISE_MACH: f64 = 0.85;
const DRAG_RISE: f64 = 1.2;
/// Past the peak, the flow has wholly left the wing after this much more of the straight lift.
const STALL_WIDTH: f64 = 0.25;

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

/// The wing at one instant. Lifts are coefficients.
struct Wing {
    peak_lift: f64,
    lift_at_zero: f64,
    /// While the flow stays attached.
    lift: f64,
    /// From 0 to 1.
    stalled: f64,
}

/// What every term of the loads needs of one instant.
struct Flow {
    /// Only the flow along the chord makes lift, so a crosswind alone makes none.
    chordwise_mps: f64,
    /// One over the airspeed.
    per_mps: f64,
    /// Half the density times the wing's area.
    half_rho_s: f64,
    root_density: f64,
    /// How much the aids act, from 0 to 1.
    aid: f64,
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
            speed_brake_drag: SPEED_BRAKE_DRAG * f64::from(equipment.speed_brake),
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
        let Vec3 { x: u, z: w, .. } = now.airspeed_body_mps;
        let flow = Flow {
            chordwise_mps: (u * u + w * w).sqrt(),
            per_mps: 1.0 / (now.true_speed_mps + 1e-3),
            half_rho_s: 0.5 * now.density_kgm3 * self.area_m2,
            root_density: now.density_kgm3.sqrt(),
            aid: configuration.assist * (1.0 - now.on_ground),
        };
        let wing = self.wing(now, configuration, &mut out.stall_warning);
        out.force_body_n = self.force_body_n(now, configuration, &flow, &wing);
        let (roll_nm, yaw_nm) = self.roll_and_yaw_nm(now, &flow, &wing);
        out.moment_body_nm = vec3(roll_nm, self.pitch_nm(now, &flow, &wing), yaw_nm);
        if wing.stalled > 0.0 {
            self.add_stall(now, wing.stalled * flow.half_rho_s, out);
        }
    }

    #[inline(always)]
    fn wing(&self, now: &Flight, configuration: &Configuration, stall_warning: &mut f64) -> Wing {
        let (polar, flaps) = (&self.polar, configuration.flaps);
        let peak_lift = polar.peak_lift + polar.flap_peak_lift * flaps;
        let lift_at_zero = polar.lift_at_zero + 1.5 * polar.flap_peak_lift * flaps;
        let mut lift = lift_at_zero + polar.lift_slope * now.alpha_rad;
        let signed_peak = if lift < 0.0 { -INVERTED * peak_lift } else { peak_lift };
        let mut stalled = 0.0;
        if lift.abs() > STRAIGHT * signed_peak.abs() {
            let share = lift / signed_peak;
            lift = signed_peak * rounded_lift(share);
            stalled = smoothstep((share - PEAK) / STALL_WIDTH) * (1.0 - configuration.practice);
            if now.on_ground == 0.0 && now.true_speed_mps * self.per_cruise_mps > 0.1 {
                *stall_warning = ((share - STRAIGHT) / (PEAK - STRAIGHT)).clamp(0.0, 1.0);
            }
        }
        Wing { peak_lift, lift_at_zero, lift, stalled }
    }

    #[inline(always)]
    fn force_body_n(
        &self,
        now: &Flight,
        configuration: &Configuration,
        flow: &Flow,
        wing: &Wing,
    ) -> Vec3 {
        let Configuration { flaps, gear, spoilers, .. } = *configuration;
        let Vec3 { x: u, y: v, z: w } = now.airspeed_body_mps;
        let (polar, speed_brake) = (&self.polar, now.controls.speed_brake);
        let spoilers = larger(spoilers, self.brake_spoils * speed_brake);
        let free_air = ground_effect(now.height_m, self.span_m);
        let lift = wing.lift * (1.0 - SPOILED_LIFT * spoilers);
        let transonic = smoothstep((now.mach - DRAG_RISE_MACH) * 4.0);
        let drag = polar.parasite_drag * (1.0 + DRAG_RISE * transonic)
            + polar.induced_drag * free_air * lift * lift * (1.0 - wing.stalled)
            + FLAP_DRAG * flaps * flaps
            + GEAR_DRAG * (gear + spoilers)
            + self.speed_brake_drag * speed_brake;
        let lift = lift * (1.0 - wing.stalled) * (1.1 - 0.1 * free_air);
        flow.half_rho_s
            * (lift * flow.chordwise_mps * vec3(w, 0.0, -u)
                - now.true_speed_mps * vec3(drag * u, (drag + SIDE_FORCE) * v, drag * w))
    }

    #[inline(always)]
    fn pitch_nm(&self, now: &Flight, flow: &Flow, wing: &Wing) -> f64 {
        let Vec3 { x: u, z: w, .. } = now.airspeed_body_mps;
        let asked = self.asked_lift(now, flow, wing.peak_lift);
        let mut alpha_rad = (asked - wing.lift_at_zero) * self.per_lift_slope;
        if now.on_ground > 0.0 {
            alpha_rad = alpha_rad.min(ROTATION_RAD);
        }
        // The airspeed times the sine of the angle of attack's excess, by its series.
        let squared = alpha_rad * alpha_rad;
        let off_mps = w * (1.0 - 0.5 * squared) - u * alpha_rad * (1.0 - squared * (1.0 / 6.0));
        -PITCH_STIFFNESS * flow.half_rho_s * self.chord_m * flow.chordwise_mps * off_mps
            - self.pitch_damping * flow.root_density * now.true_speed_mps * now.rates_body_radps.y
    }

    #[inline(always)]
    fn roll_and_yaw_nm(&self, now: &Flight, flow: &Flow, wing: &Wing) -> (f64, f64) {
        let Vec3 { x: u, y: v, z: w } = now.airspeed_body_mps;
        let Vec3 { x: p, z: r, .. } = now.rates_body_radps;
        let (controls, speed_mps, forward_mps) =
            (&now.controls, now.true_speed_mps, larger(u, 0.0));
        // A stalled wing damps little, and answers the ailerons less.
        let grip = 1.0 - 0.5 * wing.stalled;
        let pace = smaller(forward_mps * self.per_cruise_mps, 1.25);
        let bank = now.down_body.y;
        let levelling_radps =
            flow.aid * (0.4 - 0.3 * self.fly_by_wire) * bank / (1.0 + 25.0 * bank * bank);
        let wanted_radps = controls.roll * self.roll_radps * pace - levelling_radps;
        let rolling_mps = 0.5 * ROLL_DAMPING * self.span_m * grip * (wanted_radps * grip - p);
        let per_mps_nm = flow.half_rho_s * self.span_m * speed_mps;
        let roll_nm = per_mps_nm * (rolling_mps - DIHEDRAL * v)
            + self.rigging_m3 * 0.5 * now.density_kgm3 * forward_mps * forward_mps;

        // The fin damps only the yaw that a balanced turn or roll does not need.
        let turning_mps2 = now.gravity_body_mps2.y * smaller(3.0 * pace, 1.0);
        let balanced_radps = flow.aid * (turning_mps2 + p * w) * flow.per_mps;
        let yaw_nm =
            per_mps_nm * YAW_STIFFNESS * (v + controls.yaw * FULL_RUDDER_RAD * forward_mps)
                - self.yaw_damping * flow.root_density * speed_mps * (r - balanced_radps);
        (roll_nm, yaw_nm)
    }

    /// A stalled wing is a flat plate, pushed square to its face. It shakes, lowers the nose, and
    /// drops: the left one first, unless the aircraft is yawing to the right.
    #[cold]
    fn add_stall(&self, now: &Flight, half_rho_s: f64, out: &mut Loads) {
        let Vec3 { x: u, z: w, .. } = now.airspeed_body_mps;
        let (chordwise_mps, forward_mps) = ((u * u + w * w).sqrt(), u.max(0.0));
        let shake = 0.85 + 0.6 * ((8.0 * now.time_s).fract() - 0.5).abs();
        let plate_mps = 1.3 * chordwise_mps + 1.15 * self.polar.peak_lift * forward_mps;
        out.force_body_n.z -= half_rho_s * shake * w * plate_mps;
        out.moment_body_nm.y -= 0.1 * half_rho_s * self.chord_m * chordwise_mps * w;
        let yawing_mps = 0.25 * now.rates_body_radps.z * self.span_m;
        let drop_mps =
            yawing_mps.min(0.03 * forward_mps).max(-0.03 * forward_mps) - 0.017 * forward_mps;
        out.moment_body_nm.x += half_rho_s * self.span_m * now.true_speed_mps * drop_mps;
    }

    /// The lift coefficient that the stick asks for, along the straight part of the curve.
    #[inline(always)]
    fn asked_lift(&self, now: &Flight, flow: &Flow, peak: f64) -> f64 {
        let Flow { aid, per_mps, root_density, .. } = *flow;
        let weight_n = (self.empty_kg + now.fuel_kg + now.carried_kg) * STANDARD_GRAVITY_MPS2;
        let one_g = weight_n / (now.dynamic_pressure_pa * self.area_m2 + 1e-9);
        // Fast, the stick's travel spans the load limits instead of the lift curve.
        let per_g = one_g * (1.0 + self.pull_loss * root_density);
        let most = smaller(one_g + (self.load_limit_g - 1.0) * per_g, FULL_STICK * peak);
        let least = larger(one_g - (0.33 * self.load_limit_g + 1.0) * per_g, -INVERTED * peak);

        // Let go, it seeks the cruise speed; or by wire, it holds its flight path, in a turn too.
        let mut centre = self.polar.cruise_lift;
        let Vec3 { y, z, .. } = now.down_body;
        if self.fly_by_wire > 0.0 {
            let upright = y * y + z * z;
            let hold_g = z * upright / (z * z).max(0.25 * upright + 1e-9);
            centre += aid * (z * one_g + (hold_g - z) * per_g - centre);
        }
        // Lift that rises in a dive and falls in a climb damps the phugoid.
        let sinking = now.airspeed_body_mps.dot(now.down_body) * per_mps;
        centre += aid * (1.0 - 0.8 * self.fly_by_wire) * sinking * z * smaller(per_g, 0.8 * peak);
        let centre = smaller(larger(centre, -0.5 * most), 0.65 * most);

        // A parabola through the three has no kink at the centre.
        let up = most - centre;
        let down = smaller(larger(centre - least, 0.4 * up), 2.5 * up);
        let stick = now.controls.pitch;
        centre + 0.5 * stick * (up + down + stick * (up - down))
    }
}
