//! One program for all the heroes of a roster, put together from heroes that are compiled already.

use std::collections::HashMap;
use std::sync::Arc;

use super::rule::{Lasting, Modifier, Operation, Rule};
use super::{Choice, Compiled, Deal, Member, Seats};
use crate::model::power::Power;
use crate::model::rules::Rules;
use crate::model::team::Team;

impl Compiled {
    /// The program in which any `size` of some heroes make a squad, in default places and in an
    /// order that is drawn for each battle. Each hero is given as a battle in which it leads each
    /// team, with that battle's powers. The `fixed` team stays as it is in the first of them.
    pub fn of_roster(
        rules: &Rules,
        heroes: &[(&Self, &[Power])],
        size: usize,
        fixed: Option<Team>,
    ) -> Self {
        let (first, mut book) = (heroes[0].0, RuleBook::default());
        let (mut cast, mut seats) = (Vec::new(), Seats { places: Vec::new(), ..*first.seats });
        for team in Team::BOTH {
            if team == Team::B {
                seats.size_of_a = seats.places.len();
            }
            if fixed == Some(team) {
                let members = &first.cast[first.seats_of(team)];
                cast.extend(members.iter().map(|member| book.adopt(member, heroes[0].1)));
                seats.places.extend(&first.seats.places[first.seats_of(team)]);
                continue;
            }
            for (battle, powers) in heroes {
                cast.push(book.adopt(&battle.cast[battle.seats_of(team).start], powers));
            }
            let place = |seat| rules.own.has_space().then(|| rules.default_place(team, seat));
            seats.places.extend((0..size).map(|seat| place(seat).unwrap_or_default()));
            seats.deals[team as usize] = if size > 1 { Deal::Order } else { Deal::Nothing };
        }
        Self { laws: first.laws.clone(), cast, seats: seats.into() }
    }

    /// Who sits in each seat, when each team is these of its part of the cast. `None` is its first
    /// members, as for a team that is fixed.
    pub fn line_up(&self, teams: [Option<&[usize]>; 2]) -> Vec<usize> {
        let firsts = [0, self.cast.partition_point(|member| member.team == Team::A)];
        let mut line_up = Vec::with_capacity(self.seat_count());
        for team in Team::BOTH {
            let chosen = |seat| teams[team as usize].map_or(seat, |squad| squad[seat]);
            let seats = 0..self.seats_of(team).len();
            line_up.extend(seats.map(|seat| firsts[team as usize] + chosen(seat)));
        }
        line_up
    }

    /// The one battle of a line-up.
    pub fn lined_up(&self, line_up: &[usize]) -> Self {
        let cast = line_up.iter().map(|&member| self.cast[member].clone()).collect();
        Self { laws: self.laws.clone(), cast, seats: self.seats.clone() }
    }
}

/// The rules of a roster, numbered as heroes turn out to have them.
#[derive(Default)]
struct RuleBook<'a> {
    /// By the power's name: its family, and its versions.
    known: HashMap<Option<&'a str>, (usize, Vec<Arc<Rule>>)>,
    powers: usize,
}

impl<'a> RuleBook<'a> {
    fn adopt(&mut self, member: &Member, powers: &'a [Power]) -> Arc<Member> {
        let choice =
            |it: &Choice| Choice { rule: self.renumbered(&it.rule, powers), clock: it.clock };
        let choices = member.choices.iter().map(choice).collect();
        Member { team: member.team, start: member.start.clone(), choices }.into()
    }

    fn renumbered(&mut self, rule: &Rule, powers: &'a [Power]) -> Arc<Rule> {
        let (name, count) = (rule.power.0.map(|id| powers[id].name.as_str()), self.known.len());
        let (number, versions) = self.known.entry(name).or_insert((count, Vec::new()));
        let mut rule = rule.clone();
        for operation in &mut rule.blow {
            if let Operation::Modify { modifier: Modifier { lasting, .. }, .. } = operation
                && let Lasting::Timed { family: Some(family), .. } = lasting
            {
                *family = *number;
            }
        }
        versions.iter().find(|known| ***known == rule).cloned().unwrap_or_else(|| {
            rule.power.0 = name.map(|_| self.powers);
            self.powers += 1;
            versions.push(rule.into());
            versions[versions.len() - 1].clone()
        })
    }
}
