//! The model: a catalog, its skills, and what each of their three files says.
//!
//! The model is partial. A broken file or field is recorded with its cause,
//! and the rest is still there to check.

mod copies;
mod cost;
mod crash;
mod discover;
mod history;
mod host_view;
mod id;
mod ignored_copies;
pub mod index;
pub mod installed;
mod installers;
mod inventory;
mod layout;
mod limitations;
mod load;
mod lookup;
mod metadata;
pub mod name;
pub mod neutral_terms;
mod overlap;
mod packaging;
mod page;
mod parts;
mod place;
pub mod platforms;
pub mod plugin;
mod reach;
mod readme;
pub mod references;
mod reload;
mod scope;
pub mod skeleton;
mod skill;
mod statements;
mod strays;
mod subjects;
mod template;
mod triggers;
mod verdict;

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use rustc_hash::{FxHashMap, FxHashSet};

pub use crash::{Crash, contain};
pub use host_view::{HostView, SkillListing, SkillView};
pub use id::{PluginId, SkillId};
pub use installers::{Installer, Installers, Provenance};
pub use inventory::{CatalogFile, FileKind, Inventory, OpenFile, Owner, Placement};
pub use layout::{Layout, LayoutName};
pub use limitations::{Limitations, says_only_none, says_there_are_none};
pub use metadata::{CATALOG_KEYS, Field, Metadata, SUPPORTS};
pub use overlap::Overlap;
pub use page::{Page, Slot};
pub use parts::{FormOfHost, Part, PartKind};
pub use place::{Convention, Whereabouts};
pub use reach::reached_skills;
pub use readme::Readme;
pub use references::links::{LinkStatus, LocalLink};
pub use scope::Scope;
pub use skill::Skill;
pub use statements::stated;
pub use strays::is_put_aside;
pub use template::NAME_MARK;
pub use triggers::{Triggers, slash_commands};

use crate::{
    config::Config,
    hosts::Host,
    source::{Files, ReadError, paths},
    text::SearchIndex,
};

pub const SKILL_FILE: &str = "SKILL.md";
pub const README_FILE: &str = "README.md";
pub const PROMPT_SUFFIX: &str = ".prompt.md";

pub fn prompts_folder(root: &Path) -> PathBuf {
    root.join(".github").join("prompts")
}

pub fn prompt_path(root: &Path, name: &str) -> PathBuf {
    prompts_folder(root).join(format!("{name}{PROMPT_SUFFIX}"))
}

pub struct Catalog {
    /// The disk as it was loaded from. Beyond the skills' three files and `pages`, text is read only when it is checked.
    pub files: Files,
    pub inventory: Inventory,
    pub scope: Scope,
    pub config: Config,
    /// Every skill under the root, selected or not, sorted by path.
    pub skills: Vec<Skill>,
    /// The selected pages that are no skill's own: the root README, `skills/README.md` and other prompt files.
    pub pages: Vec<Slot>,
    /// Folders that cannot be listed, and install records that cannot be read.
    pub unreadable_folders: Vec<(PathBuf, ReadError)>,
    pub crashes: Vec<Crash>,
    /// Looked for only where no profile is chosen.
    pub convention: Option<Convention>,
    /// Whether the project is an application or a marketplace that has a few skills outside hosts' reach.
    merely_carries_strays: bool,
    lookups: Lookups,
}

/// What is derived from all skills at once. Each is built when first asked for.
#[derive(Debug, Default)]
struct Lookups {
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
    by_shortcut: OnceLock<FxHashMap<String, Vec<usize>>>,
    by_qualified_name: OnceLock<FxHashMap<packaging::QualifiedName, Vec<usize>>>,
    stock_folders: OnceLock<FxHashSet<String>>,
    callable: OnceLock<lookup::Callable>,
    has_copies: OnceLock<bool>,
    parts: OnceLock<Vec<Part>>,
    search: OnceLock<SearchIndex>,
    overlaps: OnceLock<Vec<Overlap>>,
    host_views: OnceLock<Vec<HostView>>,
    project: OnceLock<PathBuf>,
    lagging: OnceLock<history::Lagging>,
    of_tree: TreeLookups,
}

/// What follows from the files' names alone, and so outlasts any edit.
#[derive(Debug, Default)]
struct TreeLookups {
    loose_files: OnceLock<Vec<CatalogFile>>,
    packed_skills: OnceLock<Vec<PathBuf>>,
    lost_skills: OnceLock<FxHashSet<String>>,
    committed_files: OnceLock<FxHashSet<PathBuf>>,
    is_below_repository_top: OnceLock<bool>,
    installers: Installers,
}

impl Catalog {
    pub fn root(&self) -> &Path {
        &self.scope.root
    }

    /// The skills that the user's paths chose.
    pub fn selected(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.is_selected)
    }

    /// The selected skills with their positions, where a skill that is installed for several hosts counts once.
    pub fn distinct(&self) -> impl Iterator<Item = (usize, &Skill)> {
        let mut names: FxHashSet<&str> = self
            .selected()
            .filter(|skill| !skill.is_repeat)
            .map(|skill| skill.name.as_str())
            .collect();
        let all = self.skills.iter().enumerate();
        all.filter(move |&(_, skill)| {
            skill.is_selected && (!skill.is_repeat || names.insert(&skill.name))
        })
    }

    /// The installer, other than skillkit, that owns the file or folder at `path`. Nothing may be written there.
    pub fn foreign_installer(&self, path: &Path) -> Option<Provenance> {
        // The skills are loaded, so the marks of `gh skill` need no second reading.
        let has_copies = || self.skills.iter().any(Skill::is_copy);
        let of_skill = || {
            self.lookups
                .has_copies
                .get_or_init(has_copies)
                .then_some(())?;
            path.ancestors()
                .find_map(|above| self.skill_in(above)?.provenance.clone())
        };
        let listed = self
            .lookups
            .of_tree
            .installers
            .by_lock_file(&self.files, path);
        listed.or_else(of_skill).filter(Provenance::is_foreign)
    }

    /// The skills that are written here, without the copies that any installer made.
    pub fn own_skills(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.is_own())
    }

    /// The hosts that must load `skill`. A copy is for the one that it was installed for.
    pub fn hosts_of<'a>(&'a self, skill: &'a Skill) -> &'a [Host] {
        &skill.hosts
    }

    pub fn skill_in(&self, folder: &Path) -> Option<&Skill> {
        let found = self
            .skills
            .binary_search_by(|skill| skill.folder.as_os_str().cmp(folder.as_os_str()));
        found.ok().map(|index| &self.skills[index])
    }

    /// Whether only its prompt file is left of `skill`. `git rm` leaves a folder that has ignored files, such as `__pycache__`.
    pub fn is_deleted(&self, skill: &Skill) -> bool {
        let tree = &self.inventory.tree;
        matches!(skill.definition, Slot::Missing(_))
            && (tree.folder(&skill.folder).is_some() || self.files.kind(&skill.folder).is_none())
            && tree
                .within(&skill.folder)
                .all(|position| tree.folders[position].files().next().is_none())
    }

    /// The files that `skill` ships beside its own three.
    pub fn bundled_files<'a>(&'a self, skill: &'a Skill) -> impl Iterator<Item = CatalogFile> + 'a {
        self.inventory.bundled_with(&skill.id)
    }

    /// The selected files that are neither a skill's nor among `pages`.
    pub fn loose_files(&self) -> impl Iterator<Item = CatalogFile> {
        let find = || {
            let prompts = prompts_folder(self.root());
            let is_page = |file: &CatalogFile| {
                file.kind == FileKind::Prompt && file.path.parent() == Some(&prompts)
            };
            self.inventory
                .outside_skills()
                .filter(|file| !is_page(file) && self.scope.covers(&file.path))
                .filter(|file| !self.files.is_left_out(&file.path))
                .collect()
        };
        self.lookups
            .of_tree
            .loose_files
            .get_or_init(find)
            .iter()
            .cloned()
    }

    /// The selected files outside the skills that a host loads, which are worth checking without any skill.
    pub fn other_files(&self) -> impl Iterator<Item = PathBuf> {
        let pages = self.pages.iter().map(|slot| slot.path().to_owned());
        let prompts = pages.filter(|path| paths::name(path).ends_with(PROMPT_SUFFIX));
        self.loose_files().map(|file| file.path).chain(prompts)
    }

    /// The catalog's own skills whose frontmatter gives this `name`. One whose frontmatter cannot be read goes by its
    /// folder's.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Skill> {
        fn name_of(skill: &Skill) -> Option<&str> {
            match (&skill.metadata, &skill.definition) {
                (Some(metadata), _) => Some(&metadata.name.get()?.value),
                (None, Slot::Missing(_)) => None,
                (None, _) => Some(&skill.name),
            }
        }
        self.look_up(&self.lookups.by_name, name_of, name)
    }

    pub fn with_shortcut(&self, shortcut: &str) -> impl Iterator<Item = &Skill> {
        self.look_up(
            &self.lookups.by_shortcut,
            |skill| Some(&skill.metadata.as_ref()?.shortcut.get()?.value),
            shortcut,
        )
    }

    /// Names and descriptions, as a host shows them to its model. A document's number is its skill's position.
    pub fn search_index(&self) -> &SearchIndex {
        self.lookups.search.get_or_init(|| {
            SearchIndex::new(
                self.skills
                    .iter()
                    .map(|skill| skill.terms().clone())
                    .collect(),
            )
        })
    }

    fn look_up<'a>(
        &'a self,
        table: &'a OnceLock<FxHashMap<String, Vec<usize>>>,
        key_of: fn(&Skill) -> Option<&str>,
        value: &str,
    ) -> impl Iterator<Item = &'a Skill> + use<'a> {
        let table = table.get_or_init(|| {
            let mut table: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (index, skill) in self
                .skills
                .iter()
                .enumerate()
                .filter(|(_, skill)| skill.is_own())
            {
                if let Some(key) = key_of(skill) {
                    table.entry(key.to_owned()).or_default().push(index);
                }
            }
            table
        });
        table
            .get(value)
            .into_iter()
            .flatten()
            .map(|&index| &self.skills[index])
    }
}
