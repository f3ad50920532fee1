//! A parallel walk that honours `.gitignore`, enters each real folder once, and stops at another repository.
//!
//! It uses the matcher of the `ignore` crate but not its walker, which cannot
//! see the overlay and does not hand back the listings that link checks reuse.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use super::{Files, FolderEntry, Ignores, Listing, PathKind, ReadError, parallel, paths};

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

    /// Whether a file at `path`, which is below this folder, would be left out by itself or with a folder on the way.
    pub fn would_ignore(&self, path: &Path) -> bool {
        let mut way = path.ancestors().take_while(|step| *step != self.path);
        way.any(|step| self.ignores.matches(step, step != path))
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
            let (ignores, was_cut_off) = Ignores::above(self.files, start, self.exclude);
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
            let child = path.join(&entry.name);
            match ignores.inside(&child) {
                None => {}
                Some(inside) if entry.is_symlink => tree.links.push((child, inside)),
                Some(inside) => children.push((child, inside)),
            }
        }
        let below = parallel::map(children, |(child, inside)| self.enter(child, inside));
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
            let ignores = ignores.behind(self.files, &link, &target);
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
