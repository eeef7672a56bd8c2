//! The hash that names a study. A study resumes only under the hash that it began with, so a
//! key that format 1 did not have stays out of it while it has its default.
//!
//! That needs no list to keep up. A scenario's canonical form writes a later key only where the
//! user did, and a later option is left out here while it is null, false or an empty list: give
//! one with any other default the type `Option`.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The options of format 1 that it hashed even while they were unset.
const ALWAYS_HASHED: [(&str, &[&str]); 4] = [
    ("run", OF_A_SWEEP),
    ("sweep", OF_A_SWEEP),
    ("weights", &["all_items"]),
    ("tournament", &["slot"]),
];
const OF_A_SWEEP: &[&str] = &["precision", "axes", "zip", "expect", "shard"];

/// Tables that format 1 did not have. They tell more of the same battles, and can be made for a
/// point that was stored without them.
const LATER_TABLES: [&str; 4] = ["story", "story_supers", "story_health", "expectations"];

fn is_unset(option: &Value) -> bool {
    option.is_null() || *option == false || option.as_array().is_some_and(Vec::is_empty)
}

/// Sixteen hex digits for a study's JSON.
pub fn of(mut study: Value) -> String {
    let always = ALWAYS_HASHED.iter().find(|(command, _)| study["command"] == *command);
    let is_robustness = study["command"] == "robustness";
    if let Some(options) = study["options"].as_object_mut() {
        // Formats 1 and 2 did not repeat the scenario's goals here.
        options.retain(|key, _| !(is_robustness && key == "expect"));
        let always = always.map_or(&[][..], |(_, keys)| keys);
        options.retain(|key, option| !is_unset(option) || always.contains(&key.as_str()));
        if let Some(Value::Array(tables)) = options.get_mut("tables") {
            tables.retain(|table| LATER_TABLES.iter().all(|later| table != later));
        }
    }
    // Keys are sorted below, and the order of statuses is that of their triggers.
    if let Some(statuses) = study.pointer_mut("/scenario/statuses") {
        let each = statuses.as_object().into_iter().flatten();
        *statuses = each.map(|(name, status)| serde_json::json!([name, status])).collect();
    }
    let fields = ["command", "seed", "rules_version", "options", "scenario"];
    let mut fields = Value::from_iter(fields.map(|field| study[field].take()));
    fields.sort_all_objects();
    short_hash(&fields.to_string())
}

pub fn short_hash(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_hash_follows_the_content_and_not_the_order_of_keys() {
        let hash = |seed, options| of(json!({"command": "run", "seed": seed, "options": options}));
        assert_eq!(hash(0, json!({"a": 1, "b": 2})), hash(0, json!({"b": 2, "a": 1})));
        assert_ne!(hash(0, json!({"a": 1})), hash(0, json!({"a": 2})));
        assert_ne!(hash(0, json!({})), hash(1, json!({})));
    }

    #[test]
    fn a_later_option_counts_only_once_it_is_set() {
        let hash = |options| of(json!({"command": "tournament", "options": options}));
        let released = hash(json!({"slot": null}));
        assert_eq!(released, hash(json!({"slot": null, "shard": null, "a": false, "b": []})));
        assert_ne!(released, hash(json!({"slot": null, "a": true})));
        assert_ne!(released, hash(json!({})));
    }
}
