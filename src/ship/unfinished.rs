//! A skill that its author is in the middle of, and that should not take the place of a copy that works.

use std::path::PathBuf;

use crate::{
    catalog::{Catalog, FileKind, Skill},
    source::paths,
    syntax::Document,
};

/// Why `skill` is not ready to be copied unasked.
pub fn unfinished(skill: &Skill, catalog: &Catalog) -> Option<String> {
    if let Some(path) = conflicted_file(skill, catalog) {
        return Some(format!("`{}` has a merge conflict", paths::display(&path)));
    }
    let path = paths::display(skill.definition.path());
    skill
        .parsed()
        .is_none()
        .then(|| format!("`{path}` has no frontmatter that can be read"))
}

/// A page or a script with Git's conflict markers. Any other file may be a sample of them.
pub fn conflicted_file(skill: &Skill, catalog: &Catalog) -> Option<PathBuf> {
    let mut pages = skill.pages();
    if let Some(page) = pages.find(|page| page.conflict_markers().next().is_some()) {
        return Some(page.path().to_owned());
    }
    let mut files = catalog.bundled_files(skill);
    let conflicted = files.find(|file| {
        let is_text = file.kind == FileKind::Script || file.kind.is_markdown();
        let read = is_text
            .then(|| catalog.files.read(&file.path).ok())
            .flatten();
        read.filter(|read| read.text.contains("\n>>>>>>> "))
            .and_then(|read| Document::parse(read).ok())
            .is_some_and(|document| match file.kind {
                FileKind::Script => document.file.text.contains("<<<<<<< "),
                _ => document.conflict_markers().next().is_some(),
            })
    });
    conflicted.map(|file| file.path)
}
