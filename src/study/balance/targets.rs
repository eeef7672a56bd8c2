//! What a patch must achieve: the file's expectations, and guards against draws and endless fights.

use super::arena::{Gauge, Measured};
use super::search;
use crate::goal::{Check, Goal, Quantity, Scope, Subject, Teams};
use crate::setting::Design;
use crate::stats::{FAIR_BAND, MOSTLY_DRAWS};
use crate::study::field::Field;

/// How much a patch may add to the draw rate, and to one hero's, where a single matchup weighs more.
const MORE_DRAWS: [f64; 2] = [0.05, 0.15];
/// Fights may become this many times as long, or this many rounds longer if that is more.
const LONGER: [f64; 2] = [2.0, 20.0];

/// A goal for one subject.
#[derive(Clone, Debug)]
pub struct Target {
    pub gauge: Gauge,
    pub subject: Subject,
    pub goal: Goal,
    /// The search set it, and the designer didn't.
    pub is_guard: bool,
}

impl Target {
    fn new(gauge: Gauge, goal: Goal, field: Option<&Field>) -> Self {
        let subject = match (gauge, field) {
            (Gauge::Hero(hero, _), Some(field)) => Subject::Hero(field.heroes()[hero].clone()),
            (Gauge::Battle(_), _) => Subject::Battle,
            _ => Subject::Field,
        };
        Self { gauge, subject, goal, is_guard: false }
    }

    pub fn is_of_battle(&self) -> bool {
        self.subject == Subject::Battle
    }

    pub fn check(&self, measured: &Measured) -> Check {
        Check::new(self.goal, self.subject.clone(), Some(measured.get(self.gauge)))
    }

    /// As the search knows it.
    pub fn constraint(&self) -> search::Goal {
        let is_rate = self.goal.quantity().is_share();
        search::Goal { bounds: self.goal.bounds(), is_rate, is_guard: self.is_guard }
    }
}

/// The designer's goals. `is_roster` if the field was asked for, and not only needed for hero scores.
pub fn goals(design: &Design, teams: Teams, field: Option<&Field>, is_roster: bool) -> Vec<Target> {
    let of_goal = |goal: Goal| {
        let (quantity, heroes) = (goal.quantity(), field.map_or(0, |field| field.heroes().len()));
        let gauges = match goal.scope(teams) {
            Some(Scope::EachHero) => (0..heroes).map(|hero| Gauge::Hero(hero, quantity)).collect(),
            Some(Scope::Field) => vec![Gauge::Field(quantity)],
            Some(Scope::Battle) => vec![Gauge::Battle(quantity)],
            None => Vec::new(),
        };
        gauges.into_iter().map(move |gauge| Target::new(gauge, goal, field))
    };
    let mut targets = Vec::from_iter(Goal::merged(design.goals()).into_iter().flat_map(of_goal));
    let fair = |quantity| of_goal(Goal::between(quantity, *FAIR_BAND.start(), *FAIR_BAND.end()));
    if is_roster && targets.iter().all(Target::is_of_battle) {
        targets.extend(fair(Quantity::HeroScore));
    } else if targets.is_empty() {
        targets.extend(fair(Quantity::ScoreA));
    }
    targets
}

/// Ceilings on the draws and the length of whatever is played, unless `goals` have their own.
pub fn guards(goals: &[Target], field: Option<&Field>, before: &Measured) -> Vec<Target> {
    const GUARDED: [Quantity; 2] = [Quantity::DrawRate, Quantity::MeanRounds];
    let is_bounded =
        |gauge| goals.iter().any(|target| target.gauge == gauge && target.goal.max.is_some());
    let mut gauges = Vec::new();
    if goals.iter().any(Target::is_of_battle) {
        gauges.extend(GUARDED.map(Gauge::Battle));
    }
    if let Some(field) = field {
        gauges.extend(GUARDED.map(Gauge::Field));
        let heroes =
            (0..field.heroes().len()).filter(|_| !is_bounded(Gauge::Field(Quantity::DrawRate)));
        gauges.extend(heroes.map(|hero| Gauge::Hero(hero, Quantity::DrawRate)));
    }
    let guard = |gauge: Gauge| {
        let (Gauge::Battle(quantity) | Gauge::Field(quantity) | Gauge::Hero(_, quantity)) = gauge;
        let now = before.get(gauge).high;
        let ceiling = match quantity {
            Quantity::MeanRounds => (LONGER[0] * now).max(now + LONGER[1]).ceil(),
            _ => {
                let more = MORE_DRAWS[usize::from(matches!(gauge, Gauge::Hero(..)))];
                ((100.0 * (now + more)).round() / 100.0).min(MOSTLY_DRAWS)
            }
        };
        let goal = Goal { metric: quantity.into(), min: None, max: Some(ceiling) };
        Target { is_guard: true, ..Target::new(gauge, goal, field) }
    };
    gauges.into_iter().filter(|&gauge| !is_bounded(gauge)).map(guard).collect()
}
