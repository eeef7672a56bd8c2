//! Boils a job's points down to findings, keeping little of each.

use super::Options;
use crate::Result;
use crate::engine::tally::Runaway;
use crate::goal::{Place, Scorecard};
use crate::model::Scenario;
use crate::stats::{Curve, Outcomes};
use crate::table::{Cell, ColumnType, Point};
use crate::verdicts::grid::Overview;
use crate::verdicts::{self, Caveat, DrawCause, Findings, cut_short};

const MANY_DRAWS: f64 = 0.1;

pub struct RunningSummary<'a> {
    options: &'a Options,
    points: u64,
    battles: u64,
    /// Kept for a run.
    pub only_point: Option<Point>,
    /// Kept where the points lie along one numeric axis.
    curve: Vec<(f64, Outcomes)>,
    overview: Overview,
    is_dungeon: bool,
    /// The highest draw rate, where it is, and why.
    most_drawn: (f64, String, DrawCause),
    drawn: u64,
    /// The point with the greatest share of runaways, where it is, and how many points have any.
    most_runaways: Option<(Point, String)>,
    with_runaways: u64,
    /// The highest rate of wins on time, where it is, whose they are, and the round limit.
    most_timeouts: (f64, String, usize, u32),
    capped: u64,
    scorecard: Scorecard,
}

impl<'a> RunningSummary<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (only_point, curve, overview, most_drawn, scorecard) = Default::default();
        let [points, battles, drawn, with_runaways, capped] = [0; 5];
        Self {
            options,
            points,
            battles,
            only_point,
            curve,
            overview,
            is_dungeon: false,
            most_drawn,
            drawn,
            most_runaways: None,
            with_runaways,
            most_timeouts: Default::default(),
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
            .filter(|_| matches!(options.axes[0].kind, ColumnType::Int | ColumnType::Real))
            .and_then(Cell::number);
        let place = || Place { index: point.index, settings: settings() };

        self.points += 1;
        self.battles += point.tally.battles;
        self.capped += u64::from(!options.is_precise(&point.tally));
        self.drawn += u64::from(draw_rate >= MANY_DRAWS);
        self.scorecard.add(&point.evidence().checks(&options.expect), x, &place);
        if draw_rate > self.most_drawn.0 {
            self.most_drawn =
                (draw_rate, place().phrase(), DrawCause::of([(&point.tally, point.draws_after())]));
        }
        let runaways = |it: &Point| it.tally.runaways.count as f64 / it.tally.battles as f64;
        self.with_runaways += u64::from(point.tally.runaways.count > 0);
        if runaways(&point) > self.most_runaways.as_ref().map_or(0.0, |(most, _)| runaways(most)) {
            self.most_runaways = Some((point.clone(), place().phrase()));
        }
        if point.timeout_rate() > self.most_timeouts.0 {
            self.most_timeouts =
                (point.timeout_rate(), place().phrase(), point.timeout as usize, point.max_rounds);
        }
        self.is_dungeon = !point.tally.fights.is_empty();
        // A party that draws has not got through.
        let through = Outcomes { losses: outcomes.losses + outcomes.draws, draws: 0, ..outcomes };
        self.overview.add(if self.is_dungeon { through } else { outcomes }, || {
            match &point.values[..] {
                [only] => only.to_string(),
                _ => settings(),
            }
        });
        self.curve.extend(x.map(|x| (x, outcomes)));
        if options.axes.is_empty() {
            self.only_point = Some(point);
        }
    }

    /// Adds what the points showed to what was known at the start. One runaway is played again, to
    /// see what loops.
    pub fn findings(
        &self,
        mut findings: Findings,
        replay_command: Option<&str>,
        scenario_of: &dyn Fn(&Point) -> Result<Scenario>,
        seed: u64,
    ) -> Result<Findings> {
        let mut runaway = None;
        if let Some((point, place)) = &self.most_runaways {
            let example = Runaway::of(&scenario_of(point)?, seed, point.tally.runaways.first);
            let more = self.with_runaways - 1;
            findings.warnings.push(cut_short::runaways(point, place, more, &example));
            runaway = Some(example);
        }
        let axis = self.options.axes.first().map_or("", |axis| &axis.path);
        let sole_axis = (self.options.axes.len() == 1).then_some(axis);
        let (opening, teams) = (std::mem::take(&mut findings.notes), &findings.team_names);
        if let Some(point) = &self.only_point {
            findings.battles = point.tally.battles;
            verdicts::run::tell(point, runaway.as_ref(), replay_command, &mut findings);
        } else if let Some(shard) = self.options.shard {
            findings.verdict =
                verdicts::run::shard_is_played(shard, [self.points, self.options.points]);
        } else if self.is_dungeon {
            findings.verdict = self.overview.of_a_dungeon(&teams[0], sole_axis);
            findings.notes = verdicts::curve::shape(&Curve::describe(&self.curve));
            findings.next = Some(verdicts::dungeon::SET_A_GOAL.into());
        } else if self.curve.len() > 1 {
            let curve = Curve::describe(&self.curve);
            (findings.verdict, findings.notes) = verdicts::curve::sentences(&curve, axis, teams);
            findings.next = verdicts::curve::next_step(&curve);
        } else {
            (findings.verdict, findings.notes) = self.overview.sentences(&teams[0], sole_axis);
        }
        self.report_timeouts(&mut findings);
        if let Some(verdict) = self.scorecard.verdict(axis).filter(|_| self.options.shard.is_none())
        {
            findings.notes.insert(0, std::mem::replace(&mut findings.verdict, verdict).into());
        }
        findings.notes.extend(opening);
        self.report_precision(&mut findings);
        self.report_draws(&mut findings);
        self.scorecard.tell(axis, &mut findings);
        if !self.options.expect.is_empty() {
            // The goals say what is wanted, which may not be an even fight.
            findings.next = (!findings.answered && self.options.axes.is_empty())
                .then(verdicts::goals::balance_next);
        }
        Ok(findings)
    }

    fn report_timeouts(&self, findings: &mut Findings) {
        let (rate, ref place, team, max_rounds) = self.most_timeouts;
        if rate > 0.0 {
            let note = cut_short::timeouts(&findings.team_names[team], rate, place, max_rounds);
            findings.notes.insert(0, note);
        }
    }

    fn report_precision(&self, findings: &mut Findings) {
        let Some(precision) = self.options.precision else { return };
        if self.capped == 0 {
            findings.notes.push(Caveat::Precise { precision, battles: self.battles }.to_string());
        } else {
            let points = self.only_point.is_none().then_some([self.capped, self.points]);
            findings.warnings.push(
                Caveat::Capped { precision, battles: self.options.battles, points }.to_string(),
            );
        }
    }

    fn report_draws(&self, findings: &mut Findings) {
        let Some(more) = self.drawn.checked_sub(1) else { return };
        let (rate, ref place, cause) = self.most_drawn;
        findings
            .warnings
            .push(Caveat::Draws { rate, place, cause, over: MANY_DRAWS, more }.to_string());
    }
}
