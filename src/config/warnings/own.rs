//! Likely mistakes that only a game with its own rules can have.

use super::Warning;
use crate::config::file::File;
use crate::config::flaws::Places;
use crate::config::unused::Reading;
use crate::model::Scenario;
use crate::words::{all_of, printable, quoted};

/// The keys that mean nothing without space.
const SPATIAL: [&str; 6] = ["range", "radius", "at", "pace", "start_distance", "formation"];

/// Such as a divisor that can be 0.
pub(super) fn doubts(scenario: &Scenario, places: &Places) -> impl Iterator<Item = Warning> {
    scenario.doubts().into_iter().map(|fault| {
        let mistake = fault.mistake;
        let place = mistake.formula.as_ref().map(|formula| match places.of(formula) {
            Some(span) => format!("{span}: "),
            None => format!("in {}, ", quoted(formula.text())),
        });
        let help = mistake.help.map(|help| format!("; {help}"));
        let text = [place, Some(mistake.title), help].into_iter().flatten().collect::<String>();
        Warning { text: printable(&text), key: text }
    })
}

/// What is written, and that no battle will read.
pub(super) fn idle_keys(file: &File, places: &Places) -> Vec<String> {
    let (mut warnings, reading) = (Vec::new(), Reading::of(file));
    for (field, value) in file.rules.iter() {
        if let Some(name) = field.key.strip_prefix("let.").filter(|name| !reading.has(name)) {
            let place =
                value.formula().and_then(|it| places.of(it)).map(|span| format!("{span}: "));
            let place = place.unwrap_or_default();
            warnings.push(format!(
                "{place}no formula reads `{name}`; check its spelling, or remove it"
            ));
        }
    }
    // Whoever wrote `space = false` knows what it does.
    if !file.has_space() && file.rules.get("space").is_none() {
        let is_written =
            |key: &&str| file.written().any(|(it, _)| it.key.split('.').next() == Some(key));
        let keys = all_of(SPATIAL.into_iter().filter(is_written));
        warnings.extend((!keys.is_empty()).then(|| {
            format!("a game with its own `health` has no space, so nothing reads {keys}; set `rules.space` to true, or to false if you mean that")
        }));
    }
    warnings
}
