//! A small table from which each lane reads its own row.

use fearless_simd::prelude::*;

use crate::engine::simd::lanes::{Int, can_shuffle, lanes};

/// A byte shuffle reaches across 16 bytes.
const ROWS_A_PAGE: usize = 8;
/// Past this many pages, reading lane by lane is faster than shuffling.
const MOST_PAGES: usize = 12;

pub struct Lookup<S: Simd, const COLUMNS: usize> {
    /// The table by column, with a page's rows repeated along each vector.
    first_page: [Int<S>; COLUMNS],
    later_pages: Vec<[Int<S>; COLUMNS]>,
    /// Empty unless it is read lane by lane.
    rows: Vec<[i16; COLUMNS]>,
}

impl<S: Simd, const COLUMNS: usize> Lookup<S, COLUMNS> {
    /// `rows` must not be empty.
    pub fn new(simd: S, rows: &[[i16; COLUMNS]]) -> Self {
        let mut pages = rows.chunks(ROWS_A_PAGE).map(|rows| {
            let mut page = [[0; ROWS_A_PAGE]; COLUMNS];
            for (place, row) in rows.iter().enumerate() {
                page.iter_mut().zip(row).for_each(|(column, &cell)| column[place] = cell);
            }
            page.map(|column| Int([S::i16s::from_fn(simd, |lane| column[lane % ROWS_A_PAGE])]))
        });
        let first_page = pages.next().expect("a row");
        let is_read_by_lanes = !can_shuffle::<S>() || rows.len() > MOST_PAGES * ROWS_A_PAGE;
        let rows = if is_read_by_lanes { rows.to_vec() } else { Vec::new() };
        Self { first_page, later_pages: pages.collect(), rows }
    }

    /// Every lane's `index` must be that of a row.
    #[inline(always)]
    pub fn read(&self, index: Int<S>) -> [Int<S>; COLUMNS] {
        if !can_shuffle::<S>() {
            return self.read_by_lanes(&index);
        }
        let bytes = (index & (ROWS_A_PAGE as i16 - 1)) * 0x0202 + 0x0100;
        let mut found = self.first_page;
        for column in &mut found {
            *column = shuffle(*column, bytes);
        }
        if self.later_pages.is_empty() {
            return found;
        }
        std::hint::cold_path();
        if !self.rows.is_empty() {
            // A plain copy would keep `found` in memory on the usual way too.
            let gathered = self.read_long_table(&{ index });
            for column in 0..COLUMNS {
                found[column] = gathered[column] | 0;
            }
            return found;
        }
        for (before, page) in self.later_pages.iter().enumerate() {
            let reached = index.gt(((before + 1) * ROWS_A_PAGE) as i16 - 1);
            for column in 0..COLUMNS {
                found[column].assign(reached, shuffle(page[column], bytes));
            }
        }
        found
    }

    /// Kept out of line, where it takes no registers from the usual way.
    #[inline(never)]
    fn read_long_table(&self, index: &Int<S>) -> [Int<S>; COLUMNS] {
        self.read_by_lanes(index)
    }

    #[inline(always)]
    fn read_by_lanes(&self, index: &Int<S>) -> [Int<S>; COLUMNS] {
        let mut gathered = self.first_page;
        for lane in 0..lanes::<S>() {
            for (column, &value) in gathered.iter_mut().zip(&self.rows[index.get(lane) as usize]) {
                column.set(lane, value);
            }
        }
        gathered
    }
}

#[inline(always)]
fn shuffle<S: Simd>(page: Int<S>, bytes: Int<S>) -> Int<S> {
    Int([page.0[0].swizzle_dyn_within_blocks(bytes.0[0].to_bytes())])
}
