//! Versions of the test plugins in `tests/probe`, and the processes that run them.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use hardpoint_engine::platform::child_of;

use crate::common::{Home, repository, wait_until, words};

/// The Rust probe with these orders.
pub fn rust(orders: &str) -> Vec<u8> {
    static BUILT: LazyLock<(Vec<u8>, usize)> = LazyLock::new(|| {
        // Beside the stock plugins, whose dependencies are built already.
        let (folder, target) = (
            Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("stock-plugins"),
            env!("HARDPOINT_TARGET"),
        );
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--quiet",
            "--package",
            "probe",
            "--profile",
            "plugin",
            "--target",
            target,
            "--target-dir",
        ]);
        assert!(cargo.arg(&folder).current_dir(repository()).status().unwrap().success());
        let bytes = std::fs::read(folder.join(target).join("plugin/libprobe.so")).unwrap();
        let place = bytes.windows(8).position(|window| window == b"@orders@").unwrap();
        (bytes, place)
    });
    let (mut bytes, place) = BUILT.clone();
    bytes[place..][..96].copy_from_slice(format!("{orders:96}").as_bytes());
    bytes
}

/// A library from a C source, with these options for the compiler.
pub fn compile(source: &Path, options: &[&str]) -> Vec<u8> {
    let home = Home::new();
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-pthread", "-o"]).arg(home.path("out.so")).arg(source);
    assert!(
        cc.arg("-I")
            .arg(repository().join("plugin-api/include"))
            .args(options)
            .status()
            .unwrap()
            .success()
    );
    std::fs::read(home.path("out.so")).unwrap()
}

/// The C probe with these options for the compiler.
pub fn c(options: &[&str]) -> Vec<u8> {
    compile(&repository().join("host/tests/probe/probe.c"), options)
}

/// Where a stock plugin's library is.
pub fn stock(home: &Home, id: &str) -> PathBuf {
    let report = home.json(&["plugins"]).0;
    report["plugins"].as_array().unwrap().iter().find(|plugin| plugin["id"] == id).unwrap()["file"]
        .as_str()
        .unwrap()
        .into()
}

/// A command with `--json`, whose events can be watched meanwhile.
pub struct Watched<'a> {
    home: &'a Home,
    pub supervisor: Child,
}

impl<'a> Watched<'a> {
    pub fn start(home: &'a Home, line: &str) -> Self {
        let mut command = home.command();
        command
            .args(words(line))
            .args(["--json", "--events", "events.jsonl"])
            .stdout(Stdio::piped());
        let watched = Watched { home, supervisor: command.spawn().unwrap() };
        wait_until("the flight began", || home.path("events.jsonl").exists().then_some(()));
        watched
    }

    /// Waits until there have been so many events of a kind.
    pub fn wait_for(&self, kind: &str, count: usize) {
        let seen =
            || self.home.read("events.jsonl").matches(&format!("\"kind\":\"{kind}\"")).count();
        wait_until(&format!("{count} of {kind}"), || (seen() >= count).then_some(()));
    }

    /// The game process.
    pub fn game(&self) -> u32 {
        wait_until("a game process", || child_of(self.supervisor.id()))
    }

    /// Waits for it to end by itself.
    pub fn report(mut self) -> crate::common::Report {
        let mut stdout = Vec::new();
        std::io::Read::read_to_end(self.supervisor.stdout.as_mut().unwrap(), &mut stdout).unwrap();
        crate::common::Report::of(&std::process::Output {
            status: self.supervisor.wait().unwrap(),
            stdout,
            stderr: Vec::new(),
        })
    }

    /// Ends it as Ctrl-C does.
    pub fn stop(self) -> crate::common::Report {
        signal("INT", self.supervisor.id());
        self.report()
    }
}

impl Drop for Watched<'_> {
    fn drop(&mut self) {
        _ = self.supervisor.kill();
        _ = self.supervisor.wait();
    }
}

pub fn signal(name: &str, process: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {process}")])
            .status()
            .unwrap()
            .success()
    );
}

/// A line of `/proc/PID/status`; none once the process has ended.
pub fn status(process: u32, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))
        .ok()
        .filter(|text| !text.contains("(zombie)"))?;
    Some(status.lines().find_map(|line| line.strip_prefix(field))?.trim().into())
}
