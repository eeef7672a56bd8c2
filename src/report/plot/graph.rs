//! A plot with two axes, on which layers are drawn.

use super::layer::GraphArea;
use super::{Axis, Layer, Plot, Span, TickStyle};
use crate::report::canvas::{Align, Font, Label, Picture, Rect, palette};

pub struct Graph {
    pub x: Axis,
    pub y: Axis,
    /// Of the area inside the axes.
    pub height: f64,
    pub layers: Vec<Layer>,
    pub has_grid: bool,
    /// Whether a unit must be as long on one axis as on the other, as on a map.
    pub is_to_scale: bool,
}

const MAP_GUTTER: f64 = 48.0;

impl Graph {
    pub fn new(x: Axis, y: Axis, height: f64, layers: Vec<Layer>) -> Self {
        Self { x, y, height, layers, has_grid: true, is_to_scale: false }
    }

    fn axes(&self, width: f64, height: f64) -> [Axis; 2] {
        let axes = [(self.x.clone(), width - MAP_GUTTER), (self.y.clone(), height)];
        let per_unit = |(axis, length): &(Axis, f64)| (axis.high - axis.low) / length;
        let coarsest = per_unit(&axes[0]).max(per_unit(&axes[1]));
        axes.map(|laid| {
            let share = (coarsest / per_unit(&laid) - 1.0) / 2.0;
            if self.is_to_scale { laid.0.padded(share) } else { laid.0 }
        })
    }
}

impl Plot for Graph {
    fn draw(&self, picture: &mut Picture, (left, right): Span, top: f64) -> f64 {
        let is_listed = matches!(self.y.unit, TickStyle::Names(_));
        let height = if is_listed { self.height } else { self.height.min(0.75 * (right - left)) };
        let [x, y] = self.axes(right - left, height);

        // The upright axis has its title above it, where it reads without turning the head.
        let mut top =
            picture.paragraph(&y.title, (Font::SMALL, palette::INK), (left, right), top, 2);
        let has_markers = self.layers.iter().any(|layer| matches!(layer, Layer::Marker { .. }));
        top += if has_markers { 24.0 } else { 10.0 };

        let mut ticks = y.upright_ticks(height);
        ticks.iter_mut().for_each(|(_, text)| *text = Font::SMALL.fit(text, 0.33 * (right - left)));
        let widest = Font::SMALL.widest(ticks.iter().map(|(_, text)| text));
        let gutter = if self.is_to_scale { MAP_GUTTER } else { (widest + 8.0).max(32.0).ceil() };
        let area = Rect::new((left + gutter, right), (top, top + height));
        let mut stage = GraphArea::new(picture, area, &x, &y);

        let (behind, before): (Vec<_>, Vec<_>) = self.layers.iter().partition(|l| l.is_backdrop());
        behind.iter().for_each(|layer| stage.draw(layer));
        for (value, text) in ticks {
            let at = stage.place((x.low, value)).1;
            if self.has_grid {
                stage.picture.rule((area.left, at), (area.right, at), palette::GRID);
            }
            let color = if is_listed { palette::INK } else { palette::MUTED };
            let label = Label::new(text, (area.left - 7.0, at), Font::SMALL, color);
            stage.picture.label(label.aligned(Align::Right));
        }
        if self.has_grid {
            stage.picture.rule((area.left, area.bottom), (area.right, area.bottom), palette::AXIS);
        }
        before.iter().for_each(|layer| stage.draw(layer));
        stage.write_notes(&self.layers);
        draw_level_axis(picture, &x, area, (left, right))
    }
}

/// Draws the ticks and the title under `area`, and returns their bottom.
fn draw_level_axis(picture: &mut Picture, axis: &Axis, area: Rect, limits: Span) -> f64 {
    let span = (area.left, area.right);
    let mut bottom = area.bottom + 22.0;
    let mut key: &[String] = &[];
    match &axis.unit {
        TickStyle::Names(names) => match wrapped_names(names, area.width()) {
            Some(wrapped) => {
                let rows = wrapped.iter().map(Vec::len).max().unwrap_or(1).max(1);
                bottom += (rows - 1) as f64 * Font::SMALL.line_height();
                for (place, lines) in wrapped.into_iter().enumerate() {
                    let at = (axis.place(place as f64, span), area.bottom + 14.0);
                    let first = Label::new("", at, Font::SMALL, palette::INK);
                    picture.lines(lines, first.aligned(Align::Center));
                }
            }
            None if names.iter().all(|name| name.len() <= 3) => {
                draw_ticks(picture, axis, area, limits)
            }
            None => {
                let numbers = Axis::over("", TickStyle::Whole, [axis.low + 1.0, axis.high + 1.0]);
                draw_ticks(picture, &numbers, area, limits);
                key = names;
            }
        },
        _ => draw_ticks(picture, axis, area, limits),
    }
    let lines = Font::SMALL.wrap(&axis.title, area.width(), 3);
    let first = Label::new("", ((span.0 + span.1) / 2.0, bottom + 10.0), Font::SMALL, palette::INK);
    bottom += lines.len() as f64 * Font::SMALL.line_height() + 2.0;
    picture.lines(lines, first.aligned(Align::Center));
    key.iter().zip(1..).fold(bottom, |y, (name, number)| {
        picture.paragraph(&format!("{number}: {name}"), (Font::SMALL, palette::MUTED), limits, y, 1)
    })
}

fn draw_ticks(picture: &mut Picture, axis: &Axis, area: Rect, (left, right): Span) {
    let span = (area.left, area.right);
    for (value, _) in axis.level_ticks(area.width()) {
        let x = axis.place(value, span);
        picture.rule((x, area.bottom), (x, area.bottom + 4.0), palette::AXIS);
    }
    axis.label_level_ticks(picture, span, (left, right + 10.0), area.bottom + 15.0);
}

/// Each name in the lines that fit under its column, unless one would need shortening.
fn wrapped_names(names: &[String], width: f64) -> Option<Vec<Vec<String>>> {
    let room = width / names.len() as f64 - 5.0;
    let wrap = |name: &String| {
        let mut words = name.split_inclusive([' ', '+', '-', '_']);
        let lines = Font::SMALL.wrap(name, room, 4);
        (lines.len() < 4 && words.all(|word| Font::SMALL.width(word) <= room)).then_some(lines)
    };
    names.iter().map(wrap).collect()
}
