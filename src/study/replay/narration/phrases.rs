//! What events are called, in both forms.

use crate::engine::board::Call;
use crate::engine::reference::{Deed, Event, Fighter, Landing};
use crate::formula::shown;
use crate::model::program::{Adjusted, Occasion};
use crate::model::{Cue, Happening, Location, PowerId, Whose};
use crate::study::replay::state::State;
use crate::words::{counted, printable};

/// What becomes of a super: `squire` `gets` `atk +4 (now 30)`.
pub struct Clause {
    pub seat: usize,
    /// It is left out with the name, where that is understood. Empty if `what` has a verb.
    verb: &'static str,
    pub what: String,
}

impl Clause {
    pub fn new(seat: usize, verb: &'static str, what: impl Into<String>) -> Self {
        Self { seat, verb, what: what.into() }
    }

    /// `None` for an event that is no result of a power.
    pub fn of(state: &State, event: Event<'_>) -> Option<Self> {
        let (gets, does) =
            (|seat, what| Self::new(seat, "gets", what), |seat, what| Self::new(seat, "", what));
        let health = |scores: &[i32]| {
            format!("{} {}", scores[state.scenario.game().health()], state.scenario.health())
        };
        Some(match event {
            Event::Covered { deed, covered } => {
                does(deed.target, format!("covers {}", state.name(covered)))
            }
            Event::Changed { member, attribute, amount, scores, .. }
            | Event::AurasChanged { member, attribute, amount, scores } => {
                gets(member, change(state, attribute, amount, scores))
            }
            Event::Adjusted { member, what, amount, scores } => match what {
                Adjusted::Start(attribute) => gets(
                    member,
                    format!("starting {}", change(state, attribute, amount as i64, scores)),
                ),
                Adjusted::Aura { attribute, .. } => {
                    gets(member, change(state, attribute, amount as i64, scores))
                }
                Adjusted::Slot => {
                    let way = if amount > 0.0 { "back" } else { "forward" };
                    does(member, format!("moves {} {way}", counted(amount.abs() as u64, "place")))
                }
                Adjusted::Meter => {
                    gets(member, format!("meter {}", signed((amount * 100.0).round() / 100.0)))
                }
                Adjusted::Stacks(status) => match state.stacks(member)[status] {
                    0 => does(member, format!("loses {}", status_name(state, status))),
                    _ => gets(member, stacks(state, member, status, amount)),
                },
            },
            Event::StatusLanded { member, status, stacks: given, .. } => {
                gets(member, stacks(state, member, status, given.into()))
            }
            Event::Summoned { deed, fighter: Some(it), .. } => {
                does(deed.target, format!("arrives with {}", health(&it.current)))
            }
            Event::Summoned { deed, member, fighter: None } => does(
                deed.actor,
                format!("has no room for another {}", printable(state.scenario.id_of(member))),
            ),
            Event::Revived { deed, scores: Some(scores) } => {
                does(deed.target, format!("stands again with {}", health(scores)))
            }
            Event::Revived { deed, scores: None } => {
                does(deed.target, "has no room to stand again".into())
            }
            _ => return None,
        })
    }

    pub fn in_full(&self, state: &State) -> String {
        let space = if self.verb.is_empty() { "" } else { " " };
        format!("{} {}{space}{}", state.name(self.seat), self.verb, self.what)
    }
}

/// `hyena's scavenge (rat-2 falls)`. A moment, such as a turn's start, is named by its heading.
pub fn trigger(state: &State, deed: Deed, cue: Cue, call: Call) -> String {
    let is_a_moment = cue.happening.is_about_nobody()
        || matches!(cue.happening, Happening::TurnStart | Happening::TurnEnd);
    let event = (!is_a_moment).then(|| match Cue::words(Cue { whose: Whose::Own, ..cue }) {
        verb if call.it == deed.actor => verb,
        verb => format!("{} {verb}", state.name(call.it)),
    });
    let giver = match call.cause.party {
        Some(giver) if giver == deed.actor => None,
        Some(giver) => Some(format!("from {}", state.name(giver))),
        None => Some(format!("from a fallen {}", printable(state.scenario.id_of(deed.credit)))),
    };
    let why = in_brackets(event.into_iter().chain(giver));
    format!("{}'s {}{why}", state.name(deed.actor), power_name(state, deed.power))
}

/// What is behind [`Event::AurasChanged`] in this game.
pub fn auras(state: &State) -> &'static str {
    let rules = || state.scenario.compiled().cast().iter().flat_map(|it| it.rules());
    let has =
        |is_power| rules().any(|it| it.on == Occasion::Always && it.power.0.is_some() == is_power);
    match [has(true), has(false)] {
        [true, true] => "auras and statuses change",
        [true, false] => "auras change",
        [false, _] => "statuses' effects change",
    }
}

pub fn effect_ended(state: &State, seat: usize, power: PowerId) -> String {
    format!("{} ends on {}", power_name(state, power), state.name(seat))
}

pub fn status_ended(state: &State, seat: usize, status: usize) -> String {
    let (name, bearer) = (status_name(state, status), state.name(seat));
    match state.stacks(seat)[status] {
        0 => format!("{name} ends on {bearer}"),
        left => format!("some {name} ends on {bearer} (now {left})"),
    }
}

/// `titan at (0, 0, 0): strength 74, endurance 70`.
pub fn introduction(state: &State, seat: usize, fighter: &Fighter) -> String {
    let scores = state.scenario.attributes().zip(&fighter.current).enumerate();
    let scores = scores.map(|(at, (name, &steps))| format!("{name} {}", score(state, at, steps)));
    let at = match state.scenario.rules().own.has_space() {
        true => format!(" at {}", place(fighter.location)),
        false => String::new(),
    };
    format!("{}{at}: {}", state.name(seat), joined(scores))
}

/// ` (stun, burn 2)`, or nothing.
pub fn statuses(state: &State, seat: usize) -> String {
    let on = state.stacks(seat).iter().enumerate().filter(|(_, stacks)| **stacks > 0);
    in_brackets(on.map(|(status, stacks)| match is_single(state, status) {
        true => status_name(state, status),
        false => format!("{} {stacks}", status_name(state, status)),
    }))
}

/// `burn +2 (now 3)`, `burn +2` or `stun`.
fn stacks(state: &State, seat: usize, status: usize, by: f64) -> String {
    let name = status_name(state, status);
    match f64::from(state.stacks(seat)[status]) {
        _ if is_single(state, status) => name,
        total if total == by => format!("{name} {}", signed(by)),
        total => format!("{name} {} (now {total})", signed(by)),
    }
}

fn is_single(state: &State, status: usize) -> bool {
    state.scenario.compiled().laws().statuses[status].max == 1
}

/// `through round 3`, or `for good`.
pub fn lasting(landing: Landing) -> String {
    match landing {
        Landing::Timed { until } | Landing::Restarted { until } => format!("through round {until}"),
        Landing::Permanent => "for good".into(),
    }
}

/// `hp +4 (now 30)`.
pub fn change(state: &State, attribute: usize, by: i64, scores: &[i32]) -> String {
    let (name, sign) = (attribute_name(state, attribute), if by < 0 { "" } else { "+" });
    let (by, now) = (score(state, attribute, by), score(state, attribute, scores[attribute]));
    format!("{name} {sign}{by} (now {now})")
}

pub fn changes(state: &State, moves: &[(usize, i32)], scores: &[i32]) -> String {
    joined(moves.iter().map(|&(attribute, by)| change(state, attribute, by.into(), scores)))
}

pub fn score(state: &State, attribute: usize, steps: impl Into<i64>) -> String {
    printable(&state.scenario.game().score_in_words(attribute, steps.into()))
}

pub fn attribute_name<'a>(state: &State<'a>, attribute: usize) -> &'a str {
    &state.scenario.game().attributes()[attribute].name
}

pub fn power_name(state: &State, power: PowerId) -> String {
    printable(&state.scenario.powers()[power].name)
}

fn status_name(state: &State, status: usize) -> String {
    printable(&state.scenario.game().statuses()[status])
}

fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { "+" }, shown(value))
}

pub fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// With a space before them. Nothing if there are none.
pub fn in_brackets(items: impl Iterator<Item = String>) -> String {
    let inside = joined(items);
    if inside.is_empty() { inside } else { format!(" ({inside})") }
}

pub fn length(value: f32) -> String {
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

pub fn place(Location(coordinates): Location) -> String {
    format!("({})", coordinates.map(length).join(", "))
}
