//! What is heard, from a recording of the real mix.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::f32::consts::TAU;

use hardpoint::settings::{SoundLevel, SoundSettings};
use hardpoint::sound::{Clip, Ear, Listener, Speaker, TUNES, tune};
use hardpoint_engine::Engine;
use hardpoint_plugin_api::prelude::{NOBODY, Placing, Vec3};
use hardpoint_plugin_api::sdk::sound::{Note, Place};
use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};

use crate::common::{Home, engine};

const RATE_HZ: usize = 48_000;

struct Microphone(Option<Renderer>);

impl Backend for Microphone {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Microphone(None), RATE_HZ as u32))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Studio {
    manager: AudioManager<Microphone>,
    speaker: Speaker,
    values: BTreeMap<&'static str, f64>,
    listener: Listener,
    settings: SoundSettings,
}

impl Studio {
    fn new(values: &[(&'static str, f64)]) -> Self {
        let mut manager = AudioManager::new(AudioManagerSettings::default()).unwrap();
        let speaker = Speaker::on(&mut manager).unwrap();
        let settings = SoundSettings { volume: 1.0, ..SoundSettings::default() };
        let values = values.iter().copied().collect();
        Studio { manager, speaker, values, listener: Listener::Cockpit, settings }
    }

    /// Half a second of both channels.
    fn record(&mut self) -> Vec<f32> {
        let mut value = |name: &str| self.values.get(name).copied().unwrap_or(f64::NAN);
        self.speaker.follow(&mut value, self.listener, &self.settings);
        let renderer = self.manager.backend_mut().0.as_mut().unwrap();
        let mut samples = vec![0.0; RATE_HZ];
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        samples
    }

    /// The left channel, once it has settled.
    fn hear(&mut self) -> Vec<f32> {
        self.record();
        self.record().into_iter().step_by(2).collect()
    }
}

fn amplitude(samples: &[f32], hz: usize) -> f32 {
    let waves = samples.iter().enumerate().map(|(i, sample)| {
        let (sine, cosine) = (TAU * (i * hz % RATE_HZ) as f32 / RATE_HZ as f32).sin_cos();
        glam::vec2(sine, cosine) * sample
    });
    waves.sum::<glam::Vec2>().length() * 2.0 / samples.len() as f32
}

fn pitch_hz(samples: &[f32], among: impl Iterator<Item = usize>) -> usize {
    among.max_by_key(|hz| (amplitude(samples, *hz) * 1e6) as u32).unwrap()
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

const PISTON: [(&str, f64); 3] =
    [("aircraft/engine", 1.0), ("engine/rpm", 2400.0), ("engine/power", 0.8)];

#[test]
fn the_pitch_of_each_kind_of_engine_follows_it() {
    let mut studio = Studio::new(&PISTON);
    for rpm in [900, 1800, 2700] {
        studio.values.insert("engine/rpm", rpm as f64);
        assert_eq!(pitch_hz(&studio.hear(), (10..200).step_by(2)), rpm / 30);
    }
    let mut jet = Studio::new(&[("aircraft/engine", 2.0)]);
    let whines = [0.2, 0.6, 1.0].map(|power| {
        jet.values.insert("engine/power", power);
        pitch_hz(&jet.hear(), (800..2600).step_by(20))
    });
    assert!(whines[0] + 500 < whines[1] && whines[1] + 500 < whines[2], "{whines:?}");
    let dry = loudness(&jet.hear());
    jet.values.insert("engine/power", 2.0);
    assert!(loudness(&jet.hear()) > 1.3 * dry);
}

#[test]
fn the_horn_sounds_when_a_real_flight_nears_the_stall_and_not_before() {
    let mut world = crate::common::world("trainer", &hardpoint_engine::Start::default());
    let mut studio = Studio::new(&[]);
    world.set_value("controls/throttle", 0.0).unwrap();
    let horn = [0.0, 0.5].map(|pull| {
        world.set_value("controls/pitch", world.value("controls/pitch-trim") + pull).unwrap();
        let flying = |_: &u32| world.tick().is_ok() && world.value("air/stall-warning") < 0.5;
        (0..2400).take_while(flying).for_each(drop);
        studio.values = world.values().iter().map(|it| (it.name, world.value(it.name))).collect();
        amplitude(&studio.hear(), 1650)
    });
    assert!(horn[0] < 0.01 && horn[1] > 0.1, "{horn:?}");
}

#[test]
fn from_outside_an_aircraft_fades_with_distance_and_drops_in_pitch_as_it_passes() {
    let mut studio = Studio::new(&PISTON);
    let mut from = |distance_m, closing_mps| {
        studio.listener = Listener::Outside { distance_m, closing_mps, right: 0.0 };
        studio.hear()
    };
    assert_eq!(pitch_hz(&from(50.0, 68.0), (40..120).step_by(2)), 100);
    assert_eq!(pitch_hz(&from(50.0, -85.0), (40..120).step_by(2)), 64);
    assert!(loudness(&from(1000.0, 0.0)) < 0.15 * loudness(&from(100.0, 0.0)));
}

#[test]
fn the_three_levels_are_silence_effects_and_everything() {
    let mut studio = Studio::new(&PISTON);
    studio.values.insert("air/stall-warning", 0.5);
    let heard = [SoundLevel::Off, SoundLevel::Effects, SoundLevel::All].map(|level| {
        studio.settings.level = level;
        let samples = studio.hear();
        [1650, 80].map(|hz| amplitude(&samples, hz) > 0.01)
    });
    assert_eq!(heard, [[false, false], [true, false], [true, true]]);
    studio.listener = Listener::Paused;
    assert!(loudness(&studio.hear()) < 1e-4);
}

#[test]
fn wind_tyres_and_gear_are_heard_only_while_they_move() {
    let mut studio = Studio::new(&[("state/on-ground", 1.0), ("time/sim-s", 0.0)]);
    assert!(loudness(&studio.hear()) < 1e-4);
    for name in ["air/calibrated-speed-mps", "velocity/north-mps"] {
        studio.values.insert(name, 30.0);
        assert!(loudness(&studio.hear()) > 0.01, "{name}");
        studio.values.remove(name);
    }
    studio.values.extend([("time/sim-s", 1.0), ("gear/extension", 0.5)]);
    assert!(amplitude(&studio.hear(), 310) > 0.02);
    studio.values.extend([("time/sim-s", 2.0), ("gear/extension", 1.0)]);
    assert!(loudness(&studio.hear()) < 1e-4);
}

#[test]
fn a_gliders_variometer_sings_higher_in_stronger_lift() {
    let mut studio = Studio::new(&[]);
    let pitches = [4.0, -1.0, -4.0].map(|sink_mps| {
        studio.values.insert("velocity/down-mps", sink_mps);
        pitch_hz(&studio.hear(), (300..1200).step_by(4))
    });
    assert!(pitches[0] < 500 && 600 < pitches[1] && pitches[1] + 200 < pitches[2], "{pitches:?}");
}

#[test]
fn notes_and_samples_play_at_their_pitch_and_then_end() {
    let wave = (0..8000).map(|i| 0.3 * (TAU * i as f32 / 20.0).sin()).collect();
    let clips = [
        Clip::Notes(vec![Note::tone(400.0, 1.0)]),
        Clip::Samples { samples: wave, rate_hz: 8000.0 },
    ];
    for clip in clips {
        let mut studio = Studio::new(&[]);
        studio.speaker.play(clip, Place::Headset);
        assert_eq!(pitch_hz(&studio.hear(), (100..1000).step_by(20)), 400);
        assert!(loudness(&studio.hear()) < 1e-4);
    }
}

#[test]
fn nothing_clips_with_everything_sounding_at_once() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut studio = Studio::new(&[("air/stall-warning", 1.0), ("air/load-g", 12.0)]);
    let mut loudest = 0.0f32;
    for _ in 0..12 {
        studio.values.extend([
            ("aircraft/engine", random.u8(..4).into()),
            ("engine/power", random.f64() * 2.0),
            ("engine/rpm", random.f64() * 9000.0),
            ("air/calibrated-speed-mps", random.f64() * 900.0),
        ]);
        let (closing_mps, right) = (random.f64() * 1400.0 - 700.0, random.f64() * 2.0 - 1.0);
        studio.listener = Listener::Outside { distance_m: 0.0, closing_mps, right };
        for name in TUNES {
            studio.speaker.play(tune(name).unwrap(), Place::Headset);
            studio.speaker.event("crashed");
        }
        for sample in studio.record() {
            assert!(sample.abs() < 0.91, "{sample}");
            loudest = loudest.max(sample);
        }
    }
    assert!(loudest > 0.8);
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

#[test]
fn a_blow_and_a_lock_sound_once_and_a_missile_for_as_long_as_it_comes() {
    let nobody = NOBODY as f64;
    let mut studio = Studio::new(&[("state/health", 1.0), ("radar/threat", nobody)]);
    assert!(peak(&studio.hear()) < 0.001);
    for (name, value) in [("state/health", 0.9), ("radar/locked", 1.0)] {
        studio.values.insert(name, value);
        assert!(peak(&studio.record()) > 0.05, "{name}");
        assert!(peak(&studio.hear()) < 0.001, "{name}");
    }
    studio.values.insert("radar/threat", 2.0 * nobody);
    assert!(amplitude(&studio.hear(), 1900) > 0.02);
}

#[test]
fn the_world_is_heard_from_its_side_late_and_faint_by_distance_and_not_again_after_a_rewind() {
    let (home, mut studio) = (Home::new(), Studio::new(&[]));
    let mut engine = engine(&home, "glider");
    let body = engine.world().player().body;
    let right_ecef = body.body_to_ecef * Vec3::Y;
    let ear =
        Ear { position_ecef_m: body.position_ecef_m, velocity_ecef_mps: Vec3::ZERO, right_ecef };
    let at = |right_m: f64| Placing::at(body.position_ecef_m + right_ecef * right_m);
    // The left and the right peak of each half second.
    let mut listen = |engine: &mut Engine, halves: usize| {
        let mut half = || {
            for _ in 0..60 {
                studio.speaker.surround(engine.world(), Some(&ear), &studio.settings);
                engine.tick().unwrap();
            }
            let samples = studio.record();
            [0, 1].map(|side| peak(&Vec::from_iter(samples.iter().copied().skip(side).step_by(2))))
        };
        Vec::from_iter((0..halves).map(|_| half()))
    };
    listen(&mut engine, 1);
    let mut loudest = Vec::new();
    for (right_m, silent_halves) in [(100.0, 0), (-1500.0, 6)] {
        engine.spawn("explosion", at(right_m)).unwrap();
        let peaks = listen(&mut engine, 16);
        let first = peaks.iter().position(|sides| sides[0] > 0.005).unwrap();
        assert!((silent_halves..silent_halves + 3).contains(&first), "{peaks:?}");
        assert_eq!(peaks[first][1] > peaks[first][0], right_m > 0.0);
        loudest.push(peak(peaks.as_flattened()));
    }
    assert!(loudest[0] > 2.0 * loudest[1], "{loudest:?}");
    // The rewind flies through the first explosion's birth again, to a moment just after.
    engine.command("rewind 15.9").unwrap();
    assert!(engine.world().objects().any(|(kind, _)| kind.version.id == "explosion"));
    assert!(peak(listen(&mut engine, 2).as_flattened()) < 0.005);
    engine.spawn("fighter", at(200.0)).unwrap();
    let [left, right] = listen(&mut engine, 1)[0];
    assert!(right > 0.01 && right > left, "{left} {right}");
}
