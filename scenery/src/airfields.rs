//! A world's airfields. Each is kept as its packed plan, and built when it is first wanted.

use std::ops::Index;
use std::sync::OnceLock;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Airfield;
use crate::airfield::Terrain;
use crate::directory::Directory;
use crate::plan::Plan;

/// Every airfield of a world, home first.
pub struct Airfields {
    contents: Contents,
    /// The plans one after another, each followed by its [`Terrain`].
    packed: Vec<u8>,
    built: Vec<OnceLock<Box<Airfield>>>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// Of each plan among the packed ones.
    offsets: Vec<usize>,
    directory: Directory,
}

impl Airfields {
    pub(crate) fn of<'a>(plans: impl IntoIterator<Item = (&'a Plan, Terrain)>) -> Self {
        let (mut offsets, mut packed) = (Vec::new(), Vec::new());
        let directory = Directory::of(plans.into_iter().map(|(plan, terrain)| {
            offsets.push(packed.len());
            postcard::to_io(&(plan, terrain), &mut packed).expect("a plan is plain data");
            Airfield::new(plan, terrain)
        }));
        Airfields::unbuilt(Contents { offsets, directory }, packed)
    }

    fn unbuilt(contents: Contents, packed: Vec<u8>) -> Self {
        let built = contents.offsets.iter().map(|_| OnceLock::new()).collect();
        Airfields { contents, packed, built }
    }

    /// Appends what [`Airfields::unpack`] reads.
    pub(crate) fn pack(&self, bytes: &mut Vec<u8>) {
        postcard::to_io(&self.contents, &mut *bytes).expect("a directory is plain data");
        bytes.extend(&self.packed);
    }

    /// From the bytes that begin at `offset`, whose memory it keeps.
    pub(crate) fn unpack(mut bytes: Vec<u8>, offset: usize) -> Option<Self> {
        let (contents, packed) = postcard::take_from_bytes(&bytes[offset..]).ok()?;
        bytes.drain(..bytes.len() - packed.len());
        Some(Airfields::unbuilt(contents, bytes))
    }

    /// The start of a packed plan, or all of it.
    fn read<'a, T: Deserialize<'a>>(&'a self, index: usize) -> T {
        postcard::from_bytes(&self.packed[self.contents.offsets[index]..])
            .expect("the plans were packed by this code, and a stored copy has a checksum")
    }

    /// The one at a place in the list.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&Airfield> {
        (index < self.built.len()).then(|| &self[index])
    }

    /// It builds each one that it gives. [`Airfields::labels`] builds none.
    pub fn iter(&self) -> impl Iterator<Item = &Airfield> {
        (0..self.built.len()).map(|index| &self[index])
    }

    /// Each one's ident and name.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        (0..self.built.len()).map(|index| self.read(index))
    }

    /// The place in the list of the one with this ident, in any letter case.
    pub fn position(&self, ident: &str) -> Option<usize> {
        self.labels().position(|(other, _)| other.eq_ignore_ascii_case(ident))
    }

    /// Those that may change the land at a place, in the list's order.
    #[inline]
    pub(crate) fn reaching(&self, at_ecef_m: DVec3) -> impl Iterator<Item = &Airfield> + Clone {
        self.contents.directory.reaching(at_ecef_m).iter().map(|&index| &self[index])
    }

    pub(crate) fn nearest(&self, at_ecef_m: DVec3) -> impl Iterator<Item = (usize, &Airfield)> {
        self.contents.directory.nearest(at_ecef_m).map(|index| (index, &self[index]))
    }
}

impl Index<usize> for Airfields {
    type Output = Airfield;

    #[inline]
    fn index(&self, index: usize) -> &Airfield {
        self.built[index].get_or_init(|| {
            let (plan, terrain) = self.read(index);
            Box::new(Airfield::new(&plan, terrain))
        })
    }
}
