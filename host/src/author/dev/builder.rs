//! The process that builds. It leads a process group, so that it can end all that it has started.

use std::io;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use hardpoint_engine::platform;

use super::sources::Sources;
use super::{BUILD_FAILED, News, handling};
use crate::author::project::{BuildFailed, Project};
use crate::cli::output;

#[derive(clap::Args)]
pub struct BuilderOptions {
    dir: PathBuf,
    /// A folder for its own files.
    scratch: PathBuf,
    /// The flight's other plugin folders.
    plugins: Vec<PathBuf>,
}

pub fn serve(BuilderOptions { dir, scratch, plugins }: &BuilderOptions) -> Result<u8> {
    platform::lead_group();
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        platform::end_group()
    });
    let project = Project::open(dir)?;
    let tester = handling::spawn(scratch.clone(), plugins.clone());
    let mut sources = Sources::of(&project);
    let mut raced = false;
    loop {
        let start = Instant::now();
        let built = if raced { project.build_again() } else { project.build() };
        raced = sources.have_changed();
        match built {
            Ok(built) => {
                let took = project.tool.map(|_| start.elapsed());
                output::json(&News::Ready(built.path.clone(), took))?;
                sources.add(built.crates);
                _ = tester.send(built.path);
            }
            // It may have read a file that was half saved.
            Err(_) if raced => {}
            Err(error) => {
                let text = error.downcast().map(|BuildFailed(text)| text).unwrap_or_else(|error| {
                    output::tell(&format!("error: {error:#}"));
                    format!("{error:#}")
                });
                output::json(&News::Event(BUILD_FAILED.into(), text))?;
            }
        }
        if !raced {
            sources.wait_for_a_change();
        }
    }
}
