//! A whole world as plain data. Reloading, rewinding, recovering and loading all go through one.

use std::sync::Arc;

use hardpoint_scenery::Scenery;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::craft::{Craft, Day};
use super::fleet::Fleet;
use super::{Model, World};
use crate::Fault;
use crate::mission::Director;
use crate::objects::{self, Codes};
use crate::plugins::Version;

/// Longer than any flight, and far from where a sum of ticks would overflow.
const MOST_TICKS: u64 = 1 << 48;

/// A world at the start of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    /// The time and the weather.
    pub day: Day,
    /// Of all that is random.
    pub seed: u64,
    /// The identity of its scenery.
    pub scenery: u64,
    /// What the player was flying.
    pub version: Version,
    /// Names and defaults: the columns that the aircraft's inputs begin with.
    inputs: Vec<(String, f64)>,
    /// The names of the readouts that the rest of the columns override.
    overridden: Vec<String>,
    states: Vec<String>,
    aircraft: Vec<Kept>,
    #[serde(default)]
    objects: objects::Kept,
    #[serde(default)]
    director: Director,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Kept {
    craft: Craft,
    inputs: Vec<f64>,
    states: Vec<f64>,
    private: Vec<u8>,
}

impl Keyframe {
    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let each = |kept: &Kept| {
            size_of::<Kept>() + 8 * (kept.inputs.len() + kept.states.len()) + kept.private.len()
        };
        1024 + self.objects.bytes()
            + self.director.bytes()
            + self.aircraft.iter().map(each).sum::<usize>()
    }

    /// Of every plugin that it needs, the player's aircraft first.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        std::iter::once(&self.version).chain(self.objects.versions())
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = u64> {
        self.aircraft.iter().map(|kept| kept.craft.number)
    }

    /// Whether its parts fit together, as those from a file may not.
    pub(crate) fn is_consistent(&self) -> bool {
        let copies = self.aircraft.len();
        copies > 0
            && self.day.tick < MOST_TICKS
            && self.numbers().eq(0..copies as u64)
            && self.has_whole_rows()
            && self.objects.is_consistent(copies)
            && self.director.is_consistent()
    }

    pub(crate) fn has_whole_rows(&self) -> bool {
        let columns = (self.inputs.len() + self.overridden.len(), self.states.len());
        let fits = |kept: &Kept| {
            (kept.inputs.len(), kept.states.len()) == columns
                && kept.craft.body.body_to_ecef.is_normalized()
        };
        self.aircraft.iter().all(fits)
    }
}

impl World {
    /// All of it, private state included.
    pub fn keyframe(&self) -> Result<Keyframe, Fault> {
        let (objects, director) = (self.keep_objects()?, self.director.clone());
        Ok(Keyframe { objects, director, ..self.keep_fleet(&self.fleet)? })
    }

    /// One fleet, as if nothing else were there.
    pub(crate) fn keep_fleet(&self, fleet: &Fleet) -> Result<Keyframe, Fault> {
        let model = &fleet.model;
        let description = &model.description;
        let mut aircraft = Vec::with_capacity(fleet.count());
        for (number, &private) in fleet.shards.iter().flat_map(|shard| &shard.privates).enumerate()
        {
            let private =
                model.instance().map_or(Ok(Vec::new()), |instance| instance.save(private))?;
            let mut sample = fleet.sample(number);
            (sample.craft.burden, sample.craft.crash) = (None, None);
            aircraft.push(Kept {
                craft: sample.craft,
                inputs: sample.inputs,
                states: sample.states,
                private,
            });
        }
        Ok(Keyframe {
            day: self.day.clone(),
            seed: self.seed,
            scenery: self.scenery.identity(),
            version: model.version.clone(),
            inputs: description
                .inputs
                .iter()
                .map(|input| (input.name.clone(), input.default))
                .collect(),
            overridden: model
                .overridden
                .iter()
                .map(|&i| description.readouts[i as usize].name.clone())
                .collect(),
            states: description.states.iter().map(|state| state.name.clone()).collect(),
            aircraft,
            objects: objects::Kept::default(),
            director: Director::default(),
        })
    }

    /// The world in a keyframe, flown by `model`, which may be another version of its aircraft.
    pub fn restore(
        keyframe: &Keyframe,
        model: Model,
        scenery: Arc<Scenery>,
        codes: Codes,
    ) -> Result<World, Fault> {
        let changed = model.version != keyframe.version;
        let mut world = World::new(
            Fleet::restore(keyframe, model)?,
            keyframe.day.clone(),
            keyframe.seed,
            scenery,
        );
        world.restore_objects(&keyframe.objects, codes)?;
        world.director = keyframe.director.clone();
        if changed {
            world.announce_change(None);
        }
        Ok(world)
    }

    /// Of the simulation state that the engine owns: never versions, events or private state.
    pub fn state_hash(&self) -> u64 {
        let mut hash = Xxh3::new();
        let mut bytes = postcard::to_stdvec(&self.day).expect("it is plain data");
        for shard in self.fleets().flat_map(|fleet| &fleet.shards) {
            bytes = postcard::to_extend(&(&shard.crafts, &shard.inputs, &shard.states), bytes)
                .expect("it is plain data");
            hash.update(&bytes);
            bytes.clear();
        }
        if self.is_awake() {
            self.hash_objects(&mut hash);
            hash.update(&postcard::to_stdvec(&self.director.progress()).expect("it is plain data"));
        }
        hash.digest()
    }
}

impl Fleet {
    /// States, controls and overrides carry over by name. A parameter keeps an edit unless the new
    /// code has changed its default. States that are new start settled.
    pub(crate) fn restore(keyframe: &Keyframe, mut model: Model) -> Result<Fleet, Fault> {
        let description = model.description.clone();
        let input_columns: Vec<_> = (description.inputs.iter())
            .map(|new| {
                keyframe.inputs.iter().position(|(name, default)| {
                    *name == new.name && (new.control || *default == new.default)
                })
            })
            .collect();
        let state_columns: Vec<_> = description
            .states
            .iter()
            .map(|new| keyframe.states.iter().position(|name| *name == new.name))
            .collect();
        let carried = keyframe.overridden.iter().enumerate().filter_map(|(place, name)| {
            let readout =
                description.readouts.iter().position(|new| new.name == *name && new.overridable)?;
            Some((keyframe.inputs.len() + place, readout as u32))
        });
        let (override_columns, overridden): (Vec<_>, Vec<_>) = carried.unzip();
        if !overridden.is_empty() {
            model.set_overridden(overridden)?;
        }

        let mut fleet = Fleet::new(model);
        for kept in &keyframe.aircraft {
            let inputs = description.inputs.iter().zip(&input_columns).map(|(input, column)| {
                column
                    .map_or(input.default, |column| kept.inputs[column].clamp(input.min, input.max))
            });
            let inputs: Vec<_> =
                inputs.chain(override_columns.iter().map(|&column| kept.inputs[column])).collect();
            let states = description.states.iter().zip(&state_columns).map(|(state, column)| {
                column
                    .map_or(state.initial, |column| kept.states[column].clamp(state.min, state.max))
            });
            let craft = Craft {
                fuel_kg: kept.craft.fuel_kg.min(description.fuel.capacity_kg),
                ..kept.craft.clone()
            };
            fleet.add(craft, &inputs, &states.collect::<Vec<_>>(), &kept.private)?;
        }
        if state_columns.contains(&None) {
            for number in 0..fleet.count() {
                let mut sample = fleet.sample(number);
                sample
                    .settle(&fleet.model, &keyframe.day, |state| state_columns[state].is_none())?;
                fleet.put(number, sample);
            }
        }
        Ok(fleet)
    }
}
