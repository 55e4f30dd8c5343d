//! The list of checks, and those that apply to every kind of plugin.

use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use hardpoint_engine::objects::Kind;
use hardpoint_engine::plugins::Code;
use hardpoint_engine::{Model, drivers, platform, ports};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::display::DISPLAY;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};

use super::aircraft::if_it_starts;
use super::{Outcome, Status, Subject, aircraft, drawing, objects, scenario, shape};

/// How a check that found nothing wrong ended, and what it has to say.
pub(super) enum Verdict {
    Pass(String),
    Skip(&'static str),
}
use Verdict::{Pass, Skip};

enum Body {
    /// Of the file or folder.
    Whole(fn(&Subject) -> Result<Verdict>),
    /// Of each thing that it offers.
    Each(fn(&Subject, &Code) -> Result<Verdict>),
    /// Of each aircraft.
    Aircraft(fn(&Code) -> Result<Verdict>),
    /// Each checked output is an outcome.
    Cases,
}

pub(super) struct Check {
    pub name: &'static str,
    pub about: &'static str,
    remedy: &'static str,
    body: Body,
}

/// The only check of a scenario file, and of nothing else.
pub(super) const SCENARIO: &str = "scenario";

/// The first is the one without which the rest cannot run.
pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "loads",
        about: "It loads, and all that it offers can be created",
        remedy: "put right what is named above; no flight can use it until then",
        body: Body::Each(|_, code| loads(code)),
    },
    Check {
        name: "layout",
        about: "Its structs are laid out as the host's are",
        remedy: "rebuild it with this hardpoint's SDK or header; `hardpoint new` writes a copy",
        body: Body::Whole(layout),
    },
    Check {
        name: "cases",
        about: "The check cases in its data files give their outputs",
        remedy: "correct the model or, if the model is right, the expected output",
        body: Body::Cases,
    },
    Check {
        name: "state",
        about: "Its state survives a save and a restore",
        remedy: "keep all that changes in described states or in the private state, never in a \
                 static or the instance, and save and restore every field",
        body: Body::Each(|_, code| state(code)),
    },
    Check {
        name: "pure",
        about: "Its loads depend on their arguments alone, and change nothing",
        remedy: "the engine also calls `loads` at instants that never happen: make what builds up \
                 a described state with a rate, and make sudden changes in `tick`",
        body: Body::Aircraft(|code| if_it_starts(code, aircraft::pure)),
    },
    Check {
        name: "deterministic",
        about: "The same flight gives the same bits, alone or in a batch",
        remedy: "read no clock, random source, static or uninitialised memory, and work out each \
                 aircraft of a batch from its own row",
        body: Body::Aircraft(|code| if_it_starts(code, aircraft::deterministic)),
    },
    Check {
        name: "finite",
        about: "Its loads are finite over the whole envelope",
        remedy: "look for a division by the airspeed, or a root, logarithm, arcsine or index that \
                 goes out of range",
        body: Body::Aircraft(aircraft::finite),
    },
    Check {
        name: "trims",
        about: "It has a steady flight at its cruise speed",
        remedy: "describe a cruise speed that it can hold, or give the control that runs out more \
                 authority; `hardpoint trim --aircraft PATH --set …` tries other speeds",
        body: Body::Aircraft(|code| if_it_starts(code, aircraft::trims)),
    },
    Check {
        name: "parks",
        about: "It stands on the runway undamaged",
        remedy: "put contacts ahead of, behind and to each side of the centre of mass, and lower \
                 than any structure",
        body: Body::Aircraft(|code| if_it_starts(code, aircraft::parks)),
    },
    Check {
        name: "shape",
        about: "Its glTF model can be read, and each motion follows a value that exists",
        remedy: "put right what is named above; until then a plain aircraft stands in for the \
                 model, and a part with no value stays at rest",
        body: Body::Each(shape::shape),
    },
    Check {
        name: "acts",
        about: "Its objects and pilots live through a flight, the same with a reload as without",
        remedy: "keep all that changes in the private state or in values, draw random numbers only \
                 from `Me`, and allow for things that have gone",
        body: Body::Whole(objects::acts),
    },
    Check {
        name: "draws",
        about: "It draws each of its pages, or a frame, without a fault",
        remedy: "allow for values that are zero or, where an aircraft lacks them, NaN; a shader's \
                 error gives the line of your own WGSL",
        body: Body::Whole(drawing::draws),
    },
    Check {
        name: "threads",
        about: "It leaves no thread behind",
        remedy: "stop and join each thread in `destroy` (in Rust, `Drop`): one is left at each reload",
        body: Body::Whole(threads),
    },
    Check {
        name: SCENARIO,
        about: "A scenario file names only what exists, starts, and has each order taken",
        remedy: "put right what is named above; `hardpoint plugins` lists the types, and \
                 `hardpoint values` the values and commands",
        body: Body::Whole(scenario::flies),
    },
];

impl Check {
    /// `of` names the export, where a library has several.
    pub fn outcome(&self, of: Option<&str>, status: Status, detail: impl Into<String>) -> Outcome {
        let name = of.map_or(self.name.into(), |id| format!("{} ({id})", self.name));
        let remedy = (status == Status::Failed).then(|| self.remedy.into());
        Outcome { name, status, detail: detail.into(), remedy }
    }

    fn conclude(&self, of: Option<&str>, verdict: Result<Verdict>) -> Outcome {
        match verdict {
            Ok(Pass(detail)) => self.outcome(of, Status::Passed, detail),
            Ok(Skip(why)) => self.outcome(of, Status::Skipped, why),
            Err(error) => self.outcome(of, Status::Failed, format!("{error:#}")),
        }
    }

    pub fn run(&self, subject: &Subject) -> Vec<Outcome> {
        let each = |body: &dyn Fn(&Code) -> Result<Verdict>, only: Option<&str>| {
            let mut codes = subject.codes()?;
            codes.retain(|code| only.is_none_or(|only| code.version.interface == only));
            let outcomes = codes.iter().map(|code| {
                self.conclude((codes.len() > 1).then_some(&code.version.id), body(code))
            });
            Ok(outcomes.collect())
        };
        let (outcomes, if_none) = match self.body {
            Body::Whole(body) => return vec![self.conclude(None, body(subject))],
            Body::Each(body) => (
                each(&|code| body(subject, code), None),
                "it only reads data; check a folder with it",
            ),
            Body::Aircraft(body) => (each(&body, Some(AIRCRAFT)), "it is for aircraft"),
            Body::Cases => (self.cases(subject), "it carries no check cases"),
        };
        match outcomes {
            Ok(outcomes) if outcomes.is_empty() => vec![self.conclude(None, Ok(Skip(if_none)))],
            Ok(outcomes) => outcomes,
            Err(error) => vec![CHECKS[0].conclude(None, Err(error))],
        }
    }

    fn cases(&self, subject: &Subject) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        for code in subject.codes()?.iter().filter(|code| code.version.interface == AIRCRAFT) {
            outcomes.extend(code.check_cases()?.into_iter().map(|case| {
                let status = if case.passed { Status::Passed } else { Status::Failed };
                Outcome { name: case.name, ..self.outcome(None, status, case.detail) }
            }));
        }
        Ok(outcomes)
    }
}

fn loads(code: &Code) -> Result<Verdict> {
    let title = match &*code.version.interface {
        AIRCRAFT => Model::create(code.clone())?.description.title.clone(),
        DISPLAY => drivers::try_out(code.clone())?.title,
        OBJECT | PILOT => Kind::try_out(code.clone())?.title,
        NET => ports::try_out(code.clone())?,
        _ => String::new(),
    };
    let version = &code.version;
    let kind = hardpoint_engine::plugins::kind_of(&version.interface);
    let title = if title == version.id { "" } else { &title };
    Ok(Pass(format!("{kind} `{}` {title}", version.id).trim_end().into()))
}

fn layout(subject: &Subject) -> Result<Verdict> {
    match subject.library() {
        Ok(Some(_)) => Ok(Pass("each field that both sides have agrees".into())),
        Ok(None) => Ok(Skip("it is data, not a library")),
        Err(error) if error.root_cause().to_string().starts_with("wrong ABI") => Err(error),
        Err(_) => Ok(Skip("it does not load")),
    }
}

fn state(code: &Code) -> Result<Verdict> {
    match &*code.version.interface {
        AIRCRAFT => if_it_starts(code, aircraft::state),
        DISPLAY => drivers::try_out(code.clone()).map(|_| Pass("it restores what it saves".into())),
        OBJECT | PILOT => {
            Kind::try_out(code.clone()).map(|_| Pass("it restores what it saves".into()))
        }
        _ => Ok(Skip("it is for aircraft, objects, pilots and displays")),
    }
}

fn threads(subject: &Subject) -> Result<Verdict> {
    let Some(before) = platform::thread_count() else {
        return Ok(Skip("this system does not say how many threads a process has"));
    };
    // Any failure here is the `state` check's to report.
    subject.codes()?.iter().for_each(|code| _ = state(code));
    let left = || platform::thread_count().unwrap_or(0).saturating_sub(before);
    // A thread that has been joined stays listed for a moment.
    for _ in 0..50 {
        if left() == 0 {
            return Ok(Pass("none is left once it is destroyed".into()));
        }
        thread::sleep(Duration::from_millis(10));
    }
    bail!("{} of its threads still ran after it was destroyed", left())
}
