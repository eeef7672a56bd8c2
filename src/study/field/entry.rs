//! The options that choose a field.

use crate::error::option;
use crate::model::{Team, limits};
use crate::setting::Design;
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
    /// `teams.a` or `teams.b`: everyone's one opponent.
    pub against: Option<String>,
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

        /// Keeps the file's `teams.a` or `teams.b`, and has every squad of the roster take the
        /// other's place in turn.
        pub fn against(mut self, team: &str) -> Self {
            self.options.against = Some(team.into());
            self
        }

        pub(crate) fn admitting(mut self, entry: $crate::study::field::Entry) -> Self {
            (self.options.filter, self.options.except) = (entry.filter, entry.except);
            self.options.against = entry.against;
            self
        }
    };
}
pub(crate) use entry_setters;

impl Entry {
    /// The heroes that may enter, in alphabetical order: enough of them for two squads.
    pub(super) fn admitted(&self, design: &Design) -> Result<Vec<String>> {
        let all = design.hero_names();
        let roster = all.len();
        let mut heroes =
            self.filter.as_ref().map_or(Ok(all), |formula| design.heroes_where(formula))?;
        for list in &self.except {
            let names = design.heroes_listed(list)?;
            heroes.retain(|hero| !names.contains(hero));
        }
        let (count, size) = (heroes.len(), self.size);
        let largest = count.saturating_sub(1).min(limits::TEAM_SIZE);
        let problem = if roster < 2 {
            format!(
                "a tournament needs at least two heroes, and the roster has {roster}; add a \
                 [heroes.NAME] table for each"
            )
        } else if count < 2 {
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
                 each hero once, and there must be two squads",
                option("size")
            )
        } else if let Some(most @ ..2) = self.max_entrants {
            format!("{} must be from 2 up, not {most}", option("max_entrants"))
        } else if let Some(most) = self.max_matchups.filter(|m| !(1..=MOST_MATCHUPS).contains(m)) {
            let limit = grouped(MOST_MATCHUPS as u64);
            format!("{} must be from 1 to {limit}, not {most}", option("max_matchups"))
        } else {
            return Ok(heroes);
        };
        Err(Error::input(problem))
    }

    pub(super) fn fixed_team(&self, design: &Design) -> Result<Option<Team>> {
        let Some(against) = &self.against else { return Ok(None) };
        let name = option("against");
        let named = |team: &Team| against.trim() == format!("teams.{}", team.key());
        match Team::BOTH.into_iter().find(named) {
            Some(team) if design.has_teams() => Ok(Some(team)),
            Some(_) => Err(Error::input(format!(
                "{name} {against} needs that team, and the scenario has no teams; add a [teams] \
                 table, with a = [\"HERO\"] and b = [\"BOSS\"]"
            ))),
            None => {
                Err(Error::input(format!("{name} must be teams.a or teams.b, not `{against}`")))
            }
        }
    }
}
