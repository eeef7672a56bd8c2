//! Differences with their intervals around a zero line, greatest first.

use crate::report::canvas::{Color, palette};
use crate::report::plot::{Axis, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, TickStyle};
use crate::stats::{Interval, Sorting};
use crate::words::signed;

pub struct Difference {
    pub label: String,
    pub change: Interval,
    pub color: Color,
    /// Drawn as a ring, not a dot.
    pub is_unsure: bool,
    pub detail: String,
    /// The heading over it and the others that are sorted with it.
    pub group: Option<&'static str>,
}

impl Difference {
    /// In the colour of its judgement, or as a grey ring if it has none.
    pub fn new(label: String, change: Interval, color: Option<Color>, detail: String) -> Self {
        let (is_unsure, color) = (color.is_none(), color.unwrap_or(palette::MUTED));
        Self { label, change, color, is_unsure, detail, group: None }
    }
}

/// The rows, and a sentence if there were too many to show. `zone` is shaded.
pub fn around_zero(
    title: &str,
    mut differences: Vec<Difference>,
    zone: Option<(f64, f64)>,
) -> (RowPlot, String) {
    differences.sort_as(|one, other| {
        one.group.cmp(&other.group).then(other.change.estimate.total_cmp(&one.change.estimate))
    });
    let cut = RowPlot::keep_ends(&mut differences);
    let ends = differences.iter().map(|one| (one.change.low, one.change.high)).chain(zone);
    let axis = Axis::over(title, TickStyle::Change, ends.flat_map(<[f64; 2]>::from).chain([0.0]))
        .padded(0.06);
    let decimals = if axis.high - axis.low < 10.0 { 2 } else { 1 };
    let mut current = None;
    let row = |Difference { label, change, color, is_unsure, detail, group }| {
        let heading = group
            .filter(|name| current.replace(*name) != Some(name))
            .map(|name| (name.into(), palette::INK));
        let dot = if is_unsure { Mark::Ring } else { Mark::Dot };
        let marks =
            vec![Mark::Whisker((change.low, change.high), color), dot(change.estimate, color)];
        PlotRow {
            heading,
            ..PlotRow::new(
                label,
                vec![PlotCell { marks, figure: signed(change.estimate, decimals), detail }],
            )
        }
    };
    let rows = cut.marked(differences.into_iter().map(row));
    (RowPlot { columns: vec![PlotColumn { axis, rule: Some(0.0), zone }], rows }, cut.to_string())
}

/// In percentage points.
pub fn around(middle: f64, tolerance: f64) -> (f64, f64) {
    (100.0 * (middle - tolerance), 100.0 * (middle + tolerance))
}
