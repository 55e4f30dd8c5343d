//! The values as a player has them: the world's, the drivers' settings, and those of the fittings
//! and the pilots, which a world lacks until it wakes.

use anyhow::{Context, Result};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::display::DISPLAY;

use super::{Action, Engine, Plan};
use crate::drivers::{Driver, Settings};
use crate::objects::fitted_values;
use crate::{Catalog, Role, ValueId, ValueInfo};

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

impl Engine {
    /// A value of the player's aircraft, or a driver's setting.
    pub fn get(&self, id: ValueId) -> Option<f64> {
        self.world.get(id).or_else(|| self.settings.get(&id).map(|(_, value)| *value))
    }

    /// A value by name; NaN if there is no such value.
    pub fn value(&self, name: &str) -> f64 {
        self.get(ValueId::named(name)).unwrap_or(f64::NAN)
    }

    /// Every value.
    pub fn values(&self) -> Vec<ValueInfo> {
        // The order is the same whether the world is awake or not.
        let own =
            self.world.values().into_iter().filter(|info| !self.settings.contains_key(&info.id));
        own.chain(self.settings.values().map(|(info, _)| info.clone())).collect()
    }

    pub(super) fn info(&self, id: ValueId) -> Option<ValueInfo> {
        self.world.describe(id).or_else(|| self.settings.get(&id).map(|(info, _)| info.clone()))
    }

    /// A value for people, or an error that names the nearest real one.
    pub fn describe(&self, name: &str) -> Result<ValueInfo> {
        self.info(ValueId::named(name)).with_context(|| {
            let names = self.values().into_iter().map(|value| value.name);
            format!("there is no value `{name}`{}", did_you_mean(name, names))
        })
    }

    /// The id of a value that there is, or that same error. It is the quicker for a standard value.
    pub fn find(&self, name: &str) -> Result<ValueId> {
        let id = ValueId::named(name);
        if id.is_standard() { Ok(id) } else { self.describe(name).map(|_| id) }
    }

    /// Whether there is such a value now.
    pub fn has(&self, id: ValueId) -> bool {
        id.is_standard() || self.info(id).is_some()
    }

    /// Sets a value.
    pub fn set(&mut self, id: ValueId, value: f64) -> Result<()> {
        self.check_value(id)?;
        let Some((info, present)) = self.settings.get_mut(&id) else {
            return self.act(Action::Set(id, value));
        };
        if info.role != Role::Setting {
            return self.set_fitted(id, value);
        }
        info.check(value)?;
        *present = value;
        self.plan.settings.insert(id, value);
        self.keep_plan()
    }

    /// Sets one of the values that the player's fittings and pilots have.
    fn set_fitted(&mut self, id: ValueId, value: f64) -> Result<()> {
        if self.world.describe(id).is_none() {
            self.describe(id.name())?.check(value)?;
            // A trace that is fed back as inputs must not wake a world that slept.
            if self.get(id) == Some(value) {
                return Ok(());
            }
            self.wake()?;
        }
        self.act(Action::Set(id, value))
    }

    /// Sets those that were given as part of the start.
    pub(super) fn set_fitted_start(&mut self) -> Result<()> {
        self.poll()?;
        self.plan.fitted.clone().into_iter().try_for_each(|(id, value)| self.set_fitted(id, value))
    }

    /// Takes in the settings of the plugins that are on offer or running now.
    pub(super) fn update_settings(&mut self) {
        self.settings = settings(&self.catalog, &self.drivers, &self.plan);
    }
}
