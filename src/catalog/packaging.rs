//! What the catalog knows of its plugins, and the lookups on disk that their rules need.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Catalog, FileKind, Skill,
    plugin::{Manifest, Plugin, PluginFolder},
};
use crate::{hosts::Host, source::PathKind};

/// Skills that are installed together.
#[derive(Clone, Copy, PartialEq)]
pub enum Namespace<'a> {
    Plugin(&'a Plugin),
    /// The catalog's root, or a folder of a monorepo that has hosts' folders of its own.
    Project(&'a Path),
}

/// A skill's `name` with its [`Namespace`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct QualifiedName {
    folder: PathBuf,
    plugin: Option<String>,
    name: String,
}

impl Catalog {
    /// The plugin that `skill` ships in.
    pub fn plugin_of(&self, skill: &Skill) -> Option<&Plugin> {
        self.plugin_around(&skill.folder)?.shipping(&skill.folder)
    }

    /// What the name of `skill` must be unique in.
    pub fn namespace_of<'a>(&'a self, skill: &'a Skill) -> Namespace<'a> {
        let in_project = || {
            let homes = Host::ALL
                .into_iter()
                .filter_map(|host| self.skills_folder_of(skill, host));
            let projects = homes.map(super::place::project_of);
            projects
                .filter(|project| project.starts_with(self.root()))
                .max()
        };
        self.plugin_of(skill).map_or_else(
            || Namespace::Project(in_project().unwrap_or(self.root())),
            Namespace::Plugin,
        )
    }

    /// Whether a folder's `name` says nothing of its skill, since several skills of other names lie in such folders.
    pub fn is_stock_folder(&self, name: &str) -> bool {
        const MIN_NAMES: usize = 3;
        let stock_folders = self.lookups.stock_folders.get_or_init(|| {
            let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
            for skill in self.own_skills() {
                let own = skill.metadata.as_ref().and_then(|keys| keys.name.text());
                if let Some(own) = own.filter(|own| *own != skill.name) {
                    names.entry(&skill.name).or_default().insert(own);
                }
            }
            names.retain(|_, names| names.len() >= MIN_NAMES);
            names.into_keys().map(str::to_owned).collect()
        });
        stock_folders.contains(name)
    }

    /// The catalog's own skills that have the `name` and the namespace of `skill`. None, if no other has that name.
    pub fn namesakes(&self, skill: &Skill) -> impl Iterator<Item = &Skill> {
        let table = self.lookups.by_qualified_name.get_or_init(|| {
            let mut table: FxHashMap<QualifiedName, Vec<usize>> = FxHashMap::default();
            for (index, own) in self
                .skills
                .iter()
                .enumerate()
                .filter(|(_, own)| own.is_own())
            {
                if let Some(name) = self.repeated_name(own) {
                    table.entry(name).or_default().push(index);
                }
            }
            table
        });
        let found = self.repeated_name(skill).and_then(|name| table.get(&name));
        found
            .into_iter()
            .flatten()
            .map(|&index| &self.skills[index])
    }

    /// Most names are used once, and that spares looking for their namespace.
    fn repeated_name(&self, skill: &Skill) -> Option<QualifiedName> {
        let name = skill.metadata.as_ref()?.name.text()?;
        self.named(name).find(|other| other.id != skill.id)?;
        let (folder, plugin) = match self.namespace_of(skill) {
            Namespace::Plugin(plugin) => (plugin.folder(), Some(plugin.name.clone())),
            Namespace::Project(folder) => (folder, None),
        };
        Some(QualifiedName {
            folder: folder.to_owned(),
            plugin,
            name: name.to_owned(),
        })
    }

    /// The nearest plugin's root at or above `path`.
    pub fn plugin_around(&self, path: &Path) -> Option<&PluginFolder> {
        self.inventory.placement(path)?.plugin.as_deref()
    }

    /// The plugin whose root is `folder`.
    pub fn plugin_in(&self, folder: &Path) -> Option<&PluginFolder> {
        self.plugin_around(folder)
            .filter(|plugin| plugin.folder() == folder)
    }

    /// The marketplace whose file is at `path`.
    pub fn marketplace(&self, path: &Path) -> Option<&Manifest> {
        self.inventory.placement(path)?.marketplace(path)
    }

    /// The skills in the folders below `folder`.
    pub fn skills_below(&self, folder: &Path) -> impl Iterator<Item = &Skill> + use<'_> {
        let prefix = folder.join("").into_os_string();
        let first = self
            .skills
            .partition_point(|skill| skill.folder.as_os_str() < prefix.as_os_str());
        let is_below = move |skill: &&Skill| {
            skill
                .folder
                .as_os_str()
                .as_encoded_bytes()
                .starts_with(prefix.as_encoded_bytes())
        };
        self.skills[first..].iter().take_while(is_below)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.kind(path) == Some(PathKind::Folder)
    }

    /// The files of `kind` in `folder` and below it.
    pub fn files_below(&self, folder: &Path, kind: FileKind) -> Vec<PathBuf> {
        self.inventory
            .within(folder)
            .filter(|file| file.kind == kind)
            .map(|file| file.path)
            .collect()
    }
}
