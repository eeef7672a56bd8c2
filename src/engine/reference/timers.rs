//! What runs out with the rounds: timed effects and cooldowns.

use super::Landing;
use crate::model::PowerId;

/// Landings of a timed effect that is on a super.
#[derive(Clone, Copy, Debug)]
pub struct Active<'a> {
    pub power: PowerId,
    pub parts: &'a [(usize, i32)],
    pub family: Option<usize>,
    pub until: u32,
    pub count: u32,
}

impl Active<'_> {
    /// Adds this landing to the effects that are on a super.
    #[inline]
    pub fn join(self, all: &mut Vec<Self>) -> Landing {
        let Self { power, family, until, .. } = self;
        if family.is_some()
            && let Some(kin) = all.iter_mut().find(|active| active.family == family)
        {
            kin.until = until;
            return Landing::Restarted { until };
        }
        match all.last_mut().filter(|last| (last.power, last.until) == (power, until)) {
            Some(last) => last.count += 1,
            None => all.push(self),
        }
        Landing::Timed { until }
    }
}

/// When a power with a cooldown or few uses can be used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub ready_in: u32,
    pub used: u32,
}

impl Clock {
    #[inline]
    pub fn spend(&mut self, round: u32, cooldown: u32) {
        self.used += 1;
        if cooldown > 0 {
            self.ready_in = (round + 1).saturating_add(cooldown);
        }
    }
}
