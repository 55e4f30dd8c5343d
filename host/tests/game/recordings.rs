//! Recordings of fights.

use std::collections::BTreeMap;
use std::path::Path;

use hardpoint_engine::objects::Effect;
use hardpoint_engine::recording::{Playback, Recorder, Recording, kind};
use hardpoint_engine::{Action, Engine, TICK_S, World};
use hardpoint_plugin_api::prelude::*;

use crate::common::{Home, engine, from_player, repository, words};

/// Shoots down a target, bombs a house, and ejects.
const FIGHT: &str = "run --aircraft f16 --at '0 create air-target' --at '0 create house' \
    --at '0 weapon gun' --at '5.5 set controls/trigger 1' --at '6.5 set controls/trigger 0' \
    --at '7 weapon bomb' --at '7.5 set controls/trigger 1' --at '8 flare' --at '11 eject'";

fn things(world: &World) -> BTreeMap<u64, (String, Thing)> {
    let aircraft = world.aircraft().map(|(_, craft)| craft.number);
    let handles = aircraft.chain(world.objects().map(|(_, object)| object.handle));
    let seen = |it| (it, (world.name_of(it).unwrap().into(), world.thing(it).unwrap()));
    handles.map(seen).collect()
}

/// Flies so many ticks, and lets `each` look and act after each.
fn record(engine: &mut Engine, ticks: u64, mut each: impl FnMut(&mut Engine)) -> Recording {
    let mut recorder = Recorder::default();
    recorder.begin(engine, None).unwrap();
    for _ in 0..=ticks {
        each(engine);
        recorder.sample(engine, false).unwrap();
        engine.tick().unwrap();
    }
    Recording::of(Path::new("a.rec"), recorder.bytes).unwrap()
}

#[test]
fn every_thing_is_shown_as_it_was_in_whatever_order_the_moments_are_sought() {
    let home = Home::new();
    let mut flown = engine(&home, "f16");
    let other = flown.spawn("trainer", from_player(&flown, vec3(900.0, 300.0, 0.0))).unwrap();
    flown.act(Action::Effect(Effect::Name(other, "Bob, \"B\"".into()))).unwrap();
    for (id, north_m) in
        [("car", 2500.0), ("air-target", 1500.0), ("box", 1800.0), ("aa-gun", 3000.0)]
    {
        flown.spawn(id, from_player(&flown, vec3(north_m, 0.0, 0.0))).unwrap();
    }
    let lock = format!("lock {other}");
    let script = [
        (0, "weapon gun"),
        (100, "set controls/trigger 1"),
        (250, "set controls/trigger 0"),
        (260, "weapon short"),
        (270, &lock),
        (400, "set controls/trigger 1"),
        (500, "flare"),
        (600, "set controls/roll 0.2"),
        (900, "rewind 2"),
        (1100, "eject"),
    ];
    let mut moments = Vec::new();
    let recording = record(&mut flown, 1500, |engine| {
        let tick = engine.elapsed_ticks();
        script.iter().filter(|it| it.0 == tick).for_each(|it| engine.command(it.1).unwrap());
        if tick.is_multiple_of(30) {
            let values = ["radar/target", "weapons/rounds"].map(|name| engine.value(name));
            moments.push((tick, things(engine.world()), values));
        }
    });
    let (mut playback, mut shown) = (Playback::new(recording).unwrap(), engine(&home, "glider"));
    let mut shuffled = moments.clone();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for (tick, then, values) in moments.iter().chain(&shuffled) {
        playback.show(&mut shown, (*tick as f64 + 1e-6) * TICK_S).unwrap();
        let (now, has_frame) = (things(shown.world()), tick.is_multiple_of(12));
        if has_frame {
            assert!(now.keys().eq(then.keys()), "at {tick}");
            assert_eq!(["radar/target", "weapons/rounds"].map(|name| shown.value(name)), *values);
        }
        for ((name, now), (its_name, then)) in
            now.iter().filter_map(|(it, now)| Some((now, then.get(it)?)))
        {
            assert_eq!((name, now.kind, now.owner), (its_name, then.kind, then.owner));
            assert!(
                !has_frame || now.flags == then.flags && (now.health - then.health).abs() < 1e-6
            );
            let way_m = then.age_s * (then.velocity_ecef_mps.length() + 500.0);
            let within_m = if then.group == GROUP_AIRCRAFT { 0.05 } else { 1.0 + 0.004 * way_m };
            let out_m = now.position_ecef_m.distance(then.position_ecef_m);
            assert!(out_m < within_m, "{name} is out by {out_m} m at {tick}");
        }
    }
    let all = moments.iter().flat_map(|(_, things, _)| things.values());
    let kinds: Vec<_> = all.map(|(_, thing)| thing.kind).collect();
    for id in ["trainer", "m61-round", "missile-short", "flare", "parachute", "car"] {
        assert!(kinds.contains(&tag(id)), "the flight had no {id}");
    }
}

#[test]
fn a_round_is_recorded_at_its_birth_and_its_end_and_otherwise_only_in_whole_frames() {
    let frame_bytes = |trigger: u8| {
        let home = Home::new();
        let mut engine = engine(&home, "f16");
        engine.command("weapon gun").unwrap();
        engine.command(&format!("set controls/trigger {trigger}")).unwrap();
        let recording = record(&mut engine, 1080, |_| {});
        let bytes = [kind::FRAME, kind::WHOLE_FRAME].map(|kind| {
            let frames = recording.chunks.windows(2).filter(|two| two[0].kind == kind);
            frames.map(|two| two[1].start() - two[0].start()).sum::<usize>() as f64
        });
        (bytes, engine.value("weapons/rounds-fired"))
    };
    let ((quiet, _), (firing, rounds)) = (frame_bytes(0), frame_bytes(1));
    let [changes, wholes] = [0, 1].map(|kind| (firing[kind] - quiet[kind]) / rounds);
    // A birth is about 80 bytes, and a second course would be 60 more.
    assert!(rounds > 500.0 && changes < 95.0 && wholes < changes, "{changes} and {wholes} bytes");
}

#[test]
fn a_fight_is_verified_through_a_reload_and_can_be_taken_over() {
    let home = Home::new();
    let fight = format!("{FIGHT} --at '6 reload objects-combat'");
    let flown = home.json(&words(&format!("{fight} --seconds 13 --record a.rec")));
    assert_eq!(home.json(&words("replay a.rec --verify")).hash(), flown.hash());
    let shown = home.json(&words("replay a.rec --seek 13 --values"));
    assert_eq!(shown.value("eject/parachute"), flown.value("eject/parachute"));
    let mut engine = engine(&home, "trainer");
    Recording::open(&home.path("a.rec")).unwrap().hand_over(&mut engine, 12.0).unwrap();
    (0..120).for_each(|_| engine.tick().unwrap());
    assert_eq!(format!("{:016x}", engine.world().state_hash()), flown.hash());
}

#[test]
fn an_independent_reader_finds_the_types_sides_and_names_in_the_export() {
    let home = Home::new();
    let mut engine = engine(&home, "f16");
    let placing = Placing { team: 7, ..from_player(&engine, vec3(3000.0, 500.0, 0.0)) };
    let foe = engine.spawn("fighter", placing).unwrap();
    let house = engine.spawn("house", from_player(&engine, vec3(4000.0, 0.0, 0.0))).unwrap();
    engine.act(Action::Effect(Effect::Name(foe, "Red, one".into()))).unwrap();
    let recording = record(&mut engine, 600, |engine| match engine.elapsed_ticks() {
        0 => engine.command("weapon gun").unwrap(),
        60 | 100 => engine.command("set controls/trigger 1").unwrap(),
        70 => ["set controls/trigger 0", "weapon bomb"]
            .iter()
            .for_each(|it| engine.command(it).unwrap()),
        200 => engine
            .act(Action::Effect(Effect::signal(house, Signal::new(SIGNAL_DESTROYED))))
            .unwrap(),
        _ => {}
    });
    let mut text = Vec::new();
    hardpoint::acmi::export(&recording, &mut text).unwrap();
    home.write("a.acmi", &text);
    let row = "[o.name, [o.tags, o.get_value('Color'), o.get_value('CallSign'), o.removed_at is not None]]";
    let Some(objects) = home.read_acmi::<(String, serde_json::Value)>(row) else { return };
    let read = BTreeMap::from_iter(objects);
    assert_eq!(read["f16"], serde_json::json!(["Air+FixedWing", "Blue", null, false]));
    // This reader keeps a name in one piece, but leaves the format's escape in it.
    assert_eq!(read["fighter"], serde_json::json!(["Air+FixedWing", "Red", "Red\\, one", false]));
    assert_eq!(read["m61-round"], serde_json::json!(["Projectile+Bullet", "Blue", null, true]));
    assert_eq!([&read["mk82"][0], &read["house"][0]], ["Weapon+Bomb", "Ground+Static+Building"]);
    assert!(home.read("a.acmi").contains("\n0,Event=Destroyed|3|\n"));
}

#[test]
fn the_sample_of_version_2_is_shown_and_exported_with_none_of_its_plugins() {
    let (home, path) = (Home::new(), repository().join("host/tests/samples/recording-2.rec"));
    let mut playback = Playback::new(Recording::open(&path).unwrap()).unwrap();
    let mut engine = engine(&home, "trainer");
    playback.show(&mut engine, 1.0).unwrap();
    let world = engine.world();
    let count = |id| world.objects().filter(|(kind, _)| kind.version.id == id).count();
    assert_eq!((world.model().version.id.as_str(), count("air-target")), ("dart", 1));
    assert!(count("m61-round") > 5 && world.value("weapons/selected") == 1.0);
    let mut text = Vec::new();
    hardpoint::acmi::export(&playback.recording, &mut text).unwrap();
    assert!(String::from_utf8(text).unwrap().contains("Type=Projectile+Bullet,Name=m61-round"));
    playback.recording.hand_over(&mut engine, 0.5).unwrap();
    assert!(engine.world().objects().any(|(kind, _)| kind.version.id == "air-target"));
}
