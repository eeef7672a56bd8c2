//! What is decided once for a program.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::cells::{Layout, of_member};
use super::crowd::{Id, TEAM};
use super::kit::Kit;
use super::listeners::heard_as_a_party;
use super::scores::Attribute;
use crate::engine::tally::Slots;
use crate::formula::Step;
use crate::model::program::{
    Adjusted, Among, Cause, Expression, Input, Lasting, Modifier, Occasion, Operation, Party, Rule,
    Scale, Trait,
};
use crate::model::{Compiled, Cue, Happening, Team};

/// Closures call each other as deep as a formula goes.
const MOST_STEPS: usize = 500;

/// What must be worked out again when a cell of a member changes.
pub mod stirs {
    pub const ITS_AURAS: u8 = 1;
    pub const ALL_AURAS: u8 = 2;
    pub const TEMPOS: u8 = 4;
}

pub struct Plan {
    pub scenario: Compiled,
    pub layout: Layout,
    pub attributes: Vec<Attribute>,
    /// The cell of its stacks, and those of its tags.
    pub cells_of_status: Vec<Vec<u16>>,
    /// For each status, what its triggers hear as a party.
    pub heard_by_status: Vec<u32>,
    /// For each cell of a member.
    pub stirs: Vec<u8>,
    /// Whether some aura depends on who stands, and on something whose changes are not followed.
    pub auras_see_others: bool,
    pub auras_see_all: bool,
    pub tempos_see_all: bool,

    pub is_flat: bool,
    /// Whether an effect or a status can be due at the close of a round.
    pub times_by_rounds: bool,
    /// A bit for each kind of event that some trigger listens for, and does so without being a party.
    heard: u16,
    pub looked_on: u16,
    /// The [`Rule::luck`] of the triggers that may roll dice.
    pub lucky: BTreeSet<u32>,
    /// By power.
    pub power_attributes: Vec<Vec<f64>>,
    pub slots: Slots,
    /// For each member of the cast, made when it first plays.
    kits: Vec<OnceLock<Kit>>,
}

impl Plan {
    /// `None` if the program is too large for this engine.
    pub fn new(scenario: &Compiled) -> Option<Self> {
        let (laws, seats, rules) = (scenario.laws(), scenario.seats(), scenario.rules());
        let rules = || rules.iter().map(|(rule, _)| &***rule);
        let expressions = || rules().flat_map(Rule::expressions).chain(laws.expressions());
        let steps = |it: &Expression| {
            it.steps().len() + it.folds().map(|it| it.body.steps().len()).sum::<usize>()
        };
        let has_room = |team| seats.listed(team).len() + seats.spare(team).len() <= TEAM;
        let is_numbered = |rule: &Rule| rule.power.0.unwrap_or(0) < u16::MAX.into();
        if !Team::BOTH.into_iter().all(has_room)
            || !rules().all(is_numbered)
            || expressions().any(|it| steps(it) > MOST_STEPS)
        {
            return None;
        }
        let layout = Layout::of(scenario)?;
        let attribute = |(number, is_touched): (usize, bool)| Attribute {
            scale: laws.scales[number],
            current: layout.current(number),
            start: layout.start(number),
            bare: layout.bare(number),
            stirs: 0,
            layers: None,
            is_touched,
            grows: false,
            is_given: false,
        };
        let cells_of = |status| {
            let tags = laws.tags.iter().enumerate().filter(|(_, all)| all.contains(&status));
            tags.map(|(tag, _)| layout.tagged(tag)).chain([layout.stacks(status)]).collect()
        };
        let mut plan = Self {
            scenario: scenario.clone(),
            attributes: scenario.touched().into_iter().enumerate().map(attribute).collect(),
            cells_of_status: (0..laws.statuses.len()).map(cells_of).collect(),
            heard_by_status: vec![0; laws.statuses.len()],
            stirs: vec![0; layout.stride.into()],
            layout,
            auras_see_others: false,
            auras_see_all: false,
            tempos_see_all: false,
            is_flat: seats.are_flat(),
            times_by_rounds: laws.statuses.iter().any(|it| it.rounds.is_some())
                || rules().any(|it| it.modifier().is_some()),
            heard: kinds(rules().flat_map(|it| &it.cues)),
            looked_on: kinds(rules().flat_map(|it| &it.cues).filter(|it| it.is_of_others())),
            lucky: rules().filter(|it| may_roll(it)).map(|it| it.luck).collect(),
            power_attributes: Vec::new(),
            slots: Slots::of(scenario),
            kits: scenario.cast().iter().map(|_| OnceLock::new()).collect(),
        };
        rules().for_each(|rule| plan.note(rule));
        laws.tempo.iter().for_each(|tempo| plan.note_tempo(tempo));
        let mut places = 0..;
        for (number, it) in plan.attributes.iter_mut().enumerate() {
            let Scale { unit, is_health, is_spared, min, .. } = it.scale;
            let is_plain = unit == 1.0
                && it.bare == it.current
                && !is_spared
                && !(is_health && min != 0)
                && !rules().any(|rule| hides_the_base(rule, number));
            it.layers = if is_plain { None } else { places.next() };
            it.stirs = plan.stirs[usize::from(it.current)];
        }
        Some(plan)
    }

    fn note(&mut self, rule: &Rule) {
        if let Some(power) = rule.power.0 {
            self.power_attributes.resize(self.power_attributes.len().max(power + 1), Vec::new());
            self.power_attributes[power].clone_from(&rule.attributes);
        }
        for operation in rule.operations() {
            match operation {
                Operation::Adjust { what: Adjusted::Start(it), .. } => {
                    self.attributes[*it].grows = true
                }
                Operation::Summon { scores, .. } => {
                    scores.iter().for_each(|it| self.attributes[it.attribute].is_given = true)
                }
                _ => {}
            }
        }
        if let Some(status) = rule.status {
            self.heard_by_status[status] |= heard_as_a_party(rule);
        }
        if rule.on == Occasion::Always {
            self.note_aura(rule);
        }
    }

    fn note_aura(&mut self, rule: &Rule) {
        let is_its_own = rule.selection.among == Among::Owner;
        self.auras_see_others |= !is_its_own;
        let status = rule.status.map(|it| Input::Of(Party::A, Trait::Stacks(it)));
        for input in rule.expressions().flat_map(Expression::inputs).chain(status) {
            let (party, cell) = match input {
                Input::Current(party, attribute) => (party, Some(self.layout.bare(attribute))),
                Input::Start(party, attribute) => (party, Some(self.layout.start(attribute))),
                Input::Of(party, wanted) => (party, self.layout.of_trait(wanted)),
                Input::Allies | Input::Enemies | Input::Fallen => {
                    self.auras_see_others = true;
                    continue;
                }
                Input::Local(_) | Input::Setting(_) => continue,
                _ => (Party::A, None),
            };
            let is_the_bearer = party == Party::B || (party == Party::A && is_its_own);
            let stirs = if is_the_bearer { stirs::ITS_AURAS } else { stirs::ALL_AURAS };
            match cell.map(|cell| &mut self.stirs[usize::from(cell)]) {
                Some(known) => *known |= stirs,
                None => self.auras_see_all = true,
            }
        }
    }

    fn note_tempo(&mut self, tempo: &Expression) {
        for input in tempo.inputs() {
            match input {
                Input::Current(Party::A, it) => {
                    self.stirs[usize::from(self.layout.current(it))] |= stirs::TEMPOS
                }
                Input::Of(Party::A, Trait::Stacks(it)) => {
                    self.stirs[usize::from(self.layout.stacks(it))] |= stirs::TEMPOS
                }
                _ => self.tempos_see_all = true,
            }
        }
    }

    /// Whether a cell changes only by an arrival, or by a change in the rows or the statuses.
    pub fn is_steady(&self, cell: u16) -> bool {
        let mut moving = self.attributes.iter().filter(|it| it.is_touched || it.scale.is_team);
        !(of_member::CARRIED..of_member::SCORES).contains(&cell)
            && !moving.any(|it| [it.current, it.start, it.bare].contains(&cell))
    }

    #[inline(always)]
    pub fn health(&self) -> &Attribute {
        &self.attributes[self.scenario.laws().health]
    }

    #[inline]
    pub fn kit(&self, member: usize) -> &Kit {
        self.kits[member].get_or_init(|| Kit::new(self, member))
    }

    #[inline(always)]
    pub fn hears(&self, happening: Happening) -> bool {
        self.heard >> happening as u8 & 1 == 1
    }

    pub fn id_of(&self, seat: usize) -> Id {
        let seats = self.scenario.seats();
        seats.team_of(seat) as usize * TEAM + seats.position(seat)
    }
}

/// Whether a rule can leave a base score other than the current one where that matters: by a timed
/// effect, or by taking it below its limit in growth and then changing it in the same blow.
fn hides_the_base(rule: &Rule, attribute: usize) -> bool {
    let grows = |it: &Operation| matches!(it, Operation::Adjust { what, .. } if *what == Adjusted::Start(attribute));
    let is_timed = |it: &Modifier| {
        it.lasting != Lasting::Permanent && it.parts.iter().any(|it| it.0 == attribute)
    };
    rule.modifier().is_some_and(is_timed)
        || (rule.operations().any(grows) && rule.shifts(attribute, &[Cause::Blow]))
}

/// Whether a use of a rule may need dice: for a formula, or to choose among targets.
pub fn may_roll(rule: &Rule) -> bool {
    let rolls =
        |step: &Step<Input>| matches!(step, Step::Roll { .. } | Step::Input(Input::HitRoll));
    matches!(rule.selection.among, Among::Enemies | Among::Allies)
        || rule.expressions().any(|it| it.steps().iter().any(rolls))
}

/// A bit for the kind of event of each cue.
pub fn kinds<'a>(cues: impl Iterator<Item = &'a Cue>) -> u16 {
    cues.fold(0, |bits, cue| bits | 1 << cue.happening as u8)
}
