//! Answering the queue of events, working out auras, and going down.

use super::{Battle, Deed, Event, Observer, luck};
use crate::engine::board::{Cause, Settling};
use crate::engine::dice::Dice;
use crate::model::program::Occasion;

impl<D: Dice, O: Observer + ?Sized> Battle<'_, D, O> {
    #[inline]
    pub(super) fn settle(&mut self, settling: Settling) {
        self.answer();
        while !self.board.is_decided && self.board.are_fallen_due(Some(settling)) {
            self.put_down();
            self.answer();
        }
        self.board.settled();
    }

    #[inline]
    pub(super) fn answer(&mut self) {
        if self.scenario.laws().is_eventful && !self.board.is_decided {
            self.work_out_auras();
            while self.board.next_call(luck(&mut self.dice)) {
                self.try_the_call();
            }
        }
    }

    fn try_the_call(&mut self) {
        let call = self.board.call;
        let (choice, scene) =
            (&self.choices(call.owner)[call.choice], self.scene(Occasion::Event, call.owner));
        if let Ok(usable) = self.try_rule(choice, scene) {
            self.aim_and_use(usable, scene);
            self.board.count_a_deed();
            self.work_out_auras();
        }
    }

    /// Gives those who have just entered the statuses that they start with.
    pub(super) fn welcome_newcomers(&mut self) {
        while let Some(seat) = self.board.newcomers.pop() {
            for choice in self.choices(seat).iter().filter(|it| it.rule.on == Occasion::Arrival) {
                self.perform(choice, &choice.rule.opening, self.scene(Occasion::Arrival, seat));
            }
        }
    }

    /// All together, from the scores as they would be without any.
    fn work_out_auras(&mut self) {
        if self.with_auras.is_empty() {
            return;
        }
        let (scales, seated) =
            (&self.scenario.laws().scales, self.board.seated[0].and(self.board.seated[1]));
        let mut before = Vec::new();
        for (seat, &attribute) in
            seated.flat_map(|seat| self.with_auras.iter().map(move |it| (seat, it)))
        {
            let fighter = &mut self.fighters[seat];
            before.push((seat, attribute, fighter.auras[attribute]));
            fighter.add_timed(scales[attribute], attribute, -fighter.auras[attribute]);
            fighter.auras[attribute] *= i64::from(!self.board.stands(seat));
        }
        for a in self.board.up[0].and(self.board.up[1]) {
            let scene = self.scene(Occasion::Always, a);
            for choice in self.choices(a).iter().filter(|it| it.rule.on == Occasion::Always) {
                let rule = &*choice.rule;
                for b in self.board.among(rule, a, a).those(|_| self.board.has(rule, a)) {
                    let when = rule.selection.when.as_ref();
                    if when.is_none_or(|it| self.evaluate(it, scene.about(b)) != 0.0) {
                        self.perform(choice, &rule.blow, scene.about(b));
                    }
                }
            }
        }
        for (member, attribute, before) in before {
            let fighter = &mut self.fighters[member];
            fighter.add_timed(scales[attribute], attribute, fighter.auras[attribute]);
            let (amount, scores) = (fighter.auras[attribute] - before, &fighter.current);
            if amount != 0 {
                self.observer.see(Event::AurasChanged { member, attribute, amount, scores });
            }
        }
        seated.for_each(|seat| self.judge(seat, Cause::default(), None));
        self.put_down_at_once();
    }

    /// Called whenever a super's health may have reached 0, and then [`Self::put_down_at_once`].
    #[inline]
    pub(super) fn judge(&mut self, member: usize, cause: Cause, by: Option<Deed>) {
        if !self.fighters[member].is_standing() && self.board.stands(member) {
            self.board.fall(member, cause);
            self.fighters[member].felled_by = by;
            if !self.board.are_fallen_due(None) {
                self.observer.see(Event::Fell { member, by });
            }
        }
    }

    #[inline]
    pub(super) fn put_down_at_once(&mut self) {
        if self.board.are_fallen_due(None) {
            self.put_down();
        }
    }

    fn put_down(&mut self) {
        self.board.put_down(luck(&mut self.dice), |member| {
            self.observer.see(Event::Down { member, by: self.fighters[member].felled_by })
        });
    }
}
