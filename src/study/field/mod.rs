//! A field: who of a roster enters, and who meets whom. It holds names and no numbers, so one
//! field serves every version of a roster, on the same dice.
//!
//! A hero's score is the mean score of all the squads that hold it, against all other squads or
//! against a fixed team. Where that is too many matchups, a sample stands for them, and the
//! intervals allow for it.
//!
//! | file | job |
//! | --- | --- |
//! | `entry` | the options, and the heroes that they admit |
//! | `legal` | the squads that a `where` allows |
//! | `squads`, `schedule` | the entrants and their matchups, in full or sampled |
//! | `cast` | one version of the roster, and each squad's order |
//! | `play` | matchups into outcomes, each with luck of its own |
//! | `scores`, `synergy` | outcomes into estimates |

mod cast;
mod entry;
mod legal;
mod play;
mod schedule;
mod scores;
mod squads;
mod synergy;

#[cfg(test)]
mod tests;

pub(crate) use cast::{Cast, from_the_front};
pub(crate) use entry::{Entry, entry_setters, needing_leave};
pub(crate) use legal::{Legal, SquadRule};
pub(crate) use play::{Played, Totals};
pub(crate) use schedule::Matchup;
pub(crate) use scores::Overall;
pub(crate) use squads::{count as count_squads, every as every_squad, shuffled};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::model::Team;
use crate::setting::Design;
use crate::study::DEFAULT_BATTLES;
use crate::value::name_list;
use crate::verdicts::Caveat;
use crate::verdicts::squads::{self as told, Legality};
use crate::{Error, Result};

/// This many battles put any score within half a point: (1.96 × 0.5 / 0.005)².
const FOR_HALF_A_POINT: u64 = 38_416;
/// And this many within a point and a half.
const FOR_A_PAIR: u64 = FOR_HALF_A_POINT / 9;
/// Up to this many entrants, each matchup gets [`DEFAULT_BATTLES`].
pub(crate) const FEW_ENTRANTS: u64 = 20;
/// Unless more are asked for; in squads, this over the square of their size.
const USUAL_MOST_MATCHUPS: u64 = 750_000;
/// Only thousands of heroes against one opponent would need more.
const USUAL_MOST_BATTLES: u64 = 40_000_000;
/// Fewer battles would leave vector lanes empty and save little, and not even a shut-out would show
/// who beats whom. A sample gets half as many.
pub(crate) const FEWEST_BATTLES: u64 = 32;

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// In alphabetical order. Each is in some squad.
    heroes: Vec<String>,
    /// How many more were admitted, but are in no squad of the sample.
    left_out: usize,
    /// Each entrant's heroes, in rising order.
    squads: Vec<Vec<usize>>,
    /// What each entrant's names add to the luck of its matchups.
    keys: Vec<u64>,
    /// How many entrants the scores stand for.
    possible: f64,
    /// Present if a `where` forbids some squads.
    legality: Option<Legality>,
    against: Option<Team>,
    /// The heroes who are only in that team, and were not admitted.
    opponents_only: Vec<String>,
    summoned_only: Vec<String>,
    matchups: Vec<Matchup>,
}

impl Field {
    /// `seed` decides any sample.
    pub fn new(design: &Design, entry: &Entry, seed: u64) -> Result<Self> {
        let against = entry.fixed_team(design)?;
        let admitted = entry.admitted(design)?;
        let mut opponents_only = against.map_or(Vec::new(), |team| entry::only_in(design, team));
        // Whom the file itself leaves out needs no telling.
        let (chosen, except) = (design.chosen_for_squads()?, &design.squads().except);
        let is_missed = |hero: &String| {
            !admitted.contains(hero)
                && !except.contains(hero)
                && chosen.as_ref().is_none_or(|it| it.contains(hero))
        };
        opponents_only.retain(is_missed);
        let mut summoned_only = design.only_summoned();
        summoned_only.retain(is_missed);
        let size = entry.squad_size(design);
        let entry = &Entry { size: Some(size), ..entry.clone() };
        let Some(formula) = entry.rule(design)? else {
            return Ok(Self {
                opponents_only,
                summoned_only,
                ..Self::of(admitted, None, entry, against, seed)
            });
        };
        let values = admitted.iter().map(|hero| design.starting_values(hero));
        let rule = SquadRule::new(design.game(), &formula, size, values.collect::<Result<_>>()?)?;
        let [most, _] = Self::room(admitted.len(), entry, against);
        let refuse = |problem| Error::from(formula.blame(problem));
        let legal = Legal::find(&rule, most, seed)
            .ok_or_else(|| refuse(told::too_rare(size, admitted.len())))?;
        if legal.squads.len() < if against.is_some() { 1 } else { 2 } {
            return Err(refuse(told::too_few(legal.squads.len(), size, admitted.len())));
        }
        Ok(Self {
            opponents_only,
            summoned_only,
            ..Self::of(admitted, Some(legal), entry, against, seed)
        })
    }

    /// With the battles of each matchup: `battles`, or else the usual. For a rough answer, both the
    /// field and those are cut to a `budget` of about so many in all.
    pub fn within(
        design: &Design,
        entry: &Entry,
        battles: Option<u64>,
        budget: Option<u64>,
        seed: u64,
    ) -> Result<(Self, u64)> {
        let mut field = Self::new(design, entry, seed)?;
        let battles = battles.unwrap_or_else(|| field.usual_battles());
        let Some(budget) = budget else { return Ok((field, battles)) };
        let most = (budget as usize / 2).max(1);
        if field.matchups.len() > most {
            field = Self::new(design, &Entry { max_matchups: Some(most), ..entry.clone() }, seed)?;
        }
        let share = budget / field.matchups.len() as u64;
        Ok((field, share.max(2).min(battles)))
    }

    /// The most entrants and the most matchups, among `count` heroes.
    fn room(count: usize, entry: &Entry, against: Option<Team>) -> [usize; 2] {
        let size = entry.size.unwrap_or(1);
        let sides = if against.is_some() { 1 } else { 2 };
        // Enough for half a point if matchups vary half as much as tosses of a coin.
        let enough = FOR_HALF_A_POINT / 2 * count as u64 / sides / size as u64;
        let usual = enough.min(USUAL_MOST_MATCHUPS / (size * size) as u64) as usize;
        let all = squads::count(count, size).map_or(usize::MAX, |all| all as usize);
        // Each entrant needs room for eight opponents.
        let each = (sides * sides) as usize;
        let asked = entry.max_entrants.map_or(0, |most| most.min(all).saturating_mul(each));
        let most_matchups =
            entry.max_matchups.unwrap_or(usual.max(asked).min(entry::MOST_MATCHUPS));
        let room = (most_matchups / each).max(count);
        [entry.max_entrants.unwrap_or(room).min(room), most_matchups]
    }

    fn of(
        admitted: Vec<String>,
        legal: Option<Legal>,
        entry: &Entry,
        against: Option<Team>,
        seed: u64,
    ) -> Self {
        let (count, size) = (admitted.len(), entry.size.unwrap_or(1));
        let [most_entrants, most_matchups] = Self::room(count, entry, against);
        let among = |heroes| squads::count(heroes, size).map_or(f64::INFINITY, |all| all as f64);
        let (mut squads, legality) =
            match legal.filter(|it| !it.is_counted || it.count < among(count)) {
                None => (squads::enter(count, size, most_entrants, seed), None),
                Some(Legal { squads, count: legal, is_counted, barred }) => {
                    let barred = barred.into_iter().map(|hero| admitted[hero].clone()).collect();
                    (squads, Some(Legality { size, legal, all: among(count), is_counted, barred }))
                }
            };
        let heroes = squads::keep_entered(admitted, &mut squads);
        Self {
            keys: squads.iter().map(|squad| play::key(squad.iter().map(|&h| &heroes[h]))).collect(),
            possible: legality.as_ref().map_or(among(heroes.len()), |it| it.legal),
            matchups: match against {
                Some(_) => schedule::against_one(squads.len()),
                None => schedule::round_robin(squads.len(), most_matchups, seed),
            },
            left_out: count - heroes.len() - legality.as_ref().map_or(0, |it| it.barred.len()),
            legality,
            heroes,
            squads,
            against,
            opponents_only: Vec::new(),
            summoned_only: Vec::new(),
        }
    }

    pub fn heroes(&self) -> &[String] {
        &self.heroes
    }

    pub fn heroes_left_out(&self) -> usize {
        self.left_out
    }

    /// Each entrant's heroes, as places in [`Self::heroes`].
    pub fn squads(&self) -> &[Vec<usize>] {
        &self.squads
    }

    pub fn matchups(&self) -> &[Matchup] {
        &self.matchups
    }

    pub fn size(&self) -> usize {
        self.squads[0].len()
    }

    pub fn against(&self) -> Option<Team> {
        self.against
    }

    /// How many squads there are, with those of the heroes whom a sample left out.
    pub fn possible_squads(&self) -> f64 {
        let all = squads::count(self.heroes.len() + self.left_out, self.size());
        self.legality.as_ref().map_or(all.map_or(f64::INFINITY, |all| all as f64), |it| it.legal)
    }

    /// Says which squads are legal. Against a fixed team, says who enters, and who doesn't for being only in that team.
    pub fn entry_notes(&self) -> Vec<String> {
        let entered = self.against.map(|_| Caveat::Entered(&self.heroes).to_string());
        let legal = self.legality.iter().flat_map(Legality::notes);
        legal.chain(entered).chain(entry::opponents_note(&self.opponents_only)).collect()
    }

    /// Says who doesn't enter for being only summoned, if anyone.
    pub fn summons_note(&self) -> Option<String> {
        (!self.summoned_only.is_empty())
            .then(|| Caveat::OnlySummoned(&self.summoned_only).to_string())
    }

    /// `titan`, or `titan+vex`.
    pub fn name(&self, entrant: usize) -> String {
        match &self.squads[entrant][..] {
            &[hero] => self.heroes[hero].clone(),
            _ => name_list(&self.members(entrant)),
        }
    }

    /// Sampled or not. Infinite past 64 bits.
    pub fn possible_matchups(&self) -> f64 {
        match self.against {
            Some(_) => self.possible,
            None => self.possible * (self.possible - 1.0) / 2.0,
        }
    }

    pub fn is_sampled(&self) -> bool {
        (self.matchups.len() as f64) < self.possible_matchups()
    }

    /// How many matchups a hero is in: the fewest, though a hero who is in very few legal squads must
    /// not set the pace for all.
    fn appearances(&self) -> usize {
        let mean = self.squads.len() * self.size() * self.opponents() / self.heroes.len();
        if self.legality.is_none() {
            return mean;
        }
        let mut each = vec![0; self.heroes.len()];
        self.squads.iter().flatten().for_each(|&hero| each[hero] += self.opponents());
        each.into_iter().fold(mean, usize::min).max(mean / 4)
    }

    /// For squads, the battles of each matchup that heroes and pairs need if battles vary half as
    /// much as tosses of a coin, and if they vary as much. Both are even, to share out the sides.
    pub fn sparing_battles(&self) -> [u64; 2] {
        let (appearances, size) = (self.appearances() as f64, self.size() as f64);
        // The luck of a matchup with the hero on both sides cancels.
        let cancels = self.against.is_none() && self.legality.is_none() && !self.is_sampled();
        let telling = if cancels { 1.0 - size / self.heroes.len() as f64 } else { 1.0 };
        let of_heroes = FOR_HALF_A_POINT as f64 * telling / appearances;
        let together = (size - 1.0) / (self.heroes.len() as f64 - 1.0);
        let of_pairs =
            if self.is_sampled() { 0.0 } else { FOR_A_PAIR as f64 / (appearances * together) };
        let most = (USUAL_MOST_BATTLES / self.matchups.len() as u64).max(2);
        let [first, all] =
            [0.5, 1.0].map(|share| (of_pairs.max(share * of_heroes).ceil() as u64).min(most));
        [first, all.max(if self.is_sampled() { 4 } else { 2 })].map(|it| it.next_multiple_of(2))
    }

    /// All entrants.
    pub fn in_random_order(&self, seed: u64) -> Vec<usize> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(2);
        squads::shuffled(self.squads.len(), &mut rng)
    }

    /// The battles of each matchup that put hero scores within half a point, as far as the dice
    /// go, and more in a small field, where single matchups are read too.
    pub fn usual_battles(&self) -> u64 {
        let needed = FOR_HALF_A_POINT
            .div_ceil(self.appearances() as u64)
            .min(USUAL_MOST_BATTLES / self.matchups.len() as u64);
        let smallness = (FEW_ENTRANTS as f64 / self.squads.len() as f64).min(1.0);
        let ample = match self.against {
            Some(_) => smallness,
            None => (smallness * smallness) * (smallness * smallness),
        };
        // In a sample, more battles would not make up for the opponents that weren't met.
        let needed =
            if self.is_sampled() { FEWEST_BATTLES / 2 } else { needed.max(FEWEST_BATTLES) };
        let battles = needed.max((DEFAULT_BATTLES as f64 * ample) as u64);
        battles.next_multiple_of(10_u64.pow(battles.ilog10() - 1))
    }

    /// How many each entrant meets.
    pub fn opponents(&self) -> usize {
        if self.against.is_some() { 1 } else { 2 * self.matchups.len() / self.squads.len() }
    }

    fn members(&self, entrant: usize) -> Vec<String> {
        self.squads[entrant].iter().map(|&hero| self.heroes[hero].clone()).collect()
    }
}
