//! A style of play, laid over a rule for a turn.

use crate::diagnostic::Problem;
use crate::formula::{Formula, Type};
use crate::model::own::Target;
use crate::model::power::Power;
use crate::model::program::{Area, Occasion, Priority, Rule};
use crate::model::rules::Rules;
use crate::model::scope::Stage;
use crate::model::style::{Style, Tactic};

impl Rules {
    /// An aimed rule of `power` as a team in this style has it, unless the style leaves it alone.
    pub(in crate::model) fn styled(
        &self,
        rule: &Rule,
        power: &Power,
        style: &Style,
    ) -> Result<Option<Rule>, Problem> {
        let is_unaimed = power.own.overrides.target.is_none();
        match style {
            _ if rule.on != Occasion::Turn => Ok(None),
            Style::Written => Ok(None),
            Style::Random => {
                let mut rule =
                    Rule { priority: Priority::Fixed(0.0), weight: None, ..rule.clone() };
                if is_unaimed {
                    rule.selection.main = Target::Random;
                }
                Ok(Some(rule))
            }
            Style::Own { target, tactics } => {
                let mut tactic = tactics.get(&power.name).cloned().unwrap_or_default();
                if is_unaimed && power.is_attack() {
                    tactic.target = tactic.target.or_else(|| target.clone());
                }
                (tactic != Tactic::default()).then(|| self.follow(&tactic, rule, power)).transpose()
            }
        }
    }

    fn follow(&self, tactic: &Tactic, rule: &Rule, power: &Power) -> Result<Rule, Problem> {
        let (mut binding, mut rule) = (self.binding(power, rule.status), rule.clone());
        if let Some(priority) = binding.priority(&tactic.priority)? {
            rule.priority = priority;
        }
        rule.weight = binding.number("weight", Stage::Weighing, &tactic.weight)?.or(rule.weight);
        if let Some(target) = &tactic.target {
            rule.selection.main = binding.target(target)?;
        }
        let when = binding.truth("when", Stage::Aiming, &tactic.when)?;
        let Some(when) = when.filter(|it| it.constant() != Some(1.0)) else { return Ok(rule) };

        // Where a use has one target the two mean the same, and `when` keeps a plain game plain.
        let has_one_target = rule.selection.area == Area::None && !rule.repeats();
        let (key, test) = match has_one_target || when.constant().is_some() {
            true => ("when", &mut rule.selection.when),
            false => ("can_target", &mut rule.selection.can_target),
        };
        *test = Some(match test.take() {
            None => when,
            Some(own) => {
                let both = format!("({}) and ({})", own.formula().text(), when.formula().text());
                let both = Formula::parse(&both).map_err(|_| {
                    let title = format!("this is too long or too deep to join the power's `{key}`");
                    when.formula().blame(Problem::new(title).help("shorten one of the two"))
                })?;
                binding.bind(key, Stage::Aiming, Some(Type::Truth), &both)?
            }
        });
        Ok(rule)
    }
}
