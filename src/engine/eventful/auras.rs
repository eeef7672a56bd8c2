//! Auras and the effects of statuses. Their formulas read cells that no aura changes, so each
//! member's can be worked out alone.

use super::Battle;
use super::cells::{OF_AURAS, role};
use super::crowd::{Both, Id};
use super::operations::Blow;
use super::queue::Cause;

impl Battle<'_> {
    /// Who stands or is down has changed.
    #[inline(always)]
    pub(super) fn stir_onlooking_auras(&mut self) {
        if self.plan.auras_see_others {
            self.stirred = Both::ALL;
        }
    }

    #[inline(always)]
    pub(super) fn work_out_auras(&mut self) {
        if !self.stirred.is_empty() {
            let next = if self.plan.auras_see_all { Both::ALL } else { Both::default() };
            let bearers = std::mem::replace(&mut self.stirred, next).within(self.standing);
            if !self.plan.layout.with_auras.is_empty() {
                self.work_out_auras_on(bearers);
            }
        }
    }

    fn work_out_auras_on(&mut self, bearers: Both) {
        let plan = self.plan;
        bearers.and(self.radiant).within(self.up).each(|a| self.add_auras_of(a, bearers));
        bearers.each(|id| {
            for it in plan.layout.with_auras.iter().map(|&it| &plan.attributes[it]) {
                let layers = &mut self.fighters[id].layers[it.layers.unwrap_or(0)];
                let auras = std::mem::take(&mut layers.next_auras);
                if auras != layers.auras {
                    self.update(id, it, |layers| layers.auras = auras);
                }
            }
        });
        // A fall changes what auras read, so nobody falls until all are worked out.
        if plan.health().bare != plan.health().current {
            bearers.each(|id| _ = self.judge(id, Cause::NOBODYS));
            self.put_down_if_due(None);
        }
    }

    fn add_auras_of(&mut self, a: Id, bearers: Both) {
        self.cast_as(role::a(OF_AURAS), a);
        for aura in &self.fighters[a].kit.auras {
            if !self.has(aura, a) {
                continue;
            }
            let among = self.among(&aura.rule, [a, a]);
            let among = among.within(bearers.team(among.team).bits);
            for b in self.passing(among, &aura.when) {
                self.cast_as(role::b(OF_AURAS), b);
                Blow::new(aura, [a, b], Cause::NOBODYS).perform(self, &aura.blow);
            }
        }
    }
}
