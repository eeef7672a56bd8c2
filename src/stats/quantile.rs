//! Percentiles of counted values.

/// The least value with at least `percent`% of the count at or below it, from `(value, count)`
/// pairs in rising order of value. `None` when nothing was counted.
pub(crate) fn nearest_rank(counts: &[(u64, u64)], percent: u32) -> Option<u64> {
    let total: u128 = counts.iter().map(|&(_, count)| u128::from(count)).sum();
    let rank = (total * u128::from(percent)).div_ceil(100).max(1);
    let mut seen = 0;
    counts.iter().find_map(|&(value, count)| {
        seen += u128::from(count);
        (seen >= rank).then_some(value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_round_up_and_skip_values_that_never_came() {
        let counts = [(1, 0), (3, 1), (4, 2), (9, 1), (12, 0)];
        let found = [0, 25, 26, 75, 76, 100].map(|percent| nearest_rank(&counts, percent));
        assert_eq!(found, [3, 3, 4, 4, 9, 9].map(Some));
        assert_eq!(nearest_rank(&[(5, 0)], 50), None);
    }
}
