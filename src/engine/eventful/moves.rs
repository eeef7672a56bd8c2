//! A rule as one member has it.

use std::sync::Arc;

use super::cells::{Column, ID, Role, depth_of, role};
use super::crowd::Crowd;
use super::filters::{Filter, Group, Measure};
use super::numbers::Number;
use super::operations::Deed;
use super::plan::{Plan, area_reads_slots, may_roll};
use super::queue::Cause;
use super::term::{Reader, Term};
use crate::formula::Op;
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES};
use crate::model::program::{
    Among, Area, Expression, Input, Need, Occasion, Party, Priority, Rule, slot,
};
use crate::model::{Happening, Target};
use crate::stats::Sorting;

#[repr(u8)]
pub enum Aim {
    Random,
    Nearest,
    Highest(Measure),
}

pub struct Move {
    pub rule: Arc<Rule>,
    /// Among its member's rules, and among their clocks.
    pub place: usize,
    pub clock: usize,
    /// Without its party. A status's trigger has its giver's instead.
    pub cause: Cause,
    /// A cell of its owner, and the least that must be there: its status, or else a cost.
    pub gate: (Column, f64),
    pub has_other_needs: bool,
    /// The column of the status that gives it.
    pub status: Column,

    /// The highest that it can have. That is infinite if it is measured.
    pub priority: f64,
    pub measured_priority: Option<Measure>,
    /// Whether another can be usable with the same priority.
    pub has_rivals: bool,
    pub weight: Option<Number>,

    /// Its candidates are of this group. If it can have only one, that one has a role.
    pub group: Group,
    pub candidate: Option<Role>,
    pub when: Filter,
    pub can_target: Filter,
    pub aim: Aim,
    pub area: Filter,
    /// See [`Plan::keeps_slots`].
    pub numbers_slots: bool,

    /// Whether it is a trigger of one blow on one candidate, with nothing to pay or choose.
    pub is_direct: bool,
    pub reads_its_event: bool,
    pub may_roll: bool,
    /// Whether it is one strike on its main target, with no move before it.
    pub is_plain: bool,
    pub may_be_covered: bool,
    /// Whether anything can come of answering the queue before its blows.
    pub is_declared: bool,
    /// Whether a blow can be followed by an arrival or a reaction.
    pub has_a_sequel: bool,
    /// Its payment and then its opening.
    pub opening: Vec<Deed>,
    pub strikes: Option<Number>,
    pub blow: Vec<Deed>,
}

impl Move {
    /// `None` if this member of the cast can never use it.
    pub fn new(plan: &Plan, number: usize, place: usize) -> Option<Self> {
        let member = &*plan.scenario.cast()[number];
        let (choice, rule) = (&member.choices[place], &member.choices[place].rule);
        let (selection, is_a_trigger) = (&rule.selection, rule.on == Occasion::Event);
        let candidate = match selection.among {
            Among::Enemies | Among::Allies => None,
            Among::Owner => Some(role::A),
            Among::Attacker => Some(role::ATTACKER),
            Among::It => Some(role::IT),
            Among::Other => Some(role::OTHER),
        };
        let mut reader = Reader::new(plan, member, depth_of(rule.on));
        // Another may cover an attack.
        let b = candidate.filter(|_| !rule.is_attack).unwrap_or(role::B);
        reader.parties[Party::B as usize] = b;
        if selection.area == Area::None {
            reader.parties[Party::Main as usize] = b;
        }
        let when = reader.term_or_true(&selection.when);
        let may_roll = if is_a_trigger { plan.lucky.contains(&rule.luck) } else { may_roll(rule) };
        // Trying a trigger moves the dice of its namesakes.
        if when.value() == Some(0.0) && !(is_a_trigger && may_roll) {
            return None;
        }

        debug_assert!(candidate.is_none() || selection.area == Area::None);
        let mut opening = reader.deeds(place, &rule.payment);
        opening.append(&mut reader.deeds(place, &rule.opening));
        let blow = reader.deeds(place, &rule.blow);
        let whole = |term: Term, most| {
            reader.maker().number(&term.then(Op::Clamp, &[0.0, most]).then(Op::Floor, &[]))
        };
        let sieve = |term: &Term| reader.maker().sieve(term, role::B);
        let measure =
            |it, sign| reader.maker().measure(&reader.term(it).then(Op::Multiply, &[sign]));
        let status = rule.status.map(|it| plan.statuses[it].column);
        let (gate, has_other_needs) = gate_of(plan, rule, status.filter(|_| !is_a_trigger));
        let (priority, measured_priority) = match &rule.priority {
            Priority::Fixed(priority) => (priority + 0.0, None),
            Priority::Highest(it) => (f64::INFINITY, Some(measure(it, 1.0))),
        };
        let seats = plan.teams[selection.among.team(member.team) as usize];
        let is_on_a_turn = rule.on == Occasion::Turn;
        Some(Self {
            rule: rule.clone(),
            place,
            clock: choice.clock.unwrap_or(0),
            cause: match rule.power.0.filter(|_| rule.on != Occasion::Always) {
                Some(power) if is_a_trigger && rule.status.is_some() => Cause::new(0, power, 0),
                Some(power) => {
                    Cause::new(member.team as u8, power, plan.slots.find(number, power) as u32)
                }
                None => Cause::NOBODYS,
            },
            gate,
            has_other_needs,
            status: status.unwrap_or(0),
            priority,
            measured_priority,
            has_rivals: true,
            weight: rule.weight.as_ref().map(|it| whole(reader.term(it), MAX_AMOUNT)),
            group: Group {
                seats: if candidate.is_some() { Crowd::ALL } else { seats },
                are_down: selection.are_down,
            },
            candidate,
            when: sieve(&when),
            can_target: sieve(&reader.term_or_true(&selection.can_target)),
            aim: match &selection.main {
                Target::Random => Aim::Random,
                Target::Nearest => Aim::Nearest,
                Target::Lowest(it) => Aim::Highest(measure(it, -1.0)),
                Target::Highest(it) => Aim::Highest(measure(it, 1.0)),
            },
            area: match &selection.area {
                Area::Where(it) => sieve(&reader.term(it)),
                Area::None | Area::Around(..) => sieve(&Term::constant(1.0)),
            },
            numbers_slots: area_reads_slots(rule) && !plan.keeps_slots,
            is_direct: candidate.is_some()
                && !selection.are_down
                && selection.can_target.is_none()
                && rule.weight.is_none()
                && rule.needs.is_empty()
                && rule.opening.is_empty(),
            reads_its_event: matches!(selection.among, Among::It | Among::Other)
                || rule.expressions().flat_map(Expression::inputs).any(is_of_an_event),
            may_roll,
            is_plain: selection.area == Area::None
                && !rule.repeats()
                && (plan.is_flat || !is_on_a_turn),
            may_be_covered: rule.is_attack && plan.scenario.laws().cover.is_some(),
            is_declared: rule.is_attack
                && (plan.hears(Happening::Attack) || !plan.with_auras.is_empty()),
            has_a_sequel: rule.summons().is_some() || (rule.provokes() && plan.has_reactions),
            strikes: rule
                .repeats()
                .then(|| whole(reader.locals[&slot::STRIKES].clone(), MAX_STRIKES.into())),
            opening,
            blow,
        })
    }

    /// Of one occasion, the highest priority first. A player is asked even about a lone one.
    pub fn ranked(mut moves: Vec<Self>, has_a_player: bool) -> Vec<Self> {
        moves.sort_as(|one, other| other.priority.total_cmp(&one.priority));
        for at in 0..moves.len() {
            let (priority, next) = (moves[at].priority, moves.get(at + 1));
            moves[at].has_rivals = has_a_player
                || priority == f64::INFINITY
                || next.is_some_and(|it| it.priority == priority);
        }
        moves
    }
}

/// And whether a rule needs more than that.
fn gate_of(plan: &Plan, rule: &Rule, status: Option<Column>) -> ((Column, f64), bool) {
    let cost = rule.needs.iter().find_map(|need| match *need {
        Need::Score { attribute, least } => {
            let it = &plan.attributes[attribute];
            Some((it.current.column, it.scale.value(least)))
        }
        Need::Ready { .. } | Need::Room => None,
    });
    match (status, cost) {
        (None, Some(cost)) => (cost, rule.needs.len() > 1),
        (status, _) => (status.map_or((ID, 0.0), |it| (it, 1.0)), !rule.needs.is_empty()),
    }
}

fn is_of_an_event(input: Input) -> bool {
    match input {
        Input::Current(party, _) | Input::Start(party, _) | Input::Of(party, _) => {
            matches!(party, Party::It | Party::Other)
        }
        _ => input == Input::Amount,
    }
}
