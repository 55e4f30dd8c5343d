//! The ways in which a game ends for a client, and the words for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Farewell, PROTOCOL, TIME_OUT_S};

/// Why a client is not, or no longer, in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// The server has another code.
    WrongCode,
    /// The server speaks this protocol.
    WrongProtocol(u8),
    /// No server has been heard from.
    NoAnswer,
    /// The server has fallen silent.
    Vanished,
    /// The server has sent something that is no message.
    Garbled,
    /// The server has said so.
    Dismissed(Farewell),
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Failure::WrongCode => out.write_str(
                "the join code is wrong: the server has another; ask its host for the invite",
            ),
            Failure::WrongProtocol(theirs) => write!(
                out,
                "the server is another version of hardpoint: it speaks net protocol {theirs} and \
                 this speaks {PROTOCOL}, so {} must update",
                if theirs > PROTOCOL { "you" } else { "its host" }
            ),
            Failure::NoAnswer => write!(
                out,
                "no server answered in {TIME_OUT_S} s: check that it runs, and its address and \
                 forwarded port, or its cable and baud rate"
            ),
            Failure::Vanished => {
                write!(out, "the server has vanished: nothing has come from it for {TIME_OUT_S} s")
            }
            Failure::Garbled => out.write_str("the server sent a message that makes no sense"),
            Failure::Dismissed(why) => out.write_str(match why {
                Farewell::Full => "the game is full",
                Farewell::Kicked => "the host has kicked you from the game",
                Farewell::Stopped => "the host has stopped the server",
                Farewell::TooSlow => "your link is too slow for a game of this size",
                Farewell::Garbled => "the server could not understand this program",
            }),
        }
    }
}

impl std::error::Error for Failure {}
