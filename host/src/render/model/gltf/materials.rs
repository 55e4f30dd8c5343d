//! The colour of each triangle, from its material, its texture and its corners.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use egui::ecolor::{gamma_u8_from_linear_f32, linear_from_gamma};
use glam::{Affine2, Vec2, Vec3, Vec4, vec2};
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, REPEAT};
use hardpoint_engine::plugins::Folder;
use hardpoint_plugin_api::abi::graphics::{MATERIAL_GLOSS, MATERIAL_GLOW};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Surface;
use super::image::{Image, NOT_PNG};
use super::source::{Source, has_extension, is_data};
use crate::render::mesh::{Paint, paint};

/// As many as sixteen images of 4096 by 4096 have.
const MOST_TEXELS: u64 = 1 << 28;
/// A texture is sampled in this many rows across a triangle.
const SAMPLE_ROWS: u8 = 4;
/// What is blended with less alpha than this is not drawn.
const UNSEEN_ALPHA: f32 = 0.02;
/// What is blended with less alpha than this is glass.
const GLASS_ALPHA: f32 = 0.9;

/// The value at a JSON pointer, or else the format's default.
fn field<T: DeserializeOwned>(json: &Value, pointer: &str, default: T) -> Result<T> {
    let value = json.pointer(pointer).map(T::deserialize).transpose();
    Ok(value.with_context(|| format!("its {pointer} is wrong"))?.unwrap_or(default))
}

struct Texture {
    image: Rc<Image>,
    coordinate_set: u32,
    mapping: Affine2,
    /// Across and down.
    wraps: [u32; 2],
}

impl Texture {
    /// Its mean over a triangle, which is linear.
    fn over(&self, corners: [Vec2; 3]) -> Vec4 {
        let [first, second, third] = corners.map(|corner| self.mapping.transform_point2(corner));
        let wrapped = |place: f32, wrap| match wrap {
            CLAMP_TO_EDGE => place,
            MIRRORED_REPEAT => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
            _ => place.rem_euclid(1.0),
        };
        let sample = |(row, column): (u8, u8)| {
            let share = (vec2(row.into(), column.into()) + 1.0 / 3.0) / f32::from(SAMPLE_ROWS);
            let place = first + (second - first) * share.x + (third - first) * share.y;
            self.image.at(vec2(wrapped(place.x, self.wraps[0]), wrapped(place.y, self.wraps[1])))
        };
        let lattice =
            (0..SAMPLE_ROWS).flat_map(|row| (0..SAMPLE_ROWS - row).map(move |n| (row, n)));
        let mean = lattice.clone().map(sample).sum::<Vec4>() / lattice.count() as f32;
        mean.truncate().map(linear_from_gamma).extend(mean.w)
    }
}

enum Alpha {
    Ignored,
    /// With less than this there is a hole.
    Cutoff(f32),
    Blended,
}

pub struct Material {
    /// Linear, with its alpha.
    colour: Vec4,
    /// Its own light, if that is what is seen.
    glow: Option<Vec3>,
    texture: Option<Texture>,
    alpha: Alpha,
    surface: Surface,
}

impl Material {
    /// Which of a primitive's sets of texture coordinates it uses, if it has a texture.
    pub fn coordinate_set(&self) -> Option<u32> {
        self.texture.as_ref().map(|texture| texture.coordinate_set)
    }

    /// For a triangle with that mean colour at its corners. None if it cannot be seen.
    pub fn paint(&self, tint: Vec4, coordinates: Option<[Vec2; 3]>) -> Option<(Paint, Surface)> {
        let texel = self.texture.as_ref().zip(coordinates).map(|(texture, at)| texture.over(at));
        let colour = self.colour * tint * texel.unwrap_or(Vec4::ONE);
        let surface = match self.alpha {
            Alpha::Cutoff(least) if colour.w < least => return None,
            Alpha::Blended if colour.w < UNSEEN_ALPHA => return None,
            Alpha::Blended if colour.w < GLASS_ALPHA => Surface::Glass,
            _ => self.surface,
        };
        let (linear, kind) = match self.glow {
            Some(glow) => (glow, MATERIAL_GLOW),
            None => (colour.truncate(), MATERIAL_GLOSS),
        };
        Some((paint(linear.to_array().map(gamma_u8_from_linear_f32), kind), surface))
    }
}

/// Reads each material and image once, when it is first wanted.
pub struct Materials<'a> {
    source: &'a Source<'a>,
    materials: HashMap<Option<usize>, Rc<Material>>,
    images: HashMap<Option<usize>, Option<Rc<Image>>>,
    /// The PNG files of the aircraft's folder.
    pictures: Option<Folder>,
    texels_left: u64,
    /// Why each texture that was left out was.
    pub left_out: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(source: &'a Source) -> Self {
        let (materials, images, left_out) = Default::default();
        Materials { source, materials, images, pictures: None, texels_left: MOST_TEXELS, left_out }
    }

    /// With no index, the format's default.
    pub fn get(&mut self, index: Option<usize>) -> Result<Rc<Material>> {
        if !self.materials.contains_key(&index) {
            let json = index.map_or(&Value::Null, |index| &self.source.looks["materials"][index]);
            let material = self.read(json);
            let material = material.with_context(|| format!("material {}", index.unwrap_or(0)))?;
            self.materials.insert(index, material.into());
        }
        Ok(self.materials[&index].clone())
    }

    fn read(&mut self, json: &Value) -> Result<Material> {
        let older = json.pointer("/extensions/KHR_materials_pbrSpecularGlossiness");
        let (base, factor, texture) = match older {
            Some(older) => (older, "/diffuseFactor", "diffuseTexture"),
            None => (&json["pbrMetallicRoughness"], "/baseColorFactor", "baseColorTexture"),
        };
        let glow = Vec3::from(field(json, "/emissiveFactor", [0.0; 3])?);
        // With a texture, the factor scales an image that is mostly black.
        let glows = glow.max_element() > 0.5 && json["emissiveTexture"].is_null();
        let clear = field(json, "/extensions/KHR_materials_transmission/transmissionFactor", 0.0)?;
        Ok(Material {
            colour: field(base, factor, [1.0; 4])?.into(),
            glow: glows.then_some(glow),
            texture: self.texture(&base[texture])?,
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Cutoff(field(json, "/alphaCutoff", 0.5)?),
                Some("BLEND") => Alpha::Blended,
                _ => Alpha::Ignored,
            },
            surface: match field(json, "/doubleSided", false)? {
                _ if clear > 0.5 => Surface::Glass,
                true => Surface::TwoSided,
                false => Surface::OneSided,
            },
        })
    }

    /// From a material's reference to it.
    fn texture(&mut self, reference: &Value) -> Result<Option<Texture>> {
        let Some(index) = field::<Option<usize>>(reference, "/index", None)? else {
            return Ok(None);
        };
        let looks = &self.source.looks;
        let texture = &looks["textures"][index];
        let sampler = field::<Option<usize>>(texture, "/sampler", None)?;
        let sampler = sampler.map_or(&Value::Null, |index| &looks["samplers"][index]);
        let wraps = [field(sampler, "/wrapS", REPEAT)?, field(sampler, "/wrapT", REPEAT)?];
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let mapping = Affine2::from_scale_angle_translation(
            field(moved, "/scale", [1.0; 2])?.into(),
            -field(moved, "/rotation", 0.0)?,
            field(moved, "/offset", [0.0; 2])?.into(),
        );
        let coordinate_set = field(reference, "/texCoord", 0)?;
        let image = self.image(field(texture, "/source", None)?);
        Ok(image.map(|image| Texture { image, coordinate_set, mapping, wraps }))
    }

    /// A texture has no index of an image when an extension holds it in another format.
    fn image(&mut self, index: Option<usize>) -> Option<Rc<Image>> {
        if !self.images.contains_key(&index) {
            let json = index.map_or(&Value::Null, |index| &self.source.looks["images"][index]);
            let image = self.decode(json).map_err(|error| {
                let file = json["uri"].as_str().filter(|uri| !is_data(uri));
                let name = file.or(json["name"].as_str());
                let name = name.map_or("a texture".into(), |name| format!("the texture `{name}`"));
                self.left_out.push(format!("{name} is left out: {error:#}"));
            });
            self.images.insert(index, image.ok().map(Rc::new));
        }
        self.images[&index].clone()
    }

    fn decode(&mut self, json: &Value) -> Result<Image> {
        let source = self.source;
        let bytes = match (json["uri"].as_str(), field(json, "/bufferView", None)?) {
            (Some(uri), _) if is_data(uri) => source.fetch(uri, source.folder)?,
            (Some(uri), _) => {
                ensure!(has_extension(uri, "png"), NOT_PNG);
                let pictures = self.pictures.take().map_or_else(|| source.folder.pictures(), Ok)?;
                source.fetch(uri, self.pictures.insert(pictures))?
            }
            (None, Some(index)) => {
                let view = source.document.views().nth(index);
                let bytes = view.and_then(|view| {
                    source.buffer(view.buffer())?.get(view.offset()..)?.get(..view.length())
                });
                bytes.context("it lies past the end of its buffer")?.into()
            }
            (None, None) => Default::default(),
        };
        Image::decode(&bytes, &mut self.texels_left)
    }
}
