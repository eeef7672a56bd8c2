//! The dice of own rules, for each row.

use super::run::{WIDTH, each};
use crate::dice::Moment;
use crate::formula::{Keep, Throw};

/// The halves of each row's key, and of its moment.
#[derive(Default)]
#[repr(align(64))]
pub struct Addresses {
    pub keys: [[i32; WIDTH]; 2],
    pub moments: [[i32; WIDTH]; 2],
}

impl Addresses {
    #[inline(always)]
    fn of(&self, row: usize, site: u32, pair: u32) -> [u32; 2] {
        let moment = Moment([self.moments[0][row] as u32, self.moments[1][row] as u32]);
        moment.words([self.keys[0][row] as u32, self.keys[1][row] as u32], site, pair)
    }

    #[inline(always)]
    pub(super) fn words<const ROWS: usize>(&self, site: u32, pair: u32) -> [[u32; ROWS]; 2] {
        let [mut first, mut second] = [[0; ROWS]; 2];
        for row in 0..ROWS {
            [first[row], second[row]] = self.of(row, site, pair);
        }
        [first, second]
    }

    #[inline(always)]
    pub(super) fn die<const ROWS: usize>(&self, site: u32, sides: &[i32; WIDTH]) -> [i32; ROWS] {
        let [words, _] = self.words::<ROWS>(site, 0);
        each!(row => face(words[row], sides[row]))
    }

    #[inline(always)]
    pub(super) fn dice<const ROWS: usize>(
        &self,
        keep: Keep,
        site: u32,
        counts: &[i32; WIDTH],
        sides: &[i32; WIDTH],
    ) -> [i32; ROWS] {
        if !matches!(keep, Keep::All | Keep::Highest(1) | Keep::Lowest(1)) {
            return self.sorted_dice(keep, site, counts, sides);
        }
        let (mut most, mut words, mut kept) = (0, [[0; ROWS]; 2], [0_i32; ROWS]);
        for &count in &counts[..ROWS] {
            most = most.max(count);
        }
        for die in 0..most {
            if die % 2 == 0 {
                words = self.words::<ROWS>(site, die as u32 / 2);
            }
            let words = &words[die as usize % 2];
            let faces: [i32; ROWS] = each!(row => face(words[row], sides[row]));
            let with_it: [i32; ROWS] = match keep {
                Keep::Highest(_) => each!(row => kept[row].max(faces[row])),
                Keep::Lowest(_) if die > 0 => each!(row => kept[row].min(faces[row])),
                _ => each!(row => kept[row].wrapping_add(faces[row])),
            };
            kept = each!(row => if die < counts[row] { with_it[row] } else { kept[row] });
        }
        kept
    }

    #[inline(never)]
    fn sorted_dice<const ROWS: usize>(
        &self,
        keep: Keep,
        site: u32,
        counts: &[i32; WIDTH],
        sides: &[i32; WIDTH],
    ) -> [i32; ROWS] {
        std::array::from_fn(|row| {
            let throw = Throw::Dice { count: counts[row] as u32, sides: sides[row] as u32, keep };
            throw.result(|die| self.of(row, site, die / 2)[die as usize % 2]) as i32
        })
    }
}

#[inline(always)]
fn face(word: u32, sides: i32) -> i32 {
    Throw::face(word, sides as u32 & i32::MAX as u32) as i32
}
