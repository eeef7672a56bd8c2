//! What a patch must achieve: the file's expectations, and guards against draws and endless fights.

use super::arena::{Gauge, Measured};
use super::search::Goal;
use crate::setting::Design;
use crate::stats::{FAIR_BAND, Interval, MOSTLY_DRAWS};
use crate::study::field::Field;
use crate::table::{GoalRow, HERO_SCORE, SummaryRow};
use crate::words::quoted;

const SCORE: &str = SummaryRow::score_a.name;
const DRAWS: &str = SummaryRow::draw_rate.name;
const ROUNDS: &str = SummaryRow::mean_rounds.name;

/// How much a patch may add to the draw rate, and to one hero's, where a single matchup weighs more.
const MORE_DRAWS: [f64; 2] = [0.05, 0.15];
/// Fights may become this many times as long, or this many rounds longer if that is more.
const LONGER: [f64; 2] = [2.0, 20.0];

#[derive(Clone, Debug)]
pub struct Target {
    pub gauge: Gauge,
    pub metric: String,
    /// A hero, or the whole roster; `None` for the file's battle.
    pub subject: Option<String>,
    pub goal: Goal,
}

impl Target {
    fn new(
        gauge: Gauge,
        metric: &str,
        field: Option<&Field>,
        bounds: [f64; 2],
        is_guard: bool,
    ) -> Self {
        let subject = match (&gauge, field) {
            (&Gauge::HeroScore(hero) | &Gauge::HeroDraws(hero), Some(field)) => {
                Some(field.heroes()[hero].clone())
            }
            (Gauge::Battle(_), _) => None,
            _ => Some("all squads".into()),
        };
        Self {
            gauge,
            metric: metric.into(),
            subject,
            goal: Goal { bounds, is_rate: GoalRow::is_share(metric), is_guard },
        }
    }

    pub fn is_of_one_hero(&self) -> bool {
        matches!(self.gauge, Gauge::HeroScore(_) | Gauge::HeroDraws(_))
    }

    pub fn row(&self, before: f64, after: Interval) -> GoalRow {
        let [min, max] = self.goal.bounds.map(|bound| bound.is_finite().then_some(bound));
        let (metric, subject) = (self.metric.clone(), self.subject.clone());
        GoalRow {
            metric,
            subject,
            before,
            after,
            min,
            max,
            met: self.goal.holds(after.low, after.high),
        }
    }
}

/// The designer's goals. `is_roster` if the field was asked for, and not only needed for hero
/// scores. Expectations that nothing here measures go to `warnings`.
pub fn goals(
    design: &Design,
    field: Option<&Field>,
    is_roster: bool,
    warnings: &mut Vec<String>,
) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    let heroes = || (0..field.map_or(0, |field| field.heroes().len())).map(Gauge::HeroScore);
    let is_against = field.is_some_and(|field| field.against().is_some());
    for expectation in design.expectations() {
        // A whole interval within the bounds has both its ends there.
        let metric = expectation.metric.trim_end_matches("_low").trim_end_matches("_high");
        let bounds = [
            expectation.min.unwrap_or(f64::NEG_INFINITY),
            expectation.max.unwrap_or(f64::INFINITY),
        ];
        let gauges = match metric {
            HERO_SCORE => heroes().collect(),
            DRAWS if is_against || !design.has_teams() => vec![Gauge::FieldDraws],
            ROUNDS if is_against || !design.has_teams() => vec![Gauge::FieldRounds],
            SCORE if is_against => vec![Gauge::FieldScore],
            _ if design.has_teams() => vec![Gauge::Battle(metric.into())],
            _ => {
                warnings.push(format!(
                    "the expectation on {} is no goal here, as the file has no teams",
                    quoted(metric)
                ));
                Vec::new()
            }
        };
        for gauge in gauges {
            match targets.iter_mut().find(|target| target.gauge == gauge) {
                Some(Target { goal: Goal { bounds: [min, max], .. }, .. }) => {
                    (*min, *max) = (min.max(bounds[0]), max.min(bounds[1]))
                }
                None => targets.push(Target::new(gauge, metric, field, bounds, false)),
            }
        }
    }
    let fair = [*FAIR_BAND.start(), *FAIR_BAND.end()];
    if is_roster && targets.iter().all(|target| target.subject.is_none()) {
        targets.extend(heroes().map(|gauge| Target::new(gauge, HERO_SCORE, field, fair, false)));
    } else if targets.is_empty() {
        targets.push(Target::new(Gauge::Battle(SCORE.into()), SCORE, field, fair, false));
    }
    targets
}

/// Ceilings on the draws and the length of whatever is played, unless `goals` have their own.
pub fn guards(goals: &[Target], field: Option<&Field>, before: &Measured) -> Vec<Target> {
    let is_bounded = |gauge: &Gauge| {
        goals.iter().any(|target| target.gauge == *gauge && target.goal.bounds[1].is_finite())
    };
    let mut gauges = Vec::new();
    if goals.iter().any(|target| target.subject.is_none()) {
        gauges.extend([DRAWS, ROUNDS].map(|metric| (Gauge::Battle(metric.into()), metric)));
    }
    if let Some(field) = field {
        gauges.extend([(Gauge::FieldDraws, DRAWS), (Gauge::FieldRounds, ROUNDS)]);
        let heroes = (0..field.heroes().len()).filter(|_| !is_bounded(&Gauge::FieldDraws));
        gauges.extend(heroes.map(|hero| (Gauge::HeroDraws(hero), DRAWS)));
    }
    let guard = |(gauge, metric): (Gauge, &str)| {
        let now = before.get(&gauge).high;
        let ceiling = match metric {
            ROUNDS => (LONGER[0] * now).max(now + LONGER[1]).ceil(),
            _ => {
                let more = MORE_DRAWS[usize::from(matches!(gauge, Gauge::HeroDraws(_)))];
                ((100.0 * (now + more)).round() / 100.0).min(MOSTLY_DRAWS)
            }
        };
        Target::new(gauge, metric, field, [f64::NEG_INFINITY, ceiling], true)
    };
    gauges.into_iter().filter(|(gauge, _)| !is_bounded(gauge)).map(guard).collect()
}
