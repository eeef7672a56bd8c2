//! A turn, and the strikes of one use of a rule.

use super::Battle;
use super::cells::{DEPTHS, of_battle, role};
use super::choice::Usable;
use super::closures::Operand;
use super::crowd::{Both, Crowd, Id, TEAM, team_of};
use super::kit::Move;
use super::operations::Blow;
use super::queue::{Cause, Event};
use crate::engine::board::Settling;
use crate::engine::dice::{Moment, salt, site};
use crate::formula::whole_down;
use crate::model::Happening;
use crate::model::limits::MAX_ACTIONS;
use crate::model::program::{Area, Occasion};

// Each has its own copy of the code, without what it doesn't need.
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
    /// Its own moment, and that of the formula at hand.
    pub moment: Moment,
    pub rolling: Moment,
    pub strike: u32,
    pub candidates: Crowd,
    pub struck: Both,
    /// Of its latest strike.
    pub targets: Crowd,
    pub main: Id,
}

impl<'a> Battle<'a> {
    #[inline(always)]
    pub(super) fn use_mut(&mut self, depth: usize) -> &mut Use {
        &mut self.uses[depth % DEPTHS]
    }

    /// Before any formula of `a` on an occasion.
    #[inline(always)]
    pub(super) fn open_use(&mut self, on: usize, a: Id, moment: Moment) {
        self.cast_as(role::a(depth(on)), a);
        let it = self.use_mut(depth(on));
        (it.moment, it.rolling, it.strike) = (moment, moment, 0);
    }

    #[inline(always)]
    fn open_action(&mut self, actor: Id) {
        let it = &self.fighters[actor];
        let salt = match [it.turns_in.0, self.action] {
            [..=1, 1] => 0,
            later => salt(&later),
        };
        self.open_use(TURN, actor, Moment::turn(self.round, it.seat).salted(salt));
    }

    #[inline(always)]
    pub(super) fn set_action(&mut self, action: u32) {
        (self.action, self.cells[of_battle::ACTION]) = (action, action.into());
    }

    #[inline(never)]
    pub(super) fn take_turn(&mut self, actor: Id) {
        let kit = self.fighters[actor].kit;
        self.settle(Settling::Usual);

        // 1 to 6, for each action.
        self.open_action(actor);
        let actions = if self.goes_on(actor) { kit.actions.get(self) } else { 0.0 };
        for action in 1..=whole_down(actions.clamp(0.0, MAX_ACTIONS.into())) as u32 {
            if self.goes_on(actor) {
                if action > 1 {
                    self.set_action(action);
                    self.open_action(actor);
                }
                self.rows.went_down.remove(actor);
                self.act::<TURN>([actor, actor]);
            }
        }
        self.set_action(1);

        // 7. Upkeep, and the end of the turn.
        if self.goes_on(actor) {
            if !kit.chosen[UPKEEP].is_empty() {
                self.open_action(actor);
                self.act::<UPKEEP>([actor, actor]);
            }
            self.raise_to_answer(Event::of(Happening::TurnEnd, actor, Cause::NOBODYS, 0));
            self.settle(Settling::Usual);
            if self.standing.has(actor) {
                self.end_statuses(actor, [self.fighters[actor].turns, 0]);
            }
        }
        self.settle(Settling::LastOfTurn);
    }

    #[inline(always)]
    fn goes_on(&self, actor: Id) -> bool {
        self.up.has(actor) && !self.is_decided
    }

    #[inline]
    fn act<const ON: usize>(&mut self, [a, b]: [Id; 2]) {
        if let Some(usable) = self.choose::<ON>([a, b]) {
            self.aim_and_use::<ON>(usable, a, usable.used.cause(a));
        }
    }

    #[inline(always)]
    pub(super) fn aim_and_use<const ON: usize>(&mut self, usable: Usable<'a>, a: Id, cause: Cause) {
        let (Usable { used, candidates, mains, .. }, depth) = (usable, depth(ON));

        // 3. Main target. 4. Move.
        let mut b = self.main_target(used, candidates.with_bits(mains), a, depth);
        if ON == TURN
            && !self.plan.is_flat
            && !self.move_into_range([a, b], used.rule.selection.range)
        {
            return;
        }

        // 5. Spend.
        let it = self.use_mut(depth);
        (it.candidates, it.struck) = (candidates, Both::default());
        if ON != UPKEEP
            && let Some(power) = self.counter.power(cause)
        {
            power.uses += 1;
        }
        let mut strikes = 1;
        if !used.opening.is_empty() {
            self.uses[depth].rolling = self.uses[depth].moment;
            self.cast_as(role::b(depth), b);
            self.cast_as(role::main(depth), b);
            let mut opening = Blow::new(used, [a, b], cause);
            opening.perform(self, &used.opening);
            strikes = opening.strikes;
        }

        // 6. Each strike.
        for strike in 1..if ON == UPKEEP { 0 } else { strikes + 1 } {
            self.use_mut(depth).strike = strike;
            if strike > 1 {
                let Some(next) = self.next_main_target(used, [a, b], depth) else { return };
                b = next;
            }
            let struck = if ON == TURN { self.cover(used, [a, b]) } else { b };
            self.strike::<ON>(used, [a, struck], cause);
            if ON == TURN {
                self.settle(Settling::Usual);
            }
            if strike == strikes || self.must_stop::<ON>(a) {
                return;
            }
        }
    }

    /// Moves if necessary, and says whether the target is then in range.
    fn move_into_range(&mut self, [a, b]: [Id; 2], range: f32) -> bool {
        let [from, goal] = [a, b].map(|id| self.fighters[id].location);
        if from.is_in_range(goal, range) {
            return true;
        }
        let pace = self.fighters[a].kit.pace.as_ref();
        let pace = pace.map_or(f32::INFINITY, |pace| pace.get(self).max(0.0) as f32);
        let walk = from.walk(goal, range, pace);
        self.fighters[a].location = walk.to;
        walk.arrived
    }

    /// `b` is that of the last strike.
    fn next_main_target(&mut self, used: &Move, [a, b]: [Id; 2], depth: usize) -> Option<Id> {
        let selection = &used.rule.selection;
        if selection.retargets {
            self.uses[depth].candidates = self.candidates(used, [a, b]);
        }
        let Use { candidates, struck, .. } = self.uses[depth];
        let among = self.among(&used.rule, [a, b]).within(candidates.bits);
        if among.has(b) && !selection.spreads && !selection.retargets {
            return Some(b);
        }
        let among =
            if selection.spreads { among.within(!struck.team(among.team).bits) } else { among };
        let among = self.passing(self.in_range(among, a, selection.range), &used.can_target);
        (!among.is_empty()).then(|| self.main_target(used, among, a, depth))
    }

    /// Who takes a strike at `b`.
    #[inline(always)]
    fn cover(&mut self, used: &Move, [a, b]: [Id; 2]) -> Id {
        let cover = &self.fighters[a].kit.cover;
        if cover.is_none()
            || !used.rule.is_attack
            || !matches!(used.rule.selection.area, Area::None)
        {
            return b;
        }
        self.cast_as(role::b(0), b);
        let willing = self.passing(self.standing.team(team_of(b)).without(b), cover);
        if willing.is_empty() { b } else { self.rows.first_from(0, willing).unwrap_or(b) }
    }

    #[inline(always)]
    fn strike<const ON: usize>(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) {
        self.cast_as(role::main(depth(ON)), b);
        let it = self.use_mut(depth(ON));
        (it.main, it.targets) = (b, Crowd::of(b));
        if matches!(used.rule.selection.area, Area::None) {
            if self.declare::<ON>(used, [a, b], cause) {
                self.blow::<ON>(used, [a, b], cause);
            }
        } else {
            self.strike_an_area::<ON>(used, [a, b], cause);
        }
    }

    /// Lets an attack be answered before its blows, and says whether they follow.
    #[inline(always)]
    fn declare<const ON: usize>(&mut self, used: &Move, [a, b]: [Id; 2], cause: Cause) -> bool {
        if ON != TURN || !used.rule.is_attack {
            return true;
        }
        self.raise_to_answer(Event::of(Happening::Attack, b, cause, 0));
        self.answer();
        !self.must_stop::<ON>(a)
    }

    #[inline(never)]
    fn strike_an_area<const ON: usize>(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) {
        let others =
            self.among(&used.rule, [a, b]).within(self.uses[depth(ON)].candidates.bits).without(b);
        let further = match used.rule.selection.area {
            Area::Around(centre, range) => self.in_range(others, [a, b][centre as usize], range),
            _ => self.passing(others, &used.area),
        };
        self.use_mut(depth(ON)).targets.bits |= further.bits;
        let (mut targets, mut count) = ([b as u8; TEAM + 1], 1);
        for id in self.rows.row(team_of(b)) {
            targets[count] = id as u8;
            count += usize::from(further.has(id));
        }
        if self.declare::<ON>(used, [a, b], cause) {
            targets[..count].iter().for_each(|&b| self.blow::<ON>(used, [a, b.into()], cause));
        }
    }

    /// The whole use of a trigger that [`is_direct`](Move::is_direct), if it is usable.
    #[inline(always)]
    pub(super) fn use_directly(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) -> bool {
        if !(used.is_on_its_owner || self.standing.has(b))
            || self.passing(Crowd::of(b), &used.when).is_empty()
        {
            return false;
        }
        if let Some(power) = self.counter.power(cause) {
            power.uses += 1;
        }
        let it = self.use_mut(depth(EVENT));
        (it.strike, it.targets) = (1, Crowd::of(b));
        self.cast_as(role::main(depth(EVENT)), b);
        self.deliver::<EVENT>(used, [a, b], cause);
        true
    }

    #[inline(always)]
    fn blow<const ON: usize>(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) {
        let rule = &*used.rule;
        self.use_mut(depth(ON)).struck.add(b);
        let is_fit = match rule.selection.are_down {
            true => !self.up.has(b),
            false => self.standing.has(b) || (ON == EVENT && used.is_on_its_owner),
        };
        if !is_fit || (ON == TURN && self.rows.went_down.has(a) && rule.is_hostile()) {
            return;
        }
        self.deliver::<ON>(used, [a, b], cause);
    }

    #[inline(always)]
    fn deliver<const ON: usize>(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) {
        self.cast_as(role::b(depth(ON)), b);
        if ON == TURN || used.may_roll {
            self.roll_about(depth(ON), b);
        }
        let mut blow = Blow::new(used, [a, b], cause);
        let hit = blow.perform(self, &used.blow);
        if !self.rows.newcomers.is_empty() {
            self.welcome_newcomers();
        }
        let mut reactions = self.fighters[b].kit.chosen[STRUCK].iter();
        if ON == TURN && reactions.any(|it| self.has(it, b)) && used.rule.provokes() {
            self.react([b, a], hit, blow.damage);
        }
    }

    /// Lets the target of a blow answer it.
    fn react(&mut self, [a, attacker]: [Id; 2], hit: bool, damage: i32) {
        if !self.must_stop::<STRUCK>(a) {
            let Use { rolling, strike, .. } = self.uses[0];
            self.cells[of_battle::STRUCK_NUMBER] = strike.into();
            self.cells[of_battle::STRUCK_HIT] = hit.into();
            self.cells[of_battle::STRUCK_DAMAGE] = damage.into();
            self.open_use(STRUCK, a, rolling.reaction());
            self.act::<STRUCK>([a, attacker]);
        }
    }

    /// Gives those who have just entered the statuses that they start with.
    pub(super) fn welcome_newcomers(&mut self) {
        while let Some(id) = self.rows.newcomers.pop() {
            let (it, salt) = (&self.fighters[id], salt(&[site::ARRIVAL, self.order.arrivals]));
            if let Some(arrival) = &it.kit.arrival {
                self.open_use(ARRIVAL, id, Moment::turn(self.round, it.seat).salted(salt));
                Blow::new(arrival, [id, id], Cause::NOBODYS).perform(self, &arrival.opening);
            }
        }
    }
}
