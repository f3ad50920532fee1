//! A `plugin.json` or a `marketplace.json`, parsed.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::DataFile;
use crate::{
    hosts::{MANIFEST_FILE, MANIFEST_HOMES, MARKETPLACE_FILE, MARKETPLACE_HOMES, PluginFormat},
    source::{Files, Listing, paths},
    syntax::yaml::Node,
};

#[derive(Debug)]
pub struct Manifest {
    pub path: PathBuf,
    pub format: PluginFormat,
    /// The root of the plugin or the marketplace, where its paths start.
    pub base: PathBuf,
    /// `None` if the file cannot be read.
    pub json: Option<DataFile>,
}

impl Manifest {
    /// The manifests that make `folder` a plugin. One `is_offered` if a marketplace names it as a source.
    pub(super) fn of_plugin(
        files: &Files,
        folder: &Path,
        listing: &Listing,
        is_offered: bool,
    ) -> Vec<Arc<Self>> {
        // Other programs have a `plugin.json` too, and a `hooks` or `commands` folder beside it.
        let has_parts = || {
            ["skills", "agents", "hooks.json", ".mcp.json"]
                .iter()
                .any(|part| listing.get(part).is_some())
                || files.entry(&folder.join("hooks/hooks.json")).is_some()
        };
        let ours = |mut manifest: Self| {
            if manifest.is_at_root() {
                if !is_offered && is_named_as_a_hosts(folder) {
                    return None;
                }
                if manifest.mentions("agent-plugins.org/schemas/") {
                    manifest.format = PluginFormat::AgentPlugins;
                } else if !is_offered && (!has_parts() || manifest.is_for_an_application()) {
                    return None;
                }
            }
            Some(Arc::new(manifest))
        };
        Self::read_all(files, folder, listing, &MANIFEST_HOMES, MANIFEST_FILE)
            .filter_map(ours)
            .collect()
    }

    /// The marketplaces whose root is `folder`.
    pub(super) fn of_marketplace(files: &Files, folder: &Path, listing: &Listing) -> Vec<Self> {
        let is_ours = |found: &Self| {
            !found.is_at_root()
                || (!is_named_as_a_hosts(folder)
                    && found.mentions("\"plugins\"")
                    && found.mentions("\"owner\""))
        };
        Self::read_all(files, folder, listing, &MARKETPLACE_HOMES, MARKETPLACE_FILE)
            .filter(is_ours)
            .collect()
    }

    fn read_all(
        files: &Files,
        folder: &Path,
        listing: &Listing,
        homes: &'static [(&str, PluginFormat)],
        name: &'static str,
    ) -> impl Iterator<Item = Self> {
        homes.iter().filter_map(move |&(home, format)| {
            listing.get(
                home.split('/')
                    .next()
                    .filter(|first| !first.is_empty())
                    .unwrap_or(name),
            )?;
            if home.is_empty() && holds_manifests(folder) {
                return None;
            }
            let path = paths::normalize(&folder.join(home).join(name));
            files.entry(&path)?;
            Some(Self {
                json: files
                    .read(&path)
                    .ok()
                    .map(|source| DataFile::parse(source, format.manifest().syntax)),
                path,
                format,
                base: folder.to_owned(),
            })
        })
    }

    pub fn root(&self) -> Option<&Node> {
        self.json.as_ref()?.root.as_ref().ok()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root()?.value_of(key)
    }

    fn is_at_root(&self) -> bool {
        paths::parent(&self.path) == self.base
    }

    /// Applications with plugins of their own ask for an `id` and the `engines` that it runs on, and no host does.
    fn is_for_an_application(&self) -> bool {
        let names_skills = self
            .root()
            .is_some_and(|root| !written_paths(root, "skills").is_empty());
        self.get("id").is_some() && self.get("engines").is_some() && !names_skills
    }

    fn mentions(&self, text: &str) -> bool {
        self.json
            .as_ref()
            .is_some_and(|json| json.source.text.contains(text))
    }
}

/// Whether `folder` holds the manifests of the folder above, and so is no root itself.
fn holds_manifests(folder: &Path) -> bool {
    let mut homes = MANIFEST_HOMES.iter().chain(MARKETPLACE_HOMES.iter());
    homes.any(|(home, _)| !home.is_empty() && folder.ends_with(home))
}

/// Hosts that we do not know keep their manifests in a `.NAME-plugin` too, each in its own form.
fn is_named_as_a_hosts(folder: &Path) -> bool {
    let name = paths::name(folder);
    name.starts_with('.') && name.ends_with("-plugin")
}

/// The strings by which a manifest or a marketplace's entry gives the paths of one kind of part, such as `skills`.
pub fn written_paths<'a>(definition: &'a Node, key: &str) -> Vec<(&'a str, &'a Node)> {
    let Some(value) = definition.value_of(key) else {
        return Vec::new();
    };
    let mut nodes: Vec<&Node> = std::iter::once(value).chain(value.items()).collect();
    match key {
        "skills" | "agents" => {
            nodes.extend(value.value_of("paths").into_iter().flat_map(Node::items))
        }
        "commands" => nodes.extend(
            value
                .pairs()
                .iter()
                .filter_map(|command| command.value.value_of("source")),
        ),
        _ => {}
    }
    nodes
        .into_iter()
        .filter_map(|node| Some((node.as_str()?, node)))
        .collect()
}
