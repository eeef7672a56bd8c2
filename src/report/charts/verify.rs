//! Each goal against its bounds.

use super::StoredStudy;
use crate::Result;
use crate::report::canvas::palette::{FAIR, FAIR_ZONE, LOSS};
use crate::report::plot::{
    Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::stats::Sorting;
use crate::table::CheckRow;

/// More would make the chart too tall. Those with a failure are kept first.
const MOST_GOALS: usize = 12;

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    source.chart(|rows: Vec<CheckRow>| {
        let mut goals = Vec::from_iter(rows.chunk_by(|one, next| one.goal() == next.goal()));
        goals.sort_on(|checks| checks.iter().all(|row| row.met));
        let (plots, mut cuts): (Vec<_>, String) =
            goals.iter().take(MOST_GOALS).map(|it| plot(it)).unzip();
        if goals.len() > MOST_GOALS {
            cuts += &format!(" {MOST_GOALS} of the {} goals are shown.", goals.len());
        }
        let subtitle = format!("Each goal against its bounds. Error bars are 95% intervals.{cuts}");
        let chart = Chart::new("checks", source.headline(), subtitle)
            .key_if(rows.iter().any(|row| row.met), Swatch::Dot, FAIR, "Holds")
            .key_if(rows.iter().any(|row| !row.met), Swatch::Dot, LOSS, "Fails")
            .key(Swatch::Fill, FAIR_ZONE, "Within the bounds");
        plots.into_iter().fold(chart, Chart::with)
    })
}

/// The checks of one goal.
fn plot(checks: &[CheckRow]) -> (RowPlot, String) {
    let (goal, mut rows) = (checks[0].goal(), Vec::from_iter(checks));
    // Values that are given keep their order, which shows a trend.
    if rows.len() > RowPlot::MOST || rows.iter().all(|row| row.given == checks[0].given) {
        let value = |row: &CheckRow| row.value.unwrap_or_default().estimate;
        rows.sort_falling(|it| value(it));
    }
    let cut = RowPlot::keep_ends(&mut rows);
    let (unit, most) = match goal.quantity().is_share() {
        true => (TickStyle::Percent, 1.0),
        false => (TickStyle::Real, f64::INFINITY),
    };
    let ends = rows.iter().filter_map(|row| row.value).flat_map(|it| [it.low, it.high]);
    let title = format!("Goal: {}", goal.phrase());
    let mut axis = Axis::over(&title, unit, ends.chain(goal.min).chain(goal.max)).padded(0.08);
    (axis.low, axis.high) = (axis.low.max(0.0), axis.high.min(most));
    let zone = Some((goal.min.unwrap_or(axis.low), goal.max.unwrap_or(axis.high)));

    let row = |row: &&CheckRow| {
        let color = if row.met { FAIR } else { LOSS };
        let marks = row.value.iter().flat_map(|it| {
            [Mark::Whisker((it.low, it.high), color), Mark::Dot(it.estimate, color)]
        });
        let detail = if row.in_doubt { "in doubt" } else { "" }.into();
        let cell = PlotCell { marks: marks.collect(), figure: row.figure(), detail };
        let label = match (&row.subject, &row.given) {
            (Some(subject), Some(given)) => format!("{subject}, {given}"),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => "This battle".to_owned(),
        };
        PlotRow::new(label, vec![cell])
    };
    let columns = vec![PlotColumn { zone, ..PlotColumn::plain(axis) }];
    (RowPlot { rows: cut.marked(rows.iter().map(row)), columns }, cut.to_string())
}
