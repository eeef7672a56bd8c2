//! The JSON Schema of a scenario file, for editors.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::file::Expectation;
use super::keys::Keys;
use super::kind::{Field, Kind, PERMANENT, longest_list};
use super::name::Section;
use super::record::written;
use crate::model::limits::TEAM_SIZE;

/// Draft 7, which is what TOML editors read.
pub(crate) fn json_schema() -> Json {
    let keys = Keys::default();
    let named = |doc: &str, definition: &str| json!({ "description": doc, "type": "object", "additionalProperties": reference(definition) });
    let list =
        |doc: &str, items: Json| json!({ "description": doc, "type": "array", "items": items });
    let team = |doc: &str| {
        let member = json!({ "anyOf": [{ "type": "string" }, reference("Member")] });
        merged(list(doc, member), json!({ "minItems": 1, "maxItems": TEAM_SIZE }))
    };
    let bound = |doc: &str| json!({ "description": doc, "type": "number" });

    let doc = "A hero's place on a team. Any of the hero's keys may be overridden here.";
    let mut member = record(doc, &keys.member.fields, false);
    member["properties"]["id"] =
        text("Its name in paths and results. By default the hero's, with -2, -3 for later copies.");
    member["properties"]["tweaks"] =
        named("Changes to powers, by name, for this member only.", "Power");
    let sheets = table(
        "Spreadsheets (CSV or .xlsx) with one definition a row, named relative to this file.",
        &[],
        json!({
            "powers": text("A sheet of powers."),
            "equipment": text("A sheet of equipment."),
            "heroes": text("A sheet of heroes."),
        }),
    );
    let teams = table(
        "Who fights. A tournament needs no teams.",
        &["a", "b"],
        json!({
            "a": team("The first team: heroes' names, or tables that say more."),
            "b": team("The second team."),
            "names": table("What summaries and charts call the teams.", &[], json!({
                "a": text("By default \"Team A\"."),
                "b": text("By default \"Team B\"."),
            })),
        }),
    );
    let axis = table(
        "One axis of a sweep.",
        &["path", "values"],
        json!({
            "path": text("The setting to vary, such as \"heroes.titan.strength\"."),
            "values": { "description": "\"FROM..TO\", \"FROM..TO:STEP\", \"a,b,c\" or an array.", "type": ["string", "array"] },
        }),
    );
    let expectation = table(
        "Bounds on one number in the summary table. It needs `min`, `max` or both.",
        &["metric"],
        json!({
            "metric": { "description": "A rate or mean in the summary table. Rates are fractions of 1.", "enum": Expectation::METRICS },
            "min": bound("The least that passes."),
            "max": bound("The most that passes."),
        }),
    );
    let file = table(
        "A fairfight scenario: two teams of heroes, and the rules that they fight by.",
        &[],
        json!({
            "name": text("The title of summaries and charts. By default, the file's name."),
            "include": list("Other TOML files to take definitions from, relative to this one.", json!({ "type": "string" })),
            "sheets": sheets,
            "rules": reference("Rules"),
            "powers": named("Powers, by name.", "Power"),
            "equipment": named("Equipment and weapons, by name.", "Equipment"),
            "heroes": named("Heroes, by name.", "Hero"),
            "teams": teams,
            "sweep": list("The axes that `sweep` uses when it has no --vary.", axis),
            "expect": list("What must hold at every point, or `run` and `sweep` exit with 1.", expectation),
        }),
    );
    let definitions = json!({
        "Rules": record("The settings of a battle.", &keys.rules.fields, true),
        "Power": record("An attack, a boost or a heal.", keys.of(Section::Powers), true),
        "Equipment": record("Something worn or wielded. It needs an effect, a power, or both.", keys.of(Section::Equipment), true),
        "Hero": record("Someone who can be put on a team.", keys.of(Section::Heroes), true),
        "Member": member,
    });
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "fairfight scenario" });
    merged(merged(head, file), json!({ "definitions": definitions }))
}

fn merged(mut schema: Json, more: Json) -> Json {
    more.as_object().into_iter().flatten().for_each(|(key, value)| schema[key] = value.clone());
    schema
}

fn reference(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn text(doc: &str) -> Json {
    json!({ "description": doc, "type": "string" })
}

fn table(doc: &str, required: &[&str], properties: Json) -> Json {
    json!({
        "description": doc, "type": "object", "properties": properties,
        "required": required, "additionalProperties": false,
    })
}

/// A table of declared keys. One that inherits has no `defaults` to show.
fn record(doc: &str, fields: &[Arc<Field>], defaults: bool) -> Json {
    let mut properties = json!({});
    for field in fields {
        let mut property = merged(json!({ "description": field.doc }), of_kind(&field.kind));
        if let Some(default) = field.default.as_ref().filter(|_| defaults) {
            property["default"] = written(&field.kind, default);
        }
        let Some((group, part)) = field.key.split_once('.') else {
            properties[&field.key] = property;
            continue;
        };
        // A key with parts is a table of them, or a list of them all.
        let group = &mut properties[group];
        if group.is_null() {
            let list = json!({ "type": ["object", "array"], "items": of_kind(&field.kind) });
            *group = merged(table(field.doc, &[], json!({})), list);
        }
        group["properties"][part] = property;
        let count = group["minItems"].as_u64().unwrap_or(0) + 1;
        (group["minItems"], group["maxItems"]) = (json!(count), json!(count));
    }
    let required = fields.iter().filter(|field| field.required).map(|field| field.key.as_str());
    table(doc, &required.collect::<Vec<_>>(), properties)
}

fn of_kind(kind: &Kind) -> Json {
    let mut schema = match kind {
        Kind::Whole(_) => json!({ "type": "integer" }),
        Kind::Real(_) => json!({ "type": "number" }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Word(words) => json!({ "type": "string", "enum": words }),
        Kind::Duration => json!({ "anyOf": [{ "type": "integer" }, { "const": PERMANENT }] }),
        Kind::Name(_) => json!({ "type": "string" }),
        Kind::Names(section) => {
            json!({ "type": "array", "items": { "type": "string" }, "maxItems": longest_list(*section) })
        }
    };
    if let Some([least, most]) = kind.bounds() {
        (schema["minimum"], schema["maximum"]) = (json!(least as i64), json!(most as i64));
    }
    schema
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
