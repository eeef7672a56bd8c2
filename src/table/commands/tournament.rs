//! `tournament`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Shard;
use crate::goal::{Goal, Quantity};
use crate::stats::{FAIR_BAND, Interval};
use crate::table::{Declared, tables, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentOptions {
    /// `None` is what the field needs.
    pub battles: Option<u64>,
    pub tolerance: f64,
    pub size: usize,
    pub max_entrants: Option<usize>,
    pub slot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_matchups: Option<usize>,
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// Not stored: a stored `except` names everyone who was left out.
    #[serde(skip)]
    pub also: Vec<String>,
    /// Those on heroes, and in a file with no teams those on all matchups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Goal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The attribute that heroes are judged for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

/// How many of a large field are its leaders.
pub const LEADERS: usize = 8;

impl TournamentOptions {
    pub(super) fn tables(&self) -> Vec<Declared> {
        let matchups = if self.slot.is_some() { SlotRow::TABLE } else { MatchupRow::TABLE };
        let mut tables = vec![HeroRow::TABLE];
        tables.extend(self.by.as_ref().map(|_| TrendRow::TABLE));
        tables.extend((self.size > 1).then_some(PairRow::TABLE));
        tables.extend([RatingRow::TABLE, matchups, CycleRow::TABLE]);
        tables
    }

    /// Whether the entrants meet each other, and not all one opponent.
    pub fn is_round_robin(&self) -> bool {
        self.slot.is_none() && self.against.is_none()
    }

    /// How far from the trend a hero is still fair: as far as from the middle of the band.
    pub fn reach(&self) -> f64 {
        let band =
            self.band().filter(|it| *it.start() > 0.0 && *it.end() < 1.0).unwrap_or(FAIR_BAND);
        (band.end() - band.start()) / 2.0
    }

    /// The hero scores that count as fair: the file's own, or else those near one half. Against
    /// one opponent, only the file can say.
    pub fn band(&self) -> Option<RangeInclusive<f64>> {
        self.band_of(&self.expect)
    }

    /// Likewise for a hero who is bound by these `goals`.
    pub fn band_of(&self, goals: &[Goal]) -> Option<RangeInclusive<f64>> {
        Goal::on(Quantity::HeroScore, goals)
            .map(|goal| goal.min.unwrap_or(0.0)..=goal.max.unwrap_or(1.0))
            .or(self.is_round_robin().then_some(FAIR_BAND))
    }
}

/// Where a hero's score lies against the fair band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fairness {
    TooStrong,
    TooWeak,
    Fair,
    Unsure,
    Stalemate,
}

impl Fairness {
    pub const ALL: [Self; 5] =
        [Self::TooStrong, Self::TooWeak, Self::Fair, Self::Unsure, Self::Stalemate];

    pub fn key(self) -> &'static str {
        ["too strong", "too weak", "fair", "unsure", "stalemate"][self as usize]
    }
}

words!(Fairness, Fairness::ALL, "a judgement of a hero");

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
        /// Null in a sample of matchups.
        nash_share: Option<f64> as Rate,
        mean_score: f64 as Rate,
        dominated_by: Option<String>,
        mean_score_low: Option<f64> as Rate,
        mean_score_high: Option<f64> as Rate,
    }
    /// One step of a counter cycle.
    CycleRow = "cycles" { cycle: u64, entrant: String, beats: String, score: f64 as Rate }
    /// A hero's record over the squads that it is in.
    HeroRow = "heroes" {
        hero: String,
        squads: u64,
        mean_score: f64 as Rate,
        nash_share: Option<f64> as Rate,
        mean_score_low: Option<f64> as Rate,
        mean_score_high: Option<f64> as Rate,
        draw_rate: Option<f64> as Rate,
        judgement: Option<Fairness>,
    }
    /// A hero's score against the trend of all heroes' scores with the `value` of an attribute.
    TrendRow = "by" {
        hero: String,
        value: f64 as Setting,
        mean_score: Interval as Rate,
        trend: f64 as Rate,
        difference: Interval,
        judgement: Fairness,
    }

    /// Two heroes' record over the squads that hold both.
    PairRow = "pairs" {
        hero: String,
        partner: String,
        synergy: Interval,
        squads: u64,
        mean_score: f64 as Rate,
        significant: bool,
    }
}

impl HeroRow {
    /// Of no width in format 1, which stored no ends.
    pub fn score(&self) -> Interval {
        let [low, high] =
            [self.mean_score_low, self.mean_score_high].map(|end| end.unwrap_or(self.mean_score));
        Interval { estimate: self.mean_score, low, high }
    }

    /// Whether it looks settled and is not, as a verdict takes a wider interval than the one shown.
    pub fn is_unsure_outside(&self, (least, most): (f64, f64)) -> bool {
        let Interval { low, high, .. } = self.score();
        self.judgement == Some(Fairness::Unsure) && (low > most || high < least)
    }
}
