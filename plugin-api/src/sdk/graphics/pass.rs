//! One pass over a scene: its buffers, and its draws in order.

use super::flat::{self, Flat};
use super::{Instance, Placement, Scene};
use crate::sdk::Result;
use crate::sdk::gpu::Format::{F32, F32x2, F32x3, F32x4, Snorm8x4, Unorm8x4};
use crate::sdk::gpu::{self, Buffer, Draw, Format, Pipeline, Recipe};

const PRELUDE: &str = include_str!("prelude.wgsl");
/// The length of `scene.own` in the prelude.
const OWN_VECTORS: usize = 8;
/// What lies under a display that has a viewport to itself.
const DARK_GROUND: [u8; 4] = [6, 10, 14, 255];
const PLACEMENT: &[Format] = &[F32x4, F32x4, F32x4, F32x4, Unorm8x4];

/// What a vertex function is given. The structs are in the WGSL prelude.
#[derive(Clone, Copy, Debug)]
pub enum Takes {
    /// `@builtin(vertex_index)` alone, for [`Pass::cover`].
    Nothing,
    /// A `TerrainVertex` and a `Placement`.
    Terrain,
    /// A `Vertex` and a `Placement`.
    Mesh,
}

/// A driver's WGSL, which may use all that `prelude.wgsl` declares.
pub struct Shaders(String);

impl Shaders {
    /// The prelude goes last, so that an error's line is that of the driver's own text.
    pub fn new(wgsl: &str) -> Self {
        Shaders(format!("{wgsl}\n{PRELUDE}"))
    }

    /// From the names of a vertex and a fragment function, a `BLEND_` and `PIPELINE_` flags.
    pub fn pipeline(
        &self,
        takes: Takes,
        entries: [&str; 2],
        blend: u32,
        flags: u32,
    ) -> Result<Pipeline> {
        let (vertex, instance): (&[Format], _) = match takes {
            Takes::Nothing => (&[], &[][..]),
            Takes::Terrain => (&[F32x3, Snorm8x4, Snorm8x4, F32, F32x2], PLACEMENT),
            Takes::Mesh => (&[F32x3, Snorm8x4, Unorm8x4, Unorm8x4, F32, F32x2], PLACEMENT),
        };
        Pipeline::new(Recipe { shader: &self.0, entries, vertex, instance, blend, flags })
    }
}

/// Keep one. For each scene: [`begin`](Pass::begin), add draws, and [`finish`](Pass::finish).
pub struct Pass {
    /// Lines, lamps, smoke and displays, which are drawn last.
    pub flat: Flat,
    flat_pipeline: Pipeline,
    flat_vertices: Buffer,
    flat_indices: Buffer,
    uniforms: Buffer,
    placements: Buffer,
    draws: Vec<Draw>,
}

impl Pass {
    /// Makes its buffers, and the pipeline for [`Flat`].
    pub fn new() -> Result<Self> {
        Ok(Pass {
            flat: Flat::default(),
            flat_pipeline: Pipeline::new(flat::RECIPE)?,
            flat_vertices: Buffer::new()?,
            flat_indices: Buffer::new()?,
            uniforms: Buffer::new()?,
            placements: Buffer::new()?,
            draws: Vec::new(),
        })
    }

    /// Starts a scene. Shaders find up to eight vectors of the driver's `own` in `scene.own`.
    pub fn begin(&mut self, scene: &Scene, own: &[[f32; 4]]) -> Result<()> {
        self.draws.clear();
        self.flat.begin(scene.outlook);
        let mut uniforms = bytemuck::cast_slice(std::slice::from_ref(scene.outlook)).to_vec();
        uniforms.extend(own.iter().chain(std::iter::repeat(&[0.0; 4])).take(OWN_VECTORS));
        self.uniforms.write::<[f32; 4]>(&uniforms)?;
        let placements: Vec<Placement> = scene.instances.iter().map(|i| i.placement).collect();
        self.placements.write(&placements)
    }

    fn draw(&self, pipeline: &Pipeline, count: u32) -> Draw {
        let (pipeline, uniforms) = (pipeline.handle(), self.uniforms.handle());
        Draw { pipeline, uniforms, count, instance_count: 1, ..Draw::default() }
    }

    /// Draws one triangle, for a shader that calls `cover` to fill the viewport.
    pub fn cover(&mut self, pipeline: &Pipeline) {
        self.draws.push(self.draw(pipeline, 3));
    }

    /// Draws the scene's instances that are `wanted`.
    pub fn meshes(
        &mut self,
        scene: &Scene,
        pipeline: &Pipeline,
        wanted: impl Fn(&Instance) -> bool,
    ) {
        for (place, instance) in (0..).zip(scene.instances).filter(|(_, i)| wanted(i)) {
            self.draws.push(Draw {
                vertices: instance.vertices,
                indices: instance.indices,
                instances: self.placements.handle(),
                first_instance: place,
                ..self.draw(pipeline, instance.index_count)
            });
        }
    }

    /// Adds the scene's lines and displays to [`Pass::flat`], and submits it all.
    pub fn finish(&mut self, scene: &Scene) -> Result<()> {
        if !scene.outdoors {
            self.flat.blank(DARK_GROUND);
        }
        scene.lines.iter().for_each(|line| self.flat.line(line));
        scene.fills.iter().for_each(|fill| self.flat.fill(fill));
        scene.strokes.iter().for_each(|stroke| self.flat.stroke(stroke));
        self.flat_vertices.write(&self.flat.vertices)?;
        self.flat_indices.write(&self.flat.indices)?;
        self.draws.push(Draw {
            vertices: self.flat_vertices.handle(),
            indices: self.flat_indices.handle(),
            ..self.draw(&self.flat_pipeline, self.flat.indices.len() as u32)
        });
        gpu::submit(None, &self.draws)
    }
}
