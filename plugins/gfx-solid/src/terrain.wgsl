
// The ground. Its patterns come from the grid's coordinates, and so are sharp at any distance.

struct Land {
    @builtin(position) clip: vec4f,
    // And the elevation, or minus the depth.
    @location(0) at_m: vec4f,
    @location(1) normal: vec4f,
    @location(2) cover: vec4f,
    @location(3) haze: vec4f,
    @location(4) cell: vec2f,
}

@vertex
fn land(vertex: TerrainVertex, placement: Placement) -> Land {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let normal = vec4f(place(placement, vec4f(vertex.normal.xyz, 0.0)), vertex.normal.w);
    return Land(project(at_m, 1.0), vec4f(at_m, vertex.shore_m), normal, vertex.cover, haze(at_m), vertex.cell);
}

// From 0 to 1 over the pixel in which a value passes 0.
fn inside(value: f32) -> f32 {
    return saturate(0.5 + value / (fwidth(value) + 1e-5));
}

// How much of a pixel is on a line of a unit grid.
fn lines(at: vec2f, width: f32, pixel: vec2f) -> f32 {
    let from_line = 0.5 - abs(fract(at) - 0.5);
    let cover = saturate(0.5 + (0.5 * width - from_line) / pixel) * saturate(width / pixel);
    return max(cover.x, cover.y);
}

// Random numbers for the triangle of a skewed unit grid that holds a point.
fn facet(at: vec2f, period: i32) -> vec4f {
    let skewed = vec2f(at.x + 0.5 * at.y, at.y);
    let square = floor(skewed);
    let within = skewed - square;
    return random(vec2f(2.0 * square.x + step(within.x, within.y), square.y), period) - 0.5;
}

fn fields(cell: vec2f) -> vec3f {
    // Whole-number turns and waves keep the period.
    let bent = cell + 7.0 * abs(fract(cell.yx / 64.0) - 0.5);
    var at = vec2f(3.0 * bent.x + bent.y, 4.0 * bent.y - bent.x) / 32.0;
    let pixel = fwidth(at);
    at.x += floor(at.y) * 0.375;
    let crop = random(floor(at), 16 * 8);
    let green = mix(vec3f(0.37, 0.53, 0.25), vec3f(0.56, 0.66, 0.31), crop.x);
    let ripe = mix(vec3f(0.80, 0.73, 0.40), vec3f(0.60, 0.50, 0.34), crop.x * crop.x);
    let rows = select(vec2f(at.x, pixel.x), vec2f(at.y, pixel.y), crop.z > 0.5) * 16.0;
    let furrows = (abs(fract(rows.x) - 0.5) - 0.25) * saturate(1.0 - 2.0 * rows.y);
    let field = select(green, ripe, crop.y > 0.7) * (1.0 + 0.2 * crop.w * furrows);
    let hedged = mix(field, vec3f(0.22, 0.37, 0.20), 0.85 * lines(at, 0.035, pixel));
    return mix(hedged, vec3f(0.52, 0.61, 0.31), saturate(1.6 * max(pixel.x, pixel.y) - 0.5));
}

@fragment
fn ground(in: Land) -> @location(0) vec4f {
    let at_m = in.at_m.xyz;
    let shore_m = in.at_m.w;
    let flat_normal = normalize(cross(dpdy(at_m), dpdx(at_m)));
    // The skirts between tiles are walls, and must not look it.
    let faceted = select(0.0, 0.7, dot(flat_normal, in.normal.xyz) > 0.6);
    let normal = normalize(mix(in.normal.xyz, flat_normal, faceted));
    let pixel = fwidth(in.cell) + 1e-6;
    let blur = max(pixel.x, pixel.y);
    let broad = facet(in.cell, 4096) * saturate(1.3 - 1.6 * blur);
    let fine = facet(in.cell * 8.0, 4096) * saturate(1.0 - 12.0 * blur);

    let height = shore_m / 1000.0;
    var colour = mix(vec3f(0.45, 0.60, 0.29), vec3f(0.55, 0.56, 0.36), saturate(1.2 * height - 0.3));
    colour = mix(colour, fields(in.cell), inside(in.cover.y));
    let forest = inside(in.cover.x);
    colour = mix(colour, vec3f(0.20, 0.36, 0.21) * (1.0 + 0.3 * broad.x - 0.15 * in.cover.x), forest);
    let town = inside(in.cover.z);
    let street = lines(0.25 * in.cell, 0.09, 0.25 * pixel);
    let plots = mix(vec3f(0.48, 0.58, 0.35), vec3f(0.62, 0.60, 0.55), saturate(1.6 * in.cover.z - 0.5 + 0.3 * blur));
    colour = mix(colour, mix(plots, vec3f(0.38, 0.38, 0.41), street), town);
    let steep = 1.0 + normal.z;
    let rock = saturate(9.0 * (steep + 0.3 * height - 0.47 + 0.1 * in.normal.w));
    colour = mix(colour, vec3f(0.53, 0.50, 0.48) * (1.0 + 0.12 * broad.y), rock);
    colour *= 1.0 + 0.05 * broad.z + 0.07 * fine.x;
    let snow = saturate(14.0 * (height - 1.33 - 1.1 * steep - 0.35 * in.normal.w) + 1.5);
    colour = mix(colour, vec3f(0.95, 0.96, 0.98), snow);
    colour = mix(colour, vec3f(0.85, 0.79, 0.60), inside(0.9 - shore_m));

    // Hollows see less of the sky.
    let indirect = ambient(normal) * (1.0 + 0.35 * in.normal.w);
    let light = indirect + direct_light() * saturate(dot(normal, toward_light()));
    colour *= sqrt(light);
    colour += vec3f(0.30, 0.17, 0.06) * night() * town * (0.12 + 0.6 * street + 0.3 * in.cover.z + saturate(0.2 * blur));

    let way = normalize(at_m);
    let deep = 1.0 - 1.0 / (1.0 - 0.22 * min(shore_m, 0.0));
    let body = mix(vec3f(0.38, 0.72, 0.70), vec3f(0.05, 0.27, 0.47), deep) * (1.0 + 0.07 * broad.w + 0.05 * fine.y);
    let grazing = 1.0 - saturate(way.z);
    let mirror = 0.6 * grazing * grazing * grazing * grazing;
    let ripple = vec3f(0.11 * broad.xy + 0.09 * fine.zw, 0.0);
    let off_sun = (vec3f(way.xy, -way.z) + ripple - toward_light()) * vec3f(1.0, 1.0, 0.45);
    let glint = 1.0 / (1.0 + 70.0 * dot(off_sun, off_sun));
    let water = mix(body * sqrt(light), mix(zenith(), in.haze.rgb, 0.6), mirror)
        + sqrt(direct_light()) * glint * glint * disc_strength();
    colour = mix(colour, water, inside(-shore_m));
    return vec4f(mix(colour, in.haze.rgb, in.haze.a), shade(indirect, light, in.haze.a));
}
