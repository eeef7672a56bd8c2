//! A formula with its values and dice filled in.

use super::program::Program;
use super::syntax::Term;
use super::types::Type;

/// Cut, not rounded, after four decimals: 3.99995 must not read as 4 and then round down to 3.
pub fn shown(value: f64) -> String {
    if value.abs() >= 1e15 {
        return format!("{value:e}");
    }
    let digits = format!("{:.9}", value + 0.0);
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    match digits.find('.') {
        Some(point) if digits.len() > point + 5 => format!("{}...", &digits[..point + 5]),
        _ if digits == "-0" => "0".to_owned(),
        _ => digits.to_owned(),
    }
}

/// The words for values that are not numbers.
#[derive(Clone, Copy)]
pub struct Legend<'a> {
    pub labels: &'a [String],
    /// By the value that stands for each.
    pub supers: &'a [String],
}

impl<I: Copy> Program<I> {
    /// Its text with each name as its value and each roll as its result in square brackets.
    /// `values` are those that [`Self::evaluate`] left.
    pub fn filled_in(&self, values: &[f64], legend: Legend) -> String {
        let (formula, mut pieces) = (self.formula(), Vec::new());
        let mut untouched = formula.text().len();
        // From the end, so that a step comes before its operands and can hide them.
        for (step, node) in formula.nodes().iter().enumerate().rev() {
            if node.range.end > untouched {
                continue;
            }
            let value = self.value_in_words(step, values, legend);
            let piece = match node.term {
                Term::Name(_) if self.caption.0.types[step] == Type::Someone => value,
                Term::Roll(_) => format!("[{value}]"),
                Term::Name(_) | Term::Lookup { .. } | Term::Fold { .. }
                    if value.starts_with('-') =>
                {
                    format!("({value})")
                }
                Term::Name(_) | Term::Lookup { .. } | Term::Fold { .. } => value,
                _ => continue,
            };
            pieces.extend([formula.text()[node.range.end..untouched].to_owned(), piece]);
            untouched = node.range.start;
        }
        pieces.push(formula.text()[..untouched].to_owned());
        pieces.into_iter().rev().collect()
    }

    /// Its result, as a formula would write it.
    pub fn result_in_words(&self, values: &[f64], legend: Legend) -> String {
        self.value_in_words(self.formula().nodes().len() - 1, values, legend)
    }

    fn value_in_words(&self, step: usize, values: &[f64], legend: Legend) -> String {
        match self.caption.0.types[step] {
            Type::Number => shown(values[step]),
            Type::Someone if values[step] < 0.0 => "nobody".to_owned(),
            Type::Someone => legend.supers[values[step] as usize].clone(),
            Type::Truth => (values[step] != 0.0).to_string(),
            Type::Label(_) => format!("'{}'", legend.labels[values[step] as usize]),
        }
    }
}
