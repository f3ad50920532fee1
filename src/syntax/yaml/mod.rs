//! YAML with spans. The parser crate is used only inside this folder.

mod explain;
mod parse;
mod scalar;
mod unquoted;

use std::sync::Arc;

pub use explain::quoting_advice;
pub use parse::{is_forbidden, parse, parse_tolerantly};
pub use scalar::{ScalarKind, quote, quote_if_needed};
pub use unquoted::{Quoting, Unquoted};

use crate::source::Span;

#[derive(Debug)]
pub struct Parsed {
    /// `None` when there is nothing but comments.
    pub root: Option<Node>,
    pub comments: Vec<Span>,
    /// Each tag as it was typed, and where its value starts.
    pub tags: Vec<(usize, String)>,
    /// Whether an alias was left empty because it names what holds it, or is past the limits.
    pub has_runaway_alias: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// With its quotes or brackets. A block scalar's leaves out the `|` or `>` line.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar {
        text: Arc<str>,
        kind: ScalarKind,
        style: Style,
    },
    List(Vec<Node>),
    Map(Vec<Pair>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Block,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: Node,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub struct YamlError {
    pub span: Span,
    pub message: String,
    pub help: String,
    /// The first use of a repeated key.
    pub first_use: Option<Span>,
    /// The value that it lies in, if quotes around that would make it valid.
    pub unquoted: Option<Box<Unquoted>>,
}

impl YamlError {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
            first_use: None,
            unquoted: None,
        }
    }
}

impl Pair {
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }

    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        Span::new(
            self.key.span.start,
            self.value.span.end.max(self.key.span.end),
        )
    }
}

impl Node {
    /// The value, if YAML reads it as a string.
    pub fn as_str(&self) -> Option<&str> {
        self.text()
            .filter(|_| self.kind() == Some(ScalarKind::String))
    }

    /// A scalar as it was typed, whatever its type: `1.10` stays `1.10`.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Like [`Self::text`], to keep without a copy.
    pub fn shared_text(&self) -> Option<Arc<str>> {
        match &self.value {
            Value::Scalar { text, .. } => Some(Arc::clone(text)),
            _ => None,
        }
    }

    pub fn kind(&self) -> Option<ScalarKind> {
        match self.value {
            Value::Scalar { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// Whether no value is given: null, or a string of nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.kind() == Some(ScalarKind::Null)
            || self.text().is_some_and(|text| text.trim().is_empty())
    }

    /// The boolean that the author meant, in any of the spellings that Claude Code takes, quoted or not.
    /// Ask [`Self::kind`] for whether YAML reads it as one.
    pub fn meant_bool(&self) -> Option<bool> {
        match self.text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether it is a `|` or `>` block. Its span leaves that sign out, so no other form of value can take its place.
    pub fn is_block(&self) -> bool {
        matches!(
            self.value,
            Value::Scalar {
                style: Style::Block,
                ..
            }
        )
    }

    /// Whether the two hold the same data, however it is quoted and wrapped.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::List(own), Value::List(others)) => {
                own.len() == others.len()
                    && own.iter().zip(others).all(|(a, b)| a.says_the_same_as(b))
            }
            (Value::Map(own), Value::Map(others)) => {
                own.len() == others.len()
                    && own.iter().all(|pair| {
                        other
                            .value_of(pair.name())
                            .is_some_and(|value| pair.value.says_the_same_as(value))
                    })
            }
            _ => self
                .text()
                .zip(other.text())
                .is_some_and(|(a, b)| a.trim() == b.trim()),
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(
            self.value,
            Value::Scalar {
                style: Style::Plain,
                ..
            }
        )
    }

    /// A list's items; none for anything else.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// A map's pairs; none for anything else.
    pub fn pairs(&self) -> &[Pair] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Pair> {
        self.pairs().iter().find(|pair| pair.name() == key)
    }

    pub fn value_of(&self, key: &str) -> Option<&Self> {
        Some(&self.get(key)?.value)
    }

    /// Like [`Self::value_of`], for a reader that honours the merge key `<<`.
    pub fn merged_value(&self, key: &str) -> Option<&Self> {
        self.value_of(key)
            .or_else(|| self.value_of("<<")?.inherited(key))
    }

    /// What this value of a `<<`, a map or a list of maps, gives for `key`.
    pub fn inherited(&self, key: &str) -> Option<&Self> {
        let mut maps = std::iter::once(self).chain(self.items());
        maps.find_map(|map| map.merged_value(key))
    }

    /// The map under `key`, or the maps in the list under it.
    pub fn inline_maps(&self, key: &str) -> impl Iterator<Item = &Self> + use<'_> {
        let value = self.value_of(key);
        let items = value.into_iter().flat_map(Self::items);
        value.into_iter().chain(items).filter(|node| node.is_map())
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The type, as a message names it.
    pub fn describe(&self) -> &'static str {
        match &self.value {
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Scalar {
                kind: ScalarKind::String,
                ..
            } => "a string",
            Value::Scalar {
                kind: ScalarKind::Number,
                ..
            } => "a number",
            Value::Scalar {
                kind: ScalarKind::Bool,
                ..
            } => "a boolean",
            Value::Scalar {
                kind: ScalarKind::Null,
                ..
            } => "null",
        }
    }
}
