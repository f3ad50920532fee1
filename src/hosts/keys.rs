//! The frontmatter keys that every host knows.

use crate::{
    schema::{Key, Schema, optional},
    syntax::yaml::Node,
};

pub(super) const TEXT_OR_LIST: Schema<'_> =
    Schema::Either(&[Schema::Scalar, Schema::ListOf(&Schema::Any)]);

/// The keys of the Agent Skills specification, which every host accepts.
pub const SPECIFICATION_KEYS: &[Key] = &[
    optional("name", Schema::Scalar),
    optional("description", Schema::Scalar),
    optional("license", Schema::Scalar),
    optional("compatibility", Schema::Scalar),
    optional("metadata", Schema::Map),
    optional("allowed-tools", TEXT_OR_LIST),
];

/// The most characters that the specification allows in these two values.
pub const MAX_DESCRIPTION: usize = 1024;
pub const MAX_COMPATIBILITY: usize = 500;

/// The names in a value such as that of `allowed-tools`: a list, or a string whose commas and spaces part them outside
/// brackets.
pub fn listed_names(value: &Node) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    let in_string = value.text().unwrap_or_default().split(is_separator);
    let in_list = value.items().iter().filter_map(Node::text);
    in_string
        .chain(in_list)
        .filter(|tool| !tool.is_empty())
        .collect()
}

/// Whether a host would treat a file otherwise if it had `key` with `value`.
pub fn would_act(key: &str, value: &Node) -> bool {
    let is_empty_collection =
        value.text().is_none() && value.items().is_empty() && value.pairs().is_empty();
    // No tools at all is a limit, where no key would allow every tool.
    let is_empty_collection = is_empty_collection && key != "tools";
    match key {
        _ if value.is_blank() || is_empty_collection => false,
        "version" => false,
        "permissionMode" => value.text() != Some("default"),
        "user-invocable" => value.meant_bool() != Some(true),
        "disable-model-invocation" => value.meant_bool() != Some(false),
        _ => true,
    }
}
