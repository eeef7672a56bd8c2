//! Numbers under one label or two.

use std::collections::BTreeMap;

/// A table as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// Every key has one label, or every key has two.
    pub cells: BTreeMap<Vec<String>, f64>,
    pub default: Option<f64>,
}

/// A table by the numbers of its labels.
#[derive(Debug, PartialEq)]
pub struct Chart {
    /// How many labels it takes. `None` if it has only a default.
    pub(super) labels: Option<usize>,
    /// Where each label's row starts, and each label's column. Those that it lacks share 0.
    offsets: [Vec<u32>; 2],
    cells: Vec<Option<f64>>,
}

impl Chart {
    /// A label's number is its place in `labels`, which are in order.
    pub fn new(table: &Table, labels: &[String]) -> Self {
        let number = |word: &String| labels.binary_search(word).ok();
        let (mut offsets, mut counts) = ([(); 2].map(|()| vec![0; labels.len()]), [1, 1]);
        for (side, word) in table.cells.keys().flat_map(|key| key.iter().enumerate()) {
            if let Some(label) = number(word).filter(|&label| offsets[side][label] == 0) {
                offsets[side][label] = counts[side];
                counts[side] += 1;
            }
        }
        offsets[0].iter_mut().for_each(|row| *row *= counts[1]);
        let mut cells = vec![table.default; (counts[0] * counts[1]) as usize];
        for (key, &value) in &table.cells {
            let places = key.iter().zip(&offsets).map(|(word, side)| Some(side[number(word)?]));
            if let Some(place) = places.sum::<Option<u32>>() {
                cells[place as usize] = Some(value);
            }
        }
        Self { labels: table.cells.keys().next().map(Vec::len), offsets, cells }
    }

    /// How many labels make a difference to it, but at least one.
    pub fn arity(&self) -> usize {
        self.labels.unwrap_or(1)
    }

    /// A table of one label takes any `column`.
    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        self.cells[(self.offsets[0].get(row)? + self.offsets[1].get(column)?) as usize]
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().flatten().copied()
    }
}
