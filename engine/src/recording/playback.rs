//! Showing a recording from its tracks alone.

use anyhow::{Context, Result};

use super::{Cast, Recording, kind};
use crate::world::{Day, Keyframe};
use crate::{Engine, Model, TICKS_PER_S, World};

/// A recording that can be shown at any time.
pub struct Playback {
    /// What is shown.
    pub recording: Recording,
    /// The places of the casts, of the keyframes and of the tracks.
    places: [Vec<usize>; 3],
    /// The last that were read, with their places.
    cast: Option<(usize, Cast)>,
    day: Option<(usize, Day)>,
}

impl Playback {
    /// Fails if the recording is cut off before its first track.
    pub fn new(recording: Recording) -> Result<Self> {
        let kinds = [&[kind::CAST][..], &[kind::JUMP, kind::KEYFRAME], &[kind::TRACK]];
        let chunks = &recording.chunks;
        let places = kinds.map(|kinds| {
            Vec::from_iter((0..chunks.len()).filter(|&place| kinds.contains(&chunks[place].kind)))
        });
        let begun = places.iter().all(|places| !places.is_empty());
        anyhow::ensure!(begun, "{} is cut off before the flight begins", recording.path.display());
        Ok(Playback { recording, places, cast: None, day: None })
    }

    /// Puts the recorded aircraft in the place of the engine's own, to draw and to read. The engine
    /// must not tick until [`Recording::hand_over`] has given it a flight.
    pub fn show(&mut self, engine: &mut Engine, time_s: f64) -> Result<()> {
        let (recording, [casts, keyframes, tracks]) = (&self.recording, &self.places);
        let tick = time_s * TICKS_PER_S as f64;
        let before = |places: &[usize], place| {
            places.partition_point(|&other| other <= place).saturating_sub(1)
        };
        let index = before(tracks, recording.place_of(tick as u64));
        let place = tracks[index];
        let (cast_place, day_place) =
            (casts[before(casts, place)], keyframes[before(keyframes, place)]);
        if self.cast.as_ref().is_none_or(|(read, _)| *read != cast_place) {
            self.cast = Some((cast_place, recording.read(&recording.chunks[cast_place])?));
        }
        if self.day.as_ref().is_none_or(|(read, _)| *read != day_place) {
            self.day =
                Some((day_place, recording.read::<Keyframe>(&recording.chunks[day_place])?.day));
        }
        let ((_, cast), (_, day)) =
            self.cast.as_ref().zip(self.day.as_ref()).context("both were just read")?;

        let chunk = &recording.chunks[place];
        let mut track = recording.track(chunk, cast)?;
        // Across a jump there is nothing in between to show.
        let unbroken = |&&next: &&usize| {
            recording.chunks[place..next]
                .iter()
                .all(|c| ![kind::JUMP, kind::CAST].contains(&c.kind))
        };
        if let Some(next) =
            tracks.get(index + 1).filter(unbroken).map(|&next| &recording.chunks[next])
        {
            let share = ((tick - chunk.tick as f64) / (next.tick - chunk.tick).max(1) as f64)
                .clamp(0.0, 1.0);
            for (fix, next) in track.fixes.iter_mut().zip(recording.track(next, cast)?.fixes) {
                fix.body = fix.body.toward(&next.body, share);
                let smooth = cast.columns.iter().map(|id| !id.name().starts_with("state/"));
                let values = fix
                    .values
                    .iter_mut()
                    .zip(next.values)
                    .zip(smooth)
                    .filter(|(_, smooth)| *smooth);
                values.for_each(|((value, next), _)| *value += (next - *value) * share);
            }
            track.tick += (share * (next.tick - chunk.tick) as f64) as u64;
        }
        let model = Model::described(cast.version.clone(), cast.description.clone())?;
        let fixes = track
            .fixes
            .into_iter()
            .map(|fix| (fix.body, cast.columns.iter().copied().zip(fix.values).collect()));
        let day = Day { tick: track.tick, ..day.clone() };
        engine.show(World::posed(model, day, engine.world().scenery().clone(), fixes)?);
        Ok(())
    }
}
