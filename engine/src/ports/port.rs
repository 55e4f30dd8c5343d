//! One port, which outlives the versions of its driver.

use std::time::Instant;

use anyhow::Result;
use hardpoint_plugin_api::sdk::net::Link;
use serde::{Deserialize, Serialize};

use super::allowance::Allowance;
use super::carrier::{Arrivals, Carrier};
use super::{Address, Peer, PortId};
use crate::plugins::Code;
use crate::{Fault, Version};

/// Which end of a link a port is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// It waits for whoever calls.
    Listener,
    /// It calls the one server that its spec names.
    Caller,
}

/// A port's traffic since this process opened it. Bytes are those of the datagrams alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// Datagrams that the driver took.
    pub sent: u64,
    /// In them.
    pub sent_bytes: u64,
    /// Datagrams that came whole.
    pub received: u64,
    /// In them.
    pub received_bytes: u64,
    /// Datagrams not sent: too large, over the rate, or while the link was down.
    pub dropped: u64,
    /// Datagrams that came damaged or too large.
    pub corrupt: u64,
}

/// See the module's page.
pub struct Port {
    /// Which it is.
    pub id: PortId,
    /// As the player gave it: `DRIVER:OPTIONS`.
    pub spec: String,
    /// Which end it is.
    pub side: Side,
    /// As its driver last described it.
    pub link: Link,
    /// Its traffic.
    pub counters: Counters,
    /// The driver is to be started afresh.
    pub(crate) stale: bool,
    /// The engine has yet to hear of it.
    pub(crate) fault: Option<Fault>,
    /// The trouble that the player was last told of.
    pub(crate) told: Option<String>,
    carrier: Option<Carrier>,
    allowance: Allowance,
}

impl Port {
    pub(super) fn new(id: PortId, spec: String, side: Side, resume: String) -> Self {
        Port {
            id,
            spec,
            side,
            link: Link { resume, ..Link::default() },
            counters: Counters::default(),
            stale: false,
            fault: None,
            told: None,
            carrier: None,
            allowance: Allowance::new(Instant::now()),
        }
    }

    fn parts(&self) -> (&str, &str) {
        self.spec.split_once(':').unwrap_or((&self.spec, ""))
    }

    /// The id of its driver.
    pub fn driver(&self) -> &str {
        self.parts().0
    }

    /// The version of the driver that has it open.
    pub fn version(&self) -> Option<&Version> {
        self.carrier.as_ref().map(Carrier::version)
    }

    /// Its spec with all that was left open filled in, such as port 0.
    pub fn bound_spec(&self) -> String {
        format!("{}:{}", self.driver(), self.link.bound)
    }

    /// Opens it with that driver, having closed it.
    pub(crate) fn start(&mut self, code: Code) -> Result<()> {
        self.stop();
        let carrier = Carrier::open(code, self.parts().1, self.side, &self.link.resume)?;
        self.link.corrupt = 0;
        self.take_link(carrier.link()?);
        self.carrier = Some(carrier);
        Ok(())
    }

    pub(crate) fn stop(&mut self) {
        self.carrier = None;
    }

    fn take_link(&mut self, mut link: Link) {
        self.counters.corrupt += link.corrupt.saturating_sub(self.link.corrupt);
        if link.bound.is_empty() {
            link.bound = self.parts().1.into();
        }
        self.link = link;
    }

    fn fail(&mut self, fault: Fault) {
        self.stop();
        self.fault = Some(fault);
    }

    pub(super) fn budget_bytes(&self) -> usize {
        match self.link.bytes_per_s {
            _ if self.carrier.is_none() || self.link.trouble.is_some() => 0,
            None => usize::MAX,
            Some(rate) => {
                self.allowance.bytes(rate, Instant::now()).saturating_sub(self.link.overhead_bytes)
            }
        }
    }

    pub(super) fn send(&mut self, to: &Address, datagram: &[u8]) -> bool {
        let fits = (1..=self.link.datagram_bytes).contains(&datagram.len());
        let carrier = self.carrier.as_ref().filter(|_| fits && self.budget_bytes() > 0);
        let result = carrier.map_or(Ok(false), |carrier| carrier.send(to, datagram));
        let sent = result.map_err(|fault| self.fail(fault)) == Ok(true);
        if !sent {
            self.counters.dropped += 1;
            return false;
        }
        self.counters.sent += 1;
        self.counters.sent_bytes += datagram.len() as u64;
        if let Some(rate) = self.link.bytes_per_s {
            self.allowance.spend(datagram.len() + self.link.overhead_bytes, rate, Instant::now());
        }
        true
    }

    pub(super) fn receive(&mut self, arrivals: &mut Arrivals, take: &mut dyn FnMut(Peer, &[u8])) {
        let Some(carrier) = &self.carrier else { return };
        match carrier.receive(arrivals, self.link.datagram_bytes).and_then(|()| carrier.link()) {
            Ok(link) => self.take_link(link),
            Err(fault) => self.fail(fault),
        }
        self.counters.corrupt += arrivals.refused;
        for (address, datagram) in arrivals.datagrams() {
            self.counters.received += 1;
            self.counters.received_bytes += datagram.len() as u64;
            take(Peer { port: self.id, address }, datagram);
        }
    }
}
