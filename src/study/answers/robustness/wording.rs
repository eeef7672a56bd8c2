//! What the judge found, in sentences.

use super::Variant;
use super::judge::{Judge, State};
use crate::goal::{Check, Goal, Quantity};
use crate::model::{Scenario, Team};
use crate::study::answers::inquiry::{NAMED, score_with_draws};
use crate::table::Fate;
use crate::words::{listing, percent, points};

pub fn verdict(judge: &Judge, variants: &[Variant], scenario: &Scenario) -> String {
    let state = as_written(judge, scenario);
    let (team, score) = (scenario.team_name(Team::A), score_with_draws(judge.outcomes));
    let broken = by_shift(judge, with_fate(judge, variants, Fate::Breaks));
    if !broken.is_empty() {
        return format!(
            "The verdict does not hold: as written the battle {state}, with a score of {score} \
             for {team}. That becomes {broken}."
        );
    }
    let scores = variants.iter().map(Variant::outcomes).chain([judge.outcomes]);
    let scores = scores.map(|outcomes| outcomes.score().estimate);
    let range = match [scores.clone().fold(1.0, f64::min), scores.fold(0.0, f64::max)].map(percent)
    {
        [least, most] if least == most => format!("at {least}"),
        [least, most] => format!("between {least} and {most}"),
    };
    match (with_fate(judge, variants, Fate::Unsure).count(), judge.is_settled()) {
        (0, true) => format!(
            "The verdict holds: the battle {state} under every other rule, and the score of \
             {team} stays {range}."
        ),
        (0, false) => format!(
            "No other rule changes the battle much, but these battles are too few to be sure of \
             the verdict: it {state}, and the score of {team} stays {range}."
        ),
        _ => format!(
            "Too few battles to tell whether the verdict holds: the score of {team} is {score} \
             as written, and came out {range} under all the rules."
        ),
    }
}

/// What follows "the battle": `is even`, or `meets its goal (score_a 77% to 83%)`.
fn as_written(judge: &Judge, scenario: &Scenario) -> String {
    let states = Vec::from_iter(judge.as_written.iter().map(|it| judge.states(it, judge.outcomes)));
    let (own, even) = states.split_at(judge.own.len());
    let told = |verb: &str, goals: Vec<&Goal>| {
        let noun = if goals.len() == 1 { "goal" } else { "goals" };
        format!("{verb} its {noun} ({})", listing(goals.into_iter().map(Goal::phrase), NAMED))
    };
    let those = |is_it: fn(&[State]) -> bool| {
        Vec::from_iter(
            judge.own.iter().zip(own).filter(|(_, states)| is_it(states)).map(|(goal, _)| goal),
        )
    };
    let of_own = match [those(|it| !it.contains(&State::Within)), those(|it| it.len() > 1)] {
        _ if own.is_empty() => None,
        [missed, _] if !missed.is_empty() => Some(told("misses", missed)),
        [_, open] if !open.is_empty() => Some(told("may meet", open)),
        _ => Some(told("meets", those(|_| true))),
    };
    let of_score = |state: &State| match state {
        State::Within => "is even".into(),
        State::Above => format!("favours {}", scenario.team_name(Team::A)),
        State::Below => format!("favours {}", scenario.team_name(Team::B)),
        State::Stalemate => "is a stalemate".to_owned(),
    };
    let of_score =
        even.iter().map(|states| Vec::from_iter(states.iter().map(of_score)).join(" or "));
    Vec::from_iter(of_score.chain(of_own)).join(" and ")
}

pub fn notes(judge: &Judge, variants: &[Variant]) -> Vec<String> {
    let large = with_fate(judge, variants, Fate::Holds)
        .filter(|held| judge.shift(held).low > judge.tolerance);
    let file = (!judge.is_settled()).then(|| "the rules as written".to_owned());
    let close =
        file.into_iter().chain(with_fate(judge, variants, Fate::Unsure).map(Variant::setting));
    let mut notes = vec![match judge.even.map(|even| even.bounds().map(percent)) {
        Some([from, to]) => format!("A score from {from} to {to} counts as even."),
        None => {
            "The file's [[expect]] says who should win, and so takes the place of an even score."
                .into()
        }
    }];
    for (opening, list) in [
        (
            format!("The score moves by over {} with the same verdict:", points(judge.tolerance)),
            by_shift(judge, large),
        ),
        ("It needs more battles to make the call for".to_owned(), listing(close, NAMED)),
    ] {
        notes.extend((!list.is_empty()).then(|| format!("{opening} {list}.")));
    }
    notes
}

fn with_fate<'a>(
    judge: &'a Judge,
    variants: &'a [Variant],
    fate: Fate,
) -> impl Iterator<Item = &'a Variant> {
    variants.iter().filter(move |variant| judge.fate(variant) == fate)
}

/// The variants' scores and settings, with any other figure that breaks. The largest shift is first.
fn by_shift<'a>(judge: &Judge, variants: impl Iterator<Item = &'a Variant>) -> String {
    let mut variants: Vec<_> = variants.collect();
    variants
        .sort_by(|one, other| judge.shift(other).estimate.total_cmp(&judge.shift(one).estimate));
    let told = |variant: &Variant| {
        let others = judge
            .checks_with(Fate::Breaks, variant)
            .filter(|it| it.goal.quantity() != Quantity::ScoreA);
        let others = match listing(others.map(Check::reading), NAMED) {
            none if none.is_empty() => none,
            others => format!(" ({others})"),
        };
        format!("{}{others} under {}", score_with_draws(variant.outcomes()), variant.setting())
    };
    listing(variants.into_iter().map(told), NAMED)
}
