//! The triangles and colours of a glTF 2.0 model, in body axes.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use glam::{Mat4, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Semantic};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::graphics::{MATERIAL_GLOSS, MATERIAL_GLOW};

use super::Files;
use super::skin::Face;
use crate::render::mesh::paint;

const MOST_TRIANGLES: usize = 500_000;
/// A model's +Z is its front, +Y its top and +X its left.
const TO_BODY: Mat4 = Mat4::from_cols(Vec4::NEG_Y, Vec4::NEG_Z, Vec4::X, Vec4::W);

/// As Windows would find it: in any letter case, with either slash.
fn find<'a>(name: &str, files: &Files<'a>) -> Result<&'a [u8]> {
    let wanted = name.replace('\\', "/");
    let wanted = wanted.trim_start_matches("./");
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

fn faces(name: &str, bytes: &[u8], files: &Files, moving: &[&str]) -> Result<Vec<Vec<Face>>> {
    let model = Gltf::from_slice(bytes)
        .map_err(|error| anyhow::anyhow!("it is not a whole glTF 2.0 file: {error}"))?;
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
    let Some(positions) =
        primitive.get(&Semantic::Positions).filter(|_| primitive.mode() == Mode::Triangles)
    else {
        return Ok(Vec::new());
    };
    let plain =
        positions.data_type() == DataType::F32 && positions.dimensions() == Dimensions::Vec3;
    ensure!(plain, "its positions are not three floats each; export it without compression");
    let corners = primitive.indices().as_ref().map_or(0, Accessor::count).max(positions.count());
    *room = room
        .checked_sub(corners.div_ceil(3))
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
    let (base, kind) = match glow.max_element() > 0.5 && material.emissive_texture().is_none() {
        true => (glow, MATERIAL_GLOW),
        false => (Vec3::from_slice(&base), MATERIAL_GLOSS),
    };
    let mut faces = Vec::new();
    for corners in indices.chunks_exact(3) {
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
