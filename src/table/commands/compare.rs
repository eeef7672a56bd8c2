//! `compare`.

use serde::{Deserialize, Serialize};

use crate::engine::tally::Figure;
use crate::goal::Quantity;
use crate::model::Team;
use crate::stats::{Interval, Judgement};
use crate::table::{Cell, ColumnType, ColumnValue, SummaryRow, tables, words};
use crate::words::printable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareOptions {
    /// For rosters, `None` is what the field needs.
    pub battles: Option<u64>,
    pub tolerance: f64,
    /// The scenario before the edit.
    pub old: serde_json::Value,
    /// Present if rosters are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
}

tables! {
    /// A member of only one version has no difference.
    DifferenceRow = "differences" {
        metric: Metric,
        old: Option<f64>,
        new: Option<f64>,
        difference: Option<Interval>,
        tolerance: f64,
        judgement: Option<Judgement>,
    }
    SettingRow = "settings" { path: String, old: Option<String>, new: Option<String> }
}

words!(
    Judgement,
    [Judgement::Higher, Judgement::Lower, Judgement::Same, Judgement::Unsure],
    "a judgement"
);

/// What a row of `differences` measures.
#[derive(Clone, Debug, PartialEq)]
pub enum Metric {
    Score,
    WinRate(Team),
    DrawRate,
    Rounds,
    Story(Figure),
    /// Of the member with this id.
    Survival(Team, String),
    HeroScore(String),
}

impl Metric {
    pub fn name(&self) -> String {
        match self {
            Self::Score => SummaryRow::score_a.name.into(),
            Self::WinRate(Team::A) => SummaryRow::win_rate_a.name.into(),
            Self::WinRate(Team::B) => SummaryRow::win_rate_b.name.into(),
            Self::DrawRate => SummaryRow::draw_rate.name.into(),
            Self::Rounds => SummaryRow::mean_rounds.name.into(),
            Self::Story(figure) => figure.key().into(),
            Self::HeroScore(hero) => format!("{}.{hero}", Quantity::HeroScore.key()),
            Self::Survival(team, id) => format!("survival_rate.{}.{id}", team.key()),
        }
    }
}

impl ColumnValue for Metric {
    const KIND: ColumnType = ColumnType::Text;
    const EXPECTED: &str = "a metric";

    fn write(&self, _: usize) -> Cell<'_> {
        self.name().into()
    }

    fn read([cell, ..]: [&Cell<'_>; 3]) -> Option<Self> {
        let name = printable(&cell.to_string());
        let id = name.splitn(3, '.').nth(2).unwrap_or_default();
        let of_teams =
            Team::BOTH.map(|team| [Self::WinRate(team), Self::Survival(team, id.into())]);
        let hero = Self::HeroScore(name.split_once('.').unwrap_or_default().1.into());
        let all = [Self::Score, Self::DrawRate, Self::Rounds, hero].into_iter();
        all.chain(Figure::ALL.map(Self::Story))
            .chain(of_teams.concat())
            .find(|metric| metric.name() == name)
    }
}
