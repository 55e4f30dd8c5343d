//! SLIP framing (RFC 1055). Each frame ends in the CRC-16 of PPP and X.25, low byte first.

use crc::{CRC_16_IBM_SDLC, Crc};

pub const DATAGRAM_BYTES: usize = 1200;
const CHECK_BYTES: usize = 2;
/// The checksum, and an END on each side.
pub const OVERHEAD_BYTES: usize = CHECK_BYTES + 2;

const END: u8 = 0xC0;
const ESC: u8 = 0xDB;
const ESC_END: u8 = 0xDC;
const ESC_ESC: u8 = 0xDD;
static CHECK: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_SDLC);

/// A datagram as it goes on the line. The first END closes whatever noise came before.
pub fn frame(datagram: &[u8]) -> Vec<u8> {
    let mut frame = Vec::with_capacity(datagram.len() + 2 * OVERHEAD_BYTES);
    frame.push(END);
    for &byte in datagram.iter().chain(&CHECK.checksum(datagram).to_le_bytes()) {
        match byte {
            END => frame.extend([ESC, ESC_END]),
            ESC => frame.extend([ESC, ESC_ESC]),
            _ => frame.push(byte),
        }
    }
    frame.push(END);
    frame
}

/// Finds datagrams in a stream of bytes. It never holds more than one frame.
#[derive(Default)]
pub struct Decoder {
    frame: Vec<u8>,
    escaped: bool,
    /// The frame is too long or wrongly escaped, and is skipped up to the next END.
    spoilt: bool,
}

impl Decoder {
    /// Takes the next bytes, and says how many damaged frames they ended.
    pub fn feed(&mut self, bytes: &[u8], mut deliver: impl FnMut(&[u8])) -> u64 {
        let mut damaged = 0;
        for &byte in bytes {
            match (std::mem::take(&mut self.escaped), byte) {
                (escaped, END) => {
                    let spoilt = std::mem::take(&mut self.spoilt) || escaped;
                    match checked(&self.frame).filter(|_| !spoilt) {
                        Some(datagram) => deliver(datagram),
                        None => damaged += u64::from(spoilt || !self.frame.is_empty()),
                    }
                    self.frame.clear();
                }
                (false, ESC) => self.escaped = true,
                (false, _) => self.keep(byte),
                (true, ESC_END) => self.keep(END),
                (true, ESC_ESC) => self.keep(ESC),
                (true, _) => self.spoilt = true,
            }
        }
        damaged
    }

    fn keep(&mut self, byte: u8) {
        if self.frame.len() < DATAGRAM_BYTES + CHECK_BYTES {
            self.frame.push(byte);
        } else {
            self.spoilt = true;
        }
    }
}

/// Two zeros, as a break on the line gives, would pass for an empty datagram, so there is none.
fn checked(frame: &[u8]) -> Option<&[u8]> {
    let (datagram, check) = frame.split_last_chunk::<CHECK_BYTES>()?;
    (!datagram.is_empty() && CHECK.checksum(datagram).to_le_bytes() == *check).then_some(datagram)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Up to `most` bytes, among which the special ones are as common as this run makes them.
    fn bytes(rng: &mut Rng, most: usize) -> Vec<u8> {
        let special = rng.f64().powi(4);
        let length = rng.usize(1..=most);
        let mut byte = || match rng.f64() < special {
            true => [END, ESC, ESC_END, ESC_ESC][rng.usize(..4)],
            false => rng.u8(..),
        };
        (0..length).map(|_| byte()).collect()
    }

    #[test]
    fn frames_are_those_of_the_rfc_with_the_standard_checksum() {
        assert!(frame(&[0x01, 0xC0, 0xDB]).starts_with(&[0xC0, 0x01, 0xDB, 0xDC, 0xDB, 0xDD]));
        assert_eq!(frame(b"123456789"), b"\xC0123456789\x6E\x90\xC0");
    }

    #[test]
    fn after_any_noise_the_next_frame_arrives_and_memory_stays_bounded() {
        let (mut rng, mut decoder) = (Rng::with_seed(1055), Decoder::default());
        let mut damaged = 0;
        for _ in 0..3_000 {
            let noise = match rng.u8(..3) {
                0 => bytes(&mut rng, 4_000),
                1 => vec![rng.u8(..); rng.usize(..4_000)],
                _ => {
                    let mut cut = frame(&bytes(&mut rng, 3_000));
                    cut.truncate(rng.usize(..cut.len()));
                    cut
                }
            };
            let datagram = bytes(&mut rng, DATAGRAM_BYTES);
            let mut last = Vec::new();
            for piece in [noise, frame(&datagram)].concat().chunks(rng.usize(1..300)) {
                damaged += decoder.feed(piece, |found| last = found.to_vec());
            }
            assert_eq!(last, datagram);
            assert!(decoder.frame.capacity() <= 2 * (DATAGRAM_BYTES + CHECK_BYTES));
        }
        assert!(damaged > 2_000, "{damaged}");
    }

    #[test]
    fn a_frame_with_any_one_bit_flipped_is_dropped_and_counted() {
        let whole = frame(b"\x01\xC0 fox two \xDB");
        for bit in 0..whole.len() * 8 {
            let mut line = whole.clone();
            line[bit / 8] ^= 1 << (bit % 8);
            line.push(END);
            assert!(Decoder::default().feed(&line, |found| panic!("bit {bit}: {found:?}")) > 0);
        }
    }

    #[test]
    fn the_largest_datagram_passes_and_a_longer_one_does_not() {
        for (length, damaged) in [(DATAGRAM_BYTES, 0), (DATAGRAM_BYTES + 1, 1), (0, 1)] {
            assert_eq!(Decoder::default().feed(&frame(&vec![END; length]), |_| {}), damaged);
        }
    }
}
