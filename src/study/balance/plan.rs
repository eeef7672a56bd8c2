//! A question made ready: the cases that its goals are measured in, and the numbers that may change.

use super::Balance;
use super::counts::BattleCounts;
use super::objectives::{self, Objective};
use super::search::{Parameter, Point, Probing};
use crate::diagnostic::Problems;
use crate::error::option;
use crate::goal::{Quantity, Scope, Subject, TeamUse};
use crate::model::Team;
use crate::setting::path::Owner;
use crate::setting::{Adjustable, Adjustables, Case, Design, Path, Players};
use crate::stats::sorted_set;
use crate::study::field::{Entry, Field};
use crate::value::Value;
use crate::value::name::Section;
use crate::words::{grouped, listing};
use crate::{Error, Result};

/// Each is measured many times, and the linear program is dense.
const MOST_PARAMETERS: usize = 1000;
const MOST_HEROES: usize = 250;
/// From this many heroes on, one's numbers move another's score too little to matter.
const CROWD: usize = 32;
/// In squads of this many, a hero is in so many battles, and decides so few, that numbers are best
/// tried together.
const LARGE_SQUAD: usize = 3;

#[derive(Clone)]
pub(crate) struct BalancePlan {
    pub(super) design: Design,
    pub(super) cases: Vec<CasePlan>,
    /// Those of all the fields, in alphabetical order.
    pub(super) heroes: Vec<String>,
    pub(super) goals: Vec<Objective>,
    /// What must be fair though no `[[expect]]` says so.
    pub(super) unwritten: Option<Quantity>,
    pub(super) adjustables: Adjustables,
    /// One for each free adjustable.
    pub(super) parameters: Vec<Parameter>,
}

/// The file as it is, or under the values of some goals' `given`.
#[derive(Clone)]
pub struct CasePlan {
    /// Those values as text. Empty for the file as it is.
    pub label: String,
    /// The paths that they set, which a patch leaves alone here.
    pub given: Vec<Path>,
    pub design: Design,
    pub entry: Entry,
    pub field: Option<Field>,
    pub counts: BattleCounts,
    /// Tells its steps in a checkpoint from all others.
    pub mark: String,
}

impl CasePlan {
    /// `wants_field` if squads play even though no goal is about them.
    fn new(case: &Case, entry: &Entry, wants_field: bool, seed: u64) -> Result<Self> {
        let Case { label, settings, design } = case.clone();
        let teams = design.team_use(entry.against.is_some());
        let mut scopes = design.expectations().iter().map(|it| it.goal.scope(teams));
        let has_field = wants_field || scopes.any(|scope| scope != Some(Scope::Battle));
        let field = has_field.then(|| Field::new(&design, entry, seed)).transpose()?;
        field.as_ref().map_or_else(|| design.scenario(), |field| field.check(&design))?;
        let given = settings.into_iter().map(|(path, _)| path).collect();
        let (entry, counts) = (entry.clone(), BattleCounts::default());
        Ok(Self { mark: label.clone(), label, given, design, entry, field, counts })
    }

    fn count_battles(&mut self, goals: &[Objective], battles: Option<u64>) -> Result<()> {
        let cast = self.field.as_ref().map(|field| field.cast(&self.design)).transpose()?;
        let field = self.field.as_ref().zip(cast.as_ref());
        self.counts = BattleCounts::new(&self.design, goals, field, battles)?;
        self.mark = cast.map_or(self.mark.clone(), |cast| cast.step_name(&self.mark));
        Ok(())
    }

    pub fn heroes(&self) -> &[String] {
        self.field.as_ref().map_or(&[], Field::heroes)
    }
}

impl BalancePlan {
    pub(super) fn new(balance: &Balance, seed: u64) -> Result<Self> {
        let (design, entry, options) = (&balance.design, balance.entry(), &balance.options);
        design.check_goals()?;
        let is_roster =
            !design.has_teams() || balance.squad_size().is_some() || entry != Entry::default();
        let teams = design.team_use(entry.against.is_some());
        let written = || design.expectations().iter().map(|it| it.goal);
        // An even score against the fixed team would pull against a goal that says who should win.
        let is_decided =
            teams == TeamUse::OneFixed && written().any(|goal| goal.quantity().tells_who_wins());
        let is_of_battle = written().all(|goal| goal.scope(teams) == Some(Scope::Battle));
        let needs_fair = written().count() == 0 || (is_roster && !is_decided && is_of_battle);

        let mut cases = design.cases()?;
        if needs_fair && cases.first().is_none_or(|case| !case.label.is_empty()) {
            let mut design = design.clone();
            design.file.expect.clear();
            cases.insert(0, Case { label: String::new(), settings: Vec::new(), design });
        }
        design.check_style_is_played(&cases)?;
        let against = entry.fixed_team(design)?;
        cases.iter().try_for_each(|case| case.check_given_is_played(against))?;
        let (mut planned, mut goals) = (Vec::new(), Vec::new());
        for (place, case) in cases.into_iter().enumerate() {
            let is_plain = case.label.is_empty();
            let planning = CasePlan::new(&case, &entry, is_plain && is_roster, seed);
            let mut case = planning.map_err(|error| case.blame(error))?;
            let mut own = objectives::written(place, &case.design, teams, case.field.as_ref())?;
            if needs_fair && is_plain {
                own.extend(objectives::fair(place, case.field.as_ref()));
            }
            let mut problems = Problems::default();
            case.design.goals_for_nobody(case.heroes()).into_iter().for_each(|it| problems.add(it));
            problems.finish()?;
            case.count_battles(&own, options.battles)?;
            planned.push(case);
            goals.extend(own);
        }

        let heroes = sorted_set(planned.iter().flat_map(CasePlan::heroes).cloned());
        let adjustables = adjustables(balance, &planned, &heroes)?;
        check_counts(heroes.len(), adjustables.free.len())?;
        let parameters = adjustables.free.iter().map(|it| parameter(it, &heroes)).collect();
        let fair = if planned[0].field.is_some() { Quantity::HeroScore } else { Quantity::ScoreA };
        let unwritten = needs_fair.then_some(fair);
        Ok(Self {
            design: design.clone(),
            cases: planned,
            heroes,
            goals,
            unwritten,
            adjustables,
            parameters,
        })
    }

    pub(super) fn unchanged(&self) -> Point {
        vec![0; self.parameters.len()]
    }

    pub(super) fn field(&self) -> Option<&Field> {
        self.cases.iter().find_map(|case| case.field.as_ref())
    }

    pub(super) fn probing(&self) -> Probing {
        let is_of_heroes = self.goals.iter().all(|it| matches!(it.subject, Subject::Hero(_)));
        let has_battle = self.goals.iter().any(Objective::is_of_battle);
        match self.field() {
            Some(_) if is_of_heroes && self.heroes.len() >= CROWD => Probing::InCrowds,
            Some(field) if field.size() >= LARGE_SQUAD && !has_battle => Probing::Together,
            _ => Probing::Alone,
        }
    }

    /// The share of the battles that a usual parameter bears on.
    pub(super) fn reach(&self) -> f64 {
        let Some(field) = self.field() else { return 1.0 };
        let absent = 1.0 - field.size() as f64 / field.heroes().len() as f64;
        let of_hero = 1.0 - if field.against().is_some() { absent } else { absent * absent };
        let each = self.parameters.iter().map(|it| it.hero.map_or(1.0, |_| of_hero));
        each.sum::<f64>() / self.parameters.len() as f64
    }

    /// The places of the parameters that `point` moves, and their values.
    pub(super) fn moved(&self, point: &Point) -> Vec<(usize, f64)> {
        let moved = (0..point.len()).filter(|&parameter| point[parameter] != 0);
        moved
            .map(|parameter| (parameter, self.parameters[parameter].value(point[parameter])))
            .collect()
    }

    pub(super) fn changes(&self, point: &Point) -> Vec<(Path, Value)> {
        let change = |(parameter, value): (usize, f64)| {
            (self.adjustables.free[parameter].path.clone(), Value::number(value))
        };
        self.moved(point).into_iter().map(change).collect()
    }

    pub(super) fn patched(&self, case: &CasePlan, point: &Point) -> Result<Design> {
        let mut changes = self.changes(point);
        changes.retain(|(path, _)| !case.given.contains(path));
        case.design.with_changes(&changes)
    }
}

fn adjustables(balance: &Balance, cases: &[CasePlan], heroes: &[String]) -> Result<Adjustables> {
    let (design, options) = (&balance.design, &balance.options);
    let fields = || cases.iter().filter_map(|case| case.field.as_ref());
    let fixed = Vec::from_iter(fields().find_map(Field::against));
    let has_battle = cases.iter().any(|case| case.counts.battle.is_some());
    let teams = if has_battle { &Team::BOTH } else { &fixed[..] };
    design.check_still_chosen(design.named.0.iter().map(|(path, _)| path))?;
    let mut found =
        design.adjustables(Players { heroes, teams }, &options.adjust, &options.lock)?;
    if fields().next().is_some() {
        design.keep_squads_legal(balance.entry().rule(design)?.as_ref(), &mut found);
    }
    let mut leave = |is_left: &dyn Fn(&Path) -> bool, why: &str| {
        found.fixed.retain(|path| !is_left(path));
        let left = found.free.extract_if(.., |it| is_left(&it.path));
        let left = listing(left.map(|it| it.path.to_string()), 3);
        found
            .warnings
            .extend((!left.is_empty()).then(|| format!("the patch leaves {left} alone, {why}")));
    };
    let is_given = |path: &Path| cases.iter().all(|case| case.given.contains(path));
    leave(&is_given, "as the `given` of every goal takes its place");
    let filters =
        || design.expectations().iter().filter_map(|it| Some(&it.filter.as_ref()?.formula));
    let chooses = |path: &Path| design.reads_setting(filters(), path);
    leave(&chooses, "so that the `where` of each goal chooses the same heroes");
    Ok(found)
}

fn parameter(it: &Adjustable, heroes: &[String]) -> Parameter {
    let mut parameter = Parameter::new(it.old, it.limits, it.start, it.step);
    parameter.grains = it.grains;
    if let Owner::Definition(Section::Heroes, hero) = &it.path.owner {
        parameter.hero = heroes.binary_search(hero).ok();
    }
    // Half of a coordinate means nothing.
    if it.has_range || it.path.key().starts_with("at.") { parameter } else { parameter.reluctant() }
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
