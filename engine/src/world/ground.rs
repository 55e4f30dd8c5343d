//! Meeting the ground: rolling, landing, taking off and crashing.

use glam::DVec3;
use hardpoint_flight::body::Body;
use hardpoint_flight::gear::{Held, Touch};
use hardpoint_scenery::TALLEST_BUILDING_M;

use super::craft::{Around, Craft, Mode};
use super::{Model, TICK_S, TICKS_PER_S};

/// A bounce is no take-off, and a touch is no landing, until it has lasted this long.
const SURE_TICKS: u32 = TICKS_PER_S as u32 / 2;
/// Forest, town and steep ground wreck an aircraft that rolls faster than this.
const ROUGH_GROUND_MPS: f64 = 15.0;
/// Health lost for each metre a second of sink beyond a firm landing.
const DAMAGE_PER_MPS: f64 = 0.1;

/// What happened to an aircraft: an event's kind and detail.
pub(crate) type Happening = (&'static str, String);

impl Craft {
    /// Whether any of it could touch within a tick.
    #[inline]
    pub(super) fn is_near_ground(&self, height_m: f64, model: &Model) -> bool {
        // Even the steepest slope is further off than this.
        let gap_m = height_m * 0.15 - model.gear.reach_m;
        if gap_m > 20.0 {
            return false;
        }
        let plane = self.below.plane();
        let above_m = plane.normal_ecef.dot(self.body.position_ecef_m - plane.point_ecef_m);
        let closing_m = self.body.velocity_ecef_mps.dot(plane.normal_ecef).abs() * TICK_S;
        above_m < model.gear.reach_m + 2.0 * closing_m + 0.01
    }

    /// One tick near the ground.
    pub(super) fn roll(&mut self, model: &Model, held: &Held) -> Option<Happening> {
        let before = self.body;
        let touch = model.gear.roll(&mut self.body, &mut self.footing, held, TICK_S);
        let arriving = !self.on_ground;
        self.on_ground = self.footing.touches() || touch.force_body_n != DVec3::ZERO;
        self.ground_force_body_n = touch.force_body_n;
        if !self.on_ground {
            return None;
        }
        if arriving && self.changing_ticks == 0 {
            self.touchdown_sink_mps = touch.sink_mps;
        }
        let cause = self.wrecking(&before, &touch, arriving, model);
        if self.grace_ticks > 0 {
            if cause.is_some() {
                self.seat(model, held.mass);
            }
            return None;
        }
        if arriving {
            self.health -=
                DAMAGE_PER_MPS * (touch.sink_mps - model.description.limits.firm_sink_mps).max(0.0);
        }
        let cause = cause.or((self.health <= 0.0).then(|| "the gear collapsed".into()))?;
        // The springs are no model of a crash, so the wreck stays where it first touched.
        self.body = before;
        Some(self.wreck(cause))
    }

    /// Why this touch is a crash, if it is one.
    fn wrecking(
        &self,
        body: &Body,
        touch: &Touch,
        arriving: bool,
        model: &Model,
    ) -> Option<String> {
        let limits = &model.description.limits;
        let to_body = body.body_to_ecef.conjugate();
        let (up, velocity_mps) =
            (to_body * self.below.normal_ecef, to_body * body.velocity_ecef_mps);
        let (speed_mps, sink_mps) =
            (velocity_mps.length(), touch.sink_mps.max(-up.dot(velocity_mps)));
        let (pitch_deg, bank_deg) =
            (up.x.asin().to_degrees(), up.y.atan2(-up.z).abs().to_degrees());
        let scrape = touch.scrape.filter(|&(speed_mps, _)| speed_mps > limits.scrape_mps);
        Some(match scrape.map(|(_, index)| model.gear.contact(index)) {
            _ if self.below.water => "came down in water".into(),
            _ if sink_mps > limits.sink_mps => format!("hit the ground at {sink_mps:.1} m/s"),
            Some(_) if self.controls.gear < 0.5 && self.airborne && model.has_retracting_gear() => {
                "landed with the gear up".into()
            }
            Some(contact) if contact.retracts => "landed before the gear was down".into(),
            Some(contact) => format!("the {} struck the ground", contact.name),
            _ if self.below.rough && speed_mps > ROUGH_GROUND_MPS => "ran onto rough ground".into(),
            _ if up.z > 0.0 => "turned over".into(),
            _ if !arriving || !self.airborne => return None,
            _ if bank_deg > limits.bank_deg => format!("touched down with {bank_deg:.0}° of bank"),
            _ if pitch_deg < limits.min_pitch_deg => {
                format!("touched down with the nose {:.0}° low", -pitch_deg)
            }
            _ if pitch_deg > limits.max_pitch_deg => {
                format!("touched down with the nose {pitch_deg:.0}° high")
            }
            _ if velocity_mps.y.abs() > limits.side_mps => {
                format!("touched down moving sideways at {:.0} m/s", velocity_mps.y.abs())
            }
            _ => return None,
        })
    }

    /// Crashes it if its last move took it into a building.
    #[inline]
    pub(super) fn sweep_buildings(
        &mut self,
        height_m: f64,
        around: Around,
        model: &Model,
    ) -> Option<Happening> {
        // Twice the tallest, for one that stands on higher ground nearby.
        if height_m > 2.0 * TALLEST_BUILDING_M || self.grace_ticks > 0 {
            return None;
        }
        let (from_m, to_m) = (self.body_before.position_ecef_m, self.body.position_ecef_m);
        if from_m.distance_squared(to_m) < 1e-6 {
            return None;
        }
        let building = around.scenery.building_between(from_m, to_m, model.core_radius_m())?;
        Some(self.wreck(format!("hit {building}")))
    }

    /// Notices a take-off or a landing.
    #[inline]
    pub(super) fn follow_phase(&mut self) -> Option<Happening> {
        if self.on_ground != self.airborne {
            self.changing_ticks = 0;
            return None;
        }
        self.changing_ticks += 1;
        if self.changing_ticks < SURE_TICKS {
            return None;
        }
        (self.airborne, self.changing_ticks) = (!self.airborne, 0);
        Some(if self.airborne {
            self.peak_g = 1.0;
            ("took-off", format!("at {:.0} m/s", self.body.velocity_ecef_mps.length()))
        } else {
            ("landed", format!("sinking at {:.1} m/s", self.touchdown_sink_mps))
        })
    }

    pub(super) fn wreck(&mut self, cause: String) -> Happening {
        (self.mode, self.health) = (Mode::Wrecked, 0.0);
        (self.body.velocity_ecef_mps, self.body.rates_body_radps) = (DVec3::ZERO, DVec3::ZERO);
        self.crash = Some(cause.as_str().into());
        ("crashed", cause)
    }
}
