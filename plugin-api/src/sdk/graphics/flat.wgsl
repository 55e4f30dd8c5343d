// Soft-edged capsules, which are lines when long and lamps when round.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) offset_px: vec2f,
    // Half the length, the outer radius, and the gain in cover for each pixel inward of that.
    @location(1) @interpolate(flat) shape: vec3f,
    @location(2) colour: vec4f,
}

@vertex
fn corner(
    @location(0) clip: vec3f,
    @location(1) offset_px: vec2f,
    @location(2) shape: vec3f,
    @location(3) colour: vec4f,
) -> Corner {
    return Corner(vec4f(clip, 1.0), offset_px, shape, colour);
}

@fragment
fn capsule(in: Corner) -> @location(0) vec4f {
    let distance_px = length(vec2f(max(abs(in.offset_px.x) - in.shape.x, 0.0), in.offset_px.y));
    let cover = saturate((in.shape.y - distance_px) * abs(in.shape.z));
    // A negative gain asks for a bright core and a long skirt.
    return in.colour * select(cover, cover * cover * cover, in.shape.z < 0.0);
}
