//! One power's block of the Fisher information: a sum of weighted squares of vectors.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

/// The cells that stay in registers while the waiting bends are added to them.
const ROWS: usize = 4;
const COLUMNS: usize = 16;
const MOST_WAITING: usize = 32;

pub struct Curvature {
    /// Its lower half, row by row. The rows are padded to whole tiles.
    cells: Vec<f32>,
    stride: usize,
    /// The bends that are still to be added: where each begins, and a row for its vector and another
    /// for that times its weight. They are filled from the first tile that it reaches.
    starts: Vec<usize>,
    waiting: Vec<f32>,
}

impl Curvature {
    pub fn new(width: usize) -> Self {
        let stride = width.next_multiple_of(COLUMNS);
        let cells = vec![0.0; width.next_multiple_of(ROWS) * stride];
        Self { cells, stride, starts: Vec::new(), waiting: vec![0.0; 2 * MOST_WAITING * stride] }
    }

    /// Adds a vector's square, as if it were 0 before `start`.
    #[inline(always)]
    pub fn bend(&mut self, weight: f32, start: usize, along: &[f32]) {
        if weight == 0.0 {
            return;
        }
        let rows = &mut self.waiting[2 * self.starts.len() * self.stride..][..2 * self.stride];
        let ((plain, weighted), first) = (rows.split_at_mut(self.stride), start - start % COLUMNS);
        plain[first..start].fill(0.0);
        plain[start..along.len()].copy_from_slice(&along[start..]);
        for (it, value) in weighted[first..].iter_mut().zip(&plain[first..]) {
            *it = weight * value;
        }
        self.starts.push(start);
        if self.starts.len() == MOST_WAITING {
            self.catch_up();
        }
    }

    /// Before any cell is read.
    pub fn catch_up(&mut self) {
        dispatch!(Level::new(), simd => self.add_to_all_tiles(simd));
        self.starts.clear();
    }

    #[inline(always)]
    fn add_to_all_tiles<S: Simd>(&mut self, simd: S) {
        for row in (0..self.cells.len() / self.stride.max(1)).step_by(ROWS) {
            for column in (0..row + ROWS).step_by(COLUMNS) {
                self.add_to_a_tile(simd, row, column);
            }
        }
    }

    #[inline(always)]
    fn add_to_a_tile<S: Simd>(&mut self, simd: S, row: usize, column: usize) {
        let (stride, mut tile) = (self.stride, [f32x16::splat(simd, 0.0); ROWS]);
        let (end, first) = ((row + ROWS).min(column + COLUMNS), row * stride + column);
        for (at, cells) in tile.iter_mut().enumerate() {
            *cells = f32x16::from_slice(simd, &self.cells[first + at * stride..][..COLUMNS]);
        }
        for (&start, rows) in self.starts.iter().zip(self.waiting.chunks_exact(2 * stride)) {
            if start < end {
                let plain = f32x16::from_slice(simd, &rows[column..][..COLUMNS]);
                for (cells, &weighted) in tile.iter_mut().zip(&rows[stride + row..][..ROWS]) {
                    *cells += plain * weighted;
                }
            }
        }
        for (at, cells) in tile.iter().enumerate() {
            cells.store_slice(&mut self.cells[first + at * stride..][..COLUMNS]);
        }
    }

    pub fn cell(&self, one: usize, other: usize) -> f32 {
        self.cells[one.max(other) * self.stride + one.min(other)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::uniform;
    use super::*;

    #[test]
    fn each_cell_is_the_plain_sum_to_the_last_bit() {
        for width in [0, 1, 3, 16, 17, 37] {
            let (mut curvature, mut sums) = (Curvature::new(width), vec![0.0_f32; width * width]);
            for bend in 0..75 {
                let along = Vec::from_iter((0..width).map(|it| uniform(&[bend, it as u32]) - 0.5));
                let (weight, start) = ((bend % 4) as f32 / 3.0, bend as usize % 3 * width / 3);
                curvature.bend(weight, start, &along);
                for (row, column) in
                    (start..width).flat_map(|row| (start..=row).map(move |it| (row, it)))
                {
                    sums[row * width + column] += weight * along[row] * along[column];
                }
            }
            curvature.catch_up();
            for (row, column) in (0..width).flat_map(|row| (0..=row).map(move |it| (row, it))) {
                assert_eq!(curvature.cell(column, row), sums[row * width + column], "{width}");
            }
        }
    }
}
