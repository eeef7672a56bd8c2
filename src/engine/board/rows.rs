//! Each team's order from the front, and who arrives in it and goes down.

use super::{Board, Cause, Crowd, Luck, Occurrence, Use};
use crate::model::{Deaths, Happening, Team};

/// Which settling of a round it is. The later ones are also the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Settling {
    Usual,
    LastOfTurn,
    LastOfRound,
}

impl Settling {
    /// The first at which the fallen are due to go down. `None` is the moment of a fall.
    #[inline(always)]
    pub fn first_for(deaths: Deaths) -> Option<Self> {
        match deaths {
            Deaths::AtOnce => None,
            Deaths::Strike => Some(Self::Usual),
            Deaths::Turn => Some(Self::LastOfTurn),
            Deaths::Round => Some(Self::LastOfRound),
        }
    }
}

impl Board<'_> {
    /// Before the battle: the listed seats of a team take these positions, counted from 0.
    pub fn arrange(&mut self, team: Team, positions: &[usize]) {
        for (seat, &position) in self.scenario.seats_of(team).zip(positions) {
            self.rows[team as usize][position] = seat;
            let it = &mut self.seats[seat];
            (it.slot, it.start_slot) = (position as u8 + 1, position as u8 + 1);
        }
    }

    pub fn rows(&self) -> &[Vec<usize>; 2] {
        &self.rows
    }

    /// Those of a crowd who are in a team, from the front.
    #[inline]
    pub fn row(&self, team: usize, among: Crowd) -> impl DoubleEndedIterator<Item = usize> {
        self.rows[team].iter().copied().filter(move |&seat| among.has(seat))
    }

    /// Makes a use's targets its main one, and then these from the front.
    #[inline]
    pub fn list_targets(&mut self, depth: usize, further: Option<Crowd>) {
        let Use { targets, main, .. } = &mut self.uses[depth];
        targets.clear();
        targets.push(*main);
        if let Some(further) = further {
            targets.extend(self.rows[self.seats[*main].team].iter().filter(|&&it| further.has(it)));
        }
    }

    pub(super) fn close_up(&mut self, team: usize) {
        let mut slot = 1;
        for &seat in &self.rows[team] {
            self.seats[seat].slot = slot;
            slot += u8::from(self.up[team].has(seat));
        }
    }

    fn position(&self, seat: usize) -> usize {
        self.rows[self.seats[seat].team].iter().take_while(|&&other| other != seat).count()
    }

    /// Moves a super back in its row, or forward, and says how far it did move.
    pub fn push(&mut self, seat: usize, places: i32) -> i32 {
        let (team, from, before) =
            (self.seats[seat].team, self.position(seat), self.seats[seat].slot);
        let is_up = |at: &usize| self.up[team].has(self.rows[team][*at]);
        let count = places.unsigned_abs() as usize;
        let passed = match places {
            1.. => (from + 1..self.rows[team].len()).filter(is_up).take(count).last(),
            _ => (0..from).rev().filter(is_up).take(count).last(),
        };
        if let Some(to) = passed {
            self.rows[team].remove(from);
            self.rows[team].insert(to, seat);
            self.close_up(team);
        }
        i32::from(self.seats[seat].slot) - i32::from(before)
    }

    pub fn has_room(&self, team: usize) -> bool {
        self.up[team].size() < self.room[team]
    }

    /// Seats a summon directly behind `a`, and says where, or counts it as lost.
    pub fn summon(&mut self, a: usize, member: usize, cause: Cause) -> Option<usize> {
        let team = self.seats[a].team;
        let seat = self.has_room(team).then(|| self.free_seat(team)).flatten();
        if let Some(counts) = self.presence.get_mut(member) {
            *(if seat.is_some() { &mut counts.arrived } else { &mut counts.lost }) += 1;
        }
        let (seat, behind) = (seat?, self.position(a) + 1);
        self.seat(seat, member);
        self.seats[seat].start_slot = self.seats[a].start_slot;
        self.rows[team].insert(behind, seat);
        self.arrive(seat, cause);
        Some(seat)
    }

    /// If all are taken, a summon that is down gives up its own, once it has no more part to play.
    fn free_seat(&mut self, team: usize) -> Option<usize> {
        let mut spare = self.scenario.seats().spare(Team::BOTH[team]);
        spare.clone().find(|&seat| !self.seated[team].has(seat)).or_else(|| {
            let seat = spare.find(|&seat| self.lingering.has(seat) && !self.is_a_party(seat))?;
            self.lingering.remove(seat);
            self.leave(seat);
            Some(seat)
        })
    }

    /// Says whether there was room.
    pub fn revive(&mut self, seat: usize, cause: Cause) -> bool {
        let team = self.seats[seat].team;
        let revives = !self.is_up(seat) && self.has_room(team);
        if revives {
            self.clear_statuses(seat);
            self.lingering.remove(seat);
            self.seats[seat].meter = 0.0;
            self.arrive(seat, cause);
        }
        revives
    }

    fn arrive(&mut self, seat: usize, cause: Cause) {
        let team = self.seats[seat].team;
        self.standing[team].add(seat);
        self.up[team].add(seat);
        self.close_up(team);
        self.arrivals += 1;
        self.come_last(seat);
        self.raise(Occurrence::of(Happening::Arrival, seat, cause, 0));
    }

    /// A super's health has reached 0.
    pub fn fall(&mut self, seat: usize, cause: Cause) {
        self.standing[self.seats[seat].team].remove(seat);
        self.fallen.push((seat, cause));
    }

    /// Whether anyone is due to go down. `None` is the moment of a fall.
    #[inline]
    pub fn are_fallen_due(&self, settling: Option<Settling>) -> bool {
        !self.fallen.is_empty() && settling >= Settling::first_for(self.scenario.laws().deaths)
    }

    /// Puts all the fallen down together, and tells `see` of each, in the order of their falling.
    pub fn put_down(&mut self, luck: impl Luck, mut see: impl FnMut(usize)) {
        let (mut fallen, mut teams) = (std::mem::take(&mut self.fallen), [false; 2]);
        for &(seat, _) in &fallen {
            let it = &mut self.seats[seat];
            (it.went_down, teams[it.team]) = (true, true);
            self.up[it.team].remove(seat);
            self.lingering.add(seat);
            see(seat);
        }
        if self.scenario.laws().is_eventful {
            if self.listeners.hear(Happening::Fall) {
                let first =
                    if teams == [true; 2] { self.first_team(Happening::Fall, luck) } else { 0 };
                fallen
                    .sort_by_key(|&(seat, _)| (self.seats[seat].team ^ first, self.position(seat)));
                for &(seat, cause) in &fallen {
                    self.raise(Occurrence::of(Happening::Fall, seat, cause, 0));
                }
            }
            for team in (0..2).filter(|&team| teams[team]) {
                self.close_up(team);
                if let Some(last) = self.order.acted_last[team].filter(|&last| !self.is_up(last)) {
                    let ahead = self.rows[team][..self.position(last)].iter().copied();
                    self.order.acted_last[team] = ahead.rev().find(|&seat| self.is_up(seat));
                }
            }
        }
        fallen.clear();
        self.fallen = fallen;
    }

    /// Once events are settled: summons that are down are gone, and the battle may be decided.
    #[inline]
    pub fn settled(&mut self) {
        if self.lingering.is_empty() {
            return;
        }
        for seat in
            std::mem::take(&mut self.lingering).filter(|&it| it >= self.scenario.seat_count())
        {
            self.leave(seat);
        }
        self.is_decided |= self.is_beaten();
    }

    fn leave(&mut self, seat: usize) {
        let team = self.seats[seat].team;
        self.seated[team].remove(seat);
        self.rows[team].retain(|&other| other != seat);
        for it in &mut self.uses {
            (it.candidates, it.struck) = (it.candidates.without(seat), it.struck.without(seat));
        }
        for other in self.seated[0].and(self.seated[1]) {
            let landings = self.seats[other].landings.iter_mut();
            landings.for_each(|landing| _ = landing.giver.take_if(|giver| *giver == seat));
        }
        self.fallen.iter_mut().for_each(|(_, cause)| _ = cause.party.take_if(|it| *it == seat));
    }
}
