//! Scenarios compared battle by battle, on the same dice.

use std::collections::HashMap;
use std::ops::{Add, Range};

use super::{Simulator, each_item};
use crate::Result;
use crate::engine::tally::{Detail, Record, Winner};
use crate::model::{Scenario, Team};
use crate::stats::{Confidence, Interval, Joint, Outcome, Shifts};

/// Versions of one battle. Those that must play alike are held, and played, once.
#[derive(Default)]
pub(crate) struct Versions {
    versions: Vec<Scenario>,
    /// Their places by everyone's starting scores, so that few need comparing in full.
    by_scores: HashMap<Vec<i32>, Vec<usize>>,
}

impl Versions {
    /// The scenario's place, for [`Simulator::changes`].
    pub fn add(&mut self, scenario: Scenario) -> usize {
        let scores = scenario.compiled().cast().iter().flat_map(|member| &member.start);
        let places = self.by_scores.entry(scores.copied().collect()).or_default();
        let is_alike = |&place: &usize| self.versions[place].compiled() == scenario.compiled();
        places.iter().copied().find(is_alike).unwrap_or_else(|| {
            places.push(self.versions.len());
            self.versions.push(scenario);
            self.versions.len() - 1
        })
    }

    pub fn get(&self, place: usize) -> &Scenario {
        &self.versions[place]
    }

    pub fn count(&self) -> u64 {
        self.versions.len() as u64
    }
}

/// Team a's results in two versions of the same battles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub joint: Joint,
    /// No dice could tell the two versions apart.
    pub alike: bool,
}

impl Change {
    /// What a team's score gains from the old version to the new.
    pub fn for_team(&self, team: Team) -> Interval {
        self.for_team_at(team, Confidence::USUAL)
    }

    pub fn for_team_at(&self, team: Team, confidence: Confidence) -> Interval {
        let sign = if team == Team::A { 1.0 } else { -1.0 };
        self.settled(self.joint.score_change(confidence)).mapped(sign, 0.0)
    }

    /// A measured difference, or exactly zero if there can be none.
    pub fn settled(&self, measured: Interval) -> Interval {
        if self.alike { Interval::default() } else { measured }
    }
}

/// Everything that `compare` reads from two versions of the same battles.
pub(crate) struct Contrast {
    pub change: Change,
    pub rounds: Shifts,
    /// For each member asked about, counting survival as a win and a member who is absent as down.
    pub survivals: Vec<Joint>,
}

impl Simulator {
    /// Team a's results in the version `old` beside those in each of the `new` ones.
    pub(crate) fn changes_from(
        &self,
        Versions { versions, .. }: &Versions,
        old: usize,
        new: &[usize],
        battles: Range<u64>,
    ) -> Result<Vec<Joint>> {
        let work = |chunk: Range<u64>| {
            let play = |place: usize| self.trace(&versions[place], chunk.clone());
            let before = play(old)?;
            each_item(new, |&new| Ok(before.joint(&play(new)?)))
        };
        self.fold(&versions[old], battles, work, add_each)
    }

    /// Plays every version once, and compares each `[old, new]` pair of their places.
    pub(crate) fn changes(
        &self,
        Versions { versions, .. }: &Versions,
        pairs: &[[usize; 2]],
        battles: u64,
    ) -> Result<Vec<Change>> {
        let work = |chunk: Range<u64>| {
            let play = |version| self.trace(version, chunk.clone());
            let traces = each_item(versions, play)?;
            Ok(pairs.iter().map(|&[old, new]| traces[old].joint(&traces[new])).collect())
        };
        let joints: Vec<Joint> = self.fold(&versions[0], 0..battles, work, add_each)?;
        let change =
            |(joint, [old, new]): (Joint, &[usize; 2])| Change { joint, alike: old == new };
        Ok(joints.into_iter().zip(pairs).map(change).collect())
    }

    /// `members` holds each member's place in the old and new scenario.
    pub(crate) fn contrast(
        &self,
        [old, new]: [&Scenario; 2],
        members: &[[Option<usize>; 2]],
        battles: u64,
    ) -> Result<Contrast> {
        let survived = |record: &Record, place: Option<usize>| match place {
            Some(place) if record.survivors.contains(place) => Outcome::Win as usize,
            _ => Outcome::Loss as usize,
        };
        let work = |chunk: Range<u64>| {
            let (before, after) = (self.records(old, chunk.clone())?, self.records(new, chunk)?);
            let (mut rounds, mut survivals) =
                (Shifts::default(), vec![Joint::default(); members.len()]);
            for (one, other) in before.iter().zip(&after) {
                rounds.record(one.rounds, other.rounds);
                for (fates, places) in survivals.iter_mut().zip(members) {
                    fates.0[survived(one, places[0])][survived(other, places[1])] += 1;
                }
            }
            let joint = Trace::of(&before, Team::A).joint(&Trace::of(&after, Team::A));
            Ok((joint, rounds, survivals))
        };
        let (joint, rounds, survivals) = self.fold(old, 0..battles, work, |one, other| {
            (one.0 + other.0, one.1 + other.1, add_each(one.2, other.2))
        })?;
        Ok(Contrast {
            change: Change { joint, alike: old.compiled() == new.compiled() },
            rounds,
            survivals,
        })
    }

    fn trace(&self, scenario: &Scenario, battles: Range<u64>) -> Result<Trace> {
        Ok(Trace::of(&self.records(scenario, battles)?, Team::A))
    }

    fn records(&self, scenario: &Scenario, battles: Range<u64>) -> Result<Vec<Record>> {
        Ok(self
            .play(scenario.compiled(), battles, Detail { actions: false, records: true })?
            .records)
    }
}

/// One team's result in each of some battles. Pairs can far outnumber versions, and this makes
/// counting a pair nearly free.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    /// For up to 64 battles, a bit for each that was lost, and for each that was won.
    words: Vec<[u64; 2]>,
    battles: u64,
}

impl Trace {
    pub fn of(records: &[Record], team: Team) -> Self {
        let won_by = |records: &[Record], team| {
            let won = records.iter().map(|record| record.winner == Winner::from(Some(team)));
            won.enumerate().fold(0, |word, (bit, won)| word | u64::from(won) << bit)
        };
        let words = records.chunks(64).map(|some| [team.other(), team].map(|it| won_by(some, it)));
        Self { words: words.collect(), battles: records.len() as u64 }
    }

    pub fn then(mut self, later: Self) -> Self {
        self.words.extend(later.words);
        Self { battles: self.battles + later.battles, ..self }
    }

    /// The share of its battles that were won, with a draw as half a win.
    pub fn score(&self) -> f64 {
        self.joint(self).old().score().estimate
    }

    /// `new` is of the same battles, joined from the same parts.
    pub fn joint(&self, new: &Self) -> Joint {
        let spread = |&[lost, won]: &[u64; 2]| [lost, !(lost | won), won];
        let count = |(old, new): ([u64; 3], [u64; 3])| {
            Joint(old.map(|one| new.map(|other| (one & other).count_ones().into())))
        };
        let words = self.words.iter().map(spread).zip(new.words.iter().map(spread));
        let mut joint = words.map(count).fold(Joint::default(), Add::add);
        // Bits that stand for no battle read as draws.
        joint.0[Outcome::Draw as usize][Outcome::Draw as usize] -=
            64 * self.words.len() as u64 - self.battles;
        joint
    }
}

fn add_each<T: Add<Output = T>>(one: Vec<T>, other: Vec<T>) -> Vec<T> {
    one.into_iter().zip(other).map(|(one, other)| one + other).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::random_scenario;

    fn result(record: &Record) -> usize {
        [Outcome::Win, Outcome::Loss, Outcome::Draw][record.winner as usize] as usize
    }

    #[test]
    fn pairs_count_what_single_battles_show() {
        let simulator = Simulator::new().with_seed(3).with_threads(3).unwrap();
        for seed in 0..12 {
            let [old, new] = [seed, seed + 50].map(|seed| random_scenario(seed, 3));
            let mut expected = Joint::default();
            for battle in 0..333 {
                let [before, after] = [&old, &new]
                    .map(|one| result(&simulator.records(one, battle..battle + 1).unwrap()[0]));
                expected.0[before][after] += 1;
            }
            assert_eq!(simulator.contrast([&old, &new], &[], 333).unwrap().change.joint, expected);

            let mut versions = Versions::default();
            assert_eq!([old.clone(), new, old].map(|version| versions.add(version)), [0, 1, 0]);
            let changes = simulator.changes(&versions, &[[0, 1], [1, 1]], 333).unwrap();
            assert_eq!(changes[0].joint, expected);
            assert_eq!(simulator.changes_from(&versions, 0, &[1], 0..333).unwrap(), [expected]);
            assert_eq!(changes[1].for_team(Team::B), Interval::default());
        }
    }
}
