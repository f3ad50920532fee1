//! `manifest.json`, which lists the archives in a folder with their checksums.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{ship::update::Update, source::paths};

const FILE: &str = "manifest.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct PackManifest {
    version: u64,
    pub skills: Vec<Single>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bundles: Vec<Bundle>,
}

/// The archive of one skill.
#[derive(Serialize, Deserialize)]
pub struct Single {
    pub name: String,
    pub description: String,
    /// A digest of the way from the manifest to the folder that was packed, which tells one catalog's archives from
    /// another's and publishes no path. The first manifests do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<String>,
    #[serde(flatten)]
    pub archive: Archive,
}

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    pub name: String,
    pub skills: Vec<String>,
    #[serde(flatten)]
    pub archive: Archive,
}

#[derive(Serialize, Deserialize)]
pub struct Archive {
    pub file: String,
    pub bytes: u64,
    pub sha256: String,
}

impl PackManifest {
    /// That of an earlier run. Any other `manifest.json` is the user's.
    pub fn read(update: &mut Update, folder: &Path) -> Result<Self> {
        let (path, empty) = (
            folder.join(FILE),
            Self {
                version: VERSION,
                skills: Vec::new(),
                bundles: Vec::new(),
            },
        );
        let Some(old) = update.existing(&path)? else {
            return Ok(empty);
        };
        let is_ours = |manifest: &Self| {
            let is_archive =
                |file: &str| file.ends_with(".zip") && paths::name(Path::new(file)) == file;
            manifest.version == VERSION
                && manifest.archives().all(|archive| is_archive(&archive.file))
        };
        let read = update
            .disk
            .read(&path)
            .ok()
            .and_then(|file| serde_json::from_str(&file.text).ok());
        Ok(read.filter(is_ours).unwrap_or_else(|| {
            update.claim(&path, &old, None);
            empty
        }))
    }

    pub fn archives(&self) -> impl Iterator<Item = &Archive> {
        self.skills
            .iter()
            .map(|skill| &skill.archive)
            .chain(self.bundles.iter().map(|bundle| &bundle.archive))
    }

    pub fn save(mut self, update: &mut Update, folder: &Path) -> Result<()> {
        self.skills.sort_by(|a, b| a.name.cmp(&b.name));
        self.bundles.sort_by(|a, b| a.name.cmp(&b.name));
        update.put_list(folder.join(FILE), &self)
    }
}
