//! The JSON Schema of a scenario file, for editors.

use serde_json::{Value as Json, json};
use unicode_normalization::UnicodeNormalization;

use super::file::File;
use super::file::glossary::{Bearer, Declaration};
use super::keys::record::{Record, written};
use super::keys::{Fields, Keys};
use crate::goal::Metric;
use crate::model::limits::{FIGHTS, LABELS, TEAM_SIZE};
use crate::value::formulas::{AIMS, PLAIN_TARGETS};
use crate::value::kind::{ALIASES, ANY_NUMBER, Field, Formulas, Kind, PERMANENT, longest_list};
use crate::value::name::{NONE, Section};
use crate::value::{Value, events};

/// Draft 7, which is what TOML editors read. A file gives the keys of its own `game`. Without one,
/// a file that may declare attributes can have any keys where they would go.
pub(crate) fn json_schema(game: Option<&File>) -> Json {
    let keys = game.map(|file| file.keys.clone()).unwrap_or_default();
    let (mut strict, head) = (
        definitions(&keys, false),
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "fairfight scenario",
        }),
    );
    if game.is_some() {
        return merged(merged(head, file("")), json!({ "definitions": strict }));
    }
    strict = merged(strict, definitions(&keys, true));
    let declares = ["attributes", "power_attributes", "statuses", "include"]
        .map(|key| json!({ "required": [key] }));
    let in_a_sheet =
        json!({ "required": ["sheets"], "properties": { "sheets": { "required": ["statuses"] } } });
    let declares = [&declares[..], &[in_a_sheet]].concat();
    let more = json!({ "if": { "anyOf": declares }, "else": file(""), "definitions": strict });
    merged(merged(head, file(OPEN)), more)
}

/// Starts the names of the definitions that take any attributes.
const OPEN: &str = "Any";

/// `set` starts the names of the definitions that it refers to.
fn file(set: &str) -> Json {
    let named = |doc: &str, definition: &str| named(doc, reference(&format!("{set}{definition}")));
    let list =
        |doc: &str, items: Json| json!({ "description": doc, "type": "array", "items": items });
    let team = |doc: &str| {
        let member = json!({ "anyOf": [{ "type": "string" }, reference(&format!("{set}Member"))] });
        merged(list(doc, member), json!({ "minItems": 1, "maxItems": TEAM_SIZE }))
    };
    let bound = |doc: &str| json!({ "description": doc, "type": "number" });
    let teams = table(
        "Who fights. A tournament needs no teams.",
        &["a"],
        json!({
            "a": team("The first team: heroes' names, or tables that say more."),
            "b": team("The second team. A dungeon has `fights` in its place."),
            "styles": table("The style that each team plays in: \"written\", \"random\" or one of [styles].", &[], json!({
                "a": text("Team a's, and everyone's in a round robin."),
                "b": text("Team b's."),
            })),
            "names": table("What summaries and charts call the teams.", &[], json!({
                "a": text("By default \"Team A\"."),
                "b": text("By default \"Team B\"."),
            })),
        }),
    );
    let fight = table(
        "One fight of a dungeon.",
        &["b"],
        json!({
            "name": text("Its name in paths and results. By default fight-1, fight-2 and so on."),
            "b": team("Whom team a meets in it."),
        }),
    );
    let fights = list("A dungeon: team a goes through these in order, as one battle.", fight);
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
            "metric": { "description": "A rate or mean in the summary table, a metric of the story, or hero_score for every hero of a tournament. Rates are fractions of 1.", "anyOf": one_of(&Kind::Word(Metric::keys()))["anyOf"] },
            "min": bound("The least that passes."),
            "max": bound("The most that passes."),
            "where": text("With hero_score, a formula of `a`: the heroes whom it bounds."),
            "given": { "description": "Paths, each with the value or the values under which it is measured.", "type": "object" },
        }),
    );
    // A roster may choose a style, and have no teams.
    let teams = json!({ "anyOf": [{ "type": "object", "required": ["styles"], "maxProperties": 1, "properties": { "styles": teams["properties"]["styles"] } }, teams] });
    let number = of_kind(&ANY_NUMBER);
    let row =
        json!({ "anyOf": [number, self::named("Numbers under a second label.", number.clone())] });
    let b_or_fights = json!({
        "if": { "required": ["fights"] },
        "then": { "required": ["teams"], "properties": { "teams": { "not": { "required": ["b"] } } } },
        "else": { "properties": { "teams": { "dependencies": { "a": ["b"] } } } },
    });
    let whole = table(
        "A fairfight scenario: two teams of heroes, and the rules that they fight by.",
        &[],
        json!({
            "name": text("The title of summaries and charts. By default, the file's name."),
            "include": list("Other TOML files to take definitions, rules and goals from, relative to this one.", json!({ "type": "string" })),
            "sheets": sheets(),
            "constants": self::named("Numbers that formulas read by name.", number),
            "attributes": attributes(Bearer::Heroes, "The game's own attributes of heroes."),
            "power_attributes": attributes(Bearer::Powers, "Numbers and labels that each power may set."),
            "tables": self::named("Tables, by name.", self::named("Numbers under one label or two, and a `default`.", row)),
            "rules": reference(&format!("{set}Rules")),
            "statuses": named("Named conditions that come in stacks, by name.", "Status"),
            "powers": named("Powers, by name.", "Power"),
            "equipment": named("Equipment and weapons, by name.", "Equipment"),
            "heroes": named("Heroes, by name.", "Hero"),
            "styles": self::named("Styles of play, by name.", reference("Style")),
            "teams": teams,
            "fights": merged(fights, json!({ "minItems": 1, "maxItems": FIGHTS })),
            "squads": table("The squads that a player may field. Attributes include equipment.", &[], json!({
                "size": { "description": "How many different heroes make a squad.", "type": "integer", "minimum": 1, "maximum": TEAM_SIZE },
                "where": text("A formula that a squad must meet, such as \"sum(allies, each.gold) <= 15\"."),
                "order": text("A formula of `a`: the highest stands in front. By default the order is drawn for each battle."),
                "heroes": { "description": "Who may enter: a formula of `a`, or a list of names.", "type": ["string", "array"], "items": { "type": "string" } },
                "except": list("Heroes who may not enter.", json!({ "type": "string" })),
                "also": list("Heroes who enter though they are only summoned, or only in the fixed team.", json!({ "type": "string" })),
            })),
            "sweep": list("The axes that `sweep` uses when it has no --vary.", axis),
            "balance": table("What `balance` may change. In a path, `*` stands for any name.", &[], json!({
                "adjust": list("Each is PATH, PATH=FROM..TO or PATH=FROM..TO:STEP. By default, the heroes' attributes.", json!({ "type": "string" })),
                "lock": list("Paths that may not change.", json!({ "type": "string" })),
            })),
            "expect": list("The goals of the game. `verify` exits with 1 if one fails.", expectation),
        }),
    );
    merged(whole, json!({ "allOf": [b_or_fights] }))
}

fn sheets() -> Json {
    let typed = |doc: &str, kind: &str| json!({ "description": doc, "type": kind });
    let keys = json!({
        "file": text("A CSV or JSON file, or a workbook. FILE#TAB names a tab."),
        "columns": typed("The heading of each key. A name or a list may join several.", "object"),
        "ignore": { "description": "Headings to pass over.", "type": ["array", "string"] },
        "defaults": typed("Values for absent columns and empty cells.", "object"),
        "where": text("A formula of `a` that chooses among heroes."),
        "skip_incomplete": typed("Skips rows that lack a name or a required attribute.", "boolean"),
        "number_repeats": typed("Makes the second Imp \"Imp 2\".", "boolean"),
        "encoding": text("A CSV file's code page, such as \"windows-1250\"."),
    });
    let long = table("A sheet, and how to read it.", &["file"], keys);
    let sheet = |of: &str| {
        let short = text(&format!("A sheet of {of}."));
        let several = json!({ "type": "array", "items": { "anyOf": [short, long] } });
        json!({ "anyOf": [short, long, several] })
    };
    table(
        "Sheets (CSV, JSON or workbooks) with one definition a row, named relative to this file.",
        &[],
        json!({ "powers": sheet("powers"), "equipment": sheet("equipment"), "heroes": sheet("heroes"), "statuses": sheet("statuses") }),
    )
}

fn attributes(bearer: Bearer, doc: &str) -> Json {
    let keys = Declaration::new("", bearer, Record::default()).keys;
    let default = json!({ "type": ["number", "string"] });
    let mut long = record("An attribute's default, limits or labels.", &keys.fields, true);
    let about = long["properties"]["default"]["description"].take();
    long["properties"]["default"] = merged(json!({ "description": about }), default.clone());
    named(doc, json!({ "anyOf": [default, long] }))
}

fn definitions(keys: &Keys, is_open: bool) -> Json {
    let set = if is_open { OPEN } else { "" };
    let doc = "A hero's place on a team. Any of the hero's keys may be overridden here.";
    let mut member = record(doc, &keys.member.fields, false);
    member["properties"]["id"] =
        text("Its name in paths and results. By default the hero's, with -2, -3 for later copies.");
    member["properties"]["tweaks"] = named(
        "Changes to powers, by name, for this member only.",
        reference(&format!("{set}Power")),
    );
    let item = "Something worn or wielded. It needs an effect, a power, or both.";
    let mut style = record("How a team chooses among its powers.", &keys.style.fields, false);
    style["additionalProperties"] = record("How it uses this power.", &keys.tactic.fields, false);
    let all = [
        ("Style", style),
        ("Rules", record("The settings of a battle.", &keys.rules.fields, true)),
        ("Power", record("An attack, a boost or a heal.", keys.of(Section::Powers), true)),
        ("Equipment", record(item, keys.of(Section::Equipment), true)),
        ("Hero", record("Someone who can be put on a team.", keys.of(Section::Heroes), true)),
        ("Member", member),
        (
            "Status",
            record("A condition such as a burn or a stun.", keys.of(Section::Statuses), true),
        ),
    ];
    let entry = |(name, mut schema): (&str, Json)| {
        if is_open {
            open(&mut schema, name == "Power");
        }
        (format!("{set}{name}"), schema)
    };
    all.into_iter().map(entry).collect()
}

/// Lets every table that has a key for each attribute take any keys. In a blank game even the four
/// are the user's to declare.
fn open(schema: &mut Json, has_attributes: bool) {
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    properties.values_mut().for_each(|property| open(property, false));
    if let Some(health) = properties.get_mut("health").and_then(Json::as_object_mut) {
        health.shift_remove("anyOf");
    }
    let any = json!({ "type": ["number", "string"] });
    let mut has_scores = false;
    for name in crate::model::Attribute::ALL.map(crate::model::Attribute::name) {
        if let Some(score) = properties.get_mut(name) {
            (*score, has_scores) =
                (merged(json!({ "description": score["description"] }), any.clone()), true);
        }
    }
    if has_scores || has_attributes {
        let required = schema["required"].as_array_mut().expect("every table has the list");
        required.retain(|key| key == "hero");
        schema["additionalProperties"] = any;
    }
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

/// A table whose keys the user names.
fn named(doc: &str, each: Json) -> Json {
    json!({ "description": doc, "type": "object", "additionalProperties": each })
}

fn table(doc: &str, required: &[&str], properties: Json) -> Json {
    json!({
        "description": doc, "type": "object", "properties": properties,
        "required": required, "additionalProperties": false,
    })
}

/// A table of declared keys. One that inherits has no `defaults` to show.
fn record(doc: &str, fields: &Fields, defaults: bool) -> Json {
    let required = fields.iter().filter(|field| field.required).map(|field| field.key.as_str());
    let mut schema = table(doc, &required.collect::<Vec<_>>(), json!({}));
    for field in fields.all() {
        let mut property = merged(json!({ "description": field.doc }), of_field(field));
        if fields.open(&field.key).is_some() {
            property = named(field.doc, json!({ "type": ["number", "string", "boolean"] }));
        } else if let Some(default) = field.default.as_ref().filter(|_| defaults) {
            property["default"] = written(field, default);
        }
        let (mut steps, mut group) = (field.key.split('.'), &mut schema);
        let last = steps.next_back().unwrap_or_default();
        for step in steps {
            group = &mut group["properties"][step];
            if group.is_null() {
                *group = table(field.doc, &[], json!({}));
            }
            // The parts that the built-in game has can be a list of them all.
            if field.basic {
                let count = group["minItems"].as_u64().unwrap_or(0) + 1;
                let list = json!({ "type": ["object", "array"], "items": of_field(field), "minItems": count, "maxItems": count });
                *group = merged(group.take(), list);
            }
        }
        group["properties"][last] = property;
    }
    schema
}

fn of_field(field: &Field) -> Json {
    let mut schema = of_kind(&field.kind);
    if field.formulas != Formulas::None && matches!(field.kind, Kind::Label(_)) {
        schema = json!({ "type": "string", "examples": field.kind.words() });
    } else if field.formulas != Formulas::None {
        schema["type"] = json!([schema["type"], "string"]);
    } else if field.is_optional() && field.kind.bounds().is_some() {
        schema["anyOf"] =
            json!([{ "type": schema["type"] }, { "const": NONE }, in_any_case(&[NONE], "$")]);
        schema["type"] = json!([schema["type"], "string"]);
    }
    schema
}

fn of_kind(kind: &Kind) -> Json {
    let mut schema = match kind {
        Kind::Whole(_) => json!({ "type": "integer" }),
        Kind::Real(_) | Kind::Decimal(..) => json!({ "type": "number" }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Word(_) | Kind::Label(_) => one_of(kind),
        Kind::Duration => {
            json!({ "anyOf": [{ "type": "integer" }, { "const": PERMANENT }, in_any_case(&[PERMANENT], "$")] })
        }
        Kind::Name(_) => json!({ "type": "string" }),
        Kind::Names(section) => {
            json!({ "type": "array", "items": { "type": "string" }, "maxItems": longest_list(*section) })
        }
        Kind::Labels => {
            json!({ "type": "array", "items": { "type": "string" }, "minItems": 1, "maxItems": LABELS })
        }
        Kind::Tag => json!({ "type": "string" }),
        Kind::Tags => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
        Kind::Events => {
            let words = Vec::from_iter(events::words());
            let spelt = in_any_case(&[&words[..], &[NONE]].concat(), "($|[+,;])");
            let event = json!({ "anyOf": [{ "enum": words }, spelt] });
            json!({ "anyOf": [event["anyOf"][0], spelt, { "type": "array", "items": event }] })
        }
        Kind::Target => {
            let aim = json!({
                "type": "object", "minProperties": 1, "maxProperties": 1,
                "propertyNames": { "enum": AIMS }, "additionalProperties": { "type": ["string", "number"] },
            });
            let spelt = [in_any_case(&PLAIN_TARGETS, "$"), in_any_case(&AIMS, "")];
            json!({ "anyOf": [{ "enum": PLAIN_TARGETS }, aim, spelt[0], spelt[1]] })
        }
    };
    if let Some([least, most]) = kind.bounds().map(|bounds| bounds.map(Value::number)) {
        (schema["minimum"], schema["maximum"]) = (json!(least), json!(most));
    }
    schema
}

/// The `enum` is what an editor offers, and the pattern has all the spellings that are read.
fn one_of(kind: &Kind) -> Json {
    let words = kind.words();
    let aliases =
        ALIASES.iter().filter(|(_, word)| matches!(kind, Kind::Word(_)) && words.contains(word));
    let all = Vec::from_iter(words.iter().copied().chain(aliases.map(|(alias, _)| *alias)));
    json!({ "type": "string", "anyOf": [{ "enum": words }, in_any_case(&all, "$")] })
}

/// Text that starts with one of `words`, and then `end`. A schema's patterns have no flag for case.
fn in_any_case(words: &[&str], end: &str) -> Json {
    let letter = |letter: char| match letter {
        '\'' => "['\u{2019}]".to_owned(),
        ' ' => "[ \u{a0}]".to_owned(),
        _ if r"^$\.*+?()[]{}|".contains(letter) => format!("\\{letter}"),
        _ => match (letter.to_lowercase().to_string(), letter.to_uppercase().to_string()) {
            (lower, upper) if lower == upper => lower,
            (lower, upper) if lower.chars().chain(upper.chars()).count() == 2 => {
                format!("[{lower}{upper}]")
            }
            (lower, upper) => format!("({letter}|{lower}|{upper})"),
        },
    };
    let mut forms =
        Vec::from_iter(words.iter().flat_map(|word| [word.to_string(), word.nfd().collect()]));
    forms.dedup();
    let forms =
        Vec::from_iter(forms.iter().map(|word| String::from_iter(word.chars().map(letter))));
    json!({ "type": "string", "pattern": format!("^ *({}) *{end}", forms.join("|")) })
}

#[cfg(test)]
mod tests;
