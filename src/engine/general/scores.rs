//! One attribute of every fighter, in steps.

use super::Row;
use super::plan::{Move, Plan};
use crate::model::Side;
use crate::model::program::{Adjusted, Operation, Scale};

pub struct Scores {
    /// Empty if nothing changes it.
    pub current: Vec<i32>,
    /// The base, and the sum of timed effects. Empty if there are none, as the base of whoever
    /// stands is then its current score.
    pub layers: Vec<[i64; 2]>,
    pub starts: Vec<i32>,
    /// The part of the timed effects that is auras. Empty if there are none.
    pub auras: Vec<i64>,
    scale: Scale,
}

impl Scores {
    pub fn new(plan: &Plan, attribute: usize, fighters: usize) -> Self {
        let times = |it: &Move| it.timer.is_some() && it.parts().iter().any(|it| it.0 == attribute);
        let has_auras = plan.with_auras.contains(&attribute);
        let grows = |it: &Move| {
            let is_it = |it: &Operation| matches!(it, Operation::Adjust { what, .. } if *what == Adjusted::Start(attribute));
            it.rule.operations().any(is_it)
        };
        let has_layers = has_auras || plan.moves.iter().any(|it| times(it) || grows(it));
        Self {
            auras: vec![0; if has_auras { fighters } else { 0 }],
            current: vec![0; if plan.is_touched[attribute] { fighters } else { 0 }],
            layers: vec![[0; 2]; if has_layers { fighters } else { 0 }],
            starts: vec![0; fighters],
            scale: plan.scenario.laws().scales[attribute],
        }
    }

    /// Gives a fighter a starting value and a score, with nothing on top.
    pub fn set(&mut self, fighter: usize, start: i32, score: i32) {
        self.starts[fighter] = start;
        self.current.get_mut(fighter).into_iter().for_each(|it| *it = score);
        self.layers.get_mut(fighter).into_iter().for_each(|it| *it = [score.into(), 0]);
        self.auras.get_mut(fighter).into_iter().for_each(|it| *it = 0);
    }

    pub fn get(&self, fighter: usize) -> i32 {
        self.current.get(fighter).copied().unwrap_or(self.starts[fighter])
    }

    /// Takes every timed effect and aura off a fighter.
    pub fn strip(&mut self, fighter: usize) {
        if let Some(&[_, timed]) = self.layers.get(fighter) {
            self.add_timed(fighter, -timed);
        }
        self.auras.get_mut(fighter).into_iter().for_each(|it| *it = 0);
    }

    /// Adds to a starting value, which is then held, and takes the base with it.
    pub fn grow(&mut self, side: Side, row: Row, by: i32) {
        let (start, Scale { min, max, .. }) = (&mut self.starts[row.fighter(side)], self.scale);
        let before = std::mem::replace(start, start.saturating_add(by).clamp(min, max));
        let moved = *start - before;
        self.shift(side, [(row, moved)].into_iter(), |_, _| {});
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
    #[inline(always)]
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
