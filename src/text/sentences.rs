/// The sentences of `text`, trimmed, each with its closing mark.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let (sentence, after) = rest.split_at(sentence_end(rest));
        rest = after.trim_start();
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

pub fn first_sentence(text: &str) -> &str {
    sentences(text).next().unwrap_or_default()
}

fn sentence_end(text: &str) -> usize {
    let is_end = |&end: &usize| {
        text[end..].starts_with(char::is_whitespace) && !ends_in_abbreviation(&text[..end])
    };
    let marks = memchr::memchr3_iter(b'.', b'!', b'?', text.as_bytes());
    let sentence = &text[..marks.map(|at| at + 1).find(is_end).unwrap_or(text.len())];
    let unspaced = (!sentence.is_ascii())
        .then(|| sentence.split_inclusive(['。', '！', '？']).next())
        .flatten();
    unspaced.unwrap_or(sentence).len()
}

pub(super) fn ends_in_abbreviation(text: &str) -> bool {
    let last = text.rsplit([' ', '(', '\n']).next().unwrap_or_default();
    ["e.g.", "i.e.", "vs.", "cf.", "incl.", "approx."]
        .iter()
        .any(|short| last.eq_ignore_ascii_case(short))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_and_abbreviations_end_no_sentence() {
        let found: Vec<_> = sentences("Reads SKILL.md (e.g. v1.2). Then stops! 好。Done").collect();
        assert_eq!(
            found,
            ["Reads SKILL.md (e.g. v1.2).", "Then stops!", "好。", "Done"]
        );
    }
}
