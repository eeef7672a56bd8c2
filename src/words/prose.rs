//! Numbers and lists as sentences show them.

/// A rate such as `48.3%`. Only an exact 0 or 1 is shown as one.
pub(crate) fn percent(rate: f64) -> String {
    match rate {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        _ if is_vague_percent(rate) => if rate < 0.5 { "under 0.1%" } else { "over 99.9%" }.into(),
        _ => format!("{:.1}%", 100.0 * rate),
    }
}

/// Whether [`percent`] gives only a bound for it.
pub(crate) fn is_vague_percent(rate: f64) -> bool {
    rate != 0.0 && rate != 1.0 && !(0.0005..0.9995).contains(&rate)
}

/// A number that the user chose, with rounding error hidden.
pub(crate) fn number(value: f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}

/// A change in a rate, in percentage points: `2.9 points`, `0.35 points`, `1 point`.
pub(crate) fn points(change: f64) -> String {
    let points = 100.0 * change;
    // Two significant digits at least, and never less than one decimal.
    let scale = 10_f64.powf((1.0 - points.abs().log10()).ceil().clamp(1.0, 9.0));
    match number((points * scale).round() / scale) {
        one if one.trim_start_matches('-') == "1" => format!("{one} point"),
        many => format!("{many} points"),
    }
}

/// `from 3 to 8`, or `at 3`.
pub(crate) fn span(from: f64, to: f64) -> String {
    match [from, to].map(number) {
        [from, to] if from == to => format!("at {from}"),
        [from, to] => format!("from {from} to {to}"),
    }
}

/// `a`, `a and b`, `a, b and c`; past `most` items, `a, b and 7 more`, but never `1 more`.
pub(crate) fn listing(items: impl IntoIterator<Item = impl Into<String>>, most: usize) -> String {
    listing_with("and", items, most)
}

/// With another word before the last item.
pub(super) fn listing_with(
    word: &str,
    items: impl IntoIterator<Item = impl Into<String>>,
    most: usize,
) -> String {
    let mut items = items.into_iter().fuse();
    listing_of(word, &mut |is_shown| items.next().map(|it| is_shown.then(|| it.into())), most)
}

/// Not generic, so that it is compiled once. `next` makes text of an item only if asked to.
fn listing_of(
    word: &str,
    next: &mut dyn FnMut(bool) -> Option<Option<String>>,
    most: usize,
) -> String {
    let mut shown = Vec::from_iter((0..=most).map_while(|_| next(true)?));
    let others = std::iter::from_fn(|| next(false)).count();
    if others > 0 {
        shown[most] = format!("{} more", others + 1);
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} {word} {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 cycle`, `2,000 rounds`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1,000,000`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_certainty_is_not_shown_as_certain() {
        let shown = [0.0, 0.0001, 0.4833, 0.9999, 1.0].map(percent);
        assert_eq!(shown, ["0%", "under 0.1%", "48.3%", "over 99.9%", "100%"]);
        assert_eq!([0.1 + 0.2, -0.0, -19.0].map(number), ["0.3", "0", "-19"]);
        assert_eq!([999, 1000, 12_000_034].map(grouped), ["999", "1,000", "12,000,034"]);
    }

    #[test]
    fn small_changes_keep_two_digits() {
        let shown = [0.2567, -0.01, 0.003_46, 0.0].map(points);
        assert_eq!(shown, ["25.7 points", "-1 point", "0.35 points", "0 points"]);
    }

    #[test]
    fn long_lists_are_cut() {
        let shown =
            [0, 1, 3, 4, 5].map(|count| listing(["a", "b", "c", "d", "e"][..count].to_vec(), 3));
        assert_eq!(shown, ["", "a", "a, b and c", "a, b, c and d", "a, b, c and 2 more"]);
    }
}
