//! Tells a copy that was edited on one side from the same thing in other words.
//!
//! An edit leaves the rest of its sentence alone, so the two part in one or two places. A rewording parts in many, or
//! moves its words about. Of that, only a changed number, name or negation can be told.

mod claim;
mod negation;
mod order;
mod variants;

pub use claim::new_claim;

use crate::text::{Comparison, Word, WordClass, Wording};

/// The least shared frame of a copy that was edited in one place, in two, and in more.
const COPY_FRAME: [f32; 3] = [0.4, 0.6, 0.75];
/// What each word that has moved adds to that.
const PER_MOVED_WORD: f32 = 0.1;
/// With more words than this moved, the sentence was rebuilt.
const MAX_MOVED: usize = 1;
/// The most fillers that come or go with one word: "or in a".
const MAX_STRAY_FILLERS: usize = 3;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The same words, but for order, punctuation, markup, inflection and a lead-in.
    Same,
    /// Other words, in which nothing shows another meaning.
    Reworded,
    Edited(Drift),
}

#[derive(Clone, Debug)]
pub struct Drift {
    pub change: Changed,
    pub is_certain: bool,
    /// The words that differ, on each side.
    pub truth: Vec<Word>,
    pub copy: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changed {
    Number,
    Name,
    Negation,
    Words,
}

impl Verdict {
    fn gravity(&self) -> (u8, usize) {
        match self {
            Self::Same => (0, 0),
            Self::Reworded => (1, 0),
            Self::Edited(drift) => (2, drift.truth.len() + drift.copy.len()),
        }
    }
}

pub fn judge_texts(truth: &str, copy: &str) -> Verdict {
    judge(&Wording::of(truth), &Wording::of(copy))
}

pub fn judge(truth: &Wording, copy: &Wording) -> Verdict {
    let (truth, copy) = (
        variants::with_shared_spellings(truth, copy),
        variants::with_shared_spellings(copy, truth),
    );
    let whole = ComparedTexts::new(&truth, &copy).verdict();
    let bare = [
        variants::without_lead_in(&truth, &copy),
        variants::without_lead_in(&copy, &truth),
    ];
    if bare.iter().all(Option::is_none) {
        return whole;
    }
    // "Not covered: tests" needs its lead-in, and "Note: it runs no tests" does not.
    let without = ComparedTexts::new(
        bare[0].as_ref().unwrap_or(&truth),
        bare[1].as_ref().unwrap_or(&copy),
    )
    .verdict();
    match (&whole, &without) {
        (Verdict::Reworded, Verdict::Edited(_)) => without,
        _ => std::cmp::min_by_key(without, whole, Verdict::gravity),
    }
}

struct ComparedTexts<'a> {
    truth: &'a Wording,
    copy: &'a Wording,
    comparison: Comparison<'a>,
}

impl<'a> ComparedTexts<'a> {
    fn new(truth: &'a Wording, copy: &'a Wording) -> Self {
        let mut comparison = Comparison::of(truth, copy);
        let is_rebuilt =
            !comparison.moved.is_empty() || variants::parts(truth) != variants::parts(copy);
        let keeps_modals = comparison.replaces(WordClass::Modal);
        let replaces_qualifier = comparison.replaces(WordClass::Qualifier);
        let counts =
            |word: &Word, own: &Wording, other: &Wording, is_replaced: bool| match word.class {
                // "Cannot", "will not" and "does not" are one limit.
                WordClass::Modal => keeps_modals && !negation::follows(own, word),
                WordClass::Negation => !negation::is_shared(own, word, other),
                _ if variants::is_determiner(own, word) => is_replaced || replaces_qualifier,
                // A sentence that is split repeats its subject or its verb.
                _ => !(is_rebuilt && other.has(&word.key)),
            };
        for difference in &mut comparison.differences {
            let is_replaced = !difference.left.is_empty() && !difference.right.is_empty();
            difference
                .left
                .retain(|word| counts(word, truth, copy, is_replaced));
            difference
                .right
                .retain(|word| counts(word, copy, truth, is_replaced));
        }
        comparison
            .differences
            .retain(|difference| !difference.left.is_empty() || !difference.right.is_empty());
        Self {
            truth,
            copy,
            comparison,
        }
    }

    fn verdict(&self) -> Verdict {
        if let Some(drift) = self.other_number().or_else(|| self.other_name()) {
            return Verdict::Edited(drift);
        }
        if let Some(verdict) = negation::verdict(self) {
            return verdict;
        }
        if self.comparison.differences.is_empty() {
            return order::changed(self.truth, self.copy).map_or(Verdict::Same, Verdict::Edited);
        }
        if self.is_copy() && !self.sums_up() && !self.is_grammar() {
            Verdict::Edited(self.drift(Changed::Words, false, |_| true))
        } else {
            Verdict::Reworded
        }
    }

    /// Whether the one word that differs is what a sentence gains or loses in being rebuilt: "so that it is", "to make it".
    fn is_grammar(&self) -> bool {
        let unaligned = (1.0 - self.comparison.frame)
            * (self.truth.words().len() + self.copy.words().len()) as f32;
        let is_rebuilt =
            !self.comparison.moved.is_empty() || unaligned.round() as usize > MAX_STRAY_FILLERS + 1;
        is_rebuilt
            && matches!(self.differing().collect::<Vec<_>>()[..], [word] if word.class == WordClass::Content)
    }

    /// Whether one side has "anything" for the one thing that the other names.
    fn sums_up(&self) -> bool {
        let says_anything = |wording: &Wording| {
            wording
                .words()
                .iter()
                .any(|word| wording.spelling(word) == "anything")
        };
        match (
            self.comparison.only_left().count(),
            self.comparison.only_right().count(),
        ) {
            (1, 0) => says_anything(self.copy) && !says_anything(self.truth),
            (0, 1) => says_anything(self.truth) && !says_anything(self.copy),
            _ => false,
        }
    }

    fn differing(&self) -> impl Iterator<Item = &'a Word> {
        self.comparison
            .only_left()
            .chain(self.comparison.only_right())
    }

    fn drift(&self, change: Changed, is_certain: bool, is_shown: impl Fn(&Word) -> bool) -> Drift {
        let truth = self
            .comparison
            .only_left()
            .filter(|word| is_shown(word))
            .cloned()
            .collect();
        let copy = self
            .comparison
            .only_right()
            .filter(|word| is_shown(word))
            .cloned()
            .collect();
        Drift {
            change,
            is_certain,
            truth,
            copy,
        }
    }

    fn is_copy(&self) -> bool {
        let Comparison {
            frame,
            differences,
            moved,
            ..
        } = &self.comparison;
        let shares_subject = self
            .truth
            .words()
            .iter()
            .any(|word| word.is_open_class() && self.copy.has(&word.key));
        let places = differences.chunk_by(|a, b| a.place == b.place).count();
        let (drops, adds) = (
            self.comparison.only_left().count() > 0,
            self.comparison.only_right().count() > 0,
        );
        // A word that goes here and another that comes there is how the voice changes: "X is unknown", "cannot tell X".
        let is_turned = differences.iter().any(|it| it.right.is_empty())
            && differences.iter().any(|it| it.left.is_empty())
            && places > 1;
        let least = match COPY_FRAME[places.clamp(1, COPY_FRAME.len()) - 1] {
            _ if is_turned => COPY_FRAME[COPY_FRAME.len() - 1],
            // However much is added to a sentence, or cut from its end, it is still that sentence.
            _ if places == 1 && moved.is_empty() && drops != adds && self.comparison.shared > 1 => {
                0.0
            }
            least => least + PER_MOVED_WORD * moved.len() as f32,
        };
        let is_in_order = moved.len() <= if is_turned { 0 } else { MAX_MOVED };
        shares_subject && ((is_in_order && *frame >= least) || self.is_one_replacement())
    }

    /// Whether all that differs is one word for another between the same neighbours, wherever those have moved.
    fn is_one_replacement(&self) -> bool {
        let neighbours = |wording: &'a Wording, word: &Word| {
            let (words, at) = (wording.words(), index_of(wording, word));
            [at.checked_sub(1), Some(at + 1)].map(|at| Some(words.get(at?)?.key.as_str()))
        };
        match (
            &self.comparison.only_left().collect::<Vec<_>>()[..],
            &self.comparison.only_right().collect::<Vec<_>>()[..],
        ) {
            ([old], [new]) => neighbours(self.truth, old) == neighbours(self.copy, new),
            _ => false,
        }
    }

    fn other_number(&self) -> Option<Drift> {
        let drift = self.drift(Changed::Number, true, |word| {
            word.class == WordClass::Number
        });
        let unit = |words: &[Word]| {
            Some(
                words
                    .first()?
                    .key
                    .split_once(' ')
                    .map(|(_, unit)| unit.to_owned()),
            )
        };
        let units = [unit(&drift.truth)?, unit(&drift.copy)?];
        // "Only one branch" is "not two branches", and "between two versions" is "from one to another".
        let is_loose = self.comparison.is_reversed()
            || drift
                .truth
                .iter()
                .any(|word| variants::is_determiner(self.truth, word))
            || drift
                .copy
                .iter()
                .any(|word| variants::is_determiner(self.copy, word));
        let is_in_place =
            self.is_copy() && self.replaces_only(|_, word| word.class == WordClass::Number);
        // A month has no fixed number of days.
        let is_certain = units[0] == units[1] || units.contains(&None);
        (!is_loose || is_in_place).then_some(Drift {
            is_certain,
            ..drift
        })
    }

    fn other_name(&self) -> Option<Drift> {
        let is_name = |word: &Word| word.class == WordClass::Name;
        // The first word of a sentence has a capital either way, so only what replaces it can show that it is a name.
        let may_be_name = |wording: &Wording, word: &Word| {
            is_name(word)
                || (word.class == WordClass::Content
                    && wording.spelling(word).starts_with(char::is_uppercase))
        };
        if self.differing().any(is_name) && self.is_copy() && self.replaces_only(may_be_name) {
            return Some(self.drift(Changed::Name, true, |_| true));
        }
        (self.comparison.replaces(WordClass::Name) && !self.is_copy())
            .then(|| self.drift(Changed::Name, false, is_name))
    }

    /// Whether somewhere words of one kind, and no others, stand in the place of words of that kind.
    fn replaces_only(&self, is_of_kind: impl Fn(&Wording, &Word) -> bool) -> bool {
        let are_all = |wording, words: &[&Word]| {
            !words.is_empty() && words.iter().all(|word| is_of_kind(wording, word))
        };
        self.comparison
            .differences
            .iter()
            .any(|it| are_all(self.truth, &it.left) && are_all(self.copy, &it.right))
    }
}

/// Where `word`, which must be one of `wording`'s own, stands in it.
fn index_of(wording: &Wording, word: &Word) -> usize {
    let words = wording.words();
    let from = words.partition_point(|own| own.span.start < word.span.start);
    from + words[from..]
        .iter()
        .position(|own| own == word)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests;
