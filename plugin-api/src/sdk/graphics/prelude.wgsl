// What every shader made through `Shaders` may use. The structs are those of `abi::graphics`.

struct Scene {
    right: vec3f,
    width_px: f32,
    down: vec3f,
    height_px: f32,
    forward: vec3f,
    focal_px: f32,
    sun: vec3f,
    altitude_m: f32,
    pole: vec3f,
    height_m: f32,
    visibility_m: f32,
    clouds: f32,
    time_s: f32,
    detail: f32,
    own: array<vec4f, 8>,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct TerrainVertex {
    @location(0) at_m: vec3f,
    @location(1) normal: vec4f,
    @location(2) cover: vec4f,
    @location(3) shore_m: f32,
    @location(4) cell: vec2f,
}

struct Vertex {
    @location(0) at_m: vec3f,
    @location(1) normal: vec4f,
    @location(2) colour: vec4f,
    @location(3) outline: vec4f,
    @location(4) height_m: f32,
    @location(5) pattern: vec2f,
}

struct Placement {
    @location(8) north: vec4f,
    @location(9) east: vec4f,
    @location(10) down: vec4f,
    @location(11) ground: vec4f,
    @location(12) tint: vec4f,
}

// A point of a mesh if `v.w` is 1, or a direction if it is 0, as north, east and down.
fn place(placement: Placement, v: vec4f) -> vec3f {
    return vec3f(dot(placement.north, v), dot(placement.east, v), dot(placement.down, v));
}

// A `MATERIAL_`.
fn material(vertex: Vertex) -> f32 {
    return round(vertex.colour.a * 255.0);
}

// Clip coordinates. Depth is 0.2 m over the distance ahead, times `nearer`: a little more than 1
// lifts what lies on the ground clear of it.
fn project(at_m: vec3f, nearer: f32) -> vec4f {
    let across = vec2f(dot(at_m, scene.right) / scene.width_px, -dot(at_m, scene.down) / scene.height_px);
    return vec4f(across * 2.0 * scene.focal_px, 0.2 * nearer, dot(at_m, scene.forward));
}

struct Cover {
    @builtin(position) clip: vec4f,
    // The way that this part of the picture lies.
    @location(0) ray: vec3f,
}

// A vertex function: a triangle behind everything, over the whole viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Cover {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let across = scene.right * corner.x * scene.width_px - scene.down * corner.y * scene.height_px;
    return Cover(vec4f(corner, 0.0, 1.0), scene.forward + across * 0.5 / scene.focal_px);
}

// The sine of the angle by which the sea's horizon lies below level.
fn horizon_dip() -> f32 {
    let rise = max(scene.altitude_m, 0.0) / 6.371e6;
    return sqrt(rise * (2.0 + rise)) / (1.0 + rise);
}
