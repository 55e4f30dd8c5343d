//! The object trait and the pilot trait.

use std::ffi::c_void;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::ffi::{guard, slice_mut};
use super::lifecycle::{Lifecycle, base, split_command};
use super::{Export, Result, Source, State};
use crate::Vec3;
use crate::abi::aircraft::Flight;
pub use crate::abi::object::*;
use crate::abi::{Bytes, Status};
use crate::description::{ObjectDescription, ObjectValueId};

/// A type of object. `self` holds its constants, and is made afresh by each reload. It sees and
/// changes the rest of the world through [`world`](super::world).
pub trait Object: Sized + 'static {
    /// The private data of each object.
    type State: State;

    /// Describes the type. One Rust type can be exported under several ids.
    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self>;

    /// Lets one object act, as often as [`ObjectDescription::period_s`] says.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn tick(&self, me: &mut Me<Self::State>) {}

    /// Gives one object a signal.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn signal(&self, me: &mut Me<Self::State>, signal: &Signal) {}

    /// Carries out one of the described commands.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn command(&self, me: &mut Me<Self::State>, name: &str, arguments: &str) -> Result<()> {
        Ok(())
    }
}

/// Something that flies aircraft with the controls that a player has. `me` is the aircraft.
pub trait Pilot: Sized + 'static {
    /// The private data of each aircraft's pilot.
    type State: State;

    /// Describes the pilot. It flies at every tick, unless it changes the period.
    fn create(description: &mut ObjectDescription) -> Result<Self>;

    /// Moves `flight.controls`.
    fn fly(&self, me: &mut Me<Self::State>, flight: &mut Flight);

    /// Hears a signal that was sent to its aircraft.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn signal(&self, me: &mut Me<Self::State>, flight: &mut Flight, signal: &Signal) {}

    /// Carries out one of the described commands.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn command(
        &self,
        me: &mut Me<Self::State>,
        flight: &mut Flight,
        name: &str,
        arguments: &str,
    ) -> Result<()> {
        Ok(())
    }
}

/// The object that is being called. It derefs to its [`Thing`], which for a fitting or a pilot is its
/// aircraft's, and `me[id]` is one of its values.
pub struct Me<'a, S> {
    /// An object may change its own position, velocity, attitude and rates.
    pub thing: &'a mut Thing,
    /// Its private data.
    pub state: &'a mut S,
    /// What it does to its own motion, or a fitting to its aircraft's. It holds until changed.
    pub burden: &'a mut Burden,
    /// In the description's order.
    pub values: &'a mut [f64],
    /// How a fitting's aircraft flies.
    pub flight: Option<&'a mut Flight>,
    /// Since its last tick.
    pub step_s: f64,
    /// How long until its next tick. A signal, a command or a set value cuts that short.
    pub wait_s: &'a mut f64,
    random: u64,
}

impl<S> Me<'_, S> {
    /// From 0 to 1. The same flight always draws the same numbers.
    pub fn random(&mut self) -> f64 {
        // Knuth's MMIX generator, whose high bits are good. The host's bits seed it for each call.
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A unit vector, as likely one way as any other.
    pub fn random_direction(&mut self) -> Vec3 {
        let (z, angle_rad) = (2.0 * self.random() - 1.0, std::f64::consts::TAU * self.random());
        (glam::DVec2::from_angle(angle_rad) * (1.0 - z * z).sqrt()).extend(z)
    }

    /// # Safety
    /// The subject is lent for the lifetime, and its state is an `S`.
    unsafe fn of(subject: &mut Subject) -> Me<'_, S> {
        // SAFETY: the caller's promise.
        unsafe {
            Me {
                thing: &mut subject.thing,
                state: &mut *subject.private.cast(),
                burden: &mut subject.burden,
                values: slice_mut(subject.values, subject.value_count),
                flight: subject.flight.as_mut(),
                step_s: subject.step_s,
                wait_s: &mut subject.wait_s,
                random: subject.random,
            }
        }
    }
}

impl<S> Deref for Me<'_, S> {
    type Target = Thing;
    fn deref(&self) -> &Thing {
        self.thing
    }
}

impl<S> DerefMut for Me<'_, S> {
    fn deref_mut(&mut self) -> &mut Thing {
        self.thing
    }
}

impl<S> Index<ObjectValueId> for Me<'_, S> {
    type Output = f64;
    fn index(&self, id: ObjectValueId) -> &f64 {
        &self.values[id.0]
    }
}

impl<S> IndexMut<ObjectValueId> for Me<'_, S> {
    fn index_mut(&mut self, id: ObjectValueId) -> &mut f64 {
        &mut self.values[id.0]
    }
}

impl Export {
    /// A type of object.
    pub fn object<O: Object>(id: &str) -> Self {
        Export::table(OBJECT, id, table::<O>())
    }

    /// A pilot.
    pub fn pilot<P: Pilot>(id: &str) -> Self {
        Export::table(PILOT, id, table::<Seated<P>>())
    }
}

fn table<O: Object>() -> ObjectTable {
    ObjectTable {
        base: base::<Kind<O>, ObjectTable>(),
        tick: Some(tick::<O>),
        signal: Some(signal::<O>),
        command: Some(command::<O>),
    }
}

/// A pilot is a fitting that may move the controls.
struct Seated<P>(P);

const SEATED: &str = "a pilot is always given its aircraft's flight";

impl<P: Pilot> Object for Seated<P> {
    type State = P::State;

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        description.period_s = Some(0.0);
        P::create(description).map(Seated)
    }

    fn tick(&self, me: &mut Me<P::State>) {
        let flight = me.flight.take().expect(SEATED);
        self.0.fly(me, flight);
    }

    fn signal(&self, me: &mut Me<P::State>, signal: &Signal) {
        let flight = me.flight.take().expect(SEATED);
        self.0.signal(me, flight, signal);
    }

    fn command(&self, me: &mut Me<P::State>, name: &str, arguments: &str) -> Result<()> {
        let flight = me.flight.take().expect(SEATED);
        self.0.command(me, flight, name, arguments)
    }
}

#[repr(transparent)]
struct Kind<O>(O);

impl<O: Object> Lifecycle for Kind<O> {
    type State = O::State;
    type Description = ObjectDescription;

    fn create(source: &Source, description: &mut ObjectDescription) -> Result<Self> {
        O::create(&source.id, description).map(Kind)
    }
}

unsafe extern "C" fn tick<O: Object>(
    instance: *const c_void,
    subjects: *mut Subject,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the instance is from `create`, and the subjects are its own and lent.
        unsafe {
            for subject in slice_mut(subjects, count) {
                (*instance.cast::<O>()).tick(&mut Me::of(subject));
            }
        }
        Ok(())
    })
}

unsafe extern "C" fn signal<O: Object>(
    instance: *const c_void,
    subject: *mut Subject,
    signal: *const Signal,
) -> Status {
    guard(|| {
        // SAFETY: as in `tick`; the signal is lent too.
        unsafe { (*instance.cast::<O>()).signal(&mut Me::of(&mut *subject), &*signal) };
        Ok(())
    })
}

unsafe extern "C" fn command<O: Object>(
    instance: *const c_void,
    subject: *mut Subject,
    line: Bytes,
) -> Status {
    guard(|| {
        // SAFETY: as in `tick`; the line is lent too.
        let (object, mut me, line) =
            unsafe { (&*instance.cast::<O>(), Me::of(&mut *subject), line.as_text()) };
        let (name, arguments) = split_command(&line);
        object.command(&mut me, name, arguments)
    })
}
