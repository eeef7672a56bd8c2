//! Values as spreadsheets write them, in any locale.

use crate::config::kind::{Field, Kind};
use crate::config::number::{MINUS_SIGNS, parse_number};
use crate::config::problem::Problem;
use crate::config::value::Value;
use crate::words::quoted;

/// Spreadsheets save TRUE and FALSE in their own language.
const YES: [&str; 10] =
    ["yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "истина"];
const NO: [&str; 8] = ["no", "n", "0", "falsch", "faux", "falso", "onwaar", "ложь"];

/// A cell's value, or `None` for one that is empty or holds only a dash.
pub(in crate::config) fn parse_cell(
    field: &Field,
    text: &str,
    point_is_decimal: bool,
) -> Result<Option<Value>, Problem> {
    if text.is_empty() || ["-", "—"].contains(&text.replace(MINUS_SIGNS, "-").as_str()) {
        return Ok(None);
    }
    let plain = match field.kind {
        Kind::Flag if YES.contains(&text.to_lowercase().as_str()) => Some("true".to_owned()),
        Kind::Flag if NO.contains(&text.to_lowercase().as_str()) => Some("false".to_owned()),
        _ if field.kind.bounds().is_some() => plain_number(field, text, point_is_decimal)?,
        _ => None,
    };
    field.parse(plain.as_deref().unwrap_or(text)).map(Some)
}

/// The number with a decimal point and no grouping, if `text` is one.
fn plain_number(
    field: &Field,
    text: &str,
    point_is_decimal: bool,
) -> Result<Option<String>, Problem> {
    let narrow = |character: char| match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((character as u32 - 0xfee0) as u8),
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{2019}' | '\'' => ' ',
        other => other,
    };
    // An apostrophe before `+4` keeps a spreadsheet from taking it for a formula.
    let typed: String = text.trim_start_matches('\'').chars().map(narrow).collect();
    // Accounting formats put a negative number in brackets.
    let bracketed = typed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let typed = bracketed.map_or(typed.clone(), |number| format!("-{number}"));
    let with_point = reading(&typed, '.', [',', ' ']);
    let with_comma =
        reading(&typed, ',', ['.', ' ']).filter(|_| !point_is_decimal || typed.contains(','));
    let (one, other) = match (with_point, with_comma) {
        (Some(one), Some(other)) if one != other => (one, other),
        (one, other) => return Ok(one.or(other).map(|number| Value::number(number).to_string())),
    };
    let (small, large) = if one.abs() < other.abs() { (one, other) } else { (other, one) };
    if field.kind.is_whole() && small.fract() != 0.0 {
        return Ok(Some(large.to_string()));
    }
    Err(Problem::new(format!("{} could be {small} or {large}", quoted(text)))
        .help("write the one that you mean, with no thousands separator"))
}

/// The value of `text` if `decimal` starts its fraction, and `groups` set off its thousands.
fn reading(text: &str, decimal: char, groups: [char; 2]) -> Option<f64> {
    let (whole, fraction) =
        text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    if let Some((first, rest)) = whole.split_once(groups) {
        let first =
            first.trim_start_matches(|sign| "+-".contains(sign) || MINUS_SIGNS.contains(&sign));
        let digits = |group: &str, least| {
            (least..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
        };
        if !digits(first, 1)
            || first.starts_with('0')
            || !rest.split(groups).all(|group| digits(group, 3))
        {
            return None;
        }
    }
    let whole = whole.replace(groups, "");
    parse_number(&fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}")))
        .filter(|number| number.abs() < 1e15)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: Kind, text: &str, point_is_decimal: bool) -> String {
        match parse_cell(&Field::new("key", kind), text, point_is_decimal) {
            Ok(value) => value.map_or("nothing".into(), |value| value.to_string()),
            Err(problem) if problem.title.contains("could be") => "ambiguous".into(),
            Err(_) => "refused".into(),
        }
    }

    #[test]
    fn numbers_are_read_in_any_locale_but_never_guessed() {
        for (text, as_whole, as_real) in [
            ("50.0", "50", "50"),
            ("50,00", "50", "50"),
            ("+4", "4", "4"),
            ("'+4", "4", "4"),
            ("−20", "-20", "-20"),
            ("(20)", "-20", "-20"),
            ("(-20)", "refused", "refused"),
            ("５０", "50", "50"),
            ("5,00E+01", "50", "50"),
            ("2,5", "refused", "2.5"),
            ("0,125", "refused", "0.125"),
            ("1\u{202f}500", "1500", "1500"),
            ("1.234,5", "refused", "1234.5"),
            ("1,234.5", "refused", "1234.5"),
            ("1,500", "1500", "ambiguous"),
            ("-1.500", "-1500", "ambiguous"),
            ("1,000", "ambiguous", "ambiguous"),
            ("1 5", "refused", "refused"),
            ("1,2,3", "refused", "refused"),
            ("50%", "refused", "refused"),
            ("NaN", "refused", "refused"),
            ("–", "nothing", "nothing"),
        ] {
            assert_eq!(read(Kind::Whole(-9999..=9999), text, false), as_whole, "{text}");
            assert_eq!(read(Kind::Real(-1e4..=1e4), text, false), as_real, "{text}");
        }
    }

    #[test]
    fn beside_comma_separators_a_point_is_decimal() {
        assert_eq!(read(Kind::Real(0.0..=1e4), "1.500", true), "1.5");
        assert_eq!(read(Kind::Whole(0..=9999), "1.500", true), "refused");
        assert_eq!(read(Kind::Real(0.0..=1e4), "1,500", true), "ambiguous");
    }

    #[test]
    fn flags_come_in_several_languages() {
        let flags = ["TRUE", "Yes", "WAHR", "False", "0", "FAUX", "maybe"];
        let expected = ["true", "true", "true", "false", "false", "false", "refused"];
        assert_eq!(flags.map(|text| read(Kind::Flag, text, true)), expected);
    }
}
