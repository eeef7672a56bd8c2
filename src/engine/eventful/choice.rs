//! Steps 1 to 3 of a turn: whether a member acts, by which rule, and on whom.

use super::Battle;
use super::cells::role;
use super::crowd::{Crowd, Id};
use super::moves::{Aim, Move};
use super::turn::{EVENT, STRUCK, TURN, UPKEEP, Use, depth};
use crate::engine::dice::{Dice, share, site};

use crate::model::program::Need;
use crate::model::{Order, SLACK};

/// A move that is usable now.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub used: &'a Move,
    pub candidates: Crowd,
    /// Those of them who may be its first main target.
    pub mains: Crowd,
    pub weight: f64,
}

impl<'a> Battle<'a> {
    /// Uses one of a member's moves for an occasion, if it can.
    #[inline(always)]
    pub(super) fn act<const ON: usize>(&mut self, a: Id) {
        let kit = self.fighters[a].kit;
        if ON != UPKEEP && !self.holds(&kit.can_act[depth(ON)]) {
            return;
        }
        let mut moves = kit.moves[ON].iter();
        while let Some(offered) = moves.next() {
            if self.is_open(offered, a)
                && let Some(mut offer) = self.try_move::<ON>(offered, a)
            {
                if offered.has_rivals {
                    let Some(chosen) = self.hear_the_rivals::<ON>(offer, moves.as_slice(), a)
                    else {
                        return;
                    };
                    offer = chosen;
                }
                return self.aim_and_use::<ON>(offer, a, offer.used.cause.with_party(a as u8));
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_open(&self, offered: &Move, a: Id) -> bool {
        self.cells[(offered.gate.0, a)] >= offered.gate.1
    }

    /// Of one that is open.
    #[inline(always)]
    pub(super) fn try_move<const ON: usize>(&mut self, used: &'a Move, a: Id) -> Option<Offer<'a>> {
        if used.has_other_needs
            && (self.among::<ON>(used).is_empty() || !self.has_what_it_needs(used, a))
        {
            return None;
        }
        let candidates = self.candidates::<ON>(used, a);
        let mains = self.filter(&used.can_target, candidates);
        if mains.is_empty() {
            return None;
        }
        let weight = used.weight.as_ref().map_or(1.0, |it| self.number(it));
        (weight >= 1.0).then_some(Offer { used, candidates, mains, weight })
    }

    #[inline(never)]
    fn has_what_it_needs(&self, offered: &Move, a: Id) -> bool {
        let rule = &*offered.rule;
        let is_met = |need: &Need| match *need {
            Need::Score { attribute, least } => {
                self.steps(a, &self.plan.attributes[attribute])[1] >= least
            }
            Need::Ready { uses } => {
                let clock = self.fighters[a].clocks[offered.clock];
                uses.is_none_or(|uses| clock.used < uses) && self.now(a) >= clock.ready_in
            }
            Need::Room => {
                let is_of_theirs = rule.selection.are_down && rule.is_hostile();
                self.has_room(usize::from(self.teams[a as u8]) ^ usize::from(is_of_theirs))
            }
        };
        rule.needs.iter().all(is_met)
    }

    /// Whom a rule may be used on, before its `when` is asked and its range measured.
    #[inline(always)]
    pub(super) fn among<const ON: usize>(&self, used: &Move) -> Crowd {
        match used.candidate {
            None => used.group.of(self),
            // A trigger's owner is its own candidate, whether or not it stands.
            Some(role::A) if ON == EVENT && !used.group.are_down => {
                Crowd::of(self.roles[role::A].into())
            }
            Some(role) => used.group.of(self) & Crowd::of(self.roles[role].into()),
        }
    }

    #[inline(always)]
    pub(super) fn candidates<const ON: usize>(&mut self, used: &Move, a: Id) -> Crowd {
        let mut among = self.among::<ON>(used);
        if ON == STRUCK && used.candidate == Some(role::ATTACKER) {
            among = self.in_range(among, a, used.rule.selection.range);
        }
        self.filter(&used.when, among)
    }

    /// One move has made an offer, and others are still to be tried.
    #[inline(never)]
    fn hear_the_rivals<const ON: usize>(
        &mut self,
        mut first: Offer<'a>,
        others: &'a [Move],
        a: Id,
    ) -> Option<Offer<'a>> {
        let mut highest = self.priority(&mut first);
        self.offers.clear();
        self.offers.push(first);
        for offered in others {
            if offered.priority < highest {
                break;
            } else if self.is_open(offered, a)
                && let Some(mut offer) = self.try_move::<ON>(offered, a)
            {
                let priority = self.priority(&mut offer);
                if priority > highest {
                    highest = priority;
                    self.offers.clear();
                }
                if priority == highest {
                    self.offers.push(offer);
                }
            }
        }
        match self.offers[..] {
            _ if ON == TURN && !self.fighters[a].kit.features[0].is_empty() => {
                self.ask_the_player()
            }
            [only] => Some(only),
            _ => self.draw_by_weight(a, ON),
        }
    }

    /// If it is measured, the main targets are those who give it.
    #[inline(always)]
    fn priority(&mut self, offer: &mut Offer) -> f64 {
        let Some(measure) = &offer.used.measured_priority else { return offer.used.priority };
        let (priority, mains) = self.highest(measure, offer.mains);
        offer.mains = mains;
        priority
    }

    fn draw_by_weight(&mut self, a: Id, on: usize) -> Option<Offer<'a>> {
        self.offers.sort_unstable_by_key(|it| it.used.place);
        let total = self.offers.iter().map(|it| it.weight).sum();
        let mut drawn = match on == TURN && self.uses_the_stream(a) {
            true => self.dice.power(a, total),
            false => share(self.word(self.uses[depth(on)].moment, site::POWER), total),
        };
        let passed = self.offers.iter().filter(|it| {
            drawn -= it.weight;
            drawn >= 0.0
        });
        self.offers.get(passed.count()).copied()
    }

    /// Of a crowd that is not empty.
    #[inline(always)]
    pub(super) fn main_target(&mut self, used: &Move, among: Crowd, a: Id, depth: usize) -> Id {
        if !among.has_several() {
            return among.first();
        }
        let tied = match &used.aim {
            Aim::Random => return self.draw(among, depth),
            Aim::Nearest => self.nearest(among.without(a), a),
            Aim::Highest(measure) => self.highest(measure, among).1,
        };
        if tied.has_several() { self.break_a_tie(tied, depth) } else { tied.first() }
    }

    #[inline(always)]
    pub(super) fn in_range(&self, among: Crowd, centre: Id, range: f32) -> Crowd {
        if self.plan.is_flat {
            return among;
        }
        let centre = self.fighters[centre].location;
        among.those(|id| centre.is_in_range(self.fighters[id].location, range))
    }

    /// Those who tie for it.
    #[inline(never)]
    fn nearest(&self, among: Crowd, a: Id) -> Crowd {
        let squared =
            |id: Id| self.fighters[a].location.distance_squared(self.fighters[id].location);
        let tied = among.map(squared).fold(f32::INFINITY, f32::min).sqrt() + SLACK;
        among.those(|id| squared(id) <= tied * tied)
    }

    #[inline(never)]
    fn draw(&mut self, among: Crowd, depth: usize) -> Id {
        let it = self.use_at(depth);
        let moment = it.moment.blow(it.strike.max(1), 0);
        among.drawn(self.word(moment, site::TARGET))
    }

    #[inline(never)]
    fn break_a_tie(&mut self, tied: Crowd, depth: usize) -> Id {
        let has_ranks = self.laws.order == Order::Initiative && self.order.is_made;
        let &mut Use { moment, strike, .. } = self.use_at(depth);
        let keys = tied.map(|id| {
            let rank = match has_ranks {
                true => self.fighters[id].rank,
                false => self.word(moment.blow(strike, self.seat(id)), site::TIE) >> u8::BITS,
            };
            rank << u8::BITS | id as u32
        });
        (keys.fold(u32::MAX, u32::min) as u8).into()
    }
}
