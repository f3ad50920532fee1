//! Fixes that rename a skill's folder. They are planned together, as one move, which mends the links.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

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
pub fn compatible<'a>(
    catalog: &Catalog,
    candidates: impl Iterator<Item = Candidate<'a>>,
) -> Vec<Candidate<'a>> {
    let mut renames: Vec<_> = candidates
        .filter_map(|candidate| Some((renamed_by(candidate.fix)?, candidate)))
        .collect();
    renames.sort_by_key(|((from, _), _)| *from);
    renames.dedup_by(|((inner, _), _), ((outer, _), _)| inner.starts_with(outer));
    // Only one skill can take a name, but its copies go with it.
    let mut takers = FxHashMap::default();
    renames
        .into_iter()
        .filter(|&((from, to), _)| {
            let first = *takers.entry(to.file_name()).or_insert(from);
            let both = catalog.skill_in(first).zip(catalog.skill_in(from));
            first == from || both.is_some_and(|(first, own)| catalog.are_twins(first, own))
        })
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
