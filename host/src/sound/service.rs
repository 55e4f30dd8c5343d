//! `hardpoint.sound/1`: plugins leave sounds here, and the next frame plays them.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use hardpoint_plugin_api::abi::sound::{SOUND_AT_AIRCRAFT, SoundService};
use hardpoint_plugin_api::abi::{FAILED, OK, Status};
use hardpoint_plugin_api::sdk::sound::{Note, Place};

use super::Clip;

const MAX_WAITING: usize = 32;
const MAX_LENGTH_S: f32 = 60.0;
const MAX_NOTES: usize = 10_000;
const MAX_HZ: f32 = 192_000.0;

static WAITING: Mutex<Vec<(Clip, Place)>> = Mutex::new(Vec::new());

pub static TABLE: SoundService =
    SoundService { size: size_of::<SoundService>() as u32, play_notes, play_samples };

/// The sounds that plugins have asked for since the last call.
pub fn take_waiting() -> Vec<(Clip, Place)> {
    std::mem::take(&mut WAITING.lock().unwrap_or_else(PoisonError::into_inner))
}

fn queue(clip: Clip, place: u32) -> Status {
    let mut waiting = WAITING.lock().unwrap_or_else(PoisonError::into_inner);
    if waiting.len() >= MAX_WAITING {
        return FAILED;
    }
    waiting.push((clip, if place == SOUND_AT_AIRCRAFT { Place::Aircraft } else { Place::Headset }));
    OK
}

/// A note within its ranges, unless it holds something that is not a number.
fn tamed(note: &Note) -> Option<Note> {
    let within = |number: f32, most: f32| number.is_finite().then(|| number.clamp(0.0, most));
    Some(Note {
        from_hz: within(note.from_hz, 20_000.0)?,
        to_hz: within(note.to_hz, 20_000.0)?,
        length_s: within(note.length_s, f32::MAX)?,
        loudness: within(note.loudness, 1.0)?,
        noise: within(note.noise, 1.0)?,
        decay: within(note.decay, 1.0)?,
    })
}

/// A plugin's notes, unless they are too many, too long or not finite.
pub(super) fn clip(notes: &[Note]) -> Option<Clip> {
    let notes: Vec<_> = notes.iter().take(MAX_NOTES + 1).map(tamed).collect::<Option<_>>()?;
    let length_s: f32 = notes.iter().map(|note| note.length_s).sum();
    ((1..=MAX_NOTES).contains(&notes.len()) && length_s <= MAX_LENGTH_S)
        .then_some(Clip::Notes(notes))
}

unsafe extern "C" fn play_notes(
    _: *const c_void,
    notes: *const Note,
    count: usize,
    place: u32,
) -> Status {
    if notes.is_null() || count > MAX_NOTES {
        return FAILED;
    }
    // SAFETY: the plugin lends that many notes until this returns.
    let notes = unsafe { std::slice::from_raw_parts(notes, count) };
    clip(notes).map_or(FAILED, |clip| queue(clip, place))
}

unsafe extern "C" fn play_samples(
    _: *const c_void,
    samples: *const f32,
    count: usize,
    rate_hz: f32,
    place: u32,
) -> Status {
    let fits = (1.0..=MAX_HZ).contains(&rate_hz) && count as f32 <= rate_hz * MAX_LENGTH_S;
    if samples.is_null() || count == 0 || !fits {
        return FAILED;
    }
    // SAFETY: the plugin lends that many samples until this returns.
    let samples = unsafe { std::slice::from_raw_parts(samples, count) };
    if !samples.iter().all(|sample| sample.is_finite()) {
        return FAILED;
    }
    let samples = samples.iter().map(|sample| sample.clamp(-1.0, 1.0)).collect();
    queue(Clip::Samples { samples, rate_hz }, place)
}
