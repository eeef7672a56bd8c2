//! Giving the free lanes new battles.

use fearless_simd::Simd;

use super::constants::Member;
use super::field::Field;
use super::fighter::*;
use super::schedule::Schedule;
use crate::engine::dice::layout::{self, BLOCK_WORDS};
use crate::engine::simd::lanes::{Int, LanesIn, Mask, Same, Word};
use crate::engine::simd::streams::Luck;
use crate::model::Team;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    #[inline(always)]
    pub fn fill_lanes(&mut self, schedule: &mut Schedule) {
        while !schedule.battles.is_empty() || begin_bout(schedule, &mut self.members) {
            self.fill_from_one_bout(schedule);
            if !schedule.battles.is_empty() {
                break;
            }
        }
    }

    #[inline(always)]
    fn fill_from_one_bout(&mut self, schedule: &mut Schedule) {
        let mut fresh = 0;
        for (lane, battle) in LanesIn((!self.pack.playing).bits()).zip(&mut schedule.battles) {
            self.pack.streams.set_battle(lane, battle);
            if self.uses().hooks
                && let Some(hooks) = &mut self.hooks
            {
                for (halves, half) in self.pack.keys.iter_mut().zip(hooks.keys.of(battle)) {
                    halves.set(lane, half as i32);
                }
            }
            fresh |= 1 << lane;
        }
        if fresh != 0 {
            let fresh = Mask::from_bits(self.simd, fresh);
            self.pack.bout.assign(fresh, schedule.bout() as i16);
            self.begin_battles(fresh);
        }
    }

    #[inline(always)]
    fn begin_battles(&mut self, fresh: Mask<S>) {
        let (plan, supers, uses) = (self.plan, self.supers(), self.uses());
        self.pack.playing = self.pack.playing | fresh;
        let fresh_words = fresh.widen();
        self.pack.round.assign(fresh_words, 0);
        for team in Team::BOTH {
            let size = self.members(team).len() as i16;
            self.pack.standing[team as usize].assign(fresh, size);
        }
        for member in 0..supers {
            let (fighter, post) = (&mut self.pack.fighters[member], &mut self.pack.posts[member]);
            let Member { starting_scores: scores, place, .. } = &self.members[member];
            for axis in axes(uses.heights) {
                post.place[axis].overwrite(fresh_words, place[axis]);
            }
            for attribute in 0..4 {
                fighter[attribute].assign(fresh, scores[attribute]);
            }
            for field in [MISSING, LEDGER] {
                fighter[field].assign(fresh, 0);
            }
            if uses.gentle_drain {
                fighter[BASE_ENDURANCE].assign(fresh, scores[ENDURANCE]);
            }
            if uses.permanent_scores {
                for (attribute, field) in [STRENGTH, AGILITY, SPEED].into_iter().zip(BASE_SCORES) {
                    fighter[field].assign(fresh, scores[attribute]);
                }
            }
            if uses.carry {
                for field in CARRIED {
                    fighter[field].assign(fresh, 0);
                }
            }
        }
        for word in &mut self.pack.later_words {
            word.assign(fresh, 0);
        }
        if uses.vast_scores {
            for surplus in self.pack.surpluses.iter_mut().flat_map(|it| &mut it.0) {
                surplus.overwrite(fresh_words, 0);
            }
        }
        if DUEL {
            self.measure_duel_gap();
        } else if plan.scenario.shuffles != [false; 2] {
            self.shuffle_places(fresh);
        }
    }

    #[inline(always)]
    fn shuffle_places(&mut self, fresh: Mask<S>) {
        let mut block = [self.pack.round; BLOCK_WORDS];
        for member in 0..self.supers() {
            if member % BLOCK_WORDS == 0 {
                let number = layout::FORMATION_BLOCK as usize + member / BLOCK_WORDS;
                self.pack.streams.fill(&mut block, &Word::splat(self.simd, number as i32));
            }
            let team = self.plan.scenario.team_of(member);
            if !self.plan.scenario.shuffles[team as usize] {
                continue;
            }
            let first = self.members(team).start;
            let among = Int::splat(self.simd, (member - first + 1) as i16);
            let drawn =
                Luck::new(block[member % BLOCK_WORDS]).split(among).0.when(fresh, -1).widen();
            let (earlier, rest) = self.pack.posts[first..].split_at_mut(member - first);
            for (position, other) in earlier.iter_mut().enumerate() {
                let swapped = drawn.eq(position as i32);
                for (own, other) in rest[0].place.iter_mut().zip(&mut other.place) {
                    // Of `assign` the compiler makes masked stores: see `Word::overwrite`.
                    let change = (*other - *own).only(swapped);
                    (*own, *other) = (*own + change, *other - change);
                }
            }
        }
    }
}

/// Says whether there was another.
#[cold]
fn begin_bout<S: Simd>(schedule: &mut Schedule, members: &mut [Member<S>]) -> bool {
    let Some(line_up) = schedule.next_bout() else { return false };
    for (member, scores) in members.iter_mut().zip(line_up) {
        member.starting_scores = scores.0.map(Same::new);
    }
    true
}
