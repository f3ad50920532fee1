//! The patterns of `.gitignore` and `exclude` that are in force in a folder. As in Git, a tracked file is never ignored.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path},
};

use super::{Files, Tracked, decode_lossy, paths};

/// A name that only a pattern for everything in a folder matches.
pub(super) const ANY_NAME: &str = "\u{1}";

/// The first list that has an opinion wins: `exclude`, then Git's from the innermost out.
#[derive(Clone, Default)]
pub struct Ignores {
    exclude: Option<Arc<Gitignore>>,
    outermost_first: Arc<[Arc<Gitignore>]>,
    tracked: Option<Arc<Tracked>>,
    /// Whether a pattern matches the folder or one above it, so that only tracked files count here.
    is_in_matched_folder: bool,
    /// The symlink that the walk came through, and its target, where Git's patterns apply.
    link: Option<Arc<(PathBuf, PathBuf)>>,
}

impl Ignores {
    /// The patterns that the folders above `start` bring, less those that would hide all that is in it; and whether a
    /// walk from further up leaves `start` out.
    pub(super) fn above(files: &Files, start: &Path, exclude: Option<&Gitignore>) -> (Self, bool) {
        let any_child = start.join(ANY_NAME);
        let hides_start = |list: &Gitignore| {
            start != list.path()
                && start.starts_with(list.path())
                && list
                    .matched_path_or_any_parents(&any_child, true)
                    .is_ignore()
        };
        let mut is_hidden = exclude.is_some_and(hides_start);
        let mut ignores = Self {
            exclude: exclude.filter(|_| !is_hidden).cloned().map(Arc::new),
            ..Self::default()
        };
        let Some(top) = paths::repository_top(start) else {
            return (ignores, is_hidden);
        };
        ignores.tracked = Some(files.tracked(top));
        let mut lists: Vec<(&Path, PathBuf)> = start
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top))
            .map(|folder| (folder, folder.join(".gitignore")))
            .collect();
        lists.push((top, top.join(".git/info/exclude")));
        for (folder, file) in lists.into_iter().rev() {
            let text = read_patterns(files, &file);
            let mut lines: Vec<&str> = text.lines().collect();
            let mut list = compile(folder, &lines);
            if hides_start(&list) {
                is_hidden = true;
                lines.retain(|line| {
                    !compile(folder, &[line])
                        .matched(&any_child, true)
                        .is_ignore()
                });
                list = compile(folder, &lines);
            }
            ignores.push(list);
        }
        (ignores, is_hidden)
    }

    /// The patterns alone that Git has inside `folder`, which need not exist, in the repository at `top`. `None` if they
    /// match it whole.
    pub fn of_git_in(files: &Files, top: &Path, folder: &Path) -> Option<Self> {
        let lists = gitconfig_excludes_path()
            .into_iter()
            .chain([top.join(".git/info/exclude"), top.join(".gitignore")]);
        let mut ignores = Self::default();
        for list in lists {
            ignores = ignores.with(files, top, &list);
        }
        let below: Vec<&Path> = folder
            .ancestors()
            .take_while(|above| *above != top && above.starts_with(top))
            .collect();
        for folder in below.into_iter().rev() {
            if ignores.matches(folder, true) {
                return None;
            }
            ignores = ignores.with(files, folder, &folder.join(".gitignore"));
        }
        Some(ignores)
    }

    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        match self.excludes(path, is_folder) {
            Some(is_excluded) => is_excluded,
            None => self.git_matches(path, is_folder) && !self.is_tracked(path),
        }
    }

    /// The patterns for the subfolder at `path`, before its own `.gitignore`. `None` if it is ignored.
    pub(super) fn inside(&self, path: &Path) -> Option<Self> {
        let is_in_matched_folder = match self.excludes(path, true) {
            Some(true) => return None,
            Some(false) => false,
            None => self.git_matches(path, true),
        };
        (!is_in_matched_folder || self.is_tracked(path)).then(|| Self {
            is_in_matched_folder,
            ..self.clone()
        })
    }

    /// The patterns behind the symlink `link`: those of the repository that its real `target` is in, if there is one.
    pub(super) fn behind(self, files: &Files, link: &Path, target: &Path) -> Self {
        if paths::repository_top(target).is_none() {
            return Self {
                is_in_matched_folder: false,
                ..self
            };
        }
        Self {
            exclude: self.exclude,
            link: Some(Arc::new((link.to_owned(), target.to_owned()))),
            ..Self::above(files, target, None).0
        }
    }

    /// Adds the patterns of `file`, which apply from `folder` down.
    pub fn with(mut self, files: &Files, folder: &Path, file: &Path) -> Self {
        let text = read_patterns(files, file);
        let lines: Vec<&str> = text.lines().collect();
        self.push(compile(&self.as_git_sees(folder), &lines));
        self
    }

    fn push(&mut self, list: Gitignore) {
        if !list.is_empty() {
            let earlier = self.outermost_first.iter().cloned();
            self.outermost_first = earlier.chain([Arc::new(list)]).collect();
        }
    }

    /// `None` where `exclude` has no opinion.
    fn excludes(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let found = self.exclude.as_ref()?.matched(path, is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }

    fn git_matches(&self, path: &Path, is_folder: bool) -> bool {
        if self.is_in_matched_folder {
            return true;
        }
        let path = self.as_git_sees(path);
        for list in self.outermost_first.iter().rev() {
            match list.matched(&path, is_folder) {
                Match::None => {}
                found => return found.is_ignore(),
            }
        }
        false
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.tracked
            .as_ref()
            .is_some_and(|tracked| tracked.holds(&self.as_git_sees(path)))
    }

    fn as_git_sees<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        match self.link.as_deref() {
            Some((link, target)) => paths::rebase(path, link, target).into(),
            None => path.into(),
        }
    }
}

fn read_patterns(files: &Files, file: &Path) -> String {
    let bytes = files.read_bytes(file).unwrap_or_default();
    decode_lossy(&bytes).text
}

fn compile(folder: &Path, lines: &[&str]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in lines {
        // Git, too, passes over a pattern that it cannot parse.
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
