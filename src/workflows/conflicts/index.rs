//! A statement's line in the index. Where its grammar does not show an action, the line quotes the statement instead.

use super::parsed::{Compared, WordInRole, is_plain, main_clause_first};
use crate::text::{Force, Role, WordClass, Wording, first_sentence, phrasing::clip, word_count};

const MAX_SUBJECT_WORDS: usize = 5;
const MAX_QUOTE_CHARACTERS: usize = 80;

pub struct IndexEntry {
    pub subject: String,
    pub action: String,
    pub constraint: String,
}

impl IndexEntry {
    pub fn of(
        Compared {
            statement, parsed, ..
        }: Compared<'_>,
    ) -> Self {
        // In a scenario or a question, the words before a modal verb are not its subject.
        let is_rule = statement.is_english
            && !statement.section.is_example()
            && !statement.text.contains('?');
        let wording = is_rule.then(|| Wording::of(first_sentence(parsed.wording.text())));
        wording
            .as_ref()
            .and_then(Self::of_rule)
            .unwrap_or_else(|| Self {
                subject: statement.entity().unwrap_or_default().to_owned(),
                action: String::new(),
                constraint: format!("\"{}\"", clip(&statement.text, MAX_QUOTE_CHARACTERS)),
            })
    }

    /// Reads a subject, a modal verb and the verb after it.
    fn of_rule(wording: &Wording) -> Option<Self> {
        let (_, tagged) = main_clause_first(wording, wording.words());
        let modal = tagged
            .iter()
            .position(|(word, role)| *role == Role::Force && word.class == WordClass::Modal)?;
        let (mut subject, mut rest) = tagged.split_at(modal);
        let mut is_passive = false;
        while let [(word, role), after @ ..] = rest {
            if *role == Role::Force && word.class == WordClass::Content {
                // "Allow users to edit" is said of users, and "allow edits" names no action.
                subject = noun_phrase(after);
                let to = after.iter().position(|(word, _)| word.key == "to");
                rest = &after[to.filter(|&to| after[..to].ends_with(subject))? + 1..];
            } else if *role == Role::Force || word.key == "be" || is_adverb(wording.spelling(word))
            {
                is_passive = word.key == "be" || (is_passive && *role != Role::Force);
                rest = after;
            } else {
                break;
            }
        }
        let ((verb, _), object) = rest.split_first()?;
        // "Auto-save" and "create/edit" are more than one word.
        if !is_plain(verb) || wording.text()[verb.span.end..].starts_with(['-', '/']) {
            return None;
        }
        if subject
            .iter()
            .all(|(word, _)| !word.is_meaningful() || word.key == "system")
        {
            subject = noun_phrase(object);
        }
        // A negation later in the sentence is no part of this demand.
        let up_to_verb = wording
            .words()
            .partition_point(|word| word.span.start < verb.span.end);
        let mut constraints = limits(wording);
        constraints.insert(
            0,
            Force::of(wording, &wording.words()[..up_to_verb]).0.name(),
        );
        let be = if is_passive { "be " } else { "" };
        Some(Self {
            subject: spelling_of(wording, subject)?.to_owned(),
            action: format!("{be}{}", wording.spelling(verb)),
            constraint: constraints.join(", "),
        })
    }
}

/// "Securely", but not "apply" or "rely".
fn is_adverb(word: &str) -> bool {
    word.len() > "rely".len() && word.ends_with("ly") && !word.ends_with("ply")
}

/// The plain words that `words` start with, after any article.
fn noun_phrase<'a>(words: &'a [WordInRole<'a>]) -> &'a [WordInRole<'a>] {
    let words = match words {
        [(article, _), rest @ ..] if matches!(article.key.as_str(), "a" | "the" | "all") => rest,
        _ => words,
    };
    &words[..words.iter().take_while(|(word, _)| is_plain(word)).count()]
}

/// `words` as they are written, if they are one short phrase.
fn spelling_of<'a>(wording: &'a Wording, words: &[WordInRole<'_>]) -> Option<&'a str> {
    let (first, _) = words.iter().find(|(word, _)| word.is_meaningful())?;
    let text = wording
        .text()
        .get(first.span.start..words.last()?.0.span.end)?;
    let is_phrase =
        word_count(text) <= MAX_SUBJECT_WORDS && !text.contains([':', ',', ';', '(', '"']);
    is_phrase.then_some(text)
}

/// Each number that has a bound or a unit: "at most 5", "30 days".
fn limits(wording: &Wording) -> Vec<&str> {
    let mut limits = Vec::new();
    for pair in wording.words().windows(2) {
        let (before, number) = (&pair[0], &pair[1]);
        if number.class == WordClass::Number && before.key.starts_with(['<', '>']) {
            limits.push(&wording.text()[before.span.start..number.span.end]);
        } else if number.class == WordClass::Number && number.key.contains(' ') {
            limits.push(wording.spelling(number));
        }
    }
    limits
}
