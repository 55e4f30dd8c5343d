//! Seeded damage to good input.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;

#[rustfmt::skip]
const NUMBERS: [&str; 18] = [
    "0", "-0", "1", "-1", "2", "0.5", "127", "-128", "65536", "1e6", "-1e6", "1e-300", "1e300", "-1e308",
    "4294967295", "18446744073709551615", "nan", "inf",
];
const MARKS: [&str; 22] = [
    "(", ")", "[", "]", "{", "}", "<", ">", "\"", "'", ",", ".", "/", "^", "-", "=", " ", "\n",
    "\0", "é", "−", "null",
];

/// The run of bytes of one sort that is at or after a random place.
fn run_of(bytes: &[u8], random: &mut Rng, is_in: fn(&u8) -> bool) -> Range<usize> {
    let from = random.usize(..=bytes.len());
    let within = bytes[from..].iter().position(is_in).map_or(bytes.len(), |at| from + at);
    let start = bytes[..within].iter().rposition(|byte| !is_in(byte)).map_or(0, |at| at + 1);
    start
        ..bytes[within..].iter().position(|byte| !is_in(byte)).map_or(bytes.len(), |at| within + at)
}

/// Most changes keep the syntax, so that they reach the code behind it.
pub fn mutate(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (line, item) = (|byte: &u8| *byte != b'\n', |byte: &u8| !b",[]{}".contains(byte));
    let mut bytes = seed.to_vec();
    for _ in 0..[1, 1, 2, 4][random.usize(..4)] {
        let sort = [word, line, item][random.usize(..3)];
        let (here, there) = (run_of(&bytes, random, sort), run_of(&bytes, random, sort));
        let at = random.usize(..=bytes.len());
        let with_separator = here.start..(here.end + 1).min(bytes.len());
        let (old, new): (_, Vec<u8>) = match random.u8(..16) {
            0..6 => (run_of(&bytes, random, number), random.choice(NUMBERS).unwrap().into()),
            6..9 => (here, bytes[there].into()),
            9 | 10 => (with_separator, Vec::new()),
            11 => (
                here.start..here.start,
                bytes[with_separator]
                    .iter()
                    .copied()
                    .take(500)
                    .collect::<Vec<_>>()
                    .repeat(random.usize(1..40)),
            ),
            12 => (at..at, random.choice(MARKS).unwrap().into()),
            13 => (at..bytes.len(), Vec::new()),
            14 => (
                at..(at + 8).min(bytes.len()),
                vec![[0, 0x7f, 0xff][random.usize(..3)]; 8.min(bytes.len() - at)],
            ),
            _ => (at..(at + 1).min(bytes.len()), vec![random.u8(..)]),
        };
        bytes.splice(old, new);
    }
    bytes
}

/// Gives `read` each seed, which it must accept, and then `rounds` damaged ones, which it may refuse
/// but must not panic at. `HARDPOINT_FUZZ=N` makes them other ones, and N times as many.
///
/// Each is given as a file called `name`, which stays in `target/tmp/fuzz` if the reader panics,
/// aborts or hangs.
pub fn fuzz<S>(
    name: &str,
    rounds: u64,
    seeds: &[S],
    damage: impl Fn(&S, Option<&mut Rng>) -> Vec<u8>,
    mut read: impl FnMut(&Path) -> anyhow::Result<()>,
) {
    let effort = env::var("HARDPOINT_FUZZ").map_or(1, |times| times.parse().unwrap());
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut attempt = |bytes| {
        // Writing over a file makes some file systems wait for the disk.
        _ = fs::remove_file(&path);
        fs::write(&path, bytes).unwrap();
        read(&path)
    };
    seeds.iter().for_each(|seed| attempt(damage(seed, None)).unwrap());
    let (mut random, mut refused) = (Rng::with_seed(effort), 0);
    for _ in 0..rounds * effort {
        let seed = &seeds[random.usize(..seeds.len())];
        if let Err(error) = attempt(damage(seed, Some(&mut random))) {
            // A plugin's panic stops at its boundary.
            assert!(!format!("{error:#}").contains("panic"), "{}: {error:#}", path.display());
            refused += 1;
        }
    }
    println!("{name}: {refused} of {} refused", rounds * effort);
    assert!(refused > 0, "no damage to {name} was noticed");
}

/// The damage that suits most formats.
pub fn anywhere(seed: &impl AsRef<[u8]>, random: Option<&mut Rng>) -> Vec<u8> {
    random.map_or_else(|| seed.as_ref().into(), |random| mutate(seed.as_ref(), random))
}
