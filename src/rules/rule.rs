use std::path::PathBuf;

use super::{Finding, TaskKind};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Skill},
    config::{Profile, Severity},
};

#[derive(Debug)]
pub struct Rule {
    /// `V-01` to `V-10`. Other rules have only a name.
    pub code: Option<&'static str>,
    pub name: &'static str,
    /// The default. Rules whose default is `Advice` run in `audit` only.
    pub severity: Severity,
    pub profiles: Profiles,
    pub fix_stage: FixStage,
    /// The entry that its findings get in the audit's to-do list.
    pub task: TaskKind,
    /// The doc comment, each line with its leading space.
    pub(super) doc: &'static str,
    /// Runs for each selected skill.
    pub each_skill: fn(&Skill, &Catalog) -> Vec<Finding>,
    /// Runs for each selected file of a kind that it `reads`, with the skill that owns it, if one does.
    pub each_file: fn(OpenFile<'_>, Option<&Skill>, &Catalog) -> Vec<Finding>,
    /// A property such as [`FileKind::is_read_by_model`], so that a new kind of file is not left out.
    pub reads: fn(FileKind) -> bool,

    /// Runs once, for what belongs to no one skill.
    pub whole_catalog: fn(&Catalog) -> Vec<Finding>,
    /// Runs once under `--since`, for a fault that only a change shows. Its findings are always new.
    pub since: fn(&Revisions<'_>) -> Vec<Finding>,
    /// Whether it goes by Git's log, which is then read first. Without one, the rule is skipped.
    pub needs_history: bool,
}

/// A catalog as it is, and as it was at the revision that `--since` names.
pub struct Revisions<'a> {
    pub now: &'a Catalog,
    pub then: &'a Catalog,
    /// As the user gave it.
    pub revision: &'a str,
    /// The files that were added, removed or edited in between.
    pub changed_files: &'a [PathBuf],
    /// Each selected skill with such a file, now and then. A skill that has moved is known by its name.
    pub changed_skills: Vec<(&'a Skill, &'a Skill)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profiles {
    CatalogOnly,
    Both,
}

/// When a rule's fixes run among a skill's others. Text is put right before it is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FixStage {
    /// For a fix that lets the rules read what the author meant.
    Syntax,
    Frontmatter,
    Terms,
    Rest,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Rule {
    pub(super) const DEFAULTS: Self = Self {
        code: None,
        name: "",
        severity: Severity::Warning,
        profiles: Profiles::CatalogOnly,
        fix_stage: FixStage::Rest,
        doc: "",
        each_skill: |_, _| Vec::new(),
        each_file: |_, _, _| Vec::new(),
        reads: |_| false,

        task: TaskKind::Other,
        whole_catalog: |_| Vec::new(),
        since: |_| Vec::new(),
        needs_history: false,
    };

    /// Names the findings of a check that is not one of `validate`'s.
    pub const fn standalone(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Error,
            ..Self::DEFAULTS
        }
    }

    /// Names the findings of a `[[check]]`.
    pub const fn of_check(name: &'static str, manual: &'static str) -> Self {
        Self {
            profiles: Profiles::Both,
            doc: manual,
            ..Self::standalone(name)
        }
    }

    /// What output calls the rule: its code, or else its name.
    pub fn id(&self) -> &'static str {
        self.code.unwrap_or(self.name)
    }

    /// The code, if it has one, and the name.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.code.into_iter().chain([self.name])
    }

    pub fn answers_to(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(self.name) || name.eq_ignore_ascii_case(self.id())
    }

    pub fn applies_under(&self, profile: Profile) -> bool {
        self.profiles == Profiles::Both || profile == Profile::Catalog
    }

    /// The manual page, in Markdown, without a title.
    pub fn manual(&self) -> String {
        self.doc
            .lines()
            .map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line)))
            .collect()
    }

    /// The manual's first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.doc
            .lines()
            .map(str::trim)
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Declares a file's `RULE`. Its doc comment is the manual page: a one-sentence
/// summary, the details, then a `Bad` and a `Good` example that the tests run.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $($field:ident: $value:expr),+ $(,)?) => {
        pub static RULE: $crate::rules::Rule = {
            #[allow(unused_imports, reason = "each rule names only some of them")]
            use $crate::{catalog::FileKind, config::Severity::*, rules::{FixStage, Profiles::*, TaskKind}};
            $crate::rules::Rule { doc: concat!($($doc, "\n"),+), $($field: $value,)+ ..$crate::rules::Rule::DEFAULTS }
        };
    };
}

/// Declares `RULES`, and a `RuleId` for each, by which code refers to a rule.
macro_rules! registry {
    ($($id:ident: $rule:path,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code, reason = "a rule has an id whether or not other code refers to it")]
        pub enum RuleId {
            $($id,)+
        }

        pub static RULES: &[&Rule] = &[$(&$rule,)+];

        impl RuleId {
            pub fn rule(self) -> &'static Rule {
                RULES[self as usize]
            }
        }

        impl Rule {
            pub fn is(&self, id: RuleId) -> bool {
                self == id.rule()
            }
        }
    };
}
