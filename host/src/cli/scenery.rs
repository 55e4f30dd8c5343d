//! `hardpoint scenery import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use hardpoint_scenery::Scenery;
use hardpoint_scenery::import::{Report, import};
use indicatif::{ProgressBar, ProgressStyle};

use super::output;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Adds real terrain and airports to a scenery folder
    Import {
        /// SRTM tiles (.hgt, .zip, .gz) and OurAirports tables (.csv), or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The scenery folder, which is made if need be
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

pub(super) fn run(Command::Import { files, out }: &Command, json: bool) -> Result<u8> {
    let files: Vec<_> = files.iter().flat_map(within).collect();
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
    let bar = ProgressBar::new(files.len() as u64).with_style(style);
    let report = import(&files, out, |file| {
        bar.inc(u64::from(!bar.message().is_empty()));
        bar.set_message(file.display().to_string());
    });
    bar.finish_and_clear();
    let report = report?;
    report.failed.iter().for_each(|why| output::tell(&format!("error: {why}")));
    if json {
        output::json(&report)?;
    } else {
        output::text(&summary(&report))?;
        if report.airfields + report.tiles > 0 {
            let home = Scenery::open(out)?.home().ident.clone();
            output::tell(&format!(
                "To fly there: hardpoint runway --scenery {out:?} --airport {home}"
            ));
        }
    }
    Ok(u8::from(!report.failed.is_empty()))
}

/// A file, or those in a folder that could be imported.
fn within(path: &PathBuf) -> Vec<PathBuf> {
    let known = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        ["hgt", "zip", "gz", "csv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(known).collect();
    files.sort();
    if files.is_empty() { vec![path.clone()] } else { files }
}

fn summary(report: &Report) -> String {
    let imported = [
        ("terrain tiles", report.tiles),
        ("voids filled", report.voids_filled),
        ("airfields", report.airfields),
        ("runways", report.runways),
    ];
    let imported = imported.map(|(what, count)| format!("{count:8} {what}\n"));
    let skipped =
        report.skipped.iter().map(|(why, count)| format!("{count:8} rows skipped: {why}\n"));
    imported.into_iter().chain(skipped).collect()
}
