//! How the player is told of each event.

use hardpoint_engine::Event;

use super::Game;
use crate::input::{sentence, title};
use crate::ui::messages::Tone;

impl Game {
    pub(super) fn announce(&mut self, event: &Event) {
        let Event { kind, detail, .. } = event;
        match kind.as_str() {
            "plugin-loaded" | "aircraft-swapped" | "scenario-loaded" => self.notice = None,
            // What it built may have been refused already.
            "built" => _ = self.notice.take_if(|notice| notice.kind == "build-failed"),
            "disconnected" => self.parting.clone_from(detail),
            _ => {}
        }
        let is_lesson = self.engine().start().mission.as_ref().is_some_and(|it| it.in_order);
        match kind.as_str() {
            "build-failed" | "scenario-rejected" => self.notice = Some(event.clone()),
            "plugin-rejected" if self.names_what_runs(detail) => self.notice = Some(event.clone()),
            "crashed" => self.crash.clone_from(detail),
            // Hits come by the dozen, and are heard.
            "started" | "hit" | "mission-won" | "mission-lost" => {}
            // A lesson's card has moved on to the next step, which is news enough.
            "objective-met" if is_lesson => {}
            "chat" => self.messages.add(Tone::Chat, detail.clone()),
            "message" | "plugin-waiting" => self.messages.add(Tone::Warning, detail.clone()),
            "command-failed" => self.messages.add(Tone::Error, detail.clone()),
            // A key that is pressed several times leaves one message, of how things now stand.
            "weapon" | "radar" if detail.starts_with(char::is_uppercase) => {
                self.messages.update(kind, detail.clone());
            }
            "weapon" | "radar" => self.messages.update(kind, headed(event)),
            _ if event.is_trouble() => self.messages.add(Tone::Error, headed(event)),
            // "You have ejected" needs no "Ejected:" before it.
            _ if detail.to_lowercase().split(' ').any(|word| word == kind) => {
                self.messages.add(Tone::News, sentence(detail));
            }
            _ => self.messages.add(Tone::News, headed(event)),
        }
    }

    fn names_what_runs(&self, detail: &str) -> bool {
        let drivers = self.engine().drivers().iter().map(|driver| driver.version());
        let mut running = self.engine().world().versions().chain(drivers);
        running.any(|version| detail.starts_with(&version.id) || detail.contains(&version.origin))
    }
}

fn headed(Event { kind, detail, .. }: &Event) -> String {
    let colon = if detail.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", title(kind), detail.replace("->", "to").replace('→', "to"))
}
