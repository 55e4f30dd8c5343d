//! Hosting, joining, and each way in which they fail.

use std::net::UdpSocket;
use std::time::Duration;

use hardpoint_engine::recording::{Playback, Recording};
use hardpoint_engine::world::Mode;
use hardpoint_multiplayer::{Code, PROTOCOL};

use crate::common::{Home, PATIENCE, wait_until, words};
use crate::gateway::{Gateway, OUTSIDE};
use crate::party::Party;
use crate::probe::signal;

fn refusal(line: &str) -> String {
    Home::new().failure(&words(line))
}

#[test]
fn a_wrong_code_a_full_game_a_port_in_use_and_a_missing_device_each_get_their_own_message() {
    let server = Party::serve("--max-players 1");
    let (code, port) =
        (server.text("code"), server.said.lock().unwrap()["ports"][0].to_string().replace('"', ""));
    assert_eq!(server.text("invite"), format!("{code}@{}", &port[4..]));
    let _ann = server.join("ann", "");
    for (line, why) in [
        (
            format!("run --join {} --port {port}", Code::random().reveal()),
            "the join code is wrong: the server has another",
        ),
        (format!("run --join {} --port {port}", &code[1..]), "the join code is wrong: it has 19"),
        (format!("run --join {code}"), "a code with no address"),
        (format!("run --join {code} --port {port}"), "the game is full"),
        (format!("serve --port {port}"), "in use"),
        (format!("run --join {code} --port serial:absent:9600"), "there is no device"),
        ("run --at '0 say hello'".into(), "needs a multiplayer game"),
    ] {
        let said = refusal(&line);
        assert!(said.contains(why) && !said.contains(&code[6..]), "{line}: {said}");
    }
    assert_eq!(server.events("player-joined"), ["ann"]);
}

#[test]
fn a_server_of_another_version_and_one_that_never_answers_each_get_their_own_message() {
    let [newer, deaf] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let join = |server: &UdpSocket| {
        refusal(&format!("run --join {}@{}", Code::random().reveal(), server.local_addr().unwrap()))
    };
    newer.set_read_timeout(Some(PATIENCE)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut hello = [0; 1200];
            let (length, from) = newer.recv_from(&mut hello).unwrap();
            newer
                .send_to(&[&[0x82, 2, PROTOCOL + 1], &hello[length - 8..length]].concat(), from)
                .unwrap();
        });
        assert!(join(&newer).contains("another version of hardpoint"));
    });
    assert!(join(&deaf).contains("no server answered"));
}

#[test]
fn a_kick_a_clean_stop_and_a_vanished_server_each_say_so() {
    let (mut server, doomed) = (Party::serve(""), Party::serve(""));
    let (mut ann, mut bob, mut cat) =
        (server.join("ann", ""), server.join("bob", ""), doomed.join("cat", ""));
    let game = hardpoint_engine::platform::child_of(doomed.supervisor.id()).unwrap();
    [game, doomed.supervisor.id()].into_iter().for_each(|process| signal("STOP", process));
    [game, doomed.supervisor.id()].into_iter().for_each(|process| signal("KILL", process));

    server.command("kick Bob");
    assert!(matches!(bob.ending(), (Some(1), said) if said.contains("kicked you")));
    ann.hears("player-left", "bob (kicked)");
    server.command("say closing");
    ann.hears("chat", "server: closing");
    signal("TERM", server.supervisor.id());
    assert!(
        matches!(ann.ending(), (Some(0), said) if said.contains("the host has stopped the server"))
    );
    let (status, said) = server.ending();
    assert!(
        status == Some(0) && said.contains(" of 256 players") && said.contains("ann: kills 0"),
        "{said}"
    );
    assert!(matches!(cat.ending(), (Some(1), said) if said.contains("the server has vanished")));
}

#[test]
fn a_player_hosts_and_the_code_stays_in_its_file_and_out_of_logs_and_recordings() {
    let server = Party::serve("--invite-file invite --record game.rec");
    let (invite, code) = (server.home.path("invite"), server.text("code"));
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&invite.metadata().unwrap()) & 0o077, 0);
    let mut ann =
        Party::fly_in(Home::new(), &format!("--join @{} --record ann.rec", invite.display()));
    ann.quit();
    let mut server = server;
    server.command("stop");
    assert_eq!(server.ending().0, Some(0));
    let log = std::fs::read_dir(server.home.path("state/hardpoint/logs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert!(server.home.read(&log).contains("pilot is at 127.0.0.1:"));
    let written = [
        log,
        server.home.path("game.rec"),
        server.home.path("stderr"),
        server.home.path("events.jsonl"),
    ];
    for path in written
        .into_iter()
        .chain(["ann.rec", "stderr", "events.jsonl"].map(|name| ann.home.path(name)))
    {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).replace('-', "");
        assert!(!text.contains(&code.replace('-', "")), "{}", path.display());
    }

    let host = Party::fly_in(
        Home::new(),
        &format!(
            "--port udp:127.0.0.1:0 --name cat --team Blue --invite-file {}",
            invite.display()
        ),
    );
    assert!(server.home.read("invite").starts_with(&code));
    let mut command = server.home.command();
    command.args(words(
        "run --json --seconds 1 --join - --name dan --team blue --at '0 say-team with you'",
    ));
    let report = crate::common::Report::of(
        &command.stdin(std::fs::File::open(invite).unwrap()).output().unwrap(),
    );
    assert_eq!(report.events("player-joined"), ["cat (Blue)"]);
    assert_eq!(report.0["game"]["players"][0]["name"], "cat");
    host.hears("chat", "[team] dan: with you");
}

#[test]
fn the_invite_as_a_server_prints_it_may_be_the_first_line_of_a_script() {
    let server = Party::serve("");
    let line = r#"{"commands": ["say by script"], "ticks": 1}"#;
    let script = format!("Invite: {}\r\n{line}\n", server.text("invite"));
    let mut command = server.home.command();
    command.args(words("run --stdio --join - --name ann"));
    let script = std::fs::File::open(server.home.write("script", script)).unwrap();
    let output = command.stdin(script).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    server.hears("chat", "ann: by script");
}

#[test]
fn a_kick_takes_the_whole_call_sign() {
    let server = Party::serve("");
    let _ann = server.join("ann", "");
    server.command("kick ann lee");
    assert!(server.ask("players").starts_with("ann:"));
    assert!(server.home.read("stderr").contains("there is no player `ann lee`"));
}

#[test]
fn a_servers_recording_has_its_players_and_no_aircraft_of_its_own() {
    let mut server = Party::serve("--record game.rec");
    let ann = server.join("ann", "--aircraft dart --team blue");
    ann.until("she has flown", |ann| ann.value("time/sim-s") > 1.0);
    server.command("stop");
    server.ending();
    server.home.json(&words("replay game.rec --verify --acmi a.acmi"));
    let acmi = server.home.read("a.acmi");
    let aircraft = Vec::from_iter(acmi.lines().filter(|line| line.contains("Air+FixedWing")));
    assert!(aircraft.iter().all(|line| line.contains("Name=dart,Color=Blue")), "{acmi}");
    assert!(!aircraft.is_empty() && !acmi.contains("Event=Destroyed"), "{acmi}");

    let mut engine = crate::common::engine(&server.home, "dart");
    let mut playback =
        Playback::new(Recording::open(&server.home.path("game.rec")).unwrap()).unwrap();
    playback.show(&mut engine, 0.5).unwrap();
    assert_eq!(engine.world().player().mode, Mode::Absent);
    assert!(playback.recording.hand_over(&mut engine, 0.5).is_err());
}

#[test]
fn a_player_with_other_scenery_is_told_so() {
    let (server, home) = (Party::serve(""), Home::new());
    home.write("N10E010.hgt", vec![0; 2 * 1201 * 1201]);
    home.json(&words("scenery import N10E010.hgt --out flat"));
    let ann =
        Party::fly_in(home, &format!("--join {} --name ann --scenery flat", server.text("invite")));
    ann.hears("scenery-differs", "your scenery is not the host's");
    server.hears("scenery-differs", "ann's scenery");
}

#[test]
fn no_socket_is_opened_unless_asked_for() {
    let sockets = |party: &Party| {
        let game = hardpoint_engine::platform::child_of(party.supervisor.id()).unwrap();
        let links = std::fs::read_dir(format!("/proc/{game}/fd"))
            .unwrap()
            .flatten()
            .flat_map(|it| it.path().read_link());
        links.filter(|link| link.to_string_lossy().starts_with("socket:")).count()
    };
    assert_eq!(sockets(&Party::fly_in(Home::new(), "")), 0);
    let host = Party::fly_in(Home::new(), "--port udp:127.0.0.1:0");
    assert_eq!(sockets(&host), 1);
    host.command("leave");
    host.hears("disconnected", "");
    assert_eq!(sockets(&host), 0);
}

#[test]
fn the_router_is_asked_only_when_the_host_says_so_and_its_address_is_then_in_the_invite() {
    let Some(gateway) = Gateway::start() else { return };
    let invite = |options: &str| {
        let home = Home::new();
        let mut command = home.command();
        command.args(words(&format!("serve --json --seconds 0 --port udp:127.0.0.1:0 {options}")));
        let output =
            command.env("HARDPOINT_GATEWAY", gateway.address.to_string()).output().unwrap();
        crate::common::Report::of(&output).0["invite"].to_string()
    };
    assert!(invite("").contains("@127.0.0.1:") && gateway.router().asked == 0);
    assert!(invite("--map-port").contains(&format!("@{OUTSIDE}:")));
    wait_until("it is removed", || gateway.router().forwarded.is_empty().then_some(()));
}

#[test]
fn a_stranger_gets_no_larger_answer_than_it_sent_and_the_players_fly_on() {
    let server = Party::serve("");
    let ann = server.join("ann", "");
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.connect(server.text("invite").split_once('@').unwrap().1).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut datagram: Vec<_> = (0..random.usize(18..1400)).map(|_| random.u8(..)).collect();
        datagram[..4]
            .copy_from_slice([b"\x80hp\x01", b"\x00\x00hp", b"\x80hp\x09"][random.usize(..3)]);
        stranger.send(&datagram).unwrap();
    }
    ann.command("say still here");
    server.hears("chat", "still here");
    stranger.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
    let answers: Vec<_> = std::iter::from_fn(|| stranger.recv(&mut [0; 2000]).ok()).collect();
    assert!(!answers.is_empty() && answers.iter().all(|&length| length < 18));
    assert!(!server.ask("net").contains(" 0 stray"));
}
