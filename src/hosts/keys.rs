//! The frontmatter keys that every host knows.

use crate::schema::{Key, Schema, optional};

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
