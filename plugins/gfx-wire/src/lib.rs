//! Smooth vector lines on a dark ground, with hidden lines removed.

use hardpoint_plugin_api::glam::{Vec3 as Vec3f, vec3 as vec3f};
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::gpu::*;
use hardpoint_plugin_api::sdk::graphics::*;

struct Wire {
    pass: Pass,
    sky: Pipeline,
    terrain: Pipeline,
    paint: Pipeline,
    meshes: Pipeline,
}

impl Graphics for Wire {
    type State = ();

    fn create(description: &mut DriverDescription) -> Result<Self> {
        description.title = "Wire".into();
        let shaders = Shaders::new(include_str!("wire.wgsl"));
        let behind = PIPELINE_TEST_DEPTH | PIPELINE_CULL_BACK;
        let solid = behind | PIPELINE_WRITE_DEPTH;
        let pipeline = |takes, entries, flags| shaders.pipeline(takes, entries, BLEND_NONE, flags);
        Ok(Wire {
            pass: Pass::new()?,
            sky: pipeline(Takes::Nothing, ["cover", "sky"], behind)?,
            terrain: pipeline(Takes::Terrain, ["land", "grid"], solid)?,
            paint: pipeline(Takes::Mesh, ["flattened", "blank"], behind)?,
            meshes: pipeline(Takes::Mesh, ["face", "outlined"], solid)?,
        })
    }

    fn draw(&mut self, _: &mut (), scene: &Scene) -> Result<()> {
        let pass = &mut self.pass;
        pass.begin(scene, &sky_colours(scene.outlook))?;
        if scene.outdoors {
            pass.meshes(scene, &self.terrain, |instance| instance.layer == LAYER_TERRAIN);
            // An aircraft's patch of dark on the ground tells its height.
            pass.meshes(scene, &self.paint, |instance| {
                instance.layer == LAYER_PAINT
                    || (instance.layer == LAYER_OBJECT && instance.shadow != 0)
            });
            let solids = [LAYER_OBJECT, LAYER_SCENERY, LAYER_CLOUD];
            pass.meshes(scene, &self.meshes, |instance| solids.contains(&instance.layer));
            pass.cover(&self.sky);
            for layer in [LAYER_PAINT, LAYER_OBJECT, LAYER_TRANSLUCENT] {
                add_edges(&mut pass.flat, scene, layer);
            }
            scene.lamps.iter().for_each(|lamp| pass.flat.lamp(lamp, 2.0));
            scene.puffs.iter().for_each(|puff| pass.flat.puff(puff));
        }
        pass.finish(scene)
    }
}

/// The zenith and the horizon. The sky is always dark, and its glow tells the time of day.
fn sky_colours(outlook: &Outlook) -> [[f32; 4]; 2] {
    let height = -outlook.sun[2];
    let (day, dusk) = ((4.0 * height + 0.4).clamp(0.0, 1.0), (1.0 - 5.0 * height.abs()).max(0.0));
    let zenith = vec3f(0.01, 0.01, 0.04).lerp(vec3f(0.015, 0.04, 0.13), day);
    let horizon = vec3f(0.06, 0.09, 0.24).lerp(vec3f(0.07, 0.31, 0.45), day);
    [zenith, horizon.lerp(vec3f(0.58, 0.16, 0.38), dusk)].map(|colour| colour.extend(0.0).into())
}

fn add_edges(flat: &mut Flat, scene: &Scene, layer: u32) {
    let Outlook { focal_px, height_px, visibility_m, .. } = *scene.outlook;
    let width_px = (height_px / 560.0).clamp(1.0, 2.5);
    for (placement, edges) in scene.edges(layer) {
        let tint = placement.tint.map(f32::from);
        for edge in edges {
            let ends_m =
                [edge.from_m, edge.to_m].map(|end_m| Vec3f::from(placement.place_m(end_m)));
            let distance_m = ends_m[0].length().min(ends_m[1].length());
            let length_px = ends_m[0].distance(ends_m[1]) * focal_px / distance_m;
            // Lines too short to tell apart would clot.
            let least_px = if layer == LAYER_PAINT { 30.0 } else { 9.0 };
            let strength =
                (length_px / least_px).min(1.0) * (-2.0 * distance_m / visibility_m).exp();
            let strength = strength * f32::from(edge.colour[3]) / 255.0;
            if strength < 0.25 {
                continue;
            }
            // Paint rides a pixel high, or the ground would hide half of its width.
            let lift = if layer == LAYER_PAINT { width_px / focal_px } else { 0.0 };
            let [from_m, to_m] =
                ends_m.map(|end_m| (end_m - Vec3f::Z * lift * end_m.length()).into());
            let hue = Vec3f::from_slice(&edge.colour.map(f32::from)) + 24.0;
            let [red, green, blue] = (hue / hue.max_element() * Vec3f::from_slice(&tint)).into();
            let colour =
                [red, green, blue, (2.0 * tint[3]).min(255.0) * strength].map(|part| part as u8);
            flat.line(&Line { from_m, to_m, width_px, colour });
        }
    }
}

export_plugin![Export::graphics::<Wire>("wire").summary("Vector lines, with hidden lines removed")];
