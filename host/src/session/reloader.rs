//! Starts the flight again when its scenario file is saved.

use std::path::PathBuf;
use std::time::SystemTime;

use hardpoint_engine::Engine;

type Stamp = (PathBuf, SystemTime, u64);

#[derive(Default)]
pub(super) struct Reloader {
    seen: Option<Stamp>,
    read: Option<Stamp>,
}

impl Reloader {
    /// Call it a few times a second. A file is read once it has stopped changing.
    pub fn poll(&mut self, engine: &mut Engine) {
        let stamp = engine.start().mission.as_ref().and_then(|mission| {
            let about = mission.path()?.metadata().ok()?;
            Some((mission.path()?, about.modified().ok()?, about.len()))
        });
        let is_settled = std::mem::replace(&mut self.seen, stamp.clone()) == stamp;
        let path = |stamp: &Option<Stamp>| stamp.as_ref().map(|(path, ..)| path.clone());
        // A flight that was saved with an older text is not restarted just for being loaded.
        if stamp.is_some() && path(&stamp) != path(&self.read) {
            self.read = stamp;
        } else if stamp.is_some() && is_settled && self.read != stamp {
            self.read = stamp;
            if let Err(error) = engine.reload_mission() {
                engine.event("scenario-rejected", format!("{error:#}"));
            }
        }
    }
}
