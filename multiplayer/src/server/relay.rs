//! What each member is sent. Things and scores are told as they are when there is room, and not as
//! a history, so a slow link or a late joiner has the same world with no queue behind it.

use std::collections::BTreeMap;

use super::{Carrier, Member, Server, Thing};
use crate::crypto::MOST_BYTES;
use crate::link::{KEEP_ALIVE_S, Line, Packet};
use crate::messages::{Item, Notice};
use crate::motion::milliseconds;
use crate::rate::Rate;
use crate::{Class, Harm, KEEPER, PlayerId, ThingId};

/// The most that one player is sent, however many there are.
const OUTPUT_BYTES: Rate = Rate { per_s: 12_000.0, burst: 2.0 * MOST_BYTES as f64 };
/// With more than this unacknowledged, whatever can wait does.
const BUSY_BYTES: usize = 600;
/// Among fewer players than this, every state is relayed that the link has room for.
const CROWD: usize = 16;
/// In a crowd that holds only within this range. Each 20 km beyond adds a second between states.
const NEAR_M: f64 = 5_000.0;
/// Things that are much nearer than this are equally interesting.
const SAME_RANGE_M: f64 = 500.0;
const RANGE_M_PER_S: f64 = 20_000.0;
const LONGEST_WAIT_S: f64 = 1.5;
/// What has waited so long comes first, however far it is, or it would be hidden.
const STARVED_S: f64 = 2.5;
/// A missile or a flare that is further off is not shown.
const FLEETING_M: f64 = 40_000.0;
/// A big game's packets are further apart, and so fuller: by this for each player.
const SPACING_S: f64 = 0.000_25;
/// A player who is at their limit waits until a packet is worth its seal.
const LEAST_PACKET_BYTES: f64 = 400.0;
/// How much an object's state is wanted, against an aircraft's.
const OBJECT_WEIGHT: f64 = 0.4;
/// The keeper is in this process, and is busy only with so many times more.
const KEEPERS_SHARE: usize = 8;
const SCORES_PER_PACKET: usize = 32;
/// Until a member has sent so many packets it is setting its clock, and its pings are answered at once.
const FIRST_PACKETS: u64 = 16;

/// What a member has been told of a thing.
#[derive(Default)]
pub(super) struct Watch {
    revision: u32,
    time_ms: i64,
    sent_s: f64,
}

/// When a member last had all that there was for it.
#[derive(Default)]
pub(super) struct Served {
    /// The server's, then.
    edition: u64,
    /// When it should be looked at again, if nothing changes.
    again_s: f64,
}

/// A thing that a member has yet to hear of as it now is.
struct Wanted<'a> {
    priority: f64,
    /// Its description is up to date.
    is_told: bool,
    id: ThingId,
    thing: &'a Thing,
}

/// The nearest and stalest come first.
fn priority(class: Class, range_m: f64, waited_s: f64, crowded: bool) -> f64 {
    let weight = if matches!(class, Class::Player | Class::Aircraft) { 1.0 } else { OBJECT_WEIGHT };
    let counted_m = match crowded {
        _ if waited_s > STARVED_S => 0.0,
        true => range_m,
        false => range_m.min(NEAR_M),
    };
    weight * waited_s / (counted_m + SAME_RANGE_M)
}

impl Member {
    pub(super) fn send_all_again(&mut self) {
        self.watches.values_mut().for_each(|watch| watch.time_ms = i64::MIN);
        self.served.again_s = f64::MIN;
    }

    /// After a restart it may have any of these, as they were at any time.
    pub(super) fn forget_what_was_told(
        &mut self,
        things: impl Iterator<Item = ThingId>,
        players: Vec<PlayerId>,
    ) {
        let others = things.filter(|id| id.owner != self.player.id);
        self.watches = others.map(|id| (id, Watch::default())).collect();
        self.unscored.extend(players);
    }

    /// A busy member that has no part in a hit learns only its result, later.
    pub(super) fn tell_harm(&mut self, harm: &Harm, revision_before: u32) {
        let Some(watch) = self.watches.get_mut(&harm.blow.victim) else { return };
        let did_it = harm.blow.by.is_some_and(|by| by.owner == self.player.id);
        if harm.destroyed || did_it || self.link.stream.backlog_bytes() < BUSY_BYTES {
            self.link.stream.push(&Notice::Harm(*harm));
            watch.revision += u32::from(watch.revision == revision_before);
        }
    }

    fn is_busy(&self) -> bool {
        let share = if self.player.id == KEEPER { KEEPERS_SHARE } else { 1 };
        self.link.stream.backlog_bytes() >= share * BUSY_BYTES
    }

    /// What is due, the most wanted first, and when the next that is resting will be.
    fn wanted<'a>(
        &self,
        now_s: f64,
        things: &'a BTreeMap<ThingId, Thing>,
        crowded: bool,
    ) -> (Vec<Wanted<'a>>, f64) {
        let owner = self.player.id;
        let own = self
            .aircraft
            .filter(|_| owner != KEEPER)
            .and_then(|serial| things.get(&ThingId { owner, serial }));
        let (mut wanted, mut again_s) = (Vec::new(), f64::MAX);
        let mut watches = self.watches.iter().peekable();
        for (&id, thing) in things.iter().filter(|(id, _)| id.owner != owner) {
            let watch = watches.next_if(|(watched, _)| **watched == id).map(|(_, watch)| watch);
            let is_told = watch.is_some_and(|watch| watch.revision == thing.revision);
            if is_told && watch.is_some_and(|watch| watch.time_ms == thing.latest.time_ms) {
                continue;
            }
            let range_m =
                own.map_or(0.0, |own| own.position_ecef_m.distance(thing.position_ecef_m));
            let waited_s = watch.map_or(LONGEST_WAIT_S, |watch| now_s - watch.sent_s);
            let rest_s = ((range_m - NEAR_M) / RANGE_M_PER_S).min(LONGEST_WAIT_S) - waited_s;
            let class = thing.description.class;
            if is_told && crowded && rest_s > 0.0 {
                again_s = again_s.min(now_s + rest_s);
            } else if watch.is_some() || class != Class::Fleeting || range_m < FLEETING_M {
                let priority = priority(class, range_m, waited_s, crowded);
                wanted.push(Wanted { priority, is_told, id, thing });
            }
        }
        wanted.sort_unstable_by(|a, b| b.priority.total_cmp(&a.priority));
        (wanted, again_s)
    }

    /// Adds descriptions to the stream and states to the packet. Says whether all were.
    fn relay(&mut self, now_s: f64, wanted: Vec<Wanted>, packet: &mut Packet) -> bool {
        let (mut has_room, mut is_done) = (true, true);
        for Wanted { is_told, id, thing, .. } in wanted {
            let Thing { description, revision, latest, .. } = thing;
            let describes = !is_told && !self.is_busy();
            if describes {
                self.link.stream.push(&Notice::Describe(id, description.clone(), latest.clone()));
                self.watches.insert(
                    id,
                    Watch { revision: *revision, time_ms: latest.time_ms, sent_s: now_s },
                );
            } else if has_room
                && let Some(watch) =
                    self.watches.get_mut(&id).filter(|it| it.time_ms != latest.time_ms)
            {
                has_room = packet.add(&Item::Theirs(id, latest.stamp(), &latest.bytes));
                if has_room {
                    (watch.time_ms, watch.sent_s) = (latest.time_ms, now_s);
                }
            }
            is_done &= describes || is_told && has_room;
        }
        is_done
    }
}

impl<P: Copy + Ord> Server<P> {
    /// Sends each member what is due and its line has room for. Call it every tick.
    pub fn send(&mut self, now_s: f64, carrier: &mut impl Carrier<P>) {
        let mut ids: Vec<_> = self.members.keys().copied().collect();
        // Where members share a slow line, whoever has waited longest has it next.
        ids.sort_by(|a, b| self.members[a].link.sent_s.total_cmp(&self.members[b].link.sent_s));
        for id in ids {
            let Some(peer) = self.door.peer_of(id) else { continue };
            while let Some(datagram) = self.packet(now_s, id, carrier.line(peer)) {
                carrier.send(peer, &datagram);
            }
        }
    }

    /// Tells a member some of the scores that have changed.
    fn tell_scores(&mut self, to: PlayerId) -> Option<()> {
        for _ in 0..SCORES_PER_PACKET {
            let id = self.members.get_mut(&to)?.unscored.pop_first()?;
            if let Some(score) = self.members.get(&id).map(|member| member.player.score) {
                self.members.get_mut(&to)?.link.stream.push(&Notice::Score(id, score));
            }
        }
        Some(())
    }

    fn packet(&mut self, now_s: f64, id: PlayerId, line: Line) -> Option<Vec<u8>> {
        let count = self.members.len();
        let member = self.members.get(&id)?;
        let allowed_bytes = match id {
            KEEPER => MOST_BYTES as f64,
            _ if now_s < member.link.sent_s + SPACING_S * count as f64 => return None,
            _ => member.limits.output.left(now_s, OUTPUT_BYTES),
        };
        let packet = member.link.begin(now_s, line, allowed_bytes as usize);
        let mut packet = packet.filter(|_| allowed_bytes >= LEAST_PACKET_BYTES)?;
        if !member.unscored.is_empty() && !member.is_busy() {
            self.tell_scores(id);
        }
        let member = self.members.get_mut(&id)?;
        let epoch_s = self.epoch_s;
        let pong = |(number, heard_s): (u8, f64)| {
            let [heard_ms, now_ms] = [heard_s, now_s].map(|time_s| milliseconds(time_s - epoch_s));
            Item::Pong { number, heard_ms: heard_ms as u64, held_ms: (now_ms - heard_ms) as u16 }
        };
        // As a ping does, its answer goes alone on a slow line, and otherwise with the next packet.
        if !(line.is_slow() && member.ping.is_some()) {
            member.link.start_stream(now_s, &mut packet);
            if member.served.edition != self.edition || now_s >= member.served.again_s {
                let (wanted, rested_s) = member.wanted(now_s, &self.things, count > CROWD);
                let again_s =
                    if member.relay(now_s, wanted, &mut packet) { rested_s } else { now_s };
                member.served = Served { edition: self.edition, again_s };
            }
            member.link.end_stream(now_s, &mut packet);
        }
        let is_new = member.link.traffic.received < FIRST_PACKETS;
        let is_going = !packet.is_empty() || now_s >= member.link.sent_s + KEEP_ALIVE_S;
        member
            .ping
            .take_if(|ping| (is_going || is_new || line.is_slow()) && packet.add(&pong(*ping)));
        let datagram = member.link.finish(now_s, line, packet, KEEP_ALIVE_S)?;
        member.limits.output.spend(now_s, OUTPUT_BYTES, datagram.len() as f64);
        Some(datagram)
    }
}
