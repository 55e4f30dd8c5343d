//! Showing a recording from its frames alone.

use anyhow::Result;
use serde::Deserialize;

use super::{Actor, Reader, Recording, Roster, kind};
use crate::objects::{Effect, Posed};
use crate::world::Day;
use crate::{Engine, TICKS_PER_S, World};

/// A recording that can be shown at any time.
pub struct Playback {
    /// What is shown.
    pub recording: Recording,
    reader: Reader,
    /// Their places among the chunks.
    keyframes: Vec<usize>,
    frames: Vec<usize>,
    /// The last that was read, with its place.
    day: Option<(usize, Day)>,
    /// The things at the frame with this index, and at the one after it.
    rosters: Option<(usize, [Roster; 2])>,
}

/// All that is wanted of a keyframe.
#[derive(Deserialize)]
struct Backdrop {
    day: Day,
}

/// The index of the last place that is at or before this one, or else of the first.
fn before(places: &[usize], place: usize) -> usize {
    places.partition_point(|&other| other <= place).saturating_sub(1)
}

impl Playback {
    /// Fails if the recording is cut off before its first frame.
    pub fn new(recording: Recording) -> Result<Self> {
        let chunks = &recording.chunks;
        let [keyframes, frames] = [&[kind::JUMP, kind::KEYFRAME][..], &kind::FRAMES].map(|kinds| {
            Vec::from_iter((0..chunks.len()).filter(|&place| kinds.contains(&chunks[place].kind)))
        });
        let begun = !keyframes.is_empty() && !frames.is_empty();
        anyhow::ensure!(begun, "{} is cut off before the flight begins", recording.path.display());
        let reader = Reader::new(&recording)?;
        Ok(Playback { recording, reader, keyframes, frames, day: None, rosters: None })
    }

    /// The things at a frame and at the next: from those last shown, if that is the shorter way.
    fn wind_to(&mut self, index: usize) -> Result<[Roster; 2]> {
        let chunk = |index: usize| &self.recording.chunks[self.frames[index]];
        let advance = |roster: &mut Roster, index: usize| match index < self.frames.len() {
            true => self.reader.advance(roster, &self.recording, chunk(index)),
            false => Ok(()),
        };
        let whole = (0..=index).rfind(|&index| chunk(index).kind != kind::FRAME).unwrap_or(0);
        if let Some((shown, [mut now, mut next])) = self
            .rosters
            .take()
            .filter(|(shown, _)| (whole.saturating_sub(1)..=index).contains(shown))
        {
            for index in shown + 1..=index {
                advance(&mut now, index).and_then(|()| advance(&mut next, index + 1))?;
            }
            return Ok([now, next]);
        }
        let mut now = Roster::default();
        (whole..=index).try_for_each(|index| advance(&mut now, index))?;
        let mut next = now.clone();
        advance(&mut next, index + 1).map(|()| [now, next])
    }

    /// Puts the recorded world in the place of the engine's own, to draw and to read. The engine
    /// must not tick until [`Recording::hand_over`] has given it a flight.
    pub fn show(&mut self, engine: &mut Engine, time_s: f64) -> Result<()> {
        let tick = time_s.min(self.recording.duration_s()) * TICKS_PER_S as f64;
        let index = before(&self.frames, self.recording.place_of(tick as u64));
        let rosters = self.wind_to(index)?;
        let (_, [now, next]) = &*self.rosters.insert((index, rosters));
        let place = self.keyframes[before(&self.keyframes, self.frames[index])];
        let day = match self.day.take().filter(|(read, _)| *read == place) {
            Some((_, day)) => day,
            None => self.recording.read::<Backdrop>(&self.recording.chunks[place])?.day,
        };
        let world_tick = now.world_tick.saturating_add((tick as u64).saturating_sub(now.tick));
        let day = Day { tick: world_tick, ..self.day.insert((place, day)).1.clone() };

        // Across a rewind or a restart there is nothing in between to show.
        let span = next.tick.checked_sub(now.tick);
        let next = if span == next.world_tick.checked_sub(now.world_tick) { next } else { now };
        let share = ((tick - now.tick as f64) / span.unwrap_or(1).max(1) as f64).clamp(0.0, 1.0);
        let staying = now.actors.iter().map(|(&handle, actor)| {
            let later = next.actors.get(&handle).filter(|later| later.identity == actor.identity);
            posed(handle, actor, later.unwrap_or(actor), tick, share)
        });
        // A round is shown from its birth, and so leaves the muzzle.
        let born = next.actors.iter().filter(|(handle, actor)| {
            (now.world_tick..world_tick).contains(&actor.identity.born_tick)
                && !now.actors.contains_key(handle)
        });
        let born = born.map(|(&handle, actor)| posed(handle, actor, actor, tick, 0.0));
        let mut world = World::posed(day, engine.world().scenery().clone(), staying.chain(born))?;
        if self.recording.heading.start.served {
            world.change(Effect::Vacate)?;
        }
        engine.show(world);
        Ok(())
    }
}

/// A thing a share of the way from one frame to the next.
fn posed<'a>(handle: u64, actor: &'a Actor, later: &Actor, tick: f64, share: f64) -> Posed<'a> {
    let mut body = actor.body(tick);
    if later.fixed_tick != actor.fixed_tick {
        body = body.toward(&later.body(tick), share);
    }
    // Whole numbers are counts, switches and handles, which have nothing in between.
    let blend = |(&from, &to): (&f64, &f64)| match from.fract() == 0.0 && to.fract() == 0.0 {
        true => from,
        false => from + (to - from) * share,
    };
    Posed {
        handle,
        actor,
        body,
        acceleration_ecef_mps2: actor.course.motion(actor.since_fix_s(tick))[2],
        values: actor.values.iter().zip(&later.values).map(blend).collect(),
    }
}
