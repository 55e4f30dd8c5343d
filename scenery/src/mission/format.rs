//! The tables of a scenario file. docs/missions.md describes each key.

use std::collections::BTreeMap;

use hardpoint_files::Spanned;
use serde::Deserialize;

use super::Position;
use super::fields::{Condition, Count, Degrees, Distance, Duration, Hour, Pace, Points, Share};
use crate::Scenario;

/// A word, with its place in the file.
pub type Word = Spanned<String>;

/// The whole file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// Of the format.
    pub version: Option<Count>,
    /// Its name for people.
    pub title: String,
    /// One line for a menu.
    pub summary: String,
    /// Read before the flight. `{COMMAND}` stands for the key that gives it.
    pub briefing: String,
    /// The stock scenario, or the file beside this one, that follows it.
    pub next: Option<Word>,
    /// What places count from; home if none.
    pub airfield: Option<Word>,
    /// Of all that is random.
    pub seed: Option<Count>,
    /// It is lost after so long.
    pub time_limit: Option<Duration>,
    /// Each objective waits for those above it.
    pub in_order: bool,
    /// It flies itself, to be watched.
    pub demo: bool,
    /// The player's aircraft.
    pub player: Player,
    /// The day.
    pub weather: Weather,
    /// What earns points.
    pub score: Score,
    /// Objects and aircraft.
    #[serde(rename = "place")]
    pub places: Vec<Spanned<Place>>,
    /// What is to be done.
    #[serde(rename = "objective")]
    pub objectives: Vec<Spanned<Objective>>,
}

/// `[player]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    /// An id.
    pub aircraft: Option<Word>,
    /// What it is doing at first; free flight if none.
    pub start: Option<Scenario>,
    /// In place of the start's own.
    pub at: Position,
    /// In place of the start's own.
    pub heading: Option<Degrees>,
    /// True airspeed, in place of the start's own.
    pub speed: Option<Pace>,
    /// Equal names are friends.
    pub team: String,
    /// What the command `arm` takes.
    pub loadout: Option<Word>,
    /// How many aircraft the player has in all.
    pub lives: Option<Spanned<Count>>,
    /// Commands for each new aircraft.
    pub orders: Vec<Word>,
    /// Values, as `--set` gives them.
    pub set: BTreeMap<Word, f64>,
}

/// `[weather]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// Local solar time.
    pub time: Option<Hour>,
    /// At sea level.
    pub wind: Option<Spanned<Pace>>,
    /// The bearing that it blows from.
    pub wind_from: Degrees,
    /// The most that a gust adds.
    pub gusts: Option<Spanned<Pace>>,
    /// 1 is severe.
    pub turbulence: Option<Share>,
    /// Their strength.
    pub thermals: Option<Share>,
    /// How much of the sky they cover.
    pub clouds: Option<Share>,
    /// How far one can see.
    pub visibility: Option<Spanned<Distance>>,
}

/// `[score]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Score {
    /// At the start.
    pub start: Points,
    /// For each second until the end.
    pub per_second: Points,
    /// For each round from the gun.
    pub per_round: Points,
    /// For each of the player's hits; 1 if none.
    pub per_hit: Option<Points>,
    /// For each aircraft that the player loses.
    pub per_loss: Points,
}

/// One `[[place]]`: some objects or aircraft of one type.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// The id of a type of object, or of an aircraft.
    #[serde(rename = "type")]
    pub kind: Word,
    /// What objectives and displays call them; the type if none. Places may share one.
    pub name: Option<String>,
    /// Of the first.
    #[serde(default)]
    pub at: Position,
    /// The way that they face.
    #[serde(default)]
    pub heading: Degrees,
    /// An aircraft cruises if it has none.
    #[serde(default)]
    pub speed: Pace,
    /// How many at a time; 1 if none.
    pub count: Option<Count>,
    /// Each is so far behind the last.
    #[serde(default)]
    pub spacing: Distance,
    /// Each is moved at random by up to this.
    #[serde(default)]
    pub scatter: Distance,
    /// Each is raised at random by up to this.
    #[serde(default)]
    pub scatter_height: Distance,
    /// They wait until all of this name have been destroyed.
    pub after: Option<Word>,
    /// And then for so long.
    #[serde(default)]
    pub delay: Duration,
    /// From each to the next.
    #[serde(default)]
    pub interval: Duration,
    /// How many losses are made good.
    #[serde(default)]
    pub replacements: Count,
    /// From a loss to its replacement; 8 s if none.
    pub replace_after: Option<Duration>,
    /// Told to the player when the first appears.
    pub message: Option<String>,
    /// For each that the player destroys.
    #[serde(default)]
    pub points: Points,
    /// Equal names are friends.
    #[serde(default)]
    pub team: String,
    /// What the command `arm` takes.
    pub loadout: Option<Word>,
    /// Commands for each.
    #[serde(default)]
    pub orders: Vec<Word>,
    /// Values of each.
    #[serde(default)]
    pub set: BTreeMap<Word, f64>,
}

/// One `[[objective]]`. It has one of `destroy`, `protect`, `reach`, `land`, `when` and `survive`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Objective {
    /// What the player is asked to do.
    pub text: String,
    /// How. `{COMMAND}` stands for the key that gives it.
    pub hint: String,
    /// The mission can be won without it.
    pub optional: bool,
    /// For meeting it. A landing earns a share of them.
    pub points: Points,
    /// As it begins, the player is put on the glide path this far out.
    pub begin_on_final: Option<Distance>,
    /// The name of what is to be destroyed.
    pub destroy: Option<Word>,
    /// The name of what must last until the end.
    pub protect: Option<Word>,
    /// How many must be destroyed, or must last; all if none.
    pub count: Option<Count>,
    /// A place to fly to.
    pub reach: Option<Position>,
    /// How near; 500 m if none.
    pub within: Option<Distance>,
    /// Touch down on a runway and stop.
    pub land: bool,
    /// All of these hold at once.
    pub when: Vec<Spanned<Condition>>,
    /// For so long.
    #[serde(rename = "for")]
    pub lasting: Duration,
    /// Be flying after so long.
    pub survive: Option<Duration>,
}

impl Script {
    /// Whether an objective begins only when the tasks above it have been met.
    pub fn waits(&self, objective: &Objective) -> bool {
        objective.land || self.in_order && objective.protect.is_none()
    }
}

impl Objective {
    /// Whether it is one of those that the mission is won by meeting.
    pub fn is_task(&self) -> bool {
        !self.optional && self.protect.is_none()
    }
}

impl Place {
    /// What objectives call them.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.kind.get_ref())
    }

    /// How many at a time.
    pub fn count(&self) -> u32 {
        self.count.map_or(1, |count| count.0)
    }
}

/// The command lines that a loadout and orders come to, each with its place in the file.
pub fn orders(loadout: &Option<Word>, orders: &[Word]) -> Vec<Word> {
    let arm = loadout.iter().map(|it| Spanned::new(it.span(), format!("arm {}", it.get_ref())));
    arm.chain(orders.iter().cloned()).collect()
}

/// A briefing or a hint in pieces: some words, and the command in braces that follows them. The
/// command's own words are one space apart, however its lines were broken.
pub fn prose(text: &str) -> impl Iterator<Item = (&str, Option<String>)> {
    text.trim().split_inclusive('}').map(|piece| {
        match piece.strip_suffix('}').and_then(|piece| piece.split_once('{')) {
            Some((words, line)) => (words, Some(Vec::from_iter(line.split_whitespace()).join(" "))),
            None => (piece, None),
        }
    })
}
