//! What every chart has around its plots: a finding, a subtitle, a legend and its source.

use super::{Plot, Span, title};
use crate::report::canvas::{Color, Font, Label, Picture, Rect, palette};

/// How a legend shows a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    Fill,
    Line,
    Dot,
    Ring,
}

pub struct Chart {
    /// The stem of its file.
    pub name: &'static str,
    pub title: String,
    subtitle: String,
    legend: Vec<(Swatch, Color, String)>,
    plots: Vec<Box<dyn Plot>>,
}

impl Chart {
    pub const WIDE: f64 = 800.0;
    /// For the page on a phone.
    pub const NARROW: f64 = 400.0;

    pub fn new(name: &'static str, title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        let (title, subtitle) = (title.into().replace('`', ""), subtitle.into());
        Self { name, title, subtitle, legend: Vec::new(), plots: Vec::new() }
    }

    /// Adds a legend entry.
    pub fn key(mut self, swatch: Swatch, color: Color, text: impl Into<String>) -> Self {
        self.legend.push((swatch, color, text.into()));
        self
    }

    pub fn key_if(self, is_shown: bool, swatch: Swatch, color: Color, text: &str) -> Self {
        if is_shown { self.key(swatch, color, text) } else { self }
    }

    /// Adds a plot below the others.
    pub fn with(mut self, plot: impl Plot + 'static) -> Self {
        self.plots.push(Box::new(plot));
        self
    }

    /// `source` says which battles these are.
    pub fn lay_out(&self, source: &str, width: f64) -> Picture {
        let mut picture = Picture::new(width);
        let (margin, size) =
            if width < Self::WIDE { (14.0, 16.5) } else { (28.0, Font::TITLE.size) };
        let span = (margin, width - margin);
        let (title, font, rest) =
            title::fitted(&self.title, Font { size, ..Font::TITLE }, span.1 - span.0);
        let title_span = (margin, margin + font.balanced_width(&title, span.1 - span.0));
        let mut y =
            picture.paragraph(&title, (font, palette::INK), title_span, margin - 4.0, 2) + 4.0;
        y = picture.paragraph(&rest, (Font::BODY, palette::INK), span, y, 8);
        y = picture.paragraph(&self.subtitle, (Font::BODY, palette::MUTED), span, y, 8);
        y = self.draw_legend(&mut picture, span, y);
        for plot in &self.plots {
            y = plot.draw(&mut picture, span, y + 16.0);
        }
        picture.rule((span.0, y + 14.0), (span.1, y + 14.0), palette::GRID);
        y = picture.paragraph(source, (Font::SMALL, palette::MUTED), span, y + 22.0, 12);
        picture.height = (y + 14.0).ceil();
        picture
    }

    fn draw_legend(&self, picture: &mut Picture, (left, right): Span, top: f64) -> f64 {
        let (mut x, mut y) = (left, top + 19.0);
        for (swatch, color, text) in &self.legend {
            let text = Font::BODY.fit(text, right - left - 20.0);
            let width = 20.0 + Font::BODY.width(&text);
            if x > left && x + width > right {
                (x, y) = (left, y + 19.0);
            }
            match swatch {
                Swatch::Fill => picture.rect(Rect::new((x, x + 14.0), (y - 6.0, y + 6.0)), *color),
                Swatch::Line => picture.line(vec![(x + 1.0, y), (x + 13.0, y)], 2.5, *color),
                Swatch::Dot | Swatch::Ring => picture.dot((x + 7.0, y), 4.5, *color),
            }
            if *swatch == Swatch::Ring {
                picture.dot((x + 7.0, y), 2.75, palette::PAPER);
            }
            picture.label(Label::new(text, (x + 20.0, y), Font::BODY, palette::INK));
            x += width + 18.0;
        }
        if self.legend.is_empty() { top } else { y + 7.0 }
    }
}
