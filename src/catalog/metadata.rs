//! SKILL.md's frontmatter, typed. It is the source of truth for the other two files.

use crate::{
    source::{Span, Spanned},
    syntax::{
        Frontmatter,
        yaml::{Node, Pair, Value},
    },
};

/// The keys that the `catalog` profile adds to the Agent Skills specification, in their usual order.
pub const CATALOG_KEYS: [&str; 6] = [
    "category",
    "tier",
    "platforms",
    "shortcut",
    "supports",
    "limitations",
];

/// The values that `supports` may have.
pub const SUPPORTS: [&str; 3] = ["prompt-file", "chat-invocation", "manual-workflow"];

#[derive(Clone, Debug)]
pub struct Metadata {
    pub name: Field,
    pub description: Field,
    pub category: Field,
    /// As typed, so `1` and `"1"` are the same.
    pub tier: Field,
    pub platforms: Field<Vec<Spanned>>,
    pub shortcut: Field,
    pub supports: Field<Vec<Spanned>>,
    pub limitations: Field<Vec<Spanned>>,
    /// Whether the catalog's keys are strings under `metadata:`, as the specification would have them.
    pub is_portable: bool,
}

#[derive(Clone, Debug)]
pub enum Field<T = String> {
    Missing,
    /// The span is the key and what little follows it.
    Empty(Span),
    /// The value, or one of its items, is `found` ("a number").
    WrongType {
        span: Span,
        found: &'static str,
        is_item: bool,
    },
    Set(Spanned<T>),
}

impl<T> Field<T> {
    pub fn get(&self) -> Option<&Spanned<T>> {
        match self {
            Self::Set(found) => Some(found),
            _ => None,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// Whether the author gave no value, so that one can be filled in without overwriting any.
    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Missing | Self::Empty(_))
    }
}

impl Field {
    pub fn text(&self) -> Option<&str> {
        self.get().map(|found| found.value.as_str())
    }
}

impl Metadata {
    pub fn read(frontmatter: &Frontmatter, source: &str) -> Self {
        let find = |key: &str| frontmatter.get_or_in_metadata(key);
        let list = |key: &str| match frontmatter.get(key) {
            None => find(key).map_or(Field::Missing, |pair| portable_list(pair, source)),
            Some(pair) => list(pair),
        };
        Self {
            name: scalar(frontmatter.get("name"), Node::as_str),
            description: scalar(frontmatter.get("description"), Node::as_str),
            category: scalar(find("category"), Node::text),
            tier: scalar(find("tier"), Node::text),
            platforms: list("platforms"),
            shortcut: scalar(find("shortcut"), Node::text),
            supports: list("supports"),
            limitations: list("limitations"),
            is_portable: CATALOG_KEYS
                .iter()
                .all(|key| frontmatter.get(key).is_none())
                && CATALOG_KEYS.iter().any(|key| find(key).is_some()),
        }
    }

    /// Whether the author has taken up the catalog's keys. `category` alone is
    /// no sign of it: many plain skills have one.
    pub fn has_catalog_keys(&self) -> bool {
        !(self.tier.is_missing()
            && self.shortcut.is_missing()
            && self.supports.is_missing()
            && self.limitations.is_missing())
            || !(self.category.is_missing() || self.platforms.is_missing())
    }
}

fn scalar(pair: Option<&Pair>, read: fn(&Node) -> Option<&str>) -> Field {
    let Some(pair @ Pair { value, .. }) = pair else {
        return Field::Missing;
    };
    match read(value) {
        _ if value.is_blank() => Field::Empty(pair.span()),
        Some(text) => Field::Set(Spanned::new(text.to_owned(), value.span)),
        None => Field::WrongType {
            span: value.span,
            found: value.describe(),
            is_item: false,
        },
    }
}

fn list(pair: &Pair) -> Field<Vec<Spanned>> {
    let node = &pair.value;
    let items = match &node.value {
        _ if node.is_blank() => return Field::Empty(pair.span()),
        Value::List(items) if items.iter().all(Node::is_blank) => return Field::Empty(pair.span()),
        Value::List(items) => items,
        _ => {
            return Field::WrongType {
                span: node.span,
                found: node.describe(),
                is_item: false,
            };
        }
    };
    match items
        .iter()
        .find(|item| item.as_str().is_none() || item.is_blank())
    {
        Some(item) => Field::WrongType {
            span: item.span,
            found: if item.is_blank() {
                "empty"
            } else {
                item.describe()
            },
            is_item: true,
        },
        None => {
            let values = items.iter().map(|item| {
                Spanned::new(
                    item.as_str().unwrap_or_default().trim().to_owned(),
                    item.span,
                )
            });
            Field::Set(Spanned::new(values.collect(), node.span))
        }
    }
}

/// Under `metadata:`, a list is a string with one item a line.
fn portable_list(pair: &Pair, source: &str) -> Field<Vec<Spanned>> {
    let Some(text) = pair.value.as_str().filter(|_| !pair.value.is_blank()) else {
        return list(pair);
    };
    let whole = pair.value.span;
    let mut from = whole.start;
    let items = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| {
            let found = source[from..whole.end]
                .find(line)
                .map(|at| Span::sized(from + at, line.len()));
            from = found.map_or(from, |span| span.end);
            Spanned::new(line.to_owned(), found.unwrap_or(whole))
        });
    Field::Set(Spanned::new(items.collect(), whole))
}
