//! Scores and timed effects. Most scores are whole numbers with nothing on top, and live in their
//! cells alone.

use super::Battle;
use super::crowd::{Both, Id, team_of};
use super::plan::stirs;
use super::queue::Cause;
use crate::engine::reference::{Active, Landing};
use crate::formula::Op;
use crate::model::program::{Lasting, Modifier, Scale};

#[derive(Clone, Copy)]
pub struct Attribute {
    pub scale: Scale,
    /// Its cells, and what a change of the current value [`stirs`].
    pub current: u16,
    pub start: u16,
    pub bare: u16,
    pub stirs: u8,
    /// Its place among a member's [`Layers`], if it needs them.
    pub layers: Option<usize>,
    /// Whether anything is added to it, or to its starting value.
    pub is_touched: bool,
    pub grows: bool,
    /// Whether a summon can be given another value than its hero's.
    pub is_given: bool,
}

/// A score in steps, where its cell doesn't tell all.
#[derive(Clone, Copy)]
pub struct Layers {
    pub base: i64,
    pub timed: i64,
    pub auras: i64,
    /// The sum of auras that is being worked out.
    pub next_auras: i64,
    pub start: i32,
    pub current: i32,
}

impl Layers {
    pub fn starting_at(start: i32) -> Self {
        Self { base: start.into(), timed: 0, auras: 0, next_auras: 0, start, current: start }
    }
}

/// What came of adding to a base score.
pub struct Shifted {
    pub moved: i64,
    /// The current value, before and after.
    pub currents: [i32; 2],
}

/// A whole number within 2^51 of 0. `as` would also look out for larger ones.
#[inline(always)]
pub fn exactly(whole: f64) -> i64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    ((whole + SHIFT).to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64)
}

impl<'a> Battle<'a> {
    /// Writes a cell of a member.
    #[inline(always)]
    pub(super) fn write(&mut self, id: Id, offset: u16, value: f64) {
        self.write_and_stir(id, offset, value, self.plan.stirs[usize::from(offset)]);
    }

    #[inline(always)]
    fn write_and_stir(&mut self, id: Id, offset: u16, value: f64, stirs: u8) {
        let cell = self.cell(id, offset);
        if std::mem::replace(&mut self.cells[cell], value) != value && stirs != 0 {
            self.stir(id, stirs);
        }
    }

    /// Notes what must be worked out again.
    #[inline]
    pub(super) fn stir(&mut self, id: Id, stirs: u8) {
        if stirs & stirs::ALL_AURAS != 0 {
            self.stirred = Both::ALL;
        } else if stirs & stirs::ITS_AURAS != 0 {
            self.stirred.add(id);
        }
        self.is_unsettled = true;
        self.order.clock.has_new_tempos |= stirs & stirs::TEMPOS != 0;
    }

    /// Its starting value and its current one.
    pub(super) fn steps(&self, id: Id, it: &Attribute) -> [i32; 2] {
        match it.layers.map(|place| &self.fighters[id].layers[place]) {
            Some(layers) => [layers.start, layers.current],
            None => [it.start, it.current].map(|cell| exactly(self.read(id, cell)) as i32),
        }
    }

    /// Changes a score's layers, if it has any, and gives its current value before and after.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        id: Id,
        it: &Attribute,
        change: impl FnOnce(&mut Layers),
    ) -> [i32; 2] {
        let Some(place) = it.layers else { return [0; 2] };
        let layers = &mut self.fighters[id].layers[place];
        change(layers);
        let Layers { base, timed, auras, current: before, .. } = *layers;
        let after = it.scale.current(base, timed + auras);
        layers.current = after;
        if it.bare != it.current {
            self.write(id, it.bare, it.scale.value(it.scale.current(base, timed)));
        }
        self.write_and_stir(id, it.current, it.scale.value(after), it.stirs);
        [before, after]
    }

    /// Adds to a base score, as [`Scale::shifted`] does.
    #[inline(always)]
    pub(super) fn shift(&mut self, id: Id, it: &Attribute, by: f64) -> Shifted {
        if it.layers.is_some() {
            return self.shift_layers(id, it, exactly(by));
        }
        let most = if it.scale.is_pool { self.read(id, it.start) } else { it.scale.max.into() };
        let before = self.read(id, it.current);
        let base = Op::Min.apply(before + by, most, 0.0);
        let after = Op::Max.apply(base, it.scale.min.into(), 0.0);
        self.write_and_stir(id, it.current, after, it.stirs);
        let moved = exactly(if it.scale.is_health { base } else { after } - before);
        Shifted { moved, currents: [exactly(before) as i32, exactly(after) as i32] }
    }

    #[inline(never)]
    fn shift_layers(&mut self, id: Id, it: &Attribute, by: i64) -> Shifted {
        let mut moved = 0;
        let currents = self.update(id, it, |layers| {
            moved = it.scale.shifted(layers.base, layers.start, by) - layers.base;
            layers.base += moved;
        });
        Shifted { moved, currents }
    }

    fn set_start(&mut self, id: Id, it: &Attribute, start: i32) {
        if let Some(place) = it.layers {
            self.fighters[id].layers[place].start = start;
        }
        self.write(id, it.start, it.scale.value(start));
    }

    /// Gives a member a starting value and a base score, with nothing on top.
    pub(super) fn set_score(&mut self, id: Id, it: &Attribute, start: i32, base: i64) {
        self.set_start(id, it, start);
        if it.layers.is_none() {
            self.write(id, it.current, base as f64);
        }
        self.update(id, it, |layers| (layers.base, layers.timed, layers.auras) = (base, 0, 0));
    }

    /// Adds to a starting value, which takes the base with it.
    pub(super) fn grow(&mut self, id: Id, it: &Attribute, by: i64) {
        let before = i64::from(self.steps(id, it)[0]);
        let start = (before + by).clamp(it.scale.min.into(), it.scale.max.into());
        self.set_start(id, it, start as i32);
        self.shift(id, it, (start - before) as f64);
        self.share(id, it);
    }

    /// Gives a score that is a whole team's to the rest of that team.
    #[inline(always)]
    pub(super) fn share(&mut self, from: Id, it: &Attribute) {
        if it.scale.is_team {
            let [start, current] = self.steps(from, it);
            for id in self.seated.team(team_of(from)) {
                self.set_score(id, it, start, current.into());
            }
        }
    }

    /// It loses its timed effects and auras. `health` gives its base health from its starting value
    /// and its base.
    pub(super) fn start_afresh(&mut self, id: Id, health: impl FnOnce(i64, i64) -> i64) {
        let it = self.plan.health();
        let [start, current] = self.steps(id, it);
        let base = it.layers.map_or(current.into(), |place| self.fighters[id].layers[place].base);
        let health = health(start.max(1).into(), base);
        self.set_score(id, it, if health > 0 { start.max(1) } else { start }, health);
        self.fighters[id].active.clear();
        for it in &self.plan.attributes {
            self.update(id, it, |layers| (layers.timed, layers.auras) = (0, 0));
        }
    }

    pub(super) fn land_effect(&mut self, id: Id, modifier: &'a Modifier, cause: Cause) {
        let (Modifier { parts, lasting }, mut health) = (modifier, 0);
        let landing = match *lasting {
            Lasting::Permanent => Landing::Permanent,
            Lasting::Timed { rounds, family } => {
                let (power, until) = (cause.power.into(), self.round + rounds);
                Active { power, parts, family, until, count: 1 }.join(&mut self.fighters[id].active)
            }
        };
        for &(attribute, part) in parts {
            let it = &self.plan.attributes[attribute];
            let moved = match landing {
                Landing::Restarted { .. } => break,
                Landing::Permanent => self.shift(id, it, part.into()).moved as i32,
                Landing::Timed { .. } => {
                    self.update(id, it, |layers| layers.timed += i64::from(part));
                    part
                }
            };
            health += if it.scale.is_health { moved } else { 0 };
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
                let by = i64::from(part) * i64::from(count);
                self.update(id, &self.plan.attributes[attribute], |layers| layers.timed -= by);
            }
        }
        self.fighters[id].active = active;
        self.judge(id, Cause::NOBODYS);
    }
}
