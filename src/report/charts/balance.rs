//! Each goal before and after the patch, against its bounds.

use super::StoredStudy;
use crate::Result;
use crate::report::canvas::palette::{self, FAIR, LOSS, MUTED};
use crate::report::plot::{
    Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::stats::Sorting;
use crate::table::GoalRow;

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    source.chart(|rows| goals(source, rows))
}

fn goals(source: &StoredStudy, mut goals: Vec<GoalRow>) -> Chart {
    // Goals with the same metric and bounds share an axis.
    let is_alike = |one: &GoalRow, other: &GoalRow| {
        (&one.metric, one.min, one.max) == (&other.metric, other.min, other.max)
    };
    let all = goals.clone();
    goals.sort_by_cached_key(|goal| all.iter().position(|other| is_alike(goal, other)));
    let is_unconfirmed = goals.iter().any(GoalRow::is_unconfirmed);
    let (plots, cuts): (Vec<_>, String) =
        goals.chunk_by(is_alike).map(|goals| plot(goals.to_vec())).unzip();
    let rough = match source.stored.manifest().stopped {
        true => " The search was stopped, so the figures from before may be rough.",
        false => "",
    };
    let subtitle =
        format!("Each goal before and after the patch. Error bars are 95% intervals.{rough}{cuts}");
    let chart = Chart::new("goals", source.headline(), subtitle)
        .key(Swatch::Ring, MUTED, "Before")
        .key_if(goals.iter().any(|goal| goal.met), Swatch::Dot, FAIR, "After: met")
        .key_if(
            !is_unconfirmed && goals.iter().any(|goal| !goal.met),
            Swatch::Dot,
            LOSS,
            "After: not met",
        )
        .key_if(is_unconfirmed, Swatch::Dot, MUTED, "After: unconfirmed")
        .key(Swatch::Fill, palette::FAIR_ZONE, "Within the bounds");
    plots.into_iter().fold(chart, Chart::with)
}

fn plot(mut goals: Vec<GoalRow>) -> (RowPlot, String) {
    // The cases of a `given` come in an order that means something, such as that of levels.
    if goals.iter().all(|goal| goal.given == goals[0].given) {
        goals.sort_falling(|it| it.before.unwrap_or(0.0));
    }
    let cut = RowPlot::keep_ends(&mut goals);
    let first = &goals[0];
    let values = goals.iter().flat_map(|goal| {
        goal.after.into_iter().flat_map(|it| [it.low, it.high]).chain(goal.before)
    });
    let (unit, most) =
        if first.is_rate() { (TickStyle::Percent, 1.0) } else { (TickStyle::Real, f64::INFINITY) };
    let title = format!("Goal: {}", first.goal().phrase());
    let mut axis = Axis::over(&title, unit, values.chain(first.min).chain(first.max)).padded(0.08);
    (axis.low, axis.high) = (axis.low.max(0.0), axis.high.min(most));
    let zone = (first.min.unwrap_or(axis.low), first.max.unwrap_or(axis.high));
    let row = |goal: &GoalRow| {
        let color = match goal.met {
            true => FAIR,
            false if goal.is_unconfirmed() => MUTED,
            false => LOSS,
        };
        let way = goal.before.zip(goal.after).map(|(before, after)| {
            Mark::Whisker((before.min(after.estimate), before.max(after.estimate)), palette::AXIS)
        });
        let mut marks = Vec::from_iter(way);
        marks.extend(goal.before.map(|before| Mark::Ring(before, MUTED)));
        if let Some(after) = goal.after {
            marks.push(Mark::Whisker((after.low, after.high), color));
            marks.push(Mark::Dot(after.estimate, color));
        }
        let [before, figure] = goal.figures();
        let cell = PlotCell { marks, figure, detail: format!("was {before}") };
        let name = Vec::from_iter(goal.subject.iter().chain(&goal.given).cloned()).join(", ");
        PlotRow::new(if name.is_empty() { "This battle" } else { &name }, vec![cell])
    };
    (
        RowPlot {
            rows: cut.marked(goals.iter().map(row)),
            columns: vec![PlotColumn { zone: Some(zone), ..PlotColumn::plain(axis) }],
        },
        cut.to_string(),
    )
}
