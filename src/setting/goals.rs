//! A design's `[[expect]]` tables, and the versions of it that they are measured on.

use std::collections::HashMap;

use super::axis::AxisRequest;
use super::design::{Design, Named};
use super::path::{Owner, Path};
use super::series::Series;
use crate::diagnostic::{Problem, Problems};
use crate::error::option;
use crate::goal::{Goal, NEEDS_TEAMS, Quantity, Scope, TeamUse};
use crate::model::Team;
use crate::scenario::file::expectation::{Expectation, Given};
use crate::value::Value;
use crate::value::name::Section;
use crate::words::quoted;
use crate::{Error, Result};

const MOST_CASES: usize = 1000;

/// One set of values under which some goals are measured.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// `constants.level = 3, teams.styles.a = careless`. Empty for the file as it is.
    pub label: String,
    pub settings: Vec<(Path, Value)>,
    /// It has those values, and only those goals, without their `given`.
    pub design: Design,
}

impl Design {
    pub(crate) fn expectations(&self) -> &[Expectation] {
        &self.file.expect
    }

    /// Those that have neither a `where` nor a `given`.
    pub(crate) fn goals(&self) -> Vec<Goal> {
        self.expectations().iter().filter(|it| it.is_plain()).map(|it| it.goal).collect()
    }

    /// Those on `hero_score` that bind this hero, and have no `given`.
    pub(crate) fn goals_of_hero(&self, hero: &str) -> Result<Vec<Goal>> {
        let mut goals = Vec::new();
        for it in self.expectations().iter().filter(|it| it.given.is_empty()) {
            let binds = it.goal.quantity() == Quantity::HeroScore && self.binds(it, hero)?;
            goals.extend(binds.then_some(it.goal));
        }
        Ok(goals)
    }

    fn binds(&self, expectation: &Expectation, hero: &str) -> Result<bool, Problem> {
        let hero = self.file.definition(Section::Heroes, hero);
        expectation.filter.as_ref().map_or(Ok(true), |filter| filter.holds(&self.file, hero))
    }

    /// One for each goal with no `given` whose `where` holds for none of these heroes.
    pub(crate) fn goals_for_nobody(&self, heroes: &[String]) -> Vec<Problem> {
        let idle = |it: &Expectation| {
            let filter = it.filter.as_ref().filter(|_| it.given.is_empty())?;
            let is_idle = heroes.iter().all(|hero| matches!(self.binds(it, hero), Ok(false)));
            let problem = Problem::new("this goal's `where` holds for none of the heroes who play");
            is_idle.then(|| filter.formula.blame(problem.help("loosen it, or remove the goal")))
        };
        self.expectations().iter().filter_map(idle).collect()
    }

    /// One for each different set of values that a goal is given. The file as it is comes first, if
    /// some goal has no `given`.
    pub(crate) fn cases(&self) -> Result<Vec<Case>> {
        let (mut cases, mut places) = (Vec::<Case>::new(), HashMap::new());
        let (plain, given): (Vec<_>, Vec<_>) =
            self.expectations().iter().partition(|it| it.given.is_empty());
        for expectation in plain.into_iter().chain(given) {
            for settings in crossed(&self.axes_of(expectation)?) {
                let label = settings.iter().map(|(path, value)| format!("{path} = {value}"));
                let label = Vec::from_iter(label).join(", ");
                let place = *places.entry(label.clone()).or_insert(cases.len());
                if place == MOST_CASES {
                    return Err(too_many_cases(expectation).into());
                } else if place == cases.len() {
                    let mut design = self.clone();
                    design.file.expect.clear();
                    for (path, value) in &settings {
                        design = design.with(path, value).map_err(|it| under(&label, it))?;
                    }
                    cases.push(Case { label, settings, design });
                }
                let own = Expectation { given: Vec::new(), ..expectation.clone() };
                cases[place].design.file.expect.push(own);
            }
        }
        Ok(cases)
    }

    /// Fails if a style was chosen from outside the file, and none of the `cases` plays it.
    pub(crate) fn check_style_is_played(&self, cases: &[Case]) -> Result<()> {
        for team in Team::BOTH {
            let (path, style) = (self.style_path(team), self.style(team));
            let Some((_, span)) = self.named.0.iter().find(|it| it.0 == path) else { continue };
            if cases.iter().all(|case| case.design.style(team) != style) {
                let mut remedy = format!(
                    "drop it, or change a goal's `given` to {{ \"{path}\" = \"{style}\" }}"
                );
                if self.file.styles.defined.contains_key(style) {
                    remedy += ", in a file that has or includes a style of that name";
                }
                let problem = Problem::new("every goal names its own style, so this does nothing");
                return Err(problem.at(span).help(remedy).into());
            }
        }
        Ok(())
    }

    /// Its `given`.
    pub(super) fn axes_of(&self, expectation: &Expectation) -> Result<Vec<AxisRequest>, Problem> {
        let (mut axes, mut named, mut count) = (Vec::new(), Named::default(), 1);
        for Given { path, values, spans: [span, of_values] } in &expectation.given {
            let path = Path::parse(&self.file, path, span)?;
            let series = Series::parse(&self.file, &path, values, of_values)?;
            named.claim(&path, span)?;
            count *= series.len();
            if matches!(series, Series::Loadouts) {
                let problem = Problem::new("a `given` cannot try every loadout").at(of_values);
                return Err(problem.help("list those that you mean: \"sword,sword+shield\""));
            } else if count > MOST_CASES as u64 {
                return Err(too_many_cases(expectation));
            }
            axes.push(AxisRequest { path, series, span: span.clone() });
        }
        Ok(axes)
    }

    /// What a study has to measure goals on, if its squads play against a fixed team or not.
    pub(crate) fn team_use(&self, is_against: bool) -> TeamUse {
        match (self.has_teams(), is_against) {
            (false, _) => TeamUse::Absent,
            (true, false) => TeamUse::AsWritten,
            (true, true) => TeamUse::OneFixed,
        }
    }

    /// Finds the mistakes in each `where` and `given`.
    pub(super) fn check_conditions(&self) -> Result<()> {
        let (mut problems, heroes) = (Problems::default(), self.file.names(Section::Heroes));
        for expectation in self.expectations().iter().filter(|it| !it.is_plain()) {
            problems.keep(self.axes_of(expectation));
            problems
                .keep(heroes.iter().try_for_each(|hero| self.binds(expectation, hero).map(drop)));
        }
        problems.finish()
    }

    /// Fails if no study could check some goal. Reading a file doesn't ask this, so that one which
    /// was stored with such a goal still opens.
    pub(crate) fn check_goals(&self) -> Result<()> {
        let mut problems = Problems::default();
        let is_hopeless = |it: &&Expectation| it.goal.scope(self.team_use(false)).is_none();
        for Expectation { goal, span, .. } in self.expectations().iter().filter(is_hopeless) {
            let title = format!(
                "no command could check `{}`, as it is about two teams and the scenario has none of its own",
                goal.metric.key()
            );
            problems.add(Problem::new(title).at(span).help(self.how_to_get_teams(NEEDS_TEAMS)));
        }
        self.goals_for_nobody(&self.hero_names()).into_iter().for_each(|it| problems.add(it));
        problems.finish()
    }
}

impl Case {
    /// Fails if a goal on squads is given a value of a team whose place they take. Only a team that
    /// they play `against` stays.
    pub fn check_given_is_played(&self, against: Option<Team>) -> Result<()> {
        let (design, teams) = (&self.design, self.design.team_use(against.is_some()));
        let is_of_squads = |it: &&Expectation| it.goal.scope(teams) != Some(Scope::Battle);
        let Some(Expectation { span, .. }) = design.expectations().iter().find(is_of_squads) else {
            return Ok(());
        };
        for (path, _) in &self.settings {
            let remedy = match path.owner {
                Owner::Member(team, _) | Owner::Tweak(team, ..) if Some(team) != against => {
                    format!(
                        "give heroes.NAME.KEY or powers.NAME.KEY instead, or keep that team with {} {}",
                        option("against"),
                        if design.is_dungeon() && team == Team::B {
                            "fights".into()
                        } else {
                            format!("teams.{}", team.key())
                        }
                    )
                }
                _ if against.is_none()
                    && *path == design.style_path(Team::B)
                    && design.style(Team::A) != design.style(Team::B) =>
                {
                    "everyone plays in team a's style here, so give teams.styles.a instead".into()
                }
                _ => continue,
            };
            let title = format!(
                "giving {} changes nothing, as this goal is measured on teams made up from the roster",
                quoted(path.text())
            );
            return Err(Problem::new(title).at(span).help(remedy).into());
        }
        Ok(())
    }

    /// Says under which values a mistake was met.
    pub fn blame(&self, error: Error) -> Error {
        under(&self.label, error)
    }
}

fn under(label: &str, error: Error) -> Error {
    match error {
        Error::Input(it) if !label.is_empty() => {
            Error::input(format!("given {label}, {}", it.message().trim_start_matches("error: ")))
        }
        other => other,
    }
}

/// Every way to take one value of each axis. The last changes fastest.
fn crossed(axes: &[AxisRequest]) -> Vec<Vec<(Path, Value)>> {
    axes.iter().fold(vec![Vec::new()], |sets, AxisRequest { path, series, .. }| {
        let longer = |set: &Vec<_>| {
            let with = |value| set.iter().cloned().chain([(path.clone(), value)]).collect();
            Vec::from_iter(series.values().into_iter().map(with))
        };
        sets.iter().flat_map(longer).collect()
    })
}

fn too_many_cases(expectation: &Expectation) -> Problem {
    Problem::new(format!("the goals can be given at most {MOST_CASES} sets of values"))
        .at(&expectation.span)
        .help("take larger steps in `given`, as in \"1..60:10\"")
}
