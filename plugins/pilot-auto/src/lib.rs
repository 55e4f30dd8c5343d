//! `auto`: the autopilot, the flight director, and the pilot of the opponents.
//!
//! A mode says where to go (`plan`), the lookout keeps that off the ground, `steer` turns it into
//! rates, and `hands` moves the controls, with gains from the aircraft's own linear model
//! (`handling`). All that it remembers of a flight is in its private state.

mod airfield;
mod cruise;
mod fight;
mod handling;
mod hands;
mod lookout;
mod panel;
mod plan;
mod sense;
mod steer;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::handling::Logbook;
use crate::hands::{Demand, Hands, Power, sticks};
use crate::panel::{Dials, Mode, Panel, Phase};
use crate::plan::{Ending, Orders, Plan};
use crate::sense::{G, Sense};

/// It moves the controls 30 times a second.
const STEP_S: f64 = 1.0 / 30.0;
/// Half a tick, so that rounding never makes it miss one.
const SLACK_S: f64 = 1.0 / 240.0;
/// With nothing to do, it waits to be woken by a command or a value.
const IDLE_S: f64 = 3600.0;
/// A stick or a pedal that is moved this far from its trim takes the controls back.
const TAKE_OVER: f64 = 0.1;
const NO_AEROPLANE: &str = "it flies only aeroplanes that can be trimmed";

static ROLL_TRIM: Value = Value::named("controls/roll-trim");
static PITCH_TRIM: Value = Value::named("controls/pitch-trim");
static YAW_TRIM: Value = Value::named("controls/yaw-trim");
static TRIMS: [&Value; 3] = [&ROLL_TRIM, &PITCH_TRIM, &YAW_TRIM];
static SLEWING: Value = Value::named("state/slewing");

struct Auto {
    panel: Panel,
    logbook: Logbook,
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    orders: Orders,
    /// None until the first step of a mode.
    plan: Option<Plan>,
    hands: Hands,
    /// Where it left roll, pitch and yaw.
    sticks: [f64; 3],
    /// Where the stick should rest once it lets go, unless it is on the ground.
    trim: Option<f64>,
    stepped_s: f64,
    /// What [`Thing::kind`] was when it began the mode.
    aircraft: u32,
}

/// Who has the controls while a mode is on.
#[derive(Clone, Copy, PartialEq)]
enum Flyer {
    Autopilot,
    /// The mode is only shown, by the flight director.
    Player,
}

impl Pilot for Auto {
    type State = Memory;

    fn create(description: &mut ObjectDescription) -> Result<Self> {
        description.title = "Autopilot".into();
        Ok(Auto { panel: Panel::describe(description), logbook: Logbook::default() })
    }

    fn fly(&self, me: &mut Me<Memory>, flight: &mut Flight) {
        self.heed_values(me, flight);
        let (handle, human) = (me.handle, me.is(THING_HUMAN));
        if me.state.orders.coupled && me.state.plan.is_some() && !me.is(THING_DESTROYED) {
            self.feel_stick(me, flight);
        }
        let Orders { mode, coupled, .. } = me.state.orders;
        let due_s = me.state.stepped_s + STEP_S - SLACK_S;
        let working = mode != Mode::Off && !me.is(THING_DESTROYED);
        if working && (me.state.plan.is_none() || flight.time_s >= due_s) {
            let stepped = match human && coupled && SLEWING.of(handle) > 0.0 {
                true => Err("slewing".into()),
                false => self.step(me, flight),
            };
            if let Err(why) = stepped {
                self.engage(me, flight, Mode::Off, Flyer::Player, &why);
            }
        }
        let auto_fire = me[self.panel.auto_fire] > 0.5;
        let arms = &mut me.state.orders.arms;
        if auto_fire && !(coupled && mode == Mode::Attack) {
            arms.hold_trigger(handle, fight::sight_says_shoot(handle));
        } else {
            arms.work_trigger(handle, flight.time_s);
        }
        *me.wait_s = match working {
            // A player's stick is felt at every tick, so that a trembling one never gets through.
            _ if auto_fire || working && human && coupled => 0.0,
            true => me.state.stepped_s + STEP_S - flight.time_s,
            false => IDLE_S,
        };
    }

    /// Its gains follow the aircraft's key, so new code for the same aircraft needs nothing here.
    fn signal(&self, me: &mut Me<Memory>, _: &mut Flight, signal: &Signal) {
        let swapped = signal.kind == SIGNAL_AIRCRAFT_CHANGED && me.kind != me.state.aircraft;
        if swapped || signal.kind == SIGNAL_CREATED {
            me.state.orders.forget_choices(&self.panel, me.values);
            me.state.plan = None;
        }
        if signal.kind == SIGNAL_DESTROYED {
            me.state.orders.arms.cease_fire();
        }
    }

    fn command(
        &self,
        me: &mut Me<Memory>,
        flight: &mut Flight,
        name: &str,
        arguments: &str,
    ) -> Result<()> {
        let here_m = me.position_ecef_m;
        if name == "waypoint" {
            me.state.orders.route.edit(arguments, here_m)?;
            me[self.panel.waypoints] = me.state.orders.route.waypoints.len() as f64;
            return Ok(());
        }
        let flyer = if name == "autopilot" { Flyer::Autopilot } else { Flyer::Player };
        let orders = &mut me.state.orders;
        let (word, rest) = first_word(arguments);
        let toggles = word.eq_ignore_ascii_case("toggle");
        let (word, rest) = if toggles { first_word(rest) } else { (word, rest) };
        if word.is_empty() {
            return Err(format!("usage: {name} [toggle] MODE, such as hold, land or off").into());
        }
        let mode = Mode::named(word)?;
        let is_on = orders.mode == mode && orders.coupled == (flyer == Flyer::Autopilot);
        let (mode, rest) = if toggles && is_on { (Mode::Off, "") } else { (mode, rest) };
        let looping = rest.eq_ignore_ascii_case("loop");
        match (mode, rest) {
            (Mode::Route, _) if orders.route.waypoints.is_empty() => {
                return Err("there is no route; add to it with `waypoint`".into());
            }
            (Mode::Route, _) if looping => {}
            (_, "") => {}
            (Mode::Land, runway) => _ = airfield::named(here_m, runway)?,
            _ => return Err(format!("`{name} {}` does not take `{rest}`", mode.name()).into()),
        }
        if mode != Mode::Off && self.logbook.handling(me.thing.handle).is_none() {
            return Err(NO_AEROPLANE.into());
        }
        orders.runway = if mode == Mode::Land { rest.into() } else { String::new() };
        orders.route.looping = looping;
        self.engage(me, flight, mode, flyer, "");
        Ok(())
    }
}

/// Sets the flight director.
fn direct(dials: &mut Dials, now: &Sense, demand: &Demand, phase: Phase) {
    let panel = dials.panel;
    dials[panel.phase] = f64::from(phase as u8);
    dials[panel.roll_deg] = demand.roll_rad.to_degrees();
    dials[panel.pitch_deg] = demand.raise_rad.to_degrees();
    dials[panel.slow_mps] = match demand.power {
        Power::Speed(speed_mps) | Power::Dash(speed_mps) => speed_mps - now.true_speed_mps,
        Power::Set(_) => 0.0,
    };
}

/// Only a player's own autopilot speaks.
fn tell(aircraft: &Thing, news: &str) {
    if aircraft.is(THING_HUMAN) {
        world::report("autopilot", news);
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

impl Auto {
    /// A mode may be asked for by setting its number, too.
    fn heed_values(&self, me: &mut Me<Memory>, flight: &mut Flight) {
        let Orders { mode, coupled, .. } = me.state.orders;
        let [flown, shown] =
            [self.panel.mode, self.panel.director].map(|id| Mode::numbered(me[id]));
        if flown != if coupled { mode } else { Mode::Off } {
            self.engage(me, flight, flown, Flyer::Autopilot, "");
        } else if shown != mode {
            self.engage(me, flight, shown, Flyer::Player, "");
        }
    }

    fn feel_stick(&self, me: &mut Me<Memory>, flight: &mut Flight) {
        let (handle, left) = (me.handle, me.state.sticks);
        let found = sticks(&mut flight.controls).map(|stick| *stick);
        let is_pushed = |axis: usize| {
            found[axis] != left[axis] && (found[axis] - TRIMS[axis].of(handle)).abs() > TAKE_OVER
        };
        if let Some(axis) = (0..3).find(|&axis| is_pushed(axis)) {
            self.engage(me, flight, Mode::Off, Flyer::Player, "you have control");
            *sticks(&mut flight.controls)[axis] = found[axis];
        } else {
            sticks(&mut flight.controls).into_iter().zip(left).for_each(|(stick, at)| *stick = at);
        }
    }

    fn engage(
        &self,
        me: &mut Me<Memory>,
        flight: &mut Flight,
        mode: Mode,
        flyer: Flyer,
        why: &str,
    ) {
        let (handle, state) = (me.handle, &mut *me.state);
        let coupled = flyer == Flyer::Autopilot && mode != Mode::Off;
        let was_coupled = std::mem::replace(&mut state.orders.coupled, coupled);
        if was_coupled && !coupled {
            // It hands the aircraft back in trim.
            for (stick, trim) in sticks(&mut flight.controls).into_iter().zip(TRIMS) {
                *stick = trim.of(handle);
            }
            let controls = &mut flight.controls;
            (controls.speed_brake, controls.brake_left, controls.brake_right) = (0.0, 0.0, 0.0);
            if let Some(trim) = state.trim.take() {
                PITCH_TRIM.set(handle, trim);
            }
        }
        if mode != state.orders.mode || coupled != was_coupled {
            let who = if coupled || was_coupled && mode == Mode::Off { "" } else { "director " };
            let colon = if why.is_empty() { "" } else { ": " };
            tell(me.thing, &format!("{who}{}{colon}{why}", mode.name()));
        }
        (state.orders.mode, state.plan) = (mode, None);
        state.orders.arms.cease_fire();
        state.orders.forget_choices(&self.panel, me.values);
        let Panel { phase, waypoint, waypoint_m, roll_deg, pitch_deg, slow_mps, .. } = self.panel;
        for id in [phase, waypoint, waypoint_m, roll_deg, pitch_deg, slow_mps] {
            me[id] = 0.0;
        }
        me[self.panel.engaging] = NOBODY as f64;
        self.show_mode(me);
    }

    fn show_mode(&self, me: &mut Me<Memory>) {
        let Orders { mode, coupled, .. } = me.state.orders;
        me[self.panel.director] = f64::from(mode as u8);
        me[self.panel.mode] = if coupled { me[self.panel.director] } else { 0.0 };
    }

    fn step(&self, me: &mut Me<Memory>, flight: &mut Flight) -> std::result::Result<(), Ending> {
        let luck = [(); 3].map(|()| me.random());
        let handling = self.logbook.handling(me.handle).ok_or(NO_AEROPLANE)?;
        let (state, mut controls) = (&mut *me.state, flight.controls);
        let now = &Sense::new(flight, me.thing, &handling, luck).ok_or(NO_AEROPLANE)?;
        state.stepped_s = now.time_s;
        let plan = match &mut state.plan {
            Some(plan) => plan,
            none => {
                (state.hands, state.aircraft) = (Hands::on(now), now.thing.kind);
                none.insert(Plan::begin(now, &mut state.orders)?)
            }
        };
        let dials = &mut Dials { panel: &self.panel, values: me.values };
        let flown = plan.fly(now, &mut state.orders, dials, &mut controls);
        if let Ok((demand, phase)) = &flown {
            state.hands.fly(now, demand, &mut controls);
            let steady = now.acceleration_body_mps2.length() < 0.15 * G;
            let trim = if steady { state.hands.resting_pitch() } else { now.gains.level_pitch };
            state.trim = (!now.is_on_ground()).then_some(trim);
            direct(dials, now, demand, *phase);
        }
        if state.orders.coupled {
            state.sticks = sticks(&mut controls).map(|stick| *stick);
            flight.controls = controls;
        }
        self.show_mode(me);
        flown.map(|_| ())
    }
}

export_plugin![
    Export::pilot::<Auto>("auto")
        .summary("Autopilot, flight director and opponent, for any aeroplane")
];
