//! A small table from which each lane reads its own row.

use fearless_simd::prelude::*;

use super::lanes::{Int, VECTORS, lanes, width};

/// Past this many vectors of rows, reading lane by lane is faster than shuffling.
const MOST_PAGES: usize = 4;

pub struct Lookup<S: Simd, const COLUMNS: usize> {
    rows: Vec<[i32; COLUMNS]>,
    /// The same by column, a vector of rows to a page. Empty where shuffling doesn't pay.
    pages: Vec<[S::i32s; COLUMNS]>,
}

impl<S: Simd, const COLUMNS: usize> Lookup<S, COLUMNS> {
    pub fn new(simd: S, rows: &[[i32; COLUMNS]]) -> Self {
        let page = |rows: &[[i32; COLUMNS]]| {
            std::array::from_fn(|column| {
                S::i32s::from_fn(simd, |i| rows.get(i).map_or(0, |row| row[column]))
            })
        };
        // The narrowest vectors may have no shuffle instruction at all.
        let pays = width::<S>() > 4 && rows.len() <= MOST_PAGES * width::<S>();
        let pages = if pays { rows.chunks(width::<S>()).map(page).collect() } else { Vec::new() };
        Self { rows: rows.to_vec(), pages }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Every lane's `index` must be that of a row.
    #[inline(always)]
    pub fn read(&self, index: Int<S>) -> [Int<S>; COLUMNS] {
        let Some((first, others)) = self.pages.split_first() else {
            let mut found = [index; COLUMNS];
            for lane in 0..lanes::<S>() {
                for (column, &value) in found.iter_mut().zip(&self.rows[index.get(lane) as usize]) {
                    column.set(lane, value);
                }
            }
            return found;
        };
        let bytes = (index & (width::<S>() as i32 - 1)) * 0x0404_0404 + 0x0302_0100;
        let mut found = [index; COLUMNS];
        for column in 0..COLUMNS {
            found[column] = shuffle(first[column], bytes);
        }
        for (before, page) in others.iter().enumerate() {
            let reached = index.gt(((before + 1) * width::<S>()) as i32 - 1);
            for column in 0..COLUMNS {
                found[column].assign(reached, shuffle(page[column], bytes));
            }
        }
        found
    }
}

#[inline(always)]
fn shuffle<S: Simd>(values: S::i32s, mut bytes: Int<S>) -> Int<S> {
    for v in 0..VECTORS {
        bytes.0[v] = values.swizzle_dyn(bytes.0[v].to_bytes());
    }
    bytes
}
