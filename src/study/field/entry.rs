//! The options that choose a field.

use crate::error::option;
use crate::model::{Team, limits};
use crate::setting::Design;
use crate::verdicts::Caveat;
use crate::words::grouped;
use crate::{Error, Result};

const MOST_HEROES: usize = 10_000;
/// Each is held in memory, and is two rows of a table.
pub(super) const MOST_MATCHUPS: usize = 5_000_000;

/// Who enters, and whom they meet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The heroes in a squad.
    pub size: usize,
    /// A formula of `a` that a hero must meet.
    pub filter: Option<String>,
    /// Each is a hero's name, or several joined by commas.
    pub except: Vec<String>,
    /// `teams.a`, `teams.b` or `fights`: everyone's one opponent.
    pub against: Option<String>,
    /// Those who enter though they appear only in that team or as summons, listed as in `except`.
    pub also: Vec<String>,
    pub max_entrants: Option<usize>,
    /// A sample may be larger than this, as every hero needs two opponents.
    pub max_matchups: Option<usize>,
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            size: 1,
            filter: None,
            except: Vec::new(),
            against: None,
            also: Vec::new(),
            max_entrants: None,
            max_matchups: None,
        }
    }
}

/// The setters of a builder whose `options` choose who of a roster plays.
macro_rules! entry_setters {
    () => {
        /// Enters only the heroes for whom a formula holds, as `--where` does: `a.speed > 50`.
        pub fn filter(mut self, formula: &str) -> Self {
            self.options.filter = Some(formula.into());
            self
        }

        /// Leaves these heroes out.
        pub fn except(mut self, heroes: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.options.except.extend(heroes.into_iter().map(Into::into));
            self
        }

        /// Keeps the file's `teams.a`, `teams.b` or `fights`, and has every squad of the roster
        /// take the other's place in turn. Heroes who appear only in what is kept don't enter.
        pub fn against(mut self, team: &str) -> Self {
            self.options.against = Some(team.into());
            self
        }

        /// Lets in these heroes, though they are only summoned, or only in the team that
        /// [`against`](Self::against) keeps.
        pub fn also(mut self, heroes: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.options.also.extend(heroes.into_iter().map(Into::into));
            self
        }

        pub(crate) fn admitting(mut self, entry: $crate::study::field::Entry) -> Self {
            (self.options.filter, self.options.except) = (entry.filter, entry.except);
            (self.options.against, self.options.also) = (entry.against, entry.also);
            self
        }
    };
}
pub(crate) use entry_setters;

impl Entry {
    /// The heroes that `filter` and `except` leave, split into those who enter and those who are only
    /// opponents. Both are in alphabetical order.
    fn candidates(&self, design: &Design) -> Result<(Vec<String>, Vec<String>)> {
        let listed = |option: &str, lists: &[String]| -> Result<Vec<String>> {
            let lists = lists.iter().map(|list| design.heroes_listed(option, list));
            Ok(lists.collect::<Result<Vec<_>>>()?.concat())
        };
        let mut heroes = match &self.filter {
            Some(formula) => design.heroes_where(formula)?,
            None => design.hero_names(),
        };
        let (except, also) = (listed("except", &self.except)?, listed("also", &self.also)?);
        let summons = design.only_summoned();
        heroes.retain(|hero| {
            !except.contains(hero) && (!summons.contains(hero) || also.contains(hero))
        });
        let opponents = self.fixed_team(design)?.map_or(Vec::new(), |team| only_in(design, team));
        Ok(heroes.into_iter().partition(|hero| !opponents.contains(hero) || also.contains(hero)))
    }

    /// `except`, with those who are left out as opponents or as summons. A study that resumes stores
    /// this, so that its hash tells who entered. A mistake in the entry is left for
    /// [`Self::admitted`] to report.
    pub fn all_left_out(&self, design: &Design) -> Vec<String> {
        let (entering, opponents) = self.candidates(design).unwrap_or_default();
        let summons = design.only_summoned().into_iter().filter(|hero| !entering.contains(hero));
        self.except.iter().cloned().chain(opponents).chain(summons).collect()
    }

    /// The heroes that may enter, in alphabetical order: enough of them for one matchup.
    pub(super) fn admitted(&self, design: &Design) -> Result<Vec<String>> {
        let (heroes, opponents) = self.candidates(design)?;
        let (roster, count, size) = (design.hero_names().len(), heroes.len(), self.size);
        let fewest = if self.against.is_some() { 1 } else { 2 };
        let largest = (count + 1).saturating_sub(fewest).min(limits::TEAM_SIZE);
        let problem = if roster < fewest {
            format!(
                "a tournament needs at least two heroes, and the roster has {roster}; add a \
                 [heroes.NAME] table for each"
            )
        } else if count == 0 && fewest == 1 {
            format!(
                "none of the {roster} heroes may enter; loosen {} or {}",
                option("where"),
                option("except")
            )
        } else if count < fewest {
            format!(
                "a tournament needs at least two heroes, and only {count} of the {roster} may \
                 enter; loosen {} or {}",
                option("where"),
                option("except")
            )
        } else if count > MOST_HEROES {
            format!(
                "{} heroes would enter, and the most is {}; choose among them with {filter}",
                grouped(count as u64),
                grouped(MOST_HEROES as u64),
                filter = option("where")
            )
        } else if !(1..=largest).contains(&size) {
            format!(
                "{} must be from 1 to {largest} with {count} heroes, not {size}: a squad holds \
                 each hero once{}",
                option("size"),
                if fewest > 1 { ", and there must be two squads" } else { "" }
            )
        } else if let Some(most @ ..2) = self.max_entrants {
            format!("{} must be from 2 up, not {most}", option("max_entrants"))
        } else if let Some(most) = self.max_matchups.filter(|m| !(1..=MOST_MATCHUPS).contains(m)) {
            let limit = grouped(MOST_MATCHUPS as u64);
            format!("{} must be from 1 to {limit}, not {most}", option("max_matchups"))
        } else {
            return Ok(heroes);
        };
        let left_out = opponents_note(&opponents).map_or(String::new(), |note| format!(". {note}"));
        Err(Error::input(problem + left_out.trim_end_matches('.')))
    }

    pub(super) fn fixed_team(&self, design: &Design) -> Result<Option<Team>> {
        let name = option("against");
        let Some(against) = &self.against else {
            let idle = || {
                format!(
                    "{} lets in heroes who are only summoned, or only in the team that {name} keeps; \
                     give that too, or drop it",
                    option("also")
                )
            };
            let has_a_use = self.also.is_empty() || !design.only_summoned().is_empty();
            return if has_a_use { Ok(None) } else { Err(Error::input(idle())) };
        };
        match (against.trim(), design.is_dungeon()) {
            ("fights", true) => return Ok(Some(Team::B)),
            ("fights", false) => {
                return Err(Error::input(format!(
                    "{name} fights needs a dungeon, and the scenario has no [[fights]]; for one fight, give {name} teams.b"
                )));
            }
            ("teams.b", true) => {
                return Err(Error::input(format!(
                    "a dungeon has fights in place of team b; give {name} fights"
                )));
            }
            _ => {}
        }
        let named = |team: &Team| against.trim() == format!("teams.{}", team.key());
        match Team::BOTH.into_iter().find(named) {
            Some(team) if design.has_teams() => Ok(Some(team)),
            Some(_) => Err(Error::input(format!(
                "{name} {against} needs that team, and the scenario has no teams; add a [teams] \
                 table, with a = [\"HERO\"] and b = [\"BOSS\"]"
            ))),
            None => Err(Error::input(format!(
                "{name} must be teams.a, teams.b or fights, not `{against}`"
            ))),
        }
    }
}

/// The heroes that are in this team and not in the other, such as a boss.
pub(super) fn only_in(design: &Design, team: Team) -> Vec<String> {
    let (mut heroes, others) = (design.heroes_of(team), design.heroes_of(team.other()));
    heroes.retain(|hero| !others.contains(hero));
    heroes
}

/// Tells of any heroes who are left out because they are only opponents.
pub(super) fn opponents_note(opponents: &[String]) -> Option<String> {
    (!opponents.is_empty()).then(|| Caveat::OnlyOpponents(opponents).to_string())
}
