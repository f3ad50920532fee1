//! What type a bare word has, and how to write text so that it stays a string.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    String,
    Number,
    Bool,
    Null,
}

impl ScalarKind {
    /// The type of an unquoted scalar under YAML 1.2's core schema.
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Bool,
            ".nan" | ".NaN" | ".NAN" => Self::Number,
            _ if is_number(text) => Self::Number,
            _ => Self::String,
        }
    }
}

fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let has_radix = |prefix: &str, radix: u32| {
        unsigned
            .strip_prefix(prefix)
            .is_some_and(|digits| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)))
    };
    matches!(unsigned, ".inf" | ".Inf" | ".INF")
        || has_radix("0x", 16)
        || has_radix("0o", 8)
        || has_radix("0b", 2)
        || (unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && unsigned.parse::<f64>().is_ok())
}

/// `text` as a one-line value that every YAML reader takes for that string.
pub fn quote_if_needed(text: &str) -> String {
    if is_safe_bare(text) {
        text.to_owned()
    } else {
        quote(text)
    }
}

/// `text` in double quotes, on one line.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            // The reference validator ends the frontmatter at any `---`, even mid-line.
            '-' if quoted.ends_with("--") => quoted.push_str("\\x2D"),
            c if needs_escape(c) => _ = write!(quoted, "\\u{:04X}", u32::from(c)),
            c => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}

fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

fn is_safe_bare(text: &str) -> bool {
    // YAML 1.1 readers, PyYAML among them, also give types to these words, to dates and to `1_000`.
    let is_old_boolean = ["y", "n", "yes", "no", "on", "off"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    let is_old_number = text.starts_with(|c: char| c.is_ascii_digit())
        && text
            .chars()
            .all(|c| c.is_ascii_digit() || "_-+:.TtZ ".contains(c));
    text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '/' | '(' | '$'))
        && !text.ends_with(|c: char| c.is_whitespace() || c == ':')
        && !text.contains(needs_escape)
        && ![": ", " #", "---"]
            .iter()
            .any(|marker| text.contains(marker))
        && ScalarKind::of_plain(text) == ScalarKind::String
        && !is_old_boolean
        && !is_old_number
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{source::Span, syntax::yaml};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

        #[test]
        fn both_readers_get_back_what_was_written(text in "(?s)([-:#'\"{}\\[\\]&*!|>%@`\\\\ \n\t.+_0-9exo]|true|null|.){0,8}") {
            let document = format!("key: {}\n", quote_if_needed(&text));
            let theirs: serde_yaml::Value = serde_yaml::from_str(&document).unwrap();
            prop_assert_eq!(theirs["key"].as_str(), Some(text.as_str()));
            let ours = yaml::parse(&document, Span::new(0, document.len())).unwrap().root.unwrap();
            prop_assert_eq!(ours.get("key").unwrap().value.as_str(), Some(text.as_str()));
        }
    }

    #[test]
    fn bare_words_have_the_types_that_serde_yaml_gives_them() {
        for word in [
            "404",
            "1.10",
            "1e3",
            "-.5",
            "0x1F",
            "1.2.3",
            "true",
            "yes",
            "~",
            "inf",
            "nan",
            ".inf",
            "2026-01-01",
            "1_000",
        ] {
            let expected = match serde_yaml::from_str(word).unwrap() {
                serde_yaml::Value::Number(_) => ScalarKind::Number,
                serde_yaml::Value::Bool(_) => ScalarKind::Bool,
                serde_yaml::Value::Null => ScalarKind::Null,
                _ => ScalarKind::String,
            };
            assert_eq!(ScalarKind::of_plain(word), expected, "{word}");
        }
    }
}
