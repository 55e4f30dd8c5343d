//! A session outlives its drivers, its ports and its processes. `--nocapture` shows the gaps.

use crate::common::Home;
use crate::party::{Cable, Party};
use crate::probe;

/// Chat goes both ways, once, and nobody has left.
fn talk(what: &str, server: &Party, ann: &Party, bob: &Party) {
    for (speaker, name) in [(ann, "ann"), (bob, "bob")] {
        speaker.command(&format!("say {what}"));
        for party in [server, ann, bob] {
            let line = party.hears("chat", &format!("{name}: {what}"));
            assert_eq!(party.events("chat").iter().filter(|it| **it == line).count(), 1);
            assert!(
                party.events("player-left").is_empty() && party.events("disconnected").is_empty()
            );
        }
    }
    for party in [server, ann] {
        println!("{what}: {}", party.ask("net").split(':').next().unwrap());
    }
}

#[test]
fn reloading_the_driver_and_moving_from_udp_to_serial_keep_the_session() {
    let cable = Cable::new();
    let server = Party::serve(&format!("--port {}", cable.port(0)));
    let (ann, bob) = (server.join("ann", ""), server.join("bob", ""));
    for party in [&server, &ann] {
        party.command("reload net-udp");
        party.hears("plugin-loaded", "udp");
    }
    talk("reloaded", &server, &ann, &bob);
    ann.command(&format!("port {}", cable.port(1)));
    talk("moved", &server, &ann, &bob);
    let ports = server.ask("net");
    assert!(!ports.rsplit("serial:").next().unwrap().contains("received 0 "), "{ports}");
    assert_eq!(server.events("player-joined"), ["ann", "bob"]);
}

#[test]
fn a_plugins_crash_on_a_player_and_the_death_of_the_servers_process_keep_the_session() {
    let (server, home) = (Party::serve(""), Home::new());
    home.write("libprobe.so", probe::rust("fault=null at=3"));
    let ann = Party::fly_in(
        home,
        &format!("--join {} --name ann --aircraft ./libprobe.so", server.text("invite")),
    );
    let bob = server.join("bob", "");
    talk("before", &server, &ann, &bob);
    ann.hears("plugin-fault", "probe");
    ann.hears("recovered", "");
    talk("recovered", &server, &ann, &bob);
    ann.command("say in the dark");
    server.crash();
    talk("restarted", &server, &ann, &bob);
    assert_eq!(bob.events("chat").len(), 7);
    assert_eq!(server.events("player-joined"), ["ann", "bob"]);

    bob.command("weapon gun");
    bob.until("ann is still seen", |bob| bob.value("radar/locked") == 1.0);
}
