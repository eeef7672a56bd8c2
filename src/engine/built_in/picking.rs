//! Reading and changing a different super in each lane.
//!
//! Among few supers it is fastest to go through them all with masks, and among many, lane by lane.

use fearless_simd::Simd;

use super::fighter::{Fighter, NOWHERE, Post, axes};
use crate::engine::dice::layout::MEMBER_MASK;
use crate::engine::simd::lanes::{Int, LanesIn, Mask, Operand, WideMask, Word, lanes};

#[inline(always)]
fn masks_fighters<S: Simd>(supers: usize) -> bool {
    supers <= (3 * lanes::<S>() / 2).min(28)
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
                let fighter = &fighters[members.get(lane) as usize];
                for i in 0..N {
                    found[i].set(lane, fighter[fields[i]].get(lane));
                }
            }
            values = found;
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
        if !masks_posts::<S>(posts.len()) {
            let member = self.member.min(posts.len() as i16 - 1);
            return Self { member, ..self }.find_by_lanes(0..lanes::<S>(), posts, heights);
        }
        let mut found = Post { key: self.key, place: [0.like(self.key); 3] };
        for post in posts {
            let is_it = post.key.eq(self.key);
            for axis in axes(heights) {
                found.place[axis] = found.place[axis] | post.place[axis].only(is_it);
            }
        }
        found
    }

    /// [`Self::find`] for a few lanes. The others may get any place.
    #[inline(always)]
    pub fn find_in(self, wanted: Mask<S>, posts: &[Post<S>], heights: bool) -> Post<S> {
        if masks_for_some(posts.len()) && masks_posts::<S>(posts.len()) {
            return self.find(posts, heights);
        }
        self.find_by_lanes(LanesIn(wanted.bits()), posts, heights)
    }

    #[inline(always)]
    fn find_by_lanes(
        self,
        lanes: impl Iterator<Item = usize>,
        posts: &[Post<S>],
        heights: bool,
    ) -> Post<S> {
        let (members, mut found) =
            (self.member, Post { key: self.key, place: [0.like(self.key); 3] });
        for lane in lanes {
            let post = &posts[members.get(lane) as usize];
            for axis in axes(heights) {
                found.place[axis].set(lane, post.place[axis].get(lane));
            }
        }
        found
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
        let (members, place) = (self.member, moved.place);
        for lane in LanesIn(moving.narrow().bits()) {
            let post = &mut posts[members.get(lane) as usize];
            for axis in axes(heights) {
                post.place[axis].set(lane, place[axis].get(lane));
            }
        }
    }

    /// Puts it down, in the lanes of `felled`.
    #[inline(always)]
    pub fn fell(self, posts: &mut [Post<S>], felled: Mask<S>) {
        let members = self.member;
        for lane in LanesIn(felled.bits()) {
            posts[members.get(lane) as usize].place[0].set(lane, NOWHERE);
        }
    }
}
