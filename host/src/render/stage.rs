//! Filling one viewport's scene: its camera, the sky, the land, the aircraft and the displays.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use glam::{DVec2, DVec3, dvec2};
use hardpoint_engine::Engine;
use hardpoint_engine::world::Mode;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::display::View;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::sdk::display::{Canvas, Stroke};

use super::camera::{Camera, Subject};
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
        view: &str,
        size_px: [f64; 2],
        side: f64,
    ) -> Result<(Scene, Camera)> {
        // A fault in the last viewport may have brought other code.
        self.cast.dress(engine);
        let (Frame { views, subject, between, .. }, world) = (*frame, engine.world());
        let main = view == layout::MAIN;
        let view = if main { views.view_name() } else { view };
        let ground = world.day().grounded.then(|| &**world.scenery());
        let Focus { player, ridden, weapon, target } = &mut self.focus;
        let other = match view {
            "weapon" => Some(weapon),
            "map" | "target" | "pan" => None,
            _ => main.then_some(ridden),
        };
        let other = other.filter(|other| other.subject.is_some() && Views::is_camera(view));
        let follower = other.unwrap_or(player);
        let watched = follower.subject.unwrap_or(subject);
        // Only an aircraft has a cockpit, and it is of no use once its pilot has left.
        let view = match view {
            "cockpit" | "rear" | "left" | "right" if world.craft(watched.handle).is_none() => {
                "orbit"
            }
            view => view,
        };
        let subjects = (&watched, target.as_ref());
        let mut look = |view| follower.rig.camera((view, main), views, subjects, ground, size_px);
        let outdoors = look(view);
        // A page that is no camera's, such as the radar's, has the map's scale.
        let mut camera = outdoors.or_else(|| look("map")).expect("the map has a camera");
        camera.eye_ecef_m += camera.attitude * DVec3::Y * side * views.options.eye_separation_m;

        let mut scene = Scene::new(&camera, size_px);
        scene.outdoors = outdoors.is_some();
        (scene.shadows, scene.smoke) = (views.options.shadows, views.options.smoke);
        scene.outlook.detail = frame.detailed.into();
        scene.outlook.time_s = (subject.time_s % 3600.0) as f32;
        scene.outlook.height_m = (scene.local.altitude_m - world.elevation_m(&scene.local)) as f32;
        let weather = Weather {
            hour: world.value("time/of-day-h"),
            clouds: if scene.outdoors && ground.is_some() { world.day().clouds } else { 0.0 },
            visibility_m: world.day().visibility_m.max(20.0),
        };
        self.sky.add_to(&mut scene, if view == "map" { MAP_WEATHER } else { weather });
        if scene.outdoors {
            if ground.is_some() {
                self.land.add_to(&mut scene, frame.deadline);
            }
            let moment = Moment { world, between };
            self.cast.add_aircraft(&mut scene, moment, camera.inside.then_some(watched.handle));
            self.cast.add_objects(&mut scene, moment);
            if let Some(ghost) = engine.ghost() {
                self.cast.add_ghost(&mut scene, moment, Moment { world: &ghost.world, between });
            }
        }
        if watched.handle != PLAYER || world.player().mode == Mode::Absent {
            // The displays are the player's, and would mislead here.
            let at_px = dvec2(0.5, 0.94) * DVec2::from(size_px);
            scene.label(at_px, 0.024, [255; 4], world.name_of(watched.handle).unwrap_or_default());
            return Ok((scene, camera));
        }
        let page = match view {
            _ if camera.inside => "hud",
            "target" | "pan" if self.focus.target.is_some() => "target",
            _ if scene.outdoors && view != "map" => "overlay",
            page => page,
        };
        engine.draw_page(page, &display_view(&camera, &subject, size_px), &mut scene.canvas)?;
        Ok((scene, camera))
    }
}

fn display_view(camera: &Camera, subject: &Subject, [width_px, height_px]: [f64; 2]) -> View {
    let (local, to_body) = (Local::at(subject.eye_ecef_m), subject.attitude.inverse());
    View {
        width_px,
        height_px,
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
pub fn add_border(canvas: &mut Canvas, [width, height]: [f64; 2]) {
    let (right, bottom) = (width as f32, height as f32);
    let corners_px = [[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom], [0.0, 0.0]];
    let side = |ends: &[[f32; 2]]| Stroke {
        from_px: ends[0],
        to_px: ends[1],
        width_px: 2.0,
        colour: [36, 44, 54, 255],
    };
    canvas.strokes.extend(corners_px.windows(2).map(side));
}
