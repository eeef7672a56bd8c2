//! What is legal but probably a mistake. Each warning says what to do about it.

mod battle;
mod blocking;
mod default_limits;
pub(crate) mod idle;
pub(crate) mod own;
pub(crate) mod styles;

pub(crate) use battle::Opening;

use super::file::File;
use super::file::origin::Origins;
use super::keys::Worded;
use super::resolve;
use crate::value::name::Section;
use crate::words::quoted;

/// A warning, and a key that is the same wherever in a sweep the same thing is amiss.
pub(crate) struct Warning {
    pub key: String,
    pub text: String,
}

pub(crate) fn of_file(file: &File, origins: &Origins) -> Vec<Warning> {
    let Ok(scenario) = resolve::scenario(file, origins) else { return Vec::new() };
    let mut warnings = Vec::new();
    for power in scenario.powers() {
        let written = file.definitions[Section::Powers as usize].get(&power.name);
        let kept =
            written.and_then(|it| it.implied("affects")) == Some(&power.affects.word().into());
        let inferred = power.implied_affects();
        let (name, affects) = (quoted(&power.name), power.affects.word());
        let text = if kept && inferred != power.affects {
            format!(
                "power {name} still affects {affects}, though a file with these values would aim it at {}; give it an `affects` to say which you mean",
                inferred.word()
            )
        } else if let Some(oddity) = battle::oddity(power) {
            format!("power {name} {oddity}")
        } else {
            continue;
        };
        if !warnings.iter().any(|warning: &Warning| warning.key == name) {
            warnings.push(Warning { key: name, text });
        }
    }
    warnings.extend(blocking::blocked_effects(&scenario));
    warnings.extend(own::idle_powers(&scenario));
    warnings.extend(own::crowded_teams(&scenario));
    warnings.extend(styles::idle_styles(file, &scenario));
    warnings.extend(default_limits::held_scores(file, &scenario));
    warnings.extend(battle::stalemates(&scenario));
    warnings.extend(own::doubts(file, &scenario));
    warnings
}
