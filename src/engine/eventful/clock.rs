//! The meters of `order = "clock"`.

use super::Battle;
use super::cells::role;
use super::crowd::{ById, Crowd, IDS, Id};
use crate::engine::board::{FULL_METER, METER_SLACK};
use crate::engine::dice::{Moment, salt, site};
use crate::formula::Op;

/// The meter in a place that nobody has. It never fills.
const STOPPED: f64 = f64::NEG_INFINITY;
const FULL: f64 = FULL_METER - METER_SLACK;

/// The bit of each place. Two can be loaded at once, where a shift gives one.
static BITS: [u64; IDS] = {
    let (mut all, mut place) = ([0; IDS], 0);
    while place < IDS {
        (all[place], place) = (1 << place, place + 1);
    }
    all
};

/// Those who are not down have its first places, so that time passes for two at once.
pub struct Clock {
    meters: ById<f64>,
    tempos: ById<f64>,
    ids: ById<u8>,
    places: ById<u8>,
    count: usize,
    /// The places whose meters are full. No time passes while there are any.
    full: Crowd,
    pub has_new_tempos: bool,
    /// Of the round.
    pub time_left: f64,
}

impl Clock {
    pub const EMPTY: Self = Self {
        meters: ById([STOPPED; IDS]),
        tempos: ById([0.0; IDS]),
        ids: ById([0; IDS]),
        places: ById([0; IDS]),
        count: 0,
        full: Crowd::NONE,
        has_new_tempos: true,
        time_left: 1.0,
    };

    pub fn clear(&mut self) {
        self.meters.0[..std::mem::take(&mut self.count)].fill(STOPPED);
        self.full = Crowd::NONE;
    }

    /// Of one who is not down. That of the others is in a cell.
    #[inline(always)]
    pub fn meter(&self, id: Id) -> f64 {
        self.meters[self.places[id].into()]
    }

    #[inline(always)]
    pub fn add(&mut self, id: Id, amount: f64) {
        let place = self.places[id].into();
        self.meters[place] += amount;
        self.full.set(place, self.meters[place] >= FULL);
    }

    #[inline(always)]
    pub fn start(&mut self, id: Id) {
        (self.places[id], self.ids[self.count]) = (self.count as u8, id as u8);
        (self.meters[self.count], self.has_new_tempos) = (0.0, true);
        self.count += 1;
    }

    /// Gives the meter as it stood.
    #[inline]
    pub fn stop(&mut self, id: Id) -> f64 {
        self.count -= 1;
        let (meter, place, last) = (self.meter(id), self.places[id].into(), self.count);
        (self.meters[place], self.tempos[place], self.ids[place]) =
            (self.meters[last], self.tempos[last], self.ids[last]);
        (self.places[self.ids[last].into()], self.meters[last]) = (place as u8, STOPPED);
        self.full.set(place, self.full.has(last));
        self.full.remove(last);
        meter
    }

    /// Lets time pass until a meter is full or the round is over.
    #[inline(always)]
    fn run(&mut self) {
        let pairs = self.count.div_ceil(2).min(IDS / 2);
        let meters = &mut self.meters.0.as_chunks_mut::<2>().0[..pairs];
        let tempos = &self.tempos.0.as_chunks::<2>().0[..pairs];
        let least = |x, y| Op::Min.apply(x, y, 0.0);
        let (mut waits, mut full) = ([self.time_left; 2], [0; 2]);
        for (meters, tempos) in meters.iter().zip(tempos) {
            for at in 0..2 {
                waits[at] = least(waits[at], (FULL_METER - meters[at]) / tempos[at]);
            }
        }
        let time = least(waits[0], waits[1]);
        self.time_left -= time;
        for ((meters, tempos), bits) in meters.iter_mut().zip(tempos).zip(BITS.as_chunks::<2>().0) {
            *meters = [meters[0] + tempos[0] * time, meters[1] + tempos[1] * time];
            for at in 0..2 {
                full[at] |= bits[at] & u64::from(meters[at] >= FULL).wrapping_neg();
            }
        }
        self.full = Crowd(full[0] | full[1]);
    }

    /// Of some places whose meters are full, the members who tie for the fullest.
    fn fullest(&self, full: Crowd) -> Crowd {
        let fullest = full.fold(FULL_METER, |most, it| Op::Max.apply(most, self.meters[it], 0.0));
        let tied = full.those(|place| self.meters[place] >= fullest - METER_SLACK);
        tied.fold(Crowd::NONE, |tied, place| tied | Crowd::of(self.ids[place].into()))
    }
}

impl Battle<'_> {
    /// Gives whose turn it is, if the round has another.
    #[inline(always)]
    pub(super) fn run_the_clock(&mut self) -> Option<Id> {
        if self.clock.full.is_empty() {
            if self.clock.has_new_tempos {
                self.set_tempos();
            }
            self.clock.run();
        }
        let actor = match self.clock.full {
            Crowd::NONE => return None,
            full if full.has_several() => self.draw_the_fullest(full),
            full => self.clock.ids[full.first()].into(),
        };
        self.clock.add(actor, -FULL_METER);
        Some(actor)
    }

    #[inline(never)]
    fn set_tempos(&mut self) {
        self.clock.has_new_tempos = self.plan.tempos_see_all;
        for place in 0..self.clock.count {
            let id = self.clock.ids[place].into();
            self.cast(role::A, id);
            self.clock.tempos[place] = self.number(&self.fighters[id].kit.tempo).abs();
        }
    }

    #[inline(never)]
    fn draw_the_fullest(&self, full: Crowd) -> Id {
        let moment = Moment::turn(self.round, 0).salted(salt(&[self.order.turns]));
        self.clock.fullest(full).drawn(self.word(moment, site::ORDER))
    }
}
