//! What outlives the game process: the settings, and a memo for the process that follows a crash.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use hardpoint_engine::{Engine, Role};
use hardpoint_files::{did_you_mean, nearest};
use serde::{Deserialize, Serialize};

use super::Desk;
use super::desk::Showing;
use crate::render::Views;
use crate::session::Session;
use crate::settings::SettingsFile;

/// A slider that is being dragged is not saved more often than this.
const PERIOD: Duration = Duration::from_millis(500);

/// How the window was.
#[derive(Default, Serialize, Deserialize)]
pub struct Memo {
    pub views: Views,
    pub showing: Showing,
    pub crash: String,
    pub size: [u32; 2],
    pub position: Option<[i32; 2]>,
    /// The time and the speed of a recording that was being watched.
    pub watched: Option<[f64; 2]>,
}

impl Memo {
    pub fn left_in(session: &Session) -> Option<Memo> {
        serde_json::from_str(&session.memo()?).ok()
    }
}

pub struct Keeper {
    file: SettingsFile,
    /// Plugins' settings as they were last seen. Only what the player changes is saved.
    values: BTreeMap<&'static str, f64>,
    /// Those that the command line has set, which the file must not override.
    given: Vec<String>,
    /// Those in the file that the player has been told are of no use.
    skipped: BTreeSet<String>,
    memo: String,
    due: Instant,
}

impl Keeper {
    pub fn new(file: SettingsFile, given: Vec<String>) -> Self {
        Keeper {
            file,
            values: BTreeMap::new(),
            given,
            skipped: BTreeSet::new(),
            memo: String::new(),
            due: Instant::now(),
        }
    }

    /// Call it once a frame.
    pub fn keep(&mut self, desk: &mut Desk, position: Option<[i32; 2]>) {
        let game = &desk.game;
        let (views, crash) = (game.camera.views.clone(), game.crash.clone());
        // In tenths of a second, so that the memo is not written at every frame.
        let watched = game.replay.as_ref().map(|it| [(10.0 * it.time_s).floor() / 10.0, it.speed]);
        let (showing, size) = (desk.showing, game.camera.size);
        let memo = Memo { views, showing, crash, size, position, watched };
        let memo = serde_json::to_string(&memo).unwrap_or_default();
        if memo != self.memo {
            game.session.leave_memo(&memo);
            self.memo = memo;
        }
        if Instant::now() >= self.due {
            self.save(desk);
        }
    }

    /// Gives each plugin that has just started its saved settings, and saves what has changed.
    pub fn save(&mut self, desk: &mut Desk) {
        self.due = Instant::now() + PERIOD;
        let Desk { game, settings, .. } = desk;
        for info in game.engine().values().into_iter().filter(|info| info.role == Role::Setting) {
            let name = info.name;
            match (self.values.get(name), settings.values.get(name)) {
                (None, Some(saved)) if !self.given.iter().any(|it| it == name) => {
                    if let Err(error) = game.session.engine.set(info.id, *saved) {
                        game.complain(self.skipping(name, &format!("{error:#}")));
                    }
                }
                (Some(seen), _) if *seen != game.value(name) => {
                    settings.values.insert(name.into(), game.value(name));
                }
                _ => {}
            }
            self.values.insert(name, game.value(name));
        }
        for name in settings.values.keys().filter(|name| !self.values.contains_key(name.as_str())) {
            if is_mistaken(name, &self.values, game.engine()) && self.skipped.insert(name.clone()) {
                let hint = did_you_mean(name, self.values.keys());
                game.complain(self.skipping(name, &format!("no plugin has this setting{hint}")));
            }
        }
        settings.window.stereo = game.camera.views.stereo;
        if game.camera.views.layout_name() != Views::default().layout_name()
            || !settings.window.layout.is_empty()
        {
            settings.window.layout = game.camera.views.layout_name().into();
        }
        if let Err(error) = self.file.save(settings) {
            game.complain(format!("The settings are not saved: {error:#}"));
        }
    }

    fn skipping(&self, name: &str, cause: &str) -> String {
        format!("{}: `{name}` under [values] is skipped: {cause}", self.file.path().display())
    }
}

/// A name that is no setting now may be that of a plugin which is not in use, or not installed.
fn is_mistaken(name: &str, settings: &BTreeMap<&'static str, f64>, engine: &Engine) -> bool {
    fn owner(name: &str) -> &str {
        name.split_once('/').map_or(name, |(owner, _)| owner)
    }
    let is_installed = engine.catalog().offers().iter().any(|it| it.listing.id == owner(name));
    match nearest(owner(name), settings.keys().map(|setting| owner(setting))) {
        Some(near) => near == owner(name) || !is_installed,
        None => !engine.value(name).is_nan(),
    }
}
