//! Fixes that rename a skill's folder. They are planned together, as one move, which mends the links.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::batch::Candidate;
use crate::{
    author::moving::{self, Move},
    catalog::Catalog,
    rules::{Change, Fix},
};

/// The folder that `fix` renames, and its new path.
pub fn renamed_by(fix: &Fix) -> Option<(&Path, &Path)> {
    fix.changes.iter().find_map(|change| match change {
        Change::RenameFolder { from, to } => Some((from.as_path(), to.as_path())),
        _ => None,
    })
}

/// Of `candidates`, those that can go in one move. The others' turn comes after it.
pub fn compatible<'a>(candidates: impl Iterator<Item = Candidate<'a>>) -> Vec<Candidate<'a>> {
    let mut renames: Vec<_> = candidates
        .filter_map(|candidate| Some((renamed_by(candidate.fix)?, candidate)))
        .collect();
    renames.sort_by_key(|((from, _), _)| *from);
    renames.dedup_by(|((inner, _), _), ((outer, _), _)| inner.starts_with(outer));
    let mut names = FxHashSet::default();
    renames
        .into_iter()
        .filter(|((_, to), _)| names.insert(to.file_name()))
        .map(|(_, candidate)| candidate)
        .collect()
}

pub fn plan(catalog: &Catalog, candidates: &[Candidate<'_>]) -> Result<Move> {
    moving::rename_folders(
        catalog,
        candidates
            .iter()
            .filter_map(|candidate| renamed_by(candidate.fix)),
    )
}

/// Those of `candidates` that made their move fail with `error`, and why.
pub fn culprits<'a>(
    catalog: &Catalog,
    candidates: &[Candidate<'a>],
    error: &anyhow::Error,
) -> Vec<(Candidate<'a>, String)> {
    let halves = candidates
        .chunks(candidates.len().div_ceil(2))
        .filter(|_| candidates.len() > 1);
    let found: Vec<_> = halves
        .filter_map(|half| Some(culprits(catalog, half, &plan(catalog, half).err()?)))
        .collect();
    if found.is_empty() {
        return candidates
            .iter()
            .map(|&candidate| (candidate, format!("{error:#}")))
            .collect();
    }
    found.concat()
}
