//! All that the player hears, synthesised as it plays and mixed by kira.

mod clips;
mod hearing;
#[allow(unsafe_code, reason = "the host's side of the sound ABI")]
pub mod service;
mod surroundings;
mod synth;
mod voices;

use std::convert::Infallible;
use std::sync::mpsc::{self, SyncSender};

pub use clips::{Clip, TUNES, tune};
use hardpoint_engine::objects::DeedKind;
use hardpoint_engine::{ValueId, World};
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::sdk::sound::Place;
pub use hearing::Listener;
use kira::backend::Backend;
use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};
pub use surroundings::Ear;

use crate::settings::SoundSettings;

enum Message {
    Scene(hearing::Scene),
    /// Of the nearest other aircraft, of which only the engine is heard.
    Passer(hearing::Scene),
    Play(Clip, Origin),
}

/// Where a clip comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Aboard(Place),
    /// As in a scene.
    Afar {
        nearness: f32,
        right: f32,
        treble_hz: f32,
    },
}

/// The game's end of the mix. With no device behind it, all that it is sent is dropped.
pub struct Speaker {
    sender: SyncSender<Message>,
    ears: hearing::Ears,
    surroundings: surroundings::Surroundings,
    /// The player has hit something since the last frame.
    scored: bool,
    /// Its thread holds the device open until this is dropped.
    _device: Option<mpsc::Sender<Infallible>>,
}

struct Source(synth::Synth);

impl SoundData for Source {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self.0), ()))
    }
}

impl Speaker {
    fn unplugged() -> (Speaker, Source) {
        let (sender, messages) = mpsc::sync_channel(256);
        let (ears, surroundings) = Default::default();
        let speaker = Speaker { sender, ears, surroundings, scored: false, _device: None };
        (speaker, Source(synth::Synth::new(messages)))
    }

    /// On the system's device, which is opened on another thread because that can take a second.
    pub fn open() -> Speaker {
        let (speaker, source) = Speaker::unplugged();
        let (keep_open, closed) = mpsc::channel();
        std::thread::spawn(move || {
            let _quiet = crate::platform::quiet_sound();
            let manager = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default());
            if let Ok(mut manager) = manager
                && manager.play(source).is_ok()
            {
                let Err(_) = closed.recv();
            }
        });
        Speaker { _device: Some(keep_open), ..speaker }
    }

    /// On any kira back end.
    pub fn on<B: Backend>(manager: &mut AudioManager<B>) -> Option<Speaker> {
        let (speaker, source) = Speaker::unplugged();
        manager.play(source).ok().map(|()| speaker)
    }

    pub fn play(&self, clip: Clip, place: Place) {
        self.send(Message::Play(clip, Origin::Aboard(place)));
    }

    /// Makes the noise of one of the world's events, if it has one.
    pub fn event(&self, kind: &str) {
        if let Some((clip, place)) = clips::of_event(kind) {
            self.play(clip, place);
        }
    }

    /// Follows the flight; call it every frame. `value` gives NaN for a name that has none.
    pub fn follow(
        &mut self,
        value: &mut dyn FnMut(&str) -> f64,
        listener: Listener,
        settings: &SoundSettings,
    ) {
        let (scene, changes) = self.ears.listen(value, listener, settings);
        self.send(Message::Scene(scene));
        let scored = std::mem::take(&mut self.scored).then(|| (clips::hit(), Place::Headset));
        for (clip, place) in changes.into_iter().chain(scored).chain(service::take_waiting()) {
            self.play(clip, place);
        }
    }

    /// Follows the rest of the world; call it every frame. With no ear, the flight stands still.
    pub fn surround(&mut self, world: &World, ear: Option<&Ear>, settings: &SoundSettings) {
        for (clip, origin) in
            ear.map(|ear| self.surroundings.listen(world, ear)).unwrap_or_default()
        {
            self.send(Message::Play(clip, origin));
        }
        let passer = ear.and_then(|ear| ear.passer(world)).map(|(handle, listener)| {
            let mut value =
                |name: &str| world.get_of(ValueId::named(name), handle).unwrap_or(f64::NAN);
            hearing::Ears::default().listen(&mut value, listener, settings).0
        });
        self.send(Message::Passer(passer.unwrap_or_else(hearing::Scene::silence)));
    }

    /// Notes what the last tick did; call it after each.
    pub fn ticked(&mut self, world: &World) {
        let mut own =
            world.deeds().iter().filter(|it| it.signal.from == PLAYER && it.thing.handle != PLAYER);
        self.scored |= own.any(|deed| matches!(deed.kind, DeedKind::Hit | DeedKind::Claimed));
    }

    fn send(&self, message: Message) {
        // A missing or stalled device must not hold up the frame.
        self.sender.try_send(message).ok();
    }
}
