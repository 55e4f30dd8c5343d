//! The net session. It does no I/O and reads no clock: datagrams and times are handed in and out,
//! so a [simulated network](sim) drives it exactly as real ports do.
//!
//! Every computer that has a world runs a [`Client`], which shows the others the things that it
//! owns and mirrors theirs. One also runs the [`Server`], which admits players, keeps the scores
//! and relays. That computer's own client, the [`KEEPER`], owns the opponents and the targets.
//!
//! Both can be serialised, without their keys. One that is read back shakes hands afresh and takes
//! its streams up where they were, so whenever it says that it has changed it must be saved before
//! the datagrams that it has made are sent.

#![warn(missing_docs)]

mod bits;
mod client;
mod clock;
mod code;
mod crypto;
mod link;
mod messages;
mod motion;
mod rate;
mod server;
pub mod sim;
mod stream;
pub mod text;

pub use client::{Client, Failure, News, Other};
pub use code::{Code, Invite, Token};
pub use link::{Line, Traffic};
pub use messages::{
    Application, Audience, Blow, Chat, Class, Description, Farewell, Harm, KEEPER, Kill, Parting,
    Player, PlayerId, Score, Setting, ThingId,
};
pub use motion::State;
pub use server::{Carrier, MOST_PLAYERS, Server};

/// Programs that differ in this cannot play together.
pub const PROTOCOL: u8 = 1;
/// A player or a server that has been silent for so long has gone.
pub const TIME_OUT_S: f64 = 8.0;

/// Adds to the back of a list that keeps only its latest `most`.
fn remember<T>(list: &mut std::collections::VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}
