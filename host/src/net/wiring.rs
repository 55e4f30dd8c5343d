//! Carries the session's datagrams: over the engine's ports, and between a host's server and its own client.

use anyhow::Result;
use hardpoint_engine::Engine;
use hardpoint_engine::ports::{Peer, PortId, Ports, Side};
use hardpoint_multiplayer::{Carrier, Client, Line, Server};
use serde::{Deserialize, Serialize};

/// A guest with several ports tries the next after so much silence on one.
const PATIENCE_S: f64 = 0.7;

/// How a server reaches a client.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Via {
    /// It is in this process.
    Local,
    Port(Peer),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Wiring {
    /// With what opened each.
    ports: Vec<(PortId, String)>,
    /// The place in `ports` of the one that a guest sends on.
    used: usize,
    /// How long the server had been silent when that was chosen.
    #[serde(skip)]
    chosen_s: f64,
    /// Datagrams wait here until the session that made them has been saved.
    #[serde(skip)]
    outgoing: Vec<(Via, Vec<u8>)>,
}

pub struct Post<'a> {
    ports: &'a Ports,
    outgoing: &'a mut Vec<(Via, Vec<u8>)>,
}

impl Carrier<Via> for Post<'_> {
    fn line(&self, via: Via) -> Line {
        let Via::Port(peer) = via else { return Line::FAST };
        let Some(link) = self.ports.get(peer.port).map(|port| &port.link) else {
            return Line { ready: false, ..Line::FAST };
        };
        // A port with a rate has not been charged for what waits here.
        let is_waiting = || {
            self.outgoing.iter().any(|(to, _)| matches!(to, Via::Port(to) if to.port == peer.port))
        };
        Line {
            ready: self.ports.budget_bytes(peer.port) > 0
                && (link.bytes_per_s.is_none() || !is_waiting()),
            datagram_bytes: link.datagram_bytes,
            bytes_per_s: link.bytes_per_s,
            overhead_bytes: link.overhead_bytes,
        }
    }

    fn send(&mut self, via: Via, datagram: &[u8]) {
        self.outgoing.push((via, datagram.into()));
    }
}

impl Wiring {
    pub fn post<'a>(&'a mut self, engine: &'a Engine) -> Post<'a> {
        Post { ports: engine.ports(), outgoing: &mut self.outgoing }
    }

    /// Opens a port unless it is open, and makes it the one that a guest sends on.
    pub fn open(&mut self, engine: &mut Engine, spec: &str, side: Side) -> Result<()> {
        if self.ports.iter().all(|(_, open)| open != spec) {
            self.ports.push((engine.open_port(spec, side)?, spec.into()));
        }
        self.used = self.ports.iter().position(|(_, open)| open == spec).unwrap_or_default();
        Ok(())
    }

    /// Opens those that an earlier game process had.
    pub fn reopen(&mut self, engine: &mut Engine, side: Side) -> Result<()> {
        self.ports
            .iter_mut()
            .try_for_each(|(id, spec)| engine.open_port(spec, side).map(|port| *id = port))
    }

    /// A guest's way to its server.
    fn to_server(&self) -> Option<Via> {
        self.ports.get(self.used).map(|&(port, _)| Via::Port(Peer::far_end(port)))
    }

    pub fn close(&mut self, engine: &mut Engine) {
        self.ports.drain(..).for_each(|(id, _)| engine.ports_mut().close(id));
    }

    pub fn receive(
        &mut self,
        now_s: f64,
        engine: &mut Engine,
        client: &mut Client,
        server: Option<&mut Server<Via>>,
    ) {
        let mut arrived = Vec::new();
        engine.ports_mut().receive(|peer, datagram| arrived.push((peer, datagram.to_vec())));
        let Some(server) = server else {
            return arrived.iter().for_each(|(_, datagram)| client.receive(now_s, datagram));
        };
        let post = &mut self.post(engine);
        for (peer, datagram) in arrived {
            server.receive(now_s, Via::Port(peer), &datagram, post);
        }
    }

    pub fn send(
        &mut self,
        now_s: f64,
        engine: &Engine,
        client: &mut Client,
        server: Option<&mut Server<Via>>,
    ) {
        let Some(server) = server else { return self.send_as_guest(now_s, engine, client) };
        let post = &mut self.post(engine);
        while let Some(datagram) = client.send(now_s, Line::FAST) {
            server.receive(now_s, Via::Local, &datagram, post);
        }
        server.keep_order(now_s, post);
        server.send(now_s, post);
        for (_, datagram) in self.outgoing.extract_if(.., |(via, _)| *via == Via::Local) {
            client.receive(now_s, &datagram);
        }
    }

    fn send_as_guest(&mut self, now_s: f64, engine: &Engine, client: &mut Client) {
        self.chosen_s = self.chosen_s.min(client.silent_s());
        if self.ports.len() > 1 && client.silent_s() > self.chosen_s + PATIENCE_S {
            (self.used, self.chosen_s) = ((self.used + 1) % self.ports.len(), client.silent_s());
            client.call_again();
        }
        let Some(via) = self.to_server() else { return };
        let mut post = self.post(engine);
        while let Some(datagram) = client.send(now_s, post.line(via)) {
            post.send(via, &datagram);
        }
    }

    /// Queues a guest's last words.
    pub fn send_to_server(&mut self, datagrams: Vec<Vec<u8>>) {
        let via = self.to_server();
        self.outgoing.extend(datagrams.into_iter().filter_map(|datagram| Some((via?, datagram))));
    }

    /// Hands what waits to the drivers.
    pub fn flush(&mut self, engine: &mut Engine) {
        for (via, datagram) in self.outgoing.drain(..) {
            if let Via::Port(peer) = via {
                engine.ports_mut().send(peer, &datagram);
            }
        }
    }
}
