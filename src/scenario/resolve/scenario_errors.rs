//! Why values that are each valid give no scenario together, in words.

use std::sync::Arc;

use crate::diagnostic::{Problem, Span};
use crate::formula::{Formula, Mistake};
use crate::goal::Goal;
use crate::model::{self, Flaw, Team, limits};
use crate::scenario::file::File;
use crate::scenario::keys::record::Record;
use crate::value::kind::PERMANENT;
use crate::value::name::{NONE, Section};
use crate::value::{Value, formulas};
use crate::words::{all_of, quoted};

/// Why a file gives no scenario.
pub(crate) enum Fault {
    /// With how many supers each member of the file stands for.
    Flaw(Flaw, [Vec<usize>; 2]),
    SameId {
        team: Team,
        position: usize,
        id: String,
    },
    Worded(Problem),
}

impl Fault {
    /// The member of the file that starts with no health, if that is the fault.
    pub fn healthless(&self) -> Option<(Team, usize)> {
        let Self::Flaw(Flaw::NoEndurance { team, position }, counts) = self else { return None };
        Some((*team, member_at(&counts[*team as usize], *position)))
    }

    pub fn of(mistake: Mistake, member: &str) -> Self {
        let fault = model::Fault { mistake, power: None, member: Some(member.to_owned()) };
        Self::Flaw(Flaw::Formula(fault.into()), Default::default())
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::Worded(problem)
    }
}

pub(crate) fn team_size_problem(team: Team, size: usize) -> Problem {
    let fault = if size == 0 { "is empty".to_owned() } else { format!("has {size} members") };
    Problem::new(format!("team {} {fault}", team.key()))
        .help(format!("a team has 1 to {} members", limits::TEAM_SIZE))
}

/// Refuses a setting that feeds a formula which is gone, and names its key.
pub(crate) fn check_rules(file: &File) -> Result<(), (&str, Problem)> {
    let Some((field, _)) = file.rules.iter().find(|(field, _)| !file.has_use_for(field)) else {
        return Ok(());
    };
    let (key, formula) = (field.key.as_str(), field.feeds);
    let cause = match file.rules.get(formula) {
        Some(_) => format!("which `rules.{formula}` replaces"),
        None => "and a game with its own `health` has none".to_owned(),
    };
    let problem = Problem::new(format!("`{key}` feeds the built-in `{formula}`, {cause}"));
    Err((key, problem.help(format!("remove it, and say what you mean in the formula `{formula}`"))))
}

/// Refuses keys of a power that contradict each other.
pub(crate) fn check_power(name: &str, power: &Record) -> Result<(), Problem> {
    let refuse = |fault: &str, help: &str| {
        Err(Problem::new(format!("power {} {fault}", quoted(name))).help(help))
    };
    let says = |key, word| power.get(key).and_then(Value::as_text) == Some(word);
    let is = |key, flag| power.get(key) == Some(&Value::Bool(flag));
    if is("stacks", false) && says("duration", PERMANENT) {
        let help = "a permanent effect applies each time it lands: let it stack, or give it a duration in rounds";
        return refuse("is permanent, so it cannot have `stacks = false`", help);
    }
    let own = || power.iter().map(|(field, _)| field).filter(|field| !field.basic);
    if own().next().is_none() {
        return Ok(());
    }
    let has = |key| power.get(key).is_some() && !says(key, NONE);
    let is_unclear = own().any(|it| it.key.starts_with("change.") || it.key.starts_with("effect."));
    let of_many = [
        ("type = \"multiple\"", says("type", "multiple")),
        ("affects = \"allies\"", says("affects", "allies")),
        ("spread", is("spread", true)),
        ("target", has("target")),
    ];
    if has("damage") && !says("affects", "enemies") {
        let help = "give it `affects = \"enemies\"`, or heal with `change`";
        refuse("has `damage`, but is not aimed at enemies", help)
    } else if is_unclear && !has("damage") && power.implied("affects").is_some() {
        let help = "write affects = \"enemies\", \"allies\" or \"self\": a change, or an effect on a declared attribute, may help or harm";
        refuse("must say whom it `affects`", help)
    } else if let Some((key, _)) = of_many.iter().find(|(_, has)| *has && is("reaction", true)) {
        let help = "a reaction's one target is the attacker, or its user with affects = \"self\"";
        refuse(&format!("is a reaction, so it cannot have `{key}`"), help)
    } else if has("radius") && !says("type", "multiple") {
        refuse("has a `radius`, but only one target", "give it type = \"multiple\"")
    } else if has("effect_when") && !power.iter().any(|(it, _)| it.key.starts_with("effect.")) {
        let help =
            "give it one; to make a `change` depend on something, write `condition ? amount : 0`";
        refuse("has `effect_when`, but no `effect`", help)
    } else {
        Ok(())
    }
}

/// Where things are written, for messages that come after the reading.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    pub members: [Vec<Span>; 2],
    /// Shared, as a tournament copies this for each matchup.
    pub formulas: Arc<Vec<(Formula, Span)>>,
    pub goals: Arc<Vec<(Goal, Span)>>,
}

impl Places {
    /// Notes where a value is written, if it holds a formula.
    pub fn note(&mut self, value: &Value, span: &Span) {
        if let Some(formula) = value.formula() {
            Arc::make_mut(&mut self.formulas).push((formula.clone(), span.clone()));
        }
    }

    pub fn of(&self, formula: &Formula) -> Option<&Span> {
        self.formulas.iter().find(|(known, _)| known.is(formula)).map(|(_, span)| span)
    }

    pub fn explain(&self, file: &File, fault: Fault) -> Problem {
        let (flaw, counts) = match fault {
            Fault::Flaw(flaw, counts) => (flaw, counts),
            Fault::Worded(problem) => return problem,
            Fault::SameId { team, position, id } => {
                let fault = format!("would give a second member the id {}", quoted(&id));
                return self.blame(file, team, position, &fault).help("give it another `id`");
            }
        };
        let blame = |team: Team, position, fault: &str| {
            self.blame(file, team, member_at(&counts[team as usize], position), fault)
        };
        let game = &file.glossary.game;
        let health = &game.attributes()[game.health()].name;
        match flaw {
            Flaw::TeamSize { .. } if file.teams.is_none() => Problem::new("the scenario has no teams")
                .help("add a [teams] table, with a = [\"HERO\"] and b = [\"HERO\"]; only `tournament` needs none"),
            Flaw::TeamSize { team, size } => team_size_problem(team, size),
            Flaw::NoEndurance { team, position } => blame(team, position, &format!("starts with no {health}"))
                .help(format!("its own {health} plus its equipment's must be at least 1")),
            Flaw::TooManyPowers { team, position, count } => blame(team, position, &format!("has {count} powers"))
                .help(format!("a member can have {}, its equipment's included", limits::POWERS_A_SUPER)),
            Flaw::TooManyDifferentPowers { count } => Problem::new(format!("the battle has {count} different powers"))
                .help(format!("it can have {}; a power changed for one member counts as another", limits::POWERS_A_BATTLE)),
            Flaw::PermanentWithoutStacking { .. } => unreachable!("`check_power` has seen every power"),
            Flaw::Formula(fault) => self.explain_formula(&fault),
        }
    }

    /// The mistake underlined inside its formula, and whom it was met with.
    pub fn explain_formula(&self, fault: &model::Fault) -> Problem {
        let model::Fault { mistake, power, member } = fault;
        let Some(formula) = &mistake.formula else { return Problem::new(&mistake.title) };
        let power = power.iter().map(|name| format!("in power {}", quoted(name)));
        let whom: Vec<_> =
            power.chain(member.iter().map(|id| format!("for {}", quoted(id)))).collect();
        let span = self.of(formula).cloned().unwrap_or_else(|| Span::formula(formula.text()));
        formulas::problem(mistake, formula.text()).marking(&span, whom.join(", "))
    }

    pub fn explain_idle(
        &self,
        file: &File,
        (team, position, power): &(Team, usize, String),
    ) -> Problem {
        let powers = file.used_by(&file.team(*team)[*position], Section::Powers);
        let help = match all_of(powers) {
            none if none.is_empty() => "it has no powers".to_owned(),
            powers => format!("it has {powers}"),
        };
        self.blame(file, *team, *position, &format!("has no power {} to change", quoted(power)))
            .help(help)
    }

    fn blame(&self, file: &File, team: Team, position: usize, fault: &str) -> Problem {
        let id = quoted(&file.team(team)[position].id);
        let problem = Problem::new(format!("{id} of team {} {fault}", team.key()));
        self.members[team as usize].get(position).into_iter().fold(problem, Problem::at)
    }
}

/// Which member of a file stands for the super at `position` of its team.
pub(crate) fn member_at(counts: &[usize], position: usize) -> usize {
    let mut passed = 0;
    counts
        .iter()
        .take_while(|&count| {
            passed += count;
            passed <= position
        })
        .count()
}
