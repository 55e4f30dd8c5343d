//! Lines of standard input, held in memory that outlives the game process until they are answered.

use std::io::{self, BufRead};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use hardpoint_engine::blackbox::Ledger;

/// The most that is read at once.
const PIECE_BYTES: usize = 8 << 10;
pub const MOST_LINE_BYTES: usize = 48 << 10;

pub enum Next {
    Line(Vec<u8>),
    /// It is over [`MOST_LINE_BYTES`].
    TooLong,
    NotYet,
    End,
}

pub struct Lines {
    /// Its cursor is where the first unanswered line begins.
    held: Ledger,
    /// A thread reads only when it is asked, so none of the input is in its hands while a plugin runs.
    ask: SyncSender<()>,
    pieces: Receiver<Vec<u8>>,
    asked: bool,
    ended: bool,
}

impl Lines {
    pub fn open(file: &Path) -> io::Result<Self> {
        let ((ask, asked), (sender, pieces)) = (sync_channel(1), sync_channel(1));
        thread::Builder::new().name("stdin".into()).spawn(move || {
            asked.iter().try_for_each(|()| {
                // Not sooner, since `--join -` reads the first line.
                let mut input = io::stdin().lock();
                let waiting = input.fill_buf().ok().filter(|bytes| !bytes.is_empty())?;
                let piece = waiting[..waiting.len().min(PIECE_BYTES)].to_vec();
                input.consume(piece.len());
                sender.send(piece).ok()
            })
        })?;
        Ok(Lines { held: Ledger::open(file)?, ask, pieces, asked: false, ended: false })
    }

    fn unanswered(&self) -> &[u8] {
        &self.held.contents()[self.held.cursor() as usize..]
    }

    /// The length of the first unanswered line, if all of it has come.
    fn whole_line(&self) -> Option<usize> {
        let bytes = self.unanswered();
        let end = bytes.iter().position(|&byte| byte == b'\n').map(|place| place + 1);
        end.or((self.ended && !bytes.is_empty()).then_some(bytes.len()))
    }

    /// The first unanswered line, waiting no longer than `patience` for each piece of it.
    pub fn peek(&mut self, patience: Duration) -> Next {
        loop {
            match self.whole_line() {
                Some(length) if length > MOST_LINE_BYTES => return Next::TooLong,
                Some(length) => return Next::Line(self.unanswered()[..length].into()),
                None if self.ended => return Next::End,
                None => {}
            }
            if !std::mem::replace(&mut self.asked, true) {
                _ = self.ask.send(());
            }
            match self.pieces.recv_timeout(patience) {
                Ok(piece) => self.hold(&piece),
                Err(RecvTimeoutError::Timeout) => return Next::NotYet,
                Err(RecvTimeoutError::Disconnected) => self.ended = true,
            }
        }
    }

    fn hold(&mut self, piece: &[u8]) {
        self.asked = false;
        // Of a line that is too long, only enough is kept to tell so.
        let begun = self.unanswered();
        let bytes = [&begun[..begun.len().min(MOST_LINE_BYTES + 1)], piece].concat();
        self.held.empty(0, 0);
        self.held.append(&bytes, 0);
    }

    /// Lets go of the line that [`Lines::peek`] gave.
    pub fn pop(&mut self) {
        let cursor = self.held.cursor() + self.whole_line().unwrap_or(0) as u64;
        self.held.append(&[], cursor);
    }
}
