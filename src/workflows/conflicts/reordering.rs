//! Whether two sentences have the same parts in another order, which changes nothing that they ask.

use std::ops::Range;

use super::parsed::{SpecDemand, is_conjunction};
use crate::text::Wording;

const MAX_WORDS: usize = 60;
/// How many words two parts that change places may share at their start or end.
const MAX_SHARED_WORDS: usize = 2;
const MIN_WORDS_IN_CLAUSE: usize = 3;

/// Each sentence comes with the text that its words are in.
pub fn is_reordering(a: (&Wording, &SpecDemand), b: (&Wording, &SpecDemand)) -> bool {
    let (own, theirs) = (a.1.keys(), b.1.keys());
    if own == theirs || own.len() != theirs.len() || own.len() > MAX_WORDS {
        return own == theirs;
    }
    let start = own.iter().zip(&theirs).take_while(|(x, y)| x == y).count();
    let ending = own.iter().rev().zip(theirs.iter().rev());
    let end = own.len() - ending.take_while(|(x, y)| x == y).count();
    for from in start.saturating_sub(MAX_SHARED_WORDS)..=start {
        for to in end..=own.len().min(end + MAX_SHARED_WORDS) {
            let items = series(a, from..to);
            if items.is_some() && items == series(b, from..to) {
                return true;
            }
            let mut cuts = (from + 1..to).filter(|&cut| are_movable(a.1, from, cut, to));
            if cuts.any(|cut| theirs[from..to] == [&own[cut..to], &own[from..cut]].concat()) {
                return true;
            }
        }
    }
    false
}

/// Whether the words before `cut` and those after it may change places: as two phrases such as "to admins" and
/// "within 5 minutes", or as a sentence and a clause at its start or end.
fn are_movable(demand: &SpecDemand, from: usize, cut: usize, to: usize) -> bool {
    let opens_phrase = |at: usize| {
        let (word, _) = &demand.core[at];
        !word.is_open_class() && !is_conjunction(word) && word.key != "only"
    };
    let is_clause =
        |start: usize, end: usize| opens_phrase(start) && end - start >= MIN_WORDS_IN_CLAUSE;
    let is_whole_sentence = to - from == demand.core.len();
    (opens_phrase(from) && opens_phrase(cut))
        || (is_whole_sentence && (is_clause(from, cut) || is_clause(cut, to)))
}

/// The conjunction and the sorted items of "a, b and c", if the words in `range` are such a series.
fn series<'a>(
    (wording, demand): (&Wording, &'a SpecDemand),
    range: Range<usize>,
) -> Option<(&'a str, Vec<Vec<&'a str>>)> {
    let (mut conjunction, mut items) = (None, vec![Vec::new()]);
    for (word, _) in &demand.core[range] {
        if is_conjunction(word) {
            // "A and B or C" depends on its order.
            if conjunction.replace(word.key.as_str()).is_some() {
                return None;
            }
            items.push(Vec::new());
        } else {
            items.last_mut()?.push(word.key.as_str());
            if wording.text()[word.span.end..].starts_with(',') {
                items.push(Vec::new());
            }
        }
    }
    items.retain(|item| !item.is_empty());
    items.sort();
    Some((conjunction?, items))
}
