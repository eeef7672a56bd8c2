//! Values as spreadsheets write them, in any locale.

use crate::diagnostic::Problem;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::number::{MINUS_SIGNS, parse_number};
use crate::words::quoted;

/// Spreadsheets save TRUE and FALSE in their own language.
const YES: [&str; 10] =
    ["yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "истина"];
const NO: [&str; 8] = ["no", "n", "0", "falsch", "faux", "falso", "onwaar", "ложь"];

const PERCENT_SIGNS: [char; 2] = ['%', '％'];

/// What stands for a cell of a workbook that has no usable value.
pub(super) const DATE: &str = "<a date or time>";
pub(super) const NOT_CALCULATED: &str = "<a formula that was saved without its result>";
/// Spreadsheets' errors, which they save in their own language too.
const ERRORS: &str = "#REF! #N/A #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #DATA! \
    #GETTING_DATA #BLOCKED! #UNKNOWN! #FIELD! #CONNECT! #BUSY! #PYTHON! #BEZUG! #NV #WERT! #ZAHL! \
    #VALEUR! #NOM? #NOMBRE! #NUL! #¡REF! #N/D #¡VALOR! #¡DIV/0! #¿NOMBRE? #¡NUM! #RIF! #VALORE! \
    #NOME? #VALOR! #NÚM! #VERW! #N/B #WAARDE! #DEEL/0! #NAAM? #GETAL! #ADR! #ARG! #DZIEL/0! #NAZWA? \
    #ODKAZ! #HODNOTA! #NÁZEV? #ССЫЛКА! #Н/Д #ЗНАЧ! #ДЕЛ/0! #ИМЯ? #ЧИСЛО!";
/// What people and programs write for a value that isn't known.
const PLACEHOLDERS: [&str; 11] =
    ["varies", "unknown", "?", "??", "???", "n/a", "na", "nan", "null", "tbd", "todo"];

/// Whether a cell is empty or holds only a dash.
pub(super) fn is_blank(text: &str) -> bool {
    let mut characters = text.chars();
    let is_dash = |character| "-—".contains(character) || MINUS_SIGNS.contains(&character);
    characters.next().is_none_or(is_dash) && characters.next().is_none()
}

pub(crate) fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a cell is a number in some locale.
pub(crate) fn is_number(text: &str) -> bool {
    readings(text, false).iter().any(Option::is_some)
}

/// The problem with a cell that shows no value, wherever it stands.
pub(crate) fn fault_in(text: &str) -> Option<Problem> {
    let is_error = (text.starts_with('#') && ERRORS.split(' ').any(|error| error == text))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    let (title, help) = match text {
        _ if is_error => (
            format!("this cell holds the spreadsheet error {}", quoted(text)),
            "mend its formula, or type the value",
        ),
        DATE => (
            "this cell holds a date or time".to_owned(),
            "a spreadsheet makes one of `1-2` or `3/4`; format the cell as text, and type it again",
        ),
        NOT_CALCULATED => (
            "this formula was saved without its result".to_owned(),
            "the workbook is marked for recalculation: open it in a spreadsheet program, and save it",
        ),
        _ => return None,
    };
    Some(Problem::new(title).help(help))
}

/// The value of a cell that isn't blank.
pub(crate) fn parse_cell(
    field: &Field,
    text: &str,
    point_is_decimal: bool,
) -> Result<Value, Problem> {
    let plain = match field.kind {
        Kind::Flag if YES.contains(&text.to_lowercase().as_str()) => Some("true".to_owned()),
        Kind::Flag if NO.contains(&text.to_lowercase().as_str()) => Some("false".to_owned()),
        _ if field.kind.bounds().is_some() => plain_number(field, text, point_is_decimal)?,
        _ => None,
    };
    let plain = plain.or_else(|| plain_range(text).filter(|_| field.kind.bounds().is_some()));
    field.parse(plain.as_deref().unwrap_or(text))
}

/// `5 – 8` as `5-8`, which no setting takes for a subtraction.
fn plain_range(text: &str) -> Option<String> {
    let (low, high) = text.split_once(|sign| sign == '-' || MINUS_SIGNS.contains(&sign))?;
    let ends = [low, high].map(str::trim);
    ends.iter().all(|end| parse_number(end).is_some()).then(|| ends.join("-"))
}

/// The number with a decimal point and no grouping, if `text` is one.
fn plain_number(
    field: &Field,
    text: &str,
    point_is_decimal: bool,
) -> Result<Option<String>, Problem> {
    let is_percent = text.ends_with(PERCENT_SIGNS);
    let [with_point, with_comma] = readings(text, point_is_decimal);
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
    if field.kind.is_whole() && small.fract() != 0.0 {
        return Ok(Some(large.to_string()));
    }
    Err(Problem::new(format!("{} could be {small} or {large}", quoted(text)))
        .help("write the one that you mean, with no thousands separator"))
}

/// The number that `text` is with a decimal point, and with a decimal comma.
pub(super) fn readings(text: &str, point_is_decimal: bool) -> [Option<f64>; 2] {
    if text.len() > 100 {
        return [None; 2];
    }
    let narrow = |character: char| match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((character as u32 - 0xfee0) as u8),
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{2019}' | '\'' => ' ',
        other => other,
    };
    // An apostrophe before `+4` keeps a spreadsheet from taking it for a formula.
    let typed: String = text.trim_start_matches('\'').chars().map(narrow).collect();
    // Scaling in decimal keeps 7% exactly 0.07.
    let (typed, scale) = typed.strip_suffix('%').map_or((&*typed, ""), |rest| (rest.trim(), "e-2"));
    // Accounting formats put a negative number in brackets.
    let bracketed = typed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let typed = bracketed.map_or(typed.to_owned(), |number| format!("-{number}"));
    let with_point = reading(&typed, '.', [',', ' ']);
    let with_comma =
        reading(&typed, ',', ['.', ' ']).filter(|_| !point_is_decimal || typed.contains(','));
    [with_point, with_comma].map(|number| format!("{}{scale}", number?).parse().ok())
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
    fn flags_come_in_several_languages() {
        let flags = ["TRUE", "Yes", "WAHR", "False", "0", "FAUX", "maybe"];
        let expected = ["true", "true", "true", "false", "false", "false", "refused"];
        assert_eq!(flags.map(|text| read(Kind::Flag, text, true)), expected);
    }
}
