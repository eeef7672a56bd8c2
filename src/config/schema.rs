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
