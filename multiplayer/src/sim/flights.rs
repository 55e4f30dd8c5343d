//! Flies aircraft through a simulated network, and measures what that costs and how well they are seen.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::abi::aircraft::Controls;

use super::{Network, Route, STEP_S, Seat};
use crate::{Class, Description, MOST_PLAYERS, Setting, State};

/// Where [`aerobatics`] are flown.
pub const ORIGIN_ECEF_M: DVec3 = DVec3::new(6_383_000.0, 0.0, 0.0);
/// For everybody to join and to be shown everybody else.
const SETTLING_S: f64 = 5.0;
const SETTLING_EACH_S: f64 = 0.02;

/// A state for each step of a fighter that is thrown about without a pause: at 250 m/s, every half
/// to one and a half seconds, it is asked for another load from -3 to 9 g and roll rate up to 180°/s.
pub fn aerobatics(seed: u64) -> impl Iterator<Item = State> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut within = move |low: f64, high: f64| low + (high - low) * random.f64();
    let mut body = Body {
        position_ecef_m: ORIGIN_ECEF_M + DVec3::from([(); 3].map(|()| within(-1000.0, 1000.0))),
        body_to_ecef: DQuat::from_rotation_x(within(0.0, 6.3)) * DQuat::from_rotation_z(1.57),
        ..Body::default()
    };
    let (mut load_g, mut asked, mut next_s) = (1.0, [0.0; 2], 0.0);
    (0..).map(move |step| {
        let time_s = f64::from(step) * STEP_S;
        if time_s >= next_s {
            asked = [within(-3.0, 14.0).min(9.0), within(-4.0, 4.0).clamp(-3.15, 3.15)];
            next_s = time_s + within(0.5, 1.5);
        }
        load_g += (asked[0] - load_g) * STEP_S / 0.3;
        let gravity = body.body_to_ecef.conjugate() * -body.position_ecef_m.normalize();
        let turning = (gravity - DVec3::Z * load_g) * (STANDARD_GRAVITY_MPS2 / 250.0);
        let roll_radps =
            body.rates_body_radps.x + (asked[1] - body.rates_body_radps.x) * STEP_S / 0.2;
        body.rates_body_radps = DVec3::new(roll_radps, -turning.z, turning.y);
        let before_mps = body.body_to_ecef * DVec3::X * 250.0;
        body.body_to_ecef = (body.body_to_ecef
            * DQuat::from_scaled_axis(body.rates_body_radps * STEP_S))
        .normalize();
        body.velocity_ecef_mps = body.body_to_ecef * DVec3::X * 250.0;
        body.position_ecef_m += (before_mps + body.velocity_ecef_mps) * (STEP_S / 2.0);
        let acceleration_ecef_mps2 = (body.velocity_ecef_mps - before_mps) / STEP_S;
        let controls = Controls {
            pitch: asked[0] / 9.0,
            roll: asked[1] / 3.15,
            throttle: 1.0,
            ..Controls::default()
        };
        State { time_s, body, acceleration_ecef_mps2, controls: Some(controls), firing: false }
    })
}

/// Bytes are those of whole datagrams: seals, pings and acknowledgements too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    /// The most that any player sent.
    pub sent_bytes_per_s: f64,
    /// The most that the server sent any player.
    pub relayed_bytes_per_s: f64,
    /// From where an aircraft is shown to where it truly is at that instant.
    pub median_error_m: f64,
    /// Its 99th percentile.
    pub error_99_m: f64,
    /// The most that an error changed in one step, which is what would be seen as a jump.
    pub largest_jump_m: f64,
    /// Of the times that an aircraft should have been seen.
    pub shown_fraction: f64,
}

/// What one player sees of the others.
#[derive(Default)]
struct Watcher {
    /// The latest, by the number that is each player's name.
    errors_ecef_m: BTreeMap<usize, DVec3>,
    largest_jump_m: f64,
}

impl Watcher {
    /// Adds how far each aircraft is shown from where it truly is.
    fn look(&mut self, seat: &Seat, now_s: f64, truth: &[State], errors_m: &mut Vec<f64>) {
        for other in seat.client.others(seat.clock_s(now_s)) {
            let Ok(number) = other.description.name.parse::<usize>() else { continue };
            let error_m = other.state.body.position_ecef_m - truth[number].body.position_ecef_m;
            let last_m = self.errors_ecef_m.insert(number, error_m).unwrap_or(error_m);
            self.largest_jump_m = self.largest_jump_m.max(last_m.distance(error_m));
            errors_m.push(error_m.length());
        }
    }
}

/// The bytes that each player has sent, and has been sent.
fn sent_bytes(network: &Network) -> Vec<[u64; 2]> {
    let served = network.server.players().filter_map(|(_, route, traffic)| Some((route?, traffic)));
    let both = served.map(|(route, served)| [network.seats[route].client.traffic(), served]);
    both.map(|ends| ends.map(|traffic| traffic.sent_bytes)).collect()
}

/// Gives each player a route and a track with a state for each step, and watches the others from the
/// first `watchers` of them. With the figures comes every error in metres, in order of size.
pub fn measure(
    seed: u64,
    players: Vec<(Route, impl Iterator<Item = State>)>,
    watchers: usize,
    seconds: f64,
) -> (Figures, Vec<f64>) {
    let (routes, tracks): (Vec<_>, Vec<_>) = players.into_iter().unzip();
    let mut tracks: Vec<_> = tracks.into_iter().map(Iterator::peekable).collect();
    let origin_ecef_m = tracks[0].peek().map_or(ORIGIN_ECEF_M, |first| first.body.position_ecef_m);
    let setting = Setting { origin_ecef_m, dedicated: true, ..Setting::default() };
    let mut network = Network::new(seed, setting, MOST_PLAYERS);
    for (number, route) in routes.into_iter().enumerate() {
        network.join(&number.to_string(), "", route);
    }
    let description = Description {
        id: "fighter".into(),
        class: Class::Player,
        health: 1.0,
        ..Description::default()
    };
    let settling_s = SETTLING_S + SETTLING_EACH_S * tracks.len() as f64;
    let (mut before, mut steps, mut errors_m) = (None, 0, Vec::new());
    let mut watchers: Vec<_> = (0..watchers).map(|_| Watcher::default()).collect();
    while network.wires.now_s < settling_s + seconds {
        let now_s = network.wires.now_s + STEP_S;
        let Some(truth) = tracks.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() else {
            break;
        };
        for (seat, state) in network.seats.iter_mut().zip(&truth) {
            seat.client.show(0, &description, State { time_s: seat.clock_s(now_s), ..*state });
        }
        network.step();
        if now_s < settling_s {
            continue;
        }
        before.get_or_insert_with(|| sent_bytes(&network));
        steps += 1;
        for (seat, watcher) in network.seats.iter().zip(&mut watchers) {
            watcher.look(seat, now_s, &truth, &mut errors_m);
        }
    }
    let (before, after) = (before.unwrap_or_default(), sent_bytes(&network));
    let most_bytes_per_s = |end: usize| {
        let bytes = before.iter().zip(&after).map(|(before, after)| after[end] - before[end]);
        bytes.max().map_or(f64::NAN, |bytes| bytes as f64 / (steps as f64 * STEP_S))
    };
    errors_m.sort_by(f64::total_cmp);
    let percentile_m =
        |percent: usize| errors_m.get(errors_m.len() * percent / 100).copied().unwrap_or(f64::NAN);
    let figures = Figures {
        sent_bytes_per_s: most_bytes_per_s(0),
        relayed_bytes_per_s: most_bytes_per_s(1),
        median_error_m: percentile_m(50),
        error_99_m: percentile_m(99),
        largest_jump_m: watchers.iter().map(|it| it.largest_jump_m).fold(0.0, f64::max),
        shown_fraction: errors_m.len() as f64
            / (steps * watchers.len() * (tracks.len() - 1)) as f64,
    };
    (figures, errors_m)
}
