//! Effects landing and ending.

use super::timers::Active;
use super::{Battle, Deed, Event, Landing, Observer};
use crate::engine::dice::Dice;
use crate::model::{Action, Duration};

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn land_effect(&mut self, action: &Action, deed: Deed) {
        let scenario = self.scenario;
        let landing = match action.duration {
            Duration::Permanent => Landing::Permanent,
            Duration::Rounds(rounds) => {
                Active::note(&mut self.fighters[deed.target].active, action, self.round + rounds)
            }
        };
        let (target, mut health) = (&mut self.fighters[deed.target], 0);
        self.moves.clear();
        for (attribute, part) in action.parts() {
            let moved = match landing {
                Landing::Restarted { .. } => break,
                Landing::Permanent => {
                    target.shift(scenario, deed.target, attribute, part.into()) as i32
                }
                Landing::Timed { .. } => {
                    target.add_timed(scenario, attribute, part.into());
                    part
                }
            };
            self.moves.push((attribute, moved));
            health += if attribute == scenario.laws().health { moved } else { 0 };
        }
        let (moves, scores) = (&self.moves, &target.current);
        self.observer.see(Event::EffectLanded { deed, landing, health, moves, scores });
        self.check_fall(deed.target, Some(deed));
    }

    /// The close of a round. A super's due effects end together, before it is looked at again.
    pub(super) fn end_due_effects(&mut self) {
        for member in 0..self.fighters.len() {
            let fighter = &mut self.fighters[member];
            if !fighter.is_standing() || fighter.active.is_empty() {
                continue;
            }
            let mut active = std::mem::take(&mut fighter.active);
            for Active { power, count, .. } in active.extract_if(.., |one| one.until <= self.round)
            {
                for (attribute, part) in self.scenario.powers()[power].parts() {
                    fighter.add_timed(
                        self.scenario,
                        attribute,
                        -i64::from(part) * i64::from(count),
                    );
                }
                (0..count).for_each(|_| self.observer.see(Event::EffectEnded { member, power }));
            }
            fighter.active = active;
            self.check_fall(member, None);
        }
    }
}
