//! Playing a field's matchups.
//!
//! A matchup's battles are numbered from a hash of its heroes' names. So no two matchups share
//! their luck, and each meets the same dice in every version of the roster, whoever else enters.

use std::ops::{Add, Range};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::cast::{Cast, Likenesses};
use super::{Field, Matchup};
use crate::Result;
use crate::batch::paired::Trace;
use crate::batch::{Simulator, each_number};
use crate::engine::tally::{Bout, Tally};
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Joint, Outcomes};

/// The entrants change sides after this many battles.
const BLOCK: u64 = 4096;

/// The totals of a matchup's battles. Checkpoints store it field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Totals {
    /// For the entrant.
    pub outcomes: Outcomes,
    pub rounds: u128,
    pub squared_rounds: u128,
}

impl Totals {
    /// For the entrant that played as `team`.
    pub fn of(tally: &Tally, team: Team) -> Self {
        let (of_a, (rounds, squared_rounds)) = (tally.outcomes(), tally.length_sums());
        let outcomes = if team == Team::A { of_a } else { of_a.reversed() };
        Self { outcomes, rounds, squared_rounds }
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            outcomes: self.outcomes + other.outcomes,
            rounds: self.rounds + other.rounds,
            squared_rounds: self.squared_rounds + other.squared_rounds,
        }
    }
}

/// One version of a roster, played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Played {
    /// In the order of [`Field::matchups`].
    pub totals: Vec<Totals>,
    battles: Range<u64>,
    /// Those of its [`Cast`].
    likenesses: Likenesses,
    /// Empty unless played for pairing.
    traces: Vec<Arc<Trace>>,
}

/// Matchups that were played one by one, or stored. Replaying them plays nothing.
impl From<Vec<Totals>> for Played {
    fn from(totals: Vec<Totals>) -> Self {
        Self { totals, ..Self::default() }
    }
}

impl Played {
    /// The results of a matchup here and in a `new` version, battle by battle. `None` if it did
    /// not have to be replayed.
    pub(super) fn joint(&self, new: &Self, matchup: usize) -> Option<Joint> {
        let (before, after) = (&self.traces[matchup], &new.traces[matchup]);
        (!Arc::ptr_eq(before, after)).then(|| before.joint(after))
    }
}

impl Field {
    /// Plays these battles of every matchup.
    pub fn play(
        &self,
        design: &Design,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Played> {
        self.play_all(design, battles, None, false, simulator)
    }

    /// As [`Self::play`], and keeps each battle's result for [`Self::changes`].
    pub fn play_paired(
        &self,
        design: &Design,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Played> {
        self.play_all(design, battles, None, true, simulator)
    }

    /// The same battles in another version of the roster. Only the matchups of heroes that
    /// differ are played.
    pub fn replay(&self, old: &Played, design: &Design, simulator: &Simulator) -> Result<Played> {
        self.play_all(design, old.battles.clone(), Some(old), !old.traces.is_empty(), simulator)
    }

    /// Plays these battles of some matchups.
    pub fn play_some(
        &self,
        cast: &Cast,
        matchups: &[Matchup],
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Vec<Totals>> {
        let played = self.play_fairly(cast, matchups, battles, false, simulator)?;
        Ok(played.into_iter().map(|(totals, _)| totals).collect())
    }

    fn play_all(
        &self,
        design: &Design,
        battles: Range<u64>,
        old: Option<&Played>,
        traced: bool,
        simulator: &Simulator,
    ) -> Result<Played> {
        let cast = self.cast(design)?;
        let differs = old.map(|old| cast.likenesses.differences(&old.likenesses));
        let is_new =
            |&matchup: &Matchup| differs.as_ref().is_none_or(|it| self.involves(matchup, it));
        let new = Vec::from_iter(self.matchups.iter().copied().filter(is_new));
        let mut new =
            self.play_fairly(&cast, &new, battles.clone(), traced, simulator)?.into_iter();
        let mut played = Played { battles, likenesses: cast.likenesses, ..Played::default() };
        for (place, matchup) in self.matchups.iter().enumerate() {
            let (totals, trace) = match old.filter(|_| !is_new(matchup)) {
                Some(old) => (old.totals[place], old.traces.get(place).cloned()),
                None => {
                    let (totals, trace) = new.next().expect("each new matchup was played");
                    (totals, traced.then(|| trace.into()))
                }
            };
            played.totals.push(totals);
            played.traces.extend(trace);
        }
        Ok(played)
    }

    /// Whether a matchup has a hero who `differs`.
    pub fn involves(&self, matchup: Matchup, differs: &[bool]) -> bool {
        let entrants = matchup.opponent.into_iter().chain([matchup.entrant]);
        entrants.flat_map(|entrant| &self.squads[entrant]).any(|&hero| differs[hero])
    }

    fn play_fairly(
        &self,
        cast: &Cast,
        matchups: &[Matchup],
        battles: Range<u64>,
        traced: bool,
        simulator: &Simulator,
    ) -> Result<Vec<(Totals, Trace)>> {
        if !cast.changes_sides {
            return self.play_blocks(cast, matchups, battles, traced, simulator);
        }
        // An odd number of blocks on, and beyond any battle of the first side.
        const OTHER_SIDE: u64 = (1 << 50) + BLOCK;
        let Range { start, end } = battles;
        let halves =
            [start.div_ceil(2)..end.div_ceil(2), OTHER_SIDE + start / 2..OTHER_SIDE + end / 2];
        let mut played = Vec::from_iter(matchups.iter().map(|_| Default::default()));
        for half in halves.into_iter().filter(|half| !half.is_empty()) {
            let more = self.play_blocks(cast, matchups, half, traced, simulator)?;
            played = played.into_iter().zip(more).map(|(some, more)| join(some, more)).collect();
        }
        Ok(played)
    }

    /// Each block of each matchup is a bout, and many bouts play together.
    fn play_blocks(
        &self,
        cast: &Cast,
        matchups: &[Matchup],
        battles: Range<u64>,
        traced: bool,
        simulator: &Simulator,
    ) -> Result<Vec<(Totals, Trace)>> {
        let (roster, first_block) = (cast.roster.scenario(), battles.start / BLOCK);
        let blocks = battles.end.div_ceil(BLOCK) - first_block;
        let [count, size] =
            [blocks, battles.end - battles.start].map(|it| it * matchups.len() as u64);
        let each = count.div_ceil(simulator.parts(roster, size)).max(1);
        let bout = |number: u64| {
            let (matchup, block) =
                (matchups[(number / blocks) as usize], first_block + number % blocks);
            let (first, side) = (self.luck(matchup) >> 1, self.side(matchup, block));
            let [from, to] = [block, block + 1]
                .map(|block| first + (block * BLOCK).clamp(battles.start, battles.end));
            (side, Bout { line_up: self.line_up(cast, matchup, side), battles: from..to })
        };
        let play = |part: u64| -> Result<Vec<_>> {
            let (sides, bouts): (Vec<_>, Vec<_>) =
                (part * each..count.min((part + 1) * each)).map(bout).unzip();
            let tallies = simulator.play_bouts(&cast.roster, &bouts, traced)?;
            let results =
                |(tally, side)| (Totals::of(tally, side), Trace::of(&tally.records, side));
            Ok(tallies.iter().zip(sides).map(results).collect())
        };
        let parts = simulator.install(|| each_number(count.div_ceil(each), play))?;

        let mut bouts = parts.into_iter().flatten();
        let matchup = |_| bouts.by_ref().take(blocks as usize).reduce(join).unwrap_or_default();
        Ok(matchups.iter().map(matchup).collect())
    }

    fn luck(&self, Matchup { entrant, opponent }: Matchup) -> u64 {
        let other = opponent.map_or(0, |opponent| self.keys[opponent].rotate_left(29));
        self.keys[entrant] ^ other
    }

    /// The entrant's team in a block of battles.
    pub(super) fn side(&self, matchup: Matchup, block: u64) -> Team {
        let by_turns = Team::BOTH[((self.luck(matchup) ^ block) & 1) as usize];
        self.against.map_or(by_turns, Team::other)
    }
}

fn join((one, trace): (Totals, Trace), (other, later): (Totals, Trace)) -> (Totals, Trace) {
    (one + other, trace.then(later))
}

/// 64 random bits that follow from a squad's names.
pub fn key<'a>(heroes: impl Iterator<Item = &'a String>) -> u64 {
    let hash = heroes.fold(Sha256::new(), |hash, hero| hash.chain_update(hero).chain_update([0]));
    u64::from_le_bytes(hash.finalize().as_slice().as_chunks().0[0])
}
