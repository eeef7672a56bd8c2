//! What is the smallest patch that meets my goals?
//!
//! | file | job |
//! | --- | --- |
//! | `objectives` | expectations into goals, and the guards |
//! | `measurement`, `evaluation` | a patch into battles, and those into readings |
//! | `search` | readings into a patch |
//! | `confirmation` | the search, and its confirmation on fresh battles |
//! | `outcome`, `patch_notes` | what the search comes to, and its patch notes |

mod confirmation;
mod evaluation;
mod measurement;
mod objectives;
mod outcome;
mod patch_notes;
mod search;

use evaluation::{PatchPlayer, StepNames};
use measurement::BattleCounts;
use objectives::Objective;
use search::{Parameter, Point};

use crate::batch::Simulator;
use crate::error::option;
use crate::goal::{Goal, LONGEST_STORY, Quantity};
use crate::model::Team;
use crate::setting::{Adjustables, Design, Path, Players};
use crate::store::{Answer, Checkpoint, Destination, Results, Stored};
use crate::study::DEFAULT_BATTLES;
use crate::study::answers::inquiry::{self, Question};
use crate::study::field::{Entry, Field, entry_setters};
use crate::table::{BalanceOptions, Command, GoalRow, PatchRow, frame};
use crate::value::Value;
use crate::verdicts::balance::{COPIES, NOTES, no_copies};
use crate::verdicts::{Findings, Verdict};
use crate::words::grouped;
use crate::{Error, Result};

/// Each is measured many times, and the linear program is dense.
const MOST_PARAMETERS: usize = 1000;
const MOST_HEROES: usize = 250;
/// More full readings than any search takes.
const MOST_READINGS: u64 = 100;
/// The fewest and the most battles of a story, which is slow to play. A goal in doubt gets four
/// times as many.
const STORY_BATTLES: [u64; 2] = [4000, LONGEST_STORY / 4];

/// The smallest patch that meets a design's expectations, confirmed on fresh battles. Gives the
/// tables `patch` and `goals`, and when saved, `patch.md` and patched copies of the design's files.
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
}

pub(crate) struct BalancePlan {
    design: Design,
    adjustables: Adjustables,
    /// One for each free adjustable.
    parameters: Vec<Parameter>,
    goals: Vec<Objective>,
    field: Option<Field>,
    counts: BattleCounts,
    step_names: StepNames,
}

impl Balance {
    /// With no `[[expect]]`, the goal is a score of 45% to 55%: for each hero of a roster, or else
    /// for team a. A sheet is a roster even if two of its rows are named as the teams.
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), options: BalanceOptions::default() }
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

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// As [`Self::play`], into a folder. An interrupted search goes on where it stopped.
    pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        inquiry::play_into(self, out, simulator)
    }

    fn entry(&self) -> Entry {
        let BalanceOptions { size, filter, except, against, also, .. } = self.options.clone();
        Entry { size, filter, except, against, also, ..Entry::default() }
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

    /// Enough that the margins take little of the narrowest goal.
    fn counts(&self, goals: &[Objective], field: Option<&Field>) -> Result<BattleCounts> {
        let narrowest = |chosen: &dyn Fn(&Objective) -> bool| {
            let rates = goals.iter().filter(|it| it.goal.quantity().is_share() && chosen(it));
            let widths = rates.filter_map(|it| Some(it.goal.max? - it.goal.min?));
            widths.filter(|&width| width > 0.0).fold(1.0, f64::min)
        };
        let battles = |of_field: bool, [usual, most]: [u64; 2], parts: f64, supers: usize| {
            // A standard error of a sixteenth of the width.
            let needed = parts * (8.0 / narrowest(&|it| it.is_of_battle() != of_field)).powi(2);
            let battles = self.options.battles.unwrap_or((needed as u64).clamp(usual, most));
            inquiry::check_work(battles, MOST_READINGS, supers).map(|()| battles)
        };
        let is_of_story = |objective: &Objective| objective.goal.quantity().is_of_story();
        // A standard error of a twelfth of the width.
        let story = ((6.0 / narrowest(&is_of_story)).powi(2) as u64)
            .clamp(STORY_BATTLES[0], STORY_BATTLES[1]);
        let story = goals.iter().any(is_of_story).then_some(story);
        let mut counts = BattleCounts { battle: None, story, field: None };
        if goals.iter().any(Objective::is_of_battle) {
            let supers = self.design.scenario()?.supers().len();
            let affordable = (8_000_000 / (supers * supers) as u64).clamp(50_000, 1_000_000);
            // More would allow margins so thin that `run` could fail the patch by luck.
            let usual = affordable.min(DEFAULT_BATTLES);
            counts.battle = Some(battles(false, [usual, 8 * affordable], 1.0, supers)?);
        }
        if let Some(field) = field {
            let parts = field.heroes().len() as u64 / field.size() as u64;
            let usual = (parts * if field.size() == 1 { 25_000 } else { 100_000 }).max(800_000);
            counts.field = Some((
                self.entry(),
                battles(true, [usual, 8 * usual], parts as f64 / 2.0, 2 * field.size())?,
            ));
        }
        Ok(counts)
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

    fn plan(&self, seed: u64) -> Result<BalancePlan> {
        let (design, entry) = (&self.design, self.entry());
        design.check_goals()?;
        let is_roster =
            !design.has_teams() || self.squad_size().is_some() || entry != Entry::default();
        let has_field = is_roster || Goal::on(Quantity::HeroScore, &design.goals()).is_some();
        let field = has_field.then(|| Field::new(design, &entry, seed)).transpose()?;
        field.iter().try_for_each(|field| field.check(design).map(drop))?;
        let cast = field.as_ref().map(|field| field.cast(design)).transpose()?;
        let step_names = StepNames::new(cast.as_ref());

        let teams = design.team_use(entry.against.is_some());
        let goals = objectives::goals(design, teams, field.as_ref(), is_roster);
        let counts = self.counts(&goals, field.as_ref())?;
        let fixed = Vec::from_iter(field.as_ref().and_then(Field::against));
        let teams = if counts.battle.is_some() { &Team::BOTH } else { &fixed[..] };
        let players = Players { heroes: field.as_ref().map_or(&[], Field::heroes), teams };
        design.check_still_chosen(design.named.0.iter().map(|(path, _)| path))?;
        let mut adjustables =
            design.adjustables(players, &self.options.adjust, &self.options.lock)?;
        if field.is_some() {
            design.keep_squads_legal(entry.rule(design)?.as_ref(), &mut adjustables);
        }
        check_counts(players.heroes.len(), adjustables.free.len())?;
        let parameters = adjustables
            .free
            .iter()
            .map(|it| Parameter::new(it.old, it.limits, it.start, it.step))
            .collect();

        Ok(BalancePlan {
            design: design.clone(),
            adjustables,
            parameters,
            goals,
            field,
            counts,
            step_names,
        })
    }

    fn file_names(&self, _: &BalancePlan) -> Vec<String> {
        let copies = self.design.copy_names().into_iter().map(|name| format!("{COPIES}/{name}"));
        copies.chain([NOTES.into()]).collect()
    }

    fn answer(
        &self,
        plan: BalancePlan,
        simulator: &Simulator,
        checkpoint: &Checkpoint,
    ) -> Result<Answer> {
        let confirmed = confirmation::find(PatchPlayer { plan: &plan, simulator, checkpoint })?;
        let copies = self.design.copies(&plan.changes(&confirmed.point));
        let balanced = outcome::of(&plan, &confirmed, &plan.patched(&confirmed.point)?);
        let entry_notes = plan.field.iter().flat_map(Field::entry_notes);
        let mut findings = Findings {
            verdict: balanced.verdict(),
            notes: entry_notes.chain(balanced.notes(&copies)).collect(),
            answered: confirmed.is_success(),
            battles: confirmed.battles,
            ..plan.findings(&confirmed.point)?
        };
        findings.notes.extend(plan.field.as_ref().and_then(Field::summons_note));
        findings.warnings.extend(no_copies(&copies));
        let patch = plan.patch(&confirmed.point);
        let shown = confirmed
            .goal_changes
            .iter()
            .filter(|it| !it.objective.is_guard || !it.after.is_surely_met());
        let goals: Vec<_> = shown.map(|it| GoalRow::new(it.before, &it.after)).collect();

        let mut files = vec![(
            NOTES.to_owned(),
            patch_notes::markdown(&findings, &patch, &goals, &copies).into_bytes(),
        )];
        files.extend(
            copies.files.into_iter().map(|(name, bytes)| (format!("{COPIES}/{name}"), bytes)),
        );
        Ok(Answer { tables: vec![frame(patch), frame(goals)], findings, files })
    }
}

impl BalancePlan {
    /// The places of the parameters that `point` moves, and their values.
    fn moved<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = (usize, f64)> {
        let moved = (0..point.len()).filter(|&parameter| point[parameter] != 0);
        moved.map(|parameter| (parameter, self.parameters[parameter].value(point[parameter])))
    }

    fn changes(&self, point: &Point) -> Vec<(Path, Value)> {
        let change = |(parameter, value): (usize, f64)| {
            (self.adjustables.free[parameter].path.clone(), Value::number(value))
        };
        self.moved(point).map(change).collect()
    }

    fn patched(&self, point: &Point) -> Result<Design> {
        let changes = self.changes(point);
        let with = |design: Design, (path, value): &(Path, Value)| design.with(path, value);
        let design = changes.iter().try_fold(self.design.clone(), with)?;
        design.check_still_chosen(changes.iter().map(|(path, _)| path)).map(|()| design)
    }

    /// About the patched design, with no answer yet.
    fn findings(&self, point: &Point) -> Result<Findings> {
        let design = self.patched(point)?;
        let mut findings = match self.counts.battle {
            Some(_) => inquiry::findings(&design, &design.scenario()?, 0, Verdict::default()),
            None => Findings {
                title: design.name().into(),
                warnings: design.reading_warnings(),
                ..Findings::default()
            },
        };
        findings.warnings.extend_from_slice(&self.adjustables.warnings);
        Ok(findings)
    }

    fn patch(&self, point: &Point) -> Vec<PatchRow> {
        let row = |(parameter, new): (usize, f64)| {
            let adjustable = &self.adjustables.free[parameter];
            PatchRow { path: adjustable.path.to_string(), old: adjustable.old, new }
        };
        self.moved(point).map(row).collect()
    }
}

fn check_counts(heroes: usize, parameters: usize) -> Result<()> {
    let (adjust, lock) = (option("adjust"), option("lock"));
    let problem = if heroes > MOST_HEROES {
        let (heroes, filter) = (grouped(heroes as u64), option("where"));
        format!(
            "{heroes} heroes would enter, and balance takes {MOST_HEROES}; choose among them with {filter}"
        )
    } else if parameters > MOST_PARAMETERS {
        let [parameters, most] = [parameters, MOST_PARAMETERS].map(|count| grouped(count as u64));
        format!(
            "{parameters} numbers could change, and balance takes {most}; choose among them with {adjust} or {lock}"
        )
    } else if parameters == 0 {
        format!("no number may change; name some with {adjust}, or loosen {lock}")
    } else {
        return Ok(());
    };
    Err(Error::input(problem))
}
