//! Brings the README's and the prompt file's text into line with SKILL.md.

use super::{files, keys};
use crate::{
    catalog::{Catalog, Page, Skill, neutral_terms::paired},
    change::{KeyLevel, Keys, NewValue},
    config::Settings,
    rules::{Fix, RuleId},
    source::Span,
    sync::{
        Side, purpose_of, restated,
        write::{self, markup},
    },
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

/// Gives `side` the description's first sentence as its purpose. Its markup and its further sentences stay.
pub fn purpose(skill: &Skill, side: Side, settings: &Settings) -> Option<Fix> {
    let page = side.page(skill)?;
    let sentence = on_one_line(first_sentence(&skill.description()?.value));
    let neutral = paired(&sentence, skill, settings);
    let stated = skill.readme().and_then(|readme| readme.purpose());
    let edit = match (
        purpose_of(skill, side).filter(|old| !old.text.is_empty()),
        stated,
    ) {
        (Some(old), _) => {
            let new = Some(restated(&old.text, &sentence)).filter(|new| *new != old.text)?;
            write::purpose::replace(skill, side, &old.text, &new, settings)?
        }
        _ if side == Side::Prompt => {
            Keys::at(page, KeyLevel::Top)?.set("description", NewValue::Text(&neutral))?
        }
        (None, Some(blank)) => markup::add_block(page, blank.span, &escape_around_code(&neutral)),
        (None, None) => markup::add_sections(
            page,
            opening(page),
            &[("Purpose", escape_around_code(&neutral))],
        ),
    };
    let title = format!("restate the purpose as \"{}\"", clip(&neutral, 80));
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
