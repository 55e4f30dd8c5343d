
// All that is not terrain. It is lit at its corners, which costs little with no GPU.

const GLOSS = 1.0;
const WINDOWS = 2.0;
const GLOW = 3.0;
const CLOUD = 4.0;
// Brings what lies on the ground clear of it, where the terrain is drawn coarsely too.
const ON_TOP = 1.03;

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

fn illuminate(vertex: Vertex, placement: Placement, at_m: vec3f) -> vec3f {
    let normal = normalize(place(placement, vec4f(vertex.normal.xyz, 0.0)));
    let kind = material(vertex);
    let facing = dot(normal, toward_light());
    // Aircraft get more than their share, to be flown by from any side and at any hour.
    let indirect = ambient(normal) + select(0.0, 0.06 + 0.14 * (1.0 - night()), kind == GLOSS);
    let cloudy = sky_light() * (1.0 - 0.1 * normal.z) + direct_light() * (0.47 + 0.3 * facing - 0.08 * normal.z);
    let light = select(indirect + direct_light() * saturate(facing), cloudy, kind == CLOUD);
    let paint = vertex.colour.rgb * placement.tint.rgb;
    let highlight = pow(saturate(dot(normal, normalize(toward_light() - normalize(at_m)))), 24.0);
    let colour = paint * sqrt(light) + direct_light() * select(0.0, 0.3 * highlight, kind == GLOSS);
    return select(colour, paint, kind == GLOW);
}

// Paint is matt and lies level, which makes this quick to compile.
@vertex
fn painted(vertex: Vertex, placement: Placement) -> Plain {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let air = haze(at_m);
    let light = sky_light() + direct_light() * saturate(-toward_light().z);
    let colour = mix(vertex.colour.rgb * sqrt(light), air.rgb, air.a);
    return Plain(project(at_m, ON_TOP), vec4f(colour, shade(sky_light(), light, air.a)));
}

@vertex
fn ghostly(vertex: Vertex, placement: Placement) -> Plain {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    return Plain(project(at_m, 1.0), vec4f(illuminate(vertex, placement, at_m), 1.0) * placement.tint.a);
}

@fragment
fn plain(in: Plain) -> @location(0) vec4f {
    return in.colour;
}

@vertex
fn flattened(vertex: Vertex, placement: Placement) -> @builtin(position) vec4f {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let height_m = vertex.height_m + dot(placement.ground, vec4f(at_m, 1.0));
    let up = select(vec3f(0.0, 0.0, -1.0), placement.ground.xyz, placement.ground.z != 0.0);
    let rise = dot(scene.sun, up);
    let away = (up * rise - scene.sun) / max(rise, 0.14);
    return project(at_m - up * height_m + away * max(height_m, 0.0), ON_TOP);
}

@fragment
fn shadow() -> @location(0) vec4f {
    return vec4f(1.0);
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
    // The count of windows, and how plainly they show.
    @location(1) windows: vec3f,
}

@vertex
fn lit(vertex: Vertex, placement: Placement) -> Surface {
    let at_m = place(placement, vec4f(vertex.at_m, 1.0));
    let air = haze(at_m);
    let windows = vec3f(vertex.pattern, select(0.0, 1.0 - air.a, material(vertex) == WINDOWS));
    let colour = mix(illuminate(vertex, placement, at_m), air.rgb, air.a);
    return Surface(project(at_m, 1.0), colour, windows);
}

@fragment
fn surface(in: Surface) -> @location(0) vec4f {
    let at = in.windows.xy;
    let pixel = fwidth(at) + 1e-5;
    let across = saturate(0.5 + (0.24 - abs(fract(at) - 0.5)) / pixel);
    let blur = saturate(2.0 * max(pixel.x, pixel.y) - 0.7);
    let pane = mix(across.x * across.y, 0.2, blur) * in.windows.z;
    let lamp = night() * mix(step(random(floor(at), 256).x, 0.45), 0.6, blur);
    let glass = mix(in.colour * vec3f(0.3, 0.38, 0.48), vec3f(1.0, 0.82, 0.48), lamp);
    return vec4f(mix(in.colour, glass, pane), 1.0);
}
