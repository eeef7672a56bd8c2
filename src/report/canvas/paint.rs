//! Paints a picture's shapes on any plotters back end.

use plotters::coord::Shift;
use plotters::prelude::{
    Circle, Color as _, DrawingArea, DrawingAreaErrorKind, DrawingBackend, PathElement, Polygon,
    Rectangle,
};

use super::picture::Shape;
use super::{Picture, Point, palette};

/// plotters takes whole coordinates, so it is given this many to a unit of the picture.
pub const FINENESS: f64 = 4.0;

pub type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Who turns a wide line into an outline.
#[derive(Clone, Copy, PartialEq)]
pub enum Strokes {
    ByBackend,
    /// The bitmap back end leaves holes and spikes at sharp turns.
    BySegment,
}

pub fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}

impl Picture {
    pub(super) fn fine_size(&self) -> (u32, u32) {
        let (width, height) = fine((self.width.ceil(), self.height.ceil()));
        (width as u32, height as u32)
    }

    pub(super) fn paint_shapes<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        strokes: Strokes,
    ) -> Painted<B> {
        let path = |points: &[Point]| points.iter().copied().map(fine).collect::<Vec<_>>();
        area.fill(&palette::PAPER)?;
        for (shape, color) in &self.shapes {
            let fill = color.filled();
            let dot = |center, radius: f64| {
                area.draw(&Circle::new(fine(center), (radius * FINENESS) as u32, fill))
            };
            match shape {
                Shape::Rect(rect) => {
                    // Even coordinates are whole pixels of a PNG.
                    let corners = [(rect.left, rect.top), (rect.right, rect.bottom)]
                        .map(fine)
                        .map(|(x, y)| (x & !1, y & !1));
                    area.draw(&Rectangle::new(corners, fill))?;
                }
                Shape::Polygon(points) => area.draw(&Polygon::new(path(points), fill))?,
                Shape::Dot { center, radius } => dot(*center, *radius)?,
                Shape::Line { points, width } if strokes == Strokes::ByBackend => {
                    let stroke = color.stroke_width((width * FINENESS) as u32);
                    area.draw(&PathElement::new(path(points), stroke))?;
                }
                Shape::Line { points, width } => {
                    // plotters fills both edges of a polygon, which adds one fine unit.
                    let reach = (width - 1.0 / FINENESS) / 2.0;
                    for ends in points.windows(2).filter(|ends| ends[0] != ends[1]) {
                        area.draw(&Polygon::new(path(&outline(ends[0], ends[1], reach)), fill))?;
                    }
                    points.iter().try_for_each(|point| dot(*point, reach))?;
                }
            }
        }
        Ok(())
    }
}

/// The corners of a segment that spreads `reach` to each side.
fn outline((x1, y1): Point, (x2, y2): Point, reach: f64) -> [Point; 4] {
    let length = ((x2 - x1).powi(2) + (y2 - y1).powi(2)).sqrt();
    let (dx, dy) = ((y1 - y2) / length * reach, (x2 - x1) / length * reach);
    [(x1 + dx, y1 + dy), (x2 + dx, y2 + dy), (x2 - dx, y2 - dy), (x1 - dx, y1 - dy)]
}
