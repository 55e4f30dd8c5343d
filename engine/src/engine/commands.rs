//! The named commands. Keys, menus, the console, scripts and plugins all go through them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_files::{did_you_mean, number};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};
use hardpoint_plugin_api::description::Command;

use super::objects::supply;
use super::{Action, Engine, as_path};
use crate::mission::Cue;
use crate::plugins::{Offer, Supply};
use crate::world::Mode;
use crate::{Start, TICKS_PER_S, ValueId, Version, World};

type Run = fn(&mut Engine, &str) -> Result<()>;

#[rustfmt::skip]
const COMMANDS: &[(&str, &str, &str, Run)] = &[
    ("set", "NAME VALUE", "Sets a value", Engine::set_command),
    ("release", "NAME", "Lets an overridden value follow from the others again", Engine::release),
    ("aircraft", "ID|PATH|next|previous", "Becomes another aircraft, with the same motion", Engine::swap_aircraft),
    ("graphics", "ID|next", "Draws with another driver", Engine::swap_graphics),
    ("reload", "[ID|LIBRARY]", "Loads a plugin's files again and keeps its state; by default the aircraft's", Engine::reload),
        ("create", "ID", "Makes an object of that type, or an aircraft, ahead of the player", |engine, id| engine.create_command(unquoted(id)?)),
    ("clear", "[ID]", "Removes the objects or the other aircraft with that id; by default all", |engine, id| engine.clear_command(unquoted(id).unwrap_or(""))),
    ("pilot", "ID|none", "Gives the aircraft that pilot", |engine, id| engine.pilot_command(unquoted(id)?)),
    ("restart", "", "Starts this flight again", |engine, _| engine.begin(None, engine.plan.start.clone())),
    ("scenario", "NAME|FILE", "Starts another flight in the same weather", Engine::scenario),
    ("respawn", "", "Gives the player a new aircraft where the flight began", |engine, _| engine.act(Action::Cue(Cue::Respawn))),
    ("drones", "COUNT [AIRCRAFT]", "Keeps so many aircraft wandering nearby", |engine, words| engine.drones_command(words, false)),
    ("killers", "COUNT [AIRCRAFT]", "Keeps so many aircraft attacking the player", |engine, words| engine.drones_command(words, true)),
    ("slew", "[on|off]", "Moves the aircraft directly with the controls", Engine::slew),
    ("rewind", "[SECONDS]", "Goes back in time; by default 10 s", Engine::rewind),
    ("fly-again", "", "Flies the last manoeuvre with the present code, beside a ghost of the old flight", |engine, _| engine.fly_again()),
    ("save", "FILE", "Saves the flight", |engine, file| engine.save(Path::new(unquoted(file)?))),
    ("load", "FILE", "Takes up a saved flight", |engine, file| engine.load(Path::new(unquoted(file)?))),
];

/// The rest of a line is one argument, so quotes are optional.
fn unquoted(argument: &str) -> Result<&str> {
    ensure!(!argument.is_empty(), "the command needs an argument");
    let within = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
    Ok(within('"').or(within('\'')).unwrap_or(argument))
}

impl Engine {
    /// Lists commands that the host carries out itself, so that they are described and suggested.
    pub fn add_host_commands(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.host_commands.extend(commands);
    }

    /// Every command: the engine's, the host's and the plugins'.
    pub fn commands(&self) -> Vec<Command> {
        let own =
            COMMANDS.iter().map(|(name, arguments, help, _)| Command::new(name, arguments, help));
        let others = self
            .host_commands
            .iter()
            .chain(&self.world.model().description.commands)
            .chain(self.catalog.aboard().flat_map(|(_, aboard)| &aboard.commands))
            .chain(self.driver_commands());
        own.chain(others.cloned()).collect()
    }

    /// Carries out a command of the engine's or of a plugin's, at once.
    pub fn command(&mut self, line: &str) -> Result<()> {
        let line = line.trim();
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        self.check_command(name)?;
        let result = if let Some((.., run)) = COMMANDS.iter().find(|(known, ..)| *known == name) {
            run(self, arguments.trim())
        } else if self.world.model().description.commands.iter().any(|command| command.name == name)
        {
            self.act(Action::Command(line.into()))
        } else if self.aboard().flat_map(|(_, it)| &it.commands).any(|command| command.name == name)
        {
            let line = format!("{name} {}", arguments.trim());
            self.wake().and_then(|()| self.act(Action::Command(line.trim_end().into())))
        } else {
            self.driver_command(name, line).and_then(|known| {
                let names = self
                    .commands()
                    .into_iter()
                    .map(|command| command.name)
                    .filter(|other| other != name);
                ensure!(known, "there is no command `{name}`{}", did_you_mean(name, names));
                Ok(())
            })
        };
        result.map_err(|error| self.contain(error))
    }

    fn set_command(&mut self, arguments: &str) -> Result<()> {
        let is_gap = |c: char| c.is_whitespace() || c == '=';
        let (name, value) =
            arguments.rsplit_once(is_gap).context("`set` takes a name and a value")?;
        let name = unquoted(name.trim_end_matches(is_gap))?;
        let id = ValueId::named(name);
        if !id.is_standard() {
            self.describe(name)?;
        }
        self.set(id, number(value).with_context(|| format!("`{value}` is not a number"))?)
    }

    fn release(&mut self, name: &str) -> Result<()> {
        self.act(Action::Release(self.describe(unquoted(name)?)?.id))
    }

    /// Looks through the folders now, and at `name` too if it is a path.
    fn look_again(&mut self, name: &str) -> Result<()> {
        let path = as_path(name);
        self.plan.named.retain(|named| Some(named) != path.as_ref());
        self.plan.named.extend(path.clone());
        self.catalog.rescan(path.as_deref());
        self.poll()
    }

    /// What a command's argument names, looking again for one that has only just appeared.
    fn offer(&mut self, interface: &str, name: &str) -> Result<Offer> {
        if let Ok(offer) = self.catalog.find(interface, name) {
            return Ok(offer);
        }
        self.look_again(name)?;
        as_path(name).map_or_else(
            || self.catalog.find(interface, name),
            |path| self.catalog.named(interface, &path),
        )
    }

    /// The other ids of an interface, going round from `present`; or just the one that is named.
    fn choices(&self, interface: &str, present: &str, argument: &str) -> Result<Vec<String>> {
        let mut ids: Vec<_> =
            self.catalog.shown(interface).map(|offer| offer.listing.id.clone()).collect();
        match argument {
            "next" => {}
            "previous" => ids.reverse(),
            name => return Ok(vec![unquoted(name)?.into()]),
        }
        let after = ids.iter().position(|id| id == present).map_or(0, |place| place + 1);
        ids.rotate_left(after);
        Ok(ids)
    }

    fn swap_aircraft(&mut self, argument: &str) -> Result<()> {
        let present = self.world.model().version.clone();
        let mut result = Ok(());
        // One that is broken must not stop the player from going round to the rest.
        for name in self.choices(AIRCRAFT, &present.id, argument)? {
            let offer = self.offer(AIRCRAFT, &name)?;
            let code = self.catalog.load(&offer);
            result = code.and_then(|code| {
                if code.version == self.world.model().version { Ok(()) } else { self.fly(code) }
            });
            result =
                result.map_err(|error| self.contain(error.context(format!("cannot fly {name}"))));
            match &result {
                Err(error) if name != argument => {
                    self.event("plugin-rejected", format!("{error:#}"))
                }
                _ => break,
            }
        }
        result
    }

    fn swap_graphics(&mut self, argument: &str) -> Result<()> {
        let planned = self.plan.graphics.iter().find(|id| self.catalog.find(GRAPHICS, id).is_ok());
        let present = self
            .graphics()
            .map(|driver| &driver.version().id)
            .or(planned)
            .cloned()
            .unwrap_or_default();
        let name = self
            .choices(GRAPHICS, &present, argument)?
            .into_iter()
            .next()
            .context("there is no graphics driver")?;
        let id = self.offer(GRAPHICS, &name)?.listing.id;
        // With a driver running, the event waits until the new one has started.
        if self.graphics().is_none() && id != present {
            self.event("graphics-swapped", format!("{present} -> {id}"));
        }
        self.plan.graphics.retain(|other| *other != id && *other != present);
        self.plan.graphics.splice(0..0, [id.clone(), present]);
        self.reloads
            .extend(self.graphics().is_some_and(|driver| driver.version().id != id).then_some(id));
        self.drivers_stale[1] = true;
        self.keep_plan()
    }

    fn reload(&mut self, id: &str) -> Result<()> {
        let flying = self.world.model().version.clone();
        let events = self.events.len();
        self.look_again("")?;
        let is_meant = |version: &Version| version.id == id || version.library_name() == id;
        let is_in_world = |it: &Version| {
            it.interface != AIRCRAFT || self.world.versions().skip(1).any(|its| its == it)
        };
        let offered = self.catalog.offers().iter().filter_map(Offer::version);
        let meant: Vec<_> =
            offered.chain(self.world.versions().cloned()).filter(is_meant).collect();
        if meant
            .iter()
            .any(|it| [AIRCRAFT, OBJECT, PILOT].contains(&&*it.interface) && is_in_world(it))
            && !self.events[events..].iter().any(|event| event.kind == "plugin-loaded")
        {
            self.follow_objects(is_meant)?;
        }
        if id.is_empty() || is_meant(&flying) {
            // If its file had changed, looking again has reloaded it.
            if self.events[events..]
                .iter()
                .any(|event| event.kind == "plugin-loaded" || event.is_trouble())
            {
                return Ok(());
            }
            let code = match self
                .catalog
                .find(AIRCRAFT, &flying.id)
                .and_then(|offer| self.catalog.load(&offer))
            {
                Ok(code) if !self.checkpoints.is_banned(&code.version) => code,
                _ => self.catalog.load_version(&flying)?,
            };
            return self.fly(code);
        }
        let ids = || self.catalog.offers().iter().map(|offer| offer.listing.id.as_str());
        ensure!(
            !meant.is_empty() || ids().any(|known| known == id),
            "there is no plugin `{id}`{}",
            did_you_mean(id, ids())
        );
        let drivers =
            meant.into_iter().filter(|it| ![AIRCRAFT, OBJECT, PILOT].contains(&&*it.interface));
        for version in drivers {
            match &*version.interface {
                NET => self.ports.reload(&version.id),
                _ => self.reloads.push(version.id),
            }
        }
        self.tend_ports()?;
        self.drivers_stale = [true; 2];
        self.update_displays()
    }

    /// Starts a new flight: of the aircraft that `aircraft` names, or else of this one.
    pub fn begin(&mut self, aircraft: Option<&str>, mut start: Start) -> Result<()> {
        self.check_command("restart")?;
        let before = self.world.model().version.clone();
        let vetted = start.vet(&self.catalog, self.world.scenery(), aircraft.unwrap_or(&before.id));
        vetted.map_err(|error| self.contain(error))?;
        let code = match aircraft {
            Some(name) => self.offer(AIRCRAFT, name).and_then(|offer| self.catalog.load(&offer))?,
            None => self.catalog.load_version(&before)?,
        };
        let started = self.create(code).and_then(|model| {
            // What was set for the first aircraft may mean nothing to this one, or be too much for it.
            start.sets.retain(|name, _| {
                let id = ValueId::named(name);
                id.is_standard() || model.own(id).is_some()
            });
            let (again, scenery) =
                (model.instance().map(|instance| instance.code.clone()), self.world.scenery());
            World::start(model, scenery.clone(), &start).or_else(|error| {
                let is_demand = |name: &str| {
                    ["air/", "velocity/", "fuel/", "mass/"]
                        .iter()
                        .any(|part| name.starts_with(part))
                };
                let sets = start
                    .sets
                    .iter()
                    .filter(|(name, _)| !is_demand(name))
                    .map(|(name, &value)| (name.clone(), value));
                let model =
                    self.create(again.filter(|_| !error.is::<crate::Fault>()).ok_or(error)?)?;
                World::start(
                    model,
                    scenery.clone(),
                    &Start { sets: sets.collect(), ..start.clone() },
                )
            })
        });
        let world = started.map_err(|error| self.contain(error))?;
        let id = world.model().version.id.clone();
        if aircraft.is_some() {
            self.plan.aircraft.clone_from(&id);
        }
        self.plan.start = start;
        self.jump(world, false)?;
        self.event("started", format!("{id}, {}", self.plan.start.name()));
        self.set_fitted_start()
    }

    fn scenario(&mut self, name: &str) -> Result<()> {
        let mut start = self.plan.start.clone().with_scenario(unquoted(name)?)?;
        start.sets.retain(|name, _| {
            ["wind/", "weather/", "time/"].iter().any(|part| name.starts_with(part))
        });
        self.begin_as_written(start)
    }

    fn slew(&mut self, argument: &str) -> Result<()> {
        let on = match argument {
            "" => self.world.player().mode != Mode::Slewing,
            "on" | "1" => true,
            "off" | "0" => false,
            _ => bail!("`slew` takes `on` or `off`"),
        };
        self.act(Action::Slew(on))
    }

    fn rewind(&mut self, argument: &str) -> Result<()> {
        let seconds = if argument.is_empty() { Some(10.0) } else { number(argument) };
        let seconds = seconds
            .filter(|&seconds| seconds >= 0.0)
            .context("`rewind` takes a number of seconds")?;
        let (now_s, tick) = (self.world.day().time_s(), self.world.day().tick);
        let world =
            self.world_at(tick.saturating_sub((seconds * TICKS_PER_S as f64).round() as u64))?;
        let world = self.with_present_code(world)?;
        self.plan.aircraft.clone_from(&world.model().version.id);
        self.jump(world, true)?;
        self.event("rewound", format!("{:.1} s", now_s - self.world.day().time_s()));
        Ok(())
    }

    /// A world from the past, run by the latest versions of its plugins that have been in use.
    pub(super) fn with_present_code(&self, mut world: World) -> Result<World> {
        let (supply, now): (Supply, Vec<_>) =
            (supply!(self), self.world.versions().skip(1).collect());
        let present = |then: &Version| {
            now.iter()
                .find(|now| now.id == then.id && now.interface == then.interface)
                .map_or(then.clone(), |now| (*now).clone())
        };
        if world.versions().skip(1).any(|then| present(then) != *then) {
            world.refit(&|then| supply.nearest(&present(then)))?;
        }
        let then = &world.model().version;
        let mut versions =
            self.plan.lineage.iter().rev().filter(|version| !self.checkpoints.is_banned(version));
        match versions.find(|version| version.interface == AIRCRAFT && version.id == then.id) {
            Some(now) if now != then => {
                Ok(world.reloaded(self.create(self.catalog.load_version(now)?)?)?)
            }
            _ => Ok(world),
        }
    }
}
