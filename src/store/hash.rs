//! The hash that names a study. A study resumes only under the hash that it began with.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// Sixteen hex digits for a study's JSON.
pub fn of(mut study: Value) -> String {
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
}
