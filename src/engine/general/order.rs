//! Sorting the members of up to [`WIDTH`] lanes by initiative.

use fearless_simd::Simd;

use crate::engine::code::{BATCH, Code, Column, WIDTH, Writer, each_vector};
use crate::engine::dice::InitiativeRoll;
use crate::engine::dice::layout::{self, BLOCK_WORDS, MEMBER_BITS, TIE_BITS};
use crate::engine::simd::lanes::{Word, lanes};
use crate::engine::simd::sorting;
use crate::model::Compiled;
use crate::model::limits::INITIATIVE_DIE;

const VALUE_SHIFT: u32 = TIE_BITS + MEMBER_BITS;
/// The small initiative of the fallen, and the least of anyone else. No roll bridges the gap.
pub const FALLEN: i32 = i32::MIN >> VALUE_SHIFT;
pub const LEAST: i32 = FALLEN + *INITIATIVE_DIE.end() + 1;

pub enum Initiative {
    /// From 0 up. It fits 32 bits with its tie-break, which makes sorting several times as fast.
    Small(Code),
    Real(Code),
}

impl Initiative {
    pub fn new(writer: &Writer) -> Self {
        let formula = writer.scenario.laws().initiative.as_ref();
        let small = writer.small(formula, -2 * LEAST);
        small.map_or_else(|| Self::Real(writer.real(formula)), Self::Small)
    }

    pub fn code(&self) -> &Code {
        let (Self::Small(code) | Self::Real(code)) = self;
        code
    }
}

/// A round's luck and order, for each row.
pub struct Order {
    pub words: Vec<Column<i32>>,
    /// Small initiatives by member, and once they are sorted, tie-breaks by place in the order.
    pub keys: Vec<Column<i32>>,
    /// Empty if initiatives are small.
    pub reals: Vec<Column<f64>>,
    network: Vec<[u8; 2]>,
    die: i32,
}

impl Order {
    pub fn new(scenario: &Compiled, initiative: &Initiative) -> Self {
        let (supers, is_real) = (scenario.seat_count(), matches!(initiative, Initiative::Real(_)));
        Self {
            words: vec![Column([0; WIDTH]); layout::words_a_round(supers).max(BLOCK_WORDS)],
            keys: vec![Column([0; WIDTH]); supers],
            reals: vec![Column([0.0; WIDTH]); if is_real { supers } else { 0 }],
            network: sorting::network(supers),
            die: scenario.laws().initiative_die,
        }
    }

    /// Adds the built-in die to the initiatives, and sorts them. Each key then ends in its member.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, rows: usize) {
        let batches = rows.div_ceil(BATCH).min(WIDTH / BATCH);
        self.roll(batches);
        for &[one, other] in &self.network {
            let places = [usize::from(one), usize::from(other)];
            let [first, second] = self.keys.get_disjoint_mut(places).expect("two places");
            if let Ok([one, other]) = self.reals.get_disjoint_mut(places) {
                for batch in 0..batches {
                    put_in_order(
                        part(one, batch),
                        part(other, batch),
                        part(first, batch),
                        part(second, batch),
                    );
                }
                continue;
            }
            each_vector!(row < rows => {
                let (x, y) = (Word::load(simd, &first.0[row..]), Word::load(simd, &second.0[row..]));
                x.max(y).store(&mut first.0[row..]);
                x.min(y).store(&mut second.0[row..]);
            });
        }
        // A tie-break ends in its member, XORed with the round's first word.
        for keys in &mut self.keys {
            each_vector!(row < rows => {
                let salt = Word::load(simd, &self.words[0].0[row..]);
                (Word::load(simd, &keys.0[row..]) ^ salt).store(&mut keys.0[row..]);
            });
        }
    }

    #[inline(always)]
    fn roll(&mut self, batches: usize) {
        for batch in 0..batches {
            let first = *part(&mut self.words[0], batch);
            for (member, keys) in self.keys.iter_mut().enumerate() {
                let own = *part(&mut self.words[layout::initiative_word(member)], batch);
                let (mut rolls, mut ties, keys) = ([0; BATCH], [0; BATCH], part(keys, batch));
                for row in 0..BATCH {
                    let it =
                        InitiativeRoll::new([first[row] as u32, own[row] as u32], member, self.die);
                    (rolls[row], ties[row]) = (it.roll, it.tie_break as i32);
                }
                if let Some(reals) = self.reals.get_mut(member) {
                    part(reals, batch)
                        .iter_mut()
                        .zip(rolls)
                        .for_each(|(it, roll)| *it += f64::from(roll));
                    *keys = ties;
                    continue;
                }
                for row in 0..BATCH {
                    keys[row] = keys[row].wrapping_add(rolls[row]) << VALUE_SHIFT | ties[row];
                }
            }
        }
    }
}

#[inline(always)]
fn part<T>(column: &mut Column<T>, batch: usize) -> &mut [T; BATCH] {
    &mut column.0.as_chunks_mut().0[batch]
}

/// The greater of each row goes first.
#[inline(always)]
fn put_in_order(
    first: &mut [f64; BATCH],
    second: &mut [f64; BATCH],
    first_ties: &mut [i32; BATCH],
    second_ties: &mut [i32; BATCH],
) {
    for row in 0..BATCH {
        let (x, y, x_tie, y_tie) = (first[row], second[row], first_ties[row], second_ties[row]);
        let swaps = (x < y) | ((x == y) & (x_tie < y_tie));
        (first[row], second[row]) = (if x > y { x } else { y }, if x < y { x } else { y });
        // Of a plain choice the compiler makes masked stores, which are slow on AMD's AVX2.
        let change = (x_tie ^ y_tie) & -i32::from(swaps);
        (first_ties[row], second_ties[row]) = (x_tie ^ change, y_tie ^ change);
    }
}
