use std::{path::PathBuf, sync::Arc};

use sha2::{Digest, Sha256};

use super::{Rule, RuleId, TaskKind};
use crate::{
    catalog::{Skill, SkillId},
    change::Edit,
    hosts,
    hosts::{Consequence, Host},
    schema::{Departure, shown},
    source::{Place, ReadError, SourceFile, paths},
    text::phrasing::on_one_line,
};

/// What a rule has to say. The engine adds the rule, the skill and the severity.
#[derive(Clone, Debug)]
pub struct Finding {
    pub place: Place,
    pub message: String,
    /// What tells it from the rule's other findings in the file: see [`Finding::about`].
    pub subject: String,
    /// More places that the fault touches. A suppression comment at any of them silences it.
    pub other_places: Vec<Place>,
    /// What to do about it.
    pub help: String,
    /// The other side of a disagreement, and a few words on it.
    pub related: Option<(Place, String)>,
    /// A lesser case of the rule's fault, which is never more than a warning.
    pub is_minor: bool,
    /// True, but seldom worth a change. It is advice for as long as the user has chosen no profile, hosts or level
    /// for the rule, and the `catalog` profile does not apply.
    pub is_pedantic: bool,
    /// Worth knowing, but no reason to change anything. While its level is advice, `audit` lists it apart.
    pub is_fact: bool,
    /// Equal in those findings of a rule that one decision would mend. `audit` advises on the first and notes the rest.
    pub cause: Option<String>,
    pub fix: Option<Fix>,
    /// Its entry in the audit's to-do list, where that is not its rule's.
    pub task: Option<TaskKind>,
    /// The skills that it is about, where it stands for several.
    pub concerns: Vec<SkillId>,
    /// Set if many skills may have it on purpose: the help to give when many skills have this message.
    pub help_if_shared: Option<String>,
    /// The faults that hosts stumble over for which it gives the cause.
    pub explains: Vec<hosts::Subject>,
    /// It is left out where another finding on the skill explains this fault.
    pub gives_way_for: Option<hosts::Subject>,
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
    Remove {
        path: PathBuf,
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
            subject: String::new(),
            other_places: Vec::new(),
            help: help.into(),
            related: None,
            is_minor: false,
            is_pedantic: false,
            is_fact: false,
            cause: None,
            fix: None,
            task: None,
            concerns: Vec::new(),
            help_if_shared: None,
            explains: Vec::new(),
            gives_way_for: None,
        }
    }

    /// A value in `file` is not what its schema asks for.
    pub fn of_departure(file: &Arc<SourceFile>, departure: Departure) -> Self {
        let place = file.at(departure.span);
        let fix = departure
            .replacement
            .map(|new| Fix::replace(new.title, &place, new.text).guess_if(new.is_guess));
        let help = match value_in_comment(&place) {
            Some(value) => format!(
                "YAML reads `{}` as a comment; if it is the value, put it in quotes",
                shown(value)
            ),
            None => departure.help,
        };
        Self::new(place, departure.message, help)
            .about(departure.key)
            .fix(fix)
    }

    pub fn unreadable(place: Place, error: &ReadError) -> Self {
        let message = format!("`{}` {error}", paths::name(&place.file.path));
        Self::new(place, message, error.help())
    }

    /// This fault of a script, shown at the `place` that runs the script.
    pub fn where_script_is_run(self, place: Place) -> Self {
        let in_script = self.place.clone();
        Self { place, ..self }.related(in_script, "the script")
    }

    pub fn related(self, place: Place, label: impl Into<String>) -> Self {
        Self {
            related: Some((place, label.into())),
            ..self
        }
    }

    /// Names what the finding is about: a key, a link's target, a limitation. With the rule and the file, that is
    /// its identity in baselines, `--since`, SARIF and GitLab, so it must stay the same for as long as the fault
    /// does. Give the user's own text, never a message, a count, a line number or a host.
    pub fn about(self, subject: impl AsRef<str>) -> Self {
        Self {
            subject: on_one_line(subject.as_ref()),
            ..self
        }
    }

    /// Takes the text that the finding underlines as its subject.
    pub fn about_its_text(self) -> Self {
        Self {
            subject: on_one_line(self.place.file.slice(self.place.span)),
            ..self
        }
    }

    /// Takes a digest as its subject, for text that must not be stored or is too long to be.
    pub fn about_digest_of(self, text: &str) -> Self {
        let digest = Sha256::digest(on_one_line(text));
        let [a, b, c, d] = [digest[0], digest[1], digest[2], digest[3]];
        self.about(format!("sha256:{:08x}", u32::from_be_bytes([a, b, c, d])))
    }

    pub fn also_at(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self {
            other_places: places.into_iter().collect(),
            ..self
        }
    }

    pub fn concerning<'a>(self, skills: impl IntoIterator<Item = &'a Skill>) -> Self {
        Self {
            concerns: skills.into_iter().map(|skill| skill.id.clone()).collect(),
            ..self
        }
    }

    pub fn pedantic_if(self, is_pedantic: bool) -> Self {
        Self {
            is_pedantic: self.is_pedantic || is_pedantic,
            ..self
        }
    }

    pub fn fact_if(self, is_fact: bool) -> Self {
        Self { is_fact, ..self }
    }

    pub fn caused_by(self, cause: impl Into<String>) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    /// Ends the message with what `host` does about the fault. Unless something then fails to load, it is a warning.
    pub fn so(mut self, host: Host, consequence: Consequence) -> Self {
        if let Consequence::Fails(result) | Consequence::Warns(result) = consequence {
            self.message = format!("{}, so {} {result}", self.message, host.facts().title);
        }
        self.is_minor |= !matches!(consequence, Consequence::Fails(_));
        self
    }

    /// Adds the safe fix that writes `text` in place of what the finding underlines.
    pub fn replacing(self, title: impl Into<String>, text: impl Into<String>) -> Self {
        let fix = Fix::replace(title, &self.place, text);
        self.fix(fix)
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

/// What follows a key that has no value, if it looks like one: `color: #ffaa00`. A true comment has a space after `#`.
fn value_in_comment(place: &Place) -> Option<&str> {
    let (before, after) = place.file.text.split_at_checked(place.span.start)?;
    let value = after.lines().next()?.trim();
    let is_value = value.strip_prefix('#')?.starts_with(char::is_alphanumeric);
    (is_value && before.trim_end_matches(' ').ends_with(':')).then_some(value)
}
