//! `coach`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::tables;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CoachOptions {
    pub battles: Option<u64>,
    pub team: Option<String>,
    pub style_only: bool,
    pub size: Option<usize>,
    #[serde(rename = "where")]
    pub filter: Option<String>,
    pub except: Vec<String>,
    pub against: Option<String>,
    pub also: Vec<String>,
}

tables! {
    /// From the lowest score to the highest, which is the coach's.
    StyleRow = "styles" {
        style: String,
        score: Interval as Rate,
        draw_rate: f64 as Rate,
        /// How much more the coached style scores. Null for that style, and one that it is a copy of.
        gain: Option<Interval>,
    }

    TacticRow = "tactics" {
        power: String,
        /// In a battle, by the whole team.
        uses: f64,
        /// Of the turns in which it and another power were usable. Null if there were none.
        chosen_rate: Option<f64> as Rate,
        /// Null for a power that is hardly used, or is never a choice.
        worth: Option<Interval>,
        /// Whether the worth differs from zero after allowing for how many there are.
        clear: Option<bool>,
    }
}

impl TacticRow {
    pub fn is_hardly_used(&self) -> bool {
        self.chosen_rate.is_some_and(|rate| rate < 0.02) && self.uses < 0.1
    }

    pub fn is_always_used(&self) -> bool {
        self.chosen_rate.is_some_and(|rate| rate > 0.9)
    }
}
