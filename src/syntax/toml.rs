//! TOML with spans, in the same tree as YAML.

use toml::de::DeValue;

use super::yaml::{Node, Pair, ScalarKind, Style, Value};
use crate::source::{Span, Spanned};

/// Parses `text`, or says what is wrong with it and where.
pub fn parse(text: &str) -> Result<Node, Spanned> {
    match toml::de::DeTable::parse(text) {
        Ok(table) => Ok(node(&DeValue::Table(table.into_inner()), Span::empty(0))),
        Err(error) => {
            let start = error.span().map_or(0, |span| span.start);
            let start = text.floor_char_boundary(start);
            let is_by_no_break_space =
                text[start..].starts_with('\u{A0}') || text[..start].ends_with('\u{A0}');
            let cause = if is_by_no_break_space {
                "U+00A0 in place of a space".to_owned()
            } else {
                error.message().trim().replace('\n', "; ")
            };
            Err(Spanned::new(cause, Span::empty(start)))
        }
    }
}

fn node(value: &DeValue<'_>, span: Span) -> Node {
    let value = match value {
        DeValue::String(text) => scalar(text, ScalarKind::String),
        DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
            Ok(value) => scalar(&value.to_string(), ScalarKind::Number),
            Err(_) => scalar(number.as_str(), ScalarKind::Number),
        },
        DeValue::Float(number) => scalar(number.as_str(), ScalarKind::Number),
        DeValue::Boolean(truth) => scalar(&truth.to_string(), ScalarKind::Bool),
        DeValue::Datetime(date) => scalar(&date.to_string(), ScalarKind::String),
        DeValue::Array(items) => Value::List(
            items
                .iter()
                .map(|item| node(item.get_ref(), item.span().into()))
                .collect(),
        ),
        DeValue::Table(table) => {
            let mut pairs = Vec::new();
            for (key, value) in table {
                pairs.push(Pair {
                    key: Node {
                        value: scalar(key.get_ref(), ScalarKind::String),
                        span: key.span().into(),
                    },
                    value: node(value.get_ref(), value.span().into()),
                });
            }
            Value::Map(pairs)
        }
    };
    Node { value, span }
}

fn scalar(text: &str, kind: ScalarKind) -> Value {
    let style = if kind == ScalarKind::String {
        Style::Quoted
    } else {
        Style::Plain
    };
    Value::Scalar {
        text: text.into(),
        kind,
        style,
    }
}
