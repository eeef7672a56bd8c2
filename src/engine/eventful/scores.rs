//! Scores and timed effects, and the cells that show them.

use super::Battle;
use super::crowd::{Both, Id, team_of};
use super::plan::Stirs;
use super::queue::Cause;
use crate::engine::reference::{Active, Landing};
use crate::model::program::{Lasting, Modifier};

/// In steps.
#[derive(Clone, Copy)]
pub struct Score {
    pub base: i64,
    pub timed: i64,
    pub auras: i64,
    pub start: i32,
    pub current: i32,
}

impl Score {
    pub fn starting_at(start: i32) -> Self {
        Self { base: start.into(), timed: 0, auras: 0, start, current: start }
    }
}

impl<'a> Battle<'a> {
    /// Writes a cell of a member that an aura may read.
    #[inline(always)]
    pub(super) fn write(&mut self, id: Id, offset: u16, value: f64) {
        let cell = self.cell(id, offset);
        let before = std::mem::replace(&mut self.cells[cell], value);
        match self.plan.stirs[usize::from(offset)] {
            Stirs::Itself if before != value => self.stirred.add(id),
            Stirs::Everyone if before != value => self.stirred = Both::ALL,
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn health(&self, id: Id) -> i32 {
        self.fighters[id].scores[self.laws.health].current
    }

    /// Changes a score, and gives its current value before and after.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        id: Id,
        attribute: usize,
        change: impl FnOnce(&mut Score),
    ) -> [i32; 2] {
        let (it, score) =
            (&self.plan.attributes[attribute], &mut self.fighters[id].scores[attribute]);
        change(score);
        let Score { base, timed, auras, current: before, .. } = *score;
        let after = it.scale.current(base, timed + auras);
        score.current = after;
        if let Some(offset) = it.for_auras {
            self.write(id, offset, it.scale.value(it.scale.current(base, timed)));
        }
        let cell = self.cell(id, self.plan.layout.current(attribute));
        self.cells[cell] = it.scale.value(after);
        [before, after]
    }

    /// Adds to a base score. Says how far that moved, and the current value before and after.
    #[inline(always)]
    pub(super) fn shift(&mut self, id: Id, attribute: usize, by: i64) -> (i64, [i32; 2]) {
        let (scale, mut moved) = (self.plan.attributes[attribute].scale, 0);
        let currents = self.update(id, attribute, |score| {
            moved = scale.shifted(score.base, score.start, by) - score.base;
            score.base += moved;
        });
        (moved, currents)
    }

    pub(super) fn set_start(&mut self, id: Id, attribute: usize, start: i32) {
        self.fighters[id].scores[attribute].start = start;
        let value = self.plan.attributes[attribute].scale.value(start);
        self.write(id, self.plan.layout.start(attribute), value);
    }

    /// Gives a member a starting value and a score, with nothing on top.
    pub(super) fn set_score(&mut self, id: Id, attribute: usize, [start, current]: [i32; 2]) {
        self.update(id, attribute, |score| *score = Score::starting_at(current));
        self.set_start(id, attribute, start);
    }

    /// Adds to a starting value, which takes the base with it.
    pub(super) fn grow(&mut self, id: Id, attribute: usize, by: i64) {
        let scale = self.plan.attributes[attribute].scale;
        let before = i64::from(self.fighters[id].scores[attribute].start);
        let start = (before + by).clamp(scale.min.into(), scale.max.into());
        self.set_start(id, attribute, start as i32);
        self.shift(id, attribute, start - before);
        self.share(id, attribute);
    }

    /// Gives a score that is a whole team's to the rest of that team.
    #[inline(always)]
    pub(super) fn share(&mut self, from: Id, attribute: usize) {
        if self.plan.attributes[attribute].scale.is_team {
            let Score { start, current, .. } = self.fighters[from].scores[attribute];
            for id in self.seated.team(team_of(from)) {
                self.set_score(id, attribute, [start, current]);
            }
        }
    }

    /// It loses its timed effects and auras, and has this base health.
    pub(super) fn start_afresh(&mut self, id: Id, health: i64) {
        let start = self.fighters[id].scores[self.laws.health].start;
        self.set_start(id, self.laws.health, if health > 0 { start.max(1) } else { start });
        self.fighters[id].active.clear();
        self.fighters[id].scores[self.laws.health].base = health;
        for attribute in
            (0..self.laws.scales.len()).filter(|&it| self.plan.attributes[it].is_touched)
        {
            self.update(id, attribute, |score| (score.timed, score.auras) = (0, 0));
        }
    }

    pub(super) fn land_effect(&mut self, id: Id, modifier: &'a Modifier, cause: Cause) {
        let (Modifier { parts, lasting }, mut health) = (modifier, 0);
        let landing = match *lasting {
            Lasting::Permanent => Landing::Permanent,
            Lasting::Timed { rounds, family } => {
                let (power, until) = (cause.power as usize, self.round + rounds);
                Active { power, parts, family, until, count: 1 }.join(&mut self.fighters[id].active)
            }
        };
        for &(attribute, part) in parts {
            let moved = match landing {
                Landing::Restarted { .. } => break,
                Landing::Permanent => self.shift(id, attribute, part.into()).0 as i32,
                Landing::Timed { .. } => {
                    self.update(id, attribute, |score| score.timed += i64::from(part));
                    part
                }
            };
            health += if attribute == self.laws.health { moved } else { 0 };
        }
        if let Some(power) = self.counter.power(cause) {
            power.effects_landed += 1;
            power.add_endurance_change(health, 1);
        }
    }

    /// At the close of a round, for a member who stands.
    pub(super) fn end_effects(&mut self, id: Id) {
        let (mut active, round) = (std::mem::take(&mut self.fighters[id].active), self.round);
        for Active { parts, count, .. } in active.extract_if(.., |it| it.until <= round) {
            for &(attribute, part) in parts {
                self.update(id, attribute, |score| {
                    score.timed -= i64::from(part) * i64::from(count)
                });
            }
        }
        self.fighters[id].active = active;
        self.judge(id, Cause::NOBODYS);
    }
}
