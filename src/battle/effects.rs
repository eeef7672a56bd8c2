//! Effects landing and ending.

use super::fighter::Active;
use super::{Battle, Deed, Event, Landing, Observer};
use crate::dice::Dice;
use crate::model::Attribute::Endurance;
use crate::model::Duration;

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn land_effect(&mut self, deed: Deed) {
        let power = &self.scenario.powers()[deed.power];
        if power.effect.is_none() {
            return;
        }
        let (landing, endurance) = match power.duration {
            Duration::Permanent => self.land_for_good(deed),
            Duration::Rounds(rounds) => self.land_until(deed, self.round + rounds),
        };
        let target = &mut self.fighters[deed.target];
        target.settle(self.scenario.rules());
        self.observer.see(Event::EffectLanded { deed, landing, endurance, scores: target.current });
        if !target.is_standing() {
            self.fall(deed.target, Some(deed));
        }
    }

    fn land_for_good(&mut self, deed: Deed) -> (Landing, i32) {
        let effect = self.scenario.powers()[deed.power].effect;
        let target = &mut self.fighters[deed.target];
        // Base endurance has no floor, and a heal stops at the starting value.
        let before = target.base[Endurance];
        let after = (before + effect[Endurance]).min(target.start[Endurance]);
        target.base = target.base.plus(effect).held();
        target.base[Endurance] = after;
        (Landing::Permanent, after - before)
    }

    fn land_until(&mut self, deed: Deed, until: u32) -> (Landing, i32) {
        let scenario = self.scenario;
        let power = &scenario.powers()[deed.power];
        let target = &mut self.fighters[deed.target];
        let is_the_same = |active: &&mut Active| {
            !scenario.powers()[active.power].stacks
                && scenario.family(active.power) == scenario.family(deed.power)
        };
        if !power.stacks
            && let Some(active) = target.active.iter_mut().find(is_the_same)
        {
            active.until = until;
            return (Landing::Restarted { until }, 0);
        }
        target.active.push(Active { power: deed.power, until });
        target.timed = target.timed.plus(power.effect);
        (Landing::Timed { until }, power.effect[Endurance])
    }

    /// The close of a round. A super's due effects end together, before it is looked at again.
    pub(super) fn end_due_effects(&mut self) {
        for member in 0..self.fighters.len() {
            let fighter = &mut self.fighters[member];
            if !fighter.is_standing() || fighter.active.is_empty() {
                continue;
            }
            for Active { power, .. } in fighter.active.extract_if(.., |one| one.until <= self.round)
            {
                fighter.timed = fighter.timed.minus(self.scenario.powers()[power].effect);
                self.observer.see(Event::EffectEnded { member, power });
            }
            fighter.settle(self.scenario.rules());
            if !fighter.is_standing() {
                self.fall(member, None);
            }
        }
    }
}
