//! Work shared out on rayon's threads. Its iterators are compiled anew for each closure, at a high
//! price in the build, so most callers share this one.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::Result;
use crate::stats::Sorting;

/// What `work` gives for each number below `count`, in order, or else one of its errors.
pub(crate) fn each_number<T: Send>(
    count: u64,
    work: impl Fn(u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let done = Mutex::new(Vec::new());
    share_out(count, &|number| {
        let found = work(number)?;
        done.lock().unwrap_or_else(PoisonError::into_inner).push((number, found));
        Ok(())
    })?;
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_on(|it| it.0);
    Ok(done.into_iter().map(|it| it.1).collect())
}

/// Likewise for each of some `items`.
pub(crate) fn each_item<'a, I: Sync, T: Send>(
    items: &'a [I],
    work: impl Fn(&'a I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    each_number(items.len() as u64, |place| work(&items[place as usize]))
}

fn share_out(count: u64, work: &(dyn Fn(u64) -> Result<()> + Sync)) -> Result<()> {
    (0..count).into_par_iter().try_for_each(work)
}
