//! What a folder is inside of: a skill, a plugin, an installed package.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{FileKind, Owner};
use crate::{
    catalog::{
        README_FILE, SKILL_FILE, SkillId, is_put_aside,
        plugin::{Manifest, Marketplace, PluginFolder},
        scope::within_reach,
    },
    hosts::{MARKETPLACE_FILE, SUBPROJECT_FILES},
    source::{Files, Listing, boundary, paths},
    text::{lists, words},
};

/// Below a folder with one of these words in its name, a project's files may have gaps, or be broken on purpose.
const SAMPLES: &str = "boilerplate demo demos e2e example examples fixture fixtures sample samples scaffold skeleton \
    starter template templates test testdata tests";

/// Each is the nearest one at or above the folder.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub skill: Option<SkillId>,
    pub plugin: Option<Arc<PluginFolder>>,
    /// All of them, as any may offer a folder further down.
    marketplaces: Arc<[Arc<Marketplace>]>,
    /// A folder that a package manager fills, and empties again without warning.
    pub(super) package: Option<Arc<Path>>,
    /// The files of this very folder that lie beside their host's folder, as at a project's root.
    root_files: Vec<PathBuf>,
}

impl Placement {
    /// Looks at `folder` and those above it, for a folder that no walk has reached.
    pub fn of(files: &Files, folder: &Path) -> Self {
        let outermost_first = within_reach(folder).collect::<Vec<_>>().into_iter().rev();
        outermost_first.fold(Self::default(), |outer, folder| {
            let listing = files.list(folder).unwrap_or_default();
            let is_skill = listing.get_any_case(SKILL_FILE).is_some();
            outer.entering(
                files,
                folder,
                &listing,
                is_skill.then(|| SkillId::of(folder)),
            )
        })
    }

    /// The placement of `folder`, a child of the one that has this placement.
    pub(super) fn entering(
        &self,
        files: &Files,
        folder: &Path,
        listing: &Listing,
        skill: Option<SkillId>,
    ) -> Self {
        let is_package = boundary::is_package(folder, |name| listing.get(name).is_some());
        let marketplaces = match Marketplace::all_in(files, folder, listing) {
            own if own.is_empty() => Arc::clone(&self.marketplaces),
            own => own
                .into_iter()
                .chain(self.marketplaces.iter().cloned())
                .collect(),
        };
        let has = |name: &str| listing.get(name).is_some();
        let root_files = SUBPROJECT_FILES
            .iter()
            .filter(|(home, file)| has(home) && has(file));
        Self {
            root_files: root_files.map(|(_, file)| folder.join(file)).collect(),
            skill: skill.or_else(|| self.skill.clone()),
            plugin: PluginFolder::at(files, folder, listing, &marketplaces, self.plugin.as_ref())
                .or_else(|| self.plugin.clone()),
            marketplaces,
            package: is_package
                .then(|| folder.into())
                .or_else(|| self.package.clone()),
        }
    }

    /// The marketplace whose file is at `path`, in a folder that has this placement.
    pub fn marketplace(&self, path: &Path) -> Option<&Manifest> {
        self.marketplaces().find(|manifest| manifest.path == path)
    }

    /// Those whose root is this folder or one above it.
    pub fn marketplaces(&self) -> impl Iterator<Item = &Manifest> {
        self.marketplaces.iter().map(|it| &*it.manifest)
    }

    /// Whether the plugin or one of the marketplaces of this placement has `folder` as its root.
    pub fn is_root_of_plugin_or_marketplace(&self, folder: &Path) -> bool {
        let offering = self.marketplaces().map(|manifest| manifest.base.as_path());
        let plugin = self.plugin.as_deref().map(PluginFolder::folder);
        offering.chain(plugin).any(|root| root == folder)
    }

    /// Whether a host reads the file `name` in `folder` as that of a project of its own, within the one at `root`.
    pub fn is_of_subproject(&self, root: &Path, folder: &Path, name: &str) -> bool {
        let is_sample = || {
            let way = paths::relative(root, folder).to_lowercase();
            is_put_aside(folder, root) || words(&way).any(|word| lists(SAMPLES, word))
        };
        let is_it = |file: &PathBuf| file.ends_with(name) && paths::parent(file) == folder;
        self.root_files.iter().any(is_it) && folder != root && !is_sample()
    }

    /// The kind and owner of the file `name` in `folder`, which has this placement in the project at `root`.
    pub fn classify(&self, root: &Path, folder: &Path, name: &str) -> (FileKind, Owner) {
        let skill_folder = self.skill.as_ref().map(SkillId::folder);
        // A skill at the top of a plugin or a project holds that one's files too. A deeper skill owns all that it holds.
        let below = |top: &Path| {
            let is_in_deeper_skill =
                skill_folder.is_some_and(|skill| skill.as_os_str().len() > top.as_os_str().len());
            if is_in_deeper_skill {
                None
            } else {
                paths::below(top, folder)
            }
        };
        let of_plugin = self.plugin.as_ref().and_then(|plugin| {
            Some((
                FileKind::in_plugin(plugin, below(plugin.folder())?, name)?,
                Owner::Plugin(plugin.id.clone()),
            ))
        });
        let outer_owner = || {
            self.plugin
                .as_ref()
                .map_or(Owner::Catalog, |plugin| Owner::Plugin(plugin.id.clone()))
        };
        let is_plugins_root = || self.plugin.as_ref().is_some_and(|it| it.folder() == folder);
        if name == MARKETPLACE_FILE
            && below(root).is_some()
            && self.marketplace(&folder.join(name)).is_some()
        {
            return (FileKind::Marketplace, outer_owner());
        }
        let is_of_subproject = self.is_of_subproject(root, folder, name);
        let project = if is_of_subproject { folder } else { root };
        of_plugin
            .or_else(|| Some((FileKind::in_project(below(project)?, name)?, outer_owner())))
            .unwrap_or_else(|| match &self.skill {
                Some(skill) => {
                    let below = paths::below(skill.folder(), folder).unwrap_or(folder);
                    (FileKind::in_skill(below, name), Owner::Skill(skill.clone()))
                }
                // The READMEs that may hold an index are among the catalog's pages.
                None if name == README_FILE
                    && is_plugins_root()
                    && folder != root
                    && folder != root.join("skills") =>
                {
                    (FileKind::Readme, outer_owner())
                }
                None if below(root).is_some_and(|below| FileKind::is_stray(below, name)) => {
                    (FileKind::Stray, outer_owner())
                }
                None => (FileKind::Asset, outer_owner()),
            })
    }
}
