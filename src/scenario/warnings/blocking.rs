//! Versions of a power that doesn't stack keep each other from landing on the same target.

use std::collections::HashSet;

use super::Warning;
use crate::model::{Affects, Power, Scenario};
use crate::words::quoted;

pub(super) fn blocked_effects(scenario: &Scenario) -> Vec<Warning> {
    let mut users: Vec<(usize, usize)> = Vec::new();
    for member in 0..scenario.supers().len() {
        let lone =
            scenario.choices(member).iter().filter(|&&power| !scenario.powers()[power].stacks);
        users.extend(lone.map(|&power| (member, power)));
    }
    let lands_on = |member: usize, power: &Power| match power.affects {
        Affects::Enemies => scenario.members(scenario.team_of(member).other()),
        Affects::Allies => scenario.members(scenario.team_of(member)),
        Affects::Caster => member..member + 1,
        Affects::It | Affects::Other => 0..scenario.supers().len(),
    };
    // One of each version for each set of targets keeps the pairs few.
    let mut seen = HashSet::new();
    users.retain(|&(member, power)| {
        seen.insert((power, lands_on(member, &scenario.powers()[power])))
    });
    let mut warnings: Vec<Warning> = Vec::new();
    for (&(one, weak), &(other, strong)) in
        users.iter().flat_map(|one| users.iter().map(move |other| (one, other)))
    {
        let [weaker, stronger] = [weak, strong].map(|power| &scenario.powers()[power]);
        let (these, those) = (lands_on(one, weaker), lands_on(other, stronger));
        if weaker.name == stronger.name
            && these.start < those.end
            && those.start < these.end
            && is_weaker(weaker, stronger)
            && warnings.iter().all(|warning| warning.key != weaker.name)
        {
            let [one, other] = [one, other].map(|member| quoted(&scenario.supers()[member].id));
            let text = format!(
                "power {} does not stack, and the weaker version of {one} can keep the stronger one of \
                 {other} from landing, as that only restarts it; make them two powers, or set `stacks = true`",
                quoted(&weaker.name)
            );
            warnings.push(Warning { key: weaker.name.clone(), text });
        }
    }
    warnings
}

/// Whether it has an effect, and some part of that is smaller than the other's.
fn is_weaker(power: &Power, other: &Power) -> bool {
    let mut built_in = power.effect.0.iter().zip(&other.effect.0);
    let own_part = |attribute| power.own.effect.get(attribute).map_or(0.0, |part| part.abs());
    (!power.effect.is_none() || power.own.effect.values().any(|&part| part != 0.0))
        && (built_in.any(|(own, others)| own.abs() < others.abs())
            || other
                .own
                .effect
                .iter()
                .any(|(attribute, others)| own_part(attribute) < others.abs()))
}
