//! Each team's order from the front, with those who are down.

use super::Battle;
use super::cells::SLOT;
use super::crowd::{ByByte, Crowd, IDS, Id, List};
use super::scores::stirs;
use super::sifting::OF_SLOTS;

/// What stands before the first of a team, and behind its last.
#[inline(always)]
pub fn head(team: usize) -> u8 {
    (IDS + team % 2) as u8
}

#[inline(always)]
fn is_in(crowd: Crowd, at: u8) -> bool {
    crowd.has(at.into()) & (usize::from(at) < IDS)
}

/// Each is a ring of links.
pub struct Rows {
    ahead: ByByte<u8>,
    behind: ByByte<u8>,
}

impl Rows {
    pub fn new() -> Self {
        Self { ahead: ByByte::all(0), behind: ByByte::all(0) }
    }

    pub fn clear(&mut self) {
        for head in [head(0), head(1)] {
            (self.ahead[head], self.behind[head]) = (head, head);
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, id: Id, ahead: u8) {
        let (id, behind) = (id as u8, self.behind[ahead]);
        (self.ahead[id], self.behind[id]) = (ahead, behind);
        (self.behind[ahead], self.ahead[behind]) = (id, id);
    }

    #[inline(always)]
    pub fn append(&mut self, team: usize, id: Id) {
        self.insert(id, self.ahead[head(team)]);
    }

    #[inline(always)]
    pub fn remove(&mut self, id: Id) {
        let (ahead, behind) = (self.ahead[id as u8], self.behind[id as u8]);
        (self.behind[ahead], self.ahead[behind]) = (behind, ahead);
    }

    /// Of a crowd that has someone in that row. It goes round again from the front.
    #[inline(always)]
    pub fn first_behind(&self, mut at: u8, crowd: Crowd) -> Id {
        loop {
            at = self.behind[at];
            if is_in(crowd, at) {
                return at.into();
            }
        }
    }

    #[inline(always)]
    pub fn front(&self, team: usize, crowd: Crowd) -> Id {
        self.first_behind(head(team), crowd)
    }

    /// The nearest of a crowd who is at a place or ahead of it, or else the head.
    #[inline(always)]
    pub fn last_up_to(&self, mut at: u8, crowd: Crowd) -> u8 {
        while usize::from(at) < IDS && !crowd.has(at.into()) {
            at = self.ahead[at];
        }
        at
    }

    /// Adds some of a team to a list, from the front.
    #[inline(always)]
    pub fn list(&self, team: usize, mut crowd: Crowd, list: &mut List) {
        let mut at = head(team);
        while crowd.has_several() {
            at = self.behind[at];
            list.push_if(crowd.has(at.into()), at.into());
            crowd.remove(at.into());
        }
        if !crowd.is_empty() {
            list.push(crowd.first());
        }
    }
}

impl Battle<'_> {
    /// After these members have entered their rows, moved in them or gone down.
    #[inline(always)]
    pub(super) fn close_up(&mut self, changed: Crowd) {
        if self.plan.keeps_slots {
            self.number_the_slots(changed);
            if self.plan.auras_see_slots {
                self.stir(0, stirs::ALL_AURAS);
            }
        }
    }

    /// Of the teams that some members are in.
    #[inline(never)]
    pub(super) fn number_the_slots(&mut self, members: Crowd) {
        for team in (0..2).filter(|&team| !(members & self.plan.teams[team]).is_empty()) {
            let (mut at, mut slot) = (self.rows.behind[head(team)], 1);
            while usize::from(at) < IDS {
                self.cells[(SLOT, at.into())] = slot.into();
                slot += i32::from(self.up.has(at.into()));
                at = self.rows.behind[at];
            }
        }
        self.answers.forget(OF_SLOTS);
    }

    /// Moves a member back in its row, or forward.
    pub(super) fn push(&mut self, id: Id, places: i64) {
        let links = if places > 0 { &self.rows.behind } else { &self.rows.ahead };
        let onward = std::iter::successors(Some(links[id as u8]), |&at| Some(links[at]));
        let up = onward.take_while(|&at| usize::from(at) < IDS).filter(|&at| is_in(self.up, at));
        if let Some(passed) = up.take(places.unsigned_abs() as usize).last() {
            self.rows.remove(id);
            self.rows.insert(id, if places > 0 { passed } else { self.rows.ahead[passed] });
            self.close_up(Crowd::of(id));
        }
    }
}
