//! Sets of members, as bits.

/// A member's place in this engine: its team times [`TEAM`], plus its seat's position in that team.
pub type Id = usize;

/// The most seats that a team can have here.
pub const TEAM: usize = u64::BITS as usize;
pub const NOBODY: Id = u8::MAX as usize;

#[inline(always)]
pub fn team_of(id: Id) -> usize {
    id / TEAM % 2
}

#[inline(always)]
pub fn bit(id: Id) -> u64 {
    1 << (id % TEAM)
}

/// A value for each team. `array::map` is not inlined across the compiler's units.
#[inline(always)]
pub fn by_team<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}

/// Some members of one team. It iterates over them in the order of their seats.
#[derive(Clone, Copy, Default)]
pub struct Crowd {
    pub team: usize,
    pub bits: u64,
}

impl Crowd {
    #[inline(always)]
    pub fn of(id: Id) -> Self {
        Self { team: team_of(id), bits: bit(id) }
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u64) -> Self {
        Self { bits, ..self }
    }

    #[inline(always)]
    pub fn within(self, bits: u64) -> Self {
        self.with_bits(self.bits & bits)
    }

    #[inline(always)]
    pub fn has(self, id: Id) -> bool {
        (team_of(id) == self.team) & (self.bits & bit(id) != 0)
    }

    #[inline(always)]
    pub fn without(self, id: Id) -> Self {
        self.within(!(bit(id) * u64::from(team_of(id) == self.team)))
    }

    #[inline(always)]
    pub fn those(self, mut holds: impl FnMut(Id) -> bool) -> Self {
        self.with_bits(self.fold(0, |bits, id| bits | (bit(id) * u64::from(holds(id)))))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.bits & self.bits.wrapping_sub(1) != 0
    }

    /// Of a crowd that is not empty.
    #[inline(always)]
    pub fn first(self) -> Id {
        self.team * TEAM + self.bits.trailing_zeros() as usize
    }
}

impl Iterator for Crowd {
    type Item = Id;

    #[inline(always)]
    fn next(&mut self) -> Option<Id> {
        let first = (!self.is_empty()).then(|| self.first())?;
        self.bits &= self.bits - 1;
        Some(first)
    }
}

/// Some members of both teams.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Both(pub [u64; 2]);

impl Both {
    pub const ALL: Self = Self([u64::MAX; 2]);

    #[inline(always)]
    pub fn team(&self, team: usize) -> Crowd {
        Crowd { team, bits: self.0[team % 2] }
    }

    #[inline(always)]
    pub fn has(&self, id: Id) -> bool {
        self.0[team_of(id)] & bit(id) != 0
    }

    #[inline(always)]
    pub fn add(&mut self, id: Id) {
        self.0[team_of(id)] |= bit(id);
    }

    #[inline(always)]
    pub fn remove(&mut self, id: Id) {
        self.0[team_of(id)] &= !bit(id);
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    #[inline(always)]
    pub fn but(self, other: Self) -> Self {
        self.within(Self([!other.0[0], !other.0[1]]))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// Of some members: `None` if there are several.
    #[inline(always)]
    pub fn only(self) -> Option<Id> {
        let bits = u128::from(self.0[1]) << TEAM | u128::from(self.0[0]);
        (bits & bits.wrapping_sub(1) == 0).then(|| bits.trailing_zeros() as Id)
    }

    #[inline(always)]
    pub fn each(self, mut see: impl FnMut(Id)) {
        for team in 0..2 {
            for id in self.team(team) {
                see(id);
            }
        }
    }
}
