//! Flat-shaded polygons, under the sun, the moon and the weather.

mod daylight;

use daylight::Daylight;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::gpu::*;
use hardpoint_plugin_api::sdk::graphics::*;

const SHADERS: &str =
    concat!(include_str!("air.wgsl"), include_str!("terrain.wgsl"), include_str!("meshes.wgsl"));

struct Solid {
    pass: Pass,
    sky: Pipeline,
    terrain: Pipeline,
    plain_terrain: Pipeline,
    paint: Pipeline,
    shadows: Pipeline,
    meshes: Pipeline,
    translucent: Pipeline,
}

impl Graphics for Solid {
    type State = ();

    fn create(description: &mut DriverDescription) -> Result<Self> {
        description.title = "Solid".into();
        let shaders = Shaders::new(SHADERS);
        let behind = PIPELINE_TEST_DEPTH | PIPELINE_CULL_BACK;
        let solid = behind | PIPELINE_WRITE_DEPTH;
        let mesh = |entries, blend, flags| shaders.pipeline(Takes::Mesh, entries, blend, flags);
        let terrain = |entries| shaders.pipeline(Takes::Terrain, entries, BLEND_NONE, solid);
        Ok(Solid {
            pass: Pass::new()?,
            sky: shaders.pipeline(Takes::Nothing, ["cover", "sky"], BLEND_NONE, behind)?,
            terrain: terrain(["land", "ground"])?,
            plain_terrain: terrain(["plain_land", "plain_ground"])?,
            paint: mesh(["painted", "plain"], BLEND_NONE, behind)?,
            shadows: mesh(["flattened", "shadow"], BLEND_SHADE, behind)?,
            meshes: mesh(["lit", "surface"], BLEND_NONE, solid)?,
            translucent: mesh(["ghostly", "plain"], BLEND_OVER, behind)?,
        })
    }

    fn draw(&mut self, _: &mut (), scene: &Scene) -> Result<()> {
        let daylight = Daylight::new(scene.outlook);
        let pass = &mut self.pass;
        pass.begin(scene, &daylight.uniforms())?;
        if scene.outdoors {
            let terrain =
                if scene.outlook.detail > 0.0 { &self.terrain } else { &self.plain_terrain };
            pass.meshes(scene, terrain, |instance| instance.layer == LAYER_TERRAIN);
            pass.meshes(scene, &self.paint, |instance| instance.layer == LAYER_PAINT);
            let sunny = daylight.casts_shadows();
            pass.meshes(scene, &self.shadows, |instance| sunny && instance.shadow != 0);
            let solids = [LAYER_OBJECT, LAYER_SCENERY, LAYER_CLOUD];
            pass.meshes(scene, &self.meshes, |instance| solids.contains(&instance.layer));
            // Last, so that only the pixels still bare pay for it.
            pass.cover(&self.sky);
            pass.meshes(scene, &self.translucent, |instance| instance.layer == LAYER_TRANSLUCENT);
            daylight.add_stars(&mut pass.flat);
            let glare_px = (scene.outlook.focal_px / 330.0).clamp(2.2, 6.0);
            scene.lamps.iter().for_each(|lamp| pass.flat.lamp(&daylight.dimmed(lamp), glare_px));
            scene.puffs.iter().for_each(|puff| pass.flat.puff(&daylight.lit(puff)));
        }
        pass.finish(scene)
    }
}

export_plugin![Export::graphics::<Solid>("solid").summary("Shaded polygons, by day and night")];
