//! The triangles and colours of a glTF 2.0 model, in body axes.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use glam::{Mat4, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Glb, Gltf, Semantic};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::graphics::{MATERIAL_GLOSS, MATERIAL_GLOW};
use serde_json::Value;

use super::Files;
use super::skin::Face;
use crate::render::mesh::paint;

const MOST_TRIANGLES: usize = 500_000;
/// The second words of the names of extensions that leave the geometry as it is.
const LOOKS: [&str; 5] = ["texture", "materials", "technique", "techniques", "lights"];
/// A model's +Z is its front, +Y its top and +X its left.
const TO_BODY: Mat4 = Mat4::from_cols(Vec4::NEG_Y, Vec4::NEG_Z, Vec4::X, Vec4::W);

/// As Windows would find it: in any letter case, with either slash.
fn find<'a>(name: &str, files: &Files<'a>) -> Result<&'a [u8]> {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "." => {}
            ".." => ensure!(parts.pop().is_some(), "`{name}` is outside the aircraft's folder"),
            _ => parts.push(part),
        }
    }
    let wanted = &*parts.join("/");
    let exact = files.iter().find(|(name, _)| *name == wanted);
    let found = exact
        .or_else(|| files.iter().find(|(name, _)| name.to_lowercase() == wanted.to_lowercase()));
    let names = files.iter().map(|(name, _)| *name);
    Ok(found
        .with_context(|| {
            format!("the aircraft's folder has no `{name}`{}", did_you_mean(wanted, names))
        })?
        .1)
}

/// The faces under each of the `moving` nodes, and then all the others.
pub fn read(name: &str, files: &Files, moving: &[&str]) -> Result<Vec<Vec<Face>>> {
    let bytes = find(name, files)?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // The library asserts, where a file's lengths or references disagree.
    std::panic::catch_unwind(|| faces(name, bytes, files, moving))
        .unwrap_or_else(|_| bail!("it is damaged: its parts do not fit together"))
}

/// The format lets an integer be written as `1.0`, and the library does not.
fn make_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(entries) => entries.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = json.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *json = (whole as u32).into();
            }
        }
    }
}

/// Textures are left out, since an extension may keep their images where the library cannot look.
fn parse(bytes: &[u8]) -> Result<Gltf> {
    let broken = |error: gltf::Error| anyhow!("it is not a whole glTF 2.0 file: {error}");
    let (json, blob) = match bytes.starts_with(b"glTF") {
        true => Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(broken)?,
        false => (bytes.into(), None),
    };
    let root = serde_json::from_slice(&json).and_then(|mut json| {
        make_integers(&mut json);
        serde_json::from_value(json)
    });
    let mut root: gltf::json::Root = root.map_err(|error| broken(error.into()))?;
    for name in std::mem::take(&mut root.extensions_required) {
        let is_for_looks = name.split('_').nth(1).is_some_and(|topic| LOOKS.contains(&topic));
        ensure!(
            is_for_looks,
            "it needs the extension {name}; export it without that, and with no compression"
        );
    }
    (root.textures, root.images) = Default::default();
    for material in &mut root.materials {
        let surface = &mut material.pbr_metallic_roughness;
        (surface.base_color_texture, surface.metallic_roughness_texture) = (None, None);
        (material.normal_texture, material.occlusion_texture) = (None, None);
        // The factor scales a texture that is mostly black.
        if material.emissive_texture.take().is_some() {
            material.emissive_factor.0 = [0.0; 3];
        }
    }
    Ok(Gltf {
        document: Document::from_json(root).map_err(broken)?,
        blob: blob.map(Cow::into_owned),
    })
}

fn faces(name: &str, bytes: &[u8], files: &Files, moving: &[&str]) -> Result<Vec<Vec<Face>>> {
    let model = parse(bytes)?;
    let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => Ok(model.blob.as_deref().unwrap_or_default().into()),
        gltf::buffer::Source::Uri(uri) => match uri.split_once(";base64,") {
            Some((_, data)) => Ok(base64::prelude::BASE64_STANDARD
                .decode(data)
                .context("a buffer is damaged")?
                .into()),
            None => {
                let file = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                find(&format!("{folder}{file}"), files).map(Cow::from)
            }
        },
    };
    let buffers: Vec<Cow<[u8]>> = model.buffers().map(buffer).collect::<Result<_>>()?;
    let names = || model.nodes().filter_map(|node| node.name());
    if let Some(node) = moving.iter().find(|wanted| !names().any(|name| name == **wanted)) {
        bail!("it has no node `{node}`{}", did_you_mean(node, names()));
    }

    let scene =
        model.default_scene().or_else(|| model.scenes().next()).context("it has no scene")?;
    let mut open: Vec<_> = scene.nodes().map(|node| (node, TO_BODY, moving.len())).collect();
    let mut groups: Vec<Vec<Face>> = (0..=moving.len()).map(|_| Vec::new()).collect();
    let (mut visited, mut room) = (vec![false; model.nodes().len()], MOST_TRIANGLES);
    while let Some((node, parent, group)) = open.pop() {
        let again = std::mem::replace(&mut visited[node.index()], true);
        ensure!(!again, "node {} is its own ancestor, or has two parents", node.index());
        let to_body = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        let group = moving.iter().position(|name| Some(*name) == node.name()).unwrap_or(group);
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            groups[group].extend(triangles(&primitive, &buffers, to_body, &mut room)?);
        }
        open.extend(node.children().map(|child| (child, to_body, group)));
    }
    ensure!(room < MOST_TRIANGLES, "it has no triangles");
    Ok(groups)
}

fn triangles(
    primitive: &gltf::Primitive,
    buffers: &[Cow<[u8]>],
    to_body: Mat4,
    room: &mut usize,
) -> Result<Vec<Face>> {
    // How many more corners each triangle takes, and which are those of the nth.
    let (stride, corners_of): (usize, fn(usize) -> [usize; 3]) = match primitive.mode() {
        Mode::Triangles => (3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
        Mode::TriangleStrip => (1, |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        Mode::TriangleFan => (1, |n| [n + 1, n + 2, 0]),
        _ => return Ok(Vec::new()),
    };
    let count = |corners: usize| corners.saturating_sub(2).div_ceil(stride);
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Vec::new()) };
    let plain =
        positions.data_type() == DataType::F32 && positions.dimensions() == Dimensions::Vec3;
    ensure!(plain, "its positions are not three floats each; export it without compression");
    let corners = primitive.indices().as_ref().map_or(0, Accessor::count).max(positions.count());
    *room = room
        .checked_sub(count(corners))
        .with_context(|| format!("it has over {MOST_TRIANGLES} triangles"))?;

    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let points =
        reader.read_positions().context("its positions lie past the end of their buffer")?;
    let points_m: Vec<_> = points.map(|point| to_body.transform_point3(point.into())).collect();
    ensure!(points_m.iter().all(|point_m| point_m.is_finite()), "a position is not a number");
    let indices: Vec<_> = match primitive.indices() {
        Some(_) => reader
            .read_indices()
            .context("its indices lie past the end of their buffer")?
            .into_u32()
            .collect(),
        None => (0..points_m.len() as u32).collect(),
    };
    ensure!(
        indices.iter().all(|&index| (index as usize) < points_m.len()),
        "an index has no vertex"
    );
    let colours = reader.read_colors(0).map(|colours| colours.into_rgb_f32().take(points_m.len()));
    let colours: Vec<_> = colours.into_iter().flatten().map(Vec3::from).collect();

    let material = primitive.material();
    let (base, glow) = (
        material.pbr_metallic_roughness().base_color_factor(),
        Vec3::from(material.emissive_factor()),
    );
    let (base, kind) = match glow.max_element() > 0.5 {
        true => (glow, MATERIAL_GLOW),
        false => (Vec3::from_slice(&base), MATERIAL_GLOSS),
    };
    let mut faces = Vec::new();
    for corners in (0..count(indices.len())).map(|n| corners_of(n).map(|at| indices[at])) {
        let linear = base * colours.get(corners[0] as usize).unwrap_or(&Vec3::ONE);
        let colour = paint(linear.to_array().map(egui::ecolor::gamma_u8_from_linear_f32), kind);
        let mut corners_m: Vec<_> = corners.iter().map(|&index| points_m[index as usize]).collect();
        if to_body.determinant() < 0.0 {
            corners_m.reverse();
        }
        if material.double_sided() {
            faces.push(Face { corners_m: corners_m.iter().rev().copied().collect(), colour });
        }
        faces.push(Face { corners_m, colour });
    }
    Ok(faces)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const STRIP: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];

    /// A model of four points, in a subfolder, with its buffer at the top.
    fn square(points: [[f32; 3]; 4], edit: impl Fn(&mut Value)) -> Result<Vec<Face>> {
        let mut model = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
            "bufferViews": [{"buffer": 0, "byteLength": 48}],
            "buffers": [{"byteLength": 48, "uri": "./../points.bin"}],
        });
        edit(&mut model);
        let model = model.to_string();
        let files = [("art/a.gltf", model.as_bytes()), ("points.bin", bytemuck::bytes_of(&points))];
        Ok(read("art/a.gltf", &files, &[])?.remove(0))
    }

    #[test]
    fn a_strip_and_a_fan_give_triangles_that_face_one_way() {
        for (mode, points) in [(5, STRIP), (6, [0, 1, 3, 2].map(|n| STRIP[n]))] {
            let faces = square(points, |it| it["meshes"][0]["primitives"][0]["mode"] = mode.into());
            let normal = |Face { corners_m: at, .. }: &Face| (at[1] - at[0]).cross(at[2] - at[0]);
            let normals: Vec<_> = faces.unwrap().iter().map(normal).collect();
            assert_eq!(normals, [Vec3::X; 2], "mode {mode}");
        }
    }

    #[test]
    fn an_integer_may_have_a_decimal_point() {
        assert_eq!(square(STRIP, |it| it["accessors"][0]["count"] = 4.0.into()).unwrap().len(), 2);
    }

    #[test]
    fn a_buffer_above_the_folder_is_refused() {
        let faces = square(STRIP, |it| it["buffers"][0]["uri"] = "../../points.bin".into());
        assert!(faces.err().unwrap().to_string().contains("outside the aircraft's folder"));
    }

    #[test]
    fn only_an_extension_that_changes_the_geometry_is_refused() {
        let needing = |name: &str| {
            square(STRIP, |it| {
                it["extensionsRequired"] = json!([name]);
                it["textures"] = json!([{"extensions": {name: {"source": 0}}}]);
                it["materials"] = json!([{"emissiveTexture": {"index": 0}}]);
            })
        };
        for name in ["EXT_texture_webp", "KHR_texture_transform", "KHR_materials_unlit"] {
            assert_eq!(needing(name).unwrap().len(), 2);
        }
        for name in
            ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"]
        {
            assert!(needing(name).err().unwrap().to_string().contains(name));
        }
    }
}
