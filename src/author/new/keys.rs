//! The keys of a new skill beyond its profile's: those given with `--set`, required by `[keys]`, or usual in the catalog.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, ensure};

use super::frontmatter::NewFrontmatter;
use crate::{
    catalog::{CATALOG_KEYS, Catalog, Skill, skeleton::PLACEHOLDER},
    config::Profile,
    hosts::Host,
    rules::known_keys,
    schema::{Constraints, Placeholders, TypeName},
    source::Span,
    syntax::yaml::{self, Node, ScalarKind},
};

const METADATA: &str = "metadata";
/// A key or a value is usual when at least this many skills have it, and this share of them.
const MIN_HOLDERS: usize = 2;
const MIN_PERCENT: usize = 80;
/// What another skill may do without asking says nothing about this one.
const NEVER_COPIED: [&str; 2] = ["allowed-tools", "hooks"];

pub fn add(
    frontmatter: &mut NewFrontmatter,
    catalog: &Catalog,
    folder: &Path,
    given: &[(String, String)],
) -> Result<()> {
    let names = Placeholders::new(folder, frontmatter.path());
    let declared = &catalog.config.settings.keys;
    for (key, value) in given {
        ensure!(
            key.split('.').all(|part| !part.trim().is_empty()),
            "`{key}` is no key; write `--set KEY=VALUE`"
        );
        frontmatter.set(key, &as_yaml(key, value, declared.get(key), &names), None)?;
    }

    let usual = usual_keys(catalog, folder);
    for (key, constraints) in declared
        .iter()
        .filter(|(_, constraints)| constraints.required)
    {
        if frontmatter.has(key) || frontmatter.has(&format!("{METADATA}.{key}")) {
            continue;
        }
        let shared = usual.get(key).and_then(|values| shared_value(values));
        let value = shared
            .filter(|value| constraints.accepts(value, &names))
            .or_else(|| constraints.legal_value(&names));
        // Where no legal value is found, the check of the new skill names the key.
        if let Some(value) = value {
            let is_only_choice = constraints.equals.is_some();
            frontmatter.set(
                key,
                &value,
                (!is_only_choice)
                    .then(|| review_note(Some(constraints), &names))
                    .as_deref(),
            )?;
        }
    }

    for (key, values) in &usual {
        let constraints = declared.get(key);
        let is_legal = |value: &String| {
            constraints.is_none_or(|constraints| constraints.accepts(value, &names))
        };
        if frontmatter.has(key) {
            continue;
        }
        if let Some(value) = shared_value(values).filter(is_legal) {
            frontmatter.set(key, &value, None)?;
        } else if !Host::ALL.into_iter().any(|host| host.facts().reads(key)) {
            // A host would act on a made-up value of its own key.
            let value = Some(stand_in(key, values[0].node))
                .filter(is_legal)
                .or_else(|| constraints?.legal_value(&names));
            if let Some(value) = value {
                frontmatter.set(key, &value, Some(&review_note(constraints, &names)))?;
            }
        }
    }
    Ok(())
}

/// `value` as one line of YAML. It is text, unless it is plainly a list, a whole number or a switch, or must be.
fn as_yaml(
    key: &str,
    value: &str,
    constraints: Option<&Constraints>,
    names: &Placeholders,
) -> String {
    let text = yaml::quote_if_needed(value);
    let wants_text = key.starts_with("metadata.")
        || constraints.is_some_and(|own| matches!(own.type_name, Some(TypeName::Text)))
        || known_keys(&Host::ALL).any(|known| known.name == key && known.schema.is_text());
    let is_list = value.starts_with('[')
        && value.ends_with(']')
        && !value.contains(['\r', '\n'])
        && parse(value).is_some();
    let is_whole_number = value
        .parse::<i64>()
        .is_ok_and(|number| number.to_string() == value);
    let is_typed = !wants_text && (is_list || is_whole_number || matches!(value, "true" | "false"));
    let likeliest = if is_typed {
        value.to_owned()
    } else {
        text.clone()
    };

    let items: Vec<String> = value
        .split(',')
        .map(|item| yaml::quote(item.trim()))
        .collect();
    let as_number = value.parse::<f64>().is_ok().then(|| value.to_owned());
    let mut readings = [likeliest.clone(), text]
        .into_iter()
        .chain(as_number)
        .chain([format!("[{}]", items.join(", "))]);
    let accepted = constraints
        .and_then(|constraints| readings.find(|reading| constraints.accepts(reading, names)));
    accepted.unwrap_or(likeliest)
}

/// One skill's value of a key.
struct HeldValue<'a> {
    node: &'a Node,
    written: &'a str,
}

/// The keys that nearly all the skills beside `folder` have, each with its values. Those under `metadata:` have a dot.
fn usual_keys<'a>(catalog: &'a Catalog, folder: &Path) -> BTreeMap<String, Vec<HeldValue<'a>>> {
    let plugin_at = |folder: &Path| {
        catalog
            .plugin_around(folder)
            .map(|plugin| plugin.folder().to_owned())
    };
    let plugin = plugin_at(folder);
    let mut peers: Vec<&Skill> = catalog
        .own_skills()
        .filter(|skill| plugin_at(&skill.folder) == plugin)
        .collect();
    if peers.len() < MIN_HOLDERS {
        peers = catalog.own_skills().collect();
    }

    let mut keys: BTreeMap<String, Vec<HeldValue<'a>>> = BTreeMap::new();
    for page in peers.iter().filter_map(|skill| skill.definition.page()) {
        for pair in page
            .frontmatter
            .iter()
            .flat_map(|frontmatter| frontmatter.pairs.iter())
        {
            let (prefix, pairs) = match pair.name() {
                METADATA => ("metadata.", pair.value.pairs()),
                _ => ("", std::slice::from_ref(pair)),
            };
            for own in pairs
                .iter()
                .filter(|own| !own.value.is_blank() && !own.name().contains('.'))
            {
                let value = HeldValue {
                    node: &own.value,
                    written: page.file.slice(own.value.span).trim(),
                };
                keys.entry(format!("{prefix}{}", own.name()))
                    .or_default()
                    .push(value);
            }
        }
    }
    keys.retain(|key, values| {
        is_nearly_all(values.len(), peers.len()) && !NEVER_COPIED.contains(&key.as_str())
    });
    // Under `catalog` these keys are written anyway, and `standard` among such skills asks for one without them.
    let is_catalog_key = |key: &str| CATALOG_KEYS.contains(&key.trim_start_matches("metadata."));
    let peers_have_every_catalog_key =
        keys.keys().filter(|key| is_catalog_key(key)).count() >= CATALOG_KEYS.len();
    if catalog.profile_at(folder) == Profile::Catalog || peers_have_every_catalog_key {
        keys.retain(|key, _| !is_catalog_key(key));
    }
    keys
}

/// The value that nearly all of `values` are, as one line of YAML.
fn shared_value(values: &[HeldValue<'_>]) -> Option<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for line in values.iter().filter_map(HeldValue::on_one_line) {
        *counts.entry(line).or_default() += 1;
    }
    counts
        .into_iter()
        .find(|&(_, count)| is_nearly_all(count, values.len()))
        .map(|(line, _)| line)
}

impl HeldValue<'_> {
    fn on_one_line(&self) -> Option<String> {
        if let Some(text) = self.node.as_str() {
            return Some(yaml::quote_if_needed(text.trim()));
        }
        if self.node.text().is_some() {
            return Some(self.written.to_owned()).filter(|written| !written.starts_with('*'));
        }
        let items: Option<Vec<String>> = self
            .node
            .items()
            .iter()
            .map(|item| item.as_str().map(yaml::quote))
            .collect();
        Some(format!(
            "[{}]",
            items.filter(|_| !self.node.is_map())?.join(", ")
        ))
    }
}

/// A value for the author to replace, of the same type as `sample`.
fn stand_in(key: &str, sample: &Node) -> String {
    let is_date = sample
        .text()
        .is_some_and(|text| text.parse::<jiff::civil::Date>().is_ok());
    match sample.kind() {
        _ if is_date => yaml::quote(&jiff::ZonedDateTime::now().date().to_string()),
        _ if key.ends_with("version") => yaml::quote("0.1.0"),
        Some(ScalarKind::Bool) => "false".to_owned(),
        Some(ScalarKind::Number) => "1".to_owned(),
        Some(_) => "TODO".to_owned(),
        None if sample.is_map() => "{}".to_owned(),
        None => "[TODO]".to_owned(),
    }
}

/// `audit` knows the comment by its first words.
fn review_note(constraints: Option<&Constraints>, names: &Placeholders) -> String {
    let allowed = constraints.and_then(|constraints| constraints.allowed(names));
    let choices = allowed
        .map(|values| format!(" ({})", values.join(", ")))
        .unwrap_or_default();
    format!("{PLACEHOLDER} value{choices}, or review it and delete this comment.")
}

fn is_nearly_all(count: usize, total: usize) -> bool {
    count >= MIN_HOLDERS && count * 100 >= total * MIN_PERCENT
}

fn parse(line: &str) -> Option<Node> {
    yaml::parse(line, Span::new(0, line.len())).ok()?.root
}
