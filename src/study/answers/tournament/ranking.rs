//! The entrants in order, whichever kind of tournament they played.

use crate::table::Frame;

/// What is known of the entrants.
pub struct Ranking {
    /// `ratings`, `matchups` and `cycles`.
    pub tables: [Frame; 3],
    /// In the field's order. `None` in a sample of matchups.
    pub nash_shares: Option<Vec<f64>>,
    pub notes: Vec<String>,
    /// More notes, for the page.
    pub background: Vec<String>,
}

/// Places from the greatest value to the least.
pub fn ranked(values: impl Iterator<Item = f64>) -> Vec<usize> {
    let values: Vec<_> = values.collect();
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
    order
}
