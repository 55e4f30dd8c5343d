//! `hardpoint serve`: a game with no player of its own, and a console for whoever runs it.

use std::io::BufRead;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hardpoint_engine::{Engine, TICK_S, platform};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::run::next_due;
use super::{FlightOptions, Game, output};
use crate::session::Session;

/// The options of a flight that mean something to a server.
const OPTIONS: [&str; 17] = [
    "scenario",
    "aircraft",
    "plugins",
    "scenery",
    "airport",
    "sets",
    "seed",
    "at",
    "seconds",
    "events",
    "record",
    "ports",
    "max_players",
    "address",
    "invite_file",
    "map_port",
    "allow_cheats",
];
const HELP: &str = "Type `players`, `say TEXT`, `kick CALLSIGN`, `net` or `stop`.";
const STATUS_PERIOD: Duration = Duration::from_secs(1);
/// Where the status is a line in a file, it is written when the players change, and this often.
const QUIET_PERIOD: Duration = Duration::from_secs(600);
/// Too many to print, but they are in the log and in `--events`.
const UNPRINTED: [&str; 3] = ["hit", "destroyed", "hosting"];

/// Keeps the options that a server has no use for out of its help.
pub(super) fn hide_unused(option: clap::Arg) -> clap::Arg {
    let is_used = OPTIONS.contains(&option.get_id().as_str());
    option.hide(!is_used)
}

/// The lines that are typed at the server. Nothing that comes over the net can reach it.
fn console() -> Receiver<String> {
    let (sender, lines) = sync_channel(64);
    platform::never_wait_for_terminal();
    std::thread::spawn(move || {
        // One line in another encoding must not be the console's last.
        let mut typed = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        typed.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

struct Status {
    /// Hidden unless standard error is a terminal.
    line: ProgressBar,
    /// When it was last worked out, and the bytes that had been received and sent by then.
    taken: (Instant, [u64; 2]),
    /// When it was last printed, and with how many players.
    printed: Option<(Instant, usize)>,
}

impl Status {
    fn new() -> Result<Self> {
        let line =
            ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?);
        Ok(Status { line, taken: (Instant::now() - STATUS_PERIOD, [0; 2]), printed: None })
    }

    fn tell(&self, text: &str) {
        self.line.suspend(|| output::tell(text));
    }

    fn update(&mut self, session: &Session) {
        let Some(net) = session.net().filter(|_| self.taken.0.elapsed() >= STATUS_PERIOD) else {
            return;
        };
        let counters = session.engine.ports().list().map(|port| &port.counters);
        let bytes = counters.fold([0; 2], |[a, b], it| [a + it.received_bytes, b + it.sent_bytes]);
        let (then, before) = std::mem::replace(&mut self.taken, (Instant::now(), bytes));
        let [in_kbps, out_kbps] = [0, 1].map(|way| {
            bytes[way].saturating_sub(before[way]) as f64 / 1e3 / then.elapsed().as_secs_f64()
        });
        let (players, most) =
            (net.client().players().count(), net.most_players().unwrap_or_default());
        let up = humantime::format_duration(Duration::from_secs(
            (session.engine.elapsed_ticks() as f64 * TICK_S) as u64,
        ));
        let text = format!(
            "{players} of {most} players, {in_kbps:.1} kB/s in, {out_kbps:.1} kB/s out, up {up}"
        );
        if self.line.is_hidden()
            && self
                .printed
                .is_none_or(|(when, count)| count != players || when.elapsed() > QUIET_PERIOD)
        {
            output::tell(&text);
            self.printed = Some((Instant::now(), players));
        }
        self.line.set_message(text);
    }
}

fn announce(session: &Session, options: &FlightOptions, json: bool) -> Result<()> {
    let net = session.net().context("the server did not start")?;
    let ports =
        |engine: &Engine| engine.ports().list().map(|port| port.bound_spec()).collect::<Vec<_>>();
    output::tell(&format!("Listening on {}.", ports(&session.engine).join(" and ")));
    net.advice().iter().for_each(|advice| output::tell(advice));
    match &options.net.invite_file {
        _ if json => output::json(
            &json!({"code": net.code(), "invite": net.invite(), "ports": ports(&session.engine)}),
        ),
        Some(path) => output::text(&format!("The invite is in {}\n", path.display())),
        None => output::text(&format!("Invite: {}\n", net.invite().unwrap_or_default())),
    }
}

pub(super) fn run(options: &FlightOptions, game: &Game) -> Result<u8> {
    ensure!(options.net.join.is_none(), "a server joins no game: `hardpoint --join` does");
    let mut options = options.clone();
    options.net.dedicated = true;
    let options = &options;
    let mut session = Session::open(options, game)?;
    let log = session.attend();
    let announced = game.places.run.join("announced");
    if !announced.exists() {
        announce(&session, options, game.json)?;
        std::fs::write(announced, [])?;
        log.iter().for_each(|path| output::tell(&format!("The log is {}", path.display())));
        output::tell(HELP);
    }
    let (console, mut status, mut due) = (console(), Status::new()?, Instant::now());
    let mut serving = true;
    while serving && session.net().is_some() {
        serving = session.tick(&mut ())?;
        session.poll_files(&mut ())?;
        for line in console.try_iter() {
            match line.trim() {
                "" => {}
                "help" | "?" => status.tell(HELP),
                "stop" | "quit" => serving = false,
                line => session
                    .command(line, &mut ())
                    .unwrap_or_else(|error| status.tell(&format!("{error:#}"))),
            }
        }
        let (events, messages) = session.take_inbox();
        let printed =
            events.iter().filter(|it| !it.is_trouble() && !UNPRINTED.contains(&&*it.kind));
        printed.for_each(|event| status.tell(&format!("{}: {}", event.kind, event.detail)));
        messages.iter().for_each(|message| status.tell(&message.text));
        status.update(&session);
        due = next_due(due, Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    status.line.finish_and_clear();
    let scores = session.net().map(|net| net.scoreboard()).unwrap_or_default();
    for line in scores.into_iter().chain(["The server has stopped.".into()]) {
        output::tell(&line);
        session.note(&line);
    }
    session.finish(&mut (), false)
}
