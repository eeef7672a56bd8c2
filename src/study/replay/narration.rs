//! Events in words, with all the arithmetic that a reader needs to check them against the rules.

use crate::battle::{Deed, Event, Fighter, Initiative, Landing};
use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::{Damage, Effect, Location, Rounding, Scenario, Scores, Super, Team};
use crate::words::printable;

pub struct Narrator<'a> {
    scenario: &'a Scenario,
    /// Each member's id, after its team's key if the other team has one alike.
    names: Vec<String>,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let supers = scenario.supers();
        let name = |(member, hero): (usize, &Super)| match supers
            .iter()
            .filter(|other| other.id == hero.id)
            .count()
        {
            1 => printable(&hero.id),
            _ => format!("{}.{}", scenario.team_of(member).key(), printable(&hero.id)),
        };
        Self { scenario, names: supers.iter().enumerate().map(name).collect() }
    }

    /// One or more lines.
    pub fn tell(&self, event: Event<'_>) -> String {
        let name = |member: usize| &self.names[member];
        match event {
            Event::Began { fighters } => {
                Team::BOTH.map(|team| self.roll_call(team, fighters)).join("\n")
            }
            Event::RoundBegan { round, order } => {
                let entry = |&Initiative { member, speed, roll }: &Initiative| {
                    format!("{} {speed}+{roll}={}", name(member), speed + roll)
                };
                format!(
                    "\nRound {round}\n  order (speed+roll): {}",
                    joined(order.iter().map(entry))
                )
            }
            Event::Chose(Deed { actor, power, target }) => {
                let range = length(self.scenario.powers()[power].range);
                let aim = if target == actor {
                    "on itself".into()
                } else {
                    format!("(range {range}) for {}", name(target))
                };
                format!("  {} draws {} {aim}", name(actor), self.power_name(power))
            }
            Event::Moved { from, to, step, gap, arrived, .. } => format!(
                "    moves {} from {} to {}, {} away{}",
                length(step),
                place(from),
                place(to),
                length(gap),
                if arrived { "" } else { ": out of range, so the turn ends" }
            ),
            Event::Targeted { targets, .. } => format!(
                "    targets: {}",
                joined(targets.iter().map(|target| name(*target).clone()))
            ),
            Event::Rolled { deed, roll, needed } => format!(
                "    rolls {roll} against {}, needing {needed} or less: {}",
                name(deed.target),
                if roll <= needed { "hit" } else { "miss" }
            ),
            Event::Damaged { deed, damage, attacker, defender, scores } => format!(
                "{}; {} has {} endurance",
                self.arithmetic(damage, attacker, defender),
                name(deed.target),
                scores[Endurance]
            ),
            Event::EffectLanded { deed, landing, scores, .. } => {
                self.landing(deed, landing, scores)
            }
            Event::EffectEnded { member, power } => {
                format!("  {} ends on {}", self.power_name(power), name(member))
            }
            Event::Down { member, by: Some(_) } => format!("    {} is down", name(member)),
            Event::Down { member, by: None } => format!("  {} is down", name(member)),
            Event::RoundEnded { fighters, .. } => {
                let left =
                    fighters.iter().zip(&self.names).filter(|(fighter, _)| fighter.is_standing());
                let left = joined(
                    left.map(|(fighter, name)| format!("{name} {}", fighter.current[Endurance])),
                );
                if left.is_empty() {
                    "  nobody is standing".into()
                } else {
                    format!("  endurance: {left}")
                }
            }
        }
    }

    fn power_name(&self, power: usize) -> String {
        printable(&self.scenario.powers()[power].name)
    }

    fn roll_call(&self, team: Team, fighters: &[Fighter]) -> String {
        let line = |member: usize| {
            let (name, fighter) = (&self.names[member], &fighters[member]);
            let scores = Attribute::ALL
                .map(|attribute| format!("{} {}", attribute.name(), fighter.current[attribute]));
            format!("\n  {name} at {}: {}", place(fighter.hero.location), scores.join(", "))
        };
        let members: String = self.scenario.members(team).map(line).collect();
        format!("\n{}{members}", printable(self.scenario.team_name(team)))
    }

    fn arithmetic(&self, damage: Damage, attacker: Scores, defender: Scores) -> String {
        let (rules, Damage { raw, factor, carried_in, carried_out, amount }) =
            (self.scenario.rules(), damage);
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

    fn landing(&self, deed: Deed, landing: Landing, scores: Scores) -> String {
        let (power, target) = (self.power_name(deed.power), &self.names[deed.target]);
        let effect = self.scenario.powers()[deed.power].effect;
        match landing {
            Landing::Restarted { until } => {
                format!("      {power} is renewed on {target} through round {until}")
            }
            Landing::Timed { until } => format!(
                "      {power} lands on {target} through round {until}: {}",
                changes(effect, scores)
            ),
            Landing::Permanent => {
                format!("      {power} lands on {target} for good: {}", changes(effect, scores))
            }
        }
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Each part of an effect, with the score that it leaves.
fn changes(effect: Effect, scores: Scores) -> String {
    let changed = Attribute::ALL.into_iter().filter(|attribute| effect[*attribute] != 0);
    joined(changed.map(|attribute| {
        format!("{} {:+} (now {})", attribute.name(), effect[attribute], scores[attribute])
    }))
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

fn length(value: f32) -> String {
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

fn place(Location(coordinates): Location) -> String {
    format!("({})", coordinates.map(length).join(", "))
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
