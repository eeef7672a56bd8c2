//! What can be drawn on a graph, in the units of its axes.

use super::{Axis, Span, TickStyle};
use crate::report::canvas::{Align, Color, Font, Label, Picture, Point, Rect, palette};
use crate::words::exact;

/// How far from its point a note stands, if it can.
const NEAR: f64 = 14.0;

/// A bar of a histogram or a cell of a heat map.
pub struct Block {
    pub x: Span,
    pub y: Span,
    pub color: Color,
    /// Written inside, if it fits.
    pub text: String,
}

pub enum Layer {
    /// Shades the whole height between two x, behind the grid.
    Zone(Span, Color),
    /// Shades the whole width between two y, behind the grid.
    Belt(Span, Color),
    /// The area between a low and a high y at each x.
    Band(Vec<(f64, Span)>, Color),
    Line {
        points: Vec<Point>,
        width: f64,
        color: Color,
    },
    Dots {
        points: Vec<Point>,
        radius: f64,
        color: Color,
    },
    Ring(Point, Color),
    Bars(Vec<Block>),
    Cells(Vec<Block>),
    /// A dashed line across, at a y.
    Level(f64),
    /// A dashed line upward at an x, named above the graph.
    Marker {
        x: f64,
        text: String,
        color: Color,
    },
    /// Text beside a point, wherever there is room.
    Note {
        at: Point,
        text: String,
        color: Color,
    },
}

impl Layer {
    pub fn line(points: Vec<Point>, color: Color) -> Self {
        Self::Line { points, width: 2.5, color }
    }

    /// Marks the value that the scenario itself has.
    pub fn file_value(x: f64) -> Self {
        Self::Marker { x, text: format!("in the file: {}", exact(x)), color: palette::MUTED }
    }

    pub(super) fn is_backdrop(&self) -> bool {
        matches!(self, Self::Zone(..) | Self::Belt(..))
    }
}

/// The area of a graph while its layers are drawn.
pub(super) struct GraphArea<'a> {
    pub picture: &'a mut Picture,
    area: Rect,
    x: &'a Axis,
    y: &'a Axis,
    /// Points along every line so far, which notes keep away from.
    inked: Vec<Point>,
    rings: Vec<Point>,
}

impl<'a> GraphArea<'a> {
    pub fn new(picture: &'a mut Picture, area: Rect, x: &'a Axis, y: &'a Axis) -> Self {
        Self { picture, area, x, y, inked: Vec::new(), rings: Vec::new() }
    }

    pub fn place(&self, (x, y): Point) -> Point {
        let Rect { left, top, right, bottom } = self.area;
        // A list of names reads from the top.
        let upright =
            if matches!(self.y.unit, TickStyle::Names(_)) { (top, bottom) } else { (bottom, top) };
        (self.x.place(x, (left, right)), self.y.place(y, upright))
    }

    fn rect(&self, x: Span, y: Span) -> Rect {
        let (from, to) = (self.place((x.0, y.0)), self.place((x.1, y.1)));
        Rect::new((from.0, to.0), (from.1, to.1))
    }

    pub fn draw(&mut self, layer: &Layer) {
        let (across, upward) = ((self.x.low, self.x.high), (self.y.low, self.y.high));
        match layer {
            Layer::Zone(x, color) => {
                let zone = self.rect(*x, upward);
                self.picture.rect(zone.grown((1.5 - zone.width() / 2.0).max(0.0), 0.0), *color);
            }
            Layer::Belt(y, color) => self.picture.rect(self.rect(across, *y), *color),
            Layer::Band(points, color) => {
                let lows = points.iter().map(|&(x, (low, _))| self.place((x, low)));
                let highs = points.iter().rev().map(|&(x, (_, high))| self.place((x, high)));
                self.picture.polygon(lows.chain(highs).collect(), *color);
            }
            Layer::Line { points, width, color } => {
                let points: Vec<_> = points.iter().map(|point| self.place(*point)).collect();
                self.remember(&points, 2.0);
                self.picture.line(points, *width, *color);
            }
            Layer::Dots { points, radius, color } => {
                for point in points {
                    self.inked.push(self.place(*point));
                    self.picture.dot(self.place(*point), *radius, *color);
                }
            }
            Layer::Ring(at, color) => {
                self.inked.push(self.place(*at));
                self.rings.push(self.place(*at));
                for (radius, color) in
                    [(6.5, palette::PAPER), (5.25, *color), (3.0, palette::PAPER)]
                {
                    self.picture.dot(self.place(*at), radius, color);
                }
            }
            Layer::Bars(bars) => {
                for bar in bars {
                    let rect = self.rect(bar.x, bar.y);
                    self.picture.rect(rect.grown(-(rect.width() * 0.08).min(4.0), 0.0), bar.color);
                }
            }
            Layer::Cells(cells) => self.draw_cells(cells),
            Layer::Level(y) => self.dashed((across.0, *y), (across.1, *y), palette::MUTED),
            Layer::Marker { x, color, .. } => self.dashed((*x, upward.0), (*x, upward.1), *color),
            Layer::Note { .. } => {}
        }
    }

    fn dashed(&mut self, from: Point, to: Point, color: Color) {
        let (from, to) = (self.place(from), self.place(to));
        // A note had better cover a guide than the data.
        self.remember(&[from, to], 8.0);
        self.picture.dashed_rule(from, to, color);
    }

    fn remember(&mut self, line: &[Point], spacing: f64) {
        for ends in line.windows(2) {
            let (dx, dy) = (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1);
            let steps = (dx.abs().max(dy.abs()) / spacing).ceil().max(1.0);
            let shares = (0..=steps as u32).map(|step| f64::from(step) / steps);
            self.inked.extend(shares.map(|share| (ends[0].0 + dx * share, ends[0].1 + dy * share)));
        }
    }

    fn draw_cells(&mut self, cells: &[Block]) {
        let rects: Vec<_> = cells.iter().map(|cell| self.rect(cell.x, cell.y)).collect();
        let least = |side: fn(Rect) -> f64| rects.iter().map(|r| side(*r)).fold(f64::MAX, f64::min);
        let (width, height) = (least(Rect::width), least(Rect::height));
        // Large cells get a gap. Small ones overlap, or SVG viewers would show seams.
        let growth = if width.min(height) >= 13.0 { -0.5 } else { 0.25 };
        let has_text =
            height >= 16.0 && Font::SMALL.widest(cells.iter().map(|c| &c.text)) + 5.0 <= width;
        for (cell, rect) in cells.iter().zip(rects) {
            self.picture.rect(rect.grown(growth, growth), cell.color);
            if has_text {
                let middle = ((rect.left + rect.right) / 2.0, (rect.top + rect.bottom) / 2.0);
                let label =
                    Label::new(&cell.text, middle, Font::SMALL, palette::readable_on(cell.color));
                self.picture.label(label.aligned(Align::Center));
            }
        }
    }

    /// Names the markers and writes the notes, in order, leaving out any that find no room.
    pub fn write_notes(&mut self, layers: &[Layer]) {
        for layer in layers {
            match layer {
                Layer::Marker { x, text, color } => {
                    let at = (self.place((*x, self.y.low)).0, self.area.top - 10.0);
                    let label = self.note(text, at, *color);
                    let nudged = [Align::Center, Align::Left, Align::Right]
                        .map(|side| label.clone().aligned(side))
                        .map(|label| label.kept_within((self.area.left, self.area.right)));
                    if let Some(label) =
                        nudged.into_iter().find(|l| self.picture.has_room_for(l.bounds()))
                    {
                        self.picture.label(label);
                    }
                }
                Layer::Note { at, text, color } => self.write_beside(self.place(*at), text, *color),
                _ => {}
            }
        }
    }

    fn note(&self, text: &str, at: Point, color: Color) -> Label {
        Label::new(Font::NOTE.fit(text, self.area.width() * 0.45), at, Font::NOTE, color)
    }

    /// Takes the nearest place that covers no line, or failing that the one that covers least.
    fn write_beside(&mut self, (x, y): Point, text: &str, color: Color) {
        use Align::{Center, Left, Right};
        let note = self.note(text, (x, y), color);
        let sides =
            [(0.0, -NEAR, Center), (0.0, NEAR, Center), (NEAR, 0.0, Left), (-NEAR, 0.0, Right)];
        let corners = [NEAR, 28.0, 44.0, 62.0].into_iter().flat_map(|far| {
            let side = 7.0 + far / 6.0;
            [
                (side, -far, Left),
                (-side, -far, Right),
                (side, far, Left),
                (-side, far, Right),
                (0.0, -far, Center),
            ]
        });
        let ink_under = |label: &Label| {
            let bounds = label.bounds().grown(3.0, 3.0);
            self.inked.iter().filter(|point| bounds.holds(**point)).count()
        };
        let has_room = |label: &Label| {
            let pointer =
                pointer((x, y), label).map(|[from, to]| Rect::new((from.0, to.0), (from.1, to.1)));
            let mut parts = pointer.into_iter().chain([label.bounds()]);
            parts.all(|part| self.area.encloses(part) && self.picture.has_room_for(part))
        };
        let strays = |label: &Label| is_nearer_another(label, (x, y), &self.rings);
        let best = (sides.into_iter().chain(corners))
            .map(|(dx, dy, align)| Label { at: (x + dx, y + dy), align, ..note.clone() })
            .filter(|label| has_room(label) && (!strays(label) || pointer((x, y), label).is_some()))
            .min_by_key(|label| {
                let rise = (label.at.1 - y).abs().max(NEAR).round() as usize;
                (strays(label), 20 * ink_under(label) + rise)
            });
        let Some(label) = best else { return };
        if ink_under(&label) > 0 {
            self.picture.rect(label.bounds().grown(2.0, 2.0), palette::faded(palette::PAPER, 0.85));
        }
        if let Some(pointer) = pointer((x, y), &label) {
            self.remember(&pointer, 2.0);
            self.picture.line(pointer.into(), 1.0, color);
        }
        self.picture.label(label);
    }
}

/// The line from a point to its note, unless they are too near to need one.
fn pointer((x, y): Point, note: &Label) -> Option<[Point; 2]> {
    let (dx, rise) = (note.at.0 - x, note.at.1 - y);
    let along = |distance: f64| (x + dx * distance / rise.abs(), y + distance.copysign(rise));
    (rise.abs() > NEAR + 1.0).then(|| [along(8.0), along(rise.abs() - 8.0)])
}

/// Whether a note stands nearer to another ring than to its own point, and so seems that ring's.
fn is_nearer_another(note: &Label, own: Point, rings: &[Point]) -> bool {
    let Rect { left, top, right, bottom } = note.bounds();
    // A note reads along its middle line.
    let distance = |(x, y): Point| (x - x.clamp(left, right)).hypot(y - (top + bottom) / 2.0);
    rings.iter().any(|&ring| distance(ring) < distance(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_level_with_another_ring_or_beyond_it_misleads() {
        let (own, other) = ((200.0, 100.0), (197.0, 86.0));
        let misleads = |at| {
            let note = Label::new("141 scores 48.7%", at, Font::NOTE, palette::INK);
            is_nearer_another(&note.aligned(Align::Right), own, &[other, own])
        };
        let places = [(190.0, 86.0), (186.0, 100.0), (190.0, 72.0)];
        assert_eq!(places.map(misleads), [true, false, true]);
    }
}
