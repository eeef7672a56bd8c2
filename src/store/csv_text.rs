//! Keeps text from becoming a formula when a spreadsheet opens a CSV file: such a cell gets a
//! leading apostrophe, the spreadsheets' own mark for text. Parquet files hold the text as it is.

use std::borrow::Cow;

/// Looks past apostrophes too, so that [`restore`] can tell the added one from the user's.
pub fn looks_like_formula(text: &str) -> bool {
    let bare = text.trim_start_matches(['\'', ' ']);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number()
}

pub fn defuse(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn restore(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_marked_and_all_text_comes_back() {
        for (text, cell) in [
            ("titan", "titan"),
            ("-A1", "'-A1"),
            ("=1+1", "'=1+1"),
            ("-inf", "'-inf"),
            ("-20", "-20"),
            ("'tis", "'tis"),
            ("'-20", "''-20"),
        ] {
            assert_eq!((defuse(text).as_ref(), restore(cell)), (cell, text));
        }
    }
}
