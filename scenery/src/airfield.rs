//! Runways, and the flat ground, pavement and buildings that go with them.

use glam::{DMat2, DVec2, DVec3, FloatExt, dvec2};
use hardpoint_flight::earth::{Geodetic, Local};
use serde::{Deserialize, Serialize};

use crate::plan::{Plan, Strip};
use crate::{Building, BuildingKind, Ground, Relief, Surface, ease};

/// Of every runway's PAPI and ILS.
pub const GLIDE_PATH_RAD: f64 = 3.0 * std::f64::consts::PI / 180.0;
/// Past the threshold, where the glide path meets the runway; and past the far end, the localizer.
pub(crate) const BEACON_M: f64 = 250.0;
/// Flat ground runs this much further than a wheel is told, so every triangle under one is flat.
const CELL_DIAGONAL_M: f64 = 35.0;
/// Over this distance levelled ground eases into the land.
const VERGE_M: f64 = 260.0;
/// Generated land is kept under the glide path this far from a runway's ends.
const APPROACH_M: f64 = 9000.0;
/// Beyond that, and to each side, the land is changed for at most this much more.
const CLEARING_M: f64 = 6000.0;
/// Rise over run, of an airfield's plane.
const STEEPEST_PLANE: f64 = 0.03;
/// A paved runway that is longer has a terminal beside it.
const TERMINAL_FROM_M: f64 = 900.0;

/// What an airfield stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Terrain {
    /// It is cut back from the approaches.
    Generated,
    /// It is left as it is, but for the airfield's own flat.
    Surveyed,
}

/// A rectangle of an airfield. Places are metres north and east of the airfield's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// Its middle.
    pub centre_m: DVec2,
    /// A unit vector along it.
    pub axis: DVec2,
    /// Half its length and half its width.
    pub half_m: DVec2,
}

impl Patch {
    /// The place that is some way along it from its middle, and some way to the right.
    pub fn place_m(&self, along_m: f64, right_m: f64) -> DVec2 {
        self.centre_m + self.axis.rotate(dvec2(along_m, right_m))
    }

    /// Another with the same axis, placed as by [`Patch::place_m`].
    #[must_use]
    pub fn part(&self, along_m: f64, right_m: f64, half_m: [f64; 2]) -> Patch {
        Patch { centre_m: self.place_m(along_m, right_m), axis: self.axis, half_m: half_m.into() }
    }

    /// How far a place is past its ends and past its sides.
    #[inline]
    fn beyond_m(&self, place_m: DVec2) -> DVec2 {
        let offset_m = place_m - self.centre_m;
        let inside_m = dvec2(self.axis.dot(offset_m), self.axis.perp_dot(offset_m));
        (inside_m.abs() - self.half_m).max(DVec2::ZERO)
    }
}

/// One direction of a strip.
#[derive(Clone, Debug, PartialEq)]
pub struct Runway {
    /// Such as `36` or `09L`.
    pub name: String,
    /// Where it begins, on the ground.
    pub threshold: Geodetic,
    /// True, at the threshold.
    pub heading_rad: f64,
    /// From the threshold to the far end.
    pub length_m: f64,
    /// From edge to edge.
    pub width_m: f64,
    /// Where the glide path meets it, abeam the PAPI.
    pub glide_path_ecef_m: DVec3,
    /// The ILS localizer, past the far end.
    pub localizer_ecef_m: DVec3,
    /// Otherwise it is grass.
    pub paved: bool,
    /// It has lights.
    pub lit: bool,
    /// Its outline, with the axis toward the far end.
    pub patch: Patch,
}

/// A place to land. All of it lies in one plane, which is level or slopes gently.
#[derive(Clone, Debug, PartialEq)]
pub struct Airfield {
    /// What `--airport` takes.
    pub ident: String,
    /// For people.
    pub name: String,
    /// The best first. Each is followed by its opposite direction.
    pub runways: Vec<Runway>,
    /// Taxiways and aprons.
    pub pavement: Vec<Patch>,
    /// Its tower, if it has one, and then its hangars.
    pub buildings: Vec<Building>,
    /// Its middle, at sea level.
    pub(crate) origin_ecef_m: DVec3,
    local: Local,
    elevation_m: f64,
    /// Rise for each metre north and east.
    slope: DVec2,
    flats: Vec<Patch>,
    radius_m: f64,
    terrain: Terrain,
}

impl Airfield {
    pub(crate) fn new(plan: &Plan, terrain: Terrain) -> Self {
        let [from_m, to_m] = plan.strips[0].ends_ecef_m();
        let local = Local { altitude_m: 0.0, ..Local::at(from_m.midpoint(to_m)) };
        let mut airfield = Airfield {
            ident: plan.ident.clone(),
            name: plan.name.clone(),
            runways: Vec::new(),
            pavement: Vec::new(),
            buildings: Vec::new(),
            origin_ecef_m: local.position_ecef_m(),
            local,
            elevation_m: 0.0,
            slope: DVec2::ZERO,
            flats: Vec::new(),
            radius_m: 0.0,
            terrain,
        };
        airfield.fit_plane(&plan.strips);
        plan.strips.iter().for_each(|strip| airfield.add_strip(strip));
        if plan.strips[0].paved && airfield.runways[0].length_m > TERMINAL_FROM_M {
            airfield.add_terminal();
        }
        let reach_m = |flat: &Patch| flat.centre_m.length() + flat.half_m.length();
        airfield.radius_m = airfield.flats.iter().map(reach_m).fold(0.0, f64::max);
        airfield
    }

    /// By least squares through the runways' ends.
    fn fit_plane(&mut self, strips: &[Strip]) {
        let ends = strips.iter().flat_map(|strip| strip.ends_ecef_m().into_iter().zip(strip.ends));
        let ends: Vec<_> =
            ends.map(|(at_ecef_m, end)| self.place_m(at_ecef_m).extend(end[2])).collect();
        let mean_m = ends.iter().sum::<DVec3>() / ends.len() as f64;
        // The start keeps the ground level across a lone strip, or between parallel ones.
        let (mut spread, mut rise) = (DMat2::IDENTITY * 1e4, DVec2::ZERO);
        for end_m in ends.iter().map(|end_m| end_m - mean_m) {
            spread += DMat2::from_cols(end_m.truncate() * end_m.x, end_m.truncate() * end_m.y);
            rise += end_m.truncate() * end_m.z;
        }
        self.slope = (spread.inverse() * rise).clamp_length_max(STEEPEST_PLANE);
        self.elevation_m = mean_m.z - self.slope.dot(mean_m.truncate());
    }

    fn add_strip(&mut self, strip: &Strip) {
        let [from_m, to_m] = strip.ends_ecef_m().map(|end_m| self.place_m(end_m));
        let (axis, length_m) = (to_m - from_m).normalize_and_length();
        let half_m = dvec2(length_m, strip.width_m) / 2.0;
        let outline = Patch { centre_m: from_m.midpoint(to_m), axis, half_m };
        let margin_m = match self.terrain {
            Terrain::Generated => dvec2(300.0, 150.0),
            Terrain::Surveyed => dvec2(70.0, 50.0),
        };
        self.flats.push(Patch { half_m: half_m + margin_m, ..outline });
        for (name, axis) in strip.names.iter().zip([axis, -axis]) {
            let patch = Patch { axis, ..outline };
            let point_m = |along_m| self.point_ecef_m(patch.place_m(along_m - half_m.x, 0.0), 0.0);
            let threshold = Local::at(point_m(0.0));
            let heading_rad =
                threshold.to_ned(point_m(length_m) - point_m(0.0)).truncate().to_angle();
            self.runways.push(Runway {
                name: name.clone(),
                threshold: threshold.geodetic(),
                // Rounded, so that due north is 0 and not a hair under a full turn.
                heading_rad: ((heading_rad * 1e8).round() / 1e8 + 0.0)
                    .rem_euclid(std::f64::consts::TAU),
                length_m,
                width_m: strip.width_m,
                glide_path_ecef_m: point_m(BEACON_M.min(length_m / 4.0)),
                localizer_ecef_m: point_m(length_m + BEACON_M),
                paved: strip.paved,
                lit: strip.lit,
                patch,
            });
        }
    }

    /// A taxiway, an apron, a tower and hangars beside the first runway, clear of the others.
    fn add_terminal(&mut self) {
        let main = self.runways[0].patch;
        let half_m = main.half_m.x;
        let sites =
            [-0.5, 0.0, 0.5].into_iter().flat_map(|at| [(at * half_m, 1.0), (at * half_m, -1.0)]);
        let clear = |&(site_along_m, side): &(f64, f64)| {
            let site_m = main.place_m(site_along_m, 215.0 * side);
            self.runways[2..].iter().all(|runway| runway.patch.beyond_m(site_m).length() > 260.0)
        };
        let Some((site_along_m, side)) = sites.into_iter().find(clear) else { return };
        self.pavement.push(main.part(0.0, 100.0 * side, [half_m, 9.0]));
        for exit_m in [9.0 - half_m, site_along_m, half_m - 9.0] {
            self.pavement.push(main.part(exit_m, 50.0 * side, [9.0, 50.0]));
        }
        self.pavement.push(main.part(site_along_m, 150.0 * side, [150.0, 50.0]));
        self.flats.push(main.part(0.0, 100.0 * side, [half_m + 40.0, 50.0]));
        self.flats.push(main.part(site_along_m, 170.0 * side, [200.0, 120.0]));
        let hangar = |along_m| (BuildingKind::Hangar, along_m, [44.0, 34.0, 12.0]);
        let tower = (BuildingKind::Tower, -115.0, [9.0, 9.0, 25.0]);
        for (kind, along_m, size_m) in [tower, hangar(-45.0), hangar(20.0), hangar(85.0)] {
            self.buildings.push(Building {
                kind,
                foot_ecef_m: self
                    .point_ecef_m(main.place_m(site_along_m + along_m, 218.0 * side), 0.0),
                forward_ecef: self.local.to_ecef(main.axis.extend(0.0)),
                up_ecef: -self.local.down_ecef,
                size_m: size_m.into(),
                variety: self.buildings.len() as u64,
            });
        }
    }

    /// The point at a height over a place on the airfield.
    pub fn point_ecef_m(&self, place_m: DVec2, height_m: f64) -> DVec3 {
        let under = Local::at(self.origin_ecef_m + self.local.to_ecef(place_m.extend(0.0)));
        Local { altitude_m: self.plane_m(place_m) + height_m, ..under }.position_ecef_m()
    }

    #[inline]
    fn place_m(&self, at_ecef_m: DVec3) -> DVec2 {
        let offset_m = at_ecef_m - self.origin_ecef_m;
        dvec2(offset_m.dot(self.local.north_ecef), offset_m.dot(self.local.east_ecef))
    }

    #[inline]
    fn plane_m(&self, place_m: DVec2) -> f64 {
        self.elevation_m + self.slope.dot(place_m)
    }

    /// How far from its middle it changes the land.
    #[inline]
    pub(crate) fn reach_m(&self) -> f64 {
        match self.terrain {
            Terrain::Generated => self.radius_m + (APPROACH_M + CLEARING_M),
            Terrain::Surveyed => self.radius_m + 3.0 * VERGE_M,
        }
    }

    /// The ground, if the place is well within the airfield's flat.
    pub(crate) fn ground(&self, up_ecef: DVec3, at_ecef_m: DVec3) -> Option<Ground> {
        let place_m = self.place_m(at_ecef_m);
        let on = |patch: &Patch| patch.beyond_m(place_m) == DVec2::ZERO;
        let well_on = |flat: &Patch| on(&Patch { half_m: flat.half_m - CELL_DIAGONAL_M, ..*flat });
        if place_m.length_squared() > self.radius_m.powi(2) || !self.flats.iter().any(well_on) {
            return None;
        }
        let paved = self.runways.iter().any(|runway| runway.paved && on(&runway.patch))
            || self.pavement.iter().any(on);
        Some(Ground {
            elevation_m: self.plane_m(place_m),
            normal_ecef: (up_ecef - self.local.to_ecef(self.slope.extend(0.0))).normalize(),
            surface: if paved { Surface::Paved } else { Surface::Grass },
        })
    }

    /// Cuts valleys under the glide paths, and banks the land up to a field that stands above it.
    pub(crate) fn clear_approaches(&self, at_ecef_m: DVec3, relief: &mut Relief) {
        if self.terrain == Terrain::Surveyed {
            return;
        }
        let place_m = self.place_m(at_ecef_m);
        for runway in self.runways.iter().step_by(2) {
            let beyond_m = runway.patch.beyond_m(place_m);
            let above_m = relief.shore_m - self.elevation_m;
            let room_m =
                0.025 * (beyond_m.x - 300.0).max(0.0) + 0.2 * (beyond_m.y - 300.0).max(0.0);
            if above_m > room_m {
                let aside_m = (beyond_m - dvec2(APPROACH_M, 300.0)).max(DVec2::ZERO).length();
                relief.set_height(
                    relief.shore_m - (above_m - room_m) * ease(CLEARING_M / 2.0, 0.0, aside_m),
                );
            } else if above_m < 0.0 {
                let bank_m = 300.0 + (self.elevation_m * 8.0).clamp(400.0, CLEARING_M);
                relief
                    .set_height(relief.shore_m - above_m * ease(bank_m, 150.0, beyond_m.length()));
            }
        }
    }

    /// Eases the land into the airfield's plane.
    pub(crate) fn level(&self, at_ecef_m: DVec3, relief: &mut Relief) {
        let place_m = self.place_m(at_ecef_m);
        if place_m.length_squared() > (self.radius_m + 3.0 * VERGE_M).powi(2) {
            return;
        }
        let distances_m2 = self.flats.iter().map(|flat| flat.beyond_m(place_m).length_squared());
        let distance_m = distances_m2.fold(f64::INFINITY, f64::min).sqrt();
        let share = ease(VERGE_M, 0.0, distance_m);
        relief.elevation_m = relief.elevation_m.lerp(self.plane_m(place_m), share);
        relief.shore_m = relief.shore_m.lerp(self.elevation_m.max(3.0), share);
        relief.airfield_m = relief.airfield_m.min(distance_m);
    }
}

impl Relief {
    /// Below sea level is under water.
    fn set_height(&mut self, height_m: f64) {
        (self.elevation_m, self.shore_m) = (height_m.max(0.0), height_m);
    }
}
