//! The stock serial driver behind the engine's ports, on ptys.

use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use hardpoint_engine::ports::{Peer, Side};
use serialport::{SerialPort, TTYPort};

use crate::common::{Home, PATIENCE, wait_until};
use crate::station::Station;

/// `123456789` with the check value that the CRC's catalogue entry gives.
const FRAME: &[u8] = b"\xC0123456789\x6E\x90\xC0";

/// A device at a path, and the far end of its line. Dropping it unplugs the device.
pub struct Socket {
    pub far_end: TTYPort,
    /// While this is open, the far end does not read as hung up.
    _device: std::fs::File,
}

impl Socket {
    pub fn plug_in(path: &Path) -> Self {
        let (first, device) = TTYPort::pair().unwrap();
        // The copies are closed in child processes, and the originals would not be.
        let mut far_end = first.try_clone_native().unwrap();
        far_end.set_timeout(PATIENCE).unwrap();
        let name = device.name().unwrap();
        _ = std::fs::remove_file(path);
        std::os::unix::fs::symlink(&name, path).unwrap();
        Socket { far_end, _device: std::fs::File::open(name).unwrap() }
    }

    fn read(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.far_end.read_exact(&mut bytes).unwrap();
        bytes
    }
}

fn line(baud: u32) -> (Home, Socket, Station, Peer) {
    let (home, mut station) = (Home::new(), Station::new(&[]));
    // Names under /dev/serial/by-path hold colons too.
    let socket = Socket::plug_in(&home.path("usb-0:1"));
    let spec = format!("serial:{}:{baud}", home.path("usb-0:1").display());
    let peer = Peer::far_end(station.open(&spec, Side::Listener));
    (home, socket, station, peer)
}

fn exchange(socket: &mut Socket, station: &mut Station, peer: Peer) {
    station.send(peer, b"123456789");
    assert_eq!(socket.read(FRAME.len()), FRAME);
    socket.far_end.write_all(FRAME).unwrap();
    assert_eq!(station.receive(), (peer, b"123456789".into()));
}

#[test]
fn a_line_carries_slip_frames_finds_its_place_after_noise_and_outlasts_a_reload() {
    let (_home, mut socket, mut station, peer) = line(115_200);
    exchange(&mut socket, &mut station, peer);
    let mut rng = fastrand::Rng::with_seed(7);
    socket.far_end.write_all(&Vec::from_iter((0..20_000).map(|_| rng.u8(..)))).unwrap();
    exchange(&mut socket, &mut station, peer);
    assert!(station.port(peer.port).counters.corrupt > 50);

    station.engine.command("reload net-serial").unwrap();
    assert!(station.event("plugin-loaded").starts_with("serial"));
    exchange(&mut socket, &mut station, peer);
}

#[test]
fn a_device_that_is_unplugged_is_reopened_when_it_comes_back() {
    let (home, socket, mut station, peer) = line(115_200);
    // First the name goes, so that it never leads to a pty that another test has been given.
    std::fs::remove_file(home.path("usb-0:1")).unwrap();
    drop(socket);
    assert!(station.event("port-down").contains("usb-0:1 is unplugged"));
    assert_eq!(station.engine.ports().budget_bytes(peer.port), 0);
    let mut socket = Socket::plug_in(&home.path("usb-0:1"));
    station.event("port-up");
    exchange(&mut socket, &mut station, peer);
}

#[test]
fn a_port_is_held_to_its_baud_rate() {
    let (_home, _socket, mut station, peer) = line(9_600);
    let start = Instant::now();
    let line_bytes = |station: &Station| {
        let counters = station.port(peer.port).counters;
        (counters.sent_bytes + 4 * counters.sent) as f64
    };
    wait_until("more than one burst is sent", || {
        while station.engine.ports_mut().send(peer, &[0; 20]) {}
        (line_bytes(&station) > 400.0).then_some(())
    });
    // However slow the machine: a quarter of a second's burst, one datagram's overdraft, and the rate.
    assert!(line_bytes(&station) <= 240.0 + 24.0 + 960.0 * start.elapsed().as_secs_f64());
}

#[test]
fn a_line_that_nobody_reads_never_holds_up_the_game() {
    let (_home, _socket, mut station, peer) = line(12_000_000);
    wait_until("the line is full", || {
        let ports = station.pump().ports_mut();
        let mut is_refused =
            || !ports.send(peer, &[0; 1200]) && ports.budget_bytes(peer.port) > 9_999;
        (0..50).any(|_| is_refused()).then_some(())
    });
    station.engine.command("reload serial").unwrap();
    station.event("plugin-loaded");
}

#[test]
fn a_missing_device_one_in_use_a_plain_file_and_a_bad_rate_each_get_their_own_message() {
    let (home, _socket, mut station, _) = line(9_600);
    home.write("notes", "mine");
    for (options, why) in [
        ("absent:9600", "there is no device"),
        ("usb-0:1:9600", "is in use by another program"),
        ("notes:9600", "does not work as a serial device"),
        ("notes:fast", "`fast` is not a baud rate"),
        ("notes", "give serial:DEVICE:BAUD"),
    ] {
        let said =
            station.refusal(&format!("serial:{}", home.path(options).display()), Side::Caller);
        assert!(said.contains(why), "{said}");
    }
    assert_eq!(home.read("notes"), "mine");
}
