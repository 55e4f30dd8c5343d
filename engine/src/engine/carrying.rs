//! Opening net ports, and keeping the best version of its driver behind each.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow};
use hardpoint_plugin_api::abi::net::NET;

use super::Engine;
use super::news::tagged;
use super::objects::supply;
use crate::Fault;
use crate::ports::{Port, PortId, Ports, Side};

/// Between attempts to open a port again that no version of its driver could.
const RETRY: Duration = Duration::from_millis(100);

impl Engine {
    /// The ports that are open.
    pub fn ports(&self) -> &Ports {
        &self.ports
    }

    /// The same, to send, receive and close.
    pub fn ports_mut(&mut self) -> &mut Ports {
        &mut self.ports
    }

    /// Opens `DRIVER:OPTIONS`. If the last game process had it open, it is the very same port, and
    /// should it not open now, it is down until it does.
    pub fn open_port(&mut self, spec: &str, side: Side) -> Result<PortId> {
        let refusal = || format!("cannot open the port {spec}");
        let (driver, options) = (spec.trim().split_once(':'))
            .context("give DRIVER:OPTIONS, as in udp:HOST:PORT or serial:DEVICE:BAUD")
            .with_context(refusal)?;
        let known = self.catalog.shown(NET).map(|offer| offer.listing.id.as_str());
        let driver = { known }.find(|id| id.eq_ignore_ascii_case(driver)).unwrap_or(driver);
        let (mut port, was_open) = self.ports.claim(format!("{driver}:{options}"), side);
        match self.start_port(&mut port)? {
            Ok(()) => {}
            Err(why) if was_open => port.link.trouble = Some(format!("{why:#}")),
            Err(why) => return Err(why.context(refusal())),
        }
        let id = port.id;
        self.ports.open.push(port);
        self.ports.remember();
        Ok(id)
    }

    /// Opens a port with the best version of its driver that will. The inner error says why none did.
    fn start_port(&mut self, port: &mut Port) -> Result<Result<()>> {
        let driver = port.driver().to_owned();
        let mut refusals = Vec::new();
        for version in supply!(self).versions(NET, &driver) {
            if refusals.iter().any(|(tried, _)| *tried == version) {
                continue;
            }
            let started = self.catalog.load_version(&version).and_then(|code| port.start(code));
            match started.map_err(Error::downcast::<Fault>) {
                Ok(()) => {
                    for (refused, why) in refusals {
                        let detail = format!("{refused} cannot open {}: {why:#}", port.spec);
                        self.event("plugin-rejected", detail);
                    }
                    self.note_version(&version);
                    return self.keep_plan().map(Ok);
                }
                Err(Ok(fault)) => self.recover(fault)?,
                Err(Err(why)) => refusals.push((version, why)),
            }
        }
        let refusal = refusals.into_iter().next().map(|(_, why)| why);
        Ok(Err(refusal.or_else(|| self.catalog.find(NET, &driver).err()).unwrap_or_else(|| {
            anyhow!("the driver `{driver}` has faulted, and stays off until its file changes")
        })))
    }

    /// Deals with drivers that have faulted or changed, and tells of links that go down or come up.
    pub(super) fn tend_ports(&mut self) -> Result<()> {
        let now = Instant::now();
        let may_retry = now >= self.ports.retry;
        if may_retry {
            self.ports.retry = now + RETRY;
        }
        for place in 0..self.ports.open.len() {
            let fault = self.ports.open[place].fault.take();
            let faulted = fault.map(|fault| self.recover(fault)).transpose()?.is_some();
            let port = &self.ports.open[place];
            let is_due = port.version().map_or(may_retry, |it| self.checkpoints.is_banned(it));
            if faulted || is_due || port.stale {
                let mut port = self.ports.open.remove(place);
                let result = self.restart_port(&mut port);
                self.ports.open.insert(place, port);
                result?;
            }
            let port = &mut self.ports.open[place];
            if port.told != port.link.trouble {
                port.told.clone_from(&port.link.trouble);
                let (kind, detail) = match &port.told {
                    Some(why) => ("port-down", format!("{}: {why}", port.spec)),
                    None => ("port-up", port.bound_spec()),
                };
                self.event(kind, detail);
            }
        }
        Ok(())
    }

    fn restart_port(&mut self, port: &mut Port) -> Result<()> {
        port.stale = false;
        port.stop();
        if let Err(why) = self.start_port(port)? {
            port.link.trouble = Some(format!("{why:#}"));
        }
        if let Some(version) = port.version() {
            let detail = format!("{}, on {}", tagged(version), port.bound_spec());
            self.event("plugin-loaded", detail);
        }
        Ok(())
    }
}
