//! `weights`.

use serde::{Deserialize, Serialize};

use crate::model::Team;
use crate::stats::{Confidence, Interval, Z};
use crate::table::{tables, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightsOptions {
    pub battles: u64,
    pub step: u32,
    pub all_items: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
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
        /// How much of an attribute `change` is for: 1, or less if it has decimals.
        per: Option<f64> as Setting,
        /// Whether it differs from zero after allowing for how many prices there are.
        clear: Option<bool>,
        /// Whether the member has no power without it, and so fights `unarmed`.
        against_unarmed: Option<bool>,
    }
    /// What a hero's score over the whole field gains from one thing.
    HeroWeightRow = "hero_weights" {
        hero: String,
        kind: Priced,
        name: String,
        change: Option<Interval>,
        held: bool,
        significant: bool,
        per: Option<f64> as Setting,
        /// Whether it differs from zero after allowing for how many prices there are.
        clear: Option<bool>,
    }
}

/// Without the column `clear` the counts behind a price are unknown. Its longer side, taken both
/// ways, then errs towards saying no.
fn is_clear(clear: Option<bool>, change: Option<Interval>, prices: usize) -> bool {
    let is_far = |change: Interval| !change.widened(Confidence::among(prices).z / Z).contains(0.0);
    clear.unwrap_or_else(|| change.is_some_and(is_far))
}

impl WeightRow {
    /// What follows its name if it takes the place of `unarmed`.
    pub fn instead(&self) -> &'static str {
        if self.against_unarmed == Some(true) { " in place of unarmed" } else { "" }
    }

    /// Whether it surely differs from zero, as one of so many `prices`.
    pub fn is_clear(&self, prices: usize) -> bool {
        is_clear(self.clear, self.change, prices)
    }

    /// Whether a headline may name it: not a state that the member doesn't start in, such as being
    /// asleep, nor its only power in a `blank` game, where bare hands may do nothing at all.
    pub fn is_of_note(&self, all: &[Self], blank: bool) -> bool {
        let is_own_power =
            |row: &&Self| (row.kind, row.team, &row.id) == (Priced::Power, self.team, &self.id);
        match self.kind {
            Priced::Attribute => self.held,
            Priced::Power => !blank || all.iter().filter(is_own_power).count() > 1,
            Priced::Equipment => true,
        }
    }
}

impl HeroWeightRow {
    /// Whether it surely differs from zero, as one of so many `prices`.
    pub fn is_clear(&self, prices: usize) -> bool {
        is_clear(self.clear, self.change, prices)
    }

    /// A state that the hero doesn't start in, such as being asleep, has a price but makes no headline.
    pub fn is_of_note(&self) -> bool {
        self.held || self.kind != Priced::Attribute
    }
}

/// A thing's name, with the amount that is priced if that is not 1: `crit (+0.01)`.
pub fn priced_name(name: &str, per: Option<f64>) -> String {
    per.filter(|per| *per != 1.0).map_or(name.to_owned(), |per| format!("{name} (+{per})"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priced {
    Attribute,
    Power,
    Equipment,
}

impl Priced {
    /// What `only` calls each kind.
    pub const PLURALS: [&str; 3] = ["attributes", "powers", "items"];

    pub fn key(self) -> &'static str {
        ["attribute", "power", "equipment"][self as usize]
    }
}

words!(Priced, [Priced::Attribute, Priced::Power, Priced::Equipment], "a kind of price");
