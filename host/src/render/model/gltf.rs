//! The triangles and colours of a glTF 2.0 model, in body axes.

mod image;
mod materials;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Node, Primitive, Semantic};
use hardpoint_engine::plugins::Folder;
use hardpoint_files::did_you_mean;
use materials::Materials;
use source::Source;

use super::skin::Face;

const MOST_TRIANGLES: usize = 500_000;
/// Primitives may share their vertices, and each reads them all.
const MOST_VERTICES_READ: usize = 10_000_000;
/// A model whose longest side is outside these was most likely not made in metres.
const LIKELY_SIZES_M: std::ops::Range<f32> = 0.1..200.0;
const NO_COORDINATES: &str =
    "a texture is left out: its mesh has no plain texture coordinates; export them uncompressed";
/// A model's +Z is its front, +Y its top and +X its left.
const TO_BODY: Mat4 = Mat4::from_cols(Vec4::NEG_Y, Vec4::NEG_Z, Vec4::X, Vec4::W);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    OneSided,
    TwoSided,
    Glass,
}

#[derive(Default)]
pub struct Imported {
    /// By the place among the moving nodes of the one that they are under, and by their surface.
    pub faces: BTreeMap<(Option<usize>, Surface), Vec<Face>>,
    /// Its length, span and height.
    pub size_m: Vec3,
    /// What will not look as its maker meant.
    pub warnings: Vec<String>,
}

/// The model of that name in a folder, in which the nodes with the `moving` names are kept apart.
pub fn read(name: &str, folder: &Folder, moving: &[&str]) -> Result<Imported> {
    // The library asserts, where a file's lengths or references disagree.
    catch_unwind(AssertUnwindSafe(|| import(&Source::open(name, folder)?, moving)))
        .unwrap_or_else(|_| bail!("it is damaged: its parts do not fit together"))
}

/// Of a node of the scene.
#[derive(Clone, Copy)]
struct Placing {
    to_body: Mat4,
    /// The moving node that it is, or is under.
    mover: Option<usize>,
}

fn import(source: &Source, moving: &[&str]) -> Result<Imported> {
    let placings = place_nodes(source, moving)?;
    let mut mesher = Mesher {
        source,
        materials: Materials::new(source),
        triangles_left: MOST_TRIANGLES,
        vertices_left: MOST_VERTICES_READ,
        faces: BTreeMap::new(),
    };
    for (node, placing) in source.document.nodes().zip(&placings) {
        let Some((mesh, placing)) = node.mesh().zip(*placing) else { continue };
        let to_body = skin_to_body(source, &node, &placings).unwrap_or(placing.to_body);
        for primitive in mesh.primitives() {
            let added = mesher.add(&primitive, Placing { to_body, ..placing });
            added.with_context(|| format!("at {}", title(&node)))?;
        }
    }
    let Mesher { faces, materials, .. } = mesher;
    let corners_m = faces.values().flatten().flat_map(|face| face.corners_m.iter().copied());
    let ends_m = corners_m.clone().reduce(Vec3::max).zip(corners_m.reduce(Vec3::min));
    let size_m = ends_m.map(|(high_m, low_m)| high_m - low_m).context("it has no triangles")?;

    let mut warnings = Vec::new();
    match &materials.left_out[..] {
        [] => {}
        [only] => warnings.push(only.clone()),
        [first, others @ ..] => warnings.push(format!("{first} (and {} more)", others.len())),
    }
    let longest_m = size_m.max_element();
    if !LIKELY_SIZES_M.contains(&longest_m) {
        warnings.push(format!("it is {longest_m:.3} m across; export it in metres"));
    }
    Ok(Imported { faces, size_m, warnings })
}

fn title(node: &Node) -> String {
    node.name().map_or(format!("node {}", node.index()), |name| format!("node `{name}`"))
}

/// For each node of the file, unless it is not in the scene.
fn place_nodes(source: &Source, moving: &[&str]) -> Result<Vec<Option<Placing>>> {
    let document = &source.document;
    let names = || document.nodes().filter_map(|node| node.name());
    if let Some(node) = moving.iter().find(|wanted| !names().any(|name| name == **wanted)) {
        bail!("it has no node `{node}`{}", did_you_mean(node, names()));
    }
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let root = Placing { to_body: TO_BODY, mover: None };
    let mut open: Vec<_> = scene.context("it has no scene")?.nodes().map(|it| (it, root)).collect();
    let mut placings = vec![None; document.nodes().len()];
    while let Some((node, parent)) = open.pop() {
        let placing = Placing {
            to_body: parent.to_body * Mat4::from_cols_array_2d(&node.transform().matrix()),
            mover: moving.iter().position(|name| Some(*name) == node.name()).or(parent.mover),
        };
        let is_new = placings[node.index()].replace(placing).is_none();
        ensure!(is_new, "{} is its own ancestor, or has two parents", title(&node));
        open.extend(node.children().map(|child| (child, placing)));
    }
    Ok(placings)
}

/// A skinned mesh is placed by its joints, and not by its node. All of it follows the first.
fn skin_to_body(source: &Source, node: &Node, placings: &[Option<Placing>]) -> Option<Mat4> {
    let skin = node.skin()?;
    let joint = placings[skin.joints().next()?.index()]?;
    let unbound = skin.reader(|buffer| source.buffer(buffer)).read_inverse_bind_matrices();
    let unbound = unbound.and_then(|mut matrices| matrices.next());
    Some(joint.to_body * unbound.map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array_2d(&it)))
}

/// Turns primitives into faces, within the limits.
struct Mesher<'a> {
    source: &'a Source<'a>,
    materials: Materials<'a>,
    triangles_left: usize,
    vertices_left: usize,
    faces: BTreeMap<(Option<usize>, Surface), Vec<Face>>,
}

impl Mesher<'_> {
    fn add(&mut self, primitive: &Primitive, Placing { to_body, mover }: Placing) -> Result<()> {
        let triangles = self.triangles(primitive)?;
        if triangles.is_empty() {
            return Ok(());
        }
        let source = self.source;
        let reader = primitive.reader(|buffer| source.buffer(buffer));
        let points =
            reader.read_positions().context("its positions lie past the end of their buffer")?;
        let points_m: Vec<_> = points.map(|point| to_body.transform_point3(point.into())).collect();
        ensure!(points_m.iter().all(|point_m| point_m.is_finite()), "a position is not a number");
        let material = self.materials.get(primitive.material().index())?;
        let has = |semantic, shapes: &[_]| is_readable(primitive.get(&semantic), shapes);
        let has_tints = has(Semantic::Colors(0), &[Dimensions::Vec3, Dimensions::Vec4]);
        let tints = has_tints.then(|| reader.read_colors(0)).flatten().into_iter();
        let tints = tints.flat_map(|tints| tints.into_rgba_f32()).take(points_m.len());
        let tints: Vec<_> = tints.map(Vec4::from).collect();
        let set = material.coordinate_set();
        let places = set.filter(|&set| has(Semantic::TexCoords(set), &[Dimensions::Vec2]));
        let places = places.and_then(|set| reader.read_tex_coords(set)).into_iter();
        let places = places.flat_map(|places| places.into_f32()).take(points_m.len());
        let places: Vec<_> = places.map(Vec2::from).collect();
        if set.is_some() && places.is_empty() {
            self.materials.left_out.push(NO_COORDINATES.into());
        }

        let is_mirrored = to_body.determinant() < 0.0;
        for [first, second, third] in triangles {
            let corners = if is_mirrored { [third, second, first] } else { [first, second, third] };
            let corners_m = pick(&points_m, corners).context("an index has no vertex")?.into();
            let tint = pick(&tints, corners).map_or(Vec4::ONE, |it| it.iter().sum::<Vec4>() / 3.0);
            if let Some((colour, surface)) = material.paint(tint, pick(&places, corners)) {
                self.faces.entry((mover, surface)).or_default().push(Face { corners_m, colour });
            }
        }
        Ok(())
    }

    /// The indices of the corners of each. Points and lines have none.
    fn triangles(&mut self, primitive: &Primitive) -> Result<Vec<[usize; 3]>> {
        let positions = primitive.get(&Semantic::Positions).context("it has no positions")?;
        let is_plain =
            positions.data_type() == DataType::F32 && positions.dimensions() == Dimensions::Vec3;
        ensure!(is_plain, "its positions are not three floats each; export it without compression");
        let corners = primitive.indices().map_or(positions.count(), |indices| indices.count());
        // How many there are, and which corners are those of the nth.
        let (count, corners_of): (usize, fn(usize) -> [usize; 3]) = match primitive.mode() {
            Mode::Triangles => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
            Mode::TriangleStrip => (corners.max(2) - 2, |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
            Mode::TriangleFan => (corners.max(2) - 2, |n| [n + 1, n + 2, 0]),
            _ => (0, |n| [n; 3]),
        };
        // An empty one counts too, since many nodes may each have many.
        self.triangles_left = self.triangles_left.checked_sub(count.max(1)).with_context(|| {
            format!("the model has over {MOST_TRIANGLES} triangles; export it with fewer")
        })?;
        if count == 0 {
            return Ok(Vec::new());
        }
        self.vertices_left =
            self.vertices_left.checked_sub(positions.count()).with_context(|| {
                format!("the model has over {MOST_VERTICES_READ} vertices; export it with fewer")
            })?;
        if primitive.indices().is_none() {
            return Ok((0..count).map(corners_of).collect());
        }
        let indices = primitive.reader(|buffer| self.source.buffer(buffer)).read_indices();
        let indices = indices.context("its indices lie past the end of their buffer")?;
        let indices: Vec<_> = indices.into_u32().collect();
        Ok((0..count).map(|n| corners_of(n).map(|corner| indices[corner] as usize)).collect())
    }
}

/// The library panics on colours or texture coordinates of any other type.
fn is_readable(attribute: Option<Accessor>, shapes: &[Dimensions]) -> bool {
    attribute.is_some_and(|attribute| {
        matches!(attribute.data_type(), DataType::U8 | DataType::U16 | DataType::F32)
            && shapes.contains(&attribute.dimensions())
    })
}

/// What a triangle has at its corners, if all of them have it.
fn pick<T: Copy>(from: &[T], [first, second, third]: [usize; 3]) -> Option<[T; 3]> {
    Some([*from.get(first)?, *from.get(second)?, *from.get(third)?])
}
