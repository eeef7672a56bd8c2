//! Scores and timed effects. Most scores are whole numbers with nothing on top, and live in their
//! cells alone.

use super::Battle;
use super::cells::Column;
use super::crowd::{Crowd, Id};
use super::queue::Cause;
use crate::engine::reference::{Active, Landing};
use crate::formula::Op;
use crate::model::program::{Lasting, Modifier, Scale};

/// What must be worked out again when a cell of a member changes.
pub mod stirs {
    pub const ITS_AURAS: u8 = 1;
    pub const ALL_AURAS: u8 = 2;
    pub const TEMPOS: u8 = 4;
}

/// A column, and what a change in it [`stirs`].
#[derive(Clone, Copy)]
pub struct Watched {
    pub column: Column,
    pub stirs: u8,
}

#[derive(Clone, Copy)]
pub struct Attribute {
    pub scale: Scale,
    pub current: Watched,
    pub start: Watched,
    /// With its timed effects, but without auras.
    pub bare: Watched,
    /// Its place among a member's [`Layers`], if it needs them.
    pub layers: Option<usize>,
    /// Whether anything is added to it, or to its starting value.
    pub is_touched: bool,
    pub grows: bool,
    /// Whether a summon can be given another value than its hero's.
    pub is_given: bool,
}

impl Attribute {
    pub fn moves(&self) -> bool {
        self.is_touched || self.is_given || self.scale.is_team
    }

    #[inline(always)]
    pub fn plain(&self) -> Plain {
        let Self { scale, current, start, .. } = *self;
        let limits = [scale.min.into(), scale.max.into()];
        Plain { current, pool: scale.is_pool.then_some(start.column), limits }
    }
}

/// What it takes to add to a score without layers.
pub struct Plain {
    current: Watched,
    /// The column of its starting value, if that is its upper limit.
    pool: Option<Column>,
    limits: [f64; 2],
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
    #[inline(always)]
    fn write(&mut self, id: Id, Watched { column, stirs }: Watched, value: f64) {
        let before = std::mem::replace(&mut self.cells[(column, id)], value);
        if stirs != 0 {
            std::hint::cold_path();
            if before != value {
                self.stir(id, stirs);
            }
        }
    }

    /// Notes what must be worked out again.
    #[inline(always)]
    pub(super) fn stir(&mut self, id: Id, stirs: u8) {
        if stirs & stirs::ALL_AURAS != 0 {
            self.stirred = Crowd::ALL;
        } else if stirs & stirs::ITS_AURAS != 0 {
            self.stirred.add(id);
        }
        self.is_unsettled = true;
        self.clock.has_new_tempos |= stirs & stirs::TEMPOS != 0;
    }

    /// Its starting value and its current one.
    #[inline]
    pub(super) fn steps(&self, id: Id, it: &Attribute) -> [i32; 2] {
        let steps = |of: Watched| exactly(self.cells[(of.column, id)] * it.scale.unit) as i32;
        [steps(it.start), steps(it.current)]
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
        if it.bare.column != it.current.column {
            self.write(id, it.bare, it.scale.value(it.scale.current(base, timed)));
        }
        self.write(id, it.current, it.scale.value(after));
        [before, after]
    }

    /// Adds to a base score, as [`Scale::shifted`] does.
    #[inline(always)]
    pub(super) fn shift(&mut self, id: Id, it: &Attribute, by: f64) -> Shifted {
        if it.layers.is_some() {
            return self.shift_layers(id, it, exactly(by));
        }
        let [before, base, after] = self.shift_a_cell(id, &it.plain(), by);
        let moved = exactly(if it.scale.is_health { base } else { after } - before);
        Shifted { moved, currents: [exactly(before) as i32, exactly(after) as i32] }
    }

    /// For a score without layers. Gives it before, and after without and with its floor.
    #[inline(always)]
    pub(super) fn shift_a_cell(&mut self, id: Id, it: &Plain, by: f64) -> [f64; 3] {
        let most = it.pool.map_or(it.limits[1], |start| self.cells[(start, id)]);
        let before = self.cells[(it.current.column, id)];
        let base = Op::Min.apply(before + by, most, 0.0);
        let after = Op::Max.apply(base, it.limits[0], 0.0);
        self.write(id, it.current, after);
        [before, base, after]
    }

    /// Takes damage from health, and gives that before and after.
    #[inline(always)]
    pub(super) fn hurt(&mut self, id: Id, health: &Attribute, amount: f64) -> [f64; 2] {
        let before = self.cells[(health.current.column, id)];
        match health.layers {
            None => self.write(id, health.current, Op::Max.apply(before - amount, 0.0, 0.0)),
            Some(_) => _ = self.shift_layers(id, health, -exactly(amount)),
        }
        [before, self.cells[(health.current.column, id)]]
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

    #[inline]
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
            self.share_with_the_team(from, it);
        }
    }

    #[inline(never)]
    fn share_with_the_team(&mut self, from: Id, it: &Attribute) {
        let team = self.seated & self.plan.teams[usize::from(self.teams[from as u8]) % 2];
        if it.layers.is_some() {
            let [start, current] = self.steps(from, it);
            return team.for_each(|id| self.set_score(id, it, start, current.into()));
        }
        for column in [it.start, it.current] {
            let value = self.cells[(column.column, from)];
            team.for_each(|id| self.write(id, column, value));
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
                let (power, until) = (cause.power(), self.round + rounds);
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
        self.judge(id);
    }
}
