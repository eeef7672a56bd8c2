//! One attribute of every fighter, in steps.

use super::Row;
use super::plan::{Move, Plan};
use crate::model::Side;
use crate::model::program::Scale;

pub struct Scores {
    /// Empty if nothing changes it.
    pub current: Vec<i32>,
    /// The base, and the sum of timed effects. Empty if there are none, as the base of whoever
    /// stands is then its current score.
    pub layers: Vec<[i64; 2]>,
    pub starts: Vec<i32>,
    scale: Scale,
}

impl Scores {
    pub fn new(plan: &Plan, attribute: usize, fighters: usize) -> Self {
        let times = |it: &Move| it.timer.is_some() && it.parts().iter().any(|it| it.0 == attribute);
        Self {
            current: vec![0; if plan.is_touched[attribute] { fighters } else { 0 }],
            layers: vec![[0; 2]; if plan.moves.iter().any(times) { fighters } else { 0 }],
            starts: vec![0; fighters],
            scale: plan.scenario.laws().scales[attribute],
        }
    }

    /// Adds to the base of one side of each row, and tells how far that moved.
    #[inline(always)]
    pub fn shift(
        &mut self,
        side: Side,
        amounts: impl Iterator<Item = (Row, i32)>,
        mut moved: impl FnMut(Row, i64),
    ) {
        let (scale, starts, current) = (self.scale, &self.starts[..], &mut self.current[..]);
        let shifted =
            |row: Row, base, by: i32| scale.shifted(base, starts[row.fighter(side)], by.into());
        if self.layers.is_empty() {
            for (row, by) in amounts {
                let before = current[row.fighter(side)].into();
                let base = shifted(row, before, by);
                current[row.fighter(side)] = base.max(scale.min.into()) as i32;
                moved(row, base - before);
            }
            return;
        }
        for (row, by) in amounts {
            let [base, timed] = &mut self.layers[row.fighter(side)];
            let before = std::mem::replace(base, shifted(row, *base, by));
            current[row.fighter(side)] = scale.current(*base, *timed);
            moved(row, *base - before);
        }
    }

    /// [`Self::shift`] for damage, which no limit of the base holds back. It adds to `taken` too.
    #[inline(never)]
    pub fn hurt(&mut self, rows: &[Row], amounts: &[i32], taken: &mut [u64]) {
        let (current, layers) = (&mut self.current[..], &mut self.layers[..]);
        let taken = &mut taken[..current.len()];
        for (row, &amount) in rows.iter().zip(amounts) {
            current[row.b()] = (current[row.b()] - amount).max(0);
            taken[row.b()] += u64::from(amount as u32);
        }
        for (row, &amount) in rows.iter().zip(if layers.is_empty() { &[] } else { amounts }) {
            let [base, timed] = &mut layers[row.b()];
            *base -= i64::from(amount);
            current[row.b()] = self.scale.current(*base, *timed);
        }
    }

    #[inline(always)]
    pub fn add_timed(&mut self, fighter: usize, by: i64) {
        let [base, timed] = &mut self.layers[fighter];
        *timed += by;
        self.current[fighter] = self.scale.current(*base, *timed);
    }
}
