//! A graphics driver in poster colours. Run `hardpoint dev .`, change `poster.wgsl`, save, and see it.
//!
//! The simulator hands over each frame's scene, already culled and with its meshes on the GPU. A
//! driver says which shaders draw what.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::gpu::*;
use hardpoint_plugin_api::sdk::graphics::*;

/// One of this driver's own settings.
static SHADES: Value = Value::named("@ID@/shades");

/// Made afresh by each reload. If a shader does not compile, the old driver draws on.
struct Poster {
    pass: Pass,
    sky: Pipeline,
    terrain: Pipeline,
    paint: Pipeline,
    meshes: Pipeline,
}

impl Graphics for Poster {
    /// What survives a reload: here, nothing.
    type State = ();

    fn create(driver: &mut DriverDescription) -> Result<Self> {
        driver.title = "@ID@".into();
        driver.parameters.push(Input::parameter("shades", 4.0, "Steps of light").within(1.0, 64.0));

        let shaders = Shaders::new(include_str!("poster.wgsl"));
        let behind = PIPELINE_TEST_DEPTH | PIPELINE_CULL_BACK;
        let opaque = behind | PIPELINE_WRITE_DEPTH;
        // Each names a vertex function and a fragment function.
        Ok(Poster {
            pass: Pass::new()?,
            sky: shaders.pipeline(Takes::Nothing, ["cover", "sky"], BLEND_NONE, behind)?,
            terrain: shaders.pipeline(Takes::Terrain, ["land", "ground"], BLEND_NONE, opaque)?,
            paint: shaders.pipeline(Takes::Mesh, ["paint", "surface"], BLEND_NONE, behind)?,
            meshes: shaders.pipeline(Takes::Mesh, ["mesh", "surface"], BLEND_NONE, opaque)?,
        })
    }

    fn draw(&mut self, _: &mut (), scene: &Scene) -> Result<()> {
        let pass = &mut self.pass;
        // The shaders find this in `scene.own[0]`.
        pass.begin(scene, &[[SHADES.get() as f32, 0.0, 0.0, 0.0]])?;
        if scene.outdoors {
            let solids = [LAYER_OBJECT, LAYER_SCENERY, LAYER_CLOUD];
            pass.meshes(scene, &self.terrain, |instance| instance.layer == LAYER_TERRAIN);
            pass.meshes(scene, &self.paint, |instance| instance.layer == LAYER_PAINT);
            pass.meshes(scene, &self.meshes, |instance| solids.contains(&instance.layer));
            pass.cover(&self.sky);
            scene.lamps.iter().for_each(|lamp| pass.flat.lamp(lamp, 2.0));
            scene.puffs.iter().for_each(|puff| pass.flat.puff(puff));
        }
        // This adds the HUD and the other displays.
        pass.finish(scene)
    }
}

export_plugin![Export::graphics::<Poster>("@ID@").summary("Poster colours")];
