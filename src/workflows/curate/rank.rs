//! The criteria, strongest first: project type, stack, the sub-agent map, general purpose.
//!
//! HIGH always rests on something in the project, and its rationale names the file.

use serde::Serialize;

use super::{
    context::Preferred,
    profile::{CONTEXT_FILE, ProjectProfile},
    project_type::ProjectType,
    subject::{ToolSubject, WorkField},
    tool::{Tool, ToolKind},
};
use crate::{
    text::phrasing::{clip, series},
    workflows::stack::{Category, Technology},
};

// A rationale has room for 120 characters, which these share.
const MAX_WORK_NAME_CHARACTERS: usize = 30;
const MAX_FOREIGN_NAMES_SHOWN: usize = 2;
const MAX_STACK_NAMES_SHOWN: usize = 3;

/// Tools that a project on any stack may take up, so that lacking them rules nothing out.
const EASILY_ADOPTED: [&str; 2] = ["Docker", "Playwright"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Rank {
    High,
    Med,
    Low,
}

impl Rank {
    pub const ALL: [Self; 3] = [Self::High, Self::Med, Self::Low];

    pub fn name(self) -> &'static str {
        ["HIGH", "MED", "LOW"][self as usize]
    }
}

pub type Ranked = (Rank, String);

pub fn rank(tool: &Tool, profile: &ProjectProfile, preferred: &[Preferred]) -> Ranked {
    let subject = ToolSubject::of(tool, profile);
    let technologies = subject.technologies.iter();
    let (used, unused) = technologies.partition(|known| profile.source_of(known).is_some());
    let ranker = Ranker {
        subject: &subject,
        profile,
        used,
        unused,
    };
    match ranker.objection() {
        Some(low @ (Rank::Low, _)) => low,
        doubt => mapped(tool, preferred)
            .or(doubt)
            .or_else(|| ranker.fit())
            .unwrap_or_else(|| (Rank::Med, ranker.undecided())),
    }
}

fn mapped(tool: &Tool, preferred: &[Preferred]) -> Option<Ranked> {
    let row = preferred.iter().find(|row| {
        matches!(tool.kind, ToolKind::Agent | ToolKind::Skill) && tool.answers_to(&row.agent)
    })?;
    let work = clip(&row.work, MAX_WORK_NAME_CHARACTERS);
    Some((
        Rank::High,
        format!("the sub-agent map in PROJECT-CONTEXT.md prefers it for {work} work"),
    ))
}

struct Ranker<'a> {
    subject: &'a ToolSubject,
    profile: &'a ProjectProfile,
    /// The tool's technologies that the project shows, and those that it does not.
    used: Vec<&'static Technology>,
    unused: Vec<&'static Technology>,
}

impl Ranker<'_> {
    fn is_ours(&self, field: &WorkField) -> bool {
        field
            .types
            .iter()
            .any(|wanted| self.profile.types.contains(wanted))
    }

    /// What keeps the tool below HIGH.
    fn objection(&self) -> Option<Ranked> {
        if self.subject.is_general {
            return None;
        }
        self.other_type()
            .or_else(|| self.other_stack())
            .or_else(|| self.other_version())
    }

    fn other_type(&self) -> Option<Ranked> {
        let field = self.subject.fields.first()?;
        let is_relevant = |field: &&WorkField| {
            self.is_ours(field) || self.profile.first_of(field.categories).is_some()
        };
        let is_type_unknown =
            !self.profile.is_type_declared && self.profile.types == [ProjectType::Other];
        if is_type_unknown
            || self.subject.fields.iter().any(is_relevant)
            || self.used.iter().any(|known| is_framework(known))
        {
            return None;
        }
        let framework = self.unused.iter().find(|known| is_framework(known));
        let example = framework.map_or(String::new(), |known| format!(" ({})", known.name));
        // "Reviews backend code" in a description may be one of the many things that a tool does.
        let is_named_for_it = self.subject.is_named_for_field && !self.subject.name_says_more;
        let (rank, verb) = if is_named_for_it || framework.is_some() {
            (Rank::Low, "for")
        } else {
            (Rank::Med, "speaks of")
        };
        let (work, ours) = (field.name, self.profile.types[0].name());
        let is = if self.profile.is_type_declared {
            "is"
        } else {
            "may be"
        };
        let why = format!("{verb} {work} work{example}, and this project's type {is} {ours}");
        Some((rank, why))
    }

    fn other_stack(&self) -> Option<Ranked> {
        if self.unused.is_empty() {
            return None;
        }
        let shown = self.unused.iter().take(MAX_FOREIGN_NAMES_SHOWN);
        let names = series(shown.map(|known| known.name), "and");
        let mut headline = self.profile.headline();
        if headline.is_empty() || self.unused.iter().all(|known| self.profile.may_hide(known)) {
            let why = format!("for {names}; nothing shows whether this project uses that");
            return Some((Rank::Med, why));
        }
        let (rank, verb) = if self.subject.is_named_for_technology {
            let is_near = self.unused.iter().all(|known| self.is_near(known));
            (if is_near { Rank::Med } else { Rank::Low }, "for")
        } else if self.used.iter().any(|known| is_framework(known)) {
            return None;
        } else if self.unused.iter().any(|known| is_framework(known)) {
            // A tool that is named for a kind of work lists frameworks as examples.
            if self.subject.is_named_for_field {
                (Rank::Med, "mentions")
            } else {
                (Rank::Low, "for")
            }
        } else if self.used.is_empty() && !self.subject.is_named_for_field {
            (Rank::Med, "mentions")
        } else {
            return None;
        };
        headline.truncate(MAX_STACK_NAMES_SHOWN);
        let stack = headline.join(", ");
        Some((
            rank,
            format!("{verb} {names}, not found in this project's stack ({stack})"),
        ))
    }

    /// A sister language, another test runner, or a tool that may be adopted, is still of some use.
    fn is_near(&self, known: &Technology) -> bool {
        let mut stack = self.profile.stack.iter();
        let shares_runtime =
            stack.any(|(ours, _)| ours.runtime.is_some() && ours.runtime == known.runtime);
        (shares_runtime && matches!(known.category, Category::Language | Category::Tests))
            || EASILY_ADOPTED.contains(&known.name)
    }

    fn other_version(&self) -> Option<Ranked> {
        for wanted in &self.subject.versions {
            let (name, majors) = (wanted.technology.name, &wanted.majors);
            let ours = self.profile.versions_of(wanted.technology);
            if !self.used.contains(&wanted.technology)
                || ours.iter().any(|major| majors.contains(major))
            {
                continue;
            }
            let (first, last) = (majors.start(), majors.end());
            let is_outdated = wanted.is_in_name && ours.iter().all(|ours| ours > last);
            let why = match ours.iter().min() {
                None if !wanted.is_in_name => continue,
                None => format!("{first}; nothing shows which version this project has"),
                Some(ours) if ours < first => {
                    format!("{first}, and this project has {ours}; of use for an upgrade")
                }
                Some(ours) => format!("{last}, and this project has {ours}"),
            };
            let is_low = is_outdated && !ours.is_empty();
            let rank = if is_low { Rank::Low } else { Rank::Med };
            return Some((rank, format!("for {name} {why}")));
        }
        None
    }

    fn fit(&self) -> Option<Ranked> {
        let specialties = self.used.iter().filter(|known| self.is_specialty(known));
        let (purpose, source) = match specialties.min_by_key(|known| !is_framework(known)) {
            Some(known) => (
                format!("{}, which this project uses", known.name),
                self.profile.source_of(known)?,
            ),
            None => self.same_field()?,
        };
        Some(if self.subject.is_one_off {
            (
                Rank::Med,
                format!("may be a one-off job for {purpose} ({source})"),
            )
        } else {
            (Rank::High, format!("for {purpose} ({source})"))
        })
    }

    /// A language or a platform has tools for all sorts of things, so only a name that says no more is a specialist's.
    /// In a description, a framework among its rivals is an example.
    fn is_specialty(&self, known: &Technology) -> bool {
        let subject = self.subject;
        if known.category == Category::Language || known.is_platform() {
            return subject.is_named_for_technology && subject.unknown_words.is_empty();
        }
        let has_rival = self
            .unused
            .iter()
            .any(|other| other.category == known.category);
        subject.is_named_for_technology || !(has_rival || subject.is_general)
    }

    /// Only a name makes a specialist in a field, and only one that has technologies or a type to itself.
    fn same_field(&self) -> Option<(String, &str)> {
        let subject = self.subject;
        if !subject.is_named_for_field {
            return None;
        }
        for field in subject.fields.iter().filter(|field| self.is_ours(field)) {
            let work = field.name;
            if let Some((known, source)) = self.profile.first_of(field.categories) {
                let purpose = format!("{work} work, which this project does with {}", known.name);
                return Some((purpose, source));
            }
            if self.profile.is_type_declared && field.types.len() == 1 {
                let purpose = format!("{work} work, which is this project's type");
                return Some((purpose, CONTEXT_FILE));
            }
        }
        None
    }

    fn undecided(&self) -> String {
        let (subject, profile) = (self.subject, self.profile);
        let mut words = subject.unknown_words.iter();
        if subject.is_general {
            "looks general purpose; its name ties it to no stack".to_owned()
        } else if let Some((package, source)) = words.find_map(|it| profile.packages.get(it)) {
            format!("could not tell; its name resembles {package} ({source})")
        } else if let Some(known) = self.used.first() {
            let (name, source) = (known.name, profile.source_of(known).unwrap_or_default());
            format!("could not tell; it names {name} ({source}), but may be for something narrower")
        } else if let Some(field) = subject.fields.first() {
            format!("speaks of {} work, which may come up here", field.name)
        } else {
            "could not tell from its name and description".to_owned()
        }
    }
}

fn is_framework(known: &Technology) -> bool {
    use Category::{Analysis, Backend, Frontend, FullStack, Mobile, Pipeline, Worker};
    matches!(
        known.category,
        FullStack | Frontend | Mobile | Backend | Worker | Pipeline | Analysis
    )
}
