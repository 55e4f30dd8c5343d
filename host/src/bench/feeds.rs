//! How fast a script can fly, waiting for each reply before it sends the next line.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Sheet, median};

const STEPS: u32 = 2_000;
const WATCH: &[u8] = b"{\"watch\": [\"position/altitude-m\", \"attitude/roll-deg\", \
    \"attitude/pitch-deg\", \"attitude/heading-deg\", \"air/true-speed-mps\", \"air/load-g\"]}\n";
const STEP: &[u8] = b"{\"set\": {\"controls/roll\": 0, \"controls/throttle\": 0.7}}\n";

pub(super) fn measure(sheet: &mut Sheet) -> Result<()> {
    let mut command = sheet.hardpoint();
    command.args(["run", "--stdio", "--set", "position/altitude-m=3000"]).stdin(Stdio::piped());
    let mut flight = command.spawn()?;
    let (mut input, output) = flight.stdin.take().zip(flight.stdout.take()).context("no pipes")?;
    let (mut output, mut reply) = (BufReader::new(output), String::new());
    let mut ask = |line: &[u8]| {
        input.write_all(line)?;
        reply.clear();
        output.read_line(&mut reply)?;
        ensure!(reply.contains("\"errors\":[]"), "the flight replied `{reply}`");
        Ok(())
    };
    // The greeting comes unasked.
    ask(b"")?;
    ask(WATCH)?;
    let steps_per_s = |_| {
        let start = Instant::now();
        (0..STEPS).try_for_each(|_| ask(STEP))?;
        Ok(f64::from(STEPS) / start.elapsed().as_secs_f64())
    };
    let samples = (0..9).map(steps_per_s).collect::<Result<_>>()?;
    drop(input);
    flight.wait()?;
    sheet.add("stdio/steps-per-s", median(samples))
}
