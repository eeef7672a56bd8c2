//! When a power is used, on whom, and at what price.

use super::blow::ListBuilder;
use crate::diagnostic::Problem;
use crate::formula::Aside;
use crate::model::own::{OwnSuper, Side, Target};
use crate::model::power::{Affects, Power, PowerId, PowerType};
use crate::model::program::{
    Among, Amount, Area, Cause, Need, Occasion, Operation, Priority, Rule, Selection, Supplied,
    slot,
};
use crate::model::rules::Rules;
use crate::model::scope::{Binding, Stage};

impl Rules {
    /// `family` numbers the power's name, if it doesn't stack, and `status` is what gives it.
    pub(in crate::model) fn rule(
        &self,
        power: &Power,
        id: PowerId,
        family: Option<usize>,
        status: Option<usize>,
    ) -> Result<Rule, Problem> {
        let own = &power.own;
        let on = match () {
            () if !own.aura.is_empty() => Occasion::Always,
            () if !own.on.is_empty() => Occasion::Event,
            () if own.is_reaction => Occasion::Struck,
            () => Occasion::Turn,
        };
        let mut list = ListBuilder::new(self, self.binding(power, status));
        let (formulas, deeds) = match on {
            Occasion::Always => (Vec::new(), list.aura("aura", Stage::Aiming, &own.aura, None)?),
            _ => list.blow(power, family)?,
        };
        let binding = &mut list.binding;
        let selection = self.selection(power, on, binding)?;
        let weight = binding.number("weight", Stage::Weighing, &own.weight)?;
        let priority = binding.priority(&own.priority)?.unwrap_or(Priority::Fixed(0.0));
        let strikes = binding.number("strikes", Stage::Use, &own.strikes)?;
        let (mut opening, blow) = list.finish(formulas, deeds)?;
        if let Some(value) = strikes {
            opening.push(Operation::Let { slot: slot::STRIKES, value });
            opening.push(Operation::Repeat(slot::STRIKES));
        }
        let (needs, payment) = self.price(power, on);
        let mut rule = Rule {
            power: Aside(Some(id)),
            on,
            cues: own.on.clone(),
            luck: if own.on.is_empty() { 0 } else { crc32fast::hash(power.name.as_bytes()) },
            status,
            attributes: self.own.game.power_attributes_of(Some(power)),
            priority,
            weight,
            needs,
            selection,
            payment,
            opening,
            blow,
            is_attack: power.is_attack() && on == Occasion::Turn,
        };
        self.aim(&mut rule, power, None).map(|()| rule)
    }

    pub(super) fn binding<'a>(&'a self, power: &'a Power, status: Option<usize>) -> Binding<'a> {
        let mut binding = Binding::new(&self.own, Some(power));
        binding.is_of_a_status = status.is_some();
        binding
    }

    /// What a power needs, and what it pays.
    fn price(&self, Power { own, .. }: &Power, on: Occasion) -> (Vec<Need>, Vec<Operation>) {
        let (mut needs, mut payment) = (Vec::new(), Vec::new());
        if own.cooldown > 0 || own.uses.is_some() {
            needs.push(Need::Ready { uses: own.uses });
            payment.push(Operation::Spend { cooldown: own.cooldown });
        }
        for (attribute, cost) in self.own.game.all_in_steps(&own.cost) {
            let (least, amount) =
                (cost + i32::from(attribute == self.own.game.health()), Amount::Steps(-cost));
            needs.push(Need::Score { attribute, least });
            payment.push(Operation::Shift { side: Side::A, attribute, amount, cause: Cause::Cost });
        }
        let brings_someone = own.summon.is_some() || own.revive.is_some();
        needs.extend((brings_someone && on == Occasion::Turn).then_some(Need::Room));
        (needs, payment)
    }

    /// Without what [`Self::aim`] adds.
    fn selection(
        &self,
        power: &Power,
        on: Occasion,
        binding: &mut Binding,
    ) -> Result<Selection, Problem> {
        let own = &power.own;
        let when = binding.truth("when", Stage::Aiming, &own.when)?;
        let (among, when) = match (power.affects, on) {
            (Affects::Caster, _) => (Among::Owner, when),
            (Affects::Enemies, Occasion::Struck) => (Among::Attacker, when),
            (Affects::It, Occasion::Event) => (Among::It, when),
            (Affects::Other, Occasion::Event) => (Among::Other, when),
            (Affects::Allies, Occasion::Struck) | (Affects::It | Affects::Other, _) => {
                (Among::Owner, Some(Supplied::Never.expression()))
            }
            (Affects::Enemies, _) => (Among::Enemies, when),
            (Affects::Allies, _) => (Among::Allies, when),
        };
        let range = if power.is_passive() { f32::INFINITY } else { power.range };
        let has_area =
            power.kind == PowerType::Multiple && matches!(among, Among::Enemies | Among::Allies);
        let area = match (binding.truth("area", Stage::Area, &own.area)?, own.radius) {
            _ if !has_area => Area::None,
            (Some(area), _) => Area::Where(area),
            (None, Some(radius)) => Area::Around(Side::B, radius),
            (None, None) => Area::Around(Side::A, range),
        };
        let (are_down, spreads, retargets) = (own.revive.is_some(), own.spread, own.retarget);
        Ok(Selection { among, are_down, when, range, area, spreads, retargets, ..Selection::OWNER })
    }

    /// Says who may be a rule's main target, and who is. The power has the first say, and in an
    /// attack the hero the next, and the rules the last.
    pub(in crate::model) fn aim(
        &self,
        rule: &mut Rule,
        power: &Power,
        hero: Option<&OwnSuper>,
    ) -> Result<(), Problem> {
        let (own, of_rules, selection) =
            (&power.own.overrides, &self.own.attacks, &mut rule.selection);
        let mut binding = self.binding(power, rule.status);
        let is_chosen = !matches!(rule.on, Occasion::Struck)
            && !matches!(selection.among, Among::It | Among::Other);
        let inherited = hero.and_then(|it| it.can_target.as_ref()).or(of_rules.can_target.as_ref());
        let can_target =
            own.can_target.as_ref().or(inherited.filter(|_| power.is_attack() && is_chosen));
        let can_target = binding.truth("can_target", Stage::Aiming, &can_target.cloned())?;
        selection.can_target = can_target.filter(|it| it.constant() != Some(1.0));

        let inherited = hero.and_then(|it| it.target.as_ref()).or(of_rules.target.as_ref());
        selection.main = match own.target.as_ref().or(inherited.filter(|_| power.is_attack())) {
            Some(target) => binding.target(target)?,
            None if self.own.has_space() => Target::Nearest,
            None => Target::Random,
        };
        Ok(())
    }
}
