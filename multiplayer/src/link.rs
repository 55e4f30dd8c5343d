//! One end of the link between a client and the server: it bundles items into sealed packets, and
//! sends one only when the line is idle, so that what goes is as fresh as it can be.

use serde::{Deserialize, Serialize};

use crate::crypto::{Cipher, MOST_BYTES, Opened, SEAL_BYTES, widen};
use crate::messages::Item;
use crate::motion::{Packed, milliseconds};
use crate::stream::Stream;

pub const KEEP_ALIVE_S: f64 = 0.3;
/// An acknowledgement waits so long for something to travel with.
const ACKNOWLEDGE_S: f64 = 0.04;
/// On a slow line, what comes next must not wait for longer behind a packet.
const LONGEST_PACKET_S: f64 = 0.14;
/// Below this rate, a packet's length makes a difference to when it arrives.
const SLOW_BYTES_PER_S: f64 = 50_000.0;
/// Room for an acknowledgement and for the longest state.
const LEAST_ROOM_BYTES: usize = 64;
/// A segment's kind, offset and length.
const SEGMENT_HEAD_BYTES: usize = 9;
/// A farewell is not waited for, so it is said several times.
const FAREWELLS: usize = 3;
/// A longer gap between calls is this computer's doing, and is not held against the other.
const ABSENCE_S: f64 = 1.0;

/// What carries a link's datagrams.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// It would take one now.
    pub ready: bool,
    /// The longest that it takes.
    pub datagram_bytes: usize,
    /// None where that is no limit.
    pub bytes_per_s: Option<f64>,
    /// What its framing adds to each.
    pub overhead_bytes: usize,
}

impl Line {
    /// One with no limit but a datagram's size.
    pub const FAST: Line =
        Line { ready: true, datagram_bytes: MOST_BYTES, bytes_per_s: None, overhead_bytes: 0 };

    pub(crate) fn is_slow(&self) -> bool {
        self.bytes_per_s.is_some_and(|rate| rate < SLOW_BYTES_PER_S)
    }
}

/// What has passed over a link. Bytes are those of datagrams, with no framing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// Datagrams.
    pub sent: u64,
    /// In them.
    pub sent_bytes: u64,
    /// Datagrams that were genuine.
    pub received: u64,
    /// In them.
    pub received_bytes: u64,
    /// Those that came after a later one.
    pub out_of_order: u64,
    /// Those that came twice.
    pub repeated: u64,
    /// Datagrams that were damaged, forged or nothing to do with the game.
    pub stray: u64,
    /// Each gives new keys.
    pub handshakes: u64,
    /// Between two genuine datagrams.
    pub longest_gap_s: f64,
}

impl Traffic {
    pub(crate) fn count_sent(&mut self, datagram: Vec<u8>) -> Vec<u8> {
        self.sent += 1;
        self.sent_bytes += datagram.len() as u64;
        datagram
    }
}

/// A bundle that is being filled.
pub struct Packet {
    items: Vec<u8>,
    room_bytes: usize,
}

impl Packet {
    /// Says whether it fitted.
    pub(crate) fn add(&mut self, item: &Item) -> bool {
        let mut bytes = [0; MOST_BYTES];
        let Ok(bytes) = postcard::to_slice(item, &mut bytes[..self.room_bytes]) else {
            return false;
        };
        self.items.extend_from_slice(bytes);
        self.room_bytes -= bytes.len();
        true
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}

/// Those up to the first that makes no sense.
pub(crate) fn items(mut bytes: &[u8]) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let item;
        (item, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(item)
    })
}

impl Packed {
    pub(crate) fn stamp(&self) -> [u8; 2] {
        (self.time_ms as u16).to_le_bytes()
    }

    /// One that came at about `game_s`.
    pub(crate) fn stamped(stamp: [u8; 2], bytes: &[u8], game_s: f64) -> Self {
        let time_ms = widen(u16::from_le_bytes(stamp), 16, milliseconds(game_s));
        Packed { time_ms, bytes: bytes.into() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Link {
    pub stream: Stream,
    #[serde(skip)]
    cipher: Option<Cipher>,
    pub traffic: Traffic,
    #[serde(skip)]
    heard_s: Option<f64>,
    /// How long the other end has been silent while this one listened.
    #[serde(skip)]
    pub silent_s: f64,
    #[serde(skip)]
    listened_s: f64,
    #[serde(skip)]
    pub sent_s: f64,
    /// When the line will have carried all that it has been given.
    #[serde(skip)]
    idle_s: f64,
}

impl Link {
    pub fn has_keys(&self) -> bool {
        self.cipher.is_some()
    }

    pub fn take_keys(&mut self, cipher: Cipher) {
        self.cipher = Some(cipher);
        self.traffic.handshakes += 1;
        (self.sent_s, self.idle_s, self.silent_s) = (f64::MIN, f64::MIN, 0.0);
        self.stream.send_again();
    }

    /// Counts the silence.
    pub fn listen(&mut self, now_s: f64) {
        let passed_s = now_s - std::mem::replace(&mut self.listened_s, now_s);
        self.silent_s += passed_s.clamp(0.0, ABSENCE_S);
    }

    pub fn open(&mut self, datagram: &[u8]) -> Opened {
        self.cipher.as_mut().map_or(Opened::Unreadable, |cipher| cipher.open(datagram))
    }

    /// Counts a packet and takes what is the stream's. The rest is the caller's, from its `items`.
    pub fn take(&mut self, now_s: f64, opened: Opened) -> Vec<u8> {
        let Opened::Fresh { items: bytes, in_order } = opened else {
            self.traffic.repeated += u64::from(matches!(opened, Opened::Repeat));
            self.traffic.stray += u64::from(matches!(opened, Opened::Unreadable));
            return Vec::new();
        };
        let traffic = &mut self.traffic;
        traffic.received += 1;
        traffic.received_bytes += (bytes.len() + SEAL_BYTES) as u64;
        traffic.out_of_order += u64::from(!in_order);
        let gap_s = now_s - self.heard_s.replace(now_s).unwrap_or(now_s);
        traffic.longest_gap_s = traffic.longest_gap_s.max(gap_s);
        (self.silent_s, self.listened_s) = (0.0, now_s);
        for item in items(&bytes) {
            match item {
                Item::Bytes(offset, bytes) => self.stream.receive(now_s, offset, bytes),
                Item::Received(offset) => self.stream.acknowledge(now_s, offset),
                _ => {}
            }
        }
        bytes
    }

    pub fn is_idle(&self, now_s: f64, line: Line) -> bool {
        line.ready && now_s >= self.idle_s
    }

    /// An empty packet of `most_bytes` or less, if one can go now.
    pub fn begin(&self, now_s: f64, line: Line, most_bytes: usize) -> Option<Packet> {
        let timely = line.bytes_per_s.map_or(MOST_BYTES, |rate| (rate * LONGEST_PACKET_S) as usize);
        let bytes = timely.min(most_bytes).max(SEAL_BYTES + LEAST_ROOM_BYTES);
        let room_bytes = bytes.min(line.datagram_bytes).min(MOST_BYTES).checked_sub(SEAL_BYTES)?;
        (self.has_keys() && self.is_idle(now_s, line))
            .then_some(Packet { items: Vec::new(), room_bytes })
    }

    /// Gives the stream half of the room, so that neither it nor the states can shut the other out.
    pub fn start_stream(&mut self, now_s: f64, packet: &mut Packet) {
        self.acknowledge(now_s - ACKNOWLEDGE_S, packet);
        self.add_segment(now_s, packet, packet.room_bytes / 2);
    }

    /// Gives the stream whatever room the states have left.
    pub fn end_stream(&mut self, now_s: f64, packet: &mut Packet) {
        if !packet.is_empty() {
            self.acknowledge(now_s, packet);
            self.add_segment(now_s, packet, packet.room_bytes);
        }
    }

    fn acknowledge(&mut self, owed_by_s: f64, packet: &mut Packet) {
        let received = Item::Received(self.stream.received());
        self.stream.owing_s.take_if(|since_s| *since_s <= owed_by_s && packet.add(&received));
    }

    fn add_segment(&mut self, now_s: f64, packet: &mut Packet, room_bytes: usize) {
        let room_bytes = room_bytes.saturating_sub(SEGMENT_HEAD_BYTES);
        if let Some((offset, bytes)) = self.stream.segment(now_s, room_bytes) {
            packet.add(&Item::Bytes(offset, &bytes));
        }
    }

    /// The datagram, unless it would say nothing and the last went under `keep_alive_s` ago.
    pub fn finish(
        &mut self,
        now_s: f64,
        line: Line,
        packet: Packet,
        keep_alive_s: f64,
    ) -> Option<Vec<u8>> {
        if packet.is_empty() && now_s < self.sent_s + keep_alive_s {
            return None;
        }
        let datagram = self.cipher.as_mut()?.seal(&packet.items);
        self.sent_s = now_s;
        Some(self.occupy(now_s, line, datagram))
    }

    /// Counts a datagram, and the time that it will take on the line.
    pub fn occupy(&mut self, now_s: f64, line: Line, datagram: Vec<u8>) -> Vec<u8> {
        let framed_bytes = (datagram.len() + line.overhead_bytes) as f64;
        self.idle_s = now_s + line.bytes_per_s.map_or(0.0, |rate| framed_bytes / rate);
        self.traffic.count_sent(datagram)
    }

    pub(crate) fn last_words(&mut self, item: &Item) -> Vec<Vec<u8>> {
        let items = postcard::to_stdvec(item).expect("an item is plain data");
        self.cipher.take().map_or(Vec::new(), |mut keys| vec![keys.seal(&items); FAREWELLS])
    }
}
