//! Events as JSON. `docs/reports.md` lists the keys, and scripts rely on them.

use serde_json::{Map, Value, json};

use crate::battle::{Deed, Event, Fighter, Initiative, Landing};
use crate::model::{Attribute, Location, Scenario, Scores};

/// `round` is kept from one event to the next.
pub fn to_json(scenario: &Scenario, round: &mut u32, event: Event<'_>) -> Value {
    let who = |member: usize| {
        format!("{}.{}", scenario.team_of(member).key(), scenario.supers()[member].id)
    };
    let power_name = |power: usize| &scenario.powers()[power].name;
    let deed = |Deed { actor, power, target }, more: Value| {
        merged(
            json!({"actor": who(actor), "power": power_name(power), "target": who(target)}),
            more,
        )
    };
    let states = |fighters: &[Fighter]| {
        let state = |(member, fighter): (usize, &Fighter)| {
            let (at, scores) = (place(fighter.hero.location), named(fighter.current));
            json!({"member": who(member), "at": at, "scores": scores})
        };
        json!({"supers": fighters.iter().enumerate().map(state).collect::<Value>()})
    };
    let (kind, details) = match event {
        Event::Began { fighters } => ("began", states(fighters)),
        Event::RoundBegan { round: number, order } => {
            *round = number;
            let entry = |&Initiative { member, speed, roll }: &Initiative| json!({"member": who(member), "speed": speed, "roll": roll});
            ("round_began", json!({"order": order.iter().map(entry).collect::<Value>()}))
        }
        Event::Chose(chosen) => ("chose", deed(chosen, Value::Null)),
        Event::Moved { actor, from, to, step, gap, arrived } => (
            "moved",
            json!({
                "actor": who(actor), "from": place(from), "to": place(to),
                "step": real(step), "gap": real(gap), "arrived": arrived,
            }),
        ),
        Event::Targeted { actor, power, targets } => {
            let targets: Value = targets.iter().copied().map(who).collect();
            (
                "targeted",
                json!({"actor": who(actor), "power": power_name(power), "targets": targets}),
            )
        }
        Event::Rolled { deed: attack, roll, needed } => {
            ("rolled", deed(attack, json!({"roll": roll, "needed": needed, "hit": roll <= needed})))
        }
        Event::Damaged { deed: attack, damage, scores, .. } => {
            let sum = json!({
                "raw": damage.raw, "factor": damage.factor, "carried_in": damage.carried_in,
                "carried_out": damage.carried_out, "damage": damage.amount, "scores": named(scores),
            });
            ("damaged", deed(attack, sum))
        }
        Event::EffectLanded { deed: cast, landing, scores, .. } => {
            let (until, is_restart) = match landing {
                Landing::Timed { until } => (Some(until), false),
                Landing::Restarted { until } => (Some(until), true),
                Landing::Permanent => (None, false),
            };
            (
                "effect_landed",
                deed(
                    cast,
                    json!({"until": until, "restarted": is_restart, "scores": named(scores)}),
                ),
            )
        }
        Event::EffectEnded { member, power } => {
            ("effect_ended", json!({"member": who(member), "power": power_name(power)}))
        }
        Event::Down { member, by } => {
            ("down", json!({"member": who(member), "by": by.map(|deed| who(deed.actor))}))
        }
        Event::RoundEnded { fighters, .. } => ("round_ended", states(fighters)),
    };
    merged(json!({"round": *round, "event": kind}), details)
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

fn named(scores: Scores) -> Map<String, Value> {
    Attribute::ALL
        .into_iter()
        .map(|attribute| (attribute.name().to_owned(), scores[attribute].into()))
        .collect()
}

/// Widened by way of its shortest text, so that 0.1 doesn't become 0.10000000149.
pub fn real(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

pub fn place(Location(coordinates): Location) -> [f64; 3] {
    coordinates.map(real)
}
