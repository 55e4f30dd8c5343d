//! What comes from those who have no code, and what is no packet at all.

use hardpoint_multiplayer::{Audience, Code, Failure, Line, PROTOCOL, Token};

use super::*;

fn stranger(code: Code) -> Client {
    Client::new(code, Token::random(), Application::default())
}

/// What the server answers at once to a datagram from that address.
fn answers(network: &mut Network, route: usize, datagram: &[u8]) -> Vec<Vec<u8>> {
    let before = network.wires.posted.len();
    network.server.receive(network.wires.now_s, route, datagram, &mut network.wires);
    network.wires.posted.drain(before..).map(|posted| posted.bytes).collect()
}

#[test]
fn a_wrong_code_a_wrong_version_and_no_server_each_have_their_own_failure() {
    let mut network = game(&[]);
    network.seat(stranger(Code::random()), internet());
    network.join("bob", "", Route { loss: 1.0, ..internet() });
    network.run(9.0);
    assert_eq!(network.seats[0].client.failure(), Some(Failure::WrongCode));
    assert_eq!(network.seats[1].client.failure(), Some(Failure::NoAnswer));

    let mut newer = stranger(network.server.code().clone());
    let mut hello = newer.send(0.0, Line::FAST).unwrap();
    hello[3] += 1;
    newer.receive(0.0, &answers(&mut network, 0, &hello)[0]);
    assert_eq!(newer.failure(), Some(Failure::WrongProtocol(PROTOCOL)));
    assert_eq!(network.server.players().count(), 0);
}

#[test]
fn nothing_that_is_said_can_be_read_on_the_wire_and_a_replay_of_it_all_gets_nobody_in() {
    let mut network = game(&[]);
    network.join("maverick", "", internet());
    network.seats[0].client.say(Audience::All, "rendezvous");
    let mut overheard = Vec::new();
    for _ in 0..240 {
        fly(&mut network, 1, STEP_S);
        overheard.extend(network.wires.posted.iter().map(|posted| posted.bytes.clone()));
    }
    let spy = network.wires.add(Route::default());
    for datagram in &overheard {
        let text = String::from_utf8_lossy(datagram);
        assert!(!text.contains("maverick") && !text.contains("rendezvous"));
        assert!(answers(&mut network, spy, datagram).concat().len() <= datagram.len());
        answers(&mut network, 0, datagram);
    }
    for _ in 0..240 {
        fly(&mut network, 1, STEP_S);
        assert!(network.wires.posted.iter().all(|posted| posted.route != spy));
    }
    assert_eq!(chat(&network, 0), ["maverick: rendezvous"]);
    assert_eq!(network.server.players().map(|(_, route, _)| route).collect::<Vec<_>>(), [Some(0)]);
}

#[test]
fn damaged_and_random_datagrams_get_no_larger_answer_and_change_nothing() {
    let mut network = game(&["ann", "bob"]);
    let mut random = fastrand::Rng::with_seed(9);
    let routes: Vec<_> =
        (0..2).chain((0..500).map(|_| network.wires.add(Route::default()))).collect();
    let mut genuine = vec![stranger(network.server.code().clone()).send(0.0, Line::FAST).unwrap()];
    fly(&mut network, 2, 1.0);
    let saved_bytes = |network: &Network| postcard::to_stdvec(&network.server).unwrap().len();
    let before = saved_bytes(&network);
    for _ in 0..600 {
        fly(&mut network, 2, STEP_S);
        genuine.extend(network.wires.posted.first().map(|posted| posted.bytes.clone()));
        for _ in 0..50 {
            let mut datagram = genuine[random.usize(..genuine.len()) * random.usize(0..2)].clone();
            let (place, length) = (random.usize(..datagram.len()), random.usize(0..1500));
            match random.u8(0..4) {
                0 => datagram[place] ^= random.u8(1..),
                1 => datagram.truncate(place),
                2 => datagram.extend((0..=length).map(|_| random.u8(..))),
                _ => datagram = (0..length % 100).map(|_| random.u8(..)).collect(),
            }
            let route = routes[random.usize(..routes.len()) % random.usize(2..600)];
            assert!(answers(&mut network, route, &datagram).concat().len() <= datagram.len());
            let seat = &mut network.seats[0];
            seat.client.receive(seat.clock_s(network.wires.now_s), &datagram);
        }
    }
    assert!(network.server.stray() == 30_000 && saved_bytes(&network) < before + 32);
    assert!((seen(&network, 0)[0].1 - 800.0).abs() < 1.0);
    assert_eq!(network.seats[0].news.len() + network.seats[1].news.len(), 4);
}
