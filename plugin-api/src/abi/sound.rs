//! The host's sound service.

use std::ffi::c_void;

use serde::{Deserialize, Serialize};

use super::Status;

/// The interface name of [`SoundService`].
pub const SOUND: &str = "hardpoint.sound/1";

/// Heard the same in every view, as through a headset.
pub const SOUND_IN_HEADSET: u32 = 0;
/// Comes from the player's aircraft: from outside it fades with distance and shifts in pitch.
pub const SOUND_AT_AIRCRAFT: u32 = 1;

/// One step of a synthesised sound.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Note {
    /// The pitch at its start.
    pub from_hz: f32,
    /// The pitch that it slides to.
    pub to_hz: f32,
    /// How long it lasts.
    pub length_s: f32,
    /// From 0, a rest, to 1.
    pub loudness: f32,
    /// From 0, a tone, to 1, noise that lies mostly below the pitch.
    pub noise: f32,
    /// From 0, steady, to 1, dying away over its length.
    pub decay: f32,
}

/// Plays sounds: `hardpoint.sound/1`. It is absent when there is no window. `context` is the host
/// table's, and `place` is one of the `SOUND_` constants.
///
/// Thread: any. Lifetime: the host copies the array. Failure: nothing plays, because the sound is
/// empty, over a minute long or not finite, or too many are waiting.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct SoundService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// Plays notes one after another.
    pub play_notes: unsafe extern "C" fn(
        context: *const c_void,
        notes: *const Note,
        count: usize,
        place: u32,
    ) -> Status,
    /// Plays one channel of samples from -1 to 1.
    pub play_samples: unsafe extern "C" fn(
        context: *const c_void,
        samples: *const f32,
        count: usize,
        rate_hz: f32,
        place: u32,
    ) -> Status,
}
