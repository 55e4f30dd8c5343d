//! The check of the `{COMMAND}`s in a scenario's briefing and hints.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use hardpoint_engine::Engine;
use hardpoint_files::{did_you_mean, nearest};
use hardpoint_scenery::Mission;
use hardpoint_scenery::mission::prose;

use crate::input::{ACTIONS, Chord, key_map};
use crate::settings::Settings;

const EXAMPLE: &str = "braces hold a command and show its key, as in {hold trigger 1}";

/// The commands that the page of controls offers keys for.
fn actions() -> impl Iterator<Item = &'static str> {
    ACTIONS.iter().flat_map(|(_, actions)| *actions).map(|(_, line, _)| *line)
}

/// Refuses a misspelt command, and gives a note on each that is real but has no key. The engine
/// knows all the commands, and is started only if one is unusual.
pub(super) fn check(
    mission: &Mission,
    engine: impl FnOnce() -> Result<Engine>,
) -> Result<Vec<String>> {
    let hints = mission.objectives.iter().map(|objective| &objective.get_ref().hint);
    let mut unusual = BTreeSet::new();
    for (words, line) in hints.chain([&mission.briefing]).flat_map(|text| prose(text)) {
        if let Some((_, rest)) = words.split_once('{') {
            return Err(refusal(mission, rest, format!("this `{{` has no `}}`; {EXAMPLE}")));
        }
        unusual.extend(line.filter(|line| actions().all(|action| action != line)));
    }
    if unusual.is_empty() {
        return Ok(Vec::new());
    }
    let mut engine = engine()?;
    engine.add_host_commands(crate::commands());
    let note = |line: &String| {
        vet(line, &engine).map_err(|error| refusal(mission, line, error.to_string()))?;
        let hint = did_you_mean(line, actions());
        Ok(format!("`{line}` has no key by default, so it is shown as it is written{hint}"))
    };
    unusual.iter().map(note).collect()
}

/// At the brace before a command, which the file may have broken over two lines.
fn refusal(mission: &Mission, line: &str, cause: String) -> anyhow::Error {
    let name = line.split_whitespace().next().unwrap_or_default();
    let spellings = [format!("{{{line}}}"), format!("{{{name}"), name.into()];
    let offset = spellings.iter().find_map(|written| mission.text().find(written));
    mission.error_at(offset.unwrap_or_default(), cause).into()
}

/// A command's name, and its first argument as far as its usage says what that can be.
fn vet(line: &str, engine: &Engine) -> Result<()> {
    let (commands, mut words) = (engine.commands(), line.split(' '));
    let name = words.next().unwrap_or_default();
    let command = commands.iter().find(|command| command.name == name).with_context(|| {
        let key = line.parse::<Chord>().ok();
        let bound = key.and_then(|key| key_map(&Settings::default(), "").remove(&key));
        let names = commands.iter().map(|command| command.name.as_str());
        match (bound, nearest(line, actions()).or_else(|| nearest(name, names))) {
            (Some(bound), _) => format!("`{line}` is a key; write its command, {{{bound}}}"),
            (None, Some(near)) => format!("there is no command `{name}`; did you mean `{near}`?"),
            (None, None) => format!("there is no command `{name}`; {EXAMPLE}"),
        }
    })?;
    let Some(argument) = words.next() else { return Ok(()) };
    let forms = command.arguments.split('|').filter_map(|form| form.split(' ').next());
    let mut choices: Vec<_> = forms.map(|word| word.trim_matches(['[', ']'])).collect();
    if choices[0] == "CONTROL" {
        let values = engine.values().into_iter().map(|value| value.name);
        choices = values.flat_map(|name| [name, name.trim_start_matches("controls/")]).collect();
    } else if choices.iter().any(|word| word.contains(char::is_uppercase)) {
        return Ok(());
    }
    let same_name = actions().filter_map(|action| action.strip_prefix(name)?.strip_prefix(' '));
    choices.extend(same_name.filter_map(|arguments| arguments.split(' ').next()));
    let is_choice = choices.contains(&argument);
    ensure!(is_choice, "`{name}` does not take `{argument}`{}", did_you_mean(argument, &choices));
    Ok(())
}
