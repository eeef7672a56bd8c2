//! Who is strong or weak for its cost.

use crate::error::option;
use crate::table::{Fairness, TrendRow};
use crate::verdicts::{Verdict, clauses};
use crate::words::{counted, listing, number, points};

/// The warning that these `enemies`, if any, entered with none of the `attribute`.
pub fn bent_trend(enemies: &[&str], attribute: &str) -> Option<String> {
    (!enemies.is_empty()).then(|| {
        format!(
            "the trend counts {}, only in team b and with 0 {attribute}; a boss bends it, so leave \
             any out with {}, or with `except` under [squads]",
            listing(enemies.iter().copied(), 3),
            option("except")
        )
    })
}

/// `rows` have the strongest for its `attribute` first. Fair is within `reach` of the trend.
pub fn against_the_trend(rows: &[TrendRow], attribute: &str, reach: f64) -> Verdict {
    let judged = |judgement| rows.iter().filter(move |row| row.judgement == judgement);
    let clause = |heroes: Vec<&TrendRow>, fault: &str| {
        let verb = if heroes.len() == 1 { "is" } else { "are" };
        let names = listing(heroes.iter().map(|row| &row.hero), 3);
        (!names.is_empty()).then(|| format!("{names} {verb} {fault}"))
    };
    let faults = [
        clause(judged(Fairness::TooStrong).collect(), "too strong"),
        clause(judged(Fairness::TooWeak).rev().collect(), "too weak"),
    ];
    let faults = Vec::from_iter(faults.into_iter().flatten()).join(", and ");
    let (reach, open) = (points(reach), rows.len() - judged(Fairness::Fair).count());
    match open {
        _ if !faults.is_empty() => clauses!["For their {attribute}, {faults}."],
        0 => clauses![
            "Every hero is fair for its {attribute}:",
            "all are within {reach} of the trend."
        ],
        _ => {
            let open = counted(open, "case");
            clauses![
                "No hero is clearly too strong or too weak for its {attribute},",
                "but {open} can't be judged yet."
            ]
        }
    }
}

/// What to do if some hero is off the trend.
pub fn advice_on_the_trend(rows: &[TrendRow], attribute: &str) -> Option<String> {
    let is_off = |row: &&TrendRow| matches!(row.judgement, Fairness::TooStrong | Fairness::TooWeak);
    rows.iter().find(is_off).map(|row| {
        format!(
            "change the {attribute} of those heroes, or write a goal on hero_score for each {attribute}, \
             as with where = \"a.{attribute} == {}\", and run `fairfight balance`.",
            number(row.value)
        )
    })
}
