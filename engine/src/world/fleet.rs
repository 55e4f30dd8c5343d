//! All the aircraft of one model, in shards that threads share out.

use hardpoint_plugin_api::abi::aircraft::{Flight, Loads, Mass};

use super::Model;
use super::craft::{Around, Craft, Day};
use super::model::Rows;
use super::shard::{SHARD, Shard};
use crate::plugins::Private;
use crate::sharing::share_out;
use crate::{Fault, trim};

pub(crate) struct Fleet {
    pub model: Model,
    pub shards: Vec<Shard>,
}

/// A copy of one aircraft, to work on without disturbing it. It shares the private state, which
/// `loads` only reads.
#[derive(Clone)]
pub(crate) struct Sample {
    pub craft: Craft,
    pub inputs: Vec<f64>,
    pub states: Vec<f64>,
    pub private: Private,
}

/// One aircraft, in place.
pub(crate) struct Row<'a> {
    pub craft: &'a mut Craft,
    pub inputs: &'a mut [f64],
    pub states: &'a mut [f64],
    pub private: Private,
}

impl Fleet {
    pub fn new(model: Model) -> Self {
        Fleet { model, shards: Vec::new() }
    }

    /// Adds an aircraft, with the private state that `saved` holds, or a fresh one if it is empty.
    pub fn add(
        &mut self,
        craft: Craft,
        inputs: &[f64],
        states: &[f64],
        saved: &[u8],
    ) -> Result<(), Fault> {
        let private = self
            .model
            .instance()
            .map_or(Ok(Private::NONE), |instance| instance.new_state(saved))?;
        if self.shards.last().is_none_or(|shard| shard.crafts.len() == SHARD) {
            self.shards.push(Shard::default());
        }
        let shard = self.shards.last_mut().expect("one was just made");
        shard.crafts.push(Craft { body_before: craft.body, ..craft });
        shard.privates.push(private);
        shard.inputs.extend(inputs);
        shard.states.extend(states);
        Ok(())
    }

    /// Adds an aircraft with its described inputs and states.
    pub fn add_fresh(&mut self, craft: Craft) -> Result<(), Fault> {
        let description = self.model.description.clone();
        let inputs: Vec<_> = description.inputs.iter().map(|input| input.default).collect();
        let states: Vec<_> = description.states.iter().map(|state| state.initial).collect();
        self.add(craft, &inputs, &states, &[])
    }

    pub fn crafts(&self) -> impl Iterator<Item = &Craft> {
        self.shards.iter().flat_map(|shard| &shard.crafts)
    }

    pub fn count(&self) -> usize {
        self.shards.last().map_or(0, |last| (self.shards.len() - 1) * SHARD + last.crafts.len())
    }

    pub fn inputs(&self, number: usize) -> &[f64] {
        let length = self.model.input_count();
        &self.shards[number / SHARD].inputs[number % SHARD * length..][..length]
    }

    pub fn sample(&self, number: usize) -> Sample {
        let (shard, index) = (&self.shards[number / SHARD], number % SHARD);
        let row = |all: &[f64], length: usize| all[index * length..][..length].to_vec();
        Sample {
            craft: shard.crafts[index].clone(),
            inputs: row(&shard.inputs, self.model.input_count()),
            states: row(&shard.states, self.model.state_count()),
            private: shard.privates[index],
        }
    }

    pub fn row(&mut self, number: usize) -> Row<'_> {
        let (shard, index) = (&mut self.shards[number / SHARD], number % SHARD);
        let (inputs, states) = (self.model.input_count(), self.model.state_count());
        Row {
            craft: &mut shard.crafts[index],
            inputs: &mut shard.inputs[index * inputs..][..inputs],
            states: &mut shard.states[index * states..][..states],
            private: shard.privates[index],
        }
    }

    /// Writes a sample back.
    pub fn put(&mut self, number: usize, sample: Sample) {
        let row = self.row(number);
        row.inputs.copy_from_slice(&sample.inputs);
        row.states.copy_from_slice(&sample.states);
        *row.craft = sample.craft;
    }

    #[inline]
    pub fn craft(&self, row: usize) -> &Craft {
        &self.shards[row / SHARD].crafts[row % SHARD]
    }

    /// Removes an aircraft, and gives the handle of the one that takes its row, if one does.
    pub fn swap_remove(&mut self, row: usize) -> Option<u64> {
        let (last, private) = (self.count() - 1, self.row(row).private);
        self.model.instance().inspect(|instance| instance.drop_state(private));
        let moved = self.sample(last);
        self.shards[row / SHARD].privates[row % SHARD] = moved.private;
        self.put(row, moved);
        let (shard, kept) = (&mut self.shards[last / SHARD], last % SHARD);
        shard.crafts.truncate(kept);
        shard.privates.truncate(kept);
        shard.inputs.truncate(kept * self.model.input_count());
        shard.states.truncate(kept * self.model.state_count());
        self.shards.truncate(last.div_ceil(SHARD));
        (row < last).then(|| self.craft(row).number)
    }

    /// Overrides a readout in every aircraft or, with no value, stops overriding it.
    pub fn set_override(&mut self, readout: u32, value: Option<f64>) -> Result<(), Fault> {
        let (described, before) = (self.model.description.inputs.len(), self.model.input_count());
        let mut overridden = self.model.overridden.clone();
        let place = overridden.iter().position(|&other| other == readout);
        match (place, value) {
            (None, None) => return Ok(()),
            (Some(place), Some(value)) => {
                (0..self.count())
                    .for_each(|number| self.row(number).inputs[described + place] = value);
                return Ok(());
            }
            (Some(place), None) => _ = overridden.remove(place),
            (None, Some(_)) => overridden.push(readout),
        }
        self.model.set_overridden(overridden)?;
        for shard in &mut self.shards {
            let old = std::mem::take(&mut shard.inputs);
            for index in 0..shard.crafts.len() {
                let columns = old[index * before..][..before].iter().enumerate();
                let kept = columns
                    .filter(|&(column, _)| place.is_none_or(|place| column != described + place));
                shard.inputs.extend(kept.map(|(_, &number)| number).chain(value));
            }
        }
        Ok(())
    }

    /// Moves every aircraft on by a tick.
    #[inline]
    pub fn tick(&mut self, around: Around) -> Result<(), Fault> {
        share_out(&mut self.shards, |shard| shard.tick(&self.model, around))
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        if let Some(instance) = self.model.instance() {
            self.shards
                .iter()
                .flat_map(|shard| &shard.privates)
                .for_each(|&state| instance.drop_state(state));
        }
    }
}

impl Sample {
    /// What its plugin is told now.
    pub fn flight(&self, day: &Day) -> Flight {
        self.craft.flight(day)
    }

    /// Runs `call` on a batch of this aircraft alone.
    pub fn as_batch<T>(
        &mut self,
        flight: &Flight,
        rates: &mut [f64],
        call: impl FnOnce(&mut Rows) -> T,
    ) -> (Loads, T) {
        let mut loads = [Loads::default()];
        let result = call(&mut Rows {
            flights: std::slice::from_ref(flight),
            privates: &[self.private],
            inputs: &self.inputs,
            states: &mut self.states,
            rates,
            loads: &mut loads,
        });
        (loads[0], result)
    }

    /// Its loads in `flight`, and its states' rates.
    pub fn loads(
        &mut self,
        model: &Model,
        flight: &Flight,
        rates: &mut [f64],
    ) -> Result<Loads, Fault> {
        let (mut loads, result) = self.as_batch(flight, rates, |rows| model.loads(rows));
        self.craft.bear(model, flight, &mut loads);
        result.map(|()| loads)
    }

    /// Moves each chosen state to where it rests now.
    pub fn settle(
        &mut self,
        model: &Model,
        day: &Day,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<(), Fault> {
        let flight = self.flight(day);
        trim::settle(model, self, &flight, chosen, false)
    }

    /// Its whole mass now.
    pub fn mass(&mut self, model: &Model, day: &Day) -> Result<Mass, Fault> {
        let flight = self.flight(day);
        let loads = self.loads(model, &flight, &mut vec![0.0; model.state_count()])?;
        Ok(model.weigh(&loads, &flight).0)
    }
}
