//! The land in view: which pieces it needs, and having them built on a worker thread.

mod airfield;
mod lights;
mod tile;
mod town;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use glam::{DAffine3, DVec2, DVec3};
use hardpoint_flight::earth::{RADIUS_M, surface_point_ecef_m};
use hardpoint_plugin_api::abi::graphics::{LAYER_PAINT, LAYER_SCENERY, LAYER_TERRAIN};
use hardpoint_scenery::Scenery;
use hardpoint_scenery::grid::CELL_M;
use tile::Tile;
use wgpu::BufferUsages;

use super::mesh::{Builder, Indices, Mesh};
use super::scene::Scene;
use super::service::Shared;
use super::square::Square;

/// A piece that no frame has used for this many is dropped.
const KEPT_FRAMES: u64 = 90;
/// Airfields further off than this are not drawn.
const AIRFIELD_RANGE_M: f64 = 45_000.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Tile(Square),
    Buildings(Square),
    Trees(Square),
    /// Of the airfield with this index.
    Paint(usize),
    Terminal(usize),
}

/// Things that stand or lie on the ground, as the worker makes them: in ECEF axes, from `origin`.
#[derive(Default)]
struct Group<M = Builder> {
    origin_ecef_m: DVec3,
    radius_m: f64,
    mesh: M,
    /// How many indices the mesh had after each thing, from the most to the least needed.
    ends: Vec<u32>,
    street_lamps_ecef_m: Vec<DVec3>,
}

enum Built {
    Tile(Tile),
    Group(Group),
}

enum Piece {
    Tile(tile::Bounds, Shared),
    Group(Group<Option<Mesh>>),
}

fn build(scenery: &Scenery, key: Key) -> Built {
    match key {
        Key::Tile(square) => Built::Tile(Tile::new(scenery, square)),
        Key::Buildings(square) => Built::Group(town::buildings(scenery, square)),
        Key::Trees(square) => Built::Group(town::trees(scenery, square)),
        Key::Paint(index) => Built::Group(airfield::paint(&scenery.airfields()[index])),
        Key::Terminal(index) => Built::Group(town::terminal(&scenery.airfields()[index])),
    }
}

pub struct Land {
    pub scenery: Arc<Scenery>,
    /// Each with the last frame that used it.
    pieces: HashMap<Key, (Piece, u64)>,
    waiting: HashSet<Key>,
    orders: Sender<Key>,
    deliveries: Receiver<(Key, Built)>,
    /// Through every corner, and through every other one.
    tile_indices: [Indices; 2],
    frame: u64,
    /// A tile in view is much coarser than it should be.
    blurred: bool,
}

impl Land {
    pub fn new(scenery: Arc<Scenery>) -> Self {
        let ((orders, ordered), (deliver, deliveries)) = (channel(), channel());
        let source = scenery.clone();
        std::thread::spawn(move || {
            ordered.iter().try_for_each(|key| deliver.send((key, build(&source, key))).ok())
        });
        Land {
            scenery,
            pieces: HashMap::new(),
            waiting: HashSet::new(),
            orders,
            deliveries,
            tile_indices: [1, 2].map(|stride| Indices::new(&tile::indices(stride))),
            frame: 0,
            blurred: false,
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.pieces.retain(|_, (_, used)| *used + KEPT_FRAMES > self.frame);
        while let Ok((key, built)) = self.deliveries.try_recv() {
            self.accept(key, built);
        }
    }

    fn accept(&mut self, key: Key, built: Built) {
        let piece = match built {
            Built::Tile(Tile { bounds, vertices }) => Piece::Tile(
                bounds,
                Shared::new(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            ),
            Built::Group(Group { origin_ecef_m, radius_m, mesh, ends, street_lamps_ecef_m }) => {
                Piece::Group(Group {
                    origin_ecef_m,
                    radius_m,
                    mesh: mesh.upload(),
                    ends,
                    street_lamps_ecef_m,
                })
            }
        };
        self.waiting.remove(&key);
        self.pieces.insert(key, (piece, self.frame));
    }

    /// Orders the piece if it is not ready.
    fn is_ready(&mut self, key: Key) -> bool {
        if let Some((_, used)) = self.pieces.get_mut(&key) {
            *used = self.frame;
            return true;
        }
        if self.waiting.insert(key) {
            self.orders.send(key).expect("the worker lives as long as the land");
        }
        false
    }

    /// Adds the land to a scene. With a deadline it waits no longer, and only for land that would
    /// look wrong; with none, for all of it.
    pub fn add_to(&mut self, scene: &mut Scene, deadline: Option<Instant>) {
        let (instances, lamps) = (scene.instances.len(), scene.lamps.len());
        loop {
            self.blurred = false;
            for face in Square::faces() {
                if self.is_ready(Key::Tile(face)) {
                    self.add_tile(scene, face, false);
                } else {
                    self.blurred = true;
                }
            }
            if !self.blurred {
                self.add_features(scene);
            }
            if self.waiting.is_empty()
                || deadline.is_some_and(|at| !self.blurred || Instant::now() > at)
            {
                return;
            }
            while !self.waiting.is_empty() && deadline.is_none_or(|at| Instant::now() < at) {
                let (key, built) = self.deliveries.recv().expect("the worker has orders");
                self.accept(key, built);
            }
            scene.instances.truncate(instances);
            scene.lamps.truncate(lamps);
        }
    }

    /// Draws a tile that is ready, or its quarters. Those `unseen` are only made ready, coarsely.
    fn add_tile(&mut self, scene: &mut Scene, square: Square, unseen: bool) {
        let Piece::Tile(bounds, _) = self.pieces[&Key::Tile(square)].0 else { return };
        let distance_m = bounds.centre_ecef_m.distance(scene.eye_ecef_m);
        if distance_m - bounds.radius_m > range_m(scene) {
            return;
        }
        let unseen = unseen || !scene.sees(bounds.centre_ecef_m, bounds.radius_m);
        let coarseness = bounds.coarseness(scene, distance_m) * if unseen { 0.5 } else { 1.0 };
        if coarseness > 1.0 && square.cells > tile::CELLS {
            if square.quarters().map(|quarter| self.is_ready(Key::Tile(quarter))) == [true; 4] {
                return square.quarters().into_iter().for_each(|q| self.add_tile(scene, q, unseen));
            }
            self.blurred |= !unseen && coarseness > 2.5;
        }
        if let (Piece::Tile(_, vertices), false) = (&self.pieces[&Key::Tile(square)].0, unseen) {
            let to_ecef = DAffine3::from_translation(bounds.centre_ecef_m);
            let sparse = !scene.is_detailed() && coarseness < 0.62;
            scene.add_buffers(
                LAYER_TERRAIN,
                vertices,
                &self.tile_indices[usize::from(sparse)],
                to_ecef,
            );
        }
    }

    fn add_features(&mut self, scene: &mut Scene) {
        let (up_ecef, height_m) = (-scene.local.down_ecef, f64::from(scene.outlook.height_m));
        let focal_px = f64::from(scene.outlook.focal_px);
        // Of buildings, and of trees.
        let ranges_m = match scene.is_detailed() {
            true => [(12.0 * focal_px).min(16_000.0), (5.0 * focal_px).min(6000.0)],
            false => [(6.5 * focal_px).min(8000.0), (1.5 * focal_px).min(1800.0)],
        };
        let kinds = [(Key::Buildings as fn(Square) -> Key, 32), (Key::Trees, 16)];
        for ((key, cells), range_m) in kinds.into_iter().zip(ranges_m) {
            if height_m > range_m {
                continue;
            }
            let (across_m, side_m) =
                ((range_m.powi(2) - height_m.powi(2)).sqrt(), CELL_M * f64::from(cells));
            for square in Square::around(up_ecef, cells, across_m - 0.5 * side_m) {
                // Its elevation is unknown until it is built, so this is generous.
                let middle = square.spot(DVec2::splat(0.5)).up_ecef();
                let middle_m = surface_point_ecef_m(middle, scene.local.altitude_m - height_m);
                if scene.sees(middle_m, side_m + 0.25 * middle_m.distance(scene.eye_ecef_m)) {
                    self.add_group(scene, key(square), LAYER_SCENERY);
                }
            }
        }
        let scenery = self.scenery.clone();
        for (index, airfield) in scenery.nearest_airfields(scene.eye_ecef_m) {
            let at_m = airfield.runways[0].glide_path_ecef_m;
            if at_m.distance(scene.eye_ecef_m) >= AIRFIELD_RANGE_M + height_m {
                break;
            }
            self.add_group(scene, Key::Paint(index), LAYER_PAINT);
            self.add_group(scene, Key::Terminal(index), LAYER_SCENERY);
            lights::add_to(scene, airfield);
        }
    }

    fn add_group(&mut self, scene: &mut Scene, key: Key, layer: u32) {
        if !self.is_ready(key) {
            return;
        }
        let Piece::Group(group) = &self.pieces[&key].0 else { return };
        let Some(mesh) = &group.mesh else { return };
        if !scene.sees(group.origin_ecef_m, group.radius_m) {
            return;
        }
        let px_per_m =
            scene.px_per_m(group.origin_ecef_m.distance(scene.eye_ecef_m) - 0.5 * group.radius_m);
        // For each: the scale at which all are drawn, and the scale at which they cast shadows.
        let [all_px_per_m, shadows_px_per_m] = match (key, scene.is_detailed()) {
            (Key::Buildings(_), true) => [0.2, 0.3],
            (Key::Buildings(_), false) => [1.4, 3.0],
            (Key::Trees(_), true) => [0.55, 0.6],
            (Key::Trees(_), false) => [3.0, f64::INFINITY],
            _ => [0.0, 0.3],
        };
        let shadow = scene.shadows && layer == LAYER_SCENERY && px_per_m > shadows_px_per_m;
        // They thin out with distance, the smallest first, so that no edge of the wood shows.
        let share = (px_per_m / all_px_per_m).powf(1.6).min(1.0);
        let shown = (share * group.ends.len() as f64) as usize;
        let instance = scene.add(layer, mesh, DAffine3::from_translation(group.origin_ecef_m));
        instance.shadow = shadow.into();
        if let Some(&end) = group.ends.get(shown) {
            instance.index_count = end;
        }
        let darkness = scene.darkness();
        let lamps = if darkness > 0.0 { &group.street_lamps_ecef_m[..] } else { &[] };
        for (index, &at_m) in lamps.iter().enumerate().step_by(if share < 0.5 { 2 } else { 1 }) {
            let colour = if index % 5 == 0 { [215, 230, 255] } else { [255, 186, 96] };
            scene.lamp(at_m, 0.5, colour, 0.8 * darkness);
        }
    }
}

/// To the sea's horizon and the mountains beyond it, unless haze ends the view sooner.
fn range_m(scene: &Scene) -> f64 {
    let altitude_m = scene.local.altitude_m.max(0.0);
    let horizon_m = (altitude_m * (2.0 * RADIUS_M + altitude_m)).sqrt();
    (horizon_m + 60_000.0).min(2.5 * f64::from(scene.outlook.visibility_m) + 60.0 * altitude_m)
}
