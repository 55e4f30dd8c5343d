//! A hit lands once, wherever the victim's game process dies.

use std::net::UdpSocket;

use hardpoint::net::{Choices, Net, NetOptions, now_s};
use hardpoint_multiplayer::{
    Application, Audience, Blow, Class, Client, Description, Invite, Line, State, ThingId, Token,
};

use crate::common::wait_until;
use crate::station::Station;

/// A guest that is only a session and a socket.
struct Shooter {
    client: Client,
    socket: UdpSocket,
}

impl Shooter {
    fn join(host: &Net) -> Self {
        let Invite { code, address } = host.invite().unwrap().parse().unwrap();
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(address.unwrap()).unwrap();
        socket.set_nonblocking(true).unwrap();
        Shooter { client: Client::new(code, Token::random(), Application::default()), socket }
    }

    fn talk(&mut self) {
        let mut datagram = [0; 1200];
        while let Ok(length) = self.socket.recv(&mut datagram) {
            self.client.receive(now_s(), &datagram[..length]);
        }
        while let Some(datagram) = self.client.send(now_s(), Line::FAST) {
            _ = self.socket.send(&datagram);
        }
    }

    /// Fires three rounds, of a hit point each, from right beside the first thing that it sees.
    fn shoot(&mut self) -> Option<()> {
        let (victim, body) = self.client.others(now_s()).next().map(|it| (it.id, it.state.body))?;
        let aircraft = Description { class: Class::Player, health: 1.0, ..Description::default() };
        self.client.show(0, &aircraft, State { time_s: now_s(), body, ..State::default() });
        let by = Some(ThingId { owner: self.client.me()?.id, serial: 0 });
        self.client.claim(Blow { victim, by, cause: 7, hits: 3, damage_hp: 3.0 });
        Some(())
    }
}

fn health(station: &Station) -> f64 {
    station.engine.value("state/health")
}

#[test]
fn hits_that_landed_just_before_a_crash_do_not_land_again() {
    let mut station = Station::new(&[]);
    let (ports, run) = (vec!["udp:127.0.0.1:0".into()], station.run_folder());
    let options = NetOptions { ports, ..NetOptions::default() };
    let mut net = Net::open(&mut station.engine, &options, Choices::default(), &run).unwrap();
    let mut shooter = Shooter::join(&net);
    // What a turn makes is sent at the start of the next, so a crash can come in between.
    let turn = |net: &mut Net, station: &mut Station, shooter: &mut Shooter| {
        net.flush(&mut station.engine).unwrap();
        shooter.talk();
        station.engine.poll().unwrap();
        net.listen(&mut station.engine).unwrap();
        net.speak(&mut station.engine).unwrap();
    };
    wait_until("the guest sees the host", || {
        turn(&mut net, &mut station, &mut shooter);
        shooter.shoot()
    });
    wait_until("the hits land", || {
        turn(&mut net, &mut station, &mut shooter);
        (health(&station) < 1.0).then_some(())
    });

    let mut station = station.restart();
    let mut net = Net::resume(&mut station.engine, &run).unwrap().unwrap();
    shooter.client.say(Audience::All, "after the hits");
    wait_until("all that the guest has said has come", || {
        turn(&mut net, &mut station, &mut shooter);
        station.engine.take_events().into_iter().find(|event| event.kind == "chat")
    });
    assert!((health(&station) - 0.7).abs() < 1e-4, "{}", health(&station));
}
