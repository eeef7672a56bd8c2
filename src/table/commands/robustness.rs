//! `robustness`.

use serde::{Deserialize, Serialize};

use crate::goal::Goal;
use crate::stats::Interval;
use crate::table::{tables, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RobustnessOptions {
    pub battles: u64,
    pub tolerance: f64,
    /// Those on the file's battle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Goal>,
}

tables! {
    ReadingRow = "readings" {
        path: String,
        value: String as Setting,
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        difference: Interval,
        file_value: String,
        file_score_a: f64 as Rate,
        /// False only where the verdict is shown to break.
        holds: bool,
        judgement: Option<Fate>,
    }
}

/// What becomes of the verdict under another rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Holds,
    Breaks,
    Unsure,
}

impl Fate {
    pub fn key(self) -> &'static str {
        ["holds", "breaks", "unsure"][self as usize]
    }
}

words!(Fate, [Fate::Holds, Fate::Breaks, Fate::Unsure], "holds, breaks or unsure");

impl ReadingRow {
    /// Folders of an earlier release have only `holds`.
    pub fn fate(&self) -> Fate {
        self.judgement.unwrap_or(if self.holds { Fate::Holds } else { Fate::Breaks })
    }
}
