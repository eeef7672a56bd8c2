//! A small table from which each lane reads its own row.

use fearless_simd::prelude::*;

use super::lanes::{Int, lanes};

/// Past this many vectors of rows, reading lane by lane is faster than shuffling.
const MOST_PAGES: usize = 4;

pub struct Lookup<S: Simd, const COLUMNS: usize> {
    /// The table by column, a vector of rows to a page.
    first_page: [Int<S>; COLUMNS],
    later_pages: Vec<[Int<S>; COLUMNS]>,
    rows: Vec<[i32; COLUMNS]>,
}

impl<S: Simd, const COLUMNS: usize> Lookup<S, COLUMNS> {
    /// `rows` must not be empty.
    pub fn new(simd: S, rows: &[[i32; COLUMNS]]) -> Self {
        let mut pages = rows.chunks(lanes::<S>()).map(|rows| {
            let cell = |row: usize, column: usize| rows.get(row).map_or(0, |row| row[column]);
            std::array::from_fn(|column| Int(S::i32s::from_fn(simd, |row| cell(row, column))))
        });
        let first_page = pages.next().expect("a row");
        Self { first_page, later_pages: pages.collect(), rows: rows.to_vec() }
    }

    /// Every lane's `index` must be that of a row.
    #[inline(always)]
    pub fn read(&self, index: Int<S>) -> [Int<S>; COLUMNS] {
        let mut found = self.first_page;
        // The narrowest vectors may have no shuffle instruction at all.
        if lanes::<S>() > 4 && self.later_pages.len() < MOST_PAGES {
            for column in &mut found {
                *column = shuffle(*column, index);
            }
            for (before, page) in self.later_pages.iter().enumerate() {
                let reached = index.gt(((before + 1) * lanes::<S>()) as i32 - 1);
                for column in 0..COLUMNS {
                    found[column].assign(reached, shuffle(page[column], index));
                }
            }
            return found;
        }
        let mut gathered = found;
        for lane in 0..lanes::<S>() {
            for (column, &value) in gathered.iter_mut().zip(&self.rows[index.get(lane) as usize]) {
                column.set(lane, value);
            }
        }
        gathered
    }
}

/// Each lane gets the lane of `values` that the low bits of its `index` name.
#[inline(always)]
fn shuffle<S: Simd>(values: Int<S>, index: Int<S>) -> Int<S> {
    // fearless_simd shuffles only bytes, which takes AVX2 six instructions in place of this one.
    #[cfg(target_arch = "x86_64")]
    if let (8, Some(avx2)) = (lanes::<S>(), index.0.token().level().as_avx2()) {
        let values = fearless_simd::i32x8::from_slice(avx2, values.0.as_slice());
        let places = fearless_simd::i32x8::from_slice(avx2, index.0.as_slice());
        let shuffled: fearless_simd::i32x8<_> =
            permute(avx2, values.into(), places.into()).simd_into(avx2);
        return Int(S::i32s::from_slice(index.0.token(), shuffled.as_slice()));
    }
    let bytes = (index & (lanes::<S>() as i32 - 1)) * 0x0404_0404 + 0x0302_0100;
    Int(values.0.swizzle_dyn(bytes.0.to_bytes()))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn permute(
        avx2: Avx2,
        values: std::arch::x86_64::__m256i,
        places: std::arch::x86_64::__m256i,
    ) -> std::arch::x86_64::__m256i {
        std::arch::x86_64::_mm256_permutevar8x32_epi32(values, places)
    }
);
