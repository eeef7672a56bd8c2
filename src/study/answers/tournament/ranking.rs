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
