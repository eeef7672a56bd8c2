//! `tournament`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::{Declared, tables};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentOptions {
    pub battles: u64,
    pub tolerance: f64,
    pub size: usize,
    pub max_entrants: usize,
    pub slot: Option<String>,
}

impl TournamentOptions {
    pub(super) fn tables(&self) -> Vec<Declared> {
        let matchups = if self.slot.is_some() { SlotRow::TABLE } else { MatchupRow::TABLE };
        let mut tables = vec![matchups, RatingRow::TABLE, CycleRow::TABLE];
        tables.extend((self.size > 1).then_some(HeroRow::TABLE));
        tables
    }
}

tables! {
    MatchupRow = "matchups" {
        entrant: String,
        opponent: String,
        score: Interval as Rate,
        draw_rate: f64 as Rate,
        battles: u64,
    }
    /// A matchup of one hero in a slot, with its change from the battle as written.
    SlotRow = "matchups" {
        entrant: String,
        opponent: String,
        score: Interval as Rate,
        draw_rate: f64 as Rate,
        battles: u64,
        change: Interval,
    }
    RatingRow = "ratings" {
        entrant: String,
        rating: Interval,
        nash_share: f64 as Rate,
        mean_score: f64 as Rate,
        dominated_by: Option<String>,
    }
    /// One step of a counter cycle.
    CycleRow = "cycles" { cycle: u64, entrant: String, beats: String, score: f64 as Rate }
    /// A hero's record over the squads that it is in.
    HeroRow = "heroes" { hero: String, squads: u64, mean_score: f64 as Rate, nash_share: f64 as Rate }
}
