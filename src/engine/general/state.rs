//! The battles under way. Most columns have a place for each fighter.

use super::effects::Timer;
use super::plan::{Move, Plan};
use super::scores::Scores;
use super::{ByLane, Row, by_lane};
use crate::engine::reference::Clock;
use crate::model::{Deaths, Location, Rounding, Side};

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lane {
    pub battle: u64,
    pub key: [u32; 2],
    pub round: u32,
    /// For each team.
    pub standing: [u8; 2],
    pub is_decided: bool,
    /// By depth.
    pub strikes: [u8; 2],
    /// Of the blow that a reaction answers.
    pub attacker: u8,
    pub struck_hit: bool,
    pub struck_damage: i32,
    pub has_a_candidate: bool,
}

/// A column that the scenario doesn't need is empty.
pub struct State<'a> {
    pub plan: &'a Plan<'a>,
    pub lanes: ByLane<Lane>,
    pub stands: Vec<bool>,
    /// It is not down, and the battle not decided.
    pub goes_on: Vec<bool>,
    /// Those who no longer stand and are not yet down, and their rows.
    fallen: Vec<(usize, Row)>,
    /// By attribute.
    pub scores: Vec<Scores<'a>>,
    pub places: Vec<Location>,
    /// Each lane's members, first to act first, and each fighter's place among them.
    pub order: Vec<u8>,
    pub ranks: Vec<u8>,
    /// Its luck in this round, and the built-in roll of an area attack against it.
    pub action_words: Vec<u32>,
    pub area_rolls: Vec<u8>,
    /// Damage taken in this battle.
    pub taken: Vec<u64>,
    /// The remainder of the built-in formula, and the fraction of own ones.
    pub carried: Vec<[f64; 2]>,
    /// For each move that is choosy, whom its `when` held for.
    pub allowed: Vec<Vec<bool>>,
    /// Whom a use that spreads has not struck yet.
    pub unstruck: Vec<bool>,
    /// Who can be the main target of a later strike.
    pub narrowed: Vec<bool>,
    /// [`Plan::timers`] for each fighter.
    pub timers: Vec<Timer>,
    /// [`Plan::clocks`] for each lane.
    pub clocks: Vec<Clock>,
    /// By depth, then lane and slot.
    pub once: [Vec<f64>; 2],
}

impl<'a> State<'a> {
    pub fn new(plan: &'a Plan<'a>, lanes: usize) -> Self {
        let fighters = lanes * plan.scenario.supers().len();
        let only_if = |is_needed: bool| if is_needed { fighters } else { 0 };
        let carries = plan.scenario.rules().damage_rounding == Rounding::Carry;
        Self {
            plan,
            lanes: by_lane(Lane::default()),
            stands: vec![false; fighters],
            goes_on: vec![false; fighters],
            fallen: Vec::new(),
            scores: (0..plan.starts.len()).map(|it| Scores::new(plan, it, fighters)).collect(),
            places: vec![Location::default(); only_if(!plan.is_flat)],
            order: vec![0; fighters],
            ranks: vec![0; fighters],
            action_words: vec![0; only_if(plan.needs_action_words)],
            area_rolls: vec![0; fighters],
            taken: vec![0; fighters],
            carried: vec![[0.0; 2]; only_if(carries)],
            allowed: plan.moves.iter().map(|it| vec![false; only_if(it.is_choosy())]).collect(),
            unstruck: vec![false; fighters],
            narrowed: vec![false; fighters],
            timers: vec![Timer::default(); fighters * plan.timers],
            clocks: vec![Clock::default(); lanes * plan.clocks],
            once: [(); 2].map(|()| vec![0.0; lanes * plan.once_slots]),
        }
    }

    /// Puts everyone in these lanes in their starting state and place.
    pub fn begin(&mut self, lanes: &[Row]) {
        fn reset<T: Copy>(
            column: &mut [T],
            lanes: &[Row],
            each: usize,
            value: impl Fn(usize) -> T,
        ) {
            for place in 0..if column.is_empty() { 0 } else { each } {
                let value = value(place);
                lanes.iter().for_each(|row| column[row.lane() * each + place] = value);
            }
        }
        let (plan, supers) = (self.plan, self.plan.scenario.supers());
        reset(&mut self.stands, lanes, supers.len(), |_| true);
        reset(&mut self.goes_on, lanes, supers.len(), |_| true);
        for Scores { current, layers, starts, .. } in &mut self.scores {
            reset(current, lanes, supers.len(), |member| starts[member]);
            reset(layers, lanes, supers.len(), |member| [starts[member].into(), 0]);
        }
        reset(&mut self.places, lanes, supers.len(), |member| supers[member].location);
        reset(&mut self.carried, lanes, supers.len(), |_| [0.0; 2]);
        reset(&mut self.timers, lanes, supers.len() * plan.timers, |_| Timer::default());
        reset(&mut self.clocks, lanes, plan.clocks, |_| Clock::default());
    }

    /// Whom a move that has been chosen may be used on, if they stand.
    #[inline(always)]
    pub fn allowed(&self, used: &Move) -> &[bool] {
        let allowed = &self.allowed[used.number];
        if allowed.is_empty() { &self.stands } else { allowed }
    }

    /// Between two fighters, here and below.
    #[inline(always)]
    pub fn distance_squared(&self, one: usize, other: usize) -> f32 {
        if self.plan.is_flat { 0.0 } else { self.places[one].distance_squared(self.places[other]) }
    }

    #[inline(always)]
    pub fn is_in_range(&self, one: usize, other: usize, range: f32) -> bool {
        self.plan.is_flat || self.places[one].is_in_range(self.places[other], range)
    }

    /// Adds to the base score of one side of each row, if it stands, and tells how far that moved.
    #[inline(always)]
    pub fn shift<'r>(
        &mut self,
        (side, attribute): (Side, usize),
        amounts: impl Iterator<Item = (&'r Row, &'r i32)>,
        moved: impl FnMut(Row, i64),
    ) {
        let stands = &self.stands[..];
        let amounts = amounts.map(|(&row, by)| (row, by & -i32::from(stands[row.fighter(side)])));
        self.scores[attribute].shift(side, amounts, moved);
    }

    /// Called whenever the health of one side of these rows may have reached 0.
    #[inline(always)]
    pub fn check_falls(&mut self, rows: &[Row], side: Side, mut fell: impl FnMut(Row)) {
        let health = self.plan.scenario.laws().health;
        let current = std::mem::take(&mut self.scores[health].current);
        for &row in rows {
            // Falls are few enough for a branch.
            if current[row.fighter(side)] < 1 && self.stands[row.fighter(side)] {
                self.fell(row, side);
                fell(row);
            }
        }
        self.scores[health].current = current;
    }

    #[inline(always)]
    fn fell(&mut self, row: Row, side: Side) {
        self.stands[row.fighter(side)] = false;
        self.lanes[row.lane()].standing[self.plan.team_of(row.member(side))] -= 1;
        match self.plan.scenario.laws().deaths {
            Deaths::AtOnce => self.put_down(row.fighter(side), row),
            Deaths::Turn | Deaths::Round => self.fallen.push((row.fighter(side), row)),
        }
    }

    #[inline(always)]
    fn put_down(&mut self, fighter: usize, row: Row) {
        let lane = &mut self.lanes[row.lane()];
        self.goes_on[fighter] = false;
        if lane.standing[0].min(lane.standing[1]) == 0 {
            lane.is_decided = true;
            self.goes_on[row.fighter_of(0)..][..self.plan.scenario.supers().len()].fill(false);
        }
    }

    pub fn put_down_the_fallen(&mut self) {
        while let Some((fighter, row)) = self.fallen.pop() {
            self.put_down(fighter, row);
        }
    }
}
