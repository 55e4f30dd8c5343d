//! The secrets: the join code that players share, and the token by which one is known again.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Crockford's base 32, which has no letters that are taken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 100 bits. Whoever overhears a handshake can try codes against it as fast as they like.
const SYMBOLS: usize = 20;

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    bytes
}

/// What keys a game. Only [`Code::reveal`] shows it, so it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code(pub(crate) [u8; SYMBOLS]);

impl Code {
    /// From the system's random numbers.
    pub fn random() -> Self {
        Code(random().map(|byte| ALPHABET[usize::from(byte % 32)]))
    }

    /// As it is given to players.
    pub fn reveal(&self) -> String {
        self.0.chunks(5).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-")
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Code(..)")
    }
}

impl FromStr for Code {
    type Err = String;

    /// In either case, with or without its dashes. An error never repeats the text.
    fn from_str(text: &str) -> Result<Self, String> {
        let symbols = text.chars().filter(|it| it.is_alphanumeric()).map(|it| {
            let symbol = match it.to_ascii_uppercase() {
                'O' => b'0',
                'I' | 'L' => b'1',
                other => other.try_into().ok()?,
            };
            ALPHABET.contains(&symbol).then_some(symbol)
        });
        let symbols: Vec<_> = symbols
            .collect::<Option<_>>()
            .ok_or("the join code is wrong: it has a letter that no code has")?;
        symbols.as_slice().try_into().map(Code).map_err(|_| {
            let count = symbols.len();
            format!("the join code is wrong: it has {count} letters and digits, and not {SYMBOLS}")
        })
    }
}

/// A code, and perhaps where its server is: `CODE` or `CODE@HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// Of the game.
    pub code: Code,
    /// `HOST:PORT`, over UDP.
    pub address: Option<String>,
}

impl Invite {
    /// As it is given to players.
    pub fn reveal(&self) -> String {
        let at = self.address.as_ref().map(|address| format!("@{address}"));
        self.code.reveal() + &at.unwrap_or_default()
    }
}

impl FromStr for Invite {
    type Err = String;

    /// Quotes, brackets and a full stop come along when it is copied from a message, and the word
    /// before it when it is copied from a terminal.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim_matches(|it: char| !it.is_alphanumeric());
        let text = text.strip_prefix("Invite:").unwrap_or(text);
        let (code, address) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
        Ok(Invite { code: code.parse()?, address: address.map(|it| it.trim().into()) })
    }
}

/// What a client makes up for itself, and shows in each handshake to be given its own place back.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token([u8; 12]);

impl Token {
    /// From the system's random numbers.
    pub fn random() -> Self {
        Token(random())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_is_read_however_it_was_copied_or_retyped() {
        let invite: Invite = "01ABC-DEFGH-JKMNP-QRSTV@[::1]:7878".parse().unwrap();
        assert_eq!(invite.reveal(), "01ABC-DEFGH-JKMNP-QRSTV@[::1]:7878");
        for typed in [
            "\u{feff}“olabc defgh jkmnp qrstv@[::1]:7878”.\r\n",
            "OIABCDEFGHJKMNPQRSTV @ [::1]:7878",
            "Invite: 01ABC-DEFGH-JKMNP-QRSTV@[::1]:7878",
        ] {
            assert_eq!(typed.parse(), Ok(invite.clone()));
        }
    }

    #[test]
    fn a_code_shows_in_no_error_and_no_debug_text() {
        let code = Code::random();
        assert_ne!(code, Code::random());
        let group = &code.reveal()[..5];
        assert!(!format!("{:?}", Invite { code: code.clone(), address: None }).contains(group));
        let error = code.reveal()[..22].parse::<Code>().unwrap_err();
        assert!(error.contains("19 letters") && !error.contains(group), "{error}");
    }
}
