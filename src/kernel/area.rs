//! The further targets of a power of type `multiple`.

use fearless_simd::Simd;

use super::dice::split;
use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask};
use super::plan::{action, flag};
use super::turn::Deed;
use crate::dice::layout::{AREA_BLOCK, AREA_BLOCKS_AN_ATTACKER, HIT_DIE};
use crate::model::{SLACK, Team};

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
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
        if !area.any() {
            return;
        }
        if (area & deed.hostile & who.key.ne(self.area_key)).any() {
            self.roll_for_areas(who);
        }
        let (reach, uses) = (deed.range + SLACK, self.uses());
        for team in Team::BOTH {
            let aimed = area & if team == Team::B { deed.at_team_b } else { !deed.at_team_b };
            if !aimed.any() {
                continue;
            }
            let is_hostile = (aimed & deed.hostile).any();
            for (position, member) in self.members(team).enumerate() {
                let other = &mut self.fighters[member];
                let in_range = actor.distance_squared(other, uses.heights).le(reach * reach);
                let reached = aimed & in_range & other.is_standing() & other[KEY].ne(main.key);
                if !reached.any() {
                    continue;
                }
                let target = Who { key: other[KEY], ..who };
                let blow = if is_hostile {
                    let (roll, _) =
                        split(self.area_blocks.as_flattened()[position], HIT_DIE as i32);
                    deed.strike(&self.rules, uses, other, reached, roll)
                } else {
                    deed.give(&self.rules, uses, other, reached)
                };
                self.counter.count_blow(deed, &blow, target, true);
                self.standing[team as usize].add_in(blow.felled, -1);
            }
        }
        self.end_decided_battles();
    }

    /// Draws the rolls of each lane's next area attack in this round, from the turn of `who` on.
    /// A block costs the same for one lane as for all, so this serves later turns too.
    #[inline(always)]
    fn roll_for_areas(&mut self, who: Who<S>) {
        let mut next = Int::splat(self.simd, DOWN);
        for &member in &self.plan.area_attackers {
            let fighter = &self.fighters[member];
            let [flags, ..] = self.powers.read(fighter[ACTION] & action::POWER);
            let is_to_come = flags.has(flag::AREA_ATTACK) & !fighter[KEY].gt(who.key);
            next = next.max(fighter[KEY].when(is_to_come, DOWN));
        }
        self.area_key = next;
        let attack = (self.round - 1) * self.supers() as i32 + Who { key: next, ..who }.member();
        let first_block = attack * AREA_BLOCKS_AN_ATTACKER as i32 + AREA_BLOCK as i32;
        for (later, block) in self.area_blocks.iter_mut().enumerate() {
            self.streams.fill(block, &(first_block + later as i32));
        }
    }
}
