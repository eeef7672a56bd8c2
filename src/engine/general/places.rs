//! Where every fighter stands. Each axis is a column, so that a team's distances are measured together.

use super::columns::ByFighter;
use crate::model::Location;

pub struct Places(pub [Box<ByFighter<f32>>; 3]);

impl Places {
    #[inline(always)]
    pub fn get(&self, fighter: usize) -> Location {
        Location([self.0[0][fighter], self.0[1][fighter], self.0[2][fighter]])
    }

    #[inline(always)]
    pub fn set(&mut self, fighter: usize, place: Location) {
        [self.0[0][fighter], self.0[1][fighter], self.0[2][fighter]] = place.0;
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        for axis in &mut self.0 {
            (axis[one], axis[other]) = (axis[other], axis[one]);
        }
    }

    /// From one fighter to each of several.
    #[inline(always)]
    pub fn distances<const N: usize>(&self, from: usize, first: usize) -> [f64; N] {
        let ([x, y, z], here, mut all) = (&self.0, self.get(from), [0.0; N]);
        let (x, y, z) = (x.several::<N>(first), y.several::<N>(first), z.several::<N>(first));
        for (place, distance) in all.iter_mut().enumerate() {
            *distance =
                here.distance_squared(Location([x[place], y[place], z[place]])).sqrt().into();
        }
        all
    }
}
