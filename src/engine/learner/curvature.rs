//! One power's block of the Fisher information: a sum of weighted squares of vectors.

use super::with_wide_vectors;

/// The cells that stay in registers while the waiting bends are added to them.
const ROWS: usize = 4;
const COLUMNS: usize = 16;
const MOST_WAITING: usize = 32;

pub struct Curvature {
    /// Its lower half, row by row. The rows are padded to whole tiles.
    cells: Vec<f32>,
    stride: usize,
    /// The bends that are still to be added: where each begins, and a row for its vector and another
    /// for that times its weight.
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
        rows.fill(0.0);
        let (plain, weighted) = rows.split_at_mut(self.stride);
        plain[start..along.len()].copy_from_slice(&along[start..]);
        weighted.iter_mut().zip(&*plain).for_each(|(it, value)| *it = weight * value);
        self.starts.push(start);
        if self.starts.len() == MOST_WAITING {
            self.catch_up();
        }
    }

    /// Before any cell is read.
    pub fn catch_up(&mut self) {
        with_wide_vectors(
            #[inline(always)]
            || {
                for row in (0..self.cells.len() / self.stride.max(1)).step_by(ROWS) {
                    for column in (0..row + ROWS).step_by(COLUMNS) {
                        self.add_to_a_tile(row, column);
                    }
                }
            },
        );
        self.starts.clear();
    }

    #[inline(always)]
    fn add_to_a_tile(&mut self, row: usize, column: usize) {
        let (stride, mut tile) = (self.stride, [[0.0; COLUMNS]; ROWS]);
        let end = (row + ROWS).min(column + COLUMNS);
        for (at, cells) in tile.iter_mut().enumerate() {
            cells.copy_from_slice(&self.cells[(row + at) * stride + column..][..COLUMNS]);
        }
        for (&start, rows) in self.starts.iter().zip(self.waiting.chunks_exact(2 * stride)) {
            if start < end {
                let (plain, weighted) = (&rows[column..][..COLUMNS], &rows[stride + row..][..ROWS]);
                for at in 0..ROWS {
                    for place in 0..COLUMNS {
                        tile[at][place] += weighted[at] * plain[place];
                    }
                }
            }
        }
        for (at, cells) in tile.iter().enumerate() {
            self.cells[(row + at) * stride + column..][..COLUMNS].copy_from_slice(cells);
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
