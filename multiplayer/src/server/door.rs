//! Letting players in. A hello can be replayed by whoever overheard it, so it changes nothing: a
//! player is admitted, or moved to another address, only by a packet under the new keys.

use std::collections::{BTreeMap, BTreeSet};

use super::{Carrier, Member, Server};
use crate::crypto::{self, Cipher, Echo, Handshake, Opened, Rebuff};
use crate::messages::{Hello, Notice, Welcome};
use crate::rate::{Bucket, Rate};
use crate::{Farewell, KEEPER, PROTOCOL, Parting, Player, PlayerId, TIME_OUT_S, text};

/// Each takes about a fifth of a millisecond.
const HANDSHAKES: Rate = Rate { per_s: 200.0, burst: 100.0 };
const REBUFFS: Rate = Rate { per_s: 1000.0, burst: 1000.0 };
const MOST_CALLERS: usize = 1024;
/// Of one hello from different addresses, so that replaying it cannot use up the handshakes.
const MOST_COPIES: usize = 4;
/// What a dedicated server signs its chat with, and so nobody else may.
const RESERVED_NAME: &str = "server";
/// Of the dash and the number that set a call sign apart from one that is taken.
const NUMBER_CHARS: usize = 5;

/// Somebody who has been welcomed and has not yet answered.
struct Caller {
    echo: Echo,
    hello: Hello,
    /// It was told that its streams go on.
    is_back: bool,
    welcome: Vec<u8>,
    cipher: Cipher,
    called_s: f64,
}

pub(super) struct Door<P> {
    callers: BTreeMap<P, Caller>,
    players: BTreeMap<P, PlayerId>,
    peers: BTreeMap<PlayerId, P>,
    handshakes: Bucket,
    rebuffs: Bucket,
}

impl<P> Default for Door<P> {
    fn default() -> Self {
        Door {
            callers: BTreeMap::new(),
            players: BTreeMap::new(),
            peers: BTreeMap::new(),
            handshakes: Bucket::default(),
            rebuffs: Bucket::default(),
        }
    }
}

impl<P: Copy + Ord> Door<P> {
    pub fn player_at(&self, peer: P) -> Option<PlayerId> {
        self.players.get(&peer).copied()
    }

    pub fn peer_of(&self, id: PlayerId) -> Option<P> {
        self.peers.get(&id).copied()
    }

    pub fn unseat(&mut self, id: PlayerId) {
        self.peers.remove(&id).and_then(|peer| self.players.remove(&peer));
    }

    fn seat(&mut self, id: PlayerId, peer: P) {
        self.unseat(id);
        self.players.insert(peer, id);
        self.peers.insert(id, peer);
    }

    /// With too many waiting, the one who called first is forgotten.
    fn keep_waiting(&mut self, peer: P, caller: Caller) {
        if self.callers.len() >= MOST_CALLERS
            && let Some((&oldest, _)) =
                self.callers.iter().min_by(|a, b| a.1.called_s.total_cmp(&b.1.called_s))
        {
            self.callers.remove(&oldest);
        }
        self.callers.insert(peer, caller);
    }

    pub fn forget_old(&mut self, now_s: f64) {
        self.callers.retain(|_, caller| now_s < caller.called_s + TIME_OUT_S);
    }
}

impl<P: Copy + Ord> Server<P> {
    pub(super) fn rebuff(
        &mut self,
        now_s: f64,
        peer: P,
        why: Rebuff,
        datagram: &[u8],
        carrier: &mut impl Carrier<P>,
    ) {
        self.stray += 1;
        if self.door.rebuffs.allows(now_s, REBUFFS, 1.0) {
            carrier.send(peer, &why.datagram(datagram));
        }
    }

    /// A welcome is shorter than the shortest hello, and tells nothing of the game.
    pub(super) fn answer(
        &mut self,
        now_s: f64,
        peer: P,
        datagram: &[u8],
        protocol: u8,
        message: &[u8],
        carrier: &mut impl Carrier<P>,
    ) {
        if protocol != PROTOCOL {
            return self.rebuff(now_s, peer, Rebuff::WrongProtocol(PROTOCOL), datagram, carrier);
        }
        let Some((handshake, hello)) = Handshake::hear::<Hello>(&self.code, message) else {
            return self.rebuff(now_s, peer, Rebuff::WrongCode, datagram, carrier);
        };
        // The client takes the first welcome that reaches it, so each to one hello must be the same.
        let echo = crypto::echo(datagram);
        if let Some(caller) = self.door.callers.get(&peer).filter(|caller| caller.echo == echo) {
            return carrier.send(peer, &caller.welcome);
        }
        let copies = self.door.callers.values().filter(|caller| caller.echo == echo).count();
        if copies >= MOST_COPIES || !self.door.handshakes.allows(now_s, HANDSHAKES, 1.0) {
            return;
        }
        let verdict = self.verdict(peer, &hello);
        let Some((cipher, welcome)) = handshake.answer(&verdict) else { return };
        carrier.send(peer, &welcome);
        if !matches!(verdict, Welcome::Refused(_)) {
            let is_back = matches!(verdict, Welcome::Back);
            let caller = Caller { echo, hello, is_back, welcome, cipher, called_s: now_s };
            self.door.keep_waiting(peer, caller);
        }
    }

    fn member_with(&self, hello: &Hello) -> Option<PlayerId> {
        self.members.values().find(|member| member.token == hello.token).map(|it| it.player.id)
    }

    fn verdict(&self, peer: P, hello: &Hello) -> Welcome {
        let wanted = &hello.application.name;
        let names = [text::name(wanted), self.free_name(wanted, PlayerId::MAX)];
        let is_kicked = |(kicked, token): &(String, _)| {
            *token == hello.token || names.iter().any(|name| text::same_name(kicked, name))
        };
        // Whoever had this address before has gone, and leaves a place.
        let staying =
            self.players().filter(|(player, at, _)| player.id != KEEPER && *at != Some(peer));
        if self.member_with(hello).is_some() {
            Welcome::Back
        } else if hello.token == self.keeper {
            Welcome::New
        } else if self.kicked.iter().any(is_kicked) {
            Welcome::Refused(Farewell::Kicked)
        } else if staying.count() + usize::from(self.is_listed(KEEPER)) >= self.most_players {
            Welcome::Refused(Farewell::Full)
        } else {
            Welcome::New
        }
    }

    /// Seats a caller whose first packet this is.
    pub(super) fn admit(
        &mut self,
        peer: P,
        datagram: &[u8],
        carrier: &mut impl Carrier<P>,
    ) -> Option<(PlayerId, Opened)> {
        let opened = self.door.callers.get_mut(&peer)?.cipher.open(datagram);
        if !matches!(opened, Opened::Fresh { .. }) {
            return None;
        }
        let Caller { hello, is_back, cipher, .. } = self.door.callers.remove(&peer)?;
        // If things have changed since its welcome, it is rebuffed and asks again.
        let known = match (self.verdict(peer, &hello), is_back) {
            (Welcome::Back, true) | (Welcome::New, false) => self.member_with(&hello),
            _ => return None,
        };
        if let Some(before) = self.door.player_at(peer).filter(|&before| Some(before) != known) {
            self.part(before, Parting::Left, carrier);
        }
        let id = known.unwrap_or_else(|| self.enrol(hello));
        self.door.seat(id, peer);
        let players: Vec<_> = self.members.keys().copied().collect();
        let member = self.members.get_mut(&id)?;
        if is_back && !member.link.has_keys() {
            member.forget_what_was_told(self.things.keys().copied(), players);
        }
        member.link.take_keys(cipher);
        member.send_all_again();
        Some((id, opened))
    }

    fn free_name(&self, wanted: &str, id: PlayerId) -> String {
        let wanted = Some(text::name(wanted)).filter(|it| !it.is_empty()).unwrap_or("pilot".into());
        let stem = text::plain(&wanted, text::NAME_CHARS - NUMBER_CHARS);
        let taken = self.members.values().map(|member| member.player.name.as_str());
        let reserved = (id != KEEPER).then_some(RESERVED_NAME);
        let taken: BTreeSet<_> = taken.chain(reserved).map(str::to_lowercase).collect();
        let mut names = [wanted].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default()
    }

    fn enrol(&mut self, Hello { token, application }: Hello) -> PlayerId {
        let free = || (1..).find(|id| !self.members.contains_key(id)).unwrap_or(PlayerId::MAX);
        let id = if token == self.keeper { KEEPER } else { free() };
        let name =
            self.free_name(if self.is_listed(id) { &application.name } else { RESERVED_NAME }, id);
        let was_here = self.departed.iter().rposition(|(before, _)| text::same_name(before, &name));
        let score = was_here.and_then(|place| self.departed.remove(place)).unwrap_or_default().1;
        let player = Player { id, name, team: text::name(&application.team), score };
        let mut member = Member::new(player.clone(), token);
        member.link.stream.push(&Notice::Admitted(player.clone(), self.setting.clone()));
        for (other, ..) in self.players() {
            member.link.stream.push(&Notice::Joined(other.clone()));
        }
        self.members.insert(id, member);
        if self.is_listed(id) {
            self.tell_all(&Notice::Joined(player));
        }
        if application.scenery != self.setting.scenery {
            self.tell_all(&Notice::OtherScenery(id));
        }
        id
    }
}
