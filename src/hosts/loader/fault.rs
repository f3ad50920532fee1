//! Why a skill does not load, in the same words for every host that stumbles over the same thing.

use std::sync::Arc;

use crate::{
    syntax::yaml::{Node, ScalarKind},
    text::phrasing::thousands,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub subject: Subject,
    /// A clause that names no host: "`allowed-tools` is empty".
    pub reason: String,
    pub help: String,
    /// The line of SKILL.md, from 1, where the subject alone does not give it.
    pub line: Option<usize>,
}

/// What a fault is about. It lets a rule that reports the same thing say which hosts mind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// SKILL.md as a whole.
    File,
    FileName,
    Symlink,
    /// Where the skill lies among folders.
    Depth,
    FolderName,
    Encoding,
    /// Its `---` lines or its YAML.
    Frontmatter,
    /// The value of a top-level key, or its absence.
    Key(&'static str),
    /// A name that the specification refuses too, for its characters or its length, or for not being its folder's.
    NameForm,
    /// A name that is not ASCII, which the specification allows.
    NameLetters,
    /// A ` #` in the description.
    Comment,
    /// Text that is fine by every specification, and means something to a host.
    Wording,
}

/// How a loader ends: the skill is listed, or refused for each of these faults.
pub type LoadResult = Result<Loaded, Vec<Fault>>;

pub enum Loaded {
    With {
        description: Arc<str>,
        /// What is to blame if that is not the description that was meant.
        suspect: Option<Fault>,
    },
    /// With no description, or with a stand-in from the body.
    Without(Fault),
}

impl Loaded {
    /// `description` as a host lists it that takes any scalar but null.
    pub fn of(description: Option<&Node>) -> Self {
        match description
            .filter(|node| node.kind() != Some(ScalarKind::Null))
            .and_then(Node::shared_text)
        {
            Some(text) if !text.trim().is_empty() => Self::With {
                description: text,
                suspect: None,
            },
            _ => Self::Without(Fault::unusable("description", description, "a string")),
        }
    }

    pub fn unless(self, refusals: impl IntoIterator<Item = Option<Fault>>) -> LoadResult {
        let refusals: Vec<Fault> = refusals.into_iter().flatten().collect();
        if refusals.is_empty() {
            Ok(self)
        } else {
            Err(refusals)
        }
    }
}

impl From<Fault> for Vec<Fault> {
    fn from(fault: Fault) -> Self {
        vec![fault]
    }
}

impl Fault {
    pub(in crate::hosts) fn new(
        subject: Subject,
        reason: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            subject,
            reason: reason.into(),
            help: help.into(),
            line: None,
        }
    }

    pub(in crate::hosts) fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// `key` is missing, empty, or not `wanted` ("a string").
    pub(in crate::hosts) fn unusable(
        key: &'static str,
        value: Option<&Node>,
        wanted: &str,
    ) -> Self {
        let (reason, help) = match value {
            None => ("is missing".to_owned(), format!("add `{key}`")),
            Some(node) if node.is_blank() => {
                let is_required = matches!(key, "name" | "description");
                (
                    "is empty".to_owned(),
                    format!(
                        "give it a value{}",
                        if is_required {
                            ""
                        } else {
                            ", or remove the key"
                        }
                    ),
                )
            }
            Some(node) if wanted == "a string" && node.text().is_some() => (
                format!("is {}, not a string", node.describe()),
                "put the value in quotes".to_owned(),
            ),
            Some(node) => (
                format!("is {}, not {wanted}", node.describe()),
                format!("write it as {wanted}"),
            ),
        };
        Self::new(Subject::Key(key), format!("`{key}` {reason}"), help)
    }

    pub(in crate::hosts) fn name_form(reason: impl Into<String>) -> Self {
        Self::new(
            Subject::NameForm,
            reason,
            "use only a to z, digits and hyphens, in the name and its folder",
        )
    }

    pub(in crate::hosts) fn unless_ascii(name: &str) -> Option<Self> {
        let help = "use only a to z, digits and hyphens";
        (!name.is_ascii()).then(|| {
            Self::new(
                Subject::NameLetters,
                "the name has letters outside ASCII",
                help,
            )
        })
    }

    /// The fault of a value that is `length` of these `units` long, if that is over the limit.
    pub(in crate::hosts) fn too_long(
        key: &'static str,
        length: usize,
        units: &str,
        limit: usize,
    ) -> Option<Self> {
        (length > limit).then(|| {
            let reason = format!(
                "`{key}` has {} {units}; the limit is {}",
                thousands(length),
                thousands(limit)
            );
            Self::new(
                if key == "name" {
                    Subject::NameForm
                } else {
                    Subject::Key(key)
                },
                reason,
                "shorten it",
            )
        })
    }

    /// The host ends the frontmatter at a `---` that starts at `offset` and was not meant to.
    pub(in crate::hosts) fn early_end(text: &str, offset: usize) -> Self {
        let reason = "`---` inside the frontmatter is taken for its end";
        let line = text[..offset].matches('\n').count() + 1;
        Self::new(
            Subject::Wording,
            reason,
            "write a dash, or at most two hyphens",
        )
        .on_line(line)
    }

    pub(in crate::hosts) fn too_large(what: &str, limit: usize, units: &str) -> Self {
        let reason = format!("{what} has more than {} {units}", thousands(limit));
        Self::new(Subject::File, reason, "move the bulk into separate files")
    }

    /// The host finds no frontmatter in `text`.
    pub(in crate::hosts) fn no_frontmatter(text: &str) -> Self {
        if text.starts_with("---\r") && !text.contains("\r\n") {
            return Self::new(
                Subject::Frontmatter,
                "the lines end in a bare CR",
                "save the file with LF line ends",
            );
        }
        Self::new(
            Subject::Frontmatter,
            "SKILL.md does not start with frontmatter between two plain `---` lines",
            "make the first line and the line after the last key exactly `---`",
        )
    }
}
