//! Symlinks into, and out of, what moves.

use std::path::{Path, PathBuf};

use crate::{
    author::relink::{Relocation, way_like},
    change::Step,
    source::paths,
};

/// A host takes a skill's name from the symlink that it finds, so a symlink named for its target is renamed with it.
pub fn rename_aliases(symlinks: &[PathBuf], relocation: &mut Relocation) {
    let renamed = |link: &PathBuf| {
        let (from, to) = relocation
            .moves
            .get_key_value(&target_of(link, &paths::link_target(link)?))?;
        let is_alias = link.file_name() == from.file_name() && relocation.carrier(link).is_none();
        Some((link.clone(), link.with_file_name(to.file_name()?)))
            .filter(|(old, new)| is_alias && old != new)
    };
    let aliases: Vec<_> = symlinks.iter().filter_map(renamed).collect();
    relocation.moves.extend(aliases);
}

/// The steps that keep each of `symlinks` leading where it did. They follow the renames.
pub fn steps(symlinks: &[PathBuf], relocation: &Relocation, notes: &mut Vec<String>) -> Vec<Step> {
    let step = |link: &PathBuf| {
        let before = paths::link_target(link)?;
        let (path, from) = (relocation.new_path(link), target_of(link, &before));
        if relocation.emptied.contains(&from) {
            let [link, folder] = [&path, &from].map(|path| paths::display(path));
            notes.push(format!("the symlink `{link}` leads to `{folder}`, which the move removes; point it elsewhere"));
        }
        let to = relocation.new_path(&from);
        if target_of(&path, &before) == to {
            return None;
        }
        let after = if before.is_absolute() {
            to
        } else {
            way_like(&before.to_string_lossy(), paths::parent(&path), &to)
                .replace('/', std::path::MAIN_SEPARATOR_STR)
                .into()
        };
        Some(Step::Relink {
            path,
            before,
            after,
        })
    };
    symlinks.iter().filter_map(step).collect()
}

fn target_of(link: &Path, written: &Path) -> PathBuf {
    paths::normalize(&paths::parent(link).join(written))
}
