use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use crate::source::paths;

/// Where each path will be once some files and folders have moved.
#[derive(Debug, Default)]
pub struct Relocation {
    /// Old path to new. None of the old paths is inside another.
    pub moves: BTreeMap<PathBuf, PathBuf>,
    /// Folders that go because the moves leave nothing in them.
    pub emptied: BTreeSet<PathBuf>,
}

impl Relocation {
    /// The move that takes `path` along, as (from, to).
    pub fn carrier(&self, path: &Path) -> Option<(&PathBuf, &PathBuf)> {
        path.ancestors()
            .find_map(|above| self.moves.get_key_value(above))
    }

    pub fn new_path(&self, path: &Path) -> PathBuf {
        self.carrier(path).map_or_else(
            || path.to_owned(),
            |(from, to)| paths::rebase(path, from, to),
        )
    }

    /// Where a link to `path` should lead. For an emptied folder, that is the nearest one left above it.
    pub fn new_target(&self, path: &Path) -> PathBuf {
        self.new_path(
            path.ancestors()
                .find(|above| !self.emptied.contains(*above))
                .unwrap_or(path),
        )
    }
}
