use crate::{
    catalog::{Catalog, Skill},
    rules::Finding,
    syntax::markdown::Section,
    text::has_phrase,
};

rule! {
    /// The README has no usage and no examples.
    ///
    /// People judge a skill by seeing one request and its result. Any section that has text
    /// under a heading such as "Usage", "Examples", "How to use" or "Quick start" will do.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Usage
    /// ```
    /// Good:
    /// ```markdown
    /// ## Usage
    /// Type `/diff-summary` on the branch that you want described.
    /// ```
    name: "missing-examples", severity: Advice, each_skill: check, task: TaskKind::Examples
}

#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    "usage", "example", "examples", "how to use", "how to run", "how to invoke", "using", "invocation", "quick start",
    "quickstart", "getting started", "try it", "sample", "samples", "walkthrough", "demo",
];

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(readme) = skill.readme() else {
        return Vec::new();
    };
    let markdown = readme.markdown();
    let mut sections =
        markdown.sections(|key| HEADINGS.iter().any(|heading| has_phrase(key, heading)));
    // The title of a skill called `usage-report` takes in the whole page.
    let is_title = |section: &Section<'_>| {
        section.heading.heading_level() == Some(1)
            && section.heading.span == markdown.blocks[0].span
    };
    sections.retain(|section| !is_title(section));
    if sections
        .iter()
        .flat_map(|section| section.blocks)
        .any(|block| block.heading_level().is_none())
    {
        return Vec::new();
    }
    let request = format!(
        "a real request, such as `{}` with its input, and the result",
        skill.shortcut()
    );
    let finding = match sections.first() {
        Some(empty) => Finding::new(
            readme.at(markdown.content_span(empty.heading)),
            "the README has a heading for usage or examples, but nothing under it",
            format!("add {request}"),
        ),
        None => Finding::new(
            readme.top(),
            "the README has no usage or examples",
            format!("add `## Usage` with {request}"),
        ),
    };
    vec![finding.fact_if(!super::samples::keeps_convention(skill, catalog))]
}
