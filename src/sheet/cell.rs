//! Values as spreadsheets write them, in any locale.

use crate::diagnostic::Problem;
use crate::value::number::{MINUS_SIGNS, parse_number};
use crate::words::quoted;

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
pub(crate) fn is_blank(text: &str) -> bool {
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

/// A spreadsheet shows 15 digits: to its user, 1.1 * 50 is 55.
pub(super) fn shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// The number that `text` is with a decimal point, and with a decimal comma.
pub(crate) fn readings(text: &str, point_is_decimal: bool) -> [Option<f64>; 2] {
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
