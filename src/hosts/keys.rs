//! The frontmatter keys that every host knows.

use ValueType::{Map, Text, TextOrList};

/// The type that a key's reader expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Text,
    TextOrList,
    Bool,
    Map,
}

/// The keys of the Agent Skills specification, which every host accepts.
pub const SPECIFICATION_KEYS: &[(&str, ValueType)] = &[
    ("name", Text),
    ("description", Text),
    ("license", Text),
    ("compatibility", Text),
    ("metadata", Map),
    ("allowed-tools", TextOrList),
];

/// The most characters that the specification allows in these two values.
pub const MAX_DESCRIPTION: usize = 1024;
pub const MAX_COMPATIBILITY: usize = 500;
