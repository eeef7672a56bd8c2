//! The battles under way. Most columns have a place for each fighter.

use super::effects::Timer;
use super::places::Places;
use super::plan::{Move, Plan};
use super::scores::Scores;
use super::{ByLane, Row, by_lane, sift};
use crate::engine::reference::Clock;
use crate::engine::tally::Bout;
use crate::model::program::Occasion;
use crate::model::{Deaths, Side};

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
    pub plan: &'a Plan,
    bouts: &'a [&'a Bout],
    pub lanes: ByLane<Lane>,
    /// For each lane, the bout whose line-up it has.
    pub bout_of: Vec<Option<usize>>,
    /// The member of the cast in each seat, and its kit on each [`Occasion`].
    pub cast: Vec<u16>,
    pub kits: [Vec<u16>; Occasion::CHOSEN.len()],
    /// Each team's seats, from the front.
    pub rows: Vec<u8>,
    pub stands: Vec<bool>,
    /// It is not down, and the battle not decided.
    pub goes_on: Vec<bool>,
    /// Those who no longer stand and are not yet down, and their rows.
    fallen: Vec<(usize, Row)>,
    /// Room to find them in.
    spent: Vec<Row>,
    /// By attribute.
    pub scores: Vec<Scores>,
    pub places: Places,
    /// Each lane's seats, first to act first, and each fighter's place among them.
    pub order: Vec<u8>,
    pub ranks: Vec<u8>,
    /// Its luck in this round, and the built-in roll of an area attack against it.
    pub action_words: Vec<u32>,
    pub area_rolls: Vec<u8>,
    /// Damage taken in this battle.
    pub taken: Vec<u64>,
    /// By [`Carried`](crate::model::program::Carried).
    pub carried: Vec<[f64; 2]>,
    /// For each move that is choosy, whom its `when` held for.
    pub allowed: Vec<Vec<bool>>,
    /// Whom a use that spreads has not struck yet.
    pub unstruck: Vec<bool>,
    /// Who can be the main target of a later strike.
    pub narrowed: Vec<bool>,
    /// [`Plan::timers`] for each fighter.
    pub timers: Vec<Timer>,
    /// [`Plan::clocks`] for each fighter.
    pub clocks: Vec<Clock>,
    /// By depth, then lane and slot.
    pub kept: [Vec<f64>; 2],
}

impl<'a> State<'a> {
    pub fn new(plan: &'a Plan, bouts: &'a [&'a Bout], lanes: usize) -> Self {
        let fighters = lanes * plan.seats;
        let only_if = |is_needed: bool| if is_needed { fighters } else { 0 };
        let attributes = 0..plan.is_touched.len();
        Self {
            plan,
            bouts,
            lanes: by_lane(Lane::default()),
            bout_of: vec![None; lanes],
            cast: vec![0; fighters],
            kits: Occasion::CHOSEN.map(|_| vec![0; fighters]),
            rows: (0..only_if(plan.needs_rows)).map(|it| (it % plan.seats) as u8).collect(),
            stands: vec![false; fighters],
            goes_on: vec![false; fighters],
            fallen: Vec::new(),
            spent: Vec::new(),
            scores: attributes.map(|it| Scores::new(plan, it, fighters)).collect(),
            places: Places([(); 3].map(|()| vec![0.0; only_if(!plan.is_flat)])),
            order: vec![0; fighters],
            ranks: vec![0; fighters],
            action_words: vec![0; only_if(plan.needs_action_words)],
            area_rolls: vec![0; fighters],
            taken: vec![0; fighters],
            carried: vec![[0.0; 2]; only_if(plan.carries)],
            allowed: plan.moves.iter().map(|it| vec![false; only_if(it.is_choosy())]).collect(),
            unstruck: vec![false; fighters],
            narrowed: vec![false; fighters],
            timers: vec![Timer::default(); fighters * plan.timers],
            clocks: vec![Clock::default(); fighters * plan.clocks],
            kept: [(); 2].map(|()| vec![0.0; lanes * plan.kept_slots]),
        }
    }

    /// Gives a lane the line-up of a bout, unless it has that already.
    #[inline(always)]
    pub fn seat(&mut self, lane: Row, bout: usize) {
        if self.bout_of[lane.lane()].replace(bout) == Some(bout) {
            return;
        }
        for (fighter, &member) in (lane.a()..).zip(&self.bouts[bout].line_up) {
            self.cast[fighter] = member as u16;
            for (kits, known) in self.kits.iter_mut().zip(&self.plan.kits) {
                kits[fighter] = known.of_member[member];
            }
            for (scores, &start) in
                self.scores.iter_mut().zip(&self.plan.scenario.cast()[member].start)
            {
                scores.starts[fighter] = start;
            }
        }
    }

    /// Puts everyone in these lanes in their starting state and place.
    pub fn begin(&mut self, lanes: &[Row]) {
        /// `value` is given the place in the lane, and that in the column.
        fn reset<T>(
            column: &mut [T],
            lanes: &[Row],
            each: usize,
            value: impl Fn(usize, usize) -> T,
        ) {
            for place in 0..if column.is_empty() { 0 } else { each } {
                for at in lanes.iter().map(|row| row.lane() * each + place) {
                    column[at] = value(place, at);
                }
            }
        }
        fn clear<T: Clone + Default>(column: &mut [T], lanes: &[Row], each: usize) {
            for row in lanes.iter().filter(|_| each > 0) {
                column[row.lane() * each..][..each].fill(T::default());
            }
        }
        let (plan, seats, places) =
            (self.plan, self.plan.seats, &self.plan.scenario.seats().places);
        reset(&mut self.stands, lanes, seats, |_, _| true);
        reset(&mut self.goes_on, lanes, seats, |_, _| true);
        for Scores { current, layers, starts, .. } in &mut self.scores {
            reset(current, lanes, seats, |_, fighter| starts[fighter]);
            reset(layers, lanes, seats, |_, fighter| [starts[fighter].into(), 0]);
        }
        for (axis, column) in self.places.0.iter_mut().enumerate() {
            reset(column, lanes, seats, |seat, _| places[seat].0[axis]);
        }
        reset(&mut self.carried, lanes, seats, |_, _| [0.0; 2]);
        clear(&mut self.timers, lanes, seats * plan.timers);
        clear(&mut self.clocks, lanes, seats * plan.clocks);
    }

    /// The place among all clocks of a move's, for a row's `a`.
    #[inline(always)]
    pub fn clock(&self, used: &Move, row: Row) -> usize {
        row.a() * self.plan.clocks + used.clock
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
        if self.plan.is_flat {
            0.0
        } else {
            self.places.get(one).distance_squared(self.places.get(other))
        }
    }

    #[inline(always)]
    pub fn is_in_range(&self, one: usize, other: usize, range: f32) -> bool {
        self.plan.is_flat || self.places.get(one).is_in_range(self.places.get(other), range)
    }

    /// Called whenever the health of one side of these rows may have reached 0. `fell` is also given
    /// [`Self::cast`].
    #[inline(always)]
    pub fn judge(&mut self, rows: &[Row], side: Side, mut fell: impl FnMut(Row, &[u16])) {
        let mut spent = std::mem::take(&mut self.spent);
        let current = &self.scores[self.plan.scenario.laws().health].current[..];
        rows.clone_into(&mut spent);
        match side {
            Side::A => sift(&mut spent, |_, row| current[row.a()] < 1),
            Side::B => sift(&mut spent, |_, row| current[row.b()] < 1),
        }
        for &row in &spent {
            if self.stands[row.fighter(side)] {
                self.fell(row, side);
                fell(row, &self.cast);
            }
        }
        self.spent = spent;
    }

    #[inline(always)]
    fn fell(&mut self, row: Row, side: Side) {
        self.stands[row.fighter(side)] = false;
        self.lanes[row.lane()].standing[self.plan.team_of(row.seat(side))] -= 1;
        match self.plan.scenario.laws().deaths {
            Deaths::AtOnce => self.put_down(row.fighter(side), row),
            Deaths::Strike | Deaths::Turn | Deaths::Round => {
                self.fallen.push((row.fighter(side), row))
            }
        }
    }

    #[inline(always)]
    fn put_down(&mut self, fighter: usize, row: Row) {
        let lane = &mut self.lanes[row.lane()];
        self.goes_on[fighter] = false;
        if lane.standing[0].min(lane.standing[1]) == 0 {
            lane.is_decided = true;
            self.goes_on[row.fighter_of(0)..][..self.plan.seats].fill(false);
        }
    }

    pub fn put_down_the_fallen(&mut self) {
        while let Some((fighter, row)) = self.fallen.pop() {
            self.put_down(fighter, row);
        }
    }
}
