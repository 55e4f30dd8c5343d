//! Each tick: ramps, springs and levers. Counting ticks makes them the same at any frame rate.

use hardpoint_engine::TICK_S;

use super::axis::soften;
use super::{AxisBinding, Cockpit, Held, Hold, Input, LOOKS, STICKS, full_name};
use crate::settings::Settings;

/// A tap lasts at least this long, even when press and release fall within one slow frame.
const SHORTEST_PRESS_TICKS: u32 = 12;
const SPRING_BACK_S: f64 = 0.15;
const KEY_CURVE: f64 = 0.6;
/// Full deflection is this far from the mouse's centre, in halves of the window's shorter side.
const MOUSE_TRAVEL: f64 = 0.8;
/// Of a lever that a sprung axis moves.
const LEVER_RATE_PER_S: f64 = 0.6;

impl Input {
    /// Call it before each tick of the world.
    pub fn tick(&mut self, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        self.advance_macros(settings, cockpit);
        self.advance_holds(cockpit);
        let mut deflections = self.move_levers(settings, cockpit);
        if settings.mouse.flying && !self.mouse_away {
            let travel = |invert| AxisBinding { curve: 0.5, ..AxisBinding::new("", invert) };
            let offset = |i: usize| (self.pointer[i] - self.mouse_centre[i]) / MOUSE_TRAVEL;
            deflections[0] += travel(settings.mouse.invert).deflection(offset(1));
            deflections[1] += travel(false).deflection(offset(0));
        }
        for (i, stick) in STICKS.into_iter().enumerate() {
            let mut keys = soften(self.ramp(stick, settings.keyboard.ramp_s), KEY_CURVE);
            if stick == "pitch" && keys > 0.0 && settings.keyboard.guard {
                keys = keys.min(safe_pull(cockpit));
            }
            let deflection = deflections[i] + keys;
            // A stick at rest writes nothing, so scripts and autopilots keep the control.
            if deflection == 0.0 && self.written[i] == 0.0 {
                continue;
            }
            (self.written[i], self.has_flown) = (deflection, true);
            let name = full_name(stick);
            let trim = cockpit.lever(&format!("{name}-trim")).map_or(0.0, |trim| trim.value);
            let position = (trim + deflection).clamp(-1.0, 1.0);
            if cockpit.lever(&name).is_ok_and(|now| now.value != position) {
                cockpit.set(&name, position);
            }
        }
    }

    /// How fast the pilot turns their head to the right and up, each from -1 to 1.
    pub fn look_rates(&self, settings: &Settings) -> [f64; 2] {
        LOOKS.map(|look| {
            let mut rate = self.pushed(look);
            for device in self.devices.values() {
                for (name, binding) in device.bindings(settings, &self.aircraft).axes {
                    let axis = device.axes.get(&name).filter(|axis| axis.dormant_at.is_none());
                    if let Some(axis) = axis.filter(|_| binding.control == look) {
                        rate += binding.deflection(axis.position);
                    }
                }
            }
            rate.clamp(-1.0, 1.0)
        })
    }

    fn pushed(&self, stick: &str) -> f64 {
        let amounts = self.held.iter().map(|held| match &held.hold {
            Hold::Stick(name, amount) if name == stick => *amount,
            _ => 0.0,
        });
        amounts.sum::<f64>().clamp(-1.0, 1.0)
    }

    fn ramp(&mut self, stick: &str, ramp_s: f64) -> f64 {
        let target = self.pushed(stick);
        let position = self.sticks.entry(stick.into()).or_default();
        let outward = (target - *position) * *position >= 0.0;
        let step = TICK_S / if outward { ramp_s.max(TICK_S) } else { SPRING_BACK_S };
        *position = target.clamp(*position - step, *position + step);
        *position
    }

    fn advance_holds(&mut self, cockpit: &mut dyn Cockpit) {
        let is_over = |held: &Held| held.let_go && held.ticks >= SHORTEST_PRESS_TICKS;
        for held in &self.held {
            match &held.hold {
                Hold::Moving(name, rate) if !is_over(held) => nudge(cockpit, name, *rate),
                // In slew the throttle sets the climb, which must stop with the key.
                Hold::Moving(name, _) if name == "controls/throttle" && slewing(cockpit) => {
                    cockpit.set(name, 0.5);
                }
                _ => {}
            }
        }
        self.drop_holds(is_over, cockpit);
        self.held.iter_mut().for_each(|held| held.ticks = held.ticks.saturating_add(1));
    }

    /// Writes the levers that axes move, and gives the axes' deflections of `STICKS`.
    fn move_levers(&mut self, settings: &Settings, cockpit: &mut dyn Cockpit) -> [f64; 3] {
        let mut deflections = [0.0; 3];
        for device in self.devices.values_mut().filter(|_| self.capture.is_none()) {
            for (name, binding) in device.bindings(settings, &self.aircraft).axes {
                let axis = device.axes.get_mut(&name).filter(|axis| axis.dormant_at.is_none());
                let Some(axis) = axis else { continue };
                let name = full_name(&binding.control);
                if let Some(i) = STICKS.iter().position(|stick| *stick == binding.control) {
                    deflections[i] += binding.deflection(axis.position);
                } else if binding.rate {
                    nudge(cockpit, &name, binding.deflection(axis.position) * LEVER_RATE_PER_S);
                } else if let Ok(lever) = cockpit.lever(&name) {
                    let value = lever.min + (lever.max - lever.min) * binding.share(axis.position);
                    if axis.written.is_some_and(|written| (written - lever.value).abs() > 1e-9) {
                        // A key, a restart or another lever has taken the control.
                        (axis.dormant_at, axis.written) = (Some(axis.position), None);
                    } else if axis.written != Some(value) {
                        cockpit.set(&name, value);
                        axis.written = Some(value);
                    }
                }
            }
        }
        deflections
    }
}

fn nudge(cockpit: &mut dyn Cockpit, name: &str, rate_per_s: f64) {
    if let Ok(lever) = cockpit.lever(name) {
        let value = (lever.value + rate_per_s * TICK_S).clamp(lever.min, lever.max);
        if value != lever.value {
            cockpit.set(name, value);
        }
    }
}

/// A key is all or nothing, so it is given the feel that a hand has for how far back is too far.
fn safe_pull(cockpit: &mut dyn Cockpit) -> f64 {
    const LOOK_AHEAD_S: f64 = 0.5;
    const EASING_DEG: f64 = 8.0;
    /// The pitch that a tail allows up to this height, and the more that each metre above it does.
    const TAIL_DEG: f64 = 11.0;
    const ON_WHEELS_M: f64 = 3.0;
    const FREED_DEG_PER_M: f64 = 4.0;
    let mut value = |name| cockpit.lever(name).map_or(0.0, |lever| lever.value);
    let coming_pitch_deg = value("attitude/pitch-deg") + LOOK_AHEAD_S * value("rates/pitch-dps");
    let limit_deg =
        TAIL_DEG + FREED_DEG_PER_M * (value("position/height-m") - ON_WHEELS_M).max(0.0);
    let tail = (limit_deg - coming_pitch_deg) / EASING_DEG;
    tail.min(1.0 - value("air/stall-warning")).max(0.0)
}

fn slewing(cockpit: &mut dyn Cockpit) -> bool {
    cockpit.lever("state/slewing").is_ok_and(|slewing| slewing.value > 0.0)
}
