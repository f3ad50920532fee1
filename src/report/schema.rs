//! The JSON Schema of `skillkit.toml`.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::{
    config::{CONFIG_FILE, Level, Settings},
    rules::Rule,
};

pub fn render(rules: &[&Rule]) -> String {
    // Draft 7 is the one that editors' TOML plug-ins read.
    let mut generator = SchemaSettings::draft07().into_generator();
    let level = generator.subschema_for::<Level>().to_value();
    let mut schema = generator.into_root_schema_for::<Settings>().to_value();
    schema["title"] = json!(CONFIG_FILE);

    let entries = rules.iter().flat_map(|rule| {
        let entry =
            json!({ "description": rule.summary(), "default": rule.severity, "allOf": [level] });
        rule.names()
            .map(move |name| (name.to_owned(), entry.clone()))
    });
    // The names are offered, not enforced: skillkit takes them in any letter case.
    schema["definitions"]["RuleLevels"] =
        json!({ "properties": entries.collect::<Map<String, Value>>() });
    let names = json!([{ "$ref": "#/definitions/RuleLevels" }]);
    schema["properties"]["rules"]["allOf"] = names.clone();
    schema["definitions"]["Override"]["properties"]["rules"]["allOf"] = names;
    format!("{schema:#}\n")
}
