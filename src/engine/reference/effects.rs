//! Effects landing, and the end of effects and statuses.

use super::timers::Active;
use super::{Battle, Deed, Event, Landing, Observer};
use crate::engine::board::Cause;
use crate::engine::dice::Dice;
use crate::model::program::{Lasting, Modifier};

impl<'a, D: Dice, O: Observer + ?Sized> Battle<'a, D, O> {
    pub(super) fn land_effect(&mut self, Modifier { parts, lasting }: &'a Modifier, deed: Deed) {
        let scenario = self.scenario;
        let landing = match *lasting {
            Lasting::Permanent => Landing::Permanent,
            Lasting::Timed { rounds, family } => {
                let (power, until) = (deed.power, self.board.round + rounds);
                Active { power, parts, family, until, count: 1 }.join(&mut self.active[deed.target])
            }
        };
        let (target, mut health) = (&mut self.fighters[deed.target], 0);
        self.moves.clear();
        for &(attribute, part) in parts {
            let moved = match landing {
                Landing::Restarted { .. } => break,
                Landing::Permanent => {
                    target.shift(scenario.laws().scales[attribute], attribute, part.into()) as i32
                }
                Landing::Timed { .. } => {
                    target.add_timed(scenario.laws().scales[attribute], attribute, part.into());
                    part
                }
            };
            self.moves.push((attribute, moved));
            health += if attribute == scenario.laws().health { moved } else { 0 };
        }
        let (moves, scores) = (&self.moves, &target.current);
        self.observer.see(Event::EffectLanded { deed, landing, health, moves, scores });
    }

    /// The close of a round. A super's due effects end together, before it is looked at again.
    pub(super) fn end_what_is_due(&mut self) {
        for member in 0..self.fighters.len() {
            self.end_statuses(member, false);
            let (fighter, active) = (&mut self.fighters[member], &mut self.active[member]);
            if !fighter.is_standing() || active.is_empty() {
                continue;
            }
            for Active { power, parts, count, .. } in
                active.extract_if(.., |one| one.until <= self.board.round)
            {
                for &(attribute, part) in parts {
                    let by = -i64::from(part) * i64::from(count);
                    fighter.add_timed(self.scenario.laws().scales[attribute], attribute, by);
                }
                (0..count).for_each(|_| self.observer.see(Event::EffectEnded { member, power }));
            }
            self.judge(member, Cause::default(), None);
        }
        self.put_down_at_once();
    }

    /// Those that are due at the end of its turn, or else of the round.
    #[inline]
    pub(super) fn end_statuses(&mut self, member: usize, is_turn: bool) {
        if !self.scenario.laws().statuses.is_empty() {
            let mut ended = Vec::new();
            self.board.end_statuses(member, is_turn, |landing| ended.push(landing.status));
            for status in ended {
                let total = self.board.stacks(member, status);
                self.observer.see(Event::StatusEnded { member, status, total });
            }
        }
    }
}
