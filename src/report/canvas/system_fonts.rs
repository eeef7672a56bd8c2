//! Glyphs that the embedded font lacks, from the fonts that are installed.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, Outline, OutlinedGlyph, PxScaleFactor, point};
use fontdb::{Database, FaceInfo, Style, Weight};

use super::font::MISSING;

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The usual families of Linux, macOS and Windows. Each language draws Han characters its own way.
const JAPANESE: &[&str] = &["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo"];
const KOREAN: &[&str] = &["Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"];
const CHINESE: &[&str] =
    &["Noto Sans CJK SC", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei"];

/// A glyph from an installed font, in that font's units.
pub(super) struct SystemGlyph {
    outline: Outline,
    advance: f32,
    units_an_em: f32,
}

impl SystemGlyph {
    /// Each of `characters` that some font has. With none to find, no font is opened.
    pub fn find(mut characters: BTreeSet<char>, bold: bool) -> HashMap<char, Self> {
        let mut found = HashMap::new();
        if characters.is_empty() {
            return found;
        }
        for face in best_first(&characters, if bold { Weight::BOLD } else { Weight::NORMAL }) {
            INSTALLED.with_face_data(face.id, |bytes, index| {
                let Ok(font) = FontRef::try_from_slice_and_index(bytes, index) else { return };
                found.extend(characters.iter().filter_map(|&it| Some((it, Self::of(&font, it)?))));
            });
            characters.retain(|character| !found.contains_key(character));
            if characters.is_empty() {
                break;
            }
        }
        found
    }

    fn of(font: &FontRef, character: char) -> Option<Self> {
        let id = Some(font.glyph_id(character)).filter(|&id| id != MISSING)?;
        let (outline, units_an_em) = (font.outline(id)?, font.units_per_em()?);
        Some(Self { outline, advance: font.h_advance_unscaled(id), units_an_em })
    }

    /// Centred in the square that the layout keeps for it, which is `em` wide and starts at `left`.
    pub fn placed(&self, left: f32, em: f32) -> OutlinedGlyph {
        let scale = em / self.units_an_em.max(self.advance);
        let origin = point(left + (em - self.advance * scale) / 2.0, 0.0);
        let factor = PxScaleFactor { horizontal: scale, vertical: scale };
        OutlinedGlyph::new(
            MISSING.with_scale_and_position(em, origin),
            self.outline.clone(),
            factor,
        )
    }
}

fn best_first(characters: &BTreeSet<char>, weight: Weight) -> Vec<&'static FaceInfo> {
    let has = |letters| characters.range(letters).next().is_some();
    let families = match (has('ぁ'..='ヺ'), has('가'..='힣')) {
        (true, _) => [JAPANESE, CHINESE, KOREAN].concat(),
        (false, true) => [KOREAN, CHINESE, JAPANESE].concat(),
        (false, false) => [CHINESE, JAPANESE, KOREAN].concat(),
    };
    // This font of macOS has a box for every character.
    let is_real = |face: &&FaceInfo| !face.post_script_name.contains("LastResort");
    let mut faces: Vec<_> = INSTALLED.faces().filter(is_real).collect();
    faces.sort_by_cached_key(|face| {
        let is_its = |family: &&str| face.families.iter().any(|(name, _)| name == family);
        let rank = families.iter().position(is_its).unwrap_or(families.len());
        let name = face.post_script_name.clone();
        (rank, face.style != Style::Normal, face.weight.0.abs_diff(weight.0), name)
    });
    faces
}
