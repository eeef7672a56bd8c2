//! A round: everyone's rolls, a turn for each place in the order, and the close.

use fearless_simd::Simd;

use super::dice::split;
use super::field::Field;
use super::fighter::{ACTION, DOWN, KEY, SPEED};
use super::lanes::Int;
use super::plan::action;
use crate::dice::layout::{self, HIT_DIE, MEMBER_BITS, MEMBER_MASK, TIE_BITS};

/// Taken off initiatives, which reach 10,998, so that keys fit a signed word and stay above `DOWN`.
const KEY_OFFSET: i32 = 8000;

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    #[inline(always)]
    pub fn play_round(&mut self, first_word: usize) {
        self.round.add_in(self.playing, 1);
        self.roll(first_word);
        self.sort_order();
        self.area_key = Int::splat(self.simd, DOWN);
        if DUEL && PLAIN {
            // Worth a second copy of the turn only here, where a turn is shortest.
            self.take_turn(self.order[0], self.playing);
            self.take_turn(self.order[1], self.playing);
        } else {
            for place in 0..self.supers() {
                let key = self.order[place];
                let due = self.playing & key.gt(DOWN);
                if !due.any() {
                    break;
                }
                self.take_turn(key, due);
            }
        }
        self.end_due_effects();
        self.playing = self.playing & self.round.lt(self.rules.max_rounds);
        self.tick += 1;
        self.counter.keep_up(self.tick, &mut self.fighters);
    }

    /// Gives every super its key and its action.
    #[inline(always)]
    fn roll(&mut self, first_word: usize) {
        let (supers, uses) = (self.supers(), self.uses());
        let words = &self.blocks.as_flattened()[first_word..][..2 * supers];
        self.salt = words[0] & MEMBER_MASK as i32;
        for member in 0..supers {
            let (fighter, constants) = (&mut self.fighters[member], &self.members[member]);

            let (roll, rest) = split(words[layout::initiative_word(member)], self.rules.die);
            let initiative = fighter.current(SPEED, uses) + roll - KEY_OFFSET;
            let tie_break =
                rest.shift_down(32 - TIE_BITS) << MEMBER_BITS | (self.salt ^ constants.index);
            let key = (initiative << (TIE_BITS + MEMBER_BITS) | tie_break)
                .when(fighter.is_standing(), DOWN);
            (fighter[KEY], self.order[member]) = (key, key);

            let (to_hit, rest) = split(words[layout::action_word(member)], HIT_DIE as i32);
            let [action] = constants.actions.read(split(rest, constants.choices).0);
            fighter[ACTION] = action | to_hit << action::ROLL_SHIFT;
        }
    }

    #[inline(always)]
    fn sort_order(&mut self) {
        let network = if DUEL { &[[0, 1]] } else { self.plan.network.as_slice() };
        for &[first, second] in network {
            let (first, second) = (usize::from(first), usize::from(second));
            let (one, other) = (self.order[first], self.order[second]);
            (self.order[first], self.order[second]) = (one.max(other), one.min(other));
        }
    }
}
