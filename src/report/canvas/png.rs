//! A picture as a PNG with two pixels to the unit, so that it stays sharp on dense screens.

use std::collections::{BTreeSet, HashMap};

use ab_glyph::{Font as _, GlyphId, OutlinedGlyph, point};
use plotters::prelude::{BitMapBackend, Color as _, DrawingBackend, IntoDrawingArea};

use super::font::MISSING;
use super::paint::{FINENESS, Strokes};
use super::system_fonts::SystemGlyph;
use super::{Font, Picture, palette};

const PIXELS_A_UNIT: f64 = FINENESS / 2.0;
const IN_MEMORY: &str = "painting into memory cannot fail";

pub struct Png {
    pub bytes: Vec<u8>,
    /// The characters that it shows wrongly, or as boxes.
    pub illegible: BTreeSet<char>,
}

impl Picture {
    pub fn to_png(&self) -> Png {
        // plotters does not smooth edges, so shapes are painted at twice the size and averaged.
        let (width, height) = self.fine_size();
        let mut pixels = vec![0; width as usize * height as usize * 3];
        let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        self.paint_shapes(&area, Strokes::BySegment).expect(IN_MEMORY);
        drop(area);
        halve(&mut pixels, width as usize * 3);
        let size = (width / 2, height / 2);
        let illegible = self.paint_labels(BitMapBackend::with_buffer(&mut pixels, size));
        Png { bytes: encode(&pixels, size).expect(IN_MEMORY), illegible }
    }

    /// plotters' own text drops each glyph's side bearing, which spaces letters unevenly.
    fn paint_labels(&self, mut backend: BitMapBackend) -> BTreeSet<char> {
        let borrowed = [false, true].map(|bold| SystemGlyph::find(self.to_borrow(bold), bold));
        let (mut stamps, mut illegible) = (HashMap::new(), BTreeSet::new());
        for (label, bounds) in &self.labels {
            let (font, baseline) = (label.font, (label.baseline() * PIXELS_A_UNIT).round() as i32);
            let glyphs = label.text.chars().zip(font.glyphs(&label.text));
            for (character, (glyph, offset, _)) in glyphs.filter(|(it, _)| !it.is_whitespace()) {
                let substitute = borrowed[usize::from(font.bold)].get(&character);
                if is_right_to_left(character) || (glyph == MISSING && substitute.is_none()) {
                    illegible.insert(character);
                }
                let half_pixels = ((bounds.left + offset) * PIXELS_A_UNIT * 2.0).round() as i32;
                let (left, is_shifted) = (half_pixels >> 1, half_pixels & 1 == 1);
                let key = (character, font.size.to_bits(), font.bold, is_shifted);
                let ink = stamps.entry(key).or_insert_with(|| {
                    outline(font, glyph, substitute, is_shifted).map_or(Vec::new(), stamp)
                });
                for &(x, y, coverage) in ink.iter() {
                    let color = palette::faded(label.color, coverage).to_backend_color();
                    backend.draw_pixel((left + x, baseline + y), color).expect(IN_MEMORY);
                }
            }
        }
        illegible
    }

    /// The characters that the embedded font of this weight lacks, and that another could show.
    fn to_borrow(&self, bold: bool) -> BTreeSet<char> {
        let labels = self.labels.iter().map(|(label, _)| label).filter(|it| it.font.bold == bold);
        let lacking = labels.flat_map(|label| {
            label.text.chars().filter(|&it| label.font.face().glyph_id(it) == MISSING)
        });
        lacking.filter(|&it| !it.is_whitespace() && !is_right_to_left(it) && !joins(it)).collect()
    }
}

fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}')
}

/// The letters of South and South-East Asia join and stack, so they are wrong drawn one by one.
fn joins(character: char) -> bool {
    matches!(character, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
}

fn outline(
    font: Font,
    glyph: GlyphId,
    substitute: Option<&SystemGlyph>,
    is_shifted: bool,
) -> Option<OutlinedGlyph> {
    let (face, em) = (font.face(), (font.size * PIXELS_A_UNIT) as f32);
    let left = if is_shifted { 0.5 } else { 0.0 };
    let height = em * face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
    match substitute {
        Some(substitute) => Some(substitute.placed(left, em)),
        None => face.outline_glyph(glyph.with_scale_and_position(height, point(left, 0.0))),
    }
}

/// The pixels that a glyph inks, from its origin, and how much of each.
fn stamp(outline: OutlinedGlyph) -> Vec<(i32, i32, f64)> {
    let (mut ink, corner) = (Vec::new(), outline.px_bounds().min);
    outline.draw(|x, y, coverage| {
        if coverage > 0.004 {
            let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
            ink.push((x, y, f64::from(coverage.min(1.0))));
        }
    });
    ink
}

/// Averages each square of four RGB pixels, in place.
fn halve(pixels: &mut Vec<u8>, stride: usize) {
    let rows = pixels.len() / stride / 2;
    let mut halved = vec![0; stride / 2];
    let mut previous = Vec::new();
    for row in 0..rows {
        let pair = &pixels[2 * row * stride..][..2 * stride];
        // Most rows of a chart repeat the one above.
        if pair != previous {
            pair.clone_into(&mut previous);
            let (upper, lower) = pair.split_at(stride);
            let squares = upper.as_chunks::<6>().0.iter().zip(lower.as_chunks::<6>().0);
            for (pixel, (a, b)) in halved.as_chunks_mut::<3>().0.iter_mut().zip(squares) {
                let mean = |k: usize| {
                    let sum = a[k] as u32 + a[k + 3] as u32 + b[k] as u32 + b[k + 3] as u32;
                    ((sum + 2) / 4) as u8
                };
                *pixel = [mean(0), mean(1), mean(2)];
            }
        }
        pixels[row * halved.len()..][..halved.len()].copy_from_slice(&halved);
    }
    pixels.truncate(rows * halved.len());
}

fn encode(pixels: &[u8], (width, height): (u32, u32)) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // Higher levels take several times as long, and save little.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_averages_each_square() {
        let grey = |levels: &[u8]| levels.iter().flat_map(|&level| [level; 3]).collect::<Vec<_>>();
        let mut pixels =
            grey(&[[0, 100, 9, 9], [100, 200, 9, 9], [1, 1, 255, 255], [1; 4]].concat());
        halve(&mut pixels, 12);
        assert_eq!(pixels, grey(&[100, 9, 1, 128]));
    }
}
