//! The two sides.

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Team {
    A,
    B,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// `a` or `b`, as in scenario files and tables.
    pub fn key(self) -> &'static str {
        ["a", "b"][self as usize]
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}
