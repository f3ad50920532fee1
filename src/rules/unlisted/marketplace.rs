//! The plugins that lie beside those of a marketplace, and that it does not offer.

use std::{collections::BTreeSet, path::Path};

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, Skill, Whereabouts, is_put_aside,
        plugin::{Definition, PluginFolder},
    },
    hosts::Consequence,
    rules::Finding,
    schema::shown,
    source::paths,
    text::names_a_sample,
};

pub fn check(path: &Path, catalog: &Catalog) -> Option<Vec<Finding>> {
    let marketplace = catalog.marketplace(path)?;
    let (source, list) = (
        &marketplace.json.as_ref()?.source,
        marketplace.root()?.get("plugins")?,
    );
    let is_offered_here = |plugin: &&PluginFolder| {
        plugin
            .definitions
            .iter()
            .any(|known| known.file.path == path)
    };
    let (offered, others): (Vec<_>, Vec<_>) = catalog
        .inventory
        .plugin_folders()
        .partition(is_offered_here);
    let homes: FxHashSet<&Path> = offered
        .iter()
        .map(|plugin| paths::parent(plugin.folder()))
        .collect();
    // Plugins may be sorted into folders by topic.
    let is_beside_offered = |folder: &Path| {
        let (home, usual) = (paths::parent(folder), marketplace.base.join("plugins"));
        let is_topic =
            |home: &Path| paths::parent(home) == usual && catalog.plugin_in(home).is_none();
        homes.contains(home)
            || (is_topic(home) && !is_kept_back(home) && homes.iter().any(|other| is_topic(other)))
    };
    // An entry of the same name may fetch the plugin from elsewhere, or has a wrong source and a finding of its own.
    let names: FxHashSet<&str> = marketplace
        .entries()
        .iter()
        .filter_map(|entry| entry.value_of("name")?.as_str())
        .collect();

    let with_manifest = others.iter().filter_map(|plugin| {
        let in_form = || {
            plugin
                .definitions
                .iter()
                .filter(|known| known.format() == marketplace.format)
        };
        let manifest = in_form()
            .next()
            .filter(|_| in_form().all(|known: &Definition| known.entry.is_none()))?;
        Some((plugin.folder(), manifest.name()))
    });
    let without = like_those_without_manifest(&offered, &marketplace.base, catalog);

    let mut findings = Vec::new();
    for (folder, name) in with_manifest.chain(without.into_iter().map(|folder| (folder, None))) {
        let folder_name = paths::name(folder);
        let is_named = names.contains(name.unwrap_or(&folder_name));
        if is_beside_offered(folder)
            && folder.starts_with(&marketplace.base)
            && !is_kept_back(folder)
            && !is_named
        {
            let way = format!("./{}", paths::relative(&marketplace.base, folder));
            let message = format!("`plugins` has no entry for `{}`", shown(&way));
            let finding = Finding::new(
                source.at(list.key.span),
                message,
                "add one, or move the plugin away from those on offer",
            );
            findings.push(finding.about(way).so(
                marketplace.format.host(),
                Consequence::Warns("cannot install it"),
            ));
        }
    }
    // A marketplace that offers the smaller part is a selection.
    (findings.len() <= offered.len()).then_some(findings)
}

/// A plugin needs no manifest. These folders are no plugin's, and hold skills as such a one beside them does.
fn like_those_without_manifest<'a>(
    offered: &[&PluginFolder],
    root: &Path,
    catalog: &'a Catalog,
) -> BTreeSet<&'a Path> {
    let bare = offered
        .iter()
        // At the root, a folder of tests or of built files may hold skills too.
        .filter(|plugin| {
            plugin.manifests().next().is_none() && paths::parent(plugin.folder()) != root
        });
    // For each folder of such plugins, whether they are skills themselves.
    let homes: FxHashSet<(&Path, bool)> = bare
        .map(|plugin| {
            (
                paths::parent(plugin.folder()),
                catalog.skill_in(plugin.folder()).is_some(),
            )
        })
        .collect();
    let as_plugin = |skill: &'a Skill| {
        let above = paths::parent(&skill.folder);
        let holder = paths::parent(above);
        if homes.contains(&(above, true)) {
            Some(skill.folder.as_path())
        } else {
            (above.ends_with("skills") && homes.contains(&(paths::parent(holder), false)))
                .then_some(holder)
        }
    };
    let loose = catalog.own_skills().filter(|skill| {
        skill.whereabouts == Whereabouts::Stray
            && !is_put_aside(&skill.folder, root)
            && catalog.named(&skill.name).nth(1).is_none()
    });
    loose.filter_map(as_plugin).collect()
}

fn is_kept_back(folder: &Path) -> bool {
    let name = paths::name(folder);
    // `email-templates` is about templates, where `plugin-template` is one.
    let is_about_them = name.ends_with("-templates");
    name.starts_with(['.', '_'])
        || (!is_about_them
            && (names_a_sample(&name)
                || ["template", "example"]
                    .iter()
                    .any(|word| name.contains(word))))
}
