//! The battles under way. A *fighter* is a member in a lane, and each column has a row for each.

use super::Row;
use super::plan::{Move, Plan};
use crate::battle::{Active, Clock, Landing};
use crate::model::{Deaths, Duration, Location, Rounding, Scale};

#[derive(Clone, Copy, Default)]
pub struct Lane {
    /// For each team, who stands, and who is not yet down.
    pub standing: [u128; 2],
    pub up: [u128; 2],
    /// How many stand.
    pub counts: [u8; 2],
    pub is_decided: bool,
    /// The places of this round's order that are still to act.
    pub next: u16,
    pub last: u16,
    pub round: u32,
    /// Where its round's words start.
    pub first_word: u32,
    pub key: [u32; 2],
    pub battle: u64,
    pub dealt: [u64; 2],
}

/// One attribute of one fighter, in steps.
#[derive(Clone, Copy, Default)]
pub struct Score {
    pub current: i32,
    start: i32,
    base: i64,
    timed: i64,
}

impl Score {
    fn new(start: i32) -> Self {
        Self { current: start, start, base: start.into(), timed: 0 }
    }

    /// Adds to its base, and says how far that moved.
    #[inline(always)]
    pub fn shift(&mut self, scale: Scale, by: i64) -> i64 {
        let before = self.base;
        self.base = scale.shifted(before, self.start, by);
        self.current = scale.current(self.base, self.timed);
        self.base - before
    }

    #[inline(always)]
    fn add_timed(&mut self, scale: Scale, by: i64) {
        self.timed += by;
        self.current = scale.current(self.base, self.timed);
    }
}

/// A column that the scenario doesn't need is empty.
pub struct State<'a> {
    plan: &'a Plan<'a>,
    pub supers: usize,
    pub lanes: Vec<Lane>,
    /// By attribute.
    pub scores: Vec<Vec<Score>>,
    pub places: Vec<Location>,
    /// Each lane's members, first to act first, and each fighter's place among them.
    pub order: Vec<u8>,
    pub ranks: Vec<u8>,
    /// [`Plan::clocks`] for each fighter.
    pub clocks: Vec<Clock>,
    active: Vec<Vec<Active>>,
    /// The remainder of the built-in formula, and the fraction of own ones.
    pub carried: Vec<[f64; 2]>,
}

impl<'a> State<'a> {
    pub fn new(plan: &'a Plan<'a>, lanes: usize) -> Self {
        let supers = plan.scenario.supers().len();
        let rows = |is_needed: bool| if is_needed { lanes * supers } else { 0 };
        let is_timed =
            |it: &Move| !it.parts.is_empty() && it.action.duration != Duration::Permanent;
        Self {
            plan,
            supers,
            lanes: vec![Lane::default(); lanes],
            scores: plan.is_touched.iter().map(|&it| vec![Score::default(); rows(it)]).collect(),
            places: vec![Location::default(); rows(!plan.is_flat)],
            order: vec![0; rows(true)],
            ranks: vec![0; rows(true)],
            clocks: vec![Clock::default(); rows(true) * plan.clocks],
            active: vec![Vec::new(); rows(plan.moves.iter().any(is_timed))],
            carried: vec![[0.0; 2]; rows(plan.scenario.rules().damage_rounding == Rounding::Carry)],
        }
    }

    pub fn begin(&mut self, lane: usize, battle: u64, key: [u32; 2]) {
        let (plan, fighters) = (self.plan, lane * self.supers..(lane + 1) * self.supers);
        let (supers, size_of_a) = (plan.scenario.supers(), plan.firsts[1]);
        let counts = [size_of_a, (self.supers - usize::from(size_of_a)) as u8];
        let standing = counts.map(|count| u128::MAX >> (u128::BITS - u32::from(count)));
        self.lanes[lane] = Lane { standing, up: standing, counts, key, battle, ..Lane::default() };
        for (attribute, scores) in self.scores.iter_mut().enumerate() {
            let scores = scores.get_mut(fighters.clone()).into_iter().flatten();
            scores
                .zip(supers)
                .for_each(|(score, member)| *score = Score::new(member.start[attribute]));
        }
        let places = self.places.get_mut(fighters.clone()).into_iter().flatten();
        places.zip(supers).for_each(|(place, member)| *place = member.location);
        self.clocks[fighters.start * plan.clocks..fighters.end * plan.clocks]
            .fill(Clock::default());
        self.active.get_mut(fighters.clone()).into_iter().flatten().for_each(Vec::clear);
        self.carried
            .get_mut(fighters)
            .into_iter()
            .flatten()
            .for_each(|carried| *carried = [0.0; 2]);
    }

    #[inline(always)]
    pub fn stands(&self, row: Row, member: u8) -> bool {
        let seat = self.plan.seat(member);
        self.lanes[row.lane()].standing[seat.team & 1] & seat.bit != 0
    }

    /// Whether the member is down, or the battle decided.
    #[inline(always)]
    pub fn must_stop(&self, lane: usize, member: u8) -> bool {
        let (seat, lane) = (self.plan.seat(member), &self.lanes[lane]);
        lane.is_decided | (lane.up[seat.team & 1] & seat.bit == 0)
    }

    #[inline(always)]
    pub fn distance_squared(&self, row: Row, one: u8, other: u8) -> f32 {
        self.places[row.fighter(one)].distance_squared(self.places[row.fighter(other)])
    }

    #[inline(always)]
    pub fn shift(&mut self, row: Row, member: u8, attribute: usize, by: i64) -> i64 {
        self.scores[attribute][row.fighter(member)]
            .shift(self.plan.scenario.laws().scales[attribute], by)
    }

    /// Gives `b` a move's effect, and says what that did to its health.
    #[inline(always)]
    pub fn land(&mut self, row: Row, landing: &Move) -> i64 {
        let (scenario, action, fighter) = (self.plan.scenario, landing.action, row.fighter(row.b));
        let how = match action.duration {
            Duration::Permanent => Landing::Permanent,
            Duration::Rounds(rounds) => Active::note(
                &mut self.active[fighter],
                action,
                self.lanes[row.lane()].round + rounds,
            ),
        };
        let mut health = 0;
        for &(attribute, part) in &landing.parts {
            let moved = match how {
                Landing::Restarted { .. } => break,
                Landing::Permanent => self.shift(row, row.b, attribute, part),
                Landing::Timed { .. } => {
                    self.scores[attribute][fighter]
                        .add_timed(scenario.laws().scales[attribute], part);
                    part
                }
            };
            health += if attribute == scenario.laws().health { moved } else { 0 };
        }
        health
    }

    /// For a member that stood. True if it has fallen.
    #[inline(always)]
    pub fn check_fall(&mut self, lane: usize, member: u8) -> bool {
        let laws = self.plan.scenario.laws();
        if self.scores[laws.health][lane * self.supers + usize::from(member)].current > 0 {
            return false;
        }
        let (seat, lane) = (self.plan.seat(member), &mut self.lanes[lane]);
        lane.standing[seat.team & 1] &= !seat.bit;
        lane.counts[seat.team & 1] -= 1;
        if laws.deaths == Deaths::AtOnce {
            lane.put_down_the_fallen();
        }
        true
    }

    pub fn end_due_effects(&mut self, lane: usize) {
        let (scenario, round) = (self.plan.scenario, self.lanes[lane].round);
        let (laws, first) = (scenario.laws(), lane * self.supers);
        for fighter in first..self.active.len().min(first + self.supers) {
            let active = &mut self.active[fighter];
            if active.iter().all(|one| one.until > round)
                || self.scores[laws.health][fighter].current < 1
            {
                continue;
            }
            active.retain(|&Active { power, until, count, .. }| {
                for (attribute, part) in scenario.powers()[power].parts().filter(|_| until <= round)
                {
                    let all = -i64::from(part) * i64::from(count);
                    self.scores[attribute][fighter].add_timed(laws.scales[attribute], all);
                }
                until > round
            });
            self.check_fall(lane, (fighter - first) as u8);
        }
    }
}

impl Lane {
    #[inline(always)]
    pub fn put_down_the_fallen(&mut self) {
        self.up = self.standing;
        self.is_decided = (self.counts[0] == 0) | (self.counts[1] == 0);
    }
}
