//! A figure over the points that share a slot.

use super::Dimensions;
use super::dimension::{AxisSlots, Dimension};
use crate::Result;
use crate::report::canvas::Color;
use crate::report::charts::{StoredStudy, banded_line};
use crate::report::plot::{Axis, Graph, Plot, PlotCell, PlotColumn, PlotRow, RowPlot};
use crate::stats::Interval;
use crate::table::{GroupSums, SummaryRow, TableRow, tables};

tables! { Share = "shares" { slot: u64, points: u64, figure: Interval } }

/// For each slot that has points, the mean of their estimates and a range that holds all of their
/// intervals. The points share their dice, so adding up their battles would give too narrow an
/// interval.
pub type Means = Vec<Option<Interval>>;

/// Several figures of a table, each pooled into slots of its own, of which `sizes` says how
/// many. `figure` gives a figure's slot and value from its number, a point's places and its row.
pub fn means_of<T: TableRow>(
    source: &StoredStudy,
    dimensions: &Dimensions,
    sizes: &[usize],
    mut figure: impl FnMut(usize, &[usize], &T) -> Option<(usize, Interval)>,
) -> Result<Vec<Means>> {
    let mut pools: Vec<_> = sizes.iter().map(|_| GroupSums::default()).collect();
    dimensions.each(source.stored, |places, row| {
        pools.iter_mut().enumerate().try_for_each(|(number, pool)| {
            let Some((slot, figure)) = figure(number, places, &row) else { return Ok(()) };
            pool.add(&Share { slot: slot as u64, points: 1, figure })
        })
    })?;
    let finish = |(pool, &size): (GroupSums<Share>, &usize)| {
        let mut means = vec![None; size];
        for Share { slot, points, figure } in pool.finish()? {
            means[slot as usize] =
                Some(Interval { estimate: figure.estimate / points as f64, ..figure });
        }
        Ok(means)
    };
    pools.into_iter().zip(sizes).map(finish).collect()
}

/// One figure along each dimension in turn, ranging from its least to its greatest estimate.
pub fn along_each(
    source: &StoredStudy,
    dimensions: &Dimensions,
    slots: &[AxisSlots],
    figure: fn(&SummaryRow) -> Interval,
) -> Result<Vec<Means>> {
    let sizes: Vec<_> = slots.iter().map(AxisSlots::len).collect();
    means_of(source, dimensions, &sizes, |k, places, row: &SummaryRow| {
        Some((slots[k].of(places[k])?, Interval::around(figure(row).estimate, 0.0)))
    })
}

/// The slots that have points, each with its place on an axis.
pub fn placed(middles: &[f64], means: &Means) -> Vec<(f64, Interval)> {
    middles.iter().zip(means).filter_map(|(x, mean)| Some((*x, (*mean)?))).collect()
}

/// A small plot of a rate that is [`placed`]: a line along numbers, and bars along names.
pub fn rate_along(
    dimension: &Dimension,
    slots: &AxisSlots,
    values: &[(f64, Interval)],
    color: Color,
) -> Box<dyn Plot> {
    if dimension.is_numeric() {
        let x = Axis { title: String::new(), ..slots.axis.clone().padded(0.02) };
        return Box::new(Graph::new(x, Axis::rate(""), 120.0, banded_line(values, color)));
    }
    let row = |&(slot, value): &(f64, Interval)| {
        PlotRow::new(&slots.labels[slot as usize], vec![PlotCell::rate(value, color)])
    };
    Box::new(RowPlot {
        columns: vec![PlotColumn::plain(Axis::rate(""))],
        rows: values.iter().map(row).collect(),
    })
}
