//! What each frame takes from outside the window: sticks and the head tracker. And where it is heard from.

use std::sync::mpsc::Receiver;

use glam::DVec3;
use hardpoint_engine::World;
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::PLAYER;

use super::Desk;
use crate::input::{DeviceEvent, HeadTracker, hardware};
use crate::render::Shot;
use crate::settings::HeadTrackingSettings;
use crate::sound::{Ear, Listener};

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

/// The main view's camera is the ear. With it comes how it hears the player's aircraft.
pub fn listener(shot: Option<Shot>, world: &World) -> (Listener, Ear) {
    let Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, .. } = world.player().body;
    let aboard = Ear { position_ecef_m, velocity_ecef_mps, right_ecef: body_to_ecef * DVec3::Y };
    let Some(Shot { camera, subject, .. }) = shot else { return (Listener::Cockpit, aboard) };
    let right_ecef = camera.attitude * DVec3::Y;
    if camera.carrier == Some(PLAYER) {
        let close = Listener::Outside { distance_m: 0.0, closing_mps: 0.0, right: 0.0 };
        return (
            if camera.inside { Listener::Cockpit } else { close },
            Ear { right_ecef, ..aboard },
        );
    }
    let carrier = camera.carrier.and_then(|handle| world.thing(handle));
    let velocity_ecef_mps = carrier.map_or(DVec3::ZERO, |it| it.velocity_ecef_mps);
    let ear = Ear { position_ecef_m: camera.eye_ecef_m, velocity_ecef_mps, right_ecef };
    (ear.hearing(subject.centre_ecef_m, subject.velocity_ecef_mps), ear)
}
