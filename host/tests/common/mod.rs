//! Runs the real executable, away from the user's own folders.
#![allow(dead_code, reason = "each test binary uses part of it")]

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use hardpoint::places::{Lease, Places};
use hardpoint_engine::{Catalog, Engine, Launch, Start, World};
use hardpoint_plugin_api::prelude::{Placing, Vec3};
use hardpoint_scenery::{DEFAULT_SEED, Scenery};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Waits for something to happen, looking less often the longer it takes.
#[track_caller]
pub fn wait_until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened: {what}");
        let pause = start.elapsed() / 20;
        std::thread::sleep(pause.clamp(Duration::from_millis(3), Duration::from_millis(50)));
    }
}

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file of the outside reference data, or none, with a notice that the test was skipped.
pub fn reference(path: &str) -> Option<PathBuf> {
    let path = repository().join("../shared/reference").join(path);
    path.exists().then_some(path.clone()).or_else(|| skip(&format!("{} is absent", path.display())))
}

/// Says that this test was skipped, and why. With `HARDPOINT_SKIP_NOTHING` set, that is a failure.
pub fn skip<T>(why: &str) -> Option<T> {
    let line = format!("skipped {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    assert!(std::env::var_os("HARDPOINT_SKIP_NOTHING").is_none(), "{line}");
    // The test harness would swallow `eprintln!`.
    _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    None
}

/// Nothing, with a notice that the test was skipped, unless this program is on the path.
pub fn installed(program: &str) -> Option<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_there = std::env::split_paths(&path).any(|folder| folder.join(program).exists());
    is_there.then_some(()).or_else(|| skip(&format!("{program} is not installed")))
}

/// A user's home and working folder. The cache is shared between tests, as it is between real runs.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Home(TempDir::with_prefix("hardpoint-test-").unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `hardpoint`, to be run here with no display.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hardpoint"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env("RUST_BACKTRACE", "0");
        for (variable, folder) in
            [("XDG_DATA_HOME", "data"), ("XDG_CONFIG_HOME", "config"), ("XDG_STATE_HOME", "state")]
        {
            command.env(variable, self.path(folder));
        }
        command
    }

    /// Another program, to be run here with the same folders and with `hardpoint` on its path.
    pub fn beside(&self, program: &str) -> Command {
        let (own, mut command) = (self.command(), Command::new(program));
        for (name, value) in own.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let folder = Path::new(own.get_program()).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        command.env("PATH", path).current_dir(self.0.path());
        command
    }

    pub fn output(&self, arguments: &[impl AsRef<OsStr>]) -> Output {
        self.command().args(arguments).output().unwrap()
    }

    /// The report of a command that must succeed; `--json` is added.
    pub fn json(&self, arguments: &[impl AsRef<OsStr>]) -> Report {
        Report::of(&self.command().args(arguments).arg("--json").output().unwrap())
    }

    /// What a command that must fail with status 1 says on standard error.
    pub fn failure(&self, arguments: &[impl AsRef<OsStr>]) -> String {
        let output = self.output(arguments);
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(1), "{said}");
        said
    }

    /// What a Python expression makes of each object `o` that an independent reader finds in `a.acmi`.
    pub fn read_acmi<T: DeserializeOwned>(&self, expression: &str) -> Option<Vec<T>> {
        let python = |script: &str| {
            Command::new("python3").args(["-c", script]).current_dir(self.path("")).output()
        };
        if !python("import pyacmi").is_ok_and(|output| output.status.success()) {
            return skip("the Python package pyacmi is not installed");
        }
        let start = "import json, pyacmi\nacmi = pyacmi.Acmi()\nacmi.load_acmi('a.acmi')";
        let script =
            format!("{start}\nprint(json.dumps([{expression} for o in acmi.objects.values()]))");
        let output = python(&script).unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let last_line = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        Some(serde_json::from_slice(last_line.unwrap()).unwrap())
    }

    /// Starts a command with `--events -`.
    pub fn spawn(&self, arguments: &[impl AsRef<OsStr>]) -> Live {
        let mut child = self
            .command()
            .args(arguments)
            .args(["--events", "-"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, (sender, events)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Live { child, events, seen: Vec::new() }
    }
}

/// A command line as words; single quotes keep words together.
pub fn words(line: &str) -> Vec<String> {
    let parts = line.split('\'').enumerate();
    let split = |(place, part): (usize, &str)| match place % 2 {
        0 => part.split_whitespace().map(String::from).collect(),
        _ => vec![part.to_owned()],
    };
    parts.flat_map(split).collect()
}

/// The report of a command line such as `run runway --at '1 set controls/throttle 1'`.
pub fn hardpoint(line: &str) -> Report {
    Home::new().json(&words(line))
}

/// A command's JSON.
#[derive(Debug)]
pub struct Report(pub Value);

impl Report {
    pub fn of(output: &Output) -> Self {
        assert!(
            output.status.success(),
            "{}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Report(serde_json::from_slice(&output.stdout).unwrap())
    }

    pub fn value(&self, name: &str) -> f64 {
        self.0["values"][name].as_f64().unwrap_or_else(|| panic!("there is no value {name}"))
    }

    pub fn hash(&self) -> &str {
        self.0["state_hash"].as_str().unwrap()
    }

    /// The details of the events of one kind.
    pub fn events(&self, kind: &str) -> Vec<&str> {
        let events =
            self.0["events"].as_array().unwrap().iter().filter(|event| event["kind"] == kind);
        events.map(|event| event["detail"].as_str().unwrap()).collect()
    }
}

/// A flight in progress. It is killed when dropped.
pub struct Live {
    pub child: Child,
    events: Receiver<String>,
    /// The events so far.
    pub seen: Vec<Value>,
}

impl Live {
    /// Waits for the next event of a kind, and gives its detail.
    pub fn wait_for(&mut self, kind: &str) -> String {
        loop {
            let line = self
                .events
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {kind} came after {:#?}", self.seen));
            let event: Value = serde_json::from_str(&line).unwrap();
            self.seen.push(event.clone());
            if event["kind"] == kind {
                return event["detail"].as_str().unwrap().into();
            }
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The stock plugins and those at `named` paths, loaded into this process for tests that close a
/// loop around each tick.
pub fn catalog(named: &[PathBuf]) -> Catalog {
    static RUN: LazyLock<Mutex<(Places, Lease)>> = LazyLock::new(|| {
        Mutex::new(
            Places::prepare_in(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("hardpoint")).unwrap(),
        )
    });
    let places = RUN.lock().unwrap().0.clone();
    Places { program: env!("CARGO_BIN_EXE_hardpoint").into(), user_plugins: None, ..places }
        .catalog(named, &[])
}

/// A world in this process, flown by the real plugin with that id or at that absolute path.
pub fn world(aircraft: &str, start: &Start) -> World {
    let model = catalog(hardpoint_engine::as_path(aircraft).as_slice()).model(aircraft).unwrap();
    World::start(model, Arc::new(Scenery::generated(DEFAULT_SEED)), start).unwrap()
}

/// An engine in this process, with a run's folder of its own.
pub fn engine(home: &Home, aircraft: &str) -> Engine {
    engine_of(catalog(hardpoint_engine::as_path(aircraft).as_slice()), home, aircraft)
}

/// The same, with the plugins of a catalog.
pub fn engine_of(mut catalog: Catalog, home: &Home, aircraft: &str) -> Engine {
    catalog.store.run = home.path("");
    let scenery = Scenery::generated(DEFAULT_SEED).into();
    Engine::launch(
        catalog,
        Launch {
            aircraft: aircraft.into(),
            graphics: Vec::new(),
            start: Start::default(),
            scenery,
        },
        None,
    )
    .unwrap()
}

/// A place so far north, east and down from the player.
pub fn from_player(engine: &Engine, ned_m: Vec3) -> Placing {
    let at_m = engine.world().player().body.position_ecef_m;
    Placing::at(at_m + engine.world().site(at_m).unwrap().to_ecef(ned_m))
}
