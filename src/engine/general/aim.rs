//! Steps 3 and 4: the main target, and moving into its range.

use super::plan::{Aim, Move};
use super::state::State;
use super::{Battles, ByLane, Row, Stage, Step, sift};
use crate::engine::code::WIDTH;
use crate::formula::Throw;
use crate::model::{SLACK, Side, limits};

/// A row aimed at each of a move's reach that `marked` has.
pub fn pairs(aimed: &Move, rows: &[Row], marked: &[bool]) -> Vec<Row> {
    let (mut pairs, mut count) = (Vec::new(), 0);
    pairs.resize(rows.len() * aimed.reach.len(), Row::default());
    for &row in rows {
        let mut pair = row.aimed_at(aimed.reach.start);
        for &is_marked in &marked[aimed.reach_of(row)] {
            pairs[count] = pair;
            count += usize::from(is_marked);
            pair = pair.aimed_at_the_next();
        }
    }
    pairs.truncate(count);
    pairs
}

impl State<'_> {
    /// Who can be the main target: at first all that are allowed, and later those just narrowed.
    fn eligible(&self, aimed: &Move, stage: Stage) -> &[bool] {
        if stage.strike > 1 { &self.narrowed } else { self.allowed(aimed) }
    }

    /// For a later strike. Drops the rows in which nobody is left.
    fn narrow(&mut self, aimed: &Move, rows: &mut Vec<Row>) {
        sift(rows, |_, row| {
            let mut finds_any = false;
            for other in aimed.reach_of(row) {
                self.narrowed[other] = self.stands[other]
                    & self.allowed(aimed)[other]
                    & (!aimed.rule.selection.spreads | self.unstruck[other])
                    & self.is_in_range(row.a(), other, aimed.rule.selection.range);
                finds_any |= self.narrowed[other];
            }
            finds_any
        });
    }

    /// A key that is least for the earliest in the round, with the seat in its low byte.
    #[inline(always)]
    fn by_rank(&self, pair: Row) -> u16 {
        u16::from_le_bytes([pair.seat(Side::B) as u8, self.ranks[pair.b()]])
    }

    fn aim_at_the_nearest(&self, aimed: &Move, rows: &mut [Row], eligible: &[bool]) {
        // Squares are never negative, so their bits compare as they do.
        let (actor, nobody) = (f32::MAX.to_bits() as i32, i32::MAX);
        let squares = &mut [0; limits::TEAM_SIZE][..aimed.reach.len()];
        for row in rows {
            let reach = aimed.reach_of(*row);
            if self.plan.is_flat {
                squares.fill(0);
            } else {
                let here = self.places.get(row.a());
                for (squared, there) in squares.iter_mut().zip(self.places.of(reach.clone())) {
                    *squared = here.distance_squared(there).to_bits() as i32;
                }
            }
            if let Some(own) = squares.get_mut(row.a().wrapping_sub(reach.start)) {
                *own = actor;
            }
            let mut least = nobody;
            for (squared, &is_eligible) in squares.iter_mut().zip(&eligible[reach.clone()]) {
                *squared |= nobody * i32::from(!is_eligible);
                least = least.min(*squared);
            }
            let tied = f32::from_bits(least as u32).sqrt() + SLACK;
            let tied = ((tied * tied).to_bits() as i32).max(least);
            let ranks = squares.iter().zip(&self.ranks[reach]);
            // In 16 bits, which every CPU can take the least of at once.
            let earliest = ranks
                .map(|(&squared, &rank)| i16::from(rank) | i16::from(squared > tied) << u8::BITS);
            let earliest = earliest.fold(i16::MAX, i16::min) as u8;
            *row = row.aimed_at(self.order[row.fighter_of(earliest.into())].into());
        }
    }
}

/// Aims each row at the one of its `pairs` whose key is least. Keys end in the seat.
#[inline(always)]
fn aim_at_the_least<K: Copy + Ord + Into<u128>>(
    rows: &mut [Row],
    pairs: impl Iterator<Item = (Row, K)>,
    (least, most): (&mut ByLane<K>, K),
) {
    rows.iter().for_each(|row| least[row.lane()] = most);
    // A lane's pairs stand together, so its least need not be read back.
    pairs.fold((usize::MAX, most), |(lane, so_far), (pair, key)| {
        let so_far = std::hint::select_unpredictable(pair.lane() == lane, so_far, most).min(key);
        least[pair.lane()] = so_far;
        (pair.lane(), so_far)
    });
    rows.iter_mut().for_each(|row| *row = row.aimed_at((least[row.lane()].into() as u8).into()));
}

/// Bits that compare as the numbers do. Adding zero turns -0 into 0.
#[inline(always)]
fn in_order(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

impl<'a> Battles<'a> {
    /// Gives each row its main target. After the first strike, rows that find none are dropped.
    pub(super) fn aim(&mut self, aimed: &'a Move, rows: &mut Vec<Row>, stage: Stage) {
        let state = &mut self.state;
        if stage.strike > 1 {
            state.narrow(aimed, rows);
        }
        match &aimed.aim {
            Aim::Random(code) => {
                let stage = Stage { step: Step::Aiming, ..stage };
                let eligible = state.eligible(aimed, stage);
                let is_everyone = stage.strike <= 1 && !aimed.is_choosy();
                for rows in rows.chunks_mut(WIDTH) {
                    let words = self.evaluator.run(code, state, rows, stage).whole(code, 0);
                    for (row, &word) in rows.iter_mut().zip(words) {
                        let marks = &eligible[aimed.reach_of(*row)];
                        let count = match is_everyone {
                            true => state.lanes[row.lane()].standing[aimed.team & 1].into(),
                            false => marks.iter().map(|&mark| u32::from(mark)).sum(),
                        };
                        let drawn = Throw::face((word ^ i32::MIN) as u32, count);
                        *row = row.aimed_at(aimed.reach.start + place_of_mark(marks, drawn));
                    }
                }
            }
            Aim::Lowest(code) if code.gives_a_whole() => {
                let pairs = pairs(aimed, rows, state.eligible(aimed, stage));
                let measures = self.evaluator.wholes(code, state, &pairs, stage);
                let keys = pairs.iter().zip(measures).map(|(&pair, measure)| {
                    let measure = u64::from((measure ^ i32::MIN) as u32);
                    (pair, measure << u16::BITS | u64::from(state.by_rank(pair)))
                });
                aim_at_the_least(rows, keys, (&mut self.least_keys.0, u64::MAX));
            }
            Aim::Lowest(code) => {
                let pairs = pairs(aimed, rows, state.eligible(aimed, stage));
                let measures = self.evaluator.reals(code, state, &pairs, stage);
                let keys = pairs.iter().zip(measures).map(|(&pair, measure)| {
                    (
                        pair,
                        u128::from(in_order(measure)) << u64::BITS
                            | u128::from(state.by_rank(pair)),
                    )
                });
                aim_at_the_least(rows, keys, (&mut self.least_keys.1, u128::MAX));
            }
            _ => state.aim_at_the_nearest(aimed, rows, state.eligible(aimed, stage)),
        }
    }

    /// Leaves the rows whose target is then in range.
    pub(super) fn move_into_range(&mut self, range: f32, rows: &mut Vec<Row>) {
        if self.plan.is_flat {
            return;
        }
        let state = &mut self.state;
        let (places, mut moving) = (&state.places, Vec::new());
        sift(rows, |_, row| {
            let is_near = places.get(row.a()).is_in_range(places.get(row.b()), range);
            // Most turns are taken standing still.
            moving.extend((!is_near).then_some(row));
            is_near
        });
        let paces = self.plan.pace.as_ref();
        let paces = paces.map(|code| self.evaluator.reals(code, state, &moving, Stage::default()));
        sift(&mut moving, |place, row| {
            let pace = paces.as_ref().map_or(f32::INFINITY, |paces| paces[place].max(0.0) as f32);
            let walk = state.places.get(row.a()).walk(state.places.get(row.b()), range, pace);
            state.places.set(row.a(), walk.to);
            walk.arrived
        });
        rows.extend(moving);
    }
}

/// Where the mark of this number is, counting from 1.
#[inline(always)]
fn place_of_mark(marks: &[bool], number: u32) -> usize {
    let (mut place, mut left) = (0, number as i32);
    for &mark in marks {
        left -= i32::from(mark);
        place += usize::from(left > 0);
    }
    place
}
