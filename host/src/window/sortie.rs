//! A mission at the desk: which card holds it up, what comes next, and the demo's cameras.

use hardpoint_engine::mission::Run;
use hardpoint_engine::{Event, TICKS_PER_S};
use serde::{Deserialize, Serialize};

use super::Desk;
use crate::input::Cockpit;

/// The player sees how it ended before the debrief covers it.
const SAVOURING_TICKS: u64 = 2 * TICKS_PER_S;
const DEMO_VIEWS: [&str; 6] = ["chase", "fly-by", "cockpit", "follow", "cockpit", "orbit"];
const DEMO_VIEW_TICKS: u64 = 9 * TICKS_PER_S;

/// What waits for the player's answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Card {
    Briefing,
    Won { has_next: bool },
    Lost,
}

impl Card {
    pub fn name(self) -> &'static str {
        if self == Card::Briefing { "briefing" } else { "debrief" }
    }

    /// What `proceed` does.
    pub fn main_button(self) -> &'static str {
        match self {
            Card::Briefing => "Fly",
            Card::Won { has_next: true } => "Next mission",
            Card::Won { has_next: false } => "Missions",
            Card::Lost => "Try again",
        }
    }
}

/// What the player has seen of the mission.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sortie {
    /// The hash of the name of the last mission whose briefing was read. A retry needs none.
    briefed: u64,
    /// The tick of the outcome whose debrief has been put away.
    debriefed: Option<u64>,
    /// Which of its views the demo last chose.
    demo_view: Option<usize>,
}

fn key_of(run: &Run) -> u64 {
    xxhash_rust::xxh3::xxh3_64(run.mission.name().as_bytes())
}

impl Desk {
    fn mission(&self) -> Option<&Run> {
        self.game.engine().world().director().run().filter(|_| self.game.replay.is_none())
    }

    pub fn card(&self) -> Option<Card> {
        // Time cannot be held for one in a multiplayer game.
        let run = self.mission().filter(|_| self.game.session.net().is_none())?;
        let seen = self.showing.sortie;
        let now = self.game.engine().world().day().tick;
        let Some(outcome) = &run.outcome else {
            let is_scripted = self.game.session.end_tick.is_some() || !self.game.script.is_empty();
            let is_due = now == 0 && !run.mission.briefing.trim().is_empty() && !is_scripted;
            return (is_due && seen.briefed != key_of(run)).then_some(Card::Briefing);
        };
        let won = Card::Won { has_next: run.mission.next.is_some() };
        (now >= outcome.tick + SAVOURING_TICKS && seen.debriefed != Some(outcome.tick))
            .then_some(if outcome.won { won } else { Card::Lost })
    }

    /// Whether the demo is flying itself.
    pub fn is_showing_off(&self) -> bool {
        self.mission().is_some_and(|run| run.mission.demo)
            && self.game.value("autopilot/mode") > 0.0
    }

    /// Leaves the menu for a scenario, as its file has it.
    pub fn fly_scenario(&mut self, name: &str) {
        let outcome = self.game.session.engine.begin_afresh(name);
        if outcome.is_ok() {
            (self.game.replay, self.showing.paused) = (None, false);
            self.showing.sortie = Sortie::default();
            self.input.forget_holds(&mut self.game);
            self.run("clear-messages; menu off; help off; view cockpit");
        }
        self.game.report(outcome);
    }

    /// Answers the card with its main button, or puts it away to fly on.
    pub(super) fn proceed(&mut self, flies_on: bool) -> Result<(), String> {
        if self.card().is_none() && self.is_showing_off() {
            self.game.run("autopilot off");
            return Ok(());
        }
        let (card, run) = self.card().zip(self.mission()).ok_or("no card is waiting")?;
        let (key, ended) = (key_of(run), run.outcome.as_ref().map(|outcome| outcome.tick));
        match (card, run.mission.next()) {
            (Card::Briefing, _) => self.showing.sortie.briefed = key,
            _ if flies_on => self.showing.sortie.debriefed = ended,
            (Card::Lost, _) => self.game.run("restart"),
            (_, Some(next)) => self.fly_scenario(&next),
            (_, None) => self.run("menu missions"),
        }
        self.input.forget_holds(&mut self.game);
        Ok(())
    }

    /// Keeps the best score and works the demo's cameras. Call it once a frame.
    pub(super) fn follow_mission(&mut self, events: &[Event]) {
        if events.iter().any(|event| event.kind == "mission-won")
            && let Some((name, score)) = self.mission().map(|it| (it.mission.name(), it.score()))
        {
            let name = name.to_owned();
            let best = self.settings.best_scores.entry(name).or_insert(score);
            *best = best.max(score);
        }
        let turn = self.game.engine().world().day().tick / DEMO_VIEW_TICKS;
        let view = self.is_showing_off().then_some(turn as usize % DEMO_VIEWS.len());
        if std::mem::replace(&mut self.showing.sortie.demo_view, view) != view {
            self.game.run(&format!("view {}", view.map_or("cockpit", |view| DEMO_VIEWS[view])));
        }
    }
}
