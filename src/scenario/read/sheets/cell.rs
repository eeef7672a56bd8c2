//! One cell, read as the value of a key.

use crate::diagnostic::Problem;
use crate::sheet::{Notation, readings};
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::number::{MINUS_SIGNS, parse_number};
use crate::words::quoted;

/// Spreadsheets save TRUE and FALSE in their own language.
const YES: [&str; 10] =
    ["yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "истина"];
const NO: [&str; 8] = ["no", "n", "0", "falsch", "faux", "falso", "onwaar", "ложь"];

const PERCENT_SIGNS: [char; 2] = ['%', '％'];

/// The value of a cell that isn't blank.
pub(crate) fn parse_cell(field: &Field, text: &str, notation: Notation) -> Result<Value, Problem> {
    if field.takes_formulas() && is_date_or_series(text) {
        let title = format!("{} looks like a date, or like several values", quoted(text));
        return Err(Problem::new(title).help(
            "a spreadsheet makes a date of `1-6` or `1/6`; write one number, or a formula such as `random(1, 6)`",
        ));
    }
    let plain = match field.kind {
        Kind::Flag if YES.contains(&text.to_lowercase().as_str()) => Some("true".to_owned()),
        Kind::Flag if NO.contains(&text.to_lowercase().as_str()) => Some("false".to_owned()),
        _ if field.kind.bounds().is_some() => plain_number(field, text, notation)?,
        _ => None,
    };
    let plain = plain.or_else(|| plain_range(text).filter(|_| field.kind.bounds().is_some()));
    field.parse(plain.as_deref().unwrap_or(text))
}

/// `2026-01-06`, `1/6/26`, `01/06`, `6/2026` and `80/120/160` would pass for arithmetic, which
/// nobody means by them. `3/4` is a fraction.
fn is_date_or_series(text: &str) -> bool {
    let is_dated = |part: &&str| match part.parse::<u16>() {
        Ok(number) => (part.len() == 2 && number < 10) || (2001..2100).contains(&number),
        Err(_) => false,
    };
    ['/', '-'].into_iter().any(|mark| {
        let parts: Vec<_> = text.split(mark).map(str::trim).collect();
        parts.iter().all(|part| parse_number(part).is_some())
            && (parts.len() > 2 || (parts.len() == 2 && mark == '/' && parts.iter().any(is_dated)))
    })
}

/// `5 – 8` as `5-8`, which no setting takes for a subtraction.
fn plain_range(text: &str) -> Option<String> {
    let (low, high) = text.split_once(|sign| sign == '-' || MINUS_SIGNS.contains(&sign))?;
    let ends = [low, high].map(str::trim);
    ends.iter().all(|end| parse_number(end).is_some()).then(|| ends.join("-"))
}

/// The number with a decimal point and no grouping, if `text` is one.
fn plain_number(field: &Field, text: &str, notation: Notation) -> Result<Option<String>, Problem> {
    let is_percent = text.ends_with(PERCENT_SIGNS);
    let [with_point, with_comma] = readings(text, notation.point_is_decimal);
    if is_percent && field.kind.is_whole() && with_point.or(with_comma).is_some() {
        let help =
            "a percentage is a fraction, which only fits where decimals do; write the amount";
        return Err(field.refusal(&quoted(text)).help(help));
    }
    let (one, other) = match (with_point, with_comma) {
        (Some(one), Some(other)) if one != other => (one, other),
        (one, other) => return Ok(one.or(other).map(|number| Value::number(number).to_string())),
    };
    let (small, large) = if one.abs() < other.abs() { (one, other) } else { (other, one) };
    let is_grouped = notation.thousands.is_some_and(|mark| text.contains(mark));
    if is_grouped || (field.kind.is_whole() && small.fract() != 0.0) {
        return Ok(Some(large.to_string()));
    }
    Err(Problem::new(format!("{} could be {small} or {large}", quoted(text)))
        .help("write the one that you mean, with no thousands separator or with a fourth decimal"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: Kind, text: &str, point_is_decimal: bool) -> String {
        let notation = Notation { point_is_decimal, thousands: None };
        match parse_cell(&Field::new("key", kind), text, notation) {
            Ok(value) => value.to_string(),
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
            ("7%", "refused", "0.07"),
            ("-12,5 %", "refused", "-0.125"),
            ("-100%", "refused", "-1"),
            ("NaN", "refused", "refused"),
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
    fn a_date_is_no_arithmetic() {
        let damage = Field::formula("damage", Kind::Real(-1e4..=1e4), "");
        let dates = "2026-01-06,1/6/2026,6/1/26,2026/1/6,06-01-26,01/06,6/2026,06.01.2026,\
            2026-01-06 00:00:00,2026-01,1-6,1月6日,12:30,80/120/160,10 / 20 / 30,2.5/5/7.5";
        for text in dates.split(',') {
            assert!(parse_cell(&damage, text, Notation::PLAIN).is_err(), "{text}");
        }
        for text in ["3/4", "2026", "-5", "1e-3", "2d6-1-1", "a.hp/2/3", "100/3", "(9/2)/2"] {
            assert!(parse_cell(&damage, text, Notation::PLAIN).is_ok(), "{text}");
        }
    }

    #[test]
    fn flags_come_in_several_languages() {
        let flags = ["TRUE", "Yes", "WAHR", "False", "0", "FAUX", "maybe"];
        let expected = ["true", "true", "true", "false", "false", "false", "refused"];
        assert_eq!(flags.map(|text| read(Kind::Flag, text, true)), expected);
    }
}
