//! The index for a reader: what the specs speak of, and what each says about one subject.

use std::collections::{BTreeMap, BTreeSet};

use super::{parsed::Compared, statement::SpecStatement};
use crate::text::{Request, SearchIndex, Terms};

const MAX_STATEMENTS: usize = 40;
const MAX_SUBJECTS: usize = 20;

/// A phrase that several specs use.
#[derive(Default, serde::Serialize)]
pub struct CommonPhrase {
    pub subject: String,
    pub features: BTreeSet<String>,
    pub mentions: usize,
}

/// The positions of the statements on `subject`, best first.
pub fn statements_about(subject: &str, statements: &[SpecStatement]) -> Vec<usize> {
    let terms = |statement: &SpecStatement| {
        let id = statement.id.as_deref().unwrap_or_default();
        let context = statement.context().unwrap_or_default();
        Terms::of(&format!("{id} {context} {}", statement.text))
    };
    let index = SearchIndex::new(statements.iter().map(terms).collect());
    Request::new(subject, &index)
        .hits()
        .iter()
        .take(MAX_STATEMENTS)
        .map(|hit| hit.document)
        .collect()
}

/// The phrases of two words that the most specs use. Single words are too broad to read by.
pub fn widest(sides: &[Compared<'_>]) -> Vec<CommonPhrase> {
    let mut subjects = BTreeMap::<[&str; 2], CommonPhrase>::new();
    for side in sides
        .iter()
        .filter(|side| side.statement.is_english && !side.statement.section.is_example())
    {
        let Some(feature) = &side.statement.feature else {
            continue;
        };
        for (keys, phrase) in side.parsed.word_pairs() {
            let known = subjects.entry(keys).or_default();
            if known.mentions == 0 || phrase.len() < known.subject.len() {
                known.subject = phrase.to_lowercase();
            }
            known.features.insert(feature.clone());
            known.mentions += 1;
        }
    }
    let mut subjects: Vec<CommonPhrase> = subjects
        .into_values()
        .filter(|subject| subject.features.len() > 1)
        .collect();
    subjects.sort_by_key(|subject| std::cmp::Reverse((subject.features.len(), subject.mentions)));
    subjects.truncate(MAX_SUBJECTS);
    subjects
}
