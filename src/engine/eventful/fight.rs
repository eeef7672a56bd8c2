//! A battle: its fights, and their rounds.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Battle;
use super::cells::{of_battle, of_member};
use super::crowd::{Both, Id, NOBODY, TEAM};
use super::queue::{Cause, Event};
use crate::engine::board::{Outcome, Settling};
use crate::engine::dice::Dice;
use crate::model::limits::RUNAWAY;
use crate::model::program::Deal;
use crate::model::{Happening, Order, Team};

impl Battle<'_> {
    /// Plays battle number `index` of a line-up. `None` if `stop` was raised.
    pub(super) fn play(
        &mut self,
        line_up: &[usize],
        index: u64,
        stop: &AtomicBool,
    ) -> Option<Outcome> {
        let (scenario, mut rounds) = (&self.plan.scenario, 0);
        self.dice.turn_to(index);
        for fight in 0.. {
            self.begin_fight(line_up, fight);
            if scenario.seats().is_dungeon() {
                let mut counts = std::mem::take(&mut self.counter.tally.fights[fight]);
                counts.arrive(scenario, |id, attribute| {
                    self.steps(id, &self.plan.attributes[attribute])[1]
                });
                self.counter.tally.fights[fight] = counts;
            }
            let mut outcome = self.play_fight(stop)?;
            let is_last = fight + 1 == scenario.seats().fight_count();
            if outcome.winner == Some(Team::A) && !is_last {
                self.is_decided = false;
                self.announce(Happening::FightEnd, Settling::LastOfRound);
                let winner = (!self.is_runaway && !self.has_lost(0)).then_some(Team::A);
                outcome = Outcome { winner, rounds: self.round, is_runaway: self.is_runaway };
            }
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
        let seats = self.plan.scenario.seats();
        let down =
            if fight == 0 { Both::default() } else { Both([self.listed.but(self.up).0[0], 0]) };
        (self.round, self.is_decided, self.is_runaway, self.actor) = (0, false, false, NOBODY);
        if self.laws.order == Order::Clock {
            self.up.each(|id| _ = self.order.clock.stop(id));
        }
        (self.seated, self.uses) = Default::default();
        self.cells[of_battle::FIGHT] = (fight + 1) as f64;
        self.set_action(1);
        self.rows.clear(seats.room_in(fight));
        self.queue.clear();
        self.queue.most_deeds = RUNAWAY * (seats.size_of_a + seats.members(Team::B, fight).len());
        self.order.begin();
        if fight == 0 {
            self.line_up(line_up, Team::A, 0);
        } else {
            self.dice.begin_fight(fight);
            (0..seats.size_of_a).for_each(|id| self.travel_on(id, !down.has(id)));
        }
        self.line_up(line_up, Team::B, fight);
        self.rows.newcomers.reverse();
        (self.standing, self.up, self.stirred) =
            (self.seated.but(down), self.seated.but(down), Both::ALL);
        (0..2).for_each(|team| self.close_up(team));
        if self.laws.order == Order::Clock {
            self.up.each(|id| self.order.clock.start(id));
        }
    }

    fn line_up(&mut self, line_up: &[usize], team: Team, fight: usize) {
        let seats = self.plan.scenario.seats();
        let (places, deal) = (seats.places_of(team, fight), seats.deals[team as usize]);
        let mut positions: [u8; TEAM] = std::array::from_fn(|position| position as u8);
        for last in (1..places.len()).filter(|_| deal != Deal::Nothing) {
            positions.swap(last, self.dice.place(seats.listed(team).start + last, last + 1));
        }
        for (listed, &member) in line_up[seats.members(team, fight)].iter().enumerate() {
            let (id, dealt) = (team as usize * TEAM + listed, usize::from(positions[listed]));
            self.enter(id, self.plan.kit(member), places[dealt]);
            self.stand_at(id, if deal == Deal::Order { dealt } else { listed });
        }
    }

    fn stand_at(&mut self, id: Id, position: usize) {
        self.rows.put(id, position);
        self.write(id, of_member::START_SLOT, (position as u8 + 1).into());
        if self.fighters[id].kit.is_vital {
            self.rows.vital.add(id);
        }
    }

    /// Into the next fight, with only its base and starting values and its spent uses.
    fn travel_on(&mut self, id: Id, stands: bool) {
        self.clear_statuses(id);
        for offset in [of_member::METER, of_member::CARRIED, of_member::CARRIED + 1] {
            self.write(id, offset, 0.0);
        }
        let it = &mut self.fighters[id];
        it.location = it.home;
        it.clocks.iter_mut().for_each(|clock| clock.ready_in = 0);
        self.start_afresh(id, |_, base| if stands { base.max(1) } else { 0 });
        self.take_part(id);
        self.rows.newcomers.retain(|&newcomer| stands || newcomer != id);
        self.stand_at(id, self.read(id, of_member::START_SLOT) as usize - 1);
    }

    fn play_fight(&mut self, stop: &AtomicBool) -> Option<Outcome> {
        while !stop.load(Ordering::Relaxed) {
            self.play_round();
            let winner = match [self.has_lost(0), self.has_lost(1)] {
                _ if self.is_runaway => None,
                [true, true] => None,
                [false, true] => Some(Team::A),
                [true, false] => Some(Team::B),
                _ if self.round >= self.laws.max_rounds => self.laws.timeout,
                _ => continue,
            };
            return Some(Outcome { winner, rounds: self.round, is_runaway: self.is_runaway });
        }
        None
    }

    fn play_round(&mut self) {
        (self.round, self.order.stamp) = (self.round + 1, self.order.stamp + 1);
        self.cells[of_battle::ROUND] = self.round.into();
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
        while let Some(actor) = self.next_turn() {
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
            self.actor = NOBODY;
            self.queue.begin_stretch([happening as u32, 0]);
            self.raise(Event::of(happening, NOBODY, Cause::NOBODYS, 0));
            self.settle(settling);
        }
    }

    fn end_what_is_due(&mut self) {
        self.standing.each(|id| {
            self.end_statuses(id, [0, self.round]);
            if !self.fighters[id].active.is_empty() {
                self.end_effects(id);
            }
        });
        self.put_down_if_due(None);
    }
}
