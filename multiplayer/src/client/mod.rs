//! A player's end of the session.

mod failure;
mod others;
mod own;
mod talk;

use std::collections::{BTreeMap, VecDeque};

pub use failure::Failure;
pub use others::Other;
use others::Others;
use own::Own;
use serde::{Deserialize, Serialize};
use talk::Call;

use crate::clock::Clock;
use crate::crypto::Echo;
use crate::link::{Link, Traffic};
use crate::messages::{Item, Notice, Request};
use crate::{
    Application, Audience, Blow, Chat, Code, Description, Harm, Kill, Parting, Player, PlayerId,
    Setting, State, ThingId, Token, text,
};

/// With so much unsent, no more chat is taken.
const CHAT_BACKLOG_BYTES: usize = 8192;

/// What a client has heard. Each is told once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    /// This client is in the game: for the first time, or again after the server had given it up.
    Admitted,
    /// Another is in the game, or was there already.
    Joined(Player),
    /// Another has gone, with all their things.
    Left(Player, Parting),
    /// The scenery of this player, who may be this client, is not the server's.
    OtherScenery(Player),
    /// Somebody has spoken.
    Chat(Chat),
    /// Another has hit a thing of this client's, which should apply that and announce the harm.
    Claim(Blow),
    /// Another's thing has been harmed.
    Harm(Harm),
    /// Something has been destroyed.
    Kill(Kill),
}

/// See the crate's page.
#[derive(Serialize, Deserialize)]
pub struct Client {
    code: Code,
    token: Token,
    application: Application,
    link: Link,
    /// Who this is and in what game, once the server has said.
    admitted: Option<(Player, Setting)>,
    failure: Option<Failure>,
    players: BTreeMap<PlayerId, Player>,
    others: Others,
    own: Own,
    /// Kept out of the stream for a moment, so that the hits of a burst go as one.
    outbox: Vec<Request>,
    news: VecDeque<News>,
    clock: Clock,
    #[serde(skip)]
    call: Option<Call>,
    /// Of the latest packets.
    #[serde(skip)]
    echoes: VecDeque<Echo>,
    #[serde(skip)]
    posted_s: f64,
    #[serde(skip)]
    changed: bool,
}

impl Client {
    /// It begins to call the server at its first [`Client::send`].
    pub fn new(code: Code, token: Token, mut application: Application) -> Self {
        (application.name, application.team) =
            (text::name(&application.name), text::name(&application.team));
        Client {
            code,
            token,
            application,
            link: Link::default(),
            admitted: None,
            failure: None,
            players: BTreeMap::new(),
            others: Others::default(),
            own: Own::default(),
            outbox: Vec::new(),
            news: VecDeque::new(),
            clock: Clock::default(),
            call: None,
            echoes: VecDeque::new(),
            posted_s: 0.0,
            changed: true,
        }
    }

    /// Whether it has been admitted and knows the server's time.
    pub fn is_playing(&self) -> bool {
        self.admitted.is_some() && self.clock.is_set() && self.failure.is_none()
    }

    /// Once there is one, the client does nothing more.
    pub fn failure(&self) -> Option<Failure> {
        self.failure
    }

    /// Who this is, by the call sign that the server has given.
    pub fn me(&self) -> Option<&Player> {
        self.admitted.as_ref().map(|(me, _)| self.players.get(&me.id).unwrap_or(me))
    }

    /// What the game is.
    pub fn setting(&self) -> Option<&Setting> {
        self.admitted.as_ref().map(|(_, setting)| setting)
    }

    /// Everybody, this player too.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.players.values()
    }

    /// What has passed to and from the server.
    pub fn traffic(&self) -> Traffic {
        self.link.traffic
    }

    /// Of the latest echo from the server.
    pub fn round_trip_s(&self) -> f64 {
        self.clock.round_trip_s
    }

    /// How long nothing has come from the server.
    pub fn silent_s(&self) -> f64 {
        self.link.silent_s
    }

    /// Whether the server has had all that must reach it.
    pub fn is_flushed(&self) -> bool {
        self.outbox.is_empty() && self.link.stream.backlog_bytes() == 0
    }

    /// The oldest that has not been taken.
    pub fn take_news(&mut self) -> Option<News> {
        self.news.pop_front().inspect(|_| self.changed = true)
    }

    /// Whether it has changed since the last call in a way that must be saved.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed) | std::mem::take(&mut self.link.stream.changed)
    }

    /// Sends a line of chat, unless too many are waiting. It comes back as news.
    pub fn say(&mut self, to: Audience, line: &str) -> bool {
        let taken = self.link.stream.backlog_bytes() + self.outbox.len() * text::CHAT_CHARS
            < CHAT_BACKLOG_BYTES;
        if taken {
            self.post(Request::Say(to, text::plain(line, text::CHAT_CHARS)));
        }
        taken
    }

    /// Tells the owner of another's thing that this client has hit it.
    pub fn claim(&mut self, blow: Blow) {
        let absorbs = |request: &mut Request| match request {
            Request::Claim(first) => first.absorb(&blow),
            _ => false,
        };
        if !self.outbox.iter_mut().any(absorbs) {
            self.post(Request::Claim(blow));
        }
    }

    /// Tells everybody what has been done to a thing of this client's.
    pub fn announce(&mut self, harm: Harm) {
        self.own.note_harm(&harm);
        if let Some(Request::Harm(first)) = self.outbox.last_mut()
            && first.blow.absorb(&harm.blow)
        {
            (first.health, first.destroyed) = (harm.health, first.destroyed || harm.destroyed);
            self.changed = true;
        } else {
            self.post(Request::Harm(harm));
        }
    }

    /// Says what one of this client's things is and does. Call it every tick: it sends only what the
    /// others could not foresee. A serial is never used for a second thing.
    pub fn show(&mut self, serial: u32, description: &Description, mut state: State) {
        let Some((_, setting)) = self.admitted.as_ref().filter(|_| self.is_playing()) else {
            return;
        };
        state.time_s += self.clock.offset_s;
        if let Some(request) = self.own.show(serial, description, state, setting.origin_ecef_m) {
            self.post(request);
        }
    }

    /// One of this client's things has gone.
    pub fn withdraw(&mut self, serial: u32) {
        if self.own.withdraw(serial) {
            self.post(Request::Withdraw(serial));
        }
    }

    /// The others' things as they are thought to be at that time, less those that have fallen silent.
    pub fn others(&self, time_s: f64) -> impl Iterator<Item = Other<'_>> {
        self.others.at(time_s + self.clock.offset_s).filter(|_| self.is_playing())
    }

    /// Another's thing, silent or not.
    pub fn description(&self, id: ThingId) -> Option<&Description> {
        self.others.description(id)
    }

    /// The datagrams that say that this player has gone.
    pub fn leave(mut self) -> Vec<Vec<u8>> {
        self.link.last_words(&Item::Leaving)
    }

    fn post(&mut self, request: Request) {
        self.outbox.push(request);
        self.changed = true;
    }

    /// A server is trusted with the game, but its words are made plain as anybody's are.
    fn heed(&mut self, now_s: f64, notice: Notice) {
        let clean = |player: Player| Player {
            name: text::name(&player.name),
            team: text::name(&player.team),
            ..player
        };
        let label = |label: &str| text::plain(label, text::LABEL_CHARS);
        let origin_ecef_m = self.setting().map(|it| it.origin_ecef_m).unwrap_or_default();
        let news = match notice {
            Notice::Admitted(me, mut setting) => {
                setting.scenery_home = label(&setting.scenery_home);
                self.admitted = Some((clean(me), setting));
                Some(News::Admitted)
            }
            Notice::Joined(player) => {
                let player = clean(player);
                self.players.insert(player.id, player.clone());
                self.me().is_some_and(|me| me.id != player.id).then_some(News::Joined(player))
            }
            Notice::Left(id, why) => self.players.remove(&id).map(|player| News::Left(player, why)),
            Notice::OtherScenery(id) => self.players.get(&id).cloned().map(News::OtherScenery),
            Notice::Score(id, score) => {
                self.players.entry(id).and_modify(|player| player.score = score);
                None
            }
            Notice::Describe(id, description, packed) => {
                if let Some(state) = packed.unpack(origin_ecef_m) {
                    self.others.describe(now_s + self.clock.offset_s, id, description, state);
                }
                None
            }
            Notice::Withdraw(id) => {
                self.others.withdraw(id);
                None
            }
            Notice::Claim(blow) => blow.is_possible().then_some(News::Claim(blow)),
            Notice::Harm(harm) => self.others.harm(harm).map(News::Harm),
            Notice::Kill(Kill { victim, by }) => {
                Some(News::Kill(Kill { victim: label(&victim), by: by.as_deref().map(label) }))
            }
            Notice::Chat(Chat { from, to, text: line }) => {
                let (from, text) = (text::name(&from), text::plain(&line, text::CHAT_CHARS));
                Some(News::Chat(Chat { from, to, text }))
            }
        };
        self.news.extend(news);
    }
}
