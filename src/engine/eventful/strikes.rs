//! Steps 4 to 6 of a turn, and the same of a reaction or a trigger: one use of a rule.

use super::Battle;
use super::cells::{of_battle, role};
use super::choice::Offer;
use super::crowd::{Crowd, Id, List};
use super::moves::Move;
use super::queue::Cause;
use super::scores::exactly;
use super::triggers::REACTS;
use super::turn::{EVENT, STRUCK, TURN, UPKEEP, depth};
use crate::engine::board::Settling;
use crate::model::Happening;
use crate::model::program::Area;

impl<'a> Battle<'a> {
    #[inline(always)]
    pub(super) fn aim_and_use<const ON: usize>(&mut self, offer: Offer<'a>, a: Id, cause: Cause) {
        let Offer { used, candidates, mains, .. } = offer;
        let b = self.main_target(used, mains, a, depth(ON));
        if !used.is_plain && ON == TURN && !self.move_into_range([a, b], used.rule.selection.range)
        {
            return;
        }

        // 5. Spend.
        self.counter.count_a_use(cause);
        if !used.opening.is_empty() || !used.is_plain {
            self.rolling = self.uses[depth(ON)].moment;
            self.cast(role::B, b);
            self.cast(role::MAIN, b);
            self.perform(&used.opening, cause);
        }

        // 6. Each strike.
        if ON == UPKEEP {
            return;
        }
        if used.is_plain {
            self.uses[depth(ON)].strike = 1;
            self.strike_one::<ON>(used, [a, b], cause);
            self.end_a_strike::<ON>();
        } else {
            self.uses[depth(ON)].candidates = candidates;
            self.strike_in_full::<ON>(used, [a, b], cause);
        }
    }

    /// The whole use of a trigger that [`is_direct`](Move::is_direct), if it is usable.
    #[inline(always)]
    pub(super) fn use_directly(&mut self, used: &'a Move, a: Id, cause: Cause) -> bool {
        let role = used.candidate.unwrap_or(role::A);
        let b = self.roles[role].into();
        if !(role == role::A || self.standing.has(b))
            || self.filter(&used.when, Crowd::of(b)).is_empty()
        {
            return false;
        }
        self.counter.count_a_use(cause);
        self.uses[depth(EVENT)].strike = 1;
        self.blow::<EVENT>(used, [a, b], cause);
        true
    }

    /// Moves if necessary, and says whether the target is then in range.
    #[inline(never)]
    fn move_into_range(&mut self, [a, b]: [Id; 2], range: f32) -> bool {
        let [from, goal] = [self.fighters[a].location, self.fighters[b].location];
        if self.plan.is_flat || from.is_in_range(goal, range) {
            return true;
        }
        self.cast(role::B, b);
        self.rolling = self.uses[0].moment;
        let pace = self.fighters[a].kit.pace.as_ref();
        let walk = from.walk(
            goal,
            range,
            pace.map_or(f32::INFINITY, |it| self.number(it).max(0.0) as f32),
        );
        self.fighters[a].location = walk.to;
        walk.arrived
    }

    #[inline(never)]
    fn strike_in_full<const ON: usize>(
        &mut self,
        used: &'a Move,
        [a, mut b]: [Id; 2],
        cause: Cause,
    ) {
        let strikes = used.strikes.as_ref().map_or(1, |it| exactly(self.number(it)) as u32);
        self.uses[depth(ON)].struck = Crowd::NONE;
        for strike in 1..strikes + 1 {
            self.uses[depth(ON)].strike = strike;
            if strike > 1 {
                self.cast(role::A, a);
                let Some(next) = self.next_main_target::<ON>(used, [a, b]) else { return };
                b = next;
            }
            let struck = match used.rule.selection.area {
                Area::None => Crowd::of(self.strike_one::<ON>(used, [a, b], cause)),
                _ => self.strike_an_area::<ON>(used, [a, b], cause),
            };
            self.uses[depth(ON)].struck |= struck;
            self.end_a_strike::<ON>();
            if self.must_stop::<ON>(a) {
                return;
            }
        }
    }

    #[inline(always)]
    fn end_a_strike<const ON: usize>(&mut self) {
        if ON == TURN {
            self.settle(Settling::Usual);
        }
    }

    /// `b` is that of the last strike.
    fn next_main_target<const ON: usize>(&mut self, used: &Move, [a, b]: [Id; 2]) -> Option<Id> {
        let (selection, depth) = (&used.rule.selection, depth(ON));
        if selection.retargets {
            self.uses[depth].candidates = self.candidates::<ON>(used, a);
        }
        let among = self.among::<ON>(used) & self.uses[depth].candidates;
        if among.has(b) && !selection.spreads && !selection.retargets {
            return Some(b);
        }
        let among = if selection.spreads { among.but(self.uses[depth].struck) } else { among };
        let among = self.filter(&used.can_target, self.in_range(among, a, selection.range));
        (!among.is_empty()).then(|| self.main_target(used, among, a, depth))
    }

    /// At one who has just been found fit for it. Says who took it.
    #[inline(always)]
    fn strike_one<const ON: usize>(
        &mut self,
        used: &'a Move,
        [a, mut b]: [Id; 2],
        cause: Cause,
    ) -> Id {
        if ON == TURN && used.may_be_covered {
            self.cast(role::B, b);
            if self.may_pass(&self.fighters[a].kit.cover) {
                b = self.cover([a, b]);
            }
        }
        if ON != TURN
            || !used.is_declared
            || (self.declare([a, b], cause) && self.gets_a_blow::<ON>(used, [a, b]))
        {
            self.blow::<ON>(used, [a, b], cause);
        }
        b
    }

    /// Who takes a strike at `b`.
    #[inline(never)]
    fn cover(&mut self, [a, b]: [Id; 2]) -> Id {
        let team = usize::from(self.teams[b as u8]) % 2;
        let others = (self.standing & self.plan.teams[team]).without(b);
        let willing = self.filter(&self.fighters[a].kit.cover, others);
        if willing.is_empty() { b } else { self.rows.front(team, willing) }
    }

    /// Says whom it listed.
    #[inline(always)]
    fn strike_an_area<const ON: usize>(
        &mut self,
        used: &'a Move,
        [a, b]: [Id; 2],
        cause: Cause,
    ) -> Crowd {
        let others = (self.uses[depth(ON)].candidates & used.group.of(self)).without(b);
        self.cast(role::MAIN, b);
        if used.numbers_slots {
            self.number_the_slots(Crowd::ALL);
        }
        let further = match used.rule.selection.area {
            Area::Around(centre, range) => self.in_range(others, [a, b][centre as usize], range),
            _ => self.filter(&used.area, others),
        };
        let mut targets = List::EMPTY;
        targets.push(b);
        self.rows.list(self.teams[b as u8].into(), further, &mut targets);
        if ON != TURN || !used.is_declared || self.declare([a, b], cause) {
            for target in targets.places().map(|place| targets.at(place)) {
                if self.gets_a_blow::<ON>(used, [a, target]) {
                    self.cast(role::MAIN, b);
                    self.blow::<ON>(used, [a, target], cause);
                }
            }
        }
        further | Crowd::of(b)
    }

    /// Lets an attack be answered before its blows, and says whether they follow.
    #[inline(always)]
    fn declare(&mut self, [a, b]: [Id; 2], cause: Cause) -> bool {
        self.raise_to_answer(Happening::Attack, b as u8, cause);
        self.answer();
        !self.must_stop::<TURN>(a)
    }

    /// Of a listed target.
    #[inline(always)]
    fn gets_a_blow<const ON: usize>(&self, used: &Move, [a, b]: [Id; 2]) -> bool {
        (if used.group.are_down { !self.up.has(b) } else { self.standing.has(b) })
            && !(ON == TURN && self.went_down.has(a) && used.rule.is_hostile())
    }

    #[inline(always)]
    fn blow<const ON: usize>(&mut self, used: &'a Move, [a, b]: [Id; 2], cause: Cause) {
        self.cast(role::A, a);
        self.cast(role::B, b);
        if ON == TURN || used.may_roll {
            self.roll_about(depth(ON), b);
        }
        let is_a_hit = if ON == STRUCK {
            self.perform(&used.blow, cause)
        } else {
            self.perform_in_place(&used.blow, cause)
        };
        if used.has_a_sequel {
            self.welcome_newcomers();
            if ON == TURN && self.queue.hears[b as u8] & REACTS != 0 && used.rule.provokes() {
                let damage =
                    if is_a_hit && used.rule.deals_damage() { self.latest_damage } else { 0 };
                self.react([b, a], is_a_hit, damage);
            }
        }
    }

    /// Lets the target of a blow answer it.
    #[inline(never)]
    fn react(&mut self, [a, attacker]: [Id; 2], is_a_hit: bool, damage: i32) {
        if !self.must_stop::<STRUCK>(a) {
            self.cells[(of_battle::STRUCK_NUMBER, 0)] = self.uses[0].strike.into();
            self.cells[(of_battle::STRUCK_HIT, 0)] = is_a_hit.into();
            self.cells[(of_battle::STRUCK_DAMAGE, 0)] = damage.into();
            self.cast(role::ATTACKER, attacker);
            self.roll_about(0, a);
            self.open_use(STRUCK, a, self.rolling.reaction());
            self.act::<STRUCK>(a);
        }
    }

    /// Whether a use by `a` is cut short.
    #[inline(always)]
    fn must_stop<const ON: usize>(&self, a: Id) -> bool {
        match ON {
            TURN => self.went_down.has(a) || self.is_decided,
            STRUCK => !self.up.has(a) || self.is_beaten(),
            _ => false,
        }
    }
}
