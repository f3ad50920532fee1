//! A baseline as it is on disk.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{change::added_key, check::Fingerprint};

pub const VERSION: u64 = 2;

/// How many findings each entry accepts.
pub type Counts = BTreeMap<Entry, usize>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// From the baseline's folder, so that any working folder will do.
    pub path: String,
    pub rule: String,
    #[serde(flatten)]
    pub known_by: KnownBy,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KnownBy {
    Subject(String),
    /// An entry of version 1. It keeps this form until a run that checks its file rewrites the baseline.
    Message(String),
}

impl KnownBy {
    pub fn text(&self) -> &str {
        match self {
            Self::Subject(text) | Self::Message(text) => text,
        }
    }
}

impl From<Fingerprint> for Entry {
    fn from(fingerprint: Fingerprint) -> Self {
        Self {
            path: fingerprint.path,
            rule: fingerprint.rule,
            known_by: KnownBy::Subject(fingerprint.subject),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredBaseline {
    version: u64,
    accepted: Vec<StoredEntry>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry {
    #[serde(flatten)]
    entry: Entry,
    count: usize,
}

pub fn add(counts: &mut Counts, entry: Entry, count: usize) {
    let total = counts.entry(entry).or_default();
    *total = total.saturating_add(count);
}

/// The version and entries of `text`; or else what is wrong with it, to follow the file's name.
pub fn parse(text: &str) -> Result<(u64, Counts), String> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    let malformed = |error| {
        format!("is not a skillkit baseline: {error}; mend or delete it, or name another file")
    };
    // The version is read first, because a later one may have any shape.
    let Header { version } = serde_json::from_str(text).map_err(malformed)?;
    if version == 0 {
        return Err("is not a skillkit baseline: there is no format version 0".to_owned());
    }
    if version > VERSION {
        return Err(format!(
            "has format version {version}, and this skillkit reads up to version {VERSION}; upgrade skillkit"
        ));
    }
    let stored: StoredBaseline = serde_json::from_str(text).map_err(malformed)?;
    let mut counts = Counts::new();
    for StoredEntry { entry, count } in stored.accepted {
        add(&mut counts, entry, count);
    }
    Ok((version, counts))
}

/// What writing the baseline `text` again would lose, to follow the file's name.
pub fn addition_to(text: &str) -> Option<String> {
    added_key::<StoredBaseline>(text)
}

pub fn to_text(version: u64, counts: &Counts) -> serde_json::Result<String> {
    let accepted = counts
        .iter()
        .map(|(entry, &count)| StoredEntry {
            entry: entry.clone(),
            count,
        })
        .collect();
    Ok(serde_json::to_string_pretty(&StoredBaseline { version, accepted })? + "\n")
}
