//! A battle: its fights, and their rounds.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Battle;
use super::cells::{CARRIED, METER, START_SLOT, of_battle};
use super::crowd::{ById, Crowd, IDS, Id, NOBODY};
use super::queue::Cause;
use super::scores::exactly;
use crate::engine::board::{Outcome, Settling};
use crate::engine::dice::Dice;
use crate::model::limits::RUNAWAY;
use crate::model::program::Deal;
use crate::model::{Happening, Order, Team};

impl Battle<'_> {
    /// Before the battles of a line-up.
    pub(super) fn listen_for(&mut self, line_up: &[usize]) {
        let members = line_up.iter().copied().chain(self.plan.scenario.summons());
        self.queue.heard = members.fold(0, |heard, member| heard | self.plan.heard_by[member]);
    }

    /// Plays battle number `index` of that line-up. `None` if `stop` was raised.
    pub(super) fn play(
        &mut self,
        line_up: &[usize],
        index: u64,
        stop: &AtomicBool,
    ) -> Option<Outcome> {
        let (scenario, mut rounds) = (&self.plan.scenario, 0);
        self.dice.turn_to(index);
        self.is_too_crowded = false;
        for fight in 0.. {
            self.begin_fight(line_up, fight);
            self.count_an_arrival(fight);
            let mut outcome = self.play_fight(stop)?;
            let is_last = fight + 1 == scenario.seats().fight_count();
            if outcome.winner == Some(Team::A) && !is_last {
                self.is_decided = false;
                self.announce(Happening::FightEnd, Settling::LastOfRound);
                let winner = (!self.is_runaway && !self.has_lost(0)).then_some(Team::A);
                outcome = Outcome { winner, rounds: self.round, is_runaway: self.is_runaway };
            }
            self.seated.for_each(|id| self.retire(id));
            if let Some(counts) = self.counter.tally.fights.get_mut(fight) {
                counts.end(scenario, index, outcome);
            }
            rounds += outcome.rounds;
            if outcome.winner != Some(Team::A) || is_last {
                return Some(Outcome { rounds, ..outcome });
            }
        }
        None
    }

    fn begin_fight(&mut self, line_up: &[usize], fight: usize) {
        let (plan, seats) = (self.plan, self.plan.scenario.seats());
        let down =
            if fight == 0 { Crowd::NONE } else { (plan.listed & plan.teams[0]).but(self.up) };
        (self.round, self.is_decided, self.is_runaway, self.actor) = (0, false, false, NOBODY);
        (self.seated, self.fallen, self.lingering, self.went_down, self.vital, self.radiant) =
            Default::default();
        (self.fight, self.room) = (fight, seats.room_in(fight));
        self.cells[(of_battle::FIGHT, 0)] = (fight as u32 + 1).into();
        self.set_action(1);
        self.newcomers.clear();
        self.rows.clear();
        self.queue.clear();
        self.queue.most_deeds =
            (RUNAWAY * (seats.size_of_a + seats.members(Team::B, fight).len())) as u32;
        self.order.begin();
        self.answers.forget_all();
        if fight == 0 {
            self.line_up(line_up, Team::A);
        } else {
            self.dice.begin_fight(fight);
            (0..seats.size_of_a).for_each(|id| self.travel_on(id, !down.has(id)));
            self.form_a_row(Team::A);
        }
        self.line_up(line_up, Team::B);
        self.key = self.dice.key();
        self.newcomers.reverse();
        (self.standing, self.up) = (self.seated.but(down), self.seated.but(down));
        for (cell, seats) in of_battle::STANDING.into_iter().zip(plan.teams) {
            self.cells[(cell, 0)] = (self.standing & seats).size().into();
        }
        self.is_unsettled = !plan.with_auras.is_empty();
        self.stirred = if self.is_unsettled { Crowd::ALL } else { Crowd::NONE };
        self.close_up(Crowd::ALL);
        if self.laws.order == Order::Clock {
            self.clock.clear();
            self.up.for_each(|id| self.clock.start(id));
        }
    }

    fn line_up(&mut self, line_up: &[usize], team: Team) {
        let seats = self.plan.scenario.seats();
        let (places, deal) = (seats.places_of(team, self.fight), seats.deals[team as usize]);
        let (first, mut positions) =
            (seats.listed(team).start, ById(std::array::from_fn(|it| it as u8)));
        if deal != Deal::Nothing {
            for last in 1..places.len() {
                positions.0.swap(last, self.dice.place(first + last, last + 1));
            }
        }
        for (listed, &member) in line_up[seats.members(team, self.fight)].iter().enumerate() {
            self.enter(
                first + listed,
                self.plan.kit(member),
                places[usize::from(positions[listed])],
            );
            let position = if deal == Deal::Order { positions[listed] } else { listed as u8 };
            self.cells[(START_SLOT, first + listed)] = (position + 1).into();
        }
        self.form_a_row(team);
    }

    /// In the order that its members began the battle in.
    fn form_a_row(&mut self, team: Team) {
        let (mut row, members) = (ById([0; IDS]), self.seated & self.plan.teams[team as usize]);
        let mut length = 0;
        for id in members {
            row[exactly(self.cells[(START_SLOT, id)]) as usize - 1] = id as u8;
            self.vital.set(id, self.fighters[id].kit.is_vital);
            length += 1;
        }
        (0..length).for_each(|position| self.rows.append(team as usize, row[position].into()));
    }

    /// Into the next fight, with only its base and starting values and its spent uses.
    fn travel_on(&mut self, id: Id, stands: bool) {
        for column in [METER, CARRIED[0], CARRIED[1]] {
            self.cells[(column, id)] = 0.0;
        }
        let it = &mut self.fighters[id];
        it.location = it.home;
        it.clocks.iter_mut().for_each(|clock| clock.ready_in = 0);
        self.start_afresh(id, |_, base| if stands { base.max(1) } else { 0 });
        self.take_part(id);
        self.newcomers.retain(|&newcomer| stands || newcomer != id);
    }

    fn play_fight(&mut self, stop: &AtomicBool) -> Option<Outcome> {
        while !stop.load(Ordering::Relaxed) {
            self.play_round();
            let winner = match [self.has_lost(0), self.has_lost(1)] {
                _ if !self.is_decided && self.round < self.laws.max_rounds && !self.is_beaten() => {
                    continue;
                }
                _ if self.is_runaway => None,
                [true, true] => None,
                [false, true] => Some(Team::A),
                [true, false] => Some(Team::B),
                [false, false] => self.laws.timeout,
            };
            return Some(Outcome { winner, rounds: self.round, is_runaway: self.is_runaway });
        }
        None
    }

    #[inline(always)]
    fn play_round(&mut self) {
        (self.round, self.order.stamp) = (self.round + 1, self.order.stamp + 1);
        self.cells[(of_battle::ROUND, 0)] = self.round.into();
        (self.queue.deeds, self.queue.coins, self.order.turns, self.order.arrivals) =
            Default::default();
        if self.round == 1 {
            self.welcome_newcomers();
            self.announce(Happening::FightStart, Settling::Usual);
        }
        self.announce(Happening::RoundStart, Settling::Usual);
        if !self.is_decided {
            self.make_order();
        }
        while let Some(actor) = self.next_actor() {
            self.take_turn(actor);
        }
        self.announce(Happening::RoundEnd, Settling::Usual);
        if !self.is_decided {
            if self.plan.times_by_rounds {
                self.end_what_is_due();
            }
            self.settle(Settling::LastOfRound);
        }
    }

    #[inline(always)]
    fn announce(&mut self, happening: Happening, settling: Settling) {
        if !self.is_decided {
            (self.actor, self.queue.announced) = (NOBODY, happening);
            self.queue.have_tried = Crowd::NONE;
            self.raise(happening, NOBODY, Cause::NOBODYS, 0);
            self.settle(settling);
        }
    }

    #[inline(never)]
    fn end_what_is_due(&mut self) {
        for id in self.standing {
            self.end_statuses_of_the_round(id);
            if !self.fighters[id].active.is_empty() {
                self.end_effects(id);
            }
        }
        self.put_down_if_due(None);
    }
}
