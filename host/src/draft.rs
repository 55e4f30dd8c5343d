//! A scenario file while it is being edited. Each change rewrites only the values that it must, so
//! comments, order and units stay as their author left them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec2;
use hardpoint_engine::plugins::Store;
use hardpoint_files::quantity::Quantity;
use hardpoint_files::{Text, Unit};
use hardpoint_scenery::mission::{Level, Position, Spot, VERSION};
use hardpoint_scenery::{Airfield, Mission};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

/// Something on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Player,
    /// By its place in the file.
    Place(usize),
}

pub struct Draft {
    mission: Mission,
    /// As its file or the stock has it.
    saved: Mission,
    undone: Vec<Mission>,
    done: Vec<Mission>,
    /// Changes to the same thing are one step, until [`Draft::end_step`].
    step: Option<(Piece, &'static str)>,
}

impl Draft {
    pub fn new(mission: Mission) -> Self {
        Draft { saved: mission.clone(), mission, undone: Vec::new(), done: Vec::new(), step: None }
    }

    /// With nothing in it but the player, armed.
    pub fn blank(aircraft: &str) -> Result<Self> {
        let aircraft = Value::from(aircraft);
        let text = format!(
            "version = {VERSION}\n\n[player]\naircraft = {aircraft}\nteam = \"blue\"\nloadout = \"all\"\n"
        );
        Ok(Draft::new(Mission::parse("new mission", &text)?))
    }

    pub fn mission(&self) -> &Mission {
        &self.mission
    }

    pub fn is_changed(&self) -> bool {
        self.mission.text() != self.saved.text()
    }

    pub fn end_step(&mut self) {
        self.step = None;
    }

    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.done.pop().map(|was| std::mem::replace(&mut self.mission, was)));
        self.end_step();
    }

    pub fn redo(&mut self) {
        self.done.extend(self.undone.pop().map(|was| std::mem::replace(&mut self.mission, was)));
        self.end_step();
    }

    /// Makes a change, unless the file would no longer be whole.
    fn edit(
        &mut self,
        step: Option<(Piece, &'static str)>,
        change: impl FnOnce(&mut DocumentMut) -> Option<()>,
    ) -> Result<()> {
        let mut document: DocumentMut = self.mission.text().parse()?;
        change(&mut document).context("that is no longer in the file")?;
        let changed = Mission::parse(self.saved.name(), &document.to_string())
            .map_err(|error| anyhow!("{}", error.cause()))?;
        if changed.text() != self.mission.text() {
            let was = std::mem::replace(&mut self.mission, changed);
            if std::mem::replace(&mut self.step, step) != step || step.is_none() {
                self.done.push(was);
            }
            self.undone.clear();
        }
        Ok(())
    }

    fn edit_piece(
        &mut self,
        piece: Piece,
        step: &'static str,
        change: impl FnOnce(&mut dyn TableLike) -> Option<()>,
    ) -> Result<()> {
        self.edit(Some((piece, step)), |document| {
            let item = match piece {
                Piece::Player => document.entry("player").or_insert(Table::new().into()),
                Piece::Place(index) => document.get_mut("place")?.get_mut(index)?,
            };
            change(item.as_table_like_mut()?)
        })
    }

    /// As the file has it.
    pub fn position(&self, piece: Piece) -> Position {
        match piece {
            Piece::Player => self.mission.player.at,
            Piece::Place(index) => self.mission.places[index].get_ref().at,
        }
    }

    /// Places an enemy. It stands on the ground unless it has a height.
    pub fn add(&mut self, id: &str, offset_m: DVec2, height_m: Option<f64>) -> Result<Piece> {
        let (mut place, mut at) = (Table::new(), InlineTable::new());
        let lengths_m = [("north", offset_m.x), ("east", offset_m.y)];
        for (key, length_m) in lengths_m.into_iter().chain(height_m.map(|it| ("height", it))) {
            restate(&mut at, key, length_m.round(), "m");
        }
        place.extend([("type", Value::from(id)), ("at", at.into()), ("team", "red".into())]);
        self.edit(None, |document| push(document, "place", place))?;
        Ok(Piece::Place(self.mission.places.len() - 1))
    }

    pub fn move_to(&mut self, piece: Piece, airfield: &Airfield, offset_m: DVec2) -> Result<()> {
        let place = airfield.local_at(offset_m).geodetic();
        let values = match self.position(piece).spot {
            Some(Spot::Degrees(_)) => {
                [("latitude", place.latitude_rad, "deg"), ("longitude", place.longitude_rad, "deg")]
            }
            _ => [("north", offset_m.x.round(), "m"), ("east", offset_m.y.round(), "m")],
        };
        self.edit_piece(piece, "move", |table| {
            let at = at(table)?;
            values.into_iter().for_each(|(key, si, unit)| restate(at, key, si, unit));
            Some(())
        })
    }

    /// Sets its altitude if the file gives one, and otherwise its height.
    pub fn lift(&mut self, piece: Piece, level_m: f64) -> Result<()> {
        let is_altitude = matches!(self.position(piece).level, Some(Level::Altitude(_)));
        let key = if is_altitude { "altitude" } else { "height" };
        self.edit_piece(piece, "lift", |table| at(table).map(|at| restate(at, key, level_m, "m")))
    }

    pub fn turn(&mut self, piece: Piece, heading_deg: f64) -> Result<()> {
        self.edit_piece(piece, "turn", |table| {
            restate(table, "heading", heading_deg.round().rem_euclid(360.0).to_radians(), "deg");
            Some(())
        })
    }

    /// So many in a line, which has some spacing if it had none.
    pub fn multiply(&mut self, piece: Piece, count: u32, spacing_m: f64) -> Result<()> {
        self.edit_piece(piece, "count", |table| {
            replace(table, "count", i64::from(count).into());
            if count > 1 && !table.contains_key("spacing") && !table.contains_key("scatter") {
                restate(table, "spacing", spacing_m, "m");
            }
            Some(())
        })
    }

    /// Sets a key such as `team` or `loadout`.
    pub fn set_word(&mut self, piece: Piece, key: &'static str, word: &str) -> Result<()> {
        self.edit_piece(piece, key, |table| {
            replace(table, key, word.into());
            Some(())
        })
    }

    /// Makes this its order to the autopilot, and keeps its others.
    pub fn set_autopilot(&mut self, piece: Piece, mode: &str) -> Result<()> {
        self.edit_piece(piece, "orders", |table| {
            let orders = table.entry("orders").or_insert(Array::new().into()).as_array_mut()?;
            let is_old = |it: &Value| it.as_str().is_some_and(|it| it.starts_with("autopilot "));
            let (old, line) = (orders.iter().position(is_old), format!("autopilot {mode}"));
            match old {
                Some(index) => drop(orders.replace(index, line)),
                None => orders.push(line),
            }
            Some(())
        })
    }

    /// The objective that is to destroy a place's things.
    pub fn objective_of(&self, place: usize) -> Option<usize> {
        let (mission, group) = (&self.mission, self.mission.roll.of_places[place]);
        (0..mission.objectives.len()).find(|&index| {
            mission.objectives[index].get_ref().destroy.is_some()
                && mission.roll.of_objectives[index].is_some_and(|(about, _)| about == group)
        })
    }

    /// Adds the objective of destroying a place's things, or takes it away.
    pub fn toggle_objective(&mut self, place: usize) -> Result<()> {
        let (name, old) = (self.mission.places[place].get_ref().name(), self.objective_of(place));
        let text = format!("Destroy every {name}");
        let objective = Table::from_iter([("text", text), ("destroy", name.into())]);
        self.edit(None, |document| match old {
            Some(index) => pull(document, "objective", index),
            None => push(document, "objective", objective),
        })
    }

    /// With the last of a name goes the objective of destroying it.
    pub fn remove(&mut self, place: usize) -> Result<()> {
        let groups = &self.mission.roll.of_places;
        let is_last = groups.iter().filter(|group| **group == groups[place]).count() == 1;
        let objective = self.objective_of(place).filter(|_| is_last);
        let removed = self.edit(None, |document| {
            objective.map_or(Some(()), |index| pull(document, "objective", index))?;
            pull(document, "place", place)
        });
        removed.context("something else in the file depends on it")
    }

    /// Its file, once it has one.
    pub fn path(&self) -> Option<PathBuf> {
        self.saved.path()
    }

    /// Never writes over another file, nor over changes that were made to its own meanwhile.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let shown = path.display();
        let old = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.with_context(|| format!("cannot write {shown}"))?,
        };
        if !old.is_empty() {
            ensure!(self.path().as_deref() == Some(path), "{shown} is there already");
            let is_same = Text::new(path, &old)?.as_str() == self.saved.text();
            ensure!(is_same, "{shown} has been changed by another program; save under a new name");
        }
        let is_windows = old.windows(2).any(|pair| pair == b"\r\n");
        let text = self.mission.text().replace('\n', if is_windows { "\r\n" } else { "\n" });
        // A link must stay one.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let write = || {
            real.parent().map_or(Ok(()), fs::create_dir_all)?;
            Store::write_durably(&real, text.as_bytes())
        };
        write().with_context(|| format!("cannot write {shown}"))?;
        self.saved = Mission::read(path)?;
        self.mission = self.saved.clone();
        Ok(())
    }
}

fn at(table: &mut dyn TableLike) -> Option<&mut dyn TableLike> {
    table.entry("at").or_insert(InlineTable::new().into()).as_table_like_mut()
}

/// Keeps the spaces and the comment around the old value.
fn replace(table: &mut dyn TableLike, key: &str, mut value: Value) {
    let item = table.entry(key).or_insert(Item::None);
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
}

/// Writes a quantity in the unit that it had, or else in the usual one.
fn restate(table: &mut dyn TableLike, key: &str, si: f64, usual: &str) {
    let old = table.get(key).and_then(|it| Quantity::parse(it.as_str()?).ok());
    let unit = old.as_ref().map(|it| &*it.unit).filter(|it| !it.is_empty()).unwrap_or(usual);
    let number = si / Unit::parse(unit).map_or(1.0, |unit| unit.si);
    replace(table, key, format!("{} {unit}", (number * 1e6).round() / 1e6 + 0.0).into());
}

fn push(document: &mut DocumentMut, key: &str, table: Table) -> Option<()> {
    match document.entry(key).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(tables) => tables.push(table),
        inline => inline.as_array_mut()?.push(table.into_inline_table()),
    }
    Some(())
}

/// A comment that touches the table goes with it. One that stands apart above it stays.
fn pull(document: &mut DocumentMut, key: &str, index: usize) -> Option<()> {
    let Some(tables) = document.get_mut(key)?.as_array_of_tables_mut() else {
        return document.get_mut(key)?.as_array_mut().map(|inline| drop(inline.remove(index)));
    };
    let above = |table: &Table| Some(table.decor().prefix()?.as_str()?.to_owned());
    let comments = above(tables.get(index)?).unwrap_or_default();
    tables.remove(index);
    let Some((apart, _)) = comments.rsplit_once("\n\n") else { return Some(()) };
    match tables.get_mut(index) {
        Some(next) => {
            let own = above(next).unwrap_or_default();
            next.decor_mut().set_prefix(format!("{apart}\n{own}"));
        }
        None => {
            let last = document.trailing().as_str().unwrap_or_default().to_owned();
            document.set_trailing(format!("{apart}\n{last}"));
        }
    }
    Some(())
}
