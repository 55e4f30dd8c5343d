//! Real processes in one sky.

use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::Home;
use crate::party::{Cable, Party};
use crate::probe;

/// Options that park an aircraft so far along the runway, facing along it or back.
fn parked(along_m: f64, back: bool) -> String {
    let pose = Scenario::Runway.pose(Scenery::generated(DEFAULT_SEED).home());
    let body = pose.body();
    let at_m = body.position_ecef_m + body.body_to_ecef * glam::DVec3::X * along_m;
    let place = hardpoint_flight::earth::Local::at(at_m).geodetic();
    format!(
        "runway --set position/latitude-deg={} --set position/longitude-deg={} --set attitude/heading-deg={}",
        place.latitude_rad.to_degrees(),
        place.longitude_rad.to_degrees(),
        pose.euler_rad.z.to_degrees() + if back { 180.0 } else { 0.0 }
    )
}

/// Waits until the radar has picked something.
fn sees_another(player: &Party) {
    player.command("weapon gun");
    player.until("the radar picks", |it| it.value("radar/locked") == 1.0);
}

fn shoot_down(shooter: &Party, kill: &str) {
    sees_another(shooter);
    // In bursts, since a new aircraft is immune for a while.
    shooter.until(kill, |shooter| {
        ["set controls/trigger 1", "set controls/trigger 0"]
            .iter()
            .for_each(|line| shooter.command(line));
        std::thread::sleep(std::time::Duration::from_millis(700));
        shooter.events("kill").iter().any(|it| it == kill)
    });
}

#[test]
fn a_udp_player_and_a_serial_player_see_each_other_chat_and_shoot_each_other_down() {
    let cable = Cable::new();
    let server = Party::serve(&format!("--port {}", cable.port(0)));
    let mut ann = server.join("ann", &format!("{} --record ann.rec", parked(0.0, false)));
    let by_cable = format!("--join {} --port {} --name bob", server.text("code"), cable.port(1));
    let mut bob = Party::fly_in(Home::new(), &format!("{by_cable} {}", parked(60.0, true)));
    ann.hears("player-joined", "bob");
    bob.hears("player-joined", "ann");
    ann.command("say hello over there");
    bob.hears("chat", "ann: hello over there");
    bob.command("tell ann hello by cable");
    ann.hears("chat", "[to you] bob: hello by cable");

    shoot_down(&ann, "ann destroyed bob");
    bob.hears("respawned", "");
    shoot_down(&bob, "bob destroyed ann");
    for party in [&server, &ann, &bob] {
        party.hears("destroyed", "ann, by bob");
        party.hears("destroyed", "bob, by ann");
        party.until("the scores are in", |it| {
            it.ask("players").matches("kills 1, deaths 1, hits 10").count() == 2
        });
        assert_eq!(party.events("kill"), ["ann destroyed bob", "bob destroyed ann"]);
    }
    assert_eq!(server.events("chat"), ["ann: hello over there"]);

    bob.command("eject");
    ann.until("an ejection is a death", |ann| ann.ask("players").contains("deaths 2"));
    bob.quit();
    assert_eq!(ann.hears("player-left", ""), "bob");
    ann.quit();
    ann.home.json(&["replay", "ann.rec", "--verify"]);
}

#[test]
fn a_late_joiner_finds_the_servers_opponents_and_ruins_as_they_are() {
    // It makes them 1,500 m ahead of where its players start.
    let server = Party::serve("runway --at '0 create house' --at '0 create fighter'");
    let ann = server.join("ann", &parked(1400.0, false));
    ann.command("set controls/trigger 1");
    ann.hears("kill", "ann destroyed");
    ann.command("set controls/trigger 0");
    let ruin = server.hears("destroyed", "by ann");

    let bob = server.join("bob", "");
    bob.hears("destroyed", ruin.split(',').next().unwrap());
    bob.until("the scores agree", |bob| bob.ask("players") == server.ask("players"));
    assert!(bob.events("kill").is_empty() && bob.events("stand-in").is_empty());
}

#[test]
fn an_aircraft_that_is_not_installed_appears_in_a_stand_in_shape() {
    let (server, home) = (Party::serve(""), Home::new());
    home.write("libprobe.so", probe::rust(""));
    let options = format!("--join {} --name ann --aircraft ./libprobe.so", server.text("invite"));
    let (_ann, bob) = (Party::fly_in(home, &options), server.join("bob", ""));
    assert_eq!(
        bob.hears("stand-in", ""),
        "`probe` is not installed here, so ann is shown as `trainer`"
    );
    sees_another(&bob);
}

#[test]
fn nothing_gives_an_edge_unless_the_host_allows_cheats_and_nothing_turns_time_back() {
    let cheats = [
        "slew on",
        "create box",
        "set position/altitude-m 900",
        "set wind/east-mps 9",
        "set state/health 1",
        "resupply",
        "set weapons/unlimited 1",
    ];
    let never = ["rewind 1", "fly-again", "restart", "scenario runway", "load flight.json"];
    for (options, refused) in
        [("", [&cheats[..], &never].concat()), ("--allow-cheats", never.into())]
    {
        let server = Party::serve(&format!("--set wind/north-mps=7 {options}"));
        let script = cheats.iter().chain(&never).chain(&["set controls/flaps 1"]);
        let mut command = server.home.command();
        command.args(["run", "--json", "--seconds", "0.2", "--join", &server.text("invite")]);
        command.args(["--set", "wind/north-mps=1", "--set", "radar/range-m=90000"]);
        let output = command.args(script.map(|line| format!("--at=0.1 {line}"))).output().unwrap();
        let report = crate::common::Report(serde_json::from_slice(&output.stdout).unwrap());
        let failed = report.events("command-failed");
        assert_eq!(failed.len(), refused.len(), "{failed:#?}");
        for (failed, line) in failed.iter().zip(refused) {
            assert!(failed.contains(line) && failed.contains("in a multiplayer game"), "{failed}");
        }
        assert_eq!((report.value("wind/north-mps"), report.value("controls/flaps")), (7.0, 1.0));
        assert_eq!(report.value("radar/range-m") == 90_000.0, !options.is_empty());
        assert_eq!(report.0["ticks"], 24);
    }
}
