//! Real servers and players, each a process that a test can give commands and watch.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};
use serialport::SerialPort;

use crate::common::{Home, wait_until, words};
use crate::probe::signal;
use crate::serial::Socket;

/// A server, or a player whose script keeps it flying. It is killed when dropped.
pub struct Party {
    pub home: Home,
    pub supervisor: Child,
    /// What `serve --json` printed, or the player's latest answer.
    pub said: Arc<Mutex<Value>>,
    commands: Option<Sender<String>>,
    script: Option<JoinHandle<()>>,
}

impl Party {
    fn start(
        home: Home,
        line: &str,
        script: impl FnOnce(ChildStdin, Box<dyn FnMut() + Send>, std::sync::mpsc::Receiver<String>)
        + Send
        + 'static,
    ) -> Party {
        let mut command = home.command();
        command.args(words(line)).args(["--events", "events.jsonl"]);
        let errors = std::fs::File::create(home.path("stderr")).unwrap();
        let mut supervisor =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
        let (stdin, stdout) = (supervisor.stdin.take().unwrap(), supervisor.stdout.take().unwrap());
        let (said, (commands, queued)) = (Arc::<Mutex<Value>>::default(), channel());
        let (mut lines, heard) =
            (BufReader::new(stdout).lines().map_while(Result::ok), said.clone());
        let listen = move || {
            lines.next().into_iter().for_each(|line| *heard.lock().unwrap() = line.parse().unwrap())
        };
        let script = std::thread::spawn(move || script(stdin, Box::new(listen), queued));
        let party =
            Party { home, supervisor, said, commands: Some(commands), script: Some(script) };
        party.until("it has started", |party| !party.said.lock().unwrap().is_null());
        party
    }

    /// `hardpoint serve` with these options, on a loopback port of the system's choosing.
    pub fn serve(options: &str) -> Party {
        Party::start(
            Home::new(),
            &format!("serve --json --port udp:127.0.0.1:0 {options}"),
            |mut console, mut listen, queued| {
                listen();
                _ = queued.iter().try_for_each(|line| writeln!(console, "{line}"));
            },
        )
    }

    /// `hardpoint run` with these options, once it has joined or begun to host.
    pub fn fly_in(home: Home, options: &str) -> Party {
        Party::start(home, &format!("run --stdio {options}"), |mut script, mut listen, queued| {
            loop {
                let commands = match queued.try_recv() {
                    Err(TryRecvError::Disconnected) => return,
                    line => Vec::from_iter(line),
                };
                if writeln!(script, "{}", json!({"commands": commands, "ticks": 12})).is_err() {
                    return;
                }
                listen();
            }
        })
    }

    /// A player with that call sign, who joins this server over UDP.
    pub fn join(&self, name: &str, options: &str) -> Party {
        Party::fly_in(
            Home::new(),
            &format!("--join {} --name {name} {options}", self.text("invite")),
        )
    }

    pub fn text(&self, key: &str) -> String {
        let said = self.said.lock().unwrap();
        said[key].as_str().unwrap_or_else(|| panic!("no {key} in {said}")).into()
    }

    pub fn value(&self, name: &str) -> f64 {
        self.said.lock().unwrap()["values"][name].as_f64().unwrap_or(f64::NAN)
    }

    pub fn command(&self, line: &str) {
        self.commands.as_ref().unwrap().send(line.into()).unwrap();
    }

    /// The details of those of a kind, so far.
    pub fn events(&self, kind: &str) -> Vec<String> {
        let file = std::fs::read_to_string(self.home.path("events.jsonl")).unwrap_or_default();
        let events =
            file.lines().flat_map(str::parse::<Value>).filter(|event| event["kind"] == kind);
        events.map(|event| event["detail"].as_str().unwrap().into()).collect()
    }

    pub fn until(&self, what: &str, mut is_so: impl FnMut(&Party) -> bool) {
        wait_until(what, || {
            std::thread::sleep(Duration::from_millis(20));
            is_so(self).then_some(())
        })
    }

    /// Waits for an event whose detail has these words, and gives the detail.
    pub fn hears(&self, kind: &str, words: &str) -> String {
        let find =
            |party: &Party| party.events(kind).into_iter().find(|detail| detail.contains(words));
        self.until(&format!("{kind}: {words}"), |party| find(party).is_some());
        find(self).unwrap()
    }

    /// The detail of the event with which a command answers.
    pub fn ask(&self, command: &str) -> String {
        let before = self.events(command).len();
        self.command(command);
        self.until(command, |party| party.events(command).len() > before);
        self.events(command).pop().unwrap()
    }

    /// Kills the game process as a plugin's crash would.
    pub fn crash(&self) {
        signal("KILL", hardpoint_engine::platform::child_of(self.supervisor.id()).unwrap());
        self.hears("recovered", "");
    }

    /// Waits for it to end by itself, and gives its exit status and standard error.
    pub fn ending(&mut self) -> (Option<i32>, String) {
        let status = wait_until("it ends", || self.supervisor.try_wait().unwrap());
        (status.code(), self.home.read("stderr"))
    }

    /// Ends a player's script, and so the player.
    pub fn quit(&mut self) {
        self.commands = None;
        self.script.take().unwrap().join().unwrap();
        let (status, said) = self.ending();
        assert_eq!(status, Some(0), "{said}");
    }
}

impl Drop for Party {
    fn drop(&mut self) {
        _ = self.supervisor.kill();
        _ = self.supervisor.wait();
        if std::thread::panicking() {
            let read = |name| std::fs::read_to_string(self.home.path(name)).unwrap_or_default();
            eprintln!(
                "---- process {}\n{}{}",
                self.supervisor.id(),
                read("stderr"),
                read("events.jsonl")
            );
        }
    }
}

/// A null-modem cable between two ptys. It carries bytes until it is dropped.
pub struct Cable {
    home: Home,
    _ends: Arc<[Socket; 2]>,
}

impl Cable {
    pub fn new() -> Self {
        let home = Home::new();
        let ends = Arc::new(["0", "1"].map(|end| Socket::plug_in(&home.path(end))));
        for way in 0..2 {
            let [mut from, mut to] =
                [way, 1 - way].map(|end| ends[end].far_end.try_clone_native().unwrap());
            from.set_timeout(Duration::from_millis(100)).unwrap();
            let ends = Arc::downgrade(&ends);
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while ends.strong_count() > 0 {
                    _ = from.read(&mut bytes).and_then(|length| to.write_all(&bytes[..length]));
                }
            });
        }
        Cable { home, _ends: ends }
    }

    /// The port at end 0 or 1.
    pub fn port(&self, end: usize) -> String {
        format!("serial:{}:9600", self.home.path(end.to_string()).display())
    }
}
