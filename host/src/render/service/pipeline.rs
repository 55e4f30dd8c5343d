//! Compiling drivers' shaders, and binding what they read.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use hardpoint_plugin_api::abi::gpu::*;
use wgpu::{BlendComponent, BlendFactor, BlendState, TextureFormat, VertexFormat};

use super::{DEPTH, TEXTURE};
use crate::render::Gpu;

/// Enough for a few drivers. An author's edits would otherwise pile up.
const MOST_KEPT: usize = 64;

/// A [`PipelineSpec`], copied.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spec {
    pub shader: String,
    pub entries: [String; 2],
    /// Of a vertex, and of an instance.
    pub formats: [Vec<u32>; 2],
    pub blend: u32,
    pub flags: u32,
}

pub struct Pipelines {
    pub format: TextureFormat,
    pub samples: u32,
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    no_uniforms: wgpu::Buffer,
    no_texture: wgpu::TextureView,
    sampler: wgpu::Sampler,
    modules: HashMap<String, wgpu::ShaderModule>,
    /// Swapping back to a driver compiles nothing.
    compiled: HashMap<Spec, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: TextureFormat, samples: u32) -> Self {
        let types = [
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry =
            |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        Pipelines {
            format,
            samples,
            gpu: gpu.clone(),
            layout: gpu.device.create_bind_group_layout(&layout),
            no_uniforms: gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage: wgpu::BufferUsages::UNIFORM,
                mapped_at_creation: false,
            }),
            no_texture: gpu.texture([1, 1], TEXTURE, 1, wgpu::TextureUsages::TEXTURE_BINDING),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            modules: HashMap::new(),
            compiled: HashMap::new(),
        }
    }

    pub fn bind(
        &self,
        uniforms: Option<&wgpu::Buffer>,
        texture: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        let resources = [
            uniforms.unwrap_or(&self.no_uniforms).as_entire_binding(),
            wgpu::BindingResource::TextureView(texture.unwrap_or(&self.no_texture)),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let group =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        self.gpu.device.create_bind_group(&group)
    }

    pub fn get(&mut self, spec: Spec) -> Result<wgpu::RenderPipeline> {
        if self.compiled.len().max(self.modules.len()) > MOST_KEPT {
            (self.compiled, self.modules) = Default::default();
        }
        if !self.modules.contains_key(&spec.shader) {
            let source = wgpu::ShaderSource::Wgsl(spec.shader.as_str().into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
            let module =
                self.gpu.checked(|| Ok(self.gpu.device.create_shader_module(descriptor)))?;
            self.modules.insert(spec.shader.clone(), module);
        }
        if !self.compiled.contains_key(&spec) {
            let pipeline = self.gpu.checked(|| self.compile(&spec, &self.modules[&spec.shader]))?;
            self.compiled.insert(spec.clone(), pipeline);
        }
        Ok(self.compiled[&spec].clone())
    }

    fn compile(&self, spec: &Spec, module: &wgpu::ShaderModule) -> Result<wgpu::RenderPipeline> {
        let has = |flag| spec.flags & flag != 0;
        let (format, count) =
            if has(PIPELINE_TO_TEXTURE) { (TEXTURE, 1) } else { (self.format, self.samples) };
        let attributes = [attributes(&spec.formats[0], 0)?, attributes(&spec.formats[1], 8)?];
        let steps = [wgpu::VertexStepMode::Vertex, wgpu::VertexStepMode::Instance];
        let buffers = [0, 1].map(|slot| {
            attributes[slot].last().map(|last| wgpu::VertexBufferLayout {
                array_stride: last.offset + last.format.size(),
                step_mode: steps[slot],
                attributes: &attributes[slot],
            })
        });
        let layout = self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout)],
            ..Default::default()
        });
        Ok(self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&spec.entries[1]),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&spec.entries[0]),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&spec.entries[1]),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: blend(spec.blend)?,
                    ..format.into()
                })],
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: has(PIPELINE_CULL_BACK).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(has(PIPELINE_WRITE_DEPTH)),
                depth_compare: Some(match has(PIPELINE_TEST_DEPTH) {
                    true => wgpu::CompareFunction::GreaterEqual,
                    false => wgpu::CompareFunction::Always,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }
}

fn attributes(formats: &[u32], first_location: u32) -> Result<Vec<wgpu::VertexAttribute>> {
    use VertexFormat::{Float32, Float32x2, Float32x3, Float32x4, Snorm8x4, Unorm8x4};
    ensure!(
        formats.len() <= 8,
        "a vertex or an instance has {} fields; 8 is the most",
        formats.len()
    );
    let mut end = 0;
    let attribute = |(shader_location, &code): (u32, &u32)| {
        let known = [Float32, Float32x2, Float32x3, Float32x4, Unorm8x4, Snorm8x4];
        let Some(&format) = known.get(code as usize) else { bail!("{code} is not a FORMAT_") };
        end += format.size();
        Ok(wgpu::VertexAttribute { format, offset: end - format.size(), shader_location })
    };
    (first_location..).zip(formats).map(attribute).collect()
}

fn blend(code: u32) -> Result<Option<BlendState>> {
    let shade = BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::DstAlpha,
        operation: wgpu::BlendOperation::Add,
    };
    Ok(match code {
        BLEND_NONE => None,
        BLEND_OVER => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        BLEND_SHADE => Some(BlendState { color: shade, alpha: BlendComponent::REPLACE }),
        _ => bail!("{code} is not a BLEND_"),
    })
}
