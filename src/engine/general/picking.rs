//! Looking through a team, with a vector for each block of its members.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8, mask16x8, mask32x8, u16x8};

use super::columns::{ByFighter, ByTeam};
use super::marks::{BLOCK, Marks, QUAD, Reach, in_blocks};
use super::places::Places;
use super::{Fighter, Row};
use crate::model::{SLACK, Side, limits};

/// What a main target has the least of. A formula's values are for the quads of each row in turn,
/// with a block to spare.
pub enum Measure<'a> {
    Distance(Option<&'a Places>),
    /// They fit 16 bits.
    Wholes(&'a [i32]),
    Reals(&'a [f64]),
}

/// What a member must pass to stay marked.
#[derive(Clone, Copy)]
pub enum Test<'a> {
    Holds(&'a [i32]),
    Within(&'a Places, &'a ByTeam<Fighter>, Side, f32),
}

/// Who can be picked, and what settles a tie.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub reach: Reach,
    pub marks: &'a ByTeam<Marks>,
    pub ranks: &'a ByFighter<u16>,
    pub mark_of_seat: &'a [Marks; limits::SUPERS],
}

impl Candidates<'_> {
    #[inline(always)]
    pub fn aim<S: Simd>(self, simd: S, rows: &mut [Row], measure: Measure) {
        let (reach, each) = (self.reach, self.reach.quads() * QUAD);
        match measure {
            Measure::Distance(None) => in_blocks(
                reach.size,
                #[inline(always)]
                |blocks| {
                    for row in &mut *rows {
                        let marks = self.of(*row, true).to_le_bytes();
                        *row = self.earliest(
                            simd,
                            *row,
                            blocks,
                            #[inline(always)]
                            |block| marks[block].into(),
                        );
                    }
                },
            ),
            Measure::Distance(Some(places)) => self.aim_at_the_least(
                rows,
                (f32x8::splat(simd, f32::INFINITY), true),
                #[inline(always)]
                |_, row, first| squares(simd, places, row.a(), row.b() + first),
                #[inline(always)]
                |least| {
                    let tied = least.sqrt() + SLACK;
                    tied * tied
                },
            ),
            Measure::Wholes(values) => in_blocks(
                reach.size,
                #[inline(always)]
                |blocks| {
                    for (place, row) in rows.iter_mut().enumerate() {
                        *row =
                            self.least_whole(simd, *row, &values[place * each..][..blocks * BLOCK]);
                    }
                },
            ),
            Measure::Reals(values) => self.aim_at_the_least(
                rows,
                (f64x8::splat(simd, f64::INFINITY), false),
                #[inline(always)]
                |place, _, first| f64x8::from_slice(simd, &values[place * each + first..][..BLOCK]),
                |least| least,
            ),
        }
    }

    /// The nearest is the actor itself only if there is nobody else.
    #[inline(always)]
    fn of(self, row: Row, is_by_distance: bool) -> Marks {
        let marks = self.marks[row.aimed_team()];
        if self.reach.is_hostile || !is_by_distance {
            return marks;
        }
        let others = marks & !self.mark_of_seat[row.seat(Side::A)];
        if others == 0 { marks } else { others }
    }

    /// `measure` is given a row's place, the row, and the first member of a block. Those up to
    /// what `tied` makes of the least are as good as it.
    #[inline(always)]
    fn aim_at_the_least<S: Simd, V: SimdBase<S>>(
        self,
        rows: &mut [Row],
        (most, is_by_distance): (V, bool),
        measure: impl Fn(usize, Row, usize) -> V,
        tied: impl Fn(V::Element) -> V::Element,
    ) {
        let (simd, mut values) = (most.token(), [most; limits::TEAM_SIZE / BLOCK]);
        in_blocks(
            self.reach.size,
            #[inline(always)]
            |blocks| {
                for (place, row) in rows.iter_mut().enumerate() {
                    let (marks, mut least) = (self.of(*row, is_by_distance).to_le_bytes(), most);
                    for block in 0..blocks {
                        values[block] = measure(place, *row, block * BLOCK);
                        let is_marked = V::Mask::from_bitmask(simd, marks[block].into());
                        least = least.min(is_marked.select(values[block], most));
                    }
                    let tied = V::splat(simd, tied(least.reduce_min()));
                    *row = self.earliest(
                        simd,
                        *row,
                        blocks,
                        #[inline(always)]
                        |block| values[block].simd_le(tied).to_bitmask() & u64::from(marks[block]),
                    );
                }
            },
        );
    }

    /// A value and a rank fit one key, so the team is looked through only once.
    #[inline(always)]
    fn least_whole<S: Simd>(self, simd: S, row: Row, values: &[i32]) -> Row {
        let (first, most) = (row.b(), i32x8::splat(simd, i32::MAX));
        let (marks, mut least) = (self.of(row, false).to_le_bytes(), most);
        for (block, &values) in values.as_chunks().0.iter().enumerate() {
            let ranks = u16x8::load_array(simd, self.ranks.several(first + block * BLOCK));
            let ranks = i32x8::from_fn(
                simd,
                #[inline(always)]
                |place| ranks[place].into(),
            );
            let keys = i32x8::load_array(simd, values) << u16::BITS | ranks;
            least = least.min(mask32x8::from_bitmask(simd, marks[block].into()).select(keys, most));
        }
        row.aimed_further((least.reduce_min() as u8).into())
    }

    /// Aims a row at the earliest in the round of those whom each block marks.
    #[inline(always)]
    fn earliest<S: Simd>(
        self,
        simd: S,
        row: Row,
        blocks: usize,
        marks: impl Fn(usize) -> u64,
    ) -> Row {
        let (first, last) = (row.b(), u16x8::splat(simd, u16::MAX));
        let mut least = last;
        for block in 0..blocks {
            let ranks = u16x8::load_array(simd, self.ranks.several(first + block * BLOCK));
            least = least.min(mask16x8::from_bitmask(simd, marks(block)).select(ranks, last));
        }
        row.aimed_further((least.reduce_min() as u8).into())
    }
}

impl Test<'_> {
    /// Takes the marks from those who fail it.
    #[inline(always)]
    pub fn narrow<S: Simd>(self, simd: S, reach: Reach, rows: &[Row], marks: &mut ByTeam<Marks>) {
        in_blocks(
            reach.size,
            #[inline(always)]
            |blocks| self.narrow_blocks(simd, reach, blocks, rows, marks),
        );
    }

    #[inline(always)]
    fn narrow_blocks<S: Simd>(
        self,
        simd: S,
        reach: Reach,
        blocks: usize,
        rows: &[Row],
        marks: &mut ByTeam<Marks>,
    ) {
        let each = reach.quads() * QUAD;
        for (place, &row) in rows.iter().enumerate() {
            let mut passed = 0;
            for first in (0..blocks).rev().map(|block| block * BLOCK) {
                let passes = match self {
                    Self::Holds(values) => {
                        i32x8::from_slice(simd, &values[place * each + first..][..BLOCK]).simd_ne(0)
                    }
                    Self::Within(places, fronts, centre, range) => {
                        let first = fronts[reach.team(row)].index() + first;
                        squares(simd, places, row.on(centre).index(), first)
                            .simd_le((range + SLACK) * (range + SLACK))
                    }
                };
                passed = passed << BLOCK | Marks::from(passes.to_bitmask());
            }
            marks[reach.team(row)] &= passed;
        }
    }
}

/// `Location::distance_squared`, from one fighter to a block of them.
#[inline(always)]
fn squares<S: Simd>(simd: S, Places([x, y, z]): &Places, from: usize, first: usize) -> f32x8<S> {
    let x = f32x8::load_array(simd, x.several(first)) - x[from];
    let y = f32x8::load_array(simd, y.several(first)) - y[from];
    let z = f32x8::load_array(simd, z.several(first)) - z[from];
    x * x + y * y + z * z
}
