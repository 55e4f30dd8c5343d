//! Two eyes' pictures in one, for red and cyan glasses.

use super::Gpu;

/// The left eye gets brightness alone, or red things would reach only one eye.
const SHADER: &str = "
@group(0) @binding(0) var left: texture_2d<f32>;
@group(0) @binding(1) var right: texture_2d<f32>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn merge(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let red = dot(textureLoad(left, vec2u(at.xy), 0).rgb, vec3f(0.3, 0.59, 0.11));
    return vec4f(red, textureLoad(right, vec2u(at.xy), 0).gb, 1.0);
}";

pub struct Anaglyph {
    /// The left and the right, to draw to.
    pub eyes: [wgpu::TextureView; 2],
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

impl Anaglyph {
    pub fn new(gpu: &Gpu, target: &wgpu::TextureView) -> Self {
        let (size, format) =
            ([target.texture().width(), target.texture().height()], target.texture().format());
        let eyes =
            [(); 2].map(|()| gpu.texture(size, format, 1, wgpu::TextureUsages::TEXTURE_BINDING));
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module =
            &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let entries = &[0, 1].map(|binding| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(&eyes[binding as usize]),
        });
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        });
        Anaglyph { eyes, pipeline, bindings }
    }

    pub fn fits(&self, target: &wgpu::TextureView) -> bool {
        self.eyes[0].texture().size() == target.texture().size()
    }

    pub fn merge(&self, gpu: &Gpu, target: &wgpu::TextureView) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let onto = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(onto)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
