//! The landings of statuses.

use super::Board;
use crate::model::limits::LANDINGS;

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub status: usize,
    pub stacks: u32,
    pub potency: f64,
    /// The seat of whoever gave it, until that one is gone, and its member of the cast.
    pub giver: Option<usize>,
    pub credit: usize,
    /// The bearer's turn, or the round, at whose end it ends.
    until: u32,
}

impl Board<'_> {
    #[inline]
    pub fn stacks(&self, seat: usize, status: usize) -> u32 {
        self.stacks[seat * self.scenario.laws().statuses.len() + status]
    }

    fn stacks_mut(&mut self, seat: usize, status: usize) -> &mut u32 {
        &mut self.stacks[seat * self.scenario.laws().statuses.len() + status]
    }

    pub(super) fn landings(
        &self,
        seat: usize,
        status: usize,
    ) -> impl DoubleEndedIterator<Item = &Landing> {
        self.seats[seat].landings.iter().filter(move |landing| landing.status == status)
    }

    /// `stacks` is more than 0.
    pub fn give(&mut self, [giver, seat]: [usize; 2], status: usize, stacks: u32, potency: f64) {
        let (law, credit) = (self.scenario.laws().statuses[status], self.seats[giver].member);
        let by_turns = law.turns.map(|turns| self.seats[seat].turns + turns);
        let until = by_turns.or(law.rounds.map(|rounds| self.round + rounds)).unwrap_or(u32::MAX);
        let (had, mut stacks) = (self.stacks(seat, status), stacks.min(law.max));
        if !law.is_separate {
            self.take(seat, status, had);
            stacks = (had + stacks).min(law.max);
        } else if self.landings(seat, status).count() == LANDINGS {
            let oldest = self.landings(seat, status).next().map_or(0, |it| it.stacks);
            self.take(seat, status, oldest);
        }
        self.take(seat, status, (self.stacks(seat, status) + stacks).saturating_sub(law.max));
        let landing = Landing { status, stacks, potency, giver: Some(giver), credit, until };
        self.seats[seat].landings.push(landing);
        *self.stacks_mut(seat, status) += stacks;
        if let Some(counts) = self.presence.get_mut(self.seats[seat].member) {
            counts.statuses[status][0] += 1;
        }
    }

    /// Takes stacks from the oldest landings first, and says how many there were to take.
    pub fn take(&mut self, seat: usize, status: usize, stacks: u32) -> u32 {
        let taken = stacks.min(self.stacks(seat, status));
        if taken > 0 {
            let mut left = taken;
            self.seats[seat].landings.retain_mut(|landing| {
                let part = if landing.status == status { left.min(landing.stacks) } else { 0 };
                (left, landing.stacks) = (left - part, landing.stacks - part);
                landing.stacks > 0
            });
            *self.stacks_mut(seat, status) -= taken;
        }
        taken
    }

    pub(super) fn clear_statuses(&mut self, seat: usize) {
        self.end_landings(seat, |_| true, |_| {});
    }

    /// Ends those that are due at the end of a super's turn, or else of the round, and tells `see`
    /// of each.
    #[inline]
    pub fn end_statuses(&mut self, seat: usize, is_turn: bool, see: impl FnMut(&Landing)) {
        let (laws, now) =
            (self.scenario.laws(), if is_turn { self.seats[seat].turns } else { self.round });
        let is_due =
            |it: &Landing| laws.statuses[it.status].turns.is_some() == is_turn && it.until <= now;
        if !self.seats[seat].landings.is_empty() && self.stands(seat) {
            self.end_landings(seat, is_due, see);
        }
    }

    #[inline]
    fn end_landings(
        &mut self,
        seat: usize,
        is_due: impl Fn(&Landing) -> bool,
        mut see: impl FnMut(&Landing),
    ) {
        let stacks = &mut self.stacks[seat * self.scenario.laws().statuses.len()..];
        self.seats[seat].landings.retain(|landing| {
            if is_due(landing) {
                stacks[landing.status] -= landing.stacks;
                see(landing);
            }
            !is_due(landing)
        });
    }

    pub(super) fn count_a_turn(&mut self, seat: usize) {
        if let Some(counts) = self.presence.get_mut(self.seats[seat].member) {
            counts.turns += 1;
            let stacks = &self.stacks[seat * counts.statuses.len()..];
            counts.statuses.iter_mut().zip(stacks).for_each(|(it, &on)| it[1] += u64::from(on > 0));
        }
    }
}
