//! What the verbose form says of an event itself, without the formulas that led to it.

use super::Lines;
use crate::engine::reference::{Deed, Event, Initiative, Landing, Obstacle};
use crate::formula::shown;
use crate::model::Order;
use crate::model::program::Cause;
use crate::study::replay::narration::phrases::{self, Clause, joined, length, place, power_name};
use crate::study::replay::state::State;
use crate::study::replay::sums::{self, Roll, Wound};
use crate::words::printable;

pub fn headline(state: &State, event: Event<'_>) -> Lines {
    let name = |seat: usize| state.name(seat);
    let clause = |depth| Clause::of(state, event).map(|it| (depth, it.in_full(state))).into_iter();
    let line = match event {
        Event::Began { .. }
        | Event::FightBegan { .. }
        | Event::FightEnded { .. }
        | Event::Announced { .. }
        | Event::TurnBegan { .. }
        | Event::RoundEnded { .. }
        | Event::RoundBegan { order: [], .. }
        | Event::Worked { .. }
        | Event::Considered { .. }
        | Event::Unusable { .. }
        | Event::Used { .. }
        | Event::Passed { can_act: true, is_reaction: true, .. }
        | Event::Changed { amount: 0, cause: Cause::Upkeep, .. } => return Lines::new(),
        Event::RoundBegan { order: rolled, .. } => (1, order(state, rolled)),
        Event::Passed { actor, can_act, is_reaction } => {
            let (depth, loss) = if is_reaction { (2, "does not react") } else { (1, "passes") };
            let laws = state.scenario.compiled().laws();
            let why = match (&laws.can_act, &laws.actions) {
                _ if can_act => "it has no usable power",
                (None, _) => "`actions` is 0",
                (Some(_), Some(_)) if !is_reaction => "it cannot act",
                (Some(_), _) => "`can_act` is false",
            };
            (depth, format!("{} {loss}, as {why}", name(actor)))
        }
        Event::Chose(Deed { actor, power, target, .. }) => {
            let aim = match state.scenario.powers()[power].range {
                _ if target == actor => "on itself".into(),
                _ if !state.scenario.rules().own.has_space() => format!("for {}", name(target)),
                range => format!("(range {}) for {}", length(range), name(target)),
            };
            (1, format!("{} draws {} {aim}", name(actor), power_name(state, power)))
        }
        Event::Reacted(Deed { actor, power, .. }) => {
            (2, format!("{} reacts with {}", name(actor), power_name(state, power)))
        }
        Event::Triggered { deed, cue, call } => (2, phrases::trigger(state, deed, cue, call)),
        Event::Covered { .. } => return clause(2).collect(),
        Event::Moved { from, to, step, gap, arrived, .. } => {
            let (step, from, to, gap) = (length(step), place(from), place(to), length(gap));
            let end = if arrived { "" } else { ": out of range, so the turn ends" };
            (2, format!("moves {step} from {from} to {to}, {gap} away{end}"))
        }
        // A burn is not aimed at its bearer, and doesn't hit it.
        Event::Targeted { actor, power, strike: 1, targets: &[target] }
        | Event::Rolled { deed: Deed { actor, power, target, .. }, hit: true, .. }
            if actor == target && state.is_trigger(power) && state.blow.roll.is_none() =>
        {
            return Lines::new();
        }
        Event::Targeted { actor, strike, targets, .. } => {
            let targets = joined(targets.iter().map(|&target| name(target).to_owned()));
            match strike {
                1 => (2, format!("targets: {targets}")),
                _ => (2, format!("strike {strike} of {} targets: {targets}", name(actor))),
            }
        }
        Event::Rolled { deed, hit, .. } if let Some(Roll { roll, needed }) = state.blow.roll => {
            let (target, result) = (name(deed.target), if hit { "hit" } else { "miss" });
            (2, format!("rolls {roll} against {target}, needing {needed} or less: {result}"))
        }
        Event::Rolled { deed, hit, .. } => {
            let verb = if hit { "hits" } else { "misses" };
            (2, format!("{} {verb} {}", name(deed.actor), name(deed.target)))
        }
        Event::Damaged { deed, amount, scores, .. } => {
            let (scenario, target) = (state.scenario, name(deed.target));
            let left = format!("{} {}", scores[scenario.game().health()], scenario.health());
            match state.blow.wound {
                Wound::None => return Lines::new(),
                Wound::BuiltIn { damage, attacker, defender } => {
                    let [raw, damage] =
                        sums::built_in(scenario.rules(), damage, attacker, defender);
                    return vec![(3, raw), (3, format!("{damage}; {target} has {left}"))];
                }
                Wound::Own { exact, carried_in, carried_out } => {
                    let rounding =
                        sums::rounding(scenario.rules(), [exact, carried_in, carried_out], amount);
                    (3, format!("{target} takes {amount}{rounding} and has {left}"))
                }
            }
        }
        Event::Changed { member, cause: Cause::Cost, attribute, amount, scores, .. } => (
            2,
            format!("{} pays: {}", name(member), phrases::change(state, attribute, amount, scores)),
        ),
        Event::Changed { member, cause: Cause::Upkeep, attribute, amount, scores, .. } => (
            2,
            format!(
                "upkeep of {}: {}",
                name(member),
                phrases::change(state, attribute, amount, scores)
            ),
        ),
        Event::Summoned { deed, fighter: Some(it), .. } => {
            return clause(3).chain([(4, phrases::introduction(state, deed.target, it))]).collect();
        }
        Event::StatusLanded { .. } if state.using.is_none() => return clause(2).collect(),
        Event::Changed { cause: Cause::Blow, .. }
        | Event::Adjusted { .. }
        | Event::AurasChanged { .. }
        | Event::StatusLanded { .. }
        | Event::Summoned { .. }
        | Event::Revived { .. } => return clause(3).collect(),
        Event::EffectLanded { deed, landing, moves, scores, .. } => {
            let (power, target) = (power_name(state, deed.power), name(deed.target));
            let (lasting, changes) =
                (phrases::lasting(landing), phrases::changes(state, moves, scores));
            match landing {
                Landing::Restarted { .. } => {
                    (3, format!("{power} is renewed on {target} {lasting}"))
                }
                _ => (3, format!("{power} lands on {target} {lasting}: {changes}")),
            }
        }
        Event::EffectEnded { member, power } => (1, phrases::effect_ended(state, member, power)),
        Event::StatusEnded { member, status, .. } => {
            (1, phrases::status_ended(state, member, status))
        }
        Event::Fell { member, .. } => {
            (3, format!("{} no longer stands, but is not down yet", name(member)))
        }
        Event::Down { member, by } => {
            (1 + usize::from(by.is_some()), format!("{} is down", name(member)))
        }
    };
    vec![line]
}

pub fn obstacle(state: &State, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::UsedUp => "has no use left".into(),
        Obstacle::Cooldown { ready_in } => match state.scenario.compiled().laws().order {
            Order::Initiative | Order::Sides => format!("is not ready until round {ready_in}"),
            Order::Alternate | Order::Clock => {
                format!("is not ready until its user's turn {ready_in}")
            }
        },
        Obstacle::Cost { attribute, needs, has } => {
            let [needs, has] = [needs, has].map(|steps| phrases::score(state, attribute, steps));
            format!(
                "needs {needs} {}, and there is {has}",
                phrases::attribute_name(state, attribute)
            )
        }
        Obstacle::NoCandidate => "has nobody to be used on".into(),
        Obstacle::NoWeight => "weighs less than 1".into(),
        Obstacle::NoRoom => "has no room in the team".into(),
    }
}

/// `rolled` is not empty.
fn order(state: &State, rolled: &[Initiative]) -> String {
    let (compiled, is_built_in) =
        (state.scenario.compiled(), sums::has_built_in_initiative(state.scenario));
    let entries = joined(rolled.iter().map(|&Initiative { member, value, roll }| {
        let name = state.name(member);
        match compiled.laws().initiative {
            _ if is_built_in => format!("{name} {}+{roll}={value}", value as i32 - roll),
            Some(_) => format!("{name} {}", shown(value)),
            None => name.to_owned(),
        }
    }));
    let opener = printable(state.scenario.team_name(compiled.team_of(rolled[0].member)));
    let what = match compiled.laws().order {
        Order::Initiative | Order::Clock => "order".to_owned(),
        Order::Sides | Order::Alternate => {
            format!("{opener} opens, by the initiative of the fronts")
        }
    };
    format!("{what}{}: {entries}", if is_built_in { " (speed+roll)" } else { "" })
}
