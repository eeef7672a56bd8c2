//! Numbers as people type them.

use crate::words::quoted;

/// The minus signs that word processors and spreadsheets put in place of a hyphen.
pub(crate) const MINUS_SIGNS: [char; 3] = ['\u{2212}', '\u{2013}', '\u{ff0d}'];

/// A decimal number such as `+4`, `−20`, `50.0`, `1_000` or `1e3`. Never NaN, though a huge one
/// is infinite.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let plain = text.trim().replace(MINUS_SIGNS, "-");
    let digit_groups = |(left, right): (&str, &str)| {
        left.ends_with(|c: char| c.is_ascii_digit())
            && right.starts_with(|c: char| c.is_ascii_digit())
    };
    let well_formed = plain.bytes().all(|byte| byte.is_ascii_digit() || b"+-._eE".contains(&byte))
        && plain.split('_').zip(plain.split('_').skip(1)).all(digit_groups);
    well_formed.then(|| plain.replace('_', "").parse().ok())?
}

/// A count such as `1000000`, `1_000_000`, `1e6`, `1M`, `250k` or `1.5M`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let exponent = match text.chars().last().map(|last| last.to_ascii_uppercase()) {
        Some('K') => "e3",
        Some('M') => "e6",
        Some('G' | 'B') => "e9",
        Some('T') => "e12",
        _ => "",
    };
    let digits = if exponent.is_empty() { text } else { &text[..text.len() - 1] };
    // Scaling in decimal keeps 1.1k exact.
    match parse_number(&format!("{digits}{exponent}")) {
        Some(count) if count >= u64::MAX as f64 => Err(format!("{} is too large", quoted(text))),
        Some(count) if count >= 0.0 && count.fract() == 0.0 => {
            Ok(text.replace('_', "").parse().unwrap_or(count as u64))
        }
        _ => Err(format!(
            "{} is not a count; write a whole number such as 5000, 1_000_000, 1e6, 250k or 1.5M",
            quoted(text)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_many_spellings() {
        for text in ["1000000", "1_000_000", "1e6", "1M", "1m", "1000k", "0.001G", " 1000000.0 "] {
            assert_eq!(parse_count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(
            ["1.1k", "0", "9007199254740993"].map(|text| parse_count(text).unwrap()),
            [1100, 0, 9_007_199_254_740_993]
        );
    }

    #[test]
    fn what_is_no_count_is_refused() {
        for text in
            ["", "k", "-1", "1.5", "1,000", "_1", "1__0", "1e3k", "inf", "NaN", "1e30", "1é"]
        {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
