//! What an edit changed (`compare`), and what another rule would (`robustness`).

use super::forest::{Difference, forest, with_unsure_key};
use crate::Result;
use crate::model::Team;
use crate::report::canvas::palette;
use crate::report::charts::Source;
use crate::report::plot::{Chart, Swatch};
use crate::report::record::{Record, all_records};
use crate::report::words::{amount, percent, signed};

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

    let tolerance = source.option("tolerance").map(|tolerance| tolerance * 100.0);
    let (rates, cut) = forest("Change in percentage points", rates, tolerance);
    let (lengths, _) = forest("Change in rounds", lengths, None);
    let subtitle = format!("New minus old, on the same dice. Whiskers are 95% intervals.{cut}");
    let chart = with_keys(Chart::new("differences", source.verdict(), subtitle), tolerance);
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
    let readings =
        all_records(source.stored, "readings", "path value score_a holds difference~", |record| {
            let label = format!(
                "{} = {}",
                record.name("path").trim_start_matches("rules."),
                record.name("value")
            );
            let score = format!("score {}", percent(record.rate("score_a")?));
            Ok((
                record.flag("holds")?,
                Difference::new(label, record.interval("difference")?.mapped(100.0, 0.0), score),
            ))
        })?;
    let tolerance = source.option("tolerance").map(|tolerance| tolerance * 100.0);
    let (holds, readings): (Vec<_>, Vec<_>) = readings.into_iter().unzip();
    let verdict = if holds.contains(&false) { "does not hold" } else { "holds" };
    let size = |reading: &&Difference| reading.change.estimate.abs();
    let finding = match readings.iter().max_by(|one, other| size(one).total_cmp(&size(other))) {
        Some(most) if size(&most) > 0.0 => format!(
            "{} moves the score most, by {} points",
            most.label,
            signed(most.change.estimate, 1)
        ),
        _ => "no other rule moves the score".into(),
    };
    let title = format!("Change in the score of {}, in percentage points", source.team_names[0]);
    let subtitle =
        "Each other rule against the file’s own, on the same dice. Whiskers are 95% intervals.";
    let chart = with_keys(
        Chart::new("readings", format!("The verdict {verdict}: {finding}"), subtitle),
        tolerance,
    );
    Ok(chart.with(forest(&title, readings, tolerance).0))
}

fn with_keys(chart: Chart, tolerance: Option<f64>) -> Chart {
    with_unsure_key(chart.key(Swatch::Dot, palette::GAIN, "Higher").key(
        Swatch::Dot,
        palette::LOSS,
        "Lower",
    ))
    .key_if(tolerance.is_some(), Swatch::Fill, palette::FAIR_ZONE, "Within the tolerance")
}
