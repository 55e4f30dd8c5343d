//! The mix itself. It runs on the audio thread, and never waits.

use std::sync::mpsc::Receiver;

use hardpoint_plugin_api::description::EngineKind;
use hardpoint_plugin_api::sdk::sound::Place;
use kira::Frame;
use kira::info::Info;
use kira::sound::Sound;

use super::hearing::Scene;
use super::voices::{LowPass, Noise, Phase, Voice};
use super::{Message, Origin};

const MAX_VOICES: usize = 32;
/// The limiter holds every peak to this.
const CEILING: f32 = 0.9;
/// The scene changes once a frame; gliding to it this quickly hides the steps.
const GLIDE_S: f32 = 0.04;

pub struct Synth {
    messages: Receiver<Message>,
    player: Source,
    passer: Source,
    voices: Vec<Voice>,
    random: u32,
    peak: f32,
}

/// One aircraft.
struct Source {
    wanted: Scene,
    now: Scene,
    steady: Steady,
    distance_filter: LowPass,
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
    threat: Phase,
    alarm_beat: Phase,
    variometer: Phase,
    variometer_beat: Phase,
}

/// The left and the right of a sound that lies from -1, at the left, to 1.
fn panned(sample: f32, right: f32) -> Frame {
    Frame::new(1.0 - 0.6 * right, 1.0 + 0.6 * right) * sample
}

impl Source {
    fn silent() -> Self {
        let (steady, distance_filter) = Default::default();
        Source { wanted: Scene::silence(), now: Scene::silence(), steady, distance_filter }
    }

    fn glide(&mut self, dt_s: f32) -> Scene {
        macro_rules! glide {
            ($($field:ident)*) => {$(
                self.now.$field += (self.wanted.$field - self.now.$field + 1e-12) * dt_s / GLIDE_S;
            )*};
        }
        glide!(volume engine_loudness engine_hz power afterburner wind_loudness wind_hz tyres);
        glide!(gear_motor stall_horn warning emergency threat variometer climb_mps);
        glide!(nearness doppler right treble_hz);
        self.now.engine = self.wanted.engine;
        self.now
    }

    /// What reaches the ear of a sound that it makes.
    fn heard(&mut self, sample: f32, dt_s: f32) -> Frame {
        let muffled = self.distance_filter.filter(sample, self.now.treble_hz, dt_s);
        panned(muffled * self.now.nearness, self.now.right)
    }
}

impl Synth {
    pub(super) fn new(messages: Receiver<Message>) -> Self {
        let (player, passer, voices) =
            (Source::silent(), Source::silent(), Vec::with_capacity(MAX_VOICES));
        Synth { messages, player, passer, voices, random: 1, peak: 0.0 }
    }

    fn white_noise(&mut self) -> f32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.random as i32 as f32 / i32::MAX as f32
    }

    fn frame(&mut self, dt_s: f32) -> Frame {
        let [white, second_white, third_white] = [(); 3].map(|()| self.white_noise());
        let (scene, passing) = (self.player.glide(dt_s), self.passer.glide(dt_s));
        // The aircraft's time runs fast as it comes and slow as it goes: that is the Doppler shift.
        let (aircraft_dt_s, steady) = (dt_s * scene.doppler, &mut self.player.steady);
        let mut aircraft = steady.engine(&scene, white, aircraft_dt_s)
            + steady.airframe(&scene, second_white, aircraft_dt_s);
        let mut mix = Frame::from_mono(steady.instruments(&scene, dt_s));
        self.voices.retain_mut(|voice| {
            let is_aircraft = voice.origin == Origin::Aboard(Place::Aircraft);
            let Some(sample) = voice.sample(white, if is_aircraft { aircraft_dt_s } else { dt_s })
            else {
                return false;
            };
            match voice.origin {
                Origin::Aboard(Place::Aircraft) => aircraft += sample,
                Origin::Aboard(Place::Headset) => mix += Frame::from_mono(sample),
                Origin::Afar { nearness, right, treble_hz } => {
                    mix += panned(
                        voice.distance_filter.filter(sample, treble_hz, dt_s) * nearness,
                        right,
                    );
                }
            }
            true
        });
        let other = self.passer.steady.engine(&passing, third_white, dt_s * passing.doppler);
        mix = (mix + self.player.heard(aircraft, dt_s) + self.passer.heard(other, dt_s))
            * scene.volume;
        let loudest = mix.left.abs().max(mix.right.abs());
        self.peak = (self.peak * (1.0 - dt_s / 0.25)).max(loudest).max(CEILING);
        mix * (CEILING / self.peak)
    }
}

impl Steady {
    fn engine(&mut self, scene: &Scene, white: f32, dt_s: f32) -> f32 {
        let (hz, power) = (scene.engine_hz, scene.power);
        let sound = match scene.engine {
            EngineKind::None => 0.0,
            EngineKind::Piston => {
                let bark = 0.5 + 0.5 * power;
                let harmonics = [1.0, 0.6, 0.5 * bark, 0.35 * bark, 0.25 * bark, 0.2 * bark, 0.1];
                let firing = self.firing.tone(hz, dt_s, &harmonics);
                // No two cylinders are alike, so the beat repeats only every fourth firing.
                let uneven = 1.0 + self.camshaft.tone(hz / 4.0, dt_s, &[0.15, 0.1]);
                let exhaust = self.exhaust.below(white, 400.0 + 900.0 * power, dt_s);
                0.17 * firing * uneven + 0.1 * exhaust * firing.max(0.2)
            }
            EngineKind::Jet => {
                let whine = self.firing.tone(hz, dt_s, &[0.06, 0.015]);
                let roar = self.exhaust.below(white, 250.0 + 700.0 * power, dt_s);
                let burner = self.afterburner.below(white, 90.0, dt_s) * scene.afterburner;
                whine + roar * (0.1 + 0.2 * power) + 0.4 * burner
            }
            EngineKind::Electric => {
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
        let threat = self.threat.tone(1900.0, dt_s, &[0.15]) * gate((4.0 * beat).fract());
        let climb_mps = scene.climb_mps;
        let beat = self.variometer_beat.advance(1.8 + 0.9 * climb_mps.max(0.0), dt_s);
        let variometer = self.variometer.tone(600.0 * (climb_mps / 5.0).exp2(), dt_s, &[0.1, 0.02]);
        let variometer = variometer * if climb_mps > 0.0 { gate(beat) } else { 0.5 };
        scene.stall_horn * horn
            + scene.warning * warning
            + scene.emergency * emergency
            + scene.threat * threat
            + scene.variometer * variometer
    }
}

impl Sound for Synth {
    fn on_start_processing(&mut self) {
        while let Ok(message) = self.messages.try_recv() {
            match message {
                Message::Scene(scene) => self.player.wanted = scene,
                Message::Passer(scene) => self.passer.wanted = scene,
                Message::Play(clip, origin) if self.voices.len() < MAX_VOICES => {
                    self.voices.push(Voice::new(clip, origin));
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
