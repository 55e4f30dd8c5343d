//! `hardpoint flight-test`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hardpoint_scenery::Scenario;

use super::{Game, Setup, output};
use crate::flight_test;

#[derive(clap::Args)]
#[command(after_help = "\
--aircraft may also be a project, which is built first.
--set applies to every flight, as in --set mass/payload-kg=0.")]
pub(super) struct Options {
    #[command(flatten)]
    setup: Setup,
    /// The folder for the page of plots, flight-test-ID.html
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

pub(super) fn run(Options { setup, out }: &Options, game: &Game) -> Result<u8> {
    let setup = setup.built(game)?;
    let (catalog, start) = (setup.catalog(game, None)?, setup.start(Scenario::FreeFlight)?);
    let report = flight_test::fly(&|| catalog.model(setup.aircraft()), setup.scenery()?, &start)?;
    let page = out.join(format!("flight-test-{}.html", report.aircraft));
    std::fs::create_dir_all(out)
        .and_then(|()| std::fs::write(&page, flight_test::html(&report)))
        .with_context(|| format!("cannot write {}", page.display()))?;
    if game.json {
        let mut json = report.json();
        json["page"] = page.to_string_lossy().into();
        output::json(&json)?;
    } else {
        output::text(&format!("{report}\nThe plots are in {}\n", page.display()))?;
    }
    Ok(0)
}
