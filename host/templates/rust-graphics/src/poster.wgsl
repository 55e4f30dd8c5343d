// `scene`, `place`, `project`, `cover` and the vertex structs are in sdk/src/sdk/graphics/prelude.wgsl.
// Places are in metres from the eye, along north, east and down.

const ZENITH = vec3f(0.20, 0.45, 0.75);
const HORIZON = vec3f(0.98, 0.85, 0.68);
const GRASS = vec3f(0.55, 0.72, 0.35);
const FOREST = vec3f(0.22, 0.50, 0.33);
const WATER = vec3f(0.16, 0.48, 0.66);

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) at_m: vec3f,
    @location(1) normal: vec3f,
    // Of a mesh, its colour. Of the terrain, x is positive on dry land and y in forest.
    @location(2) look: vec3f,
}

fn placed(placement: Placement, in_mesh_m: vec3f, normal: vec3f, look: vec3f, nearer: f32) -> Point {
    let at_m = place(placement, vec4f(in_mesh_m, 1.0));
    return Point(project(at_m, nearer), at_m, place(placement, vec4f(normal, 0.0)), look);
}

@vertex
fn land(v: TerrainVertex, placement: Placement) -> Point {
    return placed(placement, v.at_m, v.normal.xyz, vec3f(v.shore_m, v.cover.x, 0.0), 1.0);
}

@vertex
fn mesh(v: Vertex, placement: Placement) -> Point {
    return placed(placement, v.at_m, v.normal.xyz, v.colour.rgb * placement.tint.rgb, 1.0);
}

// Runways lie on the terrain, so they are drawn a little nearer than they are.
@vertex
fn paint(v: Vertex, placement: Placement) -> Point {
    return placed(placement, v.at_m, v.normal.xyz, v.colour.rgb * placement.tint.rgb, 1.05);
}

// Sunlight in a few steps, then haze.
fn lit(point: Point, colour: vec3f) -> vec4f {
    let shades = scene.own[0].x;
    let light = round(max(dot(normalize(point.normal), scene.sun), 0.0) * shades) / shades;
    let haze = 1.0 - exp(-2.0 * length(point.at_m) / scene.visibility_m);
    return vec4f(mix(colour * (0.65 + 0.45 * light), HORIZON, haze), 1.0);
}

@fragment
fn ground(point: Point) -> @location(0) vec4f {
    return lit(point, select(WATER, select(GRASS, FOREST, point.look.y > 0.0), point.look.x > 0.0));
}

@fragment
fn surface(point: Point) -> @location(0) vec4f {
    return lit(point, point.look);
}

@fragment
fn sky(cover: Cover) -> @location(0) vec4f {
    let up = max(-normalize(cover.ray).z, 0.0);
    return vec4f(mix(HORIZON, ZENITH, floor(sqrt(up) * 8.0) / 8.0), 1.0);
}
