//! Whose turn it is.

use super::Battle;
use super::cells::role;
use super::crowd::{ById, Crowd, IDS, Id, List};
use super::rows::head;
use crate::engine::board::RANK_OF_THE_DOWN;
use crate::engine::dice::layout::{MEMBER_BITS, TIE_BITS};
use crate::engine::dice::{Dice, InitiativeRoll, Moment, site};
use crate::model::Order;
use crate::model::limits::SUPERS;

/// Up to so many whole initiatives are ranked by counting, which has no branch that goes by the dice.
const FEW: usize = 12;

/// The greater acts first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Initiative {
    /// The bits of its value, turned so that they are in order. 0 until it is rolled.
    value: u64,
    /// The tie-break, and then the id.
    rest: u64,
}

const REST_BITS: u32 = TIE_BITS + MEMBER_BITS + IDS.ilog2();

pub struct TurnOrder {
    /// Room to rank this round's initiatives in.
    keys: ById<u64>,
    /// The turns of this round: ids, or under `"alternate"` teams. Then the place of the next.
    list: List,
    next: usize,
    /// Those who have arrived since it was made.
    late: Crowd,
    pub is_made: bool,
    opener: Option<usize>,
    /// Or the head of its row.
    pub acted_last: [u8; 2],
    /// It tells this round from all others, of any battle.
    pub stamp: u64,
    /// In this round.
    pub turns: u32,
    pub arrivals: u32,
}

impl TurnOrder {
    pub const NONE: Self = Self {
        keys: ById([0; IDS]),
        list: List::EMPTY,
        next: 0,
        late: Crowd::NONE,
        is_made: false,
        opener: None,
        acted_last: [0; 2],
        stamp: 0,
        turns: 0,
        arrivals: 0,
    };

    pub fn begin(&mut self) {
        (self.is_made, self.opener, self.acted_last) = (false, None, [head(0), head(1)]);
    }

    #[inline(always)]
    fn next_listed(&mut self) -> Option<Id> {
        self.next += 1;
        (self.next <= self.list.places().end).then(|| self.list.at(self.next - 1))
    }
}

impl Battle<'_> {
    /// What a cooldown counts in.
    #[inline(always)]
    pub(super) fn now(&self, id: Id) -> u32 {
        match self.laws.order {
            Order::Initiative | Order::Sides => self.round,
            Order::Alternate | Order::Clock => self.fighters[id].turns,
        }
    }

    /// Whether a turn rolls the dice that the battle's stream has for its member and round.
    #[inline(always)]
    pub(super) fn uses_the_stream(&self, id: Id) -> bool {
        self.laws.order == Order::Initiative && self.action == 1 && self.plan.listed.has(id)
    }

    #[inline(always)]
    pub(super) fn come_last(&mut self, id: Id) {
        self.order.arrivals += 1;
        self.order.late.add(id);
        self.fighters[id].rank = (SUPERS as u32 + self.order.arrivals).min(RANK_OF_THE_DOWN - 1);
    }

    /// The stream is read in order, so it is read in each round up to the last that needs it.
    #[inline(always)]
    pub(super) fn make_order(&mut self) {
        let laws = self.laws;
        self.order.list.clear();
        match laws.order {
            Order::Initiative => self.order_by_initiative(),
            Order::Sides | Order::Alternate => {
                if laws.reroll_initiative || self.order.opener.is_none() {
                    self.find_the_opener();
                }
                let (first, list) = (self.order.opener.unwrap_or(0), &mut self.order.list);
                for team in [first, first ^ 1] {
                    match laws.order {
                        Order::Sides => {
                            self.rows.list(team, self.up & self.plan.teams[team % 2], list)
                        }
                        _ => list.push(team),
                    }
                }
            }
            Order::Clock => self.clock.time_left = 1.0,
        }
        (self.order.next, self.order.late, self.order.is_made) = (0, Crowd::NONE, true);
    }

    #[inline(never)]
    fn find_the_opener(&mut self) {
        self.dice.begin_round(self.round);
        let mut highest = Initiative::default();
        for (team, seats) in self.plan.teams.into_iter().enumerate() {
            if !(self.up & seats).is_empty() {
                let key = self.roll_initiative(self.rows.front(team, self.up));
                if key > highest {
                    (highest, self.order.opener) = (key, Some(team));
                }
            }
        }
    }

    #[inline(never)]
    fn order_by_initiative(&mut self) {
        self.dice.begin_round(self.round);
        let (mut count, mut lost) = (0, 0);
        for id in self.up {
            if self.laws.reroll_initiative || self.fighters[id].initiative.value == 0 {
                self.fighters[id].initiative = self.roll_initiative(id);
            }
            // The low bits of a small whole number are 0, so the rest fits in the same word.
            let Initiative { value, rest } = self.fighters[id].initiative;
            (self.order.keys[count], count) = (value | rest, count + 1);
            lost |= value << (u64::BITS - REST_BITS);
        }
        if lost != 0 || count > FEW {
            self.sort_initiatives();
        } else {
            let keys = &self.order.keys.0[..count];
            for &key in keys {
                let (id, rank) =
                    (key as Id % IDS, keys.iter().filter(|&&other| other > key).count());
                self.order.list.put(rank, id);
                self.fighters[id].rank = rank as u32;
            }
        }
        if self.seated == self.up {
            return;
        }
        // A tie is always within a team, so only their order counts.
        for (team, seats) in self.plan.teams.into_iter().enumerate() {
            let mut down = List::EMPTY;
            self.rows.list(team, seats & self.seated.but(self.up), &mut down);
            for place in down.places() {
                self.fighters[down.at(place)].rank = RANK_OF_THE_DOWN + place as u32;
            }
        }
    }

    #[inline(never)]
    fn sort_initiatives(&mut self) {
        let (mut all, mut count) = (ById([0; IDS]), 0);
        for Initiative { value, rest } in self.up.map(|id| self.fighters[id].initiative) {
            (all[count], count) = (u128::from(value) << u64::BITS | u128::from(rest), count + 1);
        }
        all.0[..count].sort_unstable();
        for (rank, &key) in (0..).zip(all.0[..count].iter().rev()) {
            self.order.list.push(key as Id % IDS);
            self.fighters[key as Id].rank = rank;
        }
    }

    #[inline(always)]
    fn roll_initiative(&mut self, id: Id) -> Initiative {
        let (kit, seat, die) = (self.fighters[id].kit, self.seat(id), self.laws.initiative_die);
        let moment = Moment::turn(self.round, seat);
        let luck = match self.plan.listed.has(id) {
            true => self.dice.initiative(seat, die),
            false => InitiativeRoll::new([self.word(moment, site::ORDER); 2], seat, die),
        };
        self.cast(role::A, id);
        self.rolling = moment;
        let bits = (self.number(&kit.initiative) + f64::from(luck.roll)).to_bits();
        Initiative {
            value: if bits >> 63 == 0 { bits | 1 << 63 } else { bits.wrapping_neg() },
            rest: u64::from(luck.tie_break) * IDS as u64 + id as u64,
        }
    }

    /// If the round has another turn.
    #[inline(always)]
    pub(super) fn next_actor(&mut self) -> Option<Id> {
        match self.laws.order {
            _ if self.is_decided => None,
            Order::Initiative | Order::Sides => loop {
                let id = self.order.next_listed()?;
                if self.up.but(self.order.late).has(id) {
                    break Some(id);
                }
            },
            Order::Alternate => {
                let team = self.order.next_listed()? % 2;
                let up = Some(self.up & self.plan.teams[team]).filter(|it| !it.is_empty())?;
                let actor = self.rows.first_behind(self.order.acted_last[team], up);
                self.order.acted_last[team] = actor as u8;
                Some(actor)
            }
            Order::Clock => self.run_the_clock(),
        }
    }
}
