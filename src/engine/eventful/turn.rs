//! A turn.

use super::Battle;
use super::cells::{DEPTHS, Role, of_battle, role};
use super::crowd::{Crowd, Id};
use super::queue::Cause;
use super::scores::exactly;
use crate::engine::board::Settling;
use crate::engine::dice::{Moment, salt, site};
use crate::model::Happening;
use crate::model::program::Occasion;

// Each occasion has its own copy of the code, without what it doesn't need.
pub const TURN: usize = Occasion::Turn as usize;
pub const STRUCK: usize = Occasion::Struck as usize;
pub const UPKEEP: usize = Occasion::Upkeep as usize;
pub const EVENT: usize = Occasion::Event as usize;
const ARRIVAL: usize = Occasion::Arrival as usize;

#[inline(always)]
pub const fn depth(on: usize) -> usize {
    match on {
        TURN | UPKEEP => 0,
        STRUCK | EVENT => 1,
        _ => 2,
    }
}

/// The use that is under way at one depth.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub moment: Moment,
    pub strike: u32,
    /// Only for a rule that strikes an area, or may strike more than once.
    pub candidates: Crowd,
    pub struck: Crowd,
}

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn use_at(&mut self, depth: usize) -> &mut Use {
        &mut self.uses[depth % DEPTHS]
    }

    #[inline(always)]
    pub(super) fn cast(&mut self, role: Role, id: Id) {
        self.roles[role] = id as u8;
    }

    /// Before any formula of `a` on an occasion.
    #[inline(always)]
    pub(super) fn open_use(&mut self, on: usize, a: Id, moment: Moment) {
        self.cast(role::A, a);
        let it = self.use_at(depth(on));
        (it.moment, it.strike, self.rolling) = (moment, 0, moment);
    }

    /// Gives formulas the dice that a use has for one member.
    #[inline(always)]
    pub(super) fn roll_about(&mut self, depth: usize, id: Id) {
        let (seat, it) = (self.seat(id), self.use_at(depth));
        self.rolling = it.moment.blow(it.strike, seat);
    }

    #[inline(always)]
    fn open_action(&mut self, actor: Id, action: u32) {
        let salt = match [self.fighters[actor].turns_in.0, action] {
            [..=1, 1] => 0,
            later => salt(&later),
        };
        self.open_use(TURN, actor, Moment::turn(self.round, self.seat(actor)).salted(salt));
    }

    #[inline(always)]
    pub(super) fn set_action(&mut self, action: u32) {
        (self.action, self.cells[(of_battle::ACTION, 0)]) = (action, action.into());
    }

    #[inline(always)]
    fn goes_on(&self, actor: Id) -> bool {
        self.up.has(actor) && !self.is_decided
    }

    #[inline(always)]
    pub(super) fn take_turn(&mut self, actor: Id) {
        let (it, stamp) = (&mut self.fighters[actor], self.order.stamp);
        let kit = it.kit;
        it.turns += 1;
        it.turns_in = (if it.turns_in.1 == stamp { it.turns_in.0 + 1 } else { 1 }, stamp);
        (self.actor, self.order.turns) = (actor as u8, self.order.turns + 1);
        self.queue.have_tried = Crowd::NONE;
        self.count_a_deed(0);
        self.raise_to_answer(Happening::TurnStart, actor as u8, Cause::NOBODYS);
        self.settle(Settling::Usual);

        // 1 to 6, for each action.
        if self.goes_on(actor) {
            self.open_action(actor, 1);
            let actions = kit.actions.as_ref().map_or(1, |it| exactly(self.number(it)) as u32);
            if actions > 0 {
                self.take_an_action(actor);
            }
            if actions > 1 {
                self.act_again(actor, actions);
            }
        }

        // 7. Upkeep, and the end of the turn.
        if self.goes_on(actor) {
            if kit.moves[UPKEEP].is_empty() {
                self.raise_to_answer(Happening::TurnEnd, actor as u8, Cause::NOBODYS);
            } else {
                self.keep_up(actor);
            }
            self.settle(Settling::Usual);
            self.end_statuses_of_the_turn(actor);
        }
        self.settle(Settling::LastOfTurn);
    }

    #[inline(never)]
    fn take_an_action(&mut self, actor: Id) {
        self.went_down.remove(actor);
        self.act::<TURN>(actor);
    }

    #[inline(never)]
    fn act_again(&mut self, actor: Id, actions: u32) {
        for action in 2..=actions {
            if self.goes_on(actor) {
                self.set_action(action);
                self.open_action(actor, action);
                self.take_an_action(actor);
            }
        }
        self.set_action(1);
    }

    #[inline(never)]
    fn keep_up(&mut self, actor: Id) {
        self.open_action(actor, 1);
        self.act::<UPKEEP>(actor);
        self.raise(Happening::TurnEnd, actor as u8, Cause::NOBODYS, 0);
    }

    /// Gives those who have just entered the statuses that they start with.
    #[inline(always)]
    pub(super) fn welcome_newcomers(&mut self) {
        while let Some(id) = self.newcomers.pop() {
            let salt = salt(&[site::ARRIVAL, self.order.arrivals]);
            self.open_use(ARRIVAL, id, Moment::turn(self.round, self.seat(id)).salted(salt));
            self.perform(&self.fighters[id].kit.arrival, Cause::NOBODYS);
        }
    }
}
