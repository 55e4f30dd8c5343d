//! The server's end of the session. `P` is whatever tells one sender from another, such as a port
//! and an address, so players on any mix of ports meet.

mod door;
mod relay;
mod rules;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use door::Door;
use glam::DVec3;
use relay::{Served, Watch};
use serde::{Deserialize, Serialize};

use crate::crypto::{Datagram, Opened, Rebuff};
use crate::link::{Line, Link, Traffic, items};
use crate::messages::{Item, Notice};
use crate::motion::Packed;
use crate::rate::{Bucket, Rate};
use crate::{
    Audience, Code, Description, Farewell, KEEPER, Parting, Player, PlayerId, Score, Setting,
    TIME_OUT_S, ThingId, Token, remember, text,
};

/// The highest player limit.
pub const MOST_PLAYERS: usize = 1024;
/// What is looked at from one player. The rest is dropped.
const INTAKE_BYTES: Rate = Rate { per_s: 16_000.0, burst: 32_000.0 };
const MOST_BACKLOG_BYTES: usize = 256 << 10;
/// A player who has been silent for so long is not waited for when the server stops.
const UNREACHABLE_S: f64 = 1.0;
/// Scores that are kept for players who have gone, and names that have been kicked.
const REMEMBERED: usize = 4096;

/// The server's ports.
pub trait Carrier<P> {
    /// The way to a peer, as it is now.
    fn line(&self, peer: P) -> Line;
    /// Sends a datagram, or drops it.
    fn send(&mut self, peer: P, datagram: &[u8]);
}

#[derive(Serialize, Deserialize)]
struct Member {
    player: Player,
    token: Token,
    link: Link,
    /// The serial of the aircraft that it flies.
    aircraft: Option<u32>,
    /// Lines that wait their turn.
    chat: VecDeque<(Audience, String)>,
    /// The things that it has been told of. After a restart that is taken to be all of them.
    #[serde(skip)]
    watches: BTreeMap<ThingId, Watch>,
    /// Whose scores it has not been told.
    #[serde(skip)]
    unscored: BTreeSet<PlayerId>,
    /// The ping to answer, and when it came.
    #[serde(skip)]
    ping: Option<(u8, f64)>,
    #[serde(skip)]
    limits: Limits,
    #[serde(skip)]
    served: Served,
}

impl Member {
    fn new(player: Player, token: Token) -> Self {
        Member {
            player,
            token,
            link: Link::default(),
            aircraft: None,
            chat: VecDeque::new(),
            watches: BTreeMap::new(),
            unscored: BTreeSet::new(),
            ping: None,
            limits: Limits::default(),
            served: Served::default(),
        }
    }

    fn say_farewell<P: Copy>(
        &mut self,
        peer: Option<P>,
        why: Farewell,
        carrier: &mut impl Carrier<P>,
    ) {
        let Some(peer) = peer else { return };
        for datagram in self.link.last_words(&Item::Farewell(why)) {
            carrier.send(peer, &datagram);
        }
    }
}

#[derive(Default)]
struct Limits {
    intake: Bucket,
    output: Bucket,
    requests: Bucket,
    chat: Bucket,
}

#[derive(Serialize, Deserialize)]
struct Thing {
    description: Description,
    /// Counts the changes that everybody must have.
    revision: u32,
    latest: Packed,
    position_ecef_m: DVec3,
}

/// See the crate's page.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Server<P: Ord> {
    code: Code,
    keeper: Token,
    setting: Setting,
    most_players: usize,
    /// When the game's clock read 0.
    epoch_s: f64,
    members: BTreeMap<PlayerId, Member>,
    things: BTreeMap<ThingId, Thing>,
    /// By call sign, the latest last.
    departed: VecDeque<(String, Score)>,
    kicked: VecDeque<(String, Token)>,
    /// Datagrams from whoever has no key.
    stray: u64,
    #[serde(skip)]
    door: Door<P>,
    /// Counts changes to things, so that a member with nothing new is passed over quickly.
    #[serde(skip)]
    edition: u64,
    #[serde(skip)]
    chatter: Bucket,
}

impl<P: Copy + Ord> Server<P> {
    /// The client that shows `keeper` is on this computer, and has no limits.
    pub fn new(
        now_s: f64,
        code: Code,
        keeper: Token,
        setting: Setting,
        most_players: usize,
    ) -> Self {
        Server {
            code,
            keeper,
            setting,
            most_players: most_players.min(MOST_PLAYERS),
            epoch_s: now_s,
            members: BTreeMap::new(),
            things: BTreeMap::new(),
            departed: VecDeque::new(),
            kicked: VecDeque::new(),
            stray: 0,
            door: Door::default(),
            edition: 0,
            chatter: Bucket::default(),
        }
    }

    /// What players join with.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The limit on players.
    pub fn most_players(&self) -> usize {
        self.most_players
    }

    /// Changes the weather and the hour that later players are given.
    pub fn set_values(&mut self, values: BTreeMap<String, f64>) {
        self.setting.values = values;
    }

    /// Everybody who flies, with where they are and what has passed to and from them.
    pub fn players(&self) -> impl Iterator<Item = (&Player, Option<P>, Traffic)> {
        let listed = self.members.values().filter(|member| self.is_listed(member.player.id));
        listed.map(|it| (&it.player, self.door.peer_of(it.player.id), it.link.traffic))
    }

    /// Whether everybody who can be reached has had all that must reach them.
    pub fn is_flushed(&self) -> bool {
        let mut links = self.members.values().map(|member| &member.link);
        links.all(|link| link.stream.backlog_bytes() == 0 || link.silent_s > UNREACHABLE_S)
    }

    /// How many datagrams have come from whoever has no key.
    pub fn stray(&self) -> u64 {
        self.stray
    }

    /// Whether it has changed since the last call in a way that must be saved.
    pub fn take_changed(&mut self) -> bool {
        let streams = self.members.values_mut().map(|member| &mut member.link.stream);
        streams.fold(false, |changed, stream| changed | std::mem::take(&mut stream.changed))
    }

    /// Sends away the player with that call sign, which is then refused. Says whether there was one.
    pub fn kick(&mut self, name: &str, carrier: &mut impl Carrier<P>) -> bool {
        let named = |member: &&Member| {
            member.player.id != KEEPER && text::same_name(&member.player.name, name)
        };
        let Some(member) = self.members.values().find(named) else { return false };
        remember(&mut self.kicked, (member.player.name.clone(), member.token), REMEMBERED);
        self.part(member.player.id, Parting::Dismissed(Farewell::Kicked), carrier);
        true
    }

    /// Tells everybody that the game is over.
    pub fn stop(mut self, carrier: &mut impl Carrier<P>) {
        for (id, member) in &mut self.members {
            member.say_farewell(self.door.peer_of(*id), Farewell::Stopped, carrier);
        }
    }

    /// Takes a datagram from anybody, whatever it holds.
    pub fn receive(&mut self, now_s: f64, peer: P, datagram: &[u8], carrier: &mut impl Carrier<P>) {
        match Datagram::of(datagram) {
            Some(Datagram::Sealed) => {}
            Some(Datagram::Hello { protocol, message }) => {
                return self.answer(now_s, peer, datagram, protocol, message, carrier);
            }
            _ => return self.stray += 1,
        }
        let known = self
            .door
            .player_at(peer)
            .and_then(|id| Some((id, self.members.get_mut(&id)?.link.open(datagram))));
        let known = known.filter(|(_, opened)| !matches!(opened, Opened::Unreadable));
        let Some((id, opened)) = known.or_else(|| self.admit(peer, datagram, carrier)) else {
            return self.rebuff(now_s, peer, Rebuff::Stranger, datagram, carrier);
        };
        let Some(member) = self.members.get_mut(&id) else { return };
        // Only what is genuine counts, or a forger could use up a player's allowance.
        let is_fresh = matches!(opened, Opened::Fresh { .. });
        if is_fresh
            && id != KEEPER
            && !member.limits.intake.allows(now_s, INTAKE_BYTES, datagram.len() as f64)
        {
            return;
        }
        let bytes = member.link.take(now_s, opened);
        self.attend(now_s, id, carrier);
        for item in items(&bytes) {
            match item {
                Item::Mine(serial, stamp, bytes) => {
                    let packed = Packed::stamped(stamp, bytes, now_s - self.epoch_s);
                    self.update(now_s, ThingId { owner: id, serial }, packed);
                }
                Item::Ping(number) => {
                    _ = self.members.entry(id).and_modify(|it| it.ping = Some((number, now_s)))
                }
                Item::Leaving => self.part(id, Parting::Left, carrier),
                _ => {}
            }
        }
    }

    /// Does what waited for its turn, and gives up on those who are silent. Call it every tick.
    pub fn keep_order(&mut self, now_s: f64, carrier: &mut impl Carrier<P>) {
        self.door.forget_old(now_s);
        for id in self.members.keys().copied().collect::<Vec<_>>() {
            self.attend(now_s, id, carrier);
            let Some(link) = self.members.get_mut(&id).map(|member| &mut member.link) else {
                continue;
            };
            link.listen(now_s);
            if link.silent_s > TIME_OUT_S {
                self.part(id, Parting::TimedOut, carrier);
            } else if link.stream.backlog_bytes() > MOST_BACKLOG_BYTES && id != KEEPER {
                self.part(id, Parting::Dismissed(Farewell::TooSlow), carrier);
            }
        }
    }

    fn is_listed(&self, id: PlayerId) -> bool {
        id != KEEPER || !self.setting.dedicated
    }

    fn tell_all(&mut self, notice: &Notice) {
        self.members.values_mut().for_each(|member| member.link.stream.push(notice));
    }

    fn part(&mut self, id: PlayerId, why: Parting, carrier: &mut impl Carrier<P>) {
        if why == Parting::Left {
            // Its last words have no later turn to wait for.
            self.members.entry(id).and_modify(|member| member.limits.chat = Bucket::default());
            self.pass_on_chat(self.members.get(&id).map_or(0.0, |member| member.link.sent_s), id);
        }
        let Some(mut member) = self.members.remove(&id) else { return };
        if let Parting::Dismissed(why) = why {
            member.say_farewell(self.door.peer_of(id), why, carrier);
        }
        self.door.unseat(id);
        for thing in self.things_of(id).collect::<Vec<_>>() {
            self.withdraw(thing);
        }
        remember(&mut self.departed, (member.player.name, member.player.score), REMEMBERED);
        self.tell_all(&Notice::Left(id, why));
    }

    fn things_of(&self, owner: PlayerId) -> impl Iterator<Item = ThingId> {
        let ids = ThingId { owner, serial: 0 }..=ThingId { owner, serial: u32::MAX };
        self.things.range(ids).map(|(id, _)| *id)
    }
}

#[cfg(test)]
mod tests;
