//! The generated land: continents, mountains, lakes and what grows on them.

use glam::{DVec2, DVec3, FloatExt, dvec2};

use crate::grid::{HOME_EAST, HOME_NORTH, HOME_UP};
use crate::noise::Octave;
use crate::{Cover, Relief, ease, stock};

/// Within the first distance home has a fixed layout; past the second, the seed alone decides.
const HOME_M: [f64; 2] = [42_000.0, 70_000.0];
const HIGHEST_M: f64 = 2700.0;
/// Above this, summits crowd under the highest.
const CROWDED_M: f64 = 2300.0;
const TREE_LINE_M: f64 = 1150.0;

pub(crate) struct Land {
    home_ecef_m: DVec3,
    continents: [Octave; 2],
    ranges: Octave,
    hills: [Octave; 3],
    ridges: [Octave; 5],
    forests: [Octave; 2],
    towns: Octave,
}

impl Land {
    pub fn new(seed: u64) -> Self {
        let octave = |wavelength_m| Octave::new(seed, wavelength_m);
        Land {
            home_ecef_m: hardpoint_flight::earth::surface_point_ecef_m(HOME_UP, 0.0),
            continents: [110_000.0, 27_000.0].map(octave),
            ranges: octave(41_000.0),
            hills: [6100.0, 1900.0, 610.0].map(octave),
            ridges: [8300.0, 3700.0, 1700.0, 790.0, 340.0].map(octave),
            forests: [1500.0, 380.0].map(octave),
            towns: octave(5300.0),
        }
    }

    /// Kilometres north and east of home, and how much of the layout there is fixed.
    fn near_home(&self, at_ecef_m: DVec3) -> (DVec2, f64) {
        let from_home_m = at_ecef_m - self.home_ecef_m;
        let place_km = dvec2(from_home_m.dot(HOME_NORTH), from_home_m.dot(HOME_EAST)) * 1e-3;
        (place_km, ease(HOME_M[1].powi(2), HOME_M[0].powi(2), from_home_m.length_squared()))
    }

    pub fn relief(&self, at_ecef_m: DVec3) -> Relief {
        let (place_km, fixed) = self.near_home(at_ecef_m);
        let [broad, middling, fine] = &self.hills;
        let (broad, middling, fine) =
            (broad.at(at_ecef_m), middling.at(at_ecef_m), fine.at(at_ecef_m));
        let (mut inland, mut mountains) = (0.0, 0.0);
        if fixed < 1.0 {
            inland = 0.3
                + 2.2 * self.continents[0].at(at_ecef_m)
                + 1.1 * self.continents[1].at(at_ecef_m);
            mountains = ease(0.0, 0.4, inland) * ease(-0.08, 0.35, self.ranges.at(at_ecef_m));
        }
        if fixed > 0.0 {
            let home = stock::lie_of_the_land(place_km + dvec2(1.5 * broad, 1.3 * middling));
            (inland, mountains) = (inland.lerp(home.0, fixed), mountains.lerp(home.1, fixed));
        }
        let hills = 0.5 * broad + 0.27 * middling + 0.11 * fine;
        let low = inland.min(0.3 + 0.15 * inland) + hills * (1.0 - 0.5 * fixed);
        // Shores shelve gently; the ground rolls more the higher it is.
        let mut height_m = low * (90.0 + 340.0 * low.clamp(0.0, 0.8));
        let mut peaks_m = 0.0;
        if mountains > 0.0 {
            peaks_m = 2650.0 * mountains * self.ridged(at_ecef_m);
            height_m += peaks_m - 110.0 * mountains;
        }
        if height_m > CROWDED_M {
            height_m = HIGHEST_M
                - (HIGHEST_M - CROWDED_M).powi(2) / (HIGHEST_M - 2.0 * CROWDED_M + height_m);
        }
        Relief {
            elevation_m: height_m.max(0.0),
            shore_m: height_m,
            rugged: (peaks_m * (1.0 / 420.0)).min(1.0),
            airfield_m: f64::INFINITY,
        }
    }

    /// From 0 to about 1: sharp crests, rougher the higher they are, between smooth valleys.
    fn ridged(&self, at_ecef_m: DVec3) -> f64 {
        let (mut sum, mut weight) = (0.0, 1.0);
        for (octave, height) in self.ridges.iter().zip([0.42, 0.33, 0.16, 0.07, 0.03]) {
            let crest = (1.0 - 2.1 * octave.at(at_ecef_m).abs()).max(0.0).powi(2);
            sum += height * weight * crest;
            weight = (0.35 + sum * 1.2).min(1.0);
        }
        sum
    }

    pub fn cover(&self, at_ecef_m: DVec3, relief: &Relief) -> Cover {
        let (place_km, fixed) = self.near_home(at_ecef_m);
        let (woods, copses) = (self.forests[0].at(at_ecef_m), self.forests[1].at(at_ecef_m));
        let mown = (relief.airfield_m - 140.0) * (1.0 / 300.0);
        let mut town = 4.0 * (self.towns.at(at_ecef_m) - 0.42);
        if fixed > 0.0 {
            town = town.max(stock::towns(place_km));
        }
        let town = (town + 0.5 * copses - 3.0 * relief.rugged).min(mown).min(relief.shore_m - 0.8);
        let alpine = (TREE_LINE_M - relief.elevation_m) * (1.0 / 400.0);
        let patchy = 2.2 * woods + 1.1 * copses;
        let forest = (patchy - 0.38 + 0.85 * relief.rugged).min(alpine + patchy);
        Cover {
            forest: forest.min(mown - 0.3).min(-town - 0.1).min(0.4 * relief.shore_m - 0.7),
            farm: (0.8 - 2.0 * relief.rugged + woods).min(mown).min(0.5 * relief.shore_m - 0.6),
            town,
        }
    }
}
