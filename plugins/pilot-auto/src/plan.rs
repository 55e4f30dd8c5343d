//! One mode, under way: what it remembers, and what it asks for at each step.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::airfield::landing::Landing;
use crate::airfield::take_off::TakeOff;
use crate::airfield::{self, runways_near};
use crate::cruise::{self, Beat, Route, Selected};
use crate::fight::{Arms, Brief, Fight, Skill};
use crate::hands::Demand;
use crate::lookout::{Lookout, usual_clearance_m};
use crate::panel::{ALTITUDE, Dials, HEADING, Mode, Panel, Phase, UNSET};
use crate::sense::Sense;
use crate::steer::{Course, Intent, Wish};

/// What cruises faster patrols no lower.
const JET_MPS: f64 = 100.0;
const PATROL_M: f64 = 2000.0;
/// After a take-off it levels this far above the airfield.
const DEPARTURE_M: f64 = 600.0;
/// Of the nearest runways, when none is named.
const MOST_WEIGHED: usize = 32;
/// After so many approaches to one runway, it tries another.
const MOST_MISSES: u32 = 2;

/// What outlasts a change of mode.
#[derive(Default, Serialize, Deserialize)]
pub struct Orders {
    pub mode: Mode,
    /// It has the controls, and is not only the flight director.
    pub coupled: bool,
    /// The airfield or runway to land on; empty leaves it the choice.
    pub runway: String,
    pub route: Route,
    pub arms: Arms,
    /// The selections that it made itself, which the next mode makes afresh.
    pub chosen: [Option<f64>; 3],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    lookout: Lookout,
    beat: Beat,
    take_off: Option<TakeOff>,
    landing: Option<Landing>,
    fight: Option<Fight>,
}

/// Why a mode has ended by itself.
pub type Ending = String;

impl Orders {
    /// The altitude, heading and speed that suit its mode.
    fn usual_selections(&self, now: &Sense) -> [f64; 3] {
        let cruise_mps = now.handling.figures.cruise_mps;
        let departing = now.is_on_ground() || self.mode == Mode::TakeOff;
        let holding = matches!(self.mode, Mode::Hold | Mode::Route) && !departing;
        let altitude_m = match self.mode {
            Mode::Patrol | Mode::Chase | Mode::Attack if cruise_mps > JET_MPS => {
                now.altitude_m.max(PATROL_M)
            }
            _ if departing => now.altitude_m + (DEPARTURE_M - now.height_m).max(0.0),
            _ => now.altitude_m,
        };
        let calibrated_mps = now.air().calibrated_speed_mps(now.true_speed_mps);
        [altitude_m.max(0.0), heading_deg(now), if holding { calibrated_mps } else { cruise_mps }]
    }

    /// Makes a selection of its own.
    fn choose(&mut self, dials: &mut Dials, place: usize, value: f64) {
        let id = dials.panel.selections[place];
        (dials[id], self.chosen[place]) = (value, Some(value));
    }

    /// Fills in the selections that nobody has made.
    fn select(&mut self, now: &Sense, dials: &mut Dials) -> Selected {
        let Panel { selections, radius_m, .. } = *dials.panel;
        for (place, id) in selections.into_iter().enumerate() {
            if dials[id] < 0.0 {
                self.choose(dials, place, self.usual_selections(now)[place].round());
            }
        }
        let [altitude_m, heading_deg, calibrated_mps] = selections.map(|id| dials[id]);
        let fastest_mps = 0.95 * now.handling.figures.never_exceed_mps;
        let speed_mps = now.air().true_speed_mps(calibrated_mps.min(fastest_mps));
        Selected {
            altitude_m,
            heading_rad: heading_deg.to_radians(),
            speed_mps: speed_mps.max(1.2 * now.stall_mps),
            radius_m: dials[radius_m],
        }
    }

    /// On the best of the runways that were asked for, and if it can be, not on the one named.
    fn choose_landing(&self, now: &Sense, missed: &str) -> std::result::Result<Landing, Ending> {
        let here_m = now.thing.position_ecef_m;
        let mut runways = match self.runway.as_str() {
            "" => runways_near(here_m, MOST_WEIGHED),
            name => airfield::named(here_m, name).unwrap_or_default(),
        };
        if runways.len() > 1 {
            runways.retain(|runway| runway.title() != missed);
        }
        let landing = Landing::choose(now, &runways).ok_or("there is no runway")?;
        crate::tell(now.thing, &format!("landing on {}", landing.strip.title));
        Ok(landing)
    }

    /// Leaves to the next mode the selections that the player has not changed.
    pub fn forget_choices(&mut self, panel: &Panel, values: &mut [f64]) {
        for (id, chosen) in panel.selections.into_iter().zip(&mut self.chosen) {
            if chosen.take() == Some(values[id.0]) {
                values[id.0] = UNSET;
            }
        }
    }
}

impl Plan {
    pub fn begin(now: &Sense, orders: &mut Orders) -> std::result::Result<Self, Ending> {
        let mut plan = Plan { beat: Beat::around(now), ..Plan::default() };
        match orders.mode {
            Mode::Land => plan.landing = Some(orders.choose_landing(now, "")?),
            Mode::Chase | Mode::Attack => plan.fight = Some(Fight::default()),
            Mode::Route => orders.route.resume(),
            _ => {}
        }
        Ok(plan)
    }

    /// Works the levers that go with the mode, and says what the hands should do.
    pub fn fly(
        &mut self,
        now: &Sense,
        orders: &mut Orders,
        dials: &mut Dials,
        controls: &mut Controls,
    ) -> std::result::Result<(Demand, Phase), Ending> {
        if let Some(landing) = &mut self.landing {
            if landing.misses >= MOST_MISSES {
                *landing = orders.choose_landing(now, &landing.strip.title)?;
            }
            let demand = landing.fly(now, &mut self.lookout, controls);
            let demand = demand.ok_or_else(|| format!("stopped on {}", landing.strip.title))?;
            return Ok((demand, landing.phase(now)));
        }
        let selected = orders.select(now, dials);
        if now.is_on_ground() && self.take_off.is_none() {
            if now.handling.figures.dry_throttle == 0.0 {
                return Err("it has no engine to take off with".into());
            }
            self.take_off = Some(TakeOff::begin(now));
        }
        if let Some(take_off) = &mut self.take_off {
            if let Some(demand) = take_off.fly(now, controls) {
                return Ok((demand, take_off.phase()));
            }
            // It may have turned round to use the runway.
            let heading = dials.panel.selections[HEADING];
            if orders.chosen[HEADING] == Some(dials[heading]) {
                dials[heading] = UNSET;
            }
            (self.take_off, controls.flaps) = (None, 0.0);
            self.beat.go_on(now);
        }
        if !matches!(orders.mode, Mode::Hold | Mode::Route) {
            controls.gear = 1.0 - now.handling.figures.retracts;
            (controls.flaps, controls.brakes) = (0.0, 0.0);
        }
        let Intent { wish, clearance_m, phase } = self.intent(now, orders, &selected, dials);
        let demand = self.lookout.guard(now, wish, clearance_m);
        Ok((demand, if self.lookout.pulling_up { Phase::PullUp } else { phase }))
    }

    fn intent(
        &mut self,
        now: &Sense,
        orders: &mut Orders,
        selected: &Selected,
        dials: &mut Dials,
    ) -> Intent {
        let panel = dials.panel;
        if let Some(fight) = &mut self.fight {
            let brief = Brief {
                skill: Skill::of(dials[panel.skill]),
                target: dials[panel.target] as u64,
                attacks: orders.mode == Mode::Attack,
                coupled: orders.coupled,
            };
            let found = fight.fly(now, &brief, &mut orders.arms);
            dials[panel.engaging] = fight.target.unwrap_or(NOBODY) as f64;
            if let Some(found) = found {
                return found;
            }
        }
        let usual_m = usual_clearance_m(now);
        let least_m = self.lookout.ridge_m + 1.5 * usual_m;
        let (course, clearance_m) = match orders.mode {
            Mode::Wander => (self.beat.wander(now, selected, least_m), usual_m),
            Mode::Patrol | Mode::Chase | Mode::Attack => {
                (self.beat.patrol(now, selected, least_m), usual_m)
            }
            _ => {
                let on_route =
                    (orders.mode == Mode::Route).then(|| follow(now, orders, selected, dials));
                let course = on_route.flatten().unwrap_or_else(|| {
                    if std::mem::replace(&mut orders.mode, Mode::Hold) != Mode::Hold {
                        crate::tell(
                            now.thing,
                            if orders.coupled { "hold" } else { "director hold" },
                        );
                    }
                    cruise::hold(now, selected)
                });
                (course, 0.5 * usual_m)
            }
        };
        Intent { wish: Wish::Course(course), clearance_m, phase: Phase::Cruise }
    }
}

fn heading_deg(now: &Sense) -> f64 {
    now.heading_rad().to_degrees().rem_euclid(360.0)
}

/// Flies the route, and keeps the selections ready for the hold that comes after it.
fn follow(
    now: &Sense,
    orders: &mut Orders,
    selected: &Selected,
    dials: &mut Dials,
) -> Option<Course> {
    let panel = dials.panel;
    dials[panel.waypoint] = 0.0;
    let next = orders.route.next;
    if let Some(altitude_m) = orders.route.waypoints.get(next)?.altitude_m {
        orders.choose(dials, ALTITUDE, altitude_m);
    }
    orders.choose(dials, HEADING, heading_deg(now).round());
    let (course, distance_m) = orders.route.fly(now, selected)?;
    (dials[panel.waypoint], dials[panel.waypoint_m]) = ((next + 1) as f64, distance_m);
    Some(course)
}
