//! Between 16 bits and 32.
//!
//! AVX2 is slow to move anything from one half of a vector to the other. So there, the two vectors
//! of a [`Word`] hold the lanes in the order in which they come when nothing crosses.

use fearless_simd::prelude::*;

use super::avx2;
use super::lanes::{Int, Mask, WideMask, Word};

impl<S: Simd> Int<S> {
    #[inline(always)]
    pub fn widen(self) -> Word<S> {
        if avx2::is_used::<S>() {
            return Word::from_halves(self, Self([self.0[0] >> 15]));
        }
        Word(self.0[0].widen().into())
    }

    /// The high half of the product, without signs.
    #[inline(always)]
    pub fn high_product(self, other: Self) -> Self {
        let (one, other) = (self.0[0].cast_unsigned(), other.0[0].cast_unsigned());
        // The compiler makes one instruction of this.
        let product = |lane| ((u32::from(one[lane]) * u32::from(other[lane])) >> 16) as u16;
        Self([S::u16s::from_fn(one.token(), product).cast_signed()])
    }

    /// The whole product of two numbers from 0 to 32,767.
    #[inline(always)]
    pub fn times(self, other: Self) -> Word<S> {
        Word::from_halves(self * other, self.high_product(other))
    }
}

impl<S: Simd> Word<S> {
    #[inline(always)]
    pub fn from_halves(low: Int<S>, high: Int<S>) -> Self {
        let [first, second] = match avx2::interleave::<S>([low.0[0], high.0[0]]) {
            Some(pair) => pair,
            None => low.0[0].interleave(high.0[0]).into(),
        };
        Self([first.bitcast(), second.bitcast()])
    }

    /// The low halves and the high ones.
    #[inline(always)]
    pub fn halves(self) -> (Int<S>, Int<S>) {
        let pair: [S::i16s; 2] = [self.0[0].bitcast(), self.0[1].bitcast()];
        let [low, high] = match avx2::deinterleave::<S>(pair) {
            Some(halves) => halves,
            None => pair[0].deinterleave(pair[1]).into(),
        };
        (Int([low]), Int([high]))
    }

    /// The nearest number that fits.
    #[inline(always)]
    pub fn narrow(self) -> Int<S> {
        match avx2::narrow::<S>([self.0[0].bitcast(), self.0[1].bitcast()]) {
            Some([narrowed, _]) => Int([narrowed]),
            None => Int([self.0[0].saturating_narrow(self.0[1])]),
        }
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn widen(self) -> WideMask<S> {
        if avx2::is_used::<S>() {
            let ones = Int([self.0[0].to_vector()]);
            let [first, second] = Word::<S>::from_halves(ones, ones).0;
            return WideMask([S::mask32s::from_vector(first), S::mask32s::from_vector(second)]);
        }
        WideMask(self.0[0].widen().into())
    }
}

impl<S: Simd> WideMask<S> {
    #[inline(always)]
    pub fn narrow(self) -> Mask<S> {
        if avx2::is_used::<S>() {
            let ones = Word::<S>([self.0[0].to_vector(), self.0[1].to_vector()]);
            return Mask([S::mask16s::from_vector(ones.narrow().0[0])]);
        }
        Mask([self.0[0].narrow(self.0[1])])
    }
}
