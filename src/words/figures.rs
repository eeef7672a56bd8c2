//! Numbers as charts and tables show them.

use super::grouped;

/// With separators, a true minus sign, and no sign on zero.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    let whole = whole.parse().map_or_else(|_| whole.to_owned(), grouped);
    format!("{}{whole}{fraction}", if is_negative { "−" } else { "" })
}

/// Like [`fixed`], with a plus sign on gains.
pub(crate) fn signed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if value > 0.0 && text != fixed(0.0, decimals) { format!("+{text}") } else { text }
}

/// A setting's value: up to six decimals, without trailing zeros.
pub(crate) fn exact(value: f64) -> String {
    fixed(value, 6).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A measured amount, to about three digits.
pub(crate) fn amount(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..0.995 => fixed(value, 2),
        ..99.95 => fixed(value, 1),
        ..999_999.5 => fixed(value, 0),
        ..999.5e6 => amount(value / 1e6) + "M",
        _ => fixed(value / 1e9, 1) + "G",
    }
}

/// The bounds of a rate, with enough decimals to tell them apart.
pub(crate) fn percent_range(low: f64, high: f64) -> String {
    let width = (high - low) * 100.0;
    let decimals =
        (1..6).find(|decimals| width * 10_f64.powi(*decimals) >= 2.0).unwrap_or(6) as usize;
    format!("{} to {}%", fixed(low * 100.0, decimals), fixed(high * 100.0, decimals))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_zero_has_no_sign() {
        assert_eq!([fixed(-1234.56, 1), fixed(-0.04, 1)], ["−1,234.6", "0.0"]);
        assert_eq!([signed(0.3, 1), signed(0.01, 1), signed(-2.0, 0)], ["+0.3", "0.0", "−2"]);
        assert_eq!([exact(100.0), exact(0.1 + 0.2), exact(0.0)], ["100", "0.3", "0"]);
        assert_eq!([0.126, 4.25, 99.96, 6e8].map(amount), ["0.13", "4.2", "100", "600M"]);
    }

    #[test]
    fn the_ends_of_a_narrow_interval_differ() {
        assert_eq!(
            [percent_range(0.48, 0.4864), percent_range(0.0, 3.8e-5)],
            ["48.0 to 48.6%", "0.000 to 0.004%"]
        );
    }
}
