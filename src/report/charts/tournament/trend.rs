//! The heroes' scores against an attribute such as their cost.

use super::heroes::look;
use super::sample;
use crate::report::canvas::palette;
use crate::report::charts::StoredStudy;
use crate::report::plot::{Axis, Chart, Graph, Layer, Swatch, TickStyle};
use crate::stats::Sorting;
use crate::table::{Fairness, TournamentOptions, TrendRow};
use crate::words::{points, printable};

const MOST_NAMED: usize = 24;
const MOST_DOTS: usize = 2000;

pub fn chart(source: &StoredStudy, options: &TournamentOptions, mut rows: Vec<TrendRow>) -> Chart {
    let (attribute, reach) =
        (printable(options.by.as_deref().unwrap_or_default()), options.reach());
    let mut line = Vec::from_iter(rows.iter().map(|row| (row.value, row.trend)));
    line.sort_rising(|it| it.0);
    line.drain(line.len().min(1)..line.len().saturating_sub(1).max(line.len().min(1)));
    let band = Vec::from_iter(line.iter().map(|&(x, y)| (x, (y - reach, y + reach))));
    let ends = rows.iter().map(|row| (row.mean_score.low, row.mean_score.high));
    let ends = ends.chain(band.iter().map(|(_, ends)| *ends)).flat_map(<[f64; 2]>::from);
    let y = Axis::over("Score (a draw is half a win)", TickStyle::Percent, ends).padded(0.08);
    let is_whole = rows.iter().all(|row| row.value.fract() == 0.0);
    let style = if is_whole { TickStyle::Whole } else { TickStyle::Real };
    let x = Axis::over(&attribute, style, line.iter().map(|point| point.0)).padded(0.16);

    // The furthest from the trend have the first claim to a name.
    rows.sort_falling(|it| it.difference.estimate.abs());
    let mut layers = vec![Layer::Band(band, palette::FAIR_ZONE), Layer::line(line, palette::AXIS)];
    for (place, row) in rows.iter().enumerate().take(MOST_DOTS) {
        let (at, (color, swatch, _)) =
            ((row.value, row.mean_score.estimate), look(Some(row.judgement)));
        let points = vec![(row.value, row.mean_score.low), (row.value, row.mean_score.high)];
        layers.push(Layer::Line { points, width: 1.5, color });
        layers.push(match swatch {
            Swatch::Ring => Layer::Ring(at, color),
            _ => Layer::Dots { points: vec![at], radius: 4.5, color },
        });
        layers.extend((place < MOST_NAMED).then(|| Layer::Note {
            at,
            text: row.hero.clone(),
            color,
        }));
    }
    let cut = if rows.len() > MOST_DOTS {
        format!(" The {MOST_DOTS} furthest from it are shown.")
    } else {
        String::new()
    };
    let subtitle = format!(
        "Each hero’s score, with its 95% interval, against its {attribute}. The line is the trend of all heroes.{cut}{}",
        sample(source)
    );
    let mut chart = Chart::new("by", source.headline().replace('`', ""), subtitle);
    for judgement in Fairness::ALL {
        let (color, swatch, words) = look(Some(judgement));
        chart =
            chart.key_if(rows.iter().any(|row| row.judgement == judgement), swatch, color, words);
    }
    let fair = format!("Within {} of the trend", points(reach));
    chart.key(Swatch::Fill, palette::FAIR_ZONE, fair).with(Graph::new(x, y, 380.0, layers))
}
