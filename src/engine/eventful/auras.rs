//! Auras and the effects of statuses. Their formulas read cells that no aura changes, so each
//! member's can be worked out alone.

use super::Battle;
use super::cells::role;
use super::crowd::{Crowd, Id};
use super::moves::Move;
use super::queue::Cause;

impl<'a> Battle<'a> {
    /// Who stands or is down has changed.
    #[inline(always)]
    pub(super) fn stir_onlooking_auras(&mut self) {
        if self.plan.auras_see_others {
            self.stirred = Crowd::ALL;
        }
    }

    #[inline(always)]
    pub(super) fn work_out_auras(&mut self) {
        if !self.stirred.is_empty() {
            self.work_out_stirred_auras();
        }
    }

    #[inline(never)]
    fn work_out_stirred_auras(&mut self) {
        let plan = self.plan;
        let next = if plan.auras_see_all { Crowd::ALL } else { Crowd::NONE };
        let bearers = std::mem::replace(&mut self.stirred, next) & self.standing;
        for a in (bearers | self.radiant) & self.up {
            for aura in &self.fighters[a].kit.auras {
                if self.is_open(aura, a) {
                    self.add_an_aura(aura, a, bearers);
                }
            }
        }
        for id in bearers {
            for it in &plan.with_auras {
                let layers = &mut self.fighters[id].layers[it.layers.unwrap_or(0)];
                let auras = std::mem::take(&mut layers.next_auras);
                if auras != layers.auras {
                    self.update(id, it, |layers| layers.auras = auras);
                }
            }
        }
        // A fall changes what auras read, so nobody falls until all are worked out.
        if plan.health().bare.column != plan.health().current.column {
            bearers.for_each(|id| self.judge(id));
            self.put_down_if_due(None);
        }
    }

    #[inline(never)]
    fn add_an_aura(&mut self, aura: &'a Move, a: Id, bearers: Crowd) {
        self.cast(role::A, a);
        let among =
            bearers & if aura.candidate.is_some() { Crowd::of(a) } else { aura.group.seats };
        for b in self.filter(&aura.when, among) {
            self.cast(role::B, b);
            self.perform(&aura.blow, Cause::NOBODYS);
        }
    }
}
