//! Reading and changing a different super in each lane.
//!
//! Among few supers it is fastest to go through them all with masks, and among many, lane by lane.

use fearless_simd::prelude::*;

use super::fighter::{Fighter, Post, axes};
use crate::engine::dice::layout::MEMBER_MASK;
use crate::engine::simd::lanes::{Int, LanesIn, MOST_LANES, Mask, Operand, WideMask, Word, lanes};

#[inline(always)]
fn masks_fighters<S: Simd>(supers: usize) -> bool {
    supers <= (5 * lanes::<S>() / 4).min(28)
}

/// What concerns only some of the lanes goes lane by lane sooner.
#[inline(always)]
fn masks_for_some(supers: usize) -> bool {
    supers <= 12
}

#[inline(always)]
fn masks_posts<S: Simd>(supers: usize) -> bool {
    4 * supers <= 3 * lanes::<S>()
}

/// The lanes of `mask`, and any others up to `count`. How few a mask has cannot be predicted, and
/// a wrong guess costs more than a lane does.
#[inline(always)]
fn at_least<S: Simd>(count: usize, mask: Mask<S>) -> impl Iterator<Item = usize> {
    let (mut wanted, mut spare) = (mask.bits(), (1 << count) - 1);
    std::iter::from_fn(move || {
        let lane = (wanted | spare != 0).then_some(wanted.trailing_zeros() as usize);
        (wanted, spare) = (wanted & wanted.wrapping_sub(1), spare >> 1);
        lane
    })
}

/// One super in each lane.
#[derive(Clone, Copy)]
pub struct Who<S: Simd> {
    /// Unused in a duel.
    pub key: Word<S>,
    /// Any number below 256 where the key is `DOWN`.
    pub member: Int<S>,
}

impl<S: Simd> Who<S> {
    #[inline(always)]
    pub fn new(key: Word<S>, salt: Int<S>) -> Self {
        Self { key, member: (key & MEMBER_MASK as i32).narrow() ^ salt }
    }

    /// Copies these fields of each lane's super into `picked`.
    #[inline(always)]
    pub fn pick<const N: usize>(
        self,
        fighters: &[Fighter<S>],
        fields: [usize; N],
        picked: &mut Fighter<S>,
    ) {
        let mut values = [self.member; N];
        if masks_fighters::<S>(fighters.len()) {
            let mut later = self.member;
            for i in 0..N {
                values[i] = fighters[0][fields[i]];
            }
            for fighter in &fighters[1..] {
                later = later - 1;
                for i in 0..N {
                    values[i].assign(later.eq(0), fighter[fields[i]]);
                }
            }
        } else {
            let (members, mut found) = (self.member.min(fighters.len() as i16 - 1), values);
            for lane in 0..lanes::<S>() {
                let member = members.get(lane);
                let fighter = &fighters[member as usize];
                for i in 0..N {
                    // Whole vectors can be used at once, but the widest are too slow to load.
                    if lanes::<S>() < MOST_LANES {
                        values[i].assign(members.eq(member), fighter[fields[i]]);
                    } else {
                        found[i].set(lane, fighter[fields[i]].get(lane));
                    }
                }
            }
            if lanes::<S>() == MOST_LANES {
                values = found;
            }
        }
        for i in 0..N {
            picked[fields[i]] = values[i];
        }
    }

    /// Adds to these fields what they gained from `before` to `after`, which is 0 outside
    /// `changed`. So a field that is only added to need not have been picked.
    #[inline(always)]
    pub fn put<const N: usize>(
        self,
        fighters: &mut [Fighter<S>],
        fields: [usize; N],
        [before, after]: [&Fighter<S>; 2],
        changed: Mask<S>,
    ) {
        let mut gains = [self.member; N];
        for i in 0..N {
            gains[i] = after[fields[i]] - before[fields[i]];
        }
        if masks_for_some(fighters.len()) {
            let mut later = self.member;
            for fighter in fighters {
                for i in 0..N {
                    fighter[fields[i]].add_in(later.eq(0), gains[i]);
                }
                later = later - 1;
            }
        } else {
            let (members, gains) = (self.member, gains);
            for lane in LanesIn(changed.bits()) {
                let fighter = &mut fighters[members.get(lane) as usize];
                for i in 0..N {
                    let field = &mut fighter[fields[i]];
                    field.set(lane, field.get(lane).wrapping_add(gains[i].get(lane)));
                }
            }
        }
    }

    /// Each lane's post.
    #[inline(always)]
    pub fn find(self, posts: &[Post<S>], heights: bool) -> Post<S> {
        let mut found = Post { key: self.key, place: [0.like(self.key); 3] };
        if masks_posts::<S>(posts.len()) {
            for post in posts {
                for axis in axes(heights) {
                    found.place[axis].fill_in(post.key.eq(self.key), post.place[axis]);
                }
            }
            return found;
        }
        let members =
            Word::from_halves(self.member.min(posts.len() as i16 - 1), 0.like(self.member));
        self.find_half::<0>(&members, posts, heights, &mut found);
        self.find_half::<1>(&members, posts, heights, &mut found);
        found
    }

    /// Goes lane by lane through one of a word's two vectors.
    #[inline(always)]
    fn find_half<const HALF: usize>(
        self,
        members: &Word<S>,
        posts: &[Post<S>],
        heights: bool,
        found: &mut Post<S>,
    ) {
        for &member in members.0[HALF].as_slice() {
            let post = &posts[member as usize];
            let is_it = post.key.0[HALF].simd_eq(self.key.0[HALF]);
            for axis in axes(heights) {
                let found = &mut found.place[axis].0[HALF];
                *found = is_it.select(post.place[axis].0[HALF], *found);
            }
        }
    }

    /// Gives it the place of `moved`, in the lanes of `moving`. They are too few for masks to pay.
    #[inline(always)]
    pub fn relocate(
        self,
        posts: &mut [Post<S>],
        moved: &Post<S>,
        moving: WideMask<S>,
        heights: bool,
    ) {
        let (members, moved) = (self.member.min(posts.len() as i16 - 1), moved.place);
        for lane in at_least(lanes::<S>() / 8, moving.narrow()) {
            let post = &mut posts[members.get(lane) as usize];
            // Whole vectors: the next turn's load of one would wait long for a store to one lane.
            let half = Word::<S>::half_of(lane);
            let is_it = (moving.0[half] & post.key.0[half].simd_eq(self.key.0[half])).to_vector();
            for axis in axes(heights) {
                // Of a blend the compiler makes a masked store: see `Word::overwrite`.
                let place = &mut post.place[axis].0[half];
                *place += (moved[axis].0[half] - *place) & is_it;
            }
        }
    }

    /// Puts it down, in the lanes of `felled`.
    #[inline(always)]
    pub fn fell(self, posts: &mut [Post<S>], felled: Mask<S>) {
        let members = self.member.min(posts.len() as i16 - 1);
        for lane in at_least(lanes::<S>() / 16, felled) {
            let post = &mut posts[members.get(lane) as usize];
            post.fell(felled.widen() & post.key.eq(self.key));
        }
    }
}
