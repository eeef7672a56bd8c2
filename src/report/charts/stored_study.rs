//! What every chart needs of a study: its tables, its names and its headline.

use crate::Result;
use crate::model::{Attribute, Team};
use crate::report::canvas::palette;
use crate::report::plot::{Chart, Swatch};
use crate::store::Stored;
use crate::table::{TableRow, Tables};
use crate::words::printable;

/// Stored results, with the user's words in them made safe to show.
pub struct StoredStudy<'a> {
    pub stored: &'a Stored,
    pub team_names: [String; 2],
    /// What the game calls the attribute that damage takes from.
    pub health: String,
}

impl<'a> StoredStudy<'a> {
    pub fn new(stored: &'a Stored) -> Self {
        let names = &stored.manifest().findings.team_names;
        let health = printable(stored.manifest().study.health());
        Self { stored, team_names: names.each_ref().map(|name| printable(name)), health }
    }

    /// To open a sentence. The designer's own word stays as written.
    pub fn health_title(&self) -> &str {
        if self.health == Attribute::Endurance.name() { "Endurance" } else { &self.health }
    }

    pub fn is_dungeon(&self) -> bool {
        self.stored.manifest().study.is_dungeon()
    }

    /// The score to mark as even. A dungeon is not meant to be.
    pub fn even(&self) -> Option<f64> {
        (!self.is_dungeon()).then_some(0.5)
    }

    pub fn has<T: TableRow>(&self) -> bool {
        self.stored.has(T::DECLARED.name)
    }

    /// The chart of a table, unless that was not written.
    pub fn chart<T: TableRow>(&self, draw: impl FnOnce(Vec<T>) -> Chart) -> Result<Vec<Chart>> {
        self.has::<T>().then(|| self.stored.rows().map(draw)).into_iter().collect()
    }

    pub fn team_name(&self, team: Team) -> &str {
        &self.team_names[team as usize]
    }

    pub fn headline(&self) -> String {
        printable(self.stored.manifest().findings_so_far().headline())
    }

    /// What to call each of `palette::OUTCOMES`.
    pub fn outcome_names(&self) -> [String; 3] {
        let [a, b] = &self.team_names;
        [format!("Won by {a}"), format!("Won by {b}"), "Drawn".to_owned()]
    }

    pub fn with_outcome_keys(&self, chart: Chart, swatch: Swatch) -> Chart {
        let keys = palette::OUTCOMES.into_iter().zip(self.outcome_names());
        keys.fold(chart, |chart, (color, name)| chart.key(swatch, color, name))
    }

    pub fn score_title(&self) -> String {
        format!("Score of {} (a draw is half a win)", self.team_names[0])
    }
}
