//! The session, on a seeded simulated network.

mod figures;
mod playing;
mod strangers;
mod surviving;

use glam::DVec3;
use hardpoint_flight::body::Body;
use hardpoint_multiplayer::sim::{Network, ORIGIN_ECEF_M, Route, STEP_S};
use hardpoint_multiplayer::{
    Application, Blow, Class, Client, Description, Harm, News, Score, Setting, State, ThingId,
};

fn setting() -> Setting {
    Setting { origin_ecef_m: ORIGIN_ECEF_M, dedicated: true, ..Setting::default() }
}

fn internet() -> Route {
    Route { delay_s: 0.03, ..Route::default() }
}

/// Players, as `name` or `name/team`, who have all joined.
fn game(players: &[&str]) -> Network {
    let mut network = Network::new(1, setting(), 16);
    for player in players {
        let (name, team) = player.split_once('/').unwrap_or((player, ""));
        network.join(name, team, internet());
    }
    network.run(1.0);
    assert!(network.seats.iter().all(|seat| seat.client.is_playing()));
    network
}

fn add_keeper(network: &mut Network) -> usize {
    let keeper = Client::new(network.server.code().clone(), network.keeper, Application::default());
    let seat = network.seat(keeper, Route::default());
    network.run(1.0);
    seat
}

fn described(id: &str, class: Class) -> Description {
    Description { id: id.into(), name: id.into(), class, health: 1.0, ..Description::default() }
}

/// Shows a thing so far east of the origin. An aircraft flies east at 100 m/s, and anything else stands.
fn show(network: &mut Network, seat: usize, serial: u32, description: &Description, east_m: f64) {
    let (now_s, seat) = (network.wires.now_s, &mut network.seats[seat]);
    let flies = description.class == Class::Player;
    let velocity_ecef_mps = DVec3::Y * if flies { 100.0 } else { 0.0 };
    let position_ecef_m = ORIGIN_ECEF_M + DVec3::Y * east_m + velocity_ecef_mps * now_s;
    let body = Body { position_ecef_m, velocity_ecef_mps, ..Body::default() };
    let state = State {
        time_s: seat.clock_s(now_s),
        body,
        controls: flies.then(Default::default),
        ..State::default()
    };
    seat.client.show(serial, description, state);
}

/// The first `count` seats fly, 100 m apart, as their thing 0.
fn fly(network: &mut Network, count: usize, seconds: f64) {
    for _ in 0..(seconds / STEP_S).round() as usize {
        (0..count).for_each(|seat| {
            show(network, seat, 0, &described("f16", Class::Player), 100.0 * seat as f64)
        });
        network.step();
    }
}

fn thing(network: &Network, seat: usize, serial: u32) -> ThingId {
    ThingId { owner: network.seats[seat].client.me().unwrap().id, serial }
}

fn blow(victim: ThingId, by: ThingId) -> Blow {
    Blow { victim, by: Some(by), cause: 7, hits: 1, damage_hp: 10.0 }
}

fn fatal(blow: Blow) -> Harm {
    Harm { blow, health: 0.0, destroyed: true }
}

/// The names of the things that a seat is shown, each with how far east it is.
fn seen(network: &Network, seat: usize) -> Vec<(String, f64)> {
    let seat = &network.seats[seat];
    let others = seat.client.others(seat.clock_s(network.wires.now_s));
    others.map(|it| (it.description.name.clone(), it.state.body.position_ecef_m.y)).collect()
}

fn chat(network: &Network, seat: usize) -> Vec<String> {
    let line = |news: &News| match news {
        News::Chat(chat) => Some(format!("{}: {}", chat.from, chat.text)),
        _ => None,
    };
    network.seats[seat].news.iter().filter_map(line).collect()
}

fn heard(network: &Network, seat: usize, is_it: impl Fn(&News) -> bool) -> usize {
    network.seats[seat].news.iter().filter(|news| is_it(news)).count()
}

fn scores(network: &Network, seat: usize) -> Vec<(String, [u32; 3])> {
    let players = network.seats[seat].client.players();
    let listed = |Score { hits, kills, deaths }| [hits, kills, deaths];
    players.map(|player| (player.name.clone(), listed(player.score))).collect()
}
