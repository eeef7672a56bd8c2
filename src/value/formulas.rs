//! Formulas and target rules as values of settings.

use super::Value;
use super::number::parse_number;
use crate::diagnostic::{Problem, closest};
use crate::formula::Formula;
use crate::words::quoted;

pub(crate) const PLAIN_TARGETS: [&str; 2] = ["nearest", "random"];
pub(crate) const AIMS: [&str; 2] = ["lowest", "highest"];

pub(crate) fn parse(text: &str) -> Result<Formula, Problem> {
    let is_number = |part: &str| !part.contains(' ') && parse_number(part).is_some();
    // People mean `5-10` as a range, and it would quietly be -5.
    if let Some((low, high)) = text.split_once('-').filter(|(x, y)| is_number(x) && is_number(y)) {
        let problem = Problem::new(format!("{} looks like a range", quoted(text)));
        return Err(problem.help(format!("for a roll, write `random({low}, {high})`")));
    }
    if text.starts_with('=') {
        let problem = Problem::new("a formula starts with no `=`").inside(text, 0..1);
        return Err(problem.help("remove it, and write functions in lower case"));
    }
    Formula::parse(text)
}

/// `nearest`, `random`, `lowest(b.hp)`, `lowest b.hp`, or as in TOML, `{ lowest = "b.hp" }`.
pub(crate) fn parse_target(text: &str) -> Result<Value, Problem> {
    if let Some(word) = PLAIN_TARGETS.into_iter().find(|word| word.eq_ignore_ascii_case(text)) {
        return Ok(word.into());
    }
    let bare = enclosed(text, '{', '}').unwrap_or(text);
    let (word, rest) = bare.split_at(bare.find(|c: char| !c.is_alphabetic()).unwrap_or(bare.len()));
    let rest = rest.trim_start_matches([' ', '=', ':']);
    match AIMS.into_iter().find(|aim| aim.eq_ignore_ascii_case(word)) {
        Some(aim) if !rest.is_empty() => {
            let quotes = ['"', '\''].into_iter().find_map(|quote| {
                enclosed(rest, quote, quote).filter(|inner| !inner.contains(quote))
            });
            // In `(x) + (y)` the first bracket is not the last one's partner.
            let inner = quotes.or(enclosed(rest, '(', ')').filter(|it| Formula::parse(it).is_ok()));
            Ok(Value::Aim(aim, parse(inner.unwrap_or(rest))?))
        }
        _ => {
            let guess = closest(word, PLAIN_TARGETS.into_iter().chain(AIMS));
            let guess =
                guess.filter(|&guess| guess != word).map(|it| format!("did you mean `{it}`?"));
            let forms = "write \"nearest\", \"random\", { lowest = \"FORMULA\" } or { highest = \"FORMULA\" }; outside TOML, lowest(FORMULA)";
            let problem = Problem::new(format!("{} is no rule for a target", quoted(text)));
            Err(guess.into_iter().fold(problem, Problem::help).help(forms))
        }
    }
}

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.strip_prefix(open)?.strip_suffix(close)?.trim())
}

/// The items of a list of formulas. Commas inside brackets part none.
pub(crate) fn split(list: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let parts = |character| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(parts).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_rule_has_several_spellings_and_reads_back() {
        for (text, shown) in [
            ("Random", "random"),
            ("lowest(b.hp)", "lowest(b.hp)"),
            ("lowest b.hp", "lowest(b.hp)"),
            ("{ highest = \"b.row == 'x' ? 1 : 0\" }", "highest(b.row == 'x' ? 1 : 0)"),
            ("highest=(b.x) + (b.y)", "highest((b.x) + (b.y))"),
        ] {
            let value = parse_target(text).unwrap();
            assert_eq!((value.to_string(), parse_target(shown).unwrap()), (shown.into(), value));
        }
        assert!(
            ["lowest", "lowest()", "weakest", "near"].iter().all(|it| parse_target(it).is_err())
        );
    }

    #[test]
    fn only_commas_outside_brackets_part_a_list() {
        assert_eq!(
            split("2d6,max(d4,min(1,2)),t[a.x,b.x]"),
            ["2d6", "max(d4,min(1,2))", "t[a.x,b.x]"]
        );
    }
}
