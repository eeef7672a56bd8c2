//! Tallies the reference engine's battles from their events.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::{Actions, Detail, Endings, FightTally, Record, Slots, Survivors, Tally};
use crate::engine::board::Listeners;
use crate::engine::dice::SeededDice;
use crate::engine::reference::{Battle, Deed, Event, Observer};
use crate::model::{Compiled, Deaths};

/// Plays `battles` one by one. `None` if `stop` was raised.
pub fn play_scalar(
    scenario: &Compiled,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<Tally> {
    let mut tally = Tally::empty(scenario, detail);
    let actions = tally.actions.take();
    let (slots, members) = (Slots::of(scenario), (0..scenario.seats().count()).collect());
    let fights = std::mem::take(&mut tally.fights);
    let mut counter =
        Counter { scenario, slots, members, actions, damage: [0; 2], fights, battle: 0, fight: 0 };
    let listeners = Listeners::of(scenario);
    let dice = SeededDice::new(seed, scenario.seat_count());
    let mut field = Battle::new(scenario, &listeners, dice, &mut counter);

    for battle in battles {
        field.observer.battle = battle;
        let outcome = field.play(battle, stop)?;
        let (winner, rounds) = (outcome.winner.into(), outcome.rounds);
        tally.add_endings(rounds, winner, Endings { count: 1, first: battle });
        tally.runaways.add(Endings {
            count: outcome.is_runaway.into(),
            first: battle * u64::from(outcome.is_runaway),
        });
        let mut survivors = Survivors::default();
        for (member, fighter) in field.fighters()[..scenario.seat_count()].iter().enumerate() {
            survivors.set(member, fighter.is_standing());
        }
        for (member, count) in tally.survivals.iter_mut().enumerate() {
            *count += u64::from(survivors.contains(member));
        }
        let damage = std::mem::take(&mut field.observer.damage);
        if detail.records {
            tally.records.push(Record { battle, winner, rounds, damage, survivors });
        }
    }
    let presence = field.board.presence;
    counter.actions.iter_mut().for_each(|actions| actions.add_presence(&presence));
    Some(Tally { actions: counter.actions, fights: counter.fights, ..tally })
}

struct Counter<'a> {
    scenario: &'a Compiled,
    slots: Slots,
    /// Who of the cast is in each seat.
    members: Vec<usize>,
    actions: Option<Actions>,
    damage: [u64; 2],
    fights: Vec<FightTally>,
    /// Those that are being played.
    battle: u64,
    fight: usize,
}

impl Observer for Counter<'_> {
    #[inline(always)]
    fn see(&mut self, event: Event<'_>) {
        let team_of = |member| self.scenario.team_of(member);
        match event {
            Event::Damaged { deed, is_dealt: true, amount, .. } => {
                let dealt = &mut self.damage[team_of(deed.target).other() as usize];
                *dealt = dealt.saturating_add(amount as u64);
            }
            Event::Summoned { deed, member, fighter: Some(_) } => {
                self.members[deed.target] = member
            }
            Event::FightBegan { fight, fighters } => {
                self.fight = fight;
                self.members.iter_mut().zip(fighters).for_each(|(seat, it)| *seat = it.member);
                self.fights[fight].arrive(self.scenario, |seat, at| fighters[seat].current[at]);
            }
            Event::FightEnded { outcome, .. } => {
                self.fights[self.fight].end(self.scenario, self.battle, outcome)
            }
            _ => {}
        }
        let Some(Actions { powers, damage_taken, uncredited, .. }) = &mut self.actions else {
            return;
        };
        let slot = |deed: Deed| self.slots.find(deed.credit, deed.power);
        match event {
            Event::Used { credit, power, .. } => powers[self.slots.find(credit, power)].uses += 1,
            Event::Rolled { deed, is_attempt: true, .. } => powers[slot(deed)].attempts += 1,
            Event::Damaged { deed, is_dealt: false, amount, .. } => {
                powers[slot(deed)].add_endurance_change(-amount, 1)
            }
            Event::Damaged { deed, amount, .. } => {
                powers[slot(deed)].add_hits(amount as u32, 1);
                damage_taken[self.members[deed.target]] += amount as u128;
            }
            Event::Changed { member, cause, by, attribute, amount, .. }
                if attribute == self.scenario.laws().health =>
            {
                match by {
                    Some(deed) => powers[slot(deed)].add_endurance_change(amount as i32, 1),
                    None => uncredited[self.members[member]].add(cause, amount),
                }
            }
            Event::EffectLanded { deed, health, .. } => {
                let power = &mut powers[slot(deed)];
                power.effects_landed += 1;
                power.add_endurance_change(health, 1);
            }
            Event::Down { .. } if self.scenario.laws().deaths != Deaths::AtOnce => {}
            Event::Fell { member, by: Some(deed) } | Event::Down { member, by: Some(deed) }
                if self.scenario.are_enemies(deed.credit, member) =>
            {
                powers[slot(deed)].knockouts += 1;
            }
            _ => {}
        }
    }
}
