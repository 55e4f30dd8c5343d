//! Landing gear and other contacts: springs, dampers, tyre friction, brakes and steering.

mod rest;
mod touch;

use glam::{DMat3, DVec3};
use hardpoint_plugin_api::abi::aircraft::{Loads, Mass};
use hardpoint_plugin_api::description::{Contact, ContactKind};
pub use rest::Rest;
use serde::{Deserialize, Serialize};

use crate::body::{Body, Frame, Push};
use crate::earth::STANDARD_GRAVITY_MPS2;

/// More than this many would mean legs far stiffer than any real one.
const MOST_SUBSTEPS: f64 = 400.0;

/// An aircraft's contacts, with the springs that its weight calls for.
#[derive(Clone, Debug)]
pub struct Undercarriage {
    legs: Vec<Leg>,
    /// No contact is further than this from the centre of mass.
    pub reach_m: f64,
}

#[derive(Clone, Debug)]
struct Leg {
    contact: Contact,
    stiffness_npm: f64,
    damping_nspm: f64,
}

/// The ground under an aircraft.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Any point of it.
    pub point_ecef_m: DVec3,
    /// Upward.
    pub normal_ecef: DVec3,
    /// What its softness adds to a wheel's rolling friction.
    pub drag: f64,
}

/// What one aircraft's contacts remember between ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    /// For each contact that touches, how far it has been pulled from where it grips the ground.
    /// That spring holds a stopped tyre, where friction in proportion to speed would let it creep.
    stretches_ecef_m: Vec<Option<DVec3>>,
}

impl Footing {
    /// Whether anything touches.
    pub fn touches(&self) -> bool {
        self.stretches_ecef_m.iter().any(Option::is_some)
    }

    /// Nothing touches any more.
    #[inline]
    pub fn lift(&mut self) {
        self.stretches_ecef_m.clear();
    }
}

/// What met the ground during one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    /// The fastest that a wheel or skid came down.
    pub sink_mps: f64,
    /// The fastest that structure moved while it touched, and which contact that was.
    pub scrape: Option<(f64, usize)>,
    /// The ground's mean push.
    pub force_body_n: DVec3,
}

/// What stays the same through the sub-steps of a tick.
pub struct Held<'a> {
    /// Gravity and the local axes.
    pub frame: &'a Frame,
    /// Fuel and payload included.
    pub mass: &'a Mass,
    /// Of air and engines.
    pub push: Push,
    /// For gear extension, steering and brakes.
    pub loads: &'a Loads,
    /// What it rolls on.
    pub ground: &'a Plane,
}

impl Undercarriage {
    /// Each leg is as stiff as its share of `mass` and its static deflection demand.
    pub fn new(contacts: &[Contact], mass: &Mass) -> Self {
        let datum = [Contact::new("airframe", ContactKind::Structure, DVec3::ZERO)];
        let contacts = if contacts.is_empty() { &datum } else { contacts };
        let weight_n = mass.mass_kg * STANDARD_GRAVITY_MPS2;
        let sprung = |contact: &Contact, share: f64| {
            let stiffness_npm = share * weight_n / contact.static_deflection_m;
            let critical_nspm = 2.0 * (stiffness_npm * share * mass.mass_kg).sqrt();
            let damping_nspm = contact.damping_ratio * critical_nspm;
            Leg { contact: contact.clone(), stiffness_npm, damping_nspm }
        };
        let arms_m = contacts.iter().map(|contact| contact.at_m.distance(mass.centre_m));
        let reach_m = arms_m.fold(0.0, f64::max);
        let even =
            Undercarriage { legs: contacts.iter().map(|c| sprung(c, 0.4)).collect(), reach_m };
        let rest = even.rest(mass);
        let legs = even.legs.iter().map(|leg| {
            let share = leg.stiffness_npm * rest.depth_m(leg, mass) / weight_n;
            // A contact that carries little at rest must still be able to catch the aircraft.
            sprung(&leg.contact, share.max(0.12))
        });
        Undercarriage { legs: legs.collect(), reach_m }
    }

    /// One of its contacts, in the order given.
    pub fn contact(&self, index: usize) -> &Contact {
        &self.legs[index].contact
    }

    /// Moves `body` on by `step_s` near the ground, in as many sub-steps as its legs need.
    pub fn roll(&self, body: &mut Body, footing: &mut Footing, held: &Held, step_s: f64) -> Touch {
        footing.stretches_ecef_m.resize(self.legs.len(), None);
        let count = self.substeps(body, held, step_s);
        let substep_s = step_s / count;
        let mut touch = Touch::default();
        let mut frame = *held.frame;
        for _ in 0..count as u32 {
            frame.body_to_ecef = DMat3::from_quat(body.body_to_ecef);
            let ground = self.push(body, &frame, footing, held, substep_s, &mut touch);
            touch.force_body_n += ground.force_body_n / count;
            let push = Push {
                force_body_n: held.push.force_body_n + ground.force_body_n,
                moment_body_nm: held.push.moment_body_nm + ground.moment_body_nm,
            };
            // Velocities first, then positions from the new velocities: springs stay stable so.
            let change = body.change(&frame, held.mass, push);
            let pushed = body.after(&change, substep_s);
            body.velocity_ecef_mps = pushed.velocity_ecef_mps;
            body.rates_body_radps = pushed.rates_body_radps;
            let moved = body.after(&body.change(&frame, held.mass, push), substep_s);
            body.position_ecef_m = moved.position_ecef_m;
            body.body_to_ecef = moved.body_to_ecef;
        }
        touch
    }

    /// Enough for the fastest spring and damper among the legs that can touch in this step.
    fn substeps(&self, body: &Body, held: &Held, step_s: f64) -> f64 {
        let Held { mass, ground, .. } = held;
        let up_body = body.body_to_ecef.conjugate() * ground.normal_ecef;
        let height_m = ground.normal_ecef.dot(body.position_ecef_m - ground.point_ecef_m);
        let closing_mps = body.velocity_ecef_mps.dot(ground.normal_ecef).abs()
            + body.rates_body_radps.length() * self.reach_m;
        let (mut spring_ps2, mut damper_ps) = (0.0, 0.0);
        for leg in &self.legs {
            let arm_m = leg.point_m(held.loads.gear_extension) - mass.centre_m;
            if height_m + up_body.dot(arm_m) < 0.05 + 2.0 * closing_mps * step_s {
                let turning = (arm_m.length_squared() - arm_m * arm_m) / mass.moments_kgm2;
                let yielding_per_kg = mass.mass_kg.recip() + turning.element_sum();
                spring_ps2 += leg.stiffness_npm * yielding_per_kg;
                damper_ps += leg.damping_nspm * yielding_per_kg;
            }
        }
        (step_s * (2.5 * f64::sqrt(spring_ps2)).max(damper_ps)).ceil().clamp(1.0, MOST_SUBSTEPS)
    }
}

impl Leg {
    /// Whether it is folded away, or on its way, and so no better than structure.
    fn is_stowed(&self, gear_extension: f64) -> bool {
        self.contact.retracts && gear_extension < 0.97
    }

    fn point_m(&self, gear_extension: f64) -> DVec3 {
        let at_m = self.contact.at_m;
        if self.is_stowed(gear_extension) {
            at_m.with_z(at_m.z * (0.5 + 0.5 * gear_extension))
        } else {
            at_m
        }
    }
}
