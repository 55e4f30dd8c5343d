// Light, haze and the sky. Colours are sRGB and light is linear, so light is applied by its root.

fn toward_light() -> vec3f { return scene.own[0].xyz; }
fn disc_strength() -> f32 { return scene.own[0].w; }
fn direct_light() -> vec3f { return scene.own[1].rgb; }
fn night() -> f32 { return scene.own[1].w; }
fn sky_light() -> vec3f { return scene.own[2].rgb; }
fn haze_per_m() -> f32 { return scene.own[2].w; }
fn zenith() -> vec3f { return scene.own[3].rgb; }
// 1 while the light is the sun's, and 0 while it is the moon's.
fn sunlit() -> f32 { return scene.own[3].w; }
fn horizon() -> vec3f { return scene.own[4].rgb; }
fn glow() -> vec3f { return scene.own[5].rgb; }

const LUMA = vec3f(0.3, 0.55, 0.15);

// `rise` is the sine of the angle over the horizon.
fn sky_colour(way: vec3f, rise: f32) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(way, scene.sun);
    let near_sun = sunward * sunward * sunward;
    let low = 1.0 / (1.0 + rise * (5.0 + 14.0 * rise));
    return mix(zenith(), horizon(), low) + glow() * near_sun * (low + 0.45 * near_sun * near_sun * near_sun);
}

// The colour of the air on the way to a point, and how much it hides.
fn haze(at_m: vec3f) -> vec4f {
    let distance_m = length(at_m);
    let far_altitude_m = scene.altitude_m - at_m.z + distance_m * distance_m / 1.274e7;
    // The air thins by e in 2.5 km; this is the mean over the path.
    let ends = max(vec2f(scene.altitude_m, far_altitude_m), vec2f(0.0)) / 2500.0;
    let span = abs(ends.x - ends.y) + 0.01;
    let density = exp(-min(ends.x, ends.y)) * (1.0 - exp(-span)) / span;
    let hidden = 1.0 - exp(-haze_per_m() * distance_m * density);
    // A little air is blue, and much of it is the horizon's colour.
    return vec4f(sky_colour(at_m / distance_m, 0.2 * (1.0 - hidden) + 0.012), hidden);
}

fn ambient(normal: vec3f) -> vec3f {
    return sky_light() * (0.8 - 0.2 * normal.z) + direct_light() * 0.07 * (1.0 + normal.z);
}

// What a shadow leaves of the ground's colour. The ground keeps it in alpha.
fn shade(indirect: vec3f, light: vec3f, hidden: f32) -> f32 {
    return mix(sqrt(dot(indirect, LUMA) / dot(light, LUMA)), 1.0, hidden);
}

// Four numbers from 0 to 1 for a square of a grid that repeats every `period`, a power of two.
fn random(square: vec2f, period: i32) -> vec4f {
    let key = vec2u(vec2i(square) & vec2i(period - 1));
    var bits = key.x * 0x9E3779B1u + key.y * 0x85EBCA77u + 0x1234567u;
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    bits = bits ^ (bits >> 13u);
    return vec4f(vec4i((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))) / 255.0;
}

@fragment
fn sky(in: Cover) -> @location(0) vec4f {
    let way = normalize(in.ray);
    let rise = horizon_dip() - way.z;
    var colour = sky_colour(way, max(rise, 0.0));
    // Where no ground is drawn, down must still look like down.
    colour = mix(colour, 0.6 * zenith(), saturate(-4.0 * rise) + 0.2 * step(rise, 0.0) * disc_strength());
    let off_disc = distance(way, toward_light());
    let disc = saturate((0.014 - off_disc) * scene.focal_px);
    let halo = (0.1 + 0.5 * sunlit()) / (1.0 + 1400.0 * off_disc * off_disc);
    let shine = mix(vec3f(0.8, 0.84, 0.86), 0.9 * sqrt(direct_light()) + 0.25, sunlit());
    return vec4f(colour + shine * (disc + halo) * disc_strength() * saturate(300.0 * rise), 1.0);
}
