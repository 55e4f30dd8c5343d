// Faces are dark and hide what is behind them. The lines on them are found for each pixel, from
// its distance to the nearest, so they are smooth and cost no geometry.

const GLOW = 3.0;
const CLOUD = 4.0;

fn zenith() -> vec3f { return scene.own[0].rgb; }
fn horizon() -> vec3f { return scene.own[1].rgb; }

// How much of a pixel a line covers that is this far from it.
fn line_at(distance_px: f32) -> f32 {
    return saturate(1.15 - distance_px);
}

// What distance and haze leave of a line.
fn clearness(at_m: vec3f) -> f32 {
    return exp(-2.6 * length(at_m) / (scene.visibility_m + 6.0 * max(scene.altitude_m, 0.0)));
}

@fragment
fn sky(in: Cover) -> @location(0) vec4f {
    let way = normalize(in.ray);
    let rise = horizon_dip() - way.z;
    var colour = mix(zenith(), horizon(), 1.0 / (1.0 + abs(rise) * select(40.0, 9.0 + 30.0 * rise, rise > 0.0)));
    // Rules parallel to the horizon, closer together near it.
    let rule = 7.0 * sqrt(abs(rise));
    let ruled = line_at(abs(fract(rule + 0.5) - 0.5) / fwidth(rule));
    colour += (horizon() + 0.1) * 0.2 * ruled;
    colour += vec3f(0.25, 0.6, 0.7) * line_at(abs(rise - 1.0 / scene.focal_px) * scene.focal_px);
    let off_sun = distance(way, scene.sun);
    let ring = line_at(0.8 * abs(off_sun - 0.03) * scene.focal_px) + 0.3 / (1.0 + 500.0 * off_sun * off_sun);
    return vec4f(colour + vec3f(1.0, 0.72, 0.3) * ring * step(0.0, rise), 1.0);
}

struct Land {
    @builtin(position) clip: vec4f,
    // The grid's coordinates; the elevation, or minus the depth; and the grid's level.
    @location(0) place: vec4f,
    // And what is left of its lines.
    @location(1) fill: vec4f,
    @location(2) @interpolate(flat) ink: vec3f,
}

@vertex
fn land(vertex: TerrainVertex, placement: Placement) -> Land {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let normal = place(placement, vec4f(vertex.normal.xyz, 0.0));
    let clear = clearness(at_m);
    let height = saturate(vertex.shore_m / 1700.0);
    let low = mix(vec3f(0.12, 0.85, 0.55), vec3f(0.95, 0.65, 0.25), saturate(5.0 * vertex.cover.z));
    var ink = mix(low, vec3f(0.25, 0.7, 1.0), saturate(2.5 * height));
    ink = mix(ink, vec3f(0.95, 0.85, 1.0), saturate(2.0 * height - 0.8));
    // Slopes are lit from the south-west at every hour, as on a chart.
    let relief = saturate(0.45 - 0.9 * normal.x - 0.9 * normal.y);
    let fill = vec3f(0.005, 0.02, 0.035) + ink * (0.02 + 0.11 * relief) * (1.0 - 0.5 * saturate(4.0 * vertex.cover.x));
    let level = clamp(0.5 * log2(length(at_m) / scene.focal_px * 2.2), -1.0, 4.0);
    let place = vec4f(vertex.cell, vertex.shore_m, level);
    return Land(project(at_m, 1.0), place, vec4f(mix(0.6 * horizon(), fill, clear), clear), 0.68 * ink);
}

// A unit grid, whose lines fade where they crowd.
fn rules(at: vec2f, spacing_px: vec2f) -> f32 {
    let cover = min(1.1 - abs(fract(at) - 0.5) * spacing_px, 0.12 * spacing_px - 0.25);
    return saturate(max(cover.x, cover.y));
}

@fragment
fn grid(in: Land) -> @location(0) vec4f {
    // Each grid is four times as fine as the last, and fades in as it is neared. This is 4 to the
    // power of minus the level, made from its exponent's bits.
    let level = floor(in.place.w);
    let scale = bitcast<f32>((127 - 2 * i32(level)) << 23u);
    let across = abs(dpdx(in.place.xyz));
    let down = abs(dpdy(in.place.xyz));
    let px_per_unit = 1.0 / (max(across, down) + 0.35 * min(across, down) + 1e-6);
    let at = in.place.xy * scale;
    let spacing_px = px_per_unit.xy / scale;
    let lines = max(rules(0.25 * at + 0.5, 4.0 * spacing_px), rules(at + 0.5, spacing_px) * (1.0 + level - in.place.w));
    let coast = line_at(0.8 * abs(in.place.z) * px_per_unit.z);
    let wet = in.place.z < 0.0;
    let ink = select(in.ink, vec3f(0.1, 0.26, 0.7), wet) * lines + vec3f(0.3, 0.8, 1.0) * coast;
    return vec4f(in.fill.rgb + (ink + select(vec3f(0.0), vec3f(0.0, -0.025, 0.06), wet)) * in.fill.a, 1.0);
}

struct Blank {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec3f,
}

// Pavement, and the shadows of aircraft straight under them.
@vertex
fn flattened(vertex: Vertex, placement: Placement) -> Blank {
    let above_m = place(placement, vec4f(vertex.at_m, 1.0));
    let at_m = above_m - placement.ground.xyz * dot(placement.ground, vec4f(above_m, 1.0));
    let colour = select(vec3f(0.06, 0.08, 0.12), vec3f(0.0), placement.ground.z != 0.0);
    return Blank(project(at_m, 1.03), mix(0.6 * horizon(), colour, clearness(at_m)));
}

@fragment
fn blank(in: Blank) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0);
}

struct Face {
    @builtin(position) clip: vec4f,
    @location(0) outline: vec4f,
    @location(1) @interpolate(flat) fill: vec3f,
    @location(2) @interpolate(flat) ink: vec3f,
}

@vertex
fn face(vertex: Vertex, placement: Placement) -> Face {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let normal = normalize(place(placement, vec4f(vertex.normal.xyz, 0.0)));
    let paint = vertex.colour.rgb;
    let clear = clearness(at_m);
    var ink = paint / max(paint.r, max(paint.g, paint.b) + 0.02);
    // What is green is a tree.
    ink = select(ink * vec3f(0.95, 0.75, 0.45), vec3f(0.08, 0.55, 0.3), paint.g > 1.2 * max(paint.r, paint.b));
    var fill = vec3f(0.01, 0.02, 0.05) + paint * (0.09 - 0.06 * normal.z);
    fill = select(fill, 0.6 * paint, material(vertex) == GLOW);
    if material(vertex) == CLOUD {
        ink = vec3f(0.16, 0.24, 0.38);
        fill = mix(zenith(), horizon(), 0.35 - 0.15 * normal.z);
    }
    return Face(project(at_m, 1.0), vertex.outline, mix(0.6 * horizon(), fill, clear), ink * clear);
}

@fragment
fn outlined(in: Face) -> @location(0) vec4f {
    let pixel = fwidth(in.outline) + 1e-6;
    let from_edges_px = in.outline / pixel;
    let nearest_px = min(min(from_edges_px.x, from_edges_px.y), min(from_edges_px.z, from_edges_px.w));
    // A face a few pixels across is all edge, and would glare.
    let strength = clamp(1.1 - 2.0 * max(pixel.x, pixel.y), 0.4, 1.0);
    return vec4f(in.fill + in.ink * saturate(1.1 - nearest_px) * strength, 1.0);
}
