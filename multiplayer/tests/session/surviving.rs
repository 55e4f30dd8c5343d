//! Bad networks, restarts and silence.

use hardpoint_multiplayer::{Audience, Failure, Parting};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;

/// As a new process would have it.
fn restart<T: Serialize + DeserializeOwned>(session: &mut T) {
    *session = postcard::from_bytes(&postcard::to_stdvec(session).unwrap()).unwrap();
}

/// For 20 s each of three players speaks every second and shoots at the next, who takes a new
/// aircraft when shot down. Then all must agree on what was said and done.
fn fight(mut network: Network, mut meddle: impl FnMut(&mut Network, usize)) {
    let (mut serials, mut read, mut deaths) = ([0; 3], [0; 3], [0; 3]);
    let start = (network.wires.now_s / STEP_S) as usize;
    for step in 0..120 * 35 {
        for seat in 0..3 {
            show(&mut network, seat, serials[seat], &described("f16", Class::Player), 0.0);
            let own = thing(&network, seat, serials[seat]);
            let prey = thing(&network, (seat + 1) % 3, 0).owner;
            let time_s = network.seats[seat].clock_s(network.wires.now_s);
            let hardpoint_multiplayer::sim::Seat { client, news, .. } = &mut network.seats[seat];
            if step < 120 * 20 && step % 120 == 40 * seat {
                assert!(client.say(Audience::All, &(step / 120).to_string()));
                let victim =
                    client.others(time_s).find(|other| other.id.owner == prey).map(|it| it.id);
                victim.into_iter().for_each(|victim| client.claim(blow(victim, own)));
            }
            for news in &news[std::mem::replace(&mut read[seat], news.len())..] {
                if let News::Claim(blow) = news
                    && blow.victim.serial == serials[seat]
                {
                    client.announce(fatal(*blow));
                    client.withdraw(serials[seat]);
                    serials[seat] += 1;
                    deaths[seat] += 1;
                }
            }
        }
        network.step();
        meddle(&mut network, start + step);
    }
    assert!(deaths.iter().sum::<u32>() >= 6, "{deaths:?}");
    for seat in 0..3 {
        assert_eq!(network.seats[seat].client.failure(), None);
        assert_eq!(heard(&network, seat, |news| matches!(news, News::Left(..))), 0);
        assert_eq!(seen(&network, seat).len(), 2);
        for (speaker, name) in ["ann", "bob", "cat"].into_iter().enumerate() {
            let lines: Vec<_> =
                chat(&network, seat).into_iter().filter(|it| it.starts_with(name)).collect();
            assert_eq!(lines, (0..20).map(|line| format!("{name}: {line}")).collect::<Vec<_>>());
            let kills =
                heard(&network, seat, |news| matches!(news, News::Kill(it) if it.victim == name));
            assert_eq!(kills, deaths[speaker] as usize);
            let (_, score) = scores(&network, seat).into_iter().find(|it| it.0 == name).unwrap();
            assert_eq!(score[1..], [deaths[(speaker + 1) % 3], deaths[speaker]]);
        }
    }
}

#[test]
fn every_chat_line_and_kill_arrives_once_through_loss_reordering_repeats_and_an_outage() {
    for seed in 0..12 {
        let mut network = Network::new(seed, setting(), 4);
        let route = Route {
            delay_s: 0.03,
            jitter_s: 0.2,
            loss: 0.3,
            repeats: 0.2,
            baud: None,
            outage_s: 15.0..20.0,
        };
        ["ann", "bob", "cat"]
            .into_iter()
            .for_each(|name| _ = network.join(name, "", route.clone()));
        network.run(8.0);
        fight(network, |network, step| {
            let traffic = network.seats[0].client.traffic();
            assert!(
                step != 120 * 30
                    || traffic.repeated > 0
                        && traffic.out_of_order > 0
                        && traffic.longest_gap_s > 4.5
            );
        });
    }
}

#[test]
fn they_arrive_once_through_restarts_of_the_server_and_of_clients_too() {
    for seed in 0..6 {
        let mut network = game(&["ann", "bob", "cat"]);
        network.wires.routes.iter_mut().for_each(|route| route.loss = 0.1);
        let mut random = fastrand::Rng::with_seed(seed);
        fight(network, |network, step| match random.usize(0..1500) {
            _ if step > 120 * 25 => {}
            seat @ 0..3 => restart(&mut network.seats[seat].client),
            3 => restart(&mut network.server),
            _ => {}
        });
    }
}

#[test]
fn another_port_another_address_or_a_restart_leaves_a_gap_of_under_a_second() {
    let changes: [fn(&mut Network); 4] = [
        |network| {
            network.seats[1].route =
                network.wires.add(Route { baud: Some(9600), ..Route::default() });
            network.seats[1].client.call_again();
        },
        |network| network.seats[1].route = network.wires.add(internet()),
        |network| restart(&mut network.seats[1].client),
        |network| restart(&mut network.server),
    ];
    for change in changes {
        let mut network = game(&["ann", "bob"]);
        fly(&mut network, 2, 2.0);
        change(&mut network);
        let (changed_s, mut heard_s) = (network.wires.now_s, [f64::MAX; 2]);
        for _ in 0..360 {
            fly(&mut network, 2, STEP_S);
            for (seat, heard_s) in network.seats.iter().zip(&mut heard_s) {
                let passed_s = network.wires.now_s - changed_s;
                if seat
                    .client
                    .others(seat.clock_s(network.wires.now_s))
                    .any(|it| it.age_s < passed_s)
                {
                    *heard_s = heard_s.min(passed_s);
                }
            }
        }
        println!("each hears of the other again after {heard_s:.2?} s");
        assert!(heard_s.iter().all(|&gap_s| gap_s < 1.0));
        assert_eq!(
            network.seats[0].news.len() + network.seats[1].news.len(),
            4,
            "nobody left or joined"
        );
    }
}

#[test]
fn a_silent_player_is_hidden_after_4_s_and_gone_after_8_and_an_idle_one_stays() {
    let mut network = game(&["ann", "bob"]);
    fly(&mut network, 2, 1.0);
    network.wires.routes[1].outage_s = 2.0..1e9;
    network.run(3.0);
    assert_eq!(seen(&network, 0).len(), 1);
    network.run(1.5);
    assert_eq!((seen(&network, 0).len(), scores(&network, 0).len()), (0, 2));
    network.run(4.0);
    assert!(matches!(network.seats[0].news.last(), Some(News::Left(_, Parting::TimedOut))));
    assert_eq!(network.seats[1].client.failure(), Some(Failure::Vanished));
    network.run(30.0);
    assert!(network.seats[0].client.is_playing());
}

#[test]
fn a_computer_that_slept_past_its_time_out_joins_again_by_itself() {
    let mut network = game(&["ann", "bob"]);
    fly(&mut network, 2, 1.0);
    let sleeper = network.seats.pop().unwrap();
    fly(&mut network, 1, 20.0);
    network.seats.push(sleeper);
    fly(&mut network, 2, 2.0);
    assert_eq!(heard(&network, 1, |news| *news == News::Admitted), 2);
    assert_eq!((seen(&network, 0).len(), seen(&network, 1).len()), (1, 1));
}
