//! Builds a catalog: walks once, then reads and parses its files in parallel.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::{
    Catalog, Crash, Inventory, Lookups, PROMPT_SUFFIX, Scope, Skill, SkillId, Slot, contain,
    discover::{self, Found},
    index, installed,
    place::hosts_folder_around,
    prompt_path, prompts_folder,
};
use crate::{
    config::{Config, Flags},
    source::{Files, PathKind, Tree, Walker, parallel, paths, progress, sparse},
};

impl Catalog {
    /// The catalogs that `named` lead to. A path with nothing to check is an error, never a pass.
    pub fn load_all(files: &Files, named: &[PathBuf], flags: &Flags) -> Result<Vec<Self>> {
        Scope::of_all(files, named)?
            .into_iter()
            .map(|scope| Self::load(files, scope, flags)?.with_content())
            .collect()
    }

    /// The catalog of `scope`, which may hold no skills yet.
    pub fn load(files: &Files, scope: Scope, flags: &Flags) -> Result<Self> {
        let files = &sparse::with_left_out(files, &scope.root);
        let config = Config::load(files, &scope.root, flags)?;
        Ok(Self::build(files, scope, config, None))
    }

    /// The catalog of `scope` under settings that are already loaded.
    pub fn load_with(files: &Files, scope: Scope, config: Config) -> Self {
        Self::build(
            &sparse::with_left_out(files, &scope.root),
            scope,
            config,
            None,
        )
    }

    /// Like [`Self::load_with`], for `files` that differ little from this catalog's. The two share the pages that are the same.
    pub fn load_variant(&self, files: &Files, scope: Scope, config: Config) -> Self {
        Self::build(
            &sparse::with_left_out(files, &scope.root),
            scope,
            config,
            Some(self),
        )
    }

    fn build(files: &Files, scope: Scope, mut config: Config, earlier: Option<&Self>) -> Self {
        let tree = walk(files, &scope, &config);
        let mut found = discover::in_tree(files, &tree, &scope);
        let mut crashes = Vec::new();

        let mut pages = load_each(
            &other_prompts(files, &scope.root, &tree, &found),
            &mut crashes,
            |path| Slot::load(files, path),
        );
        let behind_prompts = pages
            .iter()
            .filter_map(|slot| discover::behind_prompt(slot.page()?));
        let gone = behind_prompts.chain(deleted_sources(files, &scope.root, &found, &mut crashes));
        found.extend(gone.filter(|skill| skill.folder.starts_with(&scope.root)));
        found.sort_by(|a, b| a.folder.as_os_str().cmp(b.folder.as_os_str()));
        found.dedup_by(|a, b| a.folder.as_os_str() == b.folder.as_os_str());
        let unreadable_records = installed::sort_out(files, &scope, &mut found);

        let selection = Selection::new(files, &scope, &tree, &found);
        let unreadable_folders = tree
            .unreadable
            .iter()
            .filter(|(folder, _)| scope.covers(folder))
            .cloned();
        let unreadable_folders = unreadable_folders.chain(unreadable_records).collect();
        let ids = || Vec::from_iter(found.iter().map(|skill| SkillId::of(&skill.folder)));
        let (inventory, mut skills) = parallel::join(
            found.len(),
            || Inventory::new(files, &scope, tree, &ids()),
            || {
                load_each(&found, &mut crashes, |skill| {
                    let is_selected = selection.includes(skill) && !files.is_left_out(&skill.file);
                    Skill::load(files, &config, skill, is_selected, earlier)
                })
            },
        );
        adopt_prompts(&scope.root, &mut skills, &mut pages);
        let categories = skills
            .iter()
            .filter_map(|skill| skill.metadata.as_ref()?.category.text());
        config.spell_categories_as(categories);

        let indexes = index::readmes(files, &scope.root).into_iter().flatten();
        let indexes = indexes.filter(|path| {
            !found
                .iter()
                .any(|skill| skill.folder.as_os_str() == paths::parent(path).as_os_str())
        });
        let indexes: Vec<PathBuf> = indexes.filter(|path| scope.covers(path)).collect();
        pages.extend(load_each(&indexes, &mut crashes, |path| {
            Slot::load(files, path)
        }));
        let is_excluded = |path: &Path| {
            config
                .exclude
                .matched_path_or_any_parents(path, false)
                .is_ignore()
        };
        pages.retain(|slot| {
            scope.covers(slot.path())
                && !files.is_left_out(slot.path())
                && (!is_excluded(slot.path())
                    || scope.named.iter().any(|named| named == slot.path()))
        });

        let mut catalog = Self {
            files: files.clone(),
            inventory,
            scope,
            config,
            skills,
            pages,
            unreadable_folders,
            crashes,
            convention: None,
            merely_carries_strays: false,
            lookups: Lookups::default(),
        };
        catalog.place_skills();
        let templates = catalog.templates();
        if !templates.is_empty() && catalog.config.leave_out(&templates) {
            return Self::build(files, catalog.scope, catalog.config, earlier);
        }
        catalog
    }

    /// This catalog, if it has a selected skill and each named path had a part in it.
    pub fn with_skills(self) -> Result<Self> {
        self.unless_empty(&[])
    }

    /// Like [`Self::with_skills`], where any other file that a host loads counts as well.
    pub fn with_content(self) -> Result<Self> {
        let is_settled = self.scope.named.len() == 1 && self.selected().next().is_some();
        let others = if is_settled {
            Vec::new()
        } else {
            let checks = &self.config.checks;
            let assets = self.inventory.assets_outside_skills().map(|file| file.path);
            let with_house_rule =
                assets.filter(|path| self.scope.covers(path) && checks.cover(path));
            self.other_files().chain(with_house_rule).collect()
        };
        self.unless_empty(&others)
    }

    fn unless_empty(self, other_files: &[PathBuf]) -> Result<Self> {
        let has_skills =
            self.selected().next().is_some() || !self.crashes.is_empty() || !other_files.is_empty();
        let is_used = |named: &PathBuf| {
            let real = paths::real(named);
            self.pages.iter().any(|slot| slot.path() == named)
                || other_files.iter().any(|file| file.starts_with(named))
                || self.selected().any(|skill| {
                    skill.prompt.path().starts_with(named)
                        || skill.folder.starts_with(named)
                        || named.starts_with(&skill.folder)
                })
                || self.selected().any(|skill| {
                    paths::real(&skill.folder) == real || named.join(&skill.name).is_symlink()
                })
        };
        match self
            .scope
            .named
            .iter()
            .find(|named| !has_skills || (self.scope.named.len() > 1 && !is_used(named)))
        {
            None => Ok(self),
            Some(empty) => match self.unreadable_folders.first() {
                Some((folder, error)) => {
                    bail!("`{}` {error}; {}", paths::display(folder), error.help())
                }
                None if let Some(archive) = self
                    .packed_skills()
                    .first()
                    .cloned()
                    .or_else(|| self.archive_in(empty)) =>
                {
                    bail!(
                        "no skills found in `{}`; if `{}` holds one, unpack it: it is a zip file",
                        paths::display(empty),
                        paths::display(&archive)
                    )
                }
                None if self
                    .skills
                    .iter()
                    .any(|skill| self.files.is_left_out(skill.definition.path())) =>
                {
                    bail!(
                        "no skills found in `{}`, since this sparse checkout leaves them out; add their folder with `git sparse-checkout add`",
                        paths::display(empty)
                    )
                }
                None if self.files.kind(empty) == Some(PathKind::File) => bail!(
                    "no skills found in `{}`, nor anything else that a host loads; name the skill, the plugin or the settings that use it, or give no path",
                    paths::display(empty)
                ),
                None => bail!(
                    "no skills found in `{}`; a skill is a folder with a SKILL.md, and `skillkit new <name>` starts one",
                    paths::display(empty)
                ),
            },
        }
    }
}

fn walk(files: &Files, scope: &Scope, config: &Config) -> Tree {
    let named = scope.named.iter().map(|path| {
        if files.kind(path) == Some(PathKind::Folder) {
            path
        } else {
            paths::parent(path)
        }
    });
    let mut starts: Vec<&Path> = scope
        .searches_root
        .then_some(scope.root.as_path())
        .into_iter()
        .chain(named)
        .collect();
    starts.dedup();
    Walker::new(files).excluding(&config.exclude).walk(&starts)
}

/// Loads each of `items` in parallel, keeping their order.
fn load_each<I: AsRef<Path> + Sync, T: Send>(
    items: &[I],
    crashes: &mut Vec<Crash>,
    load: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    progress::expect(items.len());
    let results = parallel::map(items, |item| {
        let loaded = contain(item.as_ref(), "loading", || load(item));
        progress::advance();
        loaded
    });
    results
        .into_iter()
        .filter_map(|result| result.map_err(|crash| crashes.push(crash)).ok())
        .collect()
}

impl AsRef<Path> for Found {
    fn as_ref(&self) -> &Path {
        &self.file
    }
}

/// The prompt files that are not named for a skill that was found.
fn other_prompts(files: &Files, root: &Path, tree: &Tree, found: &[Found]) -> Vec<PathBuf> {
    let folder = prompts_folder(root);
    let Ok(listing) = files.list(&folder) else {
        return Vec::new();
    };
    let walked = tree
        .folders
        .iter()
        .find(|walked| walked.path.as_os_str() == folder.as_os_str());
    let names: FxHashSet<String> = found
        .iter()
        .map(|skill| paths::name(&skill.folder).to_lowercase())
        .collect();
    let is_other = |name: &OsStr| {
        name.to_string_lossy()
            .to_lowercase()
            .strip_suffix(PROMPT_SUFFIX)
            .is_some_and(|stem| !names.contains(stem))
    };
    let others = listing.entries().iter().filter(|entry| {
        is_other(&entry.name) && walked.is_some_and(|walked| !walked.ignores(&entry.name))
    });
    others.map(|entry| folder.join(&entry.name)).collect()
}

/// The deleted skills that have left a prompt file and an installed copy. The copy must not pass for the skill moved.
fn deleted_sources(
    files: &Files,
    root: &Path,
    found: &[Found],
    crashes: &mut Vec<Crash>,
) -> Vec<Found> {
    let names = installed::names_without_source(files, found);
    let mut prompts = Vec::from_iter(names.iter().map(|name| prompt_path(root, name)));
    prompts.retain(|path| files.entry(path).is_some());
    load_each(&prompts, crashes, |path| Slot::load(files, path))
        .iter()
        .filter_map(|slot| discover::behind_prompt(slot.page()?))
        // A prompt file that `install` wrote links to a copy.
        .filter(|skill| hosts_folder_around(&skill.folder).is_none())
        .collect()
}

/// Gives a skill the prompt file that goes by its `name`, where none goes by its folder's.
fn adopt_prompts(root: &Path, skills: &mut [Skill], pages: &mut Vec<Slot>) {
    for skill in skills {
        if pages.is_empty() {
            return;
        }
        let path = match (
            &skill.prompt,
            skill.metadata.as_ref().map(|metadata| metadata.name.get()),
        ) {
            (Slot::Missing(_), Some(Some(name))) => prompt_path(root, &name.value),
            (own, None) => own.path().to_owned(),
            _ => continue,
        };
        if let Some(index) = pages.iter().position(|slot| slot.path() == path) {
            skill.prompt = pages.remove(index);
        }
    }
}

/// Which skills the named paths choose.
struct Selection {
    /// Everything at or below these is chosen.
    trees: FxHashSet<OsString>,
    /// Folders of skills that were chosen by one of their files.
    skills: FxHashSet<PathBuf>,
    /// Names of skills that were chosen by their prompt file.
    by_prompt: FxHashSet<String>,
    names_prompts_folder: bool,
}

impl Selection {
    fn new(files: &Files, scope: &Scope, tree: &Tree, found: &[Found]) -> Self {
        let mut trees = scope.named.clone();
        for (link, known) in &tree.aliases {
            trees.extend(scope.covers(link).then(|| known.clone()));
            trees.extend(
                scope
                    .named
                    .iter()
                    .filter_map(|named| Some(known.join(named.strip_prefix(link).ok()?))),
            );
        }
        let is_skill = |folder: &&Path| {
            found
                .binary_search_by(|skill| skill.folder.as_os_str().cmp(folder.as_os_str()))
                .is_ok()
        };
        let prompts = prompts_folder(&scope.root);
        let inside = trees.iter().filter(|path| {
            !path.starts_with(&prompts) && files.kind(path) != Some(PathKind::Folder)
        });
        let skills = inside
            .filter_map(|path| path.ancestors().find(is_skill))
            .map(Path::to_owned)
            .collect();
        let named_prompts = trees.iter().filter(|path| paths::parent(path) == prompts);
        Self {
            by_prompt: named_prompts
                .filter_map(|path| Some(paths::name(path).strip_suffix(PROMPT_SUFFIX)?.to_owned()))
                .collect(),
            names_prompts_folder: trees.contains(&prompts),
            trees: trees.into_iter().map(PathBuf::into_os_string).collect(),
            skills,
        }
    }

    fn includes(&self, skill: &Found) -> bool {
        skill
            .folder
            .ancestors()
            .any(|above| self.trees.contains(above.as_os_str()))
            || self.skills.contains(&skill.folder)
            || self.by_prompt.contains(&*paths::name(&skill.folder))
            || self.names_prompts_folder
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_vanishes_after_the_walk_is_missing_and_spares_its_neighbour() {
        let scratch = tempfile::tempdir().unwrap();
        let (root, files) = (scratch.path(), Files::default());
        for name in ["gone", "kept"] {
            std::fs::create_dir(root.join(name)).unwrap();
            std::fs::write(
                root.join(name).join("SKILL.md"),
                format!("---\nname: {name}\n---\n"),
            )
            .unwrap();
        }
        // `files` keeps these listings, as it does between the walk and the reading.
        Walker::new(&files).walk(&[root]);
        std::fs::remove_file(root.join("gone/SKILL.md")).unwrap();

        let catalog = Catalog::load_all(&files, &[root.to_owned()], &Flags::default())
            .unwrap()
            .remove(0);
        assert!(matches!(catalog.skills[0].definition, Slot::Missing(_)));
        assert_eq!(catalog.named("kept").count(), 1);
    }
}
