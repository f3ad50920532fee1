//! The types that a host expects in a file, as data, and where a file departs from them.

use super::faults::{Flaw, opening, shown, slip_for};
use crate::{
    syntax::{
        json,
        markdown::has_scheme,
        yaml::{Node, Pair, ScalarKind, Value},
    },
    text::{lists, phrasing::code_series, phrasing::series},
};

#[derive(Clone, Copy)]
pub enum Shape {
    Any,
    Text,
    Url,
    Bool,
    PositiveNumber,
    /// One of these words.
    OneOf(&'static str),
    ListOf(&'static Shape),
    /// An object with keys of the author's choosing.
    MapOf(&'static Shape),
    /// An object that may have other keys too.
    Object(&'static [Key]),
    /// The first of these that is of the value's type.
    Either(&'static [Shape]),
    OrNull(&'static Shape),
}

pub struct Key {
    pub name: &'static str,
    shape: Shape,
    is_required: bool,
}

pub const fn optional(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: false,
    }
}

pub const fn required(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: true,
    }
}

/// Where the object `node` departs from `keys`. `label` is what messages call it, and is empty for a file's top.
pub fn departures(node: &Node, keys: &[Key], label: &str) -> Vec<Flaw> {
    let label_of = |key: &Key| {
        if label.is_empty() {
            key.name.to_owned()
        } else {
            format!("{label}.{}", key.name)
        }
    };
    let check = |key: &Key| match node.value_of(key.name) {
        Some(value) if key.is_required && value.as_str() == Some("") => {
            vec![Flaw::new(
                value.span,
                format!("`{}` is empty", label_of(key)),
                "give it a value",
            )]
        }
        Some(value) => key.shape.departures(value, &label_of(key)),
        None if key.is_required => {
            let help = format!("add `{}`, as {}", key.name, key.shape.describe());
            vec![Flaw::new(
                opening(node),
                format!("`{}` is missing", label_of(key)),
                help,
            )]
        }
        None => Vec::new(),
    };
    keys.iter().flat_map(check).collect()
}

/// The keys among `pairs` that are slips for one of `tables`' that is absent. `quote` writes a key.
pub fn misspelt_keys(pairs: &[Pair], tables: &[&[Key]], quote: fn(&str) -> String) -> Vec<Flaw> {
    let known = tables.iter().copied().flatten().map(|key| key.name);
    let misspelt = |pair: &Pair| {
        let meant = slip_for(pair.name(), known.clone())
            .filter(|meant| pairs.iter().all(|other| other.name() != *meant))?;
        let message = format!("`{}` is not a known key", shown(pair.name()));
        let flaw = Flaw::new(pair.key.span, message, format!("did you mean `{meant}`?"));
        Some(
            flaw.mend(format!("rename it to `{meant}`"), quote(meant))
                .guess_if(true),
        )
    };
    pairs.iter().filter_map(misspelt).collect()
}

impl Shape {
    fn departures(self, node: &Node, label: &str) -> Vec<Flaw> {
        if !self.has_type_of(node) {
            return vec![self.wrong_type(node, label)];
        }
        let text = node.text().unwrap_or_default();
        let is_not = |what: &str, help: String| {
            vec![Flaw::new(
                node.span,
                format!("`{label}` is `{}`, which is not {what}", shown(text)),
                help,
            )]
        };
        match self {
            Self::Url if !has_scheme(text) => is_not(
                "a URL",
                "write the whole address, from `https://` on".to_owned(),
            ),
            Self::PositiveNumber if text.parse::<f64>().is_ok_and(|number| number <= 0.0) => {
                is_not(
                    "above zero",
                    "write a larger number, or remove the key".to_owned(),
                )
            }
            Self::OneOf(words) if !lists(words, text) => {
                is_not("a known value", format!("write {}", self.describe()))
            }
            Self::ListOf(shape) => node
                .items()
                .iter()
                .flat_map(|item| shape.departures(item, &format!("{label}[]")))
                .collect(),
            Self::MapOf(shape) => {
                let check = |pair: &Pair| {
                    shape.departures(&pair.value, &format!("{label}.{}", shown(pair.name())))
                };
                node.pairs().iter().flat_map(check).collect()
            }
            Self::Object(keys) => departures(node, keys, label),
            Self::OrNull(shape) if node.kind() != Some(ScalarKind::Null) => {
                shape.departures(node, label)
            }
            Self::Either(shapes) => {
                let shape = shapes.iter().find(|shape| shape.has_type_of(node));
                shape
                    .map(|shape| shape.departures(node, label))
                    .unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn has_type_of(self, node: &Node) -> bool {
        match self {
            Self::Any | Self::OrNull(_) => true,
            Self::Text | Self::Url | Self::OneOf(_) => node.as_str().is_some(),
            Self::Bool => node.kind() == Some(ScalarKind::Bool),
            Self::PositiveNumber => node.kind() == Some(ScalarKind::Number),
            Self::ListOf(_) => matches!(node.value, Value::List(_)),
            Self::MapOf(_) | Self::Object(_) => node.is_map(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.has_type_of(node)),
        }
    }

    fn wrong_type(self, node: &Node, label: &str) -> Flaw {
        let (found, wanted) = (
            if node.is_map() {
                "an object"
            } else {
                node.describe()
            },
            self.describe(),
        );
        let message = format!("`{label}` is {found}, not {wanted}");
        match self.converted(node) {
            Some(text) => {
                let help = format!("write `{}`", shown(&text));
                Flaw::new(node.span, message, help.clone()).mend(help, text)
            }
            None => Flaw::new(opening(node), message, format!("write it as {wanted}")),
        }
    }

    /// The same value in this shape, where there is only one way to put it. JSON serves for YAML too.
    fn converted(self, node: &Node) -> Option<String> {
        let text = node
            .text()
            .filter(|text| !text.is_empty() && !text.contains('\n'))?;
        match (self, node.kind()?) {
            (Self::Text, ScalarKind::Number) => Some(json::quote(text)),
            (Self::Bool, ScalarKind::String) => {
                matches!(text, "true" | "false").then(|| text.to_owned())
            }
            (Self::PositiveNumber, ScalarKind::String) => {
                text.parse::<u32>().ok().map(|number| number.to_string())
            }
            (Self::ListOf(item), ScalarKind::String)
                if item.has_type_of(node) && !text.contains([',', ' ']) =>
            {
                Some(format!("[{}]", json::quote(text)))
            }
            (
                Self::Object(
                    [
                        Key {
                            name: "name",
                            is_required: true,
                            ..
                        },
                        ..,
                    ],
                ),
                ScalarKind::String,
            ) => (!text.contains(['<', '@', '(']))
                .then(|| format!("{{ \"name\": {} }}", json::quote(text))),
            _ => None,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Any => "a value".to_owned(),
            Self::OrNull(shape) => shape.describe(),
            Self::Text => "a string".to_owned(),
            Self::Url => "a URL".to_owned(),
            Self::Bool => "`true` or `false`".to_owned(),
            Self::PositiveNumber => "a number".to_owned(),
            Self::OneOf(words) => code_series(words.split_whitespace(), "or"),
            Self::ListOf(_) => "a list".to_owned(),
            Self::Object(
                [
                    Key {
                        name,
                        is_required: true,
                        ..
                    },
                    ..,
                ],
            ) => format!("an object with `{name}`"),
            Self::MapOf(_) | Self::Object(_) => "an object".to_owned(),
            Self::Either(shapes) => series(shapes.iter().map(|shape| shape.describe()), "or"),
        }
    }
}
