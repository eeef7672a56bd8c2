//! A round: everyone's rolls, a turn for each place in the order, and the close.

use fearless_simd::Simd;

use super::constants::{LaneRules, Member};
use super::features::Features;
use super::field::Field;
use super::fighter::{ACTION, DOWN, Fighter, SLOT, SPEED};
use super::hooks::Hooks;
use super::picking::Who;
use super::plan::action;
use crate::engine::dice::layout::{self, MEMBER_BITS, MEMBER_MASK, TIE_BITS};
use crate::engine::simd::lanes::{Int, Operand, Word};
use crate::engine::simd::sorting;
use crate::engine::simd::streams::Luck;

/// Taken off initiatives, which reach 10,998, so that keys fit a signed word and stay above `DOWN`.
const KEY_OFFSET: i16 = 8000;
/// How much of the tie-break is in a key's high half.
const HIGH_TIE_BITS: u32 = TIE_BITS + MEMBER_BITS - 16;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    #[inline(always)]
    pub fn play_round(&mut self, first_word: usize) {
        self.pack.round.add_in(self.pack.playing.widen(), 1);
        self.salt = Luck::new(self.blocks.as_flattened()[first_word]).low & MEMBER_MASK as i16;
        let uses = self.uses();
        if uses.hooks
            && let Some(hooks) = &mut self.hooks
        {
            hooks.begin_round(&self.pack, uses);
        }
        if DUEL {
            self.take_both_turns(first_word);
        } else {
            self.roll_for_all(first_word);
            self.take_turns_in_order();
        }
        self.end_due_effects();
        self.pack.playing = self.pack.playing & self.pack.round.lt(self.rules.max_rounds).narrow();
        self.pack.tick += 1;
    }

    #[inline(always)]
    fn take_turns_in_order(&mut self) {
        self.sort_order();
        self.area_key = Word::splat(self.simd, DOWN);
        for place in 0..self.supers() {
            let key = self.order[place];
            let due = self.pack.playing & key.gt(DOWN).narrow();
            if !due.any() {
                break;
            }
            self.take_turn(Who::new(key, self.salt), due);
        }
    }

    /// Gives every super its key and its action.
    #[inline(always)]
    fn roll_for_all(&mut self, first_word: usize) {
        let (supers, uses) = (self.supers(), self.uses());
        let words = &self.blocks.as_flattened()[first_word..][..2 * supers];
        let (fighters, members) = (&mut self.pack.fighters[..supers], &self.members[..supers]);
        let (posts, order) = (&mut self.pack.posts[..supers], &mut self.order[..supers]);
        for member in 0..supers {
            let (fighter, constants) = (&mut fighters[member], &members[member]);
            let (initiative, luck) =
                constants.roll(&self.rules, uses, &self.hooks, (words, member), fighter);
            let high = (initiative - KEY_OFFSET) << HIGH_TIE_BITS | luck >> (16 - HIGH_TIE_BITS);
            let low = luck << HIGH_TIE_BITS & !(MEMBER_MASK as i16) | (self.salt ^ constants.index);
            let mut key = Word::from_halves(low, high);
            key.assign(posts[member].is_down(), DOWN);
            (posts[member].key, order[member]) = (key, key);
        }
    }

    #[inline(always)]
    fn sort_order(&mut self) {
        let order = self.order.as_mut_slice();
        for run in order.as_chunks_mut().0 {
            sorting::sort_run(run);
        }
        for &[first, second] in &self.plan.merges {
            sorting::exchange(order, [first.into(), second.into()]);
        }
    }
}

impl<S: Simd> Member<S> {
    /// Draws its action from the round's words. Gives its initiative, and luck whose highest bits
    /// break ties.
    #[inline(always)]
    pub fn roll(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        hooks: &Option<Box<Hooks<'_, S>>>,
        (words, member): (&[Word<S>], usize),
        fighter: &mut Fighter<S>,
    ) -> (Int<S>, Int<S>) {
        let (to_hit, rest) = Luck::new(words[layout::action_word(member)]).split(rules.hit_die);
        let [action, slot] = self.actions.read(rest.split(self.choices.like(to_hit)).0);
        (fighter[ACTION], fighter[SLOT]) = (action | to_hit << action::ROLL_SHIFT, slot);

        let (roll, rest) = Luck::new(words[layout::initiative_word(member)]).split(rules.die);
        let mut initiative = fighter.current(SPEED, uses) + roll;
        if uses.hooks
            && let Some(hooks) = hooks
            && let Some(own) = hooks.initiatives.get(member)
        {
            initiative = *own;
        }
        (initiative, rest.high)
    }
}
