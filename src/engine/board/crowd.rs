//! Some of a battle's seats.

use std::ops::BitAnd;

use crate::model::limits::SUPERS;

/// It iterates over them in the order of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crowd([u64; SUPERS / 64]);

impl Crowd {
    #[inline]
    pub fn has(&self, seat: usize) -> bool {
        self.0[seat / 64] >> (seat % 64) & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, seat: usize) {
        self.0[seat / 64] |= 1 << (seat % 64);
    }

    #[inline]
    pub fn remove(&mut self, seat: usize) {
        self.0[seat / 64] &= !(1 << (seat % 64));
    }

    #[inline]
    pub fn without(mut self, seat: usize) -> Self {
        self.remove(seat);
        self
    }

    #[inline]
    pub fn but(self, others: Self) -> Self {
        self & Self(others.0.map(|word| !word))
    }

    #[inline]
    pub fn only(self, seat: usize) -> Self {
        self & Self::from_iter([seat])
    }

    #[inline]
    pub fn and(self, others: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | others.0[word]))
    }

    #[inline]
    pub fn those(self, mut holds: impl FnMut(usize) -> bool) -> Self {
        self.filter(|&seat| holds(seat)).collect()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.0.iter().filter(|word| **word != 0).map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl BitAnd for Crowd {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Iterator for Crowd {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (word, bits) = self.0.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
        let seat = 64 * word + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(seat)
    }
}

impl FromIterator<usize> for Crowd {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        let mut all = Self::default();
        seats.into_iter().for_each(|seat| all.add(seat));
        all
    }
}
