//! A folder that a manifest or a marketplace makes a plugin's root.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::{Definition, Manifest, Marketplace};
use crate::{
    catalog::PluginId,
    hosts::PluginFormat,
    source::{Files, Listing, paths},
};

#[derive(Debug)]
pub struct PluginFolder {
    pub id: PluginId,
    /// Its manifests, then its entries in marketplaces.
    pub definitions: Vec<Definition>,
    /// One, unless a marketplace divides the folder's skills among several.
    pub plugins: Vec<Plugin>,
    /// The files and folders that hold its parts of each kind.
    pub agent_homes: FxHashSet<PathBuf>,
    pub command_homes: FxHashSet<PathBuf>,
    pub hook_files: FxHashSet<PathBuf>,
    pub server_files: FxHashSet<PathBuf>,
    /// The plugin that this one lies in.
    outer: Option<Arc<Self>>,
}

/// What a user installs, and the namespace of its skills.
#[derive(Debug)]
pub struct Plugin {
    id: PluginId,
    pub name: String,
    /// Its skills are at or below these.
    skill_homes: FxHashSet<OsString>,
}

impl PluginFolder {
    /// The plugin at `folder`, if it has a manifest or one of `marketplaces` offers it.
    pub fn at(
        files: &Files,
        folder: &Path,
        listing: &Listing,
        marketplaces: &[Arc<Marketplace>],
        outer: Option<&Arc<Self>>,
    ) -> Option<Arc<Self>> {
        let offers = marketplaces.iter().flat_map(|marketplace| {
            marketplace
                .entries_for(folder)
                .iter()
                .map(|&position| (Arc::clone(&marketplace.manifest), Some(position)))
        });
        let offers: Vec<_> = offers.collect();
        let manifests = Manifest::of_plugin(files, folder, listing, !offers.is_empty());
        let all = manifests
            .into_iter()
            .map(|manifest| (manifest, None))
            .chain(offers);
        let definitions: Vec<_> = all
            .map(|(file, entry)| Definition {
                file,
                entry,
                folder: folder.into(),
            })
            .collect();
        (!definitions.is_empty()).then(|| {
            let id = PluginId::of(folder);
            // A list that names the root itself would make every page of the plugin a part.
            let listed = |key| {
                definitions
                    .iter()
                    .flat_map(move |known| known.paths(key))
                    .filter(|path| path != folder)
            };
            Arc::new(Self {
                plugins: Plugin::all(&id, &definitions),
                agent_homes: listed("agents").chain([folder.join("agents")]).collect(),
                command_homes: listed("commands")
                    .chain([folder.join("commands")])
                    .collect(),
                hook_files: listed("hooks").collect(),
                server_files: listed("mcpServers").collect(),
                id,
                definitions,
                outer: outer.cloned(),
            })
        })
    }

    pub fn folder(&self) -> &Path {
        self.id.folder()
    }

    pub fn manifests(&self) -> impl Iterator<Item = &Definition> {
        self.definitions
            .iter()
            .filter(|definition| definition.entry.is_none())
    }

    /// The manifest that the host of `format` reads.
    pub fn manifest_for(&self, format: PluginFormat) -> Option<&Definition> {
        format.facts().manifests.iter().find_map(|&wanted| {
            self.manifests()
                .find(|manifest| manifest.format() == wanted)
        })
    }

    /// Whether a marketplace lists it.
    pub fn is_on_offer(&self) -> bool {
        self.definitions
            .iter()
            .any(|definition| definition.entry.is_some())
    }

    /// Whether a manifest or a marketplace in this form shows that the plugin is meant for its host.
    pub fn is_for(&self, format: PluginFormat) -> bool {
        self.definitions
            .iter()
            .any(|definition| definition.format() == format)
    }

    /// The plugin that ships the skill in `skill_folder`, which is at or below this one.
    pub fn shipping(&self, skill_folder: &Path) -> Option<&Plugin> {
        let own = || {
            self.plugins
                .iter()
                .find(|plugin| plugin.ships(skill_folder))
        };
        let outer = || self.outer.as_ref()?.shipping(skill_folder);
        // A skill that was once published alone may still hold its manifest.
        if skill_folder == self.folder() {
            outer().or_else(own)
        } else {
            own().or_else(outer)
        }
    }
}

impl Plugin {
    fn all(id: &PluginId, definitions: &[Definition]) -> Vec<Self> {
        let is_share =
            |definition: &&Definition| definition.entry.is_some() && definition.lists_every_skill();
        let (shares, whole): (Vec<&Definition>, Vec<&Definition>) =
            definitions.iter().partition(is_share);
        let new = |definitions: &[&Definition], defaults: &[PathBuf]| {
            let name = definitions.iter().find_map(|definition| definition.name());
            let listed = definitions
                .iter()
                .flat_map(|definition| definition.paths("skills"));
            Self {
                id: id.clone(),
                name: name.map_or_else(|| paths::name(id.folder()).into_owned(), str::to_owned),
                skill_homes: listed
                    .chain(defaults.iter().cloned())
                    .map(|home| paths::normalize(&home).into())
                    .collect(),
            }
        };
        let rest = (!whole.is_empty()).then(|| new(&whole, &[id.folder().join("skills")]));
        shares
            .into_iter()
            .map(|share| new(&[share], &[]))
            .chain(rest)
            .collect()
    }

    pub fn folder(&self) -> &Path {
        self.id.folder()
    }

    /// Whether a host looks for its skills in `folder`.
    pub fn has_skill_home(&self, folder: &Path) -> bool {
        self.skill_homes.contains(paths::native(folder).as_os_str())
    }

    fn ships(&self, skill_folder: &Path) -> bool {
        skill_folder == self.folder()
            || skill_folder
                .ancestors()
                .any(|above| self.has_skill_home(above))
    }
}

impl PartialEq for Plugin {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
