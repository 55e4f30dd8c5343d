//! Each parser that the project wrote meets damaged input, and what it accepts is then used.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use hardpoint::settings::SettingsFile;
use hardpoint_engine::plugins::{Code, Folder, check_whole};
use hardpoint_engine::recording::{Playback, Recording};
use hardpoint_engine::{Engine, Event, Launch, Model, Start, World};
use hardpoint_files::quantity::{Point, Quantity};
use hardpoint_files::{Text, Unit};
use hardpoint_scenery::import::import;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::{Home, catalog, reference, repository, words};
use crate::mutate::{anywhere, fuzz, mutate};

/// The files with that extension in a folder of the repository and in those below it.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(repository().join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: &Path| match path.is_dir() {
        true => files(path, extension),
        false => Vec::from_iter(
            path.extension().filter(|it| *it == extension).map(|_| fs::read(path).unwrap()),
        ),
    };
    paths.iter().flat_map(|path| within(path)).collect()
}

fn text(path: &Path) -> String {
    Text::read(path).unwrap().as_str().into()
}

/// With the folder that it keeps its files in.
fn engine() -> (Engine, Home) {
    let (mut catalog, home) = (catalog(&[]), Home::new());
    catalog.store.run = home.path("");
    let scenery = Scenery::generated(DEFAULT_SEED).into();
    let launch = Launch {
        aircraft: "trainer".into(),
        graphics: Vec::new(),
        start: Start::default(),
        scenery,
    };
    (Engine::launch(catalog, launch, None).unwrap(), home)
}

/// Lets `act` use a file on an engine, which then flies on. A fault switches its plugin off, so a
/// fresh engine follows one.
fn in_flight(act: impl Fn(&mut Engine, &Path) -> Result<()>) -> impl FnMut(&Path) -> Result<()> {
    let mut held = engine();
    move |path| {
        let (flying, _) = &mut held;
        let flown = act(flying, path).and_then(|()| (0..3).try_for_each(|_| flying.tick()));
        flying.values().iter().for_each(|value| _ = flying.get(value.id));
        let events = flying.take_events();
        assert!(!events.iter().any(|event| event.detail.contains("panic")), "{events:?}");
        if events.iter().any(Event::is_trouble) {
            held = engine();
        }
        flown
    }
}

/// Flies a folder of the damaged file and `others`, read by the plugin that reads `like`.
fn aircraft(like: &str, others: &[(&str, &[u8])]) -> impl Fn(&Path) -> Result<()> + use<> {
    let like = repository().join(like);
    let catalog = catalog(std::slice::from_ref(&like));
    let code = catalog.load(&catalog.aircraft(like.to_str().unwrap()).unwrap()).unwrap();
    let others: Vec<_> =
        others.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect();
    let scenery = Arc::new(Scenery::generated(DEFAULT_SEED));
    move |path| {
        let own = (path.file_name().unwrap().to_str().unwrap().into(), fs::read(path)?);
        let files = others.iter().cloned().chain([own]).collect();
        let folder = Some(Arc::new(Folder { path: path.parent().unwrap().into(), files }));
        let model = Model::create(Code { folder, ..code.clone() })?;
        let start = Start::of(Scenario::OpenAir, &[("velocity/north-mps", 60.0)]);
        let mut world = World::start(model, scenery.clone(), &start)?;
        Ok((0..2).try_for_each(|_| world.tick())?)
    }
}

#[test]
fn units_and_quantities_survive_damage() {
    let seeds =
        ["174 ft2", "9496 slug ft^2", "-1.5e3 lbf*s/in2", "3 1/(deg s)", "75 %", "1.2, 0, -0.5 m"];
    fuzz("quantity", 3000, &seeds, anywhere, |path| {
        let text = text(path);
        let unit = Quantity::parse(&text).and_then(|quantity| Unit::parse(&quantity.unit));
        Point::parse(&text).map(drop).or(unit.map(drop)).map_err(anyhow::Error::msg)
    });
}

#[test]
fn aircraft_of_tables_and_formulas_survive_damage() {
    let seeds =
        [files("examples", "toml"), files("plugins/aircraft-xplane/aircraft", "toml")].concat();
    let seeds: Vec<_> = seeds
        .into_iter()
        .filter(|seed| String::from_utf8_lossy(seed).contains("\n[mass]"))
        .collect();
    fuzz("tables/aircraft.toml", 1000, &seeds, anywhere, aircraft("examples/twin", &[]));
}

#[test]
fn aircraft_from_handbooks_survive_damage() {
    let folder = "plugins/aircraft-basic/aircraft";
    let read = aircraft(&format!("{folder}/trainer"), &[]);
    fuzz("handbook/aircraft.toml", 2000, &files(folder, "toml"), anywhere, read);
}

#[test]
fn dave_ml_survives_damage() {
    let Some(models) = reference("nesc/models") else { return };
    // Without the prose, which is most of each file.
    let bare = |name: &str| {
        let mut text = text(&models.join(name));
        for (open, close) in
            [("<!--", "-->"), ("<description>", "</description>"), ("<fileHeader", "</fileHeader>")]
        {
            while let Some(start) = text.find(open) {
                text.replace_range(
                    start..start + text[start..].find(close).unwrap() + close.len(),
                    "",
                );
            }
        }
        text
    };
    let seeds = ["F16_prop.dml", "F16_aero.dml", "F16_control.dml", "brick_aero.dml"].map(bare);
    let read = aircraft("examples/twin", &[("mass.dml", bare("F16_inertia.dml").as_bytes())]);
    fuzz("model.dml", 300, &seeds, anywhere, read);
}

#[test]
fn scenarios_survive_damage() {
    let begin = |engine: &mut Engine, path: &Path| {
        let start = Start::named(path.to_str().unwrap())?;
        // A crowd is allowed, and takes too long.
        anyhow::ensure!(!text(path).contains("count = 65536"), "it is not flown");
        engine.begin(None, start)
    };
    fuzz("scenario.toml", 400, &files("scenery/missions", "toml"), anywhere, in_flight(begin));
}

#[test]
fn settings_survive_damage() {
    fuzz("settings.toml", 300, &files("host/tests/cockpit/samples", "toml"), anywhere, |path| {
        let (mut file, mut settings, problems) = SettingsFile::open(path);
        settings.flight.airport.push('X');
        anyhow::ensure!(problems.is_empty(), "{problems:?}");
        file.save(&settings)
    });
}

#[test]
fn saved_flights_survive_damage() {
    let seeds = files("host/tests/samples", "json");
    let load =
        |engine: &mut Engine, path: &Path| engine.command(&format!("load {}", path.display()));
    fuzz("saved.json", 1000, &seeds, anywhere, in_flight(load));
}

#[test]
fn a_saved_flight_at_the_end_of_time_is_refused() {
    let home = Home::new();
    let mut saved: serde_json::Value =
        serde_json::from_str(include_str!("../samples/flight-1.json")).unwrap();
    saved["keyframe"]["day"]["tick"] = u64::MAX.into();
    home.write("a.json", saved.to_string());
    assert!(home.failure(&words("run --at '0 load a.json'")).contains("is damaged"));
}

/// Damages one chunk and mends its checksum, or else little would get past that.
fn within_a_chunk(seed: &impl AsRef<[u8]>, random: Option<&mut Rng>) -> Vec<u8> {
    // A chunk is its kind, its tick, its length, its checksum and its payload.
    const TICK: usize = 1;
    const LENGTH: usize = 9;
    const PAYLOAD: usize = 17;
    let (seed, Some(random)) = (seed.as_ref(), random) else { return seed.as_ref().into() };
    let tick_at = |at: usize| u64::from_le_bytes(*seed[at + TICK..].first_chunk().unwrap());
    let length_at =
        |at: usize| u32::from_le_bytes(*seed[at + LENGTH..].first_chunk().unwrap()) as usize;
    let first = seed.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let starts = std::iter::successors(Some(first), |&at| {
        Some(at + PAYLOAD + length_at(at)).filter(|&next| next < seed.len())
    });
    let starts: Vec<_> = starts.collect();
    let kind = seed[*random.choice(&starts).unwrap()];
    let kind = [kind, b'H', b'C', b'J', b'A'][random.usize(..5)];
    let alike: Vec<_> = starts.into_iter().filter(|&at| seed[at] == kind).collect();
    let Some(at) = random.choice(alike) else { return mutate(seed, random) };
    let (old, rest) = seed[at + PAYLOAD..].split_at(length_at(at));
    let (tick, payload) = match random.u8(..10) {
        0 => (random.u64(..400), old.into()),
        _ => (tick_at(at), mutate(old, random)),
    };
    let sum = xxh3_64_with_seed(&payload, tick << 8 | u64::from(kind)) as u32;
    let length = payload.len() as u32;
    [&seed[..=at], &tick.to_le_bytes(), &length.to_le_bytes(), &sum.to_le_bytes(), &payload, rest]
        .concat()
}

#[test]
fn recordings_survive_damage() {
    let seeds = files("host/tests/samples", "rec");
    let play = |engine: &mut Engine, path: &Path| {
        let mut playback = Playback::new(Recording::open(path)?)?;
        [0.0, 0.3, 0.7, 1.45].into_iter().try_for_each(|time_s| playback.show(engine, time_s))?;
        playback.recording.hand_over(engine, 0.7)
    };
    fuzz("flight.rec", 200, &seeds, within_a_chunk, in_flight(play));
}

const RUNWAYS: &str = "\
airport_ident,width_ft,surface,lighted,closed,le_ident,le_latitude_deg,le_longitude_deg,le_elevation_ft,he_ident,he_latitude_deg,he_longitude_deg,he_elevation_ft
XAAA,100,ASP,1,0,09,44.5,-71.51,1000,27,44.5,-71.49,1010
XAAA,60,TURF,0,0,36,44.495,-71.5,,18,44.505,-71.5,
XBBB,150,CON,1,0,04,-33.9,179.99,20,22,-33.89,-179.99,25
";

fn use_scenery(folder: &Path) -> Result<()> {
    let scenery = Scenery::open(folder)?;
    let at_ecef_m = scenery.home().runways[0].glide_path_ecef_m;
    scenery.ground(at_ecef_m.normalize());
    scenery.nearest_airfields(at_ecef_m).take(3).for_each(drop);
    Ok(())
}

#[test]
fn runway_tables_and_scenery_folders_survive_damage() {
    let home = Home::new();
    import(&[home.write("runways.csv", RUNWAYS)], &home.path("good"), |_| {}).unwrap();
    let index = home.read("good/scenery.json");
    fuzz("scenery/scenery.json", 1000, &[index], anywhere, |path| {
        use_scenery(path.parent().unwrap())
    });
    fuzz("runways.csv", 60, &[RUNWAYS], anywhere, |path| {
        _ = fs::remove_file(home.path("new/scenery.json"));
        let report = import(&[path.into()], &home.path("new"), |_| {})?;
        anyhow::ensure!(report.failed.is_empty(), "{:?}", report.failed);
        // What was imported must open.
        use_scenery(&home.path("new")).unwrap();
        Ok(())
    });
}

#[test]
fn library_headers_survive_damage() {
    let catalog = catalog(&[]);
    let library = fs::read(catalog.aircraft("dart").unwrap().path).unwrap();
    let at_either_end = |library: &Vec<u8>, random: Option<&mut Rng>| {
        let mut bytes = library.clone();
        let Some(random) = random else { return bytes };
        for _ in 0..8 {
            let reach = [64, 700, 4000][random.usize(..3)];
            let near = random.usize(..reach);
            let at = if random.bool() { near } else { bytes.len() - 1 - near };
            bytes[at] = [0, 0xff, random.u8(..)][random.usize(..3)];
        }
        bytes
    };
    fuzz("library", 1000, &[library], at_either_end, |path| {
        check_whole(&fs::read(path)?).map_err(|problem| anyhow::anyhow!("{}", problem.why()))
    });
}

#[test]
fn command_lines_survive_damage() {
    let seeds = [
        "runway --aircraft f16 --set air/mach=0.8 --at '2 set controls/pitch 0.3' --size 640x480",
        "--json run --seconds 10 --count 3 --seed 7 --trace a.csv --every 0.5 --events e.jsonl",
        "replay a.rec --acmi a.acmi",
        "new my-plane --kind aircraft --lang toml",
    ];
    fuzz("arguments", 300, &seeds, anywhere, |path| {
        let arguments: Vec<_> = words(&text(path)).into_iter().map(OsString::from).collect();
        Ok(hardpoint::cli::understand(&arguments)?)
    });
}

#[test]
fn commands_in_flight_survive_damage() {
    let seeds = [
        "set controls/throttle 0.5",
        "set position/altitude-m 1200",
        "set position/latitude-deg 45",
        "set velocity/north-mps 50",
        "set wind/east-mps 5",
        "set weather/turbulence 0.5",
        "set attitude/pitch-deg 10",
        "set fuel/mass-kg 50",
        "rewind 0.01",
        "slew on",
        "slew off",
        "aircraft trainer",
        "scenario runway",
        "create box",
        "clear box",
        "autopilot hold",
        "weapon gun",
        "set controls/trigger 1",
        "drones 2 trainer",
    ];
    fuzz("command", 2000, &seeds, anywhere, in_flight(|engine, path| engine.command(&text(path))));
}

#[test]
fn a_scripts_lines_survive_damage() {
    let seeds = [
        r#"{"set": {"controls/pitch": 0.25, "controls/gear": true}, "ticks": 12}"#,
        r#"{"commands": ["autopilot hold"], "watch": "air/mach", "seconds": 1.5}"#,
    ];
    let parse = |path: &Path| hardpoint::feeds::Request::parse(&fs::read(path)?).map(drop);
    fuzz("line.json", 2000, &seeds, anywhere, parse);
}
