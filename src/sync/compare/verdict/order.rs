//! Edits that leave a sentence with the same meaningful words: two that change places, or a small word turned round.

use super::{Changed, Drift, variants::is_stop};
use crate::text::{Word, WordClass, Wording, lists};

/// The most words of a thing that changes places with another.
const MAX_SWAPPED_LENGTH: usize = 6;
const OPPOSITES: [[&str; 2]; 6] = [
    ["and", "or"],
    ["from", "to"],
    ["from", "into"],
    ["it", "you"],
    ["other", "this"],
    ["over", "under"],
];

pub fn changed(truth: &Wording, copy: &Wording) -> Option<Drift> {
    let (a, b) = (truth.words(), copy.words());
    let differs = |&at: &usize| a[at].key != b[at].key;
    let all = 0..Some(a.len()).filter(|&len| len == b.len())?;
    let (start, end) = (all.clone().find(differs)?, all.rev().find(differs)? + 1);
    let (old, new) = (&a[start..end], &b[start..end]);
    let drift = |truth: &[Word], copy: &[Word]| Drift {
        change: Changed::Words,
        is_certain: false,
        truth: truth.to_vec(),
        copy: copy.to_vec(),
    };
    if let ([old_word], [new_word]) = (old, new) {
        let pair = OPPOSITES
            .iter()
            .find(|pair| pair.contains(&&*old_word.key) && pair.contains(&&*new_word.key))?;
        // After a negation, or among examples, "and" and "or" say the same.
        let is_loose = pair[0] == "and"
            && a[..start]
                .iter()
                .any(|word| word.class == WordClass::Negation || word.key == "such");
        return (!is_loose).then(|| drift(old, new));
    }

    let same = |a: &[Word], b: &[Word]| {
        a.iter()
            .map(|word| &word.key)
            .eq(b.iter().map(|word| &word.key))
    };
    let is_joint = |word: usize, gap: usize| {
        lists("and or nor but while", &a[word].key)
            || truth.gap_before(gap).contains([',', '/'])
            || is_stop(truth.gap_before(gap))
    };
    let len = old.len();
    let lengths = (1..=MAX_SWAPPED_LENGTH)
        .flat_map(|first| (1..=MAX_SWAPPED_LENGTH).map(move |last| (first, last)));
    lengths
        .filter(|(first, last)| first + last < len)
        .find_map(|(first, last)| {
            let is_swap = same(&old[..first], &new[len - first..])
                && same(&old[len - last..], &new[..last])
                && same(&old[first..len - last], &new[last..len - first]);
            let are_things = [&old[..first], &old[len - last..]]
                .iter()
                .all(|words| words.iter().any(Word::is_meaningful));
            // The items of a list may stand in any order.
            let between = start + first..end - last;
            let is_list = is_joint(between.start, between.start)
                && (is_joint(between.end - 1, between.end)
                    || !a[between].iter().any(Word::is_meaningful));
            (is_swap && are_things && !is_list).then(|| drift(&old[..first], &new[..last]))
        })
}
