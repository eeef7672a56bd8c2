//! One line for each action, and below it one for each thing that it set off.
//!
//! Results join the line of their power. Nothing is told out of order, so those that come after
//! a trigger or a reaction go on in a line of their own.

use super::Form;
use super::outline::{Line, Outline};
use super::phrases::{self, Clause, length, power_name};
use crate::engine::reference::{Deed, Event, Landing};
use crate::model::program::Cause;
use crate::model::{Deaths, PowerId};
use crate::study::replay::state::State;
use crate::study::replay::sums::Wound;

/// A line that is longer than this takes no further strike or super.
const FULL: usize = 100;

/// A line that may get more results.
struct Open {
    /// So far, only its head, which is empty if it goes on from an earlier line.
    line: Line,
    is_wanted: bool,
    about: About,
    /// Whom the head names, unless that is its user.
    target: Option<String>,
    costs: Vec<String>,
    results: String,
    /// Whom the latest result is about, or the head.
    subject: Option<usize>,
    /// Whether what comes next is another strike, or another target of an area.
    is_new_strike: bool,
    /// Those who went down in it, to be told below it.
    downs: Vec<(String, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum About {
    /// Who uses which power. Statuses that a fight starts with are nobody's doing.
    Use(Option<(usize, PowerId)>),
    Upkeep,
    Auras,
}

#[derive(Default)]
pub struct Brief {
    open: Option<Open>,
    /// The targets of the latest strike if it has several: of an action, and of a trigger.
    areas: [Vec<usize>; 2],
    /// Several landings may end together, and each is an event.
    last_ended: String,
}

impl Form for Brief {
    fn tell(&mut self, state: &State, event: Event<'_>, is_wanted: bool, out: &mut Outline) {
        let pen = &mut Pen { brief: self, state, is_wanted, out };
        match event {
            Event::Passed { actor, can_act: false, is_reaction: false } => {
                let statuses = phrases::statuses(state, actor);
                pen.remark(format!("{} cannot act{statuses}", state.name(actor)));
            }
            Event::Passed { actor, can_act: true, is_reaction: false } => {
                pen.remark(format!("{} passes, as it has no usable power", state.name(actor)));
            }
            Event::Chose(deed) => {
                pen.finish();
                pen.begin(
                    1,
                    format!("{} uses {}", state.name(deed.actor), power_name(state, deed.power)),
                    deed,
                );
            }
            Event::Reacted(deed) => {
                let power = power_name(state, deed.power);
                pen.begin(2, format!("{} reacts with {power}", state.name(deed.actor)), deed);
            }
            Event::Triggered { deed, cue, call } => {
                pen.begin(2, phrases::trigger(state, deed, cue, call), deed)
            }
            Event::Moved { actor, step, gap, arrived, .. } => {
                pen.moved(actor, step, (!arrived).then_some(gap))
            }
            Event::Targeted { power, strike, targets, .. } => pen.aim(power, strike, targets),
            Event::Rolled { deed, hit: false, .. } => {
                pen.result(Clause::new(deed.target, "is", "missed"))
            }
            Event::Damaged { .. } if matches!(state.blow.wound, Wound::None) => {}
            Event::Damaged { deed, amount, scores, .. } => {
                let left = scores[state.scenario.game().health()];
                pen.result(Clause::new(
                    deed.target,
                    "takes",
                    format!("{amount} damage ({left} left)"),
                ));
            }
            Event::EffectLanded { deed, landing, moves, scores, .. } => {
                let (what, lasting) =
                    (phrases::changes(state, moves, scores), phrases::lasting(landing));
                let what = if let Landing::Restarted { .. } = landing {
                    "the effect renewed"
                } else {
                    &what
                };
                pen.result(Clause::new(deed.target, "gets", format!("{what} {lasting}")));
            }
            Event::Changed { amount: 0, .. } => {}
            Event::Changed { cause: Cause::Cost, attribute, amount, .. } => {
                let (amount, name) = (
                    phrases::score(state, attribute, -amount),
                    phrases::attribute_name(state, attribute),
                );
                pen.brief
                    .open
                    .iter_mut()
                    .for_each(|it| it.costs.push(format!("pays {amount} {name}")));
            }
            Event::Changed { cause: Cause::Upkeep, member, .. } => {
                if !pen.is_about(About::Upkeep) {
                    pen.finish();
                    let head = format!("upkeep of {}", state.name(member));
                    pen.open(2, head, About::Upkeep).subject = Some(member);
                }
                Clause::of(state, event).into_iter().for_each(|it| pen.append(it));
            }
            Event::AurasChanged { .. } => {
                if !pen.is_about(About::Auras) {
                    pen.open(2, phrases::auras(state).into(), About::Auras);
                }
                Clause::of(state, event).into_iter().for_each(|it| pen.append(it));
            }
            Event::Changed { cause: Cause::Blow, .. }
            | Event::Covered { .. }
            | Event::Adjusted { .. }
            | Event::StatusLanded { .. }
            | Event::Summoned { .. }
            | Event::Revived { .. } => {
                Clause::of(state, event).into_iter().for_each(|it| pen.result(it))
            }
            Event::EffectEnded { member, power } => {
                pen.ended(phrases::effect_ended(state, member, power))
            }
            Event::StatusEnded { member, status, .. } => {
                pen.ended(phrases::status_ended(state, member, status))
            }
            Event::Down { member, .. } => {
                let text = format!("{} is down", state.name(member));
                let laws = state.scenario.compiled().laws();
                match &mut pen.brief.open {
                    // Such a game has no heading for the round's end.
                    _ if laws.deaths == Deaths::Round && !laws.is_eventful => pen.remark(text),
                    Some(open) => open.downs.push((text, is_wanted)),
                    None => pen.out.add(Line::new(state, 2, text), is_wanted),
                }
            }
            Event::Began { .. }
            | Event::FightBegan { .. }
            | Event::FightEnded { .. }
            | Event::Announced { .. }
            | Event::TurnBegan { .. }
            | Event::RoundBegan { .. }
            | Event::RoundEnded { .. }
            | Event::Worked { .. }
            | Event::Considered { .. }
            | Event::Unusable { .. }
            | Event::Passed { is_reaction: true, .. }
            | Event::Used { .. }
            | Event::Rolled { hit: true, .. }
            | Event::Fell { .. } => {}
        }
    }

    fn finish(&mut self, state: &State, out: &mut Outline) {
        self.last_ended.clear();
        if let Some(open) =
            self.open.as_mut().filter(|it| it.line.depth == 1 && it.results.is_empty())
        {
            open.results = "no effect".into();
        }
        self.close(state, out);
    }
}

impl Brief {
    fn close(&mut self, state: &State, out: &mut Outline) {
        let Some(Open { mut line, is_wanted, target, costs, results, downs, .. }) =
            self.open.take()
        else {
            return;
        };
        // A trigger that comes to nothing, such as a gain that is past its limit, is left out.
        let is_wanted = is_wanted && (line.depth == 1 || !results.is_empty() || !costs.is_empty());
        line.text.extend(target.map(|name| format!(" on {name}")));
        line.text += &phrases::in_brackets(costs.into_iter());
        if !line.text.is_empty() && !results.is_empty() {
            line.text += ": ";
        }
        line.text += &results;
        let depth = line.depth.max(2);
        out.add(line, is_wanted);
        downs
            .into_iter()
            .for_each(|(text, is_wanted)| out.add(Line::new(state, depth, text), is_wanted));
    }
}

/// Writes one event.
struct Pen<'a> {
    brief: &'a mut Brief,
    state: &'a State<'a>,
    is_wanted: bool,
    out: &'a mut Outline,
}

impl Pen<'_> {
    fn finish(&mut self) {
        self.brief.finish(self.state, self.out);
    }

    /// A line that stands where an action would, and takes no results.
    fn remark(&mut self, text: String) {
        self.finish();
        self.out.add(Line::new(self.state, 1, text), self.is_wanted);
    }

    fn ended(&mut self, text: String) {
        if text != self.brief.last_ended {
            self.remark(text.clone());
            self.brief.last_ended = text;
        }
    }

    fn is_about(&self, about: About) -> bool {
        self.brief.open.as_ref().is_some_and(|open| open.about == about)
    }

    fn open(&mut self, depth: usize, head: String, about: About) -> &mut Open {
        self.brief.close(self.state, self.out);
        self.brief.open.insert(Open {
            line: Line::new(self.state, depth, head),
            is_wanted: self.is_wanted,
            about,
            target: None,
            costs: Vec::new(),
            results: String::new(),
            subject: None,
            is_new_strike: false,
            downs: Vec::new(),
        })
    }

    fn begin(&mut self, depth: usize, head: String, Deed { actor, target, .. }: Deed) {
        let name = (target != actor).then(|| self.state.name(target).to_owned());
        let open = self.open(depth, head, About::Use(self.state.using));
        (open.target, open.subject) = (name, Some(target));
    }

    /// `gap` is how far it still is from a target that it has not reached.
    fn moved(&mut self, actor: usize, step: f32, gap: Option<f32>) {
        let (Some(open), Some((_, power))) = (&mut self.brief.open, self.state.using) else {
            return;
        };
        let (actor, step, power) =
            (self.state.name(actor), length(step), power_name(self.state, power));
        open.line.text = match gap {
            None => format!("{actor} moves {step} and uses {power}"),
            Some(gap) => {
                open.results = format!("still {} away", length(gap));
                format!("{actor} moves {step} to use {power}")
            }
        };
    }

    /// 0 for an action's own results, and 1 for those of a trigger or a reaction.
    fn level(&self, power: PowerId) -> usize {
        (self.state.is_trigger(power) || self.state.scenario.powers()[power].own.is_reaction).into()
    }

    fn aim(&mut self, power: PowerId, strike: u32, targets: &[usize]) {
        let (level, about) = (self.level(power), About::Use(self.state.using));
        self.brief.areas[level] = if targets.len() > 1 { targets.into() } else { Vec::new() };
        let Some(open) = self.brief.open.as_mut().filter(|it| it.about == about) else { return };
        open.is_new_strike = strike > 1;
        if targets.len() > 1 && strike == 1 {
            (open.target, open.subject) = (None, None);
        }
    }

    /// Of the power that is being used.
    fn result(&mut self, clause: Clause) {
        let about = About::Use(self.state.using);
        let level = self.state.using.map_or(0, |(_, power)| self.level(power));
        let fits = self.brief.open.as_ref().is_some_and(|open| {
            let is_another = open.subject != Some(clause.seat);
            let is_full = open.results.len() > FULL && (is_another || open.is_new_strike);
            let is_next_of_an_area = is_another && self.brief.areas[level].contains(&clause.seat);
            open.about == about && !is_full && !is_next_of_an_area
        });
        if !fits {
            self.open(2 + level, String::new(), about);
        }
        self.append(clause);
    }

    fn append(&mut self, clause: Clause) {
        let Some(open) = &mut self.brief.open else { return };
        let is_same = open.subject.replace(clause.seat) == Some(clause.seat);
        let is_new_strike = std::mem::take(&mut open.is_new_strike);
        if !open.results.is_empty() {
            open.results += if is_same && !is_new_strike { ", " } else { "; " };
        }
        open.results += &if is_same { clause.what } else { clause.in_full(self.state) };
        open.is_wanted |= self.is_wanted;
    }
}
