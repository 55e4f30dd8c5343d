//! A type of object, or a pilot, ready to use: its instance, its description and its objects.
#![allow(unsafe_code, reason = "the host's side of the object ABI")]

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use hardpoint_plugin_api::abi::object::{ObjectTable, PILOT, Signal, Subject};
use hardpoint_plugin_api::abi::{Bytes, OK};
use hardpoint_plugin_api::description::{Group, ObjectDescription, Physics};
use hardpoint_plugin_api::sdk::world::tag;

use super::object::{Mind, Object};
use super::values::value_id;
use crate::plugins::{Code, Instance, Private};
use crate::{Fault, ValueId, Version, ticks};

const PATIENCE_MS: u64 = 1_500;
const MOST_VALUES: usize = 1_000;

/// The part of a tick in which a kind acts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Pilots,
    Fittings,
    Objects,
}

pub(super) const STAGES: [Stage; 3] = [Stage::Pilots, Stage::Fittings, Stage::Objects];

/// Which entry of the table to call.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    Tick,
    Signal(&'a Signal),
    Command(&'a str),
}

/// One type of object, or one pilot.
pub struct Kind {
    /// Which.
    pub version: Version,
    /// What it said of itself.
    pub description: Arc<ObjectDescription>,
    pub(super) objects: Vec<Object>,
    /// Of its values, in order.
    pub(super) ids: Vec<ValueId>,
    pub(super) tag: u32,
    /// Its objects keep nothing but their motion.
    pub(super) light: bool,
    pub(super) lifetime_ticks: u64,
    stage: Stage,
    /// A recording shows objects with no plugin behind them.
    plugin: Option<(Instance, ObjectTable)>,
}

impl Kind {
    /// Creates the type, and refuses a description that makes no sense.
    pub fn create(code: Code) -> Result<Kind> {
        let table: ObjectTable = code.table()?;
        let (instance, description) = Instance::create(code, PATIENCE_MS)?;
        let mut kind = Kind::described(instance.code.version.clone(), Arc::new(description))?;
        kind.light &= table.base.save.is_none();
        kind.plugin = Some((instance, table));
        Ok(kind)
    }

    /// A type that can be shown, and that does nothing.
    pub fn described(version: Version, description: Arc<ObjectDescription>) -> Result<Kind> {
        let ids: Vec<_> = description.values.iter().map(|it| value_id(&version.id, it)).collect();
        validate(&description, &ids)?;
        let ObjectDescription { physics, period_s, hit_points, lifetime_s, .. } = *description;
        let stage = match physics {
            _ if version.interface == PILOT => Stage::Pilots,
            Physics::Fitted => Stage::Fittings,
            _ => Stage::Objects,
        };
        let inert = period_s.is_none() && hit_points == 0.0 && ids.is_empty();
        Ok(Kind {
            tag: tag(&version.id),
            light: stage == Stage::Objects && physics == Physics::Point && inert,
            lifetime_ticks: lifetime_s.map_or(u64::MAX, ticks),
            objects: Vec::new(),
            plugin: None,
            version,
            description,
            ids,
            stage,
        })
    }

    /// A library's trial: create, save and restore. Gives the description, without the shape.
    pub fn try_out(code: Code) -> Result<ObjectDescription> {
        let kind = Kind::create(code)?;
        let first = kind.new_mind(0, &[])?;
        let second = kind.new_mind(0, &kind.save(&first)?)?;
        [first, second].iter().for_each(|mind| kind.drop_mind(mind));
        Ok(ObjectDescription { shape: Default::default(), ..(*kind.description).clone() })
    }

    /// Its objects. A fitting or a pilot has none.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Of its values, in order.
    pub fn value_ids(&self) -> &[ValueId] {
        &self.ids
    }

    /// Whether it is a fitting or a pilot, and so belongs to an aircraft.
    pub fn is_aboard(&self) -> bool {
        self.stage != Stage::Objects
    }

    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    pub(super) fn code(&self) -> Option<&Code> {
        self.plugin.as_ref().map(|(instance, _)| &instance.code)
    }

    /// Whether a search finds its objects.
    pub fn is_tracked(&self) -> bool {
        self.description.tracked
            || !matches!(self.description.group, Group::Weapons | Group::Effects)
    }

    pub(super) fn has_command(&self, name: &str) -> bool {
        self.description.commands.iter().any(|command| command.name == name)
    }

    /// With its values at their defaults, and the private state that `saved` holds or a fresh one.
    pub(super) fn new_mind(&self, tick: u64, saved: &[u8]) -> Result<Mind, Fault> {
        let private = self
            .plugin
            .as_ref()
            .map_or(Ok(Private::NONE), |(instance, _)| instance.new_state(saved))?;
        let values = self.description.values.iter().map(|value| value.input.default).collect();
        Ok(Mind { values, private, ticked: tick, due_tick: tick, ..Mind::default() })
    }

    pub(super) fn save(&self, mind: &Mind) -> Result<Vec<u8>, Fault> {
        self.plugin.as_ref().map_or(Ok(Vec::new()), |(instance, _)| instance.save(mind.private))
    }

    pub(super) fn drop_mind(&self, mind: &Mind) {
        self.plugin.iter().for_each(|(instance, _)| instance.drop_state(mind.private));
    }

    pub(super) fn fault(&self, cause: String) -> Fault {
        self.plugin.as_ref().expect("only a plugin is called").0.fault(cause)
    }

    /// Calls an entry, of which only `Tick` takes more than one subject. A command may be refused.
    pub(super) fn call(
        &self,
        entry: Entry,
        subjects: &mut [Subject],
    ) -> Result<Result<(), String>, Fault> {
        let Some((instance, table)) = &self.plugin else { return Ok(Ok(())) };
        let (count, subjects) = (subjects.len(), subjects.as_mut_ptr());
        // SAFETY: the subjects are this instance's, and all arguments are lent until it returns.
        let call = |own: *mut _| unsafe {
            match entry {
                Entry::Tick => table.tick.map_or(OK, |tick| tick(own, subjects, count)),
                Entry::Signal(signal) => {
                    table.signal.map_or(OK, |hear| hear(own, subjects, signal))
                }
                Entry::Command(line) => {
                    table.command.map_or(OK, |obey| obey(own, subjects, Bytes::lend(line)))
                }
            }
        };
        match entry {
            Entry::Command(_) => instance.ask(call),
            _ => instance.call(call).map(Ok),
        }
    }
}

impl Drop for Kind {
    fn drop(&mut self) {
        let minds = self.objects.iter().flat_map(|object| &object.more).map(|more| &more.mind);
        minds.for_each(|mind| self.drop_mind(mind));
    }
}

fn validate(description: &ObjectDescription, ids: &[ValueId]) -> Result<()> {
    let ObjectDescription { physics, mass_kg, values, .. } = description;
    for (name, figure) in [
        ("radius", description.radius_m),
        ("mass", *mass_kg),
        ("drag area", description.drag_area_m2),
        ("hit points", description.hit_points),
        ("damage", description.damage_hp),
        ("lifetime", description.lifetime_s.unwrap_or(0.0)),
        ("period", description.period_s.unwrap_or(0.0)),
    ] {
        ensure!(figure >= 0.0, "its {name} cannot be {figure}");
    }
    let falls = matches!(physics, Physics::Point | Physics::Rigid);
    ensure!(!falls || *mass_kg > 0.0, "a point or a rigid body needs a mass");
    ensure!(
        *physics != Physics::Rigid || description.radius_m > 0.0,
        "a rigid body needs a radius"
    );
    ensure!(values.len() <= MOST_VALUES, "it has more than {MOST_VALUES} values");
    let mut names = HashSet::new();
    for (id, value) in ids.iter().zip(values) {
        let (name, input) = (id.name(), &value.input);
        ensure!(!id.is_standard(), "its value `{name}` has the name of a standard one");
        ensure!(names.insert(id), "it has two values named `{name}`");
        let within = (input.min..=input.max).contains(&input.default);
        ensure!(within, "`{name}` starts at {}, outside its range", input.default);
    }
    Ok(())
}
