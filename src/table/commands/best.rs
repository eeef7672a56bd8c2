//! `best`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::tables;

/// The best team cannot do without a hero whose absence clearly costs more score than this.
pub const MISSED: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BestOptions {
    pub battles: u64,
    pub size: Option<usize>,
    #[serde(rename = "where")]
    pub filter: Option<String>,
    pub except: Vec<String>,
    pub against: Option<String>,
    pub also: Vec<String>,
    pub items: bool,
    pub keep_order: bool,
}

tables! {
    BestRow = "best" {
        rank: u64,
        /// Its heroes from the front.
        team: String,
        /// Its own, whichever side it takes.
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        /// After a win. Null against the field.
        health_left: Option<Interval> as Rate,
        items: Option<String>,
        battles: u64,
    }

    /// A hero of the best team, and the best team that was found without it, if any.
    NeededRow = "needed" {
        hero: String,
        is_needed: bool,
        loss: Option<Interval>,
        team_without: Option<String>,
        score_without: Option<Interval> as Rate,
        items: Option<String>,
    }
}
