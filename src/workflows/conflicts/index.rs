//! A statement's line in the index. Each part is a quotation, so the line cannot say what the spec does not.

use super::statement::SpecStatement;
use crate::text::{
    Force, Role, Word, WordClass, Wording, first_sentence, phrasing::clip, word_count,
};

const MAX_SUBJECT_WORDS: usize = 5;
const MAX_QUOTE_CHARACTERS: usize = 80;

pub struct IndexEntry {
    pub subject: String,
    pub action: String,
    pub constraint: String,
}

impl IndexEntry {
    pub fn of(statement: &SpecStatement) -> Self {
        Self::of_rule(statement).unwrap_or_else(|| Self {
            subject: statement.entity().unwrap_or_default().to_owned(),
            action: String::new(),
            constraint: format!("\"{}\"", clip(&statement.text, MAX_QUOTE_CHARACTERS)),
        })
    }

    /// Cuts a sentence at its modal verb, if only a short subject stands before that.
    fn of_rule(statement: &SpecStatement) -> Option<Self> {
        if !statement.is_english || statement.section.is_example() {
            return None;
        }
        let sentence = first_sentence(&statement.text);
        let wording = Wording::of(sentence);
        let (words, (_, roles)) = (wording.words(), Force::of(&wording, wording.words()));
        let is_modal = |word: &Word| word.class == WordClass::Modal;
        let start = words.iter().position(is_modal)?;
        let length = words[start..].iter().position(|word| {
            !is_modal(word) && (word.key != "not" || wording.spelling(word) == "non")
        })?;
        let modal = &words[start..start + length];
        let subject = sentence[..modal[0].span.start].trim();
        let action = sentence[modal.last()?.span.end..].trim_matches([' ', '.']);
        let is_subject = (1..=MAX_SUBJECT_WORDS).contains(&word_count(subject))
            && !subject.contains([':', ',', ';', '(', '"'])
            // In "No guest may export", the subject sets the force too.
            && roles[..start].iter().all(|role| *role == Role::Main)
            && words[..start].last().is_some_and(|last| last.key != "and" && last.key != "or");
        (is_subject && !sentence.contains('?')).then(|| Self {
            subject: subject.to_owned(),
            action: clip(action, MAX_QUOTE_CHARACTERS).into_owned(),
            constraint: Force::of(&wording, modal).0.name().to_owned(),
        })
    }
}
