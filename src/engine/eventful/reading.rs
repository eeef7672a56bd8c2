//! What closures ask of a battle.

use super::Battle;
use super::cells::{Role, of_member, role};
use super::crowd::{Crowd, Id, NOBODY, TEAM};
use crate::engine::dice::{Dice, site};
use crate::formula::Throw;
use crate::model::program::{HIT_DIE, Input, Trait};

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn cell(&self, id: Id, offset: u16) -> u16 {
        self.firsts[id % (2 * TEAM)].wrapping_add(offset)
    }

    #[inline(always)]
    pub(super) fn read(&self, id: Id, offset: u16) -> f64 {
        self.cells[self.cell(id, offset)]
    }

    #[inline(always)]
    pub(super) fn cast_as(&mut self, role: Role, id: Id) {
        self.roles[role % role::COUNT] = self.cell(id, 0);
    }

    /// The group that an input counts, as a team sees it.
    #[inline(always)]
    pub(super) fn group(&self, group: Input, team: usize) -> Crowd {
        match group {
            Input::Allies => self.standing.team(team),
            Input::Enemies => self.standing.team(team ^ 1),
            _ => self.seated.but(self.up).within(self.listed).team(team),
        }
    }

    /// The bits of a team's seats where a cell passes a test. It looks at all that have been taken,
    /// as the end of so steady a loop is foreseen.
    #[inline(always)]
    pub(super) fn sift(&mut self, team: usize, offset: u16, holds: impl Fn(f64) -> bool) -> u64 {
        if offset == of_member::SLOT {
            self.number_the_slots();
        }
        let firsts =
            self.firsts[team % 2 * TEAM..][..self.rows.ever_taken[team % 2].min(TEAM)].iter();
        firsts.rfold(0, |bits, first| {
            bits << 1 | u64::from(holds(self.cells[first.wrapping_add(offset)]))
        })
    }

    /// The same for a steady cell, whose answer to the latest `test` is kept. That has 24 bits.
    #[inline(always)]
    pub(super) fn sift_again(
        &mut self,
        team: usize,
        offset: u16,
        test: u32,
        holds: impl Fn(f64) -> bool,
    ) -> u64 {
        let (key, known) =
            (self.entries << 24 | u64::from(test), self.sifted[usize::from(offset)][team % 2]);
        if known.0 == key { known.1 } else { self.sift_anew(team, offset, key, holds) }
    }

    #[inline(never)]
    fn sift_anew(
        &mut self,
        team: usize,
        offset: u16,
        key: u64,
        holds: impl Fn(f64) -> bool,
    ) -> u64 {
        let bits = self.sift(team, offset, holds);
        self.sifted[usize::from(offset)][team % 2] = (key, bits);
        bits
    }

    /// A steady cell of someone in a team has changed.
    #[inline(always)]
    pub(super) fn forget_sifts(&mut self, team: usize, offset: u16) {
        self.sifted[usize::from(offset)][team % 2].0 = 0;
    }

    /// Gives a use the dice that it has for one target.
    #[inline(always)]
    pub(super) fn roll_about(&mut self, depth: usize, id: Id) {
        let (seat, it) = (self.fighters[id].seat, self.use_mut(depth));
        it.rolling = it.moment.blow(it.strike, seat);
    }

    #[inline(always)]
    pub(super) fn words(&mut self, depth: usize, site: u32, pair: u32) -> [u32; 2] {
        let moment = self.use_mut(depth).rolling;
        self.dice.words(moment, site, pair)
    }

    /// An input that has no cell, of these two.
    pub(super) fn look_up(&mut self, input: Input, [a, b]: [Id; 2], depth: usize) -> f64 {
        match input {
            Input::Of(_, Trait::Giver(status)) => {
                let newest = self.fighters[a].landings.iter().rfind(|it| it.status == status);
                let giver = newest.map(|it| it.giver).filter(|&it| it != NOBODY);
                giver.map_or(-1.0, |giver| self.fighters[giver].seat as f64)
            }
            Input::Of(_, Trait::Meter) => self.read_meter(a),
            Input::Distance => {
                self.fighters[a].location.distance_squared(self.fighters[b].location).sqrt().into()
            }
            Input::Strike => self.uses[depth].strike.into(),
            Input::HitRoll => self.hit_roll([a, b], depth).into(),
            Input::With(attribute) => {
                let of_power = self.plan.power_attributes.get(self.queue.event.power as usize);
                of_power.unwrap_or(&self.laws.default_attributes)[attribute]
            }
            _ => unreachable!("every other input has a cell"),
        }
    }

    fn hit_roll(&mut self, [a, b]: [Id; 2], depth: usize) -> i32 {
        let (it, seat) = (&self.uses[depth], self.fighters[a].seat);
        if it.strike > 1 || depth > 0 || !self.uses_the_stream(a) {
            Throw::face(self.words(depth, site::HIT, 0)[0], HIT_DIE) as i32
        } else if b == it.main {
            self.dice.to_hit(seat)
        } else {
            self.dice.to_hit_further(seat, b % TEAM)
        }
    }
}
