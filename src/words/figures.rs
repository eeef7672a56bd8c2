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

/// A rate in percent, with no sign. It is 0 or 100 only if it is exactly so: else `<0.1` or `>99.9`.
pub(crate) fn percent_figure(rate: f64, decimals: usize) -> String {
    let (figure, least) = (fixed(100.0 * rate, decimals), 0.1_f64.powi(decimals as i32));
    if rate > 0.0 && figure == fixed(0.0, decimals) {
        format!("<{}", fixed(least, decimals))
    } else if rate < 1.0 && figure == fixed(100.0, decimals) {
        format!(">{}", fixed(100.0 - least, decimals))
    } else {
        figure
    }
}

/// The bounds of a rate, with enough decimals to tell them apart.
pub(crate) fn percent_range(low: f64, high: f64) -> String {
    let width = (high - low) * 100.0;
    let decimals =
        (1..6).find(|decimals| width * 10_f64.powi(*decimals) >= 2.0).unwrap_or(6) as usize;
    format!("{} to {}%", percent_figure(low, decimals), percent_figure(high, decimals))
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
    fn a_rate_is_0_or_100_only_if_it_is() {
        let rates = [0.0, 0.0004, 0.006, 0.9949, 0.9996, 1.0];
        assert_eq!(rates.map(|rate| percent_figure(rate, 0)), ["0", "<1", "1", "99", ">99", "100"]);
        let finer = rates.map(|rate| percent_figure(rate, 1));
        assert_eq!(finer, ["0.0", "<0.1", "0.6", "99.5", ">99.9", "100.0"]);
    }

    #[test]
    fn the_ends_of_a_narrow_interval_differ() {
        assert_eq!(
            [percent_range(0.48, 0.4864), percent_range(0.0, 3.8e-5)],
            ["48.0 to 48.6%", "0.000 to 0.004%"]
        );
    }
}
