//! Who in the roster is too strong, too weak, or a counter?

mod entrants;
mod round_robin;
mod slot;
mod standings;

use self::slot::Slot;
use super::inquiry::{self, DEFAULT_TOLERANCE, Question};
use crate::batch::Simulator;
use crate::config::Design;
use crate::error::option;
use crate::model::{Scenario, limits};
use crate::store::{Answer, Checkpoint, Destination, Results, Stored};
use crate::study::DEFAULT_BATTLES;
use crate::table::{Command, TournamentOptions};
use crate::{Error, Result};

/// Matchups grow as the square of the entrants, and the ratings' arithmetic as the cube.
const MOST_ENTRANTS: usize = 500;
const USUAL_MOST_SQUADS: usize = 100;

/// The roster played round robin, or tried in one place of the file's battle. Gives the tables
/// `matchups`, `ratings` and `cycles`, and for squads `heroes`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    design: Design,
    battles: u64,
    tolerance: f64,
    size: usize,
    max_entrants: Option<usize>,
    slot: Option<String>,
}

impl Tournament {
    /// One against one, unless [`size`](Self::size) or [`slot`](Self::slot) is set.
    pub fn new(design: &Design) -> Self {
        Self {
            design: design.clone(),
            battles: DEFAULT_BATTLES,
            tolerance: DEFAULT_TOLERANCE,
            size: 1,
            max_entrants: None,
            slot: None,
        }
    }

    /// Battles of each matchup; 100,000 unless set.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles, ..self }
    }

    /// The smallest edge in score that counts as beating someone; 0.01 unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Enters every squad of this many different heroes.
    pub fn size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// Past this many entrants, the seed draws a sample. Unless set, 500 heroes or 100 squads.
    pub fn max_entrants(self, most: usize) -> Self {
        Self { max_entrants: Some(most), ..self }
    }

    /// Tries every hero in one place of the file's battle, named as `teams.a.ID`.
    pub fn slot(self, slot: &str) -> Self {
        Self { slot: Some(slot.to_owned()), ..self }
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// Plays into a result folder, which is checked before any battle.
    pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        inquiry::play_into(self, out, simulator)
    }

    fn most_entrants(&self) -> usize {
        self.max_entrants.unwrap_or(if self.size == 1 { MOST_ENTRANTS } else { USUAL_MOST_SQUADS })
    }

    fn field(&self, seed: u64) -> Result<Field> {
        let (heroes, size, most) = (self.design.hero_names(), self.size, self.most_entrants());
        let largest = heroes.len().saturating_sub(1).min(limits::TEAM_SIZE);
        let problem = if heroes.len() < 2 {
            format!(
                "a tournament needs at least two heroes, and the roster has {}; add a \
                 [heroes.NAME] table for each",
                heroes.len()
            )
        } else if self.slot.is_some() && size != 1 {
            format!(
                "{slot} tries one hero at a time; drop {size_option}",
                slot = option("slot"),
                size_option = option("size")
            )
        } else if !(1..=largest).contains(&size) {
            format!(
                "{size_option} must be from 1 to {largest} with {} heroes, not {size}: a squad holds each \
                 hero once, and there must be two squads",
                heroes.len(),
                size_option = option("size")
            )
        } else if !(2..=MOST_ENTRANTS).contains(&most) {
            format!(
                "{max_entrants} must be from 2 to {MOST_ENTRANTS}, not {most}",
                max_entrants = option("max_entrants")
            )
        } else {
            return Ok(Field { squads: entrants::squads(heroes.len(), size, most, seed), heroes });
        };
        Err(Error::input(problem))
    }
}

impl Question for Tournament {
    type Plan = (Field, Option<Slot>);

    fn command(&self) -> Command {
        let Self { battles, tolerance, size, .. } = *self;
        let (max_entrants, slot) = (self.most_entrants(), self.slot.clone());
        Command::Tournament(TournamentOptions { battles, tolerance, size, max_entrants, slot })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan> {
        inquiry::check_tolerance(self.tolerance)?;
        let field = self.field(seed)?;
        let slot = self.slot.as_ref().map(|slot| Slot::new(self, slot, &field)).transpose()?;
        if slot.is_none() {
            round_robin::check(self, &field)?;
        }
        Ok((field, slot))
    }

    fn answer(
        &self,
        (field, slot): Self::Plan,
        simulator: &Simulator,
        _: &Checkpoint,
    ) -> Result<Answer> {
        let mut results = match slot {
            Some(slot) => slot.play(self, &field, simulator)?,
            None => round_robin::play(self, &field, simulator)?,
        };
        let possible = entrants::count_squads(field.heroes.len(), self.size);
        if possible != Some(field.squads.len() as u64) {
            let possible = possible.map_or("countless".into(), |count| count.to_string());
            let remedy = if field.squads.len() < MOST_ENTRANTS {
                "--max-entrants admits more, and "
            } else {
                ""
            };
            results.findings.warnings.push(format!(
                "only {} of the {possible} possible entrants play, drawn at random; {remedy}another \
                 --seed draws others",
                field.squads.len()
            ));
        }
        Ok(results)
    }
}

/// The roster, and each entrant's heroes as places in it.
pub(crate) struct Field {
    heroes: Vec<String>,
    squads: Vec<Vec<usize>>,
}

impl Field {
    fn members(&self, entrant: usize) -> Vec<String> {
        self.squads[entrant].iter().map(|&hero| self.heroes[hero].clone()).collect()
    }

    /// Every two entrants, once.
    fn pairs(&self) -> Vec<[usize; 2]> {
        let count = self.squads.len();
        (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j])).collect()
    }

    fn matchup(&self, design: &Design, [a, b]: [usize; 2]) -> Result<Scenario> {
        design.with_teams(&self.members(a), &self.members(b))?.scenario()
    }

    /// Each entrant as `titan`, or `titan+vex`.
    fn names(&self) -> Vec<String> {
        (0..self.squads.len()).map(|entrant| self.members(entrant).join("+")).collect()
    }
}
