//! Reading `settings.toml` one entry at a time, and saving only what has changed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardpoint_engine::plugins::Store;
use hardpoint_files::Text;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use toml_edit::{Document, DocumentMut, InlineTable, Item, Key, Table, TableLike};

use super::Settings;

const VERSION: i64 = 1;
const NEW_FILE: &str = "\
# hardpoint's settings. Edit them freely: the menus change only the lines that they must.
version = 1
";

/// The file, and what it is known to hold.
pub struct SettingsFile {
    path: PathBuf,
    stored: Settings,
}

impl SettingsFile {
    /// The settings, and a message for each thing in the file that could not be used.
    pub fn open(path: &Path) -> (SettingsFile, Settings, Vec<String>) {
        let (settings, problems) = match parse(path) {
            Ok((text, document)) => {
                let mut reader = Reader { text, problems: Vec::new() };
                let entries = reader.usable(document.as_table(), &mut Vec::new());
                (Settings::deserialize(Value::Object(entries)).unwrap_or_default(), reader.problems)
            }
            Err(error) => {
                let now = "The default settings apply, and the file is left as it is.";
                (Settings::default(), vec![format!("{error}\n{now}")])
            }
        };
        (SettingsFile { path: path.into(), stored: settings.clone() }, settings, problems)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes what has changed since the last call. The file is read again first, so that edits made
    /// meanwhile, by hand or by another instance, are kept; a damaged one is never replaced.
    pub fn save(&mut self, settings: &Settings) -> Result<()> {
        if *settings == self.stored {
            return Ok(());
        }
        let before = serde_json::to_value(std::mem::replace(&mut self.stored, settings.clone()))?;
        let mut document: DocumentMut = parse(&self.path)?.1.into_mut();
        document.entry("version").or_insert(toml_edit::value(VERSION));
        apply(document.as_table_mut(), &before, &serde_json::to_value(settings)?, false);
        replace(&self.path, &document.to_string())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn replace(path: &Path, text: &str) -> Result<()> {
    // People link their settings into a folder of their own; the link must stay one.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().context("it has no folder")?;
    std::fs::create_dir_all(folder)?;
    Ok(Store::write_durably(&path, text.as_bytes())?)
}

fn parse(path: &Path) -> hardpoint_files::Result<(Text, Document<String>)> {
    let text = if path.exists() { Text::read(path) } else { Text::new(path, NEW_FILE.as_bytes()) }?;
    // For the limits and the messages that every TOML file has.
    text.toml::<serde::de::IgnoredAny>()?;
    let document = Document::parse(text.as_str().to_owned())
        .map_err(|error| text.error_at(start(error.span()), error.message().trim()))?;
    if let Some(version) = document.get("version")
        && version.as_value().map(to_json) != Some(json!(VERSION))
    {
        let cause = format!("this hardpoint reads only settings that say `version = {VERSION}`");
        return Err(text.error_at(start(version.span()), cause));
    }
    Ok((text, document))
}

fn start(span: Option<Range<usize>>) -> usize {
    span.map_or(0, |span| span.start)
}

struct Reader {
    text: Text,
    problems: Vec<String>,
}

impl Reader {
    /// The entries of a table that `Settings` takes. One bad line costs only itself.
    fn usable(&mut self, table: &dyn TableLike, keys: &mut Vec<String>) -> Map<String, Value> {
        let mut entries = Map::new();
        for (key, item) in table.iter() {
            if keys.is_empty() && key == "version" {
                continue;
            }
            keys.push(key.into());
            // A table's entries are judged one by one, so it is first tried empty.
            let whole = (!item.is_table_like()).then(|| item.clone().into_value().ok()).flatten();
            let value = whole.as_ref().map_or(json!({}), to_json);
            match (accepted(keys, value), item.as_table_like()) {
                (Ok(_), Some(inner)) => {
                    entries.insert(key.into(), self.usable(inner, keys).into());
                }
                (Ok(value), None) => {
                    entries.insert(key.into(), value);
                }
                (Err(error), _) => {
                    let offset = start(table.key(key).and_then(Key::span));
                    let cause = hardpoint_files::reword(&error.to_string());
                    let cause = format!("`{}` is skipped: {cause}", keys.join("."));
                    self.problems.push(self.text.error_at(offset, cause).to_string());
                }
            }
            keys.pop();
        }
        entries
    }
}

/// The value as `Settings` takes it under these keys. A choice may be in any letter case.
fn accepted(keys: &[String], value: Value) -> serde_json::Result<Value> {
    let tried = |value: Value| {
        let alone = keys.iter().rev().fold(value.clone(), |inner, key| json!({ key: inner }));
        Settings::deserialize(alone).map(|_| value)
    };
    let lower = value.as_str().map(str::to_lowercase);
    tried(value).or_else(|error| lower.and_then(|lower| tried(lower.into()).ok()).ok_or(error))
}

fn to_json(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => json!(text.value()),
        toml_edit::Value::Integer(number) => json!(number.value()),
        // `60.0` must do where a whole number is wanted.
        toml_edit::Value::Float(number) if number.value().fract() == 0.0 => {
            json!(*number.value() as i64)
        }
        toml_edit::Value::Float(number) => json!(number.value()),
        toml_edit::Value::Boolean(flag) => json!(flag.value()),
        toml_edit::Value::Datetime(time) => json!(time.value().to_string()),
        toml_edit::Value::Array(items) => items.iter().map(to_json).collect(),
        toml_edit::Value::InlineTable(table) => {
            table.iter().map(|(key, it)| (key, to_json(it))).collect()
        }
    }
}

fn toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into)
        }
        Value::Array(items) => {
            let lines = items.iter().map(|item| toml(item).decorated("\n  ", ""));
            let mut array: toml_edit::Array = lines.collect();
            array.set_trailing_comma(true);
            array.set_trailing("\n");
            array.into()
        }
        Value::Object(table) => table.iter().map(|(key, it)| (key, toml(it))).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// Makes the changes from `before` to `after` in `table`, and touches nothing else.
fn apply(table: &mut dyn TableLike, before: &Value, after: &Value, inline: bool) {
    let (Some(after), before) = (after.as_object(), before.as_object()) else { return };
    // A key such as `shift+b` was read as `Shift+B`.
    let spelling = |table: &dyn TableLike, key: &str| {
        let same = |written: &&str| match (written.parse::<crate::input::Chord>(), key.parse()) {
            (Ok(written), Ok(key)) => written == key,
            _ => false,
        };
        let written = table.iter().map(|(written, _)| written).find(same);
        if table.contains_key(key) { key } else { written.unwrap_or(key) }.to_owned()
    };
    for gone in before.into_iter().flat_map(Map::keys).filter(|key| !after.contains_key(*key)) {
        table.remove(&spelling(table, gone));
    }
    for (key, value) in after {
        let old = before.and_then(|before| before.get(key)).unwrap_or(&Value::Null);
        if old == value || (old.is_null() && value.as_object().is_some_and(Map::is_empty)) {
            continue;
        }
        let item = table.entry(&spelling(table, key)).or_insert(Item::None);
        if !value.is_object() {
            let mut new = toml(value);
            if let Some(written) = item.as_value() {
                *new.decor_mut() = written.decor().clone();
            }
            *item = new.into();
            continue;
        }
        if !item.is_table_like() {
            let mut section = Table::new();
            section.set_implicit(true);
            *item = if inline { toml_edit::value(InlineTable::new()) } else { section.into() };
        }
        let inline = item.is_inline_table();
        if let Some(inner) = item.as_table_like_mut() {
            apply(inner, old, value, inline);
        }
    }
}
