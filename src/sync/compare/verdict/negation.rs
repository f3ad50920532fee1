//! Whether one sentence denies what the other states.

use std::ops::Range;

use super::{Changed, ComparedTexts, Drift, Verdict, index_of, variants::is_stop};
use crate::text::{Word, WordClass, Wording, lists};

/// With less shared frame, a negation may be only another way to put it.
const MIN_FRAME: f32 = 0.5;
/// In words. It bounds the work on a text without punctuation.
const MAX_CLAUSE_LENGTH: usize = 40;

/// `None` when negations settle nothing.
pub fn verdict(pair: &ComparedTexts<'_>) -> Option<Verdict> {
    let surplus: Vec<&Word> = pair.differing().filter(|word| is_negation(word)).collect();
    let differs_in = |keys: &str| pair.differing().any(|word| lists(keys, &word.key));
    let others = || {
        pair.differing()
            .filter(|word| !is_negation(word) && word.class != WordClass::Modal)
    };
    let has_other_words = others().any(Word::is_open_class);
    let is_reversed = pair.comparison.is_reversed();

    let bounds = [
        pair.comparison.only_left().find_map(direction),
        pair.comparison.only_right().find_map(direction),
    ];
    if let [Some(own), Some(other)] = bounds {
        // "At most 5" is "not more than 5".
        return if (own != other) != is_reversed {
            pair.is_copy()
                .then(|| Verdict::Edited(pair.drift(Changed::Negation, !has_other_words, |_| true)))
        } else {
            (is_reversed || !has_other_words).then_some(Verdict::Reworded)
        };
    }
    if surplus.is_empty() {
        return shifted(pair).map(Verdict::Edited);
    }
    let is_cancelled =
        surplus.len() == 2 && surplus.iter().filter(|word| word.key == "without").count() == 1;
    let is_implied = |own: &[&Word], other: &[&Word]| {
        // "Never bypassed" against "ignored" loses a word as well as its negation, but so does "not seen", "hidden".
        own.iter().any(|word| is_negation(word))
            && other.iter().any(|word| word.implies_denial())
            && other.len() <= 2
    };
    let left: Vec<&Word> = pair.comparison.only_left().collect();
    let right: Vec<&Word> = pair.comparison.only_right().collect();
    if (is_cancelled && others().count() <= 2)
        || is_implied(&left, &right)
        || is_implied(&right, &left)
        || (differs_in("unless until") && !has_other_words)
    {
        return Some(Verdict::Reworded);
    }

    let (denying, stating) = if pair.comparison.only_left().any(is_negation) {
        (pair.truth, pair.copy)
    } else {
        (pair.copy, pair.truth)
    };
    let (negation, stated) = reversals(denying, stating).next()?;
    if is_left_to_reader(stating, stated) && !is_left_to_reader(denying, negation) {
        return Some(Verdict::Reworded);
    }
    let is_limited_otherwise = differs_in("unless until instead before after")
        || (differs_in("only") && stating.has("only"))
        || bounds != [None, None];
    let differs_in_clause = |wording: &Wording, word: &Word| {
        let clause = &wording.words()[clause_at(wording, index_of(wording, word))];
        others()
            .any(|other| other.key != "all" && clause.iter().any(|own| std::ptr::eq(own, other)))
    };
    let is_certain = is_reversed
        && !is_limited_otherwise
        && (pair.comparison.moved.is_empty() || !has_other_words)
        && !differs_in_clause(denying, negation)
        && !differs_in_clause(stating, stated);
    (is_certain || (pair.comparison.frame >= MIN_FRAME && !is_limited_otherwise)).then(|| {
        Verdict::Edited(pair.drift(
            if is_certain {
                Changed::Negation
            } else {
                Changed::Words
            },
            is_certain,
            |word| !is_certain || is_negation(word),
        ))
    })
}

/// Whether the next word after `word` negates it.
pub fn follows(wording: &Wording, word: &Word) -> bool {
    wording
        .words()
        .get(index_of(wording, word) + 1)
        .is_some_and(is_negation)
}

/// Whether `other` denies the same thing with a negation that it shares: "not A or B" for "not A. Not B".
pub fn is_shared(own: &Wording, negation: &Word, other: &Wording) -> bool {
    let is_echo = own.spelling(negation).eq_ignore_ascii_case("neither")
        && other.words().iter().any(is_negation);
    is_echo
        || head(own, negation).is_some_and(|head| {
            other
                .words()
                .iter()
                .any(|word| word.key == head.key && is_denied(other, word))
        })
}

/// A negation that has gone over to another word, or a "but" that takes a word out of its reach.
fn shifted(pair: &ComparedTexts<'_>) -> Option<Drift> {
    let unreached = |denying: &Wording, stating| {
        reversals(denying, stating)
            .map(|(_, stated)| stated)
            .find(|stated| {
                let at = index_of(stating, stated);
                !stating.words()[clause_at(stating, at)]
                    .iter()
                    .any(is_negation)
            })
    };
    let drift = |truth: &Word, copy: &Word| Drift {
        change: Changed::Negation,
        is_certain: false,
        truth: vec![truth.clone()],
        copy: vec![copy.clone()],
    };
    let (in_truth, in_copy) = (
        unreached(pair.copy, pair.truth),
        unreached(pair.truth, pair.copy),
    );
    let narrowed = |stated: Option<&Word>, stating: &Wording, denying: &Wording| {
        let stated = stated.filter(|_| stating.has("but") && !denying.has("but"))?;
        Some((
            stated.clone(),
            denying
                .words()
                .iter()
                .find(|word| word.key == stated.key)?
                .clone(),
        ))
    };
    if let Some((truth, copy)) = narrowed(in_truth, pair.truth, pair.copy)
        .or_else(|| narrowed(in_copy, pair.copy, pair.truth).map(|(copy, truth)| (truth, copy)))
    {
        return (pair.comparison.frame >= MIN_FRAME).then(|| drift(&truth, &copy));
    }
    let crossed = in_truth.zip(in_copy);
    let excepted = || {
        let [in_truth, in_copy] = [(pair.truth, pair.copy), (pair.copy, pair.truth)]
            .map(|(own, other)| after_but(own, other));
        in_truth.or(in_copy.map(|(copy, truth)| (truth, copy)))
    };
    crossed
        .filter(|_| pair.comparison.frame >= MIN_FRAME)
        .or_else(excepted)
        .map(|(truth, copy)| drift(truth, copy))
}

/// A word that `own` states beside a "but", or after an "and" in front of its negation, and the same word where `other` denies it.
fn after_but<'a>(own: &'a Wording, other: &'a Wording) -> Option<(&'a Word, &'a Word)> {
    let is_new = |word: &Word, joint: &str| word.key == joint && !other.has(joint);
    let first_negation = own.words().iter().position(is_negation)?;
    let mut joints = own.words().iter().enumerate();
    let but = joints.position(|(at, word)| {
        is_new(word, "but") || (at < first_negation && is_new(word, "and"))
    })?;
    let stated_in_clause_at = |at: usize| {
        let clause = &own.words()[clause_at(own, at)];
        let stated = clause
            .iter()
            .find(|word| word.is_open_class())
            .filter(|_| !clause.iter().any(is_negation))?;
        let mut same = other.words().iter().filter(|word| word.key == stated.key);
        same.next()
            .filter(|word| is_denied(other, word) && same.next().is_none())
            .map(|denied| (stated, denied))
    };
    stated_in_clause_at(but).or_else(|| {
        stated_in_clause_at(
            but.checked_sub(1)
                .filter(|_| own.words()[but].key == "but")?,
        )
    })
}

/// Each negation of `denying` whose word `stating` has without one, with that word.
fn reversals<'a, 'b>(
    denying: &'a Wording,
    stating: &'b Wording,
) -> impl Iterator<Item = (&'a Word, &'b Word)> {
    denying
        .words()
        .iter()
        .filter(|word| is_negation(word))
        .take(MAX_CLAUSE_LENGTH)
        .filter_map(move |negation| {
            let head =
                head(denying, negation).filter(|_| !is_shared(denying, negation, stating))?;
            Some((
                negation,
                stating.words().iter().find(|word| word.key == head.key)?,
            ))
        })
}

fn is_negation(word: &Word) -> bool {
    word.class == WordClass::Negation
}

/// Whether a bound is about what lies above it.
fn direction(word: &Word) -> Option<bool> {
    (word.class == WordClass::Symbol && word.key.starts_with(['<', '>']))
        .then(|| word.key.starts_with('>'))
}

/// What `negation` denies: the next word of its clause, or else the one before ("edits nothing").
fn head<'a>(wording: &'a Wording, negation: &Word) -> Option<&'a Word> {
    let (words, at) = (wording.words(), index_of(wording, negation));
    let clause = clause_at(wording, at);
    let after = words[at..clause.end]
        .iter()
        .find(|word| word.is_open_class());
    after.or_else(|| {
        words[clause.start..at]
            .iter()
            .rfind(|word| word.is_open_class())
    })
}

/// Whether `word` is a negation's head, or is listed with one: "does not tag, publish or sign".
fn is_denied(wording: &Wording, word: &Word) -> bool {
    let (words, at) = (wording.words(), index_of(wording, word));
    let clause = clause_at(wording, at);
    let since_last = words[..at]
        .iter()
        .rposition(Word::is_open_class)
        .map_or(0, |last| last + 1);
    let is_listed = (since_last..=at)
        .any(|at| lists("or nor", &words[at].key) || wording.gap_before(at).contains(','));
    words[since_last..at].iter().any(|word| word.key == "nor")
        || words[clause]
            .iter()
            .filter(|it| is_negation(it))
            .any(|negation| {
                head(wording, negation) == Some(word)
                    || (is_listed && negation.span.start < word.span.start)
            })
}

/// "You choose the license" says that the skill does not.
fn is_left_to_reader(wording: &Wording, word: &Word) -> bool {
    let clause = &wording.words()[clause_at(wording, index_of(wording, word))];
    let is_favour = |at: usize| at > 0 && clause[at - 1].key == "for" && at + 1 == clause.len();
    (0..clause.len())
        .any(|at| lists("you yourself yours user manual hand", &clause[at].key) && !is_favour(at))
}

fn clause_at(wording: &Wording, at: usize) -> Range<usize> {
    let words = wording.words();
    let opens_clause = |at: usize| {
        let (gap, word) = (wording.gap_before(at), &words[at]);
        let after_comma = || is_negation(word) || lists("it you they the a only there", &word.key);
        is_stop(gap)
            || lists("and but so because while unless until if when", &word.key)
            || (gap.contains(',') && after_comma())
    };
    let (first, last) = (
        at.saturating_sub(MAX_CLAUSE_LENGTH),
        words.len().min(at + MAX_CLAUSE_LENGTH),
    );
    let start = (first + 1..=at)
        .rfind(|&at| opens_clause(at))
        .unwrap_or(first);
    start..(at + 1..last).find(|&at| opens_clause(at)).unwrap_or(last)
}
