//! Steps 1 to 3 of a turn: whether a member acts, by which rule, and on whom.

use super::Battle;
use super::closures::{Operand, Sieve};
use super::crowd::{Crowd, Id, team_of};
use super::kit::Move;
use super::turn::{STRUCK, TURN, UPKEEP, depth};
use crate::engine::dice::{Dice, share, site};
use crate::formula::{Throw, whole_down};
use crate::model::limits::MAX_AMOUNT;
use crate::model::program::{Among, Need, Occasion, Rule};
use crate::model::{Order, SLACK, Target};

/// A rule that is usable now.
#[derive(Clone, Copy)]
pub struct Usable<'a> {
    pub used: &'a Move,
    pub candidates: Crowd,
    /// The bits of those of them who may be its first main target.
    pub mains: u64,
    weight: f64,
}

impl<'a> Battle<'a> {
    /// In a reaction, `b` is the attacker.
    #[inline(always)]
    pub(super) fn choose<const ON: usize>(&mut self, [a, b]: [Id; 2]) -> Option<Usable<'a>> {
        let kit = self.fighters[a].kit;
        if ON != UPKEEP && kit.can_act[depth(ON)].as_ref().is_some_and(|can_act| !can_act(self)) {
            return None;
        }
        let (mut best, mut highest) = (None, f64::NEG_INFINITY);
        self.usable.clear();
        for offered in &kit.chosen[ON] {
            if offered.priority < highest {
                break;
            } else if !self.has(offered, a) {
                continue;
            }
            let Some(mut usable) = self.try_move(offered, [a, b]) else { continue };
            let mut priority = offered.priority;
            if let Some(measure) = &offered.measured_priority {
                (priority, usable.mains) = measure(self, usable.candidates.with_bits(usable.mains));
            }
            if priority > highest {
                (best, highest) = (Some(usable), priority);
                self.usable.clear();
            } else if priority == highest {
                self.usable.push(usable);
            }
        }
        if self.usable.is_empty() { best } else { self.draw_by_weight(best?, a, ON) }
    }

    fn draw_by_weight(&mut self, first: Usable<'a>, a: Id, on: usize) -> Option<Usable<'a>> {
        self.usable.insert(0, first);
        self.usable.sort_unstable_by_key(|it| it.used.place);
        let total = self.usable.iter().map(|usable| usable.weight).sum();
        let mut drawn = match on == TURN && self.uses_the_stream(a) {
            true => self.dice.power(self.fighters[a].seat, total),
            false => share(self.dice.words(self.uses[depth(on)].moment, site::POWER, 0)[0], total),
        };
        let passed = self.usable.iter().filter(|usable| {
            drawn -= usable.weight;
            drawn >= 0.0
        });
        self.usable.get(passed.count()).copied()
    }

    /// `b` is the one candidate that an event or a blow names, if there is one.
    #[inline(always)]
    pub(super) fn try_move(&mut self, offered: &'a Move, [a, b]: [Id; 2]) -> Option<Usable<'a>> {
        if offered.costs.iter().any(|&(cell, least)| self.read(a, cell) < least)
            || (offered.has_other_needs && !self.is_ready(offered, a))
        {
            return None;
        }
        let candidates = self.candidates(offered, [a, b]);
        let mains = self.passing(candidates, &offered.can_target).bits;
        if mains == 0 {
            return None;
        }
        let weight = match &offered.weight {
            Some(weight) => whole_down(weight.get(self).clamp(0.0, MAX_AMOUNT)) as f64,
            None => 1.0,
        };
        (weight >= 1.0).then_some(Usable { used: offered, candidates, mains, weight })
    }

    /// Whether it has what a rule needs besides its costs.
    fn is_ready(&self, offered: &Move, a: Id) -> bool {
        offered.rule.needs.iter().all(|need| match *need {
            Need::Score { .. } => true,
            Need::Ready { uses } => {
                let clock = self.fighters[a].clocks[offered.clock];
                uses.is_none_or(|uses| clock.used < uses) && self.now(a) >= clock.ready_in
            }
            Need::Room => self.has_room_for(&offered.rule, a),
        })
    }

    /// Whom a rule may be used on, before its `when` is asked and its range measured.
    #[inline(always)]
    pub(super) fn among(&self, rule: &Rule, [a, b]: [Id; 2]) -> Crowd {
        let all = if rule.selection.are_down { self.seated.but(self.up) } else { self.standing };
        let only = |id| Crowd::of(id).within(all.team(team_of(id)).bits);
        match rule.selection.among {
            Among::Enemies => all.team(team_of(a) ^ 1),
            Among::Allies => all.team(team_of(a)),
            Among::Owner if rule.on == Occasion::Event && !rule.selection.are_down => Crowd::of(a),
            Among::Owner => only(a),
            Among::Attacker | Among::It | Among::Other => only(b),
        }
    }

    #[inline(always)]
    pub(super) fn candidates(&mut self, used: &Move, [a, b]: [Id; 2]) -> Crowd {
        let mut among = self.among(&used.rule, [a, b]);
        if used.rule.selection.among == Among::Attacker {
            among = self.in_range(among, a, used.rule.selection.range);
        }
        self.passing(among, &used.when)
    }

    #[inline(always)]
    pub(super) fn passing(&mut self, among: Crowd, sieve: &Option<Sieve>) -> Crowd {
        match sieve {
            Some(sieve) if !among.is_empty() => among.with_bits(sieve(self, among)),
            _ => among,
        }
    }

    #[inline(always)]
    pub(super) fn in_range(&self, among: Crowd, centre: Id, range: f32) -> Crowd {
        if self.plan.is_flat {
            return among;
        }
        let centre = self.fighters[centre].location;
        among.those(|id| centre.is_in_range(self.fighters[id].location, range))
    }

    /// Of a crowd that is not empty.
    #[inline(always)]
    pub(super) fn main_target(&mut self, used: &Move, among: Crowd, a: Id, depth: usize) -> Id {
        if among.has_several() { self.pick(used, among, a, depth) } else { among.first() }
    }

    fn pick(&mut self, used: &Move, mut among: Crowd, a: Id, depth: usize) -> Id {
        let it = self.use_mut(depth);
        let (moment, strike) = (it.moment, it.strike);
        let tied = match (&used.aim, &used.rule.selection.main) {
            (Some(measure), _) => among.with_bits(measure(self, among).1),
            (None, Target::Random) => {
                let word = self.dice.words(moment.blow(strike.max(1), 0), site::TARGET, 0)[0];
                return among
                    .nth(Throw::face(word, among.bits.count_ones()) as usize - 1)
                    .unwrap_or(a);
            }
            _ => self.nearest(among.without(a), a),
        };
        if !tied.has_several() {
            return tied.first();
        }
        let has_ranks = self.laws.order == Order::Initiative && self.order.is_made;
        let keys = tied.map(|id| {
            let rank = match has_ranks {
                true => self.fighters[id].rank,
                false => {
                    let moment = moment.blow(strike, self.fighters[id].seat);
                    self.dice.words(moment, site::TIE, 0)[0] >> u8::BITS
                }
            };
            rank << u8::BITS | id as u32
        });
        (keys.fold(u32::MAX, u32::min) as u8).into()
    }

    /// Those who tie for it.
    fn nearest(&self, among: Crowd, a: Id) -> Crowd {
        if self.plan.is_flat {
            return among;
        }
        let squared =
            |id: Id| self.fighters[a].location.distance_squared(self.fighters[id].location);
        let tied = among.map(squared).fold(f32::INFINITY, f32::min).sqrt() + SLACK;
        among.those(|id| squared(id) <= tied * tied)
    }

    /// Whether a use by `a` is cut short.
    #[inline(always)]
    pub(super) fn must_stop<const ON: usize>(&self, a: Id) -> bool {
        match ON {
            TURN => self.rows.went_down.has(a) || self.is_decided,
            STRUCK => !self.up.has(a) || self.is_beaten(),
            _ => false,
        }
    }
}
