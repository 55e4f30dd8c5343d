//! Where each view looks from.

use glam::{DMat3, DQuat, DVec2, DVec3, EulerRot, dvec3};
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
/// The pictures of the views that magnify are so many of their subjects' radii across.
const TARGET_RADII: f64 = 16.0;
const FLY_BY_RADII: f64 = 6.0;
const TOWER_RADII: f64 = 9.0;

/// How a camera that moves with its subject looks at it.
struct Arm {
    around_deg: f64,
    down_deg: f64,
    /// It looks this far over the subject, to show what lies ahead.
    tilt_deg: f64,
}

const CHASE_ARM: Arm = Arm { around_deg: 0.0, down_deg: 11.0, tilt_deg: 6.0 };
const ORBIT_ARM: Arm = Arm { around_deg: -40.0, down_deg: 12.0, tilt_deg: 4.0 };
const PAN_ARM: Arm = Arm { around_deg: 0.0, down_deg: 7.0, tilt_deg: 7.0 };

/// Where a camera stands beside the path ahead.
struct Post {
    ahead_s: f64,
    /// Forward, right and down, with the horizon level.
    aside_radii: DVec3,
}

const FLY_BY: Post = Post { ahead_s: 1.5, aside_radii: dvec3(3.0, 7.0, -1.2) };
const BYSTANDER: Post = Post { ahead_s: 15.0, aside_radii: dvec3(20.0, 40.0, 10.0) };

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

impl Subject {
    /// Its heading alone.
    fn level(&self) -> DQuat {
        let local = Local::at(self.centre_ecef_m);
        facing(&local, (self.attitude * DVec3::X).reject_from_normalized(local.down_ecef))
    }
}

/// All that one viewport's camera depends on, whichever view it is.
pub struct Aim<'a> {
    pub views: &'a Views,
    /// To the right, and upward.
    pub look_deg: [f64; 2],
    pub zoom: f64,
    pub subject: &'a Subject,
    pub target: Option<&'a Subject>,
    pub ground: Option<&'a Scenery>,
    pub size_px: DVec2,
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

    /// None if the name is not a camera's.
    pub fn camera(&mut self, name: &str, aim: &Aim) -> Option<Camera> {
        let (subject, local) = (aim.subject, Local::at(aim.subject.centre_ecef_m));
        let (chase, carrier) = (self.chase.unwrap_or(subject.attitude), Some(subject.handle));
        Some(match name {
            "cockpit" => aim.inside(0.0),
            "left" => aim.inside(-aim.field_deg()),
            "right" => aim.inside(aim.field_deg()),
            "rear" => aim.inside(180.0),
            "chase" | "weapon" => aim.behind(chase, CHASE_ARM),
            "follow" => aim.behind(facing(&local, chase * DVec3::X), CHASE_ARM),
            "orbit" => aim.behind(subject.level(), ORBIT_ARM),
            "pan" => {
                let is_moving = subject.velocity_ecef_mps.length() > 1.0;
                let way = match aim.target {
                    Some(target) => target.centre_ecef_m - subject.centre_ecef_m,
                    None if is_moving => subject.velocity_ecef_mps,
                    None => subject.attitude * DVec3::X,
                };
                aim.behind(self.pan_toward(facing(&local, way)), PAN_ARM)
            }
            "target" if let Some(target) = aim.target => {
                // From just outside the aircraft, which would otherwise fill the picture.
                let out_m = 1.2 * subject.radius_m;
                let eye_m = subject.centre_ecef_m.move_towards(target.centre_ecef_m, out_m);
                Camera { carrier, ..aim.watching(target, eye_m, TARGET_RADII) }
            }
            "fly-by" | "target" => {
                aim.watching(subject, aim.post(&mut self.fly_by_ecef_m, FLY_BY), FLY_BY_RADII)
            }
            "tower" => {
                let tower_m = aim.ground.and_then(|it| tower_near(it, subject.centre_ecef_m));
                let eye_m =
                    tower_m.unwrap_or_else(|| aim.post(&mut self.bystander_ecef_m, BYSTANDER));
                aim.watching(subject, eye_m, TOWER_RADII)
            }
            "map" => Camera {
                eye_ecef_m: Local { altitude_m: MAP_HEIGHT_M, ..local }.position_ecef_m(),
                attitude: local.ned_to_ecef() * turned(0.0, -90.0, 0.0),
                focal_px: aim.views.map_zoom * aim.size_px.y / 2.0 * MAP_HEIGHT_M / MAP_RANGE_M,
                inside: false,
                carrier,
            },
            _ => return None,
        })
    }

    /// It turns once a frame, however many viewports show it.
    fn pan_toward(&mut self, wanted: DQuat) -> DQuat {
        let most_rad = PAN_RADPS * std::mem::take(&mut self.step_s);
        let way = self.pan.map_or(wanted, |last| last.rotate_towards(wanted, most_rad).normalize());
        *self.pan.insert(way)
    }
}

impl Aim<'_> {
    fn field_deg(&self) -> f64 {
        self.views.options.field_of_view_deg.clamp(10.0, 150.0)
    }

    fn focal_px(&self) -> f64 {
        self.zoom * self.size_px.x / 2.0 / (self.field_deg().to_radians() / 2.0).tan()
    }

    /// From the pilot's eye, so far to the right of where the head points.
    fn inside(&self, aside_deg: f64) -> Camera {
        let (subject, head, [right_deg, up_deg]) = (self.subject, self.views.head, self.look_deg);
        let look = turned(right_deg + head.yaw_deg, up_deg + head.pitch_deg, head.roll_deg);
        Camera {
            eye_ecef_m: subject.eye_ecef_m + subject.attitude * head.offset_body_m,
            attitude: subject.attitude * look * turned(aside_deg, 0.0, 0.0),
            focal_px: self.focal_px(),
            inside: true,
            carrier: Some(subject.handle),
        }
    }

    /// From the end of an arm whose angles are measured from `base`.
    fn behind(&self, base: DQuat, Arm { around_deg, down_deg, tilt_deg }: Arm) -> Camera {
        let (subject, [right_deg, up_deg]) = (self.subject, self.look_deg);
        let arm = base * turned(around_deg + right_deg, up_deg - down_deg, 0.0);
        // Far enough to fit a short viewport as well as a narrow one.
        let radii = (1.6 * self.size_px.x / self.size_px.y).max(3.2);
        let arm_m = arm * DVec3::X * radii * subject.radius_m * (60.0 / self.field_deg()).max(0.6);
        let eye_ecef_m = clear_of(self.ground, subject.centre_ecef_m - arm_m, 0.6);
        let sight = (subject.centre_ecef_m - eye_ecef_m).normalize();
        let raised = DQuat::from_rotation_arc(arm * DVec3::X, sight);
        Camera {
            eye_ecef_m,
            attitude: raised * arm * turned(0.0, tilt_deg / self.zoom, 0.0),
            focal_px: self.focal_px(),
            inside: false,
            carrier: Some(subject.handle),
        }
    }

    /// From a place, magnified until the picture is so many of a thing's radii across.
    fn watching(&self, thing: &Subject, eye_ecef_m: DVec3, radii: f64) -> Camera {
        let sight_m = thing.centre_ecef_m - eye_ecef_m;
        let framing_px = self.zoom * self.size_px.x * sight_m.length() / (radii * thing.radius_m);
        let attitude = facing(&Local::at(eye_ecef_m), sight_m);
        let focal_px = framing_px.clamp(self.focal_px(), 20.0 * self.focal_px());
        Camera { eye_ecef_m, attitude, focal_px, inside: false, carrier: None }
    }

    /// Its place, which is `kept` until the subject has left it far behind.
    fn post(&self, kept: &mut Option<DVec3>, Post { ahead_s, aside_radii }: Post) -> DVec3 {
        let Subject { centre_ecef_m, velocity_ecef_mps, radius_m, .. } = *self.subject;
        let ahead_m = velocity_ecef_mps * ahead_s + self.subject.level() * aside_radii * radius_m;
        let near = |place_m: &DVec3| place_m.distance(centre_ecef_m) < 1.4 * ahead_m.length();
        let fresh = || clear_of(self.ground, centre_ecef_m + ahead_m, 2.0);
        *kept.insert(kept.filter(near).unwrap_or_else(fresh))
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
