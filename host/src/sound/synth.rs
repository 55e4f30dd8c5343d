//! The mix itself. It runs on the audio thread, and never waits.

use std::sync::mpsc::Receiver;

use hardpoint_plugin_api::sdk::sound::Place;
use kira::Frame;
use kira::info::Info;
use kira::sound::Sound;

use super::Message;
use super::hearing::{Engine, Scene};
use super::voices::{LowPass, Noise, Phase, Voice};

const MAX_VOICES: usize = 32;
/// The limiter holds every peak to this.
const CEILING: f32 = 0.9;
/// The scene changes once a frame; gliding to it this quickly hides the steps.
const GLIDE_S: f32 = 0.04;

pub struct Synth {
    messages: Receiver<Message>,
    wanted: Scene,
    now: Scene,
    voices: Vec<Voice>,
    steady: Steady,
    random: u32,
    distance_filter: LowPass,
    peak: f32,
}

/// The oscillators of the sounds that go on and on.
#[derive(Default)]
struct Steady {
    firing: Phase,
    camshaft: Phase,
    exhaust: Noise,
    afterburner: Noise,
    wind: Noise,
    tyres: Noise,
    gear_motor: Phase,
    horn: Phase,
    warning: Phase,
    emergency: Phase,
    alarm_beat: Phase,
    variometer: Phase,
    variometer_beat: Phase,
}

impl Synth {
    pub(super) fn new(messages: Receiver<Message>) -> Self {
        let silence = Scene { doppler: 1.0, ..Scene::default() };
        Synth {
            messages,
            wanted: silence,
            now: silence,
            voices: Vec::with_capacity(MAX_VOICES),
            steady: Steady::default(),
            random: 1,
            distance_filter: LowPass::default(),
            peak: 0.0,
        }
    }

    fn white_noise(&mut self) -> f32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.random as i32 as f32 / i32::MAX as f32
    }

    fn glide(&mut self, dt_s: f32) {
        macro_rules! glide {
            ($($field:ident)*) => {$(
                self.now.$field += (self.wanted.$field - self.now.$field + 1e-12) * dt_s / GLIDE_S;
            )*};
        }
        glide!(volume engine_loudness engine_hz power afterburner wind_loudness wind_hz tyres);
        glide!(gear_motor stall_horn warning emergency variometer climb_mps);
        glide!(nearness doppler right treble_hz);
        self.now.engine = self.wanted.engine;
    }

    fn frame(&mut self, dt_s: f32) -> Frame {
        self.glide(dt_s);
        let (white, scene) = (self.white_noise(), self.now);
        // The aircraft's time runs fast as it comes and slow as it goes: that is the Doppler shift.
        let aircraft_dt_s = dt_s * scene.doppler;
        let mut aircraft = self.steady.engine(&scene, white, aircraft_dt_s);
        let other_white = self.white_noise();
        aircraft += self.steady.airframe(&scene, other_white, aircraft_dt_s);
        let mut headset = self.steady.instruments(&scene, dt_s);
        self.voices.retain_mut(|voice| {
            let (sum, dt_s) = match voice.place {
                Place::Aircraft => (&mut aircraft, aircraft_dt_s),
                Place::Headset => (&mut headset, dt_s),
            };
            voice.sample(white, dt_s).map(|sample| *sum += sample).is_some()
        });
        let aircraft =
            self.distance_filter.filter(aircraft, scene.treble_hz, dt_s) * scene.nearness;
        let side =
            |sign: f32| (headset + aircraft * (1.0 + 0.6 * sign * scene.right)) * scene.volume;
        let (left, right) = (side(-1.0), side(1.0));
        self.peak = (self.peak * (1.0 - dt_s / 0.25)).max(left.abs()).max(right.abs()).max(CEILING);
        Frame::new(left, right) * (CEILING / self.peak)
    }
}

impl Steady {
    fn engine(&mut self, scene: &Scene, white: f32, dt_s: f32) -> f32 {
        let (hz, power) = (scene.engine_hz, scene.power);
        let sound = match scene.engine {
            Engine::None => 0.0,
            Engine::Piston => {
                let bark = 0.5 + 0.5 * power;
                let harmonics = [1.0, 0.6, 0.5 * bark, 0.35 * bark, 0.25 * bark, 0.2 * bark, 0.1];
                let firing = self.firing.tone(hz, dt_s, &harmonics);
                // No two cylinders are alike, so the beat repeats only every fourth firing.
                let uneven = 1.0 + self.camshaft.tone(hz / 4.0, dt_s, &[0.15, 0.1]);
                let exhaust = self.exhaust.below(white, 400.0 + 900.0 * power, dt_s);
                0.17 * firing * uneven + 0.1 * exhaust * firing.max(0.2)
            }
            Engine::Jet => {
                let whine = self.firing.tone(hz, dt_s, &[0.06, 0.015]);
                let roar = self.exhaust.below(white, 250.0 + 700.0 * power, dt_s);
                let burner = self.afterburner.below(white, 90.0, dt_s) * scene.afterburner;
                whine + roar * (0.1 + 0.2 * power) + 0.4 * burner
            }
            Engine::Electric => {
                self.firing.tone(hz, dt_s, &[0.15, 0.08, 0.03, 0.0, 0.0, 0.0, 0.05])
            }
        };
        sound * scene.engine_loudness
    }

    fn airframe(&mut self, scene: &Scene, white: f32, dt_s: f32) -> f32 {
        let wind = 0.16 * scene.wind_loudness * self.wind.below(white, scene.wind_hz, dt_s);
        let tyres = 0.3 * scene.tyres * self.tyres.below(white, 50.0 + 90.0 * scene.tyres, dt_s);
        let motor = self.gear_motor.tone(310.0, dt_s, &[0.04, 0.03, 0.02, 0.01]);
        wind + tyres + scene.gear_motor * motor
    }

    fn instruments(&mut self, scene: &Scene, dt_s: f32) -> f32 {
        // On for the first half of a cycle, with edges soft enough not to click.
        let gate = |beat: f32| (beat.min(0.5 - beat) * 40.0).clamp(0.0, 1.0);
        let beat = self.alarm_beat.advance(2.5, dt_s);
        let horn = self.horn.tone(1650.0, dt_s, &[0.14, 0.0, 0.03]);
        let warning = self.warning.tone(420.0, dt_s, &[0.16, 0.04]) * gate(beat);
        let emergency = self.emergency.tone(if beat < 0.5 { 1250.0 } else { 940.0 }, dt_s, &[0.2]);
        let climb_mps = scene.climb_mps;
        let beat = self.variometer_beat.advance(1.8 + 0.9 * climb_mps.max(0.0), dt_s);
        let variometer = self.variometer.tone(600.0 * (climb_mps / 5.0).exp2(), dt_s, &[0.1, 0.02]);
        let variometer = variometer * if climb_mps > 0.0 { gate(beat) } else { 0.5 };
        scene.stall_horn * horn
            + scene.warning * warning
            + scene.emergency * emergency
            + scene.variometer * variometer
    }
}

impl Sound for Synth {
    fn on_start_processing(&mut self) {
        while let Ok(message) = self.messages.try_recv() {
            match message {
                Message::Scene(scene) => self.wanted = scene,
                Message::Play(clip, place) if self.voices.len() < MAX_VOICES => {
                    self.voices.push(Voice::new(clip, place));
                }
                Message::Play(..) => {}
            }
        }
    }

    fn process(&mut self, out: &mut [Frame], dt_s: f64, _: &Info) {
        out.fill_with(|| self.frame(dt_s as f32));
    }

    fn finished(&self) -> bool {
        false
    }
}
