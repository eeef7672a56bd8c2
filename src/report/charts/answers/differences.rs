//! What an edit changed (`compare`), and what another rule would (`robustness`).

use super::forest::{Difference, forest, with_unsure_key};
use crate::Result;
use crate::model::Team;
use crate::report::canvas::palette;
use crate::report::charts::Source;
use crate::report::plot::{Chart, Swatch};
use crate::report::record::{Record, all_records};
use crate::words::{amount, exact, percent, signed};

const LENGTH: &str = "mean_rounds";
const SURVIVAL: &str = "survival_rate.";

pub fn of_compare(source: &Source) -> Result<Chart> {
    let (mut rates, mut lengths) = (Vec::new(), Vec::new());
    let rows = all_records(source.stored, "differences", "metric old new difference~", |record| {
        // A member who is in one file only has no difference.
        let Some(change) = record.optional("difference", Record::interval)? else {
            return Ok(None);
        };
        Ok(Some((record.name("metric"), change, [record.number("old")?, record.number("new")?])))
    })?;
    for (metric, change, sides) in rows.into_iter().flatten() {
        let name = metric_name(source, &metric);
        if metric == LENGTH {
            lengths.push(Difference::new(name, change, sides.map(amount).join(" → ")));
        } else {
            let group = Some(if metric.starts_with(SURVIVAL) { "Survival" } else { "Outcome" });
            let detail = sides.map(percent).join(" → ");
            rates.push(Difference {
                group,
                ..Difference::new(name, change.mapped(100.0, 0.0), detail)
            });
        }
    }

    let zone = source.option("tolerance").map(|tolerance| around(0.0, tolerance));
    let (rates, cut) = forest("Change in percentage points", rates, zone);
    let (lengths, _) = forest("Change in rounds", lengths, None);
    let subtitle = format!("New minus old, on the same dice. Whiskers are 95% intervals.{cut}");
    let chart = Chart::new("differences", source.verdict(), subtitle);
    let chart = with_keys(chart, zone.map(|_| "Within the tolerance".into()));
    Ok([rates, lengths].into_iter().filter(|plot| !plot.rows.is_empty()).fold(chart, Chart::with))
}

fn metric_name(source: &Source, metric: &str) -> String {
    let member = Team::BOTH.into_iter().find_map(|team| {
        let id = metric.strip_prefix(SURVIVAL)?.strip_prefix(team.key())?.strip_prefix('.')?;
        Some(format!("{id} ({})", source.team_name(team)))
    });
    let [won_by_a, won_by_b, drawn] = source.outcome_names();
    match metric {
        "score_a" => format!("Score of {}", source.team_names[0]),
        "win_rate_a" => won_by_a,
        "win_rate_b" => won_by_b,
        "draw_rate" => drawn,
        LENGTH => "Mean length".into(),
        other => member.unwrap_or_else(|| other.to_owned()),
    }
}

pub fn of_robustness(source: &Source) -> Result<Chart> {
    let columns = "path value score_a file_score_a holds difference~";
    let rows = all_records(source.stored, "readings", columns, |record| {
        let path = record.name("path");
        let label = format!("{} = {}", path.trim_start_matches("rules."), record.name("value"));
        let score = format!("score {}", percent(record.rate("score_a")?));
        let change = record.interval("difference")?.mapped(100.0, 0.0);
        let reading = (record.flag("holds")?, Difference::new(label, change, score));
        Ok((record.rate("file_score_a")?, reading))
    })?;
    let (file_scores, readings): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let as_written = file_scores.first().copied().unwrap_or(0.5);
    let title = headline(&readings);
    let subtitle = format!(
        "Each other rule against the file’s own, which score {}, on the same dice. Whiskers are \
         95% intervals.",
        percent(as_written)
    );
    // The tolerance is measured from 50%, and the axis from the file's score.
    let tolerance = source.option("tolerance");
    let zone = tolerance.map(|tolerance| around(0.5 - as_written, tolerance));
    let zone_name = tolerance
        .map(|tolerance| around(0.5, tolerance))
        .map(|(from, to)| format!("Even: {}% to {}%", exact(from), exact(to)));
    let axis = format!("Change in the score of {}, in percentage points", source.team_names[0]);
    let readings = readings.into_iter().map(|(_, reading)| reading).collect();
    let chart = with_keys(Chart::new("readings", title, subtitle), zone_name);
    Ok(chart.with(forest(&axis, readings, zone).0))
}

/// Names the largest move among the rules that break the verdict, or else among all.
fn headline(readings: &[(bool, Difference)]) -> String {
    let rank = |(holds, reading): &&(bool, Difference)| (!holds, reading.change.estimate.abs());
    let chief = readings.iter().max_by(|one, other| {
        let (one, other) = (rank(one), rank(other));
        one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))
    });
    match chief {
        Some((false, Difference { label, change, .. })) => format!(
            "The verdict does not hold under {label}, which moves the score by {} points",
            signed(change.estimate, 1)
        ),
        Some((true, Difference { label, change, .. })) if change.estimate != 0.0 => format!(
            "The verdict holds: {label} moves the score most, by {} points",
            signed(change.estimate, 1)
        ),
        _ => "The verdict holds: no other rule moves the score".into(),
    }
}

/// In percentage points.
fn around(middle: f64, tolerance: f64) -> (f64, f64) {
    (100.0 * (middle - tolerance), 100.0 * (middle + tolerance))
}

fn with_keys(chart: Chart, zone_name: Option<String>) -> Chart {
    let chart = chart.key(Swatch::Dot, palette::GAIN, "Higher");
    let chart = with_unsure_key(chart.key(Swatch::Dot, palette::LOSS, "Lower"));
    let has_zone = zone_name.is_some();
    chart.key_if(has_zone, Swatch::Fill, palette::FAIR_ZONE, &zone_name.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Interval;

    #[test]
    fn a_broken_verdict_names_a_rule_that_breaks_it() {
        let told = |holds: [bool; 2]| {
            let moves = [("far", 4.0), ("over the edge", -2.0)].map(|(label, points)| {
                Difference::new(label.into(), Interval::around(points, 0.1), String::new())
            });
            headline(&Vec::from_iter(holds.into_iter().zip(moves)))
        };
        assert!(told([true, true]).starts_with("The verdict holds: far moves"));
        assert!(told([true, false]).starts_with("The verdict does not hold under over the edge"));
    }
}
