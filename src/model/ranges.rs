//! What each input of a formula can be in one scenario.

use std::ops::Range;

use super::compiled::{Action, Compiled, Input, Program};
use super::limits::{COORDINATE, MAX_AMOUNT, MAX_STRIKES};
use super::own::{Deaths, Side};
use super::power::{Affects, Duration};
use crate::formula::Bounds;

/// The inputs of the formulas of one action, or of those that belong to none.
pub struct Ranges<'a> {
    compiled: &'a Compiled,
    /// The [`Compiled::swings`] of `a`, and of `b`.
    swings: [&'a [[f64; 2]]; 2],
    /// Who can be `a`, and who `b`.
    sides: [Vec<usize>; 2],
    a_stands: bool,
    locals: Vec<Bounds>,
}

impl Compiled {
    /// Each different action, with the members who have it.
    pub fn actions(&self) -> Vec<(&Action, Vec<usize>)> {
        let mut all: Vec<(&Action, Vec<usize>)> = Vec::new();
        for (member, hero) in self.supers.iter().enumerate() {
            for action in hero.choices.iter().map(|choice| &*choice.action) {
                let is_it = |known: &Action| {
                    known.id.0 == action.id.0 && known.own.target == action.own.target
                };
                match all.iter_mut().find(|(known, _)| is_it(known)) {
                    Some((_, users)) => {
                        users.extend((users.last() != Some(&member)).then_some(member))
                    }
                    None => all.push((action, vec![member])),
                }
            }
        }
        all
    }

    /// For each attribute, whether anything is ever added to it.
    pub fn touched(&self) -> Vec<bool> {
        let mut is_touched = vec![false; self.laws.scales.len()];
        let touched = self.powers().iter().flat_map(|action| {
            let fixed = action.parts().chain(action.own.cost.iter().copied());
            fixed
                .map(|(attribute, _)| attribute)
                .chain(action.own.changes.iter().map(|it| it.attribute))
        });
        let touched = touched.chain(self.laws.upkeep.iter().map(|change| change.attribute));
        touched.chain([self.laws.health]).for_each(|attribute| is_touched[attribute] = true);
        is_touched
    }

    /// For each attribute, how many steps a score can fall below its start, and rise above it.
    pub fn swings(&self) -> Vec<[f64; 2]> {
        let mut swings = self.swings_without_damage(0..self.supers.len());
        swings[self.laws.health][0] = f64::INFINITY;
        swings
    }

    /// Of these `members` only.
    pub(super) fn swings_without_damage(&self, members: Range<usize>) -> Vec<[f64; 2]> {
        let how_many_reach = |users: &[usize], affects| {
            let reaches = users.iter().map(|&user| self.reach(user, affects));
            reaches.filter(|reach| reach.start < members.end && members.start < reach.end).count()
        };
        let scales = &self.laws.scales;
        let unknown = vec![[f64::INFINITY; 2]; scales.len()];
        let mut swings = vec![[0.0; 2]; scales.len()];
        let mut shift_base = |attribute: usize, least: f64, most: f64| {
            for (side, moves) in
                [least < 0.0, most > 0.0 && !scales[attribute].is_pool].into_iter().enumerate()
            {
                swings[attribute][side] += if moves { f64::INFINITY } else { 0.0 };
            }
        };
        let everyone = Vec::from_iter(0..self.supers.len());
        let actions = self.actions();
        let of_powers =
            actions.iter().map(|(action, users)| (Some(*action), users, &action.own.changes));
        let all = of_powers.chain([(None, &everyone, &self.laws.upkeep)]);
        for (action, users, changes) in all.filter(|(.., changes)| !changes.is_empty()) {
            let ranges = Ranges::new(self, &unknown, action, users);
            for change in changes {
                let aimed = action.filter(|_| change.side == Side::B);
                if how_many_reach(users, aimed.map_or(Affects::Caster, |it| it.affects)) > 0 {
                    let Bounds { least, most, .. } = ranges.value(&change.amount);
                    shift_base(change.attribute, least, most);
                }
            }
        }
        for (action, users) in &actions {
            let lasts =
                action.duration == Duration::Permanent && how_many_reach(users, action.affects) > 0;
            let pays = how_many_reach(users, Affects::Caster) > 0;
            let costs = action.own.cost.iter().map(|&(attribute, cost)| (attribute, -cost));
            (action.parts().filter(|_| lasts).chain(costs.filter(|_| pays)))
                .for_each(|(attribute, by)| shift_base(attribute, by.into(), by.into()));
        }
        for (action, users) in &actions {
            let (Duration::Rounds(rounds), casters @ 1..) =
                (action.duration, how_many_reach(users, action.affects))
            else {
                continue;
            };
            let strikes = if action.own.strikes.is_some() { MAX_STRIKES } else { 1 };
            let most_at_once = match action.family {
                Some(_) => 1.0,
                None if action.own.is_reaction => f64::INFINITY,
                None => casters as f64 * f64::from(strikes * (rounds + 1)),
            };
            for (attribute, part) in action.parts() {
                swings[attribute][usize::from(part > 0)] += most_at_once * f64::from(part.abs());
            }
        }
        swings
    }
}

impl<'a> Ranges<'a> {
    /// `swings` are [`Compiled::swings`], and `users` those who can be `a`.
    pub fn new(
        compiled: &'a Compiled,
        swings: &'a [[f64; 2]],
        action: Option<&Action>,
        users: &[usize],
    ) -> Self {
        let is_reached = |member: &usize| {
            action.is_some_and(|it| {
                users.iter().any(|&user| compiled.reach(user, it.affects).contains(member))
            })
        };
        let targets = (0..compiled.supers.len()).filter(is_reached).collect();
        Self::between(compiled, [swings; 2], action, [users.into(), targets])
    }

    /// With the swings and the members of each side apart.
    pub(super) fn between(
        compiled: &'a Compiled,
        swings: [&'a [[f64; 2]]; 2],
        action: Option<&Action>,
        sides: [Vec<usize>; 2],
    ) -> Self {
        // A friendly strike goes on even if it has put its user down.
        let goes_on = action.is_some_and(|action| !action.is_attack() && action.has_area());
        let a_stands = compiled.laws.deaths == Deaths::AtOnce && !goes_on;
        let mut ranges = Self { compiled, swings, sides, a_stands, locals: Vec::new() };
        ranges.locals = vec![Bounds::ANY; action.map_or(0, |action| action.locals().count())];
        for local in action.into_iter().flat_map(Action::locals) {
            ranges.locals[local.slot] = ranges.value(&local.value);
        }
        ranges
    }

    /// The bounds of each of a program's steps.
    pub fn steps(&self, program: &Program) -> Vec<Bounds> {
        program.bounds(|input| self.input(input))
    }

    pub fn value(&self, program: &Program) -> Bounds {
        self.steps(program).pop().unwrap_or(Bounds::ANY)
    }

    pub fn input(&self, input: Input) -> Bounds {
        let (compiled, fewest) = (self.compiled, f64::from(self.a_stands));
        let larger_team = compiled.size_of_a.max(compiled.supers.len() - compiled.size_of_a);
        match input {
            Input::Current(side, attribute) => {
                self.score(side, attribute, self.swings[side as usize][attribute])
            }
            Input::Start(side, attribute) => self.score(side, attribute, [0.0; 2]),
            Input::Local(slot) => self.locals[slot],
            Input::Round => Bounds::whole(1.0, compiled.rules.max_rounds.into()),
            Input::Distance => {
                Bounds { least: 0.0, most: 8.0 * f64::from(*COORDINATE.end()), is_whole: false }
            }
            Input::Allies | Input::Enemies => Bounds::whole(fewest, larger_team as f64),
            Input::Strike | Input::StruckNumber => Bounds::whole(1.0, MAX_STRIKES.into()),
            Input::Damage | Input::StruckDamage => Bounds::whole(0.0, MAX_AMOUNT),
            Input::StruckHit => Bounds::TRUTH,
        }
    }

    fn score(&self, side: Side, attribute: usize, [fall, rise]: [f64; 2]) -> Bounds {
        let (laws, members) = (&self.compiled.laws, &self.sides[side as usize]);
        let scale = laws.scales[attribute];
        let stands = attribute == laws.health && (side == Side::B || self.a_stands);
        let floor = if stands { 1 } else { scale.min };
        let of_member = |&member: &usize| {
            let start = f64::from(self.compiled.supers[member].start[attribute]);
            let [least, most] =
                [(start - fall).max(floor.into()), (start + rise).min(scale.max.into())];
            Bounds {
                least: least / scale.unit,
                most: most / scale.unit,
                is_whole: scale.unit == 1.0,
            }
        };
        members.iter().map(of_member).reduce(Bounds::or).unwrap_or(Bounds::ANY)
    }
}
