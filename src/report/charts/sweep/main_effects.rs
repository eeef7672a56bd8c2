//! What each of many axes does to the score, averaged over the others.

use super::Dimensions;
use super::dimension::AxisSlots;
use super::means_by_slot::{along_each, placed};
use crate::Result;
use crate::report::canvas::palette::{self, INK, TEAMS};
use crate::report::charts::{StoredStudy, banded_line};
use crate::report::plot::{
    Axis, Chart, Graph, Layer, Mark, Panel, Panels, Plot, PlotCell, PlotColumn, PlotRow, RowPlot,
    Swatch,
};
use crate::stats::{Interval, Sorting};
use crate::table::{SummaryRow, Tables};
use crate::words::{fixed, listing, percent};

const MOST_PANELS: usize = 9;

/// Draws the main effects, and sorts `dimensions` by them for the charts that follow.
pub fn strongest_first(source: &StoredStudy, dimensions: &mut Dimensions) -> Result<Chart> {
    let slots: Vec<_> = dimensions
        .all
        .iter()
        .map(|one| one.slots(if one.is_numeric() { 120 } else { 12 }))
        .collect();
    let pools = along_each(source, dimensions, &slots, |row| row.score_a)?;

    let mut effects = Vec::new();
    for ((dimension, slots), pools) in dimensions.all.drain(..).zip(slots).zip(pools) {
        let scores = placed(&slots.middles, &pools);
        let means = || scores.iter().map(|(_, score)| score.estimate);
        let swing = means().fold(0.0, f64::max) - means().fold(1.0, f64::min);
        let detail = format!("moves the average score by {} points", fixed(swing * 100.0, 1));
        let panel = Panel {
            heading: dimension.title.clone(),
            color: INK,
            detail,
            plot: plot(slots, &scores),
        };
        effects.push((swing, dimension, panel));
    }
    effects.sort_falling(|it| it.0);

    // The points share their dice, so averaging them takes no luck away.
    let mut luck: f64 = 0.0;
    source.stored.each(|row: SummaryRow| luck = luck.max(2.0 * row.score_a.margin()))?;
    let (swing, team) = (effects[0].0, &source.team_names[0]);
    let leaders = effects.iter().filter(|(other, ..)| swing - other <= luck);
    let leaders: Vec<_> = leaders.map(|(_, dimension, _)| &dimension.title).collect();
    let title = match (fixed(swing * 100.0, 1), &leaders[..]) {
        _ if swing <= luck => format!("No setting clearly moves the score of {team}"),
        (points, [only]) => {
            format!("{only} matters most: it moves the score of {team} by {points} points")
        }
        (points, _) => format!(
            "{} matter most: each moves the score of {team} by up to {points} points",
            listing(leaders, 3)
        ),
    };
    let mut subtitle = format!("{} along each setting, strongest first.", source.score_title());
    if effects.len() > MOST_PANELS {
        subtitle += &format!(" The first {MOST_PANELS} of {} are shown.", effects.len());
    }
    let mut panels: Vec<_>;
    (dimensions.all, panels) =
        effects.into_iter().map(|(_, dimension, panel)| (dimension, panel)).unzip();
    panels.truncate(MOST_PANELS);
    Ok(Chart::new("win_rate", title, subtitle)
        .key(Swatch::Line, TEAMS[0], "Average over the other settings")
        .key(Swatch::Fill, palette::faded(TEAMS[0], 0.2), "Lowest to highest")
        .with(Panels { panels, least_width: 220.0 }))
}

fn plot(slots: AxisSlots, scores: &[(f64, Interval)]) -> Box<dyn Plot> {
    if slots.are_named() {
        let row = |(slot, score): &(f64, Interval)| {
            let range = Mark::Bar((score.low, score.high), palette::faded(TEAMS[0], 0.2));
            let marks = vec![range, Mark::Dot(score.estimate, TEAMS[0])];
            PlotRow::new(
                &slots.labels[*slot as usize],
                vec![PlotCell { marks, figure: percent(score.estimate), ..PlotCell::default() }],
            )
        };
        let column = PlotColumn { rule: Some(0.5), ..PlotColumn::plain(Axis::rate("Score")) };
        return Box::new(RowPlot { columns: vec![column], rows: scores.iter().map(row).collect() });
    }
    let mut layers = banded_line(scores, TEAMS[0]);
    layers.push(Layer::Level(0.5));
    let x = Axis { title: "Value".into(), ..slots.axis.padded(0.02) };
    Box::new(Graph::new(x, Axis::rate("Score"), 130.0, layers))
}
