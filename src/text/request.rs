//! A request as someone types it, matched more loosely than word for word.
//!
//! Descriptions are too few and too short for their statistics to show which
//! words of a request are mere politeness, or that "docs" is "documentation".

use std::sync::LazyLock;

use super::{SearchIndex, Terms, index::Hit, synonyms, words};

/// What a word counts for when it is not the one that was typed.
const NEAR: f32 = 0.5;
/// What the wording of a request counts for, as opposed to its subject.
const WORDING: f32 = 0.3;
/// Shorter stems start too many unrelated words.
const MIN_SHARED_PREFIX: usize = 4;

const REQUEST_WORDS: &str = "help need want like give get tell show let know look find provide assist try make use using possible \
    able way thing something anything someone good best really hey hi hello thanks kindly interested information details specific \
    new keep go take see out now still got";

static WORDING_TERMS: LazyLock<Terms> = LazyLock::new(|| Terms::of(REQUEST_WORDS));
static SYNONYM_GROUPS: LazyLock<Vec<Terms>> =
    LazyLock::new(|| synonyms::related_words().map(Terms::of).collect());

pub struct Request<'a> {
    index: &'a SearchIndex,
    /// Each word that was typed, and the stems that it may stand for, with their weights.
    readings: Vec<(String, Vec<(String, f32)>)>,
}

impl<'a> Request<'a> {
    pub fn new(text: &str, index: &'a SearchIndex) -> Self {
        let terms = Terms::of(&format!("{text} {}", camel_case_parts(text)));
        Self {
            index,
            readings: terms
                .iter()
                .map(|term| (term.word.clone(), readings(&term.stem, index)))
                .collect(),
        }
    }

    /// The documents that match, best first.
    pub fn hits(&self) -> Vec<Hit> {
        let readings = self.readings.iter().map(|(_, readings)| {
            readings
                .iter()
                .map(|(stem, trust)| (stem.as_str(), *trust))
                .collect()
        });
        self.index.rank(readings)
    }

    /// Whether `document` matches more than the wording of the request.
    pub fn shares_subject_with(&self, document: usize) -> bool {
        let mut readings = self.readings.iter().flat_map(|(_, readings)| readings);
        readings.any(|(stem, trust)| *trust > WORDING && self.index.terms(document).contains(stem))
    }

    /// The request's words that `document` matched.
    pub fn words_matching(&self, document: usize) -> Vec<String> {
        let terms = self.index.terms(document);
        let matching = self
            .readings
            .iter()
            .filter(|(_, readings)| readings.iter().any(|(stem, _)| terms.contains(stem)));
        matching.map(|(word, _)| word.clone()).collect()
    }
}

/// The words inside identifiers such as `NullPointerException`, which people paste as they are.
fn camel_case_parts(text: &str) -> String {
    let mut parts = String::new();
    for word in words(text) {
        let starts = word
            .char_indices()
            .filter(|&(at, c)| c.is_uppercase() && word[..at].ends_with(char::is_lowercase));
        let mut from = 0;
        for (at, _) in starts {
            parts.extend([&word[from..at], " "]);
            from = at;
        }
        if from > 0 {
            parts.extend([&word[from..], " "]);
        }
    }
    parts
}

fn readings(stem: &str, index: &SearchIndex) -> Vec<(String, f32)> {
    if WORDING_TERMS.contains(stem) {
        return vec![(stem.to_owned(), WORDING)];
    }
    let synonyms = SYNONYM_GROUPS
        .iter()
        .filter(|group| group.contains(stem))
        .flat_map(Terms::iter)
        .map(|term| term.stem.as_str());
    // A stemmer leaves apart "financ" and "financi", or a word and a compound that starts with it.
    let longer = index
        .stems_from(stem)
        .filter(|_| stem.len() >= MIN_SHARED_PREFIX);
    let shorter = (MIN_SHARED_PREFIX..stem.len()).filter_map(|end| stem.get(..end));
    let near = synonyms
        .chain(longer)
        .chain(shorter)
        .map(|other| (other.to_owned(), NEAR));
    std::iter::once((stem.to_owned(), 1.0))
        .chain(near)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_outweighs_the_wording_and_near_words_count_less() {
        let index = SearchIndex::new(
            [
                "helps you find things",
                "configures pipelines",
                "repairs ci",
                "financial reports",
            ]
            .map(Terms::of)
            .into(),
        );
        let ranked = |text: &str| {
            Request::new(text, &index)
                .hits()
                .iter()
                .map(|hit| hit.document)
                .collect::<Vec<_>>()
        };
        assert_eq!(ranked("help me with ci"), [2, 1, 0]);
        assert_eq!(
            (ranked("finance"), ranked("buildReport")),
            (vec![3], vec![3, 1, 2])
        );
        assert_eq!(
            Request::new("help me fix the CI", &index).words_matching(2),
            ["ci", "fix"]
        );
    }
}
