//! All that one member of the cast does, made ready to play.

use super::cells::{CARRIED, Column, role};
use super::filters::Filter;
use super::moves::Move;
use super::numbers::Number;
use super::operations::Deed;
use super::plan::{Plan, kinds};
use super::queue::HAPPENINGS;
use super::scores::Layers;
use super::term::{Reader, Term};
use super::triggers::{Listeners, ROLES, heard_as_a_party};
use crate::formula::Op;
use crate::model::limits::MAX_ACTIONS;
use crate::model::program::{Member, Occasion, Party};

pub struct Kit {
    pub member: usize,
    pub team: u8,
    pub is_vital: bool,
    /// Its cells as it starts: those that never change, and the others.
    pub fixed: Vec<(Column, f64)>,
    pub moving: Vec<(Column, f64)>,
    pub layers: Vec<Layers>,
    pub clocks: usize,
    /// For each of [`Occasion::CHOSEN`], the highest priority first.
    pub moves: [Vec<Move>; Occasion::CHOSEN.len()],
    /// For each role in an event, and each kind.
    pub listeners: [[Listeners; HAPPENINGS.next_power_of_two()]; ROLES],
    /// What it [hears as a party](heard_as_a_party): by its own rules, and if it had every status.
    pub hears: u32,
    pub might_hear: u32,
    /// A bit for each kind of event that it looks on.
    pub looks_on: u32,
    /// By power: where the triggers of the statuses that it gives are tallied.
    pub slots_as_a_giver: Vec<u32>,
    pub auras: Vec<Move>,
    pub has_an_aura_on_others: bool,
    pub arrival: Vec<Deed>,
    pub initiative: Number,
    /// On a turn, and in a reaction.
    pub can_act: [Filter; 2],
    pub pace: Option<Number>,
    pub tempo: Number,
    pub actions: Option<Number>,
    pub cover: Filter,
    /// Empty unless a player makes its choices: the general ones, and the aimed ones.
    pub features: [Vec<Number>; 2],
}

impl Kit {
    pub fn new(plan: &Plan, number: usize) -> Self {
        let (member, laws) = (&*plan.scenario.cast()[number], plan.scenario.laws());
        let moves = |occasion| {
            let places =
                (0..member.choices.len()).filter(|&it| member.choices[it].rule.on == occasion);
            Vec::from_iter(places.filter_map(|place| Move::new(plan, number, place)))
        };
        let heard = |bits, rule| bits | heard_as_a_party(rule);
        let (mut reader, cues) =
            (Reader::new(plan, member, 0), member.rules().flat_map(|it| &it.cues));
        // In `cover`, a group has the role of `each` to itself.
        reader.parties[Party::Each as usize] = role::MAIN;
        let number_of = |term: Term| reader.maker().number(&term);
        let or_zero =
            |it: &Option<_>| it.as_ref().map_or(Term::constant(0.0), |it| reader.term(it));
        let actions = laws.actions.as_ref().map(|it| {
            reader.term(it).then(Op::Clamp, &[0.0, MAX_ACTIONS.into()]).then(Op::Floor, &[])
        });
        let player = plan.player.as_ref().filter(|(team, _)| *team == member.team);
        let numbers = |all: &[_]| all.iter().map(|it| number_of(reader.term(it))).collect();
        let ([fixed, moving], auras) = (cells_of(plan, member), moves(Occasion::Always));
        Self {
            member: number,
            team: member.team as u8,
            is_vital: member.is_vital,
            fixed,
            moving,
            layers: (plan.attributes.iter().zip(&member.start))
                .filter_map(|(it, &start)| it.layers.map(|_| Layers::starting_at(start)))
                .collect(),
            clocks: member.choices.iter().filter_map(|it| Some(it.clock? + 1)).max().unwrap_or(0),
            moves: Occasion::CHOSEN.map(|occasion| {
                Move::ranked(moves(occasion), occasion == Occasion::Turn && player.is_some())
            }),
            listeners: Listeners::all(moves(Occasion::Event)),
            hears: member.rules().filter(|it| it.status.is_none()).fold(0, heard),
            might_hear: member.rules().fold(0, heard),
            looks_on: kinds(cues.filter(|it| it.is_of_others())),
            slots_as_a_giver: slots_as_a_giver(plan, number),
            has_an_aura_on_others: auras.iter().any(|it| it.candidate.is_none()),
            auras,
            arrival: moves(Occasion::Arrival).pop().map_or(Vec::new(), |it| it.opening),
            initiative: number_of(or_zero(&laws.initiative)),
            can_act: [0, 1].map(|depth| {
                let reader = Reader::new(plan, member, depth);
                reader.maker().condition(&reader.term_or_true(&laws.can_act))
            }),
            pace: laws.pace.as_ref().map(|it| number_of(reader.term(it))),
            tempo: number_of(or_zero(&laws.tempo).then(Op::Max, &[0.0])),
            actions: actions.filter(|it| it.value() != Some(1.0)).map(number_of),
            features: player.map_or_else(Default::default, |(_, it)| {
                [numbers(&it.general), numbers(&it.aimed)]
            }),
            cover: reader.maker().sieve(&or_zero(&laws.cover), role::MAIN),
        }
    }
}

fn cells_of(plan: &Plan, member: &Member) -> [Vec<(Column, f64)>; 2] {
    let (mut fixed, mut moving) = (Vec::new(), Vec::new());
    for (it, &start) in plan.attributes.iter().zip(&member.start) {
        let mut columns = vec![it.start.column, it.current.column, it.bare.column];
        columns.dedup();
        for column in columns {
            let is_fixed = plan.is_steady(column) && !it.is_given;
            if is_fixed { &mut fixed } else { &mut moving }.push((column, it.scale.value(start)));
        }
    }
    if plan.carries {
        moving.extend(CARRIED.map(|column| (column, 0.0)));
    }
    [fixed, moving]
}

fn slots_as_a_giver(plan: &Plan, number: usize) -> Vec<u32> {
    let of_statuses = plan.scenario.cast()[number].rules().filter(|it| it.status.is_some());
    let most = of_statuses.filter_map(|it| it.power.0).max();
    let mut slots = vec![0; most.map_or(0, |most| most + 1)];
    for power in plan.scenario.credited(number) {
        if let Some(slot) = slots.get_mut(power) {
            *slot = plan.slots.find(number, power) as u32;
        }
    }
    slots
}
