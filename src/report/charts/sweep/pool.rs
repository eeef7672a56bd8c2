//! A figure over the points that share a slot.

use super::Dimensions;
use super::dimension::Slots;
use crate::Result;
use crate::report::charts::Source;
use crate::report::plot::Span;
use crate::stats::Interval;

/// The mean of the points' estimates, and a range that holds all of their intervals. The points
/// share their dice, so adding up their battles would give too narrow an interval.
#[derive(Clone, Copy, Default)]
pub struct Pool {
    points: u32,
    sum: f64,
    range: Span,
}

impl Pool {
    /// A column of the summary, pooled into the slots of each dimension in turn.
    pub fn along_each(
        source: &Source,
        dimensions: &Dimensions,
        slots: &[Slots],
        column: &str,
    ) -> Result<Vec<Vec<Self>>> {
        let mut pools: Vec<_> =
            slots.iter().map(|slots| vec![Self::default(); slots.len()]).collect();
        dimensions.each_record(source.stored, "summary", column, |places, record| {
            let value = record.number(column)?;
            for ((slots, pools), place) in slots.iter().zip(&mut pools).zip(places) {
                slots.of(*place).into_iter().for_each(|slot| pools[slot].add_exact(value));
            }
            Ok(())
        })?;
        Ok(pools)
    }

    pub fn add(&mut self, Interval { estimate, low, high }: Interval) {
        let (least, most) = if self.points == 0 { (low, high) } else { self.range };
        self.range = (least.min(low), most.max(high));
        self.points += 1;
        self.sum += estimate;
    }

    pub fn add_exact(&mut self, value: f64) {
        self.add(Interval::around(value, 0.0));
    }

    pub fn pooled(&self) -> Option<Interval> {
        let (estimate, (low, high)) = (self.sum / f64::from(self.points), self.range);
        (self.points > 0).then_some(Interval { estimate, low, high })
    }
}

/// The pools that have points, each with its place on an axis.
pub fn placed(middles: &[f64], pools: &[Pool]) -> Vec<(f64, Interval)> {
    middles.iter().zip(pools).filter_map(|(x, pool)| Some((*x, pool.pooled()?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_holds_every_interval_in_it() {
        let mut pool = Pool::default();
        assert_eq!(pool.pooled(), None);
        pool.add(Interval::around(0.25, 0.125));
        pool.add_exact(0.75);
        assert_eq!(pool.pooled(), Some(Interval { estimate: 0.5, low: 0.125, high: 0.75 }));
    }
}
