//! Events wait in a flat queue, and triggers answer them.

use super::Battle;
use super::crowd::{ByByte, Crowd, Id, List, NOBODY};
use super::kit::Kit;
use super::statuses::Landing;
use super::triggers::{AS_THE_DOER, DOER, Listener, ONLOOKER, TARGET};
use crate::engine::board::Settling;
use crate::engine::dice::{Moment, salt, site};
use crate::model::{Happening, PowerId};

pub const HAPPENINGS: usize = Happening::WORDS.len();

/// Whose deed something is, in one word: the other party in its events, the team and the power that
/// have the credit, and where that is tallied.
#[derive(Clone, Copy)]
pub struct Cause(pub u64);

impl Cause {
    /// Its power and its slot are past all others.
    pub const NOBODYS: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(team: u8, power: PowerId, slot: u32) -> Self {
        Self(u64::from(team) << 8 | (power as u64) << 16 | u64::from(slot) << 32)
    }

    /// Of one that was just made, or is nobody's.
    #[inline(always)]
    pub fn with_party(self, party: u8) -> Self {
        Self(self.0 | u64::from(party))
    }

    pub fn without_party(self) -> Self {
        Self(self.0 | u64::from(NOBODY))
    }

    #[inline(always)]
    pub fn party(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn power(self) -> PowerId {
        ((self.0 >> 16) as u16).into()
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 >> 32) as usize
    }
}

#[derive(Clone, Copy)]
pub struct Event {
    pub cause: Cause,
    /// Among those that were raised.
    number: u32,
    pub amount: i32,
    happening: Happening,
    /// Whom it is done to.
    pub to: u8,
}

pub struct Queue<'a> {
    /// Those before `next` have been taken.
    events: Vec<Event>,
    next: usize,
    /// The kinds of event that someone of this line-up listens for, and a count of such events. Those
    /// that their parties cannot hear are left out of the queue, but count towards a runaway.
    pub heard: u32,
    raised: u32,
    /// What each member [hears as a party](super::triggers::heard_as_a_party) now, and which events
    /// it must be kept for.
    pub hears: ByByte<u32>,
    might_hear: ByByte<u32>,
    /// For each kind of event, who can answer it without being a party.
    onlookers: [Crowd; HAPPENINGS.next_power_of_two()],
    /// The onlookers of the event that is being answered.
    hearers: List,
    /// The triggers of statuses that one member is to try, each for a landing.
    pub calls: Vec<(&'a Listener, Landing<'a>)>,
    /// How often each owner has tried each trigger with dice since a turn started or something was
    /// announced. Emptying the set of those owners starts it anew.
    tries: Vec<(Id, u32, u32)>,
    pub have_tried: Crowd,
    pub announced: Happening,
    /// In this round: the turns and triggers, how many there may be, and the coins for each kind of event.
    pub deeds: u32,
    pub most_deeds: u32,
    pub coins: [u32; HAPPENINGS],
}

impl Queue<'_> {
    /// Events of some kinds are `looked_on`. Falls are always kept too, as each moves a coin.
    pub fn new(looked_on: u32) -> Self {
        Self {
            events: Vec::new(),
            next: 0,
            heard: 0,
            raised: 0,
            hears: ByByte::all(0),
            might_hear: ByByte::all(looked_on | 1 << Happening::Fall as u8),
            onlookers: Default::default(),
            hearers: List::EMPTY,
            calls: Vec::new(),
            tries: Vec::new(),
            have_tried: Crowd::NONE,
            announced: Happening::FightStart,
            deeds: 0,
            most_deeds: 0,
            coins: Default::default(),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.events.clear();
        self.next = 0;
    }

    /// The one that is being answered.
    #[inline(always)]
    pub fn event(&self) -> &Event {
        &self.events[self.next.wrapping_sub(1)]
    }

    /// How many were raised after that one.
    #[inline(always)]
    pub fn waiting(&self) -> u32 {
        self.raised.wrapping_sub(self.event().number)
    }

    #[cold]
    fn make_room(&mut self) {
        let answered = self.next.saturating_sub(1);
        self.events.drain(..answered);
        self.next -= answered;
        self.events.reserve(self.events.len() + 64);
    }

    /// For a member who takes the place of another.
    #[inline]
    pub fn start_listening(&mut self, id: Id, kit: &Kit, before: &Kit) {
        (self.hears[id as u8], self.might_hear[id as u8]) =
            (kit.hears, kit.might_hear | self.might_hear[NOBODY]);
        for kind in Crowd((kit.looks_on | before.looks_on).into()) {
            self.onlookers[kind % HAPPENINGS.next_power_of_two()]
                .set(id, kit.looks_on >> kind & 1 == 1);
        }
    }
}

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn raise(&mut self, happening: Happening, to: u8, cause: Cause, amount: i32) {
        if self.queue.heard >> happening as u8 & 1 == 1 {
            self.raise_a_heard(happening, to, cause, amount);
        }
    }

    /// For a kind of event that some trigger listens for.
    #[inline(always)]
    pub(super) fn raise_a_heard(
        &mut self,
        happening: Happening,
        to: u8,
        cause: Cause,
        amount: i32,
    ) {
        let Queue { might_hear, heard, raised, .. } = &mut self.queue;
        *raised = raised.wrapping_add(*heard >> happening as u8 & 1);
        if (might_hear[to] | might_hear[cause.party()] >> AS_THE_DOER) >> happening as u8 & 1 == 1 {
            self.enqueue(happening, to, cause, amount);
        }
    }

    /// For one that is answered at once, and so only by the triggers that its parties have now.
    #[inline(always)]
    pub(super) fn raise_to_answer(&mut self, happening: Happening, to: u8, cause: Cause) {
        let hears = &self.queue.hears;
        let heard = hears[to] | hears[cause.party()] >> AS_THE_DOER | self.looked_on;
        if heard >> happening as u8 & 1 == 1 {
            self.queue.raised = self.queue.raised.wrapping_add(1);
            self.enqueue(happening, to, cause, 0);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, happening: Happening, to: u8, cause: Cause, amount: i32) {
        let queue = &mut self.queue;
        if queue.events.len() == queue.events.capacity() {
            queue.make_room();
        }
        queue.events.push(Event { cause, number: queue.raised, amount, happening, to });
        self.is_unsettled = true;
    }

    /// The team whose turn it is, or one by the latest of the event's coins.
    #[inline(always)]
    pub(super) fn first_team(&self, happening: Happening) -> usize {
        if self.actor != NOBODY { self.teams[self.actor].into() } else { self.toss(happening) }
    }

    #[inline(never)]
    fn toss(&self, happening: Happening) -> usize {
        let salt = salt(&[happening as u32, self.queue.coins[happening as usize]]);
        (self.word(Moment::turn(self.round, 0).salted(salt), site::COIN) >> 31) as usize
    }

    pub(super) fn salt_of_a_try(&mut self, owner: Id, luck: u32) -> u32 {
        let stretch = match self.actor.into() {
            _ if self.actor == NOBODY => self.queue.announced as u32,
            actor => salt(&[self.seat(actor) as u32, self.fighters[actor].turns_in.0]),
        };
        let Queue { tries, have_tried, .. } = &mut self.queue;
        if have_tried.is_empty() {
            tries.clear();
        }
        let earlier = if have_tried.has(owner) { &tries[..] } else { &[] };
        let known = earlier.iter().rposition(|it| (it.0, it.1) == (owner, luck));
        have_tried.add(owner);
        let place = known.unwrap_or_else(|| {
            tries.push((owner, luck, 0));
            tries.len() - 1
        });
        tries[place].2 += 1;
        salt(&[stretch, luck, tries[place].2])
    }

    /// Counts a turn, or a trigger that was used. Too many end the battle, and so do too many events
    /// that are `waiting`.
    #[inline(always)]
    pub(super) fn count_a_deed(&mut self, waiting: u32) {
        self.queue.deeds += 1;
        if self.queue.deeds.max(waiting) > self.queue.most_deeds {
            (self.is_runaway, self.is_decided) = (true, true);
        }
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, settling: Settling) {
        if self.is_unsettled {
            self.answer_all(Some(settling));
        }
    }

    #[inline(always)]
    pub(super) fn answer(&mut self) {
        if !(self.queue.events.is_empty() && self.stirred.is_empty()) {
            self.answer_all(None);
        }
    }

    #[inline(never)]
    fn answer_all(&mut self, settling: Option<Settling>) {
        'settling: while !self.is_decided {
            self.work_out_auras();
            while let Some(event) = self.queue.events.get(self.queue.next) {
                self.queue.next += 1;
                self.answer_an_event(event.happening, event.to, event.cause.party());
                if self.is_decided {
                    break 'settling;
                }
            }
            self.queue.clear();
            if settling.is_none() || !self.put_down_if_due(settling) {
                break;
            }
        }
        if settling.is_some() {
            self.settled();
        }
    }

    #[inline(always)]
    fn answer_an_event(&mut self, happening: Happening, to: u8, by: u8) {
        let kind = happening as usize;
        let is_looked_on = self.looked_on >> kind & 1 == 1;
        if self.actor == NOBODY {
            self.queue.coins[kind] += 1;
        }
        let has_onlookers = is_looked_on && self.list_onlookers(happening, to, by);
        let present = self.up | self.lingering;
        if self.queue.hears[to] >> kind & 1 == 1 && present.has(to.into()) {
            self.go_through_triggers(to.into(), TARGET, kind);
        }
        if self.queue.hears[by] >> AS_THE_DOER >> kind & 1 == 1
            && by != to
            && present.has(by.into())
        {
            self.go_through_triggers_apart(by.into(), DOER, kind);
        }
        if has_onlookers {
            for place in self.queue.hearers.places() {
                let onlooker = self.queue.hearers.at(place);
                if self.up.has(onlooker) {
                    self.go_through_triggers_apart(onlooker, ONLOOKER, kind);
                }
            }
        }
    }

    /// Says whether there are any.
    #[inline(always)]
    fn list_onlookers(&mut self, happening: Happening, to: u8, by: u8) -> bool {
        let party = |id: u8| if id == NOBODY { Crowd::NONE } else { Crowd::of(id.into()) };
        let onlookers =
            (self.queue.onlookers[happening as usize] & self.up).but(party(to) | party(by));
        self.queue.hearers.clear();
        if onlookers.has_several() {
            let first = if self.is_mixed(onlookers) { self.first_team(happening) } else { 0 };
            for team in [first, first ^ 1] {
                self.rows.list(
                    team,
                    onlookers & self.plan.teams[team % 2],
                    &mut self.queue.hearers,
                );
            }
        } else {
            self.queue.hearers.push(onlookers.first());
        }
        !onlookers.is_empty()
    }

    /// Whether whoever has the credit for a deed is an enemy of this member.
    #[inline(always)]
    pub(super) fn is_hostile(&self, cause: Cause, id: Id) -> bool {
        (cause.0 >> 8) as u8 != self.teams[id as u8]
    }
}
