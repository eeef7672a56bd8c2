//! What an edit changed (`compare`), and what another rule would (`robustness`).

use super::forest::{Difference, forest, with_unsure_key};
use crate::Result;
use crate::model::Team;
use crate::report::canvas::palette;
use crate::report::charts::Source;
use crate::report::plot::{Chart, Swatch};
use crate::report::record::{Record, all_records};
use crate::report::words::{amount, percent};

const LENGTH: &str = "mean_rounds";
const SURVIVAL: &str = "survival_rate.";

pub fn of_compare(source: &Source) -> Result<Chart> {
    let (mut outcomes, mut survivals, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    let rows = all_records(source.stored, "differences", "metric old new difference~", |record| {
        // A member who is in one file only has no difference.
        let Some(change) = record.optional("difference", Record::interval)? else {
            return Ok(None);
        };
        Ok(Some((record.name("metric"), change, [record.number("old")?, record.number("new")?])))
    })?;
    for (metric, change, sides) in rows.into_iter().flatten() {
        let (list, factor, shown) = match metric.as_str() {
            LENGTH => (&mut lengths, 1.0, sides.map(amount)),
            _ if metric.starts_with(SURVIVAL) => (&mut survivals, 100.0, sides.map(percent)),
            _ => (&mut outcomes, 100.0, sides.map(percent)),
        };
        list.push(Difference::new(
            metric_name(source, &metric),
            change.mapped(factor, 0.0),
            shown.join(" → "),
        ));
    }

    let tolerance = source.option("tolerance").map(|tolerance| tolerance * 100.0);
    let (outcomes, _) = forest("Change in outcomes, in percentage points", outcomes, tolerance);
    let (survivals, cut) = forest("Change in survival, in percentage points", survivals, tolerance);
    let (lengths, _) = forest("Change in length, in rounds", lengths, None);
    let subtitle = format!("New minus old, on the same dice. Whiskers are 95% intervals.{cut}");
    let chart = with_keys(Chart::new("differences", source.verdict(), subtitle), tolerance);
    Ok([outcomes, survivals, lengths]
        .into_iter()
        .filter(|plot| !plot.rows.is_empty())
        .fold(chart, Chart::with))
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
        all_records(source.stored, "readings", "path value score_a difference~", |record| {
            let label = format!(
                "{} = {}",
                record.name("path").trim_start_matches("rules."),
                record.name("value")
            );
            let score = format!("score {}", percent(record.rate("score_a")?));
            Ok(Difference::new(label, record.interval("difference")?.mapped(100.0, 0.0), score))
        })?;
    let tolerance = source.option("tolerance").map(|tolerance| tolerance * 100.0);
    let title = format!("Change in the score of {}, in percentage points", source.team_names[0]);
    let subtitle =
        "Each other rule against the file’s own, on the same dice. Whiskers are 95% intervals.";
    let chart = with_keys(Chart::new("readings", source.verdict(), subtitle), tolerance);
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
