//! Where Git looks for a repository's hooks.

use std::path::{Path, PathBuf};

use super::{NoHistory, history::git, paths};

pub struct GitHooks {
    pub folder: PathBuf,
    /// The top of the work tree.
    pub top: PathBuf,
    /// Whether `core.hooksPath` leads out of the repository.
    pub is_shared: bool,
}

impl GitHooks {
    pub fn of(root: &Path) -> Result<Self, NoHistory> {
        paths::repository_top(&paths::real(root)).ok_or(NoHistory::NoRepository)?;
        let ask = |question: &[&str]| {
            let answer = git(root, &[&["rev-parse"], question].concat(), "")?;
            let path = String::from_utf8_lossy(&answer);
            Ok(paths::real(&paths::normalize(
                &root.join(path.trim_end_matches(['\r', '\n'])),
            )))
        };
        let (folder, top) = (ask(&["--git-path", "hooks"])?, ask(&["--show-toplevel"])?);
        let is_shared =
            !folder.starts_with(&top) && !folder.starts_with(ask(&["--git-common-dir"])?);
        Ok(Self {
            folder,
            top,
            is_shared,
        })
    }
}
