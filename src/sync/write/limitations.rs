//! Edits to a list of limitations, and the sections that hold one.

use super::{
    DeclaredList,
    gathered::{current, supports_every_platform},
    markup, reword, with_neutral_terms,
};
use crate::{
    catalog::{Limitations, Page, Skill, neutral_terms::paired, platforms, says_there_are_none},
    change::Edit,
    config::Settings,
    source::Spanned,
    sync::{
        Side,
        compare::verbatim::is_verbatim,
        shown::{ShownText, with_code},
        words::{Adjacent, merge},
    },
    syntax::markdown::BlockKind,
};

/// Each edit looks through the whole page, so longer lists are left to their authors.
pub const MAX_ENTRIES: usize = 100;

/// An edit that takes no limitation away.
pub struct Addition {
    pub edit: Edit,
    /// The title of the last section that it adds with all its entries, if it does more than add one entry.
    pub section: Option<&'static str>,
}

/// Adds `entry` to the list of `side`, with the section for it if need be.
pub fn add(skill: &Skill, side: Side, entry: &str, settings: &Settings) -> Option<Addition> {
    let alone = |edit| Addition {
        edit,
        section: None,
    };
    if side == Side::Frontmatter {
        return declared(skill)?.add(entry).map(alone);
    }
    let page = side.page(skill)?;
    let found = page.limitations();
    let is_about_platform = concerns_platforms(entry, settings);
    let would_add_second = found.general.is_none()
        && !is_about_platform
        && unknown_heading(skill, page, found).is_some();
    if would_add_second || found.unknown_heading_over(page, entry).is_some() {
        return None;
    }
    let lacks_section =
        found.first_section().is_none() || (is_about_platform && found.platform.is_none());
    if lacks_section && side == Side::Readme {
        return readme_sections(skill, settings)
            .or_else(|| general_section(skill, page, settings).filter(|_| !is_about_platform));
    }
    let text = paired(entry, skill, settings);
    let edit = match found
        .platform
        .filter(|_| is_about_platform)
        .or(found.general)
    {
        Some(section) => markup::add_entry(page, section.whole, &text)?,
        None => {
            let section = ("Limitations", markup::list(page, &[text]));
            markup::add_sections(page, Some(found.platform?.whole), &[section])
        }
    };
    Some(alone(edit))
}

/// Gives the entry `old` of `side` the words of `new`.
pub fn replace(
    skill: &Skill,
    side: Side,
    old: &str,
    new: &str,
    settings: &Settings,
) -> Option<Edit> {
    if side == Side::Frontmatter {
        return declared(skill)?.replace(old, new);
    }
    let page = side.page(skill)?;
    let new = with_neutral_terms(skill, side, old, new, settings);
    let (markdown, at) = (page.markdown(), entry_with(page, old)?.span.start);
    let block = markdown.block_at(at)?;
    let shown = ShownText::of_block(markdown, block).text;
    // An entry is read with the platform's name above it, or from several cells, so its block may show other text.
    let in_block = match merge(old, &new, &shown, Adjacent::Merge) {
        Some(text) => text,
        None if block.kind == BlockKind::Row => {
            let longest = markdown.cells(block).into_iter().max_by_key(String::len)?;
            Some(shown.replacen(&longest, &new, 1)).filter(|text| *text != shown)?
        }
        None => new,
    };
    reword::block(page, at, &in_block)
}

/// Removes the entry `old` of `side`, unless it has links, comments or notes of its own.
pub fn remove(skill: &Skill, side: Side, old: &str) -> Option<Edit> {
    if side == Side::Frontmatter {
        return declared(skill)?.remove(old);
    }
    let page = side.page(skill)?;
    let (found, span) = (page.limitations(), entry_with(page, old)?.span);
    let mut sections = found.platform.iter().chain(&found.general);
    let section = sections.find(|section| section.whole.contains(span.start))?;
    markup::remove_entry(page, section.whole, span)
}

/// Whether the page of `side` lists `entry` word for word.
pub fn is_listed(skill: &Skill, side: Side, entry: &str, settings: &Settings) -> bool {
    let page = side.page(skill).filter(|_| side != Side::Frontmatter);
    page.is_some_and(|page| {
        let mut entries = page.limitations().entries.iter();
        entries.any(|own| is_verbatim(entry, &own.value, skill, settings))
    })
}

/// Adds `## Limitations` to SKILL.md.
pub fn definition_section(skill: &Skill, page: &Page, settings: &Settings) -> Option<Addition> {
    Some(last_section(
        skill,
        page,
        &current(skill, settings)?,
        settings,
    ))
}

/// Adds `## Platform Limitations` to the README, and `## Limitations` if it lacks and needs that too.
pub fn readme_sections(skill: &Skill, settings: &Settings) -> Option<Addition> {
    let page = skill.readme()?.0;
    let found = page.limitations();
    let (on_platforms, general): (Vec<String>, Vec<String>) = current(skill, settings)?
        .into_iter()
        .partition(|entry| concerns_platforms(entry, settings));
    if on_platforms
        .iter()
        .take(MAX_ENTRIES)
        .any(|entry| found.unknown_heading_over(page, entry).is_some())
    {
        return None;
    }

    let mut sections = Vec::new();
    if found.first_section().is_none()
        && !general.is_empty()
        && unknown_heading(skill, page, found).is_none()
    {
        sections.push(("Limitations", list(skill, page, &general, settings)));
    }
    if found.platform.is_none() {
        let entries = platform_entries(page, on_platforms, settings);
        if entries.is_empty() && !supports_every_platform(skill, page, found, settings) {
            // "None." would be untrue, and only the author knows the reason.
            return None;
        }
        sections.push((
            "Platform Limitations",
            list(skill, page, &entries, settings),
        ));
    }
    Some(Addition {
        section: Some(sections.last()?.0),
        edit: markup::add_sections(page, found.general.map(|section| section.whole), &sections),
    })
}

/// The heading under which `page` lists the skill's limitations, where that is none that we know.
pub fn unknown_heading(skill: &Skill, page: &Page, found: &Limitations) -> Option<Spanned> {
    let declared = &skill.metadata.as_ref()?.limitations.get()?.value;
    let mut entries = declared
        .iter()
        .take(MAX_ENTRIES)
        .filter(|entry| !says_there_are_none(&entry.value));
    entries.find_map(|entry| found.unknown_heading_over(page, &entry.value))
}

/// What `readme` already says of platforms, then those of `declared` that are about other ones.
fn platform_entries(readme: &Page, mut declared: Vec<String>, settings: &Settings) -> Vec<String> {
    let own = readme
        .limitations()
        .entries
        .iter()
        .filter(|entry| concerns_platforms(&entry.value, settings));
    let mut entries: Vec<String> = own.map(|entry| with_code(readme, entry)).collect();
    for id in &settings.platforms {
        if entries
            .iter()
            .any(|entry| platforms::is_named_in(entry, id))
        {
            declared.retain(|entry| !platforms::is_named_in(entry, id));
        }
    }
    entries.append(&mut declared);
    entries
}

/// Adds `## Limitations` alone to a README, for a skill whose platforms only its author can speak for.
fn general_section(skill: &Skill, page: &Page, settings: &Settings) -> Option<Addition> {
    let mut entries = current(skill, settings)?;
    entries.retain(|entry| !concerns_platforms(entry, settings));
    Some(last_section(skill, page, &entries, settings))
}

fn last_section(skill: &Skill, page: &Page, entries: &[String], settings: &Settings) -> Addition {
    let section = ("Limitations", list(skill, page, entries, settings));
    Addition {
        section: Some(section.0),
        edit: markup::add_sections(page, None, &[section]),
    }
}

fn declared(skill: &Skill) -> Option<DeclaredList<'_>> {
    let (page, metadata) = skill.parsed()?;
    let items = metadata
        .limitations
        .get()
        .map_or(&[][..], |list| &list.value);
    Some(DeclaredList {
        page,
        key: "limitations",
        items,
    })
}

fn entry_with<'a>(page: &'a Page, text: &str) -> Option<&'a Spanned> {
    let found = page.limitations();
    found
        .entries
        .iter()
        .chain(&found.remarks)
        .find(|entry| with_code(page, entry) == text)
}

fn list(skill: &Skill, page: &Page, entries: &[String], settings: &Settings) -> String {
    let entries: Vec<String> = entries
        .iter()
        .map(|entry| paired(entry, skill, settings))
        .collect();
    markup::list(page, &entries)
}

fn concerns_platforms(entry: &str, settings: &Settings) -> bool {
    settings
        .platforms
        .iter()
        .any(|id| platforms::is_named_in(entry, id))
}
