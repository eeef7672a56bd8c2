//! The code of each step of the rules, the built-in formulas included.

use super::builder::{Builder, Line};
use super::{Code, Read, Register};
use crate::engine::dice::site;
use crate::formula::{Bounds, Op};
use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES};
use crate::model::{
    Action, Change, Compiled, Input, Movement, Program, Ranges, Rounding, Rule, Rules, Side,
};

/// The whole outputs of a blow's code. The amounts of its changes follow. On a miss all are 0.
pub mod output {
    pub const HIT: usize = 0;
    pub const DAMAGE: usize = 1;
    pub const LANDS: usize = 2;
    pub const CHANGES: usize = 3;
}

pub struct Writer<'a> {
    pub scenario: &'a Compiled,
    pub ranges: &'a Ranges<'a>,
    /// [`Compiled::touched`].
    pub is_touched: &'a [bool],
}

impl Writer<'_> {
    fn whole(&self, output: impl FnOnce(&mut Builder) -> Register) -> Code {
        let mut code = Builder::new(self);
        let output = output(&mut code);
        code.finish(vec![output], Vec::new())
    }

    fn real(&self, output: impl FnOnce(&mut Builder) -> Register) -> Code {
        let mut code = Builder::new(self);
        let output = output(&mut code);
        code.finish(Vec::new(), vec![output])
    }

    pub fn truth(&self, program: &Program) -> Code {
        self.whole(|code| code.program(program))
    }

    /// Its output is whole if it can be.
    pub fn measure(&self, program: &Program, sign: f64) -> Code {
        let mut code = Builder::new(self);
        let value = code.program(program);
        let signed = code.with(Op::Multiply, value, sign);
        match code.bounds(signed) {
            bounds if bounds.is_whole && bounds.reach() <= i32::MAX.into() => {
                code.finish(vec![signed], Vec::new())
            }
            _ => code.finish(Vec::new(), vec![signed]),
        }
    }

    /// Without the built-in die.
    pub fn initiative(&self) -> Code {
        self.real(|code| self.write_initiative(code))
    }

    /// Initiative less the least that it can be, if that is always whole and below `span`.
    pub fn small_initiative(&self, span: i32) -> Option<Code> {
        let mut code = Builder::new(self);
        let value = self.write_initiative(&mut code);
        let Bounds { least, most, is_whole } = code.bounds(value);
        let above = code.with(Op::Subtract, value, least);
        (is_whole && most - least < span.into()).then(|| code.finish(vec![above], Vec::new()))
    }

    fn write_initiative(&self, code: &mut Builder) -> Register {
        match &self.scenario.laws().initiative {
            Rule::Absent => code.constant(0),
            Rule::Own(program) => code.program(program),
            Rule::BuiltIn => score(code, Side::A, Speed),
        }
    }

    pub fn weight(&self, program: &Program) -> Code {
        self.whole(|code| {
            let weight = code.program(program);
            code.whole(weight, [0.0, MAX_AMOUNT])
        })
    }

    /// The word that draws a target, less 2^31.
    pub fn random_target(&self) -> Code {
        self.whole(|code| code.push(Line::Word { site: site::TARGET }))
    }

    /// The strikes, and each `once` as a real output.
    pub fn start(&self, Action { own, .. }: &Action) -> Option<Code> {
        (own.strikes.is_some() || !own.once.is_empty()).then(|| {
            let mut code = Builder::new(self);
            let once = code.locals(&own.once);
            let strikes = or_one(&mut code, own.strikes.as_ref());
            let strikes = code.whole(strikes, [0.0, MAX_STRIKES.into()]);
            code.finish(vec![strikes], once)
        })
    }

    /// See [`output`]. If its damage carries, what `b` then carries is a real output.
    pub fn blow(&self, action: &Action) -> Code {
        let mut code = Builder::new(self);
        let (wholes, carried) = blow(&mut code, self.scenario, action);
        code.finish(wholes, Vec::from_iter(carried))
    }

    pub fn upkeep(&self) -> Code {
        let mut code = Builder::new(self);
        let amounts = changes(&mut code, self.scenario, &self.scenario.laws().upkeep);
        code.finish(amounts, Vec::new())
    }

    /// `None` is no limit.
    pub fn pace(&self) -> Option<Code> {
        match (self.scenario.rules().movement, &self.scenario.laws().pace) {
            (Movement::Unlimited, _) | (_, Rule::Absent) => None,
            (_, Rule::BuiltIn) => Some(self.real(|code| score(code, Side::A, Speed))),
            (_, Rule::Own(program)) => Some(self.real(|code| code.program(program))),
        }
    }
}

fn or_one(code: &mut Builder, program: Option<&Program>) -> Register {
    match program {
        Some(program) => code.program(program),
        None => code.constant(1),
    }
}

fn score(code: &mut Builder, side: Side, attribute: Attribute) -> Register {
    code.input(Input::Current(side, attribute as usize))
}

/// `base`, plus two of a's scores, less two of b's.
fn contest(code: &mut Builder, base: i32, sides: [[Attribute; 2]; 2]) -> Register {
    let [ours, theirs] = [Side::A, Side::B].map(|side| {
        let terms = sides[side as usize].map(|attribute| score(code, side, attribute));
        code.apply(Op::Add, &terms)
    });
    let lead = code.apply(Op::Subtract, &[ours, theirs]);
    code.with(Op::Add, lead, base)
}

fn blow(
    code: &mut Builder,
    scenario: &Compiled,
    action: &Action,
) -> (Vec<Register>, Option<Register>) {
    let (rules, own) = (scenario.rules(), &action.own);
    code.locals(&own.lets);
    let hit = match &own.hit {
        Rule::BuiltIn => {
            let terms =
                [code.read(Read::HitRoll), contest(code, rules.hit_base, [[Speed, Agility]; 2])];
            code.apply(Op::AtMost, &terms)
        }
        rule => or_one(code, rule.program()),
    };
    let [damage, carried] = match &own.damage {
        Rule::Absent => [code.constant(0); 2],
        Rule::BuiltIn => built_in_damage(code, rules),
        Rule::Own(program) => own_damage(code, rules, program),
    };
    code.provide(Input::Damage, damage);
    let lands = or_one(code, own.effect_when.as_ref());
    let on_a_hit = [vec![damage, lands], changes(code, scenario, &own.changes)].concat();
    let nothing = code.constant(0);
    let outputs = on_a_hit.into_iter().map(|it| code.apply(Op::Choose, &[hit, it, nothing]));
    let outputs = [hit].into_iter().chain(outputs).collect();
    let carried = Read::carried(&own.damage, rules).map(|read| {
        let before = code.read(read);
        code.apply(Op::Choose, &[hit, carried, before])
    });
    (outputs, carried)
}

/// [`Rules::damage`]. Its whole numbers are all exact as floats.
fn built_in_damage(code: &mut Builder, rules: &Rules) -> [Register; 2] {
    let carries = rules.damage_rounding == Rounding::Carry;
    let raw = contest(code, rules.damage_base, [[Strength, Speed], [Agility, Endurance]]);
    let endurance = score(code, Side::A, Endurance);
    let factors = [code.with(Op::Max, raw, 0), code.with(Op::Add, endurance, rules.damage_offset)];
    let extra =
        if carries { code.read(Read::Remainder) } else { code.constant(rules.rounding_bias()) };
    let product = code.apply(Op::Multiply, &factors);
    let dividend = code.apply(Op::Add, &[product, extra]);
    let quotient = code.with(Op::Quotient, dividend, rules.damage_divisor);
    let left = if carries {
        code.with(Op::Remainder, dividend, rules.damage_divisor)
    } else {
        code.constant(0)
    };
    [code.with(Op::Max, quotient, rules.min_damage), left]
}

/// [`Rules::round_damage`].
fn own_damage(code: &mut Builder, rules: &Rules, program: &Program) -> [Register; 2] {
    let carries = rules.damage_rounding == Rounding::Carry;
    let exact = code.program(program);
    let held = code.clamp(exact, [0.0, MAX_AMOUNT]);
    let carried = if carries { code.read(Read::Fraction) } else { code.constant(0) };
    let total = code.apply(Op::Add, &[held, carried]);
    let rounding = match rules.damage_rounding {
        Rounding::Down | Rounding::Carry => Op::Floor,
        Rounding::Nearest => Op::Round,
        Rounding::Up => Op::Ceil,
    };
    let rounded = code.apply(rounding, &[total]);
    let left = if carries { code.apply(Op::Subtract, &[total, rounded]) } else { code.constant(0) };
    [code.clamp(rounded, [rules.min_damage.into(), MAX_AMOUNT]), left]
}

/// Each amount in steps, as `Scale::change` gives it, but held to 32 bits: no score's limits are
/// further apart than that.
fn changes(code: &mut Builder, scenario: &Compiled, changes: &[Change]) -> Vec<Register> {
    let in_steps = |change: &Change| {
        let (unit, amount) =
            (scenario.laws().scales[change.attribute].unit, code.program(&change.amount));
        let held = code.clamp(amount, [-MAX_AMOUNT, MAX_AMOUNT]);
        let steps = code.with(Op::Multiply, held, unit);
        let steps = code.apply(if unit == 1.0 { Op::Floor } else { Op::Round }, &[steps]);
        code.clamp(steps, [-i32::MAX, i32::MAX].map(f64::from))
    };
    changes.iter().map(in_steps).collect()
}
