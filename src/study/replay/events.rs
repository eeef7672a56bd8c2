//! Events as JSON. `docs/reports.md` lists the keys, and scripts rely on them.

use serde_json::{Map, Value, json};

use super::state::State;
use super::sums::{Wound, has_built_in_initiative};
use crate::engine::reference::{Deed, Event, Fighter, Initiative, Landing, Obstacle, Working};
use crate::formula::Type;
use crate::model::program::{Adjusted, Cause, Supplied};
use crate::model::{Happening, Location, Scenario, Team};

pub struct Scribe {
    /// The built-in game has one strike in each use, and tells of neither.
    has_strikes: bool,
    /// What comes before a round is announced or has its order is of the round before.
    round: u32,
}

impl Scribe {
    pub fn new(scenario: &Scenario) -> Self {
        Self { has_strikes: !scenario.is_built_in(), round: 0 }
    }

    pub fn write(&mut self, state: &State, event: Event<'_>) -> Option<Value> {
        if let Event::RoundBegan { round, .. } | Event::Announced { round, .. } = event {
            self.round = round;
        } else if let Event::FightBegan { .. } = event {
            self.round = 0;
        }
        let entry = Entry { scenario: state.scenario, state, has_strikes: self.has_strikes };
        let (kind, details) = entry.details(event)?;
        let fight = state.fight_name().map(|_| json!({"fight": state.fight + 1}));
        let head = merged(json!({"round": self.round, "event": kind}), fight.into());
        Some(merged(head, details))
    }
}

struct Entry<'a> {
    scenario: &'a Scenario,
    state: &'a State<'a>,
    has_strikes: bool,
}

impl Entry<'_> {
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
            Event::Began { fighters } => ("began", self.states(fighters, 0..fighters.len())),
            Event::FightBegan { fighters, .. } => {
                let name = json!({"name": self.state.fight_name()});
                ("fight_began", merged(name, self.states(fighters, 0..fighters.len())))
            }
            Event::FightEnded { outcome, fighters } => {
                let winner = json!({"winner": outcome.winner.map_or("draw", Team::key)});
                ("fight_ended", merged(winner, self.states(fighters, self.state.seats_of(Team::A))))
            }
            Event::Announced { happening, .. } => {
                ("announced", json!({"what": Happening::WORDS[happening as usize].2}))
            }
            Event::TurnBegan { actor, .. } => {
                let time = self.state.time().map(|time| json!({"time": number(time)}));
                ("turn_began", merged(json!({"actor": who(actor)}), time.into()))
            }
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
            Event::Worked { working, .. } if Supplied::of(working.program).is_some() => {
                return None;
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
            Event::Triggered { deed: trigger, cue, call } => {
                let details = json!({
                    "on": cue.words(), "it": who(call.it), "other": who(call.other),
                    "amount": call.amount,
                });
                let landing = (call.stacks > 0).then(|| {
                    let (giver, potency) = (call.cause.party.map(who), number(call.potency));
                    json!({"giver": giver, "stacks": call.stacks, "potency": potency})
                });
                ("triggered", deed(trigger, merged(details, landing.into())))
            }
            Event::Covered { deed: attack, covered } => {
                ("covered", deed(attack, json!({"covered": who(covered)})))
            }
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
                    self.state.blow.roll.map(|die| json!({"roll": die.roll, "needed": die.needed}));
                ("rolled", merged(deed(attack, roll.into()), json!({"hit": hit})))
            }
            Event::Damaged { deed: attack, amount, scores, .. } => {
                let sum = match self.state.blow.wound {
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
                let details = json!({"member": who(member), "cause": cause, "by": by});
                ("changed", merged(details, self.change(attribute, amount as f64, scores)))
            }
            Event::Adjusted { member, what, amount, scores } => {
                let (kind, details) = match what {
                    Adjusted::Start(attribute) => ("grew", self.change(attribute, amount, scores)),
                    Adjusted::Aura { attribute, .. } => {
                        ("auras_changed", self.change(attribute, amount, scores))
                    }
                    Adjusted::Slot => ("slot_changed", json!({"amount": number(amount)})),
                    Adjusted::Meter => ("meter_changed", json!({"amount": number(amount)})),
                    Adjusted::Stacks(status) => {
                        let stacks = json!({"stacks": number(-amount)});
                        ("status_taken", merged(self.status(member, status), stacks))
                    }
                };
                (kind, merged(json!({"member": who(member)}), details))
            }
            Event::AurasChanged { member, attribute, amount, scores } => {
                let change = self.change(attribute, amount as f64, scores);
                ("auras_changed", merged(json!({"member": who(member)}), change))
            }
            Event::StatusLanded { member, giver, status, stacks, .. } => {
                let details = json!({"giver": who(giver), "stacks": stacks});
                ("status_landed", merged(self.status(member, status), details))
            }
            Event::StatusEnded { member, status, .. } => {
                ("status_ended", self.status(member, status))
            }
            Event::Summoned { deed: Deed { actor, power, target, .. }, member, fighter } => {
                let details = json!({
                    "hero": self.scenario.id_of(member), "member": fighter.map(|_| who(target)),
                    "scores": fighter.map(|it| self.named(&it.current)),
                });
                ("summoned", using(actor, power, details))
            }
            Event::Revived { deed: revival, scores } => {
                ("revived", deed(revival, json!({"scores": scores.map(|it| self.named(it))})))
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
            Event::Down { member, .. } => {
                let everyone = &self.state.everyone;
                let by = everyone[self.state.seated(member)].felled_by;
                ("down", json!({"member": who(member), "by": by.map(|it| everyone[it].full_id())}))
            }
            Event::RoundEnded { fighters, rows, .. } => {
                let (listed, seated) = (self.state.seats_of(Team::B).end, rows.concat());
                let summons = seated.into_iter().filter(|&seat| seat >= listed);
                let standing = |row: &Vec<usize>| {
                    let seats = row.iter().copied().filter(|&seat| fighters[seat].is_standing());
                    seats.map(who).collect::<Value>()
                };
                let rows = (self.scenario.compiled().laws().is_eventful)
                    .then(|| json!({"rows": {"a": standing(&rows[0]), "b": standing(&rows[1])}}));
                let states = self.states(fighters, (0..listed).chain(summons));
                ("round_ended", merged(states, rows.into()))
            }
        })
    }

    fn who(&self, seat: usize) -> String {
        self.state.everyone[self.state.seated(seat)].full_id()
    }

    fn states(&self, fighters: &[Fighter], seats: impl Iterator<Item = usize>) -> Value {
        let state = |seat: usize| {
            let (at, scores) =
                (place(fighters[seat].location), self.named(&fighters[seat].current));
            json!({"member": self.who(seat), "at": at, "scores": scores})
        };
        json!({"supers": seats.map(state).collect::<Value>()})
    }

    fn change(&self, attribute: usize, steps: f64, scores: &[i32]) -> Value {
        let declared = &self.scenario.game().attributes()[attribute];
        let amount = number(steps / declared.unit());
        json!({"attribute": declared.name, "amount": amount, "scores": self.named(scores)})
    }

    fn status(&self, seat: usize, status: usize) -> Value {
        let (name, total) =
            (&self.scenario.game().statuses()[status], self.state.stacks(seat)[status]);
        json!({"member": self.who(seat), "status": name, "total": total})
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
        let (legend, value) = (self.state.legend(), values[values.len() - 1]);
        let value: Value = match program.gives() {
            Type::Number => number(value),
            Type::Someone => (value >= 0.0).then(|| self.who(value as usize)).into(),
            Type::Truth => (value != 0.0).into(),
            Type::Label(_) => legend.labels[value as usize].as_str().into(),
        };
        json!({
            "key": program.key(), "formula": program.formula().text(),
            "filled_in": program.filled_in(values, legend), "value": value,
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
