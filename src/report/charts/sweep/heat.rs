//! The score over two axes.

use super::Dimensions;
use super::dimension::AxisSlots;
use super::expectations::{self, Expectations};
use super::means_by_slot::{Means, means_of};
use crate::Result;
use crate::report::canvas::palette::{self, INK};
use crate::report::charts::StoredStudy;
use crate::report::plot::{Axis, Chart, ColorBar, Graph, HeatMap, Layer, Panel, Panels, Swatch};
use crate::stats::{MOSTLY_DRAWS, Sorting, sorted_set};
use crate::table::SummaryRow;
use crate::words::percent;

const MOST_NUMBERS: usize = 64;

/// The mean score in each cell of two dimensions.
struct Pair {
    /// Which dimensions go across and upward.
    dimensions: [usize; 2],
    slots: [AxisSlots; 2],
    scores: Means,
    draws: Means,
    /// The cells that hold a point which meets every goal.
    passing: Vec<[usize; 2]>,
}

impl Pair {
    fn new(all: &Dimensions, mut dimensions: [usize; 2], most_names: usize) -> Self {
        // Names read best as rows.
        let names = |k: usize| if all.all[k].is_numeric() { 0 } else { all.all[k].len() };
        dimensions.sort_on(|k| names(*k));
        let slots = dimensions
            .map(|k| all.all[k].slots(if names(k) == 0 { MOST_NUMBERS } else { most_names }));
        Self { dimensions, slots, scores: Vec::new(), draws: Vec::new(), passing: Vec::new() }
    }

    fn fill(
        pairs: &mut [Self],
        source: &StoredStudy,
        dimensions: &Dimensions,
        expected: Option<&Expectations>,
    ) -> Result<()> {
        let sizes = pairs.iter().flat_map(|pair| [pair.slots[0].len() * pair.slots[1].len(); 2]);
        let pooled = means_of(
            source,
            dimensions,
            &Vec::from_iter(sizes),
            |figure, places, point: &SummaryRow| {
                let pair = &pairs[figure / 2];
                let [column, row] = [0, 1].map(|k| pair.slots[k].of(places[pair.dimensions[k]]));
                Some((
                    row? * pair.slots[0].len() + column?,
                    [point.score_a, point.draw_rate][figure % 2],
                ))
            },
        )?;
        for (pair, [scores, draws]) in pairs.iter_mut().zip(pooled.as_chunks().0) {
            (pair.scores, pair.draws) = (scores.clone(), draws.clone());
            let cell = |places: &Vec<usize>| {
                let [column, row] = [0, 1].map(|k| pair.slots[k].of(places[pair.dimensions[k]]));
                Some([column?, row?])
            };
            pair.passing =
                sorted_set(expected.iter().flat_map(|expected| &expected.passing).filter_map(cell));
        }
        Ok(())
    }

    fn means(means: &Means) -> impl Iterator<Item = Option<f64>> {
        means.iter().map(|mean| mean.map(|mean| mean.estimate))
    }

    /// The middles of the cells where an even score comes from stalemates.
    fn drawn(&self) -> Vec<(f64, f64)> {
        let [across, upward] = &self.slots;
        let middles =
            upward.middles.iter().flat_map(|y| across.middles.iter().map(move |x| (*x, *y)));
        let cells = middles.zip(Self::means(&self.draws));
        cells
            .filter(|(_, draws)| draws.is_some_and(|rate| rate >= MOSTLY_DRAWS))
            .map(|(middle, _)| middle)
            .collect()
    }

    fn axes(&self) -> [Axis; 2] {
        self.slots.each_ref().map(|slots| {
            let AxisSlots { axis, middles, .. } = slots;
            let axis = Axis::over(&axis.title, axis.unit.clone(), HeatMap::borders(middles));
            // Where cells can be counted by eye, ticks should name cells and not their borders.
            let spacing = (axis.high - axis.low) / middles.len() as f64;
            let is_even =
                middles.windows(2).all(|pair| (pair[1] - pair[0] - spacing).abs() < 1e-6 * spacing);
            let is_countable = is_even && middles.len() <= 30 && !slots.are_named();
            Axis { lattice: is_countable.then_some((middles[0], spacing)), ..axis }
        })
    }

    fn file_values(&self) -> Option<(f64, f64)> {
        let ([x, y], [across, upward]) = (self.axes(), &self.slots);
        across.file_value.zip(upward.file_value).filter(|at| x.holds(at.0) && y.holds(at.1))
    }

    fn graph(&self, bar: &ColorBar, height: f64) -> Graph {
        let [across, upward] = &self.slots;
        let map = HeatMap {
            xs: across.middles.clone(),
            ys: upward.middles.clone(),
            rates: Self::means(&self.scores).collect(),
        };
        // A smooth contour would run through the numbers, so it is one or the other.
        let is_coarse = upward.are_named() || across.len().max(upward.len()) <= 4;
        let contour = if is_coarse { map.stepped_contour() } else { map.contour() };
        let mut layers = vec![map.cells(bar, is_coarse)];
        let aside = |(x, y), side| (if is_coarse { map.clear_of_number(x, side) } else { x }, y);
        let points = self.drawn().into_iter().map(|at| aside(at, 1.0)).collect();
        layers.push(Layer::Dots { points, radius: 1.5, color: palette::MUTED });
        layers.extend(contour.into_iter().map(|ends| Layer::Line {
            points: ends.to_vec(),
            width: 2.0,
            color: INK,
        }));
        let middle =
            |&[column, row]: &[usize; 2]| aside((across.middles[column], upward.middles[row]), 1.0);
        let (points, radius) = (
            self.passing.iter().map(middle).collect(),
            (height / 4.0 / across.len().max(upward.len()) as f64).clamp(1.5, 4.5),
        );
        layers.push(Layer::Dots { points, radius, color: palette::FAIR });
        layers.extend(self.file_values().map(|at| Layer::Ring(aside(at, -1.0), INK)));
        let rows = upward.len() as f64;
        let height =
            if upward.are_named() { height.clamp(16.0 * rows, 52.0 * rows) } else { height };
        let [x, y] = self.axes();
        Graph { has_grid: false, ..Graph::new(x, y, height, layers) }
    }
}

fn color_bar(source: &StoredStudy, pairs: &[Pair]) -> ColorBar {
    let [a, b] = &source.team_names;
    let scores = pairs.iter().flat_map(|pair| Pair::means(&pair.scores).flatten());
    ColorBar::new(
        &source.score_title(),
        &palette::TEAM_RAMP,
        match source.is_dungeon() {
            true => ["harder", "easier"].map(String::from),
            false => [b, a].map(|name| format!("favours {name}")),
        },
        scores,
    )
}

fn with_keys(source: &StoredStudy, chart: Chart, pairs: &[Pair]) -> Chart {
    let crosses = |pair: &Pair| {
        let sides = || Pair::means(&pair.scores).flatten().map(|score| score > 0.5);
        sides().any(|above| above) && !sides().all(|above| above)
    };
    chart
        .key_if(
            pairs.iter().any(crosses),
            Swatch::Line,
            INK,
            if source.is_dungeon() { "A score of 50%" } else { "Even: a score of 50%" },
        )
        .key_if(
            pairs.iter().any(|pair| !pair.passing.is_empty()),
            Swatch::Dot,
            palette::FAIR,
            expectations::KEY,
        )
        .key_if(
            pairs.iter().any(|pair| pair.file_values().is_some()),
            Swatch::Ring,
            INK,
            "The file’s own values",
        )
        .key_if(
            pairs.iter().any(|pair| !pair.drawn().is_empty()),
            Swatch::Dot,
            palette::MUTED,
            "Mostly draws",
        )
}

pub fn two_axes(
    source: &StoredStudy,
    dimensions: &Dimensions,
    expected: Option<&Expectations>,
) -> Result<Chart> {
    let mut pairs = [Pair::new(dimensions, [0, 1], 40)];
    Pair::fill(&mut pairs, source, dimensions, expected)?;
    let mut subtitle = format!("The score of {} at each pair of values.", source.team_names[0]);
    if pairs[0].slots.iter().any(|slots| slots.share > 1) {
        subtitle += " Neighbouring values are averaged into one cell.";
    }
    if Pair::means(&pairs[0].scores).any(|score| score.is_none()) {
        subtitle += " Blank cells were not played.";
    }
    subtitle.extend(expected.map(|expected| format!(" The goals: {}.", expected.told())));
    let bar = color_bar(source, &pairs);
    let chart = with_keys(source, Chart::new("win_rate", source.headline(), subtitle), &pairs);
    Ok(chart.with(pairs[0].graph(&bar, 360.0)).with(bar))
}

/// Each pair among the first three dimensions.
pub fn strongest_pairs(
    source: &StoredStudy,
    dimensions: &Dimensions,
    expected: Option<&Expectations>,
) -> Result<Chart> {
    let mut pairs = [[0, 1], [0, 2], [1, 2]].map(|pair| Pair::new(dimensions, pair, 16));
    Pair::fill(&mut pairs, source, dimensions, expected)?;
    let scores = || Pair::means(&pairs[0].scores).flatten();
    let title = format!(
        "Together, {} and {} take the score of {} from {} to {}",
        dimensions.all[0].title,
        dimensions.all[1].title,
        source.team_names[0],
        percent(scores().fold(1.0, f64::min)),
        percent(scores().fold(0.0, f64::max)),
    );
    let bar = color_bar(source, &pairs);
    let panel = |pair: &Pair| Panel {
        heading: String::new(),
        color: INK,
        detail: String::new(),
        plot: Box::new(pair.graph(&bar, 170.0)),
    };
    let panels = Panels { panels: pairs[1..].iter().map(panel).collect(), least_width: 300.0 };
    let mut subtitle =
        "The score for each pair of the three strongest settings, averaged over the other settings."
            .to_owned();
    subtitle.extend(expected.map(|expected| {
        format!(" A cell is marked if any of its variants has {}.", expected.told())
    }));
    Ok(with_keys(source, Chart::new("pairs", title, subtitle), &pairs)
        .with(pairs[0].graph(&bar, 240.0))
        .with(panels)
        .with(bar))
}
