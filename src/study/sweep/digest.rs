//! Boils a job's points down to sentences, keeping little of each.

use super::expect::Checks;
use super::{Options, single};
use crate::stats::{Curve, CurvePoint, FAIR_BAND, MOSTLY_DRAWS};
use crate::store::Findings;
use crate::table::{Cell, Point, SummaryRow};
use crate::words::{counted, grouped, number, percent};

const MANY_DRAWS: f64 = 0.1;

/// The point that is highest by some measure.
#[derive(Default)]
struct Champion(Option<(f64, String)>);

impl Champion {
    fn challenge(&mut self, measure: f64, label: impl FnOnce() -> String) {
        if self.0.as_ref().is_none_or(|(best, _)| measure > *best) {
            self.0 = Some((measure, label()));
        }
    }

    fn label(&self) -> &str {
        self.0.as_ref().map_or("", |(_, label)| label)
    }
}

pub struct Digest<'a> {
    options: &'a Options,
    points: u64,
    battles: u64,
    /// Kept for a run.
    only_point: Option<Point>,
    /// Kept where the points lie along one numeric axis.
    curve: Vec<CurvePoint>,
    lowest: Champion,
    highest: Champion,
    fairest: Champion,
    most_drawn: Champion,
    fair: u64,
    drawn: u64,
    capped: u64,
    checks: Checks,
}

impl<'a> Digest<'a> {
    pub fn new(options: &'a Options) -> Self {
        let [lowest, highest, fairest, most_drawn] = Default::default();
        let (only_point, curve, checks) = Default::default();
        let [points, battles, fair, drawn, capped] = [0; 5];
        Self {
            options,
            points,
            battles,
            only_point,
            curve,
            lowest,
            highest,
            fairest,
            most_drawn,
            fair,
            drawn,
            capped,
            checks,
        }
    }

    pub fn points(&self) -> u64 {
        self.points
    }

    pub fn battles(&self) -> u64 {
        self.battles
    }

    pub fn add(&mut self, point: Point) {
        let (options, summary) = (self.options, point.summary());
        let SummaryRow { score_a: score, draw_rate, .. } = summary;
        let (score_a, draw_rate) = (score.estimate, draw_rate.estimate);
        let settings = || {
            let pairs = options.axes.iter().zip(&point.values);
            pairs
                .map(|(axis, value)| format!("{} = {value}", axis.path))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let place = || match options.axes.len() {
            0 => String::new(),
            _ => format!(" at point {} ({})", point.index, settings()),
        };

        self.points += 1;
        self.battles += point.tally.battles;
        self.capped += u64::from(!options.is_precise(&point.tally));
        self.drawn += u64::from(draw_rate >= MANY_DRAWS);
        self.checks.add(&options.expect, &summary, place);
        self.most_drawn.challenge(draw_rate, || {
            format!("{} of battles are draws{}", percent(draw_rate), place())
        });
        let scored = || format!("{} at {}", percent(score_a), settings());
        self.lowest.challenge(-score_a, scored);
        self.highest.challenge(score_a, scored);
        if draw_rate < MOSTLY_DRAWS {
            self.fair += u64::from(FAIR_BAND.contains(&score_a));
            self.fairest.challenge(-(score_a - 0.5).abs(), scored);
        }

        let on_a_line = options.shard.is_none() && (options.axes.len() == 1 || options.zip);
        match point.values.first() {
            None => self.only_point = Some(point),
            Some(&Cell::Int(x)) if on_a_line => {
                self.curve.push(CurvePoint { x: x as f64, score, draw_rate })
            }
            Some(&Cell::Real(x)) if on_a_line => {
                self.curve.push(CurvePoint { x, score, draw_rate })
            }
            Some(_) => {}
        }
    }

    /// Adds what the points showed to what was known at the start.
    pub fn findings(&self, mut findings: Findings, replay_command: Option<&str>) -> Findings {
        let mut sentences = if let Some(point) = &self.only_point {
            findings.battles = point.tally.battles;
            single::sentences(point, &findings.team_names, replay_command)
        } else if let Some(shard) = self.options.shard {
            let (own, all) = (grouped(self.points), grouped(self.options.points));
            vec![format!(
                "Shard {shard} is finished: {own} of {all} points. `fairfight merge` joins the shards."
            )]
        } else if self.curve.len() > 1 {
            super::shape::sentences(
                &Curve::describe(&self.curve),
                &self.options.axes[0].path,
                &findings.team_names,
            )
        } else {
            self.overview(&findings.team_names[0])
        };
        findings.verdict = sentences.remove(0);
        findings.notes.splice(0..0, sentences);
        self.report_precision(&mut findings);
        self.report_draws(&mut findings);
        self.checks.report(&mut findings);
        findings
    }

    fn overview(&self, team_a: &str) -> Vec<String> {
        let (lowest, highest) = (self.lowest.label(), self.highest.label());
        if self.points == 1 {
            return vec![format!("{team_a} scores {lowest}.")];
        }
        let band = format!(
            "{}% to {}%",
            number(100.0 * FAIR_BAND.start()),
            number(100.0 * FAIR_BAND.end())
        );
        let (fair, points) = (grouped(self.fair), grouped(self.points));
        let verdict = match (self.fair, self.fairest.label()) {
            (_, "") => {
                format!("None of the {points} points is fair: most battles are draws at every one.")
            }
            (0, closest) => format!(
                "None of the {points} points is fair ({band}); {team_a} comes closest with {closest}."
            ),
            (1, closest) => {
                format!("One of the {points} points is fair ({band}): {team_a} scores {closest}.")
            }
            (_, closest) => format!(
                "{fair} of the {points} points are fair ({band}); at the fairest, {team_a} scores {closest}."
            ),
        };
        vec![
            verdict,
            format!("{team_a}'s lowest score is {lowest}."),
            format!("{team_a}'s highest score is {highest}."),
        ]
    }

    fn report_precision(&self, findings: &mut Findings) {
        let Some(precision) = self.options.precision else { return };
        if self.capped == 0 {
            let battles = grouped(self.battles);
            findings.notes.push(format!(
                "win_rate_a is known to ±{precision}, after {battles} battles in all."
            ));
        } else {
            findings.warnings.push(format!(
                "{} reached the cap of {} battles before win_rate_a was known to ±{precision}; raise --battles",
                self.which(self.capped),
                grouped(self.options.battles),
            ));
        }
    }

    fn report_draws(&self, findings: &mut Findings) {
        if self.drawn == 0 {
            return;
        }
        let others = match self.drawn - 1 {
            0 => String::new(),
            more => {
                format!(", and over {} at {}", percent(MANY_DRAWS), counted(more, "more point"))
            }
        };
        findings.warnings.push(format!(
            "{}{others}; if the teams cannot finish each other, raise rules.max_rounds or \
             rules.min_damage, or set rules.damage_rounding = \"carry\"",
            self.most_drawn.label()
        ));
    }

    fn which(&self, count: u64) -> String {
        match self.only_point {
            Some(_) => "the run".to_owned(),
            None => format!("{} of {} points", grouped(count), grouped(self.points)),
        }
    }
}
