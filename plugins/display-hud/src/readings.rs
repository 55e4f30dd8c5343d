//! The shared values of one frame, and the units that they are shown in.

use std::f64::consts::TAU;

use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_plugin_api::description::EngineKind;
use hardpoint_plugin_api::prelude::*;

pub const FOOT_M: f64 = 0.3048;
pub const NAUTICAL_MILE_M: f64 = 1852.0;

/// A value that is missing reads as 0.
macro_rules! value {
    ($name:literal) => {{
        static VALUE: Value = Value::named($name);
        // A lag, such as the gear's, only ever nears 0.
        Some(VALUE.get()).filter(|value| value.is_finite() && value.abs() > 1e-6).unwrap_or(0.0)
    }};
}

pub(crate) use value;

macro_rules! readings {
    ($($field:ident $name:literal,)+) => {
        pub struct Readings {
            $(pub $field: f64,)+
            /// These come from the view, so that they agree with the picture between ticks.
            pub heading_rad: f64,
            pub pitch_rad: f64,
            pub bank_rad: f64,
            pub velocity_ned_mps: Vec3,
            pub place: Local,
        }

        impl Readings {
            pub fn read(view: &View) -> Self {
                let [north, east, down] = ned_axes(view);
                Readings {
                    $($field: value!($name),)+
                    heading_rad: east.x.atan2(north.x).rem_euclid(TAU),
                    pitch_rad: -down.x.clamp(-1.0, 1.0).asin(),
                    bank_rad: down.y.atan2(down.z),
                    velocity_ned_mps: [north, east, down].map(|axis| axis.dot(view.velocity_body_mps)).into(),
                    place: place().local(),
                }
            }
        }
    };
}

readings! {
    height_m "position/height-m",
    calibrated_mps "air/calibrated-speed-mps",
    true_mps "air/true-speed-mps",
    mach "air/mach",
    alpha_deg "air/alpha-deg",
    beta_deg "air/beta-deg",
    load_g "air/load-g",
    peak_g "state/peak-g",
    yaw_dps "rates/yaw-dps",
    stall_warning "air/stall-warning",
    throttle "controls/throttle",
    reverse "controls/reverse",
    brakes "controls/brakes",
    speed_brake "controls/speed-brake",
    spoilers "controls/spoilers",
    pitch_trim "controls/pitch-trim",
    gear "gear/extension",
    flaps "flaps/extension",
    power "engine/power",
    rpm "engine/rpm",
    fuel_kg "fuel/mass-kg",
    fuel_capacity_kg "fuel/capacity-kg",
    fuel_flow_kgps "fuel/flow-kgps",
    payload_kg "mass/payload-kg",
    mass_kg "mass/total-kg",
    on_ground "state/on-ground",
    crashed "state/crashed",
    health "state/health",
    stall_mps "aircraft/stall-speed-mps",
    load_limit_g "aircraft/load-limit-g",
    never_exceed_mps "aircraft/never-exceed-speed-mps",
    engine "aircraft/engine",
    afterburner_from "aircraft/afterburner-from",
    retractable_gear "aircraft/retractable-gear",
    time_of_day_h "time/of-day-h",
    time_s "time/sim-s",
    selected "weapons/selected",
    rounds "weapons/rounds",
    bombs "weapons/bombs",
    short "weapons/short",
    medium "weapons/medium",
    ground "weapons/ground",
    flares "weapons/flares",
    shoot "weapons/shoot",
    stores_kg "weapons/mass-kg",
    resupplying "weapons/resupplying",
    radar_on "radar/on",
    radar_range_m "radar/range-m",
    scan_m "radar/scan-m",
    scan_deg "radar/scan-deg",
    field_width_deg "radar/field-width-deg",
    field_low_deg "radar/field-low-deg",
    field_high_deg "radar/field-high-deg",
    intel "radar/intel",
    target "radar/target",
    locked "radar/locked",
    threat "radar/threat",
    eject_pulled "eject/pulled",
    eject_stage "eject/stage",
}

pub fn place() -> Geodetic {
    let (latitude_deg, longitude_deg) =
        (value!("position/latitude-deg"), value!("position/longitude-deg"));
    Geodetic::from_degrees(latitude_deg, longitude_deg, value!("position/altitude-m"))
}

/// North, east and down, in body axes.
pub fn ned_axes(view: &View) -> [Vec3; 3] {
    [view.north_body, view.down_body.cross(view.north_body), view.down_body]
}

impl Readings {
    pub fn climb_mps(&self) -> f64 {
        -self.velocity_ned_mps.z
    }

    pub fn airborne(&self) -> bool {
        self.on_ground == 0.0 && self.crashed == 0.0
    }

    pub fn gear_down(&self) -> bool {
        self.gear > 0.99
    }

    /// Down for a take-off or a landing, which fixed gear does not tell.
    pub fn gear_lowered(&self) -> bool {
        self.retractable_gear > 0.0 && self.gear_down()
    }

    pub fn has_engine(&self) -> bool {
        self.engine != 0.0
    }

    pub fn is_jet(&self) -> bool {
        self.engine == f64::from(EngineKind::Jet as u8)
    }

    /// From 0 to 1, if there is a tank.
    pub fn fuel_share(&self) -> Option<f64> {
        (self.fuel_capacity_kg > 0.0).then(|| self.fuel_kg / self.fuel_capacity_kg)
    }

    /// Where a point of the Earth is, from the aircraft.
    pub fn offset_ned_m(&self, at_ecef_m: Vec3) -> Vec3 {
        self.place.to_ned(at_ecef_m - self.place.position_ecef_m())
    }

    /// Up to 100 is dry power, and 101 to 105 are the stages of an afterburner.
    pub fn throttle_percent(&self) -> f64 {
        let dry = if self.afterburner_from > 0.0 { self.afterburner_from } else { 1.0 };
        if self.reverse > 0.0 {
            -100.0 * self.reverse
        } else if self.throttle > dry + 1e-6 {
            100.0 + (5.0 * (self.throttle - dry) / (1.0 - dry) - 1e-6).ceil()
        } else {
            100.0 * self.throttle / dry
        }
    }

    /// A few words for whatever is out, down or on.
    pub fn configuration(&self) -> Vec<String> {
        let share = |name: &str, value: f64| {
            (value > 0.005).then(|| format!("{name} {:.0}", 100.0 * value))
        };
        let gear = if self.gear_down() { "GEAR DOWN" } else { "GEAR MOVING" };
        let lines = [
            (self.retractable_gear > 0.0 && self.gear > 0.0).then(|| gear.into()),
            share("FLAPS", self.flaps),
            share("SPD BRK", self.speed_brake),
            share("SPOILERS", self.spoilers),
            (self.brakes > 0.0).then(|| "BRAKES".into()),
            (self.resupplying > 0.0).then(|| "REFUELLING".into()),
        ];
        lines.into_iter().flatten().collect()
    }
}

#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    /// Its size in SI units.
    si: f64,
}

impl Unit {
    pub fn of(self, si: f64) -> f64 {
        si / self.si
    }

    pub fn text(self, si: f64, decimals: usize) -> String {
        format!("{} {}", figure(self.of(si), decimals), self.name)
    }
}

/// A number that is never shown as minus zero.
pub fn figure(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

/// Three digits, with north as 360.
pub fn bearing(angle_rad: f64) -> String {
    format!("{:03}", (angle_rad.to_degrees().round() - 1.0).rem_euclid(360.0) + 1.0)
}

#[derive(Clone, Copy)]
pub struct Units {
    pub speed: Unit,
    pub height: Unit,
    pub distance: Unit,
    pub climb: Unit,
    pub mass: Unit,
    pub metric: bool,
}

impl Units {
    pub const AVIATION: Units = Units {
        speed: Unit { name: "KT", si: NAUTICAL_MILE_M / 3600.0 },
        height: Unit { name: "FT", si: FOOT_M },
        distance: Unit { name: "NM", si: NAUTICAL_MILE_M },
        climb: Unit { name: "FT/MIN", si: FOOT_M / 60.0 },
        mass: Unit { name: "LB", si: 0.453_592_37 },
        metric: false,
    };
    pub const METRIC: Units = Units {
        speed: Unit { name: "KM/H", si: 1.0 / 3.6 },
        height: Unit { name: "M", si: 1.0 },
        distance: Unit { name: "KM", si: 1000.0 },
        climb: Unit { name: "M/S", si: 1.0 },
        mass: Unit { name: "KG", si: 1.0 },
        metric: true,
    };

    /// To ten feet a minute, or a tenth of a metre a second.
    pub fn climb_figure(&self, climb_mps: f64) -> String {
        match self.metric {
            true => figure(climb_mps, 1),
            false => figure((self.climb.of(climb_mps) / 10.0).round() * 10.0, 0),
        }
    }
}
