//! What a `min` or a `max` that the designer never wrote takes away.

use super::Warning;
use crate::formula::Formula;
use crate::model::{Changed, Equipment, Power, Scenario, Super};
use crate::scenario::file::File;
use crate::scenario::file::glossary::Bearer;
use crate::words::{number, quoted};

pub(super) fn held_scores(file: &File, scenario: &Scenario) -> Vec<Warning> {
    let (game, mut warnings) = (scenario.game(), Vec::new());
    for (score, declared) in game.attributes().iter().enumerate() {
        let (name, glossary) = (&declared.name, &file.glossary);
        let written =
            glossary.place(Bearer::Heroes, name).map(|at| &glossary.of(Bearer::Heroes)[at]);
        let has_default = |key| written.is_none_or(|it| it.record.get(key).is_none());
        // That the built-in four and health stop at 0 is a rule of the game.
        let has_floor = written.is_some() && score != game.health() && has_default("min");
        let is_held = |total: f64| {
            (total > declared.max && has_default("max")) || (total < declared.min && has_floor)
        };
        let total = |member: &Super| with_equipment(scenario, member, score);
        let mut texts = Vec::new();
        if let Some(member) = scenario.supers().iter().find(|member| is_held(total(member))) {
            let (id, total) = (quoted(&member.id), total(member));
            let (key, limit) =
                if total < declared.min { ("min", declared.min) } else { ("max", declared.max) };
            let remedy = match written {
                Some(_) => format!("give the attribute a `{key}`"),
                None => "lower it".to_owned(),
            };
            texts.push((key, format!(
                "with equipment, the {name} of {id} comes to {}, and is held to {limit}; {remedy}",
                number(total)
            )));
        }
        let is_at_floor = || scenario.supers().iter().all(|member| total(member) <= declared.min);
        let lowering =
            only_lowered_by(scenario, score).or_else(|| status_lowering(scenario, score));
        if let Some(cause) = lowering.filter(|_| has_floor && is_at_floor()) {
            texts.push(("effect", format!(
                "{cause} lowers {name}, which is 0 for everyone and is held there; give the attribute a `min` below 0"
            )));
        }
        warnings.extend(
            texts.into_iter().map(|(key, text)| Warning { key: format!("{name}.{key}"), text }),
        );
    }
    warnings
}

fn with_equipment(scenario: &Scenario, member: &Super, score: usize) -> f64 {
    let part = |item: &Equipment| {
        let built_in = item.effect.0.get(score).map_or(0.0, |&part| f64::from(part));
        item.own_effect.get(&score).copied().unwrap_or(built_in)
    };
    scenario.game().own_score(member, score) + member.equipment.iter().map(part).sum::<f64>()
}

/// A power whose effect lowers a declared attribute that nothing could raise.
fn only_lowered_by(scenario: &Scenario, score: usize) -> Option<String> {
    let part = |power: &Power| power.own.effect.get(&score).copied().unwrap_or_default();
    let may_raise = |power: &Power| {
        part(power) > 0.0
            || power.own.aura.contains_key(&score)
            || power.own.change.keys().any(|key| key.1 == Changed::Score(score))
    };
    if scenario.rules().own.upkeep.contains_key(&score) || scenario.powers().iter().any(may_raise) {
        return None;
    }
    scenario
        .powers()
        .iter()
        .find(|power| part(power) < 0.0)
        .map(|power| format!("power {}", quoted(&power.name)))
}

/// A status whose effect lowers an attribute by a fixed amount.
fn status_lowering(scenario: &Scenario, score: usize) -> Option<String> {
    let mut statuses = scenario.rules().own.statuses.iter().zip(scenario.game().statuses());
    let lowers = |it: &Formula| it.text().parse().is_ok_and(|by: f64| by < 0.0);
    let (_, name) = statuses.find(|(status, _)| status.effect.get(&score).is_some_and(lowers))?;
    Some(format!("status {}", quoted(name)))
}
