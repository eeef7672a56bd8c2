//! The heroes, one by one and in pairs.

use std::ops::RangeInclusive;

use super::scored;
use crate::table::{Fairness, HeroRow, PairRow};
use crate::verdicts::{Findings, NAMED, Verdict, clauses, listed};
use crate::words::{grouped, listing, number, percent, points, quoted};

pub struct Heroes<'a> {
    /// The best first.
    pub rows: &'a [HeroRow],
    /// Of a squad.
    pub size: usize,
    pub is_sampled: bool,
}

impl Heroes<'_> {
    /// Those that are judged so, the most extreme first.
    fn judged(&self, judgement: Fairness) -> Vec<String> {
        let chosen = self.rows.iter().filter(|hero| hero.judgement == Some(judgement));
        let mut chosen: Vec<_> = chosen.map(|hero| scored(&hero.hero, hero.mean_score)).collect();
        if judgement == Fairness::TooWeak {
            chosen.reverse();
        }
        chosen
    }

    /// The headline of a round robin, before its caveats.
    pub fn verdict(&self, is_mostly_drawn: bool) -> Verdict {
        let heroes = self.rows;
        let who = match (grouped(heroes.len() as u64), self.size) {
            (count, 1) => format!("{count} heroes"),
            (count, size) => format!("{count} heroes in squads of {size}"),
        };
        let [strong, weak, fair, unsure, drawn] = Fairness::ALL.map(|one| self.judged(one));
        let [most, least] = [0, heroes.len() - 1].map(|rank| percent(heroes[rank].mean_score));
        let clause = |(heroes, fault): (Vec<String>, &str)| match heroes.len() {
            0 => None,
            1 => Some(format!("{} is {fault}", heroes[0])),
            _ => Some(format!("{} are {fault}", listing(heroes, 2))),
        };
        let faults = [(strong, "too strong"), (weak, "too weak")].map(clause);
        let faults = Vec::from_iter(faults.into_iter().flatten()).join(", and ");
        if is_mostly_drawn {
            clauses!["The scores of the {who} mean little."]
        } else if !faults.is_empty() {
            clauses!["Of {who}, {faults}."]
        } else if fair.len() == heroes.len() {
            clauses![
                "None of the {who} is too strong or too weak:",
                "they score from {least} to {most} against the rest."
            ]
        } else if unsure.is_empty() {
            let drawn = listing(drawn, 1);
            clauses!["Of {who}, {drawn} can't be judged for draws, and the rest are fair."]
        } else {
            let (which, rest) = match (grouped(unsure.len() as u64), fair.len()) {
                _ if unsure.len() == heroes.len() => (String::new(), String::new()),
                (open, 0) => (open + " of ", String::new()),
                (open, 1) => (open + " of ", ", and 1 is fair".into()),
                (open, fair) => (open + " of ", format!(", and {} are fair", grouped(fair as u64))),
            };
            let lacking = self.lacking();
            clauses![
                "More {lacking} are needed to judge {which}the {who}{rest}:",
                "the scores run from {least} to {most}."
            ]
        }
    }

    /// For heroes whom no battle could tell apart, with the `unread` keys in which they differ.
    pub fn are_alike(&self, unread: impl IntoIterator<Item = impl AsRef<str>>) -> Verdict {
        let why = match listing(unread.into_iter().map(|key| quoted(key.as_ref())), NAMED) {
            none if none.is_empty() => "they have the same attributes, powers and equipment".into(),
            keys => format!("no formula reads {keys}"),
        };
        let count = grouped(self.rows.len() as u64);
        clauses!["The rules read nothing in which the {count} heroes differ:", "{why}."]
    }

    fn lacking(&self) -> &'static str {
        if self.is_sampled { "matchups or battles" } else { "battles" }
    }

    /// What to do next, if anyone is too strong or too weak.
    pub fn advice(&self) -> Option<String> {
        let is_off = |hero: &HeroRow| {
            matches!(hero.judgement, Some(Fairness::TooStrong | Fairness::TooWeak))
        };
        let advice = "`fairfight balance` looks for the smallest patch that evens them out.";
        self.rows.iter().any(is_off).then(|| advice.into())
    }

    /// Why a hero is not judged although its interval is outside the band that `band_of` gives it.
    pub fn doubt(&self, band_of: impl Fn(&str) -> Option<(f64, f64)>) -> Option<String> {
        let is_outside =
            |hero: &&HeroRow| band_of(&hero.hero).is_some_and(|it| hero.is_unsure_outside(it));
        let heroes = self.rows.iter().filter(is_outside).map(|it| &it.hero);
        let heroes = Some(listing(heroes, NAMED)).filter(|it| !it.is_empty())?;
        Some(format!(
            "The 95% interval is outside the fair band for {heroes}, but by so little that luck \
             could explain it. So the judgement is still `unsure`."
        ))
    }

    /// `bands` are the scores that are fair for each hero.
    pub fn notes(&self, bands: &[Option<RangeInclusive<f64>>]) -> Vec<String> {
        let [least, most] =
            match bands[0].as_ref().filter(|_| bands.iter().all(|it| *it == bands[0])) {
                Some(band) => [band.start(), band.end()].map(|rate| number(100.0 * rate) + "%"),
                None => ["their own bounds"; 2].map(String::from),
            };
        let lists = [
            (format!("Too strong, over {most}"), Fairness::TooStrong),
            (format!("Too weak, under {least}"), Fairness::TooWeak),
            (format!("More {} are needed to judge", self.lacking()), Fairness::Unsure),
        ];
        let note = |(opening, judgement): (String, _)| {
            listed(&opening, listing(self.judged(judgement), NAMED))
        };
        lists.into_iter().filter_map(note).collect()
    }
}

/// From the pairs, greatest synergy first, and the `mean` score of all squads.
pub fn tell_of_pairs(rows: &[PairRow], tolerance: f64, mean: f64, findings: &mut Findings) {
    let told = |pair: &PairRow, sign: f64| {
        let size = sign * pair.synergy.estimate;
        (pair.significant && size > tolerance)
            .then(|| format!("{} with {} (by {})", pair.hero, pair.partner, points(size)))
    };
    let better = listing(rows.iter().filter_map(|pair| told(pair, 1.0)), NAMED / 2);
    let worse = listing(rows.iter().rev().filter_map(|pair| told(pair, -1.0)), NAMED / 2);
    let mut notes = Vec::new();
    if better.is_empty() && worse.is_empty() {
        notes.push("No two heroes clearly do better or worse together than predicted.".into());
    }
    for (way, list) in [("Better", better), ("Worse", worse)] {
        notes.extend(listed(&format!("{way} together than their own scores predict"), list));
    }
    if !(0.25..=0.75).contains(&mean) {
        notes.push(format!(
            "Squads score {} on average, and no score can pass 0 or 100%, so much of any synergy \
             only shows that limit.",
            percent(mean)
        ));
    }
    findings.add_background(notes);
}
