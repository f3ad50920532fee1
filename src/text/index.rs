use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Term, Terms};

/// BM25's usual constants: how fast repeats stop counting, and how much length matters.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

/// A term in more documents tells little, and would make a search for each document cost the square of their number.
const MAX_HOLDERS: usize = 200;

/// An inverted index over short texts, which are known by their position.
#[derive(Debug)]
pub struct SearchIndex {
    documents: Vec<Terms>,
    lengths: Vec<usize>,
    total_length: usize,
    /// For each stem, the documents that have it, in order, and how often.
    postings: FxHashMap<String, Vec<(usize, f32)>>,
    sorted_stems: OnceLock<Vec<String>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub document: usize,
    pub score: f32,
}

impl SearchIndex {
    pub fn new(documents: Vec<Terms>) -> Self {
        let mut postings: FxHashMap<String, Vec<(usize, f32)>> = FxHashMap::default();
        for (document, terms) in documents.iter().enumerate() {
            for term in terms.iter() {
                postings
                    .entry(term.stem.clone())
                    .or_default()
                    .push((document, term.count as f32));
            }
        }
        let lengths: Vec<usize> = documents.iter().map(length).collect();
        Self {
            total_length: lengths.iter().sum(),
            lengths,
            documents,
            postings,
            sorted_stems: OnceLock::new(),
        }
    }

    /// Gives one document other terms. The index then answers as a new one would.
    pub fn replace(&mut self, document: usize, terms: Terms) {
        for term in self.documents[document].iter() {
            if let Some(holders) = self.postings.get_mut(&term.stem) {
                holders.retain(|&(holder, _)| holder != document);
                if holders.is_empty() {
                    self.postings.remove(&term.stem);
                }
            }
        }
        for term in terms.iter() {
            let holders = self.postings.entry(term.stem.clone()).or_default();
            holders.insert(
                holders.partition_point(|&(holder, _)| holder < document),
                (document, term.count as f32),
            );
        }
        self.total_length = self.total_length - self.lengths[document] + length(&terms);
        self.lengths[document] = length(&terms);
        self.documents[document] = terms;
        self.sorted_stems.take();
    }

    pub fn terms(&self, document: usize) -> &Terms {
        &self.documents[document]
    }

    /// The documents that share a telling term with `query`, best first.
    pub fn search(&self, query: &Terms) -> Vec<Hit> {
        let is_telling = |term: &&Term| {
            self.postings
                .get(&term.stem)
                .is_some_and(|holders| holders.len() <= MAX_HOLDERS)
        };
        self.rank(
            query
                .iter()
                .filter(is_telling)
                .map(|term| vec![(term.stem.as_str(), 1.0)]),
        )
    }

    /// The stems that start with `prefix`, in order.
    pub fn stems_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let stems = self.sorted_stems.get_or_init(|| {
            let mut stems: Vec<String> = self.postings.keys().cloned().collect();
            stems.sort_unstable();
            stems
        });
        let from = stems.partition_point(|stem| stem.as_str() < prefix);
        stems[from..]
            .iter()
            .map(String::as_str)
            .take_while(move |stem| stem.starts_with(prefix))
    }

    /// Scores a query whose every word has a few weighted readings. A document gets the best reading of each.
    pub fn rank<'a>(&self, query: impl Iterator<Item = Vec<(&'a str, f32)>>) -> Vec<Hit> {
        let mut scores: FxHashMap<usize, f32> = FxHashMap::default();
        let mut best: FxHashMap<usize, f32> = FxHashMap::default();
        for readings in query {
            for (holders, trust) in readings
                .into_iter()
                .filter_map(|(stem, trust)| Some((self.postings.get(stem)?, trust)))
            {
                let rarity =
                    ((self.documents.len() as f32 + 1.0) / (holders.len() as f32 + 0.5)).ln();
                for &(document, count) in holders {
                    let score = best.entry(document).or_default();
                    *score = score.max(trust * rarity * self.weight(document, count));
                }
            }
            for (document, score) in best.drain() {
                *scores.entry(document).or_default() += score;
            }
        }
        let mut hits: Vec<Hit> = scores
            .into_iter()
            .map(|(document, score)| Hit { document, score })
            .collect();
        hits.sort_by(|a, b| {
            b.score
                .total_cmp(&a.score)
                .then(a.document.cmp(&b.document))
        });
        hits
    }

    /// What `count` uses of a term are worth in `document`.
    fn weight(&self, document: usize, count: f32) -> f32 {
        let average = (self.total_length as f32 / self.documents.len() as f32).max(1.0);
        let damping = SATURATION
            * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths[document] as f32 / average);
        count * (SATURATION + 1.0) / (count + damping)
    }
}

fn length(terms: &Terms) -> usize {
    terms.iter().map(|term| term.count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replacing_a_document_scores_as_a_new_index_does() {
        let scores = |index: &SearchIndex| -> Vec<_> {
            index
                .search(&Terms::of("fix plan build test"))
                .iter()
                .map(|hit| (hit.document, hit.score))
                .collect()
        };
        let mut index = SearchIndex::new(
            ["fix the build", "fix the tests", "plan work"]
                .map(Terms::of)
                .into(),
        );
        index.replace(1, Terms::of("plan a long build, and build it"));
        let new = SearchIndex::new(
            [
                "fix the build",
                "plan a long build, and build it",
                "plan work",
            ]
            .map(Terms::of)
            .into(),
        );
        assert_eq!(scores(&index), scores(&new));
    }

    #[test]
    fn a_rare_word_outweighs_a_common_one() {
        let index = SearchIndex::new(
            [
                "fix the build",
                "fix the tests",
                "fix the docs",
                "plan work",
            ]
            .map(Terms::of)
            .into(),
        );
        let ranked: Vec<_> = index
            .search(&Terms::of("fixing a test"))
            .iter()
            .map(|hit| hit.document)
            .collect();
        assert_eq!(ranked, [1, 0, 2]);
    }
}
