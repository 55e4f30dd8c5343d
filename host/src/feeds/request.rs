//! One line of a script.

use anyhow::{Context, Result, anyhow, bail, ensure};
use hardpoint_engine::ticks;
use hardpoint_files::did_you_mean;
use serde_json::{Map, Value};

const KEYS: [&str; 5] = ["set", "commands", "watch", "ticks", "seconds"];
/// About a year.
const MOST_TICKS: f64 = 4e9;

#[derive(Default)]
pub struct Request {
    pub sets: Vec<(String, f64)>,
    pub commands: Vec<String>,
    pub watch: Option<Vec<String>>,
    pub ticks: u64,
}

impl Request {
    pub fn parse(line: &[u8]) -> Result<Request> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let keys: Map<String, Value> = serde_json::from_slice(line.trim_ascii())
            .map_err(|error| anyhow!("the line is not a JSON object: {error}"))?;
        ensure!(
            !(keys.contains_key("ticks") && keys.contains_key("seconds")),
            "give `ticks` or `seconds`, not both"
        );
        let mut request = Request { ticks: 1, ..Request::default() };
        for (key, value) in keys {
            let count = value.as_f64().filter(|count| (0.0..MOST_TICKS).contains(count));
            match (&*key, value) {
                ("set", Value::Object(values)) => {
                    request.sets = values.into_iter().map(setting).collect::<Result<_>>()?;
                }
                ("set", _) => bail!("`set` takes an object of names and numbers"),
                ("commands", value) => request.commands = texts(&key, value)?,
                ("watch", value) => request.watch = Some(texts(&key, value)?),
                ("ticks", _) => {
                    let whole = count.filter(|count| count.fract() == 0.0);
                    request.ticks =
                        whole.context("`ticks` takes a whole number, 0 or more")? as u64;
                }
                ("seconds", _) => {
                    request.ticks = ticks(count.context("`seconds` takes a number, 0 or more")?);
                }
                _ => {
                    let (all, near) = (KEYS.join(", "), did_you_mean(&key, KEYS));
                    bail!("there is no key `{key}` (there are {all}){near}")
                }
            }
        }
        Ok(request)
    }
}

fn setting((name, value): (String, Value)) -> Result<(String, f64)> {
    let number = value.as_f64().or(value.as_bool().map(f64::from));
    let number =
        number.with_context(|| format!("`{name}` is set to {value}, which is no number"))?;
    Ok((name, number))
}

/// A list of texts, or one alone.
fn texts(key: &str, value: Value) -> Result<Vec<String>> {
    let list = if value.is_string() { Value::Array(vec![value]) } else { value };
    serde_json::from_value(list).map_err(|_| anyhow!("`{key}` takes a list of strings"))
}
