//! A plugin's folder or file whose name lacks the `s` that Claude Code looks for.

use std::path::{Path, PathBuf};

use crate::{
    catalog::{Catalog, README_FILE, SKILL_FILE, plugin::PluginFolder},
    hosts::{Consequence, Host, PluginFormat},
    rules::Finding,
    source::{Span, paths},
    syntax::{as_if_quoted, json},
};

const NOT_FOUND: Consequence = Consequence::Warns("does not find it");

pub fn check(catalog: &Catalog) -> Vec<Finding> {
    let mut findings = Vec::new();
    for plugin in catalog.inventory.plugin_folders() {
        if plugin.is_for(PluginFormat::Of(Host::Claude)) && catalog.scope.covers(plugin.folder()) {
            let folders = ["agent", "command", "skill"].into_iter();
            findings.extend(folders.filter_map(|name| singular_folder(name, plugin, catalog)));
            findings.extend(singular_hooks_file(plugin, catalog));
        }
    }
    findings
}

fn is_named_in_manifest(key: &str, plugin: &PluginFolder) -> bool {
    plugin
        .definitions
        .iter()
        .any(|known| known.get(key).is_some())
}

/// OpenCode reads folders of these names, so a plugin may keep its parts in both.
fn singular_folder(name: &str, plugin: &PluginFolder, catalog: &Catalog) -> Option<Finding> {
    let (folder, meant) = (plugin.folder().join(name), format!("{name}s"));
    let tree = &catalog.inventory.tree;
    let files = tree.folder(&folder)?.files();
    let has_both = catalog.has_entry(plugin.folder(), &meant);
    if (has_both && catalog.uses(Host::Opencode)) || is_named_in_manifest(&meant, plugin) {
        return None;
    }
    let pages: Vec<PathBuf> = if name == "skill" {
        let skills = catalog
            .skills_below(&folder)
            .filter(|skill| paths::parent(&skill.folder) == folder);
        skills.map(|skill| skill.folder.join(SKILL_FILE)).collect()
    } else {
        let is_page = |path: &Path| {
            path.extension().is_some_and(|ending| ending == "md")
                && !path.ends_with(SKILL_FILE)
                && !path.ends_with(README_FILE)
        };
        files.filter(|path| is_page(path)).collect()
    };
    let has_twin = |path: &Path| {
        catalog
            .existing(
                &plugin.folder().join(&meant),
                &paths::relative(&folder, path),
            )
            .is_some()
    };
    if pages.iter().any(|path| has_twin(path)) {
        return None;
    }
    let first = pages
        .iter()
        .filter_map(|path| catalog.text_of(path))
        .find(|page| {
            as_if_quoted(&page.text).is_some_and(|keys| keys.get("description").is_some())
        })?;
    let finding = Finding::new(
        first.at(Span::empty(0)),
        format!("this file is in the plugin's `{name}`"),
        format!("move what is in the folder to `{meant}`"),
    );
    Some(finding.so(Host::Claude, NOT_FOUND))
}

fn singular_hooks_file(plugin: &PluginFolder, catalog: &Catalog) -> Option<Finding> {
    let folder = plugin.folder().join("hooks");
    if !catalog.has_entry(&folder, "hook.json")
        || catalog.has_entry(&folder, "hooks.json")
        || is_named_in_manifest("hooks", plugin)
    {
        return None;
    }
    let source = catalog.text_of(&folder.join("hook.json"))?;
    json::parse(&source.text).ok()?.get("hooks")?;
    let finding = Finding::new(
        source.at(Span::empty(0)),
        "the file is called `hook.json`",
        "rename it to `hooks.json`",
    );
    Some(finding.so(Host::Claude, NOT_FOUND))
}
