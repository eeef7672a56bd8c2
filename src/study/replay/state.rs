//! What someone who has watched a battle so far knows: who is in each seat, what statuses they
//! have, and whose power is being used. Events name seats, which one summon after another may take.

use super::sums::Blow;
use crate::engine::reference::{Deed, Event};
use crate::formula::Legend;
use crate::model::program::Adjusted;
use crate::model::{Happening, Order, PowerId, Scenario, Team};
use crate::words::printable;

/// A listed member, or one summon.
#[derive(Clone, Debug)]
pub struct Someone {
    pub team: Team,
    pub id: String,
    /// Of the cast.
    pub member: usize,
    pub seat: usize,
    /// The round in which it went down, unless it has been revived since.
    pub down_in: Option<u32>,
    /// Who took its last health: that one's seat may be another's by the time that it is down.
    pub felled_by: Option<usize>,
}

impl Someone {
    /// `a.titan`.
    pub fn full_id(&self) -> String {
        format!("{}.{}", self.team.key(), self.id)
    }
}

pub struct State<'a> {
    pub scenario: &'a Scenario,
    /// The listed members, and then the summons in the order of their arrival.
    pub everyone: Vec<Someone>,
    /// By seat, here and in the next two: the place in `everyone` of the latest to take it.
    seated: Vec<usize>,
    /// Its id, after its team's key if the other team has one alike.
    names: Vec<String>,
    /// By status.
    stacks: Vec<Vec<u32>>,
    /// By the kind of summon, the last number that was tried for an id.
    numbers: Vec<u32>,
    /// 0 at the roll call.
    pub round: u32,
    is_between_rounds: bool,
    elapsed: f64,
    /// Who is using which power.
    pub using: Option<(usize, PowerId)>,
    pub blow: Blow,
}

impl<'a> State<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (seats, listed) = (scenario.compiled().seats().count(), scenario.supers());
        let someone = |seat: usize| Someone {
            team: scenario.team_of(seat),
            id: listed[seat].id.clone(),
            member: seat,
            seat,
            down_in: None,
            felled_by: None,
        };
        let everyone = Vec::from_iter((0..listed.len()).map(someone));
        let name = |one: &Someone| match listed.iter().filter(|it| it.id == one.id).count() {
            1 => printable(&one.id),
            _ => printable(&one.full_id()),
        };
        let mut names = Vec::from_iter(everyone.iter().map(name));
        names.resize(seats, String::new());
        Self {
            scenario,
            everyone,
            seated: (0..seats).collect(),
            names,
            stacks: vec![vec![0; scenario.game().statuses().len()]; seats],
            numbers: vec![0; scenario.rules().own.summons.len()],
            round: 0,
            is_between_rounds: false,
            elapsed: 0.0,
            using: None,
            blow: Blow::default(),
        }
    }

    /// Takes in an event, and shows `see` the state just after it.
    pub fn follow(&mut self, event: Event<'_>, see: impl FnOnce(&Self)) {
        if std::mem::take(&mut self.is_between_rounds) {
            (self.round, self.elapsed) = (self.round + 1, 0.0);
        }
        self.using = match event {
            Event::Announced { .. } | Event::TurnBegan { .. } | Event::RoundEnded { .. } => None,
            Event::Targeted { actor, power, .. } => Some((actor, power)),
            _ => deed_of(event).map(|deed| (deed.actor, deed.power)).or(self.using),
        };
        match event {
            Event::Began { .. } | Event::RoundEnded { .. } => self.is_between_rounds = true,
            Event::Announced { happening: Happening::RoundEnd, .. } => self.elapsed = 1.0,
            Event::TurnBegan { elapsed, .. } => self.elapsed = elapsed,
            Event::Worked { working, .. } => self.blow.note(self.scenario.rules(), working),
            Event::StatusLanded { member, status, total, .. }
            | Event::StatusEnded { member, status, total } => self.stacks[member][status] = total,
            Event::Adjusted { member, what: Adjusted::Stacks(status), amount, .. } => {
                self.stacks[member][status] -= -amount as u32;
            }
            Event::Summoned { deed, member, fighter: Some(_) } => self.admit(member, deed.target),
            Event::Revived { deed, scores: Some(_) } => {
                self.stacks[deed.target].fill(0);
                let one = &mut self.everyone[self.seated[deed.target]];
                (one.down_in, one.felled_by) = (None, None);
            }
            Event::Fell { member, by } | Event::Down { member, by } => {
                let one = &mut self.everyone[self.seated[member]];
                one.felled_by = one.felled_by.or(by.map(|deed| self.seated[deed.actor]));
                one.down_in = matches!(event, Event::Down { .. }).then_some(self.round);
            }
            _ => {}
        }
        see(self);
        if matches!(event, Event::Rolled { .. } | Event::Damaged { .. }) {
            self.blow = Blow::default();
        }
    }

    /// A summon's id has a number that nobody else has, in either team.
    fn admit(&mut self, member: usize, seat: usize) {
        let (scenario, hero) = (self.scenario, self.scenario.id_of(member));
        let is_listed = |id: &str| scenario.supers().iter().any(|listed| listed.id == id);
        let number = &mut self.numbers[scenario.compiled().cast()[member].kind.unwrap_or_default()];
        // A listed `imp` is the first of its name.
        *number = (*number).max(is_listed(hero).into());
        let id = loop {
            *number += 1;
            let id = format!("{hero}-{number}");
            if !is_listed(&id) {
                break id;
            }
        };
        (self.seated[seat], self.names[seat]) = (self.everyone.len(), printable(&id));
        self.stacks[seat].fill(0);
        let team = scenario.team_of(member);
        self.everyone.push(Someone { team, id, member, seat, down_in: None, felled_by: None });
    }

    /// The place in [`Self::everyone`] of whoever has a seat.
    pub fn seated(&self, seat: usize) -> usize {
        self.seated[seat]
    }

    pub fn name(&self, seat: usize) -> &str {
        &self.names[seat]
    }

    pub fn stacks(&self, seat: usize) -> &[u32] {
        &self.stacks[seat]
    }

    pub fn legend(&self) -> Legend<'_> {
        Legend { labels: self.scenario.game().labels(), supers: &self.names }
    }

    /// On the clock, how many rounds have passed since the fight started.
    pub fn time(&self) -> Option<f64> {
        let is_running = self.scenario.compiled().laws().order == Order::Clock && self.round > 0;
        is_running.then(|| f64::from(self.round - 1) + self.elapsed)
    }

    pub fn is_trigger(&self, power: PowerId) -> bool {
        !self.scenario.powers()[power].own.on.is_empty()
    }

    /// Those of [`Self::everyone`] who have a part in an event.
    pub fn parties(&self, event: Event<'_>) -> Vec<usize> {
        let user = self.using.map(|(actor, _)| actor);
        let mut seats = match event {
            Event::Began { .. }
            | Event::Announced { .. }
            | Event::RoundEnded { .. }
            | Event::Chose(_)
            | Event::Reacted(_)
            | Event::Rolled { .. }
            | Event::Damaged { .. }
            | Event::EffectLanded { .. }
            | Event::Summoned { .. }
            | Event::Revived { .. } => Vec::new(),
            Event::RoundBegan { order, .. } => order.iter().map(|it| it.member).collect(),
            Event::Considered { deed, .. } => vec![deed.actor, deed.target],
            Event::Triggered { call, .. } => {
                [call.it, call.other].into_iter().chain(call.cause.party).collect()
            }
            Event::Covered { covered, .. } => vec![covered],
            Event::Targeted { actor, targets, .. } => [&[actor], targets].concat(),
            Event::TurnBegan { actor, .. }
            | Event::Unusable { actor, .. }
            | Event::Passed { actor, .. }
            | Event::Moved { actor, .. }
            | Event::Used { actor, .. } => vec![actor],
            Event::Worked { member, .. }
            | Event::Changed { member, .. }
            | Event::EffectEnded { member, .. }
            | Event::AurasChanged { member, .. }
            | Event::StatusEnded { member, .. } => vec![member],
            Event::Adjusted { member, .. } => user.into_iter().chain([member]).collect(),
            Event::StatusLanded { member, giver, .. } => vec![member, giver],
            Event::Fell { member, .. } | Event::Down { member, .. } => {
                let killer = self.everyone[self.seated[member]].felled_by;
                return killer.into_iter().chain([self.seated[member]]).collect();
            }
        };
        seats.extend(deed_of(event).into_iter().flat_map(|deed| [deed.actor, deed.target]));
        seats.into_iter().map(|seat| self.seated[seat]).collect()
    }
}

/// Of an event that is a step in the use of a power.
fn deed_of(event: Event<'_>) -> Option<Deed> {
    match event {
        Event::Chose(deed)
        | Event::Reacted(deed)
        | Event::Triggered { deed, .. }
        | Event::Covered { deed, .. }
        | Event::Rolled { deed, .. }
        | Event::Damaged { deed, .. }
        | Event::EffectLanded { deed, .. }
        | Event::Summoned { deed, .. }
        | Event::Revived { deed, .. } => Some(deed),
        Event::Changed { by, .. } => by,
        _ => None,
    }
}
