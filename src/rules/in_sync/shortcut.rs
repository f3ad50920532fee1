//! Whether the README and the prompt file give the shortcut that SKILL.md does.

use super::{shown::SYNC_HELP, side::companions};
use crate::{
    catalog::{Catalog, Page, Skill, slash_commands, stated},
    rules::{Finding, repair, trigger_phrases::has_short_phrase},
    source::{Span, Spanned},
    syntax::markdown::{Block, BlockKind},
};

pub fn check(skill: &Skill, definition: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(shortcut) = skill.declared_shortcut() else {
        return Vec::new();
    };
    let wanted = &shortcut.value;
    let mut findings = Vec::new();
    for (page, title) in companions(skill) {
        let is_readme = page.path() == skill.readme.path();
        let triggers = is_readme.then(|| page.triggers()).flatten();

        let given = others_given(skill, page, catalog);

        // Without a trigger section, or a usable phrase in it, V-02 or V-04 already asks for the shortcut.
        let usable = triggers.filter(|triggers| has_short_phrase(triggers, skill, catalog));
        if let Some(triggers) = usable.filter(|_| given.is_empty() && !is_stated_in(page, wanted)) {
            let message = format!("the README does not state the shortcut `{wanted}`");
            let finding = Finding::new(
                page.at(triggers.heading),
                message,
                format!("add `{wanted}` to the trigger phrases"),
            )
            .about("shortcut");
            findings.push(finding.fix(repair::prose::shortcut(skill, catalog)));
        }
        findings.extend(given.into_iter().map(|found| {
            let message = format!(
                "{title} gives the shortcut `{}`, but SKILL.md says `{wanted}`",
                found.value
            );
            let spelling = if page.file.slice(found.span).contains('/') {
                wanted
            } else {
                &wanted[1..]
            };
            Finding::new(
                page.at(found.span),
                message,
                format!("write `{spelling}`, or {SYNC_HELP}"),
            )
            .about("shortcut")
            .fix(repair::values::other_shortcut(page, &found, spelling))
        }));
    }
    findings
        .into_iter()
        .map(|finding| finding.related(definition.at(shortcut.span), "the skill's shortcut"))
        .collect()
}

/// The commands that `page` gives as the skill's, other than the one that SKILL.md does.
pub fn others_given(skill: &Skill, page: &Page, catalog: &Catalog) -> Vec<Spanned> {
    let Some(Spanned { value: wanted, .. }) = skill.declared_shortcut() else {
        return Vec::new();
    };
    let is_readme = page.path() == skill.readme.path();
    let triggers = is_readme.then(|| page.triggers()).flatten();
    let is_stated = is_stated_in(page, wanted);
    let mut given = stated(page, "shortcut");
    given.extend(
        triggers
            .iter()
            .flat_map(|triggers| triggers.phrases.iter().cloned()),
    );
    given.retain(|found| slash_commands(&found.value).next() == Some(0..found.value.len()));
    // Beside the right one, the command that hosts make from the name, or a neighbour's, misleads nobody.
    given.retain(|found| {
        !is_stated
            || (found.value[1..] != skill.name
                && catalog.with_shortcut(&found.value).next().is_none())
    });
    if !is_readme && !is_stated {
        given.extend(
            invocations(page)
                .into_iter()
                .filter(|found| catalog.with_shortcut(&found.value).next().is_none()),
        );
    }
    if !is_readme {
        given.extend(
            page.string("name").map(|(name, span)| {
                Spanned::new(format!("/{}", name.trim_start_matches('/')), span)
            }),
        );
    }
    given.retain(|found| found.value != *wanted);
    given.sort_by_key(|found| found.span);
    given.dedup_by_key(|found| found.span);
    given
}

fn is_stated_in(page: &Page, shortcut: &str) -> bool {
    let markdown = page.markdown();
    let may_have_it =
        |block: &&Block| block.kind != BlockKind::Html && page.file.slice(block.span).contains('/');
    let mut texts = markdown
        .blocks
        .iter()
        .filter(may_have_it)
        .map(|block| markdown.text(block));
    texts.any(|text| slash_commands(&text).any(|range| text[range] == *shortcut))
}

/// The commands that a prompt file presents as its own: in a heading, or after words such as "invoke with".
fn invocations(prompt: &Page) -> Vec<Spanned> {
    const CUES: [&str; 6] = [
        "invoke",
        "shortcut",
        "trigger",
        "run with",
        "run this",
        "call this",
    ];
    let markdown = prompt.markdown();
    let mut found = Vec::new();
    for block in markdown.blocks.iter().filter(|block| block.is_prose()) {
        let source = prompt.file.slice(block.span);
        for command in slash_commands(source) {
            let near = &source
                [source.floor_char_boundary(command.start.saturating_sub(40))..command.start];
            let lead = near.rsplit(". ").next().unwrap_or_default().to_lowercase();
            let is_title = block.heading_level().is_some() && !lead.contains(char::is_alphanumeric);
            if is_title || (CUES.iter().any(|cue| lead.contains(cue)) && !lead.contains("then")) {
                found.push(Spanned::new(
                    source[command.clone()].to_owned(),
                    Span::from(command).shifted(block.span.start),
                ));
            }
        }
    }
    found
}
