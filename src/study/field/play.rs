//! Playing a field's matchups.
//!
//! A matchup's battles are numbered from a hash of its heroes' names. So no two matchups share
//! their luck, and each meets the same dice in every version of the roster, whoever else enters.

use std::ops::{Add, Range};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Field, Matchup};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::Trace;
use crate::engine::tally::{Detail, Tally};
use crate::model::{Compiled, Scenario, Team};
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

/// One version of a roster, ready to play.
pub(crate) struct Cast<'a> {
    design: &'a Design,
    /// For each hero, a battle that differs whenever the hero's matchups could.
    likenesses: Arc<[Scenario]>,
}

/// One version of a roster, played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Played {
    /// In the order of [`Field::matchups`].
    pub totals: Vec<Totals>,
    battles: Range<u64>,
    /// Those of its [`Cast`].
    likenesses: Arc<[Scenario]>,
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

    /// Plays these battles of one matchup.
    pub fn play_matchup(
        &self,
        cast: &Cast,
        matchup: Matchup,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Totals> {
        Ok(self.play_blocks(cast, matchup, battles, false, simulator)?.0)
    }

    /// Fails if a hero could not be put into a battle. Gives the first matchup's battle.
    pub fn check(&self, design: &Design) -> Result<Scenario> {
        self.cast(design)?;
        self.scenario(design, self.matchups[0], self.side(self.matchups[0], 0))
    }

    /// A matchup's battle, with its entrant on `side`.
    pub fn scenario(&self, design: &Design, matchup: Matchup, side: Team) -> Result<Scenario> {
        let own = self.members(matchup.entrant);
        match (matchup.opponent.map(|opponent| self.members(opponent)), side) {
            (None, _) => design.with_squad(side, &own),
            (Some(other), Team::A) => design.with_teams(&own, &other),
            (Some(other), Team::B) => design.with_teams(&other, &own),
        }?
        .scenario()
    }

    /// The same from the heroes' likenesses, which spares reading them and binding their formulas.
    fn compiled(&self, cast: &Cast, matchup: Matchup, side: Team) -> Result<Compiled> {
        let lined_up = matchup.opponent.and_then(|opponent| {
            let [own, other] = [matchup.entrant, opponent].map(|entrant| {
                Vec::from_iter(self.squads[entrant].iter().map(|&hero| &cast.likenesses[hero]))
            });
            Compiled::line_up(if side == Team::A { [&own, &other] } else { [&other, &own] })
        });
        lined_up
            .map_or_else(|| Ok(self.scenario(cast.design, matchup, side)?.compiled().clone()), Ok)
    }

    pub fn cast<'a>(&self, design: &'a Design) -> Result<Cast<'a>> {
        let likeness = |hero: &[String]| match self.against {
            Some(team) => design.with_squad(team.other(), hero)?.scenario(),
            None => design.with_teams(hero, hero)?.scenario(),
        };
        Ok(Cast { design, likenesses: self.heroes.chunks(1).map(likeness).collect::<Result<_>>()? })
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
        let differs = |hero: usize| {
            old.and_then(|old| old.likenesses.get(hero)) != Some(&cast.likenesses[hero])
        };
        let differs: Vec<_> = (0..self.heroes.len()).map(differs).collect();
        let play = |(place, &matchup): (usize, &Matchup)| {
            let entrants = matchup.opponent.into_iter().chain([matchup.entrant]);
            let mut heroes = entrants.flat_map(|entrant| &self.squads[entrant]);
            if let Some(old) = old.filter(|_| !heroes.any(|&hero| differs[hero])) {
                return Ok((old.totals[place], old.traces.get(place).cloned()));
            }
            let (outcome, trace) =
                self.play_blocks(&cast, matchup, battles.clone(), traced, simulator)?;
            Ok((outcome, traced.then(|| trace.into())))
        };
        let (totals, traces): (_, Vec<Option<Arc<Trace>>>) = simulator
            .install(|| self.matchups.par_iter().enumerate().map(play).collect::<Result<_>>())?;
        let traces = traces.into_iter().flatten().collect();
        Ok(Played { totals, battles, likenesses: cast.likenesses, traces })
    }

    fn play_blocks(
        &self,
        cast: &Cast,
        matchup: Matchup,
        battles: Range<u64>,
        traced: bool,
        simulator: &Simulator,
    ) -> Result<(Totals, Trace)> {
        let first = self.luck(matchup) >> 1;
        let play = |block: u64| {
            let side = self.side(matchup, block);
            let [from, to] = [block, block + 1]
                .map(|block| first + (block * BLOCK).clamp(battles.start, battles.end));
            let detail = Detail { records: traced, ..Detail::default() };
            let tally = simulator.play(&self.compiled(cast, matchup, side)?, from..to, detail)?;
            Ok((Totals::of(&tally, side), Trace::of(&tally.records, side)))
        };
        let blocks = battles.start / BLOCK..battles.end.div_ceil(BLOCK);
        if blocks.end == blocks.start + 1 {
            return play(blocks.start);
        }
        let join =
            |(one, trace): (Totals, Trace), (other, later)| Ok((one + other, trace.then(later)));
        simulator.install(|| blocks.into_par_iter().map(play).try_reduce(Default::default, join))
    }

    fn luck(&self, Matchup { entrant, opponent }: Matchup) -> u64 {
        let other = opponent.map_or(0, |opponent| self.keys[opponent].rotate_left(29));
        self.keys[entrant] ^ other
    }

    /// The entrant's team in a block of battles.
    fn side(&self, matchup: Matchup, block: u64) -> Team {
        let by_turns = Team::BOTH[((self.luck(matchup) ^ block) & 1) as usize];
        self.against.map_or(by_turns, Team::other)
    }
}

/// 64 random bits that follow from a squad's names.
pub fn key<'a>(heroes: impl Iterator<Item = &'a String>) -> u64 {
    let hash = heroes.fold(Sha256::new(), |hash, hero| hash.chain_update(hero).chain_update([0]));
    u64::from_le_bytes(hash.finalize().as_slice().as_chunks().0[0])
}
