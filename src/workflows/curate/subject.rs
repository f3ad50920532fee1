//! What a tool is about, read from its name and its stated purpose.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::{profile::ProjectProfile, project_type::ProjectType, tool::Tool, versions};
use crate::{
    text::{first_sentence, has_phrase, phrasing::clip, plain_words, sentences, words},
    workflows::stack::{
        Category, Technology, matches_any,
        mentions::{
            Attitude, NamedTechnology, TECHNICAL_NOUNS, attitude, phrases_in, technologies_in,
            technologies_listed,
        },
    },
};

/// A kind of work that only some types of project have.
#[derive(PartialEq, Eq)]
pub struct WorkField {
    pub name: &'static str,
    /// The types that it is everyday work in.
    pub types: &'static [ProjectType],
    /// The technologies that belong to it.
    pub categories: &'static [Category],
    phrases: &'static str,
}

#[rustfmt::skip]
const FIELDS: &[WorkField] = {
    use ProjectType::{Automation, BackendService, Cli, DataPipeline, Library, Mobile, PowerPlatform, WebApp};
    &[
        WorkField { name: "web frontend", types: &[WebApp], categories: &[Category::Frontend, Category::FullStack],
            phrases: "frontend,front-end,front end,css,web app,web apps,webapp,web application,web applications,web page,web pages,website,websites,landing page,seo,web vitals,fullstack,full-stack,full stack,web design,web ui" },
        WorkField { name: "user interface", types: &[WebApp, Mobile, PowerPlatform], categories: &[],
            phrases: "ui,uiux,ux,user interface,user interfaces,accessibility,a11y,wcag,design system,design systems" },
        WorkField { name: "mobile", types: &[Mobile], categories: &[Category::Mobile], phrases: "mobile,ios,android,iphone,xcode" },
        WorkField { name: "backend", types: &[BackendService, WebApp], categories: &[Category::Backend],
            phrases: "backend,back-end,rest apis,restful,api design,api endpoints,api designer,openapi,microservice,microservices,grpc" },
        WorkField { name: "data pipeline", types: &[DataPipeline], categories: &[Category::Pipeline, Category::Analysis],
            phrases: "etl,elt,data pipeline,data pipelines,data engineer,data engineering,data warehouse,warehouse,lakehouse,dataframe,dataframes,data quality,data science,data scientist,dag,dags,parquet" },
        WorkField { name: "command-line tool", types: &[Cli], categories: &[Category::Cli],
            phrases: "cli developer,cli design,cli builder,command-line tools,command-line applications,command-line interfaces,tui,terminal ui,argument parsing,shell completions" },
        WorkField { name: "library", types: &[Library], categories: &[], phrases: "library author,library authors,package publishing,publish packages,public api surface" },
        WorkField { name: "Power Platform", types: &[PowerPlatform], categories: &[], phrases: "power platform,power bi,powerbi,power apps,power automate,dataverse,dax" },
        WorkField { name: "automation", types: &[Automation], categories: &[], phrases: "scheduled jobs,cron jobs,rpa" },
    ]
};

/// Words in a name that mark work which every project has.
const CROSS_CUTTING: &str = "review* commit* git pr security audit* debug* refactor* test* doc docs document* readme \
    changelog release* plan* architect* explain* lint*";

/// Words in a name that mark a job which is done once.
const ONE_OFF: &str = "migrat* upgrad* scaffold* setup quickstart";

/// A tool that names this many language families, or kinds of work, is a specialist in none.
const MIN_BREADTH_OF_A_GENERALIST: usize = 3;

/// Descriptions run to pages of examples; the opening says what the tool is.
const MAX_PURPOSE_CHARACTERS: usize = 1_024;

pub struct WantedVersion {
    pub technology: &'static Technology,
    pub majors: RangeInclusive<u32>,
    pub is_in_name: bool,
}

pub struct ToolSubject {
    /// Those in its name, or else those that its description opens with.
    pub technologies: Vec<&'static Technology>,
    pub fields: Vec<&'static WorkField>,
    /// Whether the name itself has the technologies, which makes it a specialist in them.
    pub is_named_for_technology: bool,
    pub is_named_for_field: bool,
    /// Whether the name has more than a kind of work and a last word, as `ios-integration-specialist` does.
    pub name_says_more: bool,
    pub versions: Vec<WantedVersion>,
    /// The words of its name that are neither a technology nor a kind of work: the "mcp" of `typescript-mcp-expert`.
    pub unknown_words: Vec<String>,
    pub is_one_off: bool,
    /// Whether it does general work, and names technologies or fields only as examples.
    pub is_general: bool,
}

impl ToolSubject {
    pub fn of(tool: &Tool, profile: &ProjectProfile) -> Self {
        let name = spaced_name(&tool.id);
        let opening = opening(&tool.purpose);
        let in_opening = technologies_in(&opening);
        let in_name = technologies_in_name(&name, &opening, &in_opening, profile);
        let is_named_for_technology = !in_name.is_empty();
        let technologies = distinct(if is_named_for_technology {
            &in_name
        } else {
            &in_opening
        });
        let named_fields = fields_in(&name, &distinct(&in_name));
        let is_named_for_field = !named_fields.is_empty();
        let is_specialist = is_named_for_technology || is_named_for_field;
        let summary = first_sentence(&opening);
        let fields = if is_specialist {
            named_fields
        } else {
            fields_in(summary, &technologies)
        };
        let opens_with_specialty = in_opening
            .iter()
            .any(|found| found.range.end <= summary.len())
            || !fields.is_empty();
        let is_cross_cutting = words(&name).any(|word| matches_any(CROSS_CUTTING, word));
        let mut versions = Vec::new();
        for &technology in &technologies {
            let named = versions::named_in(&name, &in_name, technology);
            let is_in_name = named.is_some();
            if let Some(majors) =
                named.or_else(|| versions::named_in(&opening, &in_opening, technology))
            {
                versions.push(WantedVersion {
                    technology,
                    majors,
                    is_in_name,
                });
            }
        }
        let unknown_words = unknown_words(&name, &in_name);
        Self {
            is_general: !is_specialist
                && (is_broad(&technologies, &fields)
                    || (is_cross_cutting && !opens_with_specialty)),
            is_one_off: words(&name).any(|word| matches_any(ONE_OFF, word)),
            name_says_more: unknown_words.iter().any(|word| {
                !name.ends_with(word) && !fields.iter().any(|it| has_phrase(it.phrases, word))
            }),
            unknown_words,
            technologies,
            fields,
            is_named_for_technology,
            is_named_for_field,
            versions,
        }
    }
}

/// A description's first sentence and its "Use when…", without what stands in brackets. The rest is examples.
fn opening(purpose: &str) -> String {
    let purpose = purpose.split("<example>").next().unwrap_or_default();
    let purpose = clip(purpose.trim(), MAX_PURPOSE_CHARACTERS);
    let mut opening = String::new();
    for sentence in sentences(&purpose) {
        if opening.is_empty() || sentence.starts_with("Use") {
            opening.extend(sentence.split(['(', ')']).step_by(2).chain([" "]));
        }
    }
    opening
}

/// A word such as "go" or "oracle" is a technology only if the name, the description or the project shows that.
fn technologies_in_name(
    name: &str,
    opening: &str,
    in_opening: &[NamedTechnology],
    profile: &ProjectProfile,
) -> Vec<NamedTechnology> {
    let mut found = technologies_listed(name);
    found.retain(|mention| {
        let known = mention.technology;
        let is_same = |other: &NamedTechnology| other.technology == known;
        let is_used_here = profile.source_of(known).is_some()
            && !has_phrase(opening, &name[mention.range.clone()]);
        is_used_here || in_opening.iter().any(is_same) || technologies_in(name).iter().any(is_same)
    });
    found
}

fn is_broad(technologies: &[&Technology], fields: &[&WorkField]) -> bool {
    let runtimes: FxHashSet<_> = technologies
        .iter()
        .filter_map(|known| known.runtime)
        .collect();
    let technical_fields = fields.iter().filter(|field| !field.categories.is_empty());
    runtimes.len().max(technical_fields.count()) >= MIN_BREADTH_OF_A_GENERALIST
}

fn unknown_words(name: &str, known: &[NamedTechnology]) -> Vec<String> {
    let mut rest = name.to_owned();
    for mention in known.iter().rev() {
        rest.replace_range(mention.range.clone(), "");
    }
    let is_generic =
        |word: &str| matches_any(TECHNICAL_NOUNS, word) || matches_any(CROSS_CUTTING, word);
    let unknown =
        words(&rest).filter(|word| word.starts_with(char::is_alphabetic) && !is_generic(word));
    unknown.map(str::to_owned).collect()
}

/// `react19-commander` as "react 19 commander", and `CSharpExpert` as "csharp expert".
fn spaced_name(id: &str) -> String {
    let is_technology = |text: &str| {
        technologies_listed(text)
            .first()
            .is_some_and(|found| found.range.len() == text.len())
    };
    let spaced = words(id).map(|word| {
        let starts_part = |&(at, c): &(usize, char)| {
            (c.is_ascii_digit() || c.is_uppercase())
                && word[..at].ends_with(char::is_lowercase)
                && is_technology(&word[..at])
        };
        match word.char_indices().rfind(starts_part) {
            Some((at, _)) if !is_technology(word) => format!("{} {}", &word[..at], &word[at..]),
            _ => word.to_owned(),
        }
    });
    plain_words(&spaced.collect::<Vec<_>>().join(" "))
}

/// The technologies that are not ruled out, each once.
fn distinct(mentions: &[NamedTechnology]) -> Vec<&'static Technology> {
    let mut found = Vec::new();
    for mention in mentions {
        if mention.attitude != Attitude::Denied && !found.contains(&mention.technology) {
            found.push(mention.technology);
        }
    }
    found
}

fn fields_in(text: &str, technologies: &[&Technology]) -> Vec<&'static WorkField> {
    let is_about = |field: &&WorkField| {
        technologies
            .iter()
            .any(|known| field.categories.contains(&known.category))
            || phrases_in(text, field.phrases)
                .any(|range| attitude(text, &range) != Attitude::Denied)
    };
    FIELDS.iter().filter(is_about).collect()
}
