//! What is the smallest patch that meets my goals?
//!
//! | file | job |
//! | --- | --- |
//! | `plan`, `counts` | the cases that goals are measured in, their battles, and the numbers that may change |
//! | `objectives` | expectations into goals, and the guards |
//! | `measurement`, `evaluation` | a patch into battles, and those into readings |
//! | `steps` | saving those battles, and stopping when the time is up |
//! | `search` | readings into a patch |
//! | `confirmation` | the search, and its confirmation on fresh battles |
//! | `coaching` | all that again, for as long as a coach finds better tactics for the patch |
//! | `outcome`, `patch_notes` | what the search comes to, and its patch notes |

mod coaching;
mod confirmation;
mod counts;
mod evaluation;
mod measurement;
mod objectives;
mod outcome;
mod patch_notes;
mod plan;
mod search;
mod steps;

use std::time::Duration;

use plan::BalancePlan;
use steps::{Clock, Steps};

use crate::Result;
use crate::batch::Simulator;
use crate::goal::Goal;
use crate::scenario::file::expectation::Expectation;
use crate::setting::Design;
use crate::store::{Answer, Checkpoint, Destination, Results, Stored};
use crate::study::answers::inquiry::{self, Question};
use crate::study::coach;
use crate::study::field::{Entry, entry_setters};
use crate::table::{BalanceOptions, Command};
use crate::verdicts::balance::{COPIES, NOTES};

/// The smallest patch that meets a design's expectations, confirmed on fresh battles. Gives the
/// tables `patch` and `goals`, and when saved, `patch.md` and patched copies of the design's files.
/// A style named `coached` is learned again for each patch, and saved as `style.toml`.
///
/// ```
/// use fairfight::{Balance, Design, Simulator};
///
/// let design = Design::parse(
///     r#"
///     heroes.knight = { strength = 70, endurance = 50, agility = 50, speed = 50 }
///     heroes.rogue = { strength = 50, endurance = 50, agility = 50, speed = 50 }
///     teams = { a = ["knight"], b = ["rogue"] }
///     "#,
/// )?;
/// let results = Balance::new(&design).lock("heroes.knight").battles(20_000).play(&Simulator::new())?;
/// assert!(results.is_success());
/// println!("{:?}", results.table("patch"));
/// # Ok::<(), fairfight::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Balance {
    design: Design,
    options: BalanceOptions,
    time: Option<Duration>,
}

impl Balance {
    /// With no `[[expect]]`, the goal is a score of 45% to 55%: for each hero of a roster, or else
    /// for team a. A sheet is a roster even if two of its rows are named as the teams.
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), options: BalanceOptions::default(), time: None }
    }

    /// Lets a number change, written `PATH[=FROM..TO[:STEP]]` with `*` for any name. These replace
    /// the file's list. With none at all, the scores of those who play may change.
    pub fn adjust(mut self, pattern: &str) -> Self {
        self.options.adjust.push(pattern.into());
        self
    }

    /// Keeps a number, or all under a path, from changing.
    pub fn lock(mut self, pattern: &str) -> Self {
        self.options.lock.push(pattern.into());
        self
    }

    /// Balances the roster in squads of this many, even if the file has teams.
    pub fn size(mut self, size: usize) -> Self {
        self.options.size = Some(size);
        self
    }

    entry_setters!();

    /// The battles that confirm the patch, over all matchups. The search plays about ten times as
    /// many. Unless set, they follow from the goals and the size of the battles.
    pub fn battles(mut self, battles: u64) -> Self {
        self.options.battles = Some(battles);
        self
    }

    /// Stops after about this long, with the best patch so far. That is a success only if fresh battles
    /// have confirmed it, and [`Self::play_into`] goes on from there the next time.
    pub fn time(mut self, limit: Duration) -> Self {
        self.time = Some(limit);
        self
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// As [`Self::play`], into a folder. An interrupted search leaves its best patch so far there,
    /// and goes on where it stopped.
    pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        inquiry::play_into(self, out, simulator)
    }

    /// The size of the squads, if it is given or the file's teams say nothing of what is wanted.
    fn squad_size(&self) -> Option<usize> {
        let is_unsaid = Entry { size: None, ..self.entry() } == Entry::default()
            && self.design.expectations().is_empty();
        let is_roster = self.design.has_squads() || self.design.teams_only_sample_a_sheet();
        self.options
            .size
            .or((is_unsaid && is_roster).then(|| self.design.squad_size().unwrap_or(1)))
    }
}

impl Question for Balance {
    const RESUMES: bool = true;
    type Plan = BalancePlan;

    fn command(&self) -> Command {
        let (adjust, lock) = self.design.patterns_with(&self.options.adjust, &self.options.lock);
        let except = self.entry().all_left_out(&self.design);
        Command::Balance(BalanceOptions {
            adjust,
            lock,
            except,
            size: self.squad_size(),
            ..self.options.clone()
        })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn checks(&self, _: &Goal) -> bool {
        true
    }

    fn checks_conditions(&self, _: &Expectation) -> bool {
        true
    }

    fn plan(&self, seed: u64) -> Result<BalancePlan> {
        let plan = BalancePlan::new(self, seed)?;
        plan.check_one_team_learns().map(|()| plan)
    }

    fn file_names(&self, plan: &BalancePlan) -> Vec<String> {
        let copies = self.design.copy_names().into_iter().map(|name| format!("{COPIES}/{name}"));
        copies.chain([NOTES.into()]).chain(plan.classroom().map(|_| coach::FILE.into())).collect()
    }

    fn answer(
        &self,
        plan: BalancePlan,
        simulator: &Simulator,
        checkpoint: &Checkpoint,
    ) -> Result<Answer> {
        let steps = Steps { simulator, checkpoint, clock: &Clock::default(), limit: self.time };
        if plan.classroom().is_some() {
            let (plan, found) = coaching::find(&plan, steps)?;
            return outcome::answer(&plan, &found);
        }
        let mut found = confirmation::find(&plan, steps, &plan.unchanged(), true)?;
        found.measure_before(&plan, steps)?;
        outcome::answer(&plan, &found)
    }
}
