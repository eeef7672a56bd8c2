//! One number or truth value for each lane.
//!
//! There are as many lanes as a vector has 16-bit numbers. What needs 32 bits takes two vectors.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use super::avx2;

pub const MOST_LANES: usize = 32;

pub const fn lanes<S: Simd>() -> usize {
    S::i16s::LEN
}

/// SSE2 has no byte shuffle, and no blend.
pub const fn can_shuffle<S: Simd>() -> bool {
    lanes::<S>() > 8 || cfg!(target_arch = "aarch64")
}

/// 16 bits. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Int<S: Simd>(pub [S::i16s; 1]);

/// 32 bits. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Word<S: Simd>(pub [S::i32s; 2]);

#[derive(Clone, Copy)]
pub struct Real<S: Simd>([S::f32s; 2]);

/// What comparing [`Int`]s gives.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub [S::mask16s; 1]);

/// What comparing [`Word`]s or [`Real`]s gives.
#[derive(Clone, Copy)]
pub struct WideMask<S: Simd>(pub [S::mask32s; 2]);

/// A value for each lane, or one for them all.
pub trait Operand<T> {
    fn like(self, model: T) -> T;
}

/// One number for all lanes of an [`Int`], in a sixteenth of the cache that AVX-512 would need.
/// It is there twice, because a load can repeat 32 bits at no cost, but not 16.
#[derive(Clone, Copy)]
pub struct Same(i32);

impl Same {
    pub fn new(value: i32) -> Self {
        Self(value << 16 | value & 0xffff)
    }
}

impl<S: Simd> Operand<Int<S>> for Same {
    #[inline(always)]
    fn like(self, model: Int<S>) -> Int<S> {
        Int([S::i32s::splat(model.0[0].token(), self.0).bitcast()])
    }
}

// The numbers in brackets list a type's vectors: a loop or a closure might not be inlined.
macro_rules! operators {
    ($type:ident $vectors:tt: ) => {};
    ($type:ident [$($i:tt)*]: $trait:ident $method:ident $($more:ident)*) => {
        impl<S: Simd, T: Operand<Self>> $trait<T> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.like(self);
                Self([$(self.0[$i].$method(other.0[$i])),*])
            }
        }
        operators!($type [$($i)*]: $($more)*);
    };
}

macro_rules! methods {
    ($type:ident $vectors:tt -> $output:ident: ) => {};
    ($type:ident [$($i:tt)*] -> $output:ident: $name:ident $method:ident $($more:ident)*) => {
        impl<S: Simd> $type<S> {
            #[inline(always)]
            pub fn $name(self, other: impl Operand<Self>) -> $output<S> {
                let other = other.like(self);
                $output([$(self.0[$i].$method(other.0[$i])),*])
            }
        }
        methods!($type [$($i)*] -> $output: $($more)*);
    };
}

macro_rules! numbers {
    ($type:ident [$($i:tt)*] of $scalar:ty, $vector:ident) => {
        impl<S: Simd> $type<S> {
            #[inline(always)]
            pub fn splat(simd: S, value: $scalar) -> Self {
                Self([S::$vector::splat(simd, value); _])
            }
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
                $type::splat(model.0[0].token(), self)
            }
        }

        operators!($type [$($i)*]: Add add Sub sub Mul mul);
    };
}

macro_rules! whole_numbers {
    ($type:ident [$($i:tt)*] of $scalar:ty, $mask:ident) => {
        operators!($type [$($i)*]: BitAnd bitand BitOr bitor BitXor bitxor);
        methods!($type [$($i)*] -> $type: min min max max);
        methods!($type [$($i)*] -> $mask: eq simd_eq ne simd_ne gt simd_gt);

        impl<S: Simd> Shl<u32> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn shl(self, bits: u32) -> Self {
                Self([$(self.0[$i] << bits),*])
            }
        }

        /// Brings in zeros.
        impl<S: Simd> Shr<u32> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                Self([$((self.0[$i].cast_unsigned() >> bits).cast_signed()),*])
            }
        }

        impl<S: Simd> $type<S> {
            #[inline(always)]
            pub fn lt(self, other: impl Operand<Self>) -> $mask<S> {
                other.like(self).gt(self)
            }

            /// `self` in the lanes of `mask`, and `other` elsewhere.
            #[inline(always)]
            pub fn when(self, mask: $mask<S>, other: impl Operand<Self>) -> Self {
                let other = other.like(self);
                Self([$(mask.0[$i].select(self.0[$i], other.0[$i])),*])
            }

            /// Replaces the lanes of `mask`.
            #[inline(always)]
            pub fn assign(&mut self, mask: $mask<S>, value: impl Operand<Self>) {
                *self = value.like(*self).when(mask, *self);
            }

            #[inline(always)]
            pub fn get(&self, lane: usize) -> $scalar {
                let (vector, place) = place_of::<S>(lane, self.0.len());
                self.0[vector][place]
            }

            #[inline(always)]
            pub fn set(&mut self, lane: usize, value: $scalar) {
                let (vector, place) = place_of::<S>(lane, self.0.len());
                self.0[vector][place] = value;
            }

            /// `self` in the lanes of `mask`, and 0 elsewhere.
            #[inline(always)]
            pub fn only(self, mask: $mask<S>) -> Self {
                Self([$(self.0[$i] & mask.0[$i].to_vector()),*])
            }

            /// Adds to the lanes of `mask`.
            #[inline(always)]
            pub fn add_in(&mut self, mask: $mask<S>, amount: impl Operand<Self>) {
                *self = *self + amount.like(*self).only(mask);
            }
        }
    };
}

macro_rules! masks {
    ($type:ident [$($i:tt)*]) => {
        impl<S: Simd> Operand<$type<S>> for $type<S> {
            #[inline(always)]
            fn like(self, _: Self) -> Self {
                self
            }
        }

        operators!($type [$($i)*]: BitAnd bitand BitOr bitor);

        impl<S: Simd> Not for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Self([$(!self.0[$i]),*])
            }
        }
    };
}

numbers!(Int [0] of i16, i16s);
numbers!(Word [0 1] of i32, i32s);
numbers!(Real [0 1] of f32, f32s);
whole_numbers!(Int [0] of i16, Mask);
whole_numbers!(Word [0 1] of i32, WideMask);
operators!(Real [0 1]: Div div);
methods!(Real [0 1] -> Real: min min);
methods!(Real [0 1] -> WideMask: le simd_le);
masks!(Mask[0]);
masks!(WideMask [0 1]);

impl<S: Simd> Int<S> {
    /// -1 in the lanes of `mask`, and 0 elsewhere.
    #[inline(always)]
    pub fn of_mask(mask: Mask<S>) -> Self {
        Self([mask.0[0].to_vector()])
    }

    /// [`Self::has`] for one bit. Of a comparison that is used in many places, the compiler keeps
    /// a narrower copy, which it must widen for each.
    #[inline(always)]
    pub fn has_bit(self, bit: u32) -> Mask<S> {
        Mask([S::mask16s::from_vector(self.0[0] << (15 - bit) >> 15)])
    }

    #[inline(always)]
    pub fn has(self, bits: impl Operand<Self>) -> Mask<S> {
        (self & bits).ne(0)
    }
}

impl<S: Simd> Word<S> {
    /// Which of the two vectors holds a lane.
    #[inline(always)]
    pub fn half_of(lane: usize) -> usize {
        place_of::<S>(lane, 2).0
    }

    /// The bits that are set in any lane.
    #[inline(always)]
    pub fn union(self) -> u32 {
        (self.0[0] | self.0[1]).as_slice().iter().fold(0, |all, &bits| all | bits as u32)
    }

    /// From the start of `values`, in an order that only [`Self::store`] need know.
    #[inline(always)]
    pub fn load(simd: S, values: &[i32]) -> Self {
        let (first, second) = values[..lanes::<S>()].split_at(lanes::<S>() / 2);
        Self([S::i32s::from_slice(simd, first), S::i32s::from_slice(simd, second)])
    }

    #[inline(always)]
    pub fn store(self, values: &mut [i32]) {
        let (first, second) = values[..lanes::<S>()].split_at_mut(lanes::<S>() / 2);
        self.0[0].store_slice(first);
        self.0[1].store_slice(second);
    }

    /// [`Self::assign`] to lanes that hold 0 or that value, which is less work with no blend.
    #[inline(always)]
    pub fn fill_in(&mut self, mask: WideMask<S>, value: Self) {
        *self = if can_shuffle::<S>() { value.when(mask, *self) } else { *self | value.only(mask) };
    }

    /// [`Self::assign`] for a word in memory. Of that the compiler makes a masked store, which
    /// takes AMD's AVX2 dozens of cycles.
    #[inline(always)]
    pub fn overwrite(&mut self, mask: WideMask<S>, value: i32) {
        self.add_in(mask, value.like(*self) - *self);
    }

    #[inline(always)]
    pub fn to_real(self) -> Real<S> {
        Real([self.0[0].to_float(), self.0[1].to_float()])
    }

    /// The floats whose bits these are.
    #[inline(always)]
    pub fn as_real(self) -> Real<S> {
        Real([self.0[0].bitcast(), self.0[1].bitcast()])
    }
}

impl<S: Simd> Real<S> {
    #[inline(always)]
    pub fn bits(self) -> Word<S> {
        Word([self.0[0].bitcast(), self.0[1].bitcast()])
    }

    /// The lesser of two that are not negative, of which `other` may be not a number.
    #[inline(always)]
    pub fn min_number(self, other: Self) -> Self {
        let lesser = |i: usize| S::f32s::from_bits(self.0[i].to_bits().min(other.0[i].to_bits()));
        Self([lesser(0), lesser(1)])
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self([self.0[0].sqrt(), self.0[1].sqrt()])
    }

    #[inline(always)]
    pub fn truncate(self) -> Word<S> {
        Word([self.0[0].to_int(), self.0[1].to_int()])
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn from_bits(simd: S, bits: u64) -> Self {
        Self([S::mask16s::from_bitmask(simd, bits)])
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0[0].to_bitmask()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[0].any_true()
    }
}

impl<S: Simd> WideMask<S> {
    #[inline(always)]
    pub fn any(self) -> bool {
        (self.0[0] | self.0[1]).any_true()
    }
}

/// In which of a value's one or two vectors a lane is, and where.
#[inline(always)]
fn place_of<S: Simd>(lane: usize, vectors: usize) -> (usize, usize) {
    // Of a remainder the compiler makes a comparison and a choice.
    let (lane, len) = (lane & (lanes::<S>() - 1), lanes::<S>() / vectors);
    let place = if vectors == 2 { avx2::place_of::<S>(lane) } else { lane };
    (place >> len.ilog2(), place & (len - 1))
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
