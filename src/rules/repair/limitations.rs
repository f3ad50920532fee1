//! The fixes that `sync`'s edits to a list of limitations make.

use crate::{
    catalog::{Page, Skill, platforms},
    change::Edit,
    config::Settings,
    rules::{Fix, RuleId},
    source::Spanned,
    sync::{
        Side, restated, with_code,
        write::{
            gathered,
            limitations::{self, Addition},
        },
    },
    text::phrasing::{clip, on_one_line},
};

/// Adds `## Limitations` to SKILL.md.
pub fn definition_section(skill: &Skill, page: &Page, settings: &Settings) -> Option<Fix> {
    section_fix(
        page,
        limitations::definition_section(skill, page, settings)?,
    )
}

/// Adds the README's sections on limitations.
pub fn readme_sections(skill: &Skill, settings: &Settings) -> Option<Fix> {
    section_fix(
        skill.readme()?.0,
        limitations::readme_sections(skill, settings)?,
    )
}

/// Names `platform` in the README or in `limitations`, whichever is silent, with the other's words.
pub fn document_platform(skill: &Skill, platform: &str, settings: &Settings) -> Option<Fix> {
    let page = skill.readme()?.0;
    let found = page.limitations();
    let names_it = |entry: &String| platforms::is_named_in(entry, platform);
    if let Some(entry) = gathered::current(skill, settings)?
        .into_iter()
        .find(names_it)
    {
        // Joining a list takes nothing away, whereas "None." would have to go.
        let joins_list = found.platform.is_some_and(|section| {
            found
                .entries
                .iter()
                .any(|own| section.whole.contains(own.span.start))
        });
        let fix = add(skill, Side::Readme, &entry, settings)?;
        return Some(Fix {
            is_safe: fix.is_safe || joins_list,
            ..fix
        });
    }
    let mut listed = found.entries.iter().map(|entry| with_code(page, entry));
    let entry = listed.find(names_it).or_else(|| {
        gathered::shortfalls(page, found, settings)
            .into_iter()
            .find(names_it)
    })?;
    let edit = limitations::add(skill, Side::Frontmatter, &entry, settings)?.edit;
    let title = format!("add \"{}\" to `limitations`", clip(&entry, 80));
    Some(guess(title, skill.definition.page()?, edit).revealing(&[RuleId::PlatformLimitations]))
}

/// Adds a declared limitation to a page that lacks it.
pub fn add(skill: &Skill, side: Side, entry: &str, settings: &Settings) -> Option<Fix> {
    let (page, addition) = (
        side.page(skill)?,
        limitations::add(skill, side, entry, settings)?,
    );
    if addition.section.is_some() {
        return section_fix(page, addition);
    }
    let title = format!("add the limitation \"{}\"", clip(entry, 80));
    Some(guess(title, page, addition.edit))
}

/// Removes a limitation that the frontmatter does not have.
pub fn remove(skill: &Skill, side: Side, entry: &Spanned) -> Option<Fix> {
    let page = side.page(skill)?;
    let edit = limitations::remove(skill, side, &with_code(page, entry))?;
    Some(guess(
        "remove what `limitations` does not list".to_owned(),
        page,
        edit,
    ))
}

/// Gives `copy` the frontmatter's words. Its markup and its further sentences stay.
pub fn restate(
    skill: &Skill,
    side: Side,
    copy: &Spanned,
    truth: &str,
    settings: &Settings,
) -> Option<Fix> {
    let page = side.page(skill)?;
    let old = with_code(page, copy);
    let new = Some(restated(&old, &on_one_line(truth))).filter(|new| *new != old)?;
    let edit = limitations::replace(skill, side, &old, &new, settings)?;
    let title = format!("restate a limitation as \"{}\"", clip(truth, 80));
    Some(guess(title, page, edit))
}

fn section_fix(page: &Page, Addition { edit, section }: Addition) -> Option<Fix> {
    Some(Fix::edit(format!("add `## {}`", section?), &page.file, edit).for_catalog())
}

fn guess(title: String, page: &Page, edit: Edit) -> Fix {
    Fix::edit(title, &page.file, edit)
        .guess_if(true)
        .for_catalog()
}
