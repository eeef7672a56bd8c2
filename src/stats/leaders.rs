//! Who is the most, when intervals decide it.

use super::{Interval, Sorting};

/// The items that no other is clearly above, the greatest estimate first.
pub(crate) fn leaders<T>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> Interval,
) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_falling(|it| size(it).estimate);
    let bar = items.iter().map(|item| size(item).low).fold(f64::NEG_INFINITY, f64::max);
    items.retain(|item| size(item).high >= bar);
    items
}

impl Interval {
    /// The interval of the quantity with the sign that makes its estimate positive.
    pub fn size(self) -> Self {
        self.mapped(self.estimate.signum(), 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_may_be_the_greatest_leads() {
        let items = [(5.0, 1.0), (9.0, 1.0), (-7.5, 1.0), (3.0, 6.0)];
        let found = leaders(items, |&(value, margin)| Interval::around(value, margin).size());
        assert_eq!(found, [(9.0, 1.0), (-7.5, 1.0), (3.0, 6.0)]);
        assert_eq!(leaders([2.0, 1.0, 2.0], |&exact| Interval::around(exact, 0.0)), [2.0, 2.0]);
    }
}
