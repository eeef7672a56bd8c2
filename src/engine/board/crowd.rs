//! Some of a battle's seats.

use std::ops::BitAnd;

use crate::model::limits::SUPERS;

const HALF: usize = u128::BITS as usize;
const _: () = assert!(SUPERS <= 2 * HALF);

/// It iterates over them in the order of their numbers. It is two numbers and no array, so that it
/// stays in registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crowd(u128, u128);

impl Crowd {
    #[inline(always)]
    fn of(seat: usize) -> Self {
        if seat < HALF { Self(1 << seat, 0) } else { Self(0, 1 << (seat - HALF)) }
    }

    /// Of the first 64 seats, here and in the next.
    pub fn of_bits(bits: u64) -> Self {
        Self(bits.into(), 0)
    }

    pub fn first_bits(self) -> u64 {
        self.0 as u64
    }

    #[inline(always)]
    pub fn has(&self, seat: usize) -> bool {
        !self.only(seat).is_empty()
    }

    #[inline(always)]
    pub fn add(&mut self, seat: usize) {
        *self = self.and(Self::of(seat));
    }

    #[inline(always)]
    pub fn remove(&mut self, seat: usize) {
        *self = self.without(seat);
    }

    #[inline(always)]
    pub fn without(self, seat: usize) -> Self {
        self.but(Self::of(seat))
    }

    #[inline(always)]
    pub fn but(self, others: Self) -> Self {
        self & Self(!others.0, !others.1)
    }

    #[inline(always)]
    pub fn only(self, seat: usize) -> Self {
        self & Self::of(seat)
    }

    #[inline(always)]
    pub fn and(self, others: Self) -> Self {
        Self(self.0 | others.0, self.1 | others.1)
    }

    #[inline(always)]
    pub fn those(self, mut holds: impl FnMut(usize) -> bool) -> Self {
        self.filter(|&seat| holds(seat)).collect()
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        match self.is_one_at_most() {
            true => (!self.is_empty()).into(),
            false => (self.0.count_ones() + self.1.count_ones()) as usize,
        }
    }

    #[inline(always)]
    fn is_one_at_most(&self) -> bool {
        self.1 == 0 && self.0 & self.0.wrapping_sub(1) == 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0 | self.1 == 0
    }
}

impl BitAnd for Crowd {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl Iterator for Crowd {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let (rest, seat) = match *self {
            Self(0, 0) => return None,
            Self(0, high) => (Self(0, high & (high - 1)), HALF + high.trailing_zeros() as usize),
            Self(low, high) => (Self(low & (low - 1), high), low.trailing_zeros() as usize),
        };
        *self = rest;
        Some(seat)
    }
}

impl FromIterator<usize> for Crowd {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), |all, seat| all.and(Self::of(seat)))
    }
}
