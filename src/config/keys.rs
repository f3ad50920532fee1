//! `[keys]`: the frontmatter keys that a catalog has of its own.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::syntax::json;

/// What a key of the catalog's own must hold. An empty table only makes the key known.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table, such as `{}` or `{ required = true }`"
)]
pub struct DeclaredKey {
    /// Whether every skill must have it.
    pub required: bool,
    /// The values that it may have; in a list, that each item may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<KeyValue>>,
    /// The type of its value.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<KeyType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KeyType {
    Text,
    List,
    Bool,
    Map,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a value is a string, a whole number, `true` or `false`"
)]
pub enum KeyValue {
    Text(String),
    Number(i64),
    Bool(bool),
}

impl fmt::Display for KeyValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Bool(truth) => truth.fmt(out),
        }
    }
}

impl DeclaredKey {
    /// The line under `[keys]` that makes `key` known.
    pub fn line_for(key: &str) -> String {
        let is_bare = !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
        // A JSON string is a TOML string too.
        let key = if is_bare {
            key.to_owned()
        } else {
            json::quote(key)
        };
        format!("{key} = {{}}")
    }

    /// Why no value could satisfy it, as a predicate.
    pub(super) fn contradiction(&self) -> Option<&'static str> {
        match (&self.values, self.value_type) {
            (Some(values), _) if values.is_empty() => {
                Some("has no `values`, so no skill could pass")
            }
            (Some(_), Some(KeyType::Map)) => {
                Some("is a map, which cannot be one of `values`; remove one of the two")
            }
            _ => None,
        }
    }
}
