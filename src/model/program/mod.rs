//! The rules program: a scenario as the engines and the analyses read it. It has no names, and all
//! that a battle depends on, so two that are equal play alike on any dice.
//!
//! | file | job |
//! | --- | --- |
//! | `rule` | one rule: on this occasion, for these supers, if this holds, do these operations |
//! | `input` | what a formula can read |
//! | `scale` | an attribute's limits |
//! | `supplied` | the formulas that nobody has to write: the built-in game's, and rounding |
//! | `roster` | one program for all the heroes of a roster |

mod input;
mod roster;
mod rule;
mod scale;
mod supplied;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use input::{Carried, Expression, HIT_DIE, Input, Settings, slot};
pub use rule::{
    Among, Amount, Area, Cause, Lasting, Modifier, Need, Occasion, Operation, Rule, Selection,
};
pub use scale::Scale;
pub use supplied::Supplied;

use super::location::Location;
use super::own::Deaths;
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
}

impl Laws {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        [&self.initiative, &self.can_act, &self.pace].into_iter().flatten()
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

/// What is dealt anew to a team's members for each battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deal {
    Nothing,
    Places,
    /// Their order from the front, and the places with it.
    Order,
}

/// Where a battle's supers stand: team a's seats, then team b's.
#[derive(Clone, Debug, PartialEq)]
pub struct Seats {
    /// In a game without space, all are one place.
    pub places: Vec<Location>,
    pub size_of_a: usize,
    pub deals: [Deal; 2],
}

impl Seats {
    /// Whether everyone stands in one place, so that nobody ever moves.
    pub fn are_flat(&self) -> bool {
        self.places.iter().all(|place| *place == self.places[0])
    }
}

/// In one battle, seat i has member i of the cast. A roster's cast is larger than its seats, and a
/// *line-up* says who sits in each.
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

    pub fn seat_count(&self) -> usize {
        self.seats.places.len()
    }

    pub fn seats_of(&self, team: Team) -> Range<usize> {
        match team {
            Team::A => 0..self.seats.size_of_a,
            Team::B => self.seats.size_of_a..self.seat_count(),
        }
    }

    pub fn team_of(&self, seat: usize) -> Team {
        if seat < self.seats.size_of_a { Team::A } else { Team::B }
    }

    /// Each different rule, with the members of the cast who have it.
    pub fn rules(&self) -> Vec<(&Arc<Rule>, Vec<usize>)> {
        let mut all: Vec<(&Arc<Rule>, Vec<usize>)> = Vec::new();
        let mut by_power: BTreeMap<_, Vec<usize>> = BTreeMap::new();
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
        !self.seats.are_flat() || rules.any(|rule| rule.selection.area != Area::None)
    }
}
