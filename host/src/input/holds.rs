//! What is being held, and how it comes to be let go.

use super::{ACTIONS, Cockpit, Input, STICKS, full_name};
use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    Key(String),
    /// The device's number, and the button's name.
    Button(usize, String),
}

pub(super) enum Hold {
    /// A sprung control, and where it is pushed to.
    Stick(String, f64),
    /// A lever, which goes back to its rest.
    Lever(String),
    /// A lever, and its rate per second.
    Moving(String, f64),
    Layer(String),
    /// Commands to run on release.
    Then(String),
}

impl Hold {
    pub fn value_name(&self) -> String {
        match self {
            Hold::Stick(name, _) | Hold::Lever(name) | Hold::Moving(name, _) => full_name(name),
            Hold::Layer(_) | Hold::Then(_) => String::new(),
        }
    }

    fn is_lever(&self, name: &str) -> bool {
        matches!(self, Hold::Lever(held) if held == name)
    }
}

pub(super) struct Held {
    /// None for a macro or the console.
    pub source: Option<Source>,
    pub hold: Hold,
    pub ticks: u32,
    /// It ends as soon as it has had its effect; see `moving`.
    pub let_go: bool,
}

impl Held {
    pub fn new(source: Option<Source>, hold: Hold) -> Self {
        Held { source, hold, ticks: 0, let_go: false }
    }
}

/// Whether a stock key holds it. Such a control comes off, even if a recording has left it on.
fn is_momentary(name: &str) -> bool {
    let line = format!("hold {} 1", name.trim_start_matches("controls/"));
    let mut actions = ACTIONS.iter().flat_map(|(_, actions)| *actions);
    actions.any(|(keys, command, _)| !keys.is_empty() && *command == line)
}

impl Input {
    /// Drops all that is held, before it can have its effect.
    pub fn forget_holds(&mut self, cockpit: &mut dyn Cockpit) {
        self.drop_holds(|_| true, cockpit);
    }

    /// Call it while no ticks run, so that a click on a paused flight is not a shot when it resumes.
    pub fn forget_taps(&mut self, cockpit: &mut dyn Cockpit) {
        self.drop_holds(|held| held.let_go && matches!(held.hold, Hold::Lever(_)), cockpit);
    }

    /// Call it when the flight has gone back to a time at which the player may have been pulling or
    /// firing. What they have never touched is left as it is, since a script may have put it there.
    pub fn resume_from_the_past(&mut self, cockpit: &mut dyn Cockpit) {
        if self.has_flown {
            self.rewrite_sticks();
        }
        let is_free = |name: &&String| !self.held.iter().any(|held| held.hold.is_lever(name));
        let sprung = self.rests.keys().filter(|name| is_momentary(name));
        sprung.filter(is_free).for_each(|name| self.put_back(name, cockpit));
    }

    /// Lets the sticks spring back to their trims.
    pub fn centre_sticks(&mut self) {
        self.sticks.clear();
        self.rewrite_sticks();
    }

    /// Makes the next tick write the sticks, even if they are at rest.
    pub(super) fn rewrite_sticks(&mut self) {
        self.written.fill(f64::NAN);
    }

    pub(super) fn hold_lever(
        &mut self,
        name: String,
        amount: f64,
        source: Option<&Source>,
        cockpit: &mut dyn Cockpit,
    ) -> Result<(), String> {
        let now = cockpit.lever(&name)?.value;
        // It takes over from any other hold, or it would go back to where that has it.
        if self.held.extract_if(.., |held| held.hold.is_lever(&name)).count() == 0 {
            self.rests.insert(name.clone(), if is_momentary(&name) { 0.0 } else { now });
        }
        cockpit.set(&name, amount);
        self.held.push(Held::new(source.cloned(), Hold::Lever(name)));
        Ok(())
    }

    /// Ends these holds at once, and puts their levers back.
    pub(super) fn drop_holds(&mut self, which: impl Fn(&Held) -> bool, cockpit: &mut dyn Cockpit) {
        let dropped: Vec<_> = self.held.extract_if(.., |held| which(held)).collect();
        for held in dropped {
            if let Hold::Lever(name) = &held.hold {
                self.put_back(name, cockpit);
            }
        }
    }

    fn put_back(&self, name: &str, cockpit: &mut dyn Cockpit) {
        let rest = self.rests[name];
        if cockpit.lever(name).is_ok_and(|lever| lever.value != rest) {
            cockpit.set(name, rest);
        }
    }

    pub(super) fn release(
        &mut self,
        which: impl Fn(&Source) -> bool,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) {
        let its = |held: &Held| !held.let_go && held.source.as_ref().is_some_and(&which);
        let mut afterwards = Vec::new();
        for held in self.held.iter().filter(|held| its(held)) {
            match &held.hold {
                Hold::Layer(_) => {}
                Hold::Then(line) => {
                    self.macros.record(line);
                    afterwards.push(line.clone());
                }
                hold => self.macros.record(&format!("let-go {}", hold.value_name())),
            }
        }
        self.let_go(its);
        for line in afterwards {
            self.carry_out(&line, None, settings, cockpit);
        }
    }

    pub(super) fn let_go(&mut self, which: impl Fn(&Held) -> bool) {
        self.held.retain_mut(|held| {
            held.let_go |= which(held);
            // Only what acts on the flight waits for a tick to end it.
            let ends_at_once = match &held.hold {
                Hold::Stick(name, _) => !STICKS.contains(&name.as_str()),
                Hold::Lever(_) | Hold::Moving(..) => false,
                Hold::Layer(_) | Hold::Then(_) => true,
            };
            !(held.let_go && ends_at_once)
        });
    }
}
