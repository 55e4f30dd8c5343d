//! Messages that arrive once each and in order, as a stream of bytes that rides along in whatever
//! packets are sent. It costs nothing while idle, and fits any room that a packet has left.

use std::collections::VecDeque;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Sent and not yet acknowledged.
const IN_FLIGHT_BYTES: usize = 4096;
/// Received and not yet read. No message is longer.
const HELD_BYTES: usize = 2 * IN_FLIGHT_BYTES;
const LONGEST_TRIP_S: f64 = 1.0;
/// Until one has been timed.
const USUAL_TRIP_S: f64 = 0.2;
/// Bytes go again after one and a half round trips, and this much for a delayed acknowledgement.
const SPARE_S: f64 = 0.1;

/// The other end has sent something that is no message.
#[derive(Debug, PartialEq)]
pub struct Garbled;

#[derive(Default, Serialize, Deserialize)]
pub struct Stream {
    /// All before this has been acknowledged.
    acknowledged: u64,
    unacknowledged: VecDeque<u8>,
    /// How much of that has gone since it was last sent again.
    #[serde(skip)]
    sent: usize,
    /// Since when an acknowledgement has been awaited.
    #[serde(skip)]
    waiting_s: f64,
    /// An offset, and when it was first sent.
    #[serde(skip)]
    timed: Option<(u64, f64)>,
    #[serde(skip)]
    round_trip_s: Option<f64>,
    /// All before this has come.
    received: u64,
    unread: Vec<u8>,
    /// What has come after a gap, from `received` on.
    #[serde(skip)]
    early: VecDeque<Option<u8>>,
    /// Since when the other end has been owed an acknowledgement.
    #[serde(skip)]
    pub owing_s: Option<f64>,
    /// It must be saved before its next packet goes.
    #[serde(skip)]
    pub changed: bool,
}

impl Stream {
    pub fn push(&mut self, message: &impl Serialize) {
        let framed = postcard::to_stdvec(message).and_then(|bytes| postcard::to_stdvec(&bytes));
        self.unacknowledged.extend(framed.expect("a message is plain data"));
        self.changed = true;
    }

    pub fn pop<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Garbled> {
        let Ok((message, rest)) = postcard::take_from_bytes::<&[u8]>(&self.unread) else {
            return if self.unread.len() < HELD_BYTES { Ok(None) } else { Err(Garbled) };
        };
        let message = postcard::from_bytes(message).map_err(|_| Garbled)?;
        self.unread.drain(..self.unread.len() - rest.len());
        self.changed = true;
        Ok(Some(message))
    }

    pub fn backlog_bytes(&self) -> usize {
        self.unacknowledged.len()
    }

    pub fn received(&self) -> u64 {
        self.received
    }

    /// All that is unacknowledged goes again at once.
    pub fn send_again(&mut self) {
        self.sent = 0;
    }

    /// The next bytes to send, with their offset.
    pub fn segment(&mut self, now_s: f64, room_bytes: usize) -> Option<(u64, Vec<u8>)> {
        if now_s > self.waiting_s + 1.5 * self.round_trip_s.unwrap_or(USUAL_TRIP_S) + SPARE_S {
            self.send_again();
        }
        let (start, all) = (self.sent, self.unacknowledged.len());
        let end = all.min(IN_FLIGHT_BYTES).min(start + room_bytes);
        if end <= start {
            return None;
        }
        if start == 0 {
            self.waiting_s = now_s;
        }
        self.sent = end;
        self.timed.get_or_insert((self.acknowledged + end as u64, now_s));
        Some((
            self.acknowledged + start as u64,
            self.unacknowledged.range(start..end).copied().collect(),
        ))
    }

    pub fn acknowledge(&mut self, now_s: f64, offset: u64) {
        let count = offset.saturating_sub(self.acknowledged);
        if count == 0 || count > self.unacknowledged.len() as u64 {
            return;
        }
        self.unacknowledged.drain(..count as usize);
        self.sent = self.sent.saturating_sub(count as usize);
        (self.acknowledged, self.waiting_s) = (offset, now_s);
        if let Some((_, sent_s)) = self.timed.take_if(|(timed, _)| *timed <= offset) {
            // A long trip is more often a lost packet than a slower link.
            let trip_s = (now_s - sent_s).min(LONGEST_TRIP_S);
            let before_s = self.round_trip_s.unwrap_or(trip_s);
            let weight = if trip_s < before_s { 0.5 } else { 0.1 };
            self.round_trip_s = Some(before_s + weight * (trip_s - before_s));
        }
    }

    pub fn receive(&mut self, now_s: f64, offset: u64, bytes: &[u8]) {
        self.owing_s.get_or_insert(now_s);
        let room = HELD_BYTES.saturating_sub(self.unread.len()) as u64;
        for (index, &byte) in (0..).zip(bytes) {
            let ahead = offset.saturating_add(index).checked_sub(self.received);
            if let Some(ahead) = ahead.filter(|&ahead| ahead < room).map(|ahead| ahead as usize) {
                self.early.resize(self.early.len().max(ahead + 1), None);
                self.early[ahead] = Some(byte);
            }
        }
        while let Some(byte) = self.early.pop_front_if(|byte| byte.is_some()) {
            self.unread.extend(byte);
            self.received += 1;
            self.changed = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_in_any_order_and_number_give_each_message_once() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut from, mut to) = (Stream::default(), Stream::default());
        let sent: Vec<_> = (0..300).map(|length| "x".repeat(length)).collect();
        sent.iter().for_each(|message| from.push(message));
        let (mut flying, mut got, mut now_s) = (Vec::new(), Vec::<String>::new(), 0.0);
        while from.backlog_bytes() > 0 {
            now_s += 0.01;
            flying.extend(from.segment(now_s, random.usize(1..400)));
            random.shuffle(&mut flying);
            if let Some((offset, bytes)) = flying.last().filter(|_| random.bool()) {
                to.receive(now_s, *offset, bytes);
                from.acknowledge(now_s, to.received());
            }
            flying.truncate(random.usize(0..8));
            got.extend(std::iter::from_fn(|| to.pop::<String>().unwrap()));
        }
        assert_eq!(got, sent);
    }

    #[test]
    fn a_message_that_never_ends_is_refused_and_holds_no_more_than_the_window() {
        let mut stream = Stream::default();
        stream.receive(0.0, u64::MAX - 1, &[1; 9]);
        stream.receive(0.0, 0, &[0xff, 0xff, 0x7f]);
        stream.receive(0.0, 3, &[0; 4 * HELD_BYTES]);
        assert_eq!(stream.unread.len() + stream.early.len(), HELD_BYTES);
        assert_eq!(stream.pop::<String>(), Err(Garbled));
    }
}
