//! Events as JSON. `docs/reports.md` lists the keys, and scripts rely on them.

use serde_json::{Map, Value, json};

use super::sums::{Blow, Wound, has_built_in_initiative};
use crate::engine::reference::{Deed, Event, Fighter, Initiative, Landing, Obstacle, Working};
use crate::formula::Type;
use crate::model::program::Cause;
use crate::model::{Location, Scenario};

pub struct Scribe<'a> {
    scenario: &'a Scenario,
    /// The built-in game has one strike in each use, and tells of neither.
    has_strikes: bool,
    round: u32,
    blow: Blow,
}

impl<'a> Scribe<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, has_strikes: !scenario.is_built_in(), round: 0, blow: Blow::default() }
    }

    pub fn write(&mut self, event: Event<'_>) -> Option<Value> {
        match event {
            Event::RoundBegan { round, .. } => self.round = round,
            Event::Worked { working, .. } if self.blow.note(self.scenario.rules(), working) => {
                return None;
            }
            _ => {}
        }
        let (kind, details) = self.details(event)?;
        if matches!(event, Event::Rolled { .. } | Event::Damaged { .. }) {
            self.blow = Blow::default();
        }
        Some(merged(json!({"round": self.round, "event": kind}), details))
    }

    fn details(&self, event: Event<'_>) -> Option<(&'static str, Value)> {
        let (who, power_name) =
            (|member| self.who(member), |power: usize| &self.scenario.powers()[power].name);
        let using = |actor, power, more| {
            merged(json!({"actor": who(actor), "power": power_name(power)}), more)
        };
        let deed = |Deed { actor, power, target, .. }, more| {
            using(actor, power, merged(json!({"target": who(target)}), more))
        };
        Some(match event {
            Event::Began { fighters } => ("began", self.states(fighters)),
            Event::RoundBegan { order, .. } => {
                let entry = |&Initiative { member, value, roll }: &Initiative| {
                    match has_built_in_initiative(self.scenario) {
                        true => {
                            json!({"member": who(member), "speed": value as i32 - roll, "roll": roll})
                        }
                        false => json!({"member": who(member), "initiative": number(value)}),
                    }
                };
                ("round_began", json!({"order": order.iter().map(entry).collect::<Value>()}))
            }
            Event::Worked { member, working } => {
                ("worked", merged(json!({"member": who(member)}), self.working(working)))
            }
            Event::Considered { deed: option, working } => {
                ("considered", deed(option, self.working(working)))
            }
            Event::Unusable { actor, power, obstacle } => {
                let reason = match obstacle {
                    Obstacle::UsedUp => "uses",
                    Obstacle::Cooldown { .. } => "cooldown",
                    Obstacle::Cost { .. } => "cost",
                    Obstacle::NoCandidate => "candidates",
                    Obstacle::NoWeight => "weight",
                    Obstacle::NoRoom => "room",
                };
                ("unusable", using(actor, power, json!({"reason": reason})))
            }
            Event::Passed { actor, can_act, is_reaction } => (
                "passed",
                json!({"actor": who(actor), "can_act": can_act, "reaction": is_reaction}),
            ),
            Event::Chose(chosen) => ("chose", deed(chosen, Value::Null)),
            Event::Reacted(chosen) => ("reacted", deed(chosen, Value::Null)),
            Event::Moved { actor, from, to, step, gap, arrived } => (
                "moved",
                json!({
                    "actor": who(actor), "from": place(from), "to": place(to),
                    "step": real(step), "gap": real(gap), "arrived": arrived,
                }),
            ),
            Event::Used { .. } if !self.has_strikes => return None,
            Event::Used { actor, power, .. } => ("used", using(actor, power, Value::Null)),
            Event::Targeted { actor, power, strike, targets } => {
                let targets =
                    json!({"targets": targets.iter().copied().map(who).collect::<Value>()});
                let strike = self.has_strikes.then(|| json!({"strike": strike}));
                ("targeted", using(actor, power, merged(targets, strike.into())))
            }
            Event::Rolled { deed: attack, hit, .. } => {
                let roll =
                    self.blow.roll.map(|die| json!({"roll": die.roll, "needed": die.needed}));
                ("rolled", merged(deed(attack, roll.into()), json!({"hit": hit})))
            }
            Event::Damaged { deed: attack, amount, scores, .. } => {
                let sum = match self.blow.wound {
                    Wound::BuiltIn { damage, .. } => json!({
                        "raw": damage.raw, "factor": damage.factor,
                        "carried_in": damage.carried_in, "carried_out": damage.carried_out,
                    }),
                    Wound::Own { .. } | Wound::None => Value::Null,
                };
                (
                    "damaged",
                    merged(
                        deed(attack, sum),
                        json!({"damage": amount, "scores": self.named(scores)}),
                    ),
                )
            }
            Event::Changed { member, cause, by, attribute, amount, scores } => {
                let cause = match cause {
                    Cause::Blow => "change",
                    Cause::Cost => "cost",
                    Cause::Upkeep => "upkeep",
                };
                let by = by.map(|deed| who(deed.actor));
                let declared = &self.scenario.game().attributes()[attribute];
                let details = json!({
                    "member": who(member), "cause": cause, "by": by, "attribute": declared.name,
                    "amount": number(amount as f64 / declared.unit()), "scores": self.named(scores),
                });
                ("changed", details)
            }
            Event::EffectLanded { deed: cast, landing, scores, .. } => {
                let (until, is_restart) = match landing {
                    Landing::Timed { until } => (Some(until), false),
                    Landing::Restarted { until } => (Some(until), true),
                    Landing::Permanent => (None, false),
                };
                let details =
                    json!({"until": until, "restarted": is_restart, "scores": self.named(scores)});
                ("effect_landed", deed(cast, details))
            }
            Event::EffectEnded { member, power } => {
                ("effect_ended", json!({"member": who(member), "power": power_name(power)}))
            }
            Event::Fell { member, .. } => ("fell", json!({"member": who(member)})),
            Event::Down { member, by } => {
                ("down", json!({"member": who(member), "by": by.map(|deed| who(deed.actor))}))
            }
            Event::RoundEnded { fighters, .. } => ("round_ended", self.states(fighters)),
            _ => return None,
        })
    }

    fn who(&self, member: usize) -> String {
        format!("{}.{}", self.scenario.team_of(member).key(), self.scenario.supers()[member].id)
    }

    fn states(&self, fighters: &[Fighter]) -> Value {
        let state = |(member, fighter): (usize, &Fighter)| {
            let (at, scores) = (place(fighter.location), self.named(&fighter.current));
            json!({"member": self.who(member), "at": at, "scores": scores})
        };
        json!({"supers": fighters.iter().enumerate().map(state).collect::<Value>()})
    }

    fn named(&self, scores: &[i32]) -> Map<String, Value> {
        let game = self.scenario.game();
        let entries = game.attributes().iter().zip(scores).map(|(declared, &steps)| {
            let score = match declared.labels.is_empty() {
                true => number(f64::from(steps) / declared.unit()),
                false => game.labels()[steps as usize].as_str().into(),
            };
            (declared.name.clone(), score)
        });
        entries.collect()
    }

    fn working(&self, Working { program, values }: Working<'_>) -> Value {
        let (labels, value) = (self.scenario.game().labels(), values[values.len() - 1]);
        let value: Value = match program.gives() {
            Type::Number | Type::Someone => number(value),
            Type::Truth => (value != 0.0).into(),
            Type::Label(_) => labels[value as usize].as_str().into(),
        };
        json!({
            "key": program.key(), "formula": program.formula().text(),
            "filled_in": program.filled_in(values, labels), "value": value,
        })
    }
}

/// Without a point if it is whole.
fn number(value: f64) -> Value {
    if value as i64 as f64 == value { (value as i64).into() } else { value.into() }
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

/// Widened by way of its shortest text, so that 0.1 doesn't become 0.10000000149.
pub fn real(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

pub fn place(Location(coordinates): Location) -> [f64; 3] {
    coordinates.map(real)
}
