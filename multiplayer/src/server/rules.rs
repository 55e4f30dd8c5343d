//! What the server does with a client's requests: the limits, the hits, the scores and the chat.

use std::ops::Range;

use super::{Carrier, Server, Thing};
use crate::messages::{Notice, Request, fraction};
use crate::motion::Packed;
use crate::rate::Rate;
use crate::{
    Audience, Blow, Chat, Class, Description, Farewell, Harm, KEEPER, Kill, Parting, PlayerId,
    Score, ThingId, text,
};

/// Past these a request waits in its stream, so none is lost.
const REQUESTS: Rate = Rate { per_s: 60.0, burst: 240.0 };
const CHAT_LINES: Rate = Rate { per_s: 2.0, burst: 20.0 };
/// Of everybody together: a 9,600-baud line must be able to carry it.
const CHATTER_BYTES: Rate = Rate { per_s: 400.0, burst: 8000.0 };
const WAITING_LINES: usize = 32;
const MOST_PLAYERS_THINGS: usize = 64;
const MOST_KEEPERS_THINGS: usize = 8192;
/// How old a state may be. It cannot come from the future.
const AGE_S: Range<f64> = -1.0..10.0;
/// No weapon reaches further.
const REACH_M: f64 = 60_000.0;

/// By the work that it makes for everybody else: each has to hear of a kill, and to apply each hit.
fn cost(request: &Request) -> f64 {
    match request {
        Request::Harm(Harm { destroyed: true, .. }) => REQUESTS.per_s,
        Request::Claim(blow) | Request::Harm(Harm { blow, .. }) => 1.0 + f64::from(blow.hits) / 4.0,
        _ => 1.0,
    }
}

impl<P: Copy + Ord> Server<P> {
    /// Carries out as many of a member's requests as its limits allow.
    pub(super) fn attend(&mut self, now_s: f64, id: PlayerId, carrier: &mut impl Carrier<P>) {
        loop {
            self.pass_on_chat(now_s, id);
            let Some(member) = self.members.get_mut(&id) else { return };
            let requests = &mut member.limits.requests;
            if member.chat.len() >= WAITING_LINES
                || id != KEEPER && requests.left(now_s, REQUESTS) <= 0.0
            {
                return;
            }
            let request = match member.link.stream.pop() {
                Ok(Some(request)) => request,
                Ok(None) => return,
                Err(_) => return self.part(id, Parting::Dismissed(Farewell::Garbled), carrier),
            };
            requests.spend(now_s, REQUESTS, cost(&request));
            let own = |serial| ThingId { owner: id, serial };
            match request {
                Request::Say(to, line) => {
                    member.chat.push_back((to, text::plain(&line, text::CHAT_CHARS)))
                }
                Request::Describe(serial, description, packed) => {
                    self.describe(now_s, own(serial), description, packed)
                }
                Request::Withdraw(serial) => self.withdraw(own(serial)),
                Request::Claim(blow) => _ = self.claim(id, blow),
                Request::Harm(harm) if harm.blow.victim.owner == id => _ = self.harm(harm),
                Request::Harm(_) => {}
            }
        }
    }

    pub(super) fn pass_on_chat(&mut self, now_s: f64, id: PlayerId) {
        while let Some(member) = self.members.get_mut(&id)
            && let Some((to, text)) = member.chat.pop_front_if(|_| {
                self.chatter.left(now_s, CHATTER_BYTES) > 0.0
                    && member.limits.chat.allows(now_s, CHAT_LINES, 1.0)
            })
        {
            let (from, team) = (member.player.name.clone(), member.player.team_number());
            self.chatter.spend(now_s, CHATTER_BYTES, (from.len() + text.len()) as f64);
            let notice = Notice::Chat(Chat { from, to, text });
            for member in self.members.values_mut() {
                let hears = match to {
                    Audience::All => true,
                    Audience::Team => team != 0 && member.player.team_number() == team,
                    Audience::Player(one) => member.player.id == one,
                };
                if hears || member.player.id == id {
                    member.link.stream.push(&notice);
                }
            }
        }
    }

    fn age_s(&self, now_s: f64, packed: &Packed) -> f64 {
        now_s - self.epoch_s - packed.time_ms as f64 * 1e-3
    }

    fn has_room_for(&self, id: ThingId) -> bool {
        let most = if id.owner == KEEPER { MOST_KEEPERS_THINGS } else { MOST_PLAYERS_THINGS };
        // Counting an owner's things takes as long as they are many, so it comes last.
        self.things.len() < most
            || self.things.contains_key(&id)
            || self.things_of(id.owner).count() < most
    }

    fn describe(&mut self, now_s: f64, id: ThingId, mut description: Description, packed: Packed) {
        if self.age_s(now_s, &packed) < AGE_S.start || !self.has_room_for(id) {
            return;
        }
        let (Some(member), Some(state)) =
            (self.members.get_mut(&id.owner), packed.unpack(self.setting.origin_ecef_m))
        else {
            return;
        };
        description.clean();
        // What a player's things are called, and whose side they are on, is not the player's to say.
        if description.class == Class::Player {
            description.name.clone_from(&member.player.name);
        } else if id.owner != KEEPER {
            description.name.clone_from(&description.id);
        }
        if id.owner != KEEPER {
            description.team = member.player.team_number();
        }
        let flown =
            (description.class == Class::Player).then(|| member.aircraft.replace(id.serial));
        if let Some(serial) = flown.flatten().filter(|&serial| serial != id.serial) {
            self.withdraw(ThingId { serial, ..id });
        }
        let (latest, position_ecef_m) = (packed.clone(), state.body.position_ecef_m);
        let fresh =
            || Thing { description: Description::default(), revision: 0, latest, position_ecef_m };
        let thing = self.things.entry(id).or_insert_with(fresh);
        description.destroyed |= thing.description.destroyed;
        (thing.description, thing.revision) = (description, thing.revision + 1);
        if packed.time_ms > thing.latest.time_ms {
            (thing.latest, thing.position_ecef_m) = (packed, position_ecef_m);
        }
        self.edition += 1;
    }

    pub(super) fn update(&mut self, now_s: f64, id: ThingId, packed: Packed) {
        let age_s = self.age_s(now_s, &packed);
        if let Some(thing) = self.things.get_mut(&id)
            && packed.time_ms > thing.latest.time_ms
            && AGE_S.contains(&age_s)
            && let Some(state) = packed.unpack(self.setting.origin_ecef_m)
        {
            (thing.latest, thing.position_ecef_m) = (packed, state.body.position_ecef_m);
            self.edition += 1;
        }
    }

    pub(super) fn withdraw(&mut self, id: ThingId) {
        if self.things.remove(&id).is_none() {
            return;
        }
        for member in self.members.values_mut().filter(|member| member.player.id != id.owner) {
            // One that has not been back since a restart may know of anything.
            if member.watches.remove(&id).is_some() || !member.link.has_keys() {
                member.link.stream.push(&Notice::Withdraw(id));
            }
        }
    }

    /// Hands a hit on to the victim's owner, if it could have been made.
    fn claim(&mut self, claimant: PlayerId, blow: Blow) -> Option<()> {
        let victim =
            self.things.get(&blow.victim).filter(|victim| !victim.description.destroyed)?;
        let by = self.things.get(&blow.by.filter(|by| by.owner == claimant)?)?;
        let team = by.description.team;
        let is_spared = team != 0 && team == victim.description.team;
        let in_reach = by.position_ecef_m.distance(victim.position_ecef_m) < REACH_M;
        let owner =
            self.members.get_mut(&blow.victim.owner).filter(|it| it.player.id != claimant)?;
        (blow.is_possible() && in_reach && !is_spared)
            .then(|| owner.link.stream.push(&Notice::Claim(blow)))
    }

    fn harm(&mut self, harm: Harm) -> Option<()> {
        let Harm { blow, health, destroyed } = harm;
        let victim = self
            .things
            .get_mut(&blow.victim)
            .filter(|it| !it.description.destroyed && blow.is_possible())?;
        (victim.description.health, victim.description.destroyed) = (fraction(health), destroyed);
        let (class, name, before) =
            (victim.description.class, victim.description.name.clone(), victim.revision);
        victim.revision += 1;
        self.edition += 1;
        self.members.values_mut().for_each(|member| member.tell_harm(&harm, before));
        self.credit(harm, class, name);
        Some(())
    }

    /// Scores a harm to a thing of that class and name, and tells everybody of a kill.
    fn credit(&mut self, Harm { blow, destroyed, .. }: Harm, class: Class, name: String) {
        let by = blow.by.filter(|&by| by != blow.victim);
        let culprit = by.and_then(|by| self.things.get(&by)).map(|thing| &thing.description);
        // A player's missile outlives the aircraft that launched it.
        let is_players = |by: &ThingId| {
            by.owner != KEEPER || culprit.is_some_and(|it| it.class == Class::Player)
        };
        let player =
            by.filter(is_players).and_then(|by| self.members.get(&by.owner)).map(|it| &it.player);
        let by_name = player.map(|it| it.name.clone()).or(culprit.map(|it| it.name.clone()));
        // Nothing is earned by shooting at what one has made oneself.
        let is_own =
            |id: PlayerId| id == blow.victim.owner && (id != KEEPER || class == Class::Player);
        let scorer = player.map(|it| it.id).filter(|&id| class != Class::Fleeting && !is_own(id));
        if let Some(scorer) = scorer {
            self.score(
                scorer,
                Score { hits: blow.hits.into(), kills: destroyed.into(), deaths: 0 },
            );
        }
        if destroyed && class == Class::Player {
            self.score(blow.victim.owner, Score { deaths: 1, ..Score::default() });
        }
        if destroyed && (scorer.is_some() || matches!(class, Class::Player | Class::Aircraft)) {
            self.tell_all(&Notice::Kill(Kill { victim: name, by: by_name }));
        }
    }

    fn score(&mut self, id: PlayerId, more: Score) {
        if let Some(Score { hits, kills, deaths }) =
            self.members.get_mut(&id).map(|it| &mut it.player.score)
        {
            for (total, more) in [(hits, more.hits), (kills, more.kills), (deaths, more.deaths)] {
                *total = total.saturating_add(more);
            }
            self.members.values_mut().for_each(|member| _ = member.unscored.insert(id));
        }
    }
}
