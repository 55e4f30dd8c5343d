//! Waits for a child process, and tells a plugin that hangs from a machine that is merely slow.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::blackbox::{NOBODY, Panel};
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
    let mut stuck = [(0, Duration::ZERO); 32];
    let mut progress = Progress::of(child.id());
    let mut stopping = Duration::ZERO;
    let waiter = platform::Waiter::new(child);
    loop {
        if let Some(status) = waiter.wait(child, POLL)? {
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
        for (thread, (call, spent)) in panel.threads.iter().zip(&mut stuck) {
            let (culprit, calls) = (thread.culprit.load(Relaxed), thread.calls.load(Relaxed));
            if culprit == 0 || calls != *call {
                (*call, *spent) = (calls, Duration::ZERO);
                continue;
            }
            *spent += *charge.get_or_insert_with(|| progress.charge(POLL));
            if spent.as_millis() as u64 >= thread.patience_ms.load(Relaxed) {
                child.kill()?;
                return Ok(Ending { status: child.wait()?, hung: true, culprit: Some(culprit) });
            }
        }
    }
}
