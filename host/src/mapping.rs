//! Asking a home router, by UPnP, to forward a UDP port. Do so only when the player has said yes.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use igd_next::PortMappingProtocol::UDP;
use igd_next::{AddPortError, Gateway, SearchError, SearchOptions};

/// Names the one router to ask, as `ADDRESS:PORT`, in place of a search of the network.
pub const GATEWAY_VARIABLE: &str = "HARDPOINT_GATEWAY";
/// A mapping that could not be removed lapses after this long.
const LEASE: Duration = Duration::from_secs(20 * 60);
const SEARCH: Duration = Duration::from_secs(4);
/// The program's end waits this long for routers to remove their mappings.
const FAREWELL: Duration = Duration::from_secs(3);
/// Outside ports are tried in order, so that a game process which takes over gets the same one.
const OUTSIDE_PORTS: u16 = 8;

/// How many mappings routers may hold for this process.
static HELD: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Asking,
    /// Where the Internet reaches the port.
    Mapped(SocketAddr),
    /// Why not, and what the player can do in its place.
    Failed(String),
}

/// A port that stays forwarded until this is dropped. Nothing here waits for the router.
pub struct Mapping {
    status: Arc<Mutex<Status>>,
    /// Nothing is sent on it: its closing ends the mapping.
    _wanted: Sender<()>,
}

impl Mapping {
    /// Asks the router that [`GATEWAY_VARIABLE`] names, or else the first that answers a search.
    pub fn ask(port: u16) -> Mapping {
        let router = std::env::var_os(GATEWAY_VARIABLE).map_or_else(
            || Ok(SearchOptions::default().broadcast_address),
            |named| {
                let address = named.to_string_lossy().parse();
                address.with_context(|| format!("{GATEWAY_VARIABLE} is not ADDRESS:PORT"))
            },
        );
        Mapping::start(router, port, LEASE)
    }

    /// Asks whoever answers at that address, and asks again when half of `lease` has gone.
    pub fn ask_at(router: SocketAddr, port: u16, lease: Duration) -> Mapping {
        Mapping::start(Ok(router), port, lease)
    }

    fn start(router: Result<SocketAddr>, port: u16, lease: Duration) -> Mapping {
        let (status, (_wanted, wanted)) = (Arc::new(Mutex::new(Status::Asking)), channel());
        let keeper = Keeper { status: status.clone(), wanted, port, lease };
        thread::spawn(move || {
            if let Err(error) = router.and_then(|router| keeper.keep(router)) {
                keeper.fail(&error);
            }
        });
        Mapping { status, _wanted }
    }

    pub fn status(&self) -> Status {
        self.status.lock().unwrap().clone()
    }
}

/// Gives routers a moment to remove the mappings that have been dropped. Call it as the program ends.
pub fn finish() {
    drop(HELD.1.wait_timeout_while(HELD.0.lock().unwrap(), FAREWELL, |held| *held > 0));
}

/// Counts in [`HELD`] while it lives.
struct Held;

impl Held {
    fn new() -> Self {
        *HELD.0.lock().unwrap() += 1;
        Held
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        *HELD.0.lock().unwrap() -= 1;
        HELD.1.notify_all();
    }
}

/// The thread that talks to the router.
struct Keeper {
    status: Arc<Mutex<Status>>,
    wanted: Receiver<()>,
    port: u16,
    lease: Duration,
}

impl Keeper {
    fn fail(&self, error: &anyhow::Error) {
        let advice = format!("forward UDP port {} to this computer by hand", self.port);
        *self.status.lock().unwrap() = Status::Failed(format!("{error:#}; {advice}"));
    }

    fn keep(&self, router: SocketAddr) -> Result<()> {
        let gateway = search(router)?;
        let inside = SocketAddr::new(own_address_toward(gateway.addr)?, self.port);
        let mut outside = SocketAddr::new(outside_address(&gateway)?, self.port);
        let _held = Held::new();
        if self.wanted.try_recv() == Err(TryRecvError::Disconnected) {
            return Ok(());
        }
        let mut ports = (self.port..=u16::MAX).take(OUTSIDE_PORTS.into());
        loop {
            outside.set_port(ports.next().context("the router forwards that port elsewhere")?);
            match self.add(&gateway, outside.port(), inside) {
                Err(AddPortError::PortInUse) => {}
                added => break added.context("the router refuses")?,
            }
        }
        *self.status.lock().unwrap() = Status::Mapped(outside);
        while self.wanted.recv_timeout(self.lease / 2) == Err(RecvTimeoutError::Timeout) {
            match self.add(&gateway, outside.port(), inside) {
                Ok(()) => *self.status.lock().unwrap() = Status::Mapped(outside),
                Err(error) => {
                    self.fail(&anyhow::Error::new(error).context("the router now refuses"))
                }
            }
        }
        Ok(gateway.remove_port(UDP, outside.port())?)
    }

    fn add(&self, gateway: &Gateway, port: u16, inside: SocketAddr) -> Result<(), AddPortError> {
        let add = |lease_s| gateway.add_port(UDP, port, inside, lease_s, "hardpoint");
        match add(self.lease.as_secs() as u32) {
            Err(AddPortError::OnlyPermanentLeasesSupported) => add(0),
            added => added,
        }
    }
}

fn search(router: SocketAddr) -> Result<Gateway> {
    let mut options = SearchOptions::default();
    (options.broadcast_address, options.timeout) = (router, Some(SEARCH));
    options.bind_addr = listening_for(router);
    // The library trusts a router on this computer only when it is named.
    options.allowed_gateway_ips.extend(Some(router.ip()).filter(IpAddr::is_loopback));
    match igd_next::search_gateway(options) {
        Err(SearchError::NoResponseWithinTimeout) => {
            bail!("no router answers; its UPnP may be off")
        }
        found => found.context("no router can be asked"),
    }
}

fn listening_for(other: SocketAddr) -> SocketAddr {
    let ip = if other.ip().is_loopback() { other.ip() } else { Ipv4Addr::UNSPECIFIED.into() };
    SocketAddr::new(ip, 0)
}

/// Connecting a UDP socket picks the route, and sends nothing.
fn own_address_toward(other: SocketAddr) -> Result<IpAddr> {
    let socket = UdpSocket::bind(listening_for(other))?;
    socket.connect(other)?;
    Ok(socket.local_addr()?.ip())
}

fn outside_address(gateway: &Gateway) -> Result<IpAddr> {
    let ip = gateway.get_external_ip().context("the router does not tell its address")?;
    // 100.64.0.0/10 is for providers that put many customers behind one address.
    let is_inside = matches!(ip, IpAddr::V4(ip)
        if ip.is_private() || matches!(ip.octets(), [100, 64..128, ..]));
    ensure!(!ip.is_unspecified(), "the router is not connected");
    ensure!(!is_inside, "the router, at {ip}, is itself behind another, which must forward too");
    Ok(ip)
}
