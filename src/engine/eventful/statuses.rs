//! The landings of statuses.

use super::Battle;
use super::crowd::{Id, team_of};
use super::kit::Move;
use super::scores::exactly;
use crate::model::limits::LANDINGS;

#[derive(Clone, Copy)]
pub struct Landing {
    pub status: usize,
    pub stacks: u32,
    pub potency: f64,
    /// Whoever gave it, until that one is gone, and its member of the cast.
    pub giver: Id,
    pub credit: usize,
    /// The bearer's turn, and the round, at whose end it ends.
    until: [u32; 2],
}

impl Battle<'_> {
    /// Whether a member has the status that gives a rule, if one does.
    #[inline(always)]
    pub(super) fn has(&self, rule: &Move, id: Id) -> bool {
        rule.status.is_none_or(|stacks| self.read(id, stacks) > 0.0)
    }

    #[inline(always)]
    pub(super) fn stacks(&self, id: Id, status: usize) -> u32 {
        exactly(self.read(id, self.plan.layout.stacks(status))) as u32
    }

    /// After its landings have changed so.
    #[inline]
    fn add_stacks(&mut self, id: Id, status: usize, more: f64) {
        for &offset in &self.plan.cells_of_status[status] {
            self.write(id, offset, self.read(id, offset) + more);
            self.forget_sifts(team_of(id), offset);
        }
        let (heard, it) = (&self.plan.heard_by_status, &mut self.fighters[id]);
        if heard[status] != 0 {
            it.hears = it.landings.iter().fold(it.kit.hears, |bits, it| bits | heard[it.status]);
        }
    }

    /// `stacks` is more than 0.
    pub(super) fn give(&mut self, [giver, id]: [Id; 2], status: usize, stacks: u32, potency: f64) {
        let (law, credit) = (self.laws.statuses[status], self.fighters[giver].member);
        let (had, mut stacks, bearer) =
            (self.stacks(id, status), stacks.min(law.max), &self.fighters[id]);
        let until = match (law.turns, law.rounds) {
            (Some(turns), _) => [bearer.turns + turns, u32::MAX],
            (None, rounds) => [u32::MAX, rounds.map_or(u32::MAX, |rounds| self.round + rounds)],
        };
        let mut earlier = bearer.landings.iter().filter(|it| it.status == status);
        let lost = if !law.is_separate {
            stacks = (had + stacks).min(law.max);
            had
        } else {
            let oldest = earlier.next().map_or(0, |it| it.stacks);
            let crowded_out = if earlier.count() + 1 == LANDINGS { oldest } else { 0 };
            crowded_out.max((had + stacks).saturating_sub(law.max))
        };
        self.drop_oldest(id, status, lost);
        self.fighters[id].landings.push(Landing { status, stacks, potency, giver, credit, until });
        self.add_stacks(id, status, f64::from(stacks) - f64::from(lost));
        if let Some(counts) = self.counter.presence(self.fighters[id].member) {
            counts.statuses[status][0] += 1;
        }
    }

    pub(super) fn take(&mut self, id: Id, status: usize, stacks: u32) {
        let taken = stacks.min(self.stacks(id, status));
        self.drop_oldest(id, status, taken);
        self.add_stacks(id, status, -f64::from(taken));
    }

    #[inline]
    fn drop_oldest(&mut self, id: Id, status: usize, mut left: u32) {
        if left > 0 {
            self.fighters[id].landings.retain_mut(|landing| {
                let part = if landing.status == status { left.min(landing.stacks) } else { 0 };
                (left, landing.stacks) = (left - part, landing.stacks - part);
                landing.stacks > 0
            });
        }
    }

    /// Ends those that are due by this turn of their bearer, or by this round.
    #[inline(always)]
    pub(super) fn end_statuses(&mut self, id: Id, [turn, round]: [u32; 2]) {
        let mut place = 0;
        while let Some(&Landing { status, stacks, until, .. }) =
            self.fighters[id].landings.get(place)
        {
            if until[0] <= turn || until[1] <= round {
                self.fighters[id].landings.remove(place);
                self.add_stacks(id, status, -f64::from(stacks));
            } else {
                place += 1;
            }
        }
    }

    pub(super) fn clear_statuses(&mut self, id: Id) {
        self.end_statuses(id, [u32::MAX; 2]);
    }
}
