//! From the files of a folder to an aircraft.

use hardpoint_files::{Error, Result, Text};
use hardpoint_plugin_api::prelude::{Check, Description, Source};
use hardpoint_plugin_api::sdk::SourceFile;

use crate::DataAircraft;
use crate::daveml::{self, Wiring};
use crate::model::{Assembly, Model, Output};
use crate::tables::{self, Scope};

const BUILT_IN: [(&str, &str); 2] = [
    ("f16", include_str!("../aircraft/f16/aircraft.toml")),
    ("navion", include_str!("../aircraft/navion/aircraft.toml")),
];

/// What only a file of that format holds.
const FOREIGN: [(&str, &str); 5] = [
    ("JSBSim", "<fdm_config"),
    ("JSBSim", "<FDM_CONFIG"),
    ("YASim", "<airplane"),
    ("YSFlight", "WEIGHCLN"),
    ("YSFlight", "IDENTIFY"),
];

/// The refusal of another simulator's file.
fn foreign_format(text: &Text) -> Option<Error> {
    let holds = |mark: &str| text.as_str().contains(mark);
    if holds("DAVEfunc") {
        return None;
    }
    let (format, _) = FOREIGN.iter().find(|(_, mark)| holds(mark))?;
    Some(text.error(format_args!(
        "this is a {format} aircraft, which hardpoint cannot read; it reads aircraft.toml and DAVE-ML"
    )))
}

struct Files {
    toml: Option<Text>,
    daveml: Vec<Text>,
}

impl Files {
    fn of(source: &Source) -> Result<Self> {
        let built_in = BUILT_IN.iter().find(|(id, _)| source.files.is_empty() && *id == source.id);
        if let Some((id, toml)) = built_in {
            let toml = Text::new(format!("{id}/aircraft.toml"), toml.as_bytes())?;
            return Ok(Files { toml: Some(toml), daveml: Vec::new() });
        }
        let text = |file: &SourceFile| Text::new(source.folder.join(&*file.name), file.content);
        let toml = source.file("aircraft.toml").map(text).transpose()?;
        let (mut daveml, mut foreign) = (Vec::new(), None);
        for file in &source.files {
            let name = file.name.to_lowercase();
            if ![".dml", ".xml", ".dat"].iter().any(|extension| name.ends_with(extension)) {
                continue;
            }
            // A subfolder is for spares, and editors keep hidden copies.
            let is_spare = name.contains('/') || name.starts_with('.');
            let text = text(file)?;
            if let Some(refusal) = foreign_format(&text) {
                foreign.get_or_insert(refusal);
            } else if !is_spare && (name.ends_with(".dml") || text.as_str().contains("<DAVEfunc")) {
                daveml.push(text);
            }
        }
        if toml.is_none() && daveml.is_empty() {
            let nothing = || Error::new(&source.folder, "holds no aircraft.toml and no .dml file");
            return Err(foreign.unwrap_or_else(nothing));
        }
        Ok(Files { toml, daveml })
    }
}

pub fn read(source: &Source) -> Result<(DataAircraft, Description)> {
    let (model, mut description) = assemble(source)?;
    let aircraft = DataAircraft::new(model, &mut description);
    Ok((aircraft, description))
}

fn assemble(source: &Source) -> Result<(Model, Description)> {
    let files = Files::of(source)?;
    let mut assembly = Assembly::new();
    assembly.description.title = source.id.to_string();
    let modules = files.daveml.iter().map(|text| daveml::read(text, &mut assembly));
    let wiring = Wiring::new(modules.collect::<Result<_>>()?);
    let mut scope = Scope::default();
    if let Some(text) = &files.toml {
        scope = tables::read(text, &mut assembly, wiring.variables())?;
    }
    wiring.connect(&mut assembly, |name| scope.defined(name))?;
    // A file that is named by itself gives its name to the aircraft.
    if let ([file], [_]) = (&files.daveml[..], &source.files[..])
        && file.name().file_stem().is_some_and(|stem| *stem == *source.id)
        && !source.folder.ends_with(&*source.id)
        && !assembly.outputs.contains_key(&Output::Mass)
    {
        return Err(file.error(format_args!(
            "it gives no `totalMass`, so it cannot fly alone; if it is one of an aircraft's files, \
             name their folder instead: {}",
            source.folder.display()
        )));
    }
    let whole = files.toml.as_ref().map_or(&*source.folder, Text::name);
    assembly.finish(whole)
}

pub fn check(source: &Source) -> Result<Vec<Check>> {
    let files = Files::of(source)?;
    let checks: Result<Vec<_>> = files.daveml.iter().map(daveml::check).collect();
    Ok(checks?.concat())
}
