//! The files that a sparse checkout leaves off the disk. They are still the project's, so nothing that names them is
//! broken, and nothing may be written in their place.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{Files, ReadError, history::git, paths, tracked::fields};

/// What one repository leaves out. A symlink that is on disk counts too, if its target does.
#[derive(Default)]
pub struct LeftOut(BTreeSet<PathBuf>);

impl LeftOut {
    pub fn around(path: &Path) -> Self {
        let top = paths::repository_top(path).filter(|top| has_patterns(top));
        top.map_or_else(Self::default, Self::in_repository)
    }

    fn in_repository(top: &Path) -> Self {
        let answer = git(top, &["ls-files", "-z", "-t", "--stage"], "");
        let (mut skipped, mut links) = (Vec::new(), Vec::new());
        for entry in fields(&answer.unwrap_or_default()) {
            let (facts, name) = entry.split_once('\t').unwrap_or_default();
            let path = || paths::native(&top.join(name)).into_owned();
            if facts.starts_with("S ") {
                skipped.push(path());
            } else if facts.starts_with("H 120000") {
                links.push(path());
            }
        }
        // A user may also mark a file so that Git overlooks their edits to it. Most folders are not there at all.
        let (mut folder, mut is_there) = (PathBuf::new(), false);
        skipped.retain(|path| {
            if folder.as_os_str() != paths::parent(path).as_os_str() {
                folder = paths::parent(path).to_owned();
                is_there = folder.exists();
            }
            !is_there || path.symlink_metadata().is_err()
        });
        let mut left_out = Self(skipped.into_iter().collect());
        links.retain(|link| {
            let target =
                paths::link_target(link).map(|target| paths::resolve(paths::parent(link), &target));
            !link.exists() && target.is_some_and(|target| left_out.first_at(&target).is_some())
        });
        left_out.0.extend(links);
        left_out
    }

    /// One that is at `path` or below it, or is a symlink on the way there.
    fn first_at(&self, path: &Path) -> Option<&PathBuf> {
        let below = self
            .0
            .range(path.to_owned()..)
            .next()
            .filter(|next| next.starts_with(path));
        below.or_else(|| path.ancestors().find_map(|above| self.0.get(above)))
    }

    /// Fails unless all that Git has at `path` is on disk.
    pub fn require_none_at(&self, path: &Path) -> Result<()> {
        refuse(self.first_at(path))
    }
}

/// Fails if there is such a file, and says how to get it.
pub fn refuse(left_out: Option<&PathBuf>) -> Result<()> {
    let error = ReadError::LeftOut;
    match left_out {
        Some(file) => bail!("`{}` {error}; {}", paths::display(file), error.help()),
        None => Ok(()),
    }
}

/// `files`, with a stand-in that cannot be read for each file that the repository around `root` leaves out.
pub fn with_left_out(files: &Files, root: &Path) -> Files {
    let mut whole = files.clone();
    if !files.is_sparse() {
        whole.lay_left_out(LeftOut::around(root).0);
    }
    whole
}

/// The same, by what Git said when `earlier` was made. An edit does not change that.
pub fn with_left_out_of(files: &Files, earlier: &Files) -> Files {
    let mut whole = files.clone();
    if !files.is_sparse() && earlier.is_sparse() {
        whole.lay_left_out(earlier.left_out().cloned().collect());
    }
    whole
}

/// It spares all other projects a call of Git.
fn has_patterns(top: &Path) -> bool {
    // A worktree or a submodule has a file here, which names its folder.
    let pointer = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    let own_folder = pointer.strip_prefix("gitdir:").map_or(".git", str::trim);
    top.join(own_folder).join("info/sparse-checkout").exists()
}
