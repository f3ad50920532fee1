//! Writing users' text into Markdown so that it stays text.

use percent_encoding::percent_encode_byte;

/// `text` on one line, safe in a paragraph, a list item or a table cell.
pub fn escape(text: &str) -> String {
    escape_line(text, false)
}

/// Like [`escape`], but what is in single backticks stays code. Not for a table cell, which `|` ends even there.
pub fn escape_around_code(text: &str) -> String {
    escape_line(
        text,
        text.matches('`').count().is_multiple_of(2) && !text.contains("``"),
    )
}

fn escape_line(text: &str, keeps_code: bool) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    let mut escaped = String::with_capacity(line.len());
    let mut is_in_code = false;
    for (at, c) in line.char_indices() {
        is_in_code ^= keeps_code && c == '`';
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_markup = match c {
            _ if is_in_code || (keeps_code && c == '`') => false,
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#'),
            '#' | '>' | '-' | '+' | '=' => at == 0,
            '.' | ')' => {
                at > 0
                    && before.bytes().all(|byte| byte.is_ascii_digit())
                    && (after.is_empty() || after.starts_with(' '))
            }
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A relative path as a link's target. Letters outside ASCII stay readable.
pub fn escape_target(path: &str) -> String {
    let mut escaped = String::with_capacity(path.len());
    for c in path.chars() {
        if c.is_ascii_control() || " ()<>#?%\"|\\:&".contains(c) {
            escaped.push_str(percent_encode_byte(c as u8));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::syntax::Document;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn escaped_text_reads_back_as_itself(text in "([!-/:-@\\[-`{-~]|[a1é]|amp;){1,6}( ([!-/:-@\\[-`{-~]|[a1]){1,6}){0,2}") {
            let escaped = escape(&text);
            let document = Document::from_text(&format!("# Title\n\n{escaped}\n\n- {escaped}\n\n| a |\n|---|\n| {escaped} |\n"));
            let markdown = document.markdown();
            let texts: Vec<_> = markdown.blocks.iter().map(|block| markdown.text(block)).collect();
            prop_assert_eq!(texts, ["Title", &text, &text, "a", &text]);
            prop_assert!(markdown.links.is_empty());
        }
    }

    #[test]
    fn targets_encode_only_what_would_end_them() {
        assert_eq!(
            escape_target("../my skills (é)/SKILL.md"),
            "../my%20skills%20%28é%29/SKILL.md"
        );
    }
}
