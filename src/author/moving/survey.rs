//! The files that a move may touch or leave out of date.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::{baselines, destinations::host_folders};
use crate::{
    author::relink::Relocation,
    catalog::{Catalog, Installers, Skill, installed::RECORD_FILE},
    hosts::{MANIFEST_FILE, MARKETPLACE_FILE},
    source::{
        Files, Folder, FolderEntry, PathKind, Walker, boundary, is_unfetched_submodule, paths,
    },
};

/// What the repository tracks, and everything in the folders that move, short of installed packages and other
/// repositories.
#[derive(Default)]
pub struct Survey {
    /// The repository's top, or the catalog's root outside one.
    pub top: PathBuf,
    pub markdown: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
    pub symlinks: Vec<PathBuf>,
    /// Tracked or not.
    pub possible_baselines: Vec<PathBuf>,
}

impl Survey {
    pub fn take(
        files: &Files,
        catalog: &Catalog,
        relocation: &Relocation,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let root = catalog.root();
        let mut survey = Self {
            top: paths::repository_top(root).unwrap_or(root).to_owned(),
            ..Self::default()
        };
        // The neighbours of a lone skill may be anything at all.
        let start = if catalog.scope.covers(root) {
            survey.top.clone()
        } else {
            catalog.scope.named[0].clone()
        };
        let tree = Walker::new(files).walk(&[&start]);
        let holds_packages = |folder: &&Folder| {
            boundary::is_package(&folder.path, |name| folder.listing.get(name).is_some())
                && !root.starts_with(&folder.path)
        };
        let packages: FxHashSet<&Path> = tree
            .folders
            .iter()
            .filter(holds_packages)
            .map(|folder| folder.path.as_path())
            .collect();
        let is_in_package = |path: &Path| {
            !packages.is_empty() && path.ancestors().any(|above| packages.contains(above))
        };
        for folder in tree.folders.iter().filter(|folder| {
            !is_in_package(&folder.path) && paths::real(&folder.path) == folder.path
        }) {
            let found = folder
                .listing
                .entries()
                .iter()
                .filter(|entry| entry.kind == PathKind::File && !entry.is_symlink);
            survey.possible_baselines.extend(
                found
                    .map(|entry| folder.path.join(&entry.name))
                    .filter(|path| baselines::may_be_one(path)),
            );
            for entry in folder
                .listing
                .entries()
                .iter()
                .filter(|entry| entry.is_symlink || !folder.ignores(&entry.name))
            {
                survey.add(folder.path.join(&entry.name), entry, true);
            }
        }
        let unread = |(folder, error): &(PathBuf, _)| {
            format!(
                "`{}` {error}; check its links yourself",
                paths::display(folder)
            )
        };
        notes.extend(tree.unreadable.iter().map(unread));

        for from in relocation.moves.keys() {
            check_movable(files, from)?;
            survey.add_all_in(files, from)?;
        }
        let top = survey.top.clone();
        let is_ours = |path: &Path| boundary::trespass(&top, path, &catalog.scope.named).is_none();
        // People link skills into a host's folder, and have Git ignore that.
        for folder in
            host_folders(root).filter(|folder| paths::real(folder) == *folder && is_ours(folder))
        {
            let listing = files.list(&folder).unwrap_or_default();
            survey.symlinks.extend(
                listing
                    .entries()
                    .iter()
                    .filter(|entry| entry.is_symlink)
                    .map(|entry| folder.join(&entry.name)),
            );
        }
        let own = catalog
            .skills
            .iter()
            .flat_map(Skill::slots)
            .chain(&catalog.pages)
            .filter_map(|slot| slot.page());
        let own: Vec<PathBuf> = own
            .map(|page| survey.locate(page.path()))
            .filter(|page| is_ours(page))
            .collect();
        survey.markdown.extend(own);
        // The copies of the catalog's own skills, and their record, are written afresh.
        let installers = Installers::default();
        let is_this_catalog =
            |source: String| source == "." || paths::resolve(&top, Path::new(&source)) == root;
        let is_own_copy = |path: &PathBuf| {
            let ours = installers
                .of(files, path)
                .filter(|found| !found.is_foreign());
            path.ends_with(RECORD_FILE)
                || ours
                    .and_then(|found| found.source)
                    .is_some_and(is_this_catalog)
        };
        survey.markdown.retain(|path| !is_own_copy(path));
        survey.others.retain(|path| !is_own_copy(path));
        // What another installer's copy says of a moved skill is only reported.
        let is_foreign = |path: &mut PathBuf| catalog.foreign_installer(path).is_some();
        survey
            .others
            .extend(survey.markdown.extract_if(.., is_foreign));
        for list in [
            &mut survey.markdown,
            &mut survey.others,
            &mut survey.symlinks,
        ] {
            list.sort();
            list.dedup();
        }
        Ok(survey)
    }

    /// The entry in `markdown` for one of the catalog's pages. A symlink that leads out stands for itself,
    /// so that the writer refuses any change to it.
    pub fn locate(&self, page: &Path) -> PathBuf {
        Some(paths::real(page))
            .filter(|real| real.starts_with(&self.top))
            .unwrap_or_else(|| page.to_owned())
    }

    fn add(&mut self, path: PathBuf, entry: &FolderEntry, is_tracked: bool) {
        match entry.kind {
            _ if entry.is_symlink => self.symlinks.push(path),
            PathKind::File if may_have_links(&path) => self.markdown.push(path),
            PathKind::File if is_tracked => self.others.push(path),
            _ => {}
        }
    }

    fn add_all_in(&mut self, files: &Files, moving: &Path) -> Result<()> {
        let mut pending = vec![moving.to_owned()];
        while let Some(folder) = pending.pop() {
            let listing = files.list(&folder).unwrap_or_default();
            let is_clone = listing
                .get(".git")
                .is_some_and(|entry| entry.kind == PathKind::Folder);
            // These go along as they are.
            if folder != moving
                && (is_clone || boundary::is_package(&folder, |name| listing.get(name).is_some()))
            {
                continue;
            }
            if is_unfetched_submodule(files, &folder, &listing) {
                bail!(
                    "`{}` is a Git submodule; move it with Git",
                    paths::display(&folder)
                );
            }
            for entry in listing.entries() {
                match (entry.name == ".git", entry.kind) {
                    // Its `.git` file, and the repository's `.gitmodules`, hold paths that only Git should change.
                    (true, PathKind::File) => {
                        bail!(
                            "`{}` is a Git submodule or worktree; move it with Git",
                            paths::display(&folder)
                        )
                    }
                    (true, _) => {}
                    (false, PathKind::Folder) if !entry.is_symlink => {
                        pending.push(folder.join(&entry.name))
                    }
                    (false, _) => self.add(folder.join(&entry.name), entry, false),
                }
            }
        }
        Ok(())
    }
}

fn check_movable(files: &Files, from: &Path) -> Result<()> {
    let real = paths::real(from);
    match files.kind(from) {
        None => bail!(
            "`{}` does not exist, though a prompt file links to it",
            paths::display(from)
        ),
        Some(PathKind::Folder) if real != from => bail!(
            "`{}` leads through a symlink to `{}`, outside the catalog; replace the symlink with the folder itself, or list it under `exclude`",
            paths::display(from),
            paths::display(&real)
        ),
        Some(_) => Ok(()),
    }
}

/// Cursor's rules are Markdown under an ending of their own.
fn may_have_links(path: &Path) -> bool {
    paths::is_markdown(path)
        || path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("mdc"))
}

/// Whether a move may have to rewrite the file at `path`: a page, a manifest, or a link in a host's folder.
pub fn may_name_a_skill(path: &Path, catalog: &Catalog) -> bool {
    let is_manifest = path.ends_with(MANIFEST_FILE) || path.ends_with(MARKETPLACE_FILE);
    may_have_links(path) || is_manifest || catalog.is_searched_for_skills(paths::parent(path))
}
