//! Whose turn it is.

use super::Battle;
use super::clock::Clock;
use super::closures::Operand;
use super::crowd::{Both, Id, by_team, team_of};
use super::queue::{Cause, Event};
use super::turn::TURN;
use crate::engine::board::RANK_OF_THE_DOWN;
use crate::engine::dice::{Dice, InitiativeRoll, Moment, site};

use crate::model::limits::SUPERS;
use crate::model::{Happening, Order};

#[derive(Default)]
pub struct TurnOrder {
    /// The initiatives of this round, the highest last. Each ends in its id.
    rolled: Vec<u128>,
    /// The turns of this round that are still to come, the next last: ids, or under `"alternate"` teams.
    to_come: Vec<Id>,
    /// Those who have arrived since it was made.
    late: Both,
    pub is_made: bool,
    opener: Option<usize>,
    pub acted_last: [Option<Id>; 2],
    pub clock: Clock,
    /// It tells this round from all others, of any battle.
    pub stamp: u64,
    /// In this round.
    pub turns: u32,
    pub arrivals: u32,
}

impl TurnOrder {
    pub fn begin(&mut self) {
        (self.is_made, self.opener, self.acted_last) = Default::default();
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
        self.laws.order == Order::Initiative && self.action == 1 && self.listed.has(id)
    }

    pub(super) fn come_last(&mut self, id: Id) {
        self.order.arrivals += 1;
        self.order.late.add(id);
        self.fighters[id].rank = (SUPERS as u32 + self.order.arrivals).min(RANK_OF_THE_DOWN - 1);
    }

    /// The stream is read in order, so it is read in each round up to the last that needs it.
    #[inline]
    pub(super) fn make_order(&mut self) {
        let laws = self.laws;
        self.order.to_come.clear();
        match laws.order {
            Order::Initiative => self.order_by_initiative(),
            Order::Sides | Order::Alternate => {
                if laws.reroll_initiative || self.order.opener.is_none() {
                    self.dice.begin_round(self.round);
                    let fronts = by_team(|team| self.rows.first_from(0, self.up.team(team)));
                    let highest =
                        fronts.into_iter().flatten().map(|id| self.roll_initiative(id)).max();
                    self.order.opener =
                        highest.map(|key| team_of((key as u8).into())).or(self.order.opener);
                }
                let first = self.order.opener.unwrap_or(0);
                for team in [first ^ 1, first] {
                    match laws.order {
                        Order::Sides => {
                            self.order.to_come.extend(self.rows.in_order(self.up.team(team)).rev())
                        }
                        _ => self.order.to_come.push(team),
                    }
                }
            }
            Order::Clock => {}
        }
        (self.order.late, self.order.is_made, self.order.clock.time_left) =
            (Both::default(), true, 1.0);
    }

    fn order_by_initiative(&mut self) {
        self.dice.begin_round(self.round);
        self.order.rolled.clear();
        self.up.each(|id| {
            if self.laws.reroll_initiative || self.fighters[id].initiative == 0 {
                self.fighters[id].initiative = self.roll_initiative(id);
            }
            self.order.rolled.push(self.fighters[id].initiative);
        });
        self.order.rolled.sort_unstable();
        self.order.to_come.extend(self.order.rolled.iter().map(|&key| Id::from(key as u8)));
        self.order
            .to_come
            .iter()
            .rev()
            .zip(0..)
            .for_each(|(&id, rank)| self.fighters[id].rank = rank);
        self.seated.but(self.up).each(|id| {
            self.fighters[id].rank = RANK_OF_THE_DOWN + self.rows.position(id) as u32;
        });
    }

    /// Gives a key that sorts as the initiative does, and ends in the id.
    #[inline(always)]
    fn roll_initiative(&mut self, id: Id) -> u128 {
        let (it, die) = (&self.fighters[id], self.laws.initiative_die);
        let (kit, seat, moment) = (it.kit, it.seat, Moment::turn(self.round, it.seat));
        let luck = match self.listed.has(id) {
            true => self.dice.initiative(seat, die),
            false => {
                InitiativeRoll::new([self.dice.words(moment, site::ORDER, 0)[0]; 2], seat, die)
            }
        };
        self.open_use(TURN, id, moment);
        let bits = (kit.initiative.get(self) + f64::from(luck.roll)).to_bits();
        let in_order = bits ^ ((bits as i64 >> 63) as u64 | 1 << 63);
        u128::from(in_order) << 64
            | u128::from(u64::from(luck.tie_break) << 16 | (seat << 8 | id) as u64)
    }

    /// Starts the next turn of the round, if there is one.
    #[inline(always)]
    pub(super) fn next_turn(&mut self) -> Option<Id> {
        let actor = match self.laws.order {
            _ if self.is_decided => None,
            Order::Initiative | Order::Sides => loop {
                let id = self.order.to_come.pop()?;
                if self.up.but(self.order.late).has(id) {
                    break Some(id);
                }
            },
            Order::Alternate => {
                let team = self.order.to_come.pop()? % 2;
                let (up, last) = (self.up.team(team), self.order.acted_last[team]);
                let behind =
                    last.and_then(|last| self.rows.first_from(self.rows.position(last) + 1, up));
                self.order.acted_last[team] = behind.or_else(|| self.rows.first_from(0, up));
                self.order.acted_last[team]
            }
            Order::Clock => self.run_the_clock(),
        }?;
        self.actor = actor;
        self.count_a_deed();
        self.order.turns += 1;
        let it = &mut self.fighters[actor];
        it.turns += 1;
        it.turns_in = (
            if it.turns_in.1 == self.order.stamp { it.turns_in.0 + 1 } else { 1 },
            self.order.stamp,
        );
        self.queue.begin_stretch([it.seat as u32, it.turns_in.0]);
        self.count_a_turn(actor);
        self.raise_to_answer(Event::of(Happening::TurnStart, actor, Cause::NOBODYS, 0));
        Some(actor).filter(|_| !self.is_decided)
    }
}
