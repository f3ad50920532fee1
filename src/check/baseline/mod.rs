//! The findings that a catalog has accepted for now, so that only new ones fail a run.

mod stored;
mod version_1;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;

use self::stored::{Counts, Entry, KnownBy, VERSION};
use super::{Diagnostic, Fingerprint, Outcome, coverage::Coverage};
use crate::{
    catalog::Catalog,
    change::{Plan, Step},
    source::{Files, Place, ReadError, SourceFile, decode, paths},
};

/// An entry that accepts more findings than there are.
pub struct Surplus {
    pub entry: Entry,
    pub accepted: usize,
    pub found: usize,
}

/// What a run has to say about a baseline.
pub struct BaselineRemarks {
    pub surplus: Vec<Surplus>,
    /// The findings that an entry of version 1 accepts although it has another message.
    pub doubtful: Vec<Diagnostic>,
}

pub struct Baseline {
    /// With symlinks resolved.
    path: PathBuf,
    /// `None` for a baseline that is not on disk yet.
    file: Option<Arc<SourceFile>>,
    version: u64,
    counts: Counts,
}

/// How many findings each entry has accepted in this run.
#[derive(Default)]
struct Tally<'a>(FxHashMap<&'a Entry, usize>);

impl<'a> Tally<'a> {
    /// Counts one more finding, unless `entry` has reached its `limit`.
    fn take(&mut self, entry: &'a Entry, limit: usize) -> bool {
        let taken = self.0.entry(entry).or_default();
        let has_room = *taken < limit;
        *taken += usize::from(has_room);
        has_room
    }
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
        let (version, counts) = match text {
            Some(text) => stored::parse(text).map_err(|fault| anyhow!("`{shown}` {fault}"))?,
            None => (VERSION, Counts::new()),
        };
        Ok(Self {
            path,
            file,
            version,
            counts,
        })
    }

    /// Accepts exactly the findings of `outcome`, but keeps the entries about what this run did not check.
    pub fn record(
        &mut self,
        files: &Files,
        catalogs: &[Catalog],
        outcome: &Outcome,
    ) -> Result<Plan> {
        let coverage = Coverage::of(files, catalogs, outcome);
        let mut found = Counts::new();
        for diagnostic in &outcome.diagnostics {
            let fingerprint = Fingerprint::of(diagnostic, self.path_of(&diagnostic.finding.place));
            stored::add(&mut found, fingerprint.into(), 1);
        }
        let mut counts = std::mem::take(&mut self.counts);
        counts.retain(|entry, _| !self.is_covered(entry, &coverage));
        counts.append(&mut found);
        (self.version, self.counts) = (VERSION, counts);

        let text = self.text_of(&self.counts)?;
        let mut plan = Plan::new(self.folder());
        match &self.file {
            Some(file) => plan.replace(file, &text),
            None => plan.create(self.path.clone(), text),
        }
        Ok(plan)
    }

    /// The step that has each entry follow its file to `new_path`. `new_subject` gives a subject's new spelling in a
    /// file, where the move changes it.
    pub fn after_move(
        &self,
        new_path: impl Fn(&Path) -> PathBuf,
        new_subject: impl Fn(&Path, &str) -> Option<String>,
    ) -> Result<Option<Step>> {
        let (path, mut counts) = (new_path(&self.path), Counts::new());
        for (old, &count) in &self.counts {
            let (file, mut new) = (self.locate(old), old.clone());
            new.path = paths::relative(paths::parent(&path), &new_path(&file));
            if let KnownBy::Subject(subject) = &mut new.known_by
                && let Some(respelt) = new_subject(&file, subject)
            {
                *subject = respelt;
            }
            stored::add(&mut counts, new, count);
        }
        let Some(file) = self.file.as_ref().filter(|_| counts != self.counts) else {
            return Ok(None);
        };
        Ok(Some(Step::Replace {
            path,
            before: file.encoding.encode(&file.text),
            after: file.encoding.encode(&self.text_of(&counts)?),
        }))
    }

    /// Takes the accepted findings out of `outcome`.
    pub fn apply(
        &self,
        files: &Files,
        catalogs: &[Catalog],
        outcome: &mut Outcome,
    ) -> BaselineRemarks {
        let coverage = Coverage::of(files, catalogs, outcome);
        let (mut tally, before) = (Tally::default(), outcome.diagnostics.len());
        outcome
            .diagnostics
            .retain_mut(|diagnostic| !self.accept(diagnostic, &coverage, &mut tally));
        let doubtful = version_1::accept(self, &coverage, &mut tally, outcome);
        outcome.baselined += before - outcome.diagnostics.len();

        let mut surplus = Vec::new();
        for (entry, &accepted) in &self.counts {
            let found = tally.0.get(entry).copied().unwrap_or_default();
            if found < accepted && self.is_covered(entry, &coverage) {
                surplus.push(Surplus {
                    entry: entry.clone(),
                    accepted,
                    found,
                });
            }
        }
        BaselineRemarks { surplus, doubtful }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that an entry is about.
    pub fn locate(&self, entry: &Entry) -> PathBuf {
        paths::normalize(&self.folder().join(&entry.path))
    }

    /// Whether an entry with the finding's subject still has room for it.
    fn accept<'a>(
        &'a self,
        diagnostic: &mut Diagnostic,
        coverage: &Coverage<'_>,
        tally: &mut Tally<'a>,
    ) -> bool {
        let subject = KnownBy::Subject(diagnostic.finding.subject.clone());
        let found = self
            .entries_for(diagnostic, &subject, coverage)
            .find_map(|entry| self.counts.get_key_value(&entry));
        let Some((entry, &count)) = found else {
            return false;
        };
        let is_accepted = tally.take(entry, count);
        if !is_accepted && count > 0 {
            diagnostic.finding.help += &format!(
                " (the baseline accepts {count} like this here, so the new one may be further up)"
            );
        }
        is_accepted
    }

    /// The entries that would stand for a finding. A clash between two skills is reported on whichever is checked,
    /// so an entry about the other one counts if this run leaves that out.
    fn entries_for(
        &self,
        diagnostic: &Diagnostic,
        known_by: &KnownBy,
        coverage: &Coverage<'_>,
    ) -> impl Iterator<Item = Entry> + use<> {
        let entry_at = |place: &Place| Entry {
            path: self.path_of(place),
            rule: diagnostic.rule.id().to_owned(),
            known_by: known_by.clone(),
        };
        let finding = &diagnostic.finding;
        let other_side = finding.related.as_ref().map(|(place, _)| entry_at(place));
        let unchecked = other_side.filter(|entry| !self.is_covered(entry, coverage));
        std::iter::once(entry_at(&finding.place)).chain(unchecked)
    }

    fn path_of(&self, place: &Place) -> String {
        paths::relative(self.folder(), &paths::in_real_folder(&place.file.path))
    }

    fn is_covered(&self, entry: &Entry, coverage: &Coverage<'_>) -> bool {
        coverage.includes(&self.locate(entry), &entry.rule)
    }

    fn text_of(&self, counts: &Counts) -> Result<String> {
        if let Some(fault) = self
            .file
            .as_ref()
            .and_then(|file| stored::addition_to(&file.text))
        {
            let shown = paths::display(&self.path);
            bail!(
                "the baseline `{shown}` {fault}, so nothing was changed; move that note to another file"
            );
        }
        let line_end = self.file.as_ref().map_or("\n", |file| file.line_end());
        Ok(stored::to_text(self.version, counts)?.replace('\n', line_end))
    }

    fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }
}
