//! Which folders a marketplace offers as plugins.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::Manifest;
use crate::{
    source::{Files, Listing, paths},
    syntax::{markdown::has_scheme, yaml::Node},
};

#[derive(Debug)]
pub struct Marketplace {
    pub manifest: Arc<Manifest>,
    /// The positions of the entries, by the folder that is their source.
    by_folder: FxHashMap<OsString, Vec<usize>>,
}

impl Marketplace {
    /// Those whose root is `folder`.
    pub fn all_in(files: &Files, folder: &Path, listing: &Listing) -> Vec<Arc<Self>> {
        let index = |manifest: Manifest| {
            let mut by_folder: FxHashMap<OsString, Vec<usize>> = FxHashMap::default();
            for (position, entry) in manifest.entries().iter().enumerate() {
                if let Some((written, _)) = local_source(entry) {
                    let folder = paths::normalize(&manifest.start_of_source(written).join(written));
                    by_folder
                        .entry(folder.into_os_string())
                        .or_default()
                        .push(position);
                }
            }
            Arc::new(Self {
                manifest: Arc::new(manifest),
                by_folder,
            })
        };
        Manifest::of_marketplace(files, folder, listing)
            .into_iter()
            .map(index)
            .collect()
    }

    pub(super) fn entries_for(&self, folder: &Path) -> &[usize] {
        self.by_folder
            .get(folder.as_os_str())
            .map_or(&[], Vec::as_slice)
    }
}

impl Manifest {
    /// A marketplace's plugins.
    pub fn entries(&self) -> &[Node] {
        self.get("plugins").map_or(&[], Node::items)
    }

    /// A marketplace's `metadata.pluginRoot`.
    pub fn plugin_root(&self) -> Option<PathBuf> {
        Some(paths::normalize(&self.base.join(
            self.get("metadata")?.value_of("pluginRoot")?.as_str()?,
        )))
    }

    /// Whether the host looks for this source below `pluginRoot`. Claude Code does so only for a bare name.
    pub fn puts_below_plugin_root(&self, written: &str) -> bool {
        self.plugin_root().is_some() && (self.format.facts().is_below_plugin_root)(written)
    }

    /// The folder from which the host follows this source.
    pub fn start_of_source(&self, written: &str) -> PathBuf {
        self.plugin_root()
            .filter(|_| self.puts_below_plugin_root(written))
            .unwrap_or_else(|| self.base.clone())
    }
}

/// The path of an entry whose plugin is in the marketplace's own repository.
pub fn local_source(entry: &Node) -> Option<(&str, &Node)> {
    let source = entry.value_of("source")?;
    let is_local = source.value_of("source").and_then(Node::as_str) == Some("local");
    let path = if is_local {
        source.value_of("path")?
    } else {
        source
    };
    Some((
        path.as_str()
            .filter(|written| !has_scheme(written) && !written.starts_with("git@"))?,
        path,
    ))
}
