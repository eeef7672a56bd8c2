//! One version of a roster made ready for a field, and the order in which its squads stand.
//!
//! The dice of each battle draw that order, unless the file gives an `order`.

use std::borrow::Cow;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Field, Matchup, play, shuffled};
use crate::Result;
use crate::engine::Prepared;
use crate::model::program::Deal;
use crate::model::{Compiled, Scenario, Team};
use crate::scenario::file::names_read::NamesRead;
use crate::setting::Design;

/// One version of a roster, ready to play.
pub(crate) struct Cast {
    pub(super) roster: Prepared,
    pub(super) likenesses: Likenesses,
    /// After every battle, and not only after a block. Two versions can be paired only if this is
    /// alike for both.
    pub changes_sides: bool,
}

/// All that decides how each hero's matchups go.
#[derive(Clone, Debug, Default)]
pub(super) struct Likenesses {
    /// For each hero, a battle that it is in.
    battles: Arc<[Scenario]>,
    /// What the `order` of the file's squads comes to for each hero.
    precedence: Option<Vec<f64>>,
}

impl Likenesses {
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        let differs = |hero: usize| {
            let [own, others] = [self, other].map(|it| it.precedence.as_ref().map(|it| it[hero]));
            other.battles.get(hero) != Some(&self.battles[hero]) || own != others
        };
        (0..self.battles.len()).map(differs).collect()
    }
}

impl Cast {
    /// For each hero, whether its matchups could play otherwise in the `other` version.
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        self.likenesses.differences(&other.likenesses)
    }

    pub fn is_eventful(&self) -> bool {
        self.roster.scenario().laws().is_eventful
    }

    /// Whether the game has a front: places, or formulas that read a member's slot.
    pub fn has_a_front(&self, design: &Design) -> bool {
        !self.roster.scenario().seats().are_flat() || NamesRead::of(&design.file).has("a.slot")
    }

    /// Of one battle.
    pub fn members(&self) -> usize {
        self.roster.scenario().seat_count()
    }

    /// Its program, and for each hero a battle that it is in.
    pub fn parts(&self) -> (Compiled, Vec<Scenario>) {
        (self.roster.scenario().clone(), self.likenesses.battles.to_vec())
    }

    /// What a checkpoint calls a kind of step. Formats 1 and 2 stood a squad in alphabetical order,
    /// so their steps are of no use where the order matters.
    pub fn step_name(&self, name: &str) -> String {
        let roster = self.roster.scenario();
        let is_drawn = roster.seats().deals.contains(&Deal::Order) && roster.order_matters();
        if is_drawn { format!("{name}, in drawn order") } else { name.into() }
    }
}

impl Field {
    /// Fails if a hero could not be put into a battle. Gives the first matchup's battle.
    pub fn check(&self, design: &Design) -> Result<Scenario> {
        self.cast(design).and_then(|_| self.first_battle(design))
    }

    pub fn first_battle(&self, design: &Design) -> Result<Scenario> {
        self.scenario(design, self.matchups[0], self.side(self.matchups[0], 0))
    }

    /// A matchup's battle, with its entrant on `side`, and its squads as listed.
    pub fn scenario(&self, design: &Design, matchup: Matchup, side: Team) -> Result<Scenario> {
        let members = |entrant: usize| -> Result<Vec<String>> {
            let names = self.members(entrant);
            let precedence = precedence(design, &names)?;
            let Some(precedence) = precedence else { return Ok(names) };
            Ok(from_the_front(&names, &precedence)
                .into_iter()
                .map(|it| names[it].clone())
                .collect())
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
        let likenesses = Likenesses { battles: likenesses, precedence };
        // A `timeout` is the one rule that favours a side, so under it no block may go to one alone.
        let changes_sides = self.against.is_none() && roster.laws().timeout.is_some();
        Ok(Cast { roster: Prepared::new(&roster), likenesses, changes_sides })
    }

    /// The heroes, from the front, of the entrant that a battle's number draws.
    pub fn drawn(&self, cast: &Cast, seed: u64, battle: u64) -> Vec<usize> {
        // The battle's own dice are this stream of another key.
        let mut rng = ChaCha8Rng::seed_from_u64(!seed);
        rng.set_stream(battle);
        let squad = self.lined_up(cast, (rng.next_u64() % self.squads.len() as u64) as usize);
        match cast.likenesses.precedence {
            Some(_) => squad.into(),
            None => shuffled(squad.len(), &mut rng).into_iter().map(|place| squad[place]).collect(),
        }
    }

    /// With the entrant on `side`.
    pub(super) fn line_up(&self, cast: &Cast, matchup: Matchup, side: Team) -> Vec<usize> {
        let mut teams = [Some(matchup.entrant), matchup.opponent];
        teams.rotate_left(side as usize);
        let squads = teams.map(|team| Some(self.lined_up(cast, team?)));
        cast.roster.scenario().line_up(squads.each_ref().map(Option::as_deref))
    }

    /// An entrant's heroes from the front.
    fn lined_up(&self, cast: &Cast, entrant: usize) -> Cow<'_, [usize]> {
        let squad = &self.squads[entrant];
        let Some(precedence) = &cast.likenesses.precedence else { return squad.into() };
        let places = in_order(squad.len(), self.keys[entrant], &|place| precedence[squad[place]]);
        places.into_iter().map(|place| squad[place]).collect()
    }
}

fn precedence(design: &Design, heroes: &[String]) -> Result<Option<Vec<f64>>> {
    let heroes = heroes.iter().filter(|_| design.squads().order.is_some());
    design.precedence(&heroes.map(|it| design.starting_values(it)).collect::<Result<Vec<_>>>()?)
}

/// The places of a squad's heroes, which are in alphabetical order, as they stand in any field.
pub fn from_the_front(heroes: &[String], precedence: &[f64]) -> Vec<usize> {
    in_order(heroes.len(), play::key(heroes.iter()), &|place| precedence[place])
}

/// The highest first. A squad's `key` breaks ties, so that no name gives a better place.
fn in_order(size: usize, key: u64, precedence: &dyn Fn(usize) -> f64) -> Vec<usize> {
    let mut places = Vec::from_iter(0..size);
    let lot = |place: usize| {
        let mixed = (key ^ place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    };
    places.sort_by(|&one, &other| {
        (precedence(other) + 0.0)
            .total_cmp(&(precedence(one) + 0.0))
            .then(lot(one).cmp(&lot(other)))
    });
    places
}
