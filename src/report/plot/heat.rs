//! Heat maps of a rate, coloured outward from 50%, and their colour bar.

use super::{Axis, Block, Layer, Plot, Span, TickStyle};
use crate::report::canvas::palette::{self, Ramp};
use crate::report::canvas::{Align, Color, Font, Label, Picture, Point, Rect};
use crate::words::percent_figure;

/// The scale of one or more heat maps.
pub struct ColorBar {
    axis: Axis,
    ramp: &'static Ramp,
    /// What the low end and the high end mean.
    ends: [String; 2],
}

impl ColorBar {
    /// Reaches as far each way as the rate furthest from 50%, but never so short a way that
    /// noise looks like a finding.
    pub fn new(
        title: &str,
        ramp: &'static Ramp,
        ends: [String; 2],
        rates: impl IntoIterator<Item = f64>,
    ) -> Self {
        let furthest = rates.into_iter().map(|rate| (rate - 0.5).abs()).fold(0.0, f64::max);
        let reach =
            [0.1, 0.2, 0.3, 0.4].into_iter().find(|reach| furthest <= *reach).unwrap_or(0.5);
        Self { axis: Axis::over(title, TickStyle::Percent, [0.5 - reach, 0.5 + reach]), ramp, ends }
    }

    fn color(&self, rate: f64) -> Color {
        palette::along(self.ramp, self.axis.place(rate, (0.0, 1.0)))
    }
}

impl Plot for ColorBar {
    fn draw(&self, picture: &mut Picture, (left, right): Span, top: f64) -> f64 {
        const SLICES: u32 = 100;
        let inset = ((right - left - 440.0) / 2.0).max(4.0);
        let span = (left + inset, right - inset);
        let room = (span.1 - span.0) / 2.0 - 8.0;
        for (text, x, align) in
            [(&self.ends[0], span.0, Align::Left), (&self.ends[1], span.1, Align::Right)]
        {
            let label =
                Label::new(Font::SMALL.fit(text, room), (x, top + 6.0), Font::SMALL, palette::INK);
            picture.label(label.aligned(align));
        }
        for share in (0..SLICES).map(|slice| f64::from(slice) / f64::from(SLICES)) {
            // Each slice runs to the end and is painted over by the next, which leaves no seams.
            let slice =
                Rect::new((span.0 + (span.1 - span.0) * share, span.1), (top + 16.0, top + 27.0));
            picture.rect(slice, palette::along(self.ramp, share + 0.5 / f64::from(SLICES)));
        }
        let middle = self.axis.place(0.5, span);
        picture.line(vec![(middle, top + 15.0), (middle, top + 28.0)], 2.0, palette::INK);
        self.axis.label_level_ticks(picture, span, (left, right), top + 38.0);
        let title = Font::SMALL.fit(&self.axis.title, right - left);
        let title = Label::new(title, (middle, top + 54.0), Font::SMALL, palette::MUTED);
        picture.label(title.aligned(Align::Center));
        top + 62.0
    }
}

/// A rate for each pair of an x and a y.
pub struct HeatMap {
    /// The middles of the columns, rising.
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Row by row. `None` leaves a cell blank.
    pub rates: Vec<Option<f64>>,
}

impl HeatMap {
    /// The borders of the cells around rising middles: one more than there are cells.
    pub fn borders(middles: &[f64]) -> Vec<f64> {
        let inner: Vec<_> = middles.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
        match (middles, inner.first().zip(inner.last())) {
            ([first, .., last], Some((second, second_last))) => {
                [&[2.0 * first - second], &inner[..], &[2.0 * last - second_last]].concat()
            }
            _ => middles.iter().flat_map(|only| [only - 0.5, only + 0.5]).collect(),
        }
    }

    /// The nearest x in the same cell that is clear of the cell's number. From the very centre it
    /// goes to `side`, which is -1 or 1.
    pub fn clear_of_number(&self, x: f64, side: f64) -> f64 {
        const CLEARANCE: f64 = 0.36;
        let borders = Self::borders(&self.xs);
        let column = borders.partition_point(|&border| border < x).clamp(1, self.xs.len());
        let (left, right) = (borders[column - 1], borders[column]);
        let (centre, width) = ((left + right) / 2.0, right - left);
        let side = if (x - centre).abs() < 1e-9 * width { side } else { x - centre };
        centre + (x - centre).abs().max(CLEARANCE * width).copysign(side)
    }

    fn rate(&self, column: usize, row: usize) -> Option<f64> {
        (column < self.xs.len()).then(|| *self.rates.get(row * self.xs.len() + column)?)?
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.ys.len()).flat_map(|row| (0..self.xs.len()).map(move |column| (column, row)))
    }

    /// The cells, with their percentages if `is_numbered`.
    pub fn cells(&self, bar: &ColorBar, is_numbered: bool) -> Layer {
        let (across, upward) = (Self::borders(&self.xs), Self::borders(&self.ys));
        let cell = |(column, row)| {
            let rate = self.rate(column, row)?;
            let text = if is_numbered { percent_figure(rate, 0) } else { String::new() };
            let (x, y) = ((across[column], across[column + 1]), (upward[row], upward[row + 1]));
            Some(Block { x, y, color: bar.color(rate), text })
        };
        Layer::Cells(self.places().filter_map(cell).collect())
    }

    /// The 50% contour, interpolated between the middles of cells (marching squares).
    pub fn contour(&self) -> Vec<[Point; 2]> {
        let mut segments = Vec::new();
        for (column, row) in self.places() {
            let corners =
                [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]
                    .map(|(c, r)| self.rate(c, r).map(|rate| (self.xs[c], self.ys[r], rate - 0.5)));
            let [Some(a), Some(b), Some(c), Some(d)] = corners else { continue };
            let sides = [(a, b), (b, c), (c, d), (d, a)].into_iter();
            let crossings: Vec<Point> = sides
                .filter(|(from, to)| (from.2 > 0.0) != (to.2 > 0.0))
                .map(|(from, to)| {
                    let share = from.2 / (from.2 - to.2);
                    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
                })
                .collect();
            segments.extend(crossings.as_chunks::<2>().0);
        }
        segments
    }

    /// The 50% contour along the borders of cells, for axes with nothing between their values.
    pub fn stepped_contour(&self) -> Vec<[Point; 2]> {
        let (across, upward) = (Self::borders(&self.xs), Self::borders(&self.ys));
        let mut segments = Vec::new();
        for (column, row) in self.places() {
            let differs = |c, r| {
                let rates = self.rate(column, row).zip(self.rate(c, r));
                rates.is_some_and(|(here, there)| (here > 0.5) != (there > 0.5))
            };
            let corner = (across[column + 1], upward[row + 1]);
            segments.extend(differs(column + 1, row).then_some([(corner.0, upward[row]), corner]));
            segments
                .extend(differs(column, row + 1).then_some([(across[column], corner.1), corner]));
        }
        segments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(rates: [Option<f64>; 4]) -> HeatMap {
        HeatMap { xs: vec![0.0, 4.0], ys: vec![10.0, 20.0], rates: rates.to_vec() }
    }

    #[test]
    fn the_contour_passes_where_the_rate_is_a_half() {
        let map = square([0.25, 0.75, 0.375, 0.875].map(Some));
        assert_eq!(map.contour(), [[(2.0, 10.0), (1.0, 20.0)]]);
        let steps = [[(2.0, 5.0), (2.0, 15.0)], [(2.0, 15.0), (2.0, 25.0)]];
        assert_eq!(map.stepped_contour(), steps);
    }

    #[test]
    fn no_contour_crosses_a_flat_map_or_a_gap() {
        assert!(square([Some(0.5); 4]).contour().is_empty());
        assert!(square([Some(0.1), Some(0.9), None, Some(0.9)]).contour().is_empty());
    }

    #[test]
    fn a_mark_leaves_the_number_but_not_its_cell() {
        // The borders are at -50, 50, 200 and 400.
        let map = HeatMap { xs: vec![0.0, 100.0, 300.0], ys: vec![0.0], rates: vec![None; 3] };
        let moved = [-50.0, 0.0, 10.0, 45.0, 60.0, 100.0, 210.0, 400.0]
            .map(|x| map.clear_of_number(x, -1.0).round());
        assert_eq!(moved, [-50.0, -36.0, 36.0, 45.0, 60.0, 71.0, 210.0, 400.0]);
        assert_eq!(map.clear_of_number(0.0, 1.0), 36.0);
    }

    #[test]
    fn cells_meet_halfway() {
        assert_eq!(HeatMap::borders(&[0.0, 2.0, 10.0]), [-1.0, 1.0, 6.0, 14.0]);
        assert_eq!(HeatMap::borders(&[3.0]), [2.5, 3.5]);
    }
}
