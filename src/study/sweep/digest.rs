//! Boils a job's points down to sentences, keeping little of each.

use super::overview::Overview;
use super::{Options, shape, single};
use crate::goal::{Place, Scorecard};
use crate::stats::{Curve, Outcomes};
use crate::store::Findings;
use crate::study::goals;
use crate::table::{Cell, Kind, Point};
use crate::verdicts::draws::DrawCause;
use crate::words::{counted, grouped, percent};

const MANY_DRAWS: f64 = 0.1;

pub struct Digest<'a> {
    options: &'a Options,
    points: u64,
    battles: u64,
    /// Kept for a run.
    pub only_point: Option<Point>,
    /// Kept where the points lie along one numeric axis.
    curve: Vec<(f64, Outcomes)>,
    overview: Overview,
    /// The highest draw rate, where it is, and why.
    most_drawn: (f64, String, DrawCause),
    drawn: u64,
    capped: u64,
    scorecard: Scorecard,
}

impl<'a> Digest<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (only_point, curve, overview, most_drawn, scorecard) = Default::default();
        let [points, battles, drawn, capped] = [0; 4];
        Self {
            options,
            points,
            battles,
            only_point,
            curve,
            overview,
            most_drawn,
            drawn,
            capped,
            scorecard,
        }
    }

    pub fn points(&self) -> u64 {
        self.points
    }

    pub fn battles(&self) -> u64 {
        self.battles
    }

    pub fn add(&mut self, point: Point) {
        let (options, outcomes) = (self.options, point.tally.outcomes());
        let draw_rate = outcomes.draw_rate();
        let settings = &|| {
            let pairs = options.axes.iter().zip(&point.values);
            Vec::from_iter(pairs.map(|(axis, value)| format!("{} = {value}", axis.path))).join(", ")
        };
        let on_a_line = options.shard.is_none() && (options.axes.len() == 1 || options.zip);
        let first = point.values.first().filter(|_| on_a_line);
        let x = first
            .filter(|_| matches!(options.axes[0].kind, Kind::Int | Kind::Real))
            .and_then(Cell::number);
        let place = || Place { index: point.index, settings: settings() };

        self.points += 1;
        self.battles += point.tally.battles;
        self.capped += u64::from(!options.is_precise(&point.tally));
        self.drawn += u64::from(draw_rate >= MANY_DRAWS);
        self.scorecard.add(&point.evidence().checks(&options.expect), x, &place);
        if draw_rate > self.most_drawn.0 {
            self.most_drawn =
                (draw_rate, place().phrase(), DrawCause::of([(&point.tally, point.max_rounds)]));
        }
        self.overview.add(outcomes, || match &point.values[..] {
            [only] => only.to_string(),
            _ => settings(),
        });
        self.curve.extend(x.map(|x| (x, outcomes)));
        if options.axes.is_empty() {
            self.only_point = Some(point);
        }
    }

    /// Adds what the points showed to what was known at the start.
    pub fn findings(&self, mut findings: Findings, replay_command: Option<&str>) -> Findings {
        let axis = self.options.axes.first().map_or("", |axis| &axis.path);
        let mut sentences = if let Some(point) = &self.only_point {
            findings.battles = point.tally.battles;
            single::sentences(point, &findings.team_names, replay_command)
        } else if let Some(shard) = self.options.shard {
            let (own, all) = (grouped(self.points), grouped(self.options.points));
            vec![format!(
                "Shard {shard} is finished: {own} of {all} points. `fairfight merge` joins the shards."
            )]
        } else if self.curve.len() > 1 {
            shape::sentences(&Curve::describe(&self.curve), axis, &findings.team_names)
        } else {
            let sole_axis = (self.options.axes.len() == 1).then_some(axis);
            self.overview.sentences(&findings.team_names[0], sole_axis)
        };
        sentences
            .splice(0..0, self.scorecard.verdict(axis).filter(|_| self.options.shard.is_none()));
        findings.verdict = sentences.remove(0);
        findings.notes.splice(0..0, sentences);
        self.report_precision(&mut findings);
        self.report_draws(&mut findings);
        goals::report(&self.scorecard, axis, &mut findings);
        findings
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
        let (rate, place, cause) = &self.most_drawn;
        findings.warnings.push(format!(
            "{} of battles are draws{place}{others}; {}",
            percent(*rate),
            cause.told()
        ));
    }

    fn which(&self, count: u64) -> String {
        match self.only_point {
            Some(_) => "the run".to_owned(),
            None => format!("{} of {} points", grouped(count), grouped(self.points)),
        }
    }
}
