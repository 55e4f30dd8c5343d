//! Datagrams over UDP: `udp:HOST:PORT`. A peer's address is its IP address and port, as text.

mod place;
mod way;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hardpoint_plugin_api::sdk::net::{FAR_END, Link, Net, Opening};
use hardpoint_plugin_api::sdk::{Export, Result};
use place::{Host, Lookup, Place};
use way::Way;

/// With its headers, this fits the smallest packet that IPv6 allows.
const DATAGRAM_BYTES: usize = 1200;
/// A host with several addresses is called at each for this long, until one answers.
const TURN: Duration = Duration::from_secs(1);

struct Udp {
    place: Place,
    listens: bool,
    /// Runs until the host's name has been found.
    lookup: Option<Lookup>,
    /// One, except while a caller does not know which of a host's addresses answers.
    ways: Vec<Way>,
    opened: Instant,
    oversized: u64,
    trouble: Option<String>,
}

impl Udp {
    fn ways_to(&self, addresses: &[SocketAddr]) -> Result<Vec<Way>> {
        let mut ways = Vec::new();
        let mut refusal = "it has no address".into();
        for &address in addresses {
            match if self.listens { Way::listen(address) } else { Way::call(address, 0) } {
                Ok(way) if self.listens => return Ok(vec![way]),
                Ok(way) => ways.push(way),
                Err(error) => refusal = error,
            }
        }
        if ways.is_empty() { Err(refusal) } else { Ok(ways) }
    }

    fn follow_lookup(&mut self) {
        let Some(found) = self.lookup.as_mut().and_then(Lookup::poll) else { return };
        match found.and_then(|addresses| self.ways_to(&addresses)) {
            Ok(ways) => {
                (self.ways, self.lookup, self.trouble) = (ways, None, None);
                self.opened = Instant::now();
            }
            Err(error) => self.trouble = Some(error.to_string()),
        }
    }
}

impl Net for Udp {
    fn open(&Opening { options, listens, resume }: &Opening) -> Result<Self> {
        let place = Place::parse(options, listens)?;
        let (port, host) = (place.port, place.host.clone());
        let mut udp = Udp {
            place,
            listens,
            lookup: None,
            ways: Vec::new(),
            opened: Instant::now(),
            oversized: 0,
            trouble: None,
        };
        // Another driver may have had the id, and left something else.
        let mut kept = resume.split(' ').map(|word| word.parse::<SocketAddr>().ok());
        let (local, server) = (kept.next().flatten(), kept.next().flatten());
        match (local, server.map_or(host, Host::Address)) {
            (Some(local), _) if listens => udp.ways.push(Way::listen(local)?),
            (Some(local), Host::Address(server)) => udp.ways.push(Way::call(server, local.port())?),
            (_, Host::Every) => udp.ways.push(Way::listen_everywhere(port)?),
            (_, Host::Address(address)) => udp.ways = udp.ways_to(&[address])?,
            (_, Host::Name(name)) => udp.lookup = Some(Lookup::start(name, port)),
        }
        Ok(udp)
    }

    fn link(&self) -> Link {
        let settled = self.ways.first().filter(|_| self.ways.len() == 1);
        let listening = settled.filter(|_| self.listens);
        let resume = |way: &Way| match (way.server, &self.place.host) {
            (Some(server), Host::Name(_)) => format!("{} {server}", way.local),
            _ => way.local.to_string(),
        };
        Link {
            datagram_bytes: DATAGRAM_BYTES,
            corrupt: self.oversized,
            bound: listening.map(|way| self.place.with_port(way.local.port())).unwrap_or_default(),
            resume: settled.map(resume).unwrap_or_default(),
            trouble: self.trouble.clone(),
            ..Link::default()
        }
    }

    fn send(&mut self, to: &str, datagram: &[u8]) -> bool {
        let way = match &self.ways[..] {
            [] => return false,
            [way] => way,
            ways => &ways[self.opened.elapsed().div_duration_f64(TURN) as usize % ways.len()],
        };
        let to = if to == FAR_END { way.server } else { to.parse().ok() };
        to.is_some_and(|to| way.socket.send_to(datagram, to).is_ok())
    }

    fn receive(&mut self, most: usize, deliver: &mut dyn FnMut(&str, &[u8])) {
        self.follow_lookup();
        let mut buffer = [0; DATAGRAM_BYTES + 1];
        let answered = self.ways.iter().position(|way| {
            let mut heard = false;
            for _ in 0..most {
                match way.socket.recv_from(&mut buffer) {
                    Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => break,
                    // Windows reports here that an earlier datagram found nobody.
                    Err(_) => {}
                    Ok((_, from)) if way.server.is_some_and(|server| !is_same(server, from)) => {}
                    Ok((length, _)) if length > DATAGRAM_BYTES => self.oversized += 1,
                    Ok((length, from)) => {
                        heard = true;
                        let from = if self.listens { &from.to_string() } else { FAR_END };
                        deliver(from, &buffer[..length]);
                    }
                }
            }
            heard
        });
        if let Some(place) = answered {
            self.ways.swap(0, place);
            self.ways.truncate(1);
        }
    }
}

/// Whatever their IPv6 flow labels and scopes.
fn is_same(a: SocketAddr, b: SocketAddr) -> bool {
    (a.ip(), a.port()) == (b.ip(), b.port())
}

hardpoint_plugin_api::export_plugin![
    Export::net::<Udp>("udp").summary("UDP over IPv4 or IPv6: udp:HOST:PORT")
];
