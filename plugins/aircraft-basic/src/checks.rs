//! Figures that cannot be true together.

use crate::figures::{Fault, Figure, Figures, or};

type Checked = Result<(), Fault>;

impl<Q> Figure<Q> {
    fn require(&self, holds: bool, cause: &'static str) -> Checked {
        if holds { Ok(()) } else { Err((self.place(), cause)) }
    }
}

impl Figures {
    pub fn check(&self) -> Checked {
        self.check_weights_and_wing()?;
        self.check_speeds()?;
        self.check_ratios()?;
        self.check_sections()
    }

    fn is_powered(&self) -> bool {
        self.piston.is_some() || self.jet.is_some()
    }

    fn check_weights_and_wing(&self) -> Checked {
        let weights = &self.weights;
        let fuelled_kg = weights.empty.si() + or(&weights.fuel, 0.0);
        let cause = "the maximum must be at least the empty weight with full fuel";
        weights.maximum.require(weights.maximum.si() * 1.000_001 >= fuelled_kg, cause)?;
        let cause = "an aircraft with an engine needs `fuel` in [weights]";
        weights.empty.require(!self.is_powered() || weights.fuel.is_some(), cause)?;
        let cause = "the span squared over the area must be from 1 to 60";
        self.wing.span.require((1.0..=60.0).contains(&self.aspect_ratio()), cause)
    }

    fn check_speeds(&self) -> Checked {
        let (speeds, stall_mps) = (&self.speeds, self.speeds.stall.si());
        let cause =
            "no wing of this area stalls at this speed and weight: check the units of all three";
        speeds.stall.require((0.4..=4.0).contains(&self.level_lift(stall_mps)), cause)?;
        if let Some(flaps) = &speeds.stall_with_flaps {
            let cause = "this must be from 70 % to 100 % of the stall speed";
            flaps.require((0.7..=1.0).contains(&(flaps.si() / stall_mps)), cause)?;
        }
        let climb = self.climb.as_ref().map(|climb| &climb.speed);
        let glide = self.glide.as_ref().map(|glide| &glide.speed);
        for speed in [Some(&speeds.cruise), climb, glide].into_iter().flatten() {
            let cause = "this must be at least 10 % above the stall speed";
            speed.require(speed.si() >= 1.1 * stall_mps, cause)?;
        }
        let Some(limit) = &speeds.never_exceed else { return Ok(()) };
        limit.require(limit.si() > speeds.cruise.si(), "this must be above the cruise speed")
    }

    fn check_ratios(&self) -> Checked {
        let efficiency = self.piston.as_ref().and_then(|piston| piston.efficiency.as_ref());
        let cruise_power = self.climb.as_ref().map(|climb| &climb.cruise_power);
        for share in [efficiency, cruise_power].into_iter().flatten() {
            share.require(share.si() <= 1.0, "this is a share, such as 0.75 or \"75 %\"")?;
        }
        let Some(limit) = &self.handling.load_limit else { return Ok(()) };
        limit.require(limit.si() >= 1.5, "this is in g, and at least 1.5")
    }

    fn check_sections(&self) -> Checked {
        if let Some(jet) = &self.jet {
            jet.thrust.require(self.piston.is_none(), "give [piston] or [jet], not both")?;
        }
        if let Some(glide) = &self.glide {
            glide.ratio.require(self.climb.is_none(), "give [climb] or [glide], not both")?;
        }
        let Some(climb) = &self.climb else { return Ok(()) };
        climb.rate.require(self.is_powered(), "a climb needs [piston] or [jet]")
    }
}
