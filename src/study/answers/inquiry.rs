//! What every question shares: the checks on its options, and the shape of its findings.

use crate::batch::Simulator;
use crate::error::option;
use crate::goal::Goal;
use crate::model::Scenario;
use crate::scenario::file::expectation::Expectation;
use crate::setting::Design;
use crate::store::{
    Answer, Checkpoint, Destination, Folder, Manifest, Results, Resumption, Stored, Study,
};
use crate::study::{check_battles, goals};
use crate::table::Command;
use crate::verdicts::{Findings, Verdict, cut_short};
use crate::words::{grouped, number};
use crate::{Error, Result};

/// One point of score.
pub const DEFAULT_TOLERANCE: f64 = 0.01;
/// A battle's cost grows about as the square of its supers. This many battles times that square
/// keep a core busy for about a month.
const MOST_WORK: f64 = 1e14;

/// A question in two stages, so that the program meets every mistake in it before it touches
/// the result folder.
pub(crate) trait Question: Sync {
    /// Whether `answer` keeps its steps in the checkpoint. If not, it is given one that keeps nothing.
    const RESUMES: bool = false;
    /// What checking the question leaves ready to play.
    type Plan: Send;

    /// Its options, as the manifest stores them.
    fn command(&self) -> Command;

    /// The scenario that the result folder describes.
    fn design(&self) -> &Design;

    /// Those of the answer's warnings that are known before any battle.
    fn warnings(&self) -> Vec<String> {
        match self.command() {
            Command::Compare(_) | Command::Tune(_) | Command::Robustness(_) => {
                self.design().warnings()
            }
            _ => self.design().reading_warnings(),
        }
    }

    /// As much of it as the question uses, which is all that its folder holds.
    fn used(&self) -> Design {
        self.design().clone()
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan>;

    /// The names of the other files that the answer may have, so that whatever is in their way
    /// shows before any battle.
    fn file_names(&self, _: &Self::Plan) -> Vec<String> {
        Vec::new()
    }

    /// To be called on the simulator's threads.
    fn answer(
        &self,
        plan: Self::Plan,
        simulator: &Simulator,
        checkpoint: &Checkpoint,
    ) -> Result<Answer>;

    /// Whether the answer is held to this `[[expect]]`.
    fn checks(&self, _: &Goal) -> bool {
        false
    }

    /// Likewise of one that has a `where` or a `given`.
    fn checks_conditions(&self, _: &Expectation) -> bool {
        false
    }

    /// The answer, with a warning of runaways, and of each expectation that it leaves unchecked.
    fn answer_in_full(
        &self,
        plan: Self::Plan,
        simulator: &Simulator,
        checkpoint: &Checkpoint,
    ) -> Result<Answer> {
        let before = [simulator.runaways(), simulator.played()];
        let mut answer = simulator.install(|| self.answer(plan, simulator, checkpoint))?;
        let [runaways, played] = [simulator.runaways() - before[0], simulator.played() - before[1]];
        let share = runaways as f64 / played as f64;
        answer.findings.warnings.extend((runaways > 0).then(|| cut_short::some_runaways(share)));
        let unchecked = goals::unchecked(self.design(), |it| match it.is_plain() {
            true => self.checks(&it.goal),
            false => self.checks_conditions(it),
        });
        unchecked.into_iter().for_each(|it| it.tell(&mut answer.findings));
        Ok(answer)
    }

    fn manifest(&self, seed: u64) -> Manifest {
        let study = Study::new(self.command(), seed, self.design().to_json());
        Manifest::new(study, &self.used())
    }

    /// Plays what is left to play in a claimed folder, and saves the answer there.
    fn answer_into(
        &self,
        plan: Self::Plan,
        folder: &mut Folder,
        simulator: &Simulator,
        announce: impl FnOnce(Resumption),
    ) -> Result<Results> {
        let mut checkpoint = Checkpoint::default();
        if Self::RESUMES {
            let resumption;
            (checkpoint, resumption) = Checkpoint::resume(folder)?;
            announce(resumption);
        }
        let answer = self.answer_in_full(plan, simulator, &checkpoint)?;
        if !answer.is_unfinished {
            simulator.check_not_stopped()?;
        }
        let results = folder.results(answer);
        folder.save(&results).map(|()| results)
    }
}

pub fn play(question: &impl Question, simulator: &Simulator) -> Result<Results> {
    let (seed, checkpoint) = (simulator.seed(), Checkpoint::default());
    let plan = simulator.install(|| question.plan(seed))?;
    let answer = question.answer_in_full(plan, simulator, &checkpoint)?;
    if answer.is_unfinished {
        simulator.check_not_stopped()?;
    }
    Ok(Results::new(question.manifest(seed), answer))
}

pub fn play_into(
    question: &impl Question,
    out: &Destination,
    simulator: &Simulator,
) -> Result<Stored> {
    let plan = simulator.install(|| question.plan(simulator.seed()))?;
    let tables: Vec<_> = question.command().table_names().into_iter().map(String::from).collect();
    let manifest = question.manifest(simulator.seed());
    let mut folder = Folder::claim(out, manifest, &tables, &question.file_names(&plan))?;
    question.answer_into(plan, &mut folder, simulator, drop)?;
    if folder.is_unfinished {
        simulator.check_not_stopped()?;
    }
    folder.finish()
}

/// Refuses to play `battles` for each of `runs` scenarios of this many `supers` if that could
/// never finish.
pub fn check_work(battles: u64, runs: u64, supers: usize) -> Result<()> {
    check_battles(battles)?;
    let most = (MOST_WORK / (supers * supers) as f64 / runs as f64) as u64;
    if battles > most {
        let (runs, battles) = (grouped(runs), grouped(battles));
        let suggested = most.max(1).ilog10();
        return Err(Error::input(format!(
            "up to {runs} runs of {battles} battles, with {supers} members in each, would keep a \
             core busy for over a month; lower {battles_option} to 1e{suggested} or fewer",
            battles_option = option("battles")
        )));
    }
    Ok(())
}

/// Checks an option that is a share of battles, from 0 to `most`.
pub fn check_fraction(name: &str, value: f64, most: f64) -> Result<()> {
    if (0.0..=most).contains(&value) {
        return Ok(());
    }
    let hint = if value > 0.0 && value / 100.0 <= most {
        format!("; for {value}% write {}", number(value / 100.0))
    } else {
        String::new()
    };
    Err(Error::input(format!(
        "{} must be a fraction from 0 to {most}, not {value}{hint}",
        option(name)
    )))
}

pub fn check_tolerance(tolerance: f64) -> Result<()> {
    check_fraction("tolerance", tolerance, 0.5)
}

/// Findings about a design and its scenario, with no notes yet.
pub fn findings(design: &Design, scenario: &Scenario, battles: u64, verdict: Verdict) -> Findings {
    Findings { verdict, warnings: design.warnings(), ..Findings::about(scenario, battles) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::limits;

    #[test]
    fn endless_work_is_refused_with_a_count_that_is_accepted() {
        assert!(check_work(limits::BATTLES, 2, 2).is_ok());
        let refusal = check_work(limits::BATTLES, 4950, 8).unwrap_err().to_string();
        assert!(refusal.ends_with("lower `battles` to 1e8 or fewer"), "{refusal}");
        assert!(check_work(100_000_000, 4950, 8).is_ok());
        assert!(check_work(0, 1, 2).is_err());
    }

    #[test]
    fn a_percentage_is_shown_as_the_fraction_it_meant() {
        let refusal = |value| check_fraction("target", value, 1.0).unwrap_err().to_string();
        assert!(refusal(55.0).ends_with("not 55; for 55% write 0.55"));
        assert!(refusal(f64::NAN).ends_with("not NaN") && refusal(-0.5).ends_with("not -0.5"));
    }
}
