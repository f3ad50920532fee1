//! A parallel walk that honours `.gitignore`, enters each real folder once, and stops at another repository.
//!
//! It uses the matcher of the `ignore` crate but not its walker, which cannot
//! see the overlay and does not hand back the listings that link checks reuse.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use rustc_hash::FxHashMap;

use super::{Files, FolderEntry, Listing, PathKind, ReadError, parallel, paths};

pub struct Walker<'a> {
    files: &'a Files,
    exclude: Option<&'a Gitignore>,
}

#[derive(Default)]
pub struct Tree {
    /// Sorted by path.
    pub folders: Vec<Folder>,
    /// Symlinks to folders that are in `folders` by another path: (link, that path).
    pub aliases: Vec<(PathBuf, PathBuf)>,
    pub unreadable: Vec<(PathBuf, ReadError)>,
    /// The tops of submodules, worktrees and nested clones, which were not entered.
    pub repositories: Vec<PathBuf>,
    links: Vec<(PathBuf, Ignores)>,
}

pub struct Folder {
    pub path: PathBuf,
    pub listing: Arc<Listing>,
    ignores: Ignores,
}

impl Folder {
    /// Whether this folder's file `name` is left out by `.gitignore` or `exclude`.
    pub fn ignores(&self, name: impl AsRef<Path>) -> bool {
        self.ignores.matches(&self.path.join(name), false)
    }

    /// The entries that are not ignored. A symlink to a folder answers to the patterns for both.
    pub fn entries(&self) -> impl Iterator<Item = &FolderEntry> {
        self.listing.entries().iter().filter(|entry| {
            let (path, is_folder) = (self.path.join(&entry.name), entry.kind == PathKind::Folder);
            !(entry.name == ".git"
                || self.ignores.matches(&path, is_folder)
                || (entry.is_symlink && self.ignores.matches(&path, false)))
        })
    }

    /// The regular files here that are not ignored.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self
            .listing
            .entries()
            .iter()
            .filter(|entry| entry.kind == PathKind::File);
        files
            .map(|entry| self.path.join(&entry.name))
            .filter(|path| !self.ignores.matches(path, false))
    }
}

/// The patterns in force in a folder. The first list that has an opinion wins.
#[derive(Clone, Default)]
pub struct Ignores {
    exclude: Option<Arc<Gitignore>>,
    outermost_first: Arc<[Arc<Gitignore>]>,
}

impl Ignores {
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let lists = self.exclude.iter().chain(self.outermost_first.iter().rev());
        lists
            .map(|list| list.matched(path, is_folder))
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    }

    /// Adds the patterns of `file`, which apply from `folder` down.
    pub fn with(mut self, files: &Files, folder: &Path, file: &Path) -> Self {
        let Ok(bytes) = files.read_bytes(file) else {
            return self;
        };
        let mut builder = GitignoreBuilder::new(folder);
        for line in String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{FEFF}')
            .lines()
        {
            // Git, too, passes over a pattern that it cannot parse.
            _ = builder.add_line(None, line);
        }
        if let Ok(list) = builder.build() {
            self.outermost_first = self
                .outermost_first
                .iter()
                .cloned()
                .chain([Arc::new(list)])
                .collect();
        }
        self
    }
}

impl<'a> Walker<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            exclude: None,
        }
    }

    pub fn excluding(self, exclude: &'a Gitignore) -> Self {
        Self {
            exclude: Some(exclude).filter(|list| !list.is_empty()),
            ..self
        }
    }

    /// Walks each of `starts`, ignored or not, unless an earlier one has reached it.
    pub fn walk(&self, starts: &[&Path]) -> Tree {
        let mut tree = Tree::default();
        let mut walked: Vec<(&Path, PathBuf)> = Vec::new();
        for &start in starts {
            let (ignores, was_cut_off) = self.ignores_above(start);
            let is_behind_boundary = tree.repositories.iter().any(|top| start.starts_with(top));
            if was_cut_off
                || is_behind_boundary
                || !walked.iter().any(|(earlier, _)| start.starts_with(earlier))
            {
                tree.absorb(self.descend(start.to_owned(), ignores));
                walked.push((start, paths::real(start)));
            }
        }
        if !tree.links.is_empty() {
            self.follow_links(&mut tree, &walked);
        }
        tree.folders
            .sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        tree.folders
            .dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        tree
    }

    /// The patterns that the folders above `start` bring, less any that would
    /// hide `start` or all that is in it; and whether there were such.
    fn ignores_above(&self, start: &Path) -> (Ignores, bool) {
        let mut ignores = Ignores::default();
        if let Some(top) = paths::repository_top(start) {
            ignores = ignores.with(self.files, top, &top.join(".git/info/exclude"));
            let above: Vec<&Path> = start
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(top))
                .collect();
            for folder in above.into_iter().rev() {
                ignores = ignores.with(self.files, folder, &folder.join(".gitignore"));
            }
        }
        let any_child = start.join("\u{1}");
        let spares_start = |list: &Gitignore| {
            start == list.path()
                || !start.starts_with(list.path())
                || !list
                    .matched_path_or_any_parents(&any_child, true)
                    .is_ignore()
        };
        let kept: Arc<[Arc<Gitignore>]> = ignores
            .outermost_first
            .iter()
            .filter(|list| spares_start(list))
            .cloned()
            .collect();
        let exclude = self.exclude.filter(|list| spares_start(list));
        let was_cut_off = kept.len() < ignores.outermost_first.len()
            || exclude.is_some() != self.exclude.is_some();
        (
            Ignores {
                exclude: exclude.cloned().map(Arc::new),
                outermost_first: kept,
            },
            was_cut_off,
        )
    }

    /// Git's patterns inside `folder`, which need not exist, in the repository at `top`. `None` if they ignore it whole.
    pub fn git_patterns_in(&self, top: &Path, folder: &Path) -> Option<Ignores> {
        let lists = gitconfig_excludes_path()
            .into_iter()
            .chain([top.join(".git/info/exclude"), top.join(".gitignore")]);
        let at_top = lists.fold(Ignores::default(), |ignores, list| {
            ignores.with(self.files, top, &list)
        });
        let below: Vec<&Path> = folder
            .ancestors()
            .take_while(|above| *above != top && above.starts_with(top))
            .collect();
        below.into_iter().rev().try_fold(at_top, |ignores, folder| {
            (!ignores.matches(folder, true))
                .then(|| ignores.with(self.files, folder, &folder.join(".gitignore")))
        })
    }

    /// Walks a folder that no path named.
    fn enter(&self, path: PathBuf, ignores: Ignores) -> Tree {
        if self
            .files
            .list(&path)
            .is_ok_and(|listing| listing.get(".git").is_some())
        {
            return Tree {
                repositories: vec![path],
                ..Tree::default()
            };
        }
        self.descend(path, ignores)
    }

    fn descend(&self, path: PathBuf, mut ignores: Ignores) -> Tree {
        let mut tree = Tree::default();
        let listing = match self.files.list(&path) {
            Ok(listing) => listing,
            Err(ReadError::Missing) => return tree,
            Err(error) => {
                tree.unreadable.push((path, error));
                return tree;
            }
        };
        if listing.get(".gitignore").is_some() {
            ignores = ignores.with(self.files, &path, &path.join(".gitignore"));
        }
        let mut children = Vec::new();
        for entry in listing
            .entries()
            .iter()
            .filter(|entry| entry.kind == PathKind::Folder && entry.name != ".git")
        {
            match path.join(&entry.name) {
                child if ignores.matches(&child, true) => {}
                child if entry.is_symlink => tree.links.push((child, ignores.clone())),
                child => children.push(child),
            }
        }
        let below = parallel::map(children, |child| self.enter(child, ignores.clone()));
        tree.folders.push(Folder {
            path,
            listing,
            ignores,
        });
        below.into_iter().for_each(|subtree| tree.absorb(subtree));
        tree
    }

    /// Links come after real folders, so that a folder is known by its real path where it can be.
    fn follow_links(&self, tree: &mut Tree, walked: &[(&Path, PathBuf)]) {
        let real_path = |path: &Path| {
            let mut below_start = walked
                .iter()
                .rev()
                .filter_map(|(start, real)| Some(real.join(path.strip_prefix(start).ok()?)));
            below_start.next().unwrap_or_else(|| paths::real(path))
        };
        let mut seen: FxHashMap<PathBuf, PathBuf> = tree
            .folders
            .iter()
            .map(|folder| (real_path(&folder.path), folder.path.clone()))
            .collect();
        let mut pending = std::collections::VecDeque::from(std::mem::take(&mut tree.links));
        while let Some((link, ignores)) = pending.pop_front() {
            let target = paths::real(&link);
            if let Some(known) = seen.get(&target) {
                tree.aliases.push((link, known.clone()));
                continue;
            }
            // A link to a folder above the start would pull in all of its neighbours.
            if walked.iter().any(|(_, start)| start.starts_with(&target)) {
                continue;
            }
            let mut subtree = self.enter(link.clone(), ignores);
            subtree.folders.retain(|folder| {
                let real = target.join(folder.path.strip_prefix(&link).unwrap_or(Path::new("")));
                *seen.entry(real).or_insert_with(|| folder.path.clone()) == folder.path
            });
            pending.extend(subtree.links.drain(..));
            tree.absorb(subtree);
        }
    }
}

impl Tree {
    /// The folder at `path`, which may be a symlink to one that is known by another path.
    pub fn folder(&self, path: &Path) -> Option<&Folder> {
        let behind_link = || self.position(&self.aliases.iter().find(|(link, _)| link == path)?.1);
        Some(&self.folders[self.position(path).or_else(behind_link)?])
    }

    /// Where the folder at `path` is among `folders`.
    pub fn position(&self, path: &Path) -> Option<usize> {
        self.folders
            .binary_search_by(|known| known.path.as_os_str().cmp(path.as_os_str()))
            .ok()
    }

    /// The positions of the folder at `path` and of those below it.
    pub fn within(&self, path: &Path) -> impl Iterator<Item = usize> + use<> {
        // They are not one run: `a-b` sorts between `a` and `a/b`.
        let prefix = path.join("").into_os_string();
        let first = self
            .folders
            .partition_point(|known| known.path.as_os_str() < prefix.as_os_str());
        let is_below = |known: &&Folder| {
            known
                .path
                .as_os_str()
                .as_encoded_bytes()
                .starts_with(prefix.as_encoded_bytes())
        };
        let count = self.folders[first..].iter().take_while(is_below).count();
        self.position(path).into_iter().chain(first..first + count)
    }

    fn absorb(&mut self, mut other: Self) {
        self.folders.append(&mut other.folders);
        self.unreadable.append(&mut other.unreadable);
        self.repositories.append(&mut other.repositories);
        self.links.append(&mut other.links);
    }
}
