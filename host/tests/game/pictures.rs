//! Objects and other aircraft in the picture, and the views that follow them.

use hardpoint::render::{Picture, Renderer, Shot};
use hardpoint::session::{Frontend, Photographer};
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Action, Engine};
use hardpoint_plugin_api::prelude::*;

use crate::common::{Home, engine, from_player, skip};

const SIZE: [u32; 2] = [320, 180];

struct Studio {
    engine: Engine,
    camera: Photographer,
    _home: Home,
}

impl Studio {
    fn new() -> Option<Studio> {
        let Ok(renderer) = Renderer::offscreen() else {
            return skip("there is no Vulkan or OpenGL driver");
        };
        let home = Home::new();
        let mut engine = engine(&home, "f16");
        let camera =
            Photographer { renderer: Some(renderer), ..Photographer::new(&mut engine, None) };
        let mut studio = Studio { engine, camera, _home: home };
        // Only sky is ahead.
        studio.run(&["set weather/clouds 0", "set position/altitude-m 6000"]);
        studio.engine.wake().unwrap();
        Some(studio)
    }

    fn run(&mut self, lines: &[&str]) {
        for line in lines {
            if !self.camera.command(&mut self.engine, line).unwrap() {
                self.engine.command(line).unwrap();
            }
        }
    }

    fn fly(&mut self, seconds: f64) {
        (0..(seconds * 120.0) as u32).for_each(|_| self.engine.tick().unwrap());
    }

    fn spawn(&mut self, id: &str, ned_m: Vec3) -> u64 {
        self.engine.spawn(id, from_player(&self.engine, ned_m)).unwrap()
    }

    fn signal(&mut self, to: u64, kind: u32) {
        self.engine.act(Action::Effect(Effect::signal(to, Signal::new(kind)))).unwrap();
    }

    fn picture(&mut self) -> Picture {
        let renderer = self.camera.renderer.as_mut().unwrap();
        renderer.picture(&mut self.engine, &mut self.camera.views, SIZE).unwrap()
    }

    fn shot(&mut self) -> Shot {
        self.picture();
        self.camera.renderer.as_ref().unwrap().shot().unwrap()
    }

    /// How far a thing is from the eye, and from the middle of the picture.
    fn sighting(&mut self, handle: u64) -> (f64, f64) {
        let camera = self.shot().camera;
        let sight_m =
            self.engine.world().thing(handle).unwrap().position_ecef_m - camera.eye_ecef_m;
        (sight_m.length(), sight_m.angle_between(camera.attitude * Vec3::X).to_degrees())
    }
}

/// The pixels of the second picture that plainly differ from the first's.
fn changes(before: &Picture, after: &Picture) -> Vec<[u8; 3]> {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|part| a[part].abs_diff(b[part]) > 20);
    before.pixels.iter().zip(&after.pixels).filter(differs).map(|(_, after)| *after).collect()
}

#[test]
fn shapes_hazes_streaks_and_far_aircraft_show_in_both_drivers() {
    let Some(mut studio) = Studio::new() else { return };
    // No display draws in this view's middle, and the radar is off.
    studio.run(&["view left"]);
    for driver in ["solid", "wire"] {
        studio.run(&[&format!("graphics {driver}")]);
        for (id, west_m, least, most) in [
            ("air-target", 150.0, 100, 4000),
            ("glider", 60.0, 30, 1500),
            ("explosion", 200.0, 20, 8000),
            ("fighter", 4000.0, 2, 16),
        ] {
            let before = studio.picture();
            let handle = studio.spawn(id, vec3(0.58, -1.0, -0.2) * west_m);
            let changed = changes(&before, &studio.picture()).len();
            assert!((least..most).contains(&changed), "{id} changed {changed} pixels of {driver}");
            studio.signal(handle, SIGNAL_REMOVE);
        }
        let placing = from_player(&studio.engine, vec3(58.0, -100.0, -20.0));
        let ahead_mps = studio.engine.world().player().body.velocity_ecef_mps;
        studio.engine.spawn("m61-tracer", placing.moving(3.0 * ahead_mps)).unwrap();
        studio.fly(0.05);
        let with = studio.picture();
        studio.run(&["clear m61-tracer"]);
        let streak = changes(&studio.picture(), &with);
        assert!(
            streak.iter().filter(|[red, _, blue]| red > blue).count() > 10,
            "{driver}: {streak:?}"
        );
    }
}

#[test]
fn what_is_destroyed_flashes_red_and_is_then_dark() {
    let Some(mut studio) = Studio::new() else { return };
    studio.camera.views.options.smoke = false;
    let hangar = studio.spawn("hangar", vec3(3000.0, 0.0, 0.0));
    studio.run(&["ride next", "look 0 -60"]);
    let middle = |studio: &mut Studio| {
        studio.run(&["clear explosion", "clear fire", "clear debris"]);
        studio.picture().pixels[(SIZE[0] * (SIZE[1] / 2 + 20) + SIZE[0] / 2) as usize]
            .map(u32::from)
    };
    let whole = middle(&mut studio);
    studio.signal(hangar, SIGNAL_DESTROYED);
    let [red, green, _] = middle(&mut studio);
    assert!(red > 2 * green, "{red} {green}");
    studio.fly(1.6);
    let ruin = middle(&mut studio);
    assert!(2 * ruin.iter().sum::<u32>() < whole.iter().sum(), "{ruin:?} against {whole:?}");
}

#[test]
fn the_views_follow_the_target_a_weapon_what_is_ridden_and_the_parachute() {
    let Some(mut studio) = Studio::new() else { return };
    let refusal = studio.camera.command(&mut studio.engine, "ride next").unwrap_err();
    assert!(refusal.to_string().contains("nothing else"));
    let other = studio.spawn("trainer", vec3(1000.0, 2000.0, 300.0));
    studio.run(&["weapon short", &format!("lock {other}"), "view target"]);
    studio.fly(0.3);
    let (distance_m, off_deg) = studio.sighting(other);
    assert!(distance_m > 2000.0 && off_deg < 0.1 && studio.shot().camera.focal_px > 2000.0);
    studio.run(&["view pan"]);
    assert!(studio.sighting(other).1 < 1.0 && studio.sighting(PLAYER).1 < 16.0);

    studio.run(&["ride next"]);
    assert_eq!(studio.shot().camera.carrier, Some(other));
    assert!(studio.sighting(other).0 < 40.0);
    studio.run(&["ride next"]);
    assert_eq!(studio.shot().camera.carrier, Some(PLAYER));

    studio.run(&["weapon bomb", "view weapon", "set controls/trigger 1"]);
    studio.fly(1.0);
    let bomb = studio.shot().camera.carrier.unwrap();
    assert_eq!(studio.engine.world().id_of(bomb), Some("mk82"));
    // It stays to see what the bomb did, and then comes back.
    studio.signal(bomb, SIGNAL_REMOVE);
    studio.fly(1.0);
    assert_eq!(studio.shot().camera.carrier, Some(bomb));
    studio.fly(2.0);
    assert_eq!(studio.shot().camera.carrier, Some(PLAYER));

    studio.run(&["view cockpit", "eject"]);
    studio.fly(2.0);
    let (distance_m, off_deg) = studio.sighting(studio.engine.value("eject/parachute") as u64);
    assert!(distance_m < 60.0 && off_deg < 20.0 && !studio.shot().camera.inside);
}
