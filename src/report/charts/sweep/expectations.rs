//! The points that meet every goal, and each figure against its bounds.

use std::collections::BTreeSet;

use super::Dimensions;
use super::means_by_slot::{means_of, placed};
use crate::Result;
use crate::goal::Goal;
use crate::report::canvas::palette::{self, INK, NEUTRAL};
use crate::report::charts::{StoredStudy, banded_line};
use crate::report::plot::{
    Axis, Graph, Layer, Mark, Panel, Panels, Plot, PlotCell, PlotColumn, PlotRow, RowPlot,
    TickStyle,
};
use crate::stats::Interval;
use crate::table::{ExpectationRow, SweepOptions};
use crate::words::{amount, listing, percent};

pub const KEY: &str = "Meets every goal";
const MOST_PANELS: usize = 6;

pub struct Expectations<'a> {
    goals: &'a [Goal],
    /// The places along each dimension of the points that meet them all.
    pub passing: BTreeSet<Vec<usize>>,
}

impl<'a> Expectations<'a> {
    pub fn read(
        source: &StoredStudy,
        dimensions: &Dimensions,
        options: &'a SweepOptions,
    ) -> Result<Option<Self>> {
        if !source.has::<ExpectationRow>() || options.expect.is_empty() {
            return Ok(None);
        }
        let mut passing = BTreeSet::new();
        dimensions.each(source.stored, |places, row: ExpectationRow| {
            passing.extend(row.all_met.then(|| places.to_vec()));
            Ok(())
        })?;
        Ok(Some(Self { goals: &options.expect, passing }))
    }

    /// The stretches of a lone numeric dimension that pass, reaching a little past their ends.
    pub fn zones(&self, dimensions: &Dimensions) -> Vec<(f64, f64)> {
        let (dimension, places) =
            (&dimensions.all[0], Vec::from_iter(self.passing.iter().map(|places| places[0])));
        let toward = |from: usize, to: usize| {
            0.7 * dimension.number(from) + 0.3 * dimension.number(to.min(dimension.len() - 1))
        };
        let zone = |run: &[usize]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            (toward(first, first.saturating_sub(1)), toward(last, last + 1))
        };
        places.chunk_by(|one, next| one + 1 == *next).map(zone).collect()
    }

    pub fn told(&self) -> String {
        listing(self.goals.iter().map(Goal::phrase), MOST_PANELS)
    }

    /// Each figure along a lone dimension.
    pub fn panels(
        &self,
        source: &StoredStudy,
        dimensions: &Dimensions,
        most_slots: usize,
    ) -> Result<Panels> {
        let (dimension, shown) =
            (&dimensions.all[0], &self.goals[..self.goals.len().min(MOST_PANELS)]);
        let slots = dimension.slots(most_slots);
        let means = means_of(
            source,
            dimensions,
            &vec![slots.len(); shown.len()],
            |k, places, row: &ExpectationRow| {
                slots.of(places[0]).zip(row.value).filter(|_| row.metric == shown[k].metric)
            },
        )?;
        let panel = |(goal, means): (&Goal, _)| {
            let (values, limits) = (placed(&slots.middles, means), [goal.min, goal.max]);
            let ends = values
                .iter()
                .flat_map(|(_, value)| [value.low, value.high])
                .chain(limits.into_iter().flatten());
            let axis = Axis::over(
                "",
                if goal.quantity().is_share() { TickStyle::Percent } else { TickStyle::Real },
                ends,
            )
            .rounded();
            let plot: Box<dyn Plot> = if dimension.is_numeric() {
                let zones = self
                    .zones(dimensions)
                    .into_iter()
                    .map(|zone| Layer::Zone(zone, palette::FAIR_ZONE));
                let levels = limits.into_iter().flatten().map(Layer::Level);
                let layers = zones.chain(levels).chain(banded_line(&values, NEUTRAL)).collect();
                Box::new(Graph::new(slots.axis.clone().padded(0.02), axis, 120.0, layers))
            } else {
                let row = |&(slot, value): &(f64, Interval)| {
                    let marks = vec![
                        Mark::Whisker((value.low, value.high), NEUTRAL),
                        Mark::Dot(value.estimate, NEUTRAL),
                    ];
                    let figure =
                        if goal.quantity().is_share() { percent } else { amount }(value.estimate);
                    PlotRow::new(
                        &slots.labels[slot as usize],
                        vec![PlotCell { marks, figure, ..PlotCell::default() }],
                    )
                };
                let zone = Some((goal.min.unwrap_or(axis.low), goal.max.unwrap_or(axis.high)));
                Box::new(RowPlot {
                    columns: vec![PlotColumn { axis, rule: None, zone }],
                    rows: values.iter().map(row).collect(),
                })
            };
            Panel {
                heading: format!("The {}", goal.metric.title(None, None)),
                color: INK,
                detail: format!("should be {}", goal.range()),
                plot,
            }
        };
        Ok(Panels { panels: shown.iter().zip(&means).map(panel).collect(), least_width: 300.0 })
    }
}
