//! Each hero's score against one of its attributes, such as its cost.

use crate::diagnostic::{Problem, Span};
use crate::error::option;
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Confidence, Estimate, Interval, ranked};
use crate::table::{Fairness, HeroRow, TrendRow};
use crate::words::quoted;
use crate::{Error, Result};

/// The value of `attribute` for each of the `heroes`, equipment included.
pub fn values(design: &Design, attribute: &str, heroes: &[String]) -> Result<Vec<f64>> {
    let (all, by) = (design.game().attributes(), option("by"));
    let numbers = all.iter().filter(|it| it.labels.is_empty()).map(|it| &it.name);
    let refuse = |why: String| Error::input(format!("{by} {} {why}", quoted(attribute)));
    let Some(number) = design.game().number_of(attribute) else {
        let problem = Problem::unknown(["attribute", "attributes"], attribute, numbers);
        return Err(problem.at(&Span::argument(&by, attribute)).into());
    };
    if !all[number].labels.is_empty() {
        return Err(refuse(
            "holds labels; name an attribute that is a number, such as a cost".into(),
        ));
    }
    let values = heroes.iter().map(|hero| Ok(design.starting_values(hero)?[number]));
    let values = values.collect::<Result<Vec<_>>>()?;
    if values.iter().all(|&value| value == values[0]) {
        return Err(refuse("is the same for all who enter; name one in which they differ".into()));
    } else if values.len() < 3 {
        return Err(refuse("needs three heroes or more, as any two lie on a line".into()));
    }
    Ok(values)
}

/// Those who look like a boss that nobody priced: only in team b, and at 0 where no other hero is.
pub fn unpriced_enemies<'a>(design: &Design, rows: &'a [TrendRow]) -> Vec<&'a str> {
    let [ours, theirs] = Team::BOTH.map(|team| design.heroes_of(team));
    let free = || rows.iter().filter(|row| row.value == 0.0).map(|row| &row.hero);
    let are_enemies = free().all(|hero| theirs.contains(hero) && !ours.contains(hero));
    free().filter(|_| are_enemies).map(String::as_str).collect()
}

/// The strongest for its value first. A hero is fair within `reach` of the least-squares line.
/// `heroes`, `values` and `scores` are in the field's order.
pub fn judge(
    heroes: &[&HeroRow],
    values: &[f64],
    scores: &[Estimate],
    reach: f64,
) -> Vec<TrendRow> {
    let (count, at_once) = (values.len() as f64, Confidence::among(values.len()));
    let middle = values.iter().sum::<f64>() / count;
    let spread: f64 = values.iter().map(|value| (value - middle).powi(2)).sum();
    // The line is a weighted sum of the scores, so these sums give it, and its doubt, anywhere.
    let moments = |of: &dyn Fn(&Estimate) -> f64| {
        let moment = |power| {
            values.iter().zip(scores).map(|(x, y)| (x - middle).powi(power) * of(y)).sum::<f64>()
        };
        [0, 1, 2].map(moment)
    };
    let [total, tilt, _] = moments(&|score| score.value);
    let doubts = [Confidence::USUAL, at_once]
        .map(|it| (it, moments(&|score| score.at(it).margin().powi(2))));
    let row = |hero: usize| {
        let (score, off) = (scores[hero], values[hero] - middle);
        let (flat, slope) = (1.0 / count, off / spread);
        let (trend, own_weight) = (flat * total + slope * tilt, flat + slope * off);
        let [difference, sure] = doubts.map(|(confidence, [all, first, second])| {
            let of_line = flat * flat * all + 2.0 * flat * slope * first + slope * slope * second;
            let own = (1.0 - 2.0 * own_weight) * score.at(confidence).margin().powi(2);
            Interval::around(score.value - trend, (own + of_line).max(0.0).sqrt())
        });
        let judgement = match heroes[hero].judgement {
            Some(Fairness::Stalemate) => Fairness::Stalemate,
            _ if sure.low > reach => Fairness::TooStrong,
            _ if sure.high < -reach => Fairness::TooWeak,
            _ if -reach <= difference.low && difference.high <= reach => Fairness::Fair,
            _ => Fairness::Unsure,
        };
        let (name, mean_score) = (heroes[hero].hero.clone(), heroes[hero].score());
        TrendRow { hero: name, value: values[hero], mean_score, trend, difference, judgement }
    };
    let rows = Vec::from_iter((0..values.len()).map(row));
    ranked(rows.iter().map(|row| row.difference.estimate))
        .into_iter()
        .map(|it| rows[it].clone())
        .collect()
}
