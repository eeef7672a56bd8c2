//! The JSON Schema of a scenario file, for editors.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value as Json, json};

use super::file::File;
use super::kind::{Kind, PERMANENT, longest_list};
use super::record::Record;

/// Draft 7, which is what TOML editors read.
pub(crate) fn json_schema() -> Json {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(drop_null));
    settings.into_generator().into_root_schema_for::<File>().to_value()
}

/// TOML has no null: an optional key is simply left out.
fn drop_null(schema: &mut Schema) {
    for key in ["type", "enum", "anyOf"] {
        if let Some(Json::Array(options)) = schema.get_mut(key) {
            options
                .retain(|option| !option.is_null() && option != "null" && option["type"] != "null");
        }
    }
    if schema.get("default") == Some(&Json::Null) {
        schema.remove("default");
    }
    schema.remove("format");
}

/// Adds to a derived schema the limits that the reader holds a record's settings to.
pub(super) fn describe<T: Record + Default>(schema: &mut Schema) {
    let Some(properties) = schema.get_mut("properties") else { return };
    for field in T::default().fields() {
        let Some((group, part)) = field.key.split_once('.') else {
            limit(&mut properties[field.key], &field.kind);
            continue;
        };
        // A key with parts is a table of them, or a list of them all.
        let group = &mut properties[group];
        limit(&mut group["properties"][part], &field.kind);
        let count = group["properties"].as_object().map_or(0, |parts| parts.len());
        group["items"] = group["properties"][part].clone();
        (group["type"], group["minItems"], group["maxItems"]) =
            (json!(["object", "array"]), json!(count), json!(count));
    }
}

fn limit(property: &mut Json, kind: &Kind) {
    if let Some([least, most]) = kind.bounds() {
        (property["minimum"], property["maximum"]) = (json!(least as i64), json!(most as i64));
    }
    match kind {
        Kind::Duration => {
            property["anyOf"] = json!([{ "type": "integer" }, { "const": PERMANENT }])
        }
        Kind::Names(section) => property["maxItems"] = json!(longest_list(*section)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Design;

    /// Has one of every table.
    fn full_file() -> Json {
        let hero = json!({ "strength": 1, "endurance": 1, "agility": 1, "speed": 1 });
        let member = json!({ "hero": "x", "at": {}, "tweaks": { "x": { "effect": {} } } });
        json!({
            "sheets": {}, "rules": {},
            "powers": { "x": { "effect": {} } },
            "equipment": { "x": { "effect": { "speed": 1 } } },
            "heroes": { "x": hero },
            "teams": { "a": [member], "b": [member], "names": {} },
            "sweep": [{ "path": "rules.hit_base", "values": "1" }],
            "expect": [{ "metric": "score_a", "min": 0 }],
        })
    }

    /// The reader's complaint about the full file with one key changed or removed.
    fn complaint(table: &str, key: &str, value: Option<Json>) -> Option<String> {
        let mut file = full_file();
        let entries = file.pointer_mut(table).unwrap().as_object_mut().unwrap();
        match value {
            Some(value) => entries.insert(key.to_owned(), value),
            None => entries.remove(key),
        };
        Design::parse(&toml::to_string(&file).unwrap()).err().map(|error| error.to_string())
    }

    /// Follows references, and takes the table form of a key that has two.
    fn follow<'a>(root: &'a Json, schema: &'a Json) -> &'a Json {
        let options = ["allOf", "anyOf"].iter().find_map(|key| schema[key].as_array()?.last());
        match (schema["$ref"].as_str(), options.filter(|option| option["const"].is_null())) {
            (Some(reference), _) => follow(root, root.pointer(&reference[1..]).unwrap()),
            (_, Some(option)) => follow(root, option),
            _ => schema,
        }
    }

    /// Compares the schema with the reader at `pointer` and below. Returns the tables compared.
    fn compare(root: &Json, schema: &Json, pointer: &str) -> usize {
        let schema = follow(root, schema);
        let Some(properties) = schema["properties"].as_object() else {
            return match full_file().pointer(pointer) {
                Some(Json::Array(_)) => compare(root, &schema["items"], &format!("{pointer}/0")),
                Some(Json::Object(_)) => {
                    compare(root, &schema["additionalProperties"], &format!("{pointer}/x"))
                }
                _ => 0,
            };
        };
        let refusal = complaint(pointer, "???", Some(json!(1))).unwrap();
        let mut known: Vec<_> =
            refusal.split("keys here: ").nth(1).unwrap().split('`').skip(1).step_by(2).collect();
        let mut described: Vec<_> = properties.keys().map(String::as_str).collect();
        known.sort_unstable();
        described.sort_unstable();
        assert_eq!(
            (known, &schema["additionalProperties"]),
            (described, &json!(false)),
            "{pointer}"
        );
        let mut tables = 1;
        for (key, property) in properties {
            let accepts = |value: Json| complaint(pointer, key, Some(value)).is_none();
            for (bound, outward) in [("minimum", -1), ("maximum", 1)] {
                if let Some(bound) = property[bound].as_i64() {
                    assert!(
                        accepts(json!(bound)) && !accepts(json!(bound + outward)),
                        "{pointer}/{key}"
                    );
                }
            }
            for word in property["enum"].as_array().into_iter().flatten() {
                assert!(accepts(word.clone()), "{pointer}/{key} = {word}");
            }
            let required =
                schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
            let missed = complaint(pointer, key, None)
                .is_some_and(|text| text.contains(&format!("has no `{key}`")));
            assert_eq!(required, missed, "{pointer}/{key}");
            tables += compare(root, property, &format!("{pointer}/{key}"));
        }
        tables
    }

    #[test]
    fn the_schema_and_the_reader_agree_on_keys_limits_and_words() {
        let schema = json_schema();
        assert_eq!(compare(&schema, &schema, ""), 20);
        assert_eq!(schema["definitions"]["Hero"]["properties"]["speed"]["maximum"], 9999);
        assert!(!schema.to_string().contains("null"));
    }
}
