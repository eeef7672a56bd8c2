//! The schema and the reader, held to each other.

use super::*;
use crate::scenario::file::WrittenAxis;
use crate::scenario::read;

fn parse(text: &str) -> crate::Result<File> {
    let loaded = read::from_text(text, &mut |_, _, _| {
        Ok(WrittenAxis { path: String::new(), values: String::new() })
    });
    loaded.map(|it| it.file)
}

/// Has one of every table.
fn full_file() -> Json {
    let hero = json!({ "strength": 1, "endurance": 1, "agility": 1, "speed": 1 });
    let change = json!({ "a": { "start": {} }, "b": { "start": {} } });
    let power = json!({
        "effect": { "speed": 0 }, "cost": {}, "change": change, "aura": {}, "summon": { "hero": "x" },
        "type": "multiple", "affects": "enemies",
    });
    let member = json!({ "hero": "x", "at": {}, "tweaks": { "x": power } });
    json!({
        "sheets": {}, "balance": {}, "squads": {}, "rules": { "upkeep": {}, "change": change },
        "statuses": { "x": { "effect": {} } },
        "powers": { "x": power },
        "equipment": { "x": { "effect": { "speed": 1 } } },
        "heroes": { "x": hero },
        "teams": { "a": [member], "b": [member], "names": {}, "styles": {} },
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
    parse(&toml::to_string(&file).unwrap()).err().map(|error| error.to_string())
}

/// Follows references, and takes the table form of a key that has two.
fn follow<'a>(root: &'a Json, schema: &'a Json) -> &'a Json {
    let options = ["allOf", "anyOf"].iter().find_map(|key| schema[key].as_array()?.last());
    match (
        schema["$ref"].as_str(),
        options.filter(|option| {
            option["$ref"].is_string() || option["properties"]["names"].is_object()
        }),
    ) {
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
    let listed = refusal.split("keys here: ").nth(1).unwrap().lines().next().unwrap();
    let more = listed
        .strip_suffix(" more")
        .map_or(0, |it| it.rsplit(' ').next().unwrap().parse().unwrap());
    assert_eq!(listed.matches('`').count() / 2 + more, properties.len(), "{pointer}");
    assert_eq!(schema["additionalProperties"], false, "{pointer}");
    for key in properties.keys() {
        let said = complaint(pointer, key, Some(json!([[]]))).unwrap_or_default();
        assert!(!said.contains("unknown key"), "{pointer}/{key}");
    }
    let mut tables = 1;
    for (key, property) in properties {
        // A value may suit its key, and not the keys beside it.
        let is_unfit = |said: String| said.contains("must be") || said.contains("unknown");
        let accepts = |value: Json| !complaint(pointer, key, Some(value)).is_some_and(is_unfit);
        for (bound, outward) in [("minimum", -1), ("maximum", 1)] {
            if let Some(bound) = property[bound].as_i64() {
                assert!(
                    accepts(json!(bound)) && !accepts(json!(bound + outward)),
                    "{pointer}/{key}"
                );
            }
        }
        for word in property["anyOf"][0]["enum"].as_array().into_iter().flatten() {
            assert!(accepts(word.clone()), "{pointer}/{key} = {word}");
        }
        let required = schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
        // Team b is needed only in a file without fights, so the file's own table says that.
        let without_fights = root["allOf"][0]["else"].pointer("/properties/teams/dependencies/a");
        let required = required || (pointer == "/teams" && without_fights == Some(&json!([key])));
        let missed = complaint(pointer, key, None)
            .is_some_and(|text| text.contains(&format!("has no `{key}`")));
        assert_eq!(required, missed, "{pointer}/{key}");
        tables += compare(root, property, &format!("{pointer}/{key}"));
    }
    tables
}

#[test]
fn the_schema_and_the_reader_agree_on_keys_limits_and_words() {
    let file = parse(&toml::to_string(&full_file()).unwrap()).unwrap();
    let schema = json_schema(Some(&file));
    assert_eq!(compare(&schema, &schema, ""), 55);
    assert_eq!(schema["definitions"]["Hero"]["properties"]["speed"]["maximum"], 9999);
    assert!(!json_schema(None).to_string().contains("null"));
}

#[test]
fn a_game_has_its_own_words_and_without_one_any_will_do() {
    let game = "attributes = { hp = { max = 50 }, row = { labels = ['x'], default = 'x' } }\nrules.health = 'hp'\nheroes.imp.hp = 1";
    let own = json_schema(Some(&parse(game).unwrap()));
    let hero = &own["definitions"]["Hero"];
    assert_eq!(
        (&hero["required"], &hero["properties"]["hp"]["maximum"]),
        (&json!(["hp"]), &json!(50))
    );
    assert_eq!(hero["properties"]["row"]["anyOf"][0]["enum"], json!(["x"]));
    assert!(hero["properties"]["speed"].is_null());
    let any = json_schema(None);
    for table in ["AnyHero", "AnyPower", "AnyPower/properties/change/properties/b"] {
        let table = any.pointer(&format!("/definitions/{table}")).unwrap();
        assert!(table["additionalProperties"].is_object() && table["required"] == json!([]));
    }
    assert_eq!(any["definitions"]["AnyRules"]["additionalProperties"], false);
}

#[test]
fn every_spelling_that_is_read_is_allowed() {
    let game = "attributes.style = { labels = [\"Zoë's c++\"], default = \"Zoë's c++\" }\n";
    let game =
        format!("{game}heroes.x = {{ strength = 1, endurance = 1, agility = 1, speed = 1 }}\n");
    let schema = json_schema(Some(&parse(&game).unwrap()));
    let power = "/definitions/Power/properties";
    for (table, line, key, good, bad) in [
        (power, "powers.x.KEY", "type", &["AoE", "Multiple", " single"][..], "area"),
        (power, "powers.x.KEY", "affects", &["Enemy", "ally", "SELF"], "aoe"),
        (power, "powers.x.KEY", "duration", &["Permanent"], "permanently"),
        (power, "powers.x.KEY", "on", &["Is Hit", "ally falls+kills", "none"], "is hurting"),
        (power, "powers.x.KEY", "uses", &["None"], "nones"),
        (power, "powers.x.KEY", "target", &["Random", "Lowest(b.speed)"], "randomly"),
        ("/definitions/Rules/properties", "rules.KEY", "deaths", &["At Once"], "atonce"),
        (
            "/definitions/Member/properties",
            "teams = { a = ['x'], b = [{ hero = 'x', KEY }] }",
            "style",
            &["zoe\u{308}\u{2019}s C++"],
            "Zoë's c",
        ),
    ] {
        let options = schema.pointer(&format!("{table}/{key}/anyOf")).unwrap().as_array().unwrap();
        for word in good.iter().chain([&bad]) {
            let mut patterns = options.iter().filter_map(|option| option["pattern"].as_str());
            let is_allowed = patterns.any(|it| regex::Regex::new(it).unwrap().is_match(word));
            let line = line.replace("KEY", &format!("{key} = \"{word}\""));
            let is_read = parse(&format!("{game}{line}")).is_ok();
            assert_eq!([is_allowed, is_read], [*word != bad; 2], "{line}");
        }
    }
}
