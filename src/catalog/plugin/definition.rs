//! One statement of what a plugin holds: its manifest, or its entry in a marketplace.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Manifest, written_paths};
use crate::{
    hosts::{Host, PluginFormat},
    source::paths,
    syntax::yaml::Node,
};

#[derive(Clone, Debug)]
pub struct Definition {
    pub file: Arc<Manifest>,
    /// Its position, if `file` is a marketplace.
    pub entry: Option<usize>,
    /// The plugin's root.
    pub folder: Arc<Path>,
}

impl Definition {
    pub fn format(&self) -> PluginFormat {
        self.file.format
    }

    pub fn node(&self) -> Option<&Node> {
        self.entry.map_or_else(
            || self.file.root(),
            |position| self.file.entries().get(position),
        )
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.node()?.value_of(key)
    }

    pub fn name(&self) -> Option<&str> {
        self.get("name")?.as_str().filter(|name| !name.is_empty())
    }

    /// Where the paths of `key` lead. The neutral form has fixed places only.
    pub fn paths(&self, key: &str) -> Vec<PathBuf> {
        let node = self
            .node()
            .filter(|_| self.format() != PluginFormat::AgentPlugins);
        let written = node.into_iter().flat_map(|node| written_paths(node, key));
        written
            .map(|(path, _)| paths::normalize(&self.folder.join(path)))
            .collect()
    }

    /// Whether its host would find the skill in `skill_folder`, if its `skills` were `listed`.
    pub fn loads(&self, listed: &[PathBuf], skill_folder: &Path) -> bool {
        let default = (!self.lists_every_skill()).then(|| self.folder.join("skills"));
        let mut homes = self.format().skill_homes(skill_folder);
        skill_folder == &*self.folder
            || homes.any(|home| listed.iter().chain(&default).any(|path| path == home))
    }

    /// Whether its `skills` take the place of the `skills` folder. Claude Code adds them to that folder's, except
    /// where the entries of a marketplace share its root among them.
    pub fn lists_every_skill(&self) -> bool {
        let is_shared_root = self.entry.is_some() && *self.folder == *self.file.base;
        (self.format() != PluginFormat::Of(Host::Claude) || is_shared_root)
            && !self.paths("skills").is_empty()
    }
}
