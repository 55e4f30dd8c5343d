//! The frontend of a flight with no window: views, and screenshots of them.

use std::path::Path;

use anyhow::{Context, Result};
use hardpoint_engine::Engine;
use hardpoint_plugin_api::description::Command;

use super::Frontend;
use crate::render::{Renderer, Views};

/// With no `--size`.
pub const USUAL_SIZE: [u32; 2] = [1280, 720];

/// Those of the views, and `screenshot`.
pub fn picture_commands() -> impl Iterator<Item = Command> {
    let all =
        Views::COMMANDS.iter().chain(&[("screenshot", "FILE", "Saves the picture as a PNG file")]);
    all.map(|(name, arguments, help)| Command::new(name, arguments, help))
}

/// It opens a graphics device only when it first needs one.
pub struct Photographer {
    pub views: Views,
    pub size: [u32; 2],
    /// A window puts its own here.
    pub renderer: Option<Renderer>,
}

impl Photographer {
    pub fn new(engine: &mut Engine, size: Option<[u32; 2]>) -> Self {
        engine.add_host_commands(picture_commands());
        Photographer { views: Views::default(), size: size.unwrap_or(USUAL_SIZE), renderer: None }
    }

    fn renderer(renderer: &mut Option<Renderer>) -> Result<&mut Renderer> {
        let opened = renderer.take().map_or_else(Renderer::offscreen, Ok)?;
        Ok(renderer.insert(opened))
    }

    pub fn screenshot(&mut self, engine: &mut Engine, path: &Path) -> Result<()> {
        Self::renderer(&mut self.renderer)?.picture(engine, &mut self.views, self.size)?.save(path)
    }
}

impl Frontend for Photographer {
    fn command(&mut self, engine: &mut Engine, line: &str) -> Result<bool> {
        let (name, argument) = super::line::split(line);
        match name {
            "screenshot" => {
                let file = super::line::path(argument);
                self.screenshot(
                    engine,
                    file.context("`screenshot` takes the name of a PNG file")?,
                )?;
            }
            // With a device the swap is a real one, so a driver that will not start is found out.
            "graphics" => {
                let Ok(renderer) = Self::renderer(&mut self.renderer) else { return Ok(false) };
                renderer.update_driver(engine)?;
                engine.command(line)?;
                renderer.update_driver(engine)?;
            }
            "ride" if let Err(refusal) = engine.check_command("ride") => return Err(refusal),
            "ride" => self.views.ride(engine.world(), argument)?,
            _ if Views::COMMANDS.iter().any(|command| command.0 == name) => {
                self.views.learn_pages(engine.catalog());
                self.views.command(line)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
