//! Each team's order from the front, and who arrives in it and goes down.

use super::Battle;
use super::cells::of_member;
use super::crowd::{Both, Crowd, Id, NOBODY, TEAM, team_of};
use super::kit::Kit;
use super::plan::stirs;
use super::queue::{Cause, Event};
use crate::engine::board::Settling;
use crate::model::program::Rule;
use crate::model::{Happening, Location, Order};

pub struct Rows {
    /// From the front, with those who are down. It has slack, so that a shift can be of one length.
    ids: [[u8; 2 * TEAM]; 2],
    lengths: [usize; 2],
    /// Since its slots were last numbered.
    has_moved: [bool; 2],
    /// The seats that summons take.
    spare: Both,
    /// For each team, how many of its first seats hold all who have played.
    pub ever_taken: [usize; 2],
    pub room: [usize; 2],
    pub vital: Both,
    /// Those who are down, and still hear the events that they are a party to.
    pub lingering: Both,
    /// Those who have gone down since their latest action began.
    pub went_down: Both,
    /// Those who no longer stand and are not yet down.
    fallen: Vec<(Id, Cause)>,
    /// Those who have not yet been given the statuses that they start with.
    pub newcomers: Vec<Id>,
}

impl Rows {
    pub fn new(spare: Both) -> Self {
        let (lengths, ever_taken, room, vital, lingering, went_down, fallen, newcomers) =
            Default::default();
        let ids = [[0; 2 * TEAM]; 2];
        Self {
            ids,
            lengths,
            has_moved: [true; 2],
            spare,
            ever_taken,
            room,
            vital,
            lingering,
            went_down,
            fallen,
            newcomers,
        }
    }

    /// For a new fight.
    pub fn clear(&mut self, room: [usize; 2]) {
        (self.lengths, self.ever_taken, self.vital, self.lingering, self.went_down) =
            Default::default();
        self.room = room;
        self.fallen.clear();
        self.newcomers.clear();
    }

    /// Before the fight: a listed member takes a position, counted from 0.
    pub fn put(&mut self, id: Id, position: usize) {
        let team = team_of(id);
        self.ids[team][position] = id as u8;
        self.lengths[team] += 1;
        self.ever_taken[team] = self.lengths[team];
    }

    #[inline(always)]
    pub fn row(&self, team: usize) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator {
        self.ids[team % 2][..self.lengths[team % 2]].iter().map(|&id| id.into())
    }

    /// From the front.
    #[inline(always)]
    pub fn in_order(&self, crowd: Crowd) -> impl DoubleEndedIterator<Item = Id> {
        self.row(crowd.team).filter(move |&id| crowd.bits >> (id % TEAM) & 1 == 1)
    }

    /// Of a member who has a seat.
    #[inline(always)]
    pub fn position(&self, id: Id) -> usize {
        // Eight places at a time: the lowest byte that the difference leaves at 0 is the one.
        const ONES: u64 = u64::MAX / 255;
        let words = self.ids[team_of(id)].as_chunks().0.iter().enumerate();
        let mut found = words.filter_map(|(at, &word)| {
            let difference = u64::from_le_bytes(word) ^ (ONES * id as u64);
            let zeros = difference.wrapping_sub(ONES) & !difference & ONES << 7;
            (zeros != 0).then(|| 8 * at + zeros.trailing_zeros() as usize / 8)
        });
        found.next().unwrap_or(0)
    }

    /// The first of a crowd at this position or behind it.
    #[inline(always)]
    pub fn first_from(&self, position: usize, crowd: Crowd) -> Option<Id> {
        self.row(crowd.team).skip(position).find(|&id| crowd.has(id))
    }

    fn insert(&mut self, id: Id, position: usize) {
        self.ids[team_of(id)]
            .copy_within(position % TEAM..position % TEAM + TEAM - 1, position % TEAM + 1);
        self.ids[team_of(id)][position] = id as u8;
        self.lengths[team_of(id)] += 1;
    }

    fn remove(&mut self, id: Id) {
        let position = self.position(id) % TEAM;
        self.ids[team_of(id)].copy_within(position + 1..position + 1 + TEAM, position);
        self.lengths[team_of(id)] -= 1;
    }
}

impl<'a> Battle<'a> {
    /// Puts a member in a seat, as it starts.
    pub(super) fn enter(&mut self, id: Id, kit: &'a Kit, place: Location) {
        self.cells.fill(self.cell(id, 0), &kit.cells);
        let it = &mut self.fighters[id];
        (it.kit, it.member, it.location, it.home) = (kit, kit.member, place, place);
        if !kit.layers.is_empty() {
            it.layers.clone_from(&kit.layers);
        }
        if kit.clocks > 0 {
            it.clocks.clear();
            it.clocks.resize(kit.clocks, Default::default());
        }
        it.active.clear();
        it.landings.clear();
        for (offset, value) in [(of_member::ID, id), (of_member::SEAT, it.seat)] {
            let cell = self.cell(id, offset);
            self.cells[cell] = (value as u8).into();
        }
        self.take_part(id);
    }

    /// All of entering that one who comes from an earlier fight does too.
    #[inline(always)]
    pub(super) fn take_part(&mut self, id: Id) {
        let it = &mut self.fighters[id];
        let kit = it.kit;
        (it.turns, it.initiative, it.hears) = (0, 0, kit.hears);
        self.seated.add(id);
        (self.entries, self.is_unsettled) = (self.entries + 1, true);
        self.rows.went_down.remove(id);
        if kit.arrival.is_some() {
            self.rows.newcomers.push(id);
        }
        self.queue.start_listening(id, kit.looks_on, self.plan.looked_on);
        if kit.has_an_aura_on_others { self.radiant.add(id) } else { self.radiant.remove(id) }
    }

    /// After any change in a row, or in who of it is down.
    #[inline]
    pub(super) fn close_up(&mut self, team: usize) {
        self.rows.has_moved[team % 2] = true;
        self.forget_sifts(team, of_member::SLOT);
        if self.plan.stirs[usize::from(of_member::SLOT)] != 0 {
            self.stir(0, stirs::ALL_AURAS);
        }
    }

    /// Before a slot is read. Rows change far more often than that.
    #[inline]
    pub(super) fn number_the_slots(&mut self) {
        for team in 0..2 {
            if std::mem::take(&mut self.rows.has_moved[team]) {
                let (up, mut slot) = (self.up.team(team).bits, 1_u8);
                for id in self.rows.row(team) {
                    let cell = self.cell(id, of_member::SLOT);
                    self.cells[cell] = slot.into();
                    slot += (up >> (id % TEAM)) as u8 & 1;
                }
            }
        }
    }

    /// Moves a member back in its row, or forward.
    pub(super) fn push(&mut self, id: Id, places: i64) {
        let (team, from, count) =
            (team_of(id), self.rows.position(id), places.unsigned_abs() as usize);
        let is_up = |at: &usize| self.up.has(self.rows.ids[team][*at].into());
        let passed = match places {
            1.. => (from + 1..self.rows.lengths[team]).filter(is_up).take(count).last(),
            _ => (0..from).rev().filter(is_up).take(count).last(),
        };
        if let Some(to) = passed {
            self.rows.remove(id);
            self.rows.insert(id, to);
            self.close_up(team);
        }
    }

    #[inline]
    fn has_room(&self, team: usize) -> bool {
        (self.up.team(team).bits.count_ones() as usize) < self.rows.room[team % 2]
    }

    /// Whether the team that a rule of `a` brings someone to has room.
    pub(super) fn has_room_for(&self, rule: &Rule, a: Id) -> bool {
        self.has_room(team_of(a) ^ usize::from(rule.selection.are_down && rule.is_hostile()))
    }

    /// Seats a summon directly behind `a`, and says where, or counts it as lost.
    pub(super) fn summon(&mut self, a: Id, member: usize, cause: Cause) -> Option<Id> {
        let team = team_of(a);
        let id = self.has_room(team).then(|| self.free_seat(team)).flatten();
        if let Some(counts) = self.counter.presence(member) {
            *(if id.is_some() { &mut counts.arrived } else { &mut counts.lost }) += 1;
        }
        let id = id?;
        self.enter(id, self.plan.kit(member), self.fighters[a].location);
        self.write(id, of_member::START_SLOT, self.read(a, of_member::START_SLOT));
        self.rows.ever_taken[team] = self.rows.ever_taken[team].max(id % TEAM + 1);
        self.rows.insert(id, self.rows.position(a) + 1);
        self.arrive(id, cause);
        Some(id)
    }

    /// If all are taken, a summon that is down gives up its own, once it has no more part to play.
    fn free_seat(&mut self, team: usize) -> Option<Id> {
        self.rows.spare.but(self.seated).team(team).next().or_else(|| {
            let mut spent = self.rows.spare.within(self.rows.lingering).team(team);
            let id = spent.find(|&id| !self.is_a_party(id))?;
            self.rows.lingering.remove(id);
            self.leave(id);
            Some(id)
        })
    }

    pub(super) fn revive(&mut self, id: Id, health: i64, cause: Cause) {
        if !self.up.has(id) && self.has_room(team_of(id)) {
            self.clear_statuses(id);
            self.rows.lingering.remove(id);
            self.start_afresh(id, |start, _| health.min(start));
            self.arrive(id, cause);
        }
    }

    fn arrive(&mut self, id: Id, cause: Cause) {
        self.standing.add(id);
        self.up.add(id);
        self.order.clock.start(id);
        self.stir(id, stirs::ITS_AURAS);
        self.stir_onlooking_auras();
        self.close_up(team_of(id));
        self.come_last(id);
        self.raise(Event::of(Happening::Arrival, id, cause, 0));
    }

    /// Called whenever a member's health may have reached 0. Says whether it fell just now.
    #[inline(always)]
    pub(super) fn judge(&mut self, id: Id, cause: Cause) -> bool {
        let falls = self.read(id, self.plan.health().current) <= 0.0 && self.standing.has(id);
        if falls {
            self.standing.remove(id);
            self.stir_onlooking_auras();
            self.rows.fallen.push((id, cause));
            self.is_unsettled = true;
        }
        falls
    }

    /// `None` is the moment of a fall. Says whether anyone went down.
    #[inline(always)]
    pub(super) fn put_down_if_due(&mut self, settling: Option<Settling>) -> bool {
        let are_due =
            !self.rows.fallen.is_empty() && settling >= Settling::first_for(self.laws.deaths);
        if are_due {
            self.put_down();
        }
        are_due
    }

    fn put_down(&mut self) {
        let (mut fallen, mut all) = (std::mem::take(&mut self.rows.fallen), Both::default());
        fallen.iter().for_each(|&(id, _)| all.add(id));
        for &(id, _) in fallen.iter().filter(|_| self.laws.order == Order::Clock) {
            let cell = self.cell(id, of_member::METER);
            self.cells[cell] = self.order.clock.stop(id);
        }
        (self.up, self.rows.lingering) = (self.up.but(all), self.rows.lingering.and(all));
        self.rows.went_down = self.rows.went_down.and(all);
        self.stir_onlooking_auras();
        if self.plan.hears(Happening::Fall) {
            if fallen.len() > 1 {
                let is_a_question = all.0.iter().all(|&bits| bits != 0);
                self.queue.coins[Happening::Fall as usize] +=
                    u32::from(is_a_question && self.actor == NOBODY);
                let first = if is_a_question { self.first_team(Happening::Fall) } else { 0 };
                fallen.sort_unstable_by_key(|&(id, _)| {
                    (team_of(id) ^ first) * TEAM + self.rows.position(id)
                });
            }
            for &(id, cause) in &fallen {
                self.raise(Event::of(Happening::Fall, id, cause, 0));
            }
        }
        for team in (0..2).filter(|&team| all.0[team] != 0) {
            self.close_up(team);
            if let Some(last) = self.order.acted_last[team].filter(|&last| !self.up.has(last)) {
                let ahead = self.rows.row(team).take(self.rows.position(last));
                self.order.acted_last[team] = ahead.rev().find(|&id| self.up.has(id));
            }
        }
        fallen.clear();
        self.rows.fallen = fallen;
    }

    /// Once events are settled: summons that are down are gone, and the battle may be decided.
    #[inline(always)]
    pub(super) fn settled(&mut self) {
        self.is_unsettled = !self.rows.fallen.is_empty() || !self.stirred.is_empty();
        if !self.rows.lingering.is_empty() {
            std::mem::take(&mut self.rows.lingering).but(self.listed).each(|id| self.leave(id));
            self.is_decided |= self.is_beaten();
        }
    }

    #[inline(never)]
    fn leave(&mut self, id: Id) {
        self.seated.remove(id);
        self.rows.remove(id);
        for it in &mut self.uses[..2] {
            it.candidates = it.candidates.without(id);
            it.struck.remove(id);
        }
        if !self.laws.statuses.is_empty() {
            self.seated.each(|other| {
                let landings = self.fighters[other].landings.iter_mut();
                landings.filter(|it| it.giver == id).for_each(|it| it.giver = NOBODY);
            });
        }
        let causes = self.rows.fallen.iter_mut().map(|(_, cause)| cause);
        causes.filter(|it| it.party() == id).for_each(|it| it.party = NOBODY as u8);
    }

    /// Whether a whole team is down, or a vital member.
    #[inline]
    pub(super) fn is_beaten(&self) -> bool {
        self.has_lost(0) | self.has_lost(1)
    }

    #[inline]
    pub(super) fn has_lost(&self, team: usize) -> bool {
        self.up.team(team).is_empty() | !self.rows.vital.but(self.up).team(team).is_empty()
    }
}
