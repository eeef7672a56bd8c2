//! The rules program: a scenario as the engines and the analyses read it. It has no names, and all
//! that a battle depends on, so two that are equal play alike on any dice.
//!
//! | file | job |
//! | --- | --- |
//! | `rule` | one rule: on this occasion, for these supers, if this holds, do these operations |
//! | `input` | what a formula can read |
//! | `scale` | an attribute's limits |
//! | `supplied` | the formulas that nobody has to write: the built-in game's, and rounding |
//! | `seats` | who sits where |

mod input;
mod rule;
mod scale;
mod seats;
mod supplied;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub use input::{Carried, Expression, HIT_DIE, Input, Party, Settings, Trait, slot};
pub use rule::{
    Adjusted, Among, Amount, Area, Cause, Given, Lasting, Modifier, Need, Occasion, Operation,
    Priority, Rule, Selection,
};
pub use scale::Scale;
pub use seats::{Deal, Encounter, Seats};
pub use supplied::Supplied;

use super::own::{Deaths, Order};
use super::power::PowerId;
use super::team::Team;

/// What holds for every super: the scales of its scores, and whose turn it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Laws {
    pub scales: Vec<Scale>,
    pub health: usize,
    pub settings: Settings,
    /// A super's initiative is this, or 0, plus a roll of the die unless that has no sides.
    pub initiative: Option<Expression>,
    pub initiative_die: i32,
    pub reroll_initiative: bool,
    pub can_act: Option<Expression>,
    /// `None` is no limit.
    pub pace: Option<Expression>,
    pub deaths: Deaths,
    pub max_rounds: u32,
    /// Who wins then.
    pub timeout: Option<Team>,
    pub order: Order,
    pub tempo: Option<Expression>,
    /// `None` is one in each turn.
    pub actions: Option<Expression>,
    pub cover: Option<Expression>,
    pub statuses: Vec<Stacking>,
    /// For each tag, the statuses that have it.
    pub tags: Vec<Vec<usize>>,
    /// The power attributes of an event that no power caused.
    pub default_attributes: Vec<f64>,
    /// Whether a battle has more to it than scores, timed effects and one turn each by initiative.
    /// Without that, an engine need keep no queue of events, no rows and no statuses.
    pub is_eventful: bool,
}

/// How the stacks of a status gather and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stacking {
    pub turns: Option<u32>,
    pub rounds: Option<u32>,
    pub max: u32,
    pub is_separate: bool,
}

impl Laws {
    /// What a party carries through a dungeon: health, and then the other pools and what a team shares.
    pub fn supplies(&self) -> impl Iterator<Item = usize> {
        let is_carried = |it: &Scale| !it.is_health && (it.is_pool || it.is_team);
        let others = (0..self.scales.len()).filter(move |&it| is_carried(&self.scales[it]));
        [self.health].into_iter().chain(others)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        [&self.initiative, &self.can_act, &self.pace, &self.tempo, &self.actions, &self.cover]
            .into_iter()
            .flatten()
    }
}

/// One entry in a member's list of rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub rule: Arc<Rule>,
    /// For a rule with a cooldown or few uses, where the list first has it.
    pub clock: Option<usize>,
}

/// Someone who can take a seat.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub team: Team,
    /// For a hero that is summoned, its number among those.
    pub kind: Option<usize>,
    pub is_vital: bool,
    /// In steps, equipment included.
    pub start: Vec<i32>,
    /// Repeats included.
    pub choices: Vec<Choice>,
}

impl Member {
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.choices.iter().map(|choice| &*choice.rule)
    }

    /// Repeats included.
    pub fn powers(&self) -> impl Iterator<Item = PowerId> {
        self.rules().filter_map(|rule| rule.power.0)
    }
}

/// In one battle, the listed seat i has member i of the cast, and the kinds of summons come after
/// those. A roster's cast is larger, and a *line-up* says who sits in each listed seat.
/// In a dungeon, both have the monsters of every fight, one fight after another, for team b.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub(super) laws: Arc<Laws>,
    pub(super) cast: Vec<Arc<Member>>,
    pub(super) seats: Arc<Seats>,
}

impl Compiled {
    pub fn laws(&self) -> &Laws {
        &self.laws
    }

    pub fn cast(&self) -> &[Arc<Member>] {
        &self.cast
    }

    pub fn seats(&self) -> &Seats {
        &self.seats
    }

    /// How many seats are listed.
    pub fn seat_count(&self) -> usize {
        self.seats.places.len()
    }

    /// How long a line-up is.
    pub fn listed_count(&self) -> usize {
        self.seats.fights.last().map_or(self.seat_count(), |fight| fight.members.end)
    }

    /// A team's places in a line-up.
    pub fn members_of(&self, team: Team) -> Range<usize> {
        match team {
            Team::A => 0..self.seats.size_of_a,
            Team::B => self.seats.size_of_a..self.listed_count(),
        }
    }

    /// A team's listed seats.
    pub fn seats_of(&self, team: Team) -> Range<usize> {
        self.seats.listed(team)
    }

    pub fn team_of(&self, seat: usize) -> Team {
        self.seats.team_of(seat)
    }

    /// Whether a member of the cast and whoever is in a seat are enemies.
    #[inline]
    pub fn are_enemies(&self, member: usize, seat: usize) -> bool {
        self.cast[member].team != self.team_of(seat)
    }

    /// Who sits in each listed seat, when each team is these of its part of the cast. `None` is its
    /// first members, as for a team that is fixed.
    pub fn line_up(&self, teams: [Option<&[usize]>; 2]) -> Vec<usize> {
        let firsts = [0, self.cast.partition_point(|it| it.team == Team::A && it.kind.is_none())];
        let mut line_up = Vec::with_capacity(self.listed_count());
        for team in Team::BOTH {
            let chosen = |seat| teams[team as usize].map_or(seat, |squad| squad[seat]);
            let seats = 0..self.members_of(team).len();
            line_up.extend(seats.map(|seat| firsts[team as usize] + chosen(seat)));
        }
        line_up
    }

    /// The one battle of a line-up.
    pub fn lined_up(&self, line_up: &[usize]) -> Self {
        let members = line_up.iter().copied().chain(self.summons());
        let cast = members.map(|member| self.cast[member].clone()).collect();
        Self { laws: self.laws.clone(), cast, seats: self.seats.clone() }
    }

    /// The members of the cast who are summoned.
    pub fn summons(&self) -> Range<usize> {
        self.cast.partition_point(|member| member.kind.is_none())..self.cast.len()
    }

    /// The member that a team gets when it summons a kind of hero.
    pub fn summoned(&self, team: Team, kind: usize) -> usize {
        let is_it = |&member: &usize| {
            (self.cast[member].team, self.cast[member].kind) == (team, Some(kind))
        };
        self.summons().find(is_it).expect("whatever a team can summon is in the cast")
    }

    /// The powers that a member can have the credit for, some of them repeated. That for a status's
    /// trigger goes to whoever gave the status.
    pub fn credited(&self, member: usize) -> impl Iterator<Item = PowerId> {
        let rules = move || self.cast[member].rules();
        let is_credited = move |rule: &&Rule| match rule.status {
            Some(status) if rule.on == Occasion::Event => {
                rules().flat_map(Rule::gives).any(|it| it == status)
            }
            _ => rule.on != Occasion::Always,
        };
        rules().filter(is_credited).filter_map(|rule| rule.power.0)
    }

    /// Finishes a program whose `laws` don't know yet whether it is eventful.
    pub(super) fn new(mut laws: Laws, cast: Vec<Arc<Member>>, seats: Seats) -> Self {
        let reads_more =
            |it: &Expression| it.folds().next().is_some() || it.inputs().any(Input::is_eventful);
        let is_eventful = |rule: &Rule| rule.is_eventful() || rule.expressions().any(reads_more);
        let Laws { order, actions, cover, deaths, scales, .. } = &laws;
        let is_eventful = *order != Order::Initiative
            || *deaths == Deaths::Strike
            || actions.is_some()
            || cover.is_some()
            || seats.is_dungeon()
            || scales.iter().any(|scale| scale.is_team)
            || laws.expressions().any(reads_more)
            || cast.iter().any(|member| member.is_vital || member.rules().any(is_eventful));
        laws.is_eventful = is_eventful;
        Self { laws: laws.into(), cast, seats: seats.into() }
    }

    /// Each different rule, with the members of the cast who have it.
    pub fn rules(&self) -> Vec<(&Arc<Rule>, Vec<usize>)> {
        let mut all: Vec<(&Arc<Rule>, Vec<usize>)> = Vec::new();
        let mut by_power: HashMap<_, Vec<usize>> = HashMap::new();
        for (member, listed) in self.cast.iter().enumerate() {
            for Choice { rule, .. } in &listed.choices {
                let versions = by_power.entry(rule.power.0).or_default();
                let known = versions.iter().copied().find(|&at| Rule::is_same(all[at].0, rule));
                let place = known.unwrap_or_else(|| {
                    versions.push(all.len());
                    all.push((rule, Vec::new()));
                    all.len() - 1
                });
                let users = &mut all[place].1;
                users.extend((users.last() != Some(&member)).then_some(member));
            }
        }
        all
    }

    /// Every formula, some of them many times.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let rules = self.cast.iter().flat_map(|member| member.rules());
        rules.flat_map(Rule::expressions).chain(self.laws.expressions())
    }

    /// False only if a team's order from the front has no bearing on any battle.
    pub fn order_matters(&self) -> bool {
        let mut rules = self.cast.iter().flat_map(|member| member.rules());
        self.laws.is_eventful
            || !self.seats.are_flat()
            || rules.any(|rule| rule.selection.area != Area::None)
    }
}
