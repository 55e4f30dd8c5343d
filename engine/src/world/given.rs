//! The parts of a starting motion that the user has set.

use anyhow::{Result, bail, ensure};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::Pose;

use super::World;
use crate::values::Motion;

pub(super) struct Given(pub Vec<(Motion, f64)>);

impl Given {
    pub fn get(&self, motion: Motion) -> Option<f64> {
        self.0.iter().find(|(given, _)| *given == motion).map(|&(_, value)| value)
    }

    pub fn any(&self, motions: &[Motion]) -> bool {
        motions.iter().any(|&motion| self.get(motion).is_some())
    }

    pub fn impose(&self, pose: &mut Pose, motions: &[Motion]) {
        motions.iter().for_each(|&motion| {
            self.get(motion).into_iter().for_each(|value| motion.write(pose, value))
        });
    }

    /// The one of these that is given.
    pub fn one_of(&self, motions: &[Motion]) -> Result<Option<(Motion, f64)>> {
        let mut found = self.0.iter().filter(|(motion, _)| motions.contains(motion));
        let (first, second) = (found.next(), found.next());
        if let (Some((first, _)), Some((second, _))) = (first, second) {
            bail!("set `{}` or `{}`, not both", first.name(), second.name());
        }
        Ok(first.copied())
    }

    /// Refuses a steady flight that does not have what was asked of it.
    pub fn check(&self, world: &World) -> Result<()> {
        for &(motion, wanted) in &self.0 {
            let (name, found) = (motion.name(), world.value(motion.name()));
            let mut error = (found - wanted).abs();
            if name.ends_with("-deg") {
                error = (error % 360.0).min(360.0 - error % 360.0);
            }
            // Rates include the Earth's, and a trim's sideslip moves its track a little.
            let within = if VELOCITY[..2].contains(&motion) { 0.5 } else { 0.05 };
            ensure!(
                error <= within,
                "no steady flight has `{name}` at {wanted} as well as the rest; the rest make it {found:.3}"
            );
        }
        Ok(())
    }

    pub fn true_speed_mps(&self, air: &Air) -> Result<Option<f64>> {
        let given = self.one_of(&[Motion::TrueSpeed, Motion::CalibratedSpeed, Motion::Mach])?;
        Ok(given.and_then(|(motion, value)| motion.true_speed_mps(value, air)))
    }
}

pub(super) const ATTITUDE: [Motion; 3] = [Motion::Roll, Motion::Pitch, Motion::Heading];
pub(super) const VELOCITY: [Motion; 3] = [Motion::North, Motion::East, Motion::Down];
pub(super) const RATES: [Motion; 3] = [Motion::RollRate, Motion::PitchRate, Motion::YawRate];
