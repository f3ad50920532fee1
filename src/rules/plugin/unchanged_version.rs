//! A plugin that has changed under the same version, so that its users get no update.

use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::part_paths::PART_KEYS;
use crate::{
    catalog::{
        Catalog,
        plugin::{Definition, PluginFolder},
        references::Base,
    },
    rules::{Finding, Revisions},
    schema::shown,
    source::paths,
    text::lists,
};

pub fn check(revisions: &Revisions<'_>) -> Vec<Finding> {
    let named = LazyCell::new(|| named_by_skills(revisions.now));
    let mut seen = FxHashSet::default();
    let mut findings = Vec::new();
    for path in revisions.changed_files {
        let Some(plugin) = revisions
            .now
            .plugin_around(path)
            .filter(|_| revisions.now.scope.covers(path))
        else {
            continue;
        };
        for definition in versioned(plugin) {
            if (affects_users(definition, plugin, path)
                || (!definition.lists_every_skill() && named.contains(path))
                || has_other_parts(definition, path, revisions))
                && seen.insert((&definition.file.path, definition.entry))
            {
                findings.extend(same_version(definition, path, revisions));
            }
        }
    }
    findings
}

/// A manifest's version wins over that of a marketplace's entry. Further manifests are held to the first.
fn versioned(plugin: &PluginFolder) -> Vec<&Definition> {
    let has_version = |definition: &&Definition| definition.get("version").is_some();
    match plugin.manifests().find(has_version) {
        Some(manifest) => vec![manifest],
        None => plugin.definitions.iter().filter(has_version).collect(),
    }
}

fn affects_users(definition: &Definition, plugin: &PluginFolder, path: &Path) -> bool {
    if definition.entry.is_some() && definition.lists_every_skill() {
        return definition
            .paths("skills")
            .iter()
            .any(|listed| path.starts_with(listed));
    }
    let below = paths::relative(plugin.folder(), path);
    let first = below.split('/').next().unwrap_or_default();
    let is_about_the_plugin = lists(
        "readme changelog license licence contributing docs test tests evals skillkit",
        &first.split('.').next().unwrap_or_default().to_lowercase(),
    );
    let is_hidden = first.starts_with('.') && !matches!(first, ".mcp.json" | ".lsp.json");
    let is_listed = || {
        let mut listed = PART_KEYS.into_iter().flat_map(|key| definition.paths(key));
        listed.any(|part| part != plugin.folder() && path.starts_with(part))
    };
    (!is_about_the_plugin && !is_hidden) || is_listed()
}

/// The files that a plugin's skills name from the plugin's root, or by climbing out of their folders.
fn named_by_skills(catalog: &Catalog) -> FxHashSet<PathBuf> {
    let mut named = FxHashSet::default();
    for skill in &catalog.skills {
        let Some((plugin, page)) = catalog.plugin_of(skill).zip(skill.definition.page()) else {
            continue;
        };
        for path in page.paths_where(|path| path.base == Base::Plugin || path.first() == "..") {
            let start = if path.base == Base::Plugin {
                plugin.folder()
            } else {
                &skill.folder
            };
            named.insert(paths::resolve(start, Path::new(&path.target)));
        }
    }
    named
}

/// Whether `changed` is the file of `definition`, and it now gives other hooks, servers or paths of parts.
fn has_other_parts(definition: &Definition, changed: &Path, revisions: &Revisions<'_>) -> bool {
    let differs = |then: &Definition, key: &str| match (definition.get(key), then.get(key)) {
        (Some(now), Some(then)) => !now.says_the_same_as(then),
        (now, then) => now.is_some() != then.is_some(),
    };
    definition.file.path == changed
        && as_it_was(definition, revisions).is_some_and(|then| {
            PART_KEYS
                .into_iter()
                .chain(["userConfig"])
                .any(|key| differs(then, key))
        })
}

fn as_it_was<'a>(definition: &Definition, revisions: &Revisions<'a>) -> Option<&'a Definition> {
    let earlier = &revisions.then.plugin_in(&definition.folder)?.definitions;
    earlier
        .iter()
        .find(|then| then.file.path == definition.file.path && then.name() == definition.name())
}

fn same_version(
    definition: &Definition,
    changed: &Path,
    revisions: &Revisions<'_>,
) -> Option<Finding> {
    let node = definition.get("version")?;
    let same = as_it_was(definition, revisions)?;
    let version = node
        .text()
        .filter(|now| same.get("version").and_then(|then| then.text()) == Some(now))?;
    let message = format!(
        "`{}` has changed since `{}`, and the version is still `{}`",
        paths::relative(&definition.folder, changed),
        revisions.revision,
        shown(version)
    );
    let place = definition.file.json.as_ref()?.source.at(node.span);
    let finding = Finding::new(
        place,
        message,
        "raise the version, or those who have the plugin get no update",
    );
    Some(
        finding
            .about(format!(
                "{}: version",
                definition.name().unwrap_or_default()
            ))
            .minor(),
    )
}
