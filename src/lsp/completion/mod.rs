//! Completion of frontmatter keys, their allowed values, and rule names in suppressions.

mod cursor;

use serde_json::{Value, json};

use super::{
    params::AtPosition,
    position,
    protocol::{ENUM_MEMBER_COMPLETION, PROPERTY_COMPLETION, TextEdit},
    workspace::Workspace,
};
use crate::{
    catalog::{CATALOG_KEYS, PROMPT_SUFFIX, SUPPORTS, Skill},
    check::all_rules,
    config::{Config, Profile},
    rules::known_keys,
    schema::Placeholders,
    source::paths,
};
use cursor::{Cursor, WantedWord};

const PROMPT_KEYS: [&str; 6] = [
    "description",
    "name",
    "argument-hint",
    "agent",
    "model",
    "tools",
];
const PROMPT_AGENTS: [&str; 3] = ["agent", "ask", "plan"];

pub fn at(workspace: &Workspace, request: &AtPosition) -> Option<Vec<Value>> {
    let file = &workspace.documents.get(&request.text_document.uri)?.file;
    let catalog = workspace.catalog_of(&file.path)?;
    let offset = position::offset(file, request.position);
    let cursor = Cursor::at(&file.text, file.line_at(offset), offset)?;
    let skill = catalog
        .skill_in(paths::parent(&file.path))
        .filter(|skill| skill.definition.path() == file.path);
    let is_prompt = paths::name(&file.path).ends_with(PROMPT_SUFFIX);

    let words = match (&cursor.wanted, skill) {
        (WantedWord::Rule, _) => owned(
            all_rules(&catalog.config)
                .into_iter()
                .flat_map(|rule| rule.names()),
        ),
        (WantedWord::Key { parent }, Some(skill)) => {
            skill_keys(skill, &catalog.config, parent.is_some())
        }
        (WantedWord::Value { key }, Some(skill)) => skill_values(skill, &catalog.config, key),
        (WantedWord::Key { parent: None }, None) if is_prompt => owned(PROMPT_KEYS),
        (WantedWord::Value { key: "agent" }, None) if is_prompt => owned(PROMPT_AGENTS),
        _ => return None,
    };
    let is_key = matches!(cursor.wanted, WantedWord::Key { .. });
    let (kind, ending) = match is_key {
        true if file.text[cursor.word.end..].starts_with(':') => (PROPERTY_COMPLETION, ""),
        true => (PROPERTY_COMPLETION, ": "),
        false => (ENUM_MEMBER_COMPLETION, ""),
    };
    let range = position::range(file, cursor.word);
    let mut items: Vec<Value> = Vec::new();
    for word in words
        .into_iter()
        .filter(|word| !(is_key && cursor.has_key(word)))
    {
        // Several hosts may read one key.
        if items.iter().all(|item| item["label"] != word) {
            let edit = TextEdit {
                range,
                new_text: format!("{word}{ending}"),
            };
            items.push(json!({ "label": word, "kind": kind, "textEdit": edit }));
        }
    }
    Some(items)
}

/// Under `metadata:`, only the catalog's keys mean anything to us.
fn skill_keys(skill: &Skill, config: &Config, is_under_metadata: bool) -> Vec<String> {
    let of_hosts = known_keys(config.hosts())
        .map(|key| key.name)
        .filter(|_| !is_under_metadata);
    let of_profile = CATALOG_KEYS
        .into_iter()
        .filter(|_| skill.profile == Profile::Catalog);
    owned(
        of_hosts
            .map(|key| key as &str)
            .chain(of_profile)
            .chain(config.settings.keys.keys().map(String::as_str)),
    )
}

fn skill_values(skill: &Skill, config: &Config, key: &str) -> Vec<String> {
    let settings = &config.settings;
    match (key, skill.profile) {
        ("name", _) => vec![skill.name.clone()],
        ("category", Profile::Catalog) => settings.categories.clone(),
        ("tier", Profile::Catalog) => settings.tier_names(),
        ("platforms", Profile::Catalog) => settings.platforms.clone(),
        ("supports", Profile::Catalog) => owned(SUPPORTS),
        ("shortcut", Profile::Catalog) => vec![format!("/{}", skill.name)],
        _ => match settings.keys.get(key) {
            Some(declared) if declared.values.is_some() || declared.equals.is_some() => {
                let names = Placeholders::new(&skill.folder, skill.definition.path());
                declared.allowed(&names).unwrap_or_default()
            }
            _ => {
                let known = known_keys(config.hosts()).find(|known| known.name == key);
                owned(known.into_iter().flat_map(|known| known.schema.choices()))
            }
        },
    }
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}
