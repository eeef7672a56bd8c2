//! Weights as the lines of a style.

use super::course::Skill;
use super::pupils::{Class, Pick};
use crate::engine::learner::Weights;
use crate::formula::Type;
use crate::model::program::Expression;
use crate::verdicts::tactics::Term;
use crate::words::number;

fn line(pick: &Pick, keys: &str) -> String {
    let is_bare = pick.name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let name = if is_bare { pick.name.clone() } else { quoted(&pick.name) };
    format!("{name} = {{ {keys} }}\n")
}

fn quoted(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// The style that a [`Playground`](crate::engine::learner::Playground) needs.
pub(super) fn style_of_choices(picks: &[Pick]) -> String {
    let each = picks.iter().zip(1..);
    each.map(|(pick, weight)| line(pick, &format!("priority = 0, weight = {weight}"))).collect()
}

impl Class<'_> {
    /// The lines of one of the design's styles, for a copy of it.
    pub fn tactics_of(&self, style: &str) -> String {
        let at_random = |pick: &Pick| {
            let target = if pick.has_a_target { "" } else { ", target = \"random\"" };
            line(pick, &format!("priority = 0, weight = 1{target}"))
        };
        match self.design.style_toml(style) {
            Some(text) => text.split_once('\n').map_or("", |(_, lines)| lines).to_owned(),
            None if style == "random" => self.picks.iter().map(at_random).collect(),
            None => String::new(),
        }
    }

    /// For [`rounded`] weights.
    pub fn tactics(&self, weights: &Weights) -> String {
        let tactic = |(pick, weights): (&Pick, &Vec<f32>)| {
            let priority = self.formula(weights);
            let priority =
                if priority.parse::<f64>().is_ok() { priority } else { quoted(&priority) };
            let weight = if pick.has_a_weight { ", weight = 1" } else { "" };
            line(pick, &format!("priority = {priority}{weight}"))
        };
        self.picks.iter().zip(weights).map(tactic).collect()
    }

    /// The terms of its formulas, for telling in words.
    pub fn terms(&self, Skill { learner, weights }: &Skill) -> Vec<Term<'_>> {
        let (features, mut terms) = (&self.playground.features, Vec::new());
        for (pick, weights) in self.picks.iter().zip(weights) {
            let scales = learner.scaling.unscaled(&vec![1.0; weights.len()]);
            let each = features.all().enumerate().take(weights.len()).skip(1);
            terms.extend(each.filter(|&(at, _)| scales[at] > 0.0).map(|(at, feature)| Term {
                power: &pick.name,
                feature: feature.formula().text(),
                is_a_test: *feature.gives() == Type::Truth,
                is_aimed: at >= features.general.len(),
                weight: weights[at],
                sway: weights[at] / scales[at],
            }));
        }
        terms
    }

    fn formula(&self, weights: &[f32]) -> String {
        let mut formula = weights[0].to_string();
        for (&weight, feature) in weights.iter().zip(self.playground.features.all()).skip(1) {
            if weight != 0.0 {
                let sign = if weight < 0.0 { '-' } else { '+' };
                formula += &format!(" {sign} {}", term(weight.abs(), feature));
            }
        }
        formula.strip_prefix("0 + ").unwrap_or(&formula).to_owned()
    }
}

fn term(weight: f32, feature: &Expression) -> String {
    let text = feature.formula().text();
    match text.strip_prefix("1 / ") {
        _ if *feature.gives() == Type::Truth => format!("({text} ? {weight} : 0)"),
        Some(divisor) => format!("{weight} / {divisor}"),
        None if weight == 1.0 => text.to_owned(),
        None => format!("{weight} * {text}"),
    }
}

/// To two digits. The constant makes up for what that changes at the features' `means`.
pub(super) fn rounded(weights: &Weights, means: &[f32]) -> Weights {
    let of_power = |weights: &Vec<f32>| {
        let two_digits = |it: &f32| format!("{it:.1e}").parse().unwrap_or(0.0);
        let mut short: Vec<f32> = weights.iter().map(two_digits).collect();
        let lost = (1..short.len()).map(|at| (weights[at] - short[at]) * means[at]);
        let tenths = (f64::from(weights[0] + lost.sum::<f32>()) * 10.0).round();
        short[0] = number(tenths / 10.0).parse().unwrap_or(0.0);
        short
    };
    weights.iter().map(of_power).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_the_priority_at_the_means() {
        let short = rounded(&vec![vec![1.0, 0.01234, -56.7, 0.0]], &[0.0, 1000.0, 2.0, 9.0]);
        assert_eq!(short, [[1.9, 0.012, -57.0, 0.0]]);
    }
}
