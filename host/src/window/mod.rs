//! `hardpoint fly`: the world in a window.

mod app;
mod clipboard;
mod clock;
mod desk;
mod events;
mod game;
mod installer;
mod keeper;
mod news;
mod orders;
mod peripherals;
mod replay;
mod screen;
mod sortie;

use anyhow::{Result, anyhow};
pub use clock::FrameTime;
pub use desk::Desk;
use game::Game;
use hardpoint_engine::plugins::linker;
use hardpoint_plugin_api::abi::sound::SOUND;
use installer::Installer;
use keeper::{Keeper, Memo};
pub use orders::commands;
pub use replay::Replay;
pub use sortie::Card;
use winit::event_loop::EventLoop;

use crate::cli::{self, FlightOptions};
use crate::input::Cockpit;
use crate::session::Session;
use crate::settings::{FlightSettings, SettingsFile};
use crate::sound;

/// Flies until the player quits or `--seconds` are up, and gives the exit status.
pub fn fly(options: &FlightOptions, game: &cli::Game) -> Result<u8> {
    let instead = "`hardpoint run` flies the same world without one, and takes --screenshot";
    show(connect(instead)?, options, game, None)
}

/// Shows a recording until the player quits, and gives the exit status.
pub fn watch(replay: Replay, options: &FlightOptions, game: &cli::Game) -> Result<u8> {
    let instead = "--acmi exports the recording, and --verify flies it again";
    show(connect(instead)?, options, game, Some(replay))
}

/// It comes before the session, so that with no display no output file is touched.
pub(crate) fn connect(instead: &str) -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|error| {
        // winit begins with the place in its own source.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause);
        anyhow!("there is no display to open a window on: {cause}\n{instead}")
    })
}

pub(crate) fn show(
    events: EventLoop<()>,
    options: &FlightOptions,
    game: &cli::Game,
    replay: Option<Replay>,
) -> Result<u8> {
    linker::export_service(SOUND, &sound::service::TABLE);
    let session = Session::open(options, game)?;
    let memo = Memo::left_in(&session);
    let (mut desk, mut keeper) = set_up(session, options, Installer::new(game.places.clone()));
    desk.game.replay = replay;
    let (size, position) = match memo {
        Some(Memo { views, showing, crash, size, position, watched }) => {
            // With no place in the recording, the player had taken the controls.
            desk.game.replay = (desk.game.replay.zip(watched)).map(|(mut replay, watched)| {
                [replay.time_s, replay.speed] = watched;
                replay
            });
            (desk.game.camera.views, desk.showing, desk.game.crash) = (views, showing, crash);
            (Some(size), position)
        }
        None => {
            begin(&mut desk, options);
            (options.size, None)
        }
    };
    keeper.save(&mut desk);
    let placing = app::Placing { size, position, max_fps: options.max_fps };
    let mut app = app::App::new(desk, keeper, placing);
    events.run_app(&mut app)?;
    app.finish(options, game.json)
}

fn set_up(session: Session, options: &FlightOptions, installer: Installer) -> (Desk, Keeper) {
    let folder = dirs::config_dir().unwrap_or_else(std::env::temp_dir);
    let settings_path = folder.join("hardpoint").join("settings.toml");
    let (file, settings, problems) = SettingsFile::open(&settings_path);
    let mut game = Game::new(session);
    game.script = options.at.iter().map(|at| at.line.clone()).collect();
    problems.into_iter().for_each(|problem| game.complain(problem));
    game.camera.views.options = settings.view.clone();
    let desk = Desk::new(game, settings, settings_path, installer);
    let given = options.setup.sets.iter().map(|(name, _)| name.clone()).collect();
    (desk, Keeper::new(file, given))
}

/// Applies the settings that the command line leaves open, and shows the start screen if it names
/// no flight.
fn begin(desk: &mut Desk, options: &FlightOptions) {
    let window = desk.settings.window.clone();
    desk.game.camera.views.stereo = window.stereo;
    if !window.layout.is_empty() {
        desk.game.run(&format!("layout {}", window.layout));
    }
    if options.graphics.is_none() && !window.graphics.is_empty() {
        let chosen = desk.game.session.engine.prefer_graphics(&window.graphics);
        desk.game.report(chosen);
    }
    if let Some(replay) = &desk.game.replay {
        return desk.game.run(&format!("view {}", replay.first_view));
    }
    let FlightOptions { scenario, setup, inputs, at, seconds, .. } = options;
    let named = [scenario, &setup.aircraft, &setup.airport].iter().any(|name| name.is_some());
    let scripted =
        inputs.is_some() || seconds.is_some() || !at.is_empty() || !setup.sets.is_empty();
    if named
        || scripted
        || options.feeds.stdio
        || options.net.is_asked_for()
        || desk.game.session.resumed
    {
        return desk.take_off();
    }
    (desk.showing.menu, desk.showing.start) = (true, true);
    desk.game.run("view orbit");
    let saved = desk.settings.flight.clone();
    if saved != FlightSettings::default() {
        let usual = std::mem::replace(&mut desk.plan, saved);
        let plan = &mut desk.plan;
        for (name, usual) in
            [(&mut plan.aircraft, usual.aircraft), (&mut plan.scenario, usual.scenario)]
        {
            if name.is_empty() {
                *name = usual;
            }
        }
        desk.game.begin(&desk.plan);
        desk.plan_the_present_flight();
    }
    desk.run("tune hello");
}
