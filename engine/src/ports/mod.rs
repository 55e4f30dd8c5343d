//! Net ports: datagrams to and from peers, through drivers that may be swapped at any tick.
//!
//! Only the host opens one, with [`Engine::open_port`](crate::Engine::open_port). That is no command,
//! so no plugin, scenario, recording or peer can reach it. Ports are no part of the world.

mod address;
mod allowance;
mod carrier;
mod port;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use address::{Address, Peer, PortId};
use carrier::Arrivals;
pub use carrier::try_out;
pub use hardpoint_plugin_api::sdk::net::Link;
pub use port::{Counters, Port, Side};
use serde::{Deserialize, Serialize};

use crate::plugins::Store;

/// What a later game process needs to open the very same port.
#[derive(Clone, Serialize, Deserialize)]
struct Memo {
    id: PortId,
    spec: String,
    side: Side,
    resume: String,
}

/// All the ports that are open. Nothing here waits.
pub struct Ports {
    pub(crate) open: Vec<Port>,
    /// When those that no driver could open are tried again.
    pub(crate) retry: Instant,
    /// Those of an earlier game process that nobody has asked for again.
    unclaimed: Vec<Memo>,
    last_id: u32,
    file: PathBuf,
    arrivals: Arrivals,
}

impl Ports {
    pub(crate) fn new(run: &Path) -> Self {
        Ports {
            open: Vec::new(),
            retry: Instant::now(),
            unclaimed: Vec::new(),
            last_id: 0,
            file: run.join("ports"),
            arrivals: Arrivals::default(),
        }
    }

    /// Reads what the last game process had open.
    pub(crate) fn recall(&mut self) {
        let kept = fs::read(&self.file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        (self.last_id, self.unclaimed) = kept.unwrap_or_default();
    }

    /// If this fails, a port that is opened again after a crash may only get another number.
    pub(crate) fn remember(&self) {
        let open = self.open.iter().map(|port| Memo {
            id: port.id,
            spec: port.spec.clone(),
            side: port.side,
            resume: port.link.resume.clone(),
        });
        let memos: Vec<_> = open.chain(self.unclaimed.iter().cloned()).collect();
        if let Ok(bytes) = postcard::to_stdvec(&(self.last_id, memos)) {
            _ = Store::write_whole(&self.file, &bytes);
        }
    }

    /// A port with no driver yet, and whether an earlier game process had it open.
    pub(crate) fn claim(&mut self, spec: String, side: Side) -> (Port, bool) {
        let place = self.unclaimed.iter().position(|memo| memo.spec == spec && memo.side == side);
        let Some(memo) = place.map(|place| self.unclaimed.remove(place)) else {
            self.last_id += 1;
            return (Port::new(PortId(self.last_id), spec, side, String::new()), false);
        };
        (Port::new(memo.id, spec, side, memo.resume), true)
    }

    /// Has the engine start those of a driver afresh.
    pub(crate) fn reload(&mut self, driver: &str) {
        self.open.iter_mut().for_each(|port| port.stale |= port.driver() == driver);
    }

    /// Closes one, if it is open.
    pub fn close(&mut self, id: PortId) {
        self.open.retain(|port| port.id != id);
        self.remember();
    }

    /// In the order in which they were opened.
    pub fn list(&self) -> impl Iterator<Item = &Port> {
        self.open.iter()
    }

    /// One, if it is open.
    pub fn get(&self, id: PortId) -> Option<&Port> {
        self.list().find(|port| port.id == id)
    }

    /// Hands over all that has arrived, and brings each [`Port::link`] up to date.
    pub fn receive(&mut self, mut take: impl FnMut(Peer, &[u8])) {
        let mut moved = false;
        for port in &mut self.open {
            let before = port.link.resume.clone();
            port.receive(&mut self.arrivals, &mut take);
            moved |= port.link.resume != before;
        }
        if moved {
            self.remember();
        }
    }

    /// Sends a datagram, or drops and counts it: if it is empty or too large, the port's budget is
    /// 0, or the driver has no room.
    pub fn send(&mut self, to: Peer, datagram: &[u8]) -> bool {
        let port = self.open.iter_mut().find(|port| port.id == to.port);
        port.is_some_and(|port| port.send(&to.address, datagram))
    }

    /// How large a datagram the link carries now without falling behind. While this is above 0 one of
    /// any size is taken, and the link then gets the time that it needs.
    pub fn budget_bytes(&self, id: PortId) -> usize {
        self.get(id).map_or(0, Port::budget_bytes)
    }

    /// A peer, for people.
    pub fn name_of(&self, peer: Peer) -> String {
        match self.get(peer.port).filter(|_| peer.address == Address::FAR_END) {
            Some(port) => port.link.bound.clone(),
            None => format!("{:?}", peer.address),
        }
    }
}
