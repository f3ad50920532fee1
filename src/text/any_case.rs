//! Finds many words at once, in any ASCII letter case.

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, Input, MatchKind};

use crate::source::Span;

/// The library's vector search is many times faster than its automaton, but takes neither letter case nor overlaps
/// into account. So the text is put in lowercase, and overlaps are worked out here.
pub struct AnyCaseFinder {
    longest_first: AhoCorasick,
    /// In lowercase.
    words: Vec<String>,
    /// For each word, the positions of those that it starts with, its own among them.
    prefixes: Vec<Vec<usize>>,
}

impl AnyCaseFinder {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self, BuildError> {
        let words: Vec<String> = words.into_iter().map(str::to_ascii_lowercase).collect();
        let mut sorted: Vec<usize> = (0..words.len()).collect();
        sorted.sort_by_key(|&at| &words[at]);
        let mut prefixes = vec![Vec::new(); words.len()];
        let mut open: Vec<usize> = Vec::new();
        for same in sorted.chunk_by(|&a, &b| words[a] == words[b]) {
            open.retain(|&earlier| words[same[0]].starts_with(&words[earlier]));
            open.extend(same);
            for &at in same {
                prefixes[at].clone_from(&open);
            }
        }
        let longest_first = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(&words)?;
        Ok(Self {
            longest_first,
            words,
            prefixes,
        })
    }

    /// Each place where a word stands, inside another too, with the word's position. They come in reading order.
    pub fn find(&self, text: &str) -> Vec<(Span, usize)> {
        let lowercase = text.to_ascii_lowercase();
        let mut found = Vec::new();
        let mut rest = Input::new(&lowercase);
        while let Some(longest) = self.longest_first.find(rest.clone()) {
            for &word in &self.prefixes[longest.pattern()] {
                found.push((Span::sized(longest.start(), self.words[word].len()), word));
            }
            rest.set_start(longest.start() + 1);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_inside_others_and_as_often_as_they_are_listed() {
        let finder = AnyCaseFinder::new(["User", "use", "ser", "user", "usb"]).unwrap();
        let found: Vec<_> = finder
            .find("é USERS, use")
            .into_iter()
            .map(|(span, word)| (span.start, word))
            .collect();
        assert_eq!(found, [(3, 1), (3, 0), (3, 3), (4, 2), (10, 1)]);
    }
}
