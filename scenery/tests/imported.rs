//! Real terrain and airports, from files to the ground under a wheel.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_scenery::import::{Report, import};
use hardpoint_scenery::{Ground, Scenery, Surface};
use tempfile::TempDir;

const RUNWAYS: &str = "\
airport_ident,width_ft,surface,closed,le_ident,le_latitude_deg,le_longitude_deg,le_elevation_ft,he_ident,he_latitude_deg,he_longitude_deg,he_elevation_ft
SLOPE,100,ASPH,0,36,-9.51,20.5,4900,18,-9.495,20.5,4950
SLOPE,60,Turf,0,9,-9.5,20.496,,27,-9.5,20.504,
GONE,100,ASP,1,01,-9.3,20.3,,19,-9.29,20.3,
PAD,40,CON,0,H1,-9.2,20.2,,,,,
LOST,100,ASP,0,01,,,,19,,,
DOT,100,ASP,0,01,-9.1,20.1,,19,-9.1,20.1,
";

/// A plane that rises a metre for each 3″ to the east, from 900 m, with a square of voids.
fn ramp(side: usize) -> Vec<u8> {
    let hole = side / 4..side / 4 + 30;
    let height = |n: usize| match hole.contains(&(n / side)) && hole.contains(&(n % side)) {
        true => i16::MIN,
        false => (900 + n % side * 1200 / (side - 1)) as i16,
    };
    (0..side * side).flat_map(|n| height(n).to_be_bytes()).collect()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn add(dir: &TempDir, files: &[(&str, &[u8])]) -> Report {
    let write = |(name, bytes): &(&str, &[u8])| {
        fs::write(dir.path().join(name), bytes).unwrap();
        dir.path().join(name)
    };
    import(&files.iter().map(write).collect::<Vec<_>>(), &out(dir), |_| ()).unwrap()
}

fn out(dir: &TempDir) -> PathBuf {
    dir.path().join("scénery folder")
}

fn ground(scenery: &Scenery, latitude_deg: f64, longitude_deg: f64) -> Ground {
    scenery.ground(-Geodetic::from_degrees(latitude_deg, longitude_deg, 0.0).local().down_ecef)
}

fn assert_runways_lie_in_the_ground(scenery: &Scenery, ident: &str) {
    let airfield = scenery.airfield(ident).unwrap();
    for runway in &airfield.runways {
        for step in -19..=19 {
            let place_m = runway.patch.place_m(runway.length_m * f64::from(step) / 40.0, 5.0);
            let local = Local::at(airfield.point_ecef_m(place_m, 0.0));
            let (ground, drawn) =
                (scenery.ground(-local.down_ecef), scenery.sample(-local.down_ecef).0);
            assert!((ground.elevation_m - local.altitude_m).abs() < 1e-3, "{runway:?}");
            assert!((drawn.elevation_m - local.altitude_m).abs() < 1e-3, "{runway:?}");
            assert!(!runway.paved || ground.surface == Surface::Paved, "{runway:?}");
        }
    }
}

#[test]
fn both_sizes_of_tile_import_zipped_or_not_with_their_voids_filled() {
    let (small, large) = (ramp(1201), ramp(3601));
    let archive = zipped(&[("tiles/s10e020.hgt", &small)]);
    for file in [("S10E020.HGT", &small[..]), ("S10E020.hgt", &large), ("download.zip", &archive)] {
        let dir = TempDir::new().unwrap();
        let report = add(&dir, &[file]);
        assert_eq!((report.tiles, report.voids_filled, report.failed.len()), (1, 900, 0));
        let scenery = Scenery::open(&out(&dir)).unwrap();
        for (north, east, within_m) in [(-9.9, 20.8, 1.0), (-9.255, 20.255, 6.0)] {
            let found_m = ground(&scenery, north, east).elevation_m;
            assert!(
                (found_m - 900.0 - 1200.0 * (east - 20.0)).abs() < within_m,
                "{found_m} m in {}",
                file.0
            );
        }
    }
}

#[test]
fn a_table_imports_zipped_or_gzipped_in_several_members() {
    let members = RUNWAYS.as_bytes().chunks(100).flat_map(gzipped).collect::<Vec<_>>();
    let archive = zipped(&[("data/vermont-runways.csv", RUNWAYS.as_bytes())]);
    for file in [("runways.csv.gz", &members[..]), ("download.zip", &archive)] {
        let report = add(&TempDir::new().unwrap(), &[file]);
        assert_eq!((report.runways, report.failed), (2, vec![]));
    }
}

#[test]
fn a_bad_file_in_a_zip_costs_only_itself() {
    let archive = zipped(&[("airports.csv", b"code,city"), ("S10E020.hgt", &ramp(1201))]);
    let report = add(&TempDir::new().unwrap(), &[("download.zip", &archive)]);
    assert_eq!((report.tiles, report.failed.len()), (1, 1));
}

#[test]
fn a_table_of_too_many_rows_is_refused() {
    let table = String::from("ident,name\n") + &"A,\n".repeat(500_001);
    let report = add(&TempDir::new().unwrap(), &[("airports.csv", table.as_bytes())]);
    assert!(report.failed[0].contains("limit of 500000 rows"), "{report:?}");
}

#[test]
fn the_edge_of_the_imported_area_is_no_cliff() {
    let dir = TempDir::new().unwrap();
    add(&dir, &[("S10E179.hgt", &ramp(1201))]);
    let (scenery, generated) =
        (Scenery::open(&out(&dir)).unwrap(), Scenery::generated(hardpoint_scenery::DEFAULT_SEED));
    for (north, east, northward) in
        [(-9.5, 179.99, 0.0), (-9.01, 179.99, 1.0), (-9.99, 179.5, -1.0)]
    {
        let rise_m = |scenery: &Scenery, step: f64| {
            let at_m = |step: f64| {
                ground(scenery, north + 1e-4 * step * northward, east + 1e-4 * step).elevation_m
            };
            (at_m(step + 1.0) - at_m(step)).abs()
        };
        for step in (0..2000).map(f64::from) {
            assert!(
                rise_m(&scenery, step) < 6.0 + rise_m(&generated, step),
                "{step} from {north}, {east}"
            );
        }
    }
}

#[test]
fn runways_are_levelled_into_the_terrain_and_the_rest_are_counted() {
    let dir = TempDir::new().unwrap();
    let report = add(&dir, &[("runways.csv", RUNWAYS.as_bytes())]);
    assert_eq!((report.airfields, report.runways), (1, 2));
    let reasons =
        ["a helipad", "closed", "its ends are not both located", "its ends cannot be right"];
    assert_eq!(report.skipped, reasons.map(|reason| (reason, 1)).into());

    add(
        &dir,
        &[("S10E020.hgt", &ramp(1201)), ("airports.csv", b"ident,name\nSLOPE,\"Up, and Down\"")],
    );
    let scenery = Scenery::open(&out(&dir)).unwrap();
    let names: Vec<_> = scenery.home().runways.iter().map(|runway| runway.name.as_str()).collect();
    assert_eq!(
        (scenery.home().name.as_str(), names),
        ("Up, and Down", vec!["36", "18", "09", "27"])
    );
    assert_runways_lie_in_the_ground(&scenery, "slope");
}

#[test]
fn an_import_that_is_cut_short_leaves_the_folder_as_it_was() {
    let dir = TempDir::new().unwrap();
    add(&dir, &[("S10E020.hgt", &ramp(1201))]);
    let before = Scenery::open(&out(&dir)).unwrap().identity();
    fs::write(dir.path().join("S10E020.hgt"), vec![1; 2 * 1201 * 1201]).unwrap();
    let files = ["S10E020.hgt", "stop"].map(|name| dir.path().join(name));
    let cut = std::panic::catch_unwind(|| {
        import(&files, &out(&dir), |file| assert!(!file.ends_with("stop")))
    });
    assert!(cut.is_err());
    let after = Scenery::open(&out(&dir)).unwrap();
    assert_eq!(
        (after.identity(), ground(&after, -9.5, 20.5).elevation_m.round()),
        (before, 1500.0)
    );
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_the_others_import() {
    let dir = TempDir::new().unwrap();
    let tile = ramp(1201);
    let typo = RUNWAYS.replace("-9.51", "south");
    let bad: [(&str, &[u8], &str); 5] = [
        ("N01E001.hgt", &tile[..1000], "this has 1000"),
        ("alps.hgt", &tile, "corner"),
        ("N02E002.zip", &zipped(&[("readme.txt", b"")]), "no .hgt"),
        ("N03E003.hgt", &[0x80, 0].repeat(1201 * 1201), "void"),
        ("runways.csv", typo.as_bytes(), "south"),
    ];
    let files: Vec<_> =
        bad.iter().map(|file| (file.0, file.1)).chain([("S10E020.hgt", &tile[..])]).collect();
    let report = add(&dir, &files);
    assert_eq!((report.tiles, report.runways, report.failed.len()), (1, 0, bad.len()));
    for ((name, _, cause), message) in bad.iter().zip(&report.failed) {
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_folder_is_named_and_never_overwritten() {
    let dir = TempDir::new().unwrap();
    add(&dir, &[("S10E020.hgt", &ramp(1201))]);
    let error = || Scenery::open(&out(&dir)).err().unwrap().to_string();
    for file in fs::read_dir(out(&dir).join("terrain")).unwrap() {
        fs::write(file.unwrap().path(), "cut").unwrap();
    }
    assert!(error().contains("import S10E020 again"), "{}", error());
    for (index, cause) in [("{\"version\":1,\"til", "damaged"), ("{\"version\":2}", "version 2")] {
        fs::write(out(&dir).join("scenery.json"), index).unwrap();
        assert!(error().contains("scenery.json") && error().contains(cause), "{}", error());
        assert!(import(&[], &out(&dir), |_| ()).is_err());
        assert_eq!(fs::read_to_string(out(&dir).join("scenery.json")).unwrap(), index);
    }
}

#[test]
fn a_folder_opens_the_same_with_its_cache_whole_missing_damaged_or_stale() {
    let dir = TempDir::new().unwrap();
    let cache = out(&dir).join("scenery.cache");
    add(&dir, &[("runways.csv", RUNWAYS.as_bytes())]);
    let stale = fs::read(&cache).unwrap();
    add(&dir, &[("S10E020.hgt", &ramp(1201))]);
    let open = || {
        let scenery = Scenery::open(&out(&dir)).unwrap();
        let airfields = Vec::from_iter(scenery.airfields().iter().cloned());
        (scenery.identity(), ground(&scenery, -9.5, 20.51), airfields)
    };
    let (whole, expected) = (fs::read(&cache).unwrap(), open());
    fs::remove_file(&cache).unwrap();
    assert_eq!(open(), expected);
    for bad in [&whole[..whole.len() - 1], &stale, b""] {
        fs::write(&cache, bad).unwrap();
        assert_eq!(open(), expected);
        assert_eq!(fs::read(&cache).unwrap(), whole);
    }
}

#[test]
fn the_cache_serves_an_index_that_an_editor_has_saved() {
    let dir = TempDir::new().unwrap();
    add(&dir, &[("runways.csv", RUNWAYS.as_bytes())]);
    let (index, draft) = (out(&dir).join("scenery.json"), out(&dir).join("unfinished.cache"));
    let identity = || Scenery::open(&out(&dir)).unwrap().identity();
    let before = identity();
    fs::write(&index, fs::read_to_string(&index).unwrap() + "\r\n").unwrap();
    assert_eq!(identity(), before);
    fs::write(&draft, "").unwrap();
    assert_eq!(identity(), before);
    assert!(draft.exists(), "the cache was made again");
}

#[test]
fn the_cache_is_not_written_through_a_link() {
    let dir = TempDir::new().unwrap();
    let mine = dir.path().join("mine.txt");
    fs::write(&mine, "mine").unwrap();
    fs::create_dir(out(&dir)).unwrap();
    fs::hard_link(&mine, out(&dir).join("unfinished.cache")).unwrap();
    add(&dir, &[("runways.csv", RUNWAYS.as_bytes())]);
    assert_eq!(fs::read(mine).unwrap(), b"mine");
}

#[test]
fn a_strip_that_is_sited_on_a_damaged_tile_is_not_cached() {
    let dir = TempDir::new().unwrap();
    add(&dir, &[("N30E040.hgt", &ramp(1201))]);
    let cache = out(&dir).join("scenery.cache");
    fs::remove_file(&cache).unwrap();
    for file in fs::read_dir(out(&dir).join("terrain")).unwrap().flatten() {
        fs::write(file.path(), vec![0; file.metadata().unwrap().len() as usize]).unwrap();
    }
    Scenery::open(&out(&dir)).unwrap();
    assert!(!cache.exists());
}

#[test]
fn a_folder_of_format_version_1_opens() {
    let dir = TempDir::new().unwrap();
    let sample = std::io::Cursor::new(include_bytes!("samples/scenery-1.zip"));
    zip::ZipArchive::new(sample).unwrap().extract(dir.path()).unwrap();
    let scenery = Scenery::open(dir.path()).unwrap();
    assert_eq!(ground(&scenery, -9.9, 20.75).elevation_m.round(), 1800.0);
    assert_runways_lie_in_the_ground(&scenery, "SLOPE");
}

#[test]
fn mount_washington_is_as_high_as_its_tile_says() {
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/reference/terrain");
    if !reference.exists() {
        return eprintln!("skipped: {} is absent", reference.display());
    }
    let dir = TempDir::new().unwrap();
    import(&["N44W072.hgt", "runways.csv"].map(|name| reference.join(name)), dir.path(), |_| ())
        .unwrap();
    let scenery = Scenery::open(dir.path()).unwrap();
    let summit_m = ground(&scenery, 44.2708, -71.3033).elevation_m;
    assert!((summit_m - 1908.0).abs() < 1.0, "{summit_m} m");
    assert_runways_lie_in_the_ground(&scenery, "KBML");
}

#[test]
fn terrain_with_no_airfield_on_it_has_a_strip_for_home_until_one_is_imported() {
    let dir = TempDir::new().unwrap();
    for file in [("N30E040.hgt", &ramp(1201)[..]), ("runways.csv", RUNWAYS.as_bytes())] {
        add(&dir, &[file]);
        let scenery = Scenery::open(&out(&dir)).unwrap();
        let start = scenery.home().runways[0].threshold;
        let tile = [start.latitude_rad, start.longitude_rad].map(|rad| rad.to_degrees().floor());
        assert_eq!((scenery.home().ident.as_str(), tile), ("STRIP", [30.0, 40.0]));
        assert_runways_lie_in_the_ground(&scenery, "STRIP");
    }
    add(&dir, &[("S10E020.hgt", &ramp(1201))]);
    let scenery = Scenery::open(&out(&dir)).unwrap();
    assert!(scenery.home().ident == "SLOPE" && scenery.airfield("STRIP").is_none());
}

#[test]
fn the_nearest_airfields_come_in_the_order_that_sorting_them_all_gives() {
    let (dir, mut chance) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(1));
    let mut place = || (178.0 * chance.f64() - 89.0, 360.0 * chance.f64() - 180.0);
    let mut table = String::from(RUNWAYS);
    for number in 0..500 {
        let (north, east) = place();
        table += &format!("X{number},99,ASP,0,36,{north},{east},9,18,{},{east},9\n", north + 0.01);
    }
    add(&dir, &[("runways.csv", table.as_bytes())]);
    let scenery = Scenery::open(&out(&dir)).unwrap();
    for (north, east) in std::iter::repeat_with(place).take(20) {
        let at_m = Geodetic::from_degrees(north, east, 3000.0).position_ecef_m();
        let mut sorted = Vec::from_iter(scenery.airfields().iter().enumerate());
        sorted.sort_by_key(|(_, it)| it.runways[0].glide_path_ecef_m.distance(at_m) as u64);
        assert!(sorted.len() > 500 && scenery.nearest_airfields(at_m).eq(sorted));
    }
}
