//! Weapons, radar, damage and things to shoot at.

mod aa_gun;
mod ballistics;
mod bomb;
mod effects;
mod fittings;
mod gun;
mod missile;
mod parachute;
mod shapes;
mod targets;
mod vehicle;

use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::glam::DQuat;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::BallisticsLink;

/// The wait of something that only a signal, a command or a set value need wake.
const ASLEEP_S: f64 = 3600.0;

fn up_ecef(at_ecef_m: Vec3) -> Vec3 {
    -Local::at(at_ecef_m).down_ecef
}

/// The attitude of something that stands upright at a place.
fn upright(at_ecef_m: Vec3, heading_rad: f64) -> [f64; 4] {
    (Local::at(at_ecef_m).ned_to_ecef() * DQuat::from_rotation_z(heading_rad)).to_array()
}

/// The thing whose handle a value holds.
fn thing_in(value: f64) -> Option<Thing> {
    (value >= 0.0 && value != NOBODY as f64).then(|| world::thing(value as u64)).flatten()
}

/// Where a thing is, for something that it gives off and that must not strike it.
fn shed_by(thing: &Thing) -> Placing {
    Placing { owner: thing.handle, body_to_ecef: [0.0; 4], ..Placing::from(thing) }
}

export_plugin![
    BallisticsLink::export::<ballistics::Stock>("ballistics"),
    Export::object::<fittings::Weapons>("weapons").summary("Gun, bombs, missiles and flares"),
    Export::object::<fittings::Radar>("radar").summary("Finds and locks targets"),
    Export::object::<fittings::Damage>("damage").summary("Drag, a heavy wing, smoke and fire"),
    Export::object::<fittings::Seat>("eject").summary("Ejection seat"),
    Export::object::<gun::Round>("m61-round").summary("20 mm round"),
    Export::object::<gun::Round>("m61-tracer").summary("20 mm round that can be seen"),
    Export::object::<gun::Round>("aa-shell").summary("An anti-aircraft gun's round"),
    Export::object::<bomb::Bomb>("mk82").summary("500 lb bomb"),
    Export::object::<missile::Missile>("missile-short").summary("Heat-seeking missile"),
    Export::object::<missile::Missile>("missile-medium").summary("Radar-guided missile"),
    Export::object::<missile::Missile>("missile-ground").summary("Air-to-ground missile"),
    Export::object::<missile::Flare>("flare").summary("Decoys heat-seeking missiles"),
    Export::object::<parachute::Parachute>("parachute").summary("A pilot who has ejected"),
    Export::object::<effects::Debris>("debris").summary("A fragment that does harm"),
    Export::object::<effects::Crater>("crater").summary("What a bomb or a wreck leaves"),
    Export::object::<effects::Puff>("smoke").summary("A puff of dark smoke"),
    Export::object::<effects::Puff>("trail").summary("A puff of a missile's smoke"),
    Export::object::<effects::Puff>("dust").summary("What a round kicks up"),
    Export::object::<effects::Puff>("spark").summary("The flash of a hit"),
    Export::object::<effects::Puff>("fire").summary("A lick of flame"),
    Export::object::<effects::Puff>("explosion").summary("The flash and sound of a blast"),
    Export::object::<targets::Target>("air-target").summary("Hovers and spins; one hit"),
    Export::object::<targets::Target>("ground-target").summary("A pyramid to strafe or bomb"),
    Export::object::<targets::Bouncer>("box").summary("Bounces about for five minutes"),
    Export::object::<targets::Building>("house").summary("Can be destroyed"),
    Export::object::<targets::Building>("hangar").summary("Can be destroyed"),
    Export::object::<targets::Building>("tower").summary("Can be destroyed"),
    Export::object::<vehicle::Vehicle>("car").summary("Drives about, or can be driven"),
    Export::object::<vehicle::Vehicle>("truck").summary("Stands, or drives in a convoy"),
    Export::object::<aa_gun::AaGun>("aa-gun").summary("Fires at aircraft of other teams"),
];
