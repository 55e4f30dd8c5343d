//! The colours of the light and the sky at each height of the sun.

use std::f32::consts::TAU;

use hardpoint_plugin_api::glam::{Vec2, Vec3, vec3};
use hardpoint_plugin_api::sdk::graphics::{Flat, Outlook, Sprite};

const STARS: u32 = 3000;

/// The light while the sun is at one height.
struct Key {
    /// The sine of its angle over the horizon.
    sun_height: f32,
    /// These two are linear, and the rest sRGB.
    direct: Vec3,
    ambient: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    /// Added around the sun.
    glow: Vec3,
}

/// Below this height the light is the moon's.
const SET_HEIGHT: f32 = -0.02;

const KEYS: [Key; 6] = [
    Key {
        sun_height: -0.24,
        direct: vec3(0.060, 0.085, 0.150),
        ambient: vec3(0.022, 0.034, 0.085),
        zenith: vec3(0.015, 0.03, 0.10),
        horizon: vec3(0.09, 0.14, 0.27),
        glow: Vec3::ZERO,
    },
    Key {
        sun_height: -0.11,
        direct: vec3(0.030, 0.040, 0.075),
        ambient: vec3(0.070, 0.085, 0.190),
        zenith: vec3(0.04, 0.08, 0.22),
        horizon: vec3(0.22, 0.22, 0.38),
        glow: vec3(0.45, 0.18, 0.02),
    },
    Key {
        sun_height: SET_HEIGHT,
        direct: Vec3::ZERO,
        ambient: vec3(0.17, 0.16, 0.28),
        zenith: vec3(0.13, 0.21, 0.44),
        horizon: vec3(0.64, 0.50, 0.56),
        glow: vec3(0.60, 0.20, -0.20),
    },
    Key {
        sun_height: 0.07,
        direct: vec3(1.25, 0.56, 0.22),
        ambient: vec3(0.22, 0.24, 0.40),
        zenith: vec3(0.20, 0.35, 0.64),
        horizon: vec3(0.82, 0.68, 0.64),
        glow: vec3(0.38, 0.14, -0.18),
    },
    Key {
        sun_height: 0.24,
        direct: vec3(1.22, 0.96, 0.62),
        ambient: vec3(0.25, 0.33, 0.52),
        zenith: vec3(0.20, 0.43, 0.79),
        horizon: vec3(0.78, 0.82, 0.87),
        glow: vec3(0.24, 0.13, -0.04),
    },
    Key {
        sun_height: 0.55,
        direct: vec3(0.98, 0.92, 0.76),
        ambient: vec3(0.27, 0.36, 0.55),
        zenith: vec3(0.17, 0.43, 0.84),
        horizon: vec3(0.74, 0.85, 0.95),
        glow: vec3(0.16, 0.11, 0.03),
    },
];

pub struct Daylight<'a> {
    outlook: &'a Outlook,
    sun_height: f32,
    /// Toward the sun, or at night the moon.
    toward_light: Vec3,
    direct: Vec3,
    ambient: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    glow: Vec3,
    /// How much of the sky is lost in fog or cloud.
    murk: f32,
}

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

impl<'a> Daylight<'a> {
    pub fn new(outlook: &'a Outlook) -> Self {
        let (sun, pole) = (Vec3::from(outlook.sun), Vec3::from(outlook.pole));
        let sun_height = -sun.z;
        let later =
            KEYS.partition_point(|key| key.sun_height < sun_height).clamp(1, KEYS.len() - 1);
        let (before, after) = (&KEYS[later - 1], &KEYS[later]);
        let share = ramp(before.sun_height, after.sun_height, sun_height);
        let now = |part: fn(&Key) -> Vec3| part(before).lerp(part(after), share);
        let (direct, ambient) = (now(|key| key.direct), now(|key| key.ambient));
        let (zenith, horizon) = (now(|key| key.zenith), now(|key| key.horizon));

        let thin_air = (-outlook.altitude_m.max(0.0) / 2500.0).exp();
        let overcast = ramp(0.6, 1.0, outlook.clouds) * ramp(3500.0, 2000.0, outlook.altitude_m);
        let murk = (-outlook.visibility_m / (7000.0 * thin_air + 500.0)).exp().max(0.8 * overcast);
        let horizon = horizon.lerp(Vec3::splat(horizon.element_sum() / 3.1), murk);
        let space = (-outlook.altitude_m.max(0.0) / 30_000.0).exp();
        // A nearly full moon, which is up at dusk.
        let moon = (-sun + 0.5 * pole.cross(sun) + 0.2 * pole).normalize();
        Daylight {
            outlook,
            sun_height,
            toward_light: if sun_height > SET_HEIGHT { sun } else { moon },
            direct: direct * (1.0 - 0.85 * murk),
            ambient: ambient + direct * 0.3 * murk * sun_height.max(0.0),
            zenith: (zenith * space).lerp(horizon, murk),
            horizon,
            glow: now(|key| key.glow) * (1.0 - murk),
            murk,
        }
    }

    /// As `air.wgsl` names them.
    pub fn uniforms(&self) -> [[f32; 4]; 6] {
        let night = ramp(0.08, -0.06, self.sun_height);
        let disc = (1.0 - self.murk).powi(4);
        [
            self.toward_light.extend(disc),
            self.direct.extend(night),
            self.ambient.extend(2.3 / self.outlook.visibility_m),
            self.zenith.extend(f32::from(self.sun_height > SET_HEIGHT)),
            self.horizon.extend(0.0),
            self.glow.extend(0.0),
        ]
        .map(Into::into)
    }

    pub fn casts_shadows(&self) -> bool {
        self.sun_height > 0.03
    }

    /// They turn with the sun, since the date never changes.
    pub fn add_stars(&self, flat: &mut Flat) {
        let shown = ramp(-0.06, -0.2, self.sun_height) * (1.0 - self.murk);
        let pole = Vec3::from(self.outlook.pole);
        let noon = Vec3::from(self.outlook.sun).reject_from_normalized(pole).normalize();
        let mut seed = 1u32;
        let mut random = || {
            seed = seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            ((seed ^ (seed >> 15)).wrapping_mul(277_803_737) >> 8) as f32 / 16_777_216.0
        };
        for _ in (0..STARS).filter(|_| shown > 0.0) {
            let (north, size, warmth) = (2.0 * random() - 1.0, random().powi(5), random());
            let around = Vec2::from_angle(TAU * random()) * (1.0 - north * north).sqrt();
            let way = pole * north + noon * around.x + pole.cross(noon) * around.y;
            let alpha = shown * ramp(0.0, -0.2, way.z) * (110.0 + 145.0 * size);
            if alpha < 1.0 {
                continue;
            }
            let [red, green, blue] =
                vec3(190.0, 210.0, 255.0).lerp(vec3(255.0, 235.0, 205.0), warmth).into();
            let colour = [red, green, blue, alpha].map(|part| part as u8);
            flat.lamp(
                &Sprite { at_m: (way * 2e6).into(), radius_m: 0.0, colour },
                1.6 + 1.6 * size,
            );
        }
    }

    fn clearness(&self, sprite: &Sprite) -> f32 {
        (-1.5 * Vec3::from(sprite.at_m).length() / self.outlook.visibility_m).exp()
    }

    /// By haze, and a little by distance.
    pub fn dimmed(&self, lamp: &Sprite) -> Sprite {
        let size_px = lamp.radius_m * self.outlook.focal_px / Vec3::from(lamp.at_m).length();
        let mut lamp = *lamp;
        let share = self.clearness(&lamp) * (0.55 + 3.0 * size_px).min(1.0);
        lamp.colour[3] = (f32::from(lamp.colour[3]) * share) as u8;
        lamp
    }

    pub fn lit(&self, puff: &Sprite) -> Sprite {
        let light = (self.ambient + 0.6 * self.direct).map(f32::sqrt).extend(self.clearness(puff));
        let colour = [0, 1, 2, 3].map(|part| (f32::from(puff.colour[part]) * light[part]) as u8);
        Sprite { colour, ..*puff }
    }
}
