//! What a patch must achieve: the file's expectations, and guards against draws and endless fights.

use super::measurement::{Measured, Statistic};
use super::search;
use crate::goal::{Check, Goal, Quantity, Scope, Subject, TeamUse};
use crate::setting::Design;
use crate::stats::{FAIR_BAND, MOSTLY_DRAWS, Z};
use crate::study::field::Field;

/// How much a patch may add to the draw rate, and to one hero's, where a single matchup weighs more.
const MORE_DRAWS: [f64; 2] = [0.05, 0.15];
/// Fights may become this many times as long, or this many rounds longer if that is more.
const LONGER: [f64; 2] = [2.0, 20.0];

/// A goal for one subject.
#[derive(Clone, Debug)]
pub struct Objective {
    pub statistic: Statistic,
    pub subject: Subject,
    pub goal: Goal,
    /// The search set it, and the designer didn't.
    pub is_guard: bool,
}

impl Objective {
    fn new(statistic: Statistic, goal: Goal, field: Option<&Field>) -> Self {
        let subject = match (statistic, field) {
            (Statistic::Hero(hero, _), Some(field)) => Subject::Hero(field.heroes()[hero].clone()),
            (Statistic::Battle(_), _) => Subject::Battle,
            _ => Subject::Field,
        };
        Self { statistic, subject, goal, is_guard: false }
    }

    pub fn is_of_battle(&self) -> bool {
        self.subject == Subject::Battle
    }

    pub fn check(&self, measured: &Measured) -> Check {
        Check::new(self.goal, self.subject.clone(), measured.get(self.statistic))
    }

    /// For the search, a figure with no value is one that misses the goal.
    pub fn reading(&self, measured: &Measured) -> search::Reading {
        let value = match (measured.get(self.statistic), self.goal.bounds()) {
            (Some(it), _) => {
                return search::Reading {
                    value: it.estimate,
                    error: (it.high - it.low) / (2.0 * Z),
                };
            }
            (None, [min, max]) if min > 0.0 || max.is_infinite() => 0.0,
            (None, _) if self.goal.quantity().is_share() => 1.0,
            (None, [_, max]) => 2.0 * max + 1.0,
        };
        search::Reading { value, error: 0.0 }
    }

    /// As the search knows it.
    pub fn constraint(&self) -> search::Constraint {
        let is_rate = self.goal.quantity().is_share();
        search::Constraint { bounds: self.goal.bounds(), is_rate, is_guard: self.is_guard }
    }
}

/// The designer's goals. `is_roster` if the field was asked for, and not only needed for hero scores.
pub fn goals(
    design: &Design,
    teams: TeamUse,
    field: Option<&Field>,
    is_roster: bool,
) -> Vec<Objective> {
    let of_goal = |goal: Goal| {
        let (quantity, heroes) = (goal.quantity(), field.map_or(0, |field| field.heroes().len()));
        let statistics = match goal.scope(teams) {
            Some(Scope::EachHero) => {
                (0..heroes).map(|hero| Statistic::Hero(hero, quantity)).collect()
            }
            Some(Scope::Field) => vec![Statistic::Field(quantity)],
            Some(Scope::Battle) => vec![Statistic::Battle(quantity)],
            None => Vec::new(),
        };
        statistics.into_iter().map(move |statistic| Objective::new(statistic, goal, field))
    };
    let mut objectives =
        Vec::from_iter(Goal::merged(&design.goals()).into_iter().flat_map(of_goal));
    let fair = |quantity| of_goal(Goal::between(quantity, *FAIR_BAND.start(), *FAIR_BAND.end()));
    // An even score against the fixed team would pull against a goal that says who should win.
    let is_decided = teams == TeamUse::OneFixed
        && objectives.iter().any(|it| it.goal.quantity().tells_who_wins());
    if is_roster && !is_decided && objectives.iter().all(Objective::is_of_battle) {
        objectives.extend(fair(Quantity::HeroScore));
    } else if objectives.is_empty() {
        objectives.extend(fair(Quantity::ScoreA));
    }
    objectives
}

/// Ceilings on the draws and the length of whatever is played, unless `goals` have their own.
pub fn guards(goals: &[Objective], field: Option<&Field>, before: &Measured) -> Vec<Objective> {
    const GUARDED: [Quantity; 2] = [Quantity::DrawRate, Quantity::MeanRounds];
    let is_bounded = |statistic| {
        goals
            .iter()
            .any(|objective| objective.statistic == statistic && objective.goal.max.is_some())
    };
    let mut statistics = Vec::new();
    if goals.iter().any(Objective::is_of_battle) {
        statistics.extend(GUARDED.map(Statistic::Battle));
    }
    if let Some(field) = field {
        statistics.extend(GUARDED.map(Statistic::Field));
        let heroes = 0..field.heroes().len();
        statistics.extend(heroes.map(|hero| Statistic::Hero(hero, Quantity::DrawRate)));
    }
    let guard = |statistic: Statistic| {
        let (Statistic::Battle(quantity)
        | Statistic::Field(quantity)
        | Statistic::Hero(_, quantity)) = statistic;
        let now = before.get(statistic).expect("all battles have draws and a length").high;
        let is_of_hero = matches!(statistic, Statistic::Hero(..));
        let ceiling = match quantity {
            Quantity::MeanRounds => (LONGER[0] * now).max(now + LONGER[1]).ceil(),
            // Whatever the field may draw, a tournament fails a hero who mostly does.
            _ if is_of_hero && is_bounded(Statistic::Field(quantity)) => MOSTLY_DRAWS,
            _ => {
                let more = MORE_DRAWS[usize::from(is_of_hero)];
                ((100.0 * (now + more)).round() / 100.0).min(MOSTLY_DRAWS)
            }
        };
        let goal = Goal { metric: quantity.into(), min: None, max: Some(ceiling) };
        Objective { is_guard: true, ..Objective::new(statistic, goal, field) }
    };
    statistics.into_iter().filter(|&statistic| !is_bounded(statistic)).map(guard).collect()
}
