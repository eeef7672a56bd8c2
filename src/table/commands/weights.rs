//! `weights`.

use serde::{Deserialize, Serialize};

use crate::model::Team;
use crate::stats::Interval;
use crate::table::{tables, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightsOptions {
    pub battles: u64,
    pub step: u32,
    pub all_items: bool,
}

tables! {
    WeightRow = "weights" {
        team: Team,
        id: String,
        kind: Priced,
        name: String,
        /// Null if the battle would not be valid with it, or without it.
        change: Option<Interval>,
        held: bool,
        significant: bool,
        attribute_points: Option<f64>,
        /// An item's modifiers, and then its powers on top of them, add up to `change`.
        modifiers_change: Option<Interval>,
        powers_change: Option<Interval>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priced {
    Attribute,
    Power,
    Equipment,
}

impl Priced {
    pub fn key(self) -> &'static str {
        ["attribute", "power", "equipment"][self as usize]
    }
}

words!(Priced, [Priced::Attribute, Priced::Power, Priced::Equipment], "a kind of price");
