//! Events wait in a flat queue, and triggers answer them.

use std::collections::VecDeque;

use super::Battle;
use super::cells::{of_battle, role};
use super::crowd::{Both, Id, NOBODY, TEAM, team_of};
use super::kit::Move;
use super::listeners::{AS_THE_DOER, Listener, pair_of};
use super::statuses::Landing;
use super::turn::{EVENT, depth};
use crate::engine::board::Settling;
use crate::engine::dice::{Dice, Moment, salt, site};
use crate::model::Happening;
use crate::model::program::Among;

pub const HAPPENINGS: usize = Happening::WORDS.len();

/// Whose deed something is.
#[derive(Clone, Copy)]
pub struct Cause {
    /// The other party in its events, and the team that has the credit.
    pub party: u8,
    pub team: u8,
    pub power: u16,
    /// Where it is tallied.
    pub slot: u32,
}

impl Cause {
    pub const NOBODYS: Self = Self { party: NOBODY as u8, team: 0, power: u16::MAX, slot: 0 };

    #[inline(always)]
    pub fn party(self) -> Id {
        self.party.into()
    }

    /// Whether whoever has the credit is an enemy of this member.
    #[inline(always)]
    pub fn is_hostile_to(self, id: Id) -> bool {
        usize::from(self.team) != team_of(id)
    }
}

#[derive(Clone, Copy)]
pub struct Event {
    happening: Happening,
    /// Whom it is done to, and who does it.
    parties: [u8; 2],
    pub power: u16,
    amount: i32,
}

impl Event {
    #[inline(always)]
    fn parties(self) -> [Id; 2] {
        [self.parties[0].into(), self.parties[1].into()]
    }

    #[inline(always)]
    pub fn of(happening: Happening, id: Id, cause: Cause, amount: i32) -> Self {
        Self { happening, parties: [id as u8, cause.party], power: cause.power, amount }
    }
}

impl Default for Event {
    fn default() -> Self {
        Self::of(Happening::FightStart, NOBODY, Cause::NOBODYS, 0)
    }
}

#[derive(Default)]
pub struct Queue<'a> {
    waiting: VecDeque<Event>,
    /// For each kind of event, who can answer it without being a party.
    onlookers: [Both; HAPPENINGS],
    /// The event that is being answered, and the onlookers who are still to hear it, the next last.
    pub event: Event,
    hearers: Vec<Id>,
    /// Who is trying its triggers and whose deed the latest is, or else a listed seat. Then those of
    /// its statuses that are still to come, the next last.
    hearing: [Id; 2],
    of_statuses: Vec<(&'a Listener, Landing)>,
    /// How often each owner has tried each trigger with dice in this stretch: a turn, or the start
    /// or end of a round.
    tries: Vec<(Id, u32, u32)>,
    /// The seat and which of its turns it is, or else the kind of event and 0.
    stretch: [u32; 2],
    /// In this round: the turns and triggers, how many there may be, and the coins for each kind of event.
    pub deeds: usize,
    pub most_deeds: usize,
    pub coins: [u32; HAPPENINGS],
}

impl Queue<'_> {
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.hearers.clear();
        self.of_statuses.clear();
    }

    /// Of all the kinds of event that anyone `looked_on`, a new member `looks_on` some.
    #[inline]
    pub fn start_listening(&mut self, id: Id, looks_on: u16, mut looked_on: u16) {
        while looked_on != 0 {
            let kind = looked_on.trailing_zeros() as usize;
            self.onlookers[kind].remove(id);
            self.onlookers[kind].0[team_of(id)] |= u64::from(looks_on >> kind & 1) << (id % TEAM);
            looked_on &= looked_on - 1;
        }
    }

    #[inline]
    pub fn begin_stretch(&mut self, stretch: [u32; 2]) {
        self.tries.clear();
        self.stretch = stretch;
    }

    fn salt_of_a_try(&mut self, owner: Id, luck: u32) -> u32 {
        let known = self.tries.iter().position(|it| (it.0, it.1) == (owner, luck));
        let place = known.unwrap_or_else(|| {
            self.tries.push((owner, luck, 0));
            self.tries.len() - 1
        });
        self.tries[place].2 += 1;
        let stretch = if self.stretch[1] == 0 { self.stretch[0] } else { salt(&self.stretch) };
        salt(&[stretch, luck, self.tries[place].2])
    }
}

impl<'a> Battle<'a> {
    #[inline(always)]
    pub(super) fn raise(&mut self, event: Event) {
        if self.plan.hears(event.happening) {
            self.enqueue(event);
        }
    }

    #[inline(always)]
    pub(super) fn enqueue(&mut self, event: Event) {
        self.queue.waiting.push_back(event);
        self.is_unsettled = true;
    }

    /// In a turn, for an event that is answered at once. One that nobody would hear is left out.
    #[inline(always)]
    pub(super) fn raise_to_answer(&mut self, event: Event) {
        let (kind, [to, by]) = (event.happening as usize, event.parties());
        let is_heard = self.hears(to, kind)
            || self.hears(by, AS_THE_DOER + kind)
            || self.plan.looked_on >> kind & 1 == 1;
        if is_heard || !self.queue.waiting.is_empty() {
            self.raise(event);
        }
    }

    #[inline(always)]
    pub(super) fn raise_change(&mut self, id: Id, cause: Cause, [before, after]: [i32; 2]) {
        let happening = if after < before { Happening::Hurt } else { Happening::Heal };
        if self.plan.hears(happening) && before != after {
            self.raise(Event::of(happening, id, cause, (after - before).abs()));
        }
    }

    /// The team whose turn it is, or one by the latest of the event's coins.
    #[inline]
    pub(super) fn first_team(&mut self, happening: Happening) -> usize {
        if self.actor != NOBODY {
            return team_of(self.actor);
        }
        let salt = salt(&[happening as u32, self.queue.coins[happening as usize]]);
        (self.dice.words(Moment::turn(self.round, 0).salted(salt), site::COIN, 0)[0] >> 31) as usize
    }

    /// Counts a turn, or a trigger that was used. Too many end the battle.
    #[inline(always)]
    pub(super) fn count_a_deed(&mut self) {
        self.queue.deeds += 1;
        if self.queue.deeds.max(self.queue.waiting.len()) > self.queue.most_deeds {
            (self.is_runaway, self.is_decided) = (true, true);
        }
    }

    /// To the turn, to a strike that may be under way, or to an event that is not fully answered.
    pub(super) fn is_a_party(&self, id: Id) -> bool {
        let Queue { waiting, event, hearers, hearing, of_statuses, .. } = &self.queue;
        self.actor == id
            || self.uses.iter().any(|it| it.targets.has(id))
            || waiting.iter().chain([event]).any(|it| it.parties.contains(&(id as u8)))
            || hearers.contains(&id)
            || hearing.contains(&id)
            || of_statuses.iter().any(|(_, landing)| landing.giver == id)
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, settling: Settling) {
        if self.is_unsettled {
            self.settle_all(settling);
        }
    }

    #[inline(never)]
    fn settle_all(&mut self, settling: Settling) {
        self.answer();
        while !self.is_decided && self.put_down_if_due(Some(settling)) {
            self.answer();
        }
        self.settled();
    }

    #[inline(always)]
    pub(super) fn answer(&mut self) {
        if self.is_unsettled && !self.is_decided {
            self.work_out_auras();
            if !self.queue.waiting.is_empty() {
                self.answer_all();
            }
        }
    }

    fn answer_all(&mut self) {
        while !self.is_decided
            && let Some(event) = self.queue.waiting.pop_front()
        {
            let (kind, [to, by]) = (event.happening as usize, event.parties());
            self.queue.event = event;
            let is_looked_on = self.plan.looked_on >> kind & 1 == 1;
            if is_looked_on || event.happening == Happening::Fall {
                self.queue.coins[kind] += u32::from(self.actor == NOBODY);
                self.list_onlookers(self.queue.onlookers[kind].within(self.up));
            }
            let present = self.up.and(self.rows.lingering);
            if self.hears(to, kind) && to != NOBODY && present.has(to) {
                self.go_through_triggers(to, kind);
            }
            if self.hears(by, AS_THE_DOER + kind) && by != NOBODY && by != to && present.has(by) {
                self.go_through_triggers(by, kind);
            }
            while is_looked_on && let Some(onlooker) = self.queue.hearers.pop() {
                if self.up.has(onlooker) {
                    self.go_through_triggers(onlooker, kind);
                }
            }
        }
        (self.queue.event, self.queue.hearing) = Default::default();
    }

    #[inline(never)]
    fn list_onlookers(&mut self, mut onlookers: Both) {
        let Event { happening, parties, .. } = self.queue.event;
        parties
            .into_iter()
            .filter(|&it| Id::from(it) != NOBODY)
            .for_each(|it| onlookers.remove(it.into()));
        let is_a_question = onlookers.0.iter().all(|&bits| bits != 0);
        let first = if is_a_question { self.first_team(happening) } else { 0 };
        for crowd in [onlookers.team(first ^ 1), onlookers.team(first)] {
            if crowd.has_several() {
                self.queue.hearers.extend(self.rows.in_order(crowd).rev());
            } else if !crowd.is_empty() {
                self.queue.hearers.push(crowd.first());
            }
        }
    }

    #[inline(always)]
    fn hears(&self, id: Id, kind: usize) -> bool {
        self.fighters[id].hears >> kind & 1 == 1
    }

    #[inline(never)]
    fn go_through_triggers(&mut self, owner: Id, kind: usize) {
        let (kit, [to, by]) = (self.fighters[owner].kit, self.queue.event.parties());
        let [own, of_statuses] = &kit.listeners[kind % HAPPENINGS];
        let pair = pair_of([to, by], owner);
        if !of_statuses.is_empty() {
            self.list_status_triggers(of_statuses, owner, pair);
        }
        self.queue.hearing = [owner; 2];
        for listener in own.iter().filter(|it| it.fits >> pair & 1 == 1) {
            let trigger = &kit.triggers[listener.trigger];
            self.try_trigger(
                trigger,
                owner,
                listener.of_the_doer >> pair & 1 == 1,
                trigger.cause(owner),
            );
        }
        if !self.queue.of_statuses.is_empty() {
            self.go_through_status_triggers(owner, pair);
        }
    }

    #[inline(never)]
    fn list_status_triggers(&mut self, listeners: &'a [Listener], owner: Id, pair: usize) {
        for listener in listeners.iter().rev().filter(|it| it.fits >> pair & 1 == 1) {
            let landings = self.fighters[owner].landings.iter().rev();
            for &landing in landings.filter(|it| it.status == listener.status) {
                self.queue.of_statuses.push((listener, landing));
            }
        }
    }

    #[inline(never)]
    fn go_through_status_triggers(&mut self, owner: Id, pair: usize) {
        while let Some((listener, landing)) = self.queue.of_statuses.pop() {
            let (trigger, credit) =
                (&self.fighters[owner].kit.triggers[listener.trigger], landing.credit);
            let cause = Cause {
                party: landing.giver as u8,
                team: self.plan.scenario.cast()[credit].team as u8,
                power: trigger.cause.power,
                slot: self.counter.slot(&self.plan.slots, credit, trigger.cause.power.into()),
            };
            self.cells[of_battle::STACKS] = landing.stacks.into();
            self.cells[of_battle::POTENCY] = landing.potency;
            self.queue.hearing[1] = landing.giver;
            self.try_trigger(trigger, owner, listener.of_the_doer >> pair & 1 == 1, cause);
        }
    }

    #[inline(always)]
    fn try_trigger(&mut self, trigger: &'a Move, owner: Id, is_of_the_doer: bool, cause: Cause) {
        if self.is_decided {
            return;
        }
        let b = if trigger.reads_its_event {
            self.show_the_event(trigger, owner, is_of_the_doer)
        } else {
            owner
        };
        self.cast_as(role::a(depth(EVENT)), owner);
        if trigger.may_roll {
            let salt = self.queue.salt_of_a_try(owner, trigger.rule.luck);
            self.open_use(
                EVENT,
                owner,
                Moment::turn(self.round, self.fighters[owner].seat).salted(salt),
            );
        }
        let is_used = match trigger.is_direct {
            true => self.use_directly(trigger, [owner, b], cause),
            false => self.use_if_usable(trigger, [owner, b], cause),
        };
        if is_used {
            self.count_a_deed();
            self.work_out_auras();
        }
    }

    /// Lets a trigger's formulas read the event. Gives the one candidate that it may name.
    #[inline(always)]
    fn show_the_event(&mut self, trigger: &Move, owner: Id, is_of_the_doer: bool) -> Id {
        let ([to, by], amount) = (self.queue.event.parties(), self.queue.event.amount);
        let [it, other] = if is_of_the_doer { [by, to] } else { [to, by] };
        let it = if it == NOBODY { owner } else { it };
        let other = if other == NOBODY { it } else { other };
        self.cast_as(role::IT, it);
        self.cast_as(role::OTHER, other);
        self.cells[of_battle::AMOUNT] = amount.into();
        match trigger.rule.selection.among {
            Among::It => it,
            Among::Other => other,
            _ => owner,
        }
    }

    #[inline(never)]
    fn use_if_usable(&mut self, trigger: &'a Move, [a, b]: [Id; 2], cause: Cause) -> bool {
        let usable = self.try_move(trigger, [a, b]);
        usable.map(|usable| self.aim_and_use::<EVENT>(usable, a, cause)).is_some()
    }
}
