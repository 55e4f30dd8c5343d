//! Generational handles: a slot's number in the low 32 bits, and how often it has been used above.
//! Generation 0 is the player's aircraft and its copies, which have no slots.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::MOST_THINGS;

/// With 32 bits of slot, a handle then fits a value's 53 bits. A slot that gets here is retired.
const LAST_GENERATION: u32 = (1 << 21) - 1;

/// Where a thing is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Rig(usize),
    Object { kind: usize, row: usize },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Handles {
    generations: Vec<u32>,
    free: VecDeque<u32>,
    /// A kind and a row, where the kind `RIG` is the rigs; none while a slot is free or only reserved.
    #[serde(skip)]
    places: Vec<Option<[u32; 2]>>,
}

const RIG: u32 = u32::MAX;

impl Handles {
    /// The handle that the next reservation will give, if there is room.
    pub fn next(&self) -> Option<u64> {
        match self.free.front() {
            Some(&slot) => Some(u64::from(self.generations[slot as usize]) << 32 | u64::from(slot)),
            None => (self.generations.len() < MOST_THINGS)
                .then_some(1 << 32 | self.generations.len() as u64),
        }
    }

    pub fn reserve(&mut self) -> Option<u64> {
        let handle = self.next()?;
        if self.free.pop_front().is_none() {
            self.generations.push(1);
            self.places.push(None);
        }
        Some(handle)
    }

    #[inline]
    fn slot(&self, handle: u64) -> Option<usize> {
        let slot = handle as u32 as usize;
        (u64::from(*self.generations.get(slot)?) == handle >> 32).then_some(slot)
    }

    #[inline]
    pub fn place(&self, handle: u64) -> Option<Place> {
        Some(match self.places[self.slot(handle)?]?.map(|part| part as usize) {
            [kind, row] if kind == RIG as usize => Place::Rig(row),
            [kind, row] => Place::Object { kind, row },
        })
    }

    pub fn put(&mut self, handle: u64, place: Place) {
        if let Some(slot) = self.slot(handle) {
            self.places[slot] = Some(match place {
                Place::Rig(row) => [RIG, row as u32],
                Place::Object { kind, row } => [kind as u32, row as u32],
            });
        }
    }

    /// Takes a handle that a recording names, and says whether it could have been given out.
    pub fn claim(&mut self, handle: u64) -> bool {
        let (slot, generation) = (handle as u32 as usize, (handle >> 32) as u32);
        let is_real = slot < MOST_THINGS && generation > 0;
        if is_real {
            let slots = self.generations.len().max(slot + 1);
            self.generations.resize(slots, 1);
            self.places.resize(slots, None);
            self.generations[slot] = generation;
        }
        is_real
    }

    pub fn release(&mut self, handle: u64) {
        if let Some(slot) = self.slot(handle) {
            self.places[slot] = None;
            self.generations[slot] += 1;
            self.free.extend((self.generations[slot] <= LAST_GENERATION).then_some(slot as u32));
        }
    }

    /// A copy in which nothing has a place yet.
    pub fn vacated(&self) -> Handles {
        Handles { places: vec![None; self.generations.len()], ..self.clone() }
    }

    /// Whether these handles and the free slots are all real and all different.
    pub fn accounts_for(&self, taken: impl Iterator<Item = u64>) -> bool {
        let mut seen = vec![false; self.generations.len()];
        let free = self.free.iter().map(|&slot| Some(slot as usize));
        let mut slots = taken.map(|handle| self.slot(handle)).chain(free);
        self.generations.iter().all(|generation| (1..=LAST_GENERATION + 1).contains(generation))
            && slots.all(|slot| {
                slot.and_then(|slot| seen.get_mut(slot))
                    .is_some_and(|seen| !std::mem::replace(seen, true))
            })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_handle_comes_back_and_each_fits_a_value() {
        let mut handles = Handles::default();
        let mut given = HashSet::from([handles.reserve().unwrap()]);
        handles.release(1 << 32);
        // The first slot is all but worn out.
        handles.generations[0] = LAST_GENERATION - 4;
        for _ in 0..10 {
            let handle = handles.reserve().unwrap();
            assert!(given.insert(handle) && handle < 1 << f64::MANTISSA_DIGITS, "{handle}");
            handles.put(handle, Place::Rig(1));
            assert_eq!(handles.place(handle), Some(Place::Rig(1)));
            handles.release(handle);
            assert_eq!(handles.place(handle), None);
        }
        assert_eq!(handles.generations, [LAST_GENERATION + 1, 6]);
    }
}
