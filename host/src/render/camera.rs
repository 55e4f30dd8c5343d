//! Where each view looks from.

use glam::{DMat3, DQuat, DVec3, EulerRot, dvec3};
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::display::MAP_HEIGHT_M;
use hardpoint_scenery::Scenery;

use super::Views;

/// The chase view's attitude follows the aircraft's with this time constant.
const CHASE_LAG_S: f64 = 0.3;
/// The pan view turns no faster.
const PAN_RADPS: f64 = std::f64::consts::PI;
/// From the middle of the map to its top, with no zoom.
const MAP_RANGE_M: f64 = 10_000.0;
/// Beyond this the tower view stands on the ground nearby.
const TOWER_RANGE_M: f64 = 15_000.0;
/// The nearest tower is sought on this many of the nearest airfields.
const TOWER_CHOICES: usize = 16;

/// Its axes are x along the line of sight, y right and z down.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye_ecef_m: DVec3,
    /// From its axes to ECEF.
    pub attitude: DQuat,
    pub focal_px: f64,
    /// It is the pilot's eye.
    pub inside: bool,
    /// The thing that it moves with, and so hears with no Doppler shift.
    pub carrier: Option<u64>,
}

/// The aircraft or the object that a view is of.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub handle: u64,
    pub time_s: f64,
    pub centre_ecef_m: DVec3,
    pub eye_ecef_m: DVec3,
    /// From body axes to ECEF.
    pub attitude: DQuat,
    pub velocity_ecef_mps: DVec3,
    pub radius_m: f64,
}

/// What the cameras remember from one frame to the next.
#[derive(Default)]
pub struct Rig {
    time_s: f64,
    /// Since the last frame.
    step_s: f64,
    chase: Option<DQuat>,
    pan: Option<DQuat>,
    fly_by_ecef_m: Option<DVec3>,
    bystander_ecef_m: Option<DVec3>,
}

fn turned(right_deg: f64, up_deg: f64, roll_deg: f64) -> DQuat {
    DQuat::from_euler(
        EulerRot::ZYX,
        right_deg.to_radians(),
        up_deg.to_radians(),
        roll_deg.to_radians(),
    )
}

/// With the horizon level.
fn facing(local: &Local, way_ecef: DVec3) -> DQuat {
    let forward = way_ecef.normalize_or(local.north_ecef);
    let right = local.down_ecef.cross(forward).normalize_or(local.east_ecef);
    DQuat::from_mat3(&DMat3::from_cols(forward, right, forward.cross(right)))
}

/// The same place, raised if need be to stand this far over the ground.
fn clear_of(ground: Option<&Scenery>, place_ecef_m: DVec3, height_m: f64) -> DVec3 {
    let Some(scenery) = ground else { return place_ecef_m };
    let local = Local::at(place_ecef_m);
    let lowest_m = scenery.ground(-local.down_ecef).elevation_m + height_m;
    place_ecef_m - local.down_ecef * (lowest_m - local.altitude_m).max(0.0)
}

impl Rig {
    /// Once a frame.
    pub fn advance(&mut self, subject: &Subject) {
        let step_s = subject.time_s - std::mem::replace(&mut self.time_s, subject.time_s);
        if !(-0.02..1.0).contains(&step_s) {
            *self = Rig { time_s: subject.time_s, ..Rig::default() };
        }
        self.step_s = step_s.max(0.0);
        let share = 1.0 - (-self.step_s / CHASE_LAG_S).exp();
        let last = self.chase.unwrap_or(subject.attitude);
        self.chase = Some(last.slerp(subject.attitude, share).normalize());
    }

    /// None if the name is not a camera's. Only the `main` view is turned and zoomed.
    pub fn camera(
        &mut self,
        (name, main): (&str, bool),
        views: &Views,
        (subject, target): (&Subject, Option<&Subject>),
        ground: Option<&Scenery>,
        [width_px, height_px]: [f64; 2],
    ) -> Option<Camera> {
        let ([right_deg, up_deg], zoom) =
            if main { (views.look_deg, views.zoom) } else { ([0.0; 2], 1.0) };
        let field_deg = views.options.field_of_view_deg.clamp(10.0, 150.0);
        let focal_px = zoom * width_px / 2.0 / (field_deg.to_radians() / 2.0).tan();
        let local = Local::at(subject.centre_ecef_m);
        let (nose, carrier) = (subject.attitude * DVec3::X, Some(subject.handle));

        let inside = |aside_deg: f64| {
            let head = views.head;
            let look = turned(right_deg + head.yaw_deg, up_deg + head.pitch_deg, head.roll_deg);
            Camera {
                eye_ecef_m: subject.eye_ecef_m + subject.attitude * head.offset_body_m,
                attitude: subject.attitude * look * turned(aside_deg, 0.0, 0.0),
                focal_px,
                inside: true,
                carrier,
            }
        };
        let behind = |base: DQuat, [around_deg, down_deg]: [f64; 2], tilt_deg: f64| {
            let arm = base * turned(around_deg + right_deg, up_deg - down_deg, 0.0);
            // Far enough to fit a short viewport as well as a narrow one.
            let radii = (1.6 * width_px / height_px).max(3.2);
            let arm_m = arm * DVec3::X * radii * subject.radius_m * (60.0 / field_deg).max(0.6);
            let eye_ecef_m = clear_of(ground, subject.centre_ecef_m - arm_m, 0.6);
            let aim = DQuat::from_rotation_arc(
                arm * DVec3::X,
                (subject.centre_ecef_m - eye_ecef_m).normalize(),
            );
            let attitude = aim * arm * turned(0.0, tilt_deg / zoom, 0.0);
            Camera { eye_ecef_m, attitude, focal_px, inside: false, carrier }
        };
        let watching = |subject: &Subject, eye_ecef_m: DVec3, radii_across: f64| {
            let sight_m = subject.centre_ecef_m - eye_ecef_m;
            let framing_px = zoom * width_px * sight_m.length() / (radii_across * subject.radius_m);
            let attitude = facing(&Local::at(eye_ecef_m), sight_m);
            let focal_px = framing_px.clamp(focal_px, 20.0 * focal_px);
            Camera { eye_ecef_m, attitude, focal_px, inside: false, carrier: None }
        };
        let level = facing(&local, nose.reject_from_normalized(local.down_ecef));
        // A place beside the path ahead, which is kept until the aircraft has left it far behind.
        let post = |kept: &mut Option<DVec3>, seconds: f64, aside: DVec3| {
            let ahead_m = subject.velocity_ecef_mps * seconds + level * aside * subject.radius_m;
            let near =
                |place_m: &DVec3| place_m.distance(subject.centre_ecef_m) < 1.4 * ahead_m.length();
            let fresh = || clear_of(ground, subject.centre_ecef_m + ahead_m, 2.0);
            *kept.insert(kept.filter(near).unwrap_or_else(fresh))
        };

        Some(match name {
            "target" if let Some(target) = target => {
                // From just outside the aircraft, which would otherwise fill the picture.
                let eye_m = subject
                    .centre_ecef_m
                    .move_towards(target.centre_ecef_m, 1.2 * subject.radius_m);
                Camera { carrier, ..watching(target, eye_m, 16.0) }
            }
            "pan" => {
                let path = if subject.velocity_ecef_mps.length() > 1.0 {
                    subject.velocity_ecef_mps
                } else {
                    nose
                };
                let wanted = facing(
                    &local,
                    target.map_or(path, |it| it.centre_ecef_m - subject.centre_ecef_m),
                );
                let most_rad = PAN_RADPS * std::mem::take(&mut self.step_s);
                let way = self
                    .pan
                    .map_or(wanted, |last| last.rotate_towards(wanted, most_rad).normalize());
                behind(*self.pan.insert(way), [0.0, 7.0], 7.0)
            }
            "cockpit" => inside(0.0),
            "left" => inside(-field_deg),
            "right" => inside(field_deg),
            "rear" => inside(180.0),
            "chase" | "weapon" => behind(self.chase.unwrap_or(subject.attitude), [0.0, 11.0], 6.0),
            "follow" => behind(
                facing(&local, self.chase.unwrap_or(subject.attitude) * DVec3::X),
                [0.0, 11.0],
                6.0,
            ),
            "orbit" => behind(level, [-40.0, 12.0], 4.0),
            "fly-by" | "target" => {
                watching(subject, post(&mut self.fly_by_ecef_m, 1.5, dvec3(3.0, 7.0, -1.2)), 6.0)
            }
            "tower" => {
                let tower_m = ground.and_then(|scenery| tower_near(scenery, subject.centre_ecef_m));
                let aside = dvec3(20.0, 40.0, 10.0);
                watching(
                    subject,
                    tower_m.unwrap_or_else(|| post(&mut self.bystander_ecef_m, 15.0, aside)),
                    9.0,
                )
            }
            "map" => Camera {
                eye_ecef_m: Local { altitude_m: MAP_HEIGHT_M, ..local }.position_ecef_m(),
                attitude: local.ned_to_ecef() * turned(0.0, -90.0, 0.0),
                focal_px: views.map_zoom * height_px / 2.0 * MAP_HEIGHT_M / MAP_RANGE_M,
                inside: false,
                carrier,
            },
            _ => return None,
        })
    }
}

/// On the balcony of the nearest, on the aircraft's side.
fn tower_near(scenery: &Scenery, aircraft_ecef_m: DVec3) -> Option<DVec3> {
    let airfields = scenery.nearest_airfields(aircraft_ecef_m).take(TOWER_CHOICES);
    let towers = airfields.filter_map(|(_, airfield)| airfield.buildings.first());
    let tops_m = towers.map(|tower| tower.foot_ecef_m + tower.up_ecef * (tower.size_m.z + 2.0));
    let nearest_m = tops_m.min_by_key(|top_m| top_m.distance_squared(aircraft_ecef_m) as u64)?;
    (nearest_m.distance(aircraft_ecef_m) < TOWER_RANGE_M)
        .then(|| nearest_m.move_towards(aircraft_ecef_m, 7.0))
}
