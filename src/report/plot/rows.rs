//! Named rows of bars or intervals, in one or more columns, each with its figures beside it.

use std::fmt;

use super::{Axis, Plot, Span};
use crate::report::canvas::{Align, Color, Font, Label, Picture, Rect, palette};
use crate::stats::Interval;
use crate::words::{grouped, percent, percent_range};

pub enum Mark {
    Bar(Span, Color),
    /// A line with a stop at each end.
    Whisker(Span, Color),
    Dot(f64, Color),
    Ring(f64, Color),
}

#[derive(Default)]
pub struct PlotCell {
    pub marks: Vec<Mark>,
    pub figure: String,
    /// Follows the figure in small print, where there is room.
    pub detail: String,
}

impl PlotCell {
    /// A bar from zero, with its interval.
    pub fn rate(rate: Interval, color: Color) -> Self {
        let marks = vec![
            Mark::Bar((0.0, rate.estimate), color),
            Mark::Whisker((rate.low, rate.high), palette::INK),
        ];
        Self { marks, figure: percent(rate.estimate), detail: percent_range(rate.low, rate.high) }
    }
}

pub struct PlotRow {
    pub label: String,
    /// One for each column.
    pub cells: Vec<PlotCell>,
    /// Starts a group of rows.
    pub heading: Option<(String, Color)>,
    /// How many rows are left out above it.
    pub left_out: usize,
}

impl PlotRow {
    pub fn new(label: impl Into<String>, cells: Vec<PlotCell>) -> Self {
        Self { label: label.into(), cells, heading: None, left_out: 0 }
    }
}

/// The middle of a list, left out. It displays as a sentence, or as nothing if all are shown.
pub struct Cut {
    half: usize,
    left_out: usize,
}

impl Cut {
    /// The rows that were kept, with the break between the two ends.
    pub fn marked(&self, rows: impl IntoIterator<Item = PlotRow>) -> Vec<PlotRow> {
        let mut rows = Vec::from_iter(rows);
        if let Some(after_break) = rows.get_mut(self.half) {
            after_break.left_out = self.left_out;
        }
        rows
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (half, all) = (self.half, grouped((2 * self.half + self.left_out) as u64));
        match self.left_out {
            0 => Ok(()),
            _ => write!(formatter, " The first {half} and the last {half} of {all} are shown."),
        }
    }
}

pub struct PlotColumn {
    pub axis: Axis,
    /// The value to judge against.
    pub rule: Option<f64>,
    /// The values that count as near enough to it.
    pub zone: Option<Span>,
}

impl PlotColumn {
    pub fn plain(axis: Axis) -> Self {
        Self { axis, rule: None, zone: None }
    }
}

pub struct RowPlot {
    pub columns: Vec<PlotColumn>,
    pub rows: Vec<PlotRow>,
}

const LEAST_COLUMN: f64 = 112.0;
const HEADING: f64 = 26.0;
const BREAK: f64 = 30.0;
const GAP: f64 = 14.0;

impl RowPlot {
    /// More rows than this make a chart too tall to read at a glance.
    pub const MOST: usize = 48;

    /// Keeps both ends of a sorted list that is too long.
    pub fn keep_ends<T>(items: &mut Vec<T>) -> Cut {
        Self::keep_ends_of(Self::MOST, items)
    }

    pub fn keep_ends_of<T>(most: usize, items: &mut Vec<T>) -> Cut {
        let half = most / 2;
        let left_out = items.len().saturating_sub(2 * half);
        if left_out > 0 {
            items.drain(half..half + left_out);
        }
        Cut { half, left_out }
    }

    fn pitch(&self) -> f64 {
        match self.rows.len() {
            ..=4 => 42.0,
            5..=14 => 32.0,
            15..=26 => 24.0,
            _ => 19.0,
        }
    }

    /// Draws the names, and returns the middle of each row and the bottom of the last.
    fn draw_names(
        &self,
        picture: &mut Picture,
        span: Span,
        room: f64,
        top: f64,
    ) -> (Vec<f64>, f64) {
        let (pitch, mut y) = (self.pitch(), top);
        let font = if pitch < 24.0 { Font::SMALL } else { Font::BODY };
        let mut middles = Vec::new();
        for (place, row) in self.rows.iter().enumerate() {
            y += if row.left_out > 0 { BREAK } else { 0.0 };
            if let Some((text, color)) = &row.heading {
                let text = Font::STRONG.fit(text, room);
                picture.label(Label::new(text, (span.0, y + HEADING - 11.0), Font::STRONG, *color));
                y += HEADING;
            }
            let fits = font.width(&row.label) <= room;
            let font = if fits { font } else { Font::SMALL };
            let lines = font.wrap(&row.label, room, if pitch < 24.0 { 1 } else { 2 });
            let extra = lines.len().saturating_sub(1) as f64 * font.line_height();
            let height = pitch.max(extra + 18.0);
            if place % 2 == 0 && self.rows.len() > 4 {
                picture.rect(
                    Rect::new((span.0 - 6.0, span.1 + 6.0), (y, y + height)),
                    palette::STRIPE,
                );
            }
            middles.push(y + height / 2.0);
            let first = (span.0, y + (height - extra) / 2.0);
            picture.lines(lines, Label::new("", first, font, palette::INK));
            y += height;
        }
        (middles, y)
    }

    /// Drawn last, so that it cuts through the columns' lines.
    fn draw_breaks(&self, picture: &mut Picture, (left, right): Span, middles: &[f64]) {
        for (row, pair) in self.rows.iter().skip(1).zip(middles.windows(2)) {
            if row.left_out > 0 {
                let y = pair[0] + self.pitch() / 2.0 + BREAK / 2.0;
                let edges = (y - BREAK / 2.0 + 5.0, y + BREAK / 2.0 - 5.0);
                picture.rect(Rect::new((left - 6.0, right + 6.0), edges), palette::PAPER);
                for edge in [edges.0, edges.1] {
                    picture.dashed_rule((left, edge), (right, edge), palette::AXIS);
                }
                let text = format!("{} more left out", grouped(row.left_out as u64));
                let label =
                    Label::new(text, ((left + right) / 2.0, y), Font::SMALL, palette::MUTED);
                picture.label(label.aligned(Align::Center));
            }
        }
    }

    fn draw_column(
        &self,
        picture: &mut Picture,
        index: usize,
        span: Span,
        (top, bottom): Span,
        middles: &[f64],
    ) {
        let PlotColumn { axis, rule, zone } = &self.columns[index];
        let cells = || self.rows.iter().filter_map(|row| row.cells.get(index));
        let font = if self.columns.len() > 1 { Font::SMALL } else { Font::STRONG };
        let details = Font::SMALL.widest(cells().map(|cell| &cell.detail));
        let has_details = details > 0.0 && span.1 - span.0 > 3.2 * details;
        let figures_end = if has_details { span.1 - details - 10.0 } else { span.1 };
        let scale = (span.0, figures_end - font.widest(cells().map(|cell| &cell.figure)) - 12.0);
        let x = |value| axis.place(value, scale);

        if let Some((low, high)) = zone {
            picture.rect(Rect::new((x(*low), x(*high)), (top, bottom)), palette::FAIR_ZONE);
        }
        for (value, _) in axis.level_ticks(scale.1 - scale.0) {
            // Among several columns the figures stand where grid lines would run.
            let from = if self.columns.len() > 1 && value != 0.0 { bottom } else { top };
            picture.rule((x(value), from), (x(value), bottom + 4.0), palette::GRID);
        }
        axis.label_level_ticks(picture, scale, (span.0 - 12.0, span.1), bottom + 13.0);
        let reach = (self.pitch() * 0.3).round();
        for (cell, &y) in cells().zip(middles) {
            cell.marks.iter().for_each(|mark| mark.draw(picture, x, y, reach));
            let figure = Label::new(&cell.figure, (figures_end, y), font, palette::INK);
            picture.label(match cell.marks[..] {
                // At a column's far edge, a figure would seem to belong to the next one's bar.
                [Mark::Bar((_, end), _)] => Label { at: (x(end) + 5.0, y), ..figure },
                _ => figure.aligned(Align::Right),
            });
            if has_details {
                let detail = Label::new(&cell.detail, (span.1, y), Font::SMALL, palette::MUTED);
                picture.label(detail.aligned(Align::Right));
            }
        }
        if let Some(value) = rule {
            picture.dashed_rule((x(*value), top), (x(*value), bottom), palette::INK);
        }
    }
}

impl Mark {
    /// `reach` is half the thickness of a bar.
    fn draw(&self, picture: &mut Picture, x: impl Fn(f64) -> f64, y: f64, reach: f64) {
        match *self {
            Self::Bar((from, to), color) => {
                picture.rect(Rect::new((x(from), x(to)), (y - reach, y + reach)), color);
            }
            Self::Whisker((from, to), color) => {
                picture.rect(Rect::new((x(from), x(to)), (y - 0.75, y + 0.75)), color);
                for end in [x(from), x(to)] {
                    picture.rule((end, y - reach / 2.0), (end, y + reach / 2.0), color);
                }
            }
            Self::Dot(value, color) => picture.dot((x(value), y), 4.5, color),
            Self::Ring(value, color) => {
                picture.dot((x(value), y), 4.5, color);
                picture.dot((x(value), y), 2.75, palette::PAPER);
            }
        }
    }
}

impl Plot for RowPlot {
    fn draw(&self, picture: &mut Picture, (left, right): Span, mut top: f64) -> f64 {
        let headings =
            self.rows.iter().filter_map(|row| row.heading.as_ref().map(|(text, _)| text));
        let widest = Font::BODY.widest(self.rows.iter().map(|row| &row.label));
        let most = (right - left) * if self.columns.len() > 2 { 0.26 } else { 0.36 };
        let room = widest.max(Font::STRONG.widest(headings)).min(most).ceil();
        let start = left + room + GAP;

        // Columns that don't fit side by side go on in another block below.
        let fitting = (((right - start + GAP) / (LEAST_COLUMN + GAP)) as usize).max(1);
        let blocks = self.columns.len().div_ceil(fitting).max(1);
        let abreast = self.columns.len().div_ceil(blocks).max(1);
        let pitch = (right - start + GAP) / abreast as f64;
        let span = |index: usize| {
            let x = start + (index % abreast) as f64 * pitch;
            (x, x + pitch - GAP)
        };
        for first in (0..self.columns.len()).step_by(abreast) {
            let block = first..self.columns.len().min(first + abreast);
            let titles = block.clone().map(|index| {
                let title = &self.columns[index].axis.title;
                picture.paragraph(title, (Font::SMALL, palette::INK), span(index), top, 3)
            });
            let rows_top = titles.fold(top, f64::max) + 4.0;
            let (middles, bottom) = self.draw_names(picture, (left, right), room, rows_top);
            for index in block {
                self.draw_column(picture, index, span(index), (rows_top, bottom), &middles);
            }
            self.draw_breaks(picture, (left, right), &middles);
            top = bottom + 34.0;
        }
        top - 14.0
    }
}
