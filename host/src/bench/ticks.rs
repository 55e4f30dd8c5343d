//! What ticks cost, by `hardpoint run`'s own report.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hardpoint_engine::platform::{child_of, peak_memory_kb};
use serde_json::Value;

use super::reloads::Flight;
use super::{Sheet, median};

fn label(aircraft: &str) -> String {
    Path::new(aircraft).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn report(sheet: &Sheet, aircraft: &str, count: u32, seconds: f64) -> Result<Value> {
    let mut command = sheet.hardpoint();
    // Above the mountains, so that it is still flying at the end.
    command.args(["run", "--json", "--aircraft", aircraft, "--set", "position/altitude-m=3000"]);
    let output = command
        .args(["--count", &count.to_string(), "--seconds", &seconds.to_string()])
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    let report: Value = serde_json::from_slice(&output.stdout)?;
    ensure!(
        report["values"]["state/crashed"] == 0.0,
        "{aircraft} crashed, so its time would mean nothing"
    );
    Ok(report)
}

pub(super) fn ticks(sheet: &mut Sheet, aircraft: &str) -> Result<()> {
    let name = label(aircraft);
    for (count, seconds, runs) in [(1, 120.0, 21), (1_000, 10.0, 5), (10_000, 2.0, 3)] {
        let step_ns = |_| {
            let report = report(sheet, aircraft, count, seconds)?;
            let (wall_s, ticks) =
                report["wall_s"].as_f64().zip(report["ticks"].as_f64()).context("no report")?;
            Ok(1e9 * wall_s / ticks / f64::from(count))
        };
        let samples = (0..runs).map(step_ns).collect::<Result<_>>()?;
        sheet.add(&format!("{name}/{count}/step-ns"), median(samples))?;
    }
    let memory_kb = |count: &str| -> Result<_> {
        // Long enough for the flight recorder to fill.
        let mut flight = Flight::start(
            sheet,
            &["--aircraft", aircraft, "--count", count, "--at", "10 rewind 0"],
        )?;
        flight.wait_for("rewound")?;
        Ok(child_of(flight.supervisor.id()).and_then(peak_memory_kb))
    };
    match memory_kb("10000")? {
        Some(memory_kb) => sheet.add(&format!("{name}/10000/each-kb"), memory_kb / 10_000.0),
        None => Ok(()),
    }
}

/// The whole life of a run of one tick, which is longer than the time to its first tick.
pub(super) fn start(sheet: &mut Sheet, aircraft: &str) -> Result<()> {
    let run_ms = |_| {
        let start = Instant::now();
        report(sheet, aircraft, 1, hardpoint_engine::TICK_S)
            .map(|_| start.elapsed().as_secs_f64() * 1e3)
    };
    let samples = (0..21).map(run_ms).collect::<Result<_>>()?;
    sheet.add(&format!("{}/start-to-exit-ms", label(aircraft)), median(samples))
}
