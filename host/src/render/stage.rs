//! Filling one viewport's scene: its camera, the sky, the land, the aircraft and the displays.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use glam::{DVec2, DVec3, dvec2};
use hardpoint_engine::world::Mode;
use hardpoint_engine::{Engine, World};
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::display::View;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::sdk::display::{Canvas, Stroke};

use super::camera::{Aim, Camera, Subject};
use super::cast::{Cast, Moment};
use super::focus::Focus;
use super::land::Land;
use super::scene::Scene;
use super::sky::{Sky, Weather};
use super::{Views, layout};

/// The map is always clear, and lit from the south-west.
const MAP_WEATHER: Weather = Weather { hour: 14.5, clouds: 0.0, visibility_m: 1e7 };

/// What is the same for every viewport of a frame.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub views: &'a Views,
    pub between: f64,
    /// The player.
    pub subject: Subject,
    pub detailed: bool,
    /// With none, it waits for all its terrain.
    pub deadline: Option<Instant>,
}

/// What one viewport shows, and from where.
struct Sight<'a> {
    view: &'a str,
    camera: Camera,
    /// The handle of what it is of.
    watched: u64,
}

/// What is kept from one frame to the next.
pub struct Stage {
    pub land: Land,
    sky: Sky,
    cast: Cast,
    focus: Focus,
}

impl Stage {
    pub fn new(engine: &Engine) -> Self {
        let land = Land::new(engine.world().scenery().clone());
        Stage { land, sky: Sky::new(), cast: Cast::default(), focus: Focus::default() }
    }

    /// Catches up with the world, and says where the player is.
    pub fn begin_frame(&mut self, engine: &mut Engine, views: &Views, between: f64) -> Subject {
        if !Arc::ptr_eq(&self.land.scenery, engine.world().scenery()) {
            self.land = Land::new(engine.world().scenery().clone());
        }
        self.cast.dress(engine);
        self.cast.note_losses(engine.world());
        self.land.begin_frame();
        let moment = Moment { world: engine.world(), between };
        self.focus.advance(&self.cast, moment, views.riding);
        self.cast.player(moment)
    }

    /// For an eye that lies `side` of the eyes' separation to the right.
    pub fn compose(
        &mut self,
        engine: &mut Engine,
        frame: &Frame,
        pane_view: &str,
        size_px: DVec2,
        side: f64,
    ) -> Result<(Scene, Camera)> {
        // A fault in the last viewport may have brought other code.
        self.cast.dress(engine);
        let (world, options) = (engine.world(), &frame.views.options);
        let mut sight = self.sight(world, frame, pane_view, size_px);
        let camera = &mut sight.camera;
        camera.eye_ecef_m += camera.attitude * DVec3::Y * side * options.eye_separation_m;

        let mut scene = Scene::new(camera, size_px);
        scene.outdoors = Views::is_camera(sight.view);
        (scene.shadows, scene.smoke) = (options.shadows, options.smoke);
        scene.outlook.detail = frame.detailed.into();
        scene.outlook.time_s = (frame.subject.time_s % 3600.0) as f32;
        scene.outlook.height_m = (scene.local.altitude_m - world.elevation_m(&scene.local)) as f32;
        self.add_world(&mut scene, engine, frame, &sight);

        let Sight { view, camera, watched } = sight;
        if watched != PLAYER || world.player().mode == Mode::Absent {
            // The displays are the player's, and would mislead here.
            let name = world.name_of(watched).unwrap_or_default();
            scene.label(dvec2(0.5, 0.94) * size_px, 0.024, [255; 4], name);
            return Ok((scene, camera));
        }
        let page = match view {
            _ if camera.inside => "hud",
            "target" | "pan" if self.focus.target.is_some() => "target",
            _ if scene.outdoors && view != "map" => "overlay",
            page => page,
        };
        engine.draw_page(
            page,
            &display_view(&camera, &frame.subject, size_px),
            &mut scene.canvas,
        )?;
        Ok((scene, camera))
    }

    fn sight<'a>(
        &mut self,
        world: &World,
        frame: &Frame<'a>,
        pane_view: &'a str,
        size_px: DVec2,
    ) -> Sight<'a> {
        let (views, is_main) = (frame.views, pane_view == layout::MAIN);
        // Only the main view is turned and zoomed.
        let (view, look_deg, zoom) = match is_main {
            true => (views.view_name(), views.look_deg, views.zoom),
            false => (pane_view, [0.0; 2], 1.0),
        };
        let Focus { player, ridden, weapon, target } = &mut self.focus;
        let other = match view {
            "weapon" => Some(weapon),
            "map" | "target" | "pan" => None,
            _ => (is_main && Views::is_camera(view)).then_some(ridden),
        };
        let follower = other.filter(|other| other.subject.is_some()).unwrap_or(player);
        let subject = &follower.subject.unwrap_or(frame.subject);
        // Only an aircraft has a cockpit, and it is of no use once its pilot has left.
        let is_inside = matches!(view, "cockpit" | "rear" | "left" | "right");
        let view = if is_inside && world.craft(subject.handle).is_none() { "orbit" } else { view };
        let (target, ground) = (target.as_ref(), world.day().grounded.then(|| &**world.scenery()));
        let aim = Aim { views, look_deg, zoom, subject, target, ground, size_px };
        // A page that is no camera's, such as the radar's, has the map's scale.
        let camera = follower.rig.camera(view, &aim).or_else(|| follower.rig.camera("map", &aim));
        Sight { view, camera: camera.expect("the map has a camera"), watched: subject.handle }
    }

    fn add_world(&mut self, scene: &mut Scene, engine: &Engine, frame: &Frame, sight: &Sight) {
        let (world, between) = (engine.world(), frame.between);
        let has_land = scene.outdoors && world.day().grounded;
        let weather = Weather {
            hour: world.value("time/of-day-h"),
            clouds: if has_land { world.day().clouds } else { 0.0 },
            visibility_m: world.day().visibility_m.max(20.0),
        };
        self.sky.add_to(scene, if sight.view == "map" { MAP_WEATHER } else { weather });
        if has_land {
            self.land.add_to(scene, frame.deadline);
        }
        if scene.outdoors {
            let moment = Moment { world, between };
            self.cast.add_aircraft(scene, moment, sight.camera.inside.then_some(sight.watched));
            self.cast.add_objects(scene, moment);
            if let Some(ghost) = engine.ghost() {
                self.cast.add_ghost(scene, moment, Moment { world: &ghost.world, between });
            }
        }
    }
}

fn display_view(camera: &Camera, subject: &Subject, size_px: DVec2) -> View {
    let (local, to_body) = (Local::at(subject.eye_ecef_m), subject.attitude.inverse());
    View {
        width_px: size_px.x,
        height_px: size_px.y,
        focal_px: camera.focal_px,
        forward_body: to_body * camera.attitude * DVec3::X,
        right_body: to_body * camera.attitude * DVec3::Y,
        north_body: to_body * local.north_ecef,
        down_body: to_body * local.down_ecef,
        velocity_body_mps: to_body * subject.velocity_ecef_mps,
        time_s: subject.time_s,
    }
}

/// Sets a viewport off from its neighbours.
pub fn add_border(canvas: &mut Canvas, size_px: DVec2) {
    let [right, bottom] = size_px.as_vec2().into();
    let corners_px = [[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom], [0.0, 0.0]];
    let side = |ends: &[[f32; 2]]| Stroke {
        from_px: ends[0],
        to_px: ends[1],
        width_px: 2.0,
        colour: [36, 44, 54, 255],
    };
    canvas.strokes.extend(corners_px.windows(2).map(side));
}
