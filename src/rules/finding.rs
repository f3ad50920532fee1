use std::path::PathBuf;

use super::{Rule, RuleId};
use crate::{
    catalog::{Skill, SkillId},
    change::Edit,
    source::{Place, ReadError, SourceFile, paths},
    text::lists,
};

/// What a rule has to say. The engine adds the rule, the skill and the severity.
#[derive(Clone, Debug)]
pub struct Finding {
    pub place: Place,
    pub message: String,
    /// What baselines know it by, where `message` can change in more than its numbers while the fault stays.
    pub identity: Option<String>,
    /// The one frontmatter key that it is about, under a rule that checks several.
    pub key: Option<&'static str>,
    /// Other places and messages for the same fault. A baseline's entry or a comment for one of them covers it too.
    pub aliases: Vec<(Place, String)>,
    /// What to do about it.
    pub help: String,
    /// The other side of a disagreement, and a few words on it.
    pub related: Option<(Place, String)>,
    /// A lesser case of the rule's fault, which is never more than a warning.
    pub is_minor: bool,
    pub fix: Option<Fix>,
    /// The skills that it is about, where it stands for several.
    pub concerns: Vec<SkillId>,
    /// Set if it may be a habit of the catalog's: the help to give when many skills have this message.
    pub help_if_shared: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, in the imperative: "quote the value".
    pub title: String,
    /// False when it guesses or rewrites prose.
    pub is_safe: bool,
    /// Whether it takes up the `catalog` profile's conventions, which plain Agent Skills may not want.
    pub is_for_catalog: bool,
    pub reveals: Reveals,
    pub changes: Vec<Change>,
}

/// The findings that may first appear after a fix without being its fault. Any other makes `--fix` drop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reveals {
    /// Those of these rules, which were waiting for what the fix supplies.
    Rules(&'static [RuleId]),
    /// The fix only lets the rules read what the author meant.
    Anything,
}

impl Reveals {
    pub fn includes(self, rule: &Rule) -> bool {
        match self {
            Self::Rules(ids) => ids.iter().any(|&id| rule.is(id)),
            Self::Anything => true,
        }
    }
}

/// One part of a fix. Every path and span is as it was before any part was applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Edit {
        path: PathBuf,
        edit: Edit,
    },
    /// A file that is not there yet.
    Create {
        path: PathBuf,
        text: String,
    },
    /// Gives a file, never a folder, another name.
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
    /// Gives a skill's folder another name, and mends the links to it.
    RenameFolder {
        from: PathBuf,
        to: PathBuf,
    },
    /// Saves the same text as UTF-8 without a byte order mark.
    ToUtf8 {
        path: PathBuf,
    },
    /// Ends each line with LF in place of CRLF.
    ToLf {
        path: PathBuf,
    },
    MakeExecutable {
        path: PathBuf,
    },
}

impl Finding {
    pub fn new(place: Place, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            place,
            message: message.into(),
            identity: None,
            key: None,
            aliases: Vec::new(),
            help: help.into(),
            related: None,
            is_minor: false,
            fix: None,
            concerns: Vec::new(),
            help_if_shared: None,
        }
    }

    pub fn unreadable(place: Place, error: &ReadError) -> Self {
        let message = format!("`{}` {error}", paths::name(&place.file.path));
        let has_extension = |list| {
            place
                .file
                .path
                .extension()
                .is_some_and(|own| lists(list, &own.to_string_lossy().to_lowercase()))
        };
        // Windows reads its own scripts as Windows-1252, and a program may expect those bytes of any file but prose.
        let is_mendable = matches!(
            error,
            ReadError::InvalidUtf8 {
                is_western: true,
                ..
            }
        ) && !has_extension("ps1 psm1 bat cmd");
        let fix = is_mendable.then(|| {
            let save = Fix::new(
                "convert it from Windows-1252 to UTF-8",
                [Change::ToUtf8 {
                    path: place.file.path.clone(),
                }],
            );
            Fix {
                reveals: Reveals::Anything,
                ..save
            }
            .guess_if(!has_extension("md markdown txt"))
        });
        Self::new(place, message, error.help()).fix(fix)
    }

    pub fn related(self, place: Place, label: impl Into<String>) -> Self {
        Self {
            related: Some((place, label.into())),
            ..self
        }
    }

    pub fn known_as(self, identity: impl Into<String>) -> Self {
        Self {
            identity: Some(identity.into()),
            ..self
        }
    }

    pub fn also_known_as(self, aliases: impl IntoIterator<Item = (Place, String)>) -> Self {
        Self {
            aliases: aliases.into_iter().collect(),
            ..self
        }
    }

    pub fn concerning<'a>(self, skills: impl IntoIterator<Item = &'a Skill>) -> Self {
        Self {
            concerns: skills.into_iter().map(|skill| skill.id.clone()).collect(),
            ..self
        }
    }

    pub fn about_key(self, key: impl Into<Option<&'static str>>) -> Self {
        Self {
            key: key.into(),
            ..self
        }
    }

    pub fn minor(self) -> Self {
        Self {
            is_minor: true,
            ..self
        }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    /// Gives it this fix, unless it has one.
    pub fn or_fix(self, fix: impl FnOnce() -> Option<Fix>) -> Self {
        Self {
            fix: self.fix.or_else(fix),
            ..self
        }
    }
}

impl Fix {
    /// A safe fix.
    pub fn new(title: impl Into<String>, changes: impl IntoIterator<Item = Change>) -> Self {
        let changes = changes.into_iter().collect();
        Self {
            title: title.into(),
            is_safe: true,
            is_for_catalog: false,
            reveals: Reveals::Rules(&[]),
            changes,
        }
    }

    /// A safe fix that makes one edit to `file`.
    pub fn edit(title: impl Into<String>, file: &SourceFile, edit: Edit) -> Self {
        Self::new(
            title,
            [Change::Edit {
                path: file.path.clone(),
                edit,
            }],
        )
    }

    /// A safe fix that writes what is at `place` as it was meant, and so may reveal any other fault in it.
    pub fn replace(title: impl Into<String>, place: &Place, text: impl Into<String>) -> Self {
        Self {
            reveals: Reveals::Anything,
            ..Self::edit(title, &place.file, Edit::replace(place.span, text))
        }
    }

    pub fn revealing(self, rules: &'static [RuleId]) -> Self {
        Self {
            reveals: Reveals::Rules(rules),
            ..self
        }
    }

    pub fn for_catalog(self) -> Self {
        Self {
            is_for_catalog: true,
            ..self
        }
    }

    pub fn guess_if(self, is_guess: bool) -> Self {
        Self {
            is_safe: self.is_safe && !is_guess,
            ..self
        }
    }
}
