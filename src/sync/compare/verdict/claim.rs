//! The signs that a limitation in other words is another limitation.

use super::{Changed, Drift};
use crate::text::{Word, WordClass, Wording, are_related, lists};

/// What a paraphrase of a limitation does not do: bring a name or a number of its own, lose every sign of a limit,
/// or need something quite different.
pub fn new_claim(truth: &Wording, copy: &Wording, skill_name: &str) -> Option<Drift> {
    /// Shorter names are mostly abbreviations of what the other side spells out.
    const MIN_NAME_LENGTH: usize = 3;
    let own_name = Wording::of(skill_name);
    let facts = |own: &Wording, other: &Wording| -> Vec<Word> {
        let is_fact = |word: &&Word| match word.class {
            WordClass::Name => {
                own.spelling(word).trim_end_matches('s').len() >= MIN_NAME_LENGTH
                    && !own_name.has(&word.key)
            }
            WordClass::Number => own.spelling(word).starts_with(|c: char| c.is_ascii_digit()),
            _ => false,
        };
        let unlabelled = own.text().find(": ").unwrap_or_default();
        own.words()
            .iter()
            .filter(is_fact)
            .filter(|word| word.span.start >= unlabelled && !other.has(&word.key))
            .cloned()
            .collect()
    };
    let limits = |wording: &Wording| {
        wording.words().iter().any(|word| {
            matches!(
                word.class,
                WordClass::Negation | WordClass::Qualifier | WordClass::Symbol
            ) && word.key != "all"
                || word.implies_denial()
                || lists(
                    "you your yours yourself user manual must need leav limit just stop",
                    &word.key,
                )
                || wording.spelling(word).starts_with("un")
        })
    };
    let is_lifted =
        |from: &Wording, to: &Wording| limits(from) && !limits(to) && is_plain_statement(to);
    let (in_truth, in_copy) = (facts(truth, copy), facts(copy, truth));
    if is_lifted(truth, copy) || (is_lifted(copy, truth) && copy.has("not")) {
        return Some(Drift {
            change: Changed::Negation,
            is_certain: false,
            truth: Vec::new(),
            copy: Vec::new(),
        });
    }
    if !in_copy.is_empty() {
        return Some(Drift {
            change: Changed::Name,
            is_certain: false,
            truth: in_truth,
            copy: in_copy,
        });
    }
    let (truth, copy) = (needed(truth)?, needed(copy)?);
    let is_shared = |own: &Word| {
        copy.iter()
            .any(|other| own.key == other.key || are_related(&own.key, &other.key))
    };
    (!truth.iter().any(is_shared)).then_some(Drift {
        change: Changed::Words,
        is_certain: false,
        truth,
        copy,
    })
}

/// The other words of a limitation that opens with "needs". That verb pairs two entries, but is not their subject.
fn needed(wording: &Wording) -> Option<Vec<Word>> {
    let mut words = wording
        .words()
        .iter()
        .filter(|word| word.is_open_class() && !word.is_light());
    words.next().filter(|verb| verb.key == "need")?;
    Some(words.cloned().collect::<Vec<_>>()).filter(|others| !others.is_empty())
}

/// Whether it only says what the skill does: no "can", "but" or "so" hints at a limit.
fn is_plain_statement(wording: &Wording) -> bool {
    !wording
        .words()
        .iter()
        .any(|word| word.class == WordClass::Modal || lists("but so because", &word.key))
}
