//! Tallies the scalar engine's battles from their events.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Actions, Detail, Endings, Record, Slots, Survivors, Tally};
use crate::battle::{Battle, Event, Observer};
use crate::dice::SeededDice;
use crate::model::Scenario;

/// Plays `battles` one by one. `None` if `stop` was raised.
pub fn play_scalar(
    scenario: &Scenario,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<Tally> {
    let mut tally = Tally::empty(scenario, detail);
    let actions = tally.actions.take();
    let mut counter =
        Counter { scenario, slots: Slots::of(scenario), actions, slot: 0, damage: [0; 2] };
    let dice = SeededDice::new(seed, scenario.supers().len());
    let mut field = Battle::new(scenario, dice, &mut counter);

    for battle in battles {
        field.dice.turn_to(battle);
        field.begin();
        let outcome = loop {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            if let Some(outcome) = field.play_round() {
                break outcome;
            }
        };
        let (winner, rounds) = (outcome.winner.into(), outcome.rounds);
        tally.add_endings(rounds, winner, Endings { count: 1, first: battle });
        let mut survivors = Survivors::default();
        for (member, fighter) in field.fighters().iter().enumerate() {
            tally.survivals[member] += u64::from(fighter.is_standing());
            survivors.set(member, fighter.is_standing());
        }
        let damage = std::mem::take(&mut field.observer.damage);
        if detail.records {
            tally.records.push(Record { battle, winner, rounds, damage, survivors });
        }
    }
    Some(Tally { actions: counter.actions, ..tally })
}

struct Counter<'a> {
    scenario: &'a Scenario,
    slots: Slots,
    actions: Option<Actions>,
    /// The member and power of the turn being played.
    slot: usize,
    damage: [u64; 2],
}

impl Observer for Counter<'_> {
    #[inline(always)]
    fn see(&mut self, event: Event<'_>) {
        let team_of = |member| self.scenario.team_of(member);
        if let Event::Damaged { deed, damage, .. } = event {
            self.damage[team_of(deed.actor) as usize] += damage.amount as u64;
        }
        let Some(actions) = &mut self.actions else { return };
        if let Event::Targeted { actor, power, .. } = event {
            self.slot = self.slots.find(actor, power);
        }
        let power = &mut actions.powers[self.slot];
        match event {
            Event::Targeted { .. } => power.uses += 1,
            Event::Rolled { .. } => power.attempts += 1,
            Event::Damaged { deed, damage, .. } => {
                power.add_hits(damage.amount as u32, 1);
                actions.damage_taken[deed.target] += damage.amount as u128;
            }
            Event::EffectLanded { endurance, .. } => {
                power.effects_landed += 1;
                power.add_endurance_change(endurance, 1);
            }
            Event::Down { member, by: Some(deed) } if team_of(member) != team_of(deed.actor) => {
                power.knockouts += 1;
            }
            _ => {}
        }
    }
}
