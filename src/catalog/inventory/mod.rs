//! Every file of a catalog, with its kind and its owner.
//!
//! It keeps the walk's listings and one placement a folder, and names files only when they are asked for.

mod kind;
mod opened;
mod placement;

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

pub use kind::FileKind;
pub use opened::OpenFile;
pub use placement::Placement;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    PluginId, Scope, SkillId,
    plugin::{Plugin, PluginFolder},
};
use crate::source::{Files, PathKind, Tree, paths};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    Skill(SkillId),
    Plugin(PluginId),
    Catalog,
}

#[derive(Clone, Debug)]
pub struct CatalogFile {
    pub path: PathBuf,
    pub kind: FileKind,
    pub owner: Owner,
}

pub struct Inventory {
    pub tree: Tree,
    root: PathBuf,
    /// One for each of the tree's folders.
    placements: Vec<Placement>,
}

impl Inventory {
    /// Sorts the files of `tree` among the `skills` that were found in it.
    pub fn new(files: &Files, scope: &Scope, tree: Tree, skills: &[SkillId]) -> Self {
        let skills: FxHashMap<&OsStr, &SkillId> = skills
            .iter()
            .map(|skill| (skill.folder().as_os_str(), skill))
            .collect();
        let mut positions: FxHashMap<&OsStr, usize> = FxHashMap::default();
        let mut placements: Vec<Placement> = Vec::with_capacity(tree.folders.len());
        for folder in &tree.folders {
            let (path, parent) = (&folder.path, paths::parent(&folder.path));
            let skill = skills.get(path.as_os_str()).map(|&skill| skill.clone());
            let mut placement = match positions.get(parent.as_os_str()) {
                Some(&outer) => placements[outer].entering(files, path, &folder.listing, skill),
                None => {
                    let mut above = Placement::of(files, path);
                    above.skill = skill.or(above
                        .skill
                        .filter(|id| skills.contains_key(id.folder().as_os_str())));
                    above
                }
            };
            placement.package.take_if(|package| {
                scope
                    .named
                    .iter()
                    .any(|named| named.starts_with(&**package))
            });
            positions.insert(path.as_os_str(), placements.len());
            placements.push(placement);
        }
        Self {
            tree,
            root: scope.root.clone(),
            placements,
        }
    }

    /// What `path` is inside of, if the walk reached it or a folder above it.
    pub fn placement(&self, path: &Path) -> Option<&Placement> {
        path.ancestors()
            .find_map(|folder| self.tree.position(folder))
            .map(|position| &self.placements[position])
    }

    /// Whether `path` is in an installed package's folder that no path named. Nothing may be written there.
    pub fn is_in_package(&self, path: &Path) -> bool {
        self.placement(path)
            .is_some_and(|placement| placement.package.is_some())
    }

    /// The file at `path`, whether or not it is there.
    pub fn file(&self, path: &Path) -> Option<CatalogFile> {
        let (kind, owner) =
            self.placement(path)?
                .classify(&self.root, paths::parent(path), &paths::name(path));
        Some(CatalogFile {
            path: path.to_owned(),
            kind,
            owner,
        })
    }

    /// The files that `skill` ships beside SKILL.md and its README. Those of a nested skill are not its own.
    pub fn bundled_with<'a>(
        &'a self,
        skill: &'a SkillId,
    ) -> impl Iterator<Item = CatalogFile> + 'a {
        let package = self
            .tree
            .position(skill.folder())
            .and_then(|own| self.placements[own].package.as_ref());
        let own = self.tree.within(skill.folder()).filter(move |&position| {
            let placement = &self.placements[position];
            placement.skill.as_ref() == Some(skill) && placement.package.as_ref() == package
        });
        let is_bundled = |kind, owner: &Owner| {
            matches!(owner, Owner::Skill(_)) && !matches!(kind, FileKind::Skill | FileKind::Readme)
        };
        own.flat_map(move |position| self.files_in(position, is_bundled))
    }

    /// The files that hosts read and that no skill's folder owns: agents, commands, prompts, manifests and the like.
    pub fn outside_skills(&self) -> impl Iterator<Item = CatalogFile> {
        let may_have_some = |&position: &usize| {
            let Placement {
                skill,
                plugin,
                package,
                ..
            } = &self.placements[position];
            let is_at_a_top = |skill: &SkillId| {
                skill.folder().as_os_str() == self.root.as_os_str()
                    || plugin
                        .as_ref()
                        .is_some_and(|plugin| plugin.folder().starts_with(skill.folder()))
            };
            package.is_none() && skill.as_ref().is_none_or(is_at_a_top)
        };
        (0..self.placements.len())
            .filter(may_have_some)
            .flat_map(|position| {
                self.files_in(position, |kind, owner| {
                    kind != FileKind::Asset && !matches!(owner, Owner::Skill(_))
                })
            })
    }

    /// The files that no host reads and no skill owns, apart from those of installed packages.
    pub fn assets_outside_skills(&self) -> impl Iterator<Item = CatalogFile> {
        (0..self.placements.len())
            .filter(|&position| self.placements[position].package.is_none())
            .flat_map(|position| {
                self.files_in(position, |kind, owner| {
                    kind == FileKind::Asset && !matches!(owner, Owner::Skill(_))
                })
            })
    }

    /// Every file in `folder` and below it.
    pub fn within(&self, folder: &Path) -> impl Iterator<Item = CatalogFile> {
        self.tree
            .within(folder)
            .flat_map(|position| self.files_in(position, |_, _| true))
    }

    /// Every plugin's root that the walk entered, or started inside of.
    pub fn plugin_folders(&self) -> impl Iterator<Item = &PluginFolder> {
        let mut seen = FxHashSet::default();
        self.placements
            .iter()
            .filter_map(|placement| placement.plugin.as_deref())
            .filter(move |plugin| seen.insert(&plugin.id))
    }

    pub fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugin_folders().flat_map(|root| &root.plugins)
    }

    fn files_in(
        &self,
        position: usize,
        is_wanted: fn(FileKind, &Owner) -> bool,
    ) -> impl Iterator<Item = CatalogFile> {
        let (folder, placement) = (&self.tree.folders[position], &self.placements[position]);
        let entries = folder
            .listing
            .entries()
            .iter()
            .filter(|entry| entry.kind != PathKind::Folder && entry.name != ".git");
        entries.filter_map(move |entry| {
            let (kind, owner) =
                placement.classify(&self.root, &folder.path, &entry.name.to_string_lossy());
            (is_wanted(kind, &owner) && !folder.ignores(&entry.name)).then(|| CatalogFile {
                path: folder.path.join(&entry.name),
                kind,
                owner,
            })
        })
    }
}
