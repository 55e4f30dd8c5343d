//! The plugin author's tools: `new`, `dev`, `check`, `pack`, `install` and `uninstall`.

mod addon;
mod check;
mod contents;
pub mod dev;
pub mod install;
mod new;
mod pack;
pub mod project;
mod receipt;
mod uninstall;

use anyhow::Result;

/// Those that load no plugin into their own process.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Makes a working plugin project
    New(new::Options),
    /// Validates a library, a project, an aircraft folder or a DAVE-ML file
    Check(check::Options),
    /// Builds and checks an add-on, and makes a zip to share
    Pack(pack::Options),
    /// Adds an add-on to your plugin folder
    Install(install::Options),
    /// Takes out an add-on that `install` added
    Uninstall(uninstall::Options),
    #[command(hide = true)]
    DevBuilder(dev::BuilderOptions),
}

impl Command {
    /// Gives the exit status.
    pub fn run(&self, json: bool) -> Result<u8> {
        match self {
            Command::New(options) => new::run(options, json),
            Command::Check(options) => check::run(options, json),
            Command::Pack(options) => pack::run(options, json),
            Command::Install(options) => install::run(options, json),
            Command::Uninstall(options) => uninstall::run(options, json),
            Command::DevBuilder(options) => dev::serve(options),
        }
    }
}

/// Prints what a command did, in one form or the other.
fn report(json: bool, object: &impl serde::Serialize, words: &str) -> Result<u8> {
    use crate::cli::output;
    if json { output::json(object) } else { output::text(&format!("{words}\n")) }.map(|()| 0)
}
