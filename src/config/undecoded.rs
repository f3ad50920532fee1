//! A `skillkit.toml` that is not UTF-8. It opens as long as no result depends on the letters that cannot be read.

use std::{char::REPLACEMENT_CHARACTER, path::Path, sync::Arc};

use anyhow::{Result, bail};

use super::{Config, file::error_at};
use crate::{
    source::{Files, ReadError, SourceFile, paths, warnings},
    syntax::{toml, without_lone_cr, yaml::Node},
};

/// In these patterns an unknown letter matches any, and a message is only shown.
const TOLERANT_KEYS: [&str; 4] = ["exclude", "paths", "files", "message"];

/// The settings file at `path`, if there is one.
pub fn read_settings(files: &Files, path: &Path) -> Result<Option<Arc<SourceFile>>> {
    let (file, warning) = match files.read_lossy(path) {
        Ok(read) => read,
        Err(ReadError::Missing) => return Ok(None),
        Err(error) => bail!("`{}` {error}; {}", paths::display(path), error.help()),
    };
    if warning.is_some()
        && let Ok(root) = toml::parse(&without_lone_cr(&file.text))
        && let Some(value) = first_needed(&root)
    {
        let message =
            "this setting is not valid UTF-8, so its letters are unknown; save it as UTF-8";
        return Err(error_at(&file, Some(value.span), message));
    }
    warnings::add(warning);
    Ok(Some(file))
}

fn is_undecoded(node: &Node) -> bool {
    node.as_str()
        .is_some_and(|text| text.contains(REPLACEMENT_CHARACTER))
}

/// The first key or value in `node` that has unknown letters, and cannot do its job without them.
fn first_needed(node: &Node) -> Option<&Node> {
    if is_undecoded(node) {
        return Some(node);
    }
    for pair in node.pairs() {
        let is_tolerant = match pair.key.as_str().unwrap_or_default() {
            // The skills show how these are spelt. One must be left for a catalog in which none does.
            "categories" => !pair.value.items().iter().all(is_undecoded),
            key => TOLERANT_KEYS.contains(&key),
        };
        let found = first_needed(&pair.key).or_else(|| first_needed(&pair.value));
        if found.is_some() && !is_tolerant {
            return found;
        }
    }
    node.items().iter().find_map(first_needed)
}

impl Config {
    /// Replaces each category that has unknown letters by those of `used` that fit it, so that it is never written.
    pub fn spell_categories_as<'a>(&mut self, used: impl Iterator<Item = &'a str>) {
        let categories = &mut self.settings.categories;
        let is_unknown = |category: &String| category.contains(REPLACEMENT_CHARACTER);
        if !categories.iter().any(is_unknown) || categories.iter().all(is_unknown) {
            return;
        }
        let unknown: Vec<String> = categories.extract_if(.., |own| is_unknown(own)).collect();
        for category in used.filter(|category| !category.is_ascii()) {
            let fits = unknown
                .iter()
                .any(|own| ascii_parts(own).eq(ascii_parts(category)));
            if fits && !categories.iter().any(|own| own == category) {
                categories.push(category.to_owned());
            }
        }
    }
}

fn ascii_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii())
}
