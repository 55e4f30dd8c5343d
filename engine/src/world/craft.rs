//! One aircraft's state, as the engine owns it.

use std::sync::Arc;

use glam::DVec3;
use hardpoint_flight::body::{Body, Frame};
use hardpoint_flight::earth::{Local, surface_point_ecef_m};
use hardpoint_flight::gear::{Footing, Plane};
use hardpoint_flight::weather::{Ambient, Stir, Weather};
use hardpoint_plugin_api::abi::aircraft::{Controls, Flight, Loads, Mass};
use hardpoint_plugin_api::abi::object::Burden;
use hardpoint_plugin_api::description::Description;
use hardpoint_scenery::{STEEPEST_SLOPE, Scenery, Surface};
use serde::{Deserialize, Serialize};

use super::ease::Easing;
use super::{Model, TICK_S, TICKS_PER_S};

/// How long crash detection waits after a change of aircraft, a slew or a relocation.
const GRACE_TICKS: u32 = 5 * TICKS_PER_S as u32;

/// What is the same for every aircraft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Day {
    /// Ticks since the flight began.
    pub tick: u64,
    /// The air's motion and temperature.
    pub weather: Weather,
    /// Whether there is ground.
    pub grounded: bool,
    /// Local solar time at tick 0.
    pub start_hour: f64,
    /// From 0 to 1.
    pub clouds: f64,
    /// How far one can see.
    pub visibility_m: f64,
}

impl Day {
    pub(crate) fn new(grounded: bool) -> Self {
        Day {
            tick: 0,
            weather: Weather::default(),
            grounded,
            start_hour: 16.0,
            clouds: 0.3,
            visibility_m: 60_000.0,
        }
    }

    /// Simulated time.
    #[inline]
    pub fn time_s(&self) -> f64 {
        self.tick as f64 / TICKS_PER_S as f64
    }
}

/// All that a tick reads besides the aircraft.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    pub day: &'a Day,
    pub scenery: &'a Scenery,
    pub seed: u64,
}

/// What moves an aircraft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// Its loads.
    #[default]
    Flying,
    /// The engine, toward the trim of an aircraft that has just taken another's place.
    Easing(Box<Easing>),
    /// The controls, directly.
    Slewing,
    /// Nothing.
    Wrecked,
    /// Gravity: it has been destroyed in the air.
    Falling,
    /// Another computer, which last gave it this Earth-centred acceleration.
    Guided(Box<DVec3>),
    /// Nothing, and nothing can find or meet it: it stands for the player that a server lacks.
    Absent,
}

/// The last look at the ground. It is part of the state, so the flight is the same whenever it is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Below {
    from_ecef_m: DVec3,
    /// The square of how far the aircraft can move before it must look again.
    slack2_m2: f64,
    pub elevation_m: f64,
    point_ecef_m: DVec3,
    pub normal_ecef: DVec3,
    pub paved: bool,
    pub rough: bool,
    pub water: bool,
}

impl Below {
    pub fn plane(&self) -> Plane {
        let drag = if self.paved {
            0.0
        } else if self.rough {
            0.12
        } else {
            0.03
        };
        Plane { point_ecef_m: self.point_ecef_m, normal_ecef: self.normal_ecef, drag }
    }
}

/// One aircraft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Craft {
    /// Its handle. The player's is 0, and its copies count on from there.
    pub number: u64,
    /// Where it is.
    pub body: Body,
    /// Where it was a tick ago, for drawing.
    #[serde(skip)]
    pub body_before: Body,
    /// Trim included.
    pub controls: Controls,
    /// Where the pitch, roll and yaw controls rest.
    pub trims: [f64; 3],
    /// On board.
    pub fuel_kg: f64,
    /// On board.
    pub payload_kg: f64,
    /// From 1 down to 0.
    pub health: f64,
    /// Since take-off.
    pub peak_g: f64,
    /// What moves it.
    pub mode: Mode,
    /// Whether anything touches.
    pub on_ground: bool,
    /// It has taken off and not yet landed.
    pub(crate) airborne: bool,
    /// How long `on_ground` has contradicted `airborne`.
    pub(crate) changing_ticks: u32,
    pub(crate) touchdown_sink_mps: f64,
    pub(crate) grace_ticks: u32,
    pub(crate) footing: Footing,
    pub(crate) ground_force_body_n: DVec3,
    pub(crate) below: Below,
    pub(crate) stir: Stir,
    /// What its fittings add, which follows from them.
    #[serde(skip)]
    pub(crate) burden: Option<Box<Burden>>,
    /// How it crashed, during the tick in which it did.
    #[serde(skip)]
    pub(crate) crash: Option<Arc<str>>,
}

impl Craft {
    /// With the fuel and the payload that it starts with.
    pub(crate) fn whole(description: &Description) -> Craft {
        let (fuel_kg, payload_kg) = (description.fuel.start_kg, description.payload.start_kg);
        Craft { health: 1.0, peak_g: 1.0, fuel_kg, payload_kg, ..Craft::default() }
    }

    /// Its payload and its stores.
    #[inline]
    pub fn carried_kg(&self) -> f64 {
        self.burden.as_ref().map_or(self.payload_kg, |burden| self.payload_kg + burden.mass_kg)
    }

    /// What its plugin is told now.
    pub(crate) fn flight(&self, day: &Day) -> Flight {
        let (mut flight, frame) = (Flight::default(), self.body.frame());
        self.sense(&frame, &day.weather.ambient(&frame.local, &self.stir), day, &mut flight);
        flight
    }

    /// Adds what its fittings do to its plugin's loads.
    #[inline]
    pub(crate) fn bear(&self, model: &Model, flight: &Flight, loads: &mut Loads) {
        let Some(burden) = &self.burden else { return };
        let drag_kgps = 0.5 * flight.density_kgm3 * flight.true_speed_mps * burden.drag_area_m2;
        let (force_n, centre_m) =
            (burden.force_body_n - flight.airspeed_body_mps * drag_kgps, loads.mass.centre_m);
        loads.force_body_n += force_n;
        loads.moment_body_nm += burden.moment_body_nm + centre_m.cross(force_n);
        // All that is carried is weighed at the payload's place, but stores hang at the centre.
        let heavier = loads.mass.with_point(burden.mass_kg, centre_m);
        loads.mass = heavier.with_point(-burden.mass_kg, model.description.payload.at_m);
    }

    /// Its pose a fraction of the way through the last tick.
    pub fn body_at(&self, fraction: f64) -> Body {
        self.body_before.toward(&self.body, fraction)
    }

    /// Samples the ground, unless it is too far below to have come near since the last look.
    #[inline]
    pub(crate) fn look_below(&mut self, around: Around, model: &Model) {
        let below = &self.below;
        if around.day.grounded
            && below.from_ecef_m.distance_squared(self.body.position_ecef_m) >= below.slack2_m2
        {
            self.sample_ground(around.scenery, model);
        }
    }

    fn sample_ground(&mut self, scenery: &Scenery, model: &Model) {
        let local = Local::at(self.body.position_ecef_m);
        let ground = scenery.ground(-local.down_ecef);
        let clearance_m = local.altitude_m - ground.elevation_m - model.gear.reach_m;
        self.below = Below {
            from_ecef_m: self.body.position_ecef_m,
            slack2_m2: (clearance_m / (STEEPEST_SLOPE + 1.0)).clamp(0.01, 100.0).powi(2),
            elevation_m: ground.elevation_m,
            point_ecef_m: surface_point_ecef_m(-local.down_ecef, ground.elevation_m),
            normal_ecef: ground.normal_ecef,
            paved: ground.surface == Surface::Paved,
            rough: ground.surface == Surface::Rough,
            water: ground.surface == Surface::Water,
        };
    }

    /// Writes what its plugin is told.
    #[inline(always)]
    pub(crate) fn sense(&self, frame: &Frame, ambient: &Ambient, day: &Day, flight: &mut Flight) {
        ambient.sense(&self.body, frame, flight);
        flight.time_s = day.tick as f64 * TICK_S;
        flight.height_m = frame.local.altitude_m - self.below.elevation_m;
        flight.on_ground = f64::from(u8::from(self.on_ground));
        flight.health = self.health;
        flight.fuel_kg = self.fuel_kg;
        flight.carried_kg = self.carried_kg();
        flight.controls = self.controls;
        if self.on_ground && !self.airborne && self.mode != Mode::Wrecked {
            // The gear is locked while it carries weight.
            flight.controls.gear = 1.0;
        }
    }

    /// Puts it in the air at `body`, or on the ground if that is too low.
    pub(crate) fn place(&mut self, body: Body, around: Around, model: &Model, mass: &Mass) {
        let local = Local::at(body.position_ecef_m);
        (self.body, self.body_before, self.below) = (body, body, Below::default());
        self.look_below(around, model);
        self.footing.lift();
        (self.on_ground, self.airborne, self.changing_ticks) = (false, true, 0);
        self.ground_force_body_n = DVec3::ZERO;
        let height_m = local.altitude_m - self.below.elevation_m;
        if around.day.grounded
            && height_m < model.gear.reach_m
            && height_m <= model.gear.rest(mass).height_m + 1e-3
        {
            self.seat(model, mass);
        }
    }

    /// Stands it on its gear where it last looked at the ground.
    pub(crate) fn seat(&mut self, model: &Model, mass: &Mass) {
        model.gear.seat(&mut self.body, &mut self.footing, mass, &self.below.plane());
        let frame = self.body.frame();
        self.ground_force_body_n = -frame.to_body(frame.gravity_ecef_mps2) * mass.mass_kg;
        (self.body_before, self.controls.gear) = (self.body, 1.0);
        (self.on_ground, self.airborne, self.changing_ticks) = (true, false, 0);
    }

    pub(crate) fn give_grace(&mut self) {
        self.grace_ticks = GRACE_TICKS;
    }

    /// Makes the present stick and pedal positions the ones that they rest at.
    pub(crate) fn trim_out(&mut self) {
        self.trims = [self.controls.pitch, self.controls.roll, self.controls.yaw];
    }
}
