//! What is decided once for a program.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::cells::{CELLS, Column, DEPTHS, START_SLOT, first_slot};
use super::crowd::{Crowd, IDS};
use super::kit::Kit;
use super::scores::{Attribute, Watched, stirs};
use super::statuses::Status;
use super::triggers::heard_as_a_party;
use crate::engine::tally::Slots;
use crate::formula::Step;
use crate::model::program::{
    Adjusted, Among, Area, Cause, Expression, Input, Lasting, Modifier, Occasion, Operation, Party,
    Rule, Scale, Trait,
};
use crate::model::{Compiled, Cue, Features, Happening, Team};

/// Of a rule. Working out its formulas can go as deep.
const MOST_STEPS: usize = 1000;

pub struct Plan {
    pub scenario: Compiled,
    /// The seat of each id. Where not all spare seats have one, the first of each team's do.
    pub seats: Vec<usize>,
    pub teams: [Crowd; 2],
    pub listed: Crowd,
    /// The most that a rule has.
    pub slots_a_rule: usize,
    pub attributes: Vec<Attribute>,
    /// Those that some aura modifies.
    pub with_auras: Vec<Attribute>,
    pub statuses: Vec<Status>,
    /// Whether some aura depends on who stands or where, and on something whose changes are not
    /// followed.
    pub auras_see_others: bool,
    pub auras_see_slots: bool,
    pub auras_see_all: bool,
    pub tempos_see_all: bool,
    /// Whether slots are numbered at every change. An area, which is seldom struck, has them numbered
    /// when it needs them.
    pub keeps_slots: bool,
    pub is_flat: bool,
    pub has_reactions: bool,
    /// Whether a hit leaves something for the next.
    pub carries: bool,
    /// Whether an effect or a status can be due at the close of a round.
    pub times_by_rounds: bool,
    /// A bit for each kind of event that some trigger listens for, and does so without being a party.
    heard: u32,
    pub looked_on: u32,
    /// The first of those for each member of the cast.
    pub heard_by: Vec<u32>,
    /// The [`Rule::luck`] of the triggers that may roll dice.
    pub lucky: HashSet<u32>,
    /// By power.
    pub power_attributes: Vec<Vec<f64>>,
    pub slots: Slots,
    /// The team whose choices a player makes, and what that one looks at.
    pub player: Option<(Team, Features)>,
    /// For each member of the cast, made when it first plays.
    kits: Vec<OnceLock<Kit>>,
}

impl Plan {
    /// `None` if the program is too large for this engine.
    pub fn new(scenario: &Compiled) -> Option<Self> {
        let (laws, all_rules) = (scenario.laws(), scenario.rules());
        let rules = || all_rules.iter().map(|(rule, _)| &***rule);
        let size = |it: &Expression| steps_of(it, &laws.tags);
        let is_small = |rule: &Rule| {
            rule.expressions().map(size).sum::<usize>() + rule.operations().count() <= MOST_STEPS
                && rule.power.0.unwrap_or(0) < u16::MAX.into()
        };
        if !rules().all(is_small) || laws.expressions().any(|it| size(it) > MOST_STEPS) {
            return None;
        }
        let unplaced = Watched { column: 0, stirs: 0 };
        let attribute = |(&scale, is_touched)| Attribute {
            scale,
            current: unplaced,
            start: unplaced,
            bare: unplaced,
            layers: None,
            is_touched,
            grows: false,
            is_given: false,
        };
        let status = |&law| Status { law, column: 0, stirs: 0, hears: 0 };
        let cues = || rules().flat_map(|it| &it.cues);
        let mut plan = Self {
            scenario: scenario.clone(),
            seats: Vec::new(),
            teams: Default::default(),
            listed: Crowd::NONE,
            slots_a_rule: rules().map(Rule::slots).max().unwrap_or(0),
            attributes: laws.scales.iter().zip(scenario.touched()).map(attribute).collect(),
            with_auras: Vec::new(),
            statuses: laws.statuses.iter().map(status).collect(),
            auras_see_others: false,
            auras_see_slots: false,
            auras_see_all: false,
            tempos_see_all: false,
            keeps_slots: laws.expressions().any(reads_slots)
                || rules().any(|rule| {
                    let of_its_area = usize::from(area_reads_slots(rule));
                    rule.expressions().filter(|it| reads_slots(it)).count() > of_its_area
                }),
            is_flat: scenario.seats().are_flat(),
            has_reactions: rules().any(|it| it.on == Occasion::Struck),
            carries: rules()
                .flat_map(Rule::operations)
                .any(|it| matches!(it, Operation::Carry(..))),
            times_by_rounds: laws.statuses.iter().any(|it| it.rounds.is_some())
                || rules().any(|it| it.modifier().is_some()),
            heard: kinds(cues()),
            heard_by: scenario
                .cast()
                .iter()
                .map(|it| kinds(it.rules().flat_map(|it| &it.cues)))
                .collect(),
            looked_on: kinds(cues().filter(|it| it.is_of_others())),
            lucky: rules().filter(|it| may_roll(it)).map(|it| it.luck).collect(),
            power_attributes: Vec::new(),
            slots: Slots::of(scenario),
            player: None,
            kits: scenario.cast().iter().map(|_| OnceLock::new()).collect(),
        };
        rules().for_each(|rule| plan.note(rule));
        laws.tempo.iter().for_each(|tempo| plan.note_tempo(tempo));
        let (with_auras, mut places) = (scenario.with_auras(), 0..);
        for (number, it) in plan.attributes.iter_mut().enumerate() {
            let Scale { unit, is_health, is_spared, min, .. } = it.scale;
            let needs_layers = unit != 1.0
                || with_auras.contains(&number)
                || is_spared
                || (is_health && min != 0)
                || rules().any(|rule| hides_the_base(rule, number));
            it.layers = if needs_layers && it.moves() { places.next() } else { None };
        }
        plan.give_columns(&with_auras)?;
        plan.with_auras = with_auras.iter().map(|&it| plan.attributes[it]).collect();
        Some(plan)
    }

    pub fn for_a_player(scenario: &Compiled, team: Team, features: &Features) -> Option<Self> {
        let plan = Self::new(scenario)?;
        let keeps_slots = plan.keeps_slots || features.all().any(reads_slots);
        Some(Self { player: Some((team, features.clone())), keeps_slots, ..plan })
    }

    /// A number that is always another's shares its column.
    fn give_columns(&mut self, with_auras: &[usize]) -> Option<()> {
        let first = first_slot(DEPTHS, self.slots_a_rule);
        let moving = self.attributes.iter().filter(|it| it.moves()).count();
        let columns = self.attributes.len() + moving + with_auras.len() + self.statuses.len();
        self.give_ids((CELLS.checked_sub(first)? / columns).min(IDS))?;
        let mut columns = (first..).step_by(self.seats.len());
        let mut next = || columns.next().unwrap_or(0) as Column;
        for (number, it) in self.attributes.iter_mut().enumerate() {
            it.current.column = next();
            it.start.column = if it.moves() { next() } else { it.current.column };
            if with_auras.contains(&number) {
                it.bare.column = next();
            } else {
                it.current.stirs |= it.bare.stirs;
                it.bare = it.current;
            }
        }
        self.statuses.iter_mut().for_each(|it| it.column = next());
        Some(())
    }

    fn give_ids(&mut self, most: usize) -> Option<()> {
        let seats = self.scenario.seats();
        let (left, [of_a, of_b]) = (most.checked_sub(seats.places.len())?, seats.spare);
        let of_a = of_a.min((left / 2).max(left.saturating_sub(of_b)));
        let spare = seats.spare(Team::A).take(of_a).chain(seats.spare(Team::B).take(left - of_a));
        self.seats = (0..seats.places.len()).chain(spare).collect();
        self.listed = Crowd::spanning(0..seats.places.len());
        for (id, &seat) in self.seats.iter().enumerate() {
            self.teams[seats.team_of(seat) as usize].add(id);
        }
        Some(())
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
            self.statuses[status].hears |= heard_as_a_party(rule);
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
            let stirs = |party| match party == Party::B || (party == Party::A && is_its_own) {
                true => stirs::ITS_AURAS,
                false => stirs::ALL_AURAS,
            };
            match input {
                Input::Current(party, it) => self.attributes[it].bare.stirs |= stirs(party),
                Input::Start(party, it) => self.attributes[it].start.stirs |= stirs(party),
                Input::Of(party, Trait::Stacks(it)) => self.statuses[it].stirs |= stirs(party),
                Input::Of(party, Trait::Tagged(tag)) => {
                    for &it in &self.scenario.laws().tags[tag] {
                        self.statuses[it].stirs |= stirs(party);
                    }
                }
                Input::Of(_, Trait::Slot) => self.auras_see_slots = true,
                Input::Allies | Input::Enemies | Input::Fallen => self.auras_see_others = true,
                Input::Of(_, Trait::Seat | Trait::StartSlot) => {}
                Input::Local(_) | Input::Setting(_) | Input::Fight => {}
                _ => self.auras_see_all = true,
            }
        }
    }

    fn note_tempo(&mut self, tempo: &Expression) {
        for input in tempo.inputs() {
            match input {
                Input::Current(Party::A, it) => self.attributes[it].current.stirs |= stirs::TEMPOS,
                Input::Of(Party::A, Trait::Stacks(it)) => self.statuses[it].stirs |= stirs::TEMPOS,
                _ => self.tempos_see_all = true,
            }
        }
    }

    /// Whether a column changes only by an arrival.
    pub fn is_steady(&self, column: Column) -> bool {
        let has_it = |it: &Attribute| {
            let Scale { is_team, is_health, .. } = it.scale;
            (it.current.column == column && !it.is_touched && !is_team)
                || (it.start.column == column && !it.grows && !is_team && !is_health)
        };
        column == START_SLOT || self.attributes.iter().any(has_it)
    }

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
}

fn reads_slots(expression: &Expression) -> bool {
    expression.inputs().any(|it| matches!(it, Input::Of(_, Trait::Slot)))
}

pub fn area_reads_slots(rule: &Rule) -> bool {
    matches!(&rule.selection.area, Area::Where(it) if reads_slots(it))
}

/// A tag is read as the sum of its statuses.
fn steps_of(expression: &Expression, tags: &[Vec<usize>]) -> usize {
    let of_tag = |it| if let Input::Of(_, Trait::Tagged(tag)) = it { tags[tag].len() } else { 0 };
    expression.steps().len()
        + expression.folds().map(|it| it.body.steps().len()).sum::<usize>()
        + expression.inputs().map(of_tag).sum::<usize>()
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
pub fn kinds<'a>(cues: impl Iterator<Item = &'a Cue>) -> u32 {
    cues.fold(0, |bits, cue| bits | 1 << cue.happening as u8)
}
