//! What each skill said when `new` or `sync` last ran. It lies among the user's state, so it needs no Git.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::history::FileBlobs;
use crate::{
    change,
    source::{Files, state_file},
    sync::{Side, Stated, Topic},
};

const FORMAT_VERSION: u32 = 1;
/// While a difference is left unsettled, the states before it are still bases. This many are kept.
const MAX_STATES: usize = 50;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedState {
    /// The skill's files in `HEAD` at the time, which place this state among the commits.
    pub committed: FileBlobs,
    /// Whether `sync` left nothing for the author.
    pub is_settled: bool,
    pub stated: Stated,
    /// The places from which `sync` has carried an edit since `committed`.
    #[serde(default)]
    pub edited_in: BTreeSet<(Topic, Side)>,
    /// The limitations that were new in this state, and where each was typed.
    #[serde(default)]
    pub added: BTreeSet<(Side, String)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct BaseRecord {
    version: u32,
    /// By the skill's folder below the root, newest first.
    pub skills: BTreeMap<String, Vec<RecordedState>>,
    #[serde(skip)]
    path: Option<PathBuf>,
    #[serde(skip)]
    has_changed: bool,
}

impl BaseRecord {
    /// A record that cannot be read is no base, and the next `save` replaces it.
    pub fn read(root: &Path) -> Self {
        let path = state_file("sync", root);
        let bytes = path
            .as_ref()
            .and_then(|path| Files::default().read_bytes(path).ok());
        let stored = bytes.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let stored = stored.filter(|record| record.version == FORMAT_VERSION);
        Self {
            version: FORMAT_VERSION,
            path,
            ..stored.unwrap_or_default()
        }
    }

    /// Makes `state` the newest of the skill in `folder`, whose states so far are those of `former_folder`.
    pub fn add(&mut self, folder: &str, former_folder: &str, mut state: RecordedState) {
        let newest = self.skills.get(former_folder).and_then(|all| all.first());
        if let Some(newest) = newest.filter(|newest| newest.committed == state.committed) {
            state.edited_in.extend(&newest.edited_in);
            if newest.stated == state.stated {
                state.added.extend(newest.added.iter().cloned());
            }
        }
        let is_known = |states: &Vec<RecordedState>| states.first() == Some(&state);
        if self.skills.get(folder).is_some_and(is_known) {
            return;
        }
        let mut states = self.skills.remove(former_folder).unwrap_or_default();
        states.truncate(if state.is_settled { 0 } else { MAX_STATES - 1 });
        states.insert(0, state);
        self.skills.insert(folder.to_owned(), states);
        self.has_changed = true;
    }

    pub fn save(&self) -> Result<()> {
        if !self.has_changed {
            return Ok(());
        }
        let path = self.path.as_ref().context("there is no home folder")?;
        change::save_state(path, &serde_json::to_vec(self)?)
    }
}
