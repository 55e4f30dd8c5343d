//! The stock UDP driver behind the engine's ports.

use std::net::UdpSocket;

use hardpoint_engine::ports::{Counters, Peer, Side};

use crate::common::skip;
use crate::station::Station;

#[test]
fn datagrams_pass_both_ways_over_ipv4_ipv6_and_a_host_name_all_at_once() {
    let mut station = Station::new(&[]);
    let mut specs = vec!["udp:127.0.0.1:0", "UDP:localhost:0"];
    specs.extend(
        UdpSocket::bind("[::1]:0").map_or_else(|_| skip("no IPv6"), |_| Some("udp:[::1]:0")),
    );
    let pairs: Vec<_> = specs.iter().map(|spec| station.pair(spec, "udp")).collect();
    for (listener, caller) in pairs {
        let peer = station.exchange(caller);
        assert_eq!(peer.port, listener);
        let name: std::net::SocketAddr = station.engine.ports().name_of(peer).parse().unwrap();
        assert!(name.ip().is_loopback());
        let Counters { sent, sent_bytes, received, received_bytes, .. } =
            station.port(listener).counters;
        assert_eq!([sent, sent_bytes, received, received_bytes], [1, 5, 1, 1200]);
    }
}

#[test]
fn a_port_in_use_an_unknown_driver_and_a_bad_spec_each_get_their_own_message() {
    let mut station = Station::new(&[]);
    let other = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = format!("udp:{}", other.local_addr().unwrap());
    for (spec, why) in [
        (&*taken, "is in use"),
        ("upd:127.0.0.1:0", "`upd`; did you mean `udp`?"),
        ("4620", "give DRIVER:OPTIONS"),
        ("udp:4620", "give udp:HOST:PORT"),
    ] {
        let said = station.refusal(spec, Side::Listener);
        assert!(said.contains(spec) && said.contains(why), "{said}");
    }
    assert_eq!(station.engine.ports().list().count(), 0);
}

#[test]
fn a_host_that_cannot_be_found_takes_the_port_down_with_a_message() {
    let mut station = Station::new(&[]);
    // A name with a NUL in it fails before any name server is asked.
    let port = station.engine.open_port("udp:no\0where:4620", Side::Caller).unwrap();
    assert!(station.event("port-down").contains("cannot find the host"));
    assert!(!station.engine.ports_mut().send(Peer::far_end(port), b"hello"));
}

#[test]
fn oversized_datagrams_and_strangers_to_a_caller_are_dropped() {
    let mut station = Station::new(&[]);
    let (listener, caller) = station.pair("udp:127.0.0.1:0", "udp");
    let peer = station.exchange(caller);
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.send_to(b"psst", station.engine.ports().name_of(peer)).unwrap();
    stranger.send_to(&[0; 1201], &station.port(listener).link.bound).unwrap();
    assert!(!station.engine.ports_mut().send(peer, &[0; 1201]));
    station.exchange(caller);
    let counters = station.port(listener).counters;
    assert_eq!((counters.corrupt, counters.dropped, station.arrived.len()), (1, 1, 0));
}

#[test]
fn a_reload_and_a_new_game_process_keep_each_port_and_its_peers() {
    let mut station = Station::new(&[]);
    let (listener, caller) = station.pair("udp:127.0.0.1:0", "udp");
    let (peer, bound) = (station.exchange(caller), station.port(listener).bound_spec());
    for name in ["udp", "net-udp"] {
        station.engine.command(&format!("reload {name}")).unwrap();
        assert!(station.event("plugin-loaded").starts_with("udp"));
        station.wait_until_up(listener);
        assert_eq!(station.exchange(caller), peer);
    }
    let mut station = station.restart();
    assert_eq!(station.engine.ports().list().count(), 0);
    assert_eq!(station.pair("udp:127.0.0.1:0", "udp"), (listener, caller));
    assert_eq!((station.exchange(caller), station.port(listener).bound_spec()), (peer, bound));

    station.engine.ports_mut().close(listener);
    assert!(!station.engine.ports_mut().send(peer, b"anybody?"));
    assert!(station.open("udp:127.0.0.1:0", Side::Listener) > caller);
}
