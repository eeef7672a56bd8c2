//! A line for each event, with the formulas and rolls behind it.

mod headlines;

use headlines::{headline, obstacle};

use super::Form;
use super::outline::{Line, Outline};
use super::phrases::{self, power_name};
use crate::engine::reference::{Deed, Event, Obstacle};
use crate::model::PowerId;
use crate::model::program::{Cause, Supplied};
use crate::study::replay::state::State;
use crate::study::replay::sums;

/// Each with its depth.
type Lines = Vec<(usize, String)>;

/// Formulas are worked out before the event that they lead to, and wait here for it.
#[derive(Default)]
pub struct Verbose {
    /// Each with whose it is.
    worked: Vec<(usize, String)>,
    considered: Vec<Considered>,
    obstacles: Vec<(PowerId, Obstacle)>,
    /// Whether the latest event was wanted, and how much deeper than an action's its lines were.
    was_wanted: bool,
    inset: usize,
    is_in_auras: bool,
}

/// A formula that was asked of a power, or of one of its candidates.
struct Considered {
    deed: Deed,
    line: String,
    is_wanted: bool,
}

impl Considered {
    fn in_words(&self, state: &State) -> String {
        match self.deed.actor == self.deed.target {
            true => self.line.clone(),
            false => format!("for {}, {}", state.name(self.deed.target), self.line),
        }
    }
}

impl Form for Verbose {
    fn tell(&mut self, state: &State, event: Event<'_>, is_wanted: bool, out: &mut Outline) {
        match event {
            Event::Worked { working, .. } if Supplied::of(working.program).is_some() => return,
            Event::Worked { member, working } => {
                let is_idle = working.program.key().starts_with("upkeep")
                    && working.values.last() == Some(&0.0);
                let line = sums::formula(state.legend(), working).filter(|_| !is_idle);
                return self.worked.extend(line.map(|line| (member, line)));
            }
            Event::Considered { deed, working } => {
                let line = sums::formula(state.legend(), working);
                return self.considered.extend(line.map(|line| Considered {
                    deed,
                    line,
                    is_wanted,
                }));
            }
            Event::Unusable { power, obstacle, .. } => {
                self.obstacles.push((power, obstacle));
                return self.obstacles.dedup();
            }
            _ => {}
        }
        self.tell_leftovers(state, Some(event), out);
        let (headline, details) = (headline(state, event), self.details(state, event));
        let is_in_auras = matches!(event, Event::AurasChanged { .. });
        if is_in_auras && !self.is_in_auras {
            out.add(Line::new(state, 2, phrases::auras(state)), false);
        }
        let is_in_a_trigger = state.using.is_some_and(|(_, power)| state.is_trigger(power));
        let inset = usize::from(is_in_a_trigger && is_of_a_use(event));
        let parts = if is_a_result(event) { [details, headline] } else { [headline, details] };
        for (depth, text) in parts.concat() {
            out.add(Line::new(state, depth + inset, text), is_wanted);
        }
        *self = Self { was_wanted: is_wanted, inset, is_in_auras, ..Self::default() };
    }

    fn finish(&mut self, state: &State, out: &mut Outline) {
        self.tell_leftovers(state, None, out);
    }
}

impl Verbose {
    /// What led to no event: formulas whose results changed nothing, and triggers that were not used.
    fn tell_leftovers(&mut self, state: &State, next: Option<Event<'_>>, out: &mut Outline) {
        let is_led_to = |line: &str| match next {
            Some(Event::RoundBegan { .. }) => true,
            Some(event) if is_of_a_use(event) || is_a_result(event) => true,
            _ => next.is_some() && ["can_act:", "actions:"].iter().any(|key| line.starts_with(key)),
        };
        for (_, line) in self.worked.extract_if(.., |(_, line)| !is_led_to(line)) {
            out.add(Line::new(state, 3 + self.inset, line), self.was_wanted);
        }
        let goes_on = matches!(next, Some(Event::Triggered { .. } | Event::Targeted { .. }));
        let user = |it: &Considered| (it.deed.actor, it.deed.power);
        let unused = Vec::from_iter(self.considered.extract_if(.., |it| {
            state.is_trigger(it.deed.power) && !(goes_on && state.using == Some(user(it)))
        }));
        for tries in unused.chunk_by(|one, other| user(one) == user(other)) {
            let last = &tries[tries.len() - 1];
            let (owner, power) = (state.name(last.deed.actor), power_name(state, last.deed.power));
            let text = format!("{owner} does not use {power}; {}", last.in_words(state));
            out.add(Line::new(state, 2, text), last.is_wanted);
        }
    }

    /// The formulas and the obstacles behind an event.
    fn details(&self, state: &State, event: Event<'_>) -> Lines {
        let worked = self.worked.iter().map(|(member, line)| match event {
            Event::RoundBegan { .. } => (2, format!("{}'s {line}", state.name(*member))),
            Event::Changed { cause: Cause::Upkeep, .. } => (2, line.clone()),
            _ => (3, line.clone()),
        });
        let considered = |keep: &dyn Fn(&Considered) -> bool| {
            let kept = self.considered.iter().filter(|it| keep(it));
            let mut lines = Lines::from_iter(kept.map(|it| (3, it.in_words(state))));
            lines.dedup();
            lines
        };
        let mut lines = Lines::from_iter(worked);
        match event {
            Event::Chose(chosen)
            | Event::Reacted(chosen)
            | Event::Triggered { deed: chosen, .. } => {
                let is_a_test =
                    |line: &str| line.starts_with("when") || line.starts_with("can_target");
                lines.extend(considered(&|it| {
                    it.deed.power == chosen.power && (it.deed == chosen || !is_a_test(&it.line))
                }))
            }
            Event::Covered { .. } | Event::Targeted { .. } => lines.extend(considered(&|_| true)),
            // It may come after every blow, so it gets one line for each power.
            Event::Passed { actor, can_act: true, is_reaction: true } => {
                let reasons = self.obstacles.iter().map(|&(power, why)| {
                    let why = match (self.considered.iter().rfind(|it| it.deed.power == power), why)
                    {
                        (Some(formula), _) => formula.line.clone(),
                        (_, Obstacle::NoCandidate) => {
                            "its target has fallen or is out of range".into()
                        }
                        _ => format!("it {}", obstacle(state, why)),
                    };
                    let (actor, power) = (state.name(actor), power_name(state, power));
                    (2, format!("{actor} does not react with {power}; {why}"))
                });
                return reasons.collect();
            }
            Event::Passed { .. } => {
                for &(power, why) in &self.obstacles {
                    lines.push((
                        2,
                        format!("{} {}", power_name(state, power), obstacle(state, why)),
                    ));
                    lines.extend(considered(&|it| it.deed.power == power));
                }
            }
            _ => {}
        }
        lines
    }
}

/// Whether an event belongs to the power that is being used, once that is chosen.
fn is_of_a_use(event: Event<'_>) -> bool {
    match event {
        Event::Changed { cause: Cause::Upkeep, .. } => false,
        Event::Used { .. }
        | Event::Covered { .. }
        | Event::Targeted { .. }
        | Event::Rolled { .. }
        | Event::Fell { .. } => true,
        _ => is_a_result(event),
    }
}

/// Whether its formulas are told before it.
fn is_a_result(event: Event<'_>) -> bool {
    matches!(
        event,
        Event::Moved { .. }
            | Event::Damaged { .. }
            | Event::Changed { .. }
            | Event::EffectLanded { .. }
            | Event::Adjusted { .. }
            | Event::StatusLanded { .. }
            | Event::Summoned { .. }
            | Event::Revived { .. }
    )
}
