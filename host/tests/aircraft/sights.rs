//! The sights, aimed by what the `hud` plugin draws and proved by what the weapons then hit. They
//! are not among the game's tests because a changed gun is exported to the whole process.

use glam::{DVec2, DVec3, dvec3};
use hardpoint_engine::objects::{Deed, DeedKind, Effect};
use hardpoint_engine::{Action, Engine, TICK_S, ValueId};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::Scenario;

use crate::common::{Home, catalog};
use crate::hud::{TURN, draw, engine, engine_with, view};

fn run(engine: &mut Engine, seconds: f64) -> Vec<Deed> {
    let ticks = 0..(seconds / TICK_S).round() as u64;
    let tick = |_| engine.tick().map(|()| engine.world().deeds().to_vec()).unwrap();
    ticks.flat_map(tick).collect()
}

fn set(engine: &mut Engine, name: &str, value: f64) {
    engine.set(ValueId::named(name), value).unwrap();
}

fn thing(engine: &Engine, handle: u64) -> Thing {
    engine.world().thing(handle).unwrap()
}

/// The dot of a pipper: the smallest circle on the HUD, which has sixteen sides.
fn dot_px(engine: &mut Engine) -> Option<DVec2> {
    let (canvas, _) = draw(engine, "hud");
    let ends = canvas.strokes.iter().map(|it| [it.from_px, it.to_px].map(|end| end.map(f64::from)));
    let ends: Vec<_> = ends.map(|ends| ends.map(DVec2::from)).collect();
    ends.windows(16).find_map(|sides| {
        let centre = sides.iter().map(|side| side[0]).sum::<DVec2>() / 16.0;
        let is_round = sides.iter().flatten().all(|end| (end.distance(centre) - 1.3).abs() < 0.2);
        is_round.then_some(centre)
    })
}

fn pixel_of(engine: &Engine, at_ecef_m: DVec3) -> DVec2 {
    view(engine).project(thing(engine, PLAYER).toward_body_m(at_ecef_m)).unwrap()
}

/// Turns the nose until `sight` gives the target's pixel.
fn aim(engine: &mut Engine, target: u64, sight: fn(&mut Engine) -> DVec2) {
    for _ in 0..8 {
        let off_px = pixel_of(engine, thing(engine, target).position_ecef_m) - sight(engine);
        let off_deg = (off_px / view(engine).focal_px).map(f64::to_degrees);
        for (name, by_deg) in
            [("attitude/heading-deg", off_deg.x), ("attitude/pitch-deg", -off_deg.y)]
        {
            set(engine, name, engine.value(name) + by_deg);
        }
    }
}

/// Puts the player behind a target, level and flying its way.
fn get_behind(engine: &mut Engine, target: u64, range_m: f64) {
    let (target, world) = (thing(engine, target), engine.world());
    let here = world.site(target.position_ecef_m).unwrap();
    let along = target.velocity_ecef_mps.reject_from(here.down_ecef).normalize();
    let site = world.site(target.position_ecef_m - along * range_m).unwrap();
    let [north, east] = [DVec3::X, DVec3::Y].map(|way| site.to_ecef(way).dot(along));
    for (name, value) in [
        ("position/latitude-deg", site.latitude_deg),
        ("position/longitude-deg", site.longitude_deg),
        ("position/altitude-m", site.altitude_m),
        ("attitude/roll-deg", 0.0),
        ("attitude/pitch-deg", 0.0),
        ("attitude/heading-deg", east.atan2(north).to_degrees()),
        ("velocity/north-mps", 200.0 * north),
        ("velocity/east-mps", 200.0 * east),
        ("velocity/down-mps", 0.0),
    ] {
        set(engine, name, value);
    }
}

/// A dart that pulls round a steady circle, and is past the grace of a new aircraft.
fn turning_target(engine: &mut Engine) -> u64 {
    let me = thing(engine, PLAYER);
    let ahead_m = me.position_ecef_m + 5.0 * me.velocity_ecef_mps;
    let target = engine.spawn("dart", Placing::at(ahead_m).moving(me.velocity_ecef_mps)).unwrap();
    for (roll, pitch, seconds) in [(0.5, 0.0, 1.0), (0.0, 0.3, 6.0)] {
        for (name, value) in [("controls/roll", roll), ("controls/pitch", pitch)] {
            engine.act(Action::Effect(Effect::Set(target, ValueId::named(name), value))).unwrap();
        }
        run(engine, seconds);
    }
    engine.command("weapon gun").unwrap();
    engine.command(&format!("lock {target}")).unwrap();
    target
}

/// Whether one round, fired now, hits.
fn one_round_hits(engine: &mut Engine, target: u64) -> bool {
    let fired = engine.value("weapons/rounds-fired");
    set(engine, "controls/trigger", 1.0);
    run(engine, TICK_S);
    set(engine, "controls/trigger", 0.0);
    assert_eq!(engine.value("weapons/rounds-fired"), fired + 1.0);
    let hit =
        run(engine, 1.0).iter().any(|it| it.kind == DeedKind::Hit && it.thing.handle == target);
    let mending = Signal { amount: 10.0, ..Signal::new(SIGNAL_REPAIR) };
    engine.act(Action::Effect(Effect::signal(target, mending))).unwrap();
    hit
}

const HIGH: [(&str, f64); 1] = [("position/altitude-m", 5000.0)];

#[test]
fn rounds_fired_with_the_pipper_on_a_steadily_turning_target_hit_it() {
    let _turn = TURN.lock();
    let mut engine = engine("f16", Scenario::FreeFlight, &HIGH);
    let target = turning_target(&mut engine);
    for shot in 0..20 {
        let range_m = 250.0 + 10.0 * f64::from(shot);
        let pull_g = thing(&engine, target).acceleration_ecef_mps2.length() / 9.81;
        assert!(pull_g > 3.0, "the target pulls only {pull_g} g");
        get_behind(&mut engine, target, range_m);
        aim(&mut engine, target, |engine| dot_px(engine).unwrap());
        assert!(one_round_hits(&mut engine, target), "from {range_m} m");
    }
    get_behind(&mut engine, target, 700.0);
    aim(&mut engine, target, |_| DVec2::new(640.0, 360.0));
    assert!(!one_round_hits(&mut engine, target), "it needs no lead");
}

#[test]
fn reloading_a_changed_gun_moves_the_pipper_and_the_new_rounds_hit() {
    let _turn = TURN.lock();
    let stock = catalog(&[]).find(OBJECT, "m61-round").unwrap().path;
    let (home, mut code) = (Home::new(), std::fs::read(&stock).unwrap());
    let name = stock.file_name().unwrap();
    let named = [home.write(name, &code)];
    let mut engine = engine_with(&named, "f16", Scenario::FreeFlight, &HIGH);
    let target = turning_target(&mut engine);
    get_behind(&mut engine, target, 350.0);
    aim(&mut engine, target, |engine| dot_px(engine).unwrap());
    let before_px = dot_px(&mut engine).unwrap();

    // The muzzle speed is changed in the library's own bytes, which spares the test a compiler.
    let [old, new] = [1050f64, 500.0].map(f64::to_ne_bytes);
    let places: Vec<_> = (0..code.len()).filter(|&at| code[at..].starts_with(&old)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| code[at..at + 8].copy_from_slice(&new));
    home.write(name, &code);
    engine.command("reload objects-combat").unwrap();

    let moved_px = dot_px(&mut engine).unwrap().distance(before_px);
    assert!(moved_px > 15.0, "{moved_px} px; {:?}", engine.take_events());
    assert_eq!(engine.value("radar/target"), target as f64);
    aim(&mut engine, target, |engine| dot_px(engine).unwrap());
    assert!(one_round_hits(&mut engine, target));
}

#[test]
fn a_bomb_released_from_a_thousand_metres_falls_within_ten_of_the_point_shown() {
    let _turn = TURN.lock();
    let (mut random, mut worst_m) = (fastrand::Rng::with_seed(82), 0f64);
    let mut engine = engine("f16", Scenario::FreeFlight, &[("controls/gear", 0.0)]);
    engine.command("weapon bomb").unwrap();
    set(&mut engine, "weapons/unlimited", 1.0);
    for _ in 0..8 {
        let (dive_deg, heading_deg) = (20.0 + 30.0 * random.f64(), 360.0 * random.f64());
        let [dive, heading] = [dive_deg, heading_deg].map(|it| DVec2::from_angle(it.to_radians()));
        let velocity_mps = (heading * dive.x).extend(dive.y) * (200.0 + 80.0 * random.f64());
        let fly = |engine: &mut Engine, height_m: f64, velocity_mps: DVec3, pitch_deg: f64| {
            let names = ["velocity/north-mps", "velocity/east-mps", "velocity/down-mps"];
            set(engine, "position/height-m", height_m);
            set(engine, "attitude/roll-deg", 0.0);
            set(engine, "attitude/heading-deg", heading_deg);
            set(engine, "attitude/pitch-deg", pitch_deg);
            names.into_iter().zip(velocity_mps.to_array()).for_each(|(it, to)| set(engine, it, to));
        };
        fly(&mut engine, 1000.0, velocity_mps, -dive_deg);

        let (me, view) = (thing(&engine, PLAYER), view(&engine));
        let across = (dot_px(&mut engine).unwrap() - DVec2::new(640.0, 360.0)) / view.focal_px;
        let sight = (me.attitude() * dvec3(1.0, across.x, across.y)).normalize();
        let mut ray = (0..).map(|step| me.position_ecef_m + sight * 0.5 * f64::from(step));
        let shown_m = ray.find(|&at_m| engine.world().site(at_m).unwrap().height_m <= 0.0).unwrap();

        set(&mut engine, "controls/trigger", 1.0);
        run(&mut engine, TICK_S);
        set(&mut engine, "controls/trigger", 0.0);
        fly(&mut engine, 3000.0, velocity_mps.with_z(0.0), 3.0);
        let is_bomb = |it: &Deed| it.kind == DeedKind::Removed && it.thing.kind == tag("mk82");
        let landed = run(&mut engine, 11.0).into_iter().find(is_bomb).unwrap().thing;
        worst_m = worst_m.max(landed.position_ecef_m.distance(shown_m));
    }
    println!("the worst bomb fell {worst_m:.2} m from the point shown");
    assert!(worst_m < 10.0, "{worst_m} m");
}

#[test]
fn every_style_and_page_draws_finite_lines_in_a_fight_and_intel_hides_the_pipper() {
    let _turn = TURN.lock();
    let mut engine = engine("fighter", Scenario::FreeFlight, &HIGH);
    let pages = ["hud", "overlay", "map", "radar", "stores", "target"];
    let in_peace = pages.map(|page| draw(&mut engine, page).0.strokes.len());
    let target = turning_target(&mut engine);
    get_behind(&mut engine, target, 500.0);
    for (page, in_peace) in pages.into_iter().zip(in_peace) {
        assert!(draw(&mut engine, page).0.strokes.len() > in_peace, "{page}");
    }
    assert!(dot_px(&mut engine).is_some());
    engine.command("intel on").unwrap();
    assert_eq!(dot_px(&mut engine), None);
    for turn in 0..20 {
        let commands = ["intel", "radar-mode next", "weapon next"];
        commands.into_iter().for_each(|line| engine.command(line).unwrap());
        set(&mut engine, "hud/style", f64::from(turn % 5));
        set(&mut engine, "controls/trigger", f64::from(turn % 2));
        run(&mut engine, 0.25);
        for page in pages {
            let strokes = draw(&mut engine, page).0.strokes;
            let mut numbers = strokes.iter().flat_map(|it| [it.from_px, it.to_px]).flatten();
            assert!(numbers.all(f32::is_finite), "{page} at turn {turn}");
        }
    }
    assert!(!engine.take_events().iter().any(|event| event.is_trouble()));
}
