//! The code of each step of the rules, the built-in formulas included.

use super::builder::{Builder, Code, Line, Read, Register};
use crate::dice::site;
use crate::formula::Op;
use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES};
use crate::model::{
    Action, Change, Compiled, Input, Movement, Program, Ranges, Rounding, Rule, Rules, Side,
};

/// The outputs of a blow's code. The amounts of its changes follow.
pub mod output {
    pub const HIT: usize = 0;
    pub const DAMAGE: usize = 1;
    pub const CARRIED: usize = 2;
    pub const LANDS: usize = 3;
    pub const CHANGES: usize = 4;
}

pub struct Writer<'a> {
    pub scenario: &'a Compiled,
    pub ranges: &'a Ranges<'a>,
    /// [`Compiled::touched`].
    pub is_touched: &'a [bool],
}

impl Writer<'_> {
    fn code(&self, outputs: impl FnOnce(&mut Builder) -> Vec<Register>) -> Code {
        let mut builder = Builder::new(self.scenario, self.ranges, self.is_touched);
        let outputs = outputs(&mut builder);
        builder.finish(&outputs)
    }

    pub fn plain(&self, program: &Program) -> Code {
        self.code(|code| vec![code.program(program)])
    }

    pub fn initiative(&self) -> Code {
        self.code(|code| match &self.scenario.laws().initiative {
            Rule::Absent => vec![code.constant(0)],
            Rule::Own(program) => vec![code.program(program)],
            Rule::BuiltIn => {
                let terms = [score(code, Side::A, Speed), code.read(Read::InitiativeRoll)];
                vec![code.apply(Op::Add, &terms)]
            }
        })
    }

    pub fn negated(&self, program: &Program) -> Code {
        self.code(|code| {
            let value = code.program(program);
            vec![code.apply(Op::Negate, &[value])]
        })
    }

    pub fn weight(&self, program: &Program) -> Code {
        self.code(|code| {
            let weight = code.program(program);
            vec![code.whole(weight, [0.0, MAX_AMOUNT])]
        })
    }

    /// The target's place among the candidates, from 1.
    pub fn random_target(&self) -> Code {
        self.code(|code| {
            let sides = code.read(Read::Pending);
            vec![code.push(Line::Die { site: site::TARGET, sides })]
        })
    }

    /// The strikes, and then each `once`.
    pub fn start(&self, Action { own, .. }: &Action) -> Option<Code> {
        (own.strikes.is_some() || !own.once.is_empty()).then(|| {
            self.code(|code| {
                let once = code.locals(&own.once);
                let strikes = or_one(code, own.strikes.as_ref());
                [vec![code.whole(strikes, [0.0, MAX_STRIKES.into()])], once].concat()
            })
        })
    }

    /// See [`output`].
    pub fn blow(&self, action: &Action) -> Code {
        self.code(|code| blow(code, self.scenario, action))
    }

    pub fn upkeep(&self) -> Code {
        self.code(|code| changes(code, self.scenario, &self.scenario.laws().upkeep))
    }

    /// `None` is no limit.
    pub fn pace(&self) -> Option<Code> {
        match (self.scenario.rules().movement, &self.scenario.laws().pace) {
            (Movement::Unlimited, _) | (_, Rule::Absent) => None,
            (_, Rule::BuiltIn) => Some(self.code(|code| vec![score(code, Side::A, Speed)])),
            (_, Rule::Own(program)) => Some(self.plain(program)),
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

/// In the order of [`output`].
fn blow(code: &mut Builder, scenario: &Compiled, action: &Action) -> Vec<Register> {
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
    [vec![hit, damage, carried, lands], changes(code, scenario, &own.changes)].concat()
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

/// Each amount in steps, as `Scale::change` gives it.
fn changes(code: &mut Builder, scenario: &Compiled, changes: &[Change]) -> Vec<Register> {
    let in_steps = |change: &Change| {
        let (unit, amount) =
            (scenario.laws().scales[change.attribute].unit, code.program(&change.amount));
        let held = code.clamp(amount, [-MAX_AMOUNT, MAX_AMOUNT]);
        let steps = code.with(Op::Multiply, held, unit);
        code.apply(if unit == 1.0 { Op::Floor } else { Op::Round }, &[steps])
    };
    changes.iter().map(in_steps).collect()
}
