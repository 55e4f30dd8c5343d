//! Keeping the right displays and graphics driver running, and calling them.

use std::ffi::c_void;

use anyhow::{Error, Result};
use hardpoint_plugin_api::abi::Status;
use hardpoint_plugin_api::abi::display::{DISPLAY, View};
use hardpoint_plugin_api::abi::graphics::{GRAPHICS, GraphicsTable};
use hardpoint_plugin_api::description::Command;
use hardpoint_plugin_api::sdk::display::Canvas;

use super::Engine;
use super::news::tagged;
use super::objects::supply;
use crate::drivers::{Driver, Rights, Scene};
use crate::plugins::linker;
use crate::{Fault, ValueId, Version};

/// The drivers that have not been brought up to date since the catalog or the plan changed.
pub(super) struct Stale {
    pub displays: bool,
    pub graphics: bool,
}

impl Stale {
    pub const ALL: Stale = Stale { displays: true, graphics: true };
}

/// The scene for the driver with that serial, borrowing no more of the engine than it must.
macro_rules! scene {
    ($engine:ident, $serial:expr) => {
        &Scene {
            world: &$engine.world,
            driver: $serial,
            rights: Rights::Driver,
            settings: &$engine.settings,
            requests: &$engine.requests,
        }
    };
}

impl Engine {
    /// The displays and the graphics driver that are running. What any other has made can be freed.
    pub fn drivers(&self) -> &[Driver] {
        &self.drivers
    }

    /// The graphics driver that is drawing.
    pub fn graphics(&self) -> Option<&Driver> {
        self.drivers.iter().find(|driver| driver.version().interface == GRAPHICS)
    }

    /// Starts, reloads or swaps the graphics driver as the plan and the catalog now demand. Call it
    /// before each frame, with the GPU service ready.
    pub fn update_graphics(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.stale.graphics) {
            return Ok(());
        }
        let before = self.graphics().map(|driver| driver.version().id.clone());
        let others = self.catalog.shown(GRAPHICS).map(|offer| offer.listing.id.clone());
        for id in self.plan.graphics.iter().cloned().chain(others).collect::<Vec<_>>() {
            if self.run_driver(GRAPHICS, &id)? {
                self.drivers.retain(|driver| {
                    driver.version().interface != GRAPHICS || driver.version().id == id
                });
                if let Some(before) = before.filter(|before| *before != id) {
                    self.event("graphics-swapped", format!("{before} -> {id}"));
                }
                break;
            }
        }
        Ok(())
    }

    /// Makes a graphics driver the one to start with. It is no swap, since nothing has drawn yet.
    pub fn prefer_graphics(&mut self, id: &str) -> Result<()> {
        self.catalog.find(GRAPHICS, id)?;
        self.plan.graphics.retain(|other| other != id);
        self.plan.graphics.insert(0, id.into());
        self.keep_plan()
    }

    /// Stops the graphics driver, whose GPU has gone. The next update starts it again.
    pub fn stop_graphics(&mut self) {
        self.drivers.retain(|driver| driver.version().interface != GRAPHICS);
        self.unstartable.clear();
        self.stale.graphics = true;
    }

    pub(super) fn update_displays(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.stale.displays) {
            return Ok(());
        }
        let ids: Vec<_> =
            self.catalog.shown(DISPLAY).map(|offer| offer.listing.id.clone()).collect();
        ids.iter().try_for_each(|id| self.run_driver(DISPLAY, id).map(drop))
    }

    /// Makes sure that the best version of a driver that will start is running, and says whether one is.
    fn run_driver(&mut self, interface: &str, id: &str) -> Result<bool> {
        let is_it =
            |driver: &Driver| driver.version().interface == interface && driver.version().id == id;
        let mut afresh = self.reloads.extract_if(.., |reload| reload == id).count() > 0;
        for version in supply!(self).versions(interface, id) {
            let running = self.drivers.iter().position(is_it);
            if !afresh && running.is_some_and(|place| *self.drivers[place].version() == version) {
                return Ok(true);
            }
            if !std::mem::take(&mut afresh) && self.unstartable.contains(&version.key()) {
                continue;
            }
            match self.start_driver(&version, running).map_err(Error::downcast::<Fault>) {
                Ok(driver) => return self.take_on(driver, running).map(|()| true),
                Err(Ok(fault)) => self.recover(fault)?,
                Err(Err(error)) => {
                    self.unstartable.push(version.key());
                    self.event("plugin-rejected", format!("{version}: {error:#}"));
                }
            }
        }
        Ok(self.drivers.iter().any(is_it))
    }

    /// Puts a driver that has just started to work, in the place of the one that is `running`.
    fn take_on(&mut self, driver: Driver, running: Option<usize>) -> Result<()> {
        let version = driver.version().clone();
        if let Some(place) = running {
            self.drivers[place] = driver;
            self.event("plugin-loaded", tagged(&version));
        } else {
            self.drivers.push(driver);
        }
        self.note_version(&version);
        self.update_settings();
        let prefix = format!("{}/", version.id);
        let is_unknown = |setting: &ValueId, _: &mut f64| {
            setting.name().starts_with(&prefix) && !self.settings.contains_key(setting)
        };
        let unknown: Vec<_> = self.plan.settings.extract_if(.., is_unknown).collect();
        for (setting, _) in unknown {
            self.event(
                "command-failed",
                format!("{} has no setting `{}`", version.id, setting.name()),
            );
        }
        self.keep_plan()
    }

    fn start_driver(&self, version: &Version, running: Option<usize>) -> Result<Driver> {
        let old = running.map(|place| &self.drivers[place]);
        let saved = old.map_or(Ok(Vec::new()), |old| old.instance.save(old.state))?;
        let (code, serial) = (self.catalog.load_version(version)?, Driver::next_serial());
        linker::showing(Some(scene!(self, serial)), || Driver::start(code, serial, &saved))
    }

    /// Adds every display's page of that name to `canvas`.
    pub fn draw_page(&mut self, page: &str, view: &View, canvas: &mut Canvas) -> Result<()> {
        self.update_displays()?;
        let displays =
            self.drivers.iter_mut().filter(|driver| driver.version().interface == DISPLAY);
        let displays =
            displays.filter(|driver| driver.description.pages.iter().any(|name| name == page));
        let faults: Vec<_> = displays
            .filter_map(|driver| driver.draw(scene!(self, driver.serial), page, view, canvas).err())
            .collect();
        faults.into_iter().try_for_each(|fault| self.recover(fault))
    }

    /// Calls the graphics driver's table with its instance and state, and says whether it drew. If
    /// it faulted, the next update starts another.
    pub fn call_graphics(
        &mut self,
        entry: impl FnOnce(&GraphicsTable, *mut c_void, *mut c_void) -> Status,
    ) -> Result<bool> {
        let Some(driver) =
            self.drivers.iter_mut().find(|driver| driver.version().interface == GRAPHICS)
        else {
            return Ok(false);
        };
        match driver.call(scene!(self, driver.serial), entry) {
            Ok(()) => Ok(true),
            Err(fault) => self.recover(fault).map(|()| false),
        }
    }

    /// Those of the displays on offer and of the graphics driver that is drawing.
    pub(super) fn driver_commands(&self) -> impl Iterator<Item = &Command> {
        let displays =
            self.catalog.shown(DISPLAY).filter_map(|offer| offer.listing.driver.as_ref());
        let drivers = displays.chain(self.graphics().map(|driver| &driver.description));
        drivers.flat_map(|driver| &driver.commands)
    }

    /// Carries out a driver's command, if a driver has it.
    pub(super) fn driver_command(&mut self, name: &str, line: &str) -> Result<bool> {
        self.update_displays()?;
        let Some(driver) = self
            .drivers
            .iter()
            .find(|driver| driver.description.commands.iter().any(|c| c.name == name))
        else {
            return Ok(false);
        };
        linker::showing(Some(scene!(self, driver.serial)), || {
            driver.instance.command(driver.state, line)
        })?;
        Ok(true)
    }
}
