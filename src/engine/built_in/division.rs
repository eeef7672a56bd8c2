//! Division of 16-bit numbers by one that is known in advance, as a product and a shift.

#[derive(Clone, Copy)]
pub struct ShortDivision {
    pub multiplier: u16,
    /// Applied to the high half of the product.
    pub shift: u32,
}

impl ShortDivision {
    /// `None` unless it is exact for every dividend up to `most`, with a quotient of 15 bits.
    pub fn new(divisor: i32, most: i64) -> Option<Self> {
        let divisor = u64::from(u16::try_from(divisor).ok()?);
        let (most, shift) = (u64::from(u16::try_from(most).ok()?), (divisor - 1).checked_ilog2()?);
        let one = 1_u64 << (16 + shift);
        let multiplier = one.div_ceil(divisor);
        let is_exact = (multiplier * divisor - one) * most < one;
        is_exact.then_some(Self { multiplier: multiplier.try_into().ok()?, shift })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_exact_wherever_it_is_offered() {
        for (divisor, most) in
            (1..70_000).flat_map(|it| [32_767, 50_000, 65_535].map(|most| (it, most)))
        {
            let Some(division) = ShortDivision::new(divisor, most.into()) else {
                assert!(divisor == 1 || divisor > 65_535 || most > 32_767, "{divisor}");
                continue;
            };
            // The error grows with the dividend, and shows first just below a step.
            for dividend in [most, (most / divisor * divisor - 1).max(0)] {
                let product = dividend as u32 * u32::from(division.multiplier);
                assert_eq!((product >> 16 >> division.shift) as i32, dividend / divisor);
            }
        }
        assert!(ShortDivision::new(2, 65_536).is_none());
    }
}
