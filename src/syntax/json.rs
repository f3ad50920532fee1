//! JSON with spans, in the same tree as YAML. The parser crate is used only here.

use std::borrow::Cow;

use jsonc_parser::{
    CollectOptions, ParseOptions, Scanner, ScannerOptions, ast,
    common::{Range, Ranged},
    errors::{ParseError, ParseErrorKind},
    parse_to_ast,
    tokens::Token,
};
use rustc_hash::FxHashSet;

use super::yaml::{Node, Pair, ScalarKind, Style, Value};
use crate::source::{Span, Spanned};

pub const TRAILING_COMMA: &str = "trailing comma";

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses `text` as strict JSON, or says what is wrong with it and where.
pub fn parse(text: &str) -> Result<Node, Spanned> {
    parse_with(text, &STRICT)
}

/// Like [`parse`], and takes comments and trailing commas.
pub fn parse_jsonc(text: &str) -> Result<Node, Spanned> {
    let options = ParseOptions {
        allow_trailing_commas: true,
        ..STRICT
    };
    parse_with(&without_comments(text), &options)
}

fn parse_with(text: &str, options: &ParseOptions) -> Result<Node, Spanned> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), options)
        .map_err(|error| explain(text, &error))?;
    let root = parsed
        .value
        .ok_or_else(|| Spanned::new("there is no value".to_owned(), Span::empty(0)))?;
    stray_character(text).map_or_else(|| Ok(node(&root)), Err)
}

/// Of a key that an object gives twice, keeps the last, as JavaScript does. Returns the keys that went.
pub fn drop_overridden(node: &mut Node) -> Vec<Spanned> {
    match &mut node.value {
        Value::Scalar { .. } => Vec::new(),
        Value::List(items) => items.iter_mut().flat_map(drop_overridden).collect(),
        Value::Map(pairs) => {
            let mut seen = FxHashSet::default();
            pairs.reverse();
            let overridden = pairs.extract_if(.., |pair| !seen.insert(pair.name().to_owned()));
            let mut keys: Vec<_> = overridden
                .map(|pair| Spanned::new(pair.name().to_owned(), pair.key.span))
                .collect();
            pairs.reverse();
            keys.extend(
                pairs
                    .iter_mut()
                    .flat_map(|pair| drop_overridden(&mut pair.value)),
            );
            keys
        }
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` with its `//` and `/* */` comments blanked out. Lines keep their numbers.
pub fn without_comments(text: &str) -> Cow<'_, str> {
    let mut blanked = Cow::Borrowed(text);
    for (token, span) in tokens(text) {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let blank: String = text[span.range()]
                .bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
                .collect();
            blanked.to_mut().replace_range(span.range(), &blank);
        }
    }
    blanked
}

/// The tokens up to the first fault.
fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || {
        Some((
            scanner.scan().ok()??,
            Span::new(scanner.token_start(), scanner.token_end()),
        ))
    })
}

/// What the crate lets pass and JSON does not: a raw control character in a string, or an unusual space outside one.
fn stray_character(text: &str) -> Option<Spanned> {
    let find = |span: Span, is_stray: fn(char) -> bool, place: &str| {
        let (at, c) = text[span.range()]
            .char_indices()
            .find(|&(_, c)| is_stray(c))?;
        let what = if matches!(c, '\r' | '\n') {
            "a line break".to_owned()
        } else {
            format!("U+{:04X}", c as u32)
        };
        Some(Spanned::new(
            format!("{what} {place}"),
            Span::sized(span.start + at, c.len_utf8()),
        ))
    };
    let mut gap_start = 0;
    tokens(text)
        .map(|(_, span)| span)
        .chain([Span::empty(text.len())])
        .find_map(|token| {
            let gap = Span::new(std::mem::replace(&mut gap_start, token.end), token.start);
            find(
                gap,
                |c| !matches!(c, ' ' | '\t' | '\r' | '\n'),
                "in place of a space",
            )
            .or_else(|| find(token, |c| c < ' ', "inside a string"))
        })
}

fn explain(text: &str, error: &ParseError) -> Spanned {
    let cause = match error.kind() {
        ParseErrorKind::CommentsNotAllowed => "JSON has no comments".to_owned(),
        ParseErrorKind::TrailingCommasNotAllowed => TRAILING_COMMA.to_owned(),
        other => other.to_string().to_lowercase(),
    };
    let Range { start, end } = error.range();
    Spanned::new(
        cause,
        Span::new(
            text.floor_char_boundary(start),
            text.ceil_char_boundary(end.max(start)),
        ),
    )
}

fn node(value: &ast::Value<'_>) -> Node {
    let span = |range: Range| Span::new(range.start, range.end);
    let string = |text: &str| Value::Scalar {
        text: text.into(),
        kind: ScalarKind::String,
        style: Style::Quoted,
    };
    let plain = |text: &str, kind| Value::Scalar {
        text: text.into(),
        kind,
        style: Style::Plain,
    };
    let pair = |property: &ast::ObjectProp<'_>| Pair {
        key: Node {
            value: string(property.name.as_str()),
            span: span(property.name.range()),
        },
        value: node(&property.value),
    };
    let converted = match value {
        ast::Value::StringLit(text) => string(&text.value),
        ast::Value::NumberLit(number) => plain(number.value, ScalarKind::Number),
        ast::Value::BooleanLit(flag) => plain(&flag.value.to_string(), ScalarKind::Bool),
        ast::Value::NullKeyword(_) => plain("null", ScalarKind::Null),
        ast::Value::Array(array) => Value::List(array.elements.iter().map(node).collect()),
        ast::Value::Object(object) => Value::Map(object.properties.iter().map(pair).collect()),
    };
    Node {
        value: converted,
        span: span(value.range()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_spans_and_types() {
        let text =
            "{\r\n\t\"é\": [\"a\\\\\", \"\\ud83d\\ude00\\\"\", -1.5e3, null, {}],\"b\":true}";
        let root = parse(text).unwrap();
        let items = root.get("é").unwrap().value.items();
        let described: Vec<_> = items.iter().map(Node::describe).collect();
        assert_eq!(
            described,
            ["a string", "a string", "a number", "null", "a map"]
        );
        assert_eq!(
            (items[0].as_str(), items[1].as_str()),
            (Some("a\\"), Some("😀\""))
        );
        assert_eq!(&text[root.get("b").unwrap().value.span.range()], "true");
    }

    #[test]
    fn errors_point_at_their_cause() {
        let fault = |text: &str| {
            parse(text)
                .map(|_| ())
                .map_err(|error| (error.value, error.span.start))
        };
        assert_eq!(fault("[\n1,]"), Err(("trailing comma".to_owned(), 3)));
        assert_eq!(
            fault("{ // no\n}"),
            Err(("JSON has no comments".to_owned(), 2))
        );
        assert_eq!(
            fault("[\"a\nb\"]"),
            Err(("a line break inside a string".to_owned(), 3))
        );
        assert_eq!(
            fault("[\u{A0}1]"),
            Err(("U+00A0 in place of a space".to_owned(), 1))
        );
        assert!(fault("").is_err() && fault(&"[".repeat(100_000)).is_err());
    }

    #[test]
    fn comments_go_and_strings_stay() {
        assert_eq!(
            without_comments("[\"a//b\", /* c */ 1] // d"),
            "[\"a//b\",         1]     "
        );
    }
}
