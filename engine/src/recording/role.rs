//! What the things in a recording look like, and which of their values it holds.

use std::sync::Arc;

use hardpoint_plugin_api::description::{Description, ObjectDescription, Trim};
use serde::{Deserialize, Serialize};

use crate::objects::Kind;
use crate::{Model, ValueId, Version};

/// What sound and exports need of any aircraft that does not follow from the motion.
#[rustfmt::skip]
const OF_ANY: [&str; 14] = [
    "position/height-m", "air/true-speed-mps", "air/calibrated-speed-mps", "air/mach", "air/alpha-deg",
    "air/beta-deg", "controls/throttle", "controls/speed-brake", "gear/extension", "flaps/extension",
    "engine/power", "engine/rpm", "state/crashed", "state/health",
];
/// And what displays need of the player's.
#[rustfmt::skip]
const OF_THE_PLAYER: [&str; 10] = [
    "air/load-g", "air/side-load-g", "air/stall-warning", "controls/pitch", "controls/roll", "controls/yaw",
    "controls/brakes", "fuel/mass-kg", "state/on-ground", "state/peak-g",
];

/// Enough of a description to draw it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Looks {
    /// Of a flight model.
    #[serde(rename = "description")]
    Aircraft(Arc<Description>),
    /// Of a type of object.
    #[serde(rename = "object")]
    Object(Arc<ObjectDescription>),
}

/// One version of an aircraft or of a type of object. Its key is the checksum of its JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Role {
    /// Which.
    pub version: Version,
    /// Enough to draw it.
    #[serde(flatten)]
    pub looks: Looks,
    /// The values that are recorded of each one.
    pub columns: Vec<ValueId>,
}

impl Role {
    /// With the values of its fittings and pilots, it is the player's.
    pub(super) fn of_aircraft(model: &Model, fitted: Option<&[ValueId]>) -> Self {
        let parts = model.description.shape.parts.iter();
        let moving = parts.filter_map(|part| Some(part.motion.as_ref()?.value.as_str()));
        let names =
            OF_ANY.into_iter().chain(OF_THE_PLAYER.into_iter().filter(|_| fitted.is_some()));
        let mut columns = Vec::new();
        for id in
            names.chain(moving).map(ValueId::named).chain(fitted.into_iter().flatten().copied())
        {
            columns.extend((!columns.contains(&id)).then_some(id));
        }
        // Its own values are among the columns, if anything shows them.
        let (inputs, states, readouts, commands) = Default::default();
        let trim = Trim { controls: Vec::new() };
        let looks = Description {
            inputs,
            states,
            readouts,
            commands,
            trim,
            ..(*model.description).clone()
        };
        Role { version: model.version.clone(), looks: Looks::Aircraft(Arc::new(looks)), columns }
    }

    pub(super) fn of_objects(kind: &Kind) -> Self {
        let looks = Looks::Object(kind.description.clone());
        Role { version: kind.version.clone(), looks, columns: kind.value_ids().into() }
    }

    /// The place of a value among its columns.
    pub fn column(&self, id: ValueId) -> Option<usize> {
        self.columns.iter().position(|&column| column == id)
    }
}
