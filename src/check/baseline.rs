//! The findings that a catalog has accepted for now, so that only new ones fail a run.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Fingerprint, Outcome, coverage::Coverage};
use crate::{
    catalog::Catalog,
    change::{Plan, Step},
    source::{Files, Place, ReadError, SourceFile, decode, paths},
    text::phrasing::without_measurements,
};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    accepted: Vec<Accepted>,
}

#[derive(Serialize, Deserialize)]
struct Accepted {
    #[serde(flatten)]
    fingerprint: Fingerprint,
    count: usize,
}

/// An entry that accepts more findings than there are.
pub struct Surplus {
    pub fingerprint: Fingerprint,
    pub accepted: usize,
    pub found: usize,
}

pub struct Baseline {
    /// With symlinks resolved. Entries' paths start from its folder, so any working folder will do.
    path: PathBuf,
    /// `None` for a baseline that is not on disk yet.
    file: Option<Arc<SourceFile>>,
    counts: BTreeMap<Fingerprint, usize>,
}

impl Baseline {
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let baseline = Self::read_or_start(files, path)?;
        match &baseline.file {
            None => bail!(
                "the baseline `{}` does not exist; `--write-baseline` makes one",
                paths::display(path)
            ),
            Some(_) => Ok(baseline),
        }
    }

    /// Fails for a file that holds something else, so that a slip of the hand overwrites nothing.
    pub fn read_or_start(files: &Files, path: &Path) -> Result<Self> {
        let (shown, path) = (paths::display(path), paths::real(path));
        // Not `Files::read`: a large catalog's baseline may pass the limit for a page.
        let file = match files.read_bytes(&path).and_then(decode) {
            Ok((text, encoding)) => Some(SourceFile::new(path.clone(), text, encoding)),
            Err(ReadError::Missing) => None,
            Err(error) => bail!("the baseline `{shown}` {error}"),
        };
        let text = file
            .as_ref()
            .map(|file| file.text.as_str())
            .filter(|text| !text.trim().is_empty());
        let entries = text
            .map_or(Ok(Vec::new()), parse)
            .map_err(|fault| anyhow!("`{shown}` {fault}"))?;
        let mut counts: BTreeMap<Fingerprint, usize> = BTreeMap::new();
        for Accepted { fingerprint, count } in entries {
            let total = counts.entry(fingerprint).or_default();
            *total = total.saturating_add(count);
        }
        Ok(Self { path, file, counts })
    }

    /// Accepts exactly the findings of `outcome`, but keeps the entries about what this run did not check.
    pub fn record(
        &mut self,
        files: &Files,
        catalogs: &[Catalog],
        outcome: &Outcome,
    ) -> Result<Plan> {
        let coverage = Coverage::of(files, catalogs, outcome);
        let mut found: BTreeMap<Fingerprint, usize> = BTreeMap::new();
        for diagnostic in &outcome.diagnostics {
            *found
                .entry(self.fingerprint(diagnostic, &diagnostic.finding.place))
                .or_default() += 1;
        }
        let mut counts = std::mem::take(&mut self.counts);
        counts.retain(|fingerprint, _| !self.is_covered(fingerprint, &coverage));
        counts.append(&mut found);
        self.counts = counts;

        let text = self.text_of(self.counts.clone())?;
        let mut plan = Plan::new(self.folder());
        match &self.file {
            Some(file) => plan.replace(file, &text),
            None => plan.create(self.path.clone(), text),
        }
        Ok(plan)
    }

    /// The step that has each entry follow its file to `new_path`, with its message as `reword` gives it for that file.
    pub fn after_move(
        &self,
        new_path: impl Fn(&Path) -> PathBuf,
        reword: impl Fn(&Path, &str) -> String,
    ) -> Result<Option<Step>> {
        let (path, mut counts) = (new_path(&self.path), BTreeMap::<Fingerprint, usize>::new());
        for (old, &count) in &self.counts {
            let file = self.locate(old);
            let (path, message) = (
                paths::relative(paths::parent(&path), &new_path(&file)),
                reword(&file, &old.message),
            );
            let total = counts
                .entry(Fingerprint {
                    path,
                    message,
                    ..old.clone()
                })
                .or_default();
            *total = total.saturating_add(count);
        }
        let Some(file) = self.file.as_ref().filter(|_| counts != self.counts) else {
            return Ok(None);
        };
        let (before, after) = (
            file.encoding.encode(&file.text),
            file.encoding.encode(&self.text_of(counts)?),
        );
        Ok(Some(Step::Replace {
            path,
            before,
            after,
        }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn text_of(&self, counts: BTreeMap<Fingerprint, usize>) -> Result<String> {
        let accepted = counts
            .into_iter()
            .map(|(fingerprint, count)| Accepted { fingerprint, count })
            .collect();
        let text = serde_json::to_string_pretty(&Stored {
            version: VERSION,
            accepted,
        })? + "\n";
        Ok(text.replace(
            '\n',
            self.file.as_ref().map_or("\n", |file| file.line_end()),
        ))
    }

    /// Takes the accepted findings out of `outcome`, and returns the entries that accept more than was found.
    pub fn apply(
        &self,
        files: &Files,
        catalogs: &[Catalog],
        outcome: &mut Outcome,
    ) -> Vec<Surplus> {
        let coverage = Coverage::of(files, catalogs, outcome);
        let mut seen: FxHashMap<&Fingerprint, usize> = FxHashMap::default();
        let before = outcome.diagnostics.len();
        outcome.diagnostics.retain_mut(|diagnostic| {
            let Some((fingerprint, &accepted)) = self.entry_for(diagnostic, &coverage) else { return true };
            let count = seen.entry(fingerprint).or_default();
            *count += 1;
            if *count > accepted && accepted > 0 {
                diagnostic.finding.help +=
                    &format!(" (the baseline accepts {accepted} like this here, so the new one may be further up)");
            }
            *count > accepted
        });
        // Only now, so that an alias never takes the entry of a finding that is known by that very message.
        outcome.diagnostics.retain(|diagnostic| {
            let mut entries = diagnostic
                .finding
                .aliases
                .iter()
                .filter_map(|(place, message)| {
                    let message = without_measurements(message);
                    self.counts.get_key_value(&Fingerprint {
                        message,
                        ..self.fingerprint(diagnostic, place)
                    })
                });
            let spare = entries.find(|&(entry, &accepted)| {
                seen.get(entry).copied().unwrap_or_default() < accepted
            });
            let Some((fingerprint, _)) = spare else {
                return true;
            };
            *seen.entry(fingerprint).or_default() += 1;
            false
        });
        outcome.baselined += before - outcome.diagnostics.len();

        let spare = |(fingerprint, &accepted): (&Fingerprint, &usize)| {
            let found = seen.get(fingerprint).copied().unwrap_or_default();
            (found < accepted && self.is_covered(fingerprint, &coverage)).then(|| Surplus {
                fingerprint: fingerprint.clone(),
                accepted,
                found,
            })
        };
        self.counts.iter().filter_map(spare).collect()
    }

    /// The file that an entry is about.
    pub fn locate(&self, fingerprint: &Fingerprint) -> PathBuf {
        paths::normalize(&self.folder().join(&fingerprint.path))
    }

    fn entry_for(
        &self,
        diagnostic: &Diagnostic,
        coverage: &Coverage<'_>,
    ) -> Option<(&Fingerprint, &usize)> {
        let at = |place: &Place| {
            self.counts
                .get_key_value(&self.fingerprint(diagnostic, place))
        };
        // A clash between two skills is reported on the other one when only that one is checked.
        let at_other_side = || {
            at(&diagnostic.finding.related.as_ref()?.0)
                .filter(|(other, _)| !self.is_covered(other, coverage))
        };
        at(&diagnostic.finding.place).or_else(at_other_side)
    }

    fn fingerprint(&self, diagnostic: &Diagnostic, place: &Place) -> Fingerprint {
        Fingerprint::of(
            diagnostic,
            paths::relative(self.folder(), &paths::in_real_folder(&place.file.path)),
        )
    }

    fn is_covered(&self, fingerprint: &Fingerprint, coverage: &Coverage<'_>) -> bool {
        coverage.includes(&self.locate(fingerprint), &fingerprint.rule)
    }

    fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }
}

/// The entries in `text`; or else what is wrong with it, as a predicate.
fn parse(text: &str) -> Result<Vec<Accepted>, String> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    let malformed = |error| {
        format!("is not a skillkit baseline: {error}; mend or delete it, or name another file")
    };
    // The version is read first, because a later one may have any shape.
    match serde_json::from_str::<Header>(text)
        .map_err(malformed)?
        .version
    {
        VERSION => Ok(serde_json::from_str::<Stored>(text)
            .map_err(malformed)?
            .accepted),
        0 => Err("is not a skillkit baseline: there is no format version 0".to_owned()),
        newer => Err(format!(
            "has format version {newer}, and this skillkit reads version {VERSION}; upgrade skillkit"
        )),
    }
}
