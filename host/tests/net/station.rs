//! An engine in this process, whose ports run the real drivers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hardpoint::places::{Lease, Places};
use hardpoint_engine::ports::{Peer, Port, PortId, Side};
use hardpoint_engine::{Engine, Interruption, Launch, Start};
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::wait_until;

pub struct Station {
    pub engine: Engine,
    /// What has come and has not been asked for.
    pub arrived: Vec<(Peer, Vec<u8>)>,
    places: (Places, Lease),
    plugins: Vec<PathBuf>,
}

impl Station {
    /// With these folders of plugins besides the stock ones.
    pub fn new(plugins: &[PathBuf]) -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hardpoint");
        let (places, lease) = Places::prepare_in(&cache).unwrap();
        let program = env!("CARGO_BIN_EXE_hardpoint").into();
        Station::launch((Places { program, user_plugins: None, ..places }, lease), plugins, None)
    }

    fn launch(places: (Places, Lease), plugins: &[PathBuf], why: Option<Interruption>) -> Self {
        let launch = Launch {
            aircraft: "dart".into(),
            graphics: Vec::new(),
            start: Start::of(Scenario::OpenAir, &[]),
            scenery: Arc::new(Scenery::generated(DEFAULT_SEED)),
        };
        let engine = Engine::launch(places.0.catalog(&[], plugins), launch, why).unwrap();
        Station { engine, arrived: Vec::new(), places, plugins: plugins.into() }
    }

    /// As the next game process would find things.
    pub fn restart(self) -> Self {
        drop(self.engine);
        Station::launch(self.places, &self.plugins, Some(Interruption::default()))
    }

    /// What its game processes share.
    pub fn run_folder(&self) -> PathBuf {
        self.places.0.run.clone()
    }

    /// Opens a port and waits until it is up.
    pub fn open(&mut self, spec: &str, side: Side) -> PortId {
        let id = self.engine.open_port(spec, side).unwrap();
        self.wait_until_up(id);
        id
    }

    /// Another test's child process holds a copy of each socket for an instant, as it starts.
    pub fn wait_until_up(&mut self, id: PortId) {
        wait_until("the port is up", || (self.pump().ports().budget_bytes(id) > 0).then_some(()));
    }

    pub fn refusal(&mut self, spec: &str, side: Side) -> String {
        format!("{:#}", self.engine.open_port(spec, side).unwrap_err())
    }

    pub fn port(&self, id: PortId) -> &Port {
        self.engine.ports().get(id).unwrap()
    }

    pub fn pump(&mut self) -> &mut Engine {
        self.engine.poll().unwrap();
        self.engine
            .ports_mut()
            .receive(|peer, datagram| self.arrived.push((peer, datagram.into())));
        &mut self.engine
    }

    /// Waits until the port takes the datagram.
    pub fn send(&mut self, to: Peer, datagram: &[u8]) {
        wait_until("it is sent", || self.pump().ports_mut().send(to, datagram).then_some(()));
    }

    /// Waits for the next datagram.
    pub fn receive(&mut self) -> (Peer, Vec<u8>) {
        wait_until("a datagram comes", || {
            self.pump();
            (!self.arrived.is_empty()).then(|| self.arrived.remove(0))
        })
    }

    /// Waits for an event of a kind, and gives its detail. Those that came with it are dropped.
    pub fn event(&mut self, kind: &str) -> String {
        wait_until(kind, || {
            let events = self.pump().take_events();
            events.into_iter().find(|event| event.kind == kind).map(|event| event.detail)
        })
    }

    /// Sends a datagram from one of its own ports to another and back, and gives the caller as the
    /// listener knows it.
    pub fn exchange(&mut self, caller: PortId) -> Peer {
        let largest: Vec<u8> = (0..=255).cycle().take(1200).collect();
        self.send(Peer::far_end(caller), &largest);
        let (peer, datagram) = self.receive();
        assert_eq!(datagram, largest);
        self.send(peer, b"roger");
        assert_eq!(self.receive(), (Peer::far_end(caller), b"roger".into()));
        peer
    }

    /// A listener with that spec, and a caller of it through the driver with that id.
    pub fn pair(&mut self, spec: &str, driver: &str) -> (PortId, PortId) {
        let listener = self.open(spec, Side::Listener);
        let spec = format!("{driver}:{}", self.port(listener).link.bound);
        (listener, self.open(&spec, Side::Caller))
    }
}
