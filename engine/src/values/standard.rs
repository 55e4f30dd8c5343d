//! The values that every aircraft has.

use super::{Motion, Reading, Role};
use crate::world::{Craft, Day, Mode};

pub(super) struct Standard {
    pub name: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub read: fn(&Reading) -> f64,
    pub write: Write,
    pub role: Role,
    pub range: (f64, f64),
}

/// What setting a value changes.
pub(super) enum Write {
    Nothing,
    Day(fn(&mut Day, f64)),
    /// Every copy of the aircraft.
    Craft(fn(&mut Craft, f64)),
    /// The player's pose.
    Motion(Motion),
}

type Text = &'static str;

const fn derived(name: Text, unit: Text, help: Text, read: fn(&Reading) -> f64) -> Standard {
    Standard {
        name,
        unit,
        help,
        read,
        write: Write::Nothing,
        role: Role::Derived,
        range: (f64::MIN, f64::MAX),
    }
}

const fn motion(
    name: Text,
    unit: Text,
    help: Text,
    read: fn(&Reading) -> f64,
    motion: Motion,
    range: (f64, f64),
) -> Standard {
    Standard { name, unit, help, read, write: Write::Motion(motion), role: Role::State, range }
}

macro_rules! day {
    ($name:literal, $unit:literal, $help:literal, $($field:ident).+, $min:expr, $max:expr) => {
        Standard {
            write: Write::Day(|day, value| day.$($field).+ = value),
            role: Role::Input,
            range: ($min, $max),
            ..derived($name, $unit, $help, |r| r.day.$($field).+)
        }
    };
}

macro_rules! craft {
    ($name:literal, $unit:literal, $help:literal, $($field:ident).+, $role:ident, $min:expr, $max:expr) => {
        Standard {
            write: Write::Craft(|craft, value| craft.$($field).+ = value),
            role: Role::$role,
            range: ($min, $max),
            ..derived($name, $unit, $help, |r| r.sample.craft.$($field).+)
        }
    };
}

macro_rules! trim {
    ($name:literal, $control:ident, $index:literal) => {
        Standard {
            write: Write::Craft(|craft, value| {
                let moved = craft.controls.$control + (value - craft.trims[$index]);
                (craft.controls.$control, craft.trims[$index]) = (moved.clamp(-1.0, 1.0), value);
            }),
            role: Role::Control,
            range: (-1.0, 1.0),
            ..derived(
                $name,
                "",
                "Where the control rests; changing it moves the control too",
                |r| r.sample.craft.trims[$index],
            )
        }
    };
}

fn flag(on: bool) -> f64 {
    f64::from(u8::from(on))
}

/// In the order of a trace's columns, in which each trim comes before the control that it moves.
#[rustfmt::skip]
pub(super) static STANDARD: &[Standard] = &[
    derived("time/sim-s", "s", "Simulated time since the flight began", |r| r.day.time_s()),
    Standard {
        name: "time/of-day-h", unit: "h", help: "Local solar time",
        read: |r| (r.day.start_hour + r.day.time_s() / 3600.0).rem_euclid(24.0),
        write: Write::Day(|day, hour| day.start_hour = hour - day.time_s() / 3600.0),
        role: Role::State, range: (0.0, 24.0),
    },
    motion("position/latitude-deg", "deg", "Geodetic, of the centre of mass", |r| r.pose.place.latitude_rad.to_degrees(), Motion::Latitude, (-90.0, 90.0)),
    motion("position/longitude-deg", "deg", "Positive east", |r| r.pose.place.longitude_rad.to_degrees(), Motion::Longitude, (-360.0, 360.0)),
    motion("position/altitude-m", "m", "Above sea level, which is the ellipsoid", |r| r.pose.place.altitude_m, Motion::Altitude, (-1e5, 1e8)),
    motion("position/height-m", "m", "Above the ground", |r| r.height_m(), Motion::Height, (0.0, 1e8)),
    motion("attitude/roll-deg", "deg", "Positive is right wing down", |r| r.pose.euler_rad.x.to_degrees(), Motion::Roll, (-360.0, 360.0)),
    motion("attitude/pitch-deg", "deg", "Positive is nose up", |r| r.pose.euler_rad.y.to_degrees(), Motion::Pitch, (-360.0, 360.0)),
    motion("attitude/heading-deg", "deg", "Clockwise from true north, 0 to 360", |r| r.heading_deg(), Motion::Heading, (-1e4, 1e4)),
    motion("velocity/north-mps", "m/s", "Relative to the Earth", |r| r.pose.velocity_ned_mps.x, Motion::North, (-5e4, 5e4)),
    motion("velocity/east-mps", "m/s", "Relative to the Earth", |r| r.pose.velocity_ned_mps.y, Motion::East, (-5e4, 5e4)),
    motion("velocity/down-mps", "m/s", "Relative to the Earth", |r| r.pose.velocity_ned_mps.z, Motion::Down, (-5e4, 5e4)),
    motion("rates/roll-dps", "deg/s", "In body axes, relative to inertial space", |r| r.pose.rates_body_radps.x.to_degrees(), Motion::RollRate, (-3600.0, 3600.0)),
    motion("rates/pitch-dps", "deg/s", "In body axes, relative to inertial space", |r| r.pose.rates_body_radps.y.to_degrees(), Motion::PitchRate, (-3600.0, 3600.0)),
    motion("rates/yaw-dps", "deg/s", "In body axes, relative to inertial space", |r| r.pose.rates_body_radps.z.to_degrees(), Motion::YawRate, (-3600.0, 3600.0)),
    motion("rates/turn-dps", "deg/s", "About the vertical; set it at the start to trim in a turn", |r| r.flight.rates_body_radps.dot(r.flight.down_body).to_degrees(), Motion::TurnRate, (-360.0, 360.0)),
    motion("air/true-speed-mps", "m/s", "Through the air; set it at the start to pick the speed to trim for", |r| r.flight.true_speed_mps, Motion::TrueSpeed, (0.0, 5e4)),
    motion("air/calibrated-speed-mps", "m/s", "What a perfect airspeed indicator shows", |r| r.air().calibrated_speed_mps(r.flight.true_speed_mps), Motion::CalibratedSpeed, (0.0, 2e3)),
    motion("air/mach", "", "True airspeed over the speed of sound", |r| r.flight.mach, Motion::Mach, (0.0, 100.0)),
    derived("air/alpha-deg", "deg", "Angle of attack", |r| r.flight.alpha_rad.to_degrees()),
    derived("air/beta-deg", "deg", "Sideslip, positive with the wind from the right", |r| r.flight.beta_rad.to_degrees()),
    derived("air/load-g", "g", "What the pilot feels through the seat", |r| -r.felt_body_g().z),
    derived("air/side-load-g", "g", "What the pilot feels sideways, positive to the right", |r| r.felt_body_g().y),
    derived("air/dynamic-pressure-pa", "Pa", "Half the density times the square of the true airspeed", |r| r.flight.dynamic_pressure_pa),
    derived("air/density-kgm3", "kg/m3", "Of the air outside", |r| r.flight.density_kgm3),
    derived("air/temperature-k", "K", "Of the air outside", |r| r.flight.temperature_k),
    derived("air/pressure-pa", "Pa", "Static pressure", |r| r.flight.pressure_pa),
    derived("air/rising-mps", "m/s", "How fast the air here is going up", |r| -r.day.weather.wind_ned_mps.z - r.sample.craft.stir.velocity_ned_mps.z),
    derived("air/stall-warning", "", "Above 0 near the stall, 1 once stalled", |r| r.loads.stall_warning),
    day!("wind/north-mps", "m/s", "The way the air moves at sea level", weather.wind_ned_mps.x, -200.0, 200.0),
    day!("wind/east-mps", "m/s", "The way the air moves at sea level", weather.wind_ned_mps.y, -200.0, 200.0),
    day!("wind/down-mps", "m/s", "The way the air moves at sea level", weather.wind_ned_mps.z, -200.0, 200.0),
    day!("wind/north-shear-mps-per-km", "m/s/km", "What each kilometre of altitude adds to the wind", weather.shear_ned_mps_per_km.x, -500.0, 500.0),
    day!("wind/east-shear-mps-per-km", "m/s/km", "What each kilometre of altitude adds to the wind", weather.shear_ned_mps_per_km.y, -500.0, 500.0),
    day!("weather/turbulence", "", "Dryden turbulence: 0.33 is light, 0.67 moderate, 1 severe", weather.turbulence, 0.0, 1.0),
    day!("weather/gust-mps", "m/s", "The most that a gust adds to the wind", weather.gust_mps, 0.0, 50.0),
    day!("weather/thermals", "", "The strength of thermals", weather.thermals, 0.0, 1.0),
    day!("weather/temperature-offset-k", "K", "From a standard day", weather.temperature_offset_k, -100.0, 100.0),
    day!("weather/clouds", "", "How much of the sky they cover", clouds, 0.0, 1.0),
    day!("weather/visibility-m", "m", "How far one can see", visibility_m, 50.0, 200_000.0),
    trim!("controls/pitch-trim", pitch, 0),
    trim!("controls/roll-trim", roll, 1),
    trim!("controls/yaw-trim", yaw, 2),
    craft!("controls/pitch", "", "Positive is nose up", controls.pitch, Control, -1.0, 1.0),
    craft!("controls/roll", "", "Positive is right wing down", controls.roll, Control, -1.0, 1.0),
    craft!("controls/yaw", "", "Positive is nose right", controls.yaw, Control, -1.0, 1.0),
    craft!("controls/throttle", "", "From idle to full power, afterburner included", controls.throttle, Control, 0.0, 1.0),
    craft!("controls/flaps", "", "From up to fully down", controls.flaps, Control, 0.0, 1.0),
    craft!("controls/gear", "", "0 is up, 1 is down", controls.gear, Control, 0.0, 1.0),
    craft!("controls/brakes", "", "Both wheel brakes", controls.brakes, Control, 0.0, 1.0),
    craft!("controls/brake-left", "", "The left wheel brake", controls.brake_left, Control, 0.0, 1.0),
    craft!("controls/brake-right", "", "The right wheel brake", controls.brake_right, Control, 0.0, 1.0),
    craft!("controls/speed-brake", "", "From closed to open", controls.speed_brake, Control, 0.0, 1.0),
    derived("gear/extension", "", "Where the gear is: 0 is up, 1 is down", |r| r.loads.gear_extension),
    derived("flaps/extension", "", "Where the flaps are", |r| r.loads.flap_extension),
    derived("engine/power", "", "1 is full dry power, 2 is full afterburner", |r| r.loads.engine_power),
    derived("engine/rpm", "rpm", "How fast the engine turns", |r| r.loads.engine_rpm),
    craft!("fuel/mass-kg", "kg", "Fuel on board", fuel_kg, State, 0.0, f64::MAX),
    derived("fuel/capacity-kg", "kg", "What the tanks hold", |r| r.description.fuel.capacity_kg),
    derived("fuel/flow-kgps", "kg/s", "Fuel being burned", |r| r.loads.fuel_flow_kgps),
    craft!("mass/payload-kg", "kg", "People and cargo", payload_kg, Input, 0.0, 1e7),
    derived("mass/total-kg", "kg", "Fuel and payload included", |r| r.mass.mass_kg),
    derived("mass/centre-x-m", "m", "The centre of mass, from the datum in body axes", |r| r.mass.centre_m.x),
    derived("mass/centre-y-m", "m", "The centre of mass, from the datum in body axes", |r| r.mass.centre_m.y),
    derived("mass/centre-z-m", "m", "The centre of mass, from the datum in body axes", |r| r.mass.centre_m.z),
    derived("loads/force-x-n", "N", "Of air and engines, in body axes", |r| r.push.force_body_n.x),
    derived("loads/force-y-n", "N", "Of air and engines, in body axes", |r| r.push.force_body_n.y),
    derived("loads/force-z-n", "N", "Of air and engines, in body axes", |r| r.push.force_body_n.z),
    derived("loads/roll-moment-nm", "N m", "Of air and engines, about the centre of mass", |r| r.push.moment_body_nm.x),
    derived("loads/pitch-moment-nm", "N m", "Of air and engines, about the centre of mass", |r| r.push.moment_body_nm.y),
    derived("loads/yaw-moment-nm", "N m", "Of air and engines, about the centre of mass", |r| r.push.moment_body_nm.z),
    derived("state/on-ground", "", "1 while anything touches the ground", |r| r.flight.on_ground),
    derived("state/crashed", "", "1 once it is a wreck", |r| flag(r.sample.craft.mode == Mode::Wrecked)),
    craft!("state/health", "", "From 1 down to 0", health, State, 0.0, 1.0),
    derived("state/peak-g", "g", "The highest load since take-off", |r| r.sample.craft.peak_g),
    derived("state/slewing", "", "1 while the controls move it directly", |r| flag(r.sample.craft.mode == Mode::Slewing)),
    derived("aircraft/stall-speed-mps", "m/s", "Calibrated, with flaps up; 0 if it has no stall", |r| r.description.speeds.stall_mps),
    derived("aircraft/cruise-speed-mps", "m/s", "Calibrated", |r| r.description.speeds.cruise_mps),
    derived("aircraft/never-exceed-speed-mps", "m/s", "Calibrated", |r| r.description.speeds.never_exceed_mps),
    derived("aircraft/load-limit-g", "g", "The airframe takes damage beyond this; 0 if it takes any load", |r| r.description.limits.load_g.unwrap_or(0.0)),
    derived("aircraft/engine", "", "0 none, 1 piston, 2 jet, 3 electric", |r| f64::from(r.description.equipment.engine as u8)),
    derived("aircraft/afterburner-from", "", "The throttle setting of full dry power", |r| r.description.equipment.afterburner_from.unwrap_or(1.0)),
    derived("aircraft/retractable-gear", "", "1 if the gear folds away", |r| flag(r.description.contacts.iter().any(|c| c.retracts))),
];
