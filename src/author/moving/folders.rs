//! The renames themselves, in an order that works even where one skill's old path is part of another's new one.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    author::relink::Relocation,
    catalog::Catalog,
    change::Step,
    source::{Files, PathKind, paths},
};

/// The steps that carry out `relocation`, to which it adds the folders that they empty.
pub fn steps(files: &Files, catalog: &Catalog, relocation: &mut Relocation) -> Result<Vec<Step>> {
    let root = catalog.root();
    if relocation.moves.contains_key(root) {
        bail!(
            "the skill is the catalog's root folder, which cannot move; rename the folder, then run this again"
        );
    }
    let vacated = vacated(files, root, &relocation.moves);
    check_distinct(catalog, relocation)?;
    for (from, to) in &relocation.moves {
        check_free(files, root, relocation, &vacated, from, to)?;
    }

    let needed: FxHashSet<&Path> = relocation
        .moves
        .values()
        .flat_map(|to| to.ancestors())
        .collect();
    let holding: FxHashSet<&Path> = relocation
        .moves
        .values()
        .flat_map(|to| to.ancestors().skip(1))
        .collect();
    // `skills/review` cannot move into itself, nor `skills/review/review` onto the folder that it is in.
    let must_wait = |from: &Path, to: &PathBuf| {
        needed.contains(from) || vacated.contains(to) || relocation.carrier(to).is_some()
    };
    let (waiting, direct): (Vec<_>, Vec<_>) = relocation
        .moves
        .iter()
        .partition(|(from, to)| must_wait(from, to));
    let rename = |&(from, to): &(&PathBuf, &PathBuf)| Step::Rename {
        from: from.clone(),
        to: to.clone(),
    };

    let mut steps: Vec<Step> = waiting
        .iter()
        .map(|(from, _)| Step::Park {
            path: (*from).clone(),
        })
        .collect();
    steps.extend(direct.iter().map(rename));
    let emptied: BTreeSet<PathBuf> = vacated
        .iter()
        .filter(|folder| !holding.contains(folder.as_path()))
        .cloned()
        .collect();
    steps.extend(emptied.iter().rev().map(|folder| Step::Prune {
        path: folder.clone(),
    }));
    steps.extend(waiting.iter().map(rename));
    relocation.emptied = emptied;
    Ok(steps)
}

/// The folders that hold nothing once everything has left, with any empty one that is a destination.
fn vacated(files: &Files, root: &Path, moves: &BTreeMap<PathBuf, PathBuf>) -> BTreeSet<PathBuf> {
    let above = moves
        .keys()
        .flat_map(|from| from.ancestors().skip(1).take_while(|above| *above != root));
    let candidates: BTreeSet<&Path> = above.chain(moves.values().map(PathBuf::as_path)).collect();
    let mut vacated = BTreeSet::new();
    for folder in candidates.into_iter().rev() {
        let leaves = |path: PathBuf| moves.contains_key(&path) || vacated.contains(&path);
        let stays_put = !folder.ancestors().any(|above| moves.contains_key(above));
        let is_plain_folder = files.entry(folder).is_some_and(|entry| !entry.is_symlink);
        let all_leave = files.list(folder).is_ok_and(|listing| {
            listing
                .entries()
                .iter()
                .all(|entry| leaves(folder.join(&entry.name)))
        });
        if stays_put && is_plain_folder && all_leave {
            vacated.insert(folder.to_owned());
        }
    }
    vacated
}

/// No two skills may land in one folder, nor one newly inside another.
fn check_distinct(catalog: &Catalog, relocation: &Relocation) -> Result<()> {
    let mut owners: FxHashMap<PathBuf, &Path> = FxHashMap::default();
    for skill in catalog
        .skills
        .iter()
        .filter(|skill| skill.folder != catalog.root())
    {
        let to = relocation.new_path(&skill.folder);
        if let Some(other) = owners.insert(to.clone(), &skill.folder) {
            let [first, second, to] = [other, &skill.folder, &to].map(paths::display);
            bail!(
                "`{first}` and `{second}` would both be `{to}`; rename one with `skillkit move` first"
            );
        }
    }
    for (from, to) in &relocation.moves {
        let mut around = to.ancestors().skip(1).filter_map(|above| owners.get(above));
        if let Some(outer) = around.find(|outer| !from.starts_with(outer)) {
            let [to, outer] = [to, *outer].map(paths::display);
            bail!(
                "`{to}` would be inside the skill `{outer}`; rename that skill, or restructure with `skillkit move --layout`"
            );
        }
    }
    Ok(())
}

fn check_free(
    files: &Files,
    root: &Path,
    relocation: &Relocation,
    vacated: &BTreeSet<PathBuf>,
    from: &Path,
    to: &Path,
) -> Result<()> {
    for path in to.ancestors().take_while(|above| *above != root) {
        // Letter case aside, since on macOS and Windows the two would be one folder.
        let listing = files.list(paths::parent(path)).unwrap_or_default();
        let Some(entry) = listing.get_any_case(path.file_name().unwrap_or_default()) else {
            continue;
        };
        let found = path.with_file_name(&entry.name);
        let fault = match entry.kind {
            _ if relocation.carrier(&found).is_some() || vacated.contains(&found) => continue,
            _ if path == to => "already exists",
            _ if entry.is_symlink => "is a symlink",
            PathKind::Folder if found == path => continue,
            PathKind::Folder => "differs from the new folder only in letter case",
            _ => "is a file",
        };
        let [from, to, found] = [from, to, &found].map(paths::display);
        bail!(
            "cannot move `{from}` to `{to}`: `{found}` {fault}; move that out of the way, or choose another name"
        );
    }
    Ok(())
}
