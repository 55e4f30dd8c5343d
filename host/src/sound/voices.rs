//! The parts that sounds are built from. Each gives one sample a call.

use std::f32::consts::TAU;

use super::{Clip, Origin};

/// A place in a cycle, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Phase(f32);

impl Phase {
    pub fn advance(&mut self, hz: f32, dt_s: f32) -> f32 {
        self.0 = (self.0 + hz * dt_s).fract();
        self.0
    }

    /// A tone with these amounts of its first harmonics.
    pub fn tone(&mut self, hz: f32, dt_s: f32, harmonics: &[f32]) -> f32 {
        let (sine, cosine) = (TAU * self.advance(hz, dt_s)).sin_cos();
        let (mut sum, mut previous, mut current) = (0.0, 0.0, sine);
        for amount in harmonics {
            sum += amount * current;
            (previous, current) = (current, 2.0 * cosine * current - previous);
        }
        sum
    }
}

#[derive(Clone, Copy, Default)]
pub struct LowPass(f32);

impl LowPass {
    pub fn filter(&mut self, input: f32, corner_hz: f32, dt_s: f32) -> f32 {
        let step = TAU * corner_hz * dt_s;
        // The offset keeps a fading value out of the slow subnormal range.
        self.0 += (input - self.0 + 1e-12) * step / (1.0 + step);
        self.0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Noise([LowPass; 2]);

impl Noise {
    /// Filters white noise, to about the same loudness whatever the corner.
    pub fn below(&mut self, white: f32, corner_hz: f32, dt_s: f32) -> f32 {
        let corner_hz = corner_hz.max(20.0);
        let once = self.0[0].filter(white, corner_hz, dt_s);
        self.0[1].filter(once, corner_hz, dt_s) * 0.45 / (corner_hz * dt_s).sqrt()
    }
}

/// A clip that is playing.
pub struct Voice {
    clip: Clip,
    pub(super) origin: Origin,
    /// For one from afar.
    pub distance_filter: LowPass,
    note: usize,
    /// Into the note, or into the samples.
    time_s: f64,
    phase: Phase,
    noise: Noise,
}

impl Voice {
    pub(super) fn new(clip: Clip, origin: Origin) -> Self {
        Voice {
            clip,
            origin,
            distance_filter: LowPass::default(),
            note: 0,
            time_s: 0.0,
            phase: Phase::default(),
            noise: Noise::default(),
        }
    }

    /// `None` when it is over.
    pub fn sample(&mut self, white: f32, dt_s: f32) -> Option<f32> {
        const EDGE_S: f32 = 0.004;
        let time_s = self.time_s;
        self.time_s += f64::from(dt_s);
        match &self.clip {
            Clip::Samples { samples, rate_hz } => {
                let place = time_s * f64::from(*rate_hz);
                let this = *samples.get(place as usize)?;
                let next = samples.get(place as usize + 1).unwrap_or(&0.0);
                Some(this + (next - this) * place.fract() as f32)
            }
            Clip::Notes(notes) => {
                let (note, time_s) = (notes.get(self.note)?, time_s as f32);
                if time_s >= note.length_s {
                    (self.note, self.time_s) = (self.note + 1, 0.0);
                    return Some(0.0);
                }
                let share = time_s / note.length_s;
                let hz = note.from_hz + (note.to_hz - note.from_hz) * share;
                let edges = (time_s.min(note.length_s - time_s) / EDGE_S).min(1.0);
                let envelope = edges * (1.0 - note.decay * share).powi(2) * note.loudness;
                let tone = self.phase.tone(hz, dt_s, &[0.4, 0.08, 0.06]);
                Some(envelope * (tone + (self.noise.below(white, hz, dt_s) - tone) * note.noise))
            }
        }
    }
}
