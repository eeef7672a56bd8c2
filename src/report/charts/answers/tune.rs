//! The values that `tune` tried, and its answers.

use crate::Result;
use crate::report::canvas::palette::{self, INK, TEAMS};
use crate::report::charts::{Source, banded_line};
use crate::report::plot::{Axis, Chart, Graph, Layer, Swatch, Unit};
use crate::report::record::{Record, all_records};
use crate::store::Stored;
use crate::words::{exact, grouped, percent, printable};

pub fn trials(source: &Source) -> Result<Chart> {
    let read = |record: Record| {
        Ok((record.number("value")?, record.rate_interval("score_a")?, record.rate("draw_rate")?))
    };
    let columns = "value score_a~ draw_rate";
    let trials = all_records(source.stored, "trials", columns, read)?;
    let answers = match source.stored.has("answers") {
        true => all_records(source.stored, "answers", &format!("{columns} fair"), |record| {
            Ok((read(record)?, record.flag("fair")?))
        })?,
        false => Vec::new(),
    };

    let axis = source.stored.manifest().findings.axes.first();
    let values = || trials.iter().map(|trial| trial.0);
    let unit = if values().all(|value| value.fract() == 0.0) { Unit::Whole } else { Unit::Real };
    let x = Axis::over(&axis.map_or("Value".into(), |axis| printable(&axis.path)), unit, values());
    let (target, tolerance) =
        (source.option("target").unwrap_or(0.5), source.option("tolerance").unwrap_or(0.0));

    let mut layers = vec![
        Layer::Belt((target - tolerance, target + tolerance), palette::FAIR_ZONE),
        Layer::Level(target),
    ];
    let own =
        axis.and_then(|axis| axis.file_value.as_ref()?.parse().ok()).filter(|own| x.holds(*own));
    layers.extend(own.map(Layer::file_value));
    let has_draws = trials.iter().any(|trial| trial.2 >= 0.005);
    layers.extend(has_draws.then(|| {
        Layer::line(trials.iter().map(|trial| (trial.0, trial.2)).collect(), palette::DRAW)
    }));
    let scores: Vec<_> = trials.iter().map(|trial| (trial.0, trial.1)).collect();
    layers.extend(banded_line(&scores, TEAMS[0]));
    layers.push(Layer::Dots {
        points: scores.iter().map(|(x, score)| (*x, score.estimate)).collect(),
        radius: 3.0,
        color: TEAMS[0],
    });
    for ((value, score, _), is_fair) in &answers {
        let (at, color) = ((*value, score.estimate), if *is_fair { palette::FAIR } else { INK });
        let text = format!("{} scores {}", exact(*value), percent(score.estimate));
        layers.extend([Layer::Ring(at, color), Layer::Note { at, text, color }]);
    }

    let subtitle =
        "Each value that the search tried, with a band for its 95% interval, and the answers.";
    Ok(Chart::new("tune", source.verdict(), subtitle)
        .key(Swatch::Dot, TEAMS[0], "Tried")
        .key_if(answers.iter().any(|answer| answer.1), Swatch::Ring, palette::FAIR, "Fair answer")
        .key_if(answers.iter().any(|answer| !answer.1), Swatch::Ring, INK, "Near, but not fair")
        .key_if(has_draws, Swatch::Line, palette::DRAW, "Share drawn")
        .key(
            Swatch::Fill,
            palette::FAIR_ZONE,
            format!("Target: {}% ± {}", exact(target * 100.0), exact(tolerance * 100.0)),
        )
        .with(Graph::new(x.padded(0.015), Axis::rate(&source.score_title()), 290.0, layers)))
}

/// The end of the last line's count of battles, if confirming an answer took more than that.
pub fn confirming(stored: &Stored) -> Result<String> {
    if !stored.has("answers") {
        return Ok(String::new());
    }
    let counts = all_records(stored, "answers", "battles", |record| record.count("battles"))?;
    let most = counts.into_iter().max().filter(|&most| most > stored.manifest().findings.battles);
    Ok(most.map_or_else(String::new, |most| format!(", and {} to confirm", grouped(most))))
}
