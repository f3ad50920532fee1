//! Reads the YAML that most frontmatter is, several times faster than the parser: one key or item a line, with no
//! comment, escape or folded text. It gives up on anything else, and a test holds its tree to the parser's.

use std::iter::Peekable;

use super::{Node, Pair, ScalarKind, Style, Value};
use crate::{source::Span, syntax::lines};

/// Within these, none of the parser's limits can be reached.
const MOST_BYTES: usize = 8 << 10;
const DEEPEST_INDENT: usize = 8;
const LONGEST_KEY: usize = 64;

/// A line without its indent.
#[derive(Clone, Copy)]
struct Line {
    indent: usize,
    span: Span,
}

pub fn read(text: &str, span: Span) -> Option<Node> {
    let source = &text[span.range()];
    let is_odd = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}'..='\u{FFFF}')
    };
    if source.len() > MOST_BYTES || source.contains(is_odd) {
        return None;
    }
    let line = |(within, line): (Span, &str)| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        Line {
            indent,
            span: Span::new(within.start + indent, within.end).shifted(span.start),
        }
    };
    let mut rest = lines(source).map(line).peekable();
    map(text, &mut rest, 0).filter(|_| rest.peek().is_none())
}

fn map(text: &str, rest: &mut Peekable<impl Iterator<Item = Line>>, indent: usize) -> Option<Node> {
    let mut pairs: Vec<Pair> = Vec::new();
    while let Some(Line { span, .. }) = rest.next_if(|line| line.indent == indent) {
        let (name, after) = text[span.range()].split_once(':')?;
        let is_name = name.len() <= LONGEST_KEY
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if !is_name || pairs.iter().any(|pair| pair.name() == name) {
            return None;
        }
        let key = scalar(text, Span::sized(span.start, name.len()))?;
        let value = match (after.strip_prefix(' '), rest.peek()) {
            (Some(written), _) => inline(text, Span::new(span.end - written.len(), span.end))?,
            (None, Some(&next))
                if after.is_empty() && (indent + 1..=DEEPEST_INDENT).contains(&next.indent) =>
            {
                if text[next.span.range()].starts_with("- ") {
                    list(text, rest, next)?
                } else {
                    map(text, rest, next.indent)?
                }
            }
            _ => return None,
        };
        pairs.push(Pair { key, value });
    }
    let span = Span::new(pairs.first()?.key.span.start, pairs.last()?.value.span.end);
    Some(Node {
        value: Value::Map(pairs),
        span,
    })
}

fn list(text: &str, rest: &mut Peekable<impl Iterator<Item = Line>>, first: Line) -> Option<Node> {
    let mut items = Vec::new();
    while let Some(Line { span, .. }) = rest.next_if(|line| line.indent == first.indent) {
        let written = text[span.range()].strip_prefix("- ")?;
        items.push(scalar(text, Span::new(span.end - written.len(), span.end))?);
    }
    let span = Span::new(first.span.start, items.last()?.span.end);
    Some(Node {
        value: Value::List(items),
        span,
    })
}

fn inline(text: &str, span: Span) -> Option<Node> {
    let Some(inner) = text[span.range()].strip_prefix('[') else {
        return scalar(text, span);
    };
    let inner = inner
        .strip_suffix(']')
        .filter(|inner| !inner.contains(['[', ']', '{', '}', ':', '#', '?']))?;
    let mut start = span.start + 1;
    let items = inner.split(',').map(|item| {
        let end = start + item.len();
        start = end + 1;
        scalar(
            text,
            Span::new(end - item.trim_start_matches(' ').len(), end),
        )
    });
    Some(Node {
        value: Value::List(items.collect::<Option<_>>()?),
        span,
    })
}

fn scalar(text: &str, span: Span) -> Option<Node> {
    let written = &text[span.range()];
    let value = match written.chars().next()? {
        quote @ ('"' | '\'') => {
            let inner = written[1..]
                .strip_suffix(quote)
                .filter(|inner| !inner.contains(quote) && !inner.contains('\\'))?;
            Value::Scalar {
                text: inner.into(),
                kind: ScalarKind::String,
                style: Style::Quoted,
            }
        }
        first if first.is_alphanumeric() || first == '/' => {
            if written.contains(": ")
                || written.contains(" #")
                || written.ends_with(|c: char| c == ':' || c.is_whitespace())
            {
                return None;
            }
            Value::Scalar {
                text: written.into(),
                kind: ScalarKind::of_plain(written),
                style: Style::Plain,
            }
        }
        _ => return None,
    };
    Some(Node { value, span })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::{super::parse::parse_in_full, *};

    /// Whether `text` is simple. If it is, the parser must read the same.
    fn agrees_with_parser(text: &str) -> bool {
        let whole = Span::new(0, text.len());
        let Some(simple) = read(text, whole) else {
            return false;
        };
        let parsed =
            parse_in_full(text, whole).unwrap_or_else(|error| panic!("{text:?}: {error:?}"));
        assert_eq!(
            format!("{:?}", Some(simple)),
            format!("{:?}", parsed.root),
            "{text:?}"
        );
        assert!(parsed.comments.is_empty() && parsed.tags.is_empty());
        true
    }

    #[test]
    fn usual_frontmatter_is_simple() {
        assert!(agrees_with_parser(
            "name: é-x\nd: \"a: b\"\ntier: 2\nl:\n  - C#, 'so'.\n  - '1'\nm:\n  k: [a b, \"c\"]\nz: /z\n"
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(2_000) })]

        #[test]
        fn what_is_read_is_what_the_parser_reads(
            rows in prop::collection::vec(
                (select(&["a: ", "b: ", "1: ", "c:", "  d: ", "  - ", "  e:", "    - ", " "][..]), "(x|é|1|null|[ :#'\",\\[\\]{}\\\\&*!|>%@`?/-]|\u{A0}|\\[x|x\\]){0,3}"),
                1..4,
            ),
        ) {
            agrees_with_parser(&rows.iter().map(|(start, rest)| format!("{start}{rest}\n")).collect::<String>());
            agrees_with_parser(&rows.iter().map(|(start, rest)| format!("l{}:\n  - x{rest}x\nk: [x{rest}]\n", start.len())).take(1).collect::<String>());
        }
    }
}
