//! The service as a C table, and the call to a driver.

use std::cell::RefCell;

use anyhow::Result;
use hardpoint_engine::Engine;
use hardpoint_engine::plugins::linker;
use hardpoint_plugin_api::abi::gpu::{Draw, GPU, GpuService, PipelineSpec};
use hardpoint_plugin_api::abi::graphics::Scene;
use hardpoint_plugin_api::abi::{Bytes, FAILED, OK, Status};
use hardpoint_plugin_api::sdk::ffi::slice;

use super::pipeline::Spec;
use super::{Resource, Service};

/// Its calls fail while there is no renderer.
static TABLE: GpuService = GpuService {
    size: size_of::<GpuService>() as u32,
    create_buffer,
    write_buffer,
    create_texture,
    write_texture,
    create_pipeline,
    submit_pass,
    destroy,
    last_error,
};

thread_local! {
    static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn export() {
    linker::export_service(GPU, &TABLE);
}

/// Has the graphics driver draw in a part of the frame, and says whether it did.
pub fn draw(engine: &mut Engine, scene: &Scene, viewport_px: [u32; 4]) -> Result<bool> {
    super::with(|service| service.viewport = Some(viewport_px));
    let drawn = engine.call_graphics(|table, instance, state| {
        // SAFETY: the instance and state are this table's, and the scene outlives the call.
        table.draw.map_or(OK, |draw| unsafe { draw(instance, state, scene) })
    });
    super::with(|service| service.viewport = None);
    drawn
}

fn call<T>(work: impl FnOnce(&mut Service) -> Result<T>) -> Option<T> {
    let result = super::with(|service| service.gpu.clone().checked(|| work(service)));
    let result = result.unwrap_or_else(|| Err(anyhow::anyhow!("no graphics device is open")));
    result.map_err(|error| LAST_ERROR.set(error.to_string())).ok()
}

fn act(work: impl FnOnce(&mut Service) -> Result<()>) -> Status {
    call(work).map_or(FAILED, |()| OK)
}

fn create(make: impl FnOnce(&mut Service) -> Result<Resource>) -> u64 {
    let Some(owner) = linker::with_scene(|scene| scene.driver) else { return 0 };
    call(|service| make(service).map(|made| service.insert(owner, made))).unwrap_or(0)
}

extern "C" fn create_buffer() -> u64 {
    create(|service| Ok(service.new_buffer(256)))
}

unsafe extern "C" fn write_buffer(buffer: u64, content: Bytes) -> Status {
    // SAFETY: the driver lends the content until this returns.
    act(|service| service.write_buffer(buffer, unsafe { content.as_slice() }))
}

extern "C" fn create_texture(width: u32, height: u32) -> u64 {
    create(|service| Ok(service.new_texture([width, height])))
}

unsafe extern "C" fn write_texture(texture: u64, content: Bytes) -> Status {
    // SAFETY: the driver lends the content until this returns.
    act(|service| service.write_texture(texture, unsafe { content.as_slice() }))
}

unsafe extern "C" fn create_pipeline(spec: *const PipelineSpec) -> u64 {
    // SAFETY: the driver lends the spec, and all that it points to, until this returns.
    let spec = unsafe {
        let spec = &*spec;
        Spec {
            shader: spec.shader.as_text().into(),
            entries: [spec.vertex_entry, spec.fragment_entry].map(|name| name.as_text().into()),
            formats: [
                slice(spec.vertex_formats, spec.vertex_format_count).into(),
                slice(spec.instance_formats, spec.instance_format_count).into(),
            ],
            blend: spec.blend,
            flags: spec.flags,
        }
    };
    create(|service| service.pipelines.get(spec).map(Resource::Pipeline))
}

unsafe extern "C" fn submit_pass(target: u64, draws: *const Draw, draw_count: usize) -> Status {
    // SAFETY: the driver lends the draws until this returns.
    act(|service| service.submit_pass(target, unsafe { slice(draws, draw_count) }))
}

extern "C" fn destroy(handle: u64) {
    call(|service| {
        service.destroy(handle);
        Ok(())
    });
}

extern "C" fn last_error() -> Bytes {
    LAST_ERROR.with_borrow(Bytes::lend)
}
