//! Whom a turn is aimed at.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Real};
use super::plan::action;
use crate::model::SLACK;

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// The key of the nearest on the team that the actor's action is aimed at.
    #[inline(always)]
    pub fn nearest_aimed_at(&mut self, actor: &Fighter<S>) -> Int<S> {
        if DUEL {
            let other = self.fighters[0][KEY] ^ self.fighters[1][KEY] ^ actor[KEY];
            other.when(actor[ACTION].has(action::HOSTILE), actor[KEY])
        } else if self.uses().heights {
            self.nearest(actor, true)
        } else {
            self.nearest(actor, false)
        }
    }

    /// The actor and the fallen count as infinitely far. So the last of its team ties with them
    /// all, and having the only key above `DOWN`, is its own target.
    #[inline(always)]
    fn nearest(&mut self, actor: &Fighter<S>, heights: bool) -> Int<S> {
        let at_team_b = actor[ACTION].has(action::AT_TEAM_B);
        let (team_a, team_b) = self.fighters.split_at(self.plan.size_of_a);
        let mut least = Real::splat(self.simd, f32::INFINITY);
        for (position, candidate) in self.candidates.iter_mut().enumerate() {
            // The smaller team's last member stands in for the places that it lacks.
            let [of_a, of_b] =
                [&team_a[position.min(team_a.len() - 1)], &team_b[position.min(team_b.len() - 1)]];
            let mut other = Fighter::nobody(self.simd);
            for field in [KEY, X, Y, Z] {
                other[field] = of_b[field].when(at_team_b, of_a[field]);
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
}
