//! The shortcut, category and tier that a README or prompt file gives, where they are not SKILL.md's.

use crate::{
    catalog::{Catalog, Page, Skill, slash_commands, stated},
    config::Settings,
    source::{Span, Spanned},
    syntax::markdown::{Block, BlockKind},
    text::plain_words,
};

/// What `page` gives for `key`, which is "category" or "tier", other than SKILL.md's valid value.
pub fn other_values(skill: &Skill, page: &Page, key: &str, settings: &Settings) -> Vec<Spanned> {
    let (Some(metadata), mut found) = (&skill.metadata, stated(page, key)) else {
        return Vec::new();
    };
    if found.is_empty() {
        return found;
    }
    let (field, allowed) = if key == "tier" {
        (&metadata.tier, settings.tier_names())
    } else {
        (&metadata.category, settings.categories.clone())
    };
    let Some(truth) = field.get().filter(|truth| allowed.contains(&truth.value)) else {
        return Vec::new();
    };
    // A README repeats the description, whatever that says.
    let description = plain_words(metadata.description.text().unwrap_or_default());
    let is_quoted = |value: &str| description.contains(&format!("{key} {}", value.to_lowercase()));
    // "Category: security" may be about the skill's subject; only a value that could be the skill's own counts.
    let is_another = |value: &str| {
        !value.eq_ignore_ascii_case(&truth.value)
            && (value.parse::<u32>().is_ok()
                || allowed
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(value)))
    };
    found.retain(|found| is_another(&found.value) && !is_quoted(&found.value));
    found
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

pub fn is_stated_in(page: &Page, shortcut: &str) -> bool {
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
