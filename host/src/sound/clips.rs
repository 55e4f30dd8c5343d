//! Sounds that have an end: effects and tunes.

use hardpoint_plugin_api::sdk::sound::{Note, Place};

#[derive(Clone, Debug, PartialEq)]
pub enum Clip {
    Notes(Vec<Note>),
    Samples { samples: Vec<f32>, rate_hz: f32 },
}

/// What the `tune` command plays.
pub const TUNES: [&str; 4] = ["hello", "game-over", "blues", "message"];

/// From semitones above middle C.
fn melody(semitones: impl IntoIterator<Item = i32>, lengths_s: &[f32]) -> Clip {
    let notes = semitones.into_iter().zip(lengths_s.iter().cycle()).map(|(semitone, length_s)| {
        let pitch_hz = 261.63 * (semitone as f32 / 12.0).exp2();
        Note { loudness: 0.35, decay: 0.6, ..Note::tone(pitch_hz, *length_s) }
    });
    Clip::Notes(notes.collect())
}

pub fn tune(name: &str) -> Option<Clip> {
    Some(match name {
        "hello" => melody([0, 2, 4, 5, 7, 9, 11, 12], &[0.07]),
        "game-over" => {
            melody([7, 5, 3, 0].into_iter().flat_map(|top| [top, top - 2, top - 4]), &[0.13])
        }
        "blues" => {
            let bars = [0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7].into_iter();
            let walk = |root: i32| [0, 4, 7, 9, 10, 9, 7, 4].map(|step| root + step - 12);
            melody(bars.flat_map(walk), &[0.24, 0.12])
        }
        "message" => melody([19, 24], &[0.06]),
        _ => return None,
    })
}

pub fn gear_lock() -> Clip {
    Clip::Notes(vec![Note { loudness: 0.6, ..Note::burst(180.0, 0.18) }])
}

/// The player has hit something.
pub fn hit() -> Clip {
    Clip::Notes(vec![Note { loudness: 0.4, decay: 1.0, noise: 0.2, ..Note::tone(2400.0, 0.06) }])
}

/// The player has been hit.
pub fn damage() -> Clip {
    let clang = Note { loudness: 1.0, decay: 1.0, noise: 0.5, ..Note::tone(310.0, 0.3) };
    Clip::Notes(vec![Note::burst(3500.0, 0.04), clang])
}

pub fn radar_lock() -> Clip {
    let beep = Note { loudness: 0.35, ..Note::tone(1480.0, 0.07) };
    Clip::Notes(vec![beep, Note::rest(0.04), Note { length_s: 0.2, ..beep }])
}

pub fn of_event(kind: &str) -> Option<(Clip, Place)> {
    let at_aircraft = |notes: &[Note]| Some((Clip::Notes(notes.into()), Place::Aircraft));
    match kind {
        "crashed" => at_aircraft(&[Note::burst(4000.0, 0.08), Note::burst(500.0, 2.5)]),
        "landed" => {
            let squeal = Note { to_hz: 1100.0, noise: 0.4, decay: 0.8, ..Note::tone(1500.0, 0.14) };
            at_aircraft(&[squeal, Note { loudness: 0.5, ..Note::burst(140.0, 0.25) }])
        }
        "mission-won" => Some((tune("hello")?, Place::Headset)),
        "mission-lost" => Some((tune("game-over")?, Place::Headset)),
        "plugin-loaded" | "scenario-loaded" | "objective-met" | "message" => {
            Some((tune("message")?, Place::Headset))
        }
        "plugin-rejected" | "plugin-fault" | "scenario-rejected" => {
            Some((melody([0, -6], &[0.12]), Place::Headset))
        }
        _ => None,
    }
}
