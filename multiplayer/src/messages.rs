//! What is said. A client names only its own things when it moves, harms or removes one, so it has
//! no way to speak for another's.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::motion::Packed;
use crate::{Token, text};

/// A player's place in a game. It is given to another once the player has gone.
pub type PlayerId = u16;
/// The client on the server's own computer.
pub const KEEPER: PlayerId = 0;

/// A thing, on every computer. An aircraft that starts afresh or is swapped is another thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThingId {
    /// Who simulates it.
    pub owner: PlayerId,
    /// Its owner's number for it.
    pub serial: u32,
}

/// What a client says of itself when it joins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Application {
    /// The call sign that it would like.
    pub name: String,
    /// Empty for none.
    pub team: String,
    /// Equal for equal scenery.
    pub scenery: u32,
}

/// What a game is, as its host has set it up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// Where players start.
    pub origin_ecef_m: DVec3,
    /// Which way they face there.
    pub heading_deg: f64,
    /// There is ground.
    pub grounded: bool,
    /// The id of what they fly unless they choose. It must never be taken for a path.
    pub aircraft: String,
    /// As in an [`Application`].
    pub scenery: u32,
    /// The name of its home airfield, by which people can tell it.
    pub scenery_home: String,
    /// The weather and the hour, by the names of their values.
    pub values: BTreeMap<String, f64>,
    /// The server's computer has no player.
    pub dedicated: bool,
    /// Players may slew, set their motion, create things and change aircraft in the air.
    pub cheats: bool,
}

/// What a player has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// On things that were still alive.
    pub hits: u32,
    /// Aircraft and targets destroyed.
    pub kills: u32,
    /// Aircraft lost.
    pub deaths: u32,
}

/// Somebody in the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Nobody else has it.
    pub id: PlayerId,
    /// Nobody else has it, in any case.
    pub name: String,
    /// Empty for none.
    pub team: String,
    /// As the server counts it.
    pub score: Score,
}

impl Player {
    /// The team as the world numbers it: 0 for none, and otherwise the same in any case.
    pub fn team_number(&self) -> u32 {
        match self.team.as_str() {
            "" => 0,
            team => hardpoint_plugin_api::sdk::world::tag(&team.to_lowercase()),
        }
    }
}

/// What a thing is to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// The aircraft that its owner flies.
    Player,
    /// One that a computer flies.
    Aircraft,
    /// A vehicle, a target, a building or a crater.
    #[default]
    Object,
    /// A weapon or an effect that is soon over, and is shown only to those who are near.
    Fleeting,
}

/// What changes seldom in a thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Of its aircraft or type. It is another computer's word, and must never be taken for a path.
    pub id: String,
    /// For people.
    pub name: String,
    /// What it is to the game.
    pub class: Class,
    /// Equal teams are friends, but 0 is nobody's friend.
    pub team: u32,
    /// The serial of its owner's thing that launched it.
    pub launcher: Option<u32>,
    /// What it chases.
    pub quarry: Option<ThingId>,
    /// From 1 down to 0.
    pub health: f32,
    /// It has run out of hit points, or crashed.
    pub destroyed: bool,
}

impl Description {
    pub(crate) fn clean(&mut self) {
        self.id = text::plain(&self.id, text::LABEL_CHARS);
        self.name = text::plain(&self.name, text::LABEL_CHARS);
        self.health = fraction(self.health);
    }
}

/// From 0 to 1, whatever was sent.
pub(crate) fn fraction(number: f32) -> f32 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

/// One or more hits of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    /// What was hit.
    pub victim: ThingId,
    /// The aircraft or object that is credited.
    pub by: Option<ThingId>,
    /// As in a signal.
    #[serde(with = "postcard::fixint::le")]
    pub cause: u32,
    /// How many. A crash is none.
    pub hits: u8,
    /// Of them all.
    pub damage_hp: f32,
}

impl Blow {
    const MOST_HITS: u8 = 50;
    const MOST_DAMAGE_HP: f32 = 10_000.0;

    pub(crate) fn is_possible(&self) -> bool {
        self.hits <= Blow::MOST_HITS && (0.0..=Blow::MOST_DAMAGE_HP).contains(&self.damage_hp)
    }

    /// Takes in a later one of the same kind, and says whether it did.
    pub(crate) fn absorb(&mut self, later: &Blow) -> bool {
        let hits = self.hits.saturating_add(later.hits);
        let both = Blow { hits, damage_hp: self.damage_hp + later.damage_hp, ..*self };
        let alike = (self.victim, self.by, self.cause) == (later.victim, later.by, later.cause);
        let absorbed = alike && both.is_possible();
        if absorbed {
            *self = both;
        }
        absorbed
    }
}

/// A blow that the victim's owner has applied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    /// What was done.
    pub blow: Blow,
    /// What is left.
    pub health: f32,
    /// It was the end.
    pub destroyed: bool,
}

/// Who a line of chat is for. Its sender has it back too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    /// Everybody.
    All,
    /// The sender's team.
    Team,
    /// One player.
    Player(PlayerId),
}

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    /// A call sign, which the server has put in.
    pub from: String,
    /// Who has it.
    pub to: Audience,
    /// Plain text.
    pub text: String,
}

/// An end that counts toward the scores. Everybody hears of it, however far away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kill {
    /// A name.
    pub victim: String,
    /// A name, unless it crashed by itself.
    pub by: Option<String>,
}

/// Why a player is no longer in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parting {
    /// By choice.
    Left,
    /// Nothing has come for too long.
    TimedOut,
    /// The server has said so.
    Dismissed(Farewell),
}

/// Why a server sends a client away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Farewell {
    /// It has as many players as it takes.
    Full,
    /// Its host has said so.
    Kicked,
    /// It is stopping.
    Stopped,
    /// What the client must hear has piled up faster than its link can take it.
    TooSlow,
    /// The client has sent something that is no message.
    Garbled,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub token: Token,
    pub application: Application,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Welcome {
    /// The streams start from nothing.
    New,
    /// The token is known, and the streams go on.
    Back,
    Refused(Farewell),
}

/// In a client's stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Describe(u32, Description, Packed),
    Withdraw(u32),
    Claim(Blow),
    Harm(Harm),
    Say(Audience, String),
}

/// In the server's stream.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Notice {
    /// The first: who you are, and where.
    Admitted(Player, Setting),
    Joined(Player),
    Left(PlayerId, Parting),
    OtherScenery(PlayerId),
    Score(PlayerId, Score),
    Describe(ThingId, Description, Packed),
    Withdraw(ThingId),
    Claim(Blow),
    Harm(Harm),
    Kill(Kill),
    Chat(Chat),
}

/// What a packet is a bundle of. Times are in milliseconds on the server's clock; a state has only
/// the low bits of its own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Item<'a> {
    Bytes(u64, &'a [u8]),
    Received(u64),
    Mine(u32, [u8; 2], &'a [u8]),
    Theirs(ThingId, [u8; 2], &'a [u8]),
    Ping(u8),
    Pong { number: u8, heard_ms: u64, held_ms: u16 },
    Leaving,
    Farewell(Farewell),
}
