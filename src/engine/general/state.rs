//! The battles under way. Most columns have a place for each fighter.

use super::columns::{ByFighter, ByLane, ByTeam, filled};
use super::marks::{Marks, places_in};
use super::places::Places;
use super::plan::{Move, Plan, STARTS};
use super::scores::Scores;
use super::{Fighter, Row};
use crate::engine::code::WIDTH;
use crate::engine::reference::Clock;
use crate::engine::tally::{Bout, Detail};
use crate::model::program::Occasion;
use crate::model::{Deaths, Side};

/// What is seldom read. The rest has columns of its own, which take less of the cache.
#[derive(Clone, Copy, Default)]
pub struct Lane {
    pub battle: u64,
    pub is_decided: bool,
    /// Of the blow that a reaction answers.
    pub attacker: Fighter,
    pub struck_hit: bool,
    pub struck_damage: i32,
}

/// A `Vec` that the scenario doesn't need is empty.
pub struct State<'a> {
    pub plan: &'a Plan,
    bouts: &'a [&'a Bout],
    pub lanes: Box<ByLane<Lane>>,
    /// Both words, the first at the low end.
    pub keys: Box<ByLane<u64>>,
    pub rounds: Box<ByLane<u32>>,
    /// By depth.
    pub strikes: Box<ByLane<[u8; 2]>>,
    /// For each lane, the bout whose line-up it has.
    pub bout_of: Vec<Option<usize>>,
    /// Whether each seat has the member of that number in every lane.
    pub is_as_listed: bool,
    /// The member of the cast in each seat, and its kit on each [`Occasion`].
    pub cast: Box<ByFighter<u16>>,
    pub kits: [Box<ByFighter<u16>>; Occasion::CHOSEN.len()],
    /// Each team's seats, from the front.
    pub rows: Vec<u8>,
    pub stands: Box<ByFighter<bool>>,
    /// The same by team, and how many they are.
    pub standing: Box<ByTeam<Marks>>,
    pub counts: Box<ByTeam<u8>>,
    /// It is not down, and the battle not decided.
    pub goes_on: Box<ByFighter<bool>>,
    /// Those who no longer stand and are not yet down.
    fallen: Vec<Fighter>,
    /// By attribute.
    pub scores: Vec<Scores<'a>>,
    /// How far the latest shift or effect took a score, only in the rows that it changed.
    pub moved: [i64; WIDTH],
    /// `None` if everyone stands in one place, so that nobody ever moves.
    pub places: Option<Places>,
    /// Each lane's seats, first to act first.
    pub order: Box<ByFighter<u8>>,
    /// Its place among them, and in the low byte its place in its team.
    pub ranks: Box<ByFighter<u16>>,
    /// Its luck in this round, and the built-in roll of an area attack against it.
    pub action_words: Box<ByFighter<u32>>,
    pub area_rolls: Box<ByFighter<u8>>,
    /// Damage taken in this battle. If no records are kept, the first lane has that of all lanes
    /// in this round.
    pub taken: Box<ByFighter<u64>>,
    pub keeps_records: bool,
    /// By [`Carried`](crate::model::program::Carried).
    pub carried: Vec<[f64; 2]>,
    /// Whom the `when` of a choosy move held for.
    pub allowed: Vec<Box<ByTeam<Marks>>>,
    /// For each lane, whom a use that spreads has struck.
    pub struck: Vec<Marks>,
    /// Who can be the main target of a later strike, or who is left of an area.
    pub narrowed: Box<ByTeam<Marks>>,
    /// [`Plan::timers`] for each fighter: the round at whose close the latest landing of a family,
    /// or of a move that stacks, ends. It is 0 if a family has none on.
    pub timers: Vec<u32>,
    /// For each timer, the landing's place on its day if it stacks. If it has versions, the move
    /// whose effect is on.
    pub landings: Vec<u32>,
    pub clocks: Vec<Box<ByFighter<Clock>>>,
    /// By depth, then lane and slot.
    pub kept: [Vec<f64>; 2],
}

impl<'a> State<'a> {
    pub fn new(plan: &'a Plan, bouts: &'a [&'a Bout], lanes: usize, detail: Detail) -> Self {
        let fighters = lanes * plan.seats;
        let only_if = |is_needed: bool| if is_needed { fighters } else { 0 };
        let (attributes, is_flat) = (0..plan.is_touched.len(), plan.scenario.seats().are_flat());
        Self {
            plan,
            bouts,
            lanes: filled(),
            keys: filled(),
            rounds: filled(),
            strikes: filled(),
            bout_of: vec![None; lanes],
            is_as_listed: bouts.iter().all(|bout| bout.line_up.iter().copied().eq(0..plan.seats)),
            cast: ByFighter::boxed(),
            kits: Occasion::CHOSEN.map(|_| ByFighter::boxed()),
            rows: (0..only_if(plan.needs_rows)).map(|it| (it % plan.seats) as u8).collect(),
            stands: ByFighter::boxed(),
            standing: filled(),
            counts: filled(),
            goes_on: ByFighter::boxed(),
            fallen: Vec::new(),
            scores: attributes.map(|it| Scores::new(plan, it)).collect(),
            moved: [0; WIDTH],
            places: (!is_flat).then(|| Places([(); 3].map(|()| ByFighter::boxed()))),
            order: ByFighter::boxed(),
            ranks: ByFighter::boxed(),
            action_words: ByFighter::boxed(),
            area_rolls: ByFighter::boxed(),
            taken: ByFighter::boxed(),
            keeps_records: detail.records,
            carried: vec![[0.0; 2]; only_if(plan.carries)],
            allowed: (0..plan.lists).map(|_| filled()).collect(),
            struck: vec![0; lanes],
            narrowed: filled(),
            timers: vec![0; fighters * plan.timers],
            landings: vec![0; fighters * plan.timers],
            clocks: (0..plan.clocks).map(|_| ByFighter::boxed()).collect(),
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
            for (kits, known) in self.kits.iter_mut().zip(&self.plan.kits) {
                kits[fighter] = known.of_member[member];
            }
            self.cast[fighter] = member as u16;
        }
    }

    /// Puts everyone in these lanes in their starting state and place.
    pub fn begin(&mut self, lanes: &[Row]) {
        let (plan, seats) = (self.plan, self.plan.seats);
        let sizes = [plan.size_of_a, seats - plan.size_of_a];
        let everyone = sizes.map(|size| Marks::MAX >> (Marks::BITS as usize - size));
        for lane in lanes.iter().map(|row| row.lane()) {
            self.rounds[lane] = 1;
            for team in 0..2 {
                self.standing[2 * lane + team] = everyone[team];
                self.counts[2 * lane + team] = sizes[team] as u8;
            }
        }
        self.stands.reset(lanes, seats, |_, _| true);
        self.goes_on.reset(lanes, seats, |_, _| true);
        let cast = &*self.cast;
        for (Scores { current, layers, starts, .. }, _) in
            self.scores.iter_mut().zip(&plan.is_touched).filter(|it| *it.1)
        {
            if self.is_as_listed {
                let starts: &[i32; STARTS] = starts.first_chunk().expect("padding");
                current.reset(lanes, seats, |seat, _| starts[seat]);
            } else {
                current.reset(lanes, seats, |_, it| starts[usize::from(cast[it])]);
            }
            if let Some(layers) = layers {
                layers.reset(lanes, seats, |_, it| [current[it].into(), 0]);
            }
        }
        for (axis, column) in self.places.iter_mut().flat_map(|it| &mut it.0).enumerate() {
            let places = &plan.scenario.seats().places[..];
            column.reset(lanes, seats, |seat, _| places[seat].0[axis]);
        }
        for clocks in &mut self.clocks {
            clocks.reset(lanes, seats, |_, _| Clock::default());
        }
        for row in lanes.iter().filter(|_| plan.carries) {
            self.carried[row.a()..][..seats].fill([0.0; 2]);
        }
        for row in lanes.iter().filter(|_| plan.timers > 0) {
            self.timers[row.a() * plan.timers..][..seats * plan.timers].fill(0);
        }
    }

    /// Whom a move that has been chosen may be used on, if they stand.
    #[inline(always)]
    pub fn allowed(&self, used: &Move) -> &ByTeam<Marks> {
        if used.is_choosy { &self.allowed[used.list] } else { &self.standing }
    }

    /// [`Scores::shift`], into [`Self::moved`].
    pub fn shift(&mut self, attribute: usize, rows: (&[Row], u64), side: Side, by: &[i32; WIDTH]) {
        self.scores[attribute].shift(rows, side, (&self.stands, &self.cast), by, &mut self.moved);
    }

    /// Takes from the health of each `b`, and gives [`Self::spent`].
    #[inline(never)]
    pub fn hurt(&mut self, rows: &[Row], amounts: &[i32]) -> u64 {
        let (health, taken) =
            (&mut self.scores[self.plan.scenario.laws().health], &mut *self.taken);
        if self.keeps_records {
            health.hurt(rows, amounts, |row, amount| taken[row.b()] += amount)
        } else {
            health.hurt(rows, amounts, |row, amount| taken[row.seat(Side::B)] += amount)
        }
    }

    /// A bit for each of up to 64 rows in which one side has no health.
    pub fn spent(&self, rows: &[Row], side: Side) -> u64 {
        let health = &*self.scores[self.plan.scenario.laws().health].current;
        rows.iter().rfold(0, |spent, row| spent << 1 | u64::from(health[row.on(side).index()] < 1))
    }

    /// Those who are [`Self::spent`] no longer stand. It gives the bits of those who did until now.
    #[inline(never)]
    pub fn judge(&mut self, rows: &[Row], side: Side, spent: u64) -> u64 {
        let (is_at_once, mut fell) = (self.plan.scenario.laws().deaths == Deaths::AtOnce, spent);
        for place in places_in(spent) {
            let fighter = rows[place].on(side);
            if !std::mem::take(&mut self.stands[fighter.index()]) {
                fell ^= 1 << place;
                continue;
            }
            self.standing[fighter.team()] ^= self.plan.marks[fighter.seat()];
            self.counts[fighter.team()] -= 1;
            if is_at_once {
                self.put_down(fighter);
            } else {
                self.fallen.push(fighter);
            }
        }
        fell
    }

    #[inline(always)]
    fn put_down(&mut self, fighter: Fighter) {
        let team = fighter.team();
        self.goes_on[fighter.index()] = false;
        if self.counts[team].min(self.counts[team ^ 1]) == 0 {
            self.lanes[team / 2].is_decided = true;
            self.goes_on.range_mut(fighter.index() - fighter.seat(), self.plan.seats).fill(false);
        }
    }

    pub fn put_down_the_fallen(&mut self) {
        while let Some(fighter) = self.fallen.pop() {
            self.put_down(fighter);
        }
    }
}
