//! Where every fighter stands. Each axis is a column, so that a team's distances are measured together.

use std::ops::Range;

use crate::model::Location;

pub struct Places(pub [Vec<f32>; 3]);

impl Places {
    #[inline(always)]
    pub fn get(&self, fighter: usize) -> Location {
        Location([self.0[0][fighter], self.0[1][fighter], self.0[2][fighter]])
    }

    #[inline(always)]
    pub fn set(&mut self, fighter: usize, place: Location) {
        self.0.iter_mut().zip(place.0).for_each(|(axis, coordinate)| axis[fighter] = coordinate);
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        self.0.iter_mut().for_each(|axis| axis.swap(one, other));
    }

    #[inline(always)]
    pub fn of(&self, fighters: Range<usize>) -> impl Iterator<Item = Location> {
        let [x, y, z] = &self.0;
        let (x, y, z) = (&x[fighters.clone()], &y[fighters.clone()], &z[fighters]);
        x.iter().zip(y).zip(z).map(|((&x, &y), &z)| Location([x, y, z]))
    }
}
