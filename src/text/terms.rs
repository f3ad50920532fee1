//! The words that carry meaning, reduced to stems.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::{is_stop_word, is_unspaced, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub stem: String,
    /// The first word that had this stem, in lowercase, for showing to people.
    pub word: String,
    pub count: usize,
}

/// A text's distinct terms, sorted by stem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms(Vec<Term>);

impl Terms {
    pub fn of(text: &str) -> Self {
        let mut terms = Vec::new();
        for word in words(text) {
            let word = word.to_lowercase().replace('’', "'");
            if word.contains(is_unspaced) {
                terms.extend(character_pairs(&word).map(|pair| Term {
                    stem: pair.clone(),
                    word: pair,
                    count: 1,
                }));
            } else if !is_stop_word(&word) {
                terms.push(Term {
                    stem: stem(&word),
                    word,
                    count: 1,
                });
            }
        }
        terms.into_iter().collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        self.0.iter()
    }

    pub fn contains(&self, stem: &str) -> bool {
        self.0
            .binary_search_by(|term| term.stem.as_str().cmp(stem))
            .is_ok()
    }

    /// The terms that `other` has too.
    pub fn shared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Term> {
        self.iter().filter(|term| other.contains(&term.stem))
    }

    /// The terms that `other` lacks.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Term> {
        self.iter().filter(|term| !other.contains(&term.stem))
    }

    /// The share of these terms that `other` has too, from 0 to 1.
    pub fn covered_by(&self, other: &Self) -> f32 {
        self.shared(other).count() as f32 / self.len().max(1) as f32
    }

    /// Shared terms over all terms (Jaccard's index), from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let shared = self.shared(other).count();
        shared as f32 / (self.len() + other.len() - shared).max(1) as f32
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut terms: Vec<Term> = terms.into_iter().collect();
        terms.sort_by(|a, b| a.stem.cmp(&b.stem));
        terms.dedup_by(|repeat, first| {
            let is_repeat = repeat.stem == first.stem;
            first.count += if is_repeat { repeat.count } else { 0 };
            is_repeat
        });
        Self(terms)
    }
}

/// The stem of a lowercase word.
pub fn stem(word: &str) -> String {
    thread_local! {
        /// Stemming is slow, and a catalog has the same few thousand words over and over.
        static KNOWN: RefCell<FxHashMap<String, String>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(stem) = known.get(word) {
            return stem.clone();
        }
        let stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
        known.insert(word.to_owned(), stem.clone());
        stem
    })
}

/// Without a dictionary, overlapping pairs are the usual stand-in for words.
fn character_pairs(word: &str) -> impl Iterator<Item = String> {
    let characters: Vec<char> = word.chars().collect();
    (0..characters.len().max(2) - 1).map(move |at| characters[at..].iter().take(2).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_meet_and_stop_words_go() {
        let terms = Terms::of("The tests are failing; it failed a test");
        let found: Vec<_> = terms
            .iter()
            .map(|term| (term.stem.as_str(), term.word.as_str(), term.count))
            .collect();
        assert_eq!(found, [("fail", "failing", 2), ("test", "tests", 2)]);
        assert_eq!(Terms::of("failed builds").covered_by(&terms), 0.5);
        assert_eq!(
            Terms::of("翻译文档")
                .shared(&Terms::of("把文档翻译"))
                .count(),
            2
        );
    }
}
