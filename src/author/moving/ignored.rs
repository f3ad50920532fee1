//! A pattern that spells a path stops matching when the path changes, and another may start to. The next `git add` then
//! takes in a private file, drops a tracked one, or stores in plain what a filter encrypted.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ignore::gitignore::GitignoreBuilder;
use rustc_hash::FxHashMap;

use crate::{
    author::relink::Relocation,
    source::{Files, Ignores, NoHistory, PathKind, filters, paths},
    text::phrasing::{code_series, counted},
};

const MAX_NAMED: usize = 10;

/// What Git would make of the files that move.
#[derive(Default)]
struct Fates {
    /// Ignored today, and not at the new path.
    bared: Vec<PathBuf>,
    /// Tracked today, and ignored at the new path.
    dropped: Vec<PathBuf>,
    /// Neither tracked nor ignored today, and ignored at the new path.
    hidden: Vec<PathBuf>,
    /// The old and new path of each file that Git takes at both.
    kept: Vec<(PathBuf, PathBuf)>,
}

/// Refuses a move that changes what Git keeps or how it stores a file, and notes one that hides an untracked file.
pub fn check(
    files: &Files,
    top: &Path,
    relocation: &Relocation,
    notes: &mut Vec<String>,
) -> Result<()> {
    let fates = Fates::of(files, top, relocation);
    if !fates.bared.is_empty() {
        bail!(
            "{} would no longer be ignored by Git, so nothing was moved; first add a pattern that matches at the new \
             path too",
            listed(fates.bared)
        );
    }
    if !fates.dropped.is_empty() {
        bail!(
            "{} would drop out of Git, which ignores the new path, so nothing was moved; first change that pattern, or \
             add an exception with `!`",
            listed(fates.dropped)
        );
    }
    let unfiltered = losing_their_filter(files, top, relocation, &fates.kept)?;
    if !unfiltered.is_empty() {
        bail!(
            "{} would drop out of a `.gitattributes` filter, so nothing was moved; first add a pattern that gives the \
             new path the same filter",
            listed(unfiltered)
        );
    }
    if !fates.hidden.is_empty() {
        notes.push(format!(
            "at the new path, Git ignores {}",
            listed(fates.hidden)
        ));
    }
    Ok(())
}

impl Fates {
    fn of(files: &Files, top: &Path, relocation: &Relocation) -> Self {
        let (tracked, mut fates) = (files.tracked(top), Self::default());
        let mut by_folder = FxHashMap::default();
        let mut around = |path: &Path| {
            by_folder
                .entry(paths::parent(path).to_owned())
                .or_insert_with_key(|folder| Ignores::of_git_in(files, top, folder))
                .clone()
        };
        // With the patterns around the old and the new path, or `None` where a folder above is matched.
        let mut pending = Vec::new();
        for (from, to) in &relocation.moves {
            pending.push((from.clone(), to.clone(), around(from), around(to)));
        }
        while let Some((old, new, before, after)) = pending.pop() {
            let is_folder = files
                .entry(&old)
                .is_some_and(|entry| entry.kind == PathKind::Folder && !entry.is_symlink);
            let before = before.filter(|patterns| !patterns.matches(&old, is_folder));
            let after = after.filter(|patterns| !patterns.matches(&new, is_folder));
            let is_tracked = tracked.holds(&old);
            match (is_tracked || before.is_some(), after.is_some()) {
                (false, false) => {}
                _ if is_folder => {
                    let own = old.join(".gitignore");
                    let before = before.map(|patterns| patterns.with(files, &old, &own));
                    let after = after.map(|patterns| patterns.with(files, &new, &own));
                    let listing = files.list(&old).unwrap_or_default();
                    for entry in listing
                        .entries()
                        .iter()
                        .filter(|entry| entry.name != ".git")
                    {
                        let (old, new) = (old.join(&entry.name), new.join(&entry.name));
                        pending.push((old, new, before.clone(), after.clone()));
                    }
                }
                (false, true) => fates.bared.push(old),
                (true, false) if is_tracked => fates.dropped.push(old),
                (true, false) => fates.hidden.push(new),
                (true, true) => fates.kept.push((old, new)),
            }
        }
        fates
    }
}

/// The old paths of those of `kept` that have a filter, such as Git LFS or git-crypt, and not the same at the new path.
fn losing_their_filter(
    files: &Files,
    top: &Path,
    relocation: &Relocation,
    kept: &[(PathBuf, PathBuf)],
) -> Result<Vec<PathBuf>> {
    if paths::repository_top(top).is_none() {
        return Ok(Vec::new());
    }
    let both: Vec<&Path> = kept
        .iter()
        .flat_map(|(old, new)| [&**old, &**new])
        .collect();
    let filters = match filters(top, &both) {
        Ok(filters) => filters,
        // Without Git no filter runs here.
        Err(NoHistory::NoGit) => return Ok(Vec::new()),
        Err(_) if files.entry(&top.join(".gitattributes")).is_none() => return Ok(Vec::new()),
        Err(cause) => {
            bail!("cannot tell whether a file would drop out of a `.gitattributes` filter: {cause}")
        }
    };
    let mut losing = Vec::new();
    for ((old, _), [before, after]) in kept.iter().zip(filters.as_chunks().0) {
        if before.is_some() && before != after && !takes_its_filter_along(files, relocation, old) {
            losing.push(old.clone());
        }
    }
    Ok(losing)
}

/// Whether a `.gitattributes` that moves too gives `file` its filter. Git cannot see that one at the new path yet.
fn takes_its_filter_along(files: &Files, relocation: &Relocation, file: &Path) -> bool {
    let is_moved = |folder: &&Path| relocation.carrier(folder).is_some();
    file.ancestors().skip(1).take_while(is_moved).any(|folder| {
        let Ok(attributes) = files.read(&folder.join(".gitattributes")) else {
            return false;
        };
        let mut patterns = GitignoreBuilder::new(folder);
        for line in attributes.text.lines() {
            let mut words = line.split_whitespace();
            if let Some(pattern) = words.next()
                && words.any(|word| word.starts_with("filter="))
            {
                _ = patterns.add_line(None, pattern);
            }
        }
        patterns
            .build()
            .is_ok_and(|patterns| patterns.matched(file, false).is_ignore())
    })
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
