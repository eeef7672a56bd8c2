//! One attribute of every fighter, in steps.

use super::Row;
use super::columns::ByFighter;
use super::plan::Plan;
use crate::model::Side;
use crate::model::program::Scale;

pub struct Scores<'a> {
    /// Not kept up if nothing changes it.
    pub current: Box<ByFighter<i32>>,
    /// The base, and the sum of timed effects. Empty unless [`Plan::is_layered`].
    pub layers: Vec<[i64; 2]>,
    /// By member of the cast.
    pub starts: &'a [i32],
    scale: Scale,
    /// The least that a base can be.
    floor: i64,
}

impl<'a> Scores<'a> {
    pub fn new(plan: &'a Plan, attribute: usize, fighters: usize) -> Self {
        let scale = plan.scenario.laws().scales[attribute];
        Self {
            current: ByFighter::boxed(),
            layers: vec![[0; 2]; if plan.is_layered[attribute] { fighters } else { 0 }],
            starts: &plan.starts[attribute],
            scale,
            floor: scale.shifted(i64::MIN, scale.max, 0),
        }
    }

    /// Adds to the base of one side of each row, if it stands. Each amount becomes how far that moved.
    #[inline(never)]
    pub fn shift(
        &mut self,
        rows: &[Row],
        side: Side,
        (stands, cast): (&ByFighter<bool>, &ByFighter<u16>),
        amounts: &mut [i64],
    ) {
        let (scale, starts, current) = (self.scale, self.starts, &mut *self.current);
        let shifts = rows.iter().map(|row| row.fighter(side)).zip(amounts);
        // `Scale::shifted`, with the floor worked out once.
        let floor = self.floor;
        let shifted = |fighter: usize, base: i64, by: i64| {
            let ceiling =
                if scale.is_pool { starts[usize::from(cast[fighter])] } else { scale.max };
            (base + (by & -i64::from(stands[fighter]))).max(floor).min(ceiling.into())
        };
        if self.layers.is_empty() {
            for (fighter, by) in shifts {
                let before = current[fighter].into();
                let base = shifted(fighter, before, *by);
                (current[fighter], *by) = (base.max(scale.min.into()) as i32, base - before);
            }
            return;
        }
        for (fighter, by) in shifts {
            let [base, timed] = &mut self.layers[fighter];
            let before = std::mem::replace(base, shifted(fighter, *base, *by));
            (current[fighter], *by) = (scale.current(*base, *timed), *base - before);
        }
    }

    /// [`Self::shift`] for damage, which no limit of the base holds back. It gives a bit for each
    /// row in which that leaves no health.
    #[inline(always)]
    pub fn hurt(&mut self, rows: &[Row], amounts: &[i32], mut note: impl FnMut(Row, u64)) -> u64 {
        let (blows, current) = (rows.iter().zip(amounts).rev(), &mut *self.current);
        if self.layers.is_empty() {
            return blows.fold(0, |spent, (&row, &amount)| {
                let left = (current[row.b()] as u32).saturating_sub(amount as u32);
                current[row.b()] = left as i32;
                note(row, (amount as u32).into());
                2 * spent + u64::from(left == 0)
            });
        }
        blows.fold(0, |spent, (&row, &amount)| {
            let [base, timed] = &mut self.layers[row.b()];
            *base -= i64::from(amount);
            current[row.b()] = self.scale.current(*base, *timed);
            note(row, (amount as u32).into());
            2 * spent + u64::from(current[row.b()] < 1)
        })
    }

    /// For the `b` of each row.
    #[inline(always)]
    pub fn add_timed(&mut self, amounts: impl Iterator<Item = (Row, i64)>) {
        let (scale, layers, current) = (self.scale, &mut self.layers[..], &mut *self.current);
        if layers.is_empty() {
            return amounts.for_each(|(row, by)| current[row.b()] += by as i32);
        }
        for (row, by) in amounts {
            let [base, timed] = &mut layers[row.b()];
            *timed += by;
            current[row.b()] = scale.current(*base, *timed);
        }
    }
}
