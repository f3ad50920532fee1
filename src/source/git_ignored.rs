//! What Git ignores on this machine. The walk reads only the patterns that travel with a repository, so that
//! findings are the same for everyone; what is shipped must also honour the user's own.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use super::{history::git, paths};

pub enum GitIgnored {
    /// Git's own answer, which knows every setting, and that a tracked file is never ignored.
    Listed(FxHashSet<PathBuf>),
    /// The global ignore file, where Git cannot be asked.
    Patterns(Gitignore),
}

impl GitIgnored {
    pub fn under(root: &Path) -> Self {
        let list = "ls-files -z --others --ignored --exclude-standard --directory";
        match git(root, &list.split(' ').collect::<Vec<_>>(), "") {
            Ok(listed) => {
                let listed = String::from_utf8_lossy(&listed);
                let ignored = listed
                    .split_terminator('\0')
                    .map(|path| paths::normalize(&root.join(path)));
                let ignored: FxHashSet<PathBuf> = ignored.collect();
                // Of a catalog that is ignored as a whole, Git says no more than that.
                if ignored.contains(root) {
                    Self::by_patterns(root)
                } else {
                    Self::Listed(ignored)
                }
            }
            Err(_) => Self::by_patterns(root),
        }
    }

    fn by_patterns(root: &Path) -> Self {
        Self::Patterns(GitignoreBuilder::new(root).build_global().0)
    }

    /// Whether `path` itself is ignored. The caller has seen to the folders above it.
    pub fn has(&self, path: &Path, is_folder: bool) -> bool {
        match self {
            Self::Listed(ignored) => ignored.contains(path),
            Self::Patterns(patterns) => patterns.matched(path, is_folder).is_ignore(),
        }
    }
}
