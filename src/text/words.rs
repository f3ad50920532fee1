use std::ops::Range;

/// Up to this many bytes, choosing what to search for costs more than it saves.
const SHORT_TEXT: usize = 128;

/// Whether `c` is of a script that puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// Runs of letters and digits. An apostrophe inside a word is part of it.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || next_word(&mut rest))
}

fn next_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let is_apostrophe = |c: char| matches!(c, '\'' | '’');
    let gap = rest
        .bytes()
        .take_while(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .count();
    let plain = rest[gap..]
        .bytes()
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    // Nearly every word is ASCII and has ASCII on both sides, and then no character needs decoding.
    if rest
        .as_bytes()
        .get(gap + plain)
        .is_none_or(|&next| next.is_ascii() && next != b'\'')
    {
        let word;
        (word, *rest) = rest[gap..].split_at(plain);
        return (plain > 0).then_some(word);
    }
    let from_word = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
    *rest = from_word.trim_start_matches(|c: char| c.is_alphanumeric() || is_apostrophe(c));
    Some(from_word[..from_word.len() - rest.len()].trim_end_matches(is_apostrophe))
        .filter(|word| !word.is_empty())
}

/// The words in lowercase, one space apart: equal for texts that read the same aloud.
pub fn plain_words(text: &str) -> String {
    words(text)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .replace('’', "'")
}

/// Whether `word` is in `list`, whose words are separated by spaces.
pub fn lists(list: &str, word: &str) -> bool {
    // Nearly every answer is no, and `contains` gives that many times faster.
    list.contains(word)
        && list
            .as_bytes()
            .split(|&byte| byte == b' ')
            .any(|known| known == word.as_bytes())
}

/// What stands between each pair of straight or curly double quotes.
pub fn in_double_quotes(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '“', '”']).skip(1).step_by(2)
}

/// Words as a typist counts them. Two characters of an unspaced script make one.
pub fn word_count(text: &str) -> usize {
    let count = |token: &str| {
        token
            .chars()
            .filter(|&c| is_unspaced(c))
            .count()
            .div_ceil(2)
            .max(1)
    };
    text.split_whitespace()
        .filter(|token| token.contains(char::is_alphanumeric))
        .map(count)
        .sum()
}

/// Each place where `phrase` stands in `text` as whole words, in any ASCII letter case and however it is spaced.
pub fn find_phrase<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    // A search for a rare letter stops far less often than one for the first.
    const COMMONEST_FIRST: &[u8] = b"etaoinsrlcdhupmfgywbvk";
    let rarity = |letter: &u8| {
        COMMONEST_FIRST
            .iter()
            .position(|common| common.eq_ignore_ascii_case(letter))
            .unwrap_or(usize::MAX)
    };
    let opening = phrase
        .bytes()
        .enumerate()
        .take_while(|&(at, byte)| at == 0 || byte.is_ascii_alphabetic());
    let first_word = opening.take(
        if text.len() > SHORT_TEXT && phrase.is_ascii() && !phrase.starts_with(' ') {
            usize::MAX
        } else {
            1
        },
    );
    let (offset, letter) = first_word
        .max_by_key(|(_, letter)| rarity(letter))
        .unwrap_or_default();
    memchr::memchr2_iter(
        letter.to_ascii_lowercase(),
        letter.to_ascii_uppercase(),
        text.as_bytes(),
    )
    .filter_map(move |at| phrase_at(text, at.checked_sub(offset)?, phrase))
}

pub fn has_phrase(text: &str, phrase: &str) -> bool {
    find_phrase(text, phrase).next().is_some()
}

/// Like [`find_phrase`], at one place.
pub fn phrase_at(text: &str, start: usize, phrase: &str) -> Option<Range<usize>> {
    let joins = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let (before, from) = text
        .split_at_checked(start)
        .filter(|(before, _)| !before.ends_with(joins))?;
    let after = after_phrase(from, phrase).filter(|after| !after.starts_with(joins))?;
    Some(before.len()..text.len() - after.len())
}

/// What follows `phrase` in `text`, if `text` starts with it.
fn after_phrase<'a>(mut text: &'a str, phrase: &str) -> Option<&'a str> {
    for expected in phrase.chars() {
        text = match expected {
            ' ' => text.strip_prefix(is_space)?.trim_start_matches(is_space),
            _ => text.strip_prefix(|c: char| c.eq_ignore_ascii_case(&expected))?,
        };
    }
    Some(text)
}

/// White space within a line, such as the no-break space that pasted text brings.
fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_phrases_respect_boundaries() {
        assert_eq!(plain_words("Doesn’t 'run' CI/CD."), "doesn't run ci cd");
        assert_eq!(word_count("fix this — now"), 3);
        assert_eq!(
            find_phrase("VS\u{A0}Code, vs  code, VSCode", "vs code").count(),
            2
        );
        assert_eq!(
            find_phrase("Gists, a GIST, logistics", "gist").collect::<Vec<_>>(),
            vec![Range { start: 9, end: 13 }]
        );
    }
}
