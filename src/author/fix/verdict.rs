//! Judges fixes by what the rules find once they are applied.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{
    Pages,
    batch::{Candidate, extent},
    soundness,
};
use crate::{
    catalog::Catalog,
    check::Diagnostic,
    rules::{Change, Reveals},
    source::paths,
};

/// One skill at one moment.
pub struct View<'a> {
    pub diagnostics: &'a [&'a Diagnostic],
    pub pages: &'a Pages<'a>,
    pub catalog: &'a Catalog,
}

/// Why `applied`, which led from `before` to `after`, cannot stand. A finding that `will_be_mended` is only a step on the way.
pub fn objection(
    applied: &[Candidate<'_>],
    before: &View<'_>,
    after: &View<'_>,
    will_be_mended: impl Fn(&Diagnostic) -> bool,
) -> Option<String> {
    broken_file(applied, before, after)
        .or_else(|| added_fault(applied, before, after, will_be_mended))
        .or_else(|| {
            is_in_vain(applied, before, after).then(|| "it would not mend the finding".to_owned())
        })
}

fn broken_file(applied: &[Candidate<'_>], before: &View<'_>, after: &View<'_>) -> Option<String> {
    let changes = applied.iter().flat_map(|candidate| &candidate.fix.changes);
    let mut edited = changes
        .filter(|change| matches!(change, Change::Edit { .. }))
        .map(|change| extent(change).0);
    let broken = edited.find(
        |path| match (before.pages.get(path), after.pages.get(path)) {
            (Some(old), Some(new)) => old.frontmatter.is_ok() && new.frontmatter.is_err(),
            (Some(_), None) => true,
            // Agents, manifests and the like are no part of the model.
            (None, _) => {
                let texts = before
                    .catalog
                    .text_of(path)
                    .zip(after.catalog.text_of(path));
                texts.is_some_and(|(old, new)| soundness::is_spoilt(&old, &new))
            }
        },
    )?;
    Some(format!(
        "`{}` would no longer parse as it is written",
        paths::name(broken)
    ))
}

fn added_fault(
    applied: &[Candidate<'_>],
    before: &View<'_>,
    after: &View<'_>,
    will_be_mended: impl Fn(&Diagnostic) -> bool,
) -> Option<String> {
    // A message may change with the text around it, so faults are counted by kind.
    let kind = |diagnostic: &Diagnostic| (diagnostic.rule.id(), diagnostic.severity.name());
    let mut left = tally(before.diagnostics.iter().map(|diagnostic| kind(diagnostic)));
    for candidate in applied {
        *left.entry(kind(candidate.diagnostic)).or_default() -= 1;
    }
    let mut reveals: Vec<Reveals> = applied
        .iter()
        .map(|candidate| candidate.fix.reveals)
        .collect();
    reveals.dedup();
    let mut lasting: Vec<&Diagnostic> = after.diagnostics.to_vec();
    lasting.retain(|found| {
        !will_be_mended(found) && !reveals.iter().any(|reveals| reveals.includes(found.rule))
    });
    let known = tally(
        before
            .diagnostics
            .iter()
            .map(|diagnostic| &diagnostic.finding.message),
    );
    lasting.sort_by_key(|found| !known.contains_key(&found.finding.message));
    let added = lasting.into_iter().find(|found| {
        let count = left.entry(kind(found)).or_default();
        *count -= 1;
        *count < 0
    })?;
    Some(format!(
        "it would add a fault ({}: {})",
        added.rule.id(),
        added.finding.message
    ))
}

/// Whether a finding outlives its fix, which would then be applied for ever.
fn is_in_vain(applied: &[Candidate<'_>], before: &View<'_>, after: &View<'_>) -> bool {
    let count = |view: &View<'_>| {
        tally(
            view.diagnostics
                .iter()
                .map(|diagnostic| diagnostic.finding.message.clone()),
        )
    };
    let (old, new) = (count(before), count(after));
    applied.iter().any(|candidate| {
        let finding = &candidate.diagnostic.finding;
        let is_same = |found: &&Diagnostic| {
            let (place, other) = (&finding.place, &found.finding.place);
            (&place.file.path, place.span.start) == (&other.file.path, other.span.start)
                && found.finding.message == finding.message
        };
        // The parser stops at its first error, and the next may read the same.
        new.get(&finding.message) >= old.get(&finding.message)
            && (candidate.fix.reveals != Reveals::Anything || after.diagnostics.iter().any(is_same))
    })
}

fn tally<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> FxHashMap<K, isize> {
    let mut counts = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}
