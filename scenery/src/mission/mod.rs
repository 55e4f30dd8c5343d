//! Scenario files: a start, weather, things to place, objectives and a score.

mod fields;
mod format;
mod position;
mod roll;
mod sense;

use std::fmt::Display;
use std::ops::Deref;
use std::path::{Path, PathBuf};

pub use fields::{Condition, Count};
pub use format::{Objective, Place, Player, Score, Script, Weather, Word, orders, prose};
use glam::DVec2;
use hardpoint_files::{Error, Result, Text, did_you_mean};
pub use position::{Level, Position, Spot};
pub use roll::{Group, Roll};
use serde::{Deserialize, Serialize};

use crate::{Airfield, Scenario};

/// Of the format.
pub const VERSION: u32 = 1;
/// Of a scenario file.
pub const MOST_BYTES: usize = 4 << 20;
/// Things that a file places, replacements aside.
pub const MOST_PLACED: u32 = 100_000;
/// In one file.
pub const MOST_OBJECTIVES: usize = 1000;

/// The names and texts of the stock missions, in the order of a menu.
pub const STOCK: [(&str, &str); 6] = [
    ("lesson", include_str!("../../missions/lesson.toml")),
    ("approach", include_str!("../../missions/approach.toml")),
    ("targets", include_str!("../../missions/targets.toml")),
    ("dogfight", include_str!("../../missions/dogfight.toml")),
    ("strike", include_str!("../../missions/strike.toml")),
    ("demo", include_str!("../../missions/demo.toml")),
];

/// Every name of a scenario: the plain starts, then the missions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let starts = Scenario::ALL.into_iter().filter(|start| *start != Scenario::Approach);
    starts.map(Scenario::name).chain(STOCK.map(|(name, _)| name))
}

/// Whether a scenario's name stands for a file. A stock name never does.
pub fn is_path(name: &str) -> bool {
    let path = Path::new(name);
    names().all(|stock| !stock.eq_ignore_ascii_case(name))
        && (name.contains(std::path::is_separator) || path.extension().is_some() || path.is_file())
}

/// A mission is stored as its file's text, so a saved flight needs no other file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Source {
    /// A stock name, or an absolute path.
    name: String,
    text: String,
}

/// A scenario file that has been read and found whole. Whether the types, values and commands that
/// it names exist depends on the plugins, so the engine checks those.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Source", into = "Source")]
pub struct Mission {
    source: Source,
    script: Script,
    /// Its names.
    pub roll: Roll,
}

impl Deref for Mission {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.script
    }
}

impl TryFrom<Source> for Mission {
    type Error = Error;

    fn try_from(source: Source) -> Result<Self> {
        Mission::parse(&source.name, &source.text)
    }
}

impl From<Mission> for Source {
    fn from(mission: Mission) -> Source {
        mission.source
    }
}

impl Mission {
    /// The stock mission or the file that a name stands for; none for a plain start, such as `runway`.
    pub fn named(name: &str) -> std::result::Result<Option<Mission>, String> {
        let read = match STOCK.iter().find(|(stock, _)| stock.eq_ignore_ascii_case(name)) {
            Some((name, text)) => Mission::parse(name, text),
            None if is_path(name) => Mission::read(Path::new(name)),
            None if name.parse::<Scenario>().is_ok() => return Ok(None),
            None => {
                let (all, hint) = (Vec::from_iter(names()).join(", "), did_you_mean(name, names()));
                return Err(format!("there is no scenario `{name}` (there are {all}){hint}"));
            }
        };
        read.map(Some).map_err(|error| error.to_string())
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Mission> {
        check_size(path, path.metadata().map_or(0, |about| about.len() as usize))?;
        let mut mission = Mission::of(&Text::read(path)?)?;
        let whole = std::path::absolute(path).map_err(|error| Error::new(path, error))?;
        mission.source.name = whole.to_string_lossy().into();
        Ok(mission)
    }

    /// From the text of a file with that name.
    pub fn parse(name: &str, text: &str) -> Result<Mission> {
        Mission::of(&Text::new(name, text.as_bytes())?)
    }

    fn of(text: &Text) -> Result<Mission> {
        #[derive(Deserialize)]
        struct Heading {
            version: Option<Count>,
        }
        check_size(text.name(), text.as_str().len())?;
        let script = text.toml::<Script>();
        // A later version's new keys are not its fault.
        let version = script.as_ref().map(|script| script.version);
        match version.or_else(|_| text.toml::<Heading>().map(|heading| heading.version))? {
            Some(Count(VERSION)) => {}
            Some(Count(other)) => {
                let cause = format!("has version {other}, and this hardpoint reads {VERSION}");
                return Err(text.error(cause));
            }
            None => {
                let missing = text.error(format!("a scenario file begins `version = {VERSION}`"));
                return Err(script.err().unwrap_or(missing));
            }
        }
        let script = script?;
        if let Some(lives) = script.player.lives.as_ref().filter(|it| it.get_ref().0 == 0) {
            return Err(text.error_at(lives.span().start, "the player needs a life"));
        }
        let name = text.name().to_string_lossy().into();
        let source = Source { name, text: text.as_str().into() };
        Ok(Mission { roll: Roll::call(&script, text)?, script, source })
    }

    /// What starts it: a stock name, or its file's path.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Its file, unless it is a stock mission.
    pub fn path(&self) -> Option<PathBuf> {
        Some(PathBuf::from(self.name())).filter(|path| path.is_absolute())
    }

    /// Its file's text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its title, or else its file's name.
    pub fn title(&self) -> &str {
        let stem = || Path::new(self.name()).file_stem()?.to_str();
        Some(self.title.trim()).filter(|title| !title.is_empty()).or_else(stem).unwrap_or_default()
    }

    /// The name of the scenario that follows it.
    pub fn next(&self) -> Option<String> {
        let next = self.next.as_ref()?.get_ref();
        let beside = self.path().filter(|_| is_path(next)).map(|path| path.with_file_name(next));
        Some(beside.map_or(next.clone(), |path| path.to_string_lossy().into()))
    }

    /// An error at a byte of its file.
    pub fn error_at(&self, offset: usize, cause: impl Display) -> Error {
        let text = Text::new(self.name(), self.text().as_bytes());
        text.map_or_else(|error| error, |text| text.error_at(offset, cause))
    }

    /// The values that its weather and its player's start come to, each with its place in the file.
    pub fn sets(&self, airfield: &Airfield) -> Vec<(Word, f64)> {
        let (Player { at, heading, speed, set, .. }, weather) = (&self.player, &self.weather);
        let mut sets = Vec::new();
        let mut add = |name: &str, span, value| sets.push((Word::new(span, name.into()), value));
        if let Some(wind) = &weather.wind {
            let wind_mps = DVec2::from_angle(weather.wind_from.0.to_radians()) * -wind.get_ref().0;
            add("wind/north-mps", wind.span(), wind_mps.x);
            add("wind/east-mps", wind.span(), wind_mps.y);
        }
        weather.gusts.iter().for_each(|it| add("weather/gust-mps", it.span(), it.get_ref().0));
        let visibility = weather.visibility.iter();
        visibility.for_each(|it| add("weather/visibility-m", it.span(), it.get_ref().0));
        let place = at.spot.map(|_| at.local(airfield).geodetic());
        let level = at.level.map(|level| match level {
            Level::Height(height_m) => ("position/height-m", Some(height_m)),
            Level::Altitude(altitude_m) => ("position/altitude-m", Some(altitude_m)),
        });
        // These were held to their values' ranges as they were read.
        let plain = [
            ("time/of-day-h", weather.time.map(|it| it.0)),
            ("weather/turbulence", weather.turbulence.map(|it| it.0)),
            ("weather/thermals", weather.thermals.map(|it| it.0)),
            ("weather/clouds", weather.clouds.map(|it| it.0)),
            ("position/latitude-deg", place.map(|it| it.latitude_rad.to_degrees())),
            ("position/longitude-deg", place.map(|it| it.longitude_rad.to_degrees())),
            ("attitude/heading-deg", heading.map(|it| it.0)),
            ("air/true-speed-mps", speed.map(|it| it.0)),
        ];
        for (name, value) in plain.into_iter().chain(level) {
            value.into_iter().for_each(|value| add(name, 0..0, value));
        }
        sets.extend(set.iter().map(|(name, value)| (name.clone(), *value)));
        sets
    }
}

fn check_size(name: &Path, bytes: usize) -> Result<()> {
    let cause = || format!("is over the limit of {} MB for a scenario", MOST_BYTES >> 20);
    if bytes > MOST_BYTES { Err(Error::new(name, cause())) } else { Ok(()) }
}
