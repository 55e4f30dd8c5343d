//! A model's JSON, and the files and buffers that it names.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use gltf::json::validation::Checked;
use gltf::{Document, Glb, Semantic};
use hardpoint_engine::plugins::Folder;
use hardpoint_files::{Text, did_you_mean};
use serde_json::{Value, json};

/// The second words of the names of extensions that leave the geometry as it is.
const LOOKS: [&str; 5] = ["texture", "materials", "technique", "techniques", "lights"];
const TOO_OLD: &str = "it is glTF 1.0; export it as glTF 2.0";

pub struct Source<'a> {
    pub folder: &'a Folder,
    /// The model's own folder within that, with its last slash.
    within: &'a str,
    pub document: Document,
    /// Its materials, textures, images and samplers. The library knows none of their extensions.
    pub looks: Value,
    pub buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Source<'a> {
    pub fn open(name: &'a str, folder: &'a Folder) -> Result<Self> {
        ensure!(
            has_extension(name, "glb") || has_extension(name, "gltf"),
            "it is not a .glb or .gltf file; export it as glTF 2.0"
        );
        let bytes = find(name, folder)?;
        let (json, mut blob) = match bytes.strip_prefix(b"glTF") {
            Some([1, 0, 0, 0, ..]) => bail!(TOO_OLD),
            Some(_) => Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(broken)?,
            None => (bytes.into(), None),
        };
        let (document, looks) = parse(Text::new(name, &json)?.as_str())?;
        let within = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let mut source = Source { folder, within, document, looks, buffers: Vec::new() };
        let buffer = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => Ok(blob.take().unwrap_or_default()),
            gltf::buffer::Source::Uri(uri) => {
                ensure!(
                    is_data(uri) || has_extension(uri, "bin"),
                    "its buffer `{uri}` is not a .bin file; export it as one .glb"
                );
                source.fetch(uri, folder)
            }
        };
        source.buffers = source.document.buffers().map(buffer).collect::<Result<_>>()?;
        Ok(source)
    }

    /// What a URI holds, or the file of a folder that it names.
    pub fn fetch<'f>(&self, uri: &str, folder: &'f Folder) -> Result<Cow<'f, [u8]>> {
        if is_data(uri) {
            let (_, data) = uri.split_once(',').unwrap_or_default();
            let bytes = base64::prelude::BASE64_STANDARD.decode(data);
            return Ok(bytes.context("the data within it are damaged")?.into());
        }
        let file = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        find(&format!("{}{file}", self.within), folder).map(Cow::from)
    }

    pub fn buffer(&self, buffer: gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
    }
}

pub fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}

pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}

/// As Windows would find it: in any letter case, with either slash.
fn find<'f>(name: &str, folder: &'f Folder) -> Result<&'f [u8]> {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "." => {}
            ".." => ensure!(parts.pop().is_some(), "`{name}` is outside the aircraft's folder"),
            _ => parts.push(part),
        }
    }
    let (wanted, files) = (parts.join("/"), &folder.files);
    let is_alike = |(name, _): &(&String, _)| name.to_lowercase() == wanted.to_lowercase();
    let found = files.get_key_value(&wanted).or_else(|| files.iter().find(is_alike));
    let (_, content) = found.with_context(|| {
        let hint = did_you_mean(&wanted, files.keys().map(String::as_str));
        format!("the aircraft's folder has no `{name}`{hint}")
    })?;
    Ok(content)
}

fn broken(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("it is not a whole glTF 2.0 file: {error}")
}

/// The library refuses much that exporters write, so it is shown only what it needs.
fn parse(text: &str) -> Result<(Document, Value)> {
    let mut json = Value::Object(serde_json::from_str(text).map_err(broken)?);
    // Only the first version of the format keeps its meshes by name.
    ensure!(!json["meshes"].is_object(), TOO_OLD);
    make_integers(&mut json);
    let mut looks = json!({});
    for part in ["materials", "textures", "images", "samplers"] {
        looks[part] = std::mem::replace(&mut json[part], json!([]));
    }
    json["materials"] = vec![json!({}); looks["materials"].as_array().map_or(0, Vec::len)].into();
    json["animations"] = json!([]);
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }

    let mut root: gltf::json::Root = serde_json::from_value(json).map_err(broken)?;
    for name in std::mem::take(&mut root.extensions_required) {
        let is_for_looks = name.split('_').nth(1).is_some_and(|topic| LOOKS.contains(&topic));
        ensure!(
            is_for_looks,
            "it needs the extension {name}; export it without that, and with no compression"
        );
    }
    for accessor in &mut root.accessors {
        // Some exporters leave out these bounds, which are not used here.
        (accessor.min, accessor.max) = (Some(json!([0, 0, 0])), Some(json!([0, 0, 0])));
    }
    for mesh in &mut root.meshes {
        mesh.primitives.retain_mut(|primitive| {
            // Such as a modeller's own, whose names begin with an underscore.
            primitive.attributes.retain(|name, _| *name != Checked::Invalid);
            primitive.attributes.contains_key(&Checked::Valid(Semantic::Positions))
        });
    }
    Ok((Document::from_json(root).map_err(broken)?, looks))
}

/// The format lets an integer be written as `1.0`, and the library does not.
fn make_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(entries) => entries.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = json.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *json = (whole as u32).into();
            }
        }
    }
}
