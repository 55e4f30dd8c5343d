//! Fuzzes what lies behind the seal, which only somebody with the code can reach.

use crate::crypto::{Cipher, Handshake};
use crate::messages::{Hello, Item, Notice, Request, Welcome};
use crate::sim::{Network, ORIGIN_ECEF_M, Route, aerobatics};
use crate::stream::Stream;
use crate::{
    Application, Audience, Blow, Class, Client, Code, Description, Harm, Line, Player, Setting,
    State, ThingId, Token,
};

/// A packet's items, mostly sound but with a few bytes changed, which carry on a stream of `message`s.
fn mangled(
    random: &mut fastrand::Rng,
    offset: &mut u64,
    message: &impl serde::Serialize,
) -> Vec<u8> {
    let mut stream = Stream::default();
    stream.push(message);
    let (_, mut bytes) = stream.segment(0.0, 1000).unwrap();
    let mangle = |random: &mut fastrand::Rng, bytes: &mut [u8]| {
        (0..random.u8(0..3)).for_each(|_| bytes[random.usize(..bytes.len())] = random.u8(..));
    };
    if random.u8(0..4) == 0 {
        mangle(random, &mut bytes[1..]);
    }
    let state = aerobatics(1).next().unwrap().pack(ORIGIN_ECEF_M);
    let id = ThingId { owner: 1, serial: 0 };
    let rest = (
        Item::Mine(0, state.stamp(), &state.bytes),
        Item::Theirs(id, state.stamp(), &state.bytes),
        Item::Pong { number: 0, heard_ms: random.u64(..) >> random.u32(40..64), held_ms: 9 },
        Item::Received(*offset),
    );
    let mut rest = postcard::to_stdvec(&rest).unwrap();
    mangle(random, &mut rest);
    let start = std::mem::replace(offset, *offset + bytes.len() as u64);
    [postcard::to_stdvec(&Item::Bytes(start, &bytes)).unwrap(), rest].concat()
}

fn fighter() -> Description {
    Description { id: "f16".into(), class: Class::Player, health: 1.0, ..Description::default() }
}

fn harm(owner: u16) -> Harm {
    let by = Some(ThingId { owner: 3, serial: 0 });
    let blow = Blow { victim: ThingId { owner, serial: 0 }, by, cause: 0, hits: 1, damage_hp: 1.0 };
    Harm { blow, health: 0.5, destroyed: false }
}

fn shake_hands(network: &mut Network, route: usize) -> Cipher {
    let hello = Hello { token: Token::random(), application: Application::default() };
    let (mut handshake, hello) = Handshake::call(network.server.code(), &hello);
    network.server.receive(network.wires.now_s, route, &hello, &mut network.wires);
    handshake.read::<Welcome>(&network.wires.posted.pop().unwrap().bytes[1..]).unwrap();
    handshake.finish().unwrap()
}

#[test]
fn nonsense_from_a_player_harms_nobody_else_and_takes_no_more_memory() {
    let setting = Setting { origin_ecef_m: ORIGIN_ECEF_M, dedicated: true, ..Setting::default() };
    let (mut network, mut random) = (Network::new(1, setting, 4), fastrand::Rng::with_seed(1));
    ["ann", "bob"].into_iter().for_each(|name| _ = network.join(name, "", Route::default()));
    network.run(1.0);
    let route = network.wires.add(Route::default());
    let (mut cipher, mut offset) = (shake_hands(&mut network, route), 0);
    for state in aerobatics(2).take(6000) {
        for seat in &mut network.seats {
            seat.client.show(
                0,
                &fighter(),
                State { time_s: seat.clock_s(network.wires.now_s), ..state },
            );
        }
        let request = match random.u8(0..8) {
            0 => Request::Say(Audience::Player(9), "hello".into()),
            1 => Request::Withdraw(random.u32(0..2)),
            2 => Request::Claim(harm(1).blow),
            3 => Request::Harm(harm(random.u16(1..4))),
            _ => Request::Describe(random.u32(0..2), fighter(), state.pack(ORIGIN_ECEF_M)),
        };
        let datagram = cipher.seal(&mangled(&mut random, &mut offset, &request));
        network.server.receive(network.wires.now_s, route, &datagram, &mut network.wires);
        network.step();
        if network.server.door.player_at(route).is_none() {
            (cipher, offset) = (shake_hands(&mut network, route), 0);
        }
        assert!(postcard::to_stdvec(&network.server).unwrap().len() < 30_000);
    }
    for seat in &network.seats {
        let others: Vec<_> = seat.client.others(seat.clock_s(network.wires.now_s)).collect();
        assert!(
            others[0].id.owner <= 2 && others[0].description.health == 1.0 && others[0].age_s < 1.0
        );
    }
}

#[test]
fn nonsense_from_a_server_never_panics_a_client_or_gives_it_a_state_that_is_not_finite() {
    let (code, mut random) = (Code::random(), fastrand::Rng::with_seed(2));
    let state = aerobatics(1).next().unwrap().pack(ORIGIN_ECEF_M);
    let mut shown = 0;
    for _ in 0..150 {
        let mut client = Client::new(code.clone(), Token::random(), Application::default());
        let hello = client.send(0.0, Line::FAST).unwrap();
        let (mut cipher, welcome) =
            Handshake::hear::<Hello>(&code, &hello[4..]).unwrap().0.answer(&Welcome::New).unwrap();
        client.receive(0.0, &welcome);
        let setting = Setting { origin_ecef_m: ORIGIN_ECEF_M, ..Setting::default() };
        let mut stream = Stream::default();
        stream.push(&Notice::Admitted(Player::default(), setting));
        let (_, admitted) = stream.segment(0.0, 1000).unwrap();
        client.send(0.0, Line::FAST);
        let pong = || Item::Pong { number: 0, heard_ms: 0, held_ms: 0 };
        let items =
            postcard::to_stdvec(&(Item::Bytes(0, &admitted), pong(), pong(), pong())).unwrap();
        client.receive(0.0, &cipher.seal(&items));
        let mut offset = admitted.len() as u64;
        for step in 0..40 {
            let notice = match random.u8(0..3) {
                0 => Notice::Harm(harm(1)),
                _ => Notice::Describe(harm(1).blow.victim, fighter(), state.clone()),
            };
            let now_s = f64::from(step) * 0.05;
            client.receive(now_s, &cipher.seal(&mangled(&mut random, &mut offset, &notice)));
            client.send(now_s, Line::FAST);
            for other in client.others(now_s) {
                let body = other.state.body;
                assert!(body.position_ecef_m.is_finite() && body.body_to_ecef.is_finite());
                assert!((0.0..=1.0).contains(&other.description.health));
                shown += 1;
            }
        }
    }
    assert!(shown > 20, "{shown}");
}
