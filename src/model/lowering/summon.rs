//! The scores that a summon is given, and those of its own that follow from them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::blow::ListBuilder;
use crate::diagnostic::Problem;
use crate::formula::{Chart, Formula, Meaning, Op, Scope, Type};
use crate::model::own::Summon;
use crate::model::program::{Expression, Given, Input, Operation};
use crate::model::scope::Stage;
use crate::model::supers::Super;

impl ListBuilder<'_> {
    pub fn summon(&mut self, summon: &Summon) -> Result<Operation, Problem> {
        let (heroes, game) = (&self.rules.own.summons, &self.rules.own.game);
        let kind = heroes.iter().position(|hero| hero.id == summon.hero).ok_or_else(|| {
            Problem::unknown(["hero", "heroes"], &summon.hero, heroes.iter().map(|hero| &hero.id))
        })?;
        let count = summon.count.clone().map_or_else(|| Formula::parse("1"), Ok)?;
        let count = self.binding.bind("summon.count", Stage::Hit, Some(Type::Number), &count)?;
        let count = self.keep(count);

        let (written, worked_out) = (&heroes[kind], game.worked_out(&heroes[kind])?);
        let mut scope = Following { list: self, written, worked_out, slots: BTreeMap::new() };
        for (&attribute, formula) in &summon.scores {
            let declared = &game.attributes()[attribute];
            let (key, wanted) = (format!("summon.{}", declared.name), game.type_of(declared));
            let value = scope.list.binding.bind(&key, Stage::Hit, Some(wanted), formula)?;
            scope.give(attribute, value);
        }
        written.own.formulas.keys().try_for_each(|&attribute| scope.slot(attribute).map(drop))?;
        let given = |(attribute, slot): (usize, Option<usize>)| {
            let worn = written.equipment.iter().map(|item| match item.effect.0.get(attribute) {
                Some(&part) if !game.is_blank() => part.into(),
                _ => item.own_effect.get(&attribute).copied().unwrap_or_default(),
            });
            Some(Given { attribute, slot: slot?, worn: game.steps(attribute, worn.sum()) })
        };
        Ok(Operation::Summon {
            kind,
            count,
            scores: scope.slots.into_iter().filter_map(given).collect(),
        })
    }
}

/// What the formulas of a summoned hero's scores read.
struct Following<'a, 'b> {
    list: &'a mut ListBuilder<'b>,
    written: &'a Super,
    worked_out: Super,
    /// For each score that has been looked at, its slot, unless it is the hero's usual one.
    slots: BTreeMap<usize, Option<usize>>,
}

impl Following<'_, '_> {
    /// Keeps a score, rounded and held to its limits.
    fn give(&mut self, attribute: usize, value: Expression) {
        let declared = &self.list.rules.own.game.attributes()[attribute];
        let (unit, limits) = (declared.unit(), [declared.min, declared.max]);
        let held = match value {
            label if !declared.labels.is_empty() => label,
            whole if declared.decimals == 0 => whole.then(Op::Floor, &[]).then(Op::Clamp, &limits),
            real => (real.then(Op::Clamp, &limits).then(Op::Multiply, &[unit]))
                .then(Op::Round, &[])
                .then(Op::Divide, &[unit]),
        };
        self.slots.insert(attribute, Some(self.list.keep(held)));
    }

    fn slot(&mut self, attribute: usize) -> Result<Option<usize>, Problem> {
        if let Entry::Vacant(unseen) = self.slots.entry(attribute) {
            unseen.insert(None);
            if let Some(formula) = self.written.own.formulas.get(&attribute) {
                let name = &self.list.rules.own.game.attributes()[attribute].name;
                let value = formula.bind(&format!("summon.{name}"), None, self)?;
                if value.constant().is_none() {
                    self.give(attribute, value);
                }
            }
        }
        Ok(self.slots[&attribute])
    }
}

/// The hero's formulas have been worked out once, so all that they read is there.
impl Scope for Following<'_, '_> {
    type Input = Input;

    fn name(&mut self, name: &str) -> Result<(Meaning<Input>, Type), Problem> {
        let game = &self.list.rules.own.game;
        if let Some(&constant) = game.constants.get(name) {
            return Ok((Meaning::Constant(constant), Type::Number));
        }
        let attribute = game.attribute(name.strip_prefix("a.").unwrap_or(name))?;
        let declared = &game.attributes()[attribute];
        let usual = game.as_read(declared, game.own_score(&self.worked_out, attribute));
        let meaning = match self.slot(attribute)? {
            Some(slot) => Meaning::Fixed(Input::Local(slot)),
            None => Meaning::Constant(usual),
        };
        Ok((meaning, game.type_of(declared)))
    }

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        self.list.rules.own.game.table(name)
    }

    fn labels(&self) -> &[String] {
        self.list.rules.own.game.labels()
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        Ok(())
    }
}
