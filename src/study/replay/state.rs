//! What someone who has watched a battle so far knows: who is in each seat, what statuses they
//! have, and whose power is being used. Events name seats, which one summon after another may take.

use std::ops::Range;

use super::sums::Blow;
use crate::engine::reference::{Deed, Event};
use crate::formula::Legend;
use crate::model::program::Adjusted;
use crate::model::{Happening, Order, PowerId, Scenario, Team};
use crate::value::name::in_path;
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
    /// 0 at the roll call. In a dungeon it counts on through the fights.
    pub round: u32,
    /// Of a dungeon: the fight at hand, from 0, and the rounds of those before it.
    pub fight: usize,
    earlier_rounds: u32,
    is_between_rounds: bool,
    elapsed: f64,
    /// Who is using which power.
    pub using: Option<(usize, PowerId)>,
    pub blow: Blow,
}

impl<'a> State<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (seats, listed) = (scenario.compiled().seats().count(), scenario.supers());
        let layout = scenario.compiled().seats();
        let someone = |member: usize| {
            let (team, id) = (scenario.team_of(member), listed[member].id.clone());
            let position = member - layout.members(team, layout.fight_of(member)).start;
            let seat = layout.listed(team).start + position;
            Someone { team, id, member, seat, down_in: None, felled_by: None }
        };
        let everyone = Vec::from_iter((0..listed.len()).map(someone));
        let mut state = Self {
            scenario,
            everyone,
            seated: vec![0; seats],
            names: vec![String::new(); seats],
            stacks: vec![vec![0; scenario.game().statuses().len()]; seats],
            numbers: vec![0; scenario.rules().own.summons.len()],
            round: 0,
            fight: 0,
            earlier_rounds: 0,
            is_between_rounds: false,
            elapsed: 0.0,
            using: None,
            blow: Blow::default(),
        };
        state.line_up(0);
        state
    }

    /// Seats those whom a fight begins with.
    fn line_up(&mut self, fight: usize) {
        (self.fight, self.earlier_rounds) = (fight, self.round);
        let seats = self.scenario.compiled().seats();
        let present = Team::BOTH.map(|team| seats.members(team, fight)).into_iter().flatten();
        for (seat, member) in present.clone().enumerate() {
            let (one, id) = (&self.everyone[member], short_id(self.scenario, member));
            let is_shared =
                present.clone().any(|it| it != member && short_id(self.scenario, it) == id);
            let name = if is_shared { format!("{}.{id}", one.team.key()) } else { id.to_owned() };
            (self.seated[seat], self.names[seat]) = (member, printable(&name));
            self.stacks[seat].fill(0);
        }
    }

    /// The seats of those whom a team began the fight at hand with.
    pub fn seats_of(&self, team: Team) -> Range<usize> {
        let seats = self.scenario.compiled().seats();
        let first = seats.listed(team).start;
        first..first + seats.members(team, self.fight).len()
    }

    /// The name of the fight at hand, if it is one of a dungeon.
    pub fn fight_name(&self) -> Option<&'a str> {
        self.scenario.fights().get(self.fight).map(|fight| &*fight.name)
    }

    /// What formulas read as `round`.
    pub fn round_of_fight(&self) -> u32 {
        self.round - self.earlier_rounds
    }

    /// Takes in an event, and shows `see` the state just after it.
    pub fn follow(&mut self, event: Event<'_>, see: impl FnOnce(&Self)) {
        let is_between_fights = matches!(
            event,
            Event::Announced { happening: Happening::FightEnd, .. }
                | Event::FightEnded { .. }
                | Event::FightBegan { .. }
        );
        if std::mem::take(&mut self.is_between_rounds) && !is_between_fights {
            (self.round, self.elapsed) = (self.round + 1, 0.0);
        }
        self.using = match event {
            Event::Announced { .. }
            | Event::TurnBegan { .. }
            | Event::RoundEnded { .. }
            | Event::FightEnded { .. } => None,
            Event::Targeted { actor, power, .. } => Some((actor, power)),
            _ => deed_of(event).map(|deed| (deed.actor, deed.power)).or(self.using),
        };
        match event {
            Event::Began { .. } | Event::RoundEnded { .. } => self.is_between_rounds = true,
            Event::FightBegan { fight, .. } => {
                self.line_up(fight);
                self.is_between_rounds = true;
            }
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
        let is_listed =
            |id: &str| (0..scenario.supers().len()).any(|it| short_id(scenario, it) == id);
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
        let is_running =
            self.scenario.compiled().laws().order == Order::Clock && self.round_of_fight() > 0;
        is_running.then(|| f64::from(self.round_of_fight() - 1) + self.elapsed)
    }

    pub fn is_trigger(&self, power: PowerId) -> bool {
        !self.scenario.powers()[power].own.on.is_empty()
    }

    /// Those of [`Self::everyone`] who have a part in an event.
    pub fn parties(&self, event: Event<'_>) -> Vec<usize> {
        let user = self.using.map(|(actor, _)| actor);
        let mut seats = match event {
            Event::Began { .. }
            | Event::FightBegan { .. }
            | Event::FightEnded { .. }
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

/// Of a member of the cast. That of a dungeon's monster is without its fight.
pub fn short_id(scenario: &Scenario, member: usize) -> &str {
    let (id, fight) = (scenario.id_of(member), scenario.compiled().seats().fight_of(member));
    match scenario.fights().get(fight).filter(|_| scenario.team_of(member) == Team::B) {
        Some(fight) => &id[in_path(&fight.name).len() + 1..],
        None => id,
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
