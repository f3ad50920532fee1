//! What makes a finding the same one after lines have moved. Baselines, `--since`, SARIF and GitLab
//! reports share it.

use rustc_hash::FxHashMap;

use sha2::{Digest, Sha256};

use super::Diagnostic;
use crate::source::hexadecimal;

/// Users store these, so a change to how one is made needs a new baseline version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint {
    pub path: String,
    pub rule: String,
    pub subject: String,
}

impl Fingerprint {
    /// `path` names the finding's file in a way that does not depend on the working folder.
    pub fn of(diagnostic: &Diagnostic, path: String) -> Self {
        Self {
            path,
            rule: diagnostic.rule.id().to_owned(),
            subject: diagnostic.finding.subject.clone(),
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
            subject,
        } = &fingerprint;
        let digest = Sha256::new().chain_update(format!("{path}\0{rule}\0{subject}\0"));
        let repeats = self.0.entry(fingerprint).or_default();
        *repeats += 1;
        hexadecimal(digest.chain_update(repeats.to_string()))[..32].to_owned()
    }
}
