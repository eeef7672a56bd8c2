//! What value makes it fair?

mod candidates;
mod search;
mod wording;

use polars::prelude::DataType;

use self::candidates::Candidates;
use self::search::{Found, Goal, Search, WHEN_IN_DOUBT};
use self::wording::Account;
use super::inquiry::{self, DEFAULT_TOLERANCE, Question};
use crate::batch::Simulator;
use crate::config::{AxisKind, Design};
use crate::error::option;
use crate::stats::Standing;
use crate::store::{Answer, AxisNote, Checkpoint, Results};
use crate::study::DEFAULT_BATTLES;
use crate::table::{AnswerRow, Command, Frame, TrialRow, TuneOptions, frame};
use crate::{Error, Result};

const MOST_SCANNED: usize = 10_001;

/// A search for the values of one setting that bring team a's score to a target. Gives the tables
/// `answers` and `trials`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tune {
    design: Design,
    vary: String,
    goal: Goal,
    battles: u64,
    scan: usize,
}

impl Tune {
    /// `vary` is `PATH=FROM..TO`, with `:STEP` to try only some values.
    pub fn new(design: &Design, vary: &str) -> Self {
        Self {
            design: design.clone(),
            vary: vary.to_owned(),
            goal: Goal { target: 0.5, tolerance: DEFAULT_TOLERANCE },
            battles: DEFAULT_BATTLES,
            scan: 101,
        }
    }

    /// The score sought for team a; 0.5 unless set.
    pub fn target(self, target: f64) -> Self {
        Self { goal: Goal { target, ..self.goal }, ..self }
    }

    /// How far from the target a score is still fair; 0.01 unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { goal: Goal { tolerance, ..self.goal }, ..self }
    }

    /// The most battles that the search gives a value, and the fewest that confirm an answer;
    /// 100,000 unless set.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles, ..self }
    }

    /// How many evenly spread values to try before narrowing; 101 unless set.
    pub fn scan(self, values: usize) -> Self {
        Self { scan: values, ..self }
    }

    /// Finding no answer is not an error: the results then hold the closest value, and say so.
    ///
    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    fn tables(&self, found: &Found, candidates: &Candidates) -> Vec<Frame> {
        let crossing = |place: usize| {
            let beside =
                found.crossings.iter().position(|&below| place == below || place == below + 1);
            beside.map(|index| index as u64 + 1)
        };
        let trial = |(&place, standing): (&usize, &Standing)| TrialRow {
            value: candidates.value(place),
            score_a: standing.score(),
            draw_rate: standing.draw_rate(),
            battles: standing.trials(),
        };
        let answer = |(place, standing): (&usize, &Standing)| {
            let TrialRow { value, score_a, draw_rate, battles } = trial((place, standing));
            let (fair, crossing) = (self.goal.is_fair(*standing), crossing(*place));
            AnswerRow { value, score_a, draw_rate, battles, fair, crossing }
        };
        let mut tables =
            vec![frame(found.confirmed.iter().map(answer)), frame(found.trials.iter().map(trial))];
        if candidates.grid().axes()[0].kind == AxisKind::Int {
            for (_, table) in &mut tables {
                let whole = table.try_apply(TrialRow::value.name, |all| all.cast(&DataType::Int64));
                whole.expect("both tables have a value");
            }
        }
        tables
    }
}

impl Question for Tune {
    type Plan = Candidates;

    fn command(&self) -> Command {
        let Self { goal: Goal { target, tolerance }, battles, scan, .. } = *self;
        Command::Tune(TuneOptions { vary: self.vary.clone(), target, tolerance, battles, scan })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn used(&self) -> Design {
        self.design.trimmed(&[], &[])
    }

    fn plan(&self, _seed: u64) -> Result<Self::Plan> {
        inquiry::check_fraction("target", self.goal.target, 1.0)?;
        inquiry::check_tolerance(self.goal.tolerance)?;
        if !(2..=MOST_SCANNED).contains(&self.scan) {
            let message = format!(
                "{scan} must be from 2 to {MOST_SCANNED}, not {}",
                self.scan,
                scan = option("scan")
            );
            return Err(Error::input(message));
        }
        let candidates = Candidates::new(&self.design, &self.vary)?;
        let runs = self.scan.min(candidates.count()) as u64 + 2 * WHEN_IN_DOUBT;
        inquiry::check_work(self.battles, runs, candidates.scenario(0)?.supers().len())?;
        Ok(candidates)
    }

    fn answer(
        &self,
        candidates: Self::Plan,
        simulator: &Simulator,
        _: &Checkpoint,
    ) -> Result<Answer> {
        let (scenario, scan) = (candidates.scenario(0)?, self.scan.min(candidates.count()));
        let search = Search {
            goal: self.goal,
            values: candidates.count(),
            battles: self.battles,
            play: &|place, battles| simulator.standing(&candidates.scenario(place)?, battles),
            expect: &|battles| simulator.expect(battles),
        };
        let found = search.run(scan)?;

        let account = Account {
            goal: self.goal,
            found: &found,
            candidates: &candidates,
            scenario: &scenario,
        };
        let mut findings =
            inquiry::findings(&self.design, &scenario, self.battles, account.verdict());
        let axis = &candidates.grid().axes()[0];
        let file_value = axis.file_value.as_ref().map(ToString::to_string);
        findings.axes = vec![AxisNote { path: axis.path.clone(), file_value }];
        findings.answered = account.is_answered();
        findings.notes = account.notes(scan);
        findings.warnings = candidates.grid().warnings();
        Ok(Answer::new(self.tables(&found, &candidates), findings))
    }
}
