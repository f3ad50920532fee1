//! The files that make up a skill. Symlinks become the files that they lead to.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail};

use super::item::{Item, unreadable};
use crate::{
    catalog::installed::RECORD_FILE,
    source::{Files, GitIgnored, PathKind, Tree, Walker, is_unfetched_submodule, paths},
};

/// Folders that link to each other can multiply a skill's files without end.
const MAX_LINKED_FOLDERS: usize = 100;

/// Files by their path in the skill, with `/`.
pub type Contents = BTreeMap<String, Item>;

pub struct Reader<'a> {
    pub files: &'a Files,
    pub tree: &'a Tree,
    pub git_ignored: &'a GitIgnored,
    /// No symlink may lead out of this folder.
    pub boundary: &'a Path,
    /// Where the command writes, which may be inside the skill.
    pub output: &'a Path,
}

impl Reader<'_> {
    /// All that is in `skill` and is not ignored.
    pub fn read(&self, skill: &Path) -> Result<Contents> {
        if let Some(patterns) = self.files.left_out_patterns_for(skill) {
            bail!(
                "`{}` is not in this sparse checkout, so what Git ignores would be shipped; add it with `git sparse-checkout add`",
                paths::display(&patterns)
            );
        }
        let (mut contents, mut linked_folders) = (Contents::new(), 0);
        let mut pending = vec![(skill.to_owned(), String::new())];
        while let Some((path, prefix)) = pending.pop() {
            if self.tree.folder(&path).is_none() && self.tree.repositories.contains(&path) {
                // No skills are looked for in a submodule, but the skill around it needs its files.
                let tree = &Walker::new(self.files).walk(&[&path]);
                let git_ignored = &GitIgnored::in_tree(self.files, &path, tree, Vec::new());
                let nested = Reader {
                    tree,
                    git_ignored,
                    ..*self
                }
                .read(&path)?;
                contents.extend(
                    nested
                        .into_iter()
                        .map(|(name, item)| (format!("{prefix}{name}"), item)),
                );
                continue;
            }
            let folder = self
                .tree
                .folder(&path)
                .with_context(|| self.why_unwalked(&path))?;
            if is_unfetched_submodule(self.files, &path, &folder.listing) {
                bail!(
                    "`{}` is a submodule that is not checked out; run `git submodule update --init`",
                    paths::display(&path)
                );
            }
            // A skill at the top of its repository has its own copies and archives inside it.
            if folder.path == self.output || folder.listing.get(RECORD_FILE).is_some() {
                continue;
            }
            for entry in folder.entries() {
                let path = folder.path.join(&entry.name);
                if self.git_ignored.has(&path) || self.is_editors_leftover(&path) {
                    continue;
                }
                let shown = || paths::display(&path);
                let name = entry
                    .name
                    .to_str()
                    .filter(|name| !name.contains('\\'))
                    .with_context(|| {
                        format!(
                            "the name of `{}` is not valid on every system; rename it",
                            shown()
                        )
                    })?;
                if entry.is_symlink {
                    self.check_link(&path)?;
                    linked_folders += usize::from(entry.kind == PathKind::Folder);
                }
                if linked_folders > MAX_LINKED_FOLDERS {
                    bail!(
                        "`{}` has symlinks that go round in a circle, or more than {MAX_LINKED_FOLDERS} to folders; remove some",
                        paths::display(skill)
                    );
                }
                if entry.kind == PathKind::Folder {
                    pending.push((path, format!("{prefix}{name}/")));
                } else {
                    let item =
                        Item::read(self.files, &path).map_err(|error| unreadable(&path, &error))?;
                    contents.insert(format!("{prefix}{name}"), item);
                }
            }
        }
        Ok(contents)
    }

    /// A swap file or a backup holds text that its author has not saved, or has deleted.
    fn is_editors_leftover(&self, path: &Path) -> bool {
        let name = paths::name(path);
        let is_swap = name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo"));
        let is_tracked = |top| self.files.tracked(top).holds(path);
        (is_swap || name.ends_with('~')) && !paths::repository_top(path).is_some_and(is_tracked)
    }

    fn check_link(&self, link: &Path) -> Result<()> {
        let target = paths::real(link);
        if !target.starts_with(paths::real(self.boundary)) {
            bail!(
                "`{}` is a symlink to `{}`, outside `{}`; copy that into the skill, or ignore the link",
                paths::display(link),
                paths::display(&target),
                paths::display(self.boundary)
            );
        }
        Ok(())
    }

    fn why_unwalked(&self, folder: &Path) -> String {
        match self.files.list(folder) {
            Err(error) => format!("`{}` {error}", paths::display(folder)),
            Ok(_) => format!(
                "`{}` is reached through a symlink to a folder around it; remove the link",
                paths::display(folder)
            ),
        }
    }
}
