//! Dice in formulas, and how random words become their results.

use super::arithmetic::down;

pub const MOST_DICE: u32 = 100;
pub const MOST_SIDES: u32 = 1_000_000;

/// Which of a term's dice count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    All,
    Highest(u32),
    Lowest(u32),
}

/// A step that rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Die {
    /// `2d6`, `2d20kh1` and `dice(count, sides)`.
    Dice(Keep),
    Random,
    Chance,
}

/// A [`Die`] with its arguments, rounded and held to the limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Throw {
    Dice { count: u32, sides: u32, keep: Keep },
    Random { low: i32, sides: u32 },
    Chance { percent: f64 },
}

impl Die {
    /// Turns a random word into a percentage below 100.
    pub const PERCENT_A_WORD: f64 = 100.0 / (1_u64 << 32) as f64;

    /// The least and the most that each argument is held to.
    pub fn limits(self) -> [[f64; 2]; 2] {
        let sides = f64::from(MOST_SIDES);
        match self {
            Self::Dice(_) => [[0.0, MOST_DICE.into()], [1.0, sides]],
            Self::Random => [[-sides, sides]; 2],
            Self::Chance => [[f64::MIN, f64::MAX]; 2],
        }
    }

    #[inline(always)]
    pub fn throw(self, x: f64, y: f64) -> Throw {
        let held = |value: f64, [least, most]: [f64; 2]| down(value).clamp(least, most) as i32;
        let [first, second] = self.limits();
        match self {
            Self::Dice(keep) => {
                Throw::Dice { count: held(x, first) as u32, sides: held(y, second) as u32, keep }
            }
            Self::Random => {
                let (low, high) = (held(x, first), held(y, second));
                Throw::Random { low, sides: (high - low).max(0) as u32 + 1 }
            }
            Self::Chance => Throw::Chance { percent: x },
        }
    }
}

impl Keep {
    /// How many of `count` dice it keeps.
    pub fn of(self, count: u32) -> u32 {
        match self {
            Self::All => count,
            Self::Highest(kept) | Self::Lowest(kept) => kept.min(count),
        }
    }

    /// The sum of the kept faces.
    pub fn sum(self, faces: &mut [u32]) -> u32 {
        match self {
            Self::All => {}
            Self::Highest(_) => faces.sort_unstable_by(|one, other| other.cmp(one)),
            Self::Lowest(_) => faces.sort_unstable(),
        }
        faces[..self.of(faces.len() as u32) as usize].iter().sum()
    }
}

impl Throw {
    /// The result, when `word(i)` is the luck of its i-th die.
    #[inline(always)]
    pub fn result(self, mut word: impl FnMut(u32) -> u32) -> f64 {
        match self {
            Self::Dice { count, sides, keep: Keep::All } => {
                (0..count).map(|die| Self::face(word(die), sides)).sum::<u32>().into()
            }
            Self::Dice { count, sides, keep } => {
                let mut faces = [0; MOST_DICE as usize];
                let faces = &mut faces[..count as usize];
                (0..).zip(&mut *faces).for_each(|(die, face)| *face = Self::face(word(die), sides));
                keep.sum(faces).into()
            }
            Self::Random { low, sides } => (low + Self::face(word(0), sides) as i32 - 1).into(),
            Self::Chance { percent } => (f64::from(word(0)) * Die::PERCENT_A_WORD < percent).into(),
        }
    }

    /// 1..=sides.
    #[inline(always)]
    pub fn face(word: u32, sides: u32) -> u32 {
        ((u64::from(word) * u64::from(sides)) >> 32) as u32 + 1
    }

    /// The least and the greatest result.
    pub fn extremes(self) -> [f64; 2] {
        match self {
            Self::Dice { count, sides, keep } => {
                [1, sides].map(|face| (keep.of(count) * face).into())
            }
            Self::Random { low, sides } => [low, low + sides as i32 - 1].map(f64::from),
            Self::Chance { percent } => [percent >= 100.0, percent > 0.0].map(f64::from),
        }
    }
}
