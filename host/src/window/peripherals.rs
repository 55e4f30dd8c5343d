//! What each frame takes from outside the window: sticks and the head tracker. And where it is heard from.

use std::sync::mpsc::Receiver;

use glam::DVec3;

use super::Desk;
use crate::input::{DeviceEvent, HeadTracker, hardware};
use crate::render::Shot;
use crate::settings::HeadTrackingSettings;
use crate::sound::Listener;

pub struct Peripherals {
    devices: Receiver<DeviceEvent>,
    head: Option<HeadTracker>,
    /// What `head` was opened, or left closed, for.
    tracking: HeadTrackingSettings,
}

impl Peripherals {
    pub fn open() -> Self {
        Peripherals { devices: hardware::listen(), head: None, tracking: Default::default() }
    }

    pub fn read(&mut self, desk: &mut Desk) {
        for event in self.devices.try_iter() {
            desk.act(|input, settings, game| input.device_event(&event, settings, game));
        }
        if self.tracking != desk.settings.head_tracking {
            (self.tracking, self.head) = (desk.settings.head_tracking.clone(), None);
            let HeadTrackingSettings { enabled, address } = self.tracking;
            match enabled.then(|| HeadTracker::listen(address)).transpose() {
                Ok(head) => self.head = head,
                Err(error) => {
                    desk.game
                        .complain(format!("cannot listen for OpenTrack on {address}: {error}"));
                }
            }
        }
        desk.game.camera.views.head =
            self.head.as_mut().and_then(HeadTracker::pose).unwrap_or_default();
    }
}

/// The main view's camera is the ear.
pub fn listener(shot: Option<Shot>) -> Listener {
    let Some(Shot { camera, subject, .. }) = shot.filter(|shot| !shot.camera.inside) else {
        return Listener::Cockpit;
    };
    let (way, distance_m) = (subject.centre_ecef_m - camera.eye_ecef_m).normalize_and_length();
    if camera.carried {
        return Listener::Outside { distance_m: 0.0, closing_mps: 0.0, right: 0.0 };
    }
    let closing_mps = -subject.velocity_ecef_mps.dot(way);
    Listener::Outside { distance_m, closing_mps, right: way.dot(camera.attitude * DVec3::Y) }
}
