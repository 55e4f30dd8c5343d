//! The commands that change which plugins are in use: `aircraft`, `graphics` and `reload`.

use anyhow::{Context, Result, ensure};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};

use super::commands::unquoted;
use super::{Engine, Event, Stale, as_path};
use crate::Version;
use crate::plugins::Offer;

fn is_driver(version: &Version) -> bool {
    ![AIRCRAFT, OBJECT, PILOT].contains(&&*version.interface)
}

impl Engine {
    /// Looks through the folders now, and at `name` too if it is a path.
    fn look_again(&mut self, name: &str) -> Result<()> {
        let path = as_path(name);
        self.plan.named.retain(|named| Some(named) != path.as_ref());
        self.plan.named.extend(path.clone());
        self.catalog.rescan(path.as_deref());
        self.poll()
    }

    /// What a command's argument names, looking again for one that has only just appeared.
    pub(super) fn offer(&mut self, interface: &str, name: &str) -> Result<Offer> {
        if self.catalog.find(interface, name).is_err() {
            self.look_again(name)?;
        }
        self.catalog.by_name(interface, name)
    }

    /// The other ids of an interface, going round from `present`; or just the one that is named.
    fn choices(&self, interface: &str, present: &str, argument: &str) -> Vec<String> {
        let mut ids: Vec<_> =
            self.catalog.shown(interface).map(|offer| offer.listing.id.clone()).collect();
        match argument {
            "next" => {}
            "previous" => ids.reverse(),
            name => return vec![unquoted(name).into()],
        }
        let after = ids.iter().position(|id| id == present).map_or(0, |place| place + 1);
        ids.rotate_left(after);
        ids
    }

    pub(super) fn swap_aircraft(&mut self, argument: &str) -> Result<()> {
        let present = self.world.model().version.clone();
        let mut result = Ok(());
        // One that is broken must not stop the player from going round to the rest.
        for name in self.choices(AIRCRAFT, &present.id, argument) {
            let offer = self.offer(AIRCRAFT, &name)?;
            let flown = self.catalog.load(&offer).and_then(|code| self.fly_unless_same(code));
            result =
                flown.map_err(|error| self.contain(error.context(format!("cannot fly {name}"))));
            match &result {
                Err(error) if name != argument => {
                    self.event("plugin-rejected", format!("{error:#}"))
                }
                _ => break,
            }
        }
        result
    }

    pub(super) fn swap_graphics(&mut self, argument: &str) -> Result<()> {
        let planned = self.plan.graphics.iter().find(|id| self.catalog.find(GRAPHICS, id).is_ok());
        let drawing = self.graphics().map(|driver| &driver.version().id);
        let present = drawing.or(planned).cloned().unwrap_or_default();
        let choices = self.choices(GRAPHICS, &present, argument);
        let name = choices.first().context("there is no graphics driver")?;
        let id = self.offer(GRAPHICS, name)?.listing.id;
        // With a driver running, the event waits until the new one has started.
        if self.graphics().is_none() && id != present {
            self.event("graphics-swapped", format!("{present} -> {id}"));
        }
        self.plan.graphics.retain(|other| *other != id && *other != present);
        self.plan.graphics.splice(0..0, [id.clone(), present]);
        if self.graphics().is_some_and(|driver| driver.version().id != id) {
            self.reloads.push(id);
        }
        self.stale.graphics = true;
        self.keep_plan()
    }

    pub(super) fn reload(&mut self, id: &str) -> Result<()> {
        let (flying, old_events) = (self.world.model().version.clone(), self.events.len());
        // This has reloaded whatever is in use and has changed.
        self.look_again("")?;
        let is_loading = |event: &Event| event.kind == "plugin-loaded";
        let is_meant = |version: &Version| version.id == id || version.library_name() == id;
        let offered = self.catalog.offers().iter().filter_map(Offer::version);
        let meant: Vec<_> =
            offered.chain(self.world.versions().cloned()).filter(is_meant).collect();
        let is_object = |it: &Version| match &*it.interface {
            AIRCRAFT => self.world.versions().skip(1).any(|other| other == it),
            _ => !is_driver(it),
        };
        if meant.iter().any(is_object) && !self.events[old_events..].iter().any(is_loading) {
            self.follow_objects(is_meant)?;
        }
        if id.is_empty() || is_meant(&flying) {
            let is_answered =
                self.events[old_events..].iter().any(|it| is_loading(it) || it.is_trouble());
            return if is_answered { Ok(()) } else { self.reload_aircraft(&flying) };
        }
        let ids = || self.catalog.offers().iter().map(|offer| offer.listing.id.as_str());
        ensure!(
            !meant.is_empty() || ids().any(|known| known == id),
            "there is no plugin `{id}`{}",
            did_you_mean(id, ids())
        );
        self.reload_drivers(meant.into_iter().filter(is_driver))
    }

    /// With its newest code that is not banned, or else with the same.
    fn reload_aircraft(&mut self, flying: &Version) -> Result<()> {
        let offer = self.catalog.find(AIRCRAFT, &flying.id);
        let code = match offer.and_then(|offer| self.catalog.load(&offer)) {
            Ok(code) if !self.checkpoints.is_banned(&code.version) => code,
            _ => self.catalog.load_version(flying)?,
        };
        self.fly(code)
    }

    fn reload_drivers(&mut self, drivers: impl Iterator<Item = Version>) -> Result<()> {
        for version in drivers {
            match &*version.interface {
                NET => self.ports.reload(&version.id),
                _ => self.reloads.push(version.id),
            }
        }
        self.tend_ports()?;
        self.stale = Stale::ALL;
        self.update_displays()
    }
}
