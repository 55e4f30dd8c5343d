
// The ground. Its patterns come from the grid's coordinates, and so are sharp at any distance.
// It has two sets of functions: `land` and `ground` for a GPU, and `plain_` ones for none.

const FOREST = vec3f(0.20, 0.36, 0.21);
const HEDGE = vec3f(0.22, 0.37, 0.20);
const MEAN_FIELD = vec3f(0.52, 0.61, 0.31);
const STREET = vec3f(0.38, 0.38, 0.41);
const ROOF = vec3f(0.70, 0.38, 0.27);
const WALL = vec3f(0.90, 0.87, 0.80);
const ROCK = vec3f(0.52, 0.49, 0.47);
const SNOW = vec3f(0.95, 0.96, 0.98);
const SAND = vec3f(0.88, 0.82, 0.63);
const BEACH_M = 0.55;

fn grass(shore_m: f32) -> vec3f {
    return mix(vec3f(0.45, 0.60, 0.29), vec3f(0.55, 0.56, 0.36), saturate(shore_m / 830.0 - 0.3));
}

fn plots(town: f32) -> vec3f {
    return mix(vec3f(0.48, 0.58, 0.35), vec3f(0.62, 0.60, 0.55), saturate(2.0 * town - 0.8));
}

fn town_glow(town: f32) -> vec3f {
    return vec3f(0.30, 0.17, 0.06) * night() * (0.2 + 0.5 * town);
}

// Rock and snow, each there where it is positive. `normal.w` is how far the land bulges.
fn rock_and_snow(shore_m: f32, normal: vec4f, rugged: f32) -> vec2f {
    let height = shore_m / 1000.0 * (0.3 + 0.7 * rugged);
    let steep = 1.0 + normal.z;
    return vec2f(steep + 0.3 * height - 0.5 + 0.1 * normal.w, height - 1.25 - 1.1 * steep - 0.3 * normal.w);
}

// Hollows see less of the sky.
fn ground_ambient(normal: vec4f) -> vec3f {
    return ambient(normal.xyz) * (1.0 + 0.35 * normal.w);
}

fn water(way: vec3f, shore_m: f32, air: vec3f, ripple: vec2f) -> vec3f {
    let deep = 1.0 - 1.0 / (1.0 - 0.22 * min(shore_m, 0.0));
    let body = mix(vec3f(0.38, 0.72, 0.70), vec3f(0.05, 0.27, 0.47), deep);
    let light = sky_light() + direct_light() * saturate(-toward_light().z);
    let grazing = 1.0 - saturate(way.z);
    let off_sun = (vec3f(way.xy + ripple, -way.z) - toward_light()) * vec3f(1.25, 1.25, 0.4);
    let glint = 1.0 / (1.0 + 70.0 * dot(off_sun, off_sun));
    return mix(body * sqrt(light), mix(zenith(), air, 0.8), 0.7 * grazing * grazing * grazing * grazing)
        + 0.85 * sqrt(direct_light()) * glint * glint * disc_strength();
}

// Fields are the squares of this grid. Whole-number turns keep the period.
fn field_grid(cell: vec2f) -> vec2f {
    return vec2f(3.0 * cell.x + cell.y, 4.0 * cell.y - cell.x) / 32.0;
}

fn crop_colour(crop: vec2f) -> vec3f {
    let green = mix(vec3f(0.37, 0.53, 0.25), vec3f(0.56, 0.66, 0.31), crop.x);
    let ripe = mix(vec3f(0.80, 0.73, 0.40), vec3f(0.62, 0.54, 0.35), crop.x);
    return select(green, ripe, crop.y > 0.7);
}

fn from_lines(at: vec2f) -> vec2f {
    return 0.5 - abs(fract(at) - 0.5);
}

// The triangle of a skewed unit grid that holds a point.
fn facet(at: vec2f) -> vec2f {
    let skewed = vec2f(at.x + 0.5 * at.y, at.y);
    let square = floor(skewed);
    let within = skewed - square;
    return vec2f(2.0 * square.x + step(within.x, within.y), square.y);
}

struct Land {
    @builtin(position) clip: vec4f,
    // And the elevation, or minus the depth.
    @location(0) at_m: vec4f,
    @location(1) normal: vec4f,
    @location(2) cover: vec4f,
    @location(3) haze: vec4f,
    @location(4) cell: vec2f,
}

fn seen(vertex: TerrainVertex, placement: Placement) -> Land {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let normal = vec4f(place(placement, vec4f(vertex.normal.xyz, 0.0)), vertex.normal.w);
    return Land(project(at_m, 1.0), vec4f(at_m, vertex.shore_m), normal, vertex.cover, haze(at_m), vertex.cell);
}

@vertex
fn land(vertex: TerrainVertex, placement: Placement) -> Land {
    return seen(vertex, placement);
}

// From 0 to 1 over the pixel in which a value passes 0.
fn inside(value: f32) -> f32 {
    return saturate(0.5 + value / (fwidth(value) + 1e-5));
}

// How much of a pixel is on a line of a unit grid.
fn lines(at: vec2f, width: f32, pixel: vec2f) -> f32 {
    let cover = saturate(0.5 + (0.5 * width - from_lines(at)) / pixel) * saturate(width / pixel);
    return max(cover.x, cover.y);
}

fn fields(cell: vec2f) -> vec3f {
    var at = field_grid(cell);
    let pixel = fwidth(at);
    at.x += floor(at.y) * 0.375;
    let crop = random(floor(at), 128);
    let rows = select(vec2f(at.x, pixel.x), vec2f(at.y, pixel.y), crop.z > 0.5) * 16.0;
    let furrows = (abs(fract(rows.x) - 0.5) - 0.25) * saturate(1.0 - 2.0 * rows.y);
    let field = crop_colour(crop.xy) * (1.0 + 0.2 * crop.w * furrows);
    let hedged = mix(field, HEDGE, 0.85 * lines(at, 0.035, pixel));
    return mix(hedged, MEAN_FIELD, saturate(2.2 * max(pixel.x, pixel.y) - 0.2));
}

@fragment
fn ground(in: Land) -> @location(0) vec4f {
    let at_m = in.at_m.xyz;
    let shore_m = in.at_m.w;
    let flat_normal = normalize(cross(dpdy(at_m), dpdx(at_m)));
    // The skirts between tiles are walls, and must not look it.
    let faceted = select(0.0, 0.85, dot(flat_normal, in.normal.xyz) > 0.6);
    let normal = vec4f(normalize(mix(in.normal.xyz, flat_normal, faceted)), in.normal.w);
    let pixel = fwidth(in.cell) + 1e-6;
    let blur = max(pixel.x, pixel.y);
    let broad = (random(facet(in.cell), 4096) - 0.5) * saturate(1.3 - 1.6 * blur);
    let fine = (random(facet(in.cell * 8.0), 4096) - 0.5) * saturate(1.0 - 12.0 * blur);

    var colour = mix(grass(shore_m), fields(in.cell), inside(in.cover.y));
    colour = mix(colour, FOREST * (1.0 + 0.3 * broad.x - 0.15 * in.cover.x), inside(in.cover.x));
    let town = inside(in.cover.z);
    let street = lines(0.25 * in.cell, 0.09, 0.25 * pixel);
    colour = mix(colour, mix(plots(in.cover.z), STREET, street), town);
    let bare = saturate(rock_and_snow(shore_m, normal, in.cover.w) * vec2f(22.0, 30.0) + 0.5);
    colour = mix(colour, ROCK * (1.0 + 0.12 * broad.y), bare.x);
    colour = mix(colour, SAND, inside(BEACH_M - shore_m)) * (1.0 + 0.05 * broad.z + 0.07 * fine.x);
    colour = mix(colour, SNOW, bare.y);

    let indirect = ground_ambient(normal);
    let light = indirect + direct_light() * saturate(dot(normal.xyz, toward_light()));
    colour = colour * sqrt(light) + town_glow(in.cover.z) * town * (0.7 + 1.5 * street);
    let waves = water(normalize(at_m), shore_m, in.haze.rgb, 0.11 * broad.xy + 0.09 * fine.zw);
    colour = mix(colour, waves * (1.0 + 0.06 * broad.w + 0.05 * fine.y), inside(-shore_m));
    return vec4f(mix(colour, in.haze.rgb, in.haze.a), shade(indirect, light, in.haze.a));
}

// With no GPU a pixel can afford little, so corners do the lighting and pixels only choose.
struct PlainLand {
    @builtin(position) clip: vec4f,
    // Forest, farm, town and dry land.
    @location(0) cover: vec4f,
    // The grid's coordinates, how plainly its patterns show, and what the haze leaves.
    @location(1) cell: vec4f,
    // What the haze adds.
    @location(2) air: vec3f,
    @location(3) water: vec3f,
    // And what a shadow leaves of it.
    @location(4) @interpolate(flat) light: vec4f,
    // Grass, rock or snow; and how little grows on it.
    @location(5) @interpolate(flat) bare: vec4f,
    // And the share of them that show a roof.
    @location(6) @interpolate(flat) plots: vec4f,
}

@vertex
fn plain_land(vertex: TerrainVertex, placement: Placement) -> PlainLand {
    let land = seen(vertex, placement);
    let distance_m = length(land.at_m.xyz);
    let way = land.at_m.xyz / distance_m;
    let indirect = ground_ambient(land.normal);
    let light = indirect + direct_light() * saturate(dot(land.normal.xyz, toward_light()));
    let bare = rock_and_snow(vertex.shore_m, land.normal, vertex.cover.w);
    let rock = saturate(5.0 * bare.x + 0.4);
    let snow = saturate(8.0 * bare.y + 0.5);
    // How many pixels a cell covers, the short way.
    let cell_px = 24.0 * scene.focal_px / distance_m * abs(dot(way, land.normal.xyz));
    let roofs = clamp(0.3 * distance_m / scene.focal_px - 0.3, 0.0, 0.5);
    return PlainLand(
        land.clip,
        vec4f(vertex.cover.xyz, vertex.shore_m),
        vec4f(vertex.cell, min(cell_px, 40.0), 1.0 - land.haze.a),
        land.haze.rgb * land.haze.a,
        water(way, vertex.shore_m, land.haze.rgb, vec2f(0.0)),
        vec4f(sqrt(light), shade(indirect, light, land.haze.a)),
        vec4f(mix(mix(grass(vertex.shore_m), ROCK, rock), SNOW, snow), max(rock, snow)),
        vec4f(plots(vertex.cover.z) + town_glow(vertex.cover.z) / sqrt(light), roofs),
    );
}

@fragment
fn plain_ground(in: PlainLand) -> @location(0) vec4f {
    let cell = in.cell.xy;
    let cell_px = in.cell.z;
    var at = field_grid(cell);
    at.x += floor(at.y) * 0.375;
    let town = in.cover.z > 0.0;
    let chance = random(floor(select(at, cell, town)), 128).xy;
    let edges = from_lines(select(at, 0.25 * cell, town));
    let on_line = min(edges.x, edges.y) < select(0.018, 0.045, town) && cell_px > 3.0;
    let field = select(MEAN_FIELD, crop_colour(chance), cell_px > 0.2);
    var colour = select(in.bare.rgb, select(field, HEDGE, on_line), in.cover.y > 0.0);
    colour = select(colour, FOREST, in.cover.x > 0.0);
    // Far off, where few houses are drawn, the ground stands in for their roofs.
    let lot = select(in.plots.rgb, mix(ROOF, WALL, chance.x * chance.x), chance.y < in.plots.a);
    colour = select(colour, select(lot, STREET, on_line), town);
    colour = mix(colour, in.bare.rgb, in.bare.a);
    colour = select(colour, SAND, in.cover.w < BEACH_M) * in.light.rgb;
    colour = select(colour, in.water, in.cover.w < 0.0);
    let mottle = (random(facet(2.0 * cell), 4096).x - 0.5) * min(0.012 * cell_px, 0.09);
    return vec4f(colour * (1.0 + mottle) * in.cell.w + in.air, in.light.a);
}
