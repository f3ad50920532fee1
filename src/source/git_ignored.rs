//! What Git ignores on this machine. The walk reads only the patterns that travel with a repository, so that
//! findings are the same for everyone. What is shipped or put in the index must also honour the user's own.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use ignore::gitignore::GitignoreBuilder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Files, Ignores, NoHistory, PathKind, Tree,
    history::git,
    ignores::ANY_NAME,
    paths,
    tracked::{as_input, fields},
};

/// Files, by the paths that they were asked about.
#[derive(Default)]
pub struct GitIgnored(FxHashSet<PathBuf>);

/// A file as it was asked about, and where it really is.
type Located = (PathBuf, PathBuf);

impl GitIgnored {
    /// Those of the files and symlinks in `tree`, and of `others`, that Git ignores.
    pub fn in_tree(files: &Files, root: &Path, tree: &Tree, others: Vec<PathBuf>) -> Self {
        let asked = tree.folders.iter().flat_map(|folder| {
            folder
                .entries()
                .filter(|entry| entry.kind != PathKind::Folder || entry.is_symlink)
                .map(|entry| folder.path.join(&entry.name))
        });
        Self::among(files, root, asked.chain(others))
    }

    /// Those of `asked` that Git ignores, or that are symlinks to what it ignores. Each is judged by the repository that
    /// it really is in, and need not exist. A catalog at `root` that is ignored as a whole does not count as ignored.
    pub fn among(files: &Files, root: &Path, asked: impl Iterator<Item = PathBuf>) -> Self {
        let by_top = by_repository(files, root, asked);
        let root = paths::real(root);
        let mut ignored = Self::default();
        for (top, located) in by_top {
            match top {
                Some(top) => ignored.add_by_git(files, &root, &top, located),
                None => ignored.add_by_global_patterns(&root, located),
            }
        }
        ignored
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains(path)
    }

    fn add_by_git(&mut self, files: &Files, root: &Path, top: &Path, mut located: Vec<Located>) {
        let tracked = files.tracked(top);
        located.retain(|(_, real)| !tracked.holds(real));
        if located.is_empty() {
            return;
        }
        let anything_in_root = root.join(ANY_NAME);
        let mut questions: Vec<&Path> = located.iter().map(|(_, real)| real.as_path()).collect();
        if root.starts_with(top) {
            questions.push(&anything_in_root);
        }
        let matched = check_ignore(files, top, &questions);
        if matched.contains(&anything_in_root) {
            // Git says no more than that. The walk has applied the repository's other patterns.
            let inside = located.extract_if(.., |(_, real)| real.starts_with(root));
            self.add_by_global_patterns(root, inside.collect());
        }
        located.retain(|(_, real)| matched.contains(real));
        self.0.extend(located.into_iter().map(|(asked, _)| asked));
    }

    fn add_by_global_patterns(&mut self, root: &Path, located: Vec<Located>) {
        let patterns = GitignoreBuilder::new(root).build_global().0;
        for (asked, real) in located {
            let mut below_root = real
                .ancestors()
                .take_while(|above| !root.starts_with(above));
            if below_root.any(|path| patterns.matched(path, path != real).is_ignore()) {
                self.0.insert(asked);
            }
        }
    }
}

/// Each of `asked` under the top of its repository. A symlink is there twice: as itself, and as its target.
fn by_repository(
    files: &Files,
    root: &Path,
    asked: impl Iterator<Item = PathBuf>,
) -> BTreeMap<Option<PathBuf>, Vec<Located>> {
    let mut by_top: BTreeMap<Option<PathBuf>, Vec<Located>> = BTreeMap::new();
    let (real_root, root_top) = real_with_top(root);
    for path in asked {
        if is_symlink(files, &path) {
            let (target, top) = real_with_top(&path);
            by_top.entry(top).or_default().push((path.clone(), target));
        }
        // The walk has listed these folders, so the usual file costs no system call.
        let leads_elsewhere = |folder: &Path| {
            is_symlink(files, folder) || files.entry(&folder.join(".git")).is_some()
        };
        let mut folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != root);
        let (real, top) = if path.starts_with(root) && !folders.any(leads_elsewhere) {
            (paths::rebase(&path, root, &real_root), root_top.clone())
        } else {
            let (folder, top) = real_with_top(paths::parent(&path));
            (folder.join(path.file_name().unwrap_or_default()), top)
        };
        by_top.entry(top).or_default().push((path, real));
    }
    by_top
}

fn real_with_top(path: &Path) -> (PathBuf, Option<PathBuf>) {
    let real = paths::real(path);
    let top = paths::repository_top(&real).map(Path::to_owned);
    (real, top)
}

fn is_symlink(files: &Files, path: &Path) -> bool {
    files.entry(path).is_some_and(|entry| entry.is_symlink)
}

/// Those of `questions` that a pattern matches.
fn check_ignore(files: &Files, top: &Path, questions: &[&Path]) -> FxHashSet<PathBuf> {
    let arguments = ["check-ignore", "--no-index", "-z", "--stdin"];
    match git(top, &arguments, &as_input(top, questions)) {
        Ok(answer) => fields(&answer)
            .iter()
            .map(|name| paths::resolve(top, Path::new(name)))
            .collect(),
        // It exits with 1, and no complaint, when nothing matches.
        Err(NoHistory::Failed(complaint)) if complaint.is_empty() => FxHashSet::default(),
        // Git is missing, or refuses a repository that another user owns. Its patterns still keep files private.
        Err(_) => {
            let mut by_folder = FxHashMap::default();
            let mut matched = FxHashSet::default();
            for &path in questions {
                let patterns = by_folder
                    .entry(paths::parent(path))
                    .or_insert_with_key(|folder| Ignores::of_git_in(files, top, folder));
                if patterns
                    .as_ref()
                    .is_none_or(|patterns| patterns.matches(path, path.is_dir()))
                {
                    matched.insert(path.to_owned());
                }
            }
            matched
        }
    }
}
