//! A picture: shapes in painting order, with labels over them. Units are CSS pixels, y downward.

use super::{Color, Font};

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// From two x and two y, each pair in either order.
    pub fn new((x1, x2): (f64, f64), (y1, y2): (f64, f64)) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn grown(self, x: f64, y: f64) -> Self {
        Self::new((self.left - x, self.right + x), (self.top - y, self.bottom + y))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn holds(self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.holds((other.left, other.top)) && self.holds((other.right, other.bottom))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Rect(Rect),
    Polygon(Vec<Point>),
    Line { points: Vec<Point>, width: f64 },
    Dot { center: Point, radius: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// One line of text.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    /// The y is the middle of a capital letter.
    pub at: Point,
    pub align: Align,
    pub font: Font,
    pub color: Color,
}

impl Label {
    pub fn new(text: impl Into<String>, at: Point, font: Font, color: Color) -> Self {
        Self { text: text.into(), at, align: Align::Left, font, color }
    }

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Slid sideways, if need be, to lie between two x.
    pub fn kept_within(mut self, (left, right): (f64, f64)) -> Self {
        let bounds = self.bounds();
        self.at.0 += (left - bounds.left).max(0.0) - (bounds.right - right).max(0.0);
        self
    }

    pub fn bounds(&self) -> Rect {
        let (width, (x, y)) = (self.font.width(&self.text), self.at);
        let left = match self.align {
            Align::Left => x,
            Align::Center => x - width / 2.0,
            Align::Right => x - width,
        };
        Rect::new((left, left + width), (y - 0.45 * self.font.size, y + 0.55 * self.font.size))
    }

    pub(super) fn baseline(&self) -> f64 {
        self.at.1 + 0.36 * self.font.size
    }
}

#[derive(Debug, Default)]
pub struct Picture {
    pub width: f64,
    pub height: f64,
    pub(super) shapes: Vec<(Shape, Color)>,
    pub(super) labels: Vec<(Label, Rect)>,
}

impl Picture {
    pub fn new(width: f64) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.shapes.push((Shape::Rect(rect), color));
    }

    pub fn polygon(&mut self, points: Vec<Point>, color: Color) {
        self.shapes.push((Shape::Polygon(points), color));
    }

    pub fn line(&mut self, points: Vec<Point>, width: f64, color: Color) {
        self.shapes.push((Shape::Line { points, width }, color));
    }

    pub fn dot(&mut self, center: Point, radius: f64, color: Color) {
        self.shapes.push((Shape::Dot { center, radius }, color));
    }

    /// A thin level or upright line. As a rectangle it lands on whole pixels and stays sharp.
    pub fn rule(&mut self, (x1, y1): Point, (x2, y2): Point, color: Color) {
        let rect = Rect::new((x1, x2), (y1, y2));
        let is_level = rect.width() > rect.height();
        self.rect(if is_level { rect.grown(0.0, 0.5) } else { rect.grown(0.5, 0.0) }, color);
    }

    pub fn dashed_rule(&mut self, from: Point, to: Point, color: Color) {
        let dashes = (((to.0 - from.0).abs() + (to.1 - from.1).abs()) / 7.0).ceil();
        let at = |dash: f64| {
            (from.0 + (to.0 - from.0) * dash / dashes, from.1 + (to.1 - from.1) * dash / dashes)
        };
        for dash in (0..dashes as u32).map(f64::from) {
            self.rule(at(dash), at(dash + 0.55), color);
        }
    }

    pub fn label(&mut self, label: Label) {
        if !label.text.is_empty() {
            let bounds = label.bounds();
            self.labels.push((label, bounds));
        }
    }

    /// Writes lines downward, the first in the place and style of `first`.
    pub fn lines(&mut self, lines: Vec<String>, first: Label) {
        for (row, text) in lines.into_iter().enumerate() {
            let at = (first.at.0, first.at.1 + row as f64 * first.font.line_height());
            self.label(Label { text, at, ..first.clone() });
        }
    }

    /// Writes up to `most` lines across `span` from `top` down, and returns their bottom.
    pub fn paragraph(
        &mut self,
        text: &str,
        (font, color): (Font, Color),
        (left, right): (f64, f64),
        top: f64,
        most: usize,
    ) -> f64 {
        let lines = font.wrap(text, right - left, most);
        let bottom = top + lines.len() as f64 * font.line_height();
        self.lines(lines, Label::new("", (left, top + font.line_height() / 2.0), font, color));
        bottom
    }

    /// Whether something would stand clear of every label.
    pub fn has_room_for(&self, bounds: Rect) -> bool {
        let bounds = bounds.grown(4.0, 1.0);
        self.labels.iter().all(|(_, other)| !bounds.overlaps(*other))
    }
}
