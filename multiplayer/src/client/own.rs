//! A client's own things, and when the others must be told of them. Times are the server's.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::crypto::SEAL_BYTES;
use crate::link::Packet;
use crate::messages::{Item, Request};
use crate::rate::{Bucket, Rate};
use crate::{Class, Description, Harm, State};

/// What one thing's states may cost, each counted as a packet of its own.
const BUDGET_BYTES: Rate = Rate { per_s: 300.0, burst: 130.0 };
/// A packet's seal, and the head of a state as it is relayed.
const OVERHEAD_BYTES: usize = SEAL_BYTES + 6;
/// The longest and the shortest time between two states of a thing that moves.
const HEARTBEAT_S: f64 = 0.6;
const SPACING_S: f64 = 0.08;
/// A state is judged by where it would put the thing this much later, when the next could be there.
const LOOK_AHEAD_S: f64 = 0.35;
const TOLERANCE_M: f64 = 0.25;
const TOLERANCE_RAD: f64 = 0.04;
const TOLERANCE_RADPS: f64 = 0.05;
/// The last state may have been lost, so the one before it must be within this many tolerances.
const LOST_TOLERANCES: f64 = 3.0;
const DESCRIBE_PERIOD_S: f64 = 0.5;

#[derive(Serialize, Deserialize)]
struct Mine {
    /// As the others have it.
    description: Description,
    described_s: f64,
    now: State,
    /// The last two that were sent, as the others have them, the later first.
    sent: [State; 2],
    /// It goes as soon as its budget allows.
    overdue: bool,
    budget: Bucket,
}

/// How wrong the others are about a thing, in tolerances.
fn miss(sent: &State, ahead: &State, now: &State) -> f64 {
    let switches = |state: &State| (state.firing, state.controls.map(|it| it.gear >= 0.5));
    let thought = sent.at(ahead.time_s).body;
    let apart_m = thought.position_ecef_m.distance(ahead.body.position_ecef_m);
    // Nobody can tell how far round something that spins on the spot should be.
    let spins_alike = now.is_resting()
        && sent.body.rates_body_radps != DVec3::ZERO
        && sent.body.rates_body_radps.distance(now.body.rates_body_radps) < TOLERANCE_RADPS;
    let apart_rad =
        if spins_alike { 0.0 } else { thought.body_to_ecef.angle_between(ahead.body.body_to_ecef) };
    let switched = if switches(sent) == switches(now) { 0.0 } else { 10.0 * LOST_TOLERANCES };
    (apart_m / TOLERANCE_M).max(apart_rad / TOLERANCE_RAD).max(switched)
}

impl Mine {
    /// Above 1 if a state should go. The emptier its budget, the more it takes, so that something
    /// is kept for a sudden change.
    fn urgency(&self) -> f64 {
        let (now, [last, before]) = (&self.now, &self.sent);
        let left = self.budget.left(now.time_s, BUDGET_BYTES) / BUDGET_BYTES.burst;
        if left <= 0.0 || now.time_s <= last.time_s || now.is_resting() && last.is_resting() {
            return 0.0;
        }
        let ahead = now.at(now.time_s + LOOK_AHEAD_S);
        let wrong = miss(last, &ahead, now).max(miss(before, &ahead, now) / LOST_TOLERANCES);
        let stale = if self.overdue { 2.0 } else { (now.time_s - last.time_s) / HEARTBEAT_S };
        let is_too_soon = now.time_s - last.time_s < SPACING_S;
        if is_too_soon { stale } else { (wrong * left.max(0.1)).max(stale) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Own(BTreeMap<u32, Mine>);

impl Own {
    /// Gives what must be said reliably: a new thing, a new description, or where one has come to rest.
    pub fn show(
        &mut self,
        serial: u32,
        description: &Description,
        now: State,
        origin_ecef_m: DVec3,
    ) -> Option<Request> {
        if let Some(mine) = self.0.get_mut(&serial) {
            mine.now = now;
            // Where it stopped has gone only unreliably, if it has gone since it was described.
            let has_moved = || {
                mine.sent[0].time_s > mine.described_s + 0.01
                    || miss(&mine.sent[0], &now, &now) > 1.0
            };
            let is_news = mine.description != *description || now.is_resting() && has_moved();
            if !is_news || now.time_s < mine.described_s + DESCRIBE_PERIOD_S {
                return None;
            }
        }
        let packed = now.pack(origin_ecef_m);
        let sent = packed.unpack(origin_ecef_m)?;
        let budget = self.0.get(&serial).map(|mine| mine.budget).unwrap_or_default();
        let description = description.clone();
        let request = Request::Describe(serial, description.clone(), packed);
        self.0.insert(
            serial,
            Mine {
                description,
                described_s: now.time_s,
                now,
                sent: [sent; 2],
                overdue: false,
                budget,
            },
        );
        Some(request)
    }

    pub fn withdraw(&mut self, serial: u32) -> bool {
        self.0.remove(&serial).is_some()
    }

    /// The others learn its health from the harm.
    pub fn note_harm(&mut self, harm: &Harm) {
        if let Some(Mine { description, .. }) = self.0.get_mut(&harm.blow.victim.serial) {
            description.health = harm.health;
            description.destroyed |= harm.destroyed;
        }
    }

    pub fn send_all_again(&mut self) {
        self.0.values_mut().for_each(|mine| mine.overdue = true);
    }

    /// Adds the states that are due, the player's and then the most wrong first.
    pub fn fill(&mut self, packet: &mut Packet, origin_ecef_m: DVec3) {
        let rated = self.0.iter_mut().map(|(&serial, mine)| (mine.urgency(), serial, mine));
        let mut due: Vec<_> = rated.filter(|(urgency, ..)| *urgency > 1.0).collect();
        let is_player = |mine: &Mine| mine.description.class == Class::Player;
        due.sort_by(|a, b| is_player(b.2).cmp(&is_player(a.2)).then(b.0.total_cmp(&a.0)));
        for (_, serial, mine) in due {
            let packed = mine.now.pack(origin_ecef_m);
            let Some(sent) = packed.unpack(origin_ecef_m) else { continue };
            if !packet.add(&Item::Mine(serial, packed.stamp(), &packed.bytes)) {
                break;
            }
            let cost_bytes = (packed.bytes.len() + OVERHEAD_BYTES) as f64;
            mine.budget.spend(mine.now.time_s, BUDGET_BYTES, cost_bytes);
            (mine.sent, mine.overdue) = ([sent, mine.sent[0]], false);
        }
    }
}
