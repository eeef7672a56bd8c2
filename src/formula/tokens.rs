//! A formula's text, cut into words and signs.

use std::ops::Range;

use super::syntax::looks_like_a_die;
use crate::diagnostic::Problem;

/// The longer of two that start alike comes first.
const SIGNS: [&str; 20] = [
    "//", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "?", ":", ",", "(", ")",
    "[", "]",
];

/// What other languages and word processors write, and what to write here.
const FOREIGN: [(&str, &str); 19] = [
    ("===", "=="),
    ("!==", "!="),
    ("**", "^"),
    ("<>", "!="),
    ("=<", "<="),
    ("=>", ">="),
    ("&&", "and"),
    ("||", "or"),
    ("&", "and"),
    ("|", "or"),
    ("!", "not"),
    ("=", "=="),
    (";", ","),
    ("\u{d7}", "*"),
    ("\u{f7}", "/"),
    ("\u{2212}", "-"),
    ("\u{2013}", "-"),
    ("\u{2018}", "'"),
    ("\u{2019}", "'"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number, a die, a name with its dots, or `and`, `or` or `not`.
    Word,
    /// In quotes.
    Label,
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: Range<usize>,
}

/// The last is always [`Kind::End`].
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, Problem> {
    let (mut tokens, mut rest) = (Vec::<Token>::new(), text.trim_start());
    loop {
        let start = text.len() - rest.len();
        let is_after_a_die = tokens.last().is_some_and(|last| looks_like_a_die(last.text));
        if is_after_a_die && rest.starts_with('!') && !rest.starts_with("!=") {
            let help = "for one more roll on a 6, write let.roll = \"d6\", and then `roll + (roll == 6 ? d6 : 0)`";
            let problem = Problem::new("exploding dice have no notation").help(help);
            return Err(problem.inside(text, start..start + 1));
        }
        let (kind, length) =
            first(rest).map_err(|(mistake, length)| mistake.inside(text, start..start + length))?;
        tokens.push(Token { kind, text: &rest[..length], range: start..start + length });
        if kind == Kind::End {
            return Ok(tokens);
        }
        rest = rest[length..].trim_start();
    }
}

/// The kind and length of the first token, or a mistake and its length.
fn first(text: &str) -> Result<(Kind, usize), (Problem, usize)> {
    let Some(lead) = text.chars().next() else { return Ok((Kind::End, 0)) };
    if is_in_word(lead) {
        return Ok((Kind::Word, word_length(text)));
    }
    if matches!(lead, '\'' | '"') {
        let unclosed = || Problem::new("this label has no closing quote").help("write 'fire'");
        let length = text[1..].find(lead).ok_or_else(|| (unclosed(), text.len()))?;
        return Ok((Kind::Label, length + 2));
    }
    let sign = SIGNS.into_iter().find(|sign| text.starts_with(sign)).map_or(0, str::len);
    let refuse = |found: &str| Problem::new(format!("`{found}` means nothing in a formula"));
    match FOREIGN.into_iter().find(|(foreign, _)| text.starts_with(foreign)) {
        Some((foreign, ours)) if foreign.len() > sign => {
            Err((refuse(foreign).help(format!("write `{ours}`")), foreign.len()))
        }
        _ if sign > 0 => Ok((Kind::Sign, sign)),
        _ => Err((refuse(&lead.to_string()).help("remove it"), lead.len_utf8())),
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '_' | '.')
        || unicode_normalization::char::is_combining_mark(character)
}

fn word_length(text: &str) -> usize {
    let length = |text: &str| text.find(|next| !is_in_word(next)).unwrap_or(text.len());
    let (word, rest) = text.split_at(length(text));
    // The sign in `1e-3` is part of the number.
    let is_mantissa = |digits: &str| digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    match (word.strip_suffix(['e', 'E']), rest.strip_prefix(['+', '-'])) {
        (Some(digits), Some(exponent)) if !digits.is_empty() && is_mantissa(digits) => {
            word.len() + 1 + length(exponent)
        }
        _ => word.len(),
    }
}
