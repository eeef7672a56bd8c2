//! A picture as SVG. Its text stays text, so a viewer's own fonts cover every script.

use plotters::prelude::{FontDesc, FontFamily, FontStyle, IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::paint::{FINENESS, Painted, Strokes, fine};
use super::{Align, Picture};
use crate::words::escaped;

const FAMILIES: &str = "'DejaVu Sans Condensed', Arial, Helvetica, sans-serif";
/// plotters divides a font's size by this.
const SIZE_FACTOR: f64 = 1.24;

impl Picture {
    pub fn to_svg(&self, title: &str) -> String {
        let mut painted = String::new();
        self.paint_svg(&mut painted).expect("painting into memory cannot fail");
        // plotters' opening tag would show the picture at its fine size, and has no title.
        let content = painted.split_once('\n').map_or("", |(_, content)| content);
        let (width, height) = self.fine_size();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"{FAMILIES}\" stroke-linejoin=\"round\" \
             stroke-linecap=\"round\" role=\"img\" aria-label=\"{}\">\n{}",
            self.width.ceil(),
            self.height.ceil(),
            escaped(title),
            content.replace(" opacity=\"1\"", "").replace(" stroke=\"none\"", ""),
        )
    }

    fn paint_svg<'a>(&self, painted: &'a mut String) -> Painted<SVGBackend<'a>> {
        let area = SVGBackend::with_string(painted, self.fine_size()).into_drawing_area();
        self.paint_shapes(&area, Strokes::ByBackend)?;
        for (label, _) in &self.labels {
            let weight = if label.font.bold { FontStyle::Bold } else { FontStyle::Normal };
            let size = label.font.size * FINENESS * SIZE_FACTOR;
            let anchor = match label.align {
                Align::Left => HPos::Left,
                Align::Center => HPos::Center,
                Align::Right => HPos::Right,
            };
            let font = FontDesc::new(FontFamily::Name("inherit"), size, weight);
            let style = font.color(&label.color).pos(Pos::new(anchor, VPos::Center));
            // The back end centres on a small letter, not a capital.
            let middle = label.baseline() - 0.27 * label.font.size;
            area.draw_text(&label.text, &style, fine((label.at.0, middle)))?;
        }
        area.present()
    }
}
