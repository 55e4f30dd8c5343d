//! What is wrong, and the fading of vision under g.

use std::f64::consts::TAU;

use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::land;

use crate::Frame;
use crate::fight::Fight;
use crate::readings::Readings;
use crate::settings::on;

const LEAST_G: f64 = -3.0;
const MOST_G: f64 = 9.0;
const GEAR_LIMIT_MPS: f64 = 150.0;
pub const IMPACT_WARNING_S: f64 = 5.0;

pub struct Alarms {
    /// Each lamp and whether it is lit, the most urgent first.
    pub lamps: [(&'static str, bool); 8],
    /// The words to show, the most urgent first.
    pub words: Vec<&'static str>,
    /// Until the aircraft meets the ground, if that is soon and its gear is up.
    pub impact_s: Option<f64>,
}

/// Negative under the lower limit, positive over the upper, and otherwise 0. An aircraft that
/// cannot stall is an arcade one, with no g limit.
fn excess_g(now: &Readings) -> f64 {
    let limited = now.stall_mps > 0.0 && now.airborne();
    f64::from(limited) * (now.load_g - now.load_g.clamp(LEAST_G, MOST_G))
}

/// When the present velocity, held, would meet the terrain.
fn impact_s(now: &Readings) -> Option<f64> {
    const STEP_S: f64 = 0.25;
    let velocity_ecef_mps = now.place.to_ecef(now.velocity_ned_mps);
    let mut height_m = now.height_m;
    (1..=(IMPACT_WARNING_S / STEP_S) as u32).map(|step| f64::from(step) * STEP_S).find_map(
        |ahead_s| {
            let at =
                Local::at(now.place.position_ecef_m() + velocity_ecef_mps * ahead_s).geodetic();
            let ground =
                land::terrain(at.latitude_rad.to_degrees(), at.longitude_rad.to_degrees())?;
            let before_m = std::mem::replace(&mut height_m, at.altitude_m - ground.elevation_m);
            (height_m < 0.0).then(|| ahead_s + STEP_S * height_m / (before_m - height_m))
        },
    )
}

impl Alarms {
    pub fn of(now: &Readings, fight: &Fight) -> Self {
        let impact_s = (now.airborne() && now.gear == 0.0).then(|| impact_s(now)).flatten();
        let pull_up = impact_s.is_some_and(|impact_s| impact_s < 1.0);
        let eject = now.health <= 0.0 && now.airborne();
        let stall = now.stall_warning > 0.0 && now.airborne();
        let straining = now.load_limit_g > 0.0 && now.load_g.abs() > 0.92 * now.load_limit_g;
        let g_limit = excess_g(now).abs() > 0.05 || straining && now.airborne();
        let fuel = now.fuel_share().unwrap_or(1.0);
        let gear =
            now.retractable_gear > 0.0 && now.gear > 0.0 && now.calibrated_mps > GEAR_LIMIT_MPS;
        let overspeed = now.never_exceed_mps > 0.0 && now.calibrated_mps > now.never_exceed_mps;
        let words = [
            ("HOLD TO EJECT", now.eject_pulled > 0.0),
            ("PULL UP", pull_up),
            ("EJECT", eject),
            ("MISSILE", fight.threat.is_some()),
            ("DAMAGE", fight.just_hurt && now.health > 0.0),
            ("STALL", stall),
            ("GLIMIT", g_limit),
            ("OVERSPEED", overspeed && now.airborne()),
            ("FUEL", fuel <= 0.0),
            ("GEAR", gear),
        ];
        // A pilot who has ejected is past warning.
        let words = words.into_iter().filter(|_| now.eject_stage == 0.0);
        Alarms {
            lamps: [
                ("PULLUP", pull_up),
                ("EJECT", eject),
                ("ALT", impact_s.is_some()),
                ("STALL", stall),
                ("GLIMIT", g_limit),
                ("DAMAGE", now.health <= 0.3),
                ("FUEL", fuel < 0.1),
                ("GEAR", gear),
            ],
            words: words.filter_map(|(word, lit)| lit.then_some(word)).collect(),
            impact_s,
        }
    }
}

/// Vision fades over 5 s beyond the limits, and returns in 3 s.
pub fn veil_after(veil: f64, now: &Readings, elapsed_s: f64) -> f64 {
    match excess_g(now) {
        0.0 => veil - veil.clamp(-elapsed_s / 3.0, elapsed_s / 3.0),
        excess_g => (veil + excess_g.signum() * elapsed_s / 5.0).clamp(-1.0, 1.0),
    }
}

/// A tunnel that closes from the corners, black or red, and dims the symbols with the world.
pub fn draw_veil(frame: &Frame, veil: f64, canvas: &mut Canvas) {
    if veil == 0.0 || !on(frame.settings.blackout) {
        return;
    }
    let (centre, corner_px) = (frame.size_px() / 2.0, frame.size_px().length() / 2.0);
    let cover =
        |radius_px: f64| (3.0 * veil.abs() - 2.0 + 2.0 * radius_px / corner_px).clamp(0.0, 1.0);
    let shade =
        |radius_px| [if veil < 0.0 { 110 } else { 0 }, 0, 0, (255.0 * cover(radius_px)) as u8];
    for ring in 0..9 {
        let radii_px = [ring, ring + 1].map(|ring| f64::from(ring) * corner_px / 8.0);
        let [inner, outer] = radii_px.map(shade);
        for side in 0..24 {
            let [[a, b], [c, d]] = radii_px.map(|radius_px| {
                [side, side + 1]
                    .map(|side| Canvas::around(centre, radius_px, f64::from(side) * TAU / 24.0))
            });
            canvas.shade([a, b, c], [inner, inner, outer]);
            canvas.shade([b, c, d], [inner, outer, outer]);
        }
    }
    for stroke in &mut canvas.strokes {
        let clear = 1.0 - cover(centre.distance(stroke.from_px.map(f64::from).into()));
        stroke.colour[3] = (f64::from(stroke.colour[3]) * clear) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vision_fades_in_five_seconds_beyond_the_limits_and_returns_in_three() {
        let pulling =
            |load_g| Readings { load_g, stall_mps: 60.0, ..Readings::read(&View::default()) };
        assert_eq!(veil_after(0.0, &pulling(8.9), 5.0), 0.0);
        assert_eq!(veil_after(0.0, &pulling(9.5), 2.5), 0.5);
        assert_eq!(veil_after(0.0, &pulling(-3.5), 9.0), -1.0);
        assert_eq!(veil_after(1.0, &pulling(1.0), 1.5), 0.5);
        assert_eq!(veil_after(-1.0, &pulling(1.0), 4.0), 0.0);
        assert_eq!(veil_after(0.0, &Readings { stall_mps: 0.0, ..pulling(20.0) }, 5.0), 0.0);
    }
}
