//! Whether a spec is in English, the only language whose words can be compared.

use std::collections::BTreeSet;

use super::statement::SpecStatement;
use crate::{
    source::paths,
    text::{
        is_stop_word,
        phrasing::{code_series, counted},
        words,
    },
};

/// In a shorter text, the lack of English function words shows nothing.
const MIN_WORDS: usize = 15;
const MAX_FILES_NAMED: usize = 3;

/// About a fifth of English text is "the", "and", "with" and the like. Specs in other languages borrow a few, but with
/// capitals: "MUST", "Given". A terse English spec may have no others either, so accents have to settle that case.
pub fn is_english(text: &str) -> bool {
    let (mut total, mut function_words, mut in_lowercase, mut accented) = (0, 0, 0, 0);
    for word in words(text) {
        total += 1;
        // Shorter ones, such as "a", "no" and "in", are words of many languages.
        function_words += usize::from(word.len() > 2 && is_stop_word(&word.to_lowercase()));
        in_lowercase += usize::from(word.len() > 2 && is_stop_word(word));
        accented += usize::from(word.contains(|c: char| !c.is_ascii() && c.is_alphabetic()));
    }
    let percent = |count: usize| count * 100 / total.max(1);
    let is_other =
        percent(function_words) < 2 || (percent(in_lowercase) < 5 && percent(accented) >= 2);
    !is_in_other_script(text) && (total < MIN_WORDS || !is_other)
}

/// Whether a third of `text` is outside the Latin alphabet. A message that it quotes may be in any language.
pub fn is_in_other_script(text: &str) -> bool {
    const LAST_LATIN_LETTER: char = '\u{24F}';
    let own_words = text.split(['"', '“', '”']).step_by(2);
    let letters = own_words.flat_map(str::chars).filter(|c| c.is_alphabetic());
    letters.clone().filter(|&c| c > LAST_LATIN_LETTER).count() * 3 > letters.count()
}

/// One warning for all the files that have statements in another language.
pub fn warning(statements: &[SpecStatement]) -> Option<String> {
    let others = statements.iter().filter(|statement| !statement.is_english);
    let files: BTreeSet<_> = others.clone().map(SpecStatement::path).collect();
    let named = files.iter().take(MAX_FILES_NAMED);
    let mut named = code_series(named.map(|path| paths::display(path)), "and");
    if files.len() > MAX_FILES_NAMED {
        named += &format!(" (and {} more)", files.len() - MAX_FILES_NAMED);
    }
    (!files.is_empty()).then(|| format!(
        "what is not in English is indexed and checked for exact duplicates, but not for conflicts: {} in {named}", counted(others.count(), "statement")
    ))
}
