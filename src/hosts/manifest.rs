//! The forms of manifests and marketplaces, and the keys that several hosts share in them.

use super::{
    Consequence, DataSyntax,
    parts::{OBJECT, TEXTS},
};
use crate::{
    schema::{
        Departure, Key,
        Schema::{self, *},
        opening, optional, required, unknown_keys,
    },
    syntax::yaml::Node,
};

/// What is wrong with a name, as the rest of a sentence that starts with it.
pub type NameTest = fn(&str) -> Option<String>;

pub struct ManifestForm {
    pub syntax: DataSyntax,
    pub unreadable: Consequence,
    /// What comes of a bad name, or of a departure from `strict_keys` or `strict_checks`.
    pub refusal: Consequence,
    pub name: NameTest,
    pub strict_keys: &'static [&'static [Key]],
    /// What a schema cannot say.
    pub strict_checks: fn(&Node) -> Vec<Departure>,
    /// The other keys that it reads, and what comes of a wrong value there.
    pub keys: &'static [&'static [Key]],
    pub wrong_value: Consequence,
}

pub struct MarketplaceForm {
    /// What comes of a file that cannot be read, or that departs from `keys` or `name`.
    pub refusal: Consequence,
    pub keys: &'static [&'static [Key]],
    pub name: NameTest,
    /// What comes of an entry that departs from `entry_keys` or `entry_name`.
    pub entry_refusal: Consequence,
    pub entry_keys: &'static [&'static [Key]],
    pub entry_name: NameTest,
    /// What comes of the second entry of one name.
    pub repeated_name: Consequence,
    /// What comes of a source that leads nowhere.
    pub missing_source: Consequence,
}

const PERSON: Schema<'_> = Object(&[
    required("name", Text),
    optional("email", Text),
    optional("url", Text),
]);

pub(super) const NAME: &[Key] = &[required("name", Text)];
pub(super) const VERSION: &[Key] = &[optional("version", Text)];

/// Hosts pass over a wrong one in a manifest, and refuse it in a marketplace's entry.
pub(super) const DESCRIPTIVE: &[Key] = &[
    optional("displayName", Text),
    optional("description", Text),
    optional("author", PERSON),
    optional("homepage", Url),
    optional("repository", Text),
    optional("license", Text),
    optional("keywords", TEXTS),
];

pub(super) const LOOSE_PATHS: Schema<'_> =
    Either(&[Text, TEXTS, Object(&[required("paths", TEXTS)])]);

/// What Copilot CLI, Codex and Cursor take for parts. They pass over anything else.
pub(super) const LOOSE_PARTS: &[Key] = &[
    optional("skills", LOOSE_PATHS),
    optional("agents", LOOSE_PATHS),
    optional("commands", Any),
    optional("hooks", Any),
    optional("mcpServers", Any),
];

pub(super) const MARKETPLACE: &[Key] =
    &[required("name", Text), required("plugins", ListOf(&OBJECT))];

/// Beyond [`MARKETPLACE`], for all hosts but Codex.
pub(super) const OWNED_MARKETPLACE: &[Key] = &[
    required("owner", PERSON),
    optional(
        "metadata",
        Object(&[
            optional("description", Text),
            optional("version", Text),
            optional("pluginRoot", Text),
        ]),
    ),
];

pub(super) const ENTRY: &[Key] = &[
    required("name", Text),
    required(
        "source",
        Either(&[Text, Object(&[required("source", Text)])]),
    ),
    optional("category", Text),
];

pub(super) const ENTRY_LABELS: &[Key] = &[optional("tags", TEXTS), optional("strict", Bool)];

/// Claude Code's kinds of source outside the marketplace's repository, and their keys. Copilot CLI has the first two.
pub const REMOTE_SOURCES: &[(&str, &[Key])] = &[
    ("github", &[required("repo", Text)]),
    ("url", &[required("url", Text)]),
    (
        "git-subdir",
        &[required("url", Text), required("path", Text)],
    ),
    ("npm", &[required("package", Text)]),
    ("archive", &[required("url", Url)]),
    ("command", &[required("command", Text)]),
];

/// Names the first character of `name` that is not allowed.
pub(super) fn stray_character(name: &str, is_allowed: impl Fn(char) -> bool) -> Option<String> {
    Some(match name.chars().find(|&c| !is_allowed(c))? {
        ' ' => "holds a space".to_owned(),
        c => format!("holds `{}`", c.escape_debug()),
    })
}

pub(super) fn ascii_name(name: &str) -> Option<String> {
    stray_character(name, |c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

pub(super) fn lowercase_name(name: &str) -> Option<String> {
    stray_character(name, |c| {
        c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c)
    })
}

const MAX_NEUTRAL_NAME: usize = 64;
const NEUTRAL_SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
const NEUTRAL_AUTHOR: &[Key] = &[
    optional("name", Text),
    optional("email", Text),
    optional("url", Text),
];

/// The manifest of Agent Plugins 1.0, as Codex reads it.
pub(super) const NEUTRAL: ManifestForm = ManifestForm {
    syntax: DataSyntax::Json,
    unreadable: Consequence::NO_INSTALL,
    refusal: Consequence::NO_INSTALL,
    name: neutral_name,
    strict_keys: &[&[
        required("name", Text),
        optional("version", Text),
        optional("description", Text),
        optional("author", Object(NEUTRAL_AUTHOR)),
        optional("homepage", Text),
        optional("repository", Text),
        optional("license", Text),
        optional("keywords", TEXTS),
    ]],
    strict_checks: neutral_checks,
    keys: &[],
    wrong_value: Consequence::IGNORED,
};

fn neutral_name(name: &str) -> Option<String> {
    if let Some(fault) = lowercase_name(name) {
        Some(fault)
    } else if name.len() > MAX_NEUTRAL_NAME {
        Some(format!("has more than {MAX_NEUTRAL_NAME} characters"))
    } else if name.trim_matches(['.', '-']) != name || name.contains("--") || name.contains("..") {
        Some("has a hyphen or a dot at an end, or two in a row".to_owned())
    } else {
        None
    }
}

fn neutral_checks(root: &Node) -> Vec<Departure> {
    let mut found = Vec::new();
    if let Some(author) = root.value_of("author") {
        found = unknown_keys(author, NEUTRAL_AUTHOR, "author");
    }
    if let Some(schema) = root
        .value_of("$schema")
        .filter(|node| node.as_str() != Some(NEUTRAL_SCHEMA))
    {
        let message = "`$schema` is not that of Agent Plugins 1.0";
        found.push(Departure::new(
            opening(schema),
            "$schema",
            message,
            format!("write `{NEUTRAL_SCHEMA}`"),
        ));
    }
    found
}
