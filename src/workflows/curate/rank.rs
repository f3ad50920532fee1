//! The criteria, strongest first: project type, stack, the sub-agent map, general purpose.
//!
//! HIGH always rests on something in the project, and its rationale names the file.

use serde::Serialize;

use super::{
    context::Preferred,
    names::Usage,
    profile::Profile,
    project_type::ProjectType,
    subject::{Field, Subject, WantedVersion},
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

pub fn rank(tool: &Tool, profile: &Profile, preferred: &[Preferred], usage: &Usage) -> Ranked {
    let subject = Subject::of(tool, usage);
    let judge = Judge {
        subject: &subject,
        profile,
    };
    // A tool that is named for one product is judged by that, whatever else its description passes by.
    let is_judged_by_stack =
        !subject.is_general && (subject.is_named_for_technology || subject.products.is_empty());
    let demoted = || {
        judge
            .other_type()
            .or_else(|| judge.other_stack())
            .or_else(|| judge.other_version())
    };
    match is_judged_by_stack.then(demoted).flatten() {
        Some(low @ (Rank::Low, _)) => low,
        doubt => mapped(tool, preferred)
            .or_else(|| judge.other_product())
            .or(doubt)
            .or_else(|| judge.fit().map(|fit| judge.narrowed(fit)))
            .unwrap_or_else(|| judge.undecided()),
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

/// What a tool is for that the project has, and the file that shows it.
struct Fit<'a> {
    purpose: String,
    source: &'a str,
}

struct Judge<'a> {
    subject: &'a Subject,
    profile: &'a Profile,
}

impl Judge<'_> {
    fn project_type(&self) -> &'static str {
        self.profile.types[0].name()
    }

    fn is_ours(&self, field: &Field) -> bool {
        field
            .types
            .iter()
            .any(|wanted| self.profile.types.contains(wanted))
    }

    /// The tool's technologies that the project has, or lacks.
    fn technologies(&self, in_stack: bool) -> impl Iterator<Item = &'static Technology> {
        let all = self.subject.technologies.iter().copied();
        all.filter(move |known| self.profile.source_of(known).is_some() == in_stack)
    }

    fn other_type(&self) -> Option<Ranked> {
        let field = self.subject.fields.first()?;
        let is_relevant = |field: &&Field| {
            self.is_ours(field) || self.profile.first_of(field.categories).is_some()
        };
        let is_unknown =
            self.profile.types == [ProjectType::Other] && self.profile.stack.is_empty();
        if is_unknown
            || self.subject.fields.iter().any(is_relevant)
            || self.technologies(true).any(is_framework)
        {
            return None;
        }
        let example = self
            .technologies(false)
            .find(|known| is_framework(known))
            .map_or(String::new(), |known| format!(" ({})", known.name));
        Some((
            Rank::Low,
            format!(
                "for {} work{example}, and this project's type is {}",
                field.name,
                self.project_type()
            ),
        ))
    }

    fn other_stack(&self) -> Option<Ranked> {
        let foreign: Vec<_> = self.technologies(false).collect();
        let headline = self.profile.headline();
        let names = series(
            foreign
                .iter()
                .take(MAX_FOREIGN_NAMES_SHOWN)
                .map(|known| known.name),
            "and",
        );
        if foreign.is_empty() {
            return None;
        } else if headline.is_empty() && self.technologies(true).next().is_none() {
            return Some((
                Rank::Med,
                format!("for {names}; nothing shows whether this project uses that"),
            ));
        }
        let has_language = |known: &&Technology| {
            self.profile
                .stack
                .iter()
                .any(|(ours, _)| ours.runtime.is_some() && ours.runtime == known.runtime)
        };
        let shares_framework = self.technologies(true).any(is_framework);
        let shares_any = self.technologies(true).next().is_some();
        let rank = if self.subject.is_named_for_technology {
            // A sister language, or a tool that may be adopted, is still of some use.
            let is_near = |known: &&Technology| {
                (matches!(known.category, Category::Language | Category::Tests)
                    && has_language(known))
                    || EASILY_ADOPTED.contains(&known.name)
            };
            if foreign.iter().all(is_near) {
                Rank::Med
            } else {
                Rank::Low
            }
        } else if shares_framework {
            return None;
        } else if foreign.iter().any(|known| is_framework(known)) {
            Rank::Low
        } else if shares_any {
            return None;
        } else if foreign
            .iter()
            .any(|known| known.runtime.is_some() && !has_language(known))
        {
            Rank::Low
        } else if self.subject.fields.iter().any(|field| self.is_ours(field)) {
            return None;
        } else {
            Rank::Med
        };
        let ours = if headline.is_empty() {
            String::new()
        } else {
            format!(
                " ({})",
                headline[..headline.len().min(MAX_STACK_NAMES_SHOWN)].join(", ")
            )
        };
        Some((
            rank,
            format!("for {names}, which is not in this project's stack{ours}"),
        ))
    }

    fn other_version(&self) -> Option<Ranked> {
        self.subject.versions.iter().find_map(
            |WantedVersion {
                 technology,
                 majors,
                 is_in_name,
             }| {
                let ours = self.profile.versions_of(technology);
                if self.profile.source_of(technology).is_none()
                    || ours.iter().any(|major| majors.contains(major))
                {
                    return None;
                }
                let name = technology.name;
                Some(match ours.iter().min() {
                    None if !is_in_name => return None,
                    None => (
                        Rank::Med,
                        format!(
                            "for {name} {}; nothing shows which version this project has",
                            majors.start()
                        ),
                    ),
                    Some(ours) if ours < majors.start() => (
                        Rank::Med,
                        format!(
                            "for {name} {}, and this project has {ours}; of use for an upgrade",
                            majors.start()
                        ),
                    ),
                    Some(ours) => {
                        let rank = if *is_in_name { Rank::Low } else { Rank::Med };
                        (
                            rank,
                            format!("for {name} {}, and this project has {ours}", majors.end()),
                        )
                    }
                })
            },
        )
    }

    fn other_product(&self) -> Option<Ranked> {
        let products = &self.subject.products;
        if products.is_empty()
            || products
                .iter()
                .any(|name| self.profile.source_of_product(name).is_some())
        {
            return None;
        }
        let names = series(products.iter().take(MAX_FOREIGN_NAMES_SHOWN), "and");
        Some(
            match products
                .iter()
                .find_map(|name| self.profile.mention_of_product(name))
            {
                Some(file) => (
                    Rank::Med,
                    format!("for {names}, which no manifest has, though {file} names it"),
                ),
                None if self.profile.is_unknown() => (
                    Rank::Med,
                    format!("for {names}; nothing shows whether this project uses that"),
                ),
                None => (
                    Rank::Low,
                    format!("for {names}, which nothing in this project shows"),
                ),
            },
        )
    }

    fn fit(&self) -> Option<Fit<'_>> {
        let used = |name: &str, source| Fit {
            purpose: format!("{name}, which this project uses"),
            source,
        };
        let product = |name: &String| Some(used(name, self.profile.source_of_product(name)?));
        let technology = || {
            let own = self
                .technologies(true)
                .filter(|known| self.is_its_specialty(known));
            let known = own
                .min_by_key(|known| (!is_framework(known), known.category == Category::Language))?;
            Some(used(known.name, self.profile.source_of(known)?))
        };
        self.subject
            .products
            .iter()
            .find_map(product)
            .or_else(technology)
            .or_else(|| self.same_field())
    }

    /// A description often passes by the language that the tool is written in, Docker or Azure, or a list of frameworks.
    fn is_its_specialty(&self, known: &'static Technology) -> bool {
        let is_passing = known.category == Category::Language
            || known.is_platform()
            || !self.subject.leading.contains(&known)
            || self
                .technologies(false)
                .any(|other| other.category == known.category);
        self.subject.is_named_for_technology || !(is_passing || self.subject.is_general)
    }

    /// Only a name makes a specialist in a field, and only one that has technologies or a type to itself.
    fn same_field(&self) -> Option<Fit<'_>> {
        let mut fields = self
            .subject
            .fields
            .iter()
            .filter(|field| self.subject.is_named_for_field && self.is_ours(field));
        fields.find_map(|field| match self.profile.first_of(field.categories) {
            Some((known, source)) => Some(Fit {
                purpose: format!(
                    "{} work, which this project does with {}",
                    field.name, known.name
                ),
                source,
            }),
            None => (self.profile.is_type_declared && field.types.len() == 1).then(|| Fit {
                purpose: format!("{} work, which is this project's type", field.name),
                source: "PROJECT-CONTEXT.md",
            }),
        })
    }

    /// HIGH, unless the tool also needs something that the project does not show.
    fn narrowed(&self, Fit { purpose, source }: Fit<'_>) -> Ranked {
        match self.unshown_name() {
            Some(name) => (
                Rank::Med,
                format!("for {purpose}, but also for {name}, which nothing here shows"),
            ),
            None if self.subject.is_one_off => {
                (Rank::Med, format!("a one-off job for {purpose} ({source})"))
            }
            None => (Rank::High, format!("for {purpose} ({source})")),
        }
    }

    fn unshown_name(&self) -> Option<&String> {
        let mut names = self.subject.products.iter().chain(&self.subject.qualifiers);
        names.find(|name| self.profile.source_of_product(name).is_none())
    }

    fn undecided(&self) -> Ranked {
        let project_type = self.project_type();
        let covered = self
            .technologies(true)
            .find_map(|known| Some((known.name, self.profile.source_of(known)?)));
        let field = self
            .subject
            .fields
            .first()
            .filter(|_| !self.subject.is_general);
        let rationale = match (covered, field, self.unshown_name()) {
            (Some((name, source)), ..) => {
                format!("mentions {name} ({source}), but is not a tool for it alone")
            }
            (_, Some(field), _) => format!(
                "for {} work, which may come up in this {project_type} project",
                field.name
            ),
            _ if self.subject.is_general => {
                "general purpose; for work that every project has".to_owned()
            }
            (.., Some(name)) => {
                format!("could not tell; it is about {name}, which nothing here shows")
            }
            _ => format!(
                "could not tell; nothing ties it to this project's stack or type ({project_type})"
            ),
        };
        (Rank::Med, rationale)
    }
}

fn is_framework(known: &Technology) -> bool {
    use Category::{Analysis, Backend, Frontend, FullStack, Mobile, Pipeline, Worker};
    matches!(
        known.category,
        FullStack | Frontend | Mobile | Backend | Worker | Pipeline | Analysis
    )
}
