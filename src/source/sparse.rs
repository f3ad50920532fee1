//! The files that a sparse checkout leaves off the disk. They are still the project's, so nothing that names them is broken.

use std::path::{Path, PathBuf};

use super::{Files, history::git, paths, tracked::fields};

/// `files`, with a stand-in that cannot be read for each file that the repository around `root` leaves out.
pub fn with_left_out(files: &Files, root: &Path) -> Files {
    let mut whole = files.clone();
    if let Some(top) = paths::repository_top(root)
        && !files.is_sparse()
        && has_patterns(top)
    {
        whole.lay_left_out(left_out(top));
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

fn left_out(top: &Path) -> Vec<PathBuf> {
    let entries = fields(&git(top, &["ls-files", "-z", "-t"], "").unwrap_or_default());
    let skipped = entries.iter().filter_map(|entry| entry.strip_prefix("S "));
    skipped
        .map(|name| paths::resolve(top, Path::new(name)))
        // A user may mark a file so that Git overlooks their edits to it.
        .filter(|path| path.symlink_metadata().is_err())
        .collect()
}
