//! The difference between two texts, word by word, and the merge of two such differences.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::text::is_unspaced;

/// Aligning takes time with the square of the length, so longer texts count as changed throughout.
const MAX_ALIGNED_TOKENS: usize = 2_000;

/// A stretch of the old text, and what the new one has in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk<'a> {
    pub range: Range<usize>,
    pub text: &'a str,
}

/// What to make of two changes that stand side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adjacent {
    Merge,
    /// From "50 files", the edits "80 files" and "50 MB" would make "80 MB", which nobody wrote.
    Conflict,
}

/// What makes `new` of `old`, in order. Both are on one line, with single spaces.
pub fn hunks<'a>(old: &str, new: &'a str) -> Vec<Hunk<'a>> {
    let mut found = Vec::new();
    let (mut old_from, mut new_from) = (0, 0);
    let ends = (old.len()..old.len(), new.len()..new.len());
    for (in_old, in_new) in common_tokens(old, new).into_iter().chain([ends]) {
        add_gap(
            &mut found,
            old_from,
            &old[old_from..in_old.start],
            &new[new_from..in_new.start],
        );
        (old_from, new_from) = (in_old.end, in_new.end);
    }
    found
}

/// `own` with the changes that `edited` has made to `base`. `None` if `own` differs from `base` in the same words.
pub fn merge(base: &str, edited: &str, own: &str, adjacent: Adjacent) -> Option<String> {
    if own == base || own == edited {
        return Some(edited.to_owned());
    }
    let (theirs, ours) = (hunks(base, edited), hunks(base, own));
    let only_ours: Vec<&Hunk<'_>> = ours.iter().filter(|hunk| !theirs.contains(hunk)).collect();
    for hunk in theirs.iter().filter(|hunk| !ours.contains(hunk)) {
        if only_ours
            .iter()
            .any(|other| clash(base, hunk, other, adjacent))
        {
            return None;
        }
    }

    // A backtick hugs its word, and a full stop follows whatever is added before it.
    let goes_first = |own: &Hunk<'_>| {
        own.text == "`" && !base[..own.range.start].ends_with(' ') && own.range.start > 0
    };
    let mut all: Vec<(&Hunk<'_>, u8)> = theirs.iter().map(|hunk| (hunk, 1)).collect();
    all.extend(
        only_ours
            .into_iter()
            .map(|hunk| (hunk, if goes_first(hunk) { 0 } else { 2 })),
    );
    all.sort_by_key(|(hunk, rank)| (hunk.range.start, hunk.range.end, *rank));

    let (mut merged, mut copied_to) = (String::new(), 0);
    for (hunk, _) in all {
        merged.push_str(base.get(copied_to..hunk.range.start)?);
        merged.push_str(hunk.text);
        copied_to = hunk.range.end;
    }
    merged.push_str(&base[copied_to..]);
    let leaves_empty_code = merged.contains("``") && !own.contains("``") && !edited.contains("``");
    (!leaves_empty_code).then(|| merged.trim().to_owned())
}

/// `other`, a paraphrase of `base`, with the numbers that `edited` has changed. `None` if more than numbers has.
pub fn renumber(base: &str, edited: &str, other: &str) -> Option<String> {
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let only_place = |text: &str, number: &str| {
        let mut places = tokens(text)
            .into_iter()
            .filter(|at| text[at.clone()] == *number);
        places.next().filter(|_| places.next().is_none())
    };
    let mut changes = Vec::new();
    for hunk in hunks(base, edited) {
        let old = &base[hunk.range];
        if !is_number(old) || !is_number(hunk.text) || hunk.text.contains(' ') {
            return None;
        }
        only_place(base, old)?;
        changes.push((only_place(other, old)?, hunk.text));
    }
    changes.sort_by_key(|(range, _)| range.start);
    let mut renumbered = other.to_owned();
    for (range, number) in changes.into_iter().rev() {
        renumbered.replace_range(range, number);
    }
    Some(renumbered)
}

fn clash(base: &str, theirs: &Hunk<'_>, ours: &Hunk<'_>, adjacent: Adjacent) -> bool {
    let (a, b) = (&theirs.range, &ours.range);
    if a.start < b.end && b.start < a.end {
        return true;
    }
    let has_words = |hunk: &Hunk<'_>| {
        hunk.text.contains(char::is_alphanumeric)
            || base[hunk.range.clone()].contains(char::is_alphanumeric)
    };
    let between = &base[a.end.min(b.end)..a.start.max(b.start)];
    let adds_at_one_place = a == b;
    // Words that are added to ones which the other side lacks would have nothing to belong to.
    let adds_to_missing = a.is_empty() && ours.text.is_empty() && between.is_empty();
    has_words(theirs)
        && has_words(ours)
        && between.trim().is_empty()
        && (adds_at_one_place || adds_to_missing || adjacent == Adjacent::Conflict)
}

/// Adds the hunks for `old`, which starts at `at` and has become `new`.
fn add_gap<'a>(found: &mut Vec<Hunk<'a>>, mut at: usize, mut old: &str, mut new: &'a str) {
    if let (Some(old_rest), Some(new_rest)) = (old.strip_prefix(' '), new.strip_prefix(' ')) {
        (at, old, new) = (at + 1, old_rest, new_rest);
    }
    if let (Some(old_rest), Some(new_rest)) = (old.strip_suffix(' '), new.strip_suffix(' ')) {
        (old, new) = (old_rest, new_rest);
    }
    let has_as_many_words = old.matches(' ').count() == new.matches(' ').count();
    // Word for word, each new word takes over the markup of an old one.
    let pieces = if has_as_many_words { usize::MAX } else { 1 };
    for (old, text) in old.splitn(pieces, ' ').zip(new.splitn(pieces, ' ')) {
        if old != text {
            let range = at..at + old.len();
            found.push(Hunk { range, text });
        }
        at += old.len() + 1;
    }
}

/// Where each token that the two have in common stands in the one and in the other.
fn common_tokens(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (in_old, in_new) = (tokens(old), tokens(new));
    if in_old.len().max(in_new.len()) > MAX_ALIGNED_TOKENS {
        return Vec::new();
    }
    let old_tokens: Vec<&str> = in_old.iter().map(|at| &old[at.clone()]).collect();
    let new_tokens: Vec<&str> = in_new.iter().map(|at| &new[at.clone()]).collect();
    let mut common = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens) {
        if matches!(step, DiffOp::Equal { .. }) {
            let pairs = step.old_range().zip(step.new_range());
            common.extend(pairs.map(|(a, b)| (in_old[a].clone(), in_new[b].clone())));
        }
    }
    common
}

/// Each word, number and sign. "doesn't" and "1,000" are one token each.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut is_in_word = false;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let (before, after) = (&text[..at], &text[end..]);
        let is_digit = |c: char| c.is_ascii_digit();
        let joins = match c {
            '\'' | '’' => is_in_word && after.starts_with(is_letter),
            '.' | ',' => before.ends_with(is_digit) && after.starts_with(is_digit),
            _ => is_letter(c),
        };
        match found.last_mut() {
            Some(word) if joins && is_in_word => word.end = end,
            _ if c.is_whitespace() => {}
            _ => found.push(at..end),
        }
        is_in_word = joins;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str = "Reads at most 50 lines of a log.";

    fn merged(edited: &str, own: &str) -> Option<String> {
        merge(BASE, edited, own, Adjacent::Conflict)
    }

    #[test]
    fn changes_to_different_words_are_both_kept() {
        let edited = "Reads at most 80 lines of a log.";
        for (own, expected) in [
            (
                "Reads at most 50 lines of a trace.",
                "Reads at most 80 lines of a trace.",
            ),
            (
                "Reads at most `50` lines of a log",
                "Reads at most `80` lines of a log",
            ),
            (
                "Reads at most 80 rows of a log.",
                "Reads at most 80 rows of a log.",
            ),
            (
                "Reads at most 50 lines of a log. Ask us.",
                "Reads at most 80 lines of a log. Ask us.",
            ),
        ] {
            assert_eq!(merged(edited, own).as_deref(), Some(expected));
        }
    }

    #[test]
    fn changes_to_the_same_or_neighbouring_words_conflict() {
        let edited = "Reads at most 80 lines of a log.";
        for own in [
            "Reads at most 90 lines of a log.",
            "Reads at most 50 MB of a log.",
            "Reads a log.",
        ] {
            assert_eq!(merged(edited, own), None, "{own}");
        }
    }

    #[test]
    fn a_paraphrase_takes_a_new_number_and_nothing_else() {
        let other = "Only 50 lines are read.";
        assert_eq!(
            renumber(BASE, "Reads at most 1,000 lines of a log.", other).as_deref(),
            Some("Only 1,000 lines are read.")
        );
        assert_eq!(
            renumber(BASE, "Reads at most 80 rows of a log.", other),
            None
        );
    }
}
