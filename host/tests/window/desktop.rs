//! A private X server, and the game in a real window on it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::{Home, Report, installed, wait_until, words};

pub const SIZE: [usize; 2] = [480, 300];

/// Ends a process that a failed test would leave behind.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    _server: Option<Process>,
    /// The window of the player beside whom this one sits.
    neighbour: String,
    pub display: String,
    pub home: Home,
}

impl Desktop {
    /// `None`, with a line that says why, when the machine lacks a program that the test needs.
    pub fn with(programs: &[&str]) -> Option<Desktop> {
        ["Xvfb", "xdotool"].iter().chain(programs).try_for_each(|program| installed(program))?;
        let home = Home::new();
        let screen = format!("{}x{}x24", SIZE[0], SIZE[1]);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen]);
        server.arg("-fbdir").arg(home.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Some(Desktop {
            _server: Some(server),
            neighbour: String::new(),
            display: format!(":{}", number.trim()),
            home,
        })
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env("HOME", self.home.path(""));
        command
    }

    /// Runs `openbox`, without which no window can be minimised.
    pub fn manage_windows(&self) -> Process {
        let manager = Process(
            self.command("openbox").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        );
        wait_until("a window manager", || self.xdotool("get_num_desktops").parse::<u32>().ok());
        manager
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = self.command("xdotool").args(arguments.split(' ')).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Starts the game, without waiting for its window.
    pub fn launch(&self, line: &str) -> Flight<'_> {
        let mut game = self.home.command();
        game.env("DISPLAY", &self.display);
        game.args(words(line)).args(["--json", "--size"]);
        game.arg(format!("{}x{}", SIZE[0], SIZE[1]));
        if !line.starts_with("replay") {
            game.args(["--events", "events.jsonl"]);
        }
        let file = |name| fs::File::create(self.home.path(name)).unwrap();
        let process = Process(game.stdout(file("out")).stderr(file("err")).spawn().unwrap());
        Flight { desktop: self, process }
    }

    /// Starts the game, and gives it the keyboard once it has drawn a frame.
    pub fn fly(&self, line: &str) -> Flight<'_> {
        let flight = self.launch(&format!("{line} --max-fps 15"));
        flight.focus();
        flight
    }

    /// The screen, as blue, green, red and a spare byte.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let dump = fs::read(self.home.path("Xvfb_screen0")).unwrap();
        dump[dump.len() - SIZE[0] * SIZE[1] * 4..].as_chunks().0.into()
    }
}

pub struct Flight<'a> {
    desktop: &'a Desktop,
    pub process: Process,
}

impl Flight<'_> {
    pub fn window(&self) -> String {
        wait_until("a window", || {
            let windows = self.desktop.xdotool("search --name ^hardpoint:");
            windows.lines().find(|id| *id != self.desktop.neighbour).map(String::from)
        })
    }

    /// For a second player, with a home of their own, on the same screen and clipboard.
    pub fn beside(&self) -> Desktop {
        let display = self.desktop.display.clone();
        Desktop { _server: None, neighbour: self.window(), display, home: Home::new() }
    }

    pub fn focus(&self) {
        self.desktop.xdotool(&format!("windowfocus --sync {}", self.window()));
    }

    pub fn keys(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    /// The title names the aircraft and the view, and says if the flight is paused.
    #[track_caller]
    pub fn wait_for_title(&self, ending: &str) {
        let title = || self.desktop.xdotool(&format!("getwindowname {}", self.window()));
        wait_until(ending, || title().ends_with(ending).then_some(()));
    }

    #[track_caller]
    pub fn wait_for_event(&self, kind: &str) -> Value {
        wait_until(kind, || {
            let events = self.desktop.home.read("events.jsonl");
            let mut events = events.lines().filter_map(|line| serde_json::from_str(line).ok());
            events.find(|event: &Value| event["kind"] == kind)
        })
    }

    /// Ends the game process as a crash would, and waits until the supervisor has started another.
    pub fn kill_game_process(&self) {
        let children = format!("/proc/{0}/task/{0}/children", self.process.0.id());
        let game = fs::read_to_string(&children).unwrap();
        let kill = format!("kill -KILL {}", game.trim());
        assert!(self.desktop.command("sh").args(["-c", &kill]).status().unwrap().success());
        wait_until("another process", || {
            fs::read_to_string(&children).ok().filter(|now| *now != game && !now.is_empty())
        });
    }

    /// Waits for the game to end, and gives its report.
    #[track_caller]
    pub fn report(mut self) -> Report {
        let status = wait_until("the end", || self.process.0.try_wait().unwrap());
        assert!(status.success(), "{status}: {}", self.desktop.home.read("err"));
        Report(serde_json::from_str(&self.desktop.home.read("out")).unwrap())
    }

    /// Waits for the game to end with status 1, and gives its standard error.
    #[track_caller]
    pub fn failure(mut self) -> String {
        let status = wait_until("the end", || self.process.0.try_wait().unwrap());
        assert_eq!(status.code(), Some(1));
        self.desktop.home.read("err")
    }

    #[track_caller]
    pub fn quit(self) -> Report {
        self.keys("ctrl+q");
        self.report()
    }
}
