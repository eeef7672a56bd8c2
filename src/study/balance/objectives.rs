//! What a patch must achieve: the file's expectations, and guards against draws and endless fights.

use super::measurement::{Measured, Statistic};
use super::search;
use crate::Result;
use crate::goal::{Check, Goal, Quantity, Scope, Subject, TeamUse};
use crate::setting::Design;
use crate::stats::{FAIR_BAND, Interval, MOSTLY_DRAWS, Z};
use crate::study::field::Field;

/// How much a patch may add to the draw rate, and to one hero's, where a single matchup weighs more.
const MORE_DRAWS: [f64; 2] = [0.05, 0.15];
/// Fights may become this many times as long, or this many rounds longer if that is more.
const LONGER: [f64; 2] = [2.0, 20.0];

/// A goal for one subject.
#[derive(Clone, Debug)]
pub struct Objective {
    /// Its place among the plan's cases.
    pub case: usize,
    pub statistic: Statistic,
    pub subject: Subject,
    pub goal: Goal,
    /// The search set it, and the designer didn't.
    pub is_guard: bool,
}

impl Objective {
    fn new(case: usize, statistic: Statistic, goal: Goal, field: Option<&Field>) -> Self {
        let subject = match (statistic, field) {
            (Statistic::Hero(hero, _), Some(field)) => Subject::Hero(field.heroes()[hero].clone()),
            (Statistic::Battle(_), _) => Subject::Battle,
            _ => Subject::Field,
        };
        Self { case, statistic, subject, goal, is_guard: false }
    }

    pub fn is_of_battle(&self) -> bool {
        self.subject == Subject::Battle
    }

    /// `measured` has each case.
    pub fn value(&self, measured: &[Measured]) -> Option<Interval> {
        measured[self.case].get(self.statistic)
    }

    pub fn check(&self, measured: &[Measured]) -> Check {
        Check::new(self.goal, self.subject.clone(), self.value(measured))
    }

    /// For the search, a figure with no value is one that misses the goal.
    pub fn reading(&self, measured: &[Measured]) -> search::Reading {
        let value = match (self.value(measured), self.goal.bounds()) {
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

    /// As the search knows it, which counts `heroes` in this order.
    pub fn constraint(&self, heroes: &[String]) -> search::Constraint {
        let (bounds, is_rate) = (self.goal.bounds(), self.goal.quantity().is_share());
        let hero = match &self.subject {
            Subject::Hero(hero) => heroes.binary_search(hero).ok(),
            _ => None,
        };
        search::Constraint { bounds, is_rate, is_guard: self.is_guard, hero }
    }
}

/// The designer's goals in one case, whose `design` has those alone.
pub fn written(
    case: usize,
    design: &Design,
    teams: TeamUse,
    field: Option<&Field>,
) -> Result<Vec<Objective>> {
    let mut goals = Vec::new();
    for goal in Goal::merged(&design.goals()) {
        match goal.scope(teams) {
            Some(Scope::Field) => goals.push((Statistic::Field(goal.quantity()), goal)),
            Some(Scope::Battle) => goals.push((Statistic::Battle(goal.quantity()), goal)),
            Some(Scope::EachHero) | None => {}
        }
    }
    for (place, hero) in field.map_or(&[][..], Field::heroes).iter().enumerate() {
        let goal = Goal::on(Quantity::HeroScore, &design.goals_of_hero(hero)?);
        goals.extend(goal.map(|goal| (Statistic::Hero(place, Quantity::HeroScore), goal)));
    }
    Ok(goals.into_iter().map(|(it, goal)| Objective::new(case, it, goal, field)).collect())
}

/// An even score for each hero of a field, or else for team a.
pub fn fair(case: usize, field: Option<&Field>) -> Vec<Objective> {
    let of = |statistic: Statistic| {
        let goal = Goal::between(statistic.quantity(), *FAIR_BAND.start(), *FAIR_BAND.end());
        Objective::new(case, statistic, goal, field)
    };
    let Some(field) = field else { return vec![of(Statistic::Battle(Quantity::ScoreA))] };
    (0..field.heroes().len()).map(|hero| of(Statistic::Hero(hero, Quantity::HeroScore))).collect()
}

/// Ceilings on the draws and the length of whatever a case plays, unless its `goals` have their own.
pub fn guards(
    case: usize,
    goals: &[Objective],
    field: Option<&Field>,
    before: &Measured,
) -> Vec<Objective> {
    let goal_on = |statistic| {
        goals.iter().find(|it| (it.case, it.statistic) == (case, statistic)).map(|it| it.goal)
    };
    let has_ceiling = |statistic| goal_on(statistic).is_some_and(|goal| goal.max.is_some());
    let floor = |statistic| goal_on(statistic).and_then(|goal| goal.min).unwrap_or(0.0);
    let now = |statistic| before.get(statistic).expect("all battles have draws and a length");
    // Whoever asks for more draws wants neither those nor the long fights that they take held down.
    let wants_draws = |of: fn(Quantity) -> Statistic| {
        let draws = of(Quantity::DrawRate);
        floor(draws) > now(draws).estimate.min(MOSTLY_DRAWS - MORE_DRAWS[0])
    };
    let draws = |statistic, more: f64| {
        ((100.0 * (now(statistic).estimate + more)).ceil() / 100.0).min(MOSTLY_DRAWS)
    };
    let has_battle = goals.iter().any(|it| it.case == case && it.is_of_battle());
    let wholes =
        [(Statistic::Battle as fn(_) -> _, has_battle), (Statistic::Field, field.is_some())];
    let mut ceilings = Vec::new();
    for (of, _) in wholes.into_iter().filter(|&(of, is_played)| is_played && !wants_draws(of)) {
        let rounds = now(of(Quantity::MeanRounds)).estimate.max(floor(of(Quantity::MeanRounds)));
        ceilings.extend([
            (of(Quantity::DrawRate), draws(of(Quantity::DrawRate), MORE_DRAWS[0])),
            (of(Quantity::MeanRounds), (LONGER[0] * rounds).max(rounds + LONGER[1]).ceil()),
        ]);
    }
    for hero in 0..field.map_or(0, |field| field.heroes().len()) {
        let own = Statistic::Hero(hero, Quantity::DrawRate);
        if !wants_draws(Statistic::Field) && !has_ceiling(Statistic::Field(Quantity::DrawRate)) {
            ceilings.push((own, draws(own, MORE_DRAWS[1])));
        } else if goal_on(Statistic::Hero(hero, Quantity::HeroScore)).is_some() {
            // Whatever the field may draw, a tournament fails the score of a hero who mostly does.
            ceilings.push((own, MOSTLY_DRAWS));
        }
    }
    let guard = |(statistic, ceiling): (Statistic, f64)| {
        let goal = Goal { metric: statistic.quantity().into(), min: None, max: Some(ceiling) };
        Objective { is_guard: true, ..Objective::new(case, statistic, goal, field) }
    };
    ceilings.into_iter().filter(|&(statistic, _)| !has_ceiling(statistic)).map(guard).collect()
}
