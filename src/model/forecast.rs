//! What one attack does to one enemy: a first strike in the first round, at starting scores.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::compiled::{Action, Compiled, Input, Local, Program, Rule};
use super::effect::Scores;
use super::limits::MAX_AMOUNT;
use super::own::Side;
use super::power::PowerId;
use super::rules::Rounding;
use crate::formula::{Bounds, Odds, Source, Throw, down, up};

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
    action: &'a Action,
    members: [usize; 2],
    /// The attacker's have paid the cost.
    scores: [Vec<i32>; 2],
}

impl Compiled {
    /// `None` if the attacker has no such attack, or if it depends on the blow that it answers.
    pub fn matchup(&self, attacker: usize, power: PowerId, defender: usize) -> Option<Matchup<'_>> {
        let choice = self.supers[attacker].choices.iter().find(|choice| choice.power() == power)?;
        let (action, members) = (&*choice.action, [attacker, defender]);
        let mut scores = members.map(|member| self.supers[member].start.clone());
        for &(attribute, cost) in &action.own.cost {
            scores[0][attribute] =
                (scores[0][attribute] - cost).max(self.laws.scales[attribute].min);
        }
        let rules = [&action.own.hit, &action.own.damage].into_iter().filter_map(Rule::program);
        let mut inputs =
            action.locals().map(|local| &local.value).chain(rules).flat_map(Program::inputs);
        let answers = inputs.any(|input| matches!(input, Input::StruckDamage | Input::StruckHit));
        (action.is_attack() && !answers).then_some(Matchup {
            compiled: self,
            action,
            members,
            scores,
        })
    }
}

impl Matchup<'_> {
    /// It takes up to some milliseconds. `samples` are rolled only if the exact figures are too
    /// much work.
    pub fn forecast(&self, samples: usize) -> Forecast {
        let (locals, mut sums) = (Vec::from_iter(self.action.locals()), Sums::default());
        let (mut odds, mut values) = (Odds::new(MOST_WORK), vec![0.0; locals.len()]);
        if self.go_through(&locals, &mut values, 1.0, &mut odds, &mut sums).is_some() {
            return self.summed(&sums, true);
        }
        let (mut sums, mut rng) = (Sums::default(), ChaCha8Rng::seed_from_u64(0));
        for _ in 0..samples {
            let (hits, damage) = self.blow(|throw| throw.result(|_| rng.next_u32()));
            sums.add(hits / samples as f64, damage);
        }
        self.summed(&Sums { damage: Some(self.bounds().1), ..sums }, false)
    }

    /// Adds each outcome of the `locals` that are left, given the `values` of the others, which
    /// have this `chance`. Once all are known, the hit and the damage share no die.
    fn go_through(
        &self,
        locals: &[&Local],
        values: &mut [f64],
        chance: f64,
        odds: &mut Odds,
        sums: &mut Sums,
    ) -> Option<()> {
        let read = |input| if let Input::Local(at) = input { values[at] } else { self.read(input) };
        if let Some((local, rest)) = locals.split_first() {
            let outcomes = odds.of(&local.value, read)?;
            for (done, &(value, share)) in outcomes.iter().enumerate() {
                values[local.slot] = value;
                let before = odds.work_left;
                self.go_through(rest, values, chance * share, odds, sums)?;
                // Giving up early is what keeps a hopeless case quick.
                let to_come = (before - odds.work_left).saturating_mul(outcomes.len() - done - 1);
                (to_come <= odds.work_left).then_some(())?;
            }
            return Some(());
        }
        let mut outcomes = |rule: &Rule| match rule.program() {
            Some(program) => odds.of(program, read),
            None => Some(vec![(0.0, 1.0)]),
        };
        let hits = outcomes(&self.action.own.hit)?.into_iter();
        let hits: f64 = hits.map(|(value, share)| share * self.hit_chance(|_| value)).sum();
        if hits > 0.0 {
            for (value, share) in outcomes(&self.action.own.damage)? {
                sums.add(chance * hits * share, self.damage(|_| value));
            }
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
    fn blow(&self, roll: impl FnMut(Throw) -> f64) -> (f64, f64) {
        let locals = vec![0.0; self.action.locals().count()];
        let (mut reader, mut values) = (Reader { matchup: self, locals, roll }, Vec::new());
        for local in self.action.locals() {
            reader.locals[local.slot] = local.value.evaluate(&mut reader, &mut values);
        }
        let mut value = |program: &Program| program.evaluate(&mut reader, &mut values);
        match self.hit_chance(&mut value) {
            0.0 => (0.0, 0.0),
            hits => (hits, self.damage(value)),
        }
    }

    /// Whether it may hit, and the bounds of its damage.
    fn bounds(&self) -> (bool, Bounds) {
        let mut locals = vec![Bounds::ANY; self.action.locals().count()];
        let value = |program: &Program, locals: &[Bounds]| {
            let read = |input| match input {
                Input::Local(slot) => locals[slot],
                _ => Bounds::exactly(self.read(input)),
            };
            program.bounds(read).pop().unwrap_or(Bounds::ANY)
        };
        for local in self.action.locals() {
            locals[local.slot] = value(&local.value, &locals);
        }
        let least = self.damage(|program| value(program, &locals).least);
        let most = self.damage(|program| value(program, &locals).most);
        let may_hit = self.hit_chance(|program| value(program, &locals).most) > 0.0;
        (may_hit, Bounds { least, most, is_whole: false })
    }

    fn hit_chance(&self, value: impl FnOnce(&Program) -> f64) -> f64 {
        match &self.action.own.hit {
            Rule::Absent => 1.0,
            Rule::Own(program) => value(program),
            Rule::BuiltIn => {
                let [attacker, defender] = self.scores.each_ref().map(|it| Scores::first_of(it));
                f64::from(self.compiled.rules.needed_to_hit(attacker, defender).clamp(0, 100))
                    / 100.0
            }
        }
    }

    /// Under `"carry"` it keeps its fraction, as many hits do between them.
    fn damage(&self, value: impl FnOnce(&Program) -> f64) -> f64 {
        let rules = &self.compiled.rules;
        let (exact, rounded) = match &self.action.own.damage {
            Rule::Absent => return 0.0,
            Rule::Own(program) => {
                let exact = value(program);
                (exact, rules.round_damage(exact, 0.0).0)
            }
            Rule::BuiltIn => {
                let [attacker, defender] = self.scores.each_ref().map(|it| Scores::first_of(it));
                let hit = rules.damage(attacker, defender, 0);
                (
                    f64::from(hit.raw * hit.factor) / f64::from(rules.damage_divisor),
                    hit.amount.into(),
                )
            }
        };
        match rules.damage_rounding {
            Rounding::Carry => exact.clamp(rules.min_damage.into(), MAX_AMOUNT),
            _ => rounded,
        }
    }

    fn read(&self, input: Input) -> f64 {
        let (compiled, [attacker, defender]) = (self.compiled, self.members);
        let member = |side: Side| &compiled.supers[self.members[side as usize]];
        let score = |steps: &[i32], at: usize| f64::from(steps[at]) / compiled.laws.scales[at].unit;
        let team_size = |member| compiled.members(compiled.team_of(member)).len() as f64;
        match input {
            Input::Current(side, attribute) => score(&self.scores[side as usize], attribute),
            Input::Start(side, attribute) => score(&member(side).start, attribute),
            Input::Distance => {
                let apart = member(Side::A).location.distance_squared(member(Side::B).location);
                apart.sqrt().min(self.action.range).into()
            }
            Input::Allies => team_size(attacker),
            Input::Enemies => team_size(defender),
            // The first round and the first strike. Nothing else is asked for.
            _ => 1.0,
        }
    }
}

struct Reader<'a, F> {
    matchup: &'a Matchup<'a>,
    locals: Vec<f64>,
    roll: F,
}

impl<F: FnMut(Throw) -> f64> Source<Input> for Reader<'_, F> {
    fn read(&self, input: Input) -> f64 {
        if let Input::Local(slot) = input { self.locals[slot] } else { self.matchup.read(input) }
    }

    fn roll(&mut self, _: u32, throw: Throw) -> f64 {
        (self.roll)(throw)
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
