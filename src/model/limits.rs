//! Every limit on input, and the proof that nothing overflows within them.

use std::ops::RangeInclusive;

pub const MAX_SCORE: i32 = 9999;
pub const SCORE: RangeInclusive<i32> = 0..=MAX_SCORE;
pub const EFFECT_PART: RangeInclusive<i32> = -MAX_SCORE..=MAX_SCORE;
pub const MAX_DURATION: u32 = 500;
pub const COORDINATE: RangeInclusive<f32> = -10_000.0..=10_000.0;
pub const RANGE: RangeInclusive<f32> = 0.0..=10_000.0;

pub const INITIATIVE_DIE: RangeInclusive<i32> = 0..=1000;
pub const FORMULA_BASE: RangeInclusive<i32> = -MAX_SCORE..=MAX_SCORE;
pub const DAMAGE_OFFSET: RangeInclusive<i32> = SCORE;
pub const DAMAGE_DIVISOR: RangeInclusive<i32> = 1..=1_000_000;
pub const MIN_DAMAGE: RangeInclusive<i32> = SCORE;
pub const MAX_ROUNDS: RangeInclusive<i32> = 1..=100_000;

pub const TEAM_SIZE: usize = 128;
pub const SUPERS: usize = 2 * TEAM_SIZE;
pub const POWERS_A_SUPER: usize = 64;
pub const POWERS_A_BATTLE: usize = 256;

pub const ATTRIBUTES: usize = 64;
pub const STATUSES: usize = 256;
pub const TAGS: usize = 32;
/// In a dungeon.
pub const FIGHTS: usize = 64;
pub const STYLES: usize = 64;
pub const MAX_STACKS: u32 = 1_000_000;
/// Of one status on one super.
pub const LANDINGS: usize = 16;
/// In one turn.
pub const MAX_ACTIONS: u32 = 32;
/// How many a team may have who are not down, unless it lists more or the rules say.
pub const USUAL_TEAM_SIZE: usize = 16;
/// With more turns and triggers in a round than this for each listed member, a battle is a runaway.
pub const RUNAWAY: usize = 1000;
pub const POWER_ATTRIBUTES: usize = 32;
pub const LABELS: usize = 256;
pub const DECIMALS: u32 = 3;
/// Of a declared attribute's limits, and of an effect or a cost in it, counted in its last decimal.
pub const MAX_STEPS: i32 = 1_000_000_000;
/// Of a power's `priority` and `uses`.
pub const MAX_COUNT: i32 = 1_000_000;
pub const MAX_STRIKES: u32 = 32;
/// What one blow's damage or change is held to, and a weight.
pub const MAX_AMOUNT: f64 = 1e9;
/// How long a chain of names under `let` and `once` may be.
pub const NAMES_DEEP: usize = 100;

pub const PRICE_DECIMALS: u32 = 3;

pub const FILE_BYTES: u64 = 16 << 20;
pub const POINTS: u64 = 1_000_000;
pub const BATTLES: u64 = 1_000_000_000_000;
pub const BATTLE_ROWS: u64 = 100_000_000;

/// [`MAX_STEPS`] as a score with so many decimals.
pub fn most_score(decimals: u32) -> f64 {
    (MAX_STEPS / 10_i32.pow(decimals)).into()
}

const MAX_HIT: i64 = 3 * MAX_SCORE as i64 * 2 * MAX_SCORE as i64 + *DAMAGE_DIVISOR.end() as i64;
/// Every super lands its strongest, longest effect on one victim in every round.
const MAX_TIMED: i64 = SUPERS as i64 * (MAX_DURATION as i64 + 1) * MAX_SCORE as i64;
const MAX_HITS_A_BATTLE: i128 = (SUPERS * TEAM_SIZE) as i128 * *MAX_ROUNDS.end() as i128;

const _: () = {
    // With own rules, a current score and a part of it are 32 bits wide, and their sums 64.
    let most_steps = MAX_STEPS as i128;
    let strikes = MAX_STRIKES as i128;
    let landings_a_round =
        SUPERS as i128 * strikes * (1 + strikes) + TEAM_SIZE as i128 * strikes * strikes;
    assert!(2 * most_steps <= i32::MAX as i128);
    assert!(landings_a_round * (MAX_DURATION as i128 + 1) * most_steps <= i64::MAX as i128 / 2);
    // In the built-in game, scores are 32 bits wide, one battle's damage 64, and a point's 128.
    assert!(MAX_TIMED + MAX_HIT + 2 * MAX_SCORE as i64 <= i32::MAX as i64);
    assert!(MAX_HITS_A_BATTLE * MAX_HIT as i128 <= i64::MAX as i128);
    assert!((MAX_HITS_A_BATTLE * MAX_HIT as i128).checked_mul(BATTLES as i128).is_some());
};
