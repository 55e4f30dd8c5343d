//! The author's loop and recovery, timed from outside a flight that keeps pace with the clock.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use hardpoint_engine::platform;
use hardpoint_engine::{Engine, Event};

use super::{Sheet, median};

/// A flight in progress, which ends when this is dropped.
pub(super) struct Flight {
    pub supervisor: Child,
    events: Lines<BufReader<ChildStdout>>,
}

impl Flight {
    pub fn start(sheet: &Sheet, options: &[&str]) -> Result<Self> {
        let mut command = sheet.hardpoint();
        command.args(["run", "--realtime", "--seconds", "120", "--events", "-"]).args(options);
        command.args(["--at", "0 restart"]);
        let mut supervisor = command.stderr(Stdio::null()).spawn()?;
        let events = BufReader::new(supervisor.stdout.take().context("it was piped")?).lines();
        let mut flight = Flight { supervisor, events };
        flight.wait_for("started").map(|()| flight)
    }

    pub fn wait_for(&mut self, kind: &str) -> Result<()> {
        loop {
            let line = self
                .events
                .next()
                .with_context(|| format!("the flight ended with no `{kind}`"))??;
            if serde_json::from_str::<Event>(&line)?.kind == kind {
                return Ok(());
            }
        }
    }

    /// The median time from the end of `disturb` to an event.
    fn answers_ms(
        &mut self,
        times: usize,
        kind: &str,
        mut disturb: impl FnMut(&Flight) -> Result<Instant>,
    ) -> Result<f64> {
        let mut sample = |_| {
            std::thread::sleep(Duration::from_millis(100));
            let start = disturb(self)?;
            self.wait_for(kind).map(|()| start.elapsed().as_secs_f64() * 1e3)
        };
        (0..times).map(&mut sample).collect::<Result<_>>().map(median)
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        _ = self.supervisor.kill();
        _ = self.supervisor.wait();
        // The game process holds the pipe until it has ended too.
        self.events.by_ref().for_each(drop);
    }
}

/// Writes a file again with an ending that no run has seen, so that no trial is remembered.
fn renew(path: &Path, bytes: &[u8]) -> Result<Instant> {
    let unique = format!("\n# {:?}\n", SystemTime::now());
    let beside = path.with_file_name(".next");
    fs::write(&beside, [bytes, unique.as_bytes()].concat())?;
    // As cargo does it. Renaming over the old file would make the file system flush the new.
    _ = fs::remove_file(path);
    let complete = Instant::now();
    fs::rename(beside, path)?;
    Ok(complete)
}

pub(super) fn measure(sheet: &mut Sheet) -> Result<()> {
    let folder = tempfile::tempdir_in(&sheet.game.places.run)?;
    let catalog = sheet.game.places.catalog(&[], &[]);
    for id in ["dart", Engine::DEFAULT_AIRCRAFT, "f16"] {
        let stock = catalog.aircraft(id)?.path;
        let (bytes, copy) =
            (fs::read(&stock)?, folder.path().join(stock.file_name().unwrap_or_default()));
        let mut flight = Flight::start(
            sheet,
            &["--aircraft", id, "--plugins", &folder.path().to_string_lossy()],
        )?;
        let median_ms = flight.answers_ms(21, "plugin-loaded", |_| renew(&copy, &bytes))?;
        sheet.add(&format!("{id}/library-reload-ms"), median_ms)?;
    }

    let data = folder.path().join("data");
    let made = sheet.hardpoint().args(["new", "--lang", "toml"]).arg(&data).output()?;
    ensure!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    let file = data.join("aircraft.toml");
    let (bytes, mut flight) =
        (fs::read(&file)?, Flight::start(sheet, &["--aircraft", &data.to_string_lossy()])?);
    sheet.add(
        "template/toml-reload-ms",
        flight.answers_ms(21, "plugin-loaded", |_| renew(&file, &bytes))?,
    )?;

    if platform::child_of(flight.supervisor.id()).is_some() {
        let kill = |flight: &Flight| {
            let (game, start) = (
                platform::child_of(flight.supervisor.id()).context("no game process")?,
                Instant::now(),
            );
            platform::kill(game);
            Ok(start)
        };
        sheet.add("recovery-ms", flight.answers_ms(11, "recovered", kill)?)?;
    }
    Ok(())
}
