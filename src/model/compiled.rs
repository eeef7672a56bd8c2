//! A scenario as the engines read it: no names, and all that a battle depends on. Two that are
//! equal play alike on any dice.

use std::ops::Range;
use std::sync::Arc;

use super::effect::{Attribute, Effect, Scores};
use super::game::in_steps;
use super::limits::{MAX_AMOUNT, MAX_SCORE};
use super::location::Location;
use super::own::{Deaths, Side, Target};
use super::power::{Affects, Duration, PowerId, PowerType};
use super::rules::Rules;
use super::team::Team;
use crate::formula::Aside;

pub type Program = crate::formula::Program<Input>;

/// What a formula can read in a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// By the attribute's number.
    Current(Side, usize),
    Start(Side, usize),
    /// A name under `let` or `once`, by its [`Local::slot`].
    Local(usize),
    Round,
    Distance,
    Allies,
    Enemies,
    Strike,
    Damage,
    StruckNumber,
    StruckHit,
    StruckDamage,
}

/// A step of the rules that the built-in game has a formula for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rule {
    #[default]
    BuiltIn,
    /// No initiative, no limit on a move, no roll to hit, or no damage.
    Absent,
    Own(Program),
}

impl Rule {
    pub fn program(&self) -> Option<&Program> {
        if let Self::Own(program) = self { Some(program) } else { None }
    }
}

/// An attribute's limits, in steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub min: i32,
    pub max: i32,
    /// How many steps make 1.
    pub unit: f64,
    pub is_pool: bool,
    /// Base health has no floor.
    pub is_health: bool,
    /// For health under `lethal_drain = false`.
    pub is_spared: bool,
}

impl Scale {
    /// A base score that began at `start`, after `by` is added to it.
    #[inline(always)]
    pub fn shifted(self, base: i64, start: i32, by: i64) -> i64 {
        let floor = if self.is_health { i64::MIN } else { self.min.into() };
        (base + by).max(floor).min(if self.is_pool { start } else { self.max }.into())
    }

    #[inline(always)]
    pub fn current(self, base: i64, timed: i64) -> i32 {
        let floor = self.min + i32::from(self.is_spared & (base > 0));
        (base + timed).max(floor.into()).min(self.max.into()) as i32
    }

    /// A formula's result as a change, in steps.
    #[inline(always)]
    pub fn change(self, value: f64) -> f64 {
        in_steps(value.clamp(-MAX_AMOUNT, MAX_AMOUNT), self.unit)
    }
}

/// An amount to add to a base score.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub side: Side,
    pub attribute: usize,
    pub amount: Program,
}

/// A name under `let` or `once`.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    pub slot: usize,
    pub value: Program,
}

/// What own rules can replace outside powers.
#[derive(Clone, Debug, PartialEq)]
pub struct Laws {
    pub scales: Vec<Scale>,
    pub health: usize,
    pub initiative: Rule,
    pub reroll_initiative: bool,
    pub can_act: Option<Program>,
    pub upkeep: Vec<Change>,
    pub deaths: Deaths,
    pub pace: Rule,
}

impl Laws {
    fn built_in(rules: &Rules) -> Self {
        let health = Attribute::Endurance;
        let scale = |one| {
            let is_health = one == health;
            let is_spared = is_health && !rules.lethal_drain;
            Scale { min: 0, max: MAX_SCORE, unit: 1.0, is_pool: is_health, is_health, is_spared }
        };
        Self {
            scales: Attribute::ALL.map(scale).into(),
            health: health as usize,
            initiative: Rule::BuiltIn,
            reroll_initiative: true,
            can_act: None,
            upkeep: Vec::new(),
            deaths: Deaths::AtOnce,
            pace: Rule::BuiltIn,
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let single = [self.initiative.program(), self.can_act.as_ref(), self.pace.program()];
        single.into_iter().flatten().chain(self.upkeep.iter().map(|change| &change.amount))
    }
}

/// A power, with all that it takes from the rules and its user.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub id: Aside<PowerId>,
    pub effect: Effect,
    pub duration: Duration,
    pub kind: PowerType,
    pub range: f32,
    pub affects: Affects,
    /// `None` if it stacks. Powers of one family only restart each other.
    pub family: Option<usize>,
    pub own: Extras,
}

/// What own rules add to an [`Action`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// Attributes and steps, here and in `cost`.
    pub effect: Vec<(usize, i32)>,
    /// `None` is the nearest.
    pub target: Option<Target<Program>>,
    pub when: Option<Program>,
    pub priority: i32,
    pub weight: Option<Program>,
    pub cooldown: u32,
    pub uses: Option<u32>,
    pub cost: Vec<(usize, i32)>,
    /// Each after those that it reads, here and in `lets`.
    pub once: Vec<Local>,
    pub strikes: Option<Program>,
    pub spread: bool,
    pub radius: Option<f32>,
    pub lets: Vec<Local>,
    pub hit: Rule,
    pub damage: Rule,
    pub changes: Vec<Change>,
    pub effect_when: Option<Program>,
    pub is_reaction: bool,
}

impl Action {
    pub fn is_attack(&self) -> bool {
        self.affects == Affects::Enemies
    }

    /// Whether it reaches past its main target.
    pub fn has_area(&self) -> bool {
        self.kind == PowerType::Multiple && self.affects != Affects::Caster && !self.own.is_reaction
    }

    /// Each attribute that its effect modifies, and by how many steps.
    pub fn parts(&self) -> impl Iterator<Item = (usize, i32)> {
        let four = self.effect.0.into_iter().enumerate().filter(|&(_, part)| part != 0);
        four.chain(self.own.effect.iter().copied())
    }

    pub fn has_effect(&self) -> bool {
        !self.effect.is_none() || !self.own.effect.is_empty()
    }

    /// `once` first, so that each comes after those that it reads.
    pub fn locals(&self) -> impl Iterator<Item = &Local> {
        self.own.once.iter().chain(&self.own.lets)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let own = &self.own;
        let single = [&own.when, &own.weight, &own.strikes, &own.effect_when].map(Option::as_ref);
        let more = [
            own.target.as_ref().and_then(Target::formula),
            own.hit.program(),
            own.damage.program(),
        ];
        (self.locals().map(|local| &local.value))
            .chain(single.into_iter().chain(more).flatten())
            .chain(own.changes.iter().map(|change| &change.amount))
    }

    fn is_built_in(&self) -> bool {
        let rule = if self.is_attack() { Rule::BuiltIn } else { Rule::Absent };
        self.own == Extras { hit: rule.clone(), damage: rule, ..Extras::default() }
    }
}

/// One entry in a member's list of powers.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub action: Arc<Action>,
    /// For a power with a cooldown or few uses, where the list first has it.
    pub clock: Option<usize>,
}

impl Choice {
    pub fn power(&self) -> PowerId {
        self.action.id.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// In a game without space, everyone stands in one place.
    pub location: Location,
    /// In steps, equipment included.
    pub start: Vec<i32>,
    /// Repeats included. Never empty.
    pub choices: Vec<Choice>,
}

impl Member {
    /// The four, in a game that has them.
    pub fn starting_scores(&self) -> Scores {
        Scores::first_of(&self.start)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// Its `own` is left at the default: `laws` and the actions have all of that.
    pub(super) rules: Rules,
    pub(super) laws: Laws,
    pub(super) supers: Vec<Member>,
    pub(super) size_of_a: usize,
    pub(super) powers: Aside<Vec<Arc<Action>>>,
}

impl Compiled {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn laws(&self) -> &Laws {
        &self.laws
    }

    /// The sides of the built-in die, or 0 if initiative rolls none.
    pub fn initiative_die(&self) -> i32 {
        if matches!(self.laws.initiative, Rule::BuiltIn) { self.rules.initiative_die } else { 0 }
    }

    /// Team a's members, then team b's.
    pub fn supers(&self) -> &[Member] {
        &self.supers
    }

    /// By [`PowerId`]. A member with a target rule of its own has copies that differ in that.
    pub fn powers(&self) -> &[Arc<Action>] {
        &self.powers.0
    }

    /// A team's places in [`Self::supers`].
    pub fn members(&self, team: Team) -> Range<usize> {
        match team {
            Team::A => 0..self.size_of_a,
            Team::B => self.size_of_a..self.supers.len(),
        }
    }

    pub fn team_of(&self, member: usize) -> Team {
        if member < self.size_of_a { Team::A } else { Team::B }
    }

    /// The powers that a member draws from, repeats included.
    pub fn choices(&self, member: usize) -> impl Iterator<Item = PowerId> {
        self.supers[member].choices.iter().map(Choice::power)
    }

    /// The members that a member's power may be aimed at, standing or not.
    pub fn reach(&self, member: usize, affects: Affects) -> Range<usize> {
        match affects {
            Affects::Enemies => self.members(self.team_of(member).other()),
            Affects::Allies => self.members(self.team_of(member)),
            Affects::Caster => member..member + 1,
        }
    }

    /// Whether it is the built-in game, but for attributes that never change and for the formulas
    /// of initiative and of attacks.
    pub fn differs_only_in_formulas(&self) -> bool {
        let (usual, laws) = (Laws::built_in(&self.rules), &self.laws);
        let scales = laws.scales.iter().take(usual.scales.len()).copied().collect();
        let is_plain = |Choice { action, .. }: &Choice| {
            let Extras { lets, hit, damage, .. } = action.own.clone();
            action.is_built_in()
                || (action.is_attack()
                    && damage != Rule::Absent
                    && action.own == Extras { lets, hit, damage, ..Extras::default() })
        };
        Laws { scales, initiative: Rule::BuiltIn, ..laws.clone() } == usual
            && self.supers.iter().flat_map(|member| &member.choices).all(is_plain)
    }

    /// Whether a formula has an exponent that depends on who is in the battle.
    pub(super) fn has_open_exponent(&self) -> bool {
        let choices = self.supers.iter().flat_map(|member| &member.choices);
        let programs = choices.flat_map(|choice| choice.action.programs());
        programs.chain(self.laws.programs()).any(Program::has_open_exponent)
    }

    /// Whether it uses nothing of own rules.
    pub fn is_built_in(&self) -> bool {
        let mut choices = self.supers.iter().flat_map(|member| &member.choices);
        self.laws == Laws::built_in(&self.rules)
            && choices.all(|choice| choice.action.is_built_in())
    }
}

impl AsRef<Self> for Compiled {
    fn as_ref(&self) -> &Self {
        self
    }
}
