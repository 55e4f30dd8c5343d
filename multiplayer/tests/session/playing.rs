//! Joining, talking, shooting and leaving.

use hardpoint_multiplayer::sim::Toward;
use hardpoint_multiplayer::{Audience, Failure, Farewell, Kill, Parting, Token};

use super::*;

#[test]
fn players_see_each_other_where_they_are_though_their_clocks_differ() {
    let mut network = game(&["ann", "bob"]);
    fly(&mut network, 2, 3.0);
    let [(name, east_m)] = &seen(&network, 0)[..] else { panic!() };
    assert_eq!(name, "bob");
    assert!((east_m - 500.0).abs() < 0.5, "{east_m}");
    assert!((network.seats[0].client.round_trip_s() - 0.06).abs() < 0.02);
    assert_eq!(heard(&network, 1, |news| matches!(news, News::Joined(it) if it.name == "ann")), 1);
}

#[test]
fn call_signs_are_made_unique_and_plain() {
    let network = game(&["Ann", "ann", "", "server", "a\u{1b}[2J:\nb"]);
    let names: Vec<_> = scores(&network, 0).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["Ann", "ann-2", "pilot", "server-2", "a2J b"]);
}

#[test]
fn chat_reaches_everybody_or_the_team_or_one_player() {
    let mut network = game(&["ann/Red", "bob/red", "cat/blue", "dan", "eve"]);
    let cat = thing(&network, 2, 0).owner;
    for (to, line) in
        [(Audience::All, "all"), (Audience::Team, "team"), (Audience::Player(cat), "one")]
    {
        network.seats[0].client.say(to, line);
    }
    network.seats[3].client.say(Audience::Team, "alone");
    network.run(1.0);
    assert_eq!(chat(&network, 0), ["ann: all", "ann: team", "ann: one"]);
    assert_eq!(chat(&network, 1), ["ann: all", "ann: team"]);
    assert_eq!(chat(&network, 2), ["ann: all", "ann: one"]);
    assert_eq!(chat(&network, 4), ["ann: all"]);
}

#[test]
fn a_flood_of_chat_is_slowed_and_then_refused_but_none_is_lost() {
    let mut network = game(&["ann", "bob"]);
    let taken = (0..1000)
        .take_while(|line| network.seats[0].client.say(Audience::All, &line.to_string()))
        .count();
    assert!((30..100).contains(&taken), "{taken}");
    network.run(2.0);
    assert!(chat(&network, 1).len() <= 25);
    network.run(30.0);
    assert_eq!(
        chat(&network, 1),
        (0..taken).map(|line| format!("ann: {line}")).collect::<Vec<_>>()
    );
}

#[test]
fn a_kill_is_claimed_by_the_shooter_announced_by_the_victim_and_scored_alike_for_all() {
    let mut network = game(&["ann", "bob", "cat"]);
    fly(&mut network, 3, 1.0);
    let shot = blow(thing(&network, 1, 0), thing(&network, 0, 0));
    (0..3).for_each(|_| network.seats[0].client.claim(shot));
    network.run(0.3);
    let burst = Blow { hits: 3, damage_hp: 30.0, ..shot };
    assert_eq!(network.seats[1].news.last(), Some(&News::Claim(burst)));
    network.seats[1].client.announce(fatal(burst));
    network.run(0.3);
    network.seats[1].client.announce(fatal(burst));
    let late = network.join("dan", "", internet());
    network.run(1.0);
    let kill = News::Kill(Kill { victim: "bob".into(), by: Some("ann".into()) });
    for seat in 0..=late {
        assert_eq!(
            scores(&network, seat)[..2],
            [("ann".into(), [3, 1, 0]), ("bob".into(), [0, 0, 1])]
        );
        assert_eq!(heard(&network, seat, |news| *news == kill), usize::from(seat != late));
    }
    assert!(network.seats[late].client.description(shot.victim).unwrap().destroyed);
}

#[test]
fn team_mates_cannot_harm_each_other() {
    let mut network = game(&["ann/Red", "bob/RED", "cat/blue"]);
    fly(&mut network, 3, 1.0);
    for victim in [1, 2] {
        let shot = blow(thing(&network, victim, 0), thing(&network, 0, 0));
        network.seats[0].client.claim(shot);
        network.run(0.5);
        assert_eq!(heard(&network, victim, |news| *news == News::Claim(shot)), victim - 1);
    }
}

#[test]
fn a_player_can_speak_only_for_its_own_things_and_only_so_many() {
    let mut network = game(&["ann", "bob", "mal"]);
    fly(&mut network, 3, 1.0);
    let [ann, bob, mal] = [0, 1, 2].map(|seat| thing(&network, seat, 0));
    network.seats[2].client.announce(fatal(blow(ann, mal)));
    network.seats[2].client.claim(blow(ann, bob));
    network.seats[2].client.claim(Blow { damage_hp: f32::NAN, ..blow(ann, mal) });
    // Its thing 0 is its own, whatever it calls it.
    show(&mut network, 2, 0, &described("ann", Class::Player), 5000.0);
    (1..200)
        .for_each(|serial| show(&mut network, 2, serial, &described("box", Class::Object), 0.0));
    fly(&mut network, 2, 3.0);
    let seen = seen(&network, 1);
    assert!(
        seen[0].0 == "ann" && (seen[0].1 - 500.0).abs() < 1.0 && seen[1].0 == "mal",
        "{seen:?}"
    );
    assert_eq!(seen.len(), 1 + 64);
    assert_eq!(heard(&network, 0, |news| matches!(news, News::Claim(_) | News::Kill(_))), 0);
    assert!(scores(&network, 0).iter().all(|(_, score)| *score == [0; 3]));
}

#[test]
fn a_late_joiner_on_a_slow_line_has_the_ground_as_it_is_now() {
    let mut network = game(&["ann"]);
    let keeper = add_keeper(&mut network);
    let house = described("house", Class::Object);
    (0..100).for_each(|serial| show(&mut network, keeper, serial, &house, f64::from(serial)));
    fly(&mut network, 1, 1.0);
    let shot = blow(thing(&network, keeper, 7), thing(&network, 0, 0));
    network.seats[keeper].client.announce(fatal(shot));
    network.seats[keeper].client.withdraw(8);
    show(&mut network, keeper, 9, &house, 900.0);
    let late = network.join("bob", "", Route { baud: Some(9600), ..Route::default() });
    fly(&mut network, 1, 20.0);
    let houses =
        |seat| seen(&network, seat).into_iter().filter(|it| it.0 == "house").collect::<Vec<_>>();
    assert_eq!(houses(late), houses(0));
    assert!(houses(late).len() == 99 && houses(late)[8].1 == 900.0);
    assert!(network.seats[late].client.description(shot.victim).unwrap().destroyed);
    assert_eq!(scores(&network, late)[0], ("ann".into(), [1, 1, 0]));
}

#[test]
fn a_missile_is_shown_only_to_those_near_it() {
    let mut network = game(&["ann", "bob"]);
    show(&mut network, 0, 1, &described("near", Class::Fleeting), 9_000.0);
    fly(&mut network, 2, 1.0);
    show(&mut network, 0, 2, &described("far", Class::Fleeting), 90_000.0);
    fly(&mut network, 2, 1.0);
    assert_eq!(seen(&network, 1).iter().map(|it| &it.0).collect::<Vec<_>>(), ["ann", "near"]);
}

#[test]
fn leaving_removes_a_players_things_and_coming_back_restores_the_score() {
    let mut network = game(&["ann", "bob"]);
    fly(&mut network, 2, 1.0);
    let crash = Blow { by: None, hits: 0, ..blow(thing(&network, 1, 0), thing(&network, 1, 0)) };
    network.seats[1].client.announce(fatal(crash));
    network.run(0.5);
    let bob = network.seats.pop().unwrap();
    for datagram in bob.client.leave() {
        network.wires.post(bob.route, Toward::Server, &datagram);
    }
    network.run(0.3);
    assert!(
        matches!(network.seats[0].news.last(), Some(News::Left(it, Parting::Left)) if it.name == "bob")
    );
    assert!(seen(&network, 0).is_empty());
    network.join("Bob", "", internet());
    network.run(1.0);
    assert_eq!(scores(&network, 0)[1], ("Bob".into(), [0, 0, 1]));
}

#[test]
fn everybody_is_told_of_a_player_with_other_scenery() {
    let mut network = game(&["ann"]);
    let application = Application { name: "bob".into(), team: String::new(), scenery: 5 };
    network
        .seat(Client::new(network.server.code().clone(), Token::random(), application), internet());
    network.run(1.0);
    for seat in 0..2 {
        assert_eq!(
            heard(
                &network,
                seat,
                |news| matches!(news, News::OtherScenery(it) if it.name == "bob")
            ),
            1
        );
    }
}

#[test]
fn a_full_game_a_kick_and_a_stop_each_say_so() {
    let mut network = Network::new(1, setting(), 2);
    for name in ["ann", "bob", "cat"] {
        network.join(name, "", internet());
    }
    network.run(1.0);
    assert!(
        network.server.kick("BOB", &mut network.wires)
            && !network.server.kick("cat", &mut network.wires)
    );
    network.join("bob", "", internet());
    network.run(1.0);
    let Network { server, mut seats, mut wires, .. } = network;
    wires.posted.clear();
    server.stop(&mut wires);
    seats[0].client.receive(0.0, &wires.posted[0].bytes);
    let whys = [Farewell::Stopped, Farewell::Kicked, Farewell::Full, Farewell::Kicked];
    let failures: Vec<_> = seats.iter().map(|seat| seat.client.failure()).collect();
    assert_eq!(failures, whys.map(|why| Some(Failure::Dismissed(why))));
}
