//! The landings of statuses.

use super::Battle;
use super::cells::Column;
use super::crowd::Id;
use super::kit::Kit;
use super::scores::exactly;
use super::sifting::place_of_status;
use crate::model::limits::LANDINGS;
use crate::model::program::Stacking;

#[derive(Clone, Copy)]
pub struct Status {
    pub law: Stacking,
    /// That of its stacks, and what a change there [`stirs`](super::scores::stirs).
    pub column: Column,
    pub stirs: u8,
    /// What its rules [hear as a party](super::triggers::heard_as_a_party).
    pub hears: u32,
}

#[derive(Clone, Copy)]
pub struct Landing<'a> {
    pub status: usize,
    pub stacks: u32,
    pub potency: f64,
    /// Whoever gave it, until that one is gone, and who has the credit.
    pub giver: u8,
    pub credit: &'a Kit,
    /// The bearer's turn, and the round, at whose end it ends.
    until: [u32; 2],
}

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn stacks(&self, id: Id, status: usize) -> u32 {
        exactly(self.cells[(self.plan.statuses[status].column, id)]) as u32
    }

    /// After its landings have changed.
    #[inline(always)]
    fn set_stacks(&mut self, id: Id, status: usize, had: u32, stacks: u32) {
        let (statuses, it) = (&self.plan.statuses, &self.fighters[id]);
        let Status { column, stirs, hears, .. } = statuses[status];
        self.cells[(column, id)] = stacks.into();
        if (had == 0) != (stacks == 0) {
            if hears != 0 {
                let all = it.landings.iter().map(|it| statuses[it.status].hears);
                self.queue.hears[id as u8] = all.fold(it.kit.hears, |all, more| all | more);
            }
            self.counter.count_turns_with(status, it, stacks > 0);
        }
        self.test_again(place_of_status(status), id);
        if stirs != 0 {
            self.stir(id, stirs);
        }
    }

    /// From `a` to `b`. `stacks` is more than 0, and no more than the status can have.
    pub(super) fn give(&mut self, [a, b]: [Id; 2], status: usize, stacks: u32, potency: f64) {
        let (law, had) = (self.plan.statuses[status].law, self.stacks(b, status));
        self.fighters[a].has_given = true;
        let (giver, credit, bearer) = (a as u8, self.fighters[a].kit, &mut self.fighters[b]);
        let until = match (law.turns, law.rounds) {
            (Some(turns), _) => [bearer.turns + turns, u32::MAX],
            (None, rounds) => [u32::MAX, rounds.map_or(u32::MAX, |rounds| self.round + rounds)],
        };
        bearer.first_due = [bearer.first_due[0].min(until[0]), bearer.first_due[1].min(until[1])];
        let (landing, mut total) = (
            Landing { status, stacks, potency, giver, credit, until },
            (had + stacks).min(law.max),
        );
        let landings = &mut bearer.landings;
        if had == 0 {
            landings.push(landing);
        } else if law.is_separate {
            let mut earlier = landings.iter().filter(|it| it.status == status);
            if landings.len() >= LANDINGS
                && let Some(oldest) = earlier.next()
                && earlier.count() + 1 == LANDINGS
            {
                total = total.min(had + stacks - oldest.stacks);
            }
            drop_oldest(landings, status, had + stacks - total);
            landings.push(landing);
        } else if let Some(only) = landings.iter_mut().find(|it| it.status == status) {
            *only = Landing { stacks: total, ..landing };
        }
        if let Some(counts) = self.counter.presence(bearer.kit.member) {
            counts.statuses[status][0] += 1;
        }
        self.set_stacks(b, status, had, total);
    }

    pub(super) fn take(&mut self, id: Id, status: usize, stacks: u32) {
        let had = self.stacks(id, status);
        drop_oldest(&mut self.fighters[id].landings, status, stacks.min(had));
        self.set_stacks(id, status, had, had.saturating_sub(stacks));
    }

    #[inline(always)]
    pub(super) fn end_statuses_of_the_turn(&mut self, id: Id) {
        let it = &self.fighters[id];
        if it.first_due[0] <= it.turns && self.standing.has(id) {
            self.end_statuses(id, [it.turns, 0]);
        }
    }

    #[inline(always)]
    pub(super) fn end_statuses_of_the_round(&mut self, id: Id) {
        if self.fighters[id].first_due[1] <= self.round {
            self.end_statuses(id, [0, self.round]);
        }
    }

    #[inline(always)]
    pub(super) fn clear_statuses(&mut self, id: Id) {
        if !self.fighters[id].landings.is_empty() {
            self.end_statuses(id, [u32::MAX; 2]);
        }
    }

    /// Ends those that are due by this turn of their bearer, or by this round.
    #[inline(never)]
    fn end_statuses(&mut self, id: Id, [turn, round]: [u32; 2]) {
        let (mut place, mut first_due) = (0, [u32::MAX; 2]);
        while let Some(&Landing { status, stacks, until, .. }) =
            self.fighters[id].landings.get(place)
        {
            if until[0] <= turn || until[1] <= round {
                let had = self.stacks(id, status);
                self.fighters[id].landings.remove(place);
                self.set_stacks(id, status, had, had - stacks);
            } else {
                (first_due, place) =
                    ([first_due[0].min(until[0]), first_due[1].min(until[1])], place + 1);
            }
        }
        self.fighters[id].first_due = first_due;
    }
}

#[inline(always)]
fn drop_oldest(landings: &mut Vec<Landing>, status: usize, mut left: u32) {
    if left > 0 {
        landings.retain_mut(|landing| {
            let part = if landing.status == status { left.min(landing.stacks) } else { 0 };
            (left, landing.stacks) = (left - part, landing.stacks - part);
            landing.stacks > 0
        });
    }
}
