//! Stable sorts that share one copy of the algorithm. The standard library's is compiled anew for
//! each closure, which adds up in the build. Use that one only where sorting takes much of the time.

use std::cmp::Ordering;

/// Places from the greatest value to the least.
pub(crate) fn ranked(values: impl Iterator<Item = f64>) -> Vec<usize> {
    let values = Vec::from_iter(values);
    order(values.len(), &|one, other| values[other].total_cmp(&values[one]))
}

/// The different ones, from the least. A `BTreeSet` too is compiled anew for each type.
pub(crate) fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_as(T::cmp);
    items.dedup();
    items
}

pub(crate) trait Sorting<T> {
    fn sort_as(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn sort_rising(&mut self, value: impl Fn(&T) -> f64);

    fn sort_falling(&mut self, value: impl Fn(&T) -> f64);

    fn sort_on<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn sort_as(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let places = order(self.len(), &|one, other| compare(&self[one], &self[other]));
        arrange(places, &mut |one, other| self.swap(one, other));
    }

    fn sort_rising(&mut self, value: impl Fn(&T) -> f64) {
        self.sort_falling(|item| -value(item));
    }

    fn sort_falling(&mut self, value: impl Fn(&T) -> f64) {
        self.sort_as(|one, other| value(other).total_cmp(&value(one)));
    }

    fn sort_on<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_as(|one, other| key(one).cmp(&key(other)));
    }
}

fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|&one, &other| compare(one, other));
    places
}

/// Brings to each place the item that was at `sources[place]`, one cycle at a time.
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn they_sort_as_the_standard_library_does() {
        for count in 0..60_usize {
            let value = |it: usize| [0.0, -0.0, 1.5, -2.0, f64::INFINITY][it * it * count % 7 % 5];
            let [mut own, mut expected] = [(); 2].map(|()| Vec::from_iter(0..count));
            own.sort_falling(|&it| value(it));
            expected.sort_by(|&one, &other| value(other).total_cmp(&value(one)));
            assert!(own == expected && own == ranked((0..count).map(value)));
            own.sort_on(|it| it % 4);
            expected.sort_by_key(|it| it % 4);
            own.sort_rising(|&it| value(it));
            expected.sort_by(|&one, &other| value(one).total_cmp(&value(other)));
            assert_eq!(own, expected);
            let squares = || own.iter().map(|it| it * it % 11);
            assert!(sorted_set(squares()).into_iter().eq(BTreeSet::from_iter(squares())));
        }
    }
}
