//! The thread that does all the waiting: a serial device has no portable way to write without it.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serialport::ClearBuffer;

use crate::device::{Device, Line};
use crate::slip::Decoder;

/// Frames each way. With more than this waiting, a new one is dropped.
const QUEUE: usize = 256;
/// A device that says it has room has this much, so a write returns.
const WRITE_BYTES: usize = 64;
/// Between attempts to open a device that has gone.
const RETRY: Duration = Duration::from_millis(100);
/// The thread ends within milliseconds, unless the device's own driver is stuck.
const CLOSING: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub struct Health {
    pub damaged: u64,
    pub trouble: Option<String>,
}

#[derive(Default)]
struct Shared {
    health: Health,
    closing: bool,
}

pub struct Worker {
    shared: Arc<Mutex<Shared>>,
    frames: SyncSender<Vec<u8>>,
    datagrams: Receiver<Vec<u8>>,
    thread: thread::Thread,
    /// Nothing is sent on it: it closes when the thread has let go of the device.
    ended: Receiver<()>,
}

impl Worker {
    pub fn start(device: Device, line: Line) -> io::Result<Worker> {
        let shared = Arc::<Mutex<Shared>>::default();
        let ((frames, to_write), (arrived, datagrams)) = (sync_channel(QUEUE), sync_channel(QUEUE));
        let (alive, ended) = sync_channel(0);
        let pump = Pump { device, shared: shared.clone(), to_write, arrived };
        let thread = thread::Builder::new().name("serial".into()).spawn(move || {
            pump.run(line);
            drop(alive);
        })?;
        Ok(Worker { shared, frames, datagrams, thread: thread.thread().clone(), ended })
    }

    pub fn health(&self) -> Health {
        self.shared.lock().unwrap().health.clone()
    }

    pub fn write(&self, frame: Vec<u8>) -> bool {
        self.frames.try_send(frame).is_ok()
    }

    pub fn arrived(&self) -> impl Iterator<Item = Vec<u8>> {
        self.datagrams.try_iter()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.lock().unwrap().closing = true;
        self.thread.unpark();
        _ = self.ended.recv_timeout(CLOSING);
    }
}

struct Pump {
    device: Device,
    shared: Arc<Mutex<Shared>>,
    to_write: Receiver<Vec<u8>>,
    arrived: SyncSender<Vec<u8>>,
}

impl Pump {
    fn run(&self, line: Line) {
        let mut line = Some(line);
        while let Err(error) = line.take().map_or(Ok(()), |line| self.carry(line)) {
            let path = &self.device.path;
            self.report(Some(format!(
                "{path} is unplugged ({error}); it will reopen when it is back"
            )));
            while line.is_none() && !self.is_closing() {
                thread::park_timeout(RETRY);
                // What was meant for the line is stale by the time that it is back.
                self.to_write.try_iter().for_each(drop);
                line = self.device.open().ok();
            }
            self.report(None);
        }
    }

    fn report(&self, trouble: Option<String>) {
        self.shared.lock().unwrap().health.trouble = trouble;
    }

    fn is_closing(&self) -> bool {
        self.shared.lock().unwrap().closing
    }

    /// Until the port closes or the line fails.
    fn carry(&self, mut line: Line) -> io::Result<()> {
        let (mut decoder, mut unwritten, mut buffer) = (Decoder::default(), Vec::new(), [0; 4096]);
        loop {
            // Asked before writing, so that a farewell goes out.
            let closing = self.is_closing();
            let all_written = self.write(&mut line, &mut unwritten)?;
            if closing {
                // The system's close would wait for a line that has stopped.
                return if all_written { Ok(()) } else { Ok(line.clear(ClearBuffer::Output)?) };
            }
            let Some(length) = unless_idle(line.read(&mut buffer))? else { continue };
            if length == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            let deliver = |datagram: &[u8]| _ = self.arrived.try_send(datagram.into());
            let damaged = decoder.feed(&buffer[..length], deliver);
            self.shared.lock().unwrap().health.damaged += damaged;
        }
    }

    /// Writes as much as the line takes now, and says whether that was all.
    fn write(&self, line: &mut Line, unwritten: &mut Vec<u8>) -> io::Result<bool> {
        loop {
            if unwritten.is_empty() {
                let Ok(frame) = self.to_write.try_recv() else { return Ok(true) };
                *unwritten = frame;
            }
            match unless_idle(line.write(&unwritten[..unwritten.len().min(WRITE_BYTES)]))? {
                None | Some(0) => return Ok(false),
                Some(length) => drop(unwritten.drain(..length)),
            }
        }
    }
}

fn unless_idle(result: io::Result<usize>) -> io::Result<Option<usize>> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match result {
        Err(error) if matches!(error.kind(), TimedOut | WouldBlock | Interrupted) => Ok(None),
        result => result.map(Some),
    }
}
