//! What a style names in vain.

use super::Warning;
use crate::diagnostic::Problem;
use crate::model::{Affects, Power, Scenario, Style, Tactic, Team};
use crate::scenario::file::File;
use crate::scenario::file::styles::StyleTable;
use crate::scenario::resolve;
use crate::value::name::Section;
use crate::words::quoted;

/// Whoever plays.
pub(crate) fn idle_tactics(file: &File) -> Vec<String> {
    let mut warnings = Vec::new();
    for (style, table) in &file.styles.defined {
        for (name, tactic) in &table.tactics {
            let Some(record) = file.definitions[Section::Powers as usize].get(name) else {
                continue;
            };
            let fault = fault(&resolve::power(file, name, record), &file.keys.tactic.build(tactic));
            warnings.extend(fault.map(|fault| {
                told(table, format!("style {} names {}, {fault}", quoted(style), quoted(name)))
            }));
        }
    }
    warnings
}

fn fault(power: &Power, tactic: &Tactic) -> Option<&'static str> {
    if !power.is_for_a_turn() {
        Some(
            "which is never chosen on a turn; triggers, reactions and auras stay as written, so remove it",
        )
    } else if *tactic == Tactic::default() {
        Some("and says nothing of it; give it a `priority`, a `weight`, a `when` or a `target`")
    } else if tactic.target.is_some() && power.affects == Affects::Caster {
        Some("which affects only its user, and gives it a `target`; remove that")
    } else {
        None
    }
}

/// A team whose style is about other powers than its own.
pub(super) fn idle_styles(file: &File, scenario: &Scenario) -> Vec<Warning> {
    let idle = |team: Team| {
        let (name, style) = (file.styles.of(team), &scenario.rules().own.styles[team as usize]);
        let Style::Own { target: None, tactics } = style else { return None };
        let members = scenario.compiled().cast().iter().filter(|member| member.team == team);
        let mut powers =
            members.flat_map(|member| member.powers()).map(|it| &scenario.powers()[it]);
        let key = team.key();
        powers.all(|power| !tactics.contains_key(&power.name)).then(|| {
            let text = format!(
                "style {} names no power that team {key} has, so the team plays as written",
                quoted(name)
            );
            Warning {
                key: format!("styles.{key}.{name}"),
                text: told(&file.styles.defined[name], text),
            }
        })
    };
    Team::BOTH.into_iter().filter_map(idle).collect()
}

fn told(table: &StyleTable, text: String) -> String {
    Problem::new(text).at(&table.span).as_warning()
}
