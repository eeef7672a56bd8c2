//! "Did you mean".

use crate::words::{all_of, quoted};

/// What designers call things that have another name here.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("endurance", &["health", "hp", "hitpoints", "stamina", "life"]),
    ("agility", &["dexterity", "dex"]),
    ("speed", &["spd"]),
    ("equipment", &["weapon", "weapons", "item", "items", "gear", "armor", "armour"]),
    ("heroes", &["super", "supers", "character", "characters", "units"]),
    ("powers", &["abilities", "skills", "spells"]),
    ("effect", &["modifier", "modifiers", "bonus"]),
    ("at", &["location", "position", "pos", "place"]),
    ("type", &["kind"]),
    ("affects", &["target", "targets"]),
    ("multiple", &["area", "aoe", "all"]),
    ("enemies", &["enemy", "foes"]),
    ("allies", &["ally", "friends", "team"]),
    ("self", &["caster", "me"]),
    ("permanent", &["forever", "infinite"]),
    ("down", &["floor"]),
    ("up", &["ceil", "ceiling"]),
    ("nearest", &["round"]),
    ("lowest", &["weakest", "least", "min"]),
    ("highest", &["strongest", "most", "max"]),
    ("damage", &["dmg"]),
    ("cooldown", &["cd"]),
    ("rules", &["settings"]),
    ("sweep", &["vary"]),
    ("hero", &["name"]),
];

/// The option that `typed` most likely stands for, if any is near.
pub(crate) fn closest<'a>(typed: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.trim().chars().take(64).collect::<String>().to_lowercase();
    let distances = options.filter_map(|option| Some((distance(&typed, option)?, option)));
    distances.min_by_key(|&(distance, _)| distance).map(|(_, option)| option)
}

fn distance(typed: &str, option: &str) -> Option<usize> {
    let option = option.to_lowercase();
    if SYNONYMS.iter().any(|(word, others)| *word == option && others.contains(&typed)) {
        return Some(1);
    }
    let length = typed.chars().count();
    let allowed = ((length + 1) / 4).max(usize::from(length > 1));
    let edits = (option.chars().count().abs_diff(length) <= allowed)
        .then(|| strsim::osa_distance(typed, &option))
        .filter(|&edits| edits <= allowed);
    let overlaps = length.min(option.len()) >= 3
        && (option.starts_with(typed) || option.ends_with(typed) || typed.starts_with(&option));
    edits.or(overlaps.then_some(allowed + 1))
}

/// The help for an unknown word: the near miss if there is one, and the choices, which `plural`
/// names.
pub(super) fn advice<'a>(
    typed: &str,
    plural: &str,
    options: impl Iterator<Item = &'a str> + Clone,
) -> Vec<String> {
    let guess =
        closest(typed, options.clone()).map(|word| format!("did you mean {}?", quoted(word)));
    let choices = match all_of(options) {
        none if none.is_empty() => format!("there are no {plural}"),
        all => format!("{plural}: {all}"),
    };
    guess.into_iter().chain([choices]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_short_forms_and_synonyms_are_recognised() {
        let keys = ["strength", "endurance", "speed", "powers"];
        let guesses = ["strenght", "SPEED", "str", "health", "power", "colour", "x", ""]
            .map(|typed| closest(typed, keys.into_iter()).unwrap_or("-"));
        assert_eq!(
            guesses,
            ["strength", "speed", "strength", "endurance", "powers", "-", "-", "-"]
        );
    }
}
