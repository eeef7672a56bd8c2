//! Events wait in a flat queue, and the board says which trigger answers next.

use super::{Board, Crowd, Luck};
use crate::engine::dice::{Moment, salt, site};
use crate::model::limits::RUNAWAY;
use crate::model::program::{Occasion, Rule};
use crate::model::{Compiled, Cue, Happening, PowerId, Whose};

/// Whose deed something is. The default is nobody's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    /// The other party in its events.
    pub party: Option<usize>,
    /// The member of the cast that has the credit, and its power.
    pub credit: Option<(usize, PowerId)>,
}

/// An event. Up to a thousand for each member may wait in each battle, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    happening: Happening,
    /// Whom it is done to, and who does it.
    parties: [Option<u8>; 2],
    amount: i32,
    power: Option<u32>,
}

impl Occurrence {
    pub fn of(happening: Happening, seat: usize, cause: Cause, amount: i32) -> Self {
        let parties = [Some(seat), cause.party].map(|party| party.map(|seat| seat as u8));
        Self { happening, parties, amount, power: cause.credit.map(|(_, power)| power as u32) }
    }

    pub fn of_nobody(happening: Happening) -> Self {
        Self { happening, parties: [None; 2], amount: 0, power: None }
    }
}

/// A trigger that fits an event, with all that its formulas can read of that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Call {
    pub owner: usize,
    /// Its place among its member's rules, and the entry of its `on` that fits.
    pub choice: usize,
    pub cue: usize,
    pub it: usize,
    pub other: usize,
    pub amount: i32,
    /// The power that caused the event.
    pub with: Option<PowerId>,
    pub stacks: u32,
    pub potency: f64,
    /// Whose deed it is: its owner's, or that of whoever gave its status.
    pub cause: Cause,
    salt: u32,
}

/// What is known of a program's triggers before any battle.
pub struct Listeners {
    /// For each member of the cast and kind of event, the triggers that listen for it, last first.
    triggers: Vec<[Vec<Listener>; Happening::WORDS.len()]>,
    /// For each member, a bit for each kind of event that it can answer without being a party.
    looks_on: Vec<u16>,
    heard: u16,
    /// For each member, whether it has a rule for its arrival.
    pub(super) has_a_start: Vec<bool>,
    /// By power.
    attributes: Vec<Vec<f64>>,
}

/// One of a member's triggers, with its cues for one kind of event. Each has its place.
struct Listener {
    choice: usize,
    status: Option<usize>,
    power: Option<PowerId>,
    cues: Vec<(usize, Cue)>,
}

impl Listener {
    fn of(choice: usize, rule: &Rule, happening: Happening) -> Option<Self> {
        let cues = rule.cues.iter().copied().enumerate();
        let cues = Vec::from_iter(cues.filter(|(_, cue)| cue.happening == happening));
        (!cues.is_empty()).then_some(Self {
            choice,
            status: rule.status,
            power: rule.power.0,
            cues,
        })
    }
}

impl Listeners {
    pub fn of(scenario: &Compiled) -> Self {
        let (mut triggers, mut looks_on, mut attributes, mut heard) = (vec![], vec![], vec![], 0);
        for member in scenario.cast() {
            triggers.push(Happening::WORDS.map(|(happening, ..)| {
                let choices = member.choices.iter().enumerate().rev();
                choices.filter_map(|(place, it)| Listener::of(place, &it.rule, happening)).collect()
            }));
            let cues = || member.rules().flat_map(|rule| &rule.cues);
            let add = |bits: u16, cue: &Cue| bits | 1 << cue.happening as u8;

            looks_on.push(cues().filter(|cue| cue.is_of_others()).fold(0, add));
            heard = cues().fold(heard, add);
            for rule in member.rules().filter(|rule| !rule.attributes.is_empty()) {
                let Some(power) = rule.power.0 else { continue };
                attributes.resize(attributes.len().max(power + 1), Vec::new());
                attributes[power].clone_from(&rule.attributes);
            }
        }
        let starts =
            scenario.cast().iter().map(|it| it.rules().any(|it| it.on == Occasion::Arrival));
        Self { triggers, looks_on, heard, has_a_start: starts.collect(), attributes }
    }

    #[inline]
    pub fn hear(&self, happening: Happening) -> bool {
        self.heard >> happening as u8 & 1 == 1
    }
}

/// How far the first event has been answered.
#[derive(Default)]
pub(super) struct Answering {
    event: Option<Occurrence>,
    /// Who is still to hear it, and what the latest of them is still to try. The next is last.
    hearers: Vec<usize>,
    calls: Vec<Call>,
    /// How often each owner has tried each trigger since a turn started or ended.
    tries: Vec<(usize, u32, u32)>,
    /// Tells that stretch from the round's others.
    stretch: u32,
}

impl Answering {
    pub fn clear(&mut self) {
        self.event = None;
        self.hearers.clear();
        self.calls.clear();
    }

    pub fn begin_stretch(&mut self, stretch: u32) {
        self.tries.clear();
        self.stretch = stretch;
    }
}

impl Board<'_> {
    /// Notes what the member who has just taken a seat listens for.
    pub(super) fn start_listening(&mut self, seat: usize, member: usize) {
        for kind in (0..self.onlookers.len()).filter(|kind| self.listeners.heard >> kind & 1 == 1) {
            match self.listeners.looks_on[member] >> kind & 1 {
                1 => self.onlookers[kind].add(seat),
                _ => self.onlookers[kind].remove(seat),
            }
        }
    }

    #[inline]
    pub fn raise(&mut self, event: Occurrence) {
        if self.listeners.hear(event.happening) {
            self.queue.push_back(event);
        }
    }

    /// Of a base score that moved, if it is health.
    #[inline]
    pub fn raise_change(&mut self, seat: usize, cause: Cause, [before, after]: [i32; 2]) {
        let happening = if after < before { Happening::Hurt } else { Happening::Heal };
        if before != after {
            self.raise(Occurrence::of(happening, seat, cause, (after - before).abs()));
        }
    }

    /// Whose deed a use of a rule of `a` is.
    #[inline]
    pub fn cause(&self, occasion: Occasion, a: usize, power: Option<PowerId>) -> Cause {
        match occasion {
            Occasion::Event => self.call.cause,
            _ => Cause {
                party: power.map(|_| a),
                credit: power.map(|it| (self.seats[a].member, it)),
            },
        }
    }

    /// When a use of a rule of `a` rolls its dice, outside its strikes. Not for a reaction.
    #[inline]
    pub fn moment(&self, occasion: Occasion, a: usize) -> Moment {
        let salt = match occasion {
            Occasion::Event => self.call.salt,
            Occasion::Arrival => salt(&[site::ARRIVAL, self.arrivals]),
            _ => match [self.seats[a].turns_in_round, self.action] {
                [..=1, 1] => 0,
                later => salt(&later),
            },
        };
        Moment::turn(self.round, a).salted(salt)
    }

    /// A power attribute of the power that caused the event that is being answered.
    pub fn with(&self, attribute: usize) -> f64 {
        let of_power = self.call.with.map(|power| &self.listeners.attributes[power]);
        of_power.unwrap_or(&self.scenario.laws().default_attributes)[attribute]
    }

    /// The team whose turn it is, or one by a coin.
    pub(super) fn first_team(&mut self, happening: Happening, mut luck: impl Luck) -> usize {
        self.actor.map(|actor| self.seats[actor].team).unwrap_or_else(|| {
            self.coins[happening as usize] += 1;
            let salt = salt(&[happening as u32, self.coins[happening as usize]]);
            (luck(Moment::turn(self.round, 0).salted(salt), site::COIN) >> 31) as usize
        })
    }

    /// Counts a turn, or a trigger that was used. Too many end the battle.
    #[inline]
    pub fn count_a_deed(&mut self) {
        self.deeds += 1;
        if self.deeds.max(self.queue.len()) > RUNAWAY * self.listed {
            (self.is_runaway, self.is_decided) = (true, true);
        }
    }

    /// To the turn, to a strike that may be under way, or to an event that is not fully answered.
    pub(super) fn is_a_party(&self, seat: usize) -> bool {
        let Answering { event, hearers, calls, .. } = &self.answering;
        let mut calls = calls.iter().chain([&self.call]);
        self.actor == Some(seat)
            || self.uses.iter().any(|it| it.targets.contains(&seat))
            || event.iter().chain(&self.queue).any(|it| it.parties.contains(&Some(seat as u8)))
            || hearers.contains(&seat)
            || calls.any(|it| it.owner == seat || it.cause.party == Some(seat))
    }

    /// Makes [`Self::call`] the next trigger to try. False if the queue has been answered.
    #[inline]
    pub fn next_call(&mut self, mut luck: impl Luck) -> bool {
        while !self.is_decided {
            if let Some(call) = self.answering.calls.pop() {
                self.make(call);
                return true;
            } else if let Some(hearer) = self.answering.hearers.pop() {
                self.list_calls(hearer);
            } else if let Some(event) = self.queue.pop_front() {
                self.list_hearers(event, &mut luck);
            } else {
                (self.answering.event, self.call) = Default::default();
                break;
            }
        }
        false
    }

    fn make(&mut self, call: Call) {
        let luck =
            self.scenario.cast()[self.seats[call.owner].member].choices[call.choice].rule.luck;
        let Answering { tries, stretch, .. } = &mut self.answering;
        let known = tries.iter().position(|it| (it.0, it.1) == (call.owner, luck));
        let place = known.unwrap_or_else(|| {
            tries.push((call.owner, luck, 0));
            tries.len() - 1
        });
        tries[place].2 += 1;
        self.call = Call { salt: salt(&[*stretch, luck, tries[place].2]), ..call };
    }

    fn list_hearers(&mut self, event: Occurrence, luck: impl Luck) {
        let first = self.first_team(event.happening, luck);
        let [to, by] = event.parties.map(|party| party.map(usize::from));
        let parties = Crowd::from_iter([to, by].into_iter().flatten());
        let mut hearers = std::mem::take(&mut self.answering.hearers);
        for team in [first ^ 1, first] {
            let onlookers = (self.onlookers[event.happening as usize] & self.up[team]).but(parties);
            if !onlookers.is_empty() {
                hearers.extend(self.row(team, onlookers).rev());
            }
        }
        let parties = [by.filter(|_| by != to), to].into_iter().flatten();
        hearers.extend(parties.filter(|&seat| self.is_up(seat) || self.lingering.has(seat)));
        (self.answering.hearers, self.answering.event) = (hearers, Some(event));
    }

    fn list_calls(&mut self, owner: usize) {
        let Some(event) = self.answering.event else { return };
        let triggers = &self.listeners.triggers[self.seats[owner].member][event.happening as usize];
        let is_a_party = event.parties.contains(&Some(owner as u8));
        if triggers.is_empty() || !(is_a_party || self.is_up(owner)) {
            return;
        }
        let mut calls = std::mem::take(&mut self.answering.calls);
        for &Listener { choice, status, power, ref cues } in triggers {
            if status.is_some_and(|status| self.stacks(owner, status) == 0) {
                continue;
            }
            let fit = cues.iter().find_map(|(at, cue)| Some((*at, self.fit(cue, event, owner)?)));
            let Some((cue, [it, other])) = fit else { continue };
            let (amount, with) = (event.amount, event.power.map(|power| power as usize));
            let cause = self.cause(Occasion::Turn, owner, power);
            let call =
                Call { owner, choice, cue, it, other, amount, with, cause, ..Call::default() };
            match status {
                None => calls.push(call),
                Some(status) => {
                    calls.extend(self.landings(owner, status).rev().map(|landing| Call {
                        stacks: landing.stacks,
                        potency: landing.potency,
                        cause: Cause {
                            party: landing.giver,
                            credit: power.map(|it| (landing.credit, it)),
                        },
                        ..call
                    }))
                }
            }
        }
        self.answering.calls = calls;
    }

    /// `it` and `other`, if an owner's cue for this kind of event fits it.
    fn fit(&self, cue: &Cue, event: Occurrence, owner: usize) -> Option<[usize; 2]> {
        if event.happening.is_about_nobody() {
            return Some([owner; 2]);
        }
        let mut parties = event.parties.map(|party| party.map(usize::from));
        parties.rotate_left(cue.is_of_the_doer.into());
        let it = parties[0]?;
        let (other, team) = (parties[1].unwrap_or(it), |seat: usize| self.seats[seat].team);
        let is_hostile =
            cue.is_of_the_doer && matches!(event.happening, Happening::Hurt | Happening::Fall);
        let is_about = match cue.whose {
            Whose::Own => it == owner,
            Whose::Ally => it != owner && team(it) == team(owner),
            Whose::Enemy => team(it) != team(owner),
            Whose::Anyone => true,
        };
        (is_about && !(is_hostile && team(it) == team(other))).then_some([it, other])
    }
}
