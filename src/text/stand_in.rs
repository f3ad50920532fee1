//! Names that an author writes in place of a real one, for the reader to replace.

use super::{
    lexicon::{FILL_INS, GENERIC_ADDRESSES, GENERIC_NAMES, MADE_UP_NAMES},
    lists, words,
};

/// Whether `text` has a gap or a pattern in it: `{name}`, `$DIR`, `<file>`, `*.md`, `path/to/`.
pub fn has_gap(text: &str) -> bool {
    text.contains(['{', '}', '$', '<', '>', '*', '[', '…'])
        || text.contains("...")
        || text.contains("path/to/")
        || text
            .strip_prefix('%')
            .is_some_and(|rest| rest.contains('%'))
}

/// Whether the name of a file, a skill or an account is made up: `foo`, `your-skill`, `filename`,
/// `phaseN`. A file's name is given without its extension.
pub fn is_stand_in(name: &str) -> bool {
    let lowercase = name.to_lowercase();
    let mut parts =
        words(&lowercase).map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let before_counter = name.trim_end_matches(['N', 'X', 'Y']);
    let has_counter = before_counter.len() < name.len()
        && !before_counter.ends_with(|c: char| c.is_ascii_uppercase());
    has_gap(name)
        || has_counter
        // A run of one letter stands for digits, as in `Sxxxxx`.
        || lowercase.contains("xxx")
        || words(&lowercase).any(|word| lists(MADE_UP_NAMES, word))
        || (name.contains(char::is_alphabetic) && parts.all(is_generic))
}

/// Whether a link's target that names no file was meant to be filled in later.
pub fn is_stand_in_target(target: &str) -> bool {
    let is_bare_word = !target.contains(['.', '/']);
    let is_variable = target.contains('_') && target == target.to_uppercase();
    let is_address = || words(&target.to_lowercase()).any(|word| lists(GENERIC_ADDRESSES, word));
    has_gap(target) || (is_bare_word && (is_variable || is_address() || is_stand_in(target)))
}

/// Whether a run of letters with no word breaks, such as a token, holds `example`, `your` or the like.
pub fn holds_stand_in(token: &str) -> bool {
    let lowercase = token.to_ascii_lowercase();
    FILL_INS.split(' ').any(|word| lowercase.contains(word))
}

/// Whether `word` only says what kind of thing goes here. Several such may be run together: `myusername`.
fn is_generic(word: &str) -> bool {
    const MAX_BYTES: usize = 24;
    let lists = [GENERIC_NAMES, MADE_UP_NAMES, FILL_INS];
    let mut known = lists.iter().flat_map(|list| list.split(' '));
    word.len() <= MAX_BYTES
        && known.any(|first| match word.strip_prefix(first) {
            Some(rest) => rest.is_empty() || (first.len() > 1 && is_generic(rest)),
            None => false,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_up_name_differs_from_one_that_only_holds_a_common_word() {
        for name in [
            "foo",
            "your-api",
            "Sxxxxx",
            "filename",
            "myuserName",
            "step-NN",
            "example1",
            "{a}",
        ] {
            assert!(is_stand_in(name), "{name}");
        }
        for name in ["file-formats", "api-example", "myth", "JSON", "说明", "01"] {
            assert!(!is_stand_in(name), "{name}");
        }
    }
}
