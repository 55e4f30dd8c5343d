//! What must be true of the pictures, in both drivers. Each comes from the real executable.

mod common;

use std::io::Cursor;

use common::{Home, Report, words};
use glam::{DQuat, DVec2, DVec3, EulerRot, dvec2};
use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_scenery::{DEFAULT_SEED, Scenery};

const DRIVERS: [&str; 2] = ["solid", "wire"];
const SIZE: [usize; 2] = [480, 270];
/// For the default field of view, 60° across.
const FOCAL_PX: f64 = SIZE[0] as f64 / 2.0 * 1.732_050_8;
const CENTRE_PX: DVec2 = dvec2(SIZE[0] as f64 / 2.0, SIZE[1] as f64 / 2.0);

type Colour = [i32; 3];

#[derive(PartialEq)]
struct Picture(Vec<Colour>);

impl Picture {
    fn read(home: &Home, name: &str) -> Self {
        let mut png = png::Decoder::new(Cursor::new(std::fs::read(home.path(name)).unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; 3 * SIZE[0] * SIZE[1]];
        png.next_frame(&mut bytes).unwrap();
        Picture(bytes.as_chunks::<3>().0.iter().map(|pixel| pixel.map(i32::from)).collect())
    }

    fn at(&self, pixel: DVec2) -> Colour {
        self.0[pixel.y as usize * SIZE[0] + pixel.x as usize]
    }

    fn count(&self, wanted: impl Fn(Colour) -> bool) -> usize {
        self.0.iter().filter(|&&colour| wanted(colour)).count()
    }

    /// The middle of the pixels that are `wanted`.
    fn middle(&self, wanted: impl Fn(Colour) -> bool) -> DVec2 {
        let found: Vec<_> =
            around(CENTRE_PX, CENTRE_PX).filter(|&pixel| wanted(self.at(pixel))).collect();
        found.iter().sum::<DVec2>() / found.len() as f64
    }

    /// How many pixels plainly differ, in a box.
    fn changes(&self, other: &Picture, centre: DVec2, half: DVec2) -> usize {
        around(centre, half)
            .filter(|&pixel| difference(self.at(pixel), other.at(pixel)) > 60)
            .count()
    }
}

/// The centres of the pixels in a box.
fn around(centre: DVec2, half: DVec2) -> impl Iterator<Item = DVec2> {
    let (low, high) = (centre - half, centre + half);
    let row = move |y| {
        (low.x as u32..high.x as u32).map(move |x| dvec2(f64::from(x), f64::from(y)) + 0.5)
    };
    (low.y as u32..high.y as u32).flat_map(row)
}

fn difference(a: Colour, b: Colour) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn is_red([red, green, blue]: Colour) -> bool {
    red > 110 && red > 2 * green && red > 2 * blue
}

/// Flies `run LINE`, and gives its last frame. None if this machine cannot draw.
fn shoot_in(home: &Home, line: &str) -> Option<(Picture, Report)> {
    let line = format!("run {line} --screenshot last.png --size {}x{} --json", SIZE[0], SIZE[1]);
    let output = home.output(&words(&line));
    if String::from_utf8_lossy(&output.stderr).contains("no graphics device was found") {
        return common::skip("there is no Vulkan or OpenGL driver");
    }
    let report = Report::of(&output);
    Some((Picture::read(home, "last.png"), report))
}

macro_rules! shoot {
    ($home:ident, $($line:tt)+) => {
        match shoot_in(&$home, &format!($($line)+)) {
            Some(shot) => shot,
            None => return,
        }
    };
    ($($line:tt)+) => {{
        let home = Home::new();
        shoot!(home, $($line)+)
    }};
}

fn placed(point_ecef_m: DVec3) -> String {
    let Geodetic { latitude_rad, longitude_rad, altitude_m } = Local::at(point_ecef_m).geodetic();
    let (north, east) = (latitude_rad.to_degrees(), longitude_rad.to_degrees());
    format!(
        "--set position/latitude-deg={north} --set position/longitude-deg={east} --set position/altitude-m={altitude_m}"
    )
}

fn place_of(report: &Report) -> Geodetic {
    let [north, east, up] = ["latitude-deg", "longitude-deg", "altitude-m"]
        .map(|name| report.value(&format!("position/{name}")));
    Geodetic::from_degrees(north, east, up)
}

/// Where a pinhole camera along the aircraft's nose sees a point.
fn seen_at(report: &Report, point_ecef_m: DVec3) -> DVec2 {
    let [roll, pitch, heading] = ["roll", "pitch", "heading"]
        .map(|name| report.value(&format!("attitude/{name}-deg")).to_radians());
    let ned_m = place_of(report).local().to_ned(point_ecef_m - place_of(report).position_ecef_m());
    let body_m = DQuat::from_euler(EulerRot::ZYX, heading, pitch, roll).inverse() * ned_m;
    CENTRE_PX + dvec2(body_m.y, body_m.z) * FOCAL_PX / body_m.x
}

#[test]
fn the_horizon_lies_on_the_row_that_attitude_and_height_give() {
    for (driver, (pitch_deg, roll_deg)) in
        DRIVERS.into_iter().flat_map(|driver| [(driver, (6.0, 0.0)), (driver, (-4.0, 12.0))])
    {
        let (picture, _) = shoot!(
            "open-air --graphics {driver} --seconds 0 --set position/altitude-m=2000 \
             --set attitude/pitch-deg={pitch_deg} --set attitude/roll-deg={roll_deg} --aircraft dart"
        );
        let attitude = DQuat::from_euler(
            EulerRot::ZYX,
            0.0,
            f64::to_radians(pitch_deg),
            f64::to_radians(roll_deg),
        );
        let dip_rad = (6.371e6 / (6.371e6 + 2000.0f64)).acos();
        for x in [20.5, SIZE[0] as f64 - 20.5] {
            let rows = || (2..SIZE[1] - 2).map(|y| dvec2(x, y as f64 + 0.5));
            let below = |pixel: &DVec2| {
                let ray =
                    DVec3::new(FOCAL_PX, pixel.x - CENTRE_PX.x, pixel.y - CENTRE_PX.y).normalize();
                (attitude * ray).z > dip_rad.sin()
            };
            let edge = |pixel: &DVec2| difference(picture.at(*pixel), picture.at(pixel - DVec2::Y));
            let (found, expected) = (rows().max_by_key(edge).unwrap(), rows().find(below).unwrap());
            assert!(found.distance(expected) <= 2.0, "{driver}: at {found}, and not {expected}");
        }
    }
}

#[test]
fn the_flight_path_marker_lies_over_the_point_that_the_aircraft_then_hits() {
    let flight = "approach --aircraft fighter --set wind/east-mps=6 --set hud/caged=0";
    let arrival = common::hardpoint(&format!("run {flight} --seconds 200"));
    let events = arrival.0["events"].as_array().unwrap();
    let hit_s = events
        .iter()
        .find(|event| event["kind"] == "crashed" || event["kind"] == "landed")
        .unwrap()["t"]
        .as_f64()
        .unwrap();
    let hit_m =
        place_of(&common::hardpoint(&format!("run {flight} --seconds {hit_s}"))).position_ecef_m();
    for driver in DRIVERS {
        let before = format!("{flight} --graphics {driver} --seconds {}", hit_s - 8.0);
        let ((with, report), (without, _)) =
            (shoot!("{before}"), shoot!("{before} --set hud/marker=0"));
        // All that goes when it is switched off. Its lines are too thin to look for pixel by pixel.
        let ink: Vec<_> = around(CENTRE_PX, CENTRE_PX)
            .filter(|&pixel| difference(with.at(pixel), without.at(pixel)) > 60)
            .collect();
        let left = ink.iter().map(|pixel| pixel.x).fold(f64::MAX, f64::min);
        let right = ink.iter().map(|pixel| pixel.x).fold(f64::MIN, f64::max);
        assert!((10.0..30.0).contains(&(right - left)), "{driver}: from {left} to {right}");
        // Its wings are level with its centre, while its fin would pull a mean upward.
        let middle = left.midpoint(right);
        let wings = ink.iter().filter(|pixel| (pixel.x - middle).abs() > 0.3 * (right - left));
        let row = wings.clone().map(|pixel| pixel.y).sum::<f64>() / wings.count() as f64;
        let (marker, expected) = (dvec2(middle, row), seen_at(&report, hit_m));
        assert!(marker.distance(expected) < 3.0, "{driver}: at {marker}, and not {expected}");
        assert!(marker.distance(CENTRE_PX) > 20.0, "the nose points elsewhere");
    }
}

#[test]
fn a_wall_hides_the_aircraft_behind_it() {
    let tower = Scenery::generated(DEFAULT_SEED).home().buildings[0];
    for driver in DRIVERS {
        let changes = |height_m: f64| {
            let place =
                placed(tower.foot_ecef_m + tower.forward_ecef * 13.0 + tower.up_ecef * height_m);
            let line = |flaps| {
                format!(
                    "--graphics {driver} --seconds 0 {place} --at '0 view chase' --set controls/flaps={flaps} --set attitude/pitch-deg=0"
                )
            };
            let [up, down] = [0, 1].map(|flaps| shoot_in(&Home::new(), &line(flaps)));
            Some(up?.0.changes(&down?.0, CENTRE_PX + dvec2(0.0, 30.0), dvec2(70.0, 40.0)))
        };
        let Some((hidden, shown)) = changes(6.0).zip(changes(40.0)) else { return };
        assert!(
            hidden == 0 && shown > 50,
            "{driver}: the flaps changed {hidden} pixels, and {shown} in the open"
        );
    }
}

#[test]
fn the_papi_shows_two_red_lights_on_the_glide_path_and_four_below_it() {
    let runway = Scenery::generated(DEFAULT_SEED).home().runways[0].clone();
    let local = Local::at(runway.glide_path_ecef_m);
    for (driver, (path_deg, reds)) in
        DRIVERS.into_iter().flat_map(|driver| [(driver, (3.0, 2)), (driver, (2.0, 4))])
    {
        let place = placed(
            runway.glide_path_ecef_m
                - local.north_ecef * 420.0
                - local.down_ecef * (420.0 * f64::to_radians(path_deg).tan() - 0.5),
        );
        let (picture, report) = shoot!("--graphics {driver} --seconds 0 {place}");
        let lamp = |place: i32| {
            runway.glide_path_ecef_m - local.east_ecef * f64::from(37 + 9 * place) - local.down_ecef
        };
        let red = |&place: &i32| {
            around(seen_at(&report, lamp(place)), DVec2::splat(3.0))
                .any(|pixel| is_red(picture.at(pixel)))
        };
        assert_eq!(
            (0..4).filter(red).collect::<Vec<_>>(),
            (0..reds).collect::<Vec<_>>(),
            "{driver} at {path_deg}°"
        );
    }
}

#[test]
fn night_is_dark_and_has_lights() {
    let [day, night] = [12, 23].map(|hour| {
        shoot_in(
            &Home::new(),
            &format!(
                "--seconds 0 --at '0 view left' --at '0 look 75 -10' --set time/of-day-h={hour}"
            ),
        )
    });
    let Some(((day, _), (night, _))) = day.zip(night) else { return };
    let bright = |colour: Colour| colour.iter().sum::<i32>() > 250;
    assert!(day.count(bright) > 10 * night.count(bright));
    assert!(
        night.count(|[red, green, blue]| red > 130 && red > green && green > blue) > 30,
        "the town is lit"
    );
}

#[test]
fn every_view_layout_and_stereo_mode_gives_its_own_picture_in_both_drivers() {
    let views = hardpoint::render::Views::default();
    // With no target and no weapon, these two are the fly-by and the chase.
    let names =
        hardpoint::render::Views::NAMES.iter().filter(|it| !["target", "weapon"].contains(it));
    let commands = names.map(|view| format!("view {view}"));
    let layouts = views.layout_names().into_iter().skip(1).map(|layout| format!("layout {layout}"));
    let stereo = ["side-by-side", "cross-eyed", "anaglyph"].map(|mode| format!("stereo {mode}"));
    let commands: Vec<_> =
        commands.chain(["view chase".into()]).chain(layouts).chain(stereo).collect();
    for driver in DRIVERS {
        let home = Home::new();
        let steps: String = commands
            .iter()
            .enumerate()
            .map(|(n, command)| format!(" --at '0 {command}' --at '0 screenshot {n}.png'"))
            .collect();
        shoot!(home, "--graphics {driver} --seconds 0 --set attitude/roll-deg=20 {steps}");
        let pictures: Vec<_> =
            (0..commands.len()).map(|n| Picture::read(&home, &format!("{n}.png"))).collect();
        for (n, picture) in pictures.iter().enumerate() {
            assert!(
                picture.count(|colour| difference(colour, picture.0[0]) > 60) > 200,
                "{driver}: {} is blank",
                commands[n]
            );
            let twin = pictures[..n].iter().position(|other| other == picture);
            assert!(
                twin.is_none_or(|twin| commands[twin] == commands[n]),
                "{driver}: {} changed nothing",
                commands[n]
            );
        }
    }
}

#[test]
fn the_left_eye_sees_a_near_aircraft_further_right() {
    let line = "open-air --seconds 0 --set position/altitude-m=900 --at '0 view orbit' --at '0 zoom 3' --at '0 look -50 0'";
    let [straight, crossed] = ["side-by-side", "cross-eyed"]
        .map(|mode| shoot_in(&Home::new(), &format!("{line} --at '0 stereo {mode}'")));
    let Some(((mut straight, _), (mut crossed, _))) = straight.zip(crossed) else { return };
    for picture in [&mut straight, &mut crossed] {
        picture.0.chunks_mut(SIZE[0]).for_each(|row| row[SIZE[0] / 2..].fill([0; 3]));
    }
    let shift_px = straight.middle(is_red).x - crossed.middle(is_red).x;
    assert!((0.3..4.0).contains(&shift_px), "{shift_px}");
}

#[test]
fn a_driver_swaps_in_mid_flight_and_leaves_the_flight_as_it_was() {
    let (solid, plain) = shoot!("--seconds 2");
    let (wire, _) = shoot!("--seconds 2 --graphics wire");
    let (swapped, report) = shoot!("--seconds 2 --at '1 graphics next'");
    assert_eq!(
        (report.events("graphics-swapped"), report.hash()),
        (vec!["solid -> wire"], plain.hash())
    );
    assert!(swapped == wire && swapped != solid);
}

#[test]
fn a_broken_shader_leaves_the_old_driver_drawing() {
    let home = Home::new();
    let catalog = common::catalog(&[]);
    let stock = catalog
        .shown(hardpoint_plugin_api::abi::graphics::GRAPHICS)
        .find(|offer| offer.listing.id == "wire")
        .unwrap();
    let mut library = std::fs::read(&stock.path).unwrap();
    // The same driver under another id, with a bracket missing.
    for (from, to) in [("wire", "bent"), ("fn rules(", "fn rules ")] {
        while let Some(at) = library.windows(from.len()).position(|bytes| bytes == from.as_bytes())
        {
            library[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
    }
    home.write(std::path::Path::new("more").join(stock.path.file_name().unwrap()), library);
    let (solid, _) = shoot!("--seconds 2");
    let (after, report) = shoot!(home, "--seconds 2 --plugins more --at '1 graphics bent'");
    let rejected = report.events("plugin-rejected");
    assert!(
        rejected.len() == 1 && rejected[0].contains("bent") && rejected[0].contains("fn rules"),
        "{rejected:?}"
    );
    assert!(after == solid && report.events("graphics-swapped").is_empty());
}

/// A red triangle in the place of a right wing, under a node that moves it there.
fn glb() -> Vec<u8> {
    let points: [f32; 9] = [0.0, -1.0, 0.0, -3.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let json = serde_json::json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1, 2]}, {"mesh": 0, "translation": [-2, 0, 0]}, {"mesh": 1, "translation": [5, 0, 0]}],
        "meshes": ([0, 1].map(|material| serde_json::json!({"primitives": [{"attributes": {"POSITION": 0}, "material": material}]}))),
        "materials": ([[1, 0, 0, 1], [1, 1, 1, 1]].map(|colour| serde_json::json!({"doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": colour}}))),
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-3, -1, 0], "max": [0, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let (json, bin) =
        (json.to_string().into_bytes().into(), Some(bytemuck::cast_slice(&points).into()));
    gltf::Glb { header, json, bin }.to_vec().unwrap()
}

fn modelled(home: &Home, model: &[u8]) {
    let example = std::fs::read_to_string(
        common::repository().join("plugins/aircraft-basic/aircraft/trainer/aircraft.toml"),
    )
    .unwrap();
    home.write("mine/aircraft.toml", format!("gltf = \"Body.glb\"\n{example}"));
    home.write("mine/body.glb", model);
}

const FROM_BEHIND: &str =
    "open-air --aircraft ./mine --seconds 0 --set position/altitude-m=900 --at '0 view chase'";

#[test]
fn a_gltf_model_named_in_another_letter_case_is_drawn_with_its_right_wing_on_the_right() {
    for driver in DRIVERS {
        let home = Home::new();
        modelled(&home, &glb());
        let (picture, report) = shoot!(home, "{FROM_BEHIND} --graphics {driver}");
        assert_eq!(report.events("model-rejected"), [""; 0]);
        assert!(
            picture.count(is_red) > 50 && picture.middle(is_red).x > CENTRE_PX.x + 40.0,
            "{driver}"
        );
    }
}

#[test]
fn a_damaged_gltf_model_is_named_and_a_plain_aircraft_flies() {
    let whole = glb();
    let past_its_buffer = String::from_utf8_lossy(&whole[20..]).find("\"count\":3").unwrap() + 28;
    let mut overlong = whole.clone();
    overlong[past_its_buffer] = b'9';
    for model in [&whole[..whole.len() / 2], b"", b"<html>", &overlong] {
        let home = Home::new();
        modelled(&home, model);
        let (picture, report) = shoot!(home, "{FROM_BEHIND}");
        let rejected = report.events("model-rejected");
        assert!(rejected.len() == 1 && rejected[0].contains("Body.glb: it"), "{rejected:?}");
        assert!(
            picture.count(|[red, _, blue]| red > blue + 80) > 100,
            "its orange wings are there"
        );
        assert_eq!(std::fs::read(home.path("mine/body.glb")).unwrap(), model);
    }
}

#[test]
fn a_mistyped_view_names_the_nearest() {
    assert!(Home::new().failure(&words("run --seconds 0 --at '0 view chace'")).contains("`chase`"));
}

#[test]
fn a_players_layout_with_a_mistyped_view_is_refused_and_the_old_one_stays() {
    let mut views = hardpoint::render::Views::default();
    let pane = hardpoint::render::Pane { view: "radr".into(), area: [0.0, 0.0, 1.0, 1.0] };
    views.options.layouts.insert("mine".into(), vec![pane]);
    assert!(views.command("layout mine").unwrap_err().root_cause().to_string().contains("`radar`"));
    assert_eq!(views.layout_name(), "full");
}

#[test]
fn the_trainer_takes_off_from_an_imported_airport() {
    let Some(terrain) = common::reference("terrain") else { return };
    let home = Home::new();
    let imported = home.json(&["scenery", "import", terrain.to_str().unwrap(), "--out", "real"]);
    assert!(
        imported.0["tiles"] == 1 && imported.0["skipped"]["a helipad"].as_u64() > Some(0),
        "{imported:?}"
    );
    let roll = "--at '0 set controls/brakes 0' --at '0 set controls/throttle 1' --at '20 set controls/pitch 0.25'";
    let report =
        home.json(&words(&format!("run runway --scenery real --airport kbml --seconds 45 {roll}")));
    assert!(
        report.events("took-off").len() == 1 && report.events("crashed").is_empty(),
        "{report:?}"
    );
    assert!(
        report.value("position/height-m") > 20.0
            && (report.value("position/latitude-deg") - 44.57).abs() < 0.02
    );
}
