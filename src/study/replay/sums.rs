//! The arithmetic of a replay, written out so that a reader can check it against the rules.

use crate::engine::reference::Working;
use crate::formula::shown;
use crate::model::Attribute::{Agility, Endurance, Speed, Strength};
use crate::model::{Damage, Game, Rounding, Rules, Scores};
use crate::words::printable;

/// `hit: d20 + a.bonus >= 12 -> [9] + 4 >= 12 -> true`. `None` for a plain number or truth value.
pub fn formula(game: &Game, Working { program, values }: Working<'_>) -> Option<String> {
    let mut steps = vec![
        program.formula().text().to_owned(),
        program.filled_in(values, game.labels()),
        program.result_in_words(values, game.labels()),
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

pub fn built_in(rules: &Rules, damage: Damage, attacker: Scores, defender: Scores) -> String {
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
    format!(
        "      raw = {base} + ({strength} + {speed}) - ({agility} + {endurance}) = \
         {sum}{floor}\n      damage = {product} / {divisor} = {result}"
    )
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
