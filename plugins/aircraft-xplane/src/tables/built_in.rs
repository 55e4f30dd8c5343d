//! The names that every formula knows.

use std::f64::consts::PI;

use hardpoint_files::{Dimension, Unit};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_flight::propulsion::ground_effect;

use super::Scope;
use super::value::Value;
use crate::graph::{Expr, Function};
use crate::model::Assembly;
use crate::model::sensed::Sensed::{self, *};
use crate::model::sensed::{
    bank_rad, climb_rate_mps, density_ratio, equivalent_airspeed_mps, heading_rad, height_m,
    pitch_rad,
};

const SENSED: [(&str, &[(&str, Sensed)]); 9] = [
    ("s", &[("time", Time)]),
    ("m", &[("altitude", Altitude)]),
    ("m/s", &[("airspeed", Airspeed), ("u", U), ("v", V), ("w", W)]),
    ("m/s", &[("velocity.x", VelocityX), ("velocity.y", VelocityY), ("velocity.z", VelocityZ)]),
    ("m/s2", &[("gravity.x", GravityX), ("gravity.y", GravityY), ("gravity.z", GravityZ)]),
    ("rad", &[("alpha", Alpha), ("beta", Beta)]),
    ("rad/s", &[("p", P), ("q", Q), ("r", R)]),
    ("Pa", &[("dynamic_pressure", DynamicPressure), ("pressure", Pressure)]),
    (
        "",
        &[
            ("mach", Mach),
            ("on_ground", OnGround),
            ("health", Health),
            ("down.x", DownX),
            ("down.y", DownY),
            ("down.z", DownZ),
            ("controls.pitch", Pitch),
            ("controls.roll", Roll),
            ("controls.yaw", Yaw),
            ("controls.throttle", Throttle),
            ("controls.flaps", Flaps),
            ("controls.gear", Gear),
            ("controls.brakes", Brakes),
            ("controls.brake_left", BrakeLeft),
            ("controls.brake_right", BrakeRight),
            ("controls.speed_brake", SpeedBrake),
        ],
    ),
];

impl Scope {
    fn offer_in(&mut self, unit: &str, named: impl IntoIterator<Item = (&'static str, Expr)>) {
        let dimension = Unit::parse(unit).map_or(Dimension::NONE, |unit| unit.dimension);
        named.into_iter().for_each(|(name, expr)| self.offer(name, Value::new(expr, dimension)));
    }

    pub(super) fn built_in(assembly: &Assembly) -> Self {
        let mut scope = Scope::default();
        for (unit, named) in SENSED {
            scope.offer_in(unit, named.iter().map(|(name, sensed)| (*name, sensed.get())));
        }
        let [x, y, z, roll, pitch, yaw] = assembly.totals.map(Expr::from);
        let mass = Expr::from(assembly.empty_mass) + Fuel + Carried;
        let weight = &mass * STANDARD_GRAVITY_MPS2;
        let u_rate = &x / &mass + (GravityX.get() + R.get() * V - Q.get() * W);
        let w_rate = &z / &mass + (GravityZ.get() + Q.get() * U - P.get() * V);
        let alpha_rate = (w_rate * U - u_rate * W) / (U.get() * U + W.get() * W).max(1.0);

        scope.offer_in("", [("pi", PI.into()), ("density_ratio", density_ratio())]);
        scope.offer_in("", [("load_factor", -&z / &weight), ("side_load", &y / weight)]);
        scope.offer_in("", [("rad", 1.0.into()), ("deg", (PI / 180.0).into())]);
        scope.offer_in(
            "rad",
            [("bank", bank_rad()), ("pitch_angle", pitch_rad()), ("heading", heading_rad())],
        );
        scope.offer_in("rad/s", [("alpha_rate", alpha_rate)]);
        scope.offer_in("m", [("height", height_m())]);
        scope.offer_in(
            "m/s",
            [("equivalent_airspeed", equivalent_airspeed_mps()), ("climb_rate", climb_rate_mps())],
        );
        scope.offer_in("kg", [("mass", mass), ("fuel", Fuel.get()), ("payload", Carried.get())]);
        scope.offer_in("kg/m3", [("density", Density.get())]);
        scope.offer_in("K", [("temperature", Temperature.get())]);
        scope.offer_in("N", [("force.x", x), ("force.y", y), ("force.z", z)]);
        scope.offer_in("N m", [("moment.x", roll), ("moment.y", pitch), ("moment.z", yaw)]);
        scope
    }

    /// Those that need a wing.
    pub(super) fn add_wing(&mut self, span: Expr, chord: Expr) {
        let per_speed = Expr::from(0.5) / Airspeed.get().max(0.5);
        let scaled = [("p_hat", P, &span), ("q_hat", Q, &chord), ("r_hat", R, &span)];
        self.offer_in("", scaled.map(|(name, rate, length)| (name, length * rate * &per_speed)));
        let nearness = Function::Call(|height, span| 1.0 - ground_effect(height, span));
        self.offer_in("", [("ground_effect", nearness.of([Height.get(), span]))]);
    }
}
