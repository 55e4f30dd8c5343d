//! The symbols against a camera that is worked out here afresh, from angles.

use hardpoint_plugin_api::glam::{DQuat, EulerRot};

use super::*;
use crate::alarms::Alarms;
use crate::readings::Readings;
use crate::settings::Settings;

fn turn(yaw_deg: f64, pitch_deg: f64, roll_deg: f64) -> DQuat {
    DQuat::from_euler(
        EulerRot::ZYX,
        yaw_deg.to_radians(),
        pitch_deg.to_radians(),
        roll_deg.to_radians(),
    )
}

struct Scene {
    view: View,
    ned_to_camera: DQuat,
    path_ned: Vec3,
}

impl Scene {
    /// Any heading, bank, field of view and turn of the head, with the flight path on the HUD.
    fn random(random: &mut fastrand::Rng, pitch_deg: f64) -> Self {
        let mut within = |reach: f64| reach * (2.0 * random.f64() - 1.0);
        let body = turn(within(180.0), pitch_deg + within(1.0), within(180.0));
        let head = turn(within(20.0), within(10.0), within(10.0));
        let path_body = turn(within(2.0), within(1.0) - 1.0, 0.0) * Vec3::X;
        let view = View {
            width_px: 1280.0,
            height_px: 720.0,
            focal_px: 640.0 / (35.0 + within(25.0)).to_radians().tan(),
            forward_body: head * Vec3::X,
            right_body: head * Vec3::Y,
            north_body: body.inverse() * Vec3::X,
            down_body: body.inverse() * Vec3::Z,
            velocity_body_mps: 100.0 * path_body,
            time_s: 0.0,
        };
        Scene { view, ned_to_camera: (body * head).inverse(), path_ned: body * path_body }
    }

    fn pixel(&self, toward_ned: Vec3) -> Point {
        let seen = self.ned_to_camera * toward_ned;
        xy(640.0, 360.0) + xy(seen.y, seen.z) / seen.x * self.view.focal_px
    }

    /// The ends of each line of the HUD.
    fn lines(&self, settings: Settings) -> Vec<[Point; 2]> {
        let now = Readings::read(&self.view);
        let fight = crate::Fight::default();
        let alarms = Alarms::of(&now, &fight);
        let frame = Frame { view: &self.view, settings, alarms, now, beam: None, fight };
        let mut canvas = Canvas::default();
        draw(&frame, 0.0, &mut canvas);
        let ends = canvas.strokes.iter().map(|line| [line.from_px, line.to_px]);
        ends.map(|ends| ends.map(|end| end.map(f64::from).into())).collect()
    }

    /// The elevation of what is seen at a pixel.
    fn elevation_deg(&self, pixel: Point) -> f64 {
        let across = (pixel - xy(640.0, 360.0)) / self.view.focal_px;
        let toward_ned = self.ned_to_camera.inverse() * vec3(1.0, across.x, across.y);
        -toward_ned.normalize().z.asin().to_degrees()
    }
}

/// The lines that the first settings draw and the second do not.
fn difference(scene: &Scene, with: Settings, without: Settings) -> Vec<[Point; 2]> {
    let others = scene.lines(without);
    scene.lines(with).into_iter().filter(|line| !others.contains(line)).collect()
}

#[test]
fn the_flight_path_marker_circles_the_place_that_the_aircraft_is_going_to() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..100 {
        let scene = Scene::random(&mut random, f64::from(case - 50) * 1.7);
        let settings =
            |marker| Settings { style: (case % 5).into(), caged: 0.0, marker, ..Settings::read() };
        let lines = difference(&scene, settings(1.0), settings(0.0));
        let centre = lines[..16].iter().map(|line| line[0]).sum::<Point>() / 16.0;
        assert!(centre.distance(scene.pixel(scene.path_ned)) < 0.25, "case {case}");
    }
}

#[test]
fn the_horizon_line_and_each_rung_lie_at_their_elevations() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..150 {
        let rung_deg = [0.0, 30.0, -30.0][case % 3];
        let scene = Scene::random(&mut random, rung_deg);
        let style = (case % 5) as f64;
        let settings = |ladder| Settings {
            style,
            ladder,
            size: 1.0,
            declutter: 1.0,
            caged: 0.0,
            ..Settings::read()
        };
        let lines = difference(&scene, settings(1.0), settings(0.0));
        // The two inner ends of the rung, either side of the flight path's bearing.
        let is_true = |end: &&Point| (scene.elevation_deg(**end) - rung_deg).abs() < 0.04;
        let bearing = scene.path_ned.truncate().normalize();
        let middle = scene.pixel(bearing.extend(-rung_deg.to_radians().tan()));
        let ends: Vec<_> = lines.iter().flatten().filter(is_true).collect();
        let straddles =
            |a: &Point, b: &Point| a.midpoint(*b).distance(middle) < 0.02 * a.distance(*b);
        let found = ends.iter().any(|a| ends.iter().any(|b| straddles(a, b)));
        assert!(found, "case {case}");
    }
}

#[test]
fn every_line_is_finite_straight_up_at_rest_and_flying_backward() {
    for (pitch_deg, speed_mps) in [(90.0, 100.0), (-90.0, 100.0), (0.0, 0.0), (0.0, -100.0)] {
        let mut scene = Scene::random(&mut fastrand::Rng::with_seed(3), 0.0);
        let to_body = turn(0.0, pitch_deg, 0.0).inverse();
        (scene.view.north_body, scene.view.down_body) = (to_body * Vec3::X, to_body * Vec3::Z);
        scene.view.velocity_body_mps = speed_mps * Vec3::X;
        for style in 0..5 {
            let lines =
                scene.lines(Settings { style: style.into(), zenith_dot: 1.0, ..Settings::read() });
            assert!(lines.len() > 100 && lines.iter().flatten().all(|end| end.is_finite()));
        }
    }
}
