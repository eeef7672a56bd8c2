//! The meters of `order = "clock"`.

use super::Battle;
use super::cells::{of_member, role};
use super::closures::Operand;
use super::crowd::{Both, Id, TEAM, by_team, team_of};
use crate::engine::board::{FULL_METER, METER_SLACK};
use crate::engine::dice::{Dice, Moment, salt, site};
use crate::formula::{Op, Throw};

/// The meter of a seat in which nobody is up. It never fills.
const STOPPED: f64 = f64::NEG_INFINITY;

/// Its lists are by position and then team, so that time passes for two seats at once.
pub struct Clock {
    meters: [[f64; 2]; TEAM],
    tempos: [[f64; 2]; TEAM],
    pub has_new_tempos: bool,
    /// Of the round.
    pub time_left: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            meters: [[STOPPED; 2]; TEAM],
            tempos: [[0.0; 2]; TEAM],
            has_new_tempos: true,
            time_left: 1.0,
        }
    }
}

impl Clock {
    /// Of one who is not down. That of the others is in a cell.
    #[inline(always)]
    pub fn meter(&mut self, id: Id) -> &mut f64 {
        &mut self.meters[id % TEAM][team_of(id)]
    }

    #[inline(always)]
    pub fn start(&mut self, id: Id) {
        (*self.meter(id), self.has_new_tempos) = (0.0, true);
    }

    /// Gives the meter as it stood.
    #[inline(always)]
    pub fn stop(&mut self, id: Id) -> f64 {
        std::mem::replace(self.meter(id), STOPPED)
    }

    /// Lets time pass in the first positions until a meter is full or the round is over. Gives the
    /// fullest.
    #[inline(always)]
    fn run(&mut self, positions: usize) -> f64 {
        let (meters, tempos) = (&mut self.meters[..positions], &self.tempos[..positions]);
        let (least, most) = (|x, y| Op::Min.apply(x, y, 0.0), |x, y| Op::Max.apply(x, y, 0.0));
        let (mut waits, mut fullest) = ([self.time_left; 2], [STOPPED; 2]);
        for (meters, tempos) in meters.iter().zip(tempos) {
            waits = by_team(|team| least((FULL_METER - meters[team]) / tempos[team], waits[team]));
            fullest = by_team(|team| most(meters[team], fullest[team]));
        }
        if most(fullest[0], fullest[1]) < FULL_METER - METER_SLACK {
            let time = least(waits[0], waits[1]);
            self.time_left -= time;
            for (meters, tempos) in meters.iter_mut().zip(tempos) {
                *meters = by_team(|team| meters[team] + tempos[team] * time);
                fullest = by_team(|team| most(meters[team], fullest[team]));
            }
        }
        most(fullest[0], fullest[1])
    }
}

impl Battle<'_> {
    pub(super) fn read_meter(&mut self, id: Id) -> f64 {
        if self.up.has(id) { *self.order.clock.meter(id) } else { self.read(id, of_member::METER) }
    }

    /// Gives whose turn it is, if the round has another.
    pub(super) fn run_the_clock(&mut self) -> Option<Id> {
        if std::mem::replace(&mut self.order.clock.has_new_tempos, self.plan.tempos_see_all) {
            self.up.each(|id| {
                self.cast_as(role::a(0), id);
                let tempo = Op::Max.apply(self.fighters[id].kit.tempo.get(self), 0.0, 0.0);
                self.order.clock.tempos[id % TEAM][team_of(id)] = tempo;
            });
        }
        let (clock, [of_a, of_b]) = (&mut self.order.clock, self.rows.ever_taken);
        let positions = of_a.max(of_b).min(TEAM);
        let fullest = clock.run(positions);
        if fullest < FULL_METER - METER_SLACK {
            return None;
        }
        let least = Op::Max.apply(fullest, FULL_METER, 0.0) - METER_SLACK;
        let tied = Both(clock.meters[..positions].iter().rfold([0; 2], |bits, meters| {
            by_team(|team| bits[team] << 1 | u64::from(meters[team] >= least))
        }));
        let actor = tied.only().or_else(|| self.draw_among(tied))?;
        *self.order.clock.meter(actor) -= FULL_METER;
        Some(actor)
    }

    fn draw_among(&mut self, tied: Both) -> Option<Id> {
        let moment = Moment::turn(self.round, 0).salted(salt(&[self.order.turns]));
        let count = tied.0[0].count_ones() + tied.0[1].count_ones();
        let mut left = Throw::face(self.dice.words(moment, site::ORDER, 0)[0], count);
        for seats in [tied.within(self.listed), tied.but(self.listed)] {
            for id in seats.team(0).chain(seats.team(1)) {
                left -= 1;
                if left == 0 {
                    return Some(id);
                }
            }
        }
        None
    }
}
