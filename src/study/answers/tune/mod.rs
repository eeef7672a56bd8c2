//! What value makes it fair?

mod candidates;
mod judging;
mod play;
mod search;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use polars::prelude::DataType;

use self::candidates::Candidates;
use self::judging::Account;
use self::play::ValuePlayer;
use self::search::{ScoreTarget, Search, WHEN_IN_DOUBT};
use super::inquiry::{self, DEFAULT_TOLERANCE, Question};
use crate::batch::Simulator;
use crate::error::option;
use crate::goal::{Goal, Quantity};
use crate::setting::{AxisKind, Design};
use crate::stats::Outcomes;
use crate::store::{Answer, Checkpoint, Results};
use crate::study::DEFAULT_BATTLES;
use crate::study::field::{Entry, Field, entry_setters};
use crate::table::{AnswerRow, Command, Frame, TrialRow, TuneOptions, frame};
use crate::verdicts::tune::{Tuning, tell_of_squads};
use crate::verdicts::{AxisNote, Verdict};
use crate::{Error, Result};

const MOST_SCANNED: usize = 10_001;
/// Every value tried is played by each of them.
const MOST_SQUADS: usize = 4000;

/// A search for the values of one setting that bring team a's score to a target. Gives the tables
/// `answers` and `trials`.
///
/// With [`against`](Self::against), squads share each value's battles. [`size`](Self::size),
/// [`filter`](Self::filter) and [`except`](Self::except) choose them, and are errors without it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tune {
    design: Design,
    options: TuneOptions,
    is_target_given: bool,
}

impl Tune {
    /// `vary` is `PATH=FROM..TO`, with `:STEP` to try only some values.
    pub fn new(design: &Design, vary: &str) -> Self {
        let options = TuneOptions {
            vary: vary.to_owned(),
            target: usual_target(design),
            tolerance: DEFAULT_TOLERANCE,
            battles: DEFAULT_BATTLES,
            scan: 101,
            ..TuneOptions::default()
        };
        Self { design: design.clone(), options, is_target_given: false }
    }

    /// The score sought for team a. Unless set it is 0.5 or, if the design's expectations rule that out,
    /// the middle of their bounds. It must be set if an expectation on a win rate rules out that too.
    pub fn target(self, target: f64) -> Self {
        self.targets([target])
    }

    /// Several scores, each with its own answer: a difficulty curve.
    pub fn targets(mut self, targets: impl IntoIterator<Item = f64>) -> Self {
        let mut targets = targets.into_iter().peekable();
        self.is_target_given |= targets.peek().is_some();
        self.options.target = targets.next().unwrap_or(self.options.target);
        self.options.more_targets = targets.collect();
        self
    }

    /// How far from the target a score is still fair; 0.01 unless set.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.options.tolerance = tolerance;
        self
    }

    /// The most battles that the search gives a value, and the fewest that confirm an answer;
    /// 100,000 unless set.
    pub fn battles(mut self, battles: u64) -> Self {
        self.options.battles = battles;
        self
    }

    /// How many evenly spread values to try before narrowing; 101 unless set.
    pub fn scan(mut self, values: usize) -> Self {
        self.options.scan = values;
        self
    }

    entry_setters!();

    /// With [`against`](Self::against), the heroes in a squad; unless set, as in `[squads]`, or 1.
    pub fn size(mut self, size: usize) -> Self {
        self.options.size = Some(size);
        self
    }

    /// Finding no answer is not an error: the results then hold the closest value, and say so.
    ///
    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    fn field(&self, seed: u64) -> Result<Option<Field>> {
        let entry = self.entry();
        if entry.against.is_some() {
            let field = Field::new(
                &self.design,
                &Entry { max_matchups: Some(MOST_SQUADS), ..entry },
                seed,
            )?;
            return field.check(&self.design).map(|_| Some(field));
        } else if entry == Entry::default() {
            return Ok(None);
        }
        let [size, filter, except, also, against] =
            ["size", "where", "except", "also", "against"].map(option);
        Err(Error::input(format!(
            "{size}, {filter}, {except} and {also} choose the squads for {against}; give that too, or drop them"
        )))
    }
}

impl Question for Tune {
    type Plan = (Candidates, Option<Field>);

    fn command(&self) -> Command {
        Command::Tune(self.options.clone())
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn used(&self) -> Design {
        match self.options.against {
            Some(_) => self.design.clone(),
            None => self.design.trimmed(&[], &[]),
        }
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan> {
        let TuneOptions { tolerance, battles, scan, .. } = self.options;
        self.options
            .targets()
            .try_for_each(|target| inquiry::check_fraction("target", target, 1.0))?;
        if !self.is_target_given {
            check_win_rates(&self.design, self.options.target)?;
            check_no_given(&self.design)?;
        }
        inquiry::check_tolerance(tolerance)?;
        if !(2..=MOST_SCANNED).contains(&scan) {
            return Err(Error::input(format!(
                "{} must be from 2 to {MOST_SCANNED}, not {scan}",
                option("scan")
            )));
        }
        let candidates = Candidates::new(&self.design, &self.options.vary)?;
        let runs = (scan.min(candidates.count()) as u64 + 2 * WHEN_IN_DOUBT)
            * self.options.targets().count() as u64;
        inquiry::check_work(battles, runs, candidates.scenario(0)?.supers().len())?;
        let (field, path) = (self.field(seed)?, &candidates.grid().axes()[0].path);
        let replaced = field.as_ref().and_then(Field::against).map(|team| team.other().key());
        let path_in_teams = if path.starts_with("fights.") { "teams.b." } else { path };
        if replaced.is_some_and(|team| path_in_teams.starts_with(&format!("teams.{team}."))) {
            let against = option("against");
            return Err(Error::input(format!(
                "{path} would change nothing, as {against} puts squads in that team's place; vary a hero, or the other team"
            )));
        }
        if field.is_some() {
            let (rule, table) =
                (self.entry().rule(&self.design)?, self.design.squads().conditions());
            if self.design.reads_setting(table.chain(&rule), &self.design.path(path)?) {
                return Err(Error::input(crate::verdicts::squads::changes_squads(path)));
            }
        }
        Ok((candidates, field))
    }

    fn answer(
        &self,
        (candidates, field): Self::Plan,
        simulator: &Simulator,
        _: &Checkpoint,
    ) -> Result<Answer> {
        let (scenario, scan) = (candidates.scenario(0)?, self.options.scan.min(candidates.count()));
        let player = ValuePlayer::new(&candidates, field.as_ref(), simulator);
        let battles = player.evened(self.options.battles);
        let mut findings = inquiry::findings(&self.design, &scenario, battles, Verdict::default());
        // The file's own teams say nothing of who plays in a field.
        findings.warnings = if field.is_some() {
            self.design.reading_warnings()
        } else {
            candidates.grid().warnings()
        };
        if let Some(field) = &field
            && let Some(fixed) = field.against()
        {
            tell_of_squads(
                field.squads().len(),
                field.size(),
                field.is_sampled(),
                fixed,
                &mut findings,
            );
            findings.notes.extend(field.entry_notes());
        }

        let (mut accounts, team) = (Vec::new(), findings.team_names[0].clone());
        let targets = self.options.targets().count() as u64;
        let foreseen = AtomicU64::new(search::usual_battles(scan, battles) * targets);
        simulator.expect(foreseen.load(Relaxed));
        // What a search comes to ask for is first taken from what was foreseen.
        let expect = |battles: u64| {
            let left = foreseen.update(Relaxed, Relaxed, |left| left.saturating_sub(battles));
            simulator.expect(battles.saturating_sub(left));
        };
        for target in self.options.targets() {
            let search = Search {
                goal: ScoreTarget { target, tolerance: self.options.tolerance },
                values: candidates.count(),
                battles,
                play: &|place, battles| Ok(player.totals(place, battles)?.outcomes),
                expect: &expect,
            };
            accounts.push(Account {
                goal: search.goal,
                found: search.run(scan)?,
                candidates: &candidates,
            });
        }
        let axis = &candidates.grid().axes()[0];
        let file_value = axis.file_value.as_ref().map(ToString::to_string);
        findings.axes = vec![AxisNote { path: axis.path.clone(), file_value }];
        findings.answered = accounts.iter().all(Account::is_answered);
        let tuning = Tuning {
            path: &axis.path,
            team: &team,
            tolerance: self.options.tolerance,
            range: [0, candidates.count() - 1].map(|place| candidates.value(place)),
            scanned: [scan, candidates.count()],
            targets: accounts.iter().map(Account::judged).collect(),
        };
        tuning.tell(&mut findings);
        Ok(Answer::new(tables(&accounts, &player, battles)?, findings))
    }
}

/// An even score would be no answer for a file that expects another.
fn usual_target(design: &Design) -> f64 {
    let goal = Goal::on(Quantity::ScoreA, &design.goals());
    match goal.map(|goal| [goal.min.unwrap_or(0.0), goal.max.unwrap_or(1.0)]) {
        Some([min, max]) if !(min..=max).contains(&0.5) => (5e8 * (min + max)).round() / 1e9,
        _ => 0.5,
    }
}

/// Which score a win rate comes to depends on the draws, so one that disagrees is not guessed from.
fn check_win_rates(design: &Design, target: f64) -> Result<()> {
    let disagreeing = |(quantity, rate): (Quantity, f64)| {
        let goal = Goal::on(quantity, &design.goals())?;
        let [min, max] = goal.bounds();
        (!(min - 1e-9..=max + 1e-9).contains(&rate)).then_some(goal)
    };
    let rates = [(Quantity::WinRateA, target), (Quantity::WinRateB, 1.0 - target)];
    rates.into_iter().find_map(disagreeing).map_or(Ok(()), |goal| {
        Err(Error::input(format!(
            "the file's goal is {}, and tune aims at team a's score, in which a draw is half a win; \
             give that score with {}",
            goal.phrase(),
            option("target")
        )))
    })
}

/// A search plays one version of the file, so it cannot tell which of several goals is meant.
fn check_no_given(design: &Design) -> Result<()> {
    let mut on_winning =
        design.expectations().iter().filter(|it| it.goal.quantity().tells_who_wins());
    let has_plain = on_winning.clone().any(|it| it.is_plain());
    on_winning.next().filter(|_| !has_plain).map_or(Ok(()), |it| {
        Err(Error::input(format!(
            "the file expects {} under a `given`, and tune plays the file only as it is; give a score \
             with {}, or use `balance`, which meets every such goal at once",
            it.goal.phrase(),
            option("target")
        )))
    })
}

/// Answers were confirmed on the battles from `first_fresh` on.
fn tables(accounts: &[Account], player: &ValuePlayer, first_fresh: u64) -> Result<Vec<Frame>> {
    let candidates = accounts[0].candidates;
    let trial = |(&place, outcomes): (&usize, &Outcomes)| TrialRow {
        value: candidates.value(place),
        score_a: outcomes.score(),
        draw_rate: outcomes.draw_rate(),
        battles: outcomes.battles(),
    };
    let (mut answers, mut trials) = (Vec::new(), BTreeMap::<usize, Outcomes>::new());
    for Account { goal, found, .. } in accounts {
        for (&place, outcomes) in &found.confirmed {
            let TrialRow { value, score_a, draw_rate, battles } = trial((&place, outcomes));
            let beside =
                found.crossings.iter().position(|&below| place == below || place == below + 1);
            let (fair, crossing) = (goal.is_fair(*outcomes), beside.map(|index| index as u64 + 1));
            let (target, mean_rounds) = (
                Some(goal.target),
                Some(player.mean_rounds(place, first_fresh..first_fresh + battles)?),
            );
            answers.push(AnswerRow {
                value,
                score_a,
                draw_rate,
                battles,
                fair,
                crossing,
                target,
                mean_rounds,
            });
        }
        for (&place, &outcomes) in &found.trials {
            let known = trials.entry(place).or_insert(outcomes);
            *known = std::cmp::max_by_key(*known, outcomes, |outcomes| outcomes.battles());
        }
    }
    let mut tables = vec![frame(answers), frame(trials.iter().map(trial))];
    if candidates.grid().axes()[0].kind == AxisKind::Int {
        for (_, table) in &mut tables {
            let whole = table.try_apply(TrialRow::value.name, |all| all.cast(&DataType::Int64));
            whole.expect("both tables have a value");
        }
    }
    Ok(tables)
}
