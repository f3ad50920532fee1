//! Makes users' text harmless to terminals and CI runners, which act on
//! escape characters, `::command::`, `##[command]` and `##vso[command]`.

use std::{borrow::Cow, fmt::Write};

/// `text` on one line, with control and invisible characters spelt out and runner markers broken.
pub fn line(text: &str) -> Cow<'_, str> {
    if !text.contains(must_be_spelt) && !text.contains("##") && !text.trim_start().starts_with("::")
    {
        return Cow::Borrowed(text);
    }
    let mut spelt = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => spelt.push(' '),
            '\n' => spelt.push_str("\\n"),
            '\r' => spelt.push_str("\\r"),
            c if must_be_spelt(c) => _ = write!(spelt, "\\u{{{:x}}}", u32::from(c)),
            c => spelt.push(c),
        }
    }
    Cow::Owned(break_markers(&spelt))
}

/// Like [`line`], for text whose line breaks and tabs are its own layout.
pub fn lines(text: &str) -> String {
    let cleaned = text.split('\n').map(|row| {
        row.trim_end_matches('\r')
            .split('\t')
            .map(line)
            .collect::<Vec<_>>()
            .join("\t")
    });
    cleaned.collect::<Vec<_>>().join("\n")
}

fn must_be_spelt(c: char) -> bool {
    // U+FFFE and U+FFFF would make an XML report ill-formed.
    c.is_control()
        || matches!(c, '\u{FFFE}' | '\u{FFFF}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}

/// Whether `text` would complete a marker after `##`.
pub(super) fn follows_hashes(text: &str) -> bool {
    text.starts_with('[')
        || text
            .get(..3)
            .is_some_and(|word| word.eq_ignore_ascii_case("vso"))
}

/// Breaks the `##` markers in `text` without moving anything, for text that spans point into.
pub(super) fn blank_markers(mut text: String) -> String {
    let hashes: Vec<usize> = text.match_indices('#').map(|(at, _)| at).collect();
    for at in hashes {
        if text[..at].ends_with('#') && follows_hashes(&text[at + 1..]) {
            text.replace_range(at..=at, " ");
        }
    }
    text
}

fn break_markers(line: &str) -> String {
    let mut broken = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        if line[..at].ends_with("##") && follows_hashes(&line[at..]) {
            broken.push('\\');
        }
        broken.push(c);
    }
    if broken.trim_start().starts_with("::") {
        broken.replacen("::", ":\\:", 1)
    } else {
        broken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_for_a_terminal_or_a_runner() {
        assert_eq!(
            line("  ::error::x\n\u{1b}[2J ###[group] ##VSO[x] a::b"),
            "  :\\:error::x\\n\\u{1b}[2J ###\\[group] ##\\VSO[x] a::b"
        );
        assert_eq!(
            blank_markers("###[a] ##VSO[b] ## c".to_owned()),
            "## [a] # VSO[b] ## c"
        );
        assert_eq!(lines("a\r\n\tb\n::c"), "a\n\tb\n:\\:c");
    }
}
