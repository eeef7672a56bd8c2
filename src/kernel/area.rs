//! The further targets of a power of type `multiple`.

use fearless_simd::Simd;

use super::dice::Luck;
use super::features::Features;
use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask, Operand, Word};
use super::picking::Who;
use super::plan::{action, flag};
use super::turn::Deed;
use crate::dice::layout::{AREA_BLOCK, AREA_BLOCKS_AN_ATTACKER, BLOCK_WORDS};
use crate::model::{Side, Team, limits};

/// Some of a team, with a bit for each place in its list.
struct Places(u128);

const _: () = assert!(limits::TEAM_SIZE <= u128::BITS as usize);

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}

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
        for team in Team::BOTH {
            let aimed = area & if team == Team::B { deed.at_team_b } else { !deed.at_team_b };
            if !aimed.any() {
                continue;
            }
            let places = self.list_reached(actor, main, deed, team, aimed);
            if places.0 == 0 {
                continue;
            }
            if (aimed & deed.hostile & who.key.ne(self.area_key).narrow()).any() {
                self.roll_for_areas(who);
            }
            let touches_endurance = aimed & (deed.hostile | deed.effect[ENDURANCE].ne(0));
            if touches_endurance.any() || places.0.count_ones() >= self.plan.small_amounts as u32 {
                self.strike_reached(deed, team, places);
            } else {
                self.give_to_reached(deed, team, places);
            }
        }
    }

    #[inline(always)]
    fn strike_reached(&mut self, deed: &Deed<S>, team: Team, places: Places) {
        let (first, uses) = (self.members(team).start, self.uses());
        let pack = &mut self.pack;
        for place in places {
            let (member, reached, roll) =
                (first + place, self.reached[place], self.area_rolls[place]);
            let (index, target, mut verdict) =
                (self.members[member].index.like(roll), &mut pack.fighters[member], None);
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
    fn give_to_reached(&mut self, deed: &Deed<S>, team: Team, places: Places) {
        let (first, uses) = (self.members(team).start, Features { heals: false, ..self.uses() });
        let mut given = Int::splat(self.simd, 0);
        for place in places {
            let reached = self.reached[place];
            deed.land_effect(uses, &mut self.pack.fighters[first + place], reached);
            given.add_in(reached, 1);
        }
        self.counter.count_gifts(deed, given);
    }

    /// Notes where each of `team` is a further target, and gives those who are in some lane.
    #[inline(always)]
    fn list_reached(
        &mut self,
        actor: &Post<S>,
        main: Who<S>,
        deed: &Deed<S>,
        team: Team,
        aimed: Mask<S>,
    ) -> Places {
        let (heights, members) = (self.uses().heights, self.members(team));
        let (mut places, mut bit, mut main) = (0, 1, main.member - members.start as i16);
        for (post, reached) in self.pack.posts[members].iter().zip(&mut self.reached) {
            let in_range = deed.reaches(actor.distance_squared(post, heights));
            *reached = aimed & in_range.narrow() & main.ne(0);
            // A branch here could not be predicted.
            places |= bit & u128::from(reached.any()).wrapping_neg();
            (bit, main) = (bit << 1, main - 1);
        }
        Places(places)
    }

    /// Draws the rolls of each lane's next area attack in this round, from the turn of `who` on.
    /// A block costs the same for one lane as for all, so this serves later turns too.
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
        let attack =
            (self.pack.round - 1) * self.supers() as i32 + Who::new(next, self.salt).member.widen();
        let first_block = attack * AREA_BLOCKS_AN_ATTACKER as i32 + AREA_BLOCK as i32;
        for (later, rolls) in self.area_rolls.chunks_mut(BLOCK_WORDS).enumerate() {
            self.pack.streams.fill(&mut self.area_block, &(first_block + later as i32));
            for (roll, &word) in rolls.iter_mut().zip(&self.area_block) {
                *roll = Luck::new(word).split(self.rules.hit_die).0;
            }
        }
    }
}
