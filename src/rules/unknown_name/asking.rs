//! The tool by which Claude Code's model asks the user, and which the host takes away from every subagent.

use std::path::Path;

use crate::{
    catalog::{
        Catalog, FileKind, Page, README_FILE, Skill,
        references::{Mention, line_around},
    },
    hosts::Host,
    rules::Finding,
    source::{Span, paths},
    syntax::json,
    text::{Context, lexicon::CALLS, lists, words},
};

const TOOL: &str = "AskUserQuestion";

/// Words by which a line leaves the asking to whoever started the subagent.
const OTHER_ASKERS: &str =
    "caller calling parent orchestrator coordinator session main lead command subagent subagents";

pub fn check(
    page: &Page,
    kind: FileKind,
    skill: Option<&Skill>,
    catalog: &Catalog,
) -> Option<Finding> {
    let keys = page.frontmatter.as_ref().ok()?;
    let (runner, help) = match kind {
        FileKind::Agent => (
            "an agent",
            "have the agent return its questions, for its caller to ask",
        ),
        FileKind::Skill if keys.get("context")?.value.as_str() == Some("fork") => (
            "a skill with `context: fork`",
            "remove `context: fork`, or have the skill return its questions",
        ),
        _ => return None,
    };
    let mentions: Vec<Span> = page.spans_of(TOOL).collect();
    let order = mentions.iter().find(|&&span| is_ordered(page, span))?;
    let is_for_claude = match skill.filter(|_| kind == FileKind::Skill) {
        Some(skill) => catalog.hosts_of(skill).contains(&Host::Claude),
        None => {
            let forms = catalog.page_forms(page.path(), kind);
            forms.iter().any(|form| form.host == Host::Claude) && !may_lead_a_session(page, catalog)
        }
    };
    // A page that says that the tool may be missing provides for that, perhaps in a language that we cannot read.
    let is_doubted = |&span: &Span| {
        let (before, after) = line_around(&page.file.text, span);
        Context::between(before, after).is_doubted()
            || words(after).any(|word| lists("cannot unavailable available", word))
            || after.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
    };
    let message =
        format!("the model is told to use `{TOOL}`, which Claude Code does not give to {runner}");
    let knows_its_limit = ["can't ask", "cannot ask"]
        .iter()
        .any(|words| page.body().contains(words));
    (is_for_claude && !knows_its_limit && !mentions.iter().any(is_doubted))
        .then(|| Finding::new(page.at(*order), message, help).about(TOOL))
}

fn is_ordered(page: &Page, tool: Span) -> bool {
    let mention = Mention::new(page, tool);
    let before = mention.context().words_before();
    let verb = before
        .iter()
        .find(|word| *word != "the")
        .map_or("", String::as_str);
    // An order starts with its verb, unlike "the conductor shows them via".
    let has_subject = before.last().is_some_and(|first| first == "the");
    let (start, rest) = line_around(&page.file.text, tool);
    let is_left_to_another = words(start)
        .chain(words(rest))
        .any(|word| lists(OTHER_ASKERS, &word.to_lowercase()));
    (lists(CALLS, verb) || (lists("using via with", verb) && !has_subject))
        && mention.fence_language().is_none()
        && !is_left_to_another
        && super::is_meant(page, tool)
}

/// Whether the project starts an agent in place of the main model, which then has the tool: by its settings, or by a
/// flag that the agent or one of the project's pages shows.
fn may_lead_a_session(agent: &Page, catalog: &Catalog) -> bool {
    let shows_flag = |text: &str| text.contains("--agent ") || text.contains("--agent=");
    let shows_it = |folder: &Path| {
        let texts = |names: [&'static str; 2]| {
            names
                .into_iter()
                .filter_map(|name| catalog.text_of(&folder.join(name)))
        };
        let mut settings = texts(["settings.json", "settings.local.json"])
            .filter_map(|file| json::parse(&file.text).ok());
        settings.any(|root| root.get("agent").is_some())
            || texts([README_FILE, "CLAUDE.md"]).any(|file| shows_flag(&file.text))
    };
    let above = paths::parent(agent.path()).ancestors();
    shows_flag(&agent.file.text)
        || above
            .take_while(|folder| folder.starts_with(catalog.root()))
            .any(shows_it)
}
