//! Playing sounds. With no window, as in `hardpoint run`, nothing plays.
//!
//! ```
//! use hardpoint_plugin_api::sdk::sound::{self, Note, Place};
//!
//! let chime = [Note::tone(880.0, 0.1), Note::rest(0.05), Note::tone(1320.0, 0.2)];
//! sound::play(&chime, Place::Headset);
//! ```

use super::host;
use super::import::Import;
use crate::abi::OK;
pub use crate::abi::sound::Note;
use crate::abi::sound::{SOUND, SOUND_AT_AIRCRAFT, SOUND_IN_HEADSET, SoundService};

// SAFETY: this is the table that the host exports under that name.
static SERVICE: Import<SoundService> = unsafe { Import::new(SOUND) };

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Place {
    /// Heard the same in every view.
    Headset = SOUND_IN_HEADSET,
    /// From outside it fades with distance and shifts in pitch.
    Aircraft = SOUND_AT_AIRCRAFT,
}

impl Note {
    /// A steady tone.
    pub const fn tone(pitch_hz: f32, length_s: f32) -> Self {
        Note { from_hz: pitch_hz, to_hz: pitch_hz, length_s, loudness: 0.5, noise: 0.0, decay: 0.0 }
    }

    /// Silence.
    pub const fn rest(length_s: f32) -> Self {
        Note { loudness: 0.0, ..Note::tone(0.0, length_s) }
    }

    /// Noise that dies away: a thud at 100 Hz, a crack at 5,000.
    pub const fn burst(pitch_hz: f32, length_s: f32) -> Self {
        let fading =
            Note { loudness: 1.0, noise: 1.0, decay: 1.0, ..Note::tone(pitch_hz, length_s) };
        Note { to_hz: pitch_hz / 4.0, ..fading }
    }
}

/// Plays notes one after another, and says whether the host took them.
pub fn play(notes: &[Note], place: Place) -> bool {
    // SAFETY: the context is the host's own, and the notes outlive the call.
    SERVICE.table().zip(host::table()).is_some_and(|(service, host)| unsafe {
        (service.play_notes)(host.context, notes.as_ptr(), notes.len(), place as u32) == OK
    })
}

/// Plays one channel of samples from -1 to 1, and says whether the host took them.
pub fn play_samples(samples: &[f32], rate_hz: f32, place: Place) -> bool {
    let (data, count) = (samples.as_ptr(), samples.len());
    // SAFETY: the context is the host's own, and the samples outlive the call.
    SERVICE.table().zip(host::table()).is_some_and(|(service, host)| unsafe {
        (service.play_samples)(host.context, data, count, rate_hz, place as u32) == OK
    })
}
