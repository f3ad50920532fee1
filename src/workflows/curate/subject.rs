//! What a tool is about, read from its name and its stated purpose.

use std::ops::RangeInclusive;

use super::{
    names::{Usage, is_abbreviation},
    project_type::ProjectType,
    tool::Tool,
    versions,
};
use crate::{
    text::{first_sentence, phrasing::clip, plain_words, sentences, words},
    workflows::stack::{
        Category, Technology, matches_any,
        mentions::{
            Mention, Stance, phrases_in, stance, technologies_in, technologies_listed, words_after,
            words_before,
        },
    },
};

/// A kind of work that only some types of project have.
#[derive(PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    /// The types that it is everyday work in.
    pub types: &'static [ProjectType],
    /// The technologies that belong to it.
    pub categories: &'static [Category],
    phrases: &'static str,
}

#[rustfmt::skip]
const FIELDS: &[Field] = {
    use ProjectType::{Automation, BackendService, Cli, DataPipeline, Library, Mobile, PowerPlatform, WebApp};
    &[
        Field { name: "web frontend", types: &[WebApp], categories: &[Category::Frontend, Category::FullStack],
            phrases: "frontend,front-end,front end,css,web app,web apps,webapp,web application,web applications,web page,web pages,website,websites,landing page,seo,web vitals,fullstack,full-stack,full stack,web design,web ui" },
        Field { name: "user interface", types: &[WebApp, Mobile, PowerPlatform], categories: &[],
            phrases: "ui,uiux,ux,user interface,user interfaces,accessibility,a11y,wcag,design system,design systems" },
        Field { name: "mobile", types: &[Mobile], categories: &[Category::Mobile], phrases: "mobile,ios,android,iphone,xcode" },
        Field { name: "backend", types: &[BackendService, WebApp], categories: &[Category::Backend],
            phrases: "backend,back-end,rest apis,restful,api design,api endpoints,api designer,openapi,microservice,microservices,grpc" },
        Field { name: "data pipeline", types: &[DataPipeline], categories: &[Category::Pipeline, Category::Analysis],
            phrases: "etl,elt,data pipeline,data pipelines,data engineer,data engineering,data warehouse,warehouse,lakehouse,dataframe,dataframes,data quality,data science,data scientist,dag,dags,parquet,batch processing" },
        Field { name: "command-line tool", types: &[Cli], categories: &[Category::Cli],
            phrases: "cli developer,cli design,cli builder,command-line tools,command-line applications,command-line interfaces,tui,terminal ui,argument parsing,shell completions" },
        Field { name: "library", types: &[Library], categories: &[], phrases: "library author,library authors,package publishing,publish packages,public api surface" },
        Field { name: "Power Platform", types: &[PowerPlatform], categories: &[], phrases: "power platform,power bi,powerbi,power apps,power automate,dataverse,dax" },
        Field { name: "automation", types: &[Automation], categories: &[], phrases: "scheduled jobs,cron jobs,rpa" },
    ]
};

/// Words in a name that mark work which every project has.
const CROSS_CUTTING: &str = "review* commit* git pr security audit* debug* refactor* test* doc docs document* readme \
    changelog release* plan* architect* explain* lint*";

/// Words in a name that mark a job which is done once.
const ONE_OFF: &str = "migrat* upgrad* scaffold* setup quickstart";

/// A tool that names this many language families, or kinds of work, is a specialist in none.
const MIN_BREADTH_OF_A_GENERALIST: usize = 3;
/// How often a tool must speak of a product that is not in its name, to be a tool for it.
const MIN_MENTIONS_OF_ITS_PRODUCT: usize = 4;

/// Descriptions run to pages of examples; the opening says what the tool is.
const MAX_PURPOSE_CHARACTERS: usize = 1_024;

pub struct WantedVersion {
    pub technology: &'static Technology,
    pub majors: RangeInclusive<u32>,
    pub is_in_name: bool,
}

pub struct Subject {
    pub technologies: Vec<&'static Technology>,
    /// Those that the purpose's first sentence, or its "Use when", names.
    pub leading: Vec<&'static Technology>,
    pub fields: Vec<&'static Field>,
    /// Whether the name itself has the technologies, which makes it a specialist in them.
    pub is_named_for_technology: bool,
    pub is_named_for_field: bool,
    pub versions: Vec<WantedVersion>,
    /// The products that it is for and that the table lacks, such as Shopify.
    pub products: Vec<String>,
    /// What else narrows it, and may or may not be a product: the "MCP" of its name, or the "Policy" of "Azure Policy".
    pub qualifiers: Vec<String>,
    pub is_one_off: bool,
    /// Whether it does general work, and names technologies or fields only as examples.
    pub is_general: bool,
}

impl Subject {
    pub fn of(tool: &Tool, usage: &Usage) -> Self {
        let name = spaced_name(&tool.id);
        let purpose = clip(
            tool.purpose
                .trim()
                .split("<example>")
                .next()
                .unwrap_or_default(),
            MAX_PURPOSE_CHARACTERS,
        );
        let mut listed = technologies_listed(&name);
        listed.retain(|mention| !is_verb_in(&purpose, &name[mention.range.clone()]));
        let in_purpose = technologies_in(&purpose);
        let in_name = distinct(listed.clone());
        let is_named_for_technology = !in_name.is_empty();
        let technologies = if is_named_for_technology {
            in_name
        } else {
            distinct(in_purpose.clone())
        };
        let leading = sentences(&purpose)
            .enumerate()
            .filter(|(index, sentence)| *index == 0 || sentence.starts_with("Use"));
        let outside_brackets =
            leading.flat_map(|(_, sentence)| sentence.split(['(', ')']).step_by(2));
        let leading = distinct(outside_brackets.flat_map(technologies_in).collect());
        let named_fields = fields_in(
            &name,
            if is_named_for_technology {
                &technologies
            } else {
                &[]
            },
        );
        let is_named_for_field = !named_fields.is_empty();
        let is_specialist = is_named_for_technology || is_named_for_field;
        let summary = first_sentence(&purpose);
        let fields = if is_specialist {
            named_fields
        } else {
            fields_in(summary, &technologies)
        };
        let mut runtimes: Vec<_> = technologies
            .iter()
            .filter_map(|known| known.runtime.map(|runtime| runtime as u8))
            .collect();
        runtimes.sort_unstable();
        runtimes.dedup();
        let is_broad = runtimes.len().max(
            fields
                .iter()
                .filter(|field| !field.categories.is_empty())
                .count(),
        ) >= MIN_BREADTH_OF_A_GENERALIST;
        let opens_with_specialty =
            !technologies_in(summary).is_empty() || !fields_in(summary, &[]).is_empty();
        let is_cross_cutting = words(&name).any(|word| matches_any(CROSS_CUTTING, word));
        let is_general =
            !is_specialist && (is_broad || (is_cross_cutting && !opens_with_specialty));
        let version = |&technology: &&'static Technology| {
            let in_name = versions::named_in(&name, &listed, technology);
            let is_in_name = in_name.is_some();
            let majors =
                in_name.or_else(|| versions::named_in(&purpose, &in_purpose, technology))?;
            Some(WantedVersion {
                technology,
                majors,
                is_in_name,
            })
        };
        let (mut products, mut qualifiers) = other_names(tool, &name, &purpose, &in_purpose, usage);
        if products.is_empty() && !is_general {
            let opening = unknown_words(summary, &in_purpose)
                .map(|(word, _)| (word, usage.as_product(word, tool)));
            match opening
                .filter(|(_, mentions)| *mentions > 0)
                .collect::<Vec<_>>()[..]
            {
                [(word, MIN_MENTIONS_OF_ITS_PRODUCT..)] if !is_specialist && !is_cross_cutting => {
                    products.push(word.to_owned())
                }
                [(word, _)] if !is_named_for_technology => qualifiers.push(word.to_owned()),
                _ => {}
            }
        }
        Self {
            versions: technologies.iter().filter_map(version).collect(),
            is_named_for_field,
            is_one_off: words(&name).any(|word| matches_any(ONE_OFF, word)),
            is_general: is_general && products.is_empty(),
            products,
            qualifiers,
            leading,
            technologies,
            fields,
            is_named_for_technology,
        }
    }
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
        match word
            .char_indices()
            .rfind(starts_part)
            .filter(|_| !is_technology(word))
        {
            Some((at, _)) => format!("{} {}", &word[..at], &word[at..]),
            None => word.to_owned(),
        }
    });
    plain_words(&spaced.collect::<Vec<_>>().join(" "))
}

/// The words of `text` that are no part of a known technology's name, and whether each follows a platform's.
fn unknown_words<'a>(text: &'a str, known: &'a [Mention]) -> impl Iterator<Item = (&'a str, bool)> {
    words(text).filter_map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let word = word
            .strip_suffix("'s")
            .or(word.strip_suffix("’s"))
            .unwrap_or(word);
        let follows =
            |mention: &Mention| mention.technology.is_platform() && mention.range.end + 1 == start;
        known
            .iter()
            .all(|mention| !mention.range.contains(&start))
            .then(|| (word, known.iter().any(follows)))
    })
}

/// The products and the qualifiers in a tool's `name`, as its `purpose` spells them.
fn other_names(
    tool: &Tool,
    name: &str,
    purpose: &str,
    known: &[Mention],
    usage: &Usage,
) -> (Vec<String>, Vec<String>) {
    // `image-magick` is ImageMagick.
    let parts: Vec<&str> = words(name).collect();
    let is_in_name =
        |word: &str| parts.contains(&word) || parts.windows(2).any(|pair| pair.concat() == word);
    let (mut products, mut qualifiers): (Vec<String>, Vec<String>) = Default::default();
    for (word, follows_platform) in unknown_words(purpose, known) {
        let key = word.to_lowercase();
        let is_seen = products
            .iter()
            .chain(&qualifiers)
            .any(|seen| seen.eq_ignore_ascii_case(word));
        if is_seen || !is_in_name(&key) || !fields_in(&key, &[]).is_empty() {
            continue;
        }
        if usage.as_product(word, tool) > 0 {
            products.push(word.to_owned());
        } else if is_abbreviation(word)
            || (follows_platform && word.starts_with(char::is_uppercase))
        {
            qualifiers.push(word.to_owned());
        }
    }
    (products, qualifiers)
}

/// Whether `purpose` has a name's `word` only as a verb, as in "helps react to incidents".
fn is_verb_in(purpose: &str, word: &str) -> bool {
    let is_verb = |range: std::ops::Range<usize>| {
        purpose[range.clone()] == *word
            && !words_after(purpose, range.end).is_empty()
            && words_before(purpose, range.start)
                .first()
                .is_some_and(|lead| matches_any("to help helps you", lead))
    };
    let mut places = phrases_in(purpose, word).peekable();
    matches_any("go react express", word) && places.peek().is_some() && places.all(is_verb)
}

/// The technologies that are not ruled out, each once.
fn distinct(mentions: Vec<Mention>) -> Vec<&'static Technology> {
    let mut found = Vec::new();
    for mention in mentions
        .into_iter()
        .filter(|mention| mention.stance != Stance::Denied)
    {
        if !found.contains(&mention.technology) {
            found.push(mention.technology);
        }
    }
    found
}

fn fields_in(text: &str, technologies: &[&Technology]) -> Vec<&'static Field> {
    let is_about = |field: &&Field| {
        technologies
            .iter()
            .any(|known| field.categories.contains(&known.category))
            || phrases_in(text, field.phrases).any(|range| stance(text, &range) != Stance::Denied)
    };
    FIELDS.iter().filter(is_about).collect()
}
