//! Events wait in a flat queue, and triggers answer them.

use std::collections::VecDeque;

use super::Battle;
use super::cells::{of_battle, role};
use super::crowd::{Both, Id, NOBODY, TEAM, team_of};
use super::kit::Move;
use super::statuses::Landing;
use super::turn::EVENT;
use crate::engine::board::Settling;
use crate::engine::dice::{Dice, Moment, salt, site};
use crate::model::program::Among;
use crate::model::{Cue, Happening, Whose};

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
    pub fn of(happening: Happening, id: Id, cause: Cause, amount: i32) -> Self {
        Self { happening, parties: [id as u8, cause.party], power: cause.power, amount }
    }
}

impl Default for Event {
    fn default() -> Self {
        Self::of(Happening::FightStart, NOBODY, Cause::NOBODYS, 0)
    }
}

/// What a party to an event is to the one who hears it.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Ally,
    Enemy,
    Itself,
    Nobody,
}

impl Relation {
    const ALL: [Self; 4] = [Self::Ally, Self::Enemy, Self::Itself, Self::Nobody];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    fn of(party: Id, owner: Id) -> usize {
        ((party ^ owner) / TEAM + 2 * usize::from(party == owner))
            | (3 * usize::from(party == NOBODY))
    }
}

/// One of a member's triggers, for one kind of event.
pub struct Listener {
    trigger: usize,
    /// A bit for each pair of relations that the parties can have: where a cue fits, and where the
    /// first that does is about the doer.
    fits: u16,
    of_the_doer: u16,
    /// The status that gives it.
    status: usize,
}

impl Listener {
    /// A member's own, and those of statuses.
    pub fn all(triggers: &[Move], kind: usize) -> [Vec<Self>; 2] {
        let mut all = [Vec::new(), Vec::new()];
        for (trigger, Move { rule, .. }) in triggers.iter().enumerate() {
            let mut it =
                Self { trigger, fits: 0, of_the_doer: 0, status: rule.status.unwrap_or(0) };
            for pair in 0..u16::BITS as usize {
                let parties = [pair / 4, pair % 4].map(|it| Relation::ALL[it]);
                let mut cues = rule.cues.iter().filter(|cue| cue.happening as usize == kind);
                if let Some(cue) = cues.find(|cue| fits(cue, parties)) {
                    it.fits |= 1 << pair;
                    it.of_the_doer |= u16::from(cue.is_of_the_doer) << pair;
                }
            }
            all[usize::from(rule.status.is_some())].extend((it.fits != 0).then_some(it));
        }
        all
    }
}

fn fits(cue: &Cue, mut parties: [Relation; 2]) -> bool {
    parties.rotate_left(cue.is_of_the_doer.into());
    let [it, other] = parties;
    let is_about = match cue.whose {
        Whose::Own => it == Relation::Itself,
        Whose::Ally => it == Relation::Ally,
        Whose::Enemy => it == Relation::Enemy,
        Whose::Anyone => it != Relation::Nobody,
    };
    let needs_enemies =
        cue.is_of_the_doer && matches!(cue.happening, Happening::Hurt | Happening::Fall);
    let are_enemies =
        other != Relation::Nobody && (it == Relation::Enemy) != (other == Relation::Enemy);
    cue.happening.is_about_nobody() || (is_about && (are_enemies || !needs_enemies))
}

#[derive(Default)]
pub struct Queue<'a> {
    waiting: VecDeque<Event>,
    /// For each kind of event, who can answer it without being a party.
    onlookers: [Both; HAPPENINGS],
    /// The event that is being answered, and the onlookers who are still to hear it, the next last.
    pub event: Event,
    hearers: Vec<Id>,
    /// Who is trying its triggers, whose deed the latest is, and those of its statuses that are
    /// still to come, the next last.
    hearing: [Option<Id>; 2],
    of_statuses: Vec<(&'a Listener, Landing)>,
    /// How often each owner has tried each trigger with dice in this stretch: a turn, or the start
    /// or end of a round.
    tries: Vec<(Id, u32, u32)>,
    stretch: u32,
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
    pub fn begin_stretch(&mut self, stretch: u32) {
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
        salt(&[self.stretch, luck, self.tries[place].2])
    }
}

impl<'a> Battle<'a> {
    #[inline(always)]
    pub(super) fn raise(&mut self, event: Event) {
        if self.plan.hears(event.happening) {
            self.queue.waiting.push_back(event);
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
            || hearing.contains(&Some(id))
            || of_statuses.iter().any(|(_, landing)| landing.giver == id)
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, settling: Settling) {
        self.answer();
        while !self.is_decided && self.put_down_if_due(Some(settling)) {
            self.answer();
        }
        self.settled();
    }

    #[inline(always)]
    pub(super) fn answer(&mut self) {
        if !self.is_decided {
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
            let (kind, [to, by]) = (event.happening as usize, event.parties.map(Id::from));
            self.queue.event = event;
            if self.actor == NOBODY {
                self.queue.coins[kind] += 1;
            }
            let onlookers = self.queue.onlookers[kind].within(self.up);
            if !onlookers.is_empty() {
                self.list_onlookers(onlookers);
            }
            let present = self.up.and(self.rows.lingering);
            if to != NOBODY && present.has(to) {
                self.hear(to, kind);
            }
            if by != NOBODY && by != to && present.has(by) {
                self.hear(by, kind);
            }
            while let Some(onlooker) = self.queue.hearers.pop() {
                if self.up.has(onlooker) {
                    self.hear(onlooker, kind);
                }
            }
        }
        (self.queue.event, self.queue.hearing) = Default::default();
    }

    #[inline]
    fn list_onlookers(&mut self, mut onlookers: Both) {
        let Event { happening, parties, .. } = self.queue.event;
        parties
            .into_iter()
            .filter(|&it| Id::from(it) != NOBODY)
            .for_each(|it| onlookers.remove(it.into()));
        let is_a_question = onlookers.0.iter().all(|&bits| bits != 0);
        let first = if is_a_question { self.first_team(happening) } else { 0 };
        for crowd in [first ^ 1, first].map(|team| onlookers.team(team)) {
            if crowd.has_several() {
                self.queue.hearers.extend(self.rows.in_order(crowd).rev());
            } else if !crowd.is_empty() {
                self.queue.hearers.push(crowd.first());
            }
        }
    }

    #[inline(always)]
    fn hear(&mut self, owner: Id, kind: usize) {
        if self.fighters[owner].kit.hears >> kind & 1 == 1 {
            self.go_through_triggers(owner, kind);
        }
    }

    fn go_through_triggers(&mut self, owner: Id, kind: usize) {
        let (kit, [to, by]) = (self.fighters[owner].kit, self.queue.event.parties.map(Id::from));
        let ([own, of_statuses], pair) =
            (&kit.listeners[kind], 4 * Relation::of(to, owner) + Relation::of(by, owner));
        let fits = |it: &&Listener| it.fits >> pair & 1 == 1;
        if !self.fighters[owner].landings.is_empty() {
            for listener in of_statuses.iter().rev().filter(fits) {
                let landings = self.fighters[owner].landings.iter().rev();
                for &landing in landings.filter(|it| it.status == listener.status) {
                    self.queue.of_statuses.push((listener, landing));
                }
            }
        }
        for listener in own.iter().filter(fits) {
            let trigger = &kit.triggers[listener.trigger];
            self.try_trigger(
                trigger,
                owner,
                listener.of_the_doer >> pair & 1 == 1,
                trigger.cause(owner),
            );
        }
        while let Some((listener, landing)) = self.queue.of_statuses.pop() {
            let (trigger, credit) = (&kit.triggers[listener.trigger], landing.credit);
            let cause = Cause {
                party: landing.giver as u8,
                team: self.plan.scenario.cast()[credit].team as u8,
                power: trigger.cause.power,
                slot: self.counter.slot(&self.plan.slots, credit, trigger.cause.power.into()),
            };
            self.cells[of_battle::STACKS] = landing.stacks.into();
            self.cells[of_battle::POTENCY] = landing.potency;
            self.try_trigger(trigger, owner, listener.of_the_doer >> pair & 1 == 1, cause);
        }
    }

    fn try_trigger(&mut self, trigger: &'a Move, owner: Id, is_of_the_doer: bool, cause: Cause) {
        if self.is_decided {
            return;
        }
        let Event { parties: [to, by], amount, .. } = self.queue.event;
        let [it, other] = (if is_of_the_doer { [by, to] } else { [to, by] }).map(Id::from);
        let it = if it == NOBODY { owner } else { it };
        let other = if other == NOBODY { it } else { other };
        self.queue.hearing = [Some(owner), Some(cause.party())];
        self.cast_as(role::IT, it);
        self.cast_as(role::OTHER, other);
        self.cells[of_battle::AMOUNT] = amount.into();
        let salt =
            if trigger.may_roll { self.queue.salt_of_a_try(owner, trigger.rule.luck) } else { 0 };
        self.open_use(
            EVENT,
            owner,
            Moment::turn(self.round, self.fighters[owner].seat).salted(salt),
        );
        let b = if trigger.rule.selection.among == Among::Other { other } else { it };
        if let Some(usable) = self.try_move(trigger, [owner, b]) {
            self.aim_and_use::<EVENT>(usable, owner, cause);
            self.count_a_deed();
            self.work_out_auras();
        }
    }
}
