//! Keeping the right displays and graphics driver running, and calling them.

use std::ffi::c_void;

use anyhow::{Error, Result};
use hardpoint_plugin_api::abi::Status;
use hardpoint_plugin_api::abi::display::{DISPLAY, View};
use hardpoint_plugin_api::abi::graphics::{GRAPHICS, GraphicsTable};
use hardpoint_plugin_api::description::Command;
use hardpoint_plugin_api::sdk::display::Canvas;

use super::objects::supply;
use super::{Engine, Plan};
use crate::drivers::{Driver, Rights, Scene, Settings};
use crate::objects::fitted_values;
use crate::plugins::linker;
use crate::{Catalog, Fault, Role, ValueId, ValueInfo, Version};

/// The settings of the displays on offer and of the drivers that run, and the values of the fittings
/// and the pilots.
pub(super) fn settings(catalog: &Catalog, drivers: &[Driver], plan: &Plan) -> Settings {
    let offered = catalog
        .shown(DISPLAY)
        .filter_map(|offer| Some((&offer.listing.id, offer.listing.driver.as_ref()?)));
    let running = drivers.iter().map(|driver| (&driver.version().id, &driver.description));
    let parameters = offered
        .chain(running)
        .flat_map(|(id, description)| description.parameters.iter().map(move |input| (id, input)));
    let settings = parameters.map(|(driver, input)| {
        let info = ValueInfo::of_input(ValueId::under(driver, &input.name), input, Role::Setting);
        let value = plan.settings.get(&info.id).copied().filter(|&value| info.check(value).is_ok());
        (info.id, (info, value.unwrap_or(input.default)))
    });
    let fitted = fitted_values(catalog).map(|(info, default)| (info.id, (info, default)));
    settings.chain(fitted).filter(|(id, _)| !id.is_standard()).collect()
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
        if !std::mem::take(&mut self.drivers_stale[1]) {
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
        self.drivers_stale[1] = true;
    }

    pub(super) fn update_displays(&mut self) -> Result<()> {
        if std::mem::take(&mut self.drivers_stale[0]) {
            for id in self
                .catalog
                .shown(DISPLAY)
                .map(|offer| offer.listing.id.clone())
                .collect::<Vec<_>>()
            {
                self.run_driver(DISPLAY, &id)?;
            }
        }
        Ok(())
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
                Ok(driver) => {
                    if let Some(place) = running {
                        self.drivers[place] = driver;
                        self.event(
                            "plugin-loaded",
                            format!("{version}, version {}", version.tag()),
                        );
                    } else {
                        self.drivers.push(driver);
                    }
                    self.note_version(&version);
                    self.settings = settings(&self.catalog, &self.drivers, &self.plan);
                    let is_unknown = |setting: &ValueId, _: &mut f64| {
                        setting.name().strip_prefix(id).is_some_and(|rest| rest.starts_with('/'))
                            && !self.settings.contains_key(setting)
                    };
                    for (setting, _) in
                        self.plan.settings.extract_if(.., is_unknown).collect::<Vec<_>>()
                    {
                        self.event(
                            "command-failed",
                            format!("{id} has no setting `{}`", setting.name()),
                        );
                    }
                    return self.keep_plan().map(|()| true);
                }
                Err(Ok(fault)) => self.recover(fault)?,
                Err(Err(error)) => {
                    self.unstartable.push(version.key());
                    self.event("plugin-rejected", format!("{version}: {error:#}"));
                }
            }
        }
        Ok(self.drivers.iter().any(is_it))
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
