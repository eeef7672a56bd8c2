//! The engine's tallies, kept in plain arrays and turned into a [`Tally`] for each bout at the end.

use super::Row;
use super::plan::{Move, Plan};
use super::state::State;
use crate::engine::tally::{Bout, Detail, Endings, Record, Slots, Survivors, Tally, Winner};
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
    /// For each move and member of the cast, where it is tallied. Empty for a move that has no
    /// credit, and unless actions are wanted.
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

    #[inline(always)]
    pub fn counts_actions(&self) -> bool {
        !self.sums.is_empty()
    }

    /// Adds 1 for each row. `cast` is [`State::cast`], here and below.
    #[inline(always)]
    pub fn count(
        &mut self,
        used: &Move,
        rows: &[Row],
        cast: &[u16],
        sum: impl Fn(&mut Sums) -> &mut u64,
    ) {
        let (slots, sums) = (&self.slots[used.number][..], &mut self.sums[..]);
        match used.users[..] {
            _ if slots.is_empty() => {}
            [only] => *sum(&mut sums[usize::from(slots[only])]) += rows.len() as u64,
            _ => rows.iter().for_each(|&row| *sum(&mut sums[slot(slots, cast, row)]) += 1),
        }
    }

    /// Of health that a move of this member's took or gave.
    #[inline(always)]
    pub fn count_health(&mut self, used: &Move, member: u16, cause: Cause, change: i64) {
        let Some(actions) = &mut self.bouts[0].tally.actions else { return };
        if cause == Cause::Blow {
            let sums = &mut self.sums[usize::from(self.slots[used.number][usize::from(member)])];
            sums.drain += u128::from(change.min(0).unsigned_abs());
            sums.healing += u128::from(change.max(0).unsigned_abs());
        } else {
            actions.uncredited[usize::from(member)].add(cause, change);
        }
    }

    /// A miss is 0 in both `hits` and `amounts`.
    #[inline(never)]
    pub fn count_attempts(
        &mut self,
        used: &Move,
        rows: &[Row],
        cast: &[u16],
        hits: &[i32],
        amounts: &[i32],
    ) {
        let Some(actions) = &mut self.bouts[0].tally.actions else { return };
        let (slots, sums) = (&self.slots[used.number][..], &mut self.sums[..]);
        let mut blows = rows.iter().zip(hits).zip(amounts);
        // Most moves have one user, whose counters are all there after a while.
        let mut uncounted = None;
        if let [only] = used.users[..] {
            let attempts = &mut sums[slots[only] as usize].attempts[..];
            let mut count = |cell: i32| attempts.get_mut(cell as usize).map(|count| *count += 1);
            uncounted = blows.find(|&((_, hit), damage)| count(hit + damage).is_none());
        }
        for ((&row, &hit), &damage) in uncounted.into_iter().chain(blows) {
            let slot = slot(slots, cast, row);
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

    /// Also clears the damage taken in these lanes.
    pub fn count_endings(&mut self, lanes: &[Row], state: &mut State) {
        for row in lanes {
            let Some(bout) = state.bout_of[row.lane()] else { continue };
            let (lane, Count { tally, first_battle, endings }) =
                (&state.lanes[row.lane()], &mut self.bouts[bout]);
            let stands = lane.standing.map(|count| usize::from(count > 0));
            let timeout = self.plan.scenario.laws().timeout.into();
            let winner = [[Winner::Draw, Winner::B], [Winner::A, timeout]][stands[0]][stands[1]];
            let (battle, rounds) = (lane.battle, lane.round);
            if endings.len() <= rounds as usize {
                endings.resize(rounds as usize + 1, Default::default());
            }
            endings[rounds as usize][winner as usize].add(Endings { count: 1, first: battle });

            let fighters = row.a()..row.a() + self.plan.seats;
            let (stands, taken) = (&state.stands[fighters.clone()], &mut state.taken[fighters]);
            tally.survivals.iter_mut().zip(stands).for_each(|(sum, &it)| *sum += u64::from(it));
            if let Some(record) = tally.records.get_mut((battle - *first_battle) as usize) {
                let (mut damage, mut survivors) = ([0_u64; 2], Survivors::default());
                for (seat, (&stands, &taken)) in stands.iter().zip(&*taken).enumerate() {
                    let dealt = &mut damage[self.plan.team_of(seat) ^ 1];
                    *dealt = dealt.saturating_add(taken);
                    survivors.set(seat, stands);
                }
                *record = Record { battle, winner, rounds, damage, survivors };
            }
            if let Some(actions) = &mut tally.actions {
                actions
                    .damage_taken
                    .iter_mut()
                    .zip(&*taken)
                    .for_each(|(sum, &it)| *sum += u128::from(it));
            }
            taken.fill(0);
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
fn slot(slots: &[u16], cast: &[u16], row: Row) -> usize {
    slots[usize::from(cast[row.a()])].into()
}
