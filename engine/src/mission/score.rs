//! A mission's score, line by line, and its values.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Run, Standing};
use crate::{Role, ValueId, ValueInfo};

/// One line of a debrief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// In words.
    pub what: String,
    /// A whole number.
    pub points: f64,
}

impl Line {
    pub(super) fn new(what: String, points: f64) -> Self {
        // Adding zero turns -0 into 0.
        Line { what, points: points.round() + 0.0 }
    }
}

type Value = (&'static str, &'static str, &'static str, fn(&Run) -> f64);

#[rustfmt::skip]
const VALUES: [Value; 9] = [
    ("mission/score", "", "The score so far", Run::score),
    ("mission/won", "", "1 once the mission is won", |run| run.has_ended(true)),
    ("mission/lost", "", "1 once the mission is lost", |run| run.has_ended(false)),
    ("mission/time-s", "s", "How long the mission has lasted", Run::time_s),
    ("mission/objectives-met", "", "How many objectives have been met", Run::objectives_met),
    ("mission/hits", "", "The player's hits", |run| run.forces.hits.into()),
    ("mission/kills", "", "Things that the player has destroyed", |run| run.forces.kills.into()),
    ("mission/losses", "", "Aircraft that the player has lost", |run| run.losses.into()),
    ("mission/lives", "", "Aircraft that the player has left", |run| run.lives().into()),
];

static IDS: LazyLock<[ValueId; VALUES.len()]> =
    LazyLock::new(|| VALUES.map(|(name, ..)| ValueId::named(name)));

fn find(id: ValueId) -> Option<Value> {
    IDS.iter().position(|known| *known == id).map(|index| VALUES[index])
}

impl Run {
    /// The values that a flight of a scenario file has.
    pub fn ids() -> impl Iterator<Item = ValueId> {
        IDS.iter().copied()
    }

    /// One of them, for people.
    pub fn describe(id: ValueId) -> Option<ValueInfo> {
        let (name, unit, help, _) = find(id)?;
        let (unit, help) = (unit.into(), help.into());
        Some(ValueInfo { id, name, unit, help, role: Role::Derived, min: f64::MIN, max: f64::MAX })
    }

    /// One of them.
    pub fn get(&self, id: ValueId) -> Option<f64> {
        find(id).map(|(.., read)| read(self))
    }

    fn has_ended(&self, won: bool) -> f64 {
        self.outcome.as_ref().is_some_and(|outcome| outcome.won == won).into()
    }

    fn objectives_met(&self) -> f64 {
        self.standings.iter().filter(|it| matches!(it, Standing::Met(_))).count() as f64
    }

    /// The sum of the debrief.
    pub fn score(&self) -> f64 {
        self.debrief().iter().fold(0.0, |sum, line| sum + line.points)
    }

    /// What has earned points or cost them.
    pub fn debrief(&self) -> Vec<Line> {
        let (score, forces, seconds) = (&self.mission.score, &self.forces, self.time_s().floor());
        let kills = forces.tolls.iter().zip(&self.mission.roll.groups);
        let kills = kills.filter(|(toll, _)| toll.kills > 0).map(|(toll, group)| {
            Line::new(format!("{} destroyed: {}", group.name, toll.kills), toll.points)
        });
        let earned = self.standings.iter().flat_map(|standing| match standing {
            Standing::Met(lines) => lines.as_slice(),
            _ => &[],
        });
        let counted = [
            ("Hits", f64::from(forces.hits), score.per_hit.map_or(1.0, |each| each.0)),
            ("Rounds fired", self.rounds, score.per_round.0),
            ("Seconds", seconds, score.per_second.0),
            ("Aircraft lost", f64::from(self.losses), score.per_loss.0),
        ];
        let counted = counted.into_iter().filter(|(_, count, each)| count * each != 0.0);
        let counted = counted.map(|(what, n, each)| Line::new(format!("{what}: {n:.0}"), n * each));
        let start = (score.start.0 != 0.0).then(|| Line::new("To start".into(), score.start.0));
        start.into_iter().chain(kills).chain(earned.cloned()).chain(counted).collect()
    }
}
