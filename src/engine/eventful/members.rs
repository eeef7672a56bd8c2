//! Who enters a battle, goes down and leaves.

use super::Battle;
use super::cells::{METER, START_SLOT, of_battle};
use super::crowd::{Crowd, Id, List, NOBODY};
use super::kit::Kit;
use super::order::Initiative;
use super::queue::Cause;
use super::scores::{Layers, stirs};
use super::statuses::Landing;
use crate::engine::board::Settling;
use crate::engine::reference::{Active, Clock};
use crate::model::{Happening, Location, Order};

/// Whoever has a seat. What formulas read of it is in its cells.
pub struct Fighter<'a> {
    pub kit: &'a Kit,
    /// Whether its cells that never change are those of its kit.
    is_dressed: bool,
    pub layers: Vec<Layers>,
    pub clocks: Vec<Clock>,
    pub active: Vec<Active<'a>>,
    /// Oldest first, within a status.
    pub landings: Vec<Landing<'a>>,
    /// None of them ends before this turn of its own, or this round.
    pub first_due: [u32; 2],
    pub has_given: bool,
    pub location: Location,
    /// Where it began the battle.
    pub home: Location,
    /// How many of its turns have started: in this fight, and in the round that has a stamp.
    pub turns: u32,
    pub turns_in: (u32, u64),
    /// From the hits of enemies in this fight.
    pub damage_taken: u64,
    pub initiative: Initiative,
    /// Its place in this round's order.
    pub rank: u32,
    felled_by: Cause,
}

impl<'a> Fighter<'a> {
    pub fn new(kit: &'a Kit) -> Self {
        Self {
            kit,
            is_dressed: false,
            layers: Vec::new(),
            clocks: Vec::new(),
            active: Vec::new(),
            landings: Vec::new(),
            first_due: [u32::MAX; 2],
            has_given: false,
            location: Location::default(),
            home: Location::default(),
            turns: 0,
            turns_in: (0, 0),
            damage_taken: 0,
            initiative: Initiative::default(),
            rank: 0,
            felled_by: Cause::NOBODYS,
        }
    }
}

impl<'a> Battle<'a> {
    #[inline(always)]
    pub(super) fn seat(&self, id: Id) -> usize {
        self.seats[id].into()
    }

    /// Whether a crowd has some of each team.
    #[inline(always)]
    pub(super) fn is_mixed(&self, crowd: Crowd) -> bool {
        let of_a = crowd & self.plan.teams[0];
        !of_a.is_empty() & (of_a != crowd)
    }

    /// Puts a member in a seat, as it starts.
    #[inline]
    pub(super) fn enter(&mut self, id: Id, kit: &'a Kit, place: Location) {
        let it = &mut self.fighters[id];
        if !(std::ptr::eq(it.kit, kit) && it.is_dressed) {
            kit.fixed.iter().for_each(|&(column, value)| self.cells[(column, id)] = value);
            self.queue.start_listening(id, kit, it.kit);
            (it.kit, it.is_dressed) = (kit, true);
        }
        kit.moving.iter().for_each(|&(column, value)| self.cells[(column, id)] = value);
        (it.location, it.home) = (place, place);
        if !kit.layers.is_empty() {
            it.layers.clone_from(&kit.layers);
            it.active.clear();
        }
        if kit.clocks > 0 {
            it.clocks.clear();
            it.clocks.resize(kit.clocks, Default::default());
        }
        self.take_part(id);
    }

    /// All of entering that one who comes from an earlier fight does too.
    #[inline(always)]
    pub(super) fn take_part(&mut self, id: Id) {
        let it = &mut self.fighters[id];
        (it.initiative, it.has_given) = Default::default();
        self.seated.add(id);
        self.went_down.remove(id);
        if !it.kit.arrival.is_empty() {
            self.newcomers.push(id);
        }
        if it.kit.has_an_aura_on_others {
            self.radiant.add(id);
        }
    }

    #[inline(always)]
    pub(super) fn has_room(&self, team: usize) -> bool {
        ((self.up & self.plan.teams[team % 2]).size() as usize) < self.room[team % 2]
    }

    /// Seats a summon directly behind `a`, and says where, or counts it as lost.
    #[inline(always)]
    pub(super) fn summon(&mut self, a: Id, member: usize, cause: Cause) -> Option<Id> {
        let team = usize::from(self.teams[a as u8]) % 2;
        let has_room = self.has_room(team);
        if let Some(counts) = self.counter.presence(member) {
            *(if has_room { &mut counts.arrived } else { &mut counts.lost }) += 1;
        }
        if !has_room {
            return None;
        }
        let Some(id) = self.plan.teams[team].but(self.plan.listed | self.seated).next() else {
            // It stops as a runaway does, and is then played by the reference.
            (self.is_too_crowded, self.is_runaway, self.is_decided) = (true, true, true);
            return None;
        };
        self.enter(id, self.plan.kit(member), self.fighters[a].location);
        self.cells[(START_SLOT, id)] = self.cells[(START_SLOT, a)];
        self.rows.insert(id, a as u8);
        self.arrive(id, cause);
        Some(id)
    }

    pub(super) fn revive(&mut self, id: Id, health: i64, cause: Cause) {
        if !self.up.has(id) && self.has_room(self.teams[id as u8].into()) {
            self.clear_statuses(id);
            self.lingering.remove(id);
            self.start_afresh(id, |start, _| health.min(start));
            self.arrive(id, cause);
        }
    }

    #[inline(always)]
    fn arrive(&mut self, id: Id, cause: Cause) {
        self.standing.add(id);
        self.count_in(id, 1.0);
        self.up.add(id);
        if self.laws.order == Order::Clock {
            self.clock.start(id);
        }
        if !self.plan.with_auras.is_empty() {
            self.stir(id, stirs::ITS_AURAS);
            self.stir_onlooking_auras();
        }
        self.close_up(Crowd::of(id));
        self.come_last(id);
        self.raise(Happening::Arrival, id as u8, cause, 0);
    }

    /// Among those of its team who stand.
    #[inline(always)]
    fn count_in(&mut self, id: Id, more: f64) {
        self.cells[(of_battle::STANDING[0], self.teams[id as u8].into())] += more;
    }

    /// Called whenever a member's health may have reached 0 by nobody's deed.
    #[inline]
    pub(super) fn judge(&mut self, id: Id) {
        if self.cells[(self.plan.health().current.column, id)] <= 0.0 {
            self.fall(id, Cause::NOBODYS);
        }
    }

    /// Of one without health. Says whether it stood until now.
    #[inline(always)]
    pub(super) fn fall(&mut self, id: Id, cause: Cause) -> bool {
        let stood = self.standing.has(id);
        if stood {
            self.standing.remove(id);
            self.count_in(id, -1.0);
            self.fallen.add(id);
            (self.fighters[id].felled_by, self.is_unsettled) = (cause, true);
            self.stir_onlooking_auras();
        }
        stood
    }

    /// `None` is the moment of a fall. Says whether anyone went down.
    #[inline(always)]
    pub(super) fn put_down_if_due(&mut self, settling: Option<Settling>) -> bool {
        let are_due = !self.fallen.is_empty() && settling >= self.first_to_put_down;
        if are_due {
            self.put_down();
        }
        are_due
    }

    #[inline(never)]
    fn put_down(&mut self) {
        let fallen = std::mem::take(&mut self.fallen);
        self.up = self.up.but(fallen);
        self.lingering |= fallen;
        self.went_down |= fallen;
        self.stir_onlooking_auras();
        self.close_up(fallen);
        match self.laws.order {
            Order::Clock => fallen.for_each(|id| self.cells[(METER, id)] = self.clock.stop(id)),
            Order::Alternate => self
                .order
                .acted_last
                .iter_mut()
                .for_each(|it| *it = self.rows.last_up_to(*it, self.up)),
            Order::Initiative | Order::Sides => {}
        }
        if !self.plan.hears(Happening::Fall) {
            return;
        }
        let (mut list, mut first) = (List::EMPTY, 0);
        if self.is_mixed(fallen) {
            self.queue.coins[Happening::Fall as usize] += u32::from(self.actor == NOBODY);
            first = self.first_team(Happening::Fall);
        }
        for team in [first, first ^ 1] {
            self.rows.list(team, fallen & self.plan.teams[team % 2], &mut list);
        }
        for id in list.places().map(|place| list.at(place)) {
            self.raise_a_heard(Happening::Fall, id as u8, self.fighters[id].felled_by, 0);
        }
    }

    /// Once events are settled: summons that are down are gone, and the battle may be decided.
    #[inline(always)]
    pub(super) fn settled(&mut self) {
        self.is_unsettled = !(self.fallen | self.stirred).is_empty();
        if !self.lingering.is_empty() {
            std::mem::take(&mut self.lingering).but(self.plan.listed).for_each(|id| self.leave(id));
            self.is_decided |= self.is_beaten();
        }
    }

    #[inline(never)]
    fn leave(&mut self, id: Id) {
        self.retire(id);
        self.seated.remove(id);
        self.rows.remove(id);
        self.uses[0].candidates.remove(id);
        self.uses[0].struck.remove(id);
        if self.fighters[id].has_given {
            for other in self.seated {
                let landings = self.fighters[other].landings.iter_mut();
                landings.filter(|it| it.giver == id as u8).for_each(|it| it.giver = NOBODY);
            }
        }
        for other in self.fallen {
            let cause = &mut self.fighters[other].felled_by;
            if cause.party() == id as u8 {
                *cause = cause.without_party();
            }
        }
    }

    /// Whether a whole team is down, or a vital member.
    #[inline(always)]
    pub(super) fn is_beaten(&self) -> bool {
        !self.is_mixed(self.up) | !self.vital.but(self.up).is_empty()
    }

    #[inline(always)]
    pub(super) fn has_lost(&self, team: usize) -> bool {
        let seats = self.plan.teams[team];
        (self.up & seats).is_empty() | !(self.vital.but(self.up) & seats).is_empty()
    }
}
