//! Who passes a test of a number that seldom changes, such as `each.taunt > 0`, is kept.

use super::Battle;
use super::cells::{Column, SLOT};
use super::crowd::{ById, Crowd, IDS, Id};
use super::filters::Passes;
use super::plan::Plan;
use crate::formula::Bounds;

/// Slots are tested in the first place, and statuses in the next so many. A change finds its test
/// there. The other places are for what changes only by an arrival.
const OF_STATUSES: usize = 31;
pub const OF_SLOTS: usize = 0;

pub fn place_of_status(status: usize) -> usize {
    1 + status % OF_STATUSES
}

/// Whether a whole number in a column is a value, or is at most that. It is never 0.
#[derive(Clone, Copy, Default, PartialEq)]
struct Question(u64);

impl Question {
    fn new(column: Column, is_exact: bool, value: i32) -> Self {
        Self(u64::from(column) | u64::from(is_exact) << 16 | u64::from(value as u32) << 32)
    }

    #[inline(always)]
    fn holds(self, battle: &Battle, id: Id) -> bool {
        let (found, value) =
            (battle.cells[(self.0 as Column, id)], f64::from((self.0 >> 32) as i32));
        if self.0 >> 16 & 1 == 1 { found == value } else { found <= value }
    }
}

#[derive(Clone, Copy)]
pub struct Test {
    question: Question,
    place: usize,
    /// All ones if those who fail the question pass.
    flip: u64,
}

impl Test {
    pub fn new(
        plan: &Plan,
        column: Column,
        bounds: Bounds,
        passes: Passes,
        value: f64,
    ) -> Option<Self> {
        let is_flipped = passes.holds(1.0, 0.0);
        let (is_exact, value) = match if is_flipped { passes.opposite() } else { passes } {
            _ if !bounds.is_whole => return None,
            Passes::AT_MOST => (false, value.floor()),
            Passes::LESS => (false, value.ceil() - 1.0),
            _ => (value != bounds.least, value),
        };
        let whole = Some(value as i32).filter(|&it| f64::from(it) == value)?;
        let question = Question::new(column, is_exact, whole);
        let place = match plan.statuses.iter().position(|it| it.column == column) {
            _ if column == SLOT => OF_SLOTS,
            Some(status) => place_of_status(status),
            None if plan.is_steady(column) => {
                1 + OF_STATUSES + (question.0 % 61) as usize % (IDS - 1 - OF_STATUSES)
            }
            None => return None,
        };
        Some(Self { question, place, flip: if is_flipped { u64::MAX } else { 0 } })
    }
}

pub struct Answers {
    known: ById<(Question, Crowd)>,
    /// The places that may have one.
    in_use: Crowd,
}

impl Answers {
    pub const NONE: Self =
        Self { known: ById([(Question(0), Crowd::NONE); IDS]), in_use: Crowd::NONE };

    #[inline(always)]
    pub fn forget(&mut self, place: usize) {
        self.known[place].0 = Question::default();
    }

    pub fn forget_all(&mut self) {
        std::mem::take(&mut self.in_use).for_each(|place| self.forget(place));
    }
}

impl Battle<'_> {
    /// Of those who have a seat, and maybe some who don't. `None` until they are [sifted](Self::sift).
    #[inline(always)]
    pub(super) fn passing(&self, test: &Test) -> Option<Crowd> {
        let (question, those) = self.answers.known[test.place];
        (question == test.question).then_some(Crowd(those.0 ^ test.flip))
    }

    #[inline(always)]
    pub(super) fn sift(&mut self, &Test { question, place, .. }: &Test) {
        let those = self.seated.those(|id| question.holds(self, id));
        self.answers.known[place] = (question, those);
        self.answers.in_use.add(place);
    }

    /// After a change in what is tested at a place.
    #[inline(always)]
    pub(super) fn test_again(&mut self, place: usize, id: Id) {
        let question = self.answers.known[place].0;
        if question != Question::default() {
            let holds = question.holds(self, id);
            self.answers.known[place].1.set(id, holds);
        }
    }

    #[inline]
    pub(super) fn test_a_newcomer(&mut self, id: Id) {
        self.answers.in_use.for_each(|place| self.test_again(place, id));
    }
}
