//! A round: everyone's rolls, a turn for each place in the order, and the close.

use fearless_simd::Simd;

use super::dice::Luck;
use super::field::Field;
use super::fighter::{ACTION, DOWN, SLOT, SPEED};
use super::lanes::{Int, Operand, Word};
use super::picking::Who;
use super::plan::action;
use crate::dice::layout::{self, MEMBER_BITS, MEMBER_MASK, TIE_BITS};
use crate::model::Side;

/// Taken off initiatives, which reach 10,998, so that keys fit a signed word and stay above `DOWN`.
const KEY_OFFSET: i16 = 8000;
/// How much of the tie-break is in a key's high half.
const HIGH_TIE_BITS: u32 = TIE_BITS + MEMBER_BITS - 16;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    #[inline(always)]
    pub fn play_round(&mut self, first_word: usize) {
        self.pack.round.add_in(self.pack.playing.widen(), 1);
        self.salt = Luck::new(self.word(first_word)).low & MEMBER_MASK as i16;
        if self.uses().hooks
            && let Some(hooks) = &mut self.hooks
        {
            hooks.begin_round(&self.pack.round, &self.pack.keys);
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
        self.counter.keep_up(self.supers(), &mut self.pack);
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

    #[inline(always)]
    fn word(&self, place: usize) -> Word<S> {
        self.blocks.as_flattened()[place]
    }

    /// Gives every super its key and its action.
    #[inline(always)]
    fn roll_for_all(&mut self, first_word: usize) {
        for member in 0..self.supers() {
            let (initiative, luck) = self.roll(first_word, member);
            let index = self.members[member].index;
            let high = (initiative - KEY_OFFSET) << HIGH_TIE_BITS | luck >> (16 - HIGH_TIE_BITS);
            let low = luck << HIGH_TIE_BITS & !(MEMBER_MASK as i16) | (self.salt ^ index);
            let (mut key, post) = (Word::from_halves(low, high), &mut self.pack.posts[member]);
            key.assign(post.is_down(), DOWN);
            (post.key, self.order[member]) = (key, key);
        }
    }

    /// Draws a super's action. Gives its initiative, and luck whose highest bits break ties.
    #[inline(always)]
    pub fn roll(&mut self, first_word: usize, member: usize) -> (Int<S>, Int<S>) {
        let uses = self.uses();
        let for_action = self.word(first_word + layout::action_word(member));
        let for_initiative = self.word(first_word + layout::initiative_word(member));
        let (fighter, constants) = (&mut self.pack.fighters[member], &self.members[member]);

        let (to_hit, rest) = Luck::new(for_action).split(self.rules.hit_die);
        let [action, slot] = constants.actions.read(rest.split(constants.choices.like(to_hit)).0);
        (fighter[ACTION], fighter[SLOT]) = (action | to_hit << action::ROLL_SHIFT, slot);

        let (roll, rest) = Luck::new(for_initiative).split(self.rules.die);
        let mut initiative = fighter.current(SPEED, uses) + roll;
        if uses.hooks
            && let Some(hooks) = &mut self.hooks
            && hooks.has_initiative()
        {
            hooks.set(Side::A, constants.index.like(roll), fighter, uses);
            initiative = hooks.initiative();
        }
        (initiative, rest.high)
    }

    #[inline(always)]
    fn sort_order(&mut self) {
        for &[first, second] in &self.plan.network {
            let (first, second) = (usize::from(first), usize::from(second));
            let (one, other) = (self.order[first], self.order[second]);
            (self.order[first], self.order[second]) = (one.max(other), one.min(other));
        }
    }
}
