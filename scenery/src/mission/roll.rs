//! The names in a scenario file, and the checks that reach across its tables.

use std::collections::BTreeMap;

use hardpoint_files::{Result, Text, did_you_mean};

use super::{Count, MOST_OBJECTIVES, MOST_PLACED, Objective, Script, Word};

/// An error lists the names of a file that has no more than this.
const LISTED_NAMES: usize = 12;

/// All the things of one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// As it was first written.
    pub name: String,
    /// How many there will ever be, replacements included.
    pub total: u32,
    /// The places that wait for the last of them to be destroyed.
    pub followers: Vec<usize>,
}

/// Which group each place and each objective is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roll {
    /// In the order of the file.
    pub groups: Vec<Group>,
    /// For each place.
    pub of_places: Vec<usize>,
    /// For each objective that destroys or protects: its group, and how many of it.
    pub of_objectives: Vec<Option<(usize, u32)>>,
    by_name: BTreeMap<String, usize>,
}

impl Roll {
    pub(super) fn call(script: &Script, text: &Text) -> Result<Roll> {
        let mut roll = Roll::default();
        roll.add_places(script, text)?;
        roll.check_waits(script, text)?;
        roll.add_objectives(script, text)?;
        Ok(roll)
    }

    fn add_places(&mut self, script: &Script, text: &Text) -> Result<()> {
        let mut placed = 0u32;
        for written in &script.places {
            let place = written.get_ref();
            placed = placed.saturating_add(place.count());
            if place.count() == 0 || placed > MOST_PLACED {
                let cause = format!("a count is 1 or more, and {MOST_PLACED} at most in all");
                return Err(text.error_at(written.span().start, cause));
            }
            let next = self.groups.len();
            let index = *self.by_name.entry(key(place.name())).or_insert(next);
            if index == next {
                let name = place.name().into();
                self.groups.push(Group { name, total: 0, followers: Vec::new() });
            }
            let total = &mut self.groups[index].total;
            *total = total.saturating_add(place.count()).saturating_add(place.replacements.0);
            self.of_places.push(index);
        }
        for (index, place) in script.places.iter().enumerate() {
            if let Some(after) = &place.get_ref().after {
                let group = self.find(after, text)?;
                self.groups[group].followers.push(index);
            }
        }
        Ok(())
    }

    fn add_objectives(&mut self, script: &Script, text: &Text) -> Result<()> {
        for (index, objective) in script.objectives.iter().enumerate() {
            let refuse = |cause: String| text.error_at(objective.span().start, cause);
            if index == MOST_OBJECTIVES {
                return Err(refuse(format!("a scenario has {MOST_OBJECTIVES} objectives at most")));
            }
            let objective = objective.get_ref();
            check_objective(objective).map_err(|cause| refuse(cause.into()))?;
            let name = objective.destroy.as_ref().or(objective.protect.as_ref());
            let group = name.map(|name| self.find(name, text)).transpose()?;
            let quota = group.map(|group| Ok((group, self.quota(group, objective)?)));
            self.of_objectives.push(quota.transpose().map_err(refuse)?);
        }
        Ok(())
    }

    fn find(&self, name: &Word, text: &Text) -> Result<usize> {
        self.by_name.get(&key(name.get_ref())).copied().ok_or_else(|| {
            let names = || self.groups.iter().map(|group| group.name.as_str());
            let mut hint = did_you_mean(name.get_ref(), names());
            if hint.is_empty() && (1..=LISTED_NAMES).contains(&self.groups.len()) {
                hint = format!("; the names are: {}", Vec::from_iter(names()).join(", "));
            }
            let cause = format!("no [[place]] has the name `{}`{hint}", name.get_ref());
            text.error_at(name.span().start, cause)
        })
    }

    fn quota(&self, group: usize, objective: &Objective) -> std::result::Result<u32, String> {
        let Group { name, total, .. } = &self.groups[group];
        match objective.count.unwrap_or(Count(*total)) {
            Count::UNLIMITED => Err(format!("`{name}` is replaced for ever, so give a `count`")),
            Count(count) if (1..=*total).contains(&count) => Ok(count),
            _ => Err(format!("the count must be from 1 to {total}, as many as `{name}` has")),
        }
    }

    /// Refuses a place that waits, by whatever chain, for itself or for a group with no end.
    fn check_waits(&self, script: &Script, text: &Text) -> Result<()> {
        let afters = || script.places.iter().map(|place| place.get_ref().after.as_ref());
        let mut waiting = vec![0usize; self.groups.len()];
        afters().zip(&self.of_places).for_each(|(it, &group)| waiting[group] += it.iter().len());
        let mut free: Vec<_> = (0..waiting.len()).filter(|&group| waiting[group] == 0).collect();
        let mut comes: Vec<_> = afters().map(|after| after.is_none()).collect();
        while let Some(group) = free.pop() {
            let Group { total, followers, .. } = &self.groups[group];
            for &place in followers.iter().filter(|_| *total != Count::UNLIMITED.0) {
                comes[place] = true;
                waiting[self.of_places[place]] -= 1;
                free.extend(Some(self.of_places[place]).filter(|&group| waiting[group] == 0));
            }
        }
        let stuck = afters().zip(comes).find_map(|(after, comes)| after.filter(|_| !comes));
        stuck.map_or(Ok(()), |after| {
            let cause = format!(
                "this would never come: `{}` is replaced for ever, or waits in a circle",
                after.get_ref()
            );
            Err(text.error_at(after.span().start, cause))
        })
    }
}

/// Names are the same in any letter case.
fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

fn check_objective(objective: &Objective) -> std::result::Result<(), &'static str> {
    let Objective { destroy, protect, reach, land, when, survive, .. } = objective;
    let is_named = destroy.is_some() || protect.is_some();
    let goals = [destroy.is_some(), protect.is_some(), reach.is_some(), survive.is_some()];
    let goals = goals.into_iter().chain([*land, !when.is_empty()]).filter(|is_given| *is_given);
    Err(match () {
        _ if objective.text.trim().is_empty() => "an objective needs a `text` for the player",
        _ if goals.count() != 1 => {
            "an objective needs just one of `destroy`, `protect`, `reach`, `land`, `when` and `survive`"
        }
        _ if objective.count.is_some() && !is_named => "`count` goes with `destroy` or `protect`",
        _ if objective.within.is_some() && reach.is_none() => "`within` goes with `reach`",
        _ if objective.lasting.0 > 0.0 && when.is_empty() => "`for` goes with `when`",
        _ => return Ok(()),
    })
}
