//! Sharing a tick's work among threads. Which thread takes which piece changes no result.

use std::sync::Mutex;

/// Waking a thread costs about as much as this many pieces.
const ALONE: usize = 3;

/// Works on each piece. A thread stops at its first error, and one of the errors is given.
#[inline]
pub(crate) fn share_out<T: Send, E: Send>(
    pieces: &mut [T],
    work: impl Fn(&mut T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    if pieces.len() <= ALONE {
        return pieces.iter_mut().try_for_each(work);
    }
    let helpers = (rayon::current_num_threads() - 1).min(pieces.len() / ALONE);
    let (queue, result) = (&Mutex::new(pieces.iter_mut()), Mutex::new(Ok(())));
    let take_turns = || {
        let next = || queue.lock().unwrap().next();
        if let Err(error) = std::iter::from_fn(next).try_for_each(&work) {
            *result.lock().unwrap() = Err(error);
        }
    };
    rayon::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| take_turns()));
        take_turns();
    });
    result.into_inner().unwrap()
}
