//! Where each row's dice are.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, i32x16, u64x8};

use super::rows::SEAT_SHIFT;
use super::state::State;
use super::vectors::Requests;
use super::{Row, Stage, Step};
use crate::engine::code::{Addresses, WIDTH};
use crate::engine::dice::layout::{HIT_DIE, MEMBER_BITS, MEMBER_MASK};
use crate::engine::dice::{Moment, STRIKE_BITS, site};
use crate::formula::Throw;
use crate::model::Side;

/// Rows are addressed this many at a time.
const EIGHT: usize = 8;

impl State<'_> {
    /// For up to [`WIDTH`] rows.
    #[inline(always)]
    pub fn address<S: Simd>(&self, simd: S, rows: &[Row], stage: Stage, addresses: &mut Addresses) {
        let (Some(last), None) = (rows.len().min(WIDTH).checked_sub(EIGHT), stage.struck) else {
            return self.address_one_by_one(rows, stage, addresses);
        };
        // `Moment::turn` and `Moment::blow`, for all rows.
        let (strike, target_mask) = match stage.step {
            Step::Outside => (0, 0),
            Step::Aiming => (stage.strike.max(1), 0),
            Step::MainBlow | Step::FurtherBlow => (stage.strike, MEMBER_MASK),
        };
        let (keys, rounds) = (&*self.keys, &*self.rounds);
        // The last eight may overlap those before.
        for first in (0..last + EIGHT).step_by(EIGHT).map(|first| first.min(last)) {
            let rows = &rows[first..first + EIGHT];
            let [low, high] = halves(u64x8::from_fn(
                simd,
                #[inline(always)]
                |it| keys[rows[it].lane()],
            ));
            let round = i32x8::from_fn(
                simd,
                #[inline(always)]
                |it| rounds[rows[it].lane()] as i32,
            );
            let [b, a] = halves(u64x8::from_fn(
                simd,
                #[inline(always)]
                |it| rows[it].0,
            ));
            let turn = round << MEMBER_BITS | a >> SEAT_SHIFT & MEMBER_MASK as i32;
            let blow = (b >> SEAT_SHIFT & target_mask as i32) << STRIKE_BITS | strike as i32;
            low.store_slice(&mut addresses.keys[0][first..first + EIGHT]);
            high.store_slice(&mut addresses.keys[1][first..first + EIGHT]);
            turn.store_slice(&mut addresses.moments[0][first..first + EIGHT]);
            blow.store_slice(&mut addresses.moments[1][first..first + EIGHT]);
        }
    }

    #[inline(never)]
    fn address_one_by_one(
        &self,
        rows: &[Row],
        stage: Stage,
        Addresses { keys, moments }: &mut Addresses,
    ) {
        for (place, &row) in (0..WIDTH).zip(rows) {
            let ([low, high], [turn, blow]) = (self.key(row), self.moment(row, stage).place);
            (keys[0][place], keys[1][place]) = (low as i32, high as i32);
            (moments[0][place], moments[1][place]) = (turn as i32, blow as i32);
        }
    }

    #[inline(always)]
    fn key(&self, row: Row) -> [u32; 2] {
        let key = self.keys[row.lane()];
        [key as u32, (key >> u32::BITS) as u32]
    }

    #[inline(always)]
    fn moment(&self, row: Row, stage: Stage) -> Moment {
        let (lane, round, a) =
            (&self.lanes[row.lane()], self.rounds[row.lane()], row.seat(Side::A));
        let within = |moment: Moment| match stage.step {
            Step::Outside => moment,
            Step::Aiming => moment.blow(stage.strike.max(1), 0),
            Step::MainBlow | Step::FurtherBlow => moment.blow(stage.strike, row.seat(Side::B)),
        };
        match stage.struck {
            None => within(Moment::turn(round, a)),
            Some(strike) => {
                within(Moment::turn(round, lane.attacker.seat()).blow(strike, a).reaction())
            }
        }
    }

    #[inline(always)]
    pub fn own_word(&self, row: Row, stage: Stage, site: u32) -> u32 {
        self.moment(row, stage).words(self.key(row), site, 0)[0]
    }

    #[inline(always)]
    pub fn hit_roll(&self, row: Row, stage: Stage) -> u32 {
        match stage.step {
            _ if stage.strike > 1 || stage.struck.is_some() => {
                Throw::face(self.own_word(row, stage, site::HIT), HIT_DIE)
            }
            Step::FurtherBlow => self.area_rolls[row.b()].into(),
            _ => Throw::face(self.action_words[row.a()], HIT_DIE),
        }
    }

    /// For up to [`WIDTH`] rows. `place` gives a block, and the words to skip in it.
    #[inline(always)]
    pub fn requests(&self, rows: &[Row], place: impl Fn(Row, u32) -> [u32; 2]) -> Requests {
        let blank = [0; WIDTH];
        let mut requests =
            Requests { rows: rows.len(), battles: [blank; 2], blocks: blank, skipped: blank };
        for (at, &row) in (0..WIDTH).zip(rows) {
            let lane = &self.lanes[row.lane()];
            let [block, skipped] = place(row, self.rounds[row.lane()]);
            (requests.blocks[at], requests.skipped[at]) = (block as i32, skipped as i32);
            requests.battles[0][at] = lane.battle as i32;
            requests.battles[1][at] = (lane.battle >> u32::BITS) as i32;
        }
        requests
    }
}

/// The low halves and the high ones.
#[inline(always)]
fn halves<S: Simd>(pairs: u64x8<S>) -> [i32x8<S>; 2] {
    let (first, second) = pairs.bitcast::<i32x16<S>>().split();
    first.deinterleave(second).into()
}
