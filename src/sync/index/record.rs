//! What the skills said when skillkit last wrote the index. It lies among the user's state, so it needs no Git.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    catalog::{Catalog, index},
    change,
    source::{Files, state_file},
};

const STATE_FOLDER: &str = "index";

pub struct IndexRecord {
    root: PathBuf,
    /// Every skill's purpose and category.
    pub(super) texts: BTreeSet<String>,
}

impl IndexRecord {
    pub fn of(catalog: &Catalog) -> Self {
        let texts = catalog
            .own_skills()
            .flat_map(|skill| [index::purpose_of(skill), index::category_of(skill)]);
        Self {
            root: catalog.root().to_owned(),
            texts: texts.map(str::to_owned).collect(),
        }
    }

    /// A record that cannot be read is empty, and the next `save` replaces it.
    pub(super) fn read(root: &Path) -> Self {
        let texts = state_file(STATE_FOLDER, root)
            .and_then(|path| Files::default().read_bytes(&path).ok())
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self {
            root: root.to_owned(),
            texts: texts.unwrap_or_default(),
        }
    }

    pub fn save(&self) -> Result<()> {
        let path = state_file(STATE_FOLDER, &self.root).context("there is no home folder")?;
        change::save_state(&path, &serde_json::to_vec(&self.texts)?)
    }
}
