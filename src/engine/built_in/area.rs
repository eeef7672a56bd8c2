//! The further targets of a power of type `multiple`.

use std::ops::Range;

use fearless_simd::Simd;

use super::counting::Aim;
use super::features::Features;
use super::field::Field;
use super::fighter::*;
use super::hooks::Part;
use super::picking::Who;
use super::plan::{action, flag};
use super::turn::Deed;
use crate::engine::dice::layout::{AREA_BLOCK, AREA_BLOCKS_AN_ATTACKER, BLOCK_WORDS};
use crate::engine::simd::lanes::{Int, LanesIn, Mask, Operand, Same, Word};
use crate::engine::simd::streams::Luck;

/// So many places of a team are looked at together.
const GROUP: usize = i16::BITS as usize;

/// For each group and team, a bit for each place that it has.
pub fn groups(sizes: [usize; 2]) -> Vec<[Same; 2]> {
    let bits =
        |first| sizes.map(|size| Same::new((1 << size.saturating_sub(first).min(GROUP)) - 1));
    (0..sizes[0].max(sizes[1])).step_by(GROUP).map(bits).collect()
}

/// Some further targets: in each lane, a bit for each place of a group.
#[derive(Clone, Copy)]
struct Reached<S: Simd> {
    first_place: usize,
    by_team: [Int<S>; 2],
}

impl<S: Simd> Reached<S> {
    #[inline(always)]
    fn only(self, lanes: Mask<S>) -> Self {
        Self { by_team: [self.by_team[0].only(lanes), self.by_team[1].only(lanes)], ..self }
    }

    /// The numbers of those who are a target in any lane.
    #[inline(always)]
    fn numbers(&self) -> LanesIn {
        LanesIn(Word::from_halves(self.by_team[0], self.by_team[1]).union().into())
    }

    /// One's team, its place there, and the lanes in which it is a target.
    #[inline(always)]
    fn get(&self, number: usize) -> (usize, usize, Mask<S>) {
        let (team, bit) = (number / GROUP, number % GROUP);
        (team, self.first_place + bit, self.by_team[team].has_bit(bit as u32))
    }
}

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// Gives the deed to everyone in range but the main target, in the lanes of `area`. The
    /// candidates must have been measured from where the actor now stands.
    ///
    /// Gives the number of *gifts*: landings that leave endurance alone, and are yet to be counted.
    #[inline(always)]
    pub fn strike_area(
        &mut self,
        who: Who<S>,
        main: Who<S>,
        deed: &Deed<S>,
        area: Mask<S>,
    ) -> Int<S> {
        let mut gifts = Int::splat(self.simd, 0);
        if !area.any() {
            return gifts;
        }
        let is_far = self.aims_past_pairs(deed.at_team_b, area);
        let places = if is_far { self.plan.larger_team } else { self.plan.smaller_team };
        let mut strikes = area;
        if self.plan.small_amounts as usize >= places {
            strikes = area & (deed.hostile | deed.effect[ENDURANCE].ne(0));
        }
        for group in 0..places.div_ceil(GROUP) {
            let reached =
                self.reached([who, main], deed, group * GROUP..places.min((group + 1) * GROUP));
            self.strike_reached(who, deed, reached.only(strikes));
            gifts = gifts + self.give_to_reached(deed, reached.only(area & !strikes));
        }
        gifts
    }

    #[inline(always)]
    fn reached(
        &self,
        [who, main]: [Who<S>; 2],
        deed: &Deed<S>,
        places: Range<usize>,
    ) -> Reached<S> {
        let (size_of_a, zero) = (self.plan.size_of_a, Int::splat(self.simd, 0));
        let first_member = (size_of_a as i16).like(zero).only(deed.at_team_b);
        let (mut member, mut bits) = (first_member + places.end as i16, zero);
        for (_, squared) in self.candidates[places.clone()].iter().rev() {
            member = member - 1;
            // As a candidate, the actor is nowhere.
            let in_range = deed.reaches(*squared).narrow() | member.eq(who.member);
            bits = bits + bits - Int::of_mask(in_range & member.ne(main.member));
        }
        let [within_a, within_b] = self.plan.groups[places.start / GROUP];
        let (of_a, of_b) =
            (bits.only(!deed.at_team_b) & within_a, bits.only(deed.at_team_b) & within_b);
        Reached { first_place: places.start, by_team: [of_a, of_b] }
    }

    #[inline(always)]
    fn strike_reached(&mut self, who: Who<S>, deed: &Deed<S>, targets: Reached<S>) {
        let striking = (targets.by_team[0] | targets.by_team[1]).ne(0);
        if !striking.any() {
            return;
        }
        if (striking & deed.hostile & who.key.ne(self.area_key).narrow()).any() {
            self.roll_for_areas(who);
        }
        let (uses, words) = (self.uses(), self.area_blocks.as_flattened());
        let pack = &mut self.pack;
        for number in targets.numbers() {
            let (team, place, reached) = targets.get(number);
            let member = team * self.plan.size_of_a + place;
            let (roll, _) = Luck::new(words[place]).split(self.rules.hit_die);
            let (index, target, mut verdict) =
                ((member as i16).like(roll), &mut pack.fighters[member], None);
            if uses.hooks
                && let Some(hooks) = &mut self.hooks
            {
                let target = Part::new(index, target, uses);
                verdict = Some(hooks.blow(target, reached & deed.hostile, roll));
            }
            let blow = deed.strike(&self.rules, uses, target, reached, roll, verdict);
            pack.posts[member].fell(blow.felled.widen());
            pack.standing[team].add_in(blow.felled, -1);
            self.counter.count_blow(deed, &blow, index, Aim::Further, &mut pack.dealt);
        }
        pack.end_decided_battles();
    }

    /// The short way, where nobody can be hurt, healed or felled.
    #[inline(always)]
    fn give_to_reached(&mut self, deed: &Deed<S>, targets: Reached<S>) -> Int<S> {
        let (uses, size_of_a) = (Features { heals: false, ..self.uses() }, self.plan.size_of_a);
        let (fighters, mut gift) = (self.pack.fighters.as_mut_slice(), *deed);
        gift.effect[ENDURANCE] = Int::splat(self.simd, 0);
        let mut given = Int::splat(self.simd, 0);
        for number in targets.numbers() {
            let (team, place, reached) = targets.get(number);
            gift.land_effect(uses, &mut fighters[team * size_of_a + place], reached);
            given = given - Int::of_mask(reached);
        }
        given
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
        for (later, block) in self.area_blocks.iter_mut().enumerate() {
            let words = (self.plan.larger_team - later * BLOCK_WORDS).min(BLOCK_WORDS);
            self.pack.streams.fill_some(block, &(first_block + later as i32), wanted, words);
        }
    }
}
