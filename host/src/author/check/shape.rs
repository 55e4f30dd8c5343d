//! The check of what an aircraft or an object looks like.

use anyhow::{Result, ensure};
use hardpoint_engine::objects::Kind;
use hardpoint_engine::plugins::Code;
use hardpoint_engine::{Supply, ValueId};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::OBJECT;
use hardpoint_plugin_api::description::{Shape, Solid};

use super::Subject;
use super::aircraft::{airborne, if_it_starts};
use super::checks::Verdict::{self, Pass, Skip};
use crate::render::model_summary;

const SHAPELESS: Verdict = Skip("it describes no shape");

pub(super) fn shape(subject: &Subject, code: &Code) -> Result<Verdict> {
    match &*code.version.interface {
        AIRCRAFT => if_it_starts(code, |code| of_aircraft(subject, code)),
        OBJECT => of_object(code),
        _ => Ok(Skip("it is for aircraft and objects")),
    }
}

fn of_aircraft(subject: &Subject, code: &Code) -> Result<Verdict> {
    let mut world = airborne(code, 1)?;
    let description = world.model().description.clone();
    let shape = &description.shape;
    if *shape == Shape::default() {
        return Ok(SHAPELESS);
    }
    // The values of its fittings are an aircraft's too.
    world.supply(&Supply::of(&subject.as_a_flight_sees_it()))?;
    let values: Vec<_> = world.values().iter().map(|value| value.id).collect();
    let model = model_summary(world.model());
    let mut faults = Vec::from_iter(model.as_ref().err().map(|error| format!("{error:#}")));
    faults.extend(unknown_motions(shape, &values));
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(Pass(format!("{} parts, and {}", shape.parts.len(), model?)))
}

fn of_object(code: &Code) -> Result<Verdict> {
    let kind = Kind::create(code.clone())?;
    let shape = &kind.description.shape;
    if *shape == Shape::default() {
        return Ok(SHAPELESS);
    }
    let mut faults = unknown_motions(shape, kind.value_ids());
    let has_nodes = shape.parts.iter().any(|part| matches!(part.solid, Solid::Node(_)));
    if shape.model.is_some() || has_nodes {
        faults.push("only an aircraft has a folder for a glTF model; give it other solids".into());
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(Pass(format!("{} parts", shape.parts.len())))
}

/// A line for each part that moves with none of these values.
fn unknown_motions(shape: &Shape, values: &[ValueId]) -> Vec<String> {
    let mut faults = Vec::new();
    for (number, part) in (1..).zip(&shape.parts) {
        if let Some(name) = part.motion.as_ref().map(|motion| &motion.value)
            && !values.contains(&ValueId::named(name))
        {
            let nearest = did_you_mean(name, values.iter().map(|value| value.name()));
            faults.push(format!("part {number} moves with `{name}`, which it lacks{nearest}"));
        }
    }
    faults
}
