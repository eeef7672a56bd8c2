//! Whom a turn is aimed at: the main target, and the others in an area.

use fearless_simd::Simd;

use super::dice::split;
use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask, Real};
use super::plan::flag;
use super::turn::Deed;
use crate::dice::layout::{AREA_BLOCK, AREA_BLOCKS_AN_ATTACKER, BLOCK_WORDS, HIT_DIE};
use crate::model::{SLACK, Team};

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// The main target's key.
    #[inline(always)]
    pub fn main_target(&mut self, actor: &Fighter<S>, deed: &Deed<S>) -> Int<S> {
        if DUEL {
            return (self.fighters[0][KEY] ^ self.fighters[1][KEY] ^ actor[KEY])
                .when(deed.hostile, actor[KEY]);
        }
        let nearest = if self.uses().heights {
            self.nearest(actor, deed, true)
        } else {
            self.nearest(actor, deed, false)
        };
        actor[KEY].when(deed.flags.has(flag::ON_CASTER), nearest)
    }

    /// The actor and the fallen count as infinitely far. So the last of its team ties with them
    /// all, and having the only key above `DOWN`, is its own target.
    #[inline(always)]
    fn nearest(&mut self, actor: &Fighter<S>, deed: &Deed<S>, heights: bool) -> Int<S> {
        let (team_a, team_b) = self.fighters.split_at(self.plan.size_of_a);
        let mut least = Real::splat(self.simd, f32::INFINITY);
        for (position, candidate) in self.candidates.iter_mut().enumerate() {
            // The smaller team's last member stands in for the places that it lacks.
            let [of_a, of_b] =
                [&team_a[position.min(team_a.len() - 1)], &team_b[position.min(team_b.len() - 1)]];
            let mut other = Fighter::nobody(self.simd);
            for field in [KEY, X, Y, Z] {
                other[field] = of_b[field].when(deed.at_team_b, of_a[field]);
            }
            let counts = other.is_standing() & other[KEY].ne(actor[KEY]);
            let squared = actor.distance_squared(&other, heights).when(counts, f32::INFINITY);
            least = least.min(squared);
            *candidate = (other[KEY], squared);
        }
        let tied = least.sqrt() + SLACK;
        let mut earliest = Int::splat(self.simd, DOWN);
        for &(key, squared) in &self.candidates {
            earliest = earliest.max(key.when(squared.le(tied * tied), DOWN));
        }
        earliest
    }

    /// Gives the deed to everyone in range but the main target, in the lanes of `area`.
    #[inline(always)]
    pub fn strike_area(
        &mut self,
        who: Who<S>,
        actor: &Fighter<S>,
        main: Who<S>,
        deed: &Deed<S>,
        area: Mask<S>,
    ) {
        let (reach, uses) = (deed.range + SLACK, self.uses());
        let attack = (self.round - 1) * self.supers() as i32 + who.member();
        let first_block = attack * AREA_BLOCKS_AN_ATTACKER as i32 + AREA_BLOCK as i32;
        let mut block_at_hand = usize::MAX;
        for team in Team::BOTH {
            let aimed = area & if team == Team::B { deed.at_team_b } else { !deed.at_team_b };
            if !aimed.any() {
                continue;
            }
            let rolls = (aimed & deed.hostile).any();
            for (position, member) in self.members(team).enumerate() {
                let other = &mut self.fighters[member];
                let in_range = actor.distance_squared(other, uses.heights).le(reach * reach);
                let reached = aimed & in_range & other.is_standing() & other[KEY].ne(main.key);
                if !reached.any() {
                    continue;
                }
                if rolls && block_at_hand != position / BLOCK_WORDS {
                    block_at_hand = position / BLOCK_WORDS;
                    self.streams.fill(&mut self.spare_block, &(first_block + block_at_hand as i32));
                }
                let (roll, _) = split(self.spare_block[position % BLOCK_WORDS], HIT_DIE as i32);
                let target = Who { key: other[KEY], ..who };
                let blow = deed.strike(&self.rules, uses, other, reached, roll);
                self.counter.count_blow(deed, &blow, target, &mut other[TAKEN], true);
                self.count_fallen(blow.felled & !deed.at_team_b, blow.felled & deed.at_team_b);
            }
        }
    }
}
