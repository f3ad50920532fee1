//! A value that YAML rejects, and whether quotes around it would give what its author meant.

use crate::{source::Span, syntax::lines};

#[derive(Clone, Debug)]
pub struct Unquoted {
    /// The text that quotes would make of it.
    pub value: String,
    pub span: Span,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Right,
    /// Part of it could be a comment, a key or other syntax instead.
    Doubtful,
    /// It is YAML with a slip in it, such as a list. Quotes would make text of the syntax, and hide the slip.
    Wrong,
}

/// A slip in a value that was meant as YAML's syntax.
pub(super) struct Slip {
    /// Counted from the value's start.
    pub span: Span,
    /// What to say after the key's name.
    pub fault: String,
    pub help: &'static str,
}

/// The slip in `raw`, the value of `key` or an item of a list.
pub(super) fn slip_in(raw: &str, key: Option<&str>) -> Option<Slip> {
    let at_start = |fault: &str, help| Slip {
        span: Span::new(0, 1),
        fault: fault.to_owned(),
        help,
    };
    let first_word = raw.split_whitespace().next()?;
    let is_prose = key.is_some_and(holds_prose);
    match raw.chars().next()? {
        // The bracket closes one that was opened after the first quotation, as in `"a" ["b"]`.
        '"' | '\''
            if raw.ends_with(']') && raw.matches('[').count() == raw.matches(']').count() =>
        {
            None
        }
        quote @ ('"' | '\'') => stray_after(raw, raw[1..].rfind(quote)? + 2, "quote"),
        // `{{name}}` is a template's gap.
        '[' | '{' if !is_prose && !raw.starts_with("{{") => match end_of_brackets(raw) {
            None => Some(at_start(
                "has brackets that do not match",
                "close each bracket once",
            )),
            Some(end) if end == raw.len() => Some(at_start(
                "has an item in its brackets that is not valid YAML",
                "put a comma between the items, and quotes around each that holds punctuation",
            )),
            Some(end) if raw[end..].starts_with(',') => stray(raw, end, "bracket"),
            Some(end) => stray_after(raw, end, "bracket"),
        },
        '-' if first_word == "-" && key.is_some() && !is_prose => Some(at_start(
            "has a list that starts on the key's line",
            "start each item on a line of its own",
        )),
        '|' | '>' if first_word[1..].chars().all(|c| "+-".contains(c)) => Some(at_start(
            "has text on the line that opens its block",
            "move the text to the next line and indent it, or put the whole value in quotes",
        )),
        _ => None,
    }
}

/// Whether the value of `key` is text even in brackets, as in `argument-hint: [@file]`.
fn holds_prose(key: &str) -> bool {
    ["name", "description", "argument-hint"].contains(&key)
}

/// Where the bracket that starts `raw` is closed.
fn end_of_brackets(raw: &str) -> Option<usize> {
    let mut awaited = Vec::new();
    for (at, c) in raw.char_indices() {
        match c {
            '[' => awaited.push(']'),
            '{' => awaited.push('}'),
            ']' | '}' if awaited.last() != Some(&c) => return None,
            ']' | '}' => _ = awaited.pop(),
            _ if awaited.is_empty() => return Some(at),
            _ => {}
        }
    }
    awaited.is_empty().then_some(raw.len())
}

/// The slip if only punctuation or a comment follows `end`, as when a value is copied from JSON.
fn stray_after(raw: &str, end: usize, closer: &str) -> Option<Slip> {
    let uncommented = raw[end..].split(['#', '/']).next()?;
    (!uncommented.contains(char::is_alphanumeric)).then(|| stray(raw, end, closer))?
}

fn stray(raw: &str, end: usize, closer: &str) -> Option<Slip> {
    let word = raw[end..].split_whitespace().next()?;
    let start = raw.len() - raw[end..].trim_start().len();
    Some(Slip {
        span: Span::sized(start, word.len()),
        fault: format!("has a stray `{word}` after its closing {closer}"),
        help: "remove it, or move it inside",
    })
}

/// Whether `raw` may hold syntax as well as text: a comment, a tag, an anchor, a list, a key or the end of a quotation.
pub(super) fn may_hold_syntax(raw: &str, key: Option<&str>) -> bool {
    let lacks_opening = |quote: &char| raw.ends_with(*quote) && raw.matches(*quote).count() == 1;
    let starts_with_key = |line: &str| {
        let (word, _) = line.trim().split_once(':').unwrap_or_default();
        word.starts_with(char::is_lowercase) && !word.contains(' ')
    };
    let mut later_lines = lines(raw).skip(1).map(|(_, line)| line.trim());
    let may_be_nested = raw.starts_with(['[', '"', '\''])
        || starts_with_key(raw)
        || later_lines.any(|line| line.starts_with("- "));
    raw.contains(" #")
        || lines(raw).skip(1).any(|(_, line)| starts_with_key(line))
        || raw.contains("\t#")
        || raw.starts_with("[\"")
        || raw.starts_with("!!")
        || raw.starts_with('&')
        || ['"', '\''].iter().any(lacks_opening)
        || (may_be_nested && key.is_some_and(|key| !holds_prose(key)))
}

/// The lines of `raw` joined as YAML joins them: by a space, or by a line break for each blank line.
pub(super) fn folded(raw: &str) -> String {
    let mut text = String::new();
    for (_, line) in lines(raw) {
        match line.trim() {
            "" => text.push('\n'),
            line if text.is_empty() || text.ends_with('\n') => text.push_str(line),
            line => text.extend([" ", line]),
        }
    }
    text
}
