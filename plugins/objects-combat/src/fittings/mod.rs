//! What every aircraft is fitted with. Each sleeps while it has nothing to do.

mod damage;
mod radar;
mod seat;
mod stores;
mod supply;
mod weapons;

pub use damage::Damage;
use hardpoint_plugin_api::prelude::*;
pub use radar::Radar;
pub use seat::Seat;
pub use weapons::Weapons;

fn fitting(title: &str, period_s: f64) -> ObjectDescription {
    ObjectDescription {
        title: title.into(),
        physics: Physics::Fitted,
        period_s: Some(period_s),
        ..ObjectDescription::default()
    }
}

fn flight<S>(me: &Me<S>) -> Flight {
    *me.flight.as_deref().expect("a fitting is always given its aircraft's flight")
}

/// A value that is 0 or 1.
fn toggle(name: &str, on: bool, help: &str) -> Input {
    Input::parameter(name, on.into(), help).within(0.0, 1.0)
}

fn on(value: f64) -> bool {
    value >= 0.5
}

/// Only the player is told what their own aircraft does.
fn tell(aircraft: &Thing, kind: &str, news: &str) {
    if aircraft.handle == PLAYER {
        world::report(kind, news);
    }
}

/// The place of a command's argument among the words that it takes.
fn choice(command: &str, word: &str, words: &[&str]) -> Result<usize> {
    let place = words.iter().position(|it| it.eq_ignore_ascii_case(word));
    Ok(place.ok_or_else(|| format!("`{command}` takes {}, and not `{word}`", words.join(", ")))?)
}

/// What a command's `[on|off]` asks of a switch that is now as given.
fn switched(command: &str, word: &str, now: bool) -> Result<bool> {
    if word.is_empty() { Ok(!now) } else { Ok(choice(command, word, &["off", "on"])? == 1) }
}
