//! The further targets of a power of type `multiple`.

use fearless_simd::Simd;

use super::features::Features;
use super::field::Field;
use super::fighter::*;
use super::picking::Who;
use super::plan::{action, flag};
use super::turn::Deed;
use crate::engine::dice::layout::{AREA_BLOCK, AREA_BLOCKS_AN_ATTACKER, BLOCK_WORDS};
use crate::engine::simd::lanes::{Int, Mask, Operand, Word};
use crate::engine::simd::streams::Luck;
use crate::model::{Side, Team};

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// Gives the deed to everyone in range but the main target, in the lanes of `area`.
    #[inline(always)]
    pub fn strike_area(
        &mut self,
        who: Who<S>,
        actor: &Post<S>,
        main: Who<S>,
        deed: &Deed<S>,
        area: Mask<S>,
    ) {
        if !area.any() {
            return;
        }
        for &team in &Team::BOTH {
            let aimed = area & if team == Team::B { deed.at_team_b } else { !deed.at_team_b };
            if !aimed.any() {
                continue;
            }
            let targets = self.list_reached(actor, main, deed, team, aimed);
            if targets == 0 {
                continue;
            }
            if (aimed & deed.hostile & who.key.ne(self.area_key).narrow()).any() {
                self.roll_for_areas(who);
            }
            let touches_endurance = aimed & (deed.hostile | deed.effect[ENDURANCE].ne(0));
            if touches_endurance.any() || targets >= self.plan.small_amounts as usize {
                self.strike_reached(deed, team, targets);
            } else {
                self.give_to_reached(deed, team, targets);
            }
        }
    }

    #[inline(always)]
    fn strike_reached(&mut self, deed: &Deed<S>, team: Team, targets: usize) {
        let (first, uses) = (self.members(team).start, self.uses());
        let pack = &mut self.pack;
        for &(place, reached) in &self.reached[..targets] {
            let (member, roll) = (first + place, self.area_rolls[place]);
            let (index, target, mut verdict) =
                ((member as i16).like(roll), &mut pack.fighters[member], None);
            if uses.hooks
                && let Some(hooks) = &mut self.hooks
            {
                hooks.set(Side::B, index, target, uses);
                verdict = Some(hooks.blow(reached & deed.hostile, roll));
            }
            let blow = deed.strike(&self.rules, uses, target, reached, roll, verdict);
            pack.posts[member].fell(blow.felled.widen());
            pack.standing[team as usize].add_in(blow.felled, -1);
            self.counter.count_blow(deed, &blow, index, true, &mut pack.dealt);
        }
        pack.end_decided_battles();
    }

    /// The short way, where nobody can be hurt, healed or felled.
    #[inline(always)]
    fn give_to_reached(&mut self, deed: &Deed<S>, team: Team, targets: usize) {
        let (members, uses) = (self.members(team), Features { heals: false, ..self.uses() });
        let fighters = &mut self.pack.fighters[members];
        let mut given = Int::splat(self.simd, 0);
        for &(place, reached) in &self.reached[..targets] {
            deed.land_effect(uses, &mut fighters[place], reached);
            given.add_in(reached, 1);
        }
        self.counter.count_gifts(deed, given);
    }

    /// Lists those of `team` who are a further target in some lane, and gives their number.
    #[inline(always)]
    fn list_reached(
        &mut self,
        actor: &Post<S>,
        main: Who<S>,
        deed: &Deed<S>,
        team: Team,
        aimed: Mask<S>,
    ) -> usize {
        let (heights, members) = (self.uses().heights, self.members(team));
        let (list, mut listed) = (self.reached.as_mut_slice(), 0);
        let mut main = main.member - members.start as i16;
        for (place, post) in self.pack.posts[members].iter().enumerate() {
            let in_range = deed.reaches(actor.distance_squared(post, heights));
            let reached = aimed & in_range.narrow() & main.ne(0);
            // A branch here could not be predicted.
            list[listed] = (place, reached);
            listed += usize::from(reached.any());
            main = main - 1;
        }
        listed
    }

    /// Draws the rolls of each lane's next area attack in this round, from the turn of `who` on.
    /// A block costs nearly as much for one lane as for all, so this serves later turns too.
    #[inline(always)]
    fn roll_for_areas(&mut self, who: Who<S>) {
        let mut next = Word::splat(self.simd, DOWN);
        for &member in &self.plan.area_attackers {
            let key = self.pack.posts[member].key;
            let [flags, ..] = self.powers.read(self.pack.fighters[member][ACTION] & action::POWER);
            let is_to_come = flags.has(flag::AREA_ATTACK).widen() & !key.gt(who.key);
            next = next.max(key.when(is_to_come, DOWN));
        }
        self.area_key = next;
        let wanted = self.pack.playing & next.gt(DOWN).narrow();
        let attack =
            (self.pack.round - 1) * self.supers() as i32 + Who::new(next, self.salt).member.widen();
        let first_block = attack * AREA_BLOCKS_AN_ATTACKER as i32 + AREA_BLOCK as i32;
        for (later, rolls) in self.area_rolls.chunks_mut(BLOCK_WORDS).enumerate() {
            let numbers = first_block + later as i32;
            self.pack.streams.fill_some(&mut self.area_block, &numbers, wanted, rolls.len());
            for (roll, &word) in rolls.iter_mut().zip(&self.area_block) {
                *roll = Luck::new(word).split(self.rules.hit_die).0;
            }
        }
    }
}
