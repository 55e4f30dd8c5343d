//! A recording as Tacview's ACMI 2.2 text.

use std::io::Write;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use hardpoint_engine::recording::{Cast, Recording, kind};
use hardpoint_engine::{Event, TICK_S, ValueId};

/// ACMI's properties, and the values that they come from.
const PROPERTIES: [(&str, &str); 11] = [
    ("AGL", "position/height-m"),
    ("TAS", "air/true-speed-mps"),
    ("CAS", "air/calibrated-speed-mps"),
    ("Mach", "air/mach"),
    ("AOA", "air/alpha-deg"),
    ("AOS", "air/beta-deg"),
    ("Throttle", "controls/throttle"),
    ("LandingGear", "gear/extension"),
    ("Flaps", "flaps/extension"),
    ("AirBrakes", "controls/speed-brake"),
    ("Health", "state/health"),
];

/// The format has no escape for a bar or a backslash, and not every reader takes an escaped line end.
fn text(text: &str) -> String {
    text.replace(['|', '\\'], "/").replace(char::is_control, " ").replace(',', "\\,")
}

/// A number to so many decimals. JSON's printer is several times quicker than `format!`.
fn put(out: &mut impl Write, before: &str, number: f64, decimals: i32) -> Result<()> {
    let scale = 10f64.powi(decimals);
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, &((number * scale).round() / scale + 0.0))?)
}

pub fn export(recording: &Recording, out: &mut impl Write) -> Result<()> {
    // Past the year 9999 a time has no such form.
    let made =
        SystemTime::UNIX_EPOCH + Duration::from_secs(recording.heading.unix_s.min(250_000_000_000));
    writeln!(out, "FileType=text/acmi/tacview\nFileVersion=2.2")?;
    writeln!(
        out,
        "0,ReferenceTime={}\n0,DataSource=hardpoint",
        humantime::format_rfc3339_seconds(made)
    )?;
    let (mut cast, mut columns, mut frame) = (None::<Cast>, Vec::new(), None);
    // What each aircraft's properties were last given as; only changes are written.
    let mut written: Vec<Option<[f64; PROPERTIES.len()]>> = Vec::new();
    for chunk in recording
        .chunks
        .iter()
        .filter(|chunk| [kind::CAST, kind::TRACK, kind::EVENT].contains(&chunk.kind))
    {
        if frame.replace(chunk.tick) != Some(chunk.tick) {
            put(out, "#", chunk.tick as f64 * TICK_S, 4)?;
            writeln!(out)?;
        }
        match (chunk.kind, &cast) {
            (kind::CAST, _) => {
                let new = &*cast.insert(recording.read(chunk)?);
                let column = |name| new.columns.iter().position(|&id| id == ValueId::named(name));
                columns = PROPERTIES
                    .iter()
                    .map(|(property, name)| (format!(",{property}="), column(name)))
                    .collect();
                written.fill(None);
            }
            (kind::TRACK, Some(cast)) => {
                let fixes = recording.track(chunk, cast)?.fixes;
                for gone in fixes.len()..written.len() {
                    writeln!(out, "0,Event=LeftArea|{0:x}|\n-{0:x}", gone + 1)?;
                }
                written.resize(fixes.len(), None);
                for (number, (fix, written)) in fixes.iter().zip(&mut written).enumerate() {
                    let pose = fix.body.pose();
                    write!(out, "{:x}", number + 1)?;
                    put(out, ",T=", pose.place.longitude_rad.to_degrees(), 7)?;
                    put(out, "|", pose.place.latitude_rad.to_degrees(), 7)?;
                    let [roll, pitch, heading] = pose.euler_rad.to_array().map(f64::to_degrees);
                    for number in [pose.place.altitude_m, roll, pitch, heading.rem_euclid(360.0)] {
                        put(out, "|", number, 2)?;
                    }
                    if written.is_none() {
                        write!(
                            out,
                            ",Type=Air+FixedWing,Name={},Color=Blue",
                            text(&cast.version.id)
                        )?;
                    }
                    for ((label, column), last) in
                        columns.iter().zip(written.get_or_insert([f64::NAN; _]))
                    {
                        let value = column.map_or(f64::NAN, |column| {
                            (fix.values[column] * 100.0).round() / 100.0
                        });
                        if value.is_finite() && std::mem::replace(last, value) != value {
                            put(out, label, value, 2)?;
                        }
                    }
                    writeln!(out)?;
                }
            }
            (kind::EVENT, Some(_)) => {
                let Event { kind, detail, .. } = recording.read(chunk)?;
                let known =
                    [("took-off", "TakenOff"), ("landed", "Landed"), ("crashed", "Destroyed")];
                let name = known
                    .iter()
                    .find(|(ours, _)| *ours == kind)
                    .map_or("Message", |(_, theirs)| theirs);
                writeln!(out, "0,Event={name}|1|{}", text(&format!("{kind}: {detail}")))?;
            }
            _ => {}
        }
    }
    Ok(out.flush()?)
}
