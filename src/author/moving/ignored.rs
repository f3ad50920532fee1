//! A pattern that spells a path stops matching when the path changes, and the next `git add` takes what it kept out.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use crate::{
    author::relink::Relocation,
    source::{Files, PathKind, Walker, paths},
    text::phrasing::{code_series, counted},
};

const MAX_NAMED: usize = 10;

/// Refuses a move that would lay bare a file that Git ignores, and notes one that would hide a file from Git.
pub fn check(
    files: &Files,
    top: &Path,
    relocation: &Relocation,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (walker, mut bared, mut hidden) = (Walker::new(files), Vec::new(), Vec::new());
    let mut by_folder = FxHashMap::default();
    let mut within = |path: &Path| {
        let folder = paths::parent(path);
        by_folder
            .entry(folder.to_owned())
            .or_insert_with(|| walker.git_patterns_in(top, folder))
            .clone()
    };
    for (from, to) in &relocation.moves {
        let mut pending = vec![(from.clone(), to.clone(), within(from), within(to))];
        while let Some((old, new, before, after)) = pending.pop() {
            let is_folder = files
                .entry(&old)
                .is_some_and(|entry| entry.kind == PathKind::Folder && !entry.is_symlink);
            let before = before.filter(|patterns| !patterns.matches(&old, is_folder));
            let after = after.filter(|patterns| !patterns.matches(&new, is_folder));
            match (&before, &after) {
                (None, None) => {}
                _ if is_folder => {
                    let own = old.join(".gitignore");
                    let before = before.map(|patterns| patterns.with(files, &old, &own));
                    let after = after.map(|patterns| patterns.with(files, &new, &own));
                    let listing = files.list(&old).unwrap_or_default();
                    let names = listing
                        .entries()
                        .iter()
                        .map(|entry| &entry.name)
                        .filter(|name| *name != ".git");
                    pending.extend(names.map(|name| {
                        (
                            old.join(name),
                            new.join(name),
                            before.clone(),
                            after.clone(),
                        )
                    }));
                }
                (None, Some(_)) => bared.push(old),
                (Some(_), None) => hidden.push(new),
                (Some(_), Some(_)) => {}
            }
        }
    }
    if !bared.is_empty() {
        bail!(
            "{} would no longer be ignored by Git, so nothing was moved; first add a pattern that matches at the new \
             path too",
            listed(bared)
        );
    }
    notes.extend(
        (!hidden.is_empty()).then(|| format!("at the new path, Git ignores {}", listed(hidden))),
    );
    Ok(())
}

fn listed(mut files: Vec<PathBuf>) -> String {
    files.sort();
    let named = code_series(
        files
            .iter()
            .take(MAX_NAMED)
            .map(|path| paths::display(path)),
        "and",
    );
    match files.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named}, with {},", counted(more, "more file")),
    }
}
