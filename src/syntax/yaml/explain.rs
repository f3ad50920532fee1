//! Turns the parser's complaint into the mistake that a person made.

use granit_parser::{ErrorKind, Parser, ScanError};

use super::{
    Quoting, Unquoted, YamlError,
    unquoted::{Slip, folded, may_hold_syntax, slip_in},
};
use crate::{source::Span, syntax::lines};

/// A `key: value` or `- value` as it was typed, continuation lines included.
struct Typed<'a> {
    key: Option<&'a str>,
    value: Span,
}

pub fn explain(text: &str, yaml: Span, at: usize, error: &ScanError) -> YamlError {
    let all: Vec<Span> = lines(&text[yaml.range()])
        .map(|(span, _)| span.shifted(yaml.start))
        .collect();
    let failing = all
        .partition_point(|line| line.start <= at)
        .saturating_sub(1);
    let line = all.get(failing).copied().unwrap_or(Span::empty(at));

    // After a bare value, the parser blames that value for a tab on the next line.
    let mut indents = all
        .iter()
        .skip(failing)
        .take(2)
        .map(|line| Span::new(line.start, line.trimmed(text).start));
    if let Some(indent) = indents.find(|indent| text[indent.range()].contains('\t')) {
        return YamlError::new(
            indent,
            "YAML does not allow tabs for indentation",
            "indent with spaces",
        );
    }
    if let Some(span) = all[..all.len().min(failing + 1)]
        .iter()
        .find_map(|&line| no_break_space(text, line))
    {
        return YamlError::new(
            span,
            "this is a no-break space (U+00A0), which YAML does not take for a space",
            "retype it as a plain space",
        );
    }
    if let Some(found) = unindented_text(text, &all, failing) {
        return found;
    }
    // The parser may notice a mistake lines after the value that holds it.
    let mut nearby = (failing.saturating_sub(40)..all.len().min(failing + 1))
        .filter_map(|index| typed_at(text, &all, index));
    if let Some(found) = nearby.find_map(|typed| misquoted(text, &typed)) {
        return found;
    }
    let span = Span::new(at.clamp(line.start, line.end), line.end).trimmed(text);
    let span = if span.is_empty() {
        line.trimmed(text)
    } else {
        span
    };
    let help = match error.kind() {
        ErrorKind::UnclosedQuotedScalar | ErrorKind::InvalidQuotedScalarIndent => "close the quote",
        ErrorKind::UnknownQuotedScalarEscape => {
            "inside double quotes write `\\\\` for a backslash, or use single quotes"
        }
        ErrorKind::SimpleKeyExpected => {
            "write `key: value` with a space after the colon, or indent a line that continues a value"
        }
        _ => "check the indentation here, and put values that hold punctuation in quotes",
    };
    YamlError::new(span, format!("invalid YAML: {}", error.info()), help)
}

/// A bare value in prose that goes on at the margin, as a description does with its `<example>` blocks. Quotes would
/// not mend it. `failing` is the line that the parser stopped at.
fn unindented_text(text: &str, all: &[Span], failing: usize) -> Option<YamlError> {
    let line = |index: usize| &text[all[index].range()];
    let is_text = |line: &str| {
        let is_tag = line
            .strip_prefix('<')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        // With a colon, it may be a key of several words.
        is_tag || (line.starts_with(char::is_uppercase) && !line.contains(':'))
    };
    // A title such as `Examples:` is a key to YAML, which then fails on the text below it.
    let is_title = |index: usize| {
        let follows_gap = index > 0 && line(index - 1).trim().is_empty();
        let holds_failure = index < failing
            && (index + 1..=failing.min(all.len() - 1)).all(|below| key_of(line(below)).is_none());
        line(index).starts_with(char::is_uppercase)
            && line(index).trim_end().ends_with(':')
            && follows_gap
            && holds_failure
    };
    let stray = (0..all.len()).find(|&index| is_text(line(index)) || is_title(index))?;
    let owner = (0..stray).rfind(|&index| line(index).starts_with(char::is_lowercase))?;
    let key = key_of(line(owner))?;
    let value = line(owner)[key.len() + 1..].trim();
    let value = value
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(value);
    let is_prose = value.starts_with(char::is_alphanumeric) && value.split(' ').count() > 2;
    (is_prose && owner <= failing).then(|| {
        YamlError::new(
            all[stray].trimmed(text),
            format!("the text of `{key}` goes on without indentation"),
            format!("write `{key}: |`, and put all of its text below that, indented"),
        )
    })
}

/// A no-break space where YAML needs a real one: in the indentation, or after a dash or a key's colon.
fn no_break_space(text: &str, line: Span) -> Option<Span> {
    let (before, _) = text[line.range()].split_once('\u{A0}')?;
    let is_structural = matches!(before.trim(), "" | "-")
        || (before.ends_with(':') && !before.trim().contains(' '));
    is_structural.then(|| Span::sized(line.start + before.len(), '\u{A0}'.len_utf8()))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn key_of(content: &str) -> Option<&str> {
    let (key, _) = content
        .split_once(": ")
        .or_else(|| Some((content.strip_suffix(':')?, "")))?;
    (!key.is_empty()
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c)))
    .then_some(key)
}

fn typed_at<'a>(text: &'a str, all: &[Span], index: usize) -> Option<Typed<'a>> {
    let line = &text[all[index].range()];
    if continues_a_value(text, &all[..index], indentation(line)) {
        return None;
    }
    let content = line.trim_start_matches(' ');
    let item = content.strip_prefix("- ").map(str::trim_start);
    let key = key_of(item.unwrap_or(content));
    let (value, column) = match (key, item) {
        (Some(key), _) => (
            &item.unwrap_or(content)[key.len() + 1..],
            line.len() - item.unwrap_or(content).len(),
        ),
        (None, Some(item)) => (item, indentation(line)),
        (None, None) => return None,
    };
    if value.trim().is_empty() {
        return None;
    }
    let continued = all[index + 1..].iter().take_while(|next| {
        let next = &text[next.range()];
        next.trim().is_empty() || indentation(next) > column
    });
    let end = continued.last().unwrap_or(&all[index]).end;
    Some(Typed {
        key,
        value: Span::new(all[index].end - value.len(), end).trimmed(text),
    })
}

/// Whether a line at `indent`, after the lines `above`, is inside a value that started on one of them.
fn continues_a_value(text: &str, above: &[Span], mut indent: usize) -> bool {
    for line in above.iter().rev().map(|line| &text[line.range()]) {
        if line.trim().is_empty() || indentation(line) >= indent {
            continue;
        }
        indent = indentation(line);
        if key_of(line.trim()).is_some_and(|key| line.trim().len() > key.len() + 1) {
            return true;
        }
    }
    false
}

fn misquoted(text: &str, typed: &Typed<'_>) -> Option<YamlError> {
    let raw = &text[typed.value.range()];
    let first = raw.chars().next()?;
    let alone = format!("{} {raw}\n", if typed.key.is_some() { "k:" } else { "-" });
    let is_alias = first == '*' && raw.len() > 1 && text.contains(&format!("&{}", &raw[1..]));
    if is_alias || Parser::new_from_str(&alone).all(|event| event.is_ok()) {
        return None;
    }
    let is_left_open = "[{".contains(first) && !raw.contains([']', '}']);
    let is_block = "|>".contains(first) && raw.contains(['\n', '\r']);
    if is_left_open || is_block {
        return None;
    }
    // An over-indented key, or a comment, has another likely meaning than being part of the value.
    let may_hold_key = lines(raw)
        .skip(1)
        .any(|(_, line)| key_of(line.trim()).is_some());
    let is_prose = lines(raw)
        .next()
        .is_some_and(|(_, first)| first.split(' ').count() > 2);
    let subject = typed
        .key
        .map_or("list item".to_owned(), |key| format!("`{key}`"));
    let start = Span::sized(typed.value.start, first.len_utf8());
    let unquoted = |quoting| {
        Box::new(Unquoted {
            value: folded(raw),
            span: typed.value,
            quoting,
        })
    };
    if let Some(Slip { span, fault, help }) = slip_in(raw, typed.key) {
        let error = YamlError::new(
            span.shifted(typed.value.start),
            format!("{subject} {fault}"),
            help,
        );
        return Some(YamlError {
            unquoted: Some(unquoted(Quoting::Wrong)),
            ..error
        });
    }
    let (span, message) = match first {
        '"' | '\'' if raw.len() > 1 && raw.ends_with(first) => {
            let inner = raw[1..raw.len() - 1].find(first)?;
            let how = if !raw.contains('\'') {
                "put the whole value in single quotes, or write each inner one as `\\\"`"
            } else if first == '"' {
                "write each inner one as `\\\"`"
            } else {
                "write each inner one twice, or use double quotes"
            };
            let message =
                format!("the quotes around {subject} end early, at a {first} inside the value");
            return Some(YamlError::new(
                Span::sized(typed.value.start + 1 + inner, 1),
                message,
                how,
            ));
        }
        '"' | '\'' if !raw[1..].contains(first) => {
            return Some(YamlError::new(
                start,
                format!("the quote that opens {subject} is never closed"),
                format!("end the value with {first}"),
            ));
        }
        '"' | '\'' | '[' | '{' | '@' | '`' | '*' | '&' | '!' | '%' | '|' | '>' | ',' | '-'
        | '?' => (
            start,
            format!("unquoted {subject} starts with {first}, which has a meaning in YAML"),
        ),
        _ => {
            let colon = raw
                .match_indices(':')
                .find(|(at, _)| raw[at + 1..].chars().next().is_none_or(char::is_whitespace))?
                .0;
            (
                Span::sized(typed.value.start + colon, 1),
                format!("unquoted {subject} contains `: `, which YAML reads as a key separator"),
            )
        }
    };
    let mut help = quoting_advice(raw, typed.key.is_some()).to_owned();
    if may_hold_key {
        help += ", or unindent the line if it is a key of its own";
    }
    let quoting = if may_hold_key || may_hold_syntax(raw, typed.key) {
        Quoting::Doubtful
    } else {
        Quoting::Right
    };
    Some(YamlError {
        unquoted: (is_prose || !may_hold_key).then(|| unquoted(quoting)),
        ..YamlError::new(span, message, help)
    })
}

/// How to keep YAML from reading anything into the text `raw`, whatever quotation marks it holds.
pub fn quoting_advice(raw: &str, follows_key: bool) -> &'static str {
    // Double quotes would give a backslash a meaning.
    match (raw.contains(['"', '\\']), raw.contains('\'')) {
        (true, true) if follows_key => {
            "write `>-` after the key's colon, and the value below it, indented"
        }
        (true, false) => "put the whole value in single quotes",
        (false, true) => "put the whole value in double quotes",
        _ => "put the whole value in quotes",
    }
}

#[cfg(test)]
mod tests {
    use crate::{source::Span, syntax::yaml};

    fn meant(text: &str) -> Option<String> {
        yaml::parse(text, Span::new(0, text.len()))
            .unwrap_err()
            .unquoted
            .filter(|meant| meant.quoting == yaml::Quoting::Right)
            .map(|meant| meant.value)
    }

    #[test]
    fn a_value_that_only_lacks_quotes_is_recovered() {
        assert_eq!(
            meant("name: a\ndescription: Use when: asked\n").unwrap(),
            "Use when: asked"
        );
        assert_eq!(
            meant("description: First line\n  then this: more\nname: a\n").unwrap(),
            "First line then this: more"
        );
        assert_eq!(
            meant("argument-hint: [file] [--all]\n").unwrap(),
            "[file] [--all]"
        );
        assert_eq!(
            meant("a: One: two\n\n  three\n").unwrap(),
            "One: two\nthree"
        );
        assert_eq!(
            meant("limitations:\n  - `git` is needed\n").unwrap(),
            "`git` is needed"
        );
        assert_eq!(
            meant("a: |\n  b: c: d\ne: **bold** text\n").unwrap(),
            "**bold** text"
        );
    }

    #[test]
    fn text_that_goes_on_at_the_margin_needs_a_block() {
        for text in [
            "description: Runs the tests.\n\n<example>\nuser: Test it\n</example>\n",
            "description: Runs the tests. Examples:\n<example>\nuser: Test it\n</example>\n",
            "description: Runs the tests.\nExamples:\nRun them all.\nThen stop.\nmodel: a\n",
        ] {
            let error = yaml::parse(text, Span::new(0, text.len())).unwrap_err();
            assert_eq!(
                error.message,
                "the text of `description` goes on without indentation"
            );
        }
    }

    #[test]
    fn a_value_with_two_readings_is_left_to_its_author() {
        assert_eq!(meant("name: a\n  tier: 1\n"), None);
        assert_eq!(meant("platforms: [vscode, copilot],\n"), None);
        assert_eq!(meant("tools: [read, @acme/search]\n"), None);
        assert_eq!(meant("description: 'it's odd'\n"), None);
        assert_eq!(meant("description: \"open\nname: a\n"), None);
    }
}
