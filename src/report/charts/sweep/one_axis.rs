//! Win rates along one axis: a curve over numbers, or sorted bars over names.

use super::Dimensions;
use super::dimension::AxisSlots;
use super::expectations::{self, Expectations};
use super::means_by_slot::{Means, means_of, placed};
use crate::Result;
use crate::report::canvas::palette::{self, INK, OUTCOMES};
use crate::report::charts::{StoredStudy, banded_line};
use crate::report::plot::{
    Axis, Chart, Graph, Layer, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch,
};
use crate::stats::{Curve, CurvePoint, FAIR_BAND, MOSTLY_DRAWS, Sorting};
use crate::table::SummaryRow;
use crate::words::{exact, fixed, grouped, number};

/// About one for every two units of the chart's width.
const MOST_SLOTS: usize = 400;
const MOST_NAMES: usize = 16;
const MOST_CROSSINGS: usize = 8;

/// The three outcomes' rates in each slot.
fn outcomes(
    source: &StoredStudy,
    dimensions: &Dimensions,
    slots: &AxisSlots,
) -> Result<Vec<Means>> {
    means_of(source, dimensions, &[slots.len(); 3], |outcome, places, row: &SummaryRow| {
        Some((slots.of(places[0])?, row.rates()[outcome]))
    })
}

pub fn curve(
    source: &StoredStudy,
    dimensions: &Dimensions,
    expected: Option<&Expectations>,
) -> Result<Chart> {
    let dimension = &dimensions.all[0];
    let slots = dimension.slots(MOST_SLOTS);
    let (mut scores, mut played) = (Vec::new(), Vec::new());
    dimensions.each(source.stored, |places, row: SummaryRow| {
        let (score, draw_rate) = (row.score_a, row.draw_rate.estimate);
        scores.push(CurvePoint { x: dimension.number(places[0]), score, draw_rate });
        played.push((dimension.number(places[0]), row.outcomes()));
        Ok(())
    })?;
    scores.sort_rising(|it| it.x);

    let zones = match expected {
        Some(expected) => expected.zones(dimensions),
        None => source.even().map_or(Vec::new(), |_| fair_zones(&scores)),
    };
    let mut layers: Vec<_> =
        zones.iter().map(|zone| Layer::Zone(*zone, palette::FAIR_ZONE)).collect();
    layers.extend(source.even().map(Layer::Level));
    let mut subtitle = match slots.share {
        1 => "How the battles end at each value. Bands are 95% intervals.".to_owned(),
        share => format!(
            "How the battles end, averaged over each {} neighbouring values. \
             Bands hold their 95% intervals.",
            grouped(share as u64)
        ),
    };
    match slots.file_value {
        Some(x) if slots.axis.holds(x) => layers.push(Layer::file_value(x)),
        Some(x) => subtitle += &format!(" The file’s own value, {}, is off the chart.", exact(x)),
        None => {}
    }
    let means = outcomes(source, dimensions, &slots)?;
    let [wins, losses, draws] = [0, 1, 2].map(|outcome| placed(&slots.middles, &means[outcome]));
    let mut drawn = banded_line(&draws, palette::DRAW);
    // Dots along the floor would only clutter the axis.
    if draws.iter().all(|(_, rate)| rate.estimate < 0.005) {
        drawn.retain(|layer| !matches!(layer, Layer::Dots { .. }));
    }
    layers.extend(
        [drawn, banded_line(&losses, OUTCOMES[1]), banded_line(&wins, OUTCOMES[0])]
            .into_iter()
            .flatten(),
    );
    let crossings = source.even().map_or(Vec::new(), |_| Curve::describe(&played).crossings);
    for crossing in crossings.iter().take(MOST_CROSSINGS) {
        // At an even score the teams' lines meet, below 50% by half of the draws.
        let (before, after) = (crossing.before, crossing.after);
        let share = (crossing.x - before.x) / (after.x - before.x);
        let at =
            (crossing.x, 0.5 - (before.draw_rate * (1.0 - share) + after.draw_rate * share) / 2.0);
        let text = format!("even at {}", number(crossing.place()).replace('-', "−"));
        layers.extend([Layer::Ring(at, INK), Layer::Note { at, text, color: INK }]);
    }

    let [least, most] = [FAIR_BAND.start(), FAIR_BAND.end()].map(|rate| fixed(rate * 100.0, 0));
    let chart = source
        .with_outcome_keys(Chart::new("win_rate", source.headline(), subtitle), Swatch::Line)
        .key_if(
            !zones.is_empty(),
            Swatch::Fill,
            palette::FAIR_ZONE,
            &expected.map_or(format!("Fair: a score of {least}% to {most}%"), |_| {
                expectations::KEY.into()
            }),
        );
    let chart = chart.with(Graph::new(
        slots.axis.padded(0.012),
        Axis::rate("Share of battles"),
        290.0,
        layers,
    ));
    let panels =
        expected.map(|expected| expected.panels(source, dimensions, MOST_SLOTS / 2)).transpose()?;
    Ok(panels.into_iter().fold(chart, Chart::with))
}

/// The stretches in which the scores' intervals lie in the fair band, and not for being
/// mostly draws. Those too close to tell apart on a chart are joined.
fn fair_zones(scores: &[CurvePoint]) -> Vec<(f64, f64)> {
    let [first, .., last] = scores else { return Vec::new() };
    let mut zones: Vec<(f64, f64)> = Vec::new();
    for pair in scores.windows(2) {
        let (from, to) = (pair[0].score.estimate, pair[1].score.estimate);
        let is_stalemate = pair.iter().any(|point| point.draw_rate >= MOSTLY_DRAWS);
        let margin = pair[0].score.margin().max(pair[1].score.margin());
        let [least, most] = [FAIR_BAND.start() + margin, FAIR_BAND.end() - margin];
        if is_stalemate || least > most || from.max(to) < least || from.min(to) > most {
            continue;
        }
        let ends = [least, most].map(|end| ((end - from) / (to - from)).clamp(0.0, 1.0));
        let shares =
            if from == to { [0.0, 1.0] } else { [ends[0].min(ends[1]), ends[0].max(ends[1])] };
        let [start, end] = shares.map(|share| pair[0].x + (pair[1].x - pair[0].x) * share);
        match zones.last_mut() {
            Some(zone) if start - zone.1 <= (last.x - first.x) / MOST_SLOTS as f64 => zone.1 = end,
            _ => zones.push((start, end)),
        }
    }
    zones
}

pub fn bars(
    source: &StoredStudy,
    dimensions: &Dimensions,
    expected: Option<&Expectations>,
) -> Result<Chart> {
    let slots = dimensions.all[0].slots(usize::MAX);
    let means = outcomes(source, dimensions, &slots)?;
    let rates = |slot: usize| Some((slot, means[0][slot]?, means[1][slot]?.estimate));
    let mut rates: Vec<_> = (0..slots.len()).filter_map(rates).collect();
    rates.sort_as(|one, other| {
        other.1.estimate.total_cmp(&one.1.estimate).then(one.2.total_cmp(&other.2))
    });
    let cut = RowPlot::keep_ends(&mut rates);

    let rows = rates.into_iter().map(|(slot, wins, losses)| {
        let spans = [(1.0 - losses, 1.0), (wins.estimate, 1.0 - losses)];
        let mut cell = PlotCell::rate(wins, OUTCOMES[0]);
        cell.marks.splice(
            ..0,
            spans.into_iter().zip(&OUTCOMES[1..]).map(|(span, color)| Mark::Bar(span, *color)),
        );
        let passes = expected.is_some_and(|expected| expected.passing.contains(&vec![slot]));
        PlotRow::new(if passes { "✓ " } else { "" }.to_owned() + &slots.row_label(slot), vec![cell])
    });
    let column =
        PlotColumn { rule: source.even(), ..PlotColumn::plain(Axis::rate("Share of battles")) };
    let subtitle = format!(
        "Outcomes by {}. Figures are the win rate of {}, with its 95% interval.{cut}{}",
        slots.axis.title,
        source.team_names[0],
        expected.map_or("", |_| " ✓ meets every goal.")
    );
    let chart =
        source.with_outcome_keys(Chart::new("win_rate", source.headline(), subtitle), Swatch::Fill);
    let chart = chart.with(RowPlot { columns: vec![column], rows: cut.marked(rows) });
    let panels =
        expected.map(|expected| expected.panels(source, dimensions, MOST_NAMES)).transpose()?;
    Ok(panels.into_iter().fold(chart, Chart::with))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Interval;

    fn zones(scores: &[f64]) -> Vec<(f64, f64)> {
        let point = |(x, score): (usize, &f64)| CurvePoint {
            x: 100.0 * x as f64,
            score: Interval::around(*score, 0.0),
            draw_rate: 0.0,
        };
        let zones = fair_zones(&scores.iter().enumerate().map(point).collect::<Vec<_>>());
        zones.into_iter().map(|(from, to)| (from.round(), to.round())).collect()
    }

    #[test]
    fn a_fair_zone_ends_where_the_line_leaves_the_band() {
        assert_eq!(zones(&[0.0, 1.0, 1.0, 0.5, 0.5]), [(45.0, 55.0), (290.0, 400.0)]);
        assert_eq!(zones(&[0.0, 0.0, 0.4]), []);
    }
}
