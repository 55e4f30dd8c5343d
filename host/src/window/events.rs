//! Hands each of the window's events to the menus or to the flight.

use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::Window;

use super::Desk;
use crate::input::{Chord, key_name, us_label};

/// Dragging across the window's shorter side turns the head this far.
const DRAG_DEG: f64 = 180.0;
/// A touchpad scrolls this far for one notch of a wheel.
const NOTCH_PX: f64 = 50.0;
/// What keys may still do while a menu has the keyboard.
const ALWAYS: [&str; 4] = ["menu", "full-screen", "snapshot", "quit"];

#[derive(Default)]
pub struct Router {
    modifiers: ModifiersState,
    pointer: [f64; 2],
    looking: bool,
    /// Touchpads scroll in fractions of a notch.
    wheel_notches: f64,
}

impl Router {
    /// Says whether egui should see the event too.
    pub fn route(
        &mut self,
        event: &WindowEvent,
        window: &Window,
        egui: Option<&egui::Context>,
        desk: &mut Desk,
    ) -> bool {
        let over_menus = desk.showing.menu
            || egui.is_some_and(|it| it.is_pointer_over_egui() || it.egui_is_using_pointer());
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) if crate::places::is_scenario(path) => {
                desk.fly_scenario(&path.to_string_lossy())
            }
            WindowEvent::DroppedFile(path) => desk.installer.install(path.clone()),
            WindowEvent::Focused(false) => {
                self.looking = false;
                desk.act(|input, settings, game| input.release_keys(settings, game));
                desk.input.point(None);
            }
            // These stand for keys that were down when focus came, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput { event, .. } => return self.key(event, egui, desk),
            WindowEvent::CursorMoved { position, .. } => {
                let [width, height] = <[f64; 2]>::from(window.inner_size());
                let half = width.min(height).max(1.0) / 2.0;
                let to = [(position.x - width / 2.0) / half, (position.y - height / 2.0) / half];
                let from = std::mem::replace(&mut self.pointer, to);
                if self.looking {
                    let [right, up] =
                        [to[0] - from[0], from[1] - to[1]].map(|by| by * DRAG_DEG / 2.0);
                    desk.game.camera.views.look_by(right, up);
                }
                desk.input.point((!self.looking && !over_menus).then_some(to));
            }
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => {
                self.looking = state.is_pressed() && (!over_menus || desk.showing.menu);
            }
            // These have no name that a settings file could hold.
            WindowEvent::MouseInput { button: MouseButton::Other(_), .. } => {}
            WindowEvent::MouseInput { state, button, .. } => {
                // The left button must still work the menus while a binding is awaited.
                let awaited = desk.input.capturing().is_some() && *button != MouseButton::Left;
                if !state.is_pressed() || !over_menus || awaited {
                    self.press(&format!("Mouse{button:?}"), state.is_pressed(), desk);
                }
            }
            WindowEvent::MouseWheel { delta, .. } if !over_menus => {
                self.wheel_notches += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / NOTCH_PX,
                };
                if self.wheel_notches.abs() >= 1.0 {
                    let key = if self.wheel_notches > 0.0 { "WheelUp" } else { "WheelDown" };
                    self.wheel_notches = 0.0;
                    self.press(key, true, desk);
                    self.press(key, false, desk);
                }
            }
            _ => {}
        }
        true
    }

    fn chord(&self, key: &str) -> Chord {
        let held = self.modifiers;
        Chord {
            ctrl: held.control_key(),
            alt: held.alt_key(),
            shift: held.shift_key(),
            key: key.into(),
        }
    }

    fn press(&self, key: &str, down: bool, desk: &mut Desk) {
        desk.act(|input, settings, game| match down {
            true => input.key_down(self.chord(key), settings, game),
            false => input.key_up(key, settings, game),
        });
    }

    fn key(&self, event: &KeyEvent, egui: Option<&egui::Context>, desk: &mut Desk) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return true };
        let Some(key) = key_name(code) else { return true };
        if !event.state.is_pressed() {
            self.press(&key, false, desk);
            return true;
        }
        learn_label(&key, event, desk);
        if desk.installer.question().is_some() {
            return true;
        }
        let busy = desk.showing.chat.is_some()
            || egui.is_some_and(|egui| egui.text_edit_focused() || egui.any_popup_open());
        if desk.input.capturing().is_none() && (busy || desk.showing.menu) {
            let line = desk.keys().remove(&self.chord(&key));
            let types = event.text.is_some() && !self.modifiers.control_key();
            if (busy && types) || !line.is_some_and(|line| ALWAYS.contains(&line.as_str())) {
                return true;
            }
        }
        let is_asked = !desk.showing.menu && (desk.card().is_some() || desk.is_showing_off());
        if is_asked && self.chord(key.trim_start_matches("Numpad")) == Chord::plain("Enter") {
            if !event.repeat {
                desk.run("proceed");
            }
            return false;
        }
        let for_replay = super::replay::KEYS.iter().find(|(name, _)| *name == key);
        if let Some((_, line)) =
            for_replay.filter(|_| desk.game.replay.is_some() && !desk.showing.menu)
        {
            if !event.repeat || line.starts_with("seek") {
                desk.run(line);
            }
        } else if !event.repeat {
            self.press(&key, true, desk);
        }
        false
    }
}

/// Notes what is printed on a key, for the key card. No platform says before it is pressed.
fn learn_label(key: &str, event: &KeyEvent, desk: &mut Desk) {
    let (Key::Character(printed), us) = (event.key_without_modifiers(), us_label(key)) else {
        return;
    };
    // Every layout prints the digits where the US one does, if not always unshifted.
    if us.len() == 1 && !us.starts_with(|letter: char| letter.is_ascii_digit()) {
        let labels = &mut desk.settings.keyboard.labels;
        match printed.eq_ignore_ascii_case(us) {
            true => labels.remove(key),
            false => labels.insert(key.into(), printed.to_ascii_uppercase()),
        };
    }
}
