//! Chooses fixes that can be applied together.

use std::{collections::BTreeMap, path::Path};

use rustc_hash::FxHashMap;

use crate::{
    catalog::SkillId,
    check::Diagnostic,
    rules::{Change, Fix, FixStage, Reveals},
    source::Span,
};

/// A finding whose fix may be applied.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub diagnostic: &'a Diagnostic,
    pub fix: &'a Fix,
}

/// The skill that a finding belongs to. `None` stands for the catalog's other pages.
pub type FindingOwner<'a> = Option<&'a SkillId>;

/// The fixes of one pass.
pub type FixBatch<'a> = BTreeMap<FindingOwner<'a>, Vec<Candidate<'a>>>;

impl Candidate<'_> {
    fn stage(&self) -> FixStage {
        if self.fix.reveals == Reveals::Anything {
            FixStage::Syntax
        } else {
            self.diagnostic.rule.fix_stage
        }
    }
}

/// Each skill's most urgent fixes that do not touch; just one for a skill that `goes_singly`.
pub fn choose<'a>(
    candidates: impl Iterator<Item = Candidate<'a>>,
    goes_singly: impl Fn(FindingOwner<'_>) -> bool,
) -> FixBatch<'a> {
    let mut batch = FixBatch::new();
    for candidate in candidates {
        batch
            .entry(candidate.diagnostic.skill.as_ref())
            .or_default()
            .push(candidate);
    }
    // The index and the links to skills wait until the skills are settled.
    if batch.len() > 1 {
        batch.remove(&None);
    }
    let mut claims = TakenRanges::default();
    for (owner, candidates) in &mut batch {
        // Entries that one section lacks are added in the order in which they are declared.
        candidates.sort_by_key(
            |Candidate {
                 diagnostic: Diagnostic { finding, .. },
                 ..
             }| {
                (
                    finding.place.file.path.as_os_str(),
                    finding.place.span.start,
                    finding.related.as_ref().map(|(place, _)| place.span),
                )
            },
        );
        let stage = candidates.iter().map(Candidate::stage).min();
        let room = if goes_singly(*owner) { 1 } else { usize::MAX };
        let urgent = candidates
            .iter()
            .filter(|candidate| Some(candidate.stage()) == stage);
        *candidates = urgent
            .filter(|candidate| claims.take(candidate.fix))
            .take(room)
            .copied()
            .collect();
    }
    batch.retain(|_, candidates| !candidates.is_empty());
    batch
}

/// For each file, the start and end of each range that a chosen fix changes.
#[derive(Default)]
struct TakenRanges<'a>(FxHashMap<&'a Path, BTreeMap<usize, usize>>);

impl<'a> TakenRanges<'a> {
    /// Claims all that `fix` changes, if none of it is taken. Ranges that only meet clash too, as their order is open.
    fn take(&mut self, fix: &'a Fix) -> bool {
        let is_taken = |(path, span): (&Path, Span)| {
            let before = self
                .0
                .get(path)
                .and_then(|ranges| ranges.range(..=span.end).next_back());
            before.is_some_and(|(_, &end)| end >= span.start)
        };
        let is_free = !fix.changes.iter().map(extent).any(is_taken);
        for (path, span) in fix.changes.iter().map(extent).filter(|_| is_free) {
            self.0.entry(path).or_default().insert(span.start, span.end);
        }
        is_free
    }
}

/// The file that `change` is made to, and how much of it.
pub fn extent(change: &Change) -> (&Path, Span) {
    match change {
        Change::Edit { path, edit } => (path, edit.span),
        Change::Create { path, .. }
        | Change::Rename { from: path, .. }
        | Change::RenameFolder { from: path, .. }
        | Change::Remove { path }
        | Change::ToLf { path }
        | Change::MakeExecutable { path }
        | Change::ToUtf8 { path } => (path, Span::new(0, usize::MAX)),
    }
}
