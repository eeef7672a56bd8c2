//! Small plots side by side, as many to a row as the width allows.

use super::{Plot, Span};
use crate::report::canvas::{Color, Font, Picture, palette};

pub struct Panel {
    pub heading: String,
    pub color: Color,
    pub detail: String,
    pub plot: Box<dyn Plot>,
}

pub struct Panels {
    pub panels: Vec<Panel>,
    pub least_width: f64,
}

const GAP: f64 = 28.0;

impl Plot for Panels {
    fn draw(&self, picture: &mut Picture, (left, right): Span, top: f64) -> f64 {
        let fitting = (((right - left + GAP) / (self.least_width + GAP)) as usize).max(1);
        // Four panels look better as two and two than as three and one.
        let rows = self.panels.len().div_ceil(fitting).max(1);
        let columns = self.panels.len().div_ceil(rows).max(1);
        let pitch = (right - left + GAP) / columns as f64;
        let spans =
            (0..columns).map(|column| left + column as f64 * pitch).map(|x| (x, x + pitch - GAP));
        let mut bottom = top - 14.0;
        for row in self.panels.chunks(columns) {
            let top = bottom + 14.0;
            let laid = || row.iter().zip(spans.clone());
            let mut headings_end = top;
            for (panel, span) in laid() {
                let y =
                    picture.paragraph(&panel.heading, (Font::STRONG, panel.color), span, top, 2);
                let y = picture.paragraph(&panel.detail, (Font::SMALL, palette::MUTED), span, y, 2);
                headings_end = headings_end.max(y + 4.0);
            }
            for (panel, span) in laid() {
                bottom = bottom.max(panel.plot.draw(picture, span, headings_end));
            }
        }
        bottom
    }
}
