//! The aircraft trait.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index};

use serde::{Deserialize, Serialize};

use super::ffi::{guard, slice, slice_mut};
use super::lifecycle::{Lifecycle, base};
use super::{Export, Result, Source, State};
use crate::Vec3;
use crate::abi::aircraft::{AIRCRAFT, AircraftTable, Batch, Flight, Loads};
use crate::abi::{self, Sink, Status};
use crate::description::{Description, InputId, StateId};

/// A flight model. `self` holds its constants, and is made afresh by each reload; what must outlive
/// one goes in continuous states or in [`Aircraft::State`].
pub trait Aircraft: Sized + Send + Sync + 'static {
    /// The private data of each aircraft that flies.
    type State: State;

    /// Describes the aircraft.
    fn create(source: &Source, description: &mut Description) -> Result<Self>;

    /// What pushes one aircraft. It must depend on `self` and `now` alone: the engine also calls it
    /// at instants that never happen, to integrate, trim and linearise.
    fn loads(&self, now: &Now<Self::State>, out: &mut Out);

    /// [`Aircraft::loads`] for many at once. An override must give the same bits.
    #[inline]
    fn fleet_loads(&self, fleet: &mut Fleet<Self::State>) {
        for index in 0..fleet.count() {
            let (now, mut out) = fleet.aircraft(index);
            self.loads(&now, &mut out);
        }
    }

    /// Discrete changes, at the start of each tick of 1/120 s. `inputs` and `states` are in the
    /// description's order.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn tick(&self, flight: &Flight, inputs: &[f64], states: &mut [f64], private: &mut Self::State) {
    }

    /// Fills in the described readouts.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn readouts(&self, now: &Now<Self::State>, out: &mut [f64]) {}

    /// From now on, [`Now::inputs`] ends with a column for each of these readouts: the number to use
    /// in its place, or NaN to leave it alone. Only overridable readouts are named.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn set_overridden(&mut self, readouts: &[u32]) -> Result<()> {
        Ok(())
    }

    /// Carries out one of the described commands.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn command(&self, private: &mut Self::State, name: &str, arguments: &str) -> Result<()> {
        Ok(())
    }

    /// Runs the check cases that data files carry.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn check(source: &Source) -> Result<Vec<Check>> {
        Ok(Vec::new())
    }
}

/// The result of one check case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Which.
    pub name: String,
    /// Whether it held.
    pub passed: bool,
    /// What was expected, and what was found.
    pub detail: String,
}

/// One aircraft at one instant. It derefs to [`Flight`], and `now[id]` reads an input or a state.
pub struct Now<'a, S> {
    /// Its motion, its air and the standard controls.
    pub flight: &'a Flight,
    /// In the description's order, then the overrides.
    pub inputs: &'a [f64],
    /// In the description's order.
    pub states: &'a [f64],
    /// As `tick` last left it.
    pub private: &'a S,
}

impl<S> Deref for Now<'_, S> {
    type Target = Flight;
    fn deref(&self) -> &Flight {
        self.flight
    }
}

impl<S> Index<InputId> for Now<'_, S> {
    type Output = f64;
    fn index(&self, id: InputId) -> &f64 {
        &self.inputs[id.0]
    }
}

impl<S> Index<StateId> for Now<'_, S> {
    type Output = f64;
    fn index(&self, id: StateId) -> &f64 {
        &self.states[id.0]
    }
}

/// What `loads` writes. It derefs to [`Loads`].
pub struct Out<'a> {
    /// Filled in with defaults.
    pub loads: &'a mut Loads,
    /// The rate of change of each state, starting at zero.
    pub rates: &'a mut [f64],
}

impl Out<'_> {
    /// Sets how fast a state changes, in its unit per second.
    #[inline]
    pub fn rate(&mut self, id: StateId, per_s: f64) {
        self.rates[id.0] = per_s;
    }

    /// Adds a force that acts at a point, and so its moment too.
    #[inline]
    pub fn push(&mut self, force_body_n: Vec3, at_m: Vec3) {
        self.force_body_n += force_body_n;
        self.moment_body_nm += at_m.cross(force_body_n);
    }
}

impl Deref for Out<'_> {
    type Target = Loads;
    #[inline]
    fn deref(&self) -> &Loads {
        self.loads
    }
}

impl DerefMut for Out<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Loads {
        self.loads
    }
}

/// The aircraft of one batch.
pub struct Fleet<'a, S> {
    batch: &'a Batch,
    private: PhantomData<&'a S>,
}

impl<'a, S> Fleet<'a, S> {
    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.batch.count
    }

    /// What one of them is doing.
    #[inline]
    pub fn now(&self, index: usize) -> Now<'a, S> {
        let Batch { count, state_count, input_count, .. } = *self.batch;
        assert!(index < count);
        // SAFETY: each array has `count` rows, and nothing changes these until the call returns.
        unsafe {
            Now {
                flight: &*self.batch.flights.add(index),
                inputs: slice(self.batch.inputs.add(index * input_count), input_count),
                states: slice(self.batch.states.add(index * state_count), state_count),
                private: &*(*self.batch.privates.add(index)).cast(),
            }
        }
    }

    /// What one of them is doing, and where its loads go.
    #[inline]
    pub fn aircraft(&mut self, index: usize) -> (Now<'a, S>, Out<'_>) {
        let (now, state_count) = (self.now(index), self.batch.state_count);
        // SAFETY: `now` checked the index, and the borrow of `self` keeps the outputs unshared.
        let out = unsafe {
            Out {
                loads: &mut *self.batch.loads.add(index),
                rates: slice_mut(self.batch.rates.add(index * state_count), state_count),
            }
        };
        (now, out)
    }
}

impl Export {
    /// An aircraft. One type can be exported under several ids, and finds which in [`Source::id`].
    pub fn aircraft<A: Aircraft>(id: &str) -> Self {
        let table = AircraftTable {
            base: base::<Kind<A>, AircraftTable>(),
            loads: Some(loads::<A>),
            tick: Some(tick::<A>),
            readouts: Some(readouts::<A>),
            set_overridden: Some(set_overridden::<A>),
            check: Some(check::<A>),
        };
        Export::table(AIRCRAFT, id, table)
    }
}

#[repr(transparent)]
struct Kind<A>(A);

impl<A: Aircraft> Lifecycle for Kind<A> {
    type State = A::State;
    type Description = Description;

    fn create(source: &Source, description: &mut Description) -> Result<Self> {
        A::create(source, description).map(Kind)
    }

    fn command(&mut self, state: &mut A::State, name: &str, arguments: &str) -> Result<()> {
        self.0.command(state, name, arguments)
    }
}

unsafe extern "C" fn loads<A: Aircraft>(instance: *const c_void, batch: *const Batch) -> Status {
    guard(|| {
        // SAFETY: the instance is from `create`, and the batch is lent until this returns.
        let (aircraft, batch) = unsafe { (&*instance.cast::<A>(), &*batch) };
        aircraft.fleet_loads(&mut Fleet { batch, private: PhantomData });
        Ok(())
    })
}

unsafe extern "C" fn tick<A: Aircraft>(instance: *const c_void, batch: *const Batch) -> Status {
    guard(|| {
        // SAFETY: as in `loads`; here the host also lends the states for writing.
        unsafe {
            let Batch {
                count, state_count, input_count, flights, inputs, states, privates, ..
            } = *batch;
            for index in 0..count {
                (*instance.cast::<A>()).tick(
                    &*flights.add(index),
                    slice(inputs.add(index * input_count), input_count),
                    slice_mut(states.add(index * state_count), state_count),
                    &mut *(*privates.add(index)).cast(),
                );
            }
        }
        Ok(())
    })
}

unsafe extern "C" fn readouts<A: Aircraft>(
    instance: *const c_void,
    batch: *const Batch,
    out: *mut f64,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: as in `loads`; `out` has room for `count` numbers.
        let (aircraft, batch, out) =
            unsafe { (&*instance.cast::<A>(), &*batch, slice_mut(out, count)) };
        aircraft.readouts(&Fleet { batch, private: PhantomData }.now(0), out);
        Ok(())
    })
}

unsafe extern "C" fn set_overridden<A: Aircraft>(
    instance: *mut c_void,
    readouts: *const u32,
    count: usize,
) -> Status {
    // SAFETY: the instance is from `create` with no other call under way; the indices are lent.
    guard(|| unsafe { (*instance.cast::<A>()).set_overridden(slice(readouts, count)) })
}

unsafe extern "C" fn check<A: Aircraft>(source: *const abi::Source, out: *const Sink) -> Status {
    guard(|| {
        // SAFETY: the host lends both until this returns.
        unsafe { Sink::put(out, &serde_json::to_vec(&A::check(&Source::from_abi(source))?)?) };
        Ok(())
    })
}
