//! Small helpers for the words of messages.

use std::borrow::Cow;

use super::secrets;

/// `1187` as `1,187`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `words` with one space between them, and none around.
pub fn on_one_line(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "1 skill", "2 skills".
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(count),
        if count == 1 { "" } else { "s" }
    )
}

/// "a, b and c", with `conjunction` before the last.
pub fn series<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Like [`series`], with each item in backticks.
pub fn code_series<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    series(
        items.into_iter().map(|item| format!("`{}`", item.as_ref())),
        conjunction,
    )
}

/// "`a`, `b` and 3 more", with at most `limit` of the items.
pub fn some_as_code<S: AsRef<str>>(items: &[S], limit: usize) -> String {
    let (shown, rest) = items.split_at(limit.min(items.len()));
    let named = shown.iter().map(|item| format!("`{}`", item.as_ref()));
    let more = (!rest.is_empty()).then(|| format!("{} more", rest.len()));
    series(named.chain(more), "and")
}

/// `word` as one argument of a command that a user is told to type.
pub fn shell_word(word: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_./:+".contains(c) || c == std::path::MAIN_SEPARATOR;
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `text` cut to at most `limit` characters, the last being an ellipsis.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    // Once cut, a credential would no longer be recognised.
    let kept: String = secrets::mask(text)
        .chars()
        .take(limit.saturating_sub(1))
        .collect();
    Cow::Owned(format!("{}…", kept.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_read_naturally() {
        assert_eq!(counted(1_002_003, "skill"), "1,002,003 skills");
        assert_eq!(code_series(["a", "b", "c"], "or"), "`a`, `b` or `c`");
        assert_eq!(
            (clip("ééééé", 4), clip("éééé", 4)),
            ("ééé…".into(), "éééé".into())
        );
    }
}
