//! What the engine needs in order to start, trim, park and break an aircraft.

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// A load whose mass the engine adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tank {
    /// The most that it holds.
    pub capacity_kg: f64,
    /// What a flight starts with.
    pub start_kg: f64,
    /// Where its mass is.
    pub at_m: Vec3,
}

/// How a contact meets the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactKind {
    /// Rolls straight ahead.
    #[default]
    Wheel,
    /// Rolls the way that `Loads::steering` turns it.
    Steered,
    /// Rolls any way.
    Castering,
    /// Slides, with `side_friction` every way.
    Skid,
    /// Is not meant to touch: a wing tip, a tail, a nose.
    Structure,
}

/// Which brake acts on a wheel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Brake {
    /// Neither.
    #[default]
    None,
    /// The left.
    Left,
    /// The right.
    Right,
    /// Whichever is pressed harder.
    Both,
}

/// A point that can touch the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contact {
    /// For messages: "the NAME struck the ground".
    pub name: String,
    /// Its lowest point, with no weight on it.
    pub at_m: Vec3,
    /// How it meets the ground.
    pub kind: ContactKind,
    /// Which brake acts on it.
    pub brake: Brake,
    /// It folds away with the gear.
    pub retracts: bool,
    /// How far its share of the starting weight compresses it. This sets its stiffness.
    pub static_deflection_m: f64,
    /// 1 is critical.
    pub damping_ratio: f64,
    /// Its angle at full steering and taxiing speed. One behind the centre of mass turns the other
    /// way by itself.
    pub steer_deg: f64,
    /// The coefficient of friction when it rolls freely.
    pub rolling_friction: f64,
    /// What full brake adds to that.
    pub braking_friction: f64,
    /// The coefficient of friction sideways.
    pub side_friction: f64,
}

impl Default for Contact {
    fn default() -> Self {
        Contact::new("wheel", ContactKind::Wheel, Vec3::ZERO)
    }
}

impl Contact {
    /// With the springs and tyres of a light aircraft.
    pub fn new(name: &str, kind: ContactKind, at_m: Vec3) -> Self {
        Contact {
            name: name.into(),
            at_m,
            kind,
            brake: Brake::None,
            retracts: false,
            static_deflection_m: if kind == ContactKind::Structure { 0.02 } else { 0.08 },
            damping_ratio: 0.7,
            steer_deg: 40.0,
            rolling_friction: 0.02,
            braking_friction: 0.65,
            side_friction: 0.6,
        }
    }

    /// A steered nose wheel, and braked main wheels at `right_main_m` and its mirror image.
    pub fn tricycle(nose_m: Vec3, right_main_m: Vec3) -> Vec<Self> {
        let main =
            |name, brake, at_m| Contact { brake, ..Self::new(name, ContactKind::Wheel, at_m) };
        vec![
            Contact::new("nose wheel", ContactKind::Steered, nose_m),
            main("left wheel", Brake::Left, right_main_m * Vec3::new(1.0, -1.0, 1.0)),
            main("right wheel", Brake::Right, right_main_m),
        ]
    }
}

/// What damages or wrecks an aircraft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Touching down faster than this does damage.
    pub firm_sink_mps: f64,
    /// Touching down faster than this is a crash.
    pub sink_mps: f64,
    /// So is touching down while moving sideways faster than this.
    pub side_mps: f64,
    /// Or with more bank than this.
    pub bank_deg: f64,
    /// Or with the nose lower than this.
    pub min_pitch_deg: f64,
    /// Or higher than this.
    pub max_pitch_deg: f64,
    /// Or structure meeting the ground faster than this.
    pub scrape_mps: f64,
    /// Health drains while the load is above this. With none, the airframe takes any load.
    pub load_g: Option<f64>,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            firm_sink_mps: 3.0,
            sink_mps: 7.0,
            side_mps: 10.0,
            bank_deg: 22.5,
            min_pitch_deg: -5.0,
            max_pitch_deg: 15.0,
            scrape_mps: 5.0,
            load_g: None,
        }
    }
}

/// What kind of noise the engines make, and which instruments suit them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EngineKind {
    /// A glider, or a brick.
    #[default]
    None,
    /// With a propeller.
    Piston,
    /// Or a rocket.
    Jet,
    /// With propellers or rotors.
    Electric,
}

/// The standard equipment that an aircraft has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Equipment {
    /// What drives it.
    pub engine: EngineKind,
    /// The throttle setting of full dry power, if there is an afterburner beyond it.
    pub afterburner_from: Option<f64>,
    /// It answers `controls/flaps`.
    pub flaps: bool,
    /// It answers `controls/speed-brake`.
    pub speed_brake: bool,
}

/// Calibrated airspeeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Speeds {
    /// With flaps up; 0 if it has no stall.
    pub stall_mps: f64,
    /// A flight starts at this speed; 0 starts it in a hover.
    pub cruise_mps: f64,
    /// The red line.
    pub never_exceed_mps: f64,
}

impl Default for Speeds {
    fn default() -> Self {
        Speeds { stall_mps: 0.0, cruise_mps: 55.0, never_exceed_mps: 110.0 }
    }
}

/// Which controls the engine moves to find steady flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trim {
    /// Names under `controls/`. With only pitch, roll and yaw, the aircraft trims in a glide.
    pub controls: Vec<String>,
}

impl Default for Trim {
    fn default() -> Self {
        Trim { controls: ["pitch", "roll", "yaw", "throttle"].map(String::from).into() }
    }
}
