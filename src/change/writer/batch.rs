//! Actions that have been checked but not yet made. They share one flush of the journal.

use std::{
    collections::BTreeSet,
    ops::Bound::{Excluded, Unbounded},
    path::{Path, PathBuf},
};

use super::action::{Action, Effect};

/// Keeps the time between a file's check and its change short.
const MAX_ACTIONS: usize = 256;

#[derive(Default)]
pub struct Batch {
    pub actions: Vec<Action>,
    /// Copies of old files, which must be safe on disk before the files are overwritten.
    pub copies: Vec<PathBuf>,
    /// In lowercase, since the file system may ignore case.
    changed: BTreeSet<PathBuf>,
    new_folders: BTreeSet<PathBuf>,
    has_relink: bool,
}

impl Batch {
    pub fn push(&mut self, action: Action) {
        if matches!(action.effect, Effect::MakeFolder) {
            self.new_folders.insert(PathBuf::from(&action.path));
        } else {
            self.changed.extend(action.paths().map(lowercase));
        }
        self.has_relink |= matches!(
            action.effect,
            Effect::Relink { .. } | Effect::Link { .. } | Effect::Unlink { .. }
        );
        self.actions.push(action);
    }

    pub fn makes(&self, folder: &Path) -> bool {
        self.new_folders.contains(folder)
    }

    /// Whether these actions must be made before any path can be resolved and checked.
    pub fn is_closed(&self) -> bool {
        self.has_relink || self.actions.len() >= MAX_ACTIONS
    }

    /// Whether what is at `path` now may not be there once these actions are made.
    pub fn affects(&self, path: &Path) -> bool {
        let path = lowercase(path);
        let next = self
            .changed
            .range::<Path, _>((Excluded(path.as_path()), Unbounded))
            .next();
        next.is_some_and(|changed| changed.starts_with(&path))
            || path.ancestors().any(|at| self.changed.contains(at))
    }
}

fn lowercase(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
