//! What makes a finding the same one after lines have moved. Baselines, SARIF and GitLab reports share it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Diagnostic;
use crate::text::phrasing::without_measurements;

/// Users store these, so a change to how one is made needs a new baseline version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: String,
    pub rule: String,
    /// The message, without the parts that change while the fault stays.
    pub message: String,
}

impl Fingerprint {
    /// `path` names the finding's file in a way that does not depend on the working folder.
    pub fn of(diagnostic: &Diagnostic, path: String) -> Self {
        let finding = &diagnostic.finding;
        let message = finding
            .identity
            .clone()
            .unwrap_or_else(|| without_measurements(&finding.message));
        Self {
            path,
            rule: diagnostic.rule.id().to_owned(),
            message,
        }
    }
}

/// Hands out a different hash for each finding, even for repeats, which CI systems would fold into one.
#[derive(Default)]
pub struct Hashes(FxHashMap<Fingerprint, usize>);

impl Hashes {
    pub fn next(&mut self, fingerprint: Fingerprint) -> String {
        let Fingerprint {
            path,
            rule,
            message,
        } = &fingerprint;
        let digest = Sha256::new().chain_update(format!("{path}\0{rule}\0{message}\0"));
        let repeats = self.0.entry(fingerprint).or_default();
        *repeats += 1;
        digest.chain_update(repeats.to_string()).finalize()[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}
