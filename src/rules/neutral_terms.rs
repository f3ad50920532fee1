use std::{cell::OnceCell, ops::Range};

use super::{Finding, Fix};
use crate::{
    catalog::{
        Catalog, Page, Skill,
        neutral_terms::{
            Use, Vocabulary, gloss, is_github_only, keep_unpaired, keep_unpaired_in,
            may_mention_azure, mentions_azure,
        },
    },
    change::Edit,
    source::{Place, Span},
    syntax::markdown::Markdown,
};

rule! {
    /// A GitHub-only term has no Azure DevOps or neutral equivalent beside it.
    ///
    /// A skill should read as well to a team on Azure DevOps. The rule reads the prose, descriptions and trigger
    /// phrases of the three files. A term passes when its section, or its value, also has the equivalent or mentions
    /// Azure DevOps. A skill whose `limitations` say that it is GitHub-only is exempt.
    ///
    /// | Term | Equivalent |
    /// |---|---|
    /// | GitHub, as where code lives | the remote |
    /// | GitHub repository | repository |
    /// | GitHub issue | work item |
    /// | GitHub Actions | pipeline |
    /// | GitHub pull request | merge request |
    /// | GitHub Releases | release |
    /// | GitHub-hosted runner | build agent |
    /// | GitHub Packages, CLI, Projects, Pages | package feed, command-line client, board, static site |
    /// | branch protection, CODEOWNERS, Dependabot, Gist | branch policy, required reviewers, dependency updates, snippet |
    ///
    /// The last row is only a warning. "GitHub Copilot", `.github/`, URLs, code, and a bare "pull request", "issue" or
    /// "workflow" are never reported. The `[terms]` table in `skillkit.toml` adds more.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Read the GitHub issue that the change closes.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read the work item or GitHub issue that the change closes.
    /// ```
    code: Some("V-07"), name: "neutral-terms", severity: Error, each_skill: check,
    fix_stage: FixStage::Terms, task: TaskKind::NeutralTerms
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let vocabulary = Vocabulary::new(&catalog.config.settings.terms);
    let mut findings = Vec::new();
    for page in skill.pages() {
        let signs = vocabulary.signs_in(&page.file.text);
        let may_have_term = |span: Span| {
            let first_within = |signs: &[usize]| {
                signs
                    .get(signs.partition_point(|&at| at < span.start))
                    .copied()
            };
            signs
                .as_deref()
                .is_none_or(|signs| first_within(signs).is_some_and(|at| at < span.end))
        };
        if may_have_term(Span::new(0, page.body_start)) {
            findings.extend(in_description(page, &vocabulary));
        }
        if may_have_term(Span::new(page.body_start, usize::MAX)) {
            findings.extend(in_body(page, &vocabulary, may_have_term));
        }
    }
    if findings.is_empty() || is_github_only(skill) {
        Vec::new()
    } else {
        findings
    }
}

fn in_description(page: &Page, vocabulary: &Vocabulary<'_>) -> Vec<Finding> {
    let Some((text, span)) = page.string("description") else {
        return Vec::new();
    };
    let prose: String = text
        .split('`')
        .step_by(2)
        .collect::<Vec<_>>()
        .join("\u{FFFC}");
    let mut uses = vocabulary.uses(&prose);
    keep_unpaired_in(&mut uses, vocabulary, &prose, text);
    let locate = |found: &Use<'_>| {
        page.file
            .slice(span)
            .find(&found.text)
            .map_or(span, |at| Span::sized(span.start + at, found.text.len()))
    };
    uses.iter()
        .map(|found| finding(page.at(locate(found)), found, "description"))
        .collect()
}

fn in_body(
    page: &Page,
    vocabulary: &Vocabulary<'_>,
    may_have_term: impl Fn(Span) -> bool,
) -> Vec<Finding> {
    let markdown = page.markdown();
    let answers: Vec<OnceCell<bool>> = vec![OnceCell::new(); markdown.blocks.len()];
    let names_azure = |index: usize| {
        let block = &markdown.blocks[index];
        *answers[index].get_or_init(|| {
            may_mention_azure(page.file.slice(block.span)) && mentions_azure(&markdown.text(block))
        })
    };
    let mut findings = Vec::new();
    let mut start = 0;
    for blocks in markdown
        .blocks
        .chunk_by(|_, next| next.heading_level().is_none())
    {
        let prose = || blocks.iter().filter(|block| block.is_prose());
        let mut uses: Vec<(Use<'_>, Span)> = Vec::new();
        for block in prose().filter(|block| may_have_term(block.span)) {
            let prose = markdown.prose(block);
            for found in vocabulary.uses(&prose.text) {
                let span = prose.span_of(found.range.clone(), &page.file.text);
                uses.push((found, span));
            }
        }
        if !uses.is_empty() {
            let covers_azure =
                scope(markdown, start..start + blocks.len(), vocabulary).any(names_azure);
            uses.retain(|(found, _)| !(covers_azure && found.is_built_in()));
        }
        if !uses.is_empty() {
            let text: Vec<String> = prose().map(|block| markdown.prose(block).text).collect();
            keep_unpaired(
                &mut uses,
                |(found, _)| found,
                &vocabulary.without_terms(&text.join("\n")),
            );
            findings.extend(
                uses.iter()
                    .map(|(found, span)| finding(page.at(*span), found, "section")),
            );
        }
        start += blocks.len();
    }
    findings
}

/// The blocks in which Azure DevOps may be given its due for the section `own`. That is the section
/// itself; but one headed "GitHub" is paired with its neighbours, such as one headed "Azure DevOps".
fn scope(markdown: &Markdown, own: Range<usize>, vocabulary: &Vocabulary<'_>) -> Range<usize> {
    const MAX_NEIGHBOURHOOD: usize = 500;
    let from = own.start.saturating_sub(MAX_NEIGHBOURHOOD);
    let mut level = u8::MAX;
    let mut enclosing = (from..=own.start).rev().filter(|&index| {
        let outer = markdown.blocks[index]
            .heading_level()
            .filter(|&outer| outer < level);
        level = outer.unwrap_or(level);
        outer.is_some()
    });
    if !enclosing
        .by_ref()
        .any(|index| vocabulary.is_platform_heading(&markdown.text(&markdown.blocks[index])))
    {
        return own;
    }
    let parent = enclosing.next();
    let parent_level = parent
        .and_then(|index| markdown.blocks[index].heading_level())
        .unwrap_or(0);
    let after = markdown.blocks[own.end..].iter().take(MAX_NEIGHBOURHOOD);
    let length = after
        .take_while(|block| {
            block
                .heading_level()
                .is_none_or(|level| level > parent_level)
        })
        .count();
    parent.unwrap_or(from)..own.end + length
}

fn finding(place: Place, found: &Use<'_>, within: &str) -> Finding {
    let kind = if found.is_built_in() {
        "GitHub-only"
    } else {
        "platform-specific"
    };
    let message = if found.text.eq_ignore_ascii_case("github") {
        format!("this {within} assumes that the code is on GitHub")
    } else {
        format!(
            "\"{}\" is {kind}, and this {within} gives no equivalent",
            found.text
        )
    };
    let fix = pair_fix(&place, found);
    let finding = Finding::new(
        place,
        message,
        format!(
            "write \"{}\", or name the Azure DevOps equivalent beside it",
            found.neutral
        ),
    )
    .about_its_text()
    .fix(fix);
    if found.is_minor() {
        finding.minor()
    } else {
        finding
    }
}

/// The fix for `found`, which is at `place`. It must need no escaping, whether that is Markdown or YAML.
fn pair_fix(place: &Place, found: &Use<'_>) -> Option<Fix> {
    let is_plain = found
        .neutral
        .chars()
        .all(|c| c.is_alphanumeric() || " -/.".contains(c));
    let last_word = found.text.split_whitespace().next_back()?;
    (is_plain && place.file.slice(place.span).ends_with(last_word)).then(|| {
        let (at, words) = gloss(&place.file.text, place.span.end, found);
        let title = format!(
            "write \"{}{}{words}\"",
            found.text,
            &place.file.text[place.span.end..at]
        );
        Fix::edit(title, &place.file, Edit::replace(Span::empty(at), words))
            .guess_if(true)
            .for_catalog()
    })
}
