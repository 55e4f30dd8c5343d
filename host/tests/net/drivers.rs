//! Net drivers from `hardpoint new`, and what happens when one changes or faults in mid-game.

use std::path::{Path, PathBuf};
use std::process::Command;

use hardpoint_engine::ports::{Peer, Side};

use crate::common::Home;
use crate::party::Party;
use crate::station::Station;
use crate::workshop::{edit, new};

/// Builds a project as its author would, with no warning.
fn build(project: &Path) {
    let line: &[&str] = match project.join("Makefile").exists() {
        true => &["make"],
        false => &["cargo", "build", "--release", "--locked"],
    };
    let output = Command::new(line[0]).args(&line[1..]).current_dir(project).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning"), "{said}");
}

/// A driver in C that takes the stock one's id, and runs `fault` on the datagram `!`.
fn rival(home: &Home, fault: &str) -> PathBuf {
    let project = new(home, "udp", "net", "c");
    let check = format!("if (bytes < 0) break;\n    if (bytes == 1 && buffer[0] == '!') {fault};");
    edit(&project.join("net.c"), "if (bytes < 0) break;", &check);
    build(&project);
    project
}

#[test]
fn each_template_passes_its_checks_and_talks_to_the_stock_driver_through_a_reload() {
    for language in ["c", "rust"] {
        let home = Home::new();
        build(&new(&home, "my-wire", "net", language));
        assert_eq!(home.json(&["check", "my-wire"]).0["checks"][0]["detail"], "net `my-wire`");
        home.json(&["install", "my-wire", "--yes"]);
        let listed = home.json(&["plugins"]).0;
        let mut listed = listed["plugins"].as_array().unwrap().iter();
        assert_eq!(listed.find(|plugin| plugin["id"] == "my-wire").unwrap()["kind"], "net");

        let mut station = Station::new(&[home.path("data/hardpoint/plugins")]);
        for (spec, driver) in [("my-wire:127.0.0.1:0", "udp"), ("udp:127.0.0.1:0", "my-wire")] {
            let (listener, caller) = station.pair(spec, driver);
            let peer = station.exchange(caller);
            station.engine.command("reload my-wire").unwrap();
            station.wait_until_up(listener);
            assert_eq!(station.exchange(caller), peer, "{language}");
        }
        assert!(station.refusal("my-wire:there", Side::Caller).contains("give ADDRESS:PORT"));
    }
}

#[test]
fn a_new_file_takes_over_open_ports_and_after_its_fault_the_last_good_version_does() {
    let home = Home::new();
    let library = std::fs::read(rival(&home, "return refuse(\"on purpose\")").join("libudp.so"));
    home.write("plugins/.keep", "");
    let mut station = Station::new(&[home.path("plugins")]);
    station.engine.catalog().watch();
    let (listener, caller) = station.pair("udp:127.0.0.1:0", "udp");
    let peer = station.exchange(caller);

    home.write("plugins/libudp.so", library.unwrap());
    assert!(station.event("plugin-loaded").contains("libudp.so"));
    station.wait_until_up(listener);
    assert_eq!(station.exchange(caller), peer);

    station.send(Peer::far_end(caller), b"!");
    assert_eq!(station.event("plugin-fault"), "udp (libudp.so): on purpose");
    station.wait_until_up(listener);
    assert_eq!(station.exchange(caller), peer);
    let origins = station.engine.ports().list().map(|port| &port.version().unwrap().origin);
    assert_eq!(Vec::from_iter(origins), ["libnet_udp.so"; 2]);
}

#[test]
fn a_driver_that_crashes_the_server_is_replaced_on_the_same_port_and_the_game_goes_on() {
    let home = Home::new();
    let server = Party::serve(&format!("--plugins {}", rival(&home, "abort()").display()));
    let ann = server.join("ann", "");
    let invite = server.text("invite");
    let stranger = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.send_to(b"!", invite.rsplit('@').next().unwrap()).unwrap();
    server.hears("plugin-fault", "udp (libudp.so)");
    ann.command("say still here");
    server.hears("chat", "ann: still here");
    assert!(ann.events("disconnected").is_empty() && server.events("player-left").is_empty());
}
