//! Aircraft with glTF models.

use serde_json::{Value, json};

use crate::DRIVERS;
use crate::common::{self, Home};
use crate::picture::{CENTRE_PX, is_red};

/// A red triangle in the place of a right wing, and a white one as the left.
fn wings() -> Vec<u8> {
    let [right, left] =
        [(0, -2), (1, 5)].map(|(mesh, x)| json!({"mesh": mesh, "translation": [x, 0, 0]}));
    glb(json!([{"children": [1, 2]}, right, left]))
}

/// Its first mesh is a red triangle and its second a white one. Both face aft, and are two-sided.
fn glb(nodes: Value) -> Vec<u8> {
    let points: [f32; 9] = [0.0, -1.0, 0.0, -3.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let json = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": ([0, 1].map(|material| json!({"primitives": [{"attributes": {"POSITION": 0}, "material": material}]}))),
        "materials": ([[1, 0, 0, 1], [1, 1, 1, 1]].map(|colour| json!({"doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": colour}}))),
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
        modelled(&home, &wings());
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
    let whole = wings();
    let past_its_buffer = String::from_utf8_lossy(&whole[20..]).find("\"count\":3").unwrap() + 28;
    let mut overlong = whole.clone();
    overlong[past_its_buffer] = b'9';
    let broken = "it is not a whole glTF 2.0 file";
    for (model, cause) in [
        (&whole[..whole.len() / 2], broken),
        (b"", broken),
        (b"<html>", broken),
        (&overlong, "at node 1: its positions lie past the end"),
    ] {
        let home = Home::new();
        modelled(&home, model);
        let (picture, report) = shoot!(home, "{FROM_BEHIND}");
        let rejected = report.events("model-rejected");
        assert!(
            rejected.len() == 1 && rejected[0].contains(&format!("Body.glb: {cause}")),
            "{rejected:?}"
        );
        assert!(
            picture.count(|[red, _, blue]| red > blue + 80) > 100,
            "its orange wings are there"
        );
        assert_eq!(std::fs::read(home.path("mine/body.glb")).unwrap(), model);
    }
}

#[test]
fn the_pilot_sees_out_through_a_two_sided_windscreen() {
    let home = Home::new();
    let facing_forward = json!([{"mesh": 0, "translation": [1.5, 0, 4], "scale": [1, 1, -1]}]);
    modelled(&home, &glb(facing_forward));
    let (outside, _) = shoot!(home, "{FROM_BEHIND}");
    let (inside, _) = shoot!(home, "{FROM_BEHIND} --at '0 view cockpit'");
    assert!(outside.count(is_red) > 500 && inside.count(is_red) < 50);
}

#[test]
fn a_model_that_is_not_in_metres_is_drawn_with_a_warning() {
    let home = Home::new();
    modelled(&home, &glb(json!([{"mesh": 0, "scale": [100, 100, 100]}])));
    let (picture, report) = shoot!(home, "{FROM_BEHIND}");
    assert!(report.events("model-warning")[0].contains("Body.glb: it is 300"));
    assert!(picture.count(is_red) > 500);
}
