//! The arithmetic of a replay, written out so that a reader can check it against the rules.

use crate::engine::reference::Working;
use crate::formula::{Legend, Step, shown};
use crate::model::Attribute::{Agility, Endurance, Speed, Strength};
use crate::model::program::{Carried, Input, Party, Supplied, slot};
use crate::model::{Damage, Rounding, Rules, Scenario, Scores};
use crate::words::printable;

/// How a blow came about, as far as its supplied formulas have told. Those are not shown as
/// written ones are.
#[derive(Default)]
pub struct Blow {
    pub roll: Option<Roll>,
    pub wound: Wound,
}

/// The built-in roll to hit: a hit if `roll <= needed`.
#[derive(Clone, Copy)]
pub struct Roll {
    pub roll: i32,
    pub needed: i32,
}

#[derive(Clone, Copy, Default)]
pub enum Wound {
    /// The attack has no damage.
    #[default]
    None,
    BuiltIn {
        damage: Damage,
        attacker: Scores,
        defender: Scores,
    },
    Own {
        exact: f64,
        carried_in: f64,
        carried_out: f64,
    },
}

impl Blow {
    /// Takes in a formula's working, if that formula is a supplied one.
    pub fn note(&mut self, rules: &Rules, Working { program, values }: Working<'_>) {
        let Some(supplied) = Supplied::of(program) else { return };
        let (steps, last) = (program.steps(), values.len() - 1);
        let read = |input| {
            steps.iter().position(|step| *step == Step::Input(input)).map_or(0.0, |at| values[at])
        };
        match supplied {
            Supplied::Never | Supplied::Speed | Supplied::Quotient | Supplied::Remainder => {}
            Supplied::Hit => {
                let [roll, needed] = [read(Input::HitRoll), values[last - 1]].map(|it| it as i32);
                self.roll = Some(Roll { roll, needed });
            }
            Supplied::Dividend | Supplied::CarryingDividend => {
                let [attacker, defender] = [Party::A, Party::B].map(|side| {
                    Scores(std::array::from_fn(|at| read(Input::Current(side, at)) as i32))
                });
                let carried = read(Input::Carried(Carried::Remainder)) as i32;
                let damage = rules.damage(attacker, defender, carried);
                self.wound = Wound::BuiltIn { damage, attacker, defender };
            }
            Supplied::RoundedDown
            | Supplied::RoundedToNearest
            | Supplied::RoundedUp
            | Supplied::CarryingTotal
            | Supplied::Fraction => {
                let [exact, carried_in] =
                    [Input::Local(slot::EXACT), Input::Carried(Carried::Fraction)].map(read);
                let carried_out = if supplied == Supplied::Fraction { values[last] } else { 0.0 };
                self.wound = Wound::Own { exact, carried_in, carried_out };
            }
        }
    }
}

/// Whether initiative is speed plus the die.
pub fn has_built_in_initiative(scenario: &Scenario) -> bool {
    scenario.compiled().laws().initiative.as_ref().and_then(Supplied::of).is_some()
}

/// `hit: d20 + a.bonus >= 12 -> [9] + 4 >= 12 -> true`. `None` for a plain number or truth value.
pub fn formula(legend: Legend, Working { program, values }: Working<'_>) -> Option<String> {
    let mut steps = vec![
        program.formula().text().to_owned(),
        program.filled_in(values, legend),
        program.result_in_words(values, legend),
    ];
    steps.iter_mut().for_each(|step| *step = Vec::from_iter(step.split_whitespace()).join(" "));
    steps.dedup_by(|later, earlier| later == earlier || *earlier == format!("[{later}]"));
    (steps.len() > 1).then(|| printable(&format!("{}: {}", program.key(), steps.join(" -> "))))
}

/// How a formula's damage became `amount`, if it is not simply that.
pub fn rounding(rules: &Rules, [exact, carried_in, carried_out]: [f64; 3], amount: i32) -> String {
    let mut words = shown(exact);
    if words == amount.to_string() && shown(carried_in) == "0" {
        return String::new();
    }
    for (carried, way) in [(carried_in, "in"), (carried_out, "on")] {
        if shown(carried) != "0" {
            words += &format!(", {} carried {way}", shown(carried));
        }
    }
    let was_raised = amount == rules.min_damage && exact + carried_in < f64::from(amount);
    format!(" ({words}, {})", if was_raised { "raised to the least" } else { "rounded" })
}

pub fn built_in(rules: &Rules, damage: Damage, attacker: Scores, defender: Scores) -> [String; 2] {
    let Damage { raw, factor, carried_in, carried_out, amount } = damage;
    let (base, divisor) = (rules.damage_base, rules.damage_divisor);
    let (strength, speed, agility, endurance) =
        (attacker[Strength], attacker[Speed], defender[Agility], defender[Endurance]);
    let sum = base + (strength + speed) - (agility + endurance);
    let floor = if sum < 0 { ", which counts as 0" } else { "" };
    let mut product = format!("{raw} * ({} + {})", rules.damage_offset, attacker[Endurance]);
    if carried_in > 0 {
        product = format!("({product} + {carried_in} carried)");
    }
    let dividend = raw * factor + carried_in;
    let rounded = (dividend + rules.rounding_bias()) / divisor;
    let mut result = quotient(dividend, divisor);
    if dividend % divisor != 0 {
        result += &format!(", rounded to {rounded}");
    }
    if rules.damage_rounding == Rounding::Carry && carried_out > 0 {
        result += &format!(" with {carried_out} carried on");
    }
    if amount > rounded {
        result += &format!(", raised to {amount}");
    }
    [
        format!("raw = {base} + ({strength} + {speed}) - ({agility} + {endurance}) = {sum}{floor}"),
        format!("damage = {product} / {divisor} = {result}"),
    ]
}

/// Cut, not rounded, after three decimals: 3.9995 must not read as 4 and then round down to 3.
fn quotient(dividend: i32, divisor: i32) -> String {
    let (scaled, divisor) = (i64::from(dividend) * 1000, i64::from(divisor));
    let thousandths = scaled / divisor;
    match scaled % divisor {
        0 => (thousandths as f64 / 1000.0).to_string(),
        _ => format!("{}.{:03}...", thousandths / 1000, thousandths % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotient_is_exact_or_says_that_it_goes_on() {
        let shown = [(7500, 2000), (8000, 2000), (7999, 2000), (0, 7)]
            .map(|(top, bottom)| quotient(top, bottom));
        assert_eq!(shown, ["3.75", "4", "3.999...", "0"]);
    }
}
