//! What one attack does to one enemy: a first strike in the first round, at starting scores.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::formula::{Bounds, Folding, Odds, Source, Throw, down, up};
use crate::model::limits::MAX_AMOUNT;
use crate::model::power::PowerId;
use crate::model::program::{
    Amount, Carried, Compiled, Expression, HIT_DIE, Input, Occasion, Operation, Party, Rule,
    Supplied, Trait, slot,
};

/// With more outcomes to look at than this, the dice are sampled.
const MOST_WORK: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// A fraction of 1.
    pub hit_chance: f64,
    /// The least, mean and greatest damage of a hit. `None` if it never hits.
    pub damage: Option<[f64; 3]>,
    /// If not, the chance and the mean are sampled, and the two ends are only bounds.
    pub is_exact: bool,
}

/// An attack, ready to be worked out.
pub struct Matchup<'a> {
    compiled: &'a Compiled,
    rule: &'a Rule,
    /// Its formulas as far as the damage, each with its slot. The roll to hit has none.
    formulas: Vec<(Option<usize>, &'a Expression)>,
    members: [usize; 2],
    /// The attacker's scores, once it has paid the cost.
    paid: Vec<i32>,
}

impl Compiled {
    /// `None` if the attacker has no such attack, or if it depends on the blow that it answers.
    pub fn matchup<'a>(
        &'a self,
        attacker: usize,
        power: PowerId,
        defender: usize,
    ) -> Option<Matchup<'a>> {
        let rule = self.cast[attacker].rules().find(|rule| rule.power.0 == Some(power))?;
        let members = [attacker, defender];
        let mut paid = self.cast[attacker].start.clone();
        for operation in &rule.payment {
            if let Operation::Shift { attribute, amount: Amount::Steps(by), .. } = *operation {
                paid[attribute] = (paid[attribute] + by).max(self.laws.scales[attribute].min);
            }
        }
        let with_slot = |operation: &'a Operation| match operation {
            Operation::Let { slot, value } => Some((Some(*slot), value)),
            other => other.expression().map(|hit| (None, hit)),
        };
        let is_last = |it: &Operation| {
            matches!(it, Operation::Test(_) | Operation::Let { slot: slot::DAMAGE, .. })
        };
        let blow = &rule.blow[..=rule.blow.iter().rposition(is_last)?];
        let formulas = rule.opening.iter().chain(blow).filter_map(with_slot);
        let formulas = Vec::from_iter(formulas.filter(|&(slot, _)| slot != Some(slot::STRIKES)));
        let mut inputs = formulas.iter().flat_map(|(_, formula)| formula.inputs());
        let answers = inputs.any(|input| matches!(input, Input::StruckDamage | Input::StruckHit))
            || rule.on == Occasion::Event;
        (rule.is_hostile() && !answers).then_some(Matchup {
            compiled: self,
            rule,
            formulas,
            members,
            paid,
        })
    }
}

impl Matchup<'_> {
    /// It takes up to some milliseconds. `samples` are rolled only if the exact figures are too
    /// much work.
    pub fn forecast(&self, samples: usize) -> Forecast {
        let (mut odds, mut sums) = (Odds::new(MOST_WORK), Sums::default());
        if self
            .go_through(&self.formulas, &mut self.blank(0.0), 1.0, &mut odds, &mut sums)
            .is_some()
        {
            return self.summed(&sums, true);
        }
        let (mut sums, mut rng) = (Sums::default(), ChaCha8Rng::seed_from_u64(0));
        for _ in 0..samples {
            let (hits, damage) = self.blow(|throw| throw.result(|_| rng.next_u32()));
            sums.add(hits / samples as f64, damage);
        }
        self.summed(&Sums { damage: Some(self.bounds().1), ..sums }, false)
    }

    /// Adds each outcome of the `formulas` that are left, given the `locals` that the others
    /// gave with this `chance`.
    fn go_through(
        &self,
        formulas: &[(Option<usize>, &Expression)],
        locals: &mut [f64],
        chance: f64,
        odds: &mut Odds,
        sums: &mut Sums,
    ) -> Option<()> {
        let Some((&(slot, formula), rest)) = formulas.split_first().filter(|_| chance > 0.0) else {
            sums.add(chance, self.damage(|slot| locals[slot]));
            return Some(());
        };
        let outcomes = if Supplied::of(formula).is_some() {
            vec![(self.value(formula, locals, &mut |_| 0.0), 1.0)]
        } else {
            odds.of(formula, |input| self.read(input, locals, 0), |it| self.fold(it, locals))?
        };
        let Some(slot) = slot else {
            let hits: f64 = outcomes.iter().map(|(value, share)| value * share).sum();
            return self.go_through(rest, locals, chance * hits, odds, sums);
        };
        for (done, &(value, share)) in outcomes.iter().enumerate() {
            locals[slot] = value;
            let before = odds.work_left;
            self.go_through(rest, locals, chance * share, odds, sums)?;
            // Giving up early is what keeps a hopeless case quick.
            let to_come = (before - odds.work_left).saturating_mul(outcomes.len() - done - 1);
            (to_come <= odds.work_left).then_some(())?;
        }
        Some(())
    }

    /// False only if no dice could make it hit. This and the next cost next to nothing.
    pub fn may_hit(&self) -> bool {
        self.bounds().0
    }

    /// False only if no dice could make a hit deal damage.
    pub fn may_hurt(&self) -> bool {
        self.bounds().1.most > 0.0
    }

    fn summed(&self, sums: &Sums, is_exact: bool) -> Forecast {
        let ends = sums.damage.filter(|_| sums.hits > 0.0);
        let damage = ends.map(|ends| [down(ends.least), sums.weighted / sums.hits, up(ends.most)]);
        Forecast { hit_chance: sums.hits.min(1.0), damage, is_exact }
    }

    /// The chance of a hit and its damage, once the formulas' own dice have fallen.
    fn blow(&self, mut roll: impl FnMut(Throw) -> f64) -> (f64, f64) {
        let (mut locals, mut hits) = (self.blank(0.0), 1.0);
        for &(slot, formula) in &self.formulas {
            let value = self.value(formula, &locals, &mut roll);
            *slot.map_or(&mut hits, |slot| &mut locals[slot]) = value;
            if hits == 0.0 {
                return (0.0, 0.0);
            }
        }
        (hits, self.damage(|slot| locals[slot]))
    }

    /// Of the roll to hit, the chance.
    fn value(
        &self,
        formula: &Expression,
        locals: &[f64],
        roll: &mut dyn FnMut(Throw) -> f64,
    ) -> f64 {
        let mut steps = Vec::with_capacity(formula.steps().len());
        formula.evaluate(&mut Reader { matchup: self, locals, each: 0, roll }, &mut steps);
        result(formula, |step| steps[step])
    }

    /// Whether it may hit, and the bounds of its damage.
    fn bounds(&self) -> (bool, Bounds) {
        let (mut locals, mut may_hit) = (self.blank(Bounds::exactly(0.0)), true);
        for &(slot, formula) in &self.formulas {
            let steps = formula.bounds(|input| match input {
                Input::Local(slot) => locals[slot],
                Input::Current(Party::Each, _)
                | Input::Start(Party::Each, _)
                | Input::Of(Party::Each, _) => Bounds::ANY,
                _ => Bounds::exactly(self.read(input, &[], 0)),
            });
            match slot {
                Some(slot) => locals[slot] = steps[steps.len() - 1],
                None => may_hit = result(formula, |step| steps[step].most) > 0.0,
            }
        }
        let (least, most) = (self.damage(|at| locals[at].least), self.damage(|at| locals[at].most));
        (may_hit, Bounds { least, most, is_whole: false })
    }

    /// Something for each slot.
    fn blank<T: Clone>(&self, value: T) -> Vec<T> {
        vec![value; self.rule.slots().max(slot::FIRST_NAMED)]
    }

    /// Where damage carries, it keeps its fraction, as many hits do between them.
    fn damage(&self, local: impl Fn(usize) -> f64) -> f64 {
        let settings = &self.compiled.laws.settings;
        let carried = self.rule.blow.iter().find_map(|operation| match operation {
            Operation::Carry(Carried::Remainder, _) => Some(settings.damage_divisor),
            Operation::Carry(Carried::Fraction, _) => Some(1),
            _ => None,
        });
        carried.map_or(local(slot::DAMAGE), |divisor| {
            (local(slot::EXACT) / f64::from(divisor)).clamp(settings.min_damage.into(), MAX_AMOUNT)
        })
    }

    /// That in which the two meet.
    fn fight(&self) -> usize {
        self.compiled.seats.fight_of(self.members[0].max(self.members[1]))
    }

    /// Those who are on a member's side then.
    fn team_of(&self, member: usize) -> Range<usize> {
        self.compiled.seats.members(self.compiled.cast[member].team, self.fight())
    }

    fn fold(&self, folding: &Folding<Input>, locals: &[f64]) -> f64 {
        let group = match folding.group {
            Input::Allies => self.team_of(self.members[0]),
            Input::Enemies => self.team_of(self.members[1]),
            _ => 0..0,
        };
        folding.fold.of(group.map(|each| {
            let mut reader = Reader { matchup: self, locals, each, roll: &mut |_| 0.0 };
            folding.body.evaluate(&mut reader, &mut Vec::new())
        }))
    }

    fn read(&self, input: Input, locals: &[f64], each: usize) -> f64 {
        let (compiled, members) = (self.compiled, self.members);
        let score = |steps: &[i32], at: usize| compiled.laws.scales[at].value(steps[at]);
        let team_size = |member| self.team_of(member).len() as f64;
        let position = |member: usize| member - self.team_of(member).start;
        let who = |party| match party {
            Party::A | Party::It | Party::Other => members[0],
            Party::B | Party::Main => members[1],
            Party::Each => each,
        };
        let stacks = |party, wanted: &usize| -> f64 {
            let rules = compiled.cast[who(party)].rules().filter(|it| it.on == Occasion::Arrival);
            let given = rules.flat_map(Rule::operations).filter_map(|operation| match *operation {
                Operation::Give { status, stacks: Amount::Steps(stacks), .. }
                    if status == *wanted =>
                {
                    Some(stacks)
                }
                _ => None,
            });
            given.sum::<i32>().min(compiled.laws.statuses[*wanted].max as i32).into()
        };
        match input {
            Input::Local(slot) => locals[slot],
            Input::Current(Party::A, attribute) => score(&self.paid, attribute),
            Input::Current(party, at) | Input::Start(party, at) => {
                score(&compiled.cast[who(party)].start, at)
            }
            Input::Of(party, Trait::Seat) => who(party) as f64,
            Input::Of(party, Trait::Slot | Trait::StartSlot) => (position(who(party)) + 1) as f64,
            Input::Of(party, Trait::Stacks(status)) => stacks(party, &status),
            Input::Of(party, Trait::Tagged(tag)) => {
                compiled.laws.tags[tag].iter().map(|it| stacks(party, it)).sum()
            }
            Input::Of(_, Trait::Giver(_)) => -1.0,
            Input::Distance => {
                let [here, there] = members.map(|it| {
                    compiled.seats.places_of(compiled.cast[it].team, self.fight())[position(it)]
                });
                here.distance_squared(there).sqrt().min(self.rule.selection.range).into()
            }
            Input::Fight => (self.fight() + 1) as f64,
            Input::Allies => team_size(members[0]),
            Input::Enemies => team_size(members[1]),
            Input::Setting(place) => compiled.laws.settings.numbers()[place].into(),
            Input::Carried(_) | Input::Fallen | Input::Of(_, Trait::Meter) => 0.0,
            // The first round and the first strike. The others are not asked for, or not heeded.
            Input::Round
            | Input::Strike
            | Input::StruckNumber
            | Input::StruckHit
            | Input::StruckDamage
            | Input::HitRoll
            | Input::Action
            | Input::Amount
            | Input::With(_)
            | Input::Stacks
            | Input::Potency => 1.0,
        }
    }
}

/// From the values of a formula's steps. The built-in roll to hit gives its chance, so that it need
/// not be gone through face by face.
fn result(formula: &Expression, step: impl Fn(usize) -> f64) -> f64 {
    let (last, sides) = (formula.steps().len() - 1, f64::from(HIT_DIE));
    match Supplied::of(formula) {
        Some(Supplied::Hit) => step(last - 1).clamp(0.0, sides) / sides,
        _ => step(last),
    }
}

struct Reader<'a> {
    matchup: &'a Matchup<'a>,
    locals: &'a [f64],
    each: usize,
    roll: &'a mut dyn FnMut(Throw) -> f64,
}

impl Source<Input> for Reader<'_> {
    fn read(&mut self, input: Input) -> f64 {
        self.matchup.read(input, self.locals, self.each)
    }

    fn roll(&mut self, _: u32, throw: Throw) -> f64 {
        (self.roll)(throw)
    }

    fn fold(&mut self, folding: &Folding<Input>) -> f64 {
        self.matchup.fold(folding, self.locals)
    }
}

#[derive(Default)]
struct Sums {
    hits: f64,
    /// Each damage times its chance.
    weighted: f64,
    damage: Option<Bounds>,
}

impl Sums {
    fn add(&mut self, chance: f64, damage: f64) {
        if chance > 0.0 {
            let this = Bounds::exactly(damage);
            self.damage = Some(self.damage.map_or(this, |others| others.or(this)));
            self.hits += chance;
            self.weighted += chance * damage;
        }
    }
}
