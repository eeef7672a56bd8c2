//! One number or truth value for each lane.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

pub const MOST_LANES: usize = 16;

pub const fn lanes<S: Simd>() -> usize {
    S::i32s::LEN
}

#[derive(Clone, Copy)]
pub struct Int<S: Simd>(pub S::i32s);

#[derive(Clone, Copy)]
pub struct Real<S: Simd>(S::f32s);

#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub S::mask32s);

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
    ($type:ident with $scalar:ty: $($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait<$scalar> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $scalar) -> Self {
                Self(self.0.$method(other))
            }
        }
    )*};
}

operators!(Int: Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(Int with i32: Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(Int with u32: Shl shl, Shr shr);
operators!(Real: Add add, Sub sub, Mul mul, Div div);
operators!(Real with f32: Add add, Mul mul);
operators!(Mask: BitAnd bitand, BitOr bitor, BitXor bitxor);

/// A value for each lane, or one for them all.
pub trait Operand<T> {
    fn like(self, model: T) -> T;
}

macro_rules! numbers {
    ($type:ident of $scalar:ty, $vector:ident: $($name:ident $method:ident -> $output:ident),*) => {
        impl<S: Simd> $type<S> {
            #[inline(always)]
            pub fn splat(simd: S, value: $scalar) -> Self {
                Self(S::$vector::splat(simd, value))
            }

            /// `self` in the lanes of `mask`, and `other` elsewhere.
            #[inline(always)]
            pub fn when(self, mask: Mask<S>, other: impl Operand<Self>) -> Self {
                let other = other.like(self);
                Self(mask.0.select(self.0, other.0))
            }

            $(#[inline(always)]
            pub fn $name(self, other: impl Operand<Self>) -> $output<S> {
                let other = other.like(self);
                $output(self.0.$method(other.0))
            })*
        }

        impl<S: Simd> Operand<$type<S>> for $type<S> {
            #[inline(always)]
            fn like(self, _: Self) -> Self {
                self
            }
        }

        impl<S: Simd> Operand<$type<S>> for $scalar {
            #[inline(always)]
            fn like(self, model: $type<S>) -> $type<S> {
                $type::splat(model.0.token(), self)
            }
        }
    };
}

numbers!(Int of i32, i32s: min min -> Int, max max -> Int, eq simd_eq -> Mask, ne simd_ne -> Mask,
    lt simd_lt -> Mask, gt simd_gt -> Mask);
numbers!(Real of f32, f32s: min min -> Real, le simd_le -> Mask);

impl<S: Simd> Int<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> i32 {
        self.0[lane % lanes::<S>()]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: i32) {
        self.0[lane % lanes::<S>()] = value;
    }

    /// Replaces the lanes of `mask`.
    #[inline(always)]
    pub fn assign(&mut self, mask: Mask<S>, value: impl Operand<Self>) {
        *self = value.like(*self).when(mask, *self);
    }

    /// Adds to the lanes of `mask`.
    #[inline(always)]
    pub fn add_in(&mut self, mask: Mask<S>, amount: impl Operand<Self>) {
        *self = *self + amount.like(*self).when(mask, 0);
    }

    /// Exchanges the lanes of `mask`.
    #[inline(always)]
    pub fn swap_in(&mut self, mask: Mask<S>, other: &mut Self) {
        (*self, *other) = (other.when(mask, *self), self.when(mask, *other));
    }

    #[inline(always)]
    pub fn has(self, bits: impl Operand<Self>) -> Mask<S> {
        (self & bits.like(self)).ne(0)
    }

    /// A shift to the right that brings in zeros.
    #[inline(always)]
    pub fn shift_down(self, bits: u32) -> Self {
        Self((self.0.cast_unsigned() >> bits).cast_signed())
    }

    /// For numbers that are not negative.
    #[inline(always)]
    pub fn shift_down_by(self, bits: Self) -> Self {
        Self(self.0 >> bits.0)
    }

    #[inline(always)]
    pub fn rotate_left(self, bits: u32) -> Self {
        self << bits | self.shift_down(32 - bits)
    }

    #[inline(always)]
    pub fn to_real(self) -> Real<S> {
        Real(self.0.to_float())
    }

    /// The floats whose bits these are.
    #[inline(always)]
    pub fn as_real(self) -> Real<S> {
        Real(S::f32s::from_bits(self.0.cast_unsigned()))
    }
}

impl<S: Simd> Real<S> {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn truncate(self) -> Int<S> {
        Int(self.0.to_int())
    }

    #[inline(always)]
    pub fn bits(self) -> Int<S> {
        Int(self.0.to_bits().cast_signed())
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn from_bits(simd: S, bits: u64) -> Self {
        Self(S::mask32s::from_bitmask(simd, bits))
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.to_bitmask()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The lanes whose bits are set, lowest first.
pub struct LanesIn(pub u64);

impl Iterator for LanesIn {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % MOST_LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}
