//! What multiplayer costs: the stock F-16, thrown about, on simulated links; and a real server with
//! 256 players on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use hardpoint_engine::{Action, Start, TICK_S, TICKS_PER_S, ValueId, World, platform};
use hardpoint_multiplayer::sim::{self, Figures, Route};
use hardpoint_multiplayer::{Application, Class, Client, Description, Invite, Line, State, Token};
use hardpoint_scenery::Scenario;

use super::Sheet;
use crate::cli::Setup;
use crate::net::now_s;

const AIRCRAFT: &str = "f16";
/// Thrown about for longer, it has too little speed left to pull hard.
const TRACK_S: u64 = 45;
const RUNS: u64 = 16;
const CROWD: usize = 256;
const CROWD_S: f64 = 10.0;
const JOINING_S: f64 = 90.0;

/// At full power, with the stick moved every half to one and a half seconds, mostly to its stops.
fn track(sheet: &Sheet, seed: u64) -> Result<Vec<State>> {
    let setup = Setup::default();
    let model = setup.catalog(sheet.game, None)?.model(AIRCRAFT)?;
    let sets = [("position/altitude-m", 9000.0), ("air/true-speed-mps", 280.0)];
    let mut world = World::start(model, setup.scenery()?, &Start::of(Scenario::FreeFlight, &sets))?;
    let (mut random, mut next_tick, mut states) = (fastrand::Rng::with_seed(seed), 0, Vec::new());
    for tick in 0..TRACK_S * TICKS_PER_S {
        if tick >= next_tick {
            let [pitch, roll] = [2.0 * random.f64() - 0.5, 3.0 * random.f64() - 1.5];
            for (name, value) in
                [("controls/pitch", pitch), ("controls/roll", roll), ("controls/throttle", 1.0)]
            {
                Action::Set(ValueId::named(name), value.clamp(-1.0, 1.0)).apply(&mut world)?;
            }
            next_tick = tick + random.u64(60..180);
        }
        world.tick()?;
        let craft = world.player();
        // A wreck is easy to follow, and would flatter the figures.
        if craft.health < 1.0 {
            break;
        }
        let acceleration_ecef_mps2 =
            (craft.body.velocity_ecef_mps - craft.body_before.velocity_ecef_mps) / TICK_S;
        states.push(State {
            body: craft.body,
            acceleration_ecef_mps2,
            controls: Some(craft.controls),
            ..State::default()
        });
    }
    Ok(states)
}

/// Several flights, with a player on each route: the most bytes of any, and the errors of all.
fn simulate(sheet: &mut Sheet, name: &str, routes: &[Route]) -> Result<()> {
    let (mut flights, mut errors_m, count) = (Vec::new(), Vec::new(), routes.len());
    for run in 0..RUNS {
        let seeds = run * count as u64..;
        let player =
            |(route, seed): (&Route, u64)| Ok((route.clone(), track(sheet, seed)?.into_iter()));
        let players = routes.iter().zip(seeds).map(player).collect::<Result<_>>()?;
        let (figures, errors) = sim::measure(run, players, count, TRACK_S as f64);
        flights.push(figures);
        errors_m.extend(errors);
    }
    errors_m.sort_by(f64::total_cmp);
    let most = |figure: fn(&Figures) -> f64| flights.iter().map(figure).fold(0.0, f64::max);
    [
        ("sent-bytes-per-s", most(|it| it.sent_bytes_per_s)),
        ("received-bytes-per-s", most(|it| it.relayed_bytes_per_s)),
        ("median-error-m", errors_m[errors_m.len() / 2]),
        ("99th-percentile-error-m", errors_m[errors_m.len() * 99 / 100]),
        ("worst-flights-99th-m", most(|it| it.error_99_m)),
    ]
    .into_iter()
    .try_for_each(|(figure, value)| sheet.add(&format!("net/{name}/{figure}"), value))
}

/// A player that is only a session and a socket.
struct Bot {
    client: Client,
    socket: UdpSocket,
}

impl Bot {
    /// Flies a state that is given about [`sim::ORIGIN_ECEF_M`], 3 km above the game's start.
    fn tick(&mut self, mut state: State, description: &Description) {
        let mut datagram = [0; 1500];
        while let Ok(length) = self.socket.recv(&mut datagram) {
            self.client.receive(now_s(), &datagram[..length]);
        }
        while self.client.take_news().is_some() {}
        if let Some(origin_ecef_m) = self.client.setting().map(|setting| setting.origin_ecef_m) {
            let above_m: DVec3 = origin_ecef_m.normalize() * 3000.0;
            state.body.position_ecef_m += origin_ecef_m + above_m - sim::ORIGIN_ECEF_M;
            self.client.show(0, description, state);
        }
        while let Some(datagram) = self.client.send(now_s(), Line::FAST) {
            _ = self.socket.send(&datagram);
        }
    }
}

fn crowd(sheet: &mut Sheet, invite: &Invite, server: u32) -> Result<()> {
    let bot = |number| -> Result<_> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.connect(invite.address.as_ref().context("the invite has no address")?)?;
        socket.set_nonblocking(true)?;
        let application = Application { name: format!("bot-{number}"), ..Application::default() };
        let client = Client::new(invite.code.clone(), Token::random(), application);
        Ok((Bot { client, socket }, sim::aerobatics(number as u64)))
    };
    let mut bots: Vec<_> = (0..CROWD).map(bot).collect::<Result<_>>()?;
    let description = Description {
        id: AIRCRAFT.into(),
        class: Class::Player,
        health: 1.0,
        ..Description::default()
    };
    let (start_s, mut tick, mut began) = (now_s(), 0, None);
    let sample = |bots: &[(Bot, _)]| {
        let used = platform::child_of(server).and_then(platform::processor_time);
        (Instant::now(), used, bots.iter().map(|(bot, _)| bot.client.traffic()).collect::<Vec<_>>())
    };
    while began
        .as_ref()
        .is_none_or(|(then, ..): &(Instant, _, _)| then.elapsed().as_secs_f64() < CROWD_S)
    {
        std::thread::sleep(Duration::from_secs_f64(TICK_S));
        // Bots that fall behind the clock skip states, so the server's load does not shrink.
        let skipped = (((now_s() - start_s) / TICK_S) as usize).saturating_sub(tick + 1);
        tick += skipped + 1;
        for (bot, states) in &mut bots {
            let state = states.nth(skipped).context("the track is endless")?;
            bot.tick(State { time_s: start_s + state.time_s, ..state }, &description);
            bot.client.failure().map_or(Ok(()), Err)?;
        }
        let sees_all = |(bot, _): &(Bot, _)| bot.client.others(now_s()).count() == CROWD - 1;
        if began.is_none() && bots.iter().rev().all(sees_all) {
            began = Some(sample(&bots));
        }
        ensure!(
            began.is_some() || now_s() < start_s + JOINING_S,
            "not every player came to see every other"
        );
    }
    let ((then, used_before, before), (now, used, after)) =
        (began.context("it began")?, sample(&bots));
    let seconds = (now - then).as_secs_f64();
    let rates = before
        .iter()
        .zip(&after)
        .map(|(a, b)| [b.sent_bytes - a.sent_bytes, b.received_bytes - a.received_bytes]);
    for (way, name) in ["sent", "received"].into_iter().enumerate() {
        let most_bytes = rates.clone().map(|bytes| bytes[way]).max().unwrap_or_default();
        sheet.add(
            &format!("net/{CROWD}-players/most-{name}-bytes-per-s"),
            most_bytes as f64 / seconds,
        )?;
    }
    used.zip(used_before).map_or(Ok(()), |(used, before)| {
        sheet.add(
            &format!("net/{CROWD}-players/server-core-percent"),
            100.0 * (used - before).as_secs_f64() / seconds,
        )
    })
}

pub(super) fn measure(sheet: &mut Sheet) -> Result<()> {
    let lossy = Route { delay_s: 0.045, jitter_s: 0.01, loss: 0.05, ..Route::default() };
    simulate(sheet, "host-and-guest", &[Route::default(), lossy.clone()])?;
    simulate(sheet, "two-guests", &[lossy.clone(), lossy])?;
    simulate(sheet, "4-at-9600-baud", &vec![Route { baud: Some(9600), ..Route::default() }; 4])?;

    let mut command = sheet.hardpoint();
    command.args(["serve", "--json", "--port", "udp:127.0.0.1:0", "--seconds", "120"]);
    let mut server = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut line = String::new();
    BufReader::new(server.stdout.take().context("it was piped")?).read_line(&mut line)?;
    let said: serde_json::Value =
        serde_json::from_str(&line).context("the server did not start")?;
    let invite = said["invite"]
        .as_str()
        .with_context(|| format!("the server did not start: {}", said["error"]))?;
    let measured = crowd(sheet, &invite.parse().map_err(anyhow::Error::msg)?, server.id());
    server.stdin.iter_mut().for_each(|console| _ = console.write_all(b"stop\n"));
    server.wait()?;
    measured
}
