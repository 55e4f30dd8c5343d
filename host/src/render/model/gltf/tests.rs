//! One square, written in the ways that exporters write models.

use base64::Engine;
use serde_json::{Value, json};

use super::*;
use crate::render::Picture;

const STRIP: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];
/// On the left half of a texture.
const PLACES: [[f32; 2]; 4] = [[0., 0.], [0.5, 0.], [0., 1.], [0.5, 1.]];
const RED: [u8; 3] = [200, 30, 30];
const BLUE: [u8; 3] = [30, 30, 200];

/// It is in a subfolder, with its buffer and a picture that is red and then blue at the top.
struct Square {
    json: Value,
    points: [[f32; 3]; 4],
    home: tempfile::TempDir,
}

impl Square {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
            "materials": [{}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 80}],
            "buffers": [{"byteLength": 80, "uri": "./../A%C3%A9ro%20points.bin"}],
        });
        let home = tempfile::tempdir().unwrap();
        let picture = Picture { size: [2, 1], pixels: vec![RED, BLUE] };
        picture.save(&home.path().join("my paint.png")).unwrap();
        Square { json, points: STRIP, home }
    }

    fn textured(image: Value) -> Self {
        let mut square = Square::new();
        square.json["materials"][0] =
            json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        square.json["textures"] = json!([{"source": 0}]);
        square.json["images"] = json!([image]);
        square
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn read(&self) -> Result<Imported> {
        let buffer = [bytemuck::bytes_of(&self.points), bytemuck::bytes_of(&PLACES)].concat();
        let text = format!("\u{feff}{:#}", self.json).replace('\n', "\r\n");
        let files = [("art/a.gltf".into(), text.into()), ("aéro points.bin".into(), buffer)];
        read("art/a.gltf", &Folder { path: self.home.path().into(), files: files.into() }, &[])
    }

    fn faces(&self) -> Vec<Face> {
        self.read().unwrap().faces.into_values().flatten().collect()
    }

    fn colours(&self) -> Vec<[u8; 3]> {
        self.faces().iter().map(|Face { colour: [r, g, b, _], .. }| [*r, *g, *b]).collect()
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let message = format!("{:#}", self.read().err().unwrap());
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_strip_and_a_fan_give_triangles_that_face_one_way() {
    for (mode, points) in [(5, STRIP), (6, [0, 1, 3, 2].map(|n| STRIP[n]))] {
        let mut square = Square { points, ..Square::new() };
        square.primitive()["mode"] = mode.into();
        let normal = |Face { corners_m: at, .. }: &Face| (at[1] - at[0]).cross(at[2] - at[0]);
        let normals: Vec<_> = square.faces().iter().map(normal).collect();
        assert_eq!(normals, [Vec3::X; 2], "mode {mode}");
    }
}

#[test]
fn what_the_format_allows_and_the_library_does_not_is_read() {
    let mut square = Square::new();
    square.json["accessors"][0]["count"] = 4.0.into();
    square.json["scenes"] = json!([{"nodes": [0]}, {"name": "An empty scene"}]);
    square.json["animations"] = json!([{"channels": [{"target": {"path": "pointer"}}]}]);
    square.primitive()["attributes"]["_WEAR"] = 1.into();
    assert_eq!(square.faces().len(), 2);
}

#[test]
fn a_buffer_above_the_folder_is_refused() {
    let mut square = Square::new();
    square.json["buffers"][0]["uri"] = "../../points.bin".into();
    square.assert_refused("outside the aircraft's folder");
}

#[test]
fn another_format_is_told_to_be_exported_again() {
    let message = read("body.obj", &Folder::default(), &[]).err().unwrap().to_string();
    assert!(message.contains("export it as glTF 2.0"), "{message}");
    let mut square = Square::new();
    square.json["meshes"] = json!({"wing": {}});
    square.assert_refused("it is glTF 1.0");
}

#[test]
fn a_cycle_of_nodes_is_named() {
    let mut square = Square::new();
    square.json["nodes"] = json!([{"name": "Wing", "children": [1]}, {"children": [0]}]);
    square.assert_refused("node `Wing` is its own ancestor");
}

#[test]
fn counts_past_the_limits_are_refused_before_anything_is_read() {
    let mut square = Square::new();
    square.json["accessors"][0]["count"] = 4_000_000_000u32.into();
    square.assert_refused("over 500000 triangles");
    square.primitive()["indices"] = 1.into();
    square.assert_refused("over 10000000 vertices");
}

#[test]
fn only_an_extension_that_changes_the_geometry_is_refused() {
    let mut square = Square::new();
    for name in ["EXT_texture_webp", "KHR_texture_transform", "KHR_materials_unlit"] {
        square.json["extensionsRequired"] = json!([name]);
        assert_eq!(square.faces().len(), 2);
    }
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"] {
        square.json["extensionsRequired"] = json!([name]);
        square.assert_refused(name);
    }
}

#[test]
fn a_triangle_takes_the_colour_of_its_part_of_a_texture() {
    let mut square = Square::textured(json!({"uri": "../My%20paint.png"}));
    assert_eq!(square.colours(), [RED; 2]);

    let bytes = std::fs::read(square.home.path().join("my paint.png")).unwrap();
    let uri = format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    square.json["images"][0]["uri"] = uri.into();
    let moved = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1.5, 0]}}});
    square.json["materials"][0] =
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": moved}}});
    assert_eq!(square.colours(), [BLUE; 2]);
    assert_eq!(square.read().unwrap().warnings, [""; 0]);
}

#[test]
fn a_texture_that_cannot_be_read_is_named_and_the_model_is_still_drawn() {
    for (image, words) in [
        (json!({"uri": "paint.jpg"}), "`paint.jpg` is left out: it is not a PNG image"),
        (json!({"uri": "../my-paint.png"}), "`my paint.png`"),
        (json!({"name": "Livery", "bufferView": 0}), "`Livery` is left out"),
    ] {
        let model = Square::textured(image).read().unwrap();
        assert!(model.warnings[0].contains(words), "{:?}", model.warnings);
        assert_eq!(model.size_m, Vec3::new(0.0, 1.0, 1.0));
    }
}

#[test]
fn attributes_of_a_type_that_cannot_be_read_cost_only_the_texture() {
    const SIGNED_SHORT: u32 = 5122;
    for (mut square, warnings) in [
        (Square::new(), vec![]),
        (Square::textured(json!({"uri": "../my paint.png"})), vec![NO_COORDINATES]),
    ] {
        square.json["accessors"][1]["componentType"] = SIGNED_SHORT.into();
        square.primitive()["attributes"]["COLOR_0"] = 1.into();
        assert_eq!(square.colours(), [[255; 3]; 2]);
        assert_eq!(square.read().unwrap().warnings, warnings);
    }
}

#[test]
fn a_model_in_millimetres_gets_a_warning() {
    let mut square = Square::new();
    square.json["nodes"][0]["scale"] = json!([9000, 9000, 9000]);
    assert!(square.read().unwrap().warnings[0].contains("export it in metres"));
}

#[test]
fn what_is_blended_or_lets_light_through_is_glass() {
    let faint = json!({"baseColorFactor": [1, 1, 1, 0.3]});
    let clear = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
    for (material, surface) in [
        (json!({"pbrMetallicRoughness": faint}), Surface::OneSided),
        (json!({"pbrMetallicRoughness": faint, "alphaMode": "BLEND"}), Surface::Glass),
        (json!({"doubleSided": true, "alphaMode": "BLEND"}), Surface::TwoSided),
        (json!({"doubleSided": true, "extensions": clear}), Surface::Glass),
    ] {
        let mut square = Square::new();
        square.json["materials"][0] = material;
        assert_eq!(Vec::from_iter(square.read().unwrap().faces.into_keys()), [(None, surface)]);
    }
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joint_and_not_by_its_node() {
    let mut square = Square::new();
    square.json["scenes"][0]["nodes"] = json!([0, 1]);
    square.json["nodes"] =
        json!([{"mesh": 0, "skin": 0, "scale": [100, 100, 100]}, {"scale": [2, 2, 2]}]);
    square.json["skins"] = json!([{"joints": [1]}]);
    assert_eq!(square.read().unwrap().size_m, Vec3::new(0.0, 2.0, 2.0));
}
