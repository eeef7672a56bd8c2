//! All that one member of the cast does, made ready to play.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cells::{Role, depth_of, role};
use super::closures::{Closure, Maker, Measure, Number, Sieve};
use super::crowd::Id;
use super::listeners::{Listener, heard_as_a_party};
use super::operations::Deed;
use super::plan::{Plan, kinds, may_roll};
use super::queue::{Cause, HAPPENINGS};
use super::scores::Layers;
use super::term::{Reader, Term};
use crate::model::Target;
use crate::model::program::{
    Among, Area, Expression, Input, Member, Need, Occasion, Party, Priority, Rule,
};

/// A rule, as one member has it.
pub struct Move {
    pub rule: Arc<Rule>,
    /// Among its member's rules, and among their clocks.
    pub place: usize,
    pub clock: usize,
    /// Without its party. A status's trigger has its giver's instead.
    pub cause: Cause,
    pub is_on_its_owner: bool,
    /// The cell of the status that gives it.
    pub status: Option<u16>,
    pub may_roll: bool,
    /// Whether it is one blow on one whom its event names, with nothing to pay or choose.
    pub is_direct: bool,
    /// The cell of each score that it costs, and the least that must be there.
    pub costs: Vec<(u16, f64)>,
    pub has_other_needs: bool,
    /// Whether it reads an event's parties or its amount.
    pub reads_its_event: bool,
    pub when: Option<Sieve>,
    pub can_target: Option<Sieve>,
    pub weight: Option<Number>,
    /// The highest that it can have. That is infinite if it is measured.
    pub priority: f64,
    pub measured_priority: Option<Measure>,
    /// The main target is among those who have the highest.
    pub aim: Option<Measure>,
    pub area: Option<Sieve>,
    /// Its payment and then its opening.
    pub opening: Vec<Deed>,
    pub blow: Vec<Deed>,
}

pub struct Kit {
    pub member: usize,

    pub is_vital: bool,
    /// As it starts.
    pub cells: Vec<f64>,
    pub layers: Vec<Layers>,
    pub clocks: usize,
    /// For each of [`Occasion::CHOSEN`], the highest priority first.
    pub chosen: [Vec<Move>; Occasion::CHOSEN.len()],
    pub triggers: Vec<Move>,
    /// For each kind of event, its own triggers and those of statuses.
    pub listeners: [[Vec<Listener>; 2]; HAPPENINGS],
    /// What its own triggers hear as a party, and a bit for each kind of event that it looks on.
    pub hears: u32,
    pub looks_on: u16,
    pub auras: Vec<Move>,
    pub has_an_aura_on_others: bool,
    pub arrival: Option<Move>,
    pub initiative: Number,
    /// On a turn, and in a reaction.
    pub can_act: [Option<Closure<bool>>; 2],
    pub pace: Option<Number>,
    pub tempo: Number,
    pub actions: Number,
    pub cover: Option<Sieve>,
}

impl<'a> Reader<'a> {
    fn new(plan: &'a Plan, member: &'a Member, depth: usize) -> Self {
        Self { plan, member, depth, b: role::b(depth), locals: BTreeMap::new() }
    }

    pub fn maker(&self) -> Maker<'a> {
        Maker::new(self.plan, self.member.team as usize, self.depth)
    }

    fn number(&self, expression: &Option<Expression>) -> Option<Number> {
        expression.as_ref().map(|it| self.maker().number(&self.term(it)))
    }

    /// `None` if it always holds.
    fn condition(&self, expression: Option<&Expression>) -> Option<Term> {
        expression.map(|it| self.term(it)).filter(|it| it.value().is_none_or(|it| it == 0.0))
    }

    fn sieve(&self, expression: Option<&Expression>, role: Role) -> Option<Sieve> {
        self.condition(expression).map(|it| self.maker().sieve(&it, role))
    }

    fn measure(&self, expression: &Expression, sign: f64) -> Measure {
        self.maker().measure(&self.term(expression), role::b(self.depth), sign)
    }
}

impl Kit {
    pub fn new(plan: &Plan, number: usize) -> Self {
        let (member, laws) = (&*plan.scenario.cast()[number], plan.scenario.laws());
        let moves = |occasion| {
            let places =
                (0..member.choices.len()).filter(|&it| member.choices[it].rule.on == occasion);
            Vec::from_iter(places.filter_map(|place| Move::new(plan, number, place)))
        };
        let mut cells = vec![0.0; plan.layout.stride.into()];
        let starts = || plan.attributes.iter().zip(member.start.iter().copied());
        for (it, start) in starts() {
            [it.current, it.start, it.bare]
                .into_iter()
                .for_each(|cell| cells[usize::from(cell)] = it.scale.value(start));
        }
        let (triggers, auras) = (moves(Occasion::Event), moves(Occasion::Always));
        let cues = member.rules().flat_map(|rule| &rule.cues);

        let reader = Reader::new(plan, member, 0);
        Self {
            member: number,
            is_vital: member.is_vital,
            cells,
            layers: starts()
                .filter_map(|(it, start)| it.layers.map(|_| Layers::starting_at(start)))
                .collect(),
            clocks: member.choices.iter().filter_map(|it| Some(it.clock? + 1)).max().unwrap_or(0),
            chosen: Occasion::CHOSEN.map(|occasion| {
                let mut moves = moves(occasion);
                moves.sort_by(|one, other| other.priority.total_cmp(&one.priority));
                moves
            }),
            listeners: std::array::from_fn(|kind| Listener::all(&triggers, kind)),
            hears: (triggers.iter().filter(|it| it.rule.status.is_none()))
                .fold(0, |bits, it| bits | heard_as_a_party(&it.rule)),
            triggers,
            looks_on: kinds(cues.filter(|it| it.is_of_others())),
            has_an_aura_on_others: auras.iter().any(|it| !it.is_on_its_owner),
            auras,
            arrival: moves(Occasion::Arrival).pop(),
            initiative: reader.number(&laws.initiative).unwrap_or(Number::Constant(0.0)),
            can_act: [0, 1].map(|depth| {
                let reader = Reader::new(plan, member, depth);
                reader.condition(laws.can_act.as_ref()).map(|it| reader.maker().truth(&it))
            }),
            pace: reader.number(&laws.pace),
            tempo: reader.number(&laws.tempo).unwrap_or(Number::Constant(0.0)),
            actions: reader.number(&laws.actions).unwrap_or(Number::Constant(1.0)),
            cover: laws
                .cover
                .as_ref()
                .map(|it| reader.maker().sieve(&reader.term(it), role::main(0))),
        }
    }
}

impl Move {
    /// Whose deed it is when `a` uses it.
    #[inline(always)]
    pub fn cause(&self, a: Id) -> Cause {
        Cause { party: self.cause.party | a as u8, ..self.cause }
    }

    /// `None` if this member can never use it.
    fn new(plan: &Plan, number: usize, place: usize) -> Option<Self> {
        let member = &*plan.scenario.cast()[number];
        let (choice, rule) = (&member.choices[place], &member.choices[place].rule);
        let (selection, depth) = (&rule.selection, depth_of(rule.on));
        let (mut reader, b) = (Reader::new(plan, member, depth), role::b(depth));
        reader.b = match selection.among {
            // Another may cover it.
            _ if rule.is_attack => b,
            Among::Owner => role::a(depth),
            Among::It => role::IT,
            Among::Other => role::OTHER,
            Among::Enemies | Among::Allies | Among::Attacker => b,
        };
        let is_a_trigger = rule.on == Occasion::Event;
        let may_roll = if is_a_trigger { plan.lucky.contains(&rule.luck) } else { may_roll(rule) };
        let never_holds =
            reader.condition(selection.when.as_ref()).is_some_and(|it| it.value().is_some());
        // Trying a trigger moves the dice of its namesakes, and keeps its giver's seat taken.
        if never_holds && !(is_a_trigger && (may_roll || rule.status.is_some())) {
            return None;
        }
        let has_credit = rule.on != Occasion::Always && !(is_a_trigger && rule.status.is_some());
        let (priority, measured_priority) = match &rule.priority {
            Priority::Fixed(priority) => (priority + 0.0, None),
            Priority::Highest(it) => (f64::INFINITY, Some(reader.measure(it, 1.0))),
        };
        let cost = |need: &Need| match *need {
            Need::Score { attribute, least } => {
                let it = &plan.attributes[attribute];
                Some((it.current, it.scale.value(least)))
            }
            Need::Ready { .. } | Need::Room => None,
        };
        let area = if let Area::Where(area) = &selection.area { Some(area) } else { None };
        Some(Self {
            rule: rule.clone(),
            place,
            clock: choice.clock.unwrap_or(0),
            cause: rule.power.0.map_or(Cause::NOBODYS, |power| Cause {
                party: 0,
                team: member.team as u8,
                power: power as u16,
                slot: if has_credit { plan.slots.find(number, power) as u32 } else { 0 },
            }),
            is_on_its_owner: selection.among == Among::Owner,
            status: rule.status.map(|it| plan.layout.stacks(it)),
            may_roll,
            is_direct: !matches!(selection.among, Among::Enemies | Among::Allies)
                && !selection.are_down
                && selection.can_target.is_none()
                && rule.weight.is_none()
                && rule.needs.is_empty()
                && rule.opening.is_empty(),
            costs: rule.needs.iter().filter_map(cost).collect(),
            reads_its_event: matches!(selection.among, Among::It | Among::Other)
                || rule.expressions().flat_map(Expression::inputs).any(is_of_an_event),
            has_other_needs: rule.needs.iter().any(|it| cost(it).is_none()),
            when: reader.sieve(selection.when.as_ref(), b),
            can_target: reader.sieve(selection.can_target.as_ref(), b),
            weight: reader.number(&rule.weight),
            priority,
            measured_priority,
            aim: match &selection.main {
                Target::Nearest | Target::Random => None,
                Target::Lowest(it) => Some(reader.measure(it, -1.0)),
                Target::Highest(it) => Some(reader.measure(it, 1.0)),
            },
            area: reader.sieve(area, b),
            opening: [&rule.payment, &rule.opening]
                .into_iter()
                .flat_map(|it| reader.deeds(rule, it))
                .collect(),
            blow: reader.deeds(rule, &rule.blow),
        })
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
