//! The four kinds of datagram, and their keys.
//!
//! | First byte | Is | Then |
//! |---|---|---|
//! | 0 to 127 | sealed | the rest of a 15-bit counter, the items, a 16-byte tag |
//! | `HELLO` | a client's half of the handshake | `hp`, the protocol, Noise's first message |
//! | `WELCOME` | the server's half | Noise's second message |
//! | `REBUFF` | the answer to whoever has no key | why, the protocol, the last 8 bytes that were sent |
//!
//! A hello's first four bytes and a rebuff are the same in every protocol.

use serde::Serialize;
use serde::de::DeserializeOwned;
use snow::params::HashChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{Builder, HandshakeState, StatelessTransportState};

use crate::{Code, PROTOCOL};

const NOISE: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
const HELLO: [u8; 3] = *b"\x80hp";
const WELCOME: u8 = 0x81;
const REBUFF: u8 = 0x82;
const TAG_BYTES: usize = 16;
const COUNTER_BITS: u32 = 15;
/// What sealing adds.
pub const SEAL_BYTES: usize = 2 + TAG_BYTES;
/// No longer datagram is looked at.
pub const MOST_BYTES: usize = 1200;

/// The end of a datagram, which only its sender and those who saw it know.
pub type Echo = [u8; 8];

pub fn echo(datagram: &[u8]) -> Echo {
    datagram.last_chunk().copied().unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rebuff {
    /// The server has no key for this sender, who should shake hands.
    Stranger,
    WrongCode,
    /// The server speaks this protocol.
    WrongProtocol(u8),
}

impl Rebuff {
    /// Shorter than any datagram that it answers.
    pub fn datagram(self, answering: &[u8]) -> Vec<u8> {
        let (why, protocol) = match self {
            Rebuff::Stranger => (0, PROTOCOL),
            Rebuff::WrongCode => (1, PROTOCOL),
            Rebuff::WrongProtocol(protocol) => (2, protocol),
        };
        [&[REBUFF, why, protocol][..], &echo(answering)].concat()
    }
}

pub enum Datagram<'a> {
    Sealed,
    Hello { protocol: u8, message: &'a [u8] },
    Welcome(&'a [u8]),
    Rebuff(Rebuff, Echo),
}

impl<'a> Datagram<'a> {
    pub fn of(bytes: &'a [u8]) -> Option<Self> {
        if let [REBUFF, why, protocol, ref echo @ ..] = *bytes {
            let whys = [Rebuff::Stranger, Rebuff::WrongCode, Rebuff::WrongProtocol(protocol)];
            return Some(Datagram::Rebuff(*whys.get(usize::from(why))?, echo.try_into().ok()?));
        }
        match bytes {
            _ if !(SEAL_BYTES..=MOST_BYTES).contains(&bytes.len()) => None,
            [0..=0x7f, ..] => Some(Datagram::Sealed),
            [WELCOME, message @ ..] => Some(Datagram::Welcome(message)),
            _ => {
                let (&protocol, message) = bytes.strip_prefix(&HELLO)?.split_first()?;
                Some(Datagram::Hello { protocol, message })
            }
        }
    }
}

/// What a hello begins with. Both sides mix it into their keys.
fn hello_head() -> Vec<u8> {
    [&HELLO[..], &[PROTOCOL]].concat()
}

/// One side of a handshake. Each gives keys that have never been used.
pub struct Handshake(HandshakeState);

impl Handshake {
    fn new(code: &Code, side: fn(Builder) -> Result<HandshakeState, snow::Error>) -> Self {
        let mut hash = DefaultResolver.resolve_hash(&HashChoice::Blake2s).expect("it is built in");
        let mut key = [0; 32];
        hash.input(&code.0);
        hash.result(&mut key);
        let head = hello_head();
        let build = || side(Builder::new(NOISE.parse()?).psk(0, &key)?.prologue(&head)?);
        Handshake(build().expect("the pattern's parts are built in"))
    }

    fn write(&mut self, head: &[u8], payload: &impl Serialize) -> Option<Vec<u8>> {
        let mut message = [0; MOST_BYTES];
        let length =
            self.0.write_message(&postcard::to_stdvec(payload).ok()?, &mut message).ok()?;
        Some([head, &message[..length]].concat())
    }

    /// A message that fails leaves the handshake as it was.
    pub fn read<T: DeserializeOwned>(&mut self, message: &[u8]) -> Option<T> {
        let mut payload = [0; MOST_BYTES];
        let length = self.0.read_message(message, &mut payload).ok()?;
        postcard::from_bytes(&payload[..length]).ok()
    }

    /// The client's side, and its hello.
    pub fn call(code: &Code, payload: &impl Serialize) -> (Self, Vec<u8>) {
        let mut handshake = Handshake::new(code, |side| side.build_initiator());
        let hello = handshake.write(&hello_head(), payload);
        (handshake, hello.expect("a hello is short"))
    }

    /// The server's side, and what the hello says, if its sender has the code.
    pub fn hear<T: DeserializeOwned>(code: &Code, message: &[u8]) -> Option<(Self, T)> {
        let mut handshake = Handshake::new(code, |side| side.build_responder());
        handshake.read(message).map(|payload| (handshake, payload))
    }

    /// The server's keys, and its welcome.
    pub fn answer(mut self, payload: &impl Serialize) -> Option<(Cipher, Vec<u8>)> {
        let welcome = self.write(&[WELCOME], payload)?;
        Some((self.finish()?, welcome))
    }

    pub fn finish(self) -> Option<Cipher> {
        let keys = self.0.into_stateless_transport_mode().ok()?;
        Some(Cipher { keys, sent: 0, newest: 0, seen: 0 })
    }
}

pub enum Opened {
    Fresh {
        items: Vec<u8>,
        in_order: bool,
    },
    /// It has been seen before, or is too old to tell.
    Repeat,
    Unreadable,
}

/// The keys of one handshake. It is never saved, since going back would use a nonce twice.
pub struct Cipher {
    keys: StatelessTransportState,
    sent: u64,
    newest: u64,
    /// Bit n is the packet n before the newest.
    seen: u128,
}

impl Cipher {
    pub fn seal(&mut self, items: &[u8]) -> Vec<u8> {
        let mut datagram = vec![0; SEAL_BYTES + items.len()];
        datagram[..2].copy_from_slice(&((self.sent % (1 << COUNTER_BITS)) as u16).to_be_bytes());
        self.keys.write_message(self.sent, items, &mut datagram[2..]).expect("there is room");
        self.sent += 1;
        datagram
    }

    pub fn open(&mut self, datagram: &[u8]) -> Opened {
        let Some((counter, sealed)) = datagram.split_first_chunk() else {
            return Opened::Unreadable;
        };
        let nonce = widen(u16::from_be_bytes(*counter), COUNTER_BITS, self.newest as i64) as u64;
        let mut items = vec![0; sealed.len()];
        let Ok(length) = self.keys.read_message(nonce, sealed, &mut items) else {
            return Opened::Unreadable;
        };
        items.truncate(length);
        if nonce > self.newest {
            self.seen = self.seen.unbounded_shl((nonce - self.newest) as u32);
            self.newest = nonce;
        }
        let bit = 1u128.unbounded_shl((self.newest - nonce) as u32);
        if bit & !self.seen == 0 {
            return Opened::Repeat;
        }
        self.seen |= bit;
        Opened::Fresh { items, in_order: nonce == self.newest }
    }
}

/// The number nearest to `near` that has these low bits.
pub fn widen(low: u16, bits: u32, near: i64) -> i64 {
    let unused = i64::BITS - bits;
    near.wrapping_add((i64::from(low).wrapping_sub(near) << unused) >> unused)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_opens_once_and_only_unchanged_however_far_the_counter_has_run() {
        let code = Code::random();
        let (mut caller, hello) = Handshake::call(&code, &7u8);
        assert!(Handshake::hear::<u8>(&Code::random(), &hello[4..]).is_none());
        let (listener, said) = Handshake::hear::<u8>(&code, &hello[4..]).unwrap();
        let (mut server, welcome) = listener.answer(&(said + 1)).unwrap();
        assert_eq!(caller.read::<u8>(&[0; 60]), None);
        assert_eq!(caller.read::<u8>(&welcome[1..]), Some(8));
        let mut client = caller.finish().unwrap();
        for _ in 0..100 {
            client.sent += 1000;
            let [early, mut late] = [b"one", b"two"].map(|items| client.seal(items));
            assert!(matches!(server.open(&late), Opened::Fresh { in_order: true, .. }));
            assert!(
                matches!(server.open(&early), Opened::Fresh { items, in_order: false } if items == b"one")
            );
            assert!(matches!(server.open(&early), Opened::Repeat));
            late[3] ^= 1;
            assert!(matches!(server.open(&late), Opened::Unreadable));
        }
    }
}
