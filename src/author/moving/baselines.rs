//! A baseline knows a finding by its file and its subject, and a move changes both.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::{
    author::relink::{RelinkedPage, Relocation},
    change::Step,
    check::Baseline,
    source::{Files, Stamp, decode_lossy, paths},
};

/// Room for some 300,000 findings. A larger file is somebody's data.
const MAX_BYTES: u64 = 64 << 20;

/// A baseline may have any name, so this only spares reading every file twice.
pub fn may_be_one(path: &Path) -> bool {
    let name = paths::name(path).to_lowercase();
    name.ends_with(".json") || name.contains("baseline") || name.contains("skillkit")
}

/// The baselines among `candidates`.
pub fn find(files: &Files, candidates: &[PathBuf]) -> Vec<Baseline> {
    let has_key = |path: &&PathBuf| {
        Stamp::of(path).is_ok_and(|stamp| stamp.bytes <= MAX_BYTES)
            && files
                .read_bytes(path)
                .is_ok_and(|bytes| decode_lossy(&bytes).text.contains("\"accepted\""))
    };
    candidates
        .iter()
        .filter(has_key)
        .filter_map(|path| Baseline::read(files, path).ok())
        .collect()
}

/// The steps that keep `baselines` accepting what they did. They follow the renames.
pub fn steps(
    baselines: &[Baseline],
    root: &Path,
    relocation: &Relocation,
    drafts: &[RelinkedPage],
) -> Result<Vec<Step>> {
    let drafts: FxHashMap<&Path, &RelinkedPage> = drafts
        .iter()
        .map(|draft| (draft.document.path(), draft))
        .collect();
    let renamed = relocation
        .moves
        .iter()
        .map(|(from, to)| (paths::name(from), paths::name(to)));
    let renamed: FxHashMap<_, _> = renamed.filter(|(old, new)| old != new).collect();
    let respell = |file: &Path, old: &str| {
        let (way, anchor) = old.split_at(old.find('#').unwrap_or(old.len()));
        let as_link = || Some(format!("{}{anchor}", drafts.get(file)?.new_text_for(way)?));
        let (slash, name) = old.split_at(usize::from(old.starts_with('/')));
        let as_name = || Some(format!("{slash}{}", renamed.get(name)?));
        let as_path = || {
            let path = Some(root.join(old))
                .filter(|path| old.contains('/') && relocation.carrier(path).is_some())?;
            Some(paths::relative(root, &relocation.new_path(&path)))
        };
        // A link is written from its own file, so what is one in this file is no path from the root.
        as_link().or_else(as_name).or_else(|| {
            if drafts.get(file)?.has_settled(way) {
                None
            } else {
                as_path()
            }
        })
    };
    let follow = |baseline: &Baseline| {
        baseline
            .after_move(|path| relocation.new_path(path), respell)
            .transpose()
    };
    baselines.iter().filter_map(follow).collect()
}
