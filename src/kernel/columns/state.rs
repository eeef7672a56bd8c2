//! The battles under way. Most columns have a place for each fighter.

use super::effects::Timer;
use super::plan::{Move, Plan};
use super::{Row, sifted};
use crate::battle::Clock;
use crate::model::{Deaths, Location, Rounding, Scale, Side};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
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
    /// While a power is drawn: the weight of all, and then what is left of the draw.
    pub weight: i64,
    /// While a target is chosen: where the candidates start in a list, how many they are, their
    /// least measure, and the earliest place in the round that has it.
    pub first_pair: u32,
    pub candidates: u32,
    pub least: f64,
    pub best: u32,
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
    /// Adds to its base, and says how far that moved.
    #[inline(always)]
    pub fn shift(&mut self, scale: Scale, by: i64) -> i64 {
        let before = self.base;
        self.base = scale.shifted(before, self.start, by);
        self.current = scale.current(self.base, self.timed);
        self.base - before
    }

    /// [`Self::shift`] for damage, which no limit of the base holds back.
    #[inline(always)]
    pub fn hurt(&mut self, scale: Scale, amount: i32) {
        self.base -= i64::from(amount);
        self.current = scale.current(self.base, self.timed);
    }

    #[inline(always)]
    pub fn add_timed(&mut self, scale: Scale, by: i64) {
        self.timed += by;
        self.current = scale.current(self.base, self.timed);
    }
}

/// A column that the scenario doesn't need is empty.
pub struct State<'a> {
    pub plan: &'a Plan<'a>,
    pub lanes: Vec<Lane>,
    pub stands: Vec<bool>,
    pub is_up: Vec<bool>,
    /// Those who no longer stand and are not yet down, as `a`.
    fallen: Vec<Row>,
    /// By attribute.
    pub scores: Vec<Vec<Score>>,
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
            lanes: vec![Lane::default(); lanes],
            stands: vec![false; fighters],
            is_up: vec![false; fighters],
            fallen: Vec::new(),
            scores: plan.is_touched.iter().map(|&it| vec![Score::default(); only_if(it)]).collect(),
            places: vec![Location::default(); only_if(!plan.is_flat)],
            order: vec![0; fighters],
            ranks: vec![0; fighters],
            action_words: vec![0; only_if(plan.needs_action_words)],
            area_rolls: vec![0; fighters],
            taken: vec![0; fighters],
            carried: vec![[0.0; 2]; only_if(carries)],
            allowed: plan.moves.iter().map(|it| vec![false; only_if(it.is_choosy())]).collect(),
            unstruck: vec![false; fighters],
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
        reset(&mut self.is_up, lanes, supers.len(), |_| true);
        for (scores, starts) in self.scores.iter_mut().zip(&plan.starts) {
            reset(scores, lanes, supers.len(), |member| {
                let start = starts[member];
                Score { current: start, start, base: start.into(), timed: 0 }
            });
        }
        reset(&mut self.places, lanes, supers.len(), |member| supers[member].location);
        reset(&mut self.carried, lanes, supers.len(), |_| [0.0; 2]);
        reset(&mut self.timers, lanes, supers.len() * plan.timers, |_| Timer::default());
        reset(&mut self.clocks, lanes, plan.clocks, |_| Clock::default());
    }

    /// Whether `a` is not down, and the battle not decided.
    #[inline(always)]
    pub fn may_go_on(&self, row: Row) -> bool {
        self.is_up[row.a()] & !self.lanes[row.lane()].is_decided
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
        mut moved: impl FnMut(Row, i64),
    ) {
        let scale = self.plan.scenario.laws().scales[attribute];
        let (scores, stands) = (&mut self.scores[attribute][..], &self.stands[..]);
        for (&row, amount) in amounts {
            let fighter = row.fighter(side);
            let amount = amount & -i32::from(stands[fighter]);
            moved(row, scores[fighter].shift(scale, amount.into()));
        }
    }

    /// Called whenever the health of one side of these rows may have reached 0. Gives those in
    /// which it fell.
    #[inline(always)]
    pub fn check_falls(&mut self, rows: &[Row], side: Side) -> Vec<Row> {
        let health = &self.scores[self.plan.scenario.laws().health][..];
        let spent = sifted(rows, |_, row| {
            self.stands[row.fighter(side)] & (health[row.fighter(side)].current < 1)
        });
        spent.iter().for_each(|row| self.fell(row.of(row.member(side))));
        spent
    }

    #[inline(always)]
    fn fell(&mut self, row: Row) {
        // Several effects can end on one fighter at once.
        let stood = std::mem::take(&mut self.stands[row.a()]);
        self.lanes[row.lane()].standing[self.plan.team_of(row.member(Side::A))] -= u8::from(stood);
        match self.plan.scenario.laws().deaths {
            Deaths::AtOnce => self.put_down(row),
            Deaths::Turn | Deaths::Round => self.fallen.push(row),
        }
    }

    #[inline(always)]
    fn put_down(&mut self, row: Row) {
        let lane = &mut self.lanes[row.lane()];
        lane.is_decided = (lane.standing[0] == 0) | (lane.standing[1] == 0);
        self.is_up[row.a()] = false;
    }

    pub fn put_down_the_fallen(&mut self) {
        while let Some(row) = self.fallen.pop() {
            self.put_down(row);
        }
    }
}
