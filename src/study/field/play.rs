//! Playing a field's matchups.
//!
//! A matchup's battles are numbered from a hash of its heroes' names. So no two matchups share
//! their luck, and each meets the same dice in every version of the roster, whoever else enters.
//! The dice of each battle also draw the order of its squads, unless the file gives an `order`.

use std::borrow::Cow;
use std::ops::{Add, Range};
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Field, Matchup, shuffled};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::Trace;
use crate::engine::Prepared;
use crate::engine::tally::{Bout, Tally};
use crate::model::program::Deal;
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
pub(crate) struct Cast {
    roster: Prepared,
    /// For each hero, a battle that differs whenever the hero's matchups could.
    likenesses: Arc<[Scenario]>,
    /// What the `order` of the file's squads comes to for each hero.
    precedence: Option<Vec<f64>>,
}

impl Cast {
    /// For each hero, whether its matchups could play otherwise in the `other` version.
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        let pairs = self.likenesses.iter().zip(&*other.likenesses);
        pairs.map(|(one, like)| one != like || self.precedence != other.precedence).collect()
    }

    pub fn is_eventful(&self) -> bool {
        self.roster.scenario().laws().is_eventful
    }

    /// Of one battle.
    pub fn members(&self) -> usize {
        self.roster.scenario().seat_count()
    }

    /// Its program, and for each hero a battle that it is in.
    pub fn parts(&self) -> (Compiled, Vec<Scenario>) {
        (self.roster.scenario().clone(), self.likenesses.to_vec())
    }

    /// What a checkpoint calls a kind of step. Formats 1 and 2 stood a squad in alphabetical order,
    /// so their steps are of no use where the order matters.
    pub fn step_name(&self, name: &str) -> String {
        let roster = self.roster.scenario();
        let is_drawn = roster.seats().deals.contains(&Deal::Order) && roster.order_matters();
        if is_drawn { format!("{name}, in drawn order") } else { name.into() }
    }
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

    /// Plays these battles of some matchups.
    pub fn play_some(
        &self,
        cast: &Cast,
        matchups: &[Matchup],
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Vec<Totals>> {
        let played = self.play_blocks(cast, matchups, battles, false, simulator)?;
        Ok(played.into_iter().map(|(totals, _)| totals).collect())
    }

    /// The same, but the entrants change sides after every battle.
    pub fn play_both_sides(
        &self,
        cast: &Cast,
        matchups: &[Matchup],
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Vec<Totals>> {
        // An odd number of blocks on, and beyond any battle of the first side.
        const OTHER_SIDE: u64 = (1 << 50) + BLOCK;
        let Range { start, end } = battles;
        let halves =
            [start.div_ceil(2)..end.div_ceil(2), OTHER_SIDE + start / 2..OTHER_SIDE + end / 2];
        let mut totals = vec![Totals::default(); matchups.len()];
        for half in halves.into_iter().filter(|half| !half.is_empty()) {
            let more = self.play_some(cast, matchups, half, simulator)?;
            totals.iter_mut().zip(more).for_each(|(totals, more)| *totals = *totals + more);
        }
        Ok(totals)
    }

    /// Fails if a hero could not be put into a battle. Gives the first matchup's battle.
    pub fn check(&self, design: &Design) -> Result<Scenario> {
        self.cast(design)?;
        self.scenario(design, self.matchups[0], self.side(self.matchups[0], 0))
    }

    /// A matchup's battle, with its entrant on `side`, and its squads as listed.
    pub fn scenario(&self, design: &Design, matchup: Matchup, side: Team) -> Result<Scenario> {
        let members = |entrant: usize| -> Result<Vec<String>> {
            let names = self.members(entrant);
            let precedence = precedence(design, &names)?;
            let mut places = Vec::from_iter(0..names.len());
            precedence
                .iter()
                .for_each(|it| sort(&mut places, self.keys[entrant], |place| it[place]));
            Ok(places.into_iter().map(|place| names[place].clone()).collect())
        };
        let own = members(matchup.entrant)?;
        match (matchup.opponent.map(members).transpose()?, side) {
            (None, _) => design.with_squad(side, &own),
            (Some(other), Team::A) => design.with_teams(&own, &other),
            (Some(other), Team::B) => design.with_teams(&other, &own),
        }?
        .scenario()
    }

    pub fn cast(&self, design: &Design) -> Result<Cast> {
        self.cast_with(design, Ok)
    }

    /// The line-ups of some matchups from all over the field, with each squad as team a in turn
    /// unless one team is fixed.
    pub fn line_ups(&self, cast: &Cast, most: usize) -> Vec<Vec<usize>> {
        let count = self.matchups.len().min(most);
        let some = (0..count).map(|at| {
            self.matchups[(at as u64 * self.matchups.len() as u64 / count as u64) as usize]
        });
        let sides = self.against.map_or(Team::BOTH.to_vec(), |team| vec![team.other()]);
        some.flat_map(|matchup| sides.iter().map(move |&side| self.line_up(cast, matchup, side)))
            .collect()
    }

    /// With a change to each design once its teams are made up.
    pub fn cast_with(
        &self,
        design: &Design,
        edit: impl Fn(Design) -> Result<Design>,
    ) -> Result<Cast> {
        let likeness = |hero: &[String]| match self.against {
            Some(team) => edit(design.with_squad(team.other(), hero)?)?.scenario(),
            None => edit(design.with_teams(hero, hero)?)?.scenario(),
        };
        let likenesses: Arc<[_]> = self.heroes.chunks(1).map(likeness).collect::<Result<_>>()?;
        let mut roster = Compiled::of_roster(&likenesses, self.size(), self.against)?;
        let precedence = precedence(design, &self.heroes)?.filter(|_| self.size() > 1);
        if precedence.is_some() {
            roster = roster.in_given_order(&likenesses[0]);
        }
        // Only a matchup's own battle can say whether an exponent is out of its limits, and where.
        for &matchup in if roster.has_a_wild_exponent() { &self.matchups[..] } else { &[] } {
            self.scenario(design, matchup, self.side(matchup, 0))?;
        }
        Ok(Cast { roster: Prepared::new(&roster), likenesses, precedence })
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
        let is_new = |matchup: &Matchup| {
            let entrants = matchup.opponent.into_iter().chain([matchup.entrant]);
            entrants.flat_map(|entrant| &self.squads[entrant]).any(|&hero| differs[hero])
                || old.is_none()
        };
        let new = Vec::from_iter(self.matchups.iter().copied().filter(is_new));
        let mut new =
            self.play_blocks(&cast, &new, battles.clone(), traced, simulator)?.into_iter();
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
        let parts: Vec<_> = simulator.install(|| {
            (0..count.div_ceil(each)).into_par_iter().map(play).collect::<Result<_>>()
        })?;
        let join = |(one, trace): (Totals, Trace), (other, later)| (one + other, trace.then(later));
        let mut bouts = parts.into_iter().flatten();
        let matchup = |_| bouts.by_ref().take(blocks as usize).reduce(join).unwrap_or_default();
        Ok(matchups.iter().map(matchup).collect())
    }

    /// The heroes, from the front, of the entrant that a battle's number draws.
    pub fn drawn(&self, cast: &Cast, seed: u64, battle: u64) -> Vec<usize> {
        // The battle's own dice are this stream of another key.
        let mut rng = ChaCha8Rng::seed_from_u64(!seed);
        rng.set_stream(battle);
        let squad = self.lined_up(cast, (rng.next_u64() % self.squads.len() as u64) as usize);
        match cast.precedence {
            Some(_) => squad.into(),
            None => shuffled(squad.len(), &mut rng).into_iter().map(|place| squad[place]).collect(),
        }
    }

    /// With the entrant on `side`.
    fn line_up(&self, cast: &Cast, matchup: Matchup, side: Team) -> Vec<usize> {
        let mut teams = [Some(matchup.entrant), matchup.opponent];
        teams.rotate_left(side as usize);
        let squads = teams.map(|team| Some(self.lined_up(cast, team?)));
        cast.roster.scenario().line_up(squads.each_ref().map(Option::as_deref))
    }

    /// An entrant's heroes from the front.
    fn lined_up(&self, cast: &Cast, entrant: usize) -> Cow<'_, [usize]> {
        let squad = &self.squads[entrant];
        let Some(precedence) = &cast.precedence else { return squad.into() };
        let mut places = Vec::from_iter(0..squad.len());
        sort(&mut places, self.keys[entrant], |place| precedence[squad[place]]);
        places.into_iter().map(|place| squad[place]).collect()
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

fn precedence(design: &Design, heroes: &[String]) -> Result<Option<Vec<f64>>> {
    let heroes = heroes.iter().filter(|_| design.squads().order.is_some());
    design.precedence(&heroes.map(|it| design.starting_values(it)).collect::<Result<Vec<_>>>()?)
}

/// Puts the highest first. A squad's `key` breaks ties, so that no name gives a better place.
fn sort(places: &mut [usize], key: u64, precedence: impl Fn(usize) -> f64) {
    let lot = |place: usize| {
        let mixed = (key ^ place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    };
    places.sort_by(|&one, &other| {
        (precedence(other) + 0.0)
            .total_cmp(&(precedence(one) + 0.0))
            .then(lot(one).cmp(&lot(other)))
    });
}

/// 64 random bits that follow from a squad's names.
pub fn key<'a>(heroes: impl Iterator<Item = &'a String>) -> u64 {
    let hash = heroes.fold(Sha256::new(), |hash, hero| hash.chain_update(hero).chain_update([0]));
    u64::from_le_bytes(hash.finalize().as_slice().as_chunks().0[0])
}
