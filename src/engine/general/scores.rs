//! One attribute of every fighter, in steps.

use super::Row;
use super::columns::ByFighter;
use super::marks::places_in;
use super::plan::Plan;
use crate::engine::code::WIDTH;
use crate::model::Side;
use crate::model::program::Scale;

pub struct Scores<'a> {
    /// Not kept up if nothing changes it.
    pub current: Box<ByFighter<i32>>,
    /// The base, and the sum of timed effects. `None` unless [`Plan::is_layered`].
    pub layers: Option<Box<ByFighter<[i64; 2]>>>,
    /// By member of the cast.
    pub starts: &'a [i32],
    scale: Scale,
    /// The least that a base can be.
    floor: i64,
}

impl<'a> Scores<'a> {
    pub fn new(plan: &'a Plan, attribute: usize) -> Self {
        let scale = plan.scenario.laws().scales[attribute];
        Self {
            current: ByFighter::boxed(),
            layers: plan.is_layered[attribute].then(ByFighter::boxed),
            starts: &plan.starts[attribute],
            scale,
            floor: scale.shifted(i64::MIN, scale.max, 0),
        }
    }

    /// Adds to the base of one side of the rows that have a bit in `wanted`, if it stands. `moved`
    /// is told how far each did.
    #[inline(never)]
    pub fn shift(
        &mut self,
        (rows, wanted): (&[Row], u64),
        side: Side,
        (stands, cast): (&ByFighter<bool>, &ByFighter<u16>),
        amounts: &[i32; WIDTH],
        moved: &mut [i64; WIDTH],
    ) {
        let (scale, starts, current) = (self.scale, self.starts, &mut *self.current);
        // `Scale::shifted`, with the floor worked out once.
        let floor = self.floor;
        let mut shifted = |place: usize, fighter: usize, base: i64| {
            let ceiling =
                if scale.is_pool { starts[usize::from(cast[fighter])] } else { scale.max };
            let by = amounts[place] & -i32::from(stands[fighter]);
            let after = (base + i64::from(by)).max(floor).min(ceiling.into());
            moved[place] = after - base;
            after
        };
        let shifts = places_in(wanted).map(|place| (place, rows[place].on(side).index()));
        let Some(layers) = self.layers.as_deref_mut() else {
            for (place, fighter) in shifts {
                let base = shifted(place, fighter, current[fighter].into());
                current[fighter] = base.max(scale.min.into()) as i32;
            }
            return;
        };
        for (place, fighter) in shifts {
            let [base, timed] = &mut layers[fighter];
            *base = shifted(place, fighter, *base);
            current[fighter] = scale.current(*base, *timed);
        }
    }

    /// [`Self::shift`] for damage, which no limit of the base holds back. It gives a bit for each
    /// row in which that leaves no health.
    #[inline(always)]
    pub fn hurt(&mut self, rows: &[Row], amounts: &[i32], mut note: impl FnMut(Row, u64)) -> u64 {
        let (blows, current) = (rows.iter().zip(amounts).rev(), &mut *self.current);
        let Some(layers) = self.layers.as_deref_mut() else {
            return blows.fold(0, |spent, (&row, &amount)| {
                let left = (current[row.b()] as u32).saturating_sub(amount as u32);
                current[row.b()] = left as i32;
                note(row, (amount as u32).into());
                2 * spent + u64::from(left == 0)
            });
        };
        blows.fold(0, |spent, (&row, &amount)| {
            let [base, timed] = &mut layers[row.b()];
            *base -= i64::from(amount);
            current[row.b()] = self.scale.current(*base, *timed);
            note(row, (amount as u32).into());
            2 * spent + u64::from(current[row.b()] < 1)
        })
    }

    /// For the `b` of each row.
    #[inline(always)]
    pub fn add_timed(&mut self, amounts: impl Iterator<Item = (Row, i64)>) {
        let (scale, current) = (self.scale, &mut *self.current);
        let Some(layers) = self.layers.as_deref_mut() else {
            return amounts.for_each(|(row, by)| current[row.b()] += by as i32);
        };
        for (row, by) in amounts {
            let [base, timed] = &mut layers[row.b()];
            *timed += by;
            current[row.b()] = scale.current(*base, *timed);
        }
    }
}
