//! The engine's tallies, kept in plain arrays and turned into a [`Tally`] for each bout at the end.

use super::Row;
use super::marks::places_in;
use super::plan::{Move, Plan};
use super::state::State;
use crate::engine::tally::{Bout, Detail, Endings, Record, Slots, Survivors, Tally, Winner};
use crate::model::Side;
use crate::model::program::Cause;

/// Hits of less damage than this have a counter each.
const COUNTED_DAMAGE: usize = 4096;

/// Of one member's use of one power.
#[derive(Clone, Default)]
pub struct Sums {
    pub uses: u64,
    pub effects_landed: u64,
    pub knockouts: u64,
    drain: u128,
    healing: u128,
    /// The misses, and then the hits by damage.
    attempts: Vec<u64>,
}

/// Of one bout.
struct Count {
    tally: Tally,
    first_battle: u64,
    /// By length and winner.
    endings: Vec<[Endings; 3]>,
}

pub struct Counter<'a> {
    plan: &'a Plan,
    bouts: Vec<Count>,
    /// For each move and seat, where it is tallied. Empty for a move that has no credit, and
    /// unless actions are wanted.
    slots: Vec<Vec<u16>>,
    /// By slot.
    sums: Vec<Sums>,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan, bouts: &[&Bout], detail: Detail) -> Self {
        let all = detail.actions.then(|| Slots::of(&plan.scenario));
        let slots = |it: &Move| {
            let Some((all, power)) = all.as_ref().zip(it.rule.power.0) else { return Vec::new() };
            let mut slots = vec![0; plan.scenario.cast().len()];
            it.users.iter().for_each(|&user| slots[user] = all.find(user, power) as u16);
            slots
        };
        let count = |bout: &&Bout| Count {
            tally: Tally::with_blank_records(&plan.scenario, &bout.battles, detail),
            first_battle: bout.battles.start,
            endings: Vec::new(),
        };
        Self {
            plan,
            bouts: bouts.iter().map(count).collect(),
            slots: plan.moves.iter().map(slots).collect(),
            sums: vec![Sums::default(); all.map_or(0, |all| all.pairs.len())],
        }
    }

    /// Adds 1 for each row.
    #[inline(always)]
    pub fn count(&mut self, used: &Move, rows: &[Row], sum: impl Fn(&mut Sums) -> &mut u64) {
        let (slots, sums) = (&self.slots[used.number][..], &mut self.sums[..]);
        match used.users[..] {
            _ if slots.is_empty() => {}
            [only] => *sum(&mut sums[usize::from(slots[only])]) += rows.len() as u64,
            _ => rows.iter().for_each(|&row| *sum(&mut sums[slot(slots, row)]) += 1),
        }
    }

    /// `fell` has a bit for each row.
    pub fn count_knockouts(&mut self, used: &Move, rows: &[Row], fell: u64) {
        let slots = &self.slots[used.number][..];
        match used.users[..] {
            _ if slots.is_empty() => {}
            [only] => self.sums[usize::from(slots[only])].knockouts += u64::from(fell.count_ones()),
            _ => places_in(fell).for_each(|it| self.sums[slot(slots, rows[it])].knockouts += 1),
        }
    }

    /// Of health that a move of each row's `a` took or gave, in the rows that have a bit.
    pub fn count_health(
        &mut self,
        used: &Move,
        (rows, changed): (&[Row], u64),
        cause: Cause,
        changes: &[i64],
    ) {
        let Some(actions) = &mut self.bouts[0].tally.actions else { return };
        for (row, change) in places_in(changed).map(|place| (rows[place], changes[place])) {
            if cause == Cause::Blow {
                let sums = &mut self.sums[slot(&self.slots[used.number], row)];
                sums.drain += u128::from(change.min(0).unsigned_abs());
                sums.healing += u128::from(change.max(0).unsigned_abs());
            } else {
                actions.uncredited[row.seat(Side::A)].add(cause, change);
            }
        }
    }

    /// A miss is 0 in both `hits` and `amounts`.
    #[inline(never)]
    pub fn count_attempts(&mut self, used: &Move, rows: &[Row], hits: &[i32], amounts: &[i32]) {
        let Some(actions) = &mut self.bouts[0].tally.actions else { return };
        let (slots, sums) = (&self.slots[used.number][..], &mut self.sums[..]);
        // Most moves have one user, whose counters are all there after a while.
        let (mut counted, hits, amounts) = (0, &hits[..rows.len()], &amounts[..rows.len()]);
        if let [only] = used.users[..] {
            let attempts = &mut sums[slots[only] as usize].attempts[..];
            while counted < rows.len()
                && let Some(count) =
                    attempts.get_mut((hits[counted] + amounts[counted]) as u32 as usize)
            {
                *count += 1;
                counted += 1;
            }
        }
        for place in counted..rows.len() {
            let (row, hit, damage) = (rows[place], hits[place], amounts[place]);
            let slot = slot(slots, row);
            let (attempts, cell) = (&mut sums[slot].attempts, (hit + damage) as usize);
            if let Some(count) = attempts.get_mut(cell) {
                *count += 1;
            } else if cell <= COUNTED_DAMAGE {
                attempts.resize(cell, 0);
                attempts.push(1);
            } else {
                actions.powers[slot].attempts += 1;
                actions.powers[slot].add_hits(damage as u32, 1);
            }
        }
    }

    /// Takes over the damage that is noted from this fighter on.
    fn count_damage_taken(&mut self, first: usize, state: &mut State) {
        let taken = state.taken.range_mut(first, self.plan.seats);
        if let Some(actions) = &mut self.bouts[0].tally.actions {
            actions
                .damage_taken
                .iter_mut()
                .zip(&*taken)
                .for_each(|(sum, &it)| *sum += u128::from(it));
        }
        taken.fill(0);
    }

    /// At the close of each round, with the lanes whose battle is over.
    pub fn count_endings(&mut self, lanes: &[Row], state: &mut State) {
        if !state.keeps_records {
            self.count_damage_taken(0, state);
        }
        for row in lanes {
            let Some(bout) = state.bout_of[row.lane()] else { continue };
            let (lane, Count { tally, first_battle, endings }) =
                (&state.lanes[row.lane()], &mut self.bouts[bout]);
            let (of_a, of_b) = (state.counts[row.team()], state.counts[row.team() | 1]);
            let timeout = self.plan.scenario.laws().timeout.into();
            let winner = [[Winner::Draw, Winner::B], [Winner::A, timeout]][usize::from(of_a > 0)]
                [usize::from(of_b > 0)];
            let (battle, rounds) = (lane.battle, state.rounds[row.lane()]);
            if endings.len() <= rounds as usize {
                endings.resize(rounds as usize + 1, Default::default());
            }
            endings[rounds as usize][winner as usize].add(Endings { count: 1, first: battle });

            let stands = state.stands.range(row.a(), self.plan.seats);
            tally.survivals.iter_mut().zip(stands).for_each(|(sum, &it)| *sum += u64::from(it));
            if let Some(record) = tally.records.get_mut((battle - *first_battle) as usize) {
                let taken = state.taken.range(row.a(), self.plan.seats);
                let (mut damage, mut survivors) = ([0_u64; 2], Survivors::default());
                for (seat, (&stands, &taken)) in stands.iter().zip(taken).enumerate() {
                    let dealt = &mut damage[self.plan.team_of(seat) ^ 1];
                    *dealt = dealt.saturating_add(taken);
                    survivors.set(seat, stands);
                }
                *record = Record { battle, winner, rounds, damage, survivors };
                self.count_damage_taken(row.a(), state);
            }
        }
    }

    pub fn finish(mut self) -> Vec<Tally> {
        let actions = self.bouts.iter_mut().flat_map(|it| &mut it.tally.actions);
        for (power, sums) in actions.flat_map(|it| &mut it.powers).zip(self.sums) {
            (power.uses, power.knockouts) = (sums.uses, sums.knockouts);
            (power.drain, power.healing) = (sums.drain, sums.healing);
            power.effects_landed = sums.effects_landed;
            power.attempts += sums.attempts.iter().sum::<u64>();
            for (damage, &count) in (0..).zip(sums.attempts.iter().skip(1)) {
                if count > 0 {
                    power.add_hits(damage, count);
                }
            }
        }
        let finished = |Count { mut tally, endings, .. }| {
            tally.set_endings(&endings);
            tally
        };
        self.bouts.into_iter().map(finished).collect()
    }
}

#[inline(always)]
fn slot(slots: &[u16], row: Row) -> usize {
    slots[row.seat(Side::A)].into()
}
