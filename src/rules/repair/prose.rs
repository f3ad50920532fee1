//! Brings the README's and the prompt file's text into line with SKILL.md.

use super::{files, keys};
use crate::{
    catalog::{Catalog, Page, Skill, neutral_terms::paired},
    change::{Edit, Keys, Level, NewValue},
    config::Settings,
    rules::{Fix, RuleId},
    source::Span,
    sync::write::markup,
    syntax::markdown::{BlockKind, escape_around_code},
    text::{
        first_sentence,
        phrasing::{clip, on_one_line},
    },
};

/// Adds the shortcut to the README's trigger phrases, and that section too if need be. A blank README is written whole.
pub fn shortcut(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let Some((readme, _)) = skill.readme().zip(skill.metadata.as_ref()) else {
        return files::readme(skill, catalog);
    };
    let shortcut = keys::shortcut(skill, catalog)?;
    let edit = match readme.triggers() {
        Some(triggers) => markup::add_shortcut(&readme, triggers.section, &shortcut)?,
        None => {
            let section = (
                "Trigger phrases",
                markup::list(&readme, &[format!("`{shortcut}`")]),
            );
            markup::add_sections(&readme, opening(&readme), &[section])
        }
    };
    let title = format!("add `{shortcut}` to the trigger phrases");
    Some(
        Fix::edit(title, &readme.file, edit)
            .revealing(&[RuleId::TriggerPhrases])
            .for_catalog(),
    )
}

/// Puts the description's first sentence in place of the purpose that `page` has at `span`.
pub fn purpose(skill: &Skill, page: &Page, span: Option<Span>, settings: &Settings) -> Option<Fix> {
    let sentence = on_one_line(first_sentence(&skill.description()?.value));
    let sentence = paired(&sentence, skill, settings);
    let edit = match span {
        _ if page.path() != skill.readme.path() => {
            Keys::at(page, Level::Top)?.set("description", NewValue::Text(&sentence))?
        }
        Some(span) if span.is_empty() => {
            markup::add_block(page, span, &escape_around_code(&sentence))
        }
        Some(span) => Edit::replace(span.trimmed(&page.file.text), escape_around_code(&sentence)),
        None => markup::add_sections(
            page,
            opening(page),
            &[("Purpose", escape_around_code(&sentence))],
        ),
    };
    let title = format!("restate the purpose as \"{}\"", clip(&sentence, 80));
    Some(
        Fix::edit(title, &page.file, edit)
            .guess_if(true)
            .for_catalog(),
    )
}

/// Ends a prompt file with `line`, which sends the model to SKILL.md. That changes what the prompt does.
pub fn refer_to_skill(prompt: &Page, line: &str) -> Fix {
    Fix::edit(
        "link to SKILL.md at the end",
        &prompt.file,
        markup::add_paragraph(prompt, line),
    )
    .guess_if(true)
}

/// The top of a README, as far as it says what the skill is for.
fn opening(readme: &Page) -> Option<Span> {
    let markdown = readme.markdown();
    let is_opening =
        |key: &str| matches!(key, "purpose" | "overview" | "what it does" | "description");
    markdown
        .sections(is_opening)
        .first()
        .map(|section| section.span())
        .or_else(|| {
            let is_section = |kind| matches!(kind, BlockKind::Heading(2..));
            let first = markdown
                .blocks
                .iter()
                .skip(1)
                .find(|block| is_section(block.kind))?;
            Some(Span::new(0, first.span.start))
        })
}
