//! What a player could look at before a choice, as formulas that a `priority` may hold. They follow
//! from what the game's rules read and change, and never from what anything is called.

use std::collections::{BTreeSet, HashSet};

use super::own::{Order, Side};
use super::program::{Among, Compiled, Expression, Input, Need, Occasion, Operation, Party, Trait};
use super::scope::{Binding, Stage};
use super::{Scenario, Team};
use crate::formula::{Formula, Op, Step, Type};

/// Each costs time at every turn, and the more telling ones come first.
const MOST_GENERAL: usize = 96;
const MOST_AIMED: usize = 48;
const MOST_LABELS: usize = 18;
const LONGEST_CYCLE: f64 = 6.0;
const LONGEST_TEXT: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// Those that are the same for every target. The first is the constant 1.
    pub general: Vec<Expression>,
    /// Those that read the target.
    pub aimed: Vec<Expression>,
}

impl Features {
    /// For a team of `program`, whose names are those of `scenario`.
    pub fn of(program: &Compiled, team: Team, scenario: &Scenario) -> Self {
        let mut survey = Survey { program, team, scenario, texts: vec!["1".into()] };
        survey.health();
        survey.battle();
        survey.statuses();
        survey.attributes();
        survey.conditions();

        let (mut general, mut aimed, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for text in survey.texts.iter().filter(|&it| it.len() <= LONGEST_TEXT && seen.insert(it)) {
            // Whatever a priority may not read is no feature.
            let mut binding = Binding::new(&scenario.rules().own, None);
            let bound = Formula::parse(text)
                .and_then(|formula| binding.bind("priority", Stage::Aiming, None, &formula));
            match bound {
                Ok(it) if !matches!(it.gives(), Type::Number | Type::Truth) => {}
                Ok(it) if it.inputs().any(reads_the_target) => aimed.push(it),
                Ok(it) if it.constant().is_none() || general.is_empty() => general.push(it),
                _ => {}
            }
        }
        general.truncate(MOST_GENERAL);
        aimed.truncate(MOST_AIMED);
        Self { general, aimed }
    }

    pub fn all(&self) -> impl Iterator<Item = &Expression> {
        self.general.iter().chain(&self.aimed)
    }
}

fn reads_the_target(input: Input) -> bool {
    use Input::{Current, Distance, Of, Start};
    matches!(input, Current(Party::B, _) | Start(Party::B, _) | Of(Party::B, _) | Distance)
}

struct Survey<'a> {
    program: &'a Compiled,
    team: Team,
    scenario: &'a Scenario,
    texts: Vec<String>,
}

impl Survey<'_> {
    fn add(&mut self, is_telling: bool, text: impl Into<String>) {
        self.texts.extend(is_telling.then(|| text.into()));
    }

    fn health(&mut self) {
        let hp = self.scenario.health();
        for who in ["a", "b"] {
            let share = format!("{who}.{hp} / {who}.start.{hp}");
            // A divisor that can be 0 would bring a warning wherever the style is played.
            let frailty = format!("1 / max(1, {who}.{hp})");
            self.texts.extend([format!("{who}.{hp}"), share.clone(), frailty]);
            self.texts.extend([0.25, 0.5].map(|low| format!("{share} < {low}")));
        }
        self.texts.extend([format!("b.start.{hp}"), format!("sum(enemies, each.{hp})")]);
        let [have_allies, have_enemies] =
            [self.team, self.team.other()].map(|it| self.are_many(it));
        self.add(have_allies, format!("sum(allies, each.{hp})"));
        self.add(have_allies, format!("least(allies, each.{hp} / each.start.{hp})"));
        self.add(have_enemies, format!("least(enemies, each.{hp})"));
        self.add(have_enemies, format!("greatest(enemies, each.{hp})"));
    }

    fn battle(&mut self) {
        let seats = self.program.seats();
        self.texts.extend(["round", "allies", "enemies", "fight"].map(String::from));
        self.add(seats.fight_count() > 2, format!("fight == {}", seats.fight_count()));
        self.add(self.program.laws().actions.is_some(), "action");
        self.add(self.program.laws().order == Order::Clock, "b.meter");
        self.add(!seats.are_flat(), "distance");
        self.add(self.are_many(self.team), "b == a");
        self.texts.push("b.start.slot".into());
        let has_rows = self.reads(|it| matches!(it, Input::Of(_, Trait::Slot)));
        self.add(has_rows, "a.slot");
        self.add(has_rows, "b.slot");
    }

    fn statuses(&mut self) {
        let mut can_have = vec![[false; 2]; self.program.laws().statuses.len()];
        for member in self.program.cast() {
            for rule in member.rules() {
                for operation in rule.operations() {
                    let Operation::Give { side, status, .. } = *operation else { continue };
                    match (side, rule.selection.among) {
                        (Side::A, _) => can_have[status][member.team as usize] = true,
                        (_, Among::It | Among::Other) => can_have[status] = [true; 2],
                        (_, among) => can_have[status][among.team(member.team) as usize] = true,
                    }
                }
            }
        }
        for (name, can_have) in self.scenario.game().statuses().iter().zip(can_have) {
            let [ours, theirs] = [self.team, self.team.other()].map(|it| can_have[it as usize]);
            self.number(name, [ours, ours, theirs, ours || theirs]);
        }
    }

    fn attributes(&mut self) {
        let (game, is_touched) = (self.scenario.game(), self.program.touched());
        for (at, declared) in game.attributes().iter().enumerate() {
            let is_it =
                |it| matches!(it, Input::Current(_, read) | Input::Start(_, read) if read == at);
            let is_a_cost =
                |need: &Need| matches!(*need, Need::Score { attribute, .. } if attribute == at);
            let mut rules = self.program.cast().iter().flat_map(|member| member.rules());
            let matters = self.reads(is_it) || rules.any(|rule| rule.needs.iter().any(is_a_cost));
            if at == game.health() || !matters {
                continue;
            }
            let [ours, theirs] = [self.team, self.team.other()].map(|team| {
                let members = self.program.cast().iter().filter(|member| member.team == team);
                BTreeSet::from_iter(members.map(|member| member.start[at]))
            });
            let name = &declared.name;
            if !declared.labels.is_empty() {
                for &label in ours.union(&theirs).take(MOST_LABELS) {
                    self.texts.push(format!("b.{name} == '{}'", game.labels()[label as usize]));
                }
                continue;
            }
            // A pool that starts empty stays so.
            let moves = |starts: &BTreeSet<i32>| {
                is_touched[at]
                    && !(declared.is_pool && declared.min >= 0.0 && starts.last() == Some(&0))
            };
            let [we_vary, they_vary] = [&ours, &theirs].map(|it| moves(it) || it.len() > 1);
            let is_own = !declared.is_team;
            let targets_vary = is_own && (we_vary || they_vary);
            self.number(name, [we_vary, is_own && moves(&ours), they_vary, targets_vary]);
        }
    }

    /// Of the one who acts, its team, its enemies and its target, where each can vary.
    fn number(&mut self, name: &str, [own, allies, enemies, target]: [bool; 4]) {
        self.add(own, format!("a.{name}"));
        self.add(allies && self.are_many(self.team), format!("sum(allies, each.{name})"));
        self.add(enemies, format!("sum(enemies, each.{name})"));
        self.add(target, format!("b.{name}"));
    }

    /// What the team's own blows test or look up, and where the round is in any cycle.
    fn conditions(&mut self) {
        let members = self.program.cast().iter().filter(|member| member.team == self.team);
        let rules = members.flat_map(|member| member.rules()).filter(|it| it.on == Occasion::Turn);
        for formula in rules.flat_map(|rule| rule.operations().filter_map(Operation::expression)) {
            self.texts.extend(formula.formula().tests_and_lookups().map(String::from));
        }
        for steps in self.program.expressions().map(Expression::steps) {
            for step in steps {
                if let Step::Apply(Op::Remainder, [x, y, _]) = *step
                    && let (Step::Input(Input::Round), &Step::Constant(cycle)) =
                        (&steps[x], &steps[y])
                    && cycle <= LONGEST_CYCLE
                {
                    let places = 0..cycle as u32;
                    self.texts.extend(places.map(|place| format!("round % {cycle} == {place}")));
                }
            }
        }
    }

    fn are_many(&self, team: Team) -> bool {
        self.program.seats_of(team).len() + self.program.seats().spare(team).len() > 1
    }

    fn reads(&self, is_it: impl Fn(Input) -> bool) -> bool {
        self.program.expressions().flat_map(Expression::inputs).any(is_it)
    }
}
