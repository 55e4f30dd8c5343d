//! A client's datagrams: shaking hands, and what goes into and comes out of its packets.

use super::{Client, Failure, News};
use crate::crypto::{self, Datagram, Handshake, MOST_BYTES, Rebuff};
use crate::link::{KEEP_ALIVE_S, Line, items};
use crate::messages::{Hello, Item, Request, Welcome};
use crate::motion::Packed;
use crate::stream::Stream;
use crate::{Parting, TIME_OUT_S, remember};

const HELLO_PERIOD_S: f64 = 0.25;
/// After this much silence it asks more often, so that a server that has restarted is soon found.
const WORRY_S: f64 = 0.5;
const WORRIED_PERIOD_S: f64 = 0.1;
const OUTBOX_PERIOD_S: f64 = 0.05;
/// On a slow line a ping goes alone, and so less often by this.
const SLOW_PING_DELAY_S: f64 = 0.5;
/// Only a rebuff of one of so many latest packets is believed.
const ECHOES: usize = 64;

/// A handshake that has not been answered. Any old keys stay in use until it is.
pub(super) struct Call {
    handshake: Handshake,
    hello: Vec<u8>,
    due_s: f64,
}

impl Client {
    /// Shakes hands afresh and keeps its place: call it when the way to the server has changed.
    pub fn call_again(&mut self) {
        let hello = Hello { token: self.token, application: self.application.clone() };
        let (handshake, hello) = Handshake::call(&self.code, &hello);
        self.call = Some(Call { handshake, hello, due_s: f64::MIN });
    }

    /// Takes a datagram from the server's direction, whatever it holds.
    pub fn receive(&mut self, now_s: f64, datagram: &[u8]) {
        let called = self.call.as_ref().map(|call| crypto::echo(&call.hello));
        match Datagram::of(datagram) {
            _ if self.failure.is_some() => {}
            Some(Datagram::Sealed) => self.take_packet(now_s, datagram),
            Some(Datagram::Welcome(message)) => self.take_welcome(message),
            Some(Datagram::Rebuff(Rebuff::Stranger, echo)) if self.echoes.contains(&echo) => {
                if called.is_none() {
                    self.call_again();
                }
            }
            // Anybody who saw the hello could say this, so it ends no game that has begun.
            Some(Datagram::Rebuff(why, echo))
                if called == Some(echo) && self.admitted.is_none() =>
            {
                self.failure = Some(match why {
                    Rebuff::WrongProtocol(protocol) => Failure::WrongProtocol(protocol),
                    _ => Failure::WrongCode,
                });
            }
            _ => self.link.traffic.stray += 1,
        }
    }

    fn take_welcome(&mut self, message: &[u8]) {
        let Some(welcome) = self.call.as_mut().and_then(|call| call.handshake.read(message)) else {
            self.link.traffic.stray += 1;
            return;
        };
        match welcome {
            Welcome::Refused(why) => self.failure = Some(Failure::Dismissed(why)),
            Welcome::New => self.start_afresh(),
            Welcome::Back => {}
        }
        self.echoes.clear();
        if let Some(cipher) = self.call.take().and_then(|call| call.handshake.finish()) {
            self.link.take_keys(cipher);
            self.own.send_all_again();
        }
    }

    /// The server knows nothing of this client, and so all that it had said is void.
    fn start_afresh(&mut self) {
        let me = self.admitted.take().map(|(me, _)| me.id);
        let gone = std::mem::take(&mut self.players).into_values().filter(|it| Some(it.id) != me);
        self.news.extend(gone.map(|player| News::Left(player, Parting::TimedOut)));
        // It may be another server, with another clock.
        self.clock = Default::default();
        self.outbox.retain(|request| matches!(request, Request::Say(..)));
        (self.link.stream, self.others, self.own) =
            (Stream::default(), Default::default(), Default::default());
        self.changed = true;
    }

    fn take_packet(&mut self, now_s: f64, datagram: &[u8]) {
        let opened = self.link.open(datagram);
        let bytes = self.link.take(now_s, opened);
        let was_set = self.clock.is_set();
        while let Some(notice) = self.link.stream.pop().transpose() {
            let Ok(notice) = notice else {
                self.failure = Some(Failure::Garbled);
                return;
            };
            self.heed(now_s, notice);
        }
        for item in items(&bytes) {
            match item {
                Item::Theirs(id, stamp, bytes) if self.clock.is_set() => {
                    let game_s = now_s + self.clock.offset_s;
                    let packed = Packed::stamped(stamp, bytes, game_s);
                    if let Some(state) =
                        self.setting().and_then(|it| packed.unpack(it.origin_ecef_m))
                    {
                        self.others.update(game_s, id, state);
                    }
                }
                Item::Pong { number, heard_ms, held_ms } => {
                    let heard_s = heard_ms as f64 * 1e-3;
                    self.clock.pong(now_s, number, heard_s, heard_s + f64::from(held_ms) * 1e-3);
                }
                Item::Farewell(why) => self.failure = Some(Failure::Dismissed(why)),
                _ => {}
            }
        }
        self.changed |= self.clock.is_set() != was_set;
    }

    /// The next datagram for the server, if one should go now. Call it every tick, until it has none.
    pub fn send(&mut self, now_s: f64, line: Line) -> Option<Vec<u8>> {
        self.link.listen(now_s);
        self.clock.slew(now_s);
        if self.link.silent_s > TIME_OUT_S {
            let heard = self.link.traffic.received > 0;
            self.failure.get_or_insert(if heard { Failure::Vanished } else { Failure::NoAnswer });
        }
        if self.failure.is_some() || !self.link.is_idle(now_s, line) {
            return None;
        }
        if !self.link.has_keys() && self.call.is_none() {
            self.call_again();
        }
        if let Some(call) = self.call.as_mut().filter(|call| now_s >= call.due_s) {
            call.due_s = now_s + HELLO_PERIOD_S;
            return Some(self.link.occupy(now_s, line, call.hello.clone()));
        }
        // On a slow line, packets under the old keys would only hold the handshake up.
        let datagram =
            if self.call.is_some() && line.is_slow() { None } else { self.packet(now_s, line) }?;
        remember(&mut self.echoes, crypto::echo(&datagram), ECHOES);
        Some(datagram)
    }

    fn packet(&mut self, now_s: f64, line: Line) -> Option<Vec<u8>> {
        let mut packet = self.link.begin(now_s, line, MOST_BYTES)?;
        let overdue_s = self.clock.overdue_s(now_s);
        // A ping and its answer must take equally long, which on a slow line means going alone.
        let delay_s = if self.clock.is_set() { SLOW_PING_DELAY_S } else { 0.0 };
        if line.is_slow() && overdue_s >= delay_s {
            packet.add(&Item::Ping(self.clock.ping(now_s)));
            return self.link.finish(now_s, line, packet, 0.0);
        }
        if self.admitted.is_some()
            && !self.outbox.is_empty()
            && now_s >= self.posted_s + OUTBOX_PERIOD_S
        {
            self.outbox.drain(..).for_each(|request| self.link.stream.push(&request));
            self.posted_s = now_s;
        }
        self.link.start_stream(now_s, &mut packet);
        if let Some(setting) = self.admitted.as_ref().map(|(_, setting)| setting) {
            self.own.fill(&mut packet, setting.origin_ecef_m);
        }
        self.link.end_stream(now_s, &mut packet);
        let keep_alive_s =
            if self.link.silent_s > WORRY_S { WORRIED_PERIOD_S } else { KEEP_ALIVE_S };
        let is_going = !packet.is_empty() || now_s >= self.link.sent_s + keep_alive_s;
        if !line.is_slow() && overdue_s >= 0.0 && (is_going || !self.clock.is_set()) {
            packet.add(&Item::Ping(self.clock.ping(now_s)));
        }
        self.link.finish(now_s, line, packet, keep_alive_s)
    }
}
