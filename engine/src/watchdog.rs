//! Waits for a child process, and tells a plugin that hangs from a machine that is merely slow.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::blackbox::{Activity, NOBODY, Panel};
use crate::platform::{self, Progress};

const POLL: Duration = Duration::from_millis(50);
/// Asked to stop, a process has this long to finish its files, unless it is asked again.
const WINDING_UP: Duration = Duration::from_secs(5);

/// How a watched process ended.
#[derive(Debug)]
pub struct Ending {
    /// As the system gives it.
    pub status: ExitStatus,
    /// The watchdog killed it.
    pub hung: bool,
    /// The plugin to blame, if the end was not on purpose and one is.
    pub culprit: Option<u64>,
}

impl Ending {
    /// What happened, to follow a plugin's name.
    pub fn cause(&self) -> String {
        if self.hung { "hung".into() } else { platform::describe_exit(self.status) }
    }
}

/// Waits for `child`, and kills it if one call to a plugin outlasts its patience.
///
/// Time is counted in polls and in the child's own processor time, never by the clock. So a
/// suspended machine, a stopped or starved process, a blocked pipe and a debugger all cost nothing.
pub fn watch(child: &mut Child, panel: &Panel) -> io::Result<Ending> {
    let mut vigils = panel.threads.each_ref().map(|_| Vigil::default());
    let mut progress = Progress::of(child.id());
    let mut stopping = Duration::ZERO;
    loop {
        if let Some(status) = platform::wait(child, POLL)? {
            let culprit = match panel.verdict.load(Relaxed) {
                // `_exit` runs no handler; a signal that ran none came from outside.
                0 if status.code().is_some() => {
                    panel.threads.iter().map(|t| t.culprit.load(Relaxed)).find(|&c| c != 0)
                }
                0 | NOBODY => None,
                culprit => Some(culprit),
            };
            return Ok(Ending { status, hung: false, culprit });
        }
        let mut charge = None;
        if panel.stop.load(Relaxed) > 0 {
            stopping += *charge.get_or_insert_with(|| progress.charge(POLL));
            if stopping > WINDING_UP || panel.stop.load(Relaxed) >= 2 * Panel::USERS_STOP {
                child.kill()?;
            }
        }
        for (thread, vigil) in panel.threads.iter().zip(&mut vigils) {
            let charge = || *charge.get_or_insert_with(|| progress.charge(POLL));
            if let Some(culprit) = vigil.poll(thread, charge) {
                child.kill()?;
                return Ok(Ending { status: child.wait()?, hung: true, culprit: Some(culprit) });
            }
        }
    }
}

/// What is known of one thread's call.
#[derive(Clone, Copy, Default)]
struct Vigil {
    call: u64,
    spent: Duration,
    /// Who was overdue at the last poll.
    suspect: Option<u64>,
}

impl Vigil {
    /// The culprit, if the call has hung. The thread runs on while its words are read, so that they
    /// may belong to different calls: only what two polls in a row agree on counts.
    fn poll(&mut self, thread: &Activity, charge: impl FnOnce() -> Duration) -> Option<u64> {
        let (mark, call) = (thread.mark(), thread.calls.load(Relaxed));
        if mark.culprit == 0 || call != self.call {
            *self = Vigil { call, ..Vigil::default() };
            return None;
        }
        self.spent += charge();
        let overdue = (self.spent.as_millis() as u64 >= mark.patience_ms).then_some(mark.culprit);
        std::mem::replace(&mut self.suspect, overdue).filter(|&suspect| Some(suspect) == overdue)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_is_caught_as_it_ends_is_no_hang_and_one_that_never_ends_is() {
        let (thread, mut vigil) = (Activity::default(), Vigil::default());
        thread.culprit.store(7, Relaxed);
        for patience_ms in [200, 0, 200, 200] {
            thread.patience_ms.store(patience_ms, Relaxed);
            assert_eq!(vigil.poll(&thread, || POLL), None);
        }
        assert_eq!(vigil.poll(&thread, || POLL), Some(7));
    }
}
