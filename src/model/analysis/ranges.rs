//! What each input of a formula can be in one program. These bounds decide where the engines work
//! in 32 bits, and what is a stalemate, so every operation is matched here by name.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::formula::Bounds;
use crate::model::limits::{COORDINATE, MAX_ACTIONS, MAX_AMOUNT, MAX_STACKS, MAX_STRIKES};
use crate::model::own::{Deaths, Side};
use crate::model::power::PowerId;
use crate::model::program::{
    Adjusted, Among, Amount, Area, Carried, Compiled, Expression, HIT_DIE, Input, Lasting,
    Occasion, Operation, Party, Rule, Supplied, Trait,
};
use crate::model::team::Team;

/// The most that is left of a number that was rounded down, which forgives a billionth.
const MOST_FRACTION: f64 = 1.0 - 1.000_001e-9;

/// How an attribute can move in a battle.
#[derive(Clone, Copy, Default)]
pub struct Swing {
    /// How many steps a score can fall below its member's start, and rise above it.
    pub current: [f64; 2],
    /// Whether a super's starting value can be other than its member's.
    start_moves: bool,
}

impl Swing {
    const ANY: Self = Self { current: [f64::INFINITY; 2], start_moves: true };
}

/// The inputs of the formulas of one rule, or of those that belong to none.
pub struct Ranges<'a> {
    compiled: &'a Compiled,
    /// The [`Compiled::swings`] of `a`, and of `b`.
    swings: [&'a [Swing]; 2],
    /// Who of the cast can be `a`, and who `b`.
    sides: [Vec<usize>; 2],
    a_stands: bool,
    locals: Vec<Bounds>,
}

impl Compiled {
    /// For each attribute, whether anything is ever added to it.
    pub fn touched(&self) -> Vec<bool> {
        let mut is_touched = vec![false; self.laws.scales.len()];
        is_touched[self.laws.health] = true;
        for operation in self.rules().into_iter().flat_map(|(rule, _)| rule.operations()) {
            match operation {
                Operation::Shift { attribute, .. }
                | Operation::Adjust {
                    what: Adjusted::Start(attribute) | Adjusted::Aura { attribute, .. },
                    ..
                } => is_touched[*attribute] = true,
                Operation::Modify { modifier, .. } => {
                    modifier.parts.iter().for_each(|&(attribute, _)| is_touched[attribute] = true)
                }
                Operation::Let { .. }
                | Operation::Test(_)
                | Operation::Spend { .. }
                | Operation::Repeat(_)
                | Operation::Damage(_)
                | Operation::Carry(..)
                | Operation::Judge(_)
                | Operation::Adjust {
                    what: Adjusted::Slot | Adjusted::Meter | Adjusted::Stacks(_),
                    ..
                }
                | Operation::Give { .. }
                | Operation::Revive(_)
                | Operation::Summon { .. } => {}
            }
        }
        is_touched
    }

    /// The attributes that some aura modifies.
    pub fn with_auras(&self) -> Vec<usize> {
        let rules = self.cast.iter().flat_map(|member| member.rules());
        let operations =
            rules.filter(|rule| rule.on == Occasion::Always).flat_map(Rule::operations);
        let attributes = operations.filter_map(|operation| match operation {
            Operation::Adjust { what: Adjusted::Aura { attribute, .. }, .. } => Some(*attribute),
            _ => None,
        });
        Vec::from_iter(BTreeSet::from_iter(attributes))
    }

    /// Shows `see` every formula that somebody wrote, with its power and what its inputs can be.
    pub fn review(&self, mut see: impl FnMut(Option<PowerId>, &Expression, &Ranges)) {
        let (swings, is_written) = (self.swings(), |it: &&Expression| Supplied::of(it).is_none());
        for (rule, users) in self.rules() {
            let ranges = Ranges::new(self, &swings, Some(rule), &users);
            rule.expressions().filter(is_written).for_each(|it| see(rule.power.0, it, &ranges));
        }
        let ranges = Ranges::new(self, &swings, None, &Vec::from_iter(0..self.cast.len()));
        self.laws.expressions().filter(is_written).for_each(|it| see(None, it, &ranges));
    }

    /// Whether the bounds leave room for an exponent that is out of its limits.
    pub fn has_a_wild_exponent(&self) -> bool {
        let mut is_found = false;
        if self.expressions().any(Expression::has_open_exponent) {
            self.review(|_, it, ranges| is_found |= it.check_exponents(&ranges.steps(it)).is_err());
        }
        is_found
    }

    /// For each attribute.
    pub fn swings(&self) -> Vec<Swing> {
        let mut swings = self.swings_without_damage(&self.rules(), 0..self.cast.len());
        swings[self.laws.health].current[0] = f64::INFINITY;
        swings
    }

    /// Of these `members` of the cast only. `rules` are [`Self::rules`].
    pub(super) fn swings_without_damage(
        &self,
        rules: &[(&Arc<Rule>, Vec<usize>)],
        members: Range<usize>,
    ) -> Vec<Swing> {
        let scales = &self.laws.scales;
        let has_team =
            Team::BOTH.map(|team| self.cast[members.clone()].iter().any(|it| it.team == team));
        // How many users can reach one of the members in one battle.
        let reaching = |users: &[usize], among: Among| -> usize {
            let of_team = |team| {
                let reaches = |user: &&usize| match among {
                    Among::Owner => members.contains(user),
                    Among::It | Among::Other => true,
                    _ => has_team[among.team(team) as usize],
                };
                let ours = users.iter().filter(|&&user| self.cast[user].team == team);
                ours.filter(reaches).count().min(self.seats_of(team).len())
            };
            of_team(Team::A) + of_team(Team::B)
        };
        // A base score that moves at all may move again and again.
        let shift = |swings: &mut [Swing], attribute: usize, by: Bounds| {
            let moves = [by.least < 0.0, by.most > 0.0 && !scales[attribute].is_pool];
            (0..2)
                .filter(|&way| moves[way])
                .for_each(|way| swings[attribute].current[way] = f64::INFINITY);
        };
        let unknown =
            vec![Swing { start_moves: self.laws.is_eventful, ..Swing::ANY }; scales.len()];
        let mut swings = vec![Swing::default(); scales.len()];
        for (rule, users) in rules {
            let reaching = [Among::Owner, rule.selection.among].map(|among| reaching(users, among));
            let mut ranges = None;
            for operation in rule.operations() {
                match *operation {
                    Operation::Shift { side, .. } if reaching[side as usize] == 0 => {}
                    Operation::Modify { .. } if reaching[Side::B as usize] == 0 => {}
                    Operation::Shift { attribute, amount, .. } => {
                        let ranges = ranges
                            .get_or_insert_with(|| Ranges::new(self, &unknown, Some(rule), users));
                        shift(&mut swings, attribute, ranges.amount(amount));
                    }
                    Operation::Modify { ref modifier, .. } => {
                        let most =
                            self.most_at_once(rule, modifier.lasting, reaching[Side::B as usize]);
                        for &(attribute, part) in &modifier.parts {
                            match most {
                                None => shift(&mut swings, attribute, Bounds::exactly(part.into())),
                                Some(most) => {
                                    swings[attribute].current[usize::from(part > 0)] +=
                                        most * f64::from(part.abs())
                                }
                            }
                        }
                    }
                    Operation::Adjust { what: Adjusted::Aura { attribute, .. }, .. } => {
                        swings[attribute].current = Swing::ANY.current
                    }
                    Operation::Adjust { what: Adjusted::Start(attribute), .. } => {
                        swings[attribute] = Swing::ANY
                    }
                    Operation::Summon { ref scores, .. } => {
                        scores.iter().for_each(|given| swings[given.attribute] = Swing::ANY)
                    }
                    // It gives no more health than a super starts with.
                    Operation::Revive(_)
                    | Operation::Adjust {
                        what: Adjusted::Slot | Adjusted::Meter | Adjusted::Stacks(_),
                        ..
                    }
                    | Operation::Give { .. }
                    | Operation::Let { .. }
                    | Operation::Test(_)
                    | Operation::Spend { .. }
                    | Operation::Repeat(_)
                    | Operation::Damage(_)
                    | Operation::Carry(..)
                    | Operation::Judge(_) => {}
                }
            }
        }
        swings
    }

    /// How many landings of a rule's effect can be on one super together. `None` if it is permanent.
    fn most_at_once(&self, rule: &Rule, lasting: Lasting, casters: usize) -> Option<f64> {
        let Lasting::Timed { rounds, family } = lasting else { return None };
        let strikes = if rule.repeats() { MAX_STRIKES } else { 1 };
        Some(match rule.on {
            _ if family.is_some() => 1.0,
            Occasion::Turn if !self.laws.is_eventful => {
                casters as f64 * f64::from(strikes * (rounds + 1))
            }
            _ => f64::INFINITY,
        })
    }
}

impl<'a> Ranges<'a> {
    /// `swings` are [`Compiled::swings`], and `users` those of the cast who can be `a`.
    pub fn new(
        compiled: &'a Compiled,
        swings: &'a [Swing],
        rule: Option<&Rule>,
        users: &[usize],
    ) -> Self {
        let (cast, among) = (&compiled.cast, rule.map(|rule| rule.selection.among));
        let targets = match among {
            _ if compiled.laws.is_eventful => (0..cast.len()).collect(),
            None => Vec::new(),
            Some(Among::Owner) => users.into(),
            Some(among) => {
                let is_aimed_at = Team::BOTH
                    .map(|team| users.iter().any(|&user| among.team(cast[user].team) == team));
                (0..cast.len()).filter(|&it| is_aimed_at[cast[it].team as usize]).collect()
            }
        };
        Self::between(compiled, [swings; 2], rule, [users.into(), targets])
    }

    /// With the swings and the members of each side apart.
    pub(super) fn between(
        compiled: &'a Compiled,
        swings: [&'a [Swing]; 2],
        rule: Option<&Rule>,
        sides: [Vec<usize>; 2],
    ) -> Self {
        // A friendly strike goes on even if it has put its user down.
        let goes_on = rule.is_some_and(|it| !it.is_hostile() && it.selection.area != Area::None);
        let a_stands =
            compiled.laws.deaths == Deaths::AtOnce && !goes_on && !compiled.laws.is_eventful;
        let locals = vec![Bounds::ANY; rule.map_or(0, Rule::slots)];
        let mut ranges = Self { compiled, swings, sides, a_stands, locals };
        for (slot, value) in rule.into_iter().flat_map(Rule::locals) {
            ranges.locals[slot] = ranges.value(value);
        }
        ranges
    }

    /// The bounds of each of a formula's steps.
    pub fn steps(&self, expression: &Expression) -> Vec<Bounds> {
        expression.bounds(|input| self.input(input))
    }

    pub fn value(&self, expression: &Expression) -> Bounds {
        self.steps(expression).pop().unwrap_or(Bounds::ANY)
    }

    pub fn amount(&self, amount: Amount) -> Bounds {
        match amount {
            Amount::Steps(steps) => Bounds::exactly(steps.into()),
            Amount::Slot(slot) => self.locals[slot],
        }
    }

    pub fn input(&self, input: Input) -> Bounds {
        let (compiled, laws) = (self.compiled, &self.compiled.laws);
        match input {
            Input::Current(party, attribute) => self.score(party, attribute, true),
            Input::Start(party, attribute) => self.score(party, attribute, false),
            Input::Of(_, of) => self.of_trait(of),
            Input::Local(slot) => self.locals[slot],
            Input::Round => Bounds::whole(1.0, laws.max_rounds.into()),
            Input::Fight => Bounds::whole(1.0, compiled.seats.fight_count() as f64),
            Input::Distance => {
                Bounds { least: 0.0, most: 8.0 * f64::from(*COORDINATE.end()), is_whole: false }
            }
            Input::Allies | Input::Enemies => {
                Bounds::whole(self.a_stands.into(), self.larger_team())
            }
            Input::Fallen => Bounds::whole(0.0, self.larger_team()),
            Input::Action => Bounds::whole(1.0, MAX_ACTIONS.into()),
            Input::Stacks => Bounds::whole(1.0, MAX_STACKS.into()),
            Input::Potency => Bounds::ANY,
            Input::With(place) => {
                let rules = compiled.cast.iter().flat_map(|member| member.rules());
                let values = rules.filter_map(|rule| rule.attributes.get(place).copied());
                values
                    .map(Bounds::exactly)
                    .fold(Bounds::exactly(laws.default_attributes[place]), Bounds::or)
            }
            Input::Strike | Input::StruckNumber => Bounds::whole(1.0, MAX_STRIKES.into()),
            Input::StruckDamage | Input::Amount => Bounds::whole(0.0, MAX_AMOUNT),
            Input::StruckHit => Bounds::TRUTH,
            Input::Setting(place) => Bounds::exactly(laws.settings.numbers()[place].into()),
            Input::HitRoll => Bounds::whole(1.0, HIT_DIE.into()),
            Input::Carried(Carried::Remainder) => {
                Bounds::whole(0.0, (laws.settings.damage_divisor - 1).into())
            }
            Input::Carried(Carried::Fraction) => {
                Bounds { least: -1.0, most: MOST_FRACTION, is_whole: false }
            }
        }
    }

    fn larger_team(&self) -> f64 {
        let seats = &self.compiled.seats;
        let [a, b] = Team::BOTH.map(|team| seats.listed(team).len() + seats.spare(team).len());
        a.max(b) as f64
    }

    fn of_trait(&self, of: Trait) -> Bounds {
        let laws = &self.compiled.laws;
        let most = |status: &usize| f64::from(laws.statuses[*status].max);
        match of {
            Trait::Seat | Trait::Giver(_) => {
                Bounds::whole(-1.0, self.compiled.seats.count() as f64)
            }
            Trait::Slot | Trait::StartSlot => Bounds::whole(1.0, self.larger_team()),
            Trait::Meter => Bounds::ANY,
            Trait::Stacks(status) => Bounds::whole(0.0, most(&status)),
            Trait::Tagged(tag) => Bounds::whole(0.0, laws.tags[tag].iter().map(most).sum()),
        }
    }

    /// Every party but `a` may be anyone whom `b` may be.
    fn score(&self, party: Party, attribute: usize, is_current: bool) -> Bounds {
        let (laws, side) = (&self.compiled.laws, usize::from(party != Party::A));
        let (scale, members, swing) =
            (laws.scales[attribute], &self.sides[side], self.swings[side][attribute]);
        let [fall, rise] = if is_current || swing.start_moves { swing.current } else { [0.0; 2] };
        let stands = if party == Party::A { self.a_stands } else { !laws.is_eventful };
        let is_health = attribute == laws.health;
        let floor = if is_health && stands { 1 } else { scale.min };
        let starts = members.iter().map(|&member| self.compiled.cast[member].start[attribute]);
        let Some((lowest, highest)) = starts.clone().min().zip(starts.max()) else {
            return Bounds::ANY;
        };
        Bounds {
            least: (f64::from(lowest) - fall).max(floor.into()) / scale.unit,
            most: (f64::from(highest) + rise).min(scale.max.into()) / scale.unit,
            is_whole: scale.unit == 1.0,
        }
    }
}
