//! `hardpoint plugins` and `hardpoint values`.

use std::collections::HashSet;

use anyhow::Result;
use hardpoint_engine::mission::Run;
use hardpoint_engine::plugins::{Offer, Problem, kind_of};
use hardpoint_engine::{Catalog, Model};
use hardpoint_plugin_api::description::Command;
use hardpoint_scenery::Scenario;
use serde_json::json;

use super::{Game, Setup, output};

fn kind(offer: &Offer) -> &str {
    if offer.listing.accepts.is_empty() { kind_of(&offer.listing.interface) } else { "reader" }
}

/// Data is read only when it is used, so whether it will do is found out here.
fn summary(catalog: &Catalog, offer: &Offer) -> Result<String> {
    match offer.library {
        Some(_) => Ok(offer.listing.summary.clone()),
        None => Ok(Model::create(catalog.load(offer)?)?.description.title.clone()),
    }
}

pub(super) fn plugins(setup: &Setup, game: &Game) -> Result<u8> {
    let catalog = setup.catalog(game, None)?;
    let mut refused: Vec<_> = catalog
        .entries()
        .iter()
        .filter_map(|entry| Some((&entry.path, entry.problem.clone()?)))
        .collect();
    let troubled: HashSet<_> = refused.iter().map(|(path, _)| *path).collect();
    let mut offers = Vec::new();
    for offer in catalog.offers().iter().filter(|offer| !troubled.contains(&offer.path)) {
        match summary(&catalog, offer) {
            Ok(summary) => offers.push((offer, summary)),
            Err(error) => refused.push((&offer.path, Problem::Refused(format!("{error:#}")))),
        }
    }
    if game.json {
        let plugins = offers.iter().map(|(offer, summary)| {
            json!({"id": offer.listing.id, "kind": kind(offer), "interface": offer.listing.interface,
                "version": offer.release, "file": offer.path.to_string_lossy(), "summary": summary,
                "place": format!("{:?}", offer.place).to_lowercase(),
                "hidden_by": offer.hidden_by.as_ref().map(|path| path.to_string_lossy())})
        });
        let refused = refused.iter().map(|(path, problem)| {
            json!({"file": path.to_string_lossy(), "why": problem.why(), "incomplete": matches!(problem, Problem::Incomplete(_))})
        });
        let folder = game.places.user_plugins.as_ref().map(|path| path.to_string_lossy());
        output::json(
            &json!({"plugins": Vec::from_iter(plugins), "refused": Vec::from_iter(refused), "user_folder": folder}),
        )?;
        return Ok(0);
    }
    let mut rows = vec![["id", "kind", "version", "file"].map(String::from)];
    rows.extend(offers.iter().map(|(offer, _)| {
        let hidden =
            offer.hidden_by.as_ref().map(|better| format!("  (hidden by {})", better.display()));
        let file = format!("{}{}", offer.path.display(), hidden.unwrap_or_default());
        [offer.listing.id.clone(), kind(offer).into(), offer.release.clone(), file]
    }));
    output::table(&rows)?;
    for (path, problem) in refused {
        output::text(&format!(
            "\nrefused: {}\n  {}\n",
            path.display(),
            problem.why().replace('\n', "\n  ")
        ))?;
    }
    if let Some(folder) = &game.places.user_plugins {
        output::text(&format!("\nYour plugin folder is {}\n", folder.display()))?;
    }
    Ok(0)
}

pub(super) fn values(setup: &Setup, game: &Game) -> Result<u8> {
    let mut engine = setup.engine(game, setup.start(Scenario::OpenAir)?, None)?;
    engine.add_host_commands(crate::commands());
    let (mut values, commands) = (engine.values(), engine.commands());
    values.extend(Run::ids().filter_map(Run::describe));
    if game.json {
        let values = values.iter().map(|v| json!({"name": v.name, "unit": v.unit, "writable": v.is_writable(), "help": v.help}));
        output::json(&json!({"values": Vec::from_iter(values), "commands": commands}))?;
        return Ok(0);
    }
    let mut rows = vec![["value", "unit", "writable", ""].map(String::from)];
    rows.extend(values.into_iter().map(|v| {
        [v.name.into(), v.unit.clone(), if v.is_writable() { "yes" } else { "no" }.into(), v.help]
    }));
    output::table(&rows)?;
    let needs_window = |it: &Command| crate::window::commands().any(|its| its == *it);
    let (windowed, anywhere) = commands.into_iter().partition(needs_window);
    print_commands("command", anywhere)?;
    print_commands("command, in a window only", windowed)?;
    Ok(0)
}

fn print_commands(heading: &str, commands: Vec<Command>) -> Result<()> {
    let row = |it: Command| [format!("{} {}", it.name, it.arguments), it.help];
    let mut rows = vec![[heading.into(), String::new()]];
    rows.extend(commands.into_iter().map(row));
    output::text("\n")?;
    output::table(&rows)
}
