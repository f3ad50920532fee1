//! The named keys of an object.

use super::{Departure, Schema, opening, shown};
use crate::{
    syntax::{
        json,
        yaml::{Node, Pair},
    },
    text::{nearest, phrasing::code_series},
};

/// In a shorter word, one other letter makes another word.
const MIN_LENGTH_FOR_TYPO: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub schema: Schema<'static>,
    pub is_required: bool,
    may_be_empty: bool,
}

pub const fn optional(name: &'static str, schema: Schema<'static>) -> Key {
    Key {
        name,
        schema,
        is_required: false,
        may_be_empty: true,
    }
}

pub const fn required(name: &'static str, schema: Schema<'static>) -> Key {
    Key {
        name,
        schema,
        is_required: true,
        may_be_empty: false,
    }
}

/// Required, though an empty string will do.
pub const fn present(name: &'static str, schema: Schema<'static>) -> Key {
    Key {
        may_be_empty: true,
        ..required(name, schema)
    }
}

/// Where the object `node` departs from `keys`. `label` is what messages call it, and is empty for a file's top.
pub fn departures(node: &Node, keys: &[Key], label: &str) -> Vec<Departure> {
    let mut found = Vec::new();
    for key in keys {
        let value = node.value_of(key.name);
        if value.is_none() && !key.is_required {
            continue;
        }
        let label = below(label, key.name);
        match value {
            Some(value) if !key.may_be_empty && value.as_str() == Some("") => {
                found.push(Departure::empty(
                    value.span,
                    &label,
                    "give it a value".to_owned(),
                ));
            }
            Some(value) => found.extend(key.schema.departures(value, &label)),
            None => {
                let help = format!("add `{}`, as {}", key.name, key.schema.describe());
                found.push(Departure::missing(opening(node), &label, help));
            }
        }
    }
    found
}

/// The keys of `node` that are not among `keys`, for a reader that takes no others.
pub fn unknown_keys(node: &Node, keys: &[Key], label: &str) -> Vec<Departure> {
    let known = || keys.iter().map(|key| key.name);
    let mut found = Vec::new();
    for pair in node.pairs() {
        if known().any(|name| name == pair.name()) {
            continue;
        }
        let label = below(label, &shown(pair.name()));
        let help = match slip_for(pair.name(), known()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "remove it: the only keys are {}",
                code_series(known(), "and")
            ),
        };
        found.push(Departure::new(
            pair.key.span,
            &label,
            format!("`{label}` is not a known key"),
            help,
        ));
    }
    found
}

/// The label of `key` in the object that has `label`.
pub(super) fn below(label: &str, key: &str) -> String {
    if label.is_empty() {
        key.to_owned()
    } else {
        format!("{label}.{key}")
    }
}

/// The keys among `pairs` that are slips for one of `tables`' that is absent.
pub fn misspelt_keys(pairs: &[Pair], tables: &[&[Key]]) -> Vec<Departure> {
    let known = tables.iter().copied().flatten().map(|key| key.name);
    let mut found = Vec::new();
    for pair in pairs {
        let Some(meant) = slip_for(pair.name(), known.clone()) else {
            continue;
        };
        if pairs.iter().any(|other| other.name() == meant) {
            continue;
        }
        let message = format!("`{}` is not a known key", shown(pair.name()));
        let departure = Departure::new(
            pair.key.span,
            pair.name(),
            message,
            format!("did you mean `{meant}`?"),
        );
        let written = if pair.key.is_plain() {
            meant.to_owned()
        } else {
            json::quote(meant)
        };
        found.push(departure.guess(format!("rename it to `{meant}`"), written));
    }
    found
}

/// The one of `known` that `typed` is a slip for. Files have keys for other readers too, so a short word or one that
/// only starts alike, such as `mode` beside `model`, is none.
pub fn slip_for<'k>(typed: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    if known.clone().any(|key| key == typed) {
        return None;
    }
    let meant = nearest(typed, known)?;
    let [typed, wanted] = [typed, meant].map(|key| key.to_lowercase().replace(['-', '_'], ""));
    let is_same_word = typed.trim_end_matches('s') == wanted.trim_end_matches('s');
    let is_longer_word = typed.starts_with(&wanted) || wanted.starts_with(&typed);
    let is_typo = typed.len() >= MIN_LENGTH_FOR_TYPO
        && !is_longer_word
        && strsim::osa_distance(&typed, &wanted) == 1;
    (is_same_word || is_typo).then_some(meant)
}
