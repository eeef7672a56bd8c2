//! The values that `tune` tried, and its answers.

use super::{StoredStudy, banded_line};
use crate::Result;
use crate::report::canvas::palette::{self, INK, TEAMS};
use crate::report::plot::{Axis, Chart, Graph, Layer, Swatch, TickStyle};
use crate::table::{AnswerRow, Tables, TrialRow, TuneOptions};
use crate::words::{exact, grouped, listing, percent, printable};

pub fn charts(source: &StoredStudy, options: &TuneOptions) -> Result<Vec<Chart>> {
    let answers = source.stored.rows()?;
    source.chart(|rows| trials(source, options, &rows, &answers))
}

fn trials(
    source: &StoredStudy,
    options: &TuneOptions,
    trials: &[TrialRow],
    answers: &[AnswerRow],
) -> Chart {
    let axis = source.stored.manifest().findings.axes.first();
    let values = || trials.iter().map(|trial| trial.value);
    let unit =
        if values().all(|value| value.fract() == 0.0) { TickStyle::Whole } else { TickStyle::Real };
    let x = Axis::over(&axis.map_or("Value".into(), |axis| printable(&axis.path)), unit, values());
    let tolerance = options.tolerance;
    let targets = listing(options.targets().map(|target| exact(target * 100.0) + "%"), 6);

    let belt = |target| {
        [
            Layer::Belt((target - tolerance, target + tolerance), palette::FAIR_ZONE),
            Layer::Level(target),
        ]
    };
    let mut layers: Vec<_> = options.targets().flat_map(belt).collect();
    let own =
        axis.and_then(|axis| axis.file_value.as_ref()?.parse().ok()).filter(|own| x.holds(*own));
    layers.extend(own.map(Layer::file_value));
    let has_draws = trials.iter().any(|trial| trial.draw_rate >= 0.005);
    layers.extend(has_draws.then(|| {
        Layer::line(
            trials.iter().map(|trial| (trial.value, trial.draw_rate)).collect(),
            palette::DRAW,
        )
    }));
    let scores: Vec<_> = trials.iter().map(|trial| (trial.value, trial.score_a)).collect();
    layers.extend(banded_line(&scores, TEAMS[0]));
    layers.push(Layer::Dots {
        points: scores.iter().map(|(x, score)| (*x, score.estimate)).collect(),
        radius: 3.0,
        color: TEAMS[0],
    });
    for &AnswerRow { value, score_a: score, fair, .. } in answers {
        let (at, color) = ((value, score.estimate), if fair { palette::FAIR } else { INK });
        let text = format!("{} scores {}", exact(value), percent(score.estimate));
        layers.extend([Layer::Ring(at, color), Layer::Note { at, text, color }]);
    }

    let subtitle =
        "Each value that the search tried, with a band for its 95% interval, and the answers.";
    Chart::new("tune", source.headline(), subtitle)
        .key(Swatch::Dot, TEAMS[0], "Tried")
        .key_if(
            answers.iter().any(|answer| answer.fair),
            Swatch::Ring,
            palette::FAIR,
            "Fair answer",
        )
        .key_if(answers.iter().any(|answer| !answer.fair), Swatch::Ring, INK, "Near, but not fair")
        .key_if(has_draws, Swatch::Line, palette::DRAW, "Share drawn")
        .key(
            Swatch::Fill,
            palette::FAIR_ZONE,
            format!("Target: {targets} ± {}", exact(tolerance * 100.0)),
        )
        .with(Graph::new(x.padded(0.015), Axis::rate(&source.score_title()), 290.0, layers))
}

/// The end of the last line's count of battles, if confirming an answer took more than that.
pub fn confirming(source: &StoredStudy, options: &TuneOptions) -> Result<String> {
    let counts = source.stored.rows::<AnswerRow>()?.into_iter().map(|answer| answer.battles);
    let most = counts.max().filter(|&most| most > options.battles);
    Ok(most.map_or_else(String::new, |most| format!(", and {} to confirm", grouped(most))))
}
