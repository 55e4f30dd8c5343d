//! A seeded network with one server and its clients, for tests and for measuring.

mod flights;

use std::ops::Range;

pub use flights::{Figures, ORIGIN_ECEF_M, aerobatics, measure};

use crate::{Application, Carrier, Client, Code, Line, News, Server, Setting, Token};

/// Everything is called once in this time, as a game calls it once a tick.
pub const STEP_S: f64 = 1.0 / 120.0;
/// SLIP's two ends and a checksum.
const FRAMING_BYTES: usize = 4;

/// The way between one client and the server. All of it holds in each direction.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The least.
    pub delay_s: f64,
    /// Up to so much more, at random, which reorders.
    pub jitter_s: f64,
    /// The chance that a datagram is lost.
    pub loss: f64,
    /// The chance that one comes twice.
    pub repeats: f64,
    /// Of a serial line, with ten bits to a byte.
    pub baud: Option<u32>,
    /// When nothing passes.
    pub outage_s: Range<f64>,
}

/// Which way a datagram goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Toward {
    /// From the server.
    Client,
    /// From a client.
    Server,
}

/// A datagram on its way.
#[derive(Clone)]
pub struct Posted {
    /// When it arrives.
    pub due_s: f64,
    /// Which route it is on, which is also its client's address.
    pub route: usize,
    /// Who it is for.
    pub toward: Toward,
    /// All of it.
    pub bytes: Vec<u8>,
}

/// The routes, and what is on them.
pub struct Wires {
    /// The server's time, and the true one.
    pub now_s: f64,
    /// By address.
    pub routes: Vec<Route>,
    /// What has been sent and has not arrived.
    pub posted: Vec<Posted>,
    /// When each route's line is next free, toward each end.
    free_s: Vec<[f64; 2]>,
    random: fastrand::Rng,
}

impl Wires {
    /// Gives its address.
    pub fn add(&mut self, route: Route) -> usize {
        self.routes.push(route);
        self.free_s.push([0.0; 2]);
        self.routes.len() - 1
    }

    /// Sends a datagram, with whatever luck its route has.
    pub fn post(&mut self, route: usize, toward: Toward, bytes: &[u8]) {
        let Route { delay_s, jitter_s, loss, repeats, baud, ref outage_s } = self.routes[route];
        let free_s = &mut self.free_s[route][toward as usize];
        let sending_s =
            baud.map(|baud| 10.0 * (bytes.len() + FRAMING_BYTES) as f64 / f64::from(baud));
        *free_s = free_s.max(self.now_s) + sending_s.unwrap_or(0.0);
        for _ in 0..1 + usize::from(self.random.f64() < repeats) {
            let due_s = *free_s + delay_s + jitter_s * self.random.f64();
            if self.random.f64() >= loss && !outage_s.contains(&self.now_s) {
                self.posted.push(Posted { due_s, route, toward, bytes: bytes.into() });
            }
        }
    }
}

impl Carrier<usize> for Wires {
    fn line(&self, route: usize) -> Line {
        let bytes_per_s = self.routes[route].baud.map(|baud| f64::from(baud) / 10.0);
        Line { bytes_per_s, overhead_bytes: FRAMING_BYTES, ..Line::FAST }
    }

    fn send(&mut self, route: usize, datagram: &[u8]) {
        self.post(route, Toward::Client, datagram);
    }
}

/// A client's computer.
pub struct Seat {
    /// Its session.
    pub client: Client,
    /// Its address.
    pub route: usize,
    /// All that it has heard.
    pub news: Vec<News>,
    /// What its clock read at time 0, and how many seconds it counts in one.
    clock: [f64; 2],
}

impl Seat {
    /// What its own clock reads at that true time.
    pub fn clock_s(&self, true_s: f64) -> f64 {
        self.clock[0] + self.clock[1] * true_s
    }
}

/// See the module's page.
pub struct Network {
    /// Its clients' addresses are their routes.
    pub server: Server<usize>,
    /// What the keeper must show.
    pub keeper: Token,
    /// In the order of joining.
    pub seats: Vec<Seat>,
    /// What joins them.
    pub wires: Wires,
}

impl Network {
    /// A server with nobody on it.
    pub fn new(seed: u64, setting: Setting, most_players: usize) -> Self {
        let (keeper, random) = (Token::random(), fastrand::Rng::with_seed(seed));
        Network {
            server: Server::new(0.0, Code::random(), keeper, setting, most_players),
            keeper,
            seats: Vec::new(),
            wires: Wires {
                now_s: 0.0,
                routes: Vec::new(),
                posted: Vec::new(),
                free_s: Vec::new(),
                random,
            },
        }
    }

    /// Gives a client a computer, whose clock is hours out and up to 50 parts in a million fast or slow.
    pub fn seat(&mut self, client: Client, route: Route) -> usize {
        let random = &mut self.wires.random;
        let clock = [1e4 * random.f64(), 1.0 + 1e-4 * (random.f64() - 0.5)];
        self.seats.push(Seat { client, route: self.wires.add(route), news: Vec::new(), clock });
        self.seats.len() - 1
    }

    /// Seats a player who has the code.
    pub fn join(&mut self, name: &str, team: &str, route: Route) -> usize {
        let application = Application { name: name.into(), team: team.into(), scenery: 0 };
        self.seat(Client::new(self.server.code().clone(), Token::random(), application), route)
    }

    /// Moves on by [`STEP_S`].
    pub fn step(&mut self) {
        let Network { server, seats, wires, .. } = self;
        wires.now_s += STEP_S;
        let now_s = wires.now_s;
        let mut due: Vec<_> = wires.posted.extract_if(.., |posted| posted.due_s <= now_s).collect();
        due.sort_by(|a, b| a.due_s.total_cmp(&b.due_s));
        for Posted { route, toward, bytes, .. } in due {
            if toward == Toward::Server {
                server.receive(now_s, route, &bytes, wires);
            } else if let Some(seat) = seats.iter_mut().find(|seat| seat.route == route) {
                seat.client.receive(seat.clock_s(now_s), &bytes);
            }
        }
        server.keep_order(now_s, wires);
        server.send(now_s, wires);
        for seat in seats {
            seat.news.extend(std::iter::from_fn(|| seat.client.take_news()));
            while let Some(datagram) = seat.client.send(seat.clock_s(now_s), wires.line(seat.route))
            {
                wires.post(seat.route, Toward::Server, &datagram);
            }
        }
    }

    /// Moves on by so long.
    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP_S).round() as usize).for_each(|_| self.step());
    }
}
