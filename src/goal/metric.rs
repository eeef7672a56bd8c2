//! The names that a goal may bound.

use std::sync::LazyLock;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::tally::Figure;
use crate::stats::Interval;

/// A number that battles can measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    WinRateA,
    WinRateB,
    DrawRate,
    ScoreA,
    MeanRounds,
    Story(Figure),
    HeroScore,
}

impl Quantity {
    /// Those that one scenario has.
    pub fn of_a_battle() -> impl Iterator<Item = Self> {
        let summary =
            [Self::WinRateA, Self::WinRateB, Self::DrawRate, Self::ScoreA, Self::MeanRounds];
        summary.into_iter().chain(Figure::ALL.map(Self::Story))
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::WinRateA => "win_rate_a",
            Self::WinRateB => "win_rate_b",
            Self::DrawRate => "draw_rate",
            Self::ScoreA => "score_a",
            Self::MeanRounds => "mean_rounds",
            Self::Story(figure) => figure.key(),
            Self::HeroScore => "hero_score",
        }
    }

    /// Whether it runs from 0 to 1.
    pub fn is_share(self) -> bool {
        !matches!(self, Self::MeanRounds | Self::Story(Figure::MembersLeft))
    }

    pub fn is_of_story(self) -> bool {
        matches!(self, Self::Story(_))
    }

    /// Whether it says which team has the better of a battle.
    pub fn tells_who_wins(self) -> bool {
        matches!(self, Self::WinRateA | Self::WinRateB | Self::ScoreA)
    }
}

/// A quantity's estimate, or an end of its interval, as in `score_a_low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Metric {
    pub quantity: Quantity,
    end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    Estimate,
    Low,
    High,
}

static METRICS: LazyLock<Vec<(Metric, String)>> = LazyLock::new(|| {
    let ends = [(End::Estimate, ""), (End::Low, "_low"), (End::High, "_high")];
    let of_a_battle = Quantity::of_a_battle().flat_map(|quantity| ends.map(|end| (quantity, end)));
    let all = of_a_battle.chain([(Quantity::HeroScore, ends[0])]);
    all.map(|(quantity, (end, suffix))| {
        (Metric { quantity, end }, [quantity.key(), suffix].concat())
    })
    .collect()
});

impl Metric {
    pub fn all() -> impl Iterator<Item = Self> {
        METRICS.iter().map(|(metric, _)| *metric)
    }

    pub fn keys() -> &'static [&'static str] {
        static KEYS: LazyLock<Vec<&str>> =
            LazyLock::new(|| Metric::all().map(Metric::key).collect());
        &KEYS
    }

    pub fn key(self) -> &'static str {
        let named = METRICS.iter().find(|(metric, _)| *metric == self);
        &named.expect("a metric is made only from this list, or as an estimate").1
    }

    pub fn named(key: &str) -> Option<Self> {
        METRICS.iter().find(|(_, name)| name == key).map(|(metric, _)| *metric)
    }

    /// Which end of the interval it is, if any.
    pub(super) fn end_word(self) -> Option<&'static str> {
        [None, Some("low"), Some("high")][self.end as usize]
    }

    /// The quantity's interval, with the number that is bounded in place of its estimate.
    pub(super) fn of(self, interval: Interval) -> Interval {
        let estimate = [interval.estimate, interval.low, interval.high][self.end as usize];
        Interval { estimate, ..interval }
    }
}

impl From<Quantity> for Metric {
    fn from(quantity: Quantity) -> Self {
        Self { quantity, end: End::Estimate }
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}

impl<'de> Deserialize<'de> for Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        Self::named(&key).ok_or_else(|| D::Error::unknown_variant(&key, Self::keys()))
    }
}
