//! What a value in YAML or JSON must be, as data, and where a value departs from that.
//!
//! [`Schema`] describes a host's keys and its files. [`Constraints`] is how `skillkit.toml` spells one.

mod constraints;
mod departure;
mod example;
mod key;
mod pattern;

use regex::Regex;

pub use constraints::{Constraints, Literal, TypeName};
pub use departure::{Departure, opening, shown};
pub use key::{
    Key, departures, misspelt_keys, optional, present, required, slip_for, unknown_keys,
};
pub use pattern::{Pattern, Placeholders};

use crate::{
    syntax::{
        json,
        markdown::has_scheme,
        yaml::{self, Node, ScalarKind, Style, Value},
    },
    text::{
        nearest,
        phrasing::{code_series, counted, series, thousands},
    },
};

#[derive(Clone, Copy, Debug)]
pub enum Schema<'a> {
    Any,
    /// A string, and not `1.0` or `true` without quotes.
    Text,
    /// Anything but a list or a map. Its reader takes it as text.
    Scalar,
    Url,
    Bool,
    Number,
    PositiveNumber,
    /// A whole number that is at least this.
    WholeFrom(u64),
    /// A string that is one of these words, which spaces separate.
    OneOf(&'static str),
    /// A scalar of any type that is written as one of these.
    Among(&'a [String]),
    /// A scalar in which this finds a match.
    Matching(&'a Regex),
    /// In characters, or in the items of a list or the keys of a map.
    MinLength(usize),
    MaxLength(usize),
    ListOf(&'static Schema<'static>),
    /// Any map, in YAML's word for it.
    Map,
    /// An object with keys of the author's choosing.
    MapOf(&'static Schema<'static>),
    /// An object that may have other keys too.
    Object(&'static [Key]),
    /// The first of these that is of the value's type.
    Either(&'static [Schema<'static>]),
    OrNull(&'static Schema<'static>),
}

impl Schema<'_> {
    /// Where `node` departs from this. `label` is what messages call the value.
    pub fn departures(self, node: &Node, label: &str) -> Vec<Departure> {
        if !self.has_type_of(node) {
            return vec![self.wrong_type(node, label)];
        }
        let mut found = Vec::new();
        match self {
            Self::ListOf(schema) => {
                for item in node.items() {
                    found.extend(schema.departures(item, &format!("{label}[]")));
                }
            }
            Self::MapOf(schema) => {
                for pair in node.pairs() {
                    let label = format!("{label}.{}", shown(pair.name()));
                    found.extend(schema.departures(&pair.value, &label));
                }
            }
            Self::Object(keys) => found = departures(node, keys, label),
            Self::OrNull(schema) if node.kind() != Some(ScalarKind::Null) => {
                found = schema.departures(node, label);
            }
            Self::Either(schemas) => {
                if let Some(schema) = schemas.iter().find(|schema| schema.has_type_of(node)) {
                    found = schema.departures(node, label);
                }
            }
            _ => found.extend(self.wrong_value(node, label)),
        }
        found
    }

    pub fn has_type_of(self, node: &Node) -> bool {
        match self {
            Self::Any | Self::OrNull(_) | Self::MinLength(_) | Self::MaxLength(_) => true,
            Self::Text | Self::Url | Self::OneOf(_) => node.as_str().is_some(),
            Self::Scalar | Self::Among(_) | Self::Matching(_) => node.text().is_some(),
            Self::Bool => node.kind() == Some(ScalarKind::Bool),
            Self::Number | Self::PositiveNumber | Self::WholeFrom(_) => {
                node.kind() == Some(ScalarKind::Number)
            }
            Self::ListOf(_) => matches!(node.value, Value::List(_)),
            Self::Map | Self::MapOf(_) | Self::Object(_) => node.is_map(),
            Self::Either(schemas) => schemas.iter().any(|schema| schema.has_type_of(node)),
        }
    }

    /// Whether it takes text, and neither a list nor a map.
    pub fn is_text(self) -> bool {
        match self {
            Self::Text | Self::Scalar | Self::Url | Self::OneOf(_) => true,
            Self::Either(schemas) => {
                let is_scalar = |schema: &Schema<'_>| {
                    schema.is_text() || matches!(schema, Schema::Number | Schema::PositiveNumber)
                };
                schemas.iter().all(is_scalar)
            }
            _ => false,
        }
    }

    /// The values that it names, for an editor to offer.
    pub fn choices(self) -> Vec<&'static str> {
        match self {
            Self::Bool => vec!["true", "false"],
            Self::OneOf(words) => words.split_whitespace().collect(),
            Self::Either(schemas) => schemas.iter().flat_map(|one| one.choices()).collect(),
            _ => Vec::new(),
        }
    }

    /// What is wrong with a value that has the right type.
    fn wrong_value(self, node: &Node, label: &str) -> Option<Departure> {
        let text = compared_text(node);
        let is_not = |what: &str, help: &str| {
            let message = format!("`{label}` is `{}`, which is not {what}", shown(text));
            Departure::new(node.span, label, message, help)
        };
        match self {
            Self::Url if !has_scheme(text) => Some(is_not(
                "a URL",
                "write the whole address, from `https://` on",
            )),
            Self::PositiveNumber if text.parse::<f64>().is_ok_and(|number| number <= 0.0) => Some(
                is_not("above zero", "write a larger number, or remove the key"),
            ),
            Self::WholeFrom(least)
                if text
                    .parse::<f64>()
                    .is_ok_and(|number| number.fract() != 0.0 || number < least as f64) =>
            {
                Some(is_not(
                    &format!("a whole number from {least} up"),
                    "write one, or remove the key",
                ))
            }
            Self::OneOf(_) => not_among(node, label, &self.choices()),
            Self::Among(values) => {
                let values: Vec<&str> = values.iter().map(String::as_str).collect();
                not_among(node, label, &values)
            }
            Self::Matching(regex) if !regex.is_match(text) => {
                let message = format!(
                    "`{label}` is `{}`, which does not match its pattern",
                    shown(text)
                );
                let help = format!("write {}", self.describe());
                Some(Departure::new(node.span, label, message, help))
            }
            Self::MinLength(least) => {
                let (length, unit) = length_of(node);
                if length >= least {
                    return None;
                }
                let message = format!(
                    "`{label}` has {}; it needs at least {}",
                    counted(length, unit),
                    thousands(least)
                );
                let help = format!("add at least {}", counted(least - length, unit));
                Some(Departure::new(opening(node), label, message, help))
            }
            Self::MaxLength(most) => {
                let (length, unit) = length_of(node);
                if length <= most {
                    return None;
                }
                let message = format!(
                    "`{label}` has {}; the limit is {}",
                    counted(length, unit),
                    thousands(most)
                );
                let help = format!("cut at least {}", counted(length - most, unit));
                Some(Departure::new(opening(node), label, message, help))
            }
            _ => None,
        }
    }

    fn wrong_type(self, node: &Node, label: &str) -> Departure {
        // JSON, whose keys all have quotes, has its own word for a map.
        let is_object = node.is_map() && node.pairs().iter().all(|pair| !pair.key.is_plain());
        let found = if is_object {
            "an object"
        } else {
            node.describe()
        };
        let wanted = self.describe();
        let message = format!("`{label}` is {found}, not {wanted}");
        match self.converted(node) {
            Some(text) => {
                let help = format!("write `{}`", shown(&text));
                Departure::new(node.span, label, message, &help).replace_with(help, text)
            }
            None => Departure::new(
                opening(node),
                label,
                message,
                format!("write it as {wanted}"),
            ),
        }
    }

    /// The same value in this type, where there is only one way to put it. JSON serves for YAML too.
    fn converted(self, node: &Node) -> Option<String> {
        let text = node
            .text()
            .filter(|text| !text.is_empty() && !text.contains('\n') && !node.is_block())?;
        // Anything else may be a list with a slip in it.
        let is_one_item = !text.contains(|c: char| c.is_whitespace() || ",，、;[]{}\"".contains(c))
            && !text.starts_with('-');
        match (self, node.kind()?) {
            (Self::Text, ScalarKind::Number) => Some(json::quote(text)),
            (Self::Bool, ScalarKind::String) => {
                matches!(text, "true" | "false").then(|| text.to_owned())
            }
            (Self::Number | Self::PositiveNumber | Self::WholeFrom(_), ScalarKind::String) => {
                text.parse::<u32>().ok().map(|number| number.to_string())
            }
            (Self::ListOf(item), ScalarKind::String) if item.has_type_of(node) && is_one_item => {
                Some(format!("[{}]", json::quote(text)))
            }
            // `Ann <ann@example.com>` holds more than a name.
            (Self::Object(_), ScalarKind::String)
                if self.first_required_key() == Some("name")
                    && !text.contains(['<', '@', '(', ':']) =>
            {
                Some(format!("{{ \"name\": {} }}", json::quote(text)))
            }
            _ => None,
        }
    }

    fn first_required_key(self) -> Option<&'static str> {
        match self {
            Self::Object([first, ..]) if first.is_required => Some(first.name),
            _ => None,
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Any | Self::MinLength(_) | Self::MaxLength(_) => "a value".to_owned(),
            Self::OrNull(schema) => schema.describe(),
            Self::Text | Self::Scalar => "a string".to_owned(),
            Self::Url => "a URL".to_owned(),
            Self::Bool => "`true` or `false`".to_owned(),
            Self::Number | Self::PositiveNumber | Self::WholeFrom(_) => "a number".to_owned(),
            Self::OneOf(words) => code_series(words.split_whitespace(), "or"),
            Self::Among(values) => code_series(values, "or"),
            Self::Matching(regex) => format!("text that matches `{regex}`"),
            Self::ListOf(_) => "a list".to_owned(),
            Self::Map => "a map".to_owned(),
            Self::MapOf(_) | Self::Object(_) => match self.first_required_key() {
                Some(key) => format!("an object with `{key}`"),
                None => "an object".to_owned(),
            },
            Self::Either(schemas) => series(schemas.iter().map(|one| one.describe()), "or"),
        }
    }
}

/// A scalar's text, without the line break that ends a block.
fn compared_text(node: &Node) -> &str {
    match &node.value {
        Value::Scalar {
            text,
            style: Style::Block,
            ..
        } => text.trim_end_matches('\n'),
        _ => node.text().unwrap_or_default(),
    }
}

fn length_of(node: &Node) -> (usize, &'static str) {
    match &node.value {
        Value::Scalar { .. } => (compared_text(node).chars().count(), "character"),
        Value::List(items) => (items.len(), "item"),
        Value::Map(pairs) => (pairs.len(), "key"),
    }
}

fn not_among(node: &Node, label: &str, values: &[&str]) -> Option<Departure> {
    let text = compared_text(node);
    if values.contains(&text) {
        return None;
    }
    let (message, meant) = match values {
        [only] => (
            format!("`{label}` is `{}`, not `{}`", shown(text), shown(only)),
            Some(*only),
        ),
        _ => (
            format!("`{label}` is `{}`, which is not a known value", shown(text)),
            nearest(text, values.iter().copied()),
        ),
    };
    let help = format!("write {}", code_series(values, "or"));
    let departure = Departure::new(node.span, label, message, help);
    let written = match (meant, &node.value) {
        (
            Some(meant),
            Value::Scalar {
                style: Style::Quoted,
                ..
            },
        ) => json::quote(meant),
        (
            Some(meant),
            Value::Scalar {
                style: Style::Plain,
                kind: ScalarKind::String,
                ..
            },
        ) => yaml::quote_if_needed(meant).to_string(),
        _ => return Some(departure),
    };
    Some(departure.guess(format!("write `{}`", shown(meant?)), written))
}
