//! Finds requirements that clash or repeat, across and within specs, and indexes them for a reader.
//!
//! `extract` picks statements out of the Markdown, and `parsed` prepares each for comparison. `certain` and `values`
//! find the firm conflicts; `alike` and `topics` find those that a reader must judge.

mod alike;
mod certain;
pub mod command;
mod duplicates;
mod extract;
mod finding;
mod index;
mod language;
mod markers;
mod parsed;
mod passages;
mod reordering;
mod report;
mod saving;
mod sources;
mod statement;
mod subjects;
mod topics;
mod values;

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use duplicates::Duplicate;
use finding::{Clash, Conflict, ConflictSeverity, ConflictType};
use index::IndexEntry;
use parsed::{Compared, ParsedStatement};
use sources::{SpecFiles, SpecSelection};
use statement::SpecStatement;

use crate::source::{Files, paths};

struct Analysis {
    spec_count: usize,
    decision_files: Vec<PathBuf>,
    statements: Vec<SpecStatement>,
    /// Firm ones first, then by severity, then the most alike.
    conflicts: Vec<Conflict>,
    duplicates: Vec<Duplicate>,
    /// The statements that repeat no other, each by its position.
    index: Vec<(usize, IndexEntry)>,
    subjects: Vec<subjects::CommonPhrase>,
    /// What was skipped or only partly read, and why.
    warnings: Vec<String>,
}

impl Analysis {
    fn of(files: &Files, selection: &SpecSelection) -> Result<Self> {
        let mut sources = sources::load(files, selection)?;
        let mut statements = gather(&mut sources);
        sources.warnings.extend(language::warning(&statements));
        let parsed_all: Vec<_> = statements.par_iter().map(ParsedStatement::of).collect();
        inherit_priorities(&mut statements, &parsed_all);
        let mut all = Vec::new();
        for (at, (statement, parsed)) in statements.iter().zip(&parsed_all).enumerate() {
            all.push(Compared {
                at,
                statement,
                parsed,
            });
        }
        let duplicates = duplicates::find(&all);
        let repeats = duplicates.iter().flat_map(|group| &group.sources[1..]);
        let repeats: FxHashSet<usize> = repeats.copied().collect();
        let mut kept = all.clone();
        kept.retain(|side| !repeats.contains(&side.at));
        let index = kept
            .iter()
            .map(|&side| (side.at, IndexEntry::of(side.statement)))
            .collect();
        kept.retain(|side| side.statement.is_english);
        let decision_files = sources.decisions.iter().map(|file| file.path().to_owned());
        Ok(Self {
            spec_count: sources.specs.len(),
            decision_files: decision_files.collect(),
            conflicts: conflicts(&all, &kept, &statements),
            index,
            subjects: subjects::widest(&all),
            duplicates,
            statements,
            warnings: sources.warnings,
        })
    }

    /// Returns the positions of the statements on `subject`, best first, and keeps only the findings that touch them.
    fn narrow_to(&mut self, subject: &str) -> Vec<usize> {
        let found = subjects::statements_about(subject, &self.statements);
        let touches = |sources: &[usize]| sources.iter().any(|at| found.contains(at));
        self.conflicts
            .retain(|conflict| touches(&conflict.clash.sources));
        self.duplicates
            .retain(|duplicate| touches(&duplicate.sources));
        found
    }
}

/// The statements of the decisions and then the specs, less what a template wrote.
fn gather(sources: &mut SpecFiles) -> Vec<SpecStatement> {
    let mut boilerplate = FxHashSet::default();
    for template in &sources.templates {
        let found = extract::statements(template, Some(""));
        boilerplate.extend(found.into_iter().map(|it| it.text));
    }
    let mut statements = Vec::new();
    sources.decisions.retain(|document| {
        let found = extract::statements(document, None);
        let is_unfilled = found.is_empty() && markers::has_template_slot(document.body());
        statements.extend(found);
        !is_unfilled
    });
    let specs: Vec<_> = sources
        .specs
        .par_iter()
        .map(|(feature, document)| extract::statements(document, Some(feature)))
        .collect();
    for ((_, document), mut found) in sources.specs.iter().zip(specs) {
        found.retain(|statement| !boilerplate.contains(&statement.text));
        if found.is_empty() {
            let shown = paths::display(document.path());
            let warning = format!("`{shown}` states no requirements; skipped");
            sources.warnings.push(warning);
        }
        statements.append(&mut found);
    }
    statements
}

/// Spec Kit gives priorities to stories alone. A requirement takes that of the story which has most of its words.
fn inherit_priorities(statements: &mut [SpecStatement], mut parsed_all: &[ParsedStatement]) {
    /// The story must have at least a third of them.
    const MAX_WORDS_PER_SHARED_WORD: usize = 3;
    for spec in statements.chunk_by_mut(|a, b| a.is_beside(b)) {
        let own = parsed_all.split_off(..spec.len()).unwrap_or_default();
        let mut stories = BTreeMap::<u8, FxHashSet<&str>>::new();
        for (statement, parsed) in spec.iter().zip(own) {
            if let (true, Some(priority)) = (statement.section.is_example(), statement.priority) {
                let stems = parsed.terms.iter().map(|term| term.stem.as_str());
                stories.entry(priority).or_default().extend(stems);
            }
        }
        for (statement, ParsedStatement { terms, .. }) in spec.iter_mut().zip(own) {
            let stems = || terms.iter().map(|term| term.stem.as_str());
            let shared = |story: &FxHashSet<&str>| stems().filter(|it| story.contains(it)).count();
            let best = stories.iter().rev().max_by_key(|(_, story)| shared(story));
            let served = best.filter(|(_, story)| {
                stories.len() == 1 || shared(story) * MAX_WORDS_PER_SHARED_WORD >= terms.len()
            });
            statement.story_priority = served.map(|(&priority, _)| priority);
        }
    }
}

/// Each pair once, as the surest detector has it. Two entities may differ in several fields, each a conflict of its own.
fn conflicts(
    all: &[Compared<'_>],
    kept: &[Compared<'_>],
    statements: &[SpecStatement],
) -> Vec<Conflict> {
    let detectors = [
        values::clashes,
        certain::clashes,
        certain::priorities,
        topics::clashes,
        alike::clashes,
        topics::renamings,
    ];
    let mut clashes: Vec<Clash> = detectors
        .par_iter()
        .flat_map_iter(|detect| detect(kept))
        .collect();
    clashes.sort_by_key(|clash| clash.doubt.is_some());
    let mut seen = FxHashSet::default();
    clashes
        .retain(|clash| seen.insert(clash.sources) || clash.kind == Some(ConflictType::DataModel));
    clashes.sort_by(|a, b| {
        b.likeness
            .total_cmp(&a.likeness)
            .then(a.sources.cmp(&b.sources))
    });
    let mut conflicts = Vec::new();
    for clash in clashes {
        let by_topic = || topics::kind_of(&clash, clash.sources.map(|at| all[at]));
        let kind = clash.kind.unwrap_or_else(by_topic);
        conflicts.push(Conflict::new(kind, clash, statements));
    }
    conflicts.sort_by_key(|conflict| (conflict.clash.doubt.is_some(), conflict.severity));
    conflicts
}
