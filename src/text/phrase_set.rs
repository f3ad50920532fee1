//! Finds any of many phrases in one quick pass, however their words are joined.

use std::ops::Range;

use super::AnyCaseFinder;

/// The most bytes between two words: a line break and its indentation, or some emphasis.
const MAX_GAP: usize = 16;

/// ASCII phrases, each with a value. `gpt 3 5` matches `GPT-3.5`, and a phrase may wrap onto the next line.
pub struct PhraseSet<T> {
    /// Each phrase's longest word, which is the one least often there by chance.
    anchors: AnyCaseFinder,
    phrases: Vec<Phrase<T>>,
}

struct Phrase<T> {
    words: Vec<&'static str>,
    anchor: usize,
    value: T,
}

impl<T> PhraseSet<T> {
    pub fn new(phrases: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        let prepare = |(text, value): (&'static str, T)| {
            let words: Vec<&str> = text.split([' ', '\'']).collect();
            let anchor = (0..words.len())
                .max_by_key(|&at| words[at].len())
                .unwrap_or_default();
            Phrase {
                words,
                anchor,
                value,
            }
        };
        let phrases: Vec<Phrase<T>> = phrases.into_iter().map(prepare).collect();
        let anchors = AnyCaseFinder::new(phrases.iter().map(|phrase| phrase.words[phrase.anchor]))
            .expect("the phrases are few and short");
        Self { anchors, phrases }
    }

    /// Each place where a phrase stands as whole words, and its value.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, &'a T)> {
        self.anchors
            .find(text)
            .into_iter()
            .filter_map(|(anchor, position)| {
                let phrase = &self.phrases[position];
                let (before, after) = (
                    &phrase.words[..phrase.anchor],
                    &phrase.words[phrase.anchor + 1..],
                );
                let start = before
                    .iter()
                    .rev()
                    .try_fold(anchor.start, |at, word| word_before(text, at, word))?;
                let end = after
                    .iter()
                    .try_fold(anchor.end, |at, word| word_after(text, at, word))?;
                let is_edge = |inner: &str, outer: Option<char>| {
                    !(inner.starts_with(char::is_alphanumeric)
                        && outer.is_some_and(char::is_alphanumeric))
                };
                (is_edge(&text[start..], text[..start].chars().next_back())
                    && is_edge(&text[end - 1..], text[end..].chars().next()))
                .then_some((start..end, &phrase.value))
            })
    }
}

fn gap(characters: impl Iterator<Item = char>) -> usize {
    let is_joint = |c: &char| c.is_whitespace() || "-_.*'’>".contains(*c);
    characters
        .take(MAX_GAP)
        .take_while(is_joint)
        .map(char::len_utf8)
        .sum()
}

/// A full stop or a blank line parts two words; the dot in `3.5` does not.
fn joins(gap: &str) -> bool {
    gap == "." || !(gap.is_empty() || gap.contains('.') || gap.matches('\n').count() > 1)
}

fn word_before(text: &str, at: usize, word: &str) -> Option<usize> {
    let end = at - gap(text[..at].chars().rev());
    let start = end.checked_sub(word.len())?;
    (text.get(start..end)?.eq_ignore_ascii_case(word) && joins(&text[end..at])).then_some(start)
}

fn word_after(text: &str, at: usize, word: &str) -> Option<usize> {
    let start = at + gap(text[at..].chars());
    let end = start + word.len();
    (text.get(start..end)?.eq_ignore_ascii_case(word) && joins(&text[at..start])).then_some(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_may_be_joined_in_any_way_but_must_be_whole() {
        let set = PhraseSet::new([("gpt 3 5", ()), ("don't think hard", ())]);
        let text = "GPT-3.5, gpt-3.55, égpt 3 5. Don’t **think**\r\n  hard. Don't think. Hard é";
        let found: Vec<_> = set.find(text).map(|(range, ())| &text[range]).collect();
        assert_eq!(found, ["GPT-3.5", "Don’t **think**\r\n  hard"]);
    }
}
