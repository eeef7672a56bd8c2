//! The options that choose a field.

use crate::diagnostic::Span;
use crate::error::option;
use crate::formula::Formula;
use crate::model::{Team, limits};
use crate::scenario::file::condition::Condition;
use crate::scenario::file::squads::Chosen;
use crate::setting::Design;
use crate::verdicts::Caveat;
use crate::words::grouped;
use crate::{Error, Result};

const MOST_HEROES: usize = 10_000;
/// Each is held in memory, and is two rows of a table.
pub(super) const MOST_MATCHUPS: usize = 5_000_000;

/// Who enters, and whom they meet. What is not given is as the file's `[squads]` says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    /// The heroes in a squad.
    pub size: Option<usize>,
    /// Whether heroes enter one by one, and so make no squad that `where` could forbid.
    pub is_singly: bool,
    /// A formula of `a` that a hero must meet, or one of `allies` that a squad must.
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

/// The setters of a builder whose `options` choose who of a roster plays.
macro_rules! entry_setters {
    () => {
        /// Enters only the heroes for whom a formula holds, as `--where` does: `a.speed > 50`. One
        /// that mentions `allies` chooses squads instead, in place of the `where` of the file's `[squads]`.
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

        /// Who enters, as far as those options and `size` say.
        fn entry(&self) -> $crate::study::field::Entry {
            let options = self.options.clone();
            $crate::study::field::Entry {
                size: options.size.into(),
                filter: options.filter,
                except: options.except,
                against: options.against,
                also: options.also,
                ..Default::default()
            }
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
    /// Each hero by itself, whatever the file's squads are.
    pub fn singly(self) -> Self {
        Self { size: Some(1), is_singly: true, ..self }
    }

    pub fn squad_size(&self, design: &Design) -> usize {
        self.size.or(design.squad_size()).unwrap_or(1)
    }

    /// `filter`, if it is of squads or if it is of heroes.
    fn filter_of(&self, of_squads: bool) -> Option<&str> {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || "_.'\"".contains(letter);
        let is_of_squads =
            |text: &str| text.split(|it| !is_in_a_name(it)).any(|word| word == "allies");
        self.filter.as_deref().filter(|text| (is_of_squads(text) && !self.is_singly) == of_squads)
    }

    /// The formula that a squad must meet.
    pub fn rule(&self, design: &Design) -> Result<Option<Formula>> {
        Ok(match self.filter_of(true) {
            Some(text) => {
                Some(Condition::parse(text, &Span::argument(&option("where"), text))?.formula)
            }
            None => design.squads().rule.clone().filter(|_| !self.is_singly),
        })
    }

    /// The heroes that `filter` and `except` leave, split into those who enter and those who are only
    /// opponents. Both are in alphabetical order.
    fn candidates(&self, design: &Design) -> Result<(Vec<String>, Vec<String>)> {
        let listed = |option: &str, lists: &[String]| -> Result<Vec<String>> {
            let lists = lists.iter().map(|list| design.heroes_listed(option, list));
            Ok(lists.collect::<Result<Vec<_>>>()?.concat())
        };
        let (table, except, mut also) =
            (design.squads(), listed("except", &self.except)?, listed("also", &self.also)?);
        let (mut heroes, chosen) = match self.filter_of(false) {
            Some(formula) => (design.heroes_where(formula)?, None),
            None => (design.hero_names(), design.chosen_for_squads()?),
        };
        let is_chosen =
            |hero: &String| chosen.as_ref().map(|chosen| chosen.binary_search(hero).is_ok());
        heroes.retain(|hero| {
            let is_in_table = is_chosen(hero).unwrap_or(true) || table.also.contains(hero);
            !except.contains(hero)
                && (also.contains(hero) || (is_in_table && !table.except.contains(hero)))
        });
        also.extend_from_slice(&table.also);
        if let Some(Chosen::Named(names)) = &table.heroes {
            also.extend_from_slice(names);
        }
        let summons = design.only_summoned();
        heroes.retain(|hero| !summons.contains(hero) || also.contains(hero));
        let opponents = self.fixed_team(design)?.map_or(Vec::new(), |team| only_in(design, team));
        Ok(heroes.into_iter().partition(|hero| {
            !opponents.contains(hero) || also.contains(hero) || is_chosen(hero) == Some(true)
        }))
    }

    /// `except`, with those who are left out as opponents, as summons or by the file. A study that resumes stores
    /// this, so that its hash tells who entered. A mistake in the entry is left for
    /// [`Self::admitted`] to report.
    pub fn all_left_out(&self, design: &Design) -> Vec<String> {
        let (entering, opponents) = self.candidates(design).unwrap_or_default();
        let others = needing_leave(design).into_iter().filter(|hero| !entering.contains(hero));
        self.except.iter().cloned().chain(opponents).chain(others).collect()
    }

    /// The heroes that may enter, in alphabetical order: enough of them for one matchup.
    pub fn admitted(&self, design: &Design) -> Result<Vec<String>> {
        let (heroes, opponents) = self.candidates(design)?;
        let (roster, count, size) =
            (design.hero_names().len(), heroes.len(), self.squad_size(design));
        let choosers = format!(
            "{}{} or {}",
            if design.has_squads() { "[squads], " } else { "" },
            option("where"),
            option("except")
        );
        let fewest = if self.against.is_some() { 1 } else { 2 };
        let largest = (count + 1).saturating_sub(fewest).min(limits::TEAM_SIZE);
        let problem = if roster < fewest {
            format!(
                "a tournament needs at least two heroes, and the roster has {roster}; add a \
                 [heroes.NAME] table for each"
            )
        } else if count == 0 && fewest == 1 {
            format!("none of the {roster} heroes may enter; loosen {choosers}")
        } else if count < fewest {
            format!(
                "a tournament needs at least two heroes, and only {count} of the {roster} may \
                 enter; loosen {choosers}"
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
                if design.squad_size() == Some(size) {
                    "the `size` of [squads]".into()
                } else {
                    option("size")
                },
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

    pub fn fixed_team(&self, design: &Design) -> Result<Option<Team>> {
        let name = option("against");
        let Some(against) = &self.against else {
            let idle = || {
                format!(
                    "{} lets in heroes who are only summoned, or only in the team that {name} keeps; \
                     give that too, or drop it",
                    option("also")
                )
            };
            let has_a_use =
                self.also.is_empty() || !needing_leave(design).is_empty() || design.has_squads();
            return if has_a_use { Ok(None) } else { Err(Error::input(idle())) };
        };
        match (against.trim(), design.is_dungeon()) {
            ("fights", true) => return Ok(Some(Team::B)),
            ("fights", false) => {
                return Err(Error::input(format!(
                    "{name} fights needs a dungeon, and the scenario has no [[fights]] of its own; {}",
                    design.how_to_get_teams(&format!("for one fight, give {name} teams.b"))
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
                "{name} {against} needs that team, and the scenario has no teams of its own; {}",
                design.how_to_get_teams(
                    "add a [teams] table, with a = [\"HERO\"] and b = [\"BOSS\"]"
                )
            ))),
            None => Err(Error::input(format!(
                "{name} must be teams.a, teams.b or fights, not `{against}`"
            ))),
        }
    }
}

/// The heroes whom only `also` may let in, opponents aside.
pub(crate) fn needing_leave(design: &Design) -> Vec<String> {
    let mut heroes = design.only_summoned();
    heroes.extend_from_slice(&design.squads().except);
    if let Ok(Some(chosen)) = design.chosen_for_squads() {
        heroes
            .extend(design.hero_names().into_iter().filter(|it| chosen.binary_search(it).is_err()));
    }
    heroes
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
