//! The embedded font: measuring text, and making it fit.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId};
use dejavu::sans_condensed;

/// Regular, then bold. The condensed cut is about as wide as Arial, which stands in for it in SVG.
static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [sans_condensed::regular(), sans_condensed::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid"))
});
const UNITS_AN_EM: f64 = 2048.0;
pub(super) const MISSING: GlyphId = GlyphId(0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 19.0, bold: true };
    pub const BODY: Self = Self { size: 13.0, bold: false };
    pub const STRONG: Self = Self { size: 13.0, bold: true };
    pub const SMALL: Self = Self { size: 11.5, bold: false };
    pub const NOTE: Self = Self { size: 11.5, bold: true };

    pub(super) fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.32).round()
    }

    /// Each glyph, with the offsets at which it starts and ends.
    pub(super) fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f64, f64)> {
        let (face, scale) = (self.face(), self.size / UNITS_AN_EM);
        let (mut pen, mut previous) = (0.0, MISSING);
        text.chars().map(move |character| {
            let glyph = face.glyph_id(character);
            let start = pen + f64::from(face.kern_unscaled(previous, glyph)) * scale;
            // Another font gives a missing glyph, most often a square CJK one. Leaving it a square
            // keeps the layout the same whatever is installed.
            let advance = match glyph {
                MISSING => self.size,
                _ => f64::from(face.h_advance_unscaled(glyph)) * scale,
            };
            (pen, previous) = (start + advance, glyph);
            (glyph, start, pen)
        })
    }

    pub fn width(self, text: &str) -> f64 {
        self.glyphs(text).last().map_or(0.0, |(_, _, end)| end)
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// The length in bytes of the longest start of `text` that is no wider than `width`.
    fn room_for(self, text: &str, width: f64) -> usize {
        let mut glyphs = text.char_indices().zip(self.glyphs(text));
        glyphs.find(|(_, (_, _, end))| *end > width).map_or(text.len(), |((at, _), _)| at)
    }

    /// Shortens from the middle, since names that start alike often differ at the end.
    pub fn fit(self, text: &str, width: f64) -> String {
        if self.room_for(text, width) == text.len() {
            return text.to_owned();
        }
        // The spare unit covers kerning, which differs once the parts are joined.
        let room = width - self.width("…") - 1.0;
        let head = &text[..self.room_for(text, room * 0.55)];
        let backwards: String = text.chars().rev().collect();
        let tail = &text[text.len() - self.room_for(&backwards, room - self.width(head) - 1.0)..];
        format!("{}…{}", head.trim_end(), tail.trim_start())
    }

    /// A width that takes no more lines than `width`, and leaves no stray word on the last.
    pub fn balanced_width(self, text: &str, width: f64) -> f64 {
        const MOST: usize = 4;
        let lines = self.wrap(text, width, MOST);
        let has_stray =
            matches!(&lines[..], [_, last] | [_, _, last] if self.width(last) < width / 4.0);
        let keeps_count = |narrower: &f64| self.wrap(text, *narrower, MOST).len() == lines.len();
        [0.7, 0.8, 0.9]
            .map(|share| share * width)
            .into_iter()
            .find(keeps_count)
            .filter(|_| has_stray)
            .unwrap_or(width)
    }

    /// Breaks text into at most `most` lines, and shortens the last if more would be needed.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let room = self.room_for(rest, width);
            if room == rest.len() || room == 0 || lines.len() + 1 >= most {
                lines.push(self.fit(rest, width));
                break;
            }
            let (start, after) = rest.split_at(room);
            let space = if after.starts_with(' ') { Some(room) } else { start.rfind(' ') };
            let joint = || start.rfind(['.', '+', '_', '-']).map(|at| at + 1);
            let (line, next) = rest.split_at(space.or_else(joint).unwrap_or(room));
            lines.push(line.trim_end().to_owned());
            rest = next.trim_start();
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "The Most Honourable Captain of the Northern Watchtower-12";

    #[test]
    fn shortened_text_fits_and_keeps_both_ends() {
        assert_eq!(Font::BODY.fit("titan", 100.0), "titan");
        for width in (60..300).step_by(7).map(f64::from) {
            let short = Font::BODY.fit(LONG, width);
            assert!(Font::BODY.width(&short) <= width, "{short} is wider than {width}");
            assert!(short.starts_with("Th") && short.ends_with("12"), "{short}");
        }
    }

    #[test]
    fn lines_break_at_spaces_then_at_joints_then_anywhere() {
        let wrap = |text, like| Font::BODY.wrap(text, Font::BODY.width(like), 9);
        assert_eq!(wrap("one two three", "one two"), ["one two", "three"]);
        assert_eq!(wrap("powers.drain.range", "powers.drain.r"), ["powers.drain.", "range"]);
        assert_eq!(wrap("жжжжж", "жжж"), ["жжж", "жж"]);
        assert_eq!(Font::BODY.wrap(LONG, 90.0, 2).len(), 2);
        assert_eq!(Font::BODY.wrap(LONG, 0.0, 99), ["…"]);
    }
}
