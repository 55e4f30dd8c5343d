//! Work that other threads hand to the flight. The session's next poll does it.

use std::sync::Mutex;

use hardpoint_engine::Engine;

type Letter = Box<dyn FnOnce(&mut Engine) + Send>;

static LETTERS: Mutex<Vec<Letter>> = Mutex::new(Vec::new());

pub fn post(letter: impl FnOnce(&mut Engine) + Send + 'static) {
    LETTERS.lock().unwrap().push(Box::new(letter));
}

pub(super) fn deliver(engine: &mut Engine) {
    let letters = std::mem::take(&mut *LETTERS.lock().unwrap());
    letters.into_iter().for_each(|letter| letter(engine));
}
