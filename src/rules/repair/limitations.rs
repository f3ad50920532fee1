//! Carries limitations from one of a skill's files to another.

use super::keys;
use crate::{
    catalog::{
        Limitations, Page, Skill,
        neutral_terms::paired,
        platforms::{self, Stance},
        says_there_are_none,
    },
    change::{Edit, Keys, NewValue},
    config::Settings,
    rules::{Fix, RuleId},
    source::{Span, Spanned},
    sync::write::markup,
    text::{
        Terms,
        phrasing::{clip, on_one_line},
    },
};

/// Each fix looks through the whole page, so longer lists are left to their authors.
pub const MAX_ENTRIES: usize = 100;

/// Two entries this alike are one limitation in other words.
const ALIKE: f32 = 0.5;

/// The limitations that the skill's pages state, for a frontmatter that has none.
pub(super) fn gathered(skill: &Skill, settings: &Settings) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for page in [skill.readme.page(), skill.definition.page(), skill.prompt()]
        .into_iter()
        .flatten()
    {
        let found = page.limitations();
        let earlier = if found.entries.is_empty() {
            &[][..]
        } else {
            &entries[..entries.len().min(MAX_ENTRIES)]
        };
        let earlier: Vec<Terms> = earlier.iter().map(|entry| Terms::of(entry)).collect();
        let is_new = |entry: &&Spanned| {
            earlier.is_empty() || {
                let terms = Terms::of(&entry.value);
                !earlier
                    .iter()
                    .any(|known| known.covered_by(&terms).max(terms.covered_by(known)) >= ALIKE)
            }
        };
        entries.extend(
            found
                .entries
                .iter()
                .filter(is_new)
                .map(|entry| with_code(page, entry)),
        );
        if page.path() == skill.readme.path() {
            entries.extend(shortfalls(page, found, settings));
        }
    }
    entries
}

/// What `limitations` lists, or will once it is filled in. `None` when it cannot be read.
pub(super) fn current(skill: &Skill, settings: &Settings) -> Option<Vec<String>> {
    let field = &skill.metadata.as_ref()?.limitations;
    if field.is_unset() {
        return Some(gathered(skill, settings));
    }
    let entries = field.get()?.value.iter().map(|entry| entry.value.clone());
    Some(
        entries
            .filter(|entry| !says_there_are_none(entry))
            .collect(),
    )
}

/// The heading under which `page` lists the skill's limitations, where that is none that we know.
pub fn unknown_heading(skill: &Skill, page: &Page, found: &Limitations) -> Option<Spanned> {
    let declared = skill
        .metadata
        .as_ref()?
        .limitations
        .get()?
        .value
        .iter()
        .take(MAX_ENTRIES);
    let mut entries = declared.filter(|entry| !says_there_are_none(&entry.value));
    entries.find_map(|entry| found.unknown_heading_over(page, &entry.value))
}

/// Adds `## Limitations` to SKILL.md.
pub fn definition_section(skill: &Skill, page: &Page, settings: &Settings) -> Option<Fix> {
    let section = (
        "Limitations",
        list(skill, page, &current(skill, settings)?, settings),
    );
    Some(
        Fix::edit(
            "add `## Limitations`",
            &page.file,
            markup::add_sections(page, None, &[section]),
        )
        .for_catalog(),
    )
}

/// Adds `## Platform Limitations` to the README, and `## Limitations` if it lacks and needs that too.
pub fn readme_sections(skill: &Skill, settings: &Settings) -> Option<Fix> {
    let (page, found) = skill
        .readme()
        .map(|readme| (readme.0, readme.limitations()))?;
    let (declared, general): (Vec<String>, Vec<String>) = current(skill, settings)?
        .into_iter()
        .partition(|entry| concerns_platforms(entry, settings));
    let mut sections = Vec::new();
    if declared
        .iter()
        .take(MAX_ENTRIES)
        .any(|entry| found.unknown_heading_over(page, entry).is_some())
    {
        return None;
    }
    if found.first_section().is_none()
        && !general.is_empty()
        && unknown_heading(skill, page, found).is_none()
    {
        sections.push(("Limitations", list(skill, page, &general, settings)));
    }
    if found.platform.is_none() {
        let own = found
            .entries
            .iter()
            .filter(|entry| concerns_platforms(&entry.value, settings));
        let mut entries: Vec<String> = own.map(|entry| with_code(page, entry)).collect();
        let is_named = |id: &&String| {
            entries
                .iter()
                .any(|entry| platforms::is_named_in(entry, id))
        };
        let named: Vec<&String> = settings.platforms.iter().filter(is_named).collect();
        entries.extend(
            declared
                .into_iter()
                .filter(|entry| !named.iter().any(|id| platforms::is_named_in(entry, id))),
        );
        if entries.is_empty() && !supports_every_platform(skill, page, found, settings) {
            // "None." would be untrue, and only the author knows the reason.
            return None;
        }
        sections.push((
            "Platform Limitations",
            list(skill, page, &entries, settings),
        ));
    }
    let title = format!("add `## {}`", sections.last()?.0);
    let edit = markup::add_sections(page, found.general.map(|section| section.whole), &sections);
    Some(Fix::edit(title, &page.file, edit).for_catalog())
}

/// Adds `## Limitations` alone to a README, for a skill whose platforms only its author can speak for.
fn general_section(skill: &Skill, page: &Page, settings: &Settings) -> Option<Fix> {
    let mut entries = current(skill, settings)?;
    entries.retain(|entry| !concerns_platforms(entry, settings));
    let edit = markup::add_sections(
        page,
        None,
        &[("Limitations", list(skill, page, &entries, settings))],
    );
    Some(Fix::edit("add `## Limitations`", &page.file, edit).for_catalog())
}

/// Names `platform` in the README or in `limitations`, whichever is silent, with the other's words.
pub fn document_platform(skill: &Skill, platform: &str, settings: &Settings) -> Option<Fix> {
    let (page, found) = skill
        .readme()
        .map(|readme| (readme.0, readme.limitations()))?;
    let declared = current(skill, settings)?;
    if let Some(entry) = declared
        .iter()
        .find(|entry| platforms::is_named_in(entry, platform))
    {
        // Joining a list takes nothing away, whereas "None." would have to go.
        let joins_list = found.platform.is_some_and(|section| {
            found
                .entries
                .iter()
                .any(|own| section.whole.contains(own.span.start))
        });
        return add(skill, page, found, entry, settings).map(|fix| Fix {
            is_safe: fix.is_safe || joins_list,
            ..fix
        });
    }
    let entry = found
        .entries
        .iter()
        .find(|entry| platforms::is_named_in(&entry.value, platform));
    let entry = entry.map(|entry| with_code(page, entry)).or_else(|| {
        shortfalls(page, found, settings)
            .into_iter()
            .find(|entry| platforms::is_named_in(entry, platform))
    })?;
    let definition = skill.definition.page()?;
    let keys = Keys::holding(definition, "limitations")?;
    let edit = if declared.is_empty() {
        keys.set("limitations", NewValue::List(std::slice::from_ref(&entry)))?
    } else {
        keys.push("limitations", &entry)?
    };
    Some(
        guess(
            format!("add \"{}\" to `limitations`", clip(&entry, 80)),
            definition,
            edit,
        )
        .revealing(&[RuleId::PlatformLimitations]),
    )
}

/// Adds a declared limitation to a page that lacks it.
pub fn add(
    skill: &Skill,
    page: &Page,
    found: &Limitations,
    entry: &str,
    settings: &Settings,
) -> Option<Fix> {
    let is_about_platform = concerns_platforms(entry, settings);
    let would_add_second = found.general.is_none()
        && !is_about_platform
        && unknown_heading(skill, page, found).is_some();
    if would_add_second || found.unknown_heading_over(page, entry).is_some() {
        return None;
    }
    let lacks_section =
        found.first_section().is_none() || (is_about_platform && found.platform.is_none());
    if lacks_section && page.path() == skill.readme.path() {
        return readme_sections(skill, settings)
            .or_else(|| general_section(skill, page, settings).filter(|_| !is_about_platform));
    }
    let text = paired(entry, skill, settings);
    let edit = match (
        found
            .platform
            .filter(|_| is_about_platform)
            .or(found.general),
        found.platform,
    ) {
        (Some(section), _) => markup::add_entry(page, section.whole, &text)?,
        (None, platform) => markup::add_sections(
            page,
            Some(platform?.whole),
            &[("Limitations", markup::list(page, &[text]))],
        ),
    };
    Some(guess(
        format!("add the limitation \"{}\"", clip(entry, 80)),
        page,
        edit,
    ))
}

/// Removes a limitation that the frontmatter does not have.
pub fn remove(page: &Page, found: &Limitations, entry: &Spanned) -> Option<Fix> {
    let mut sections = found
        .platform
        .iter()
        .chain(&found.general)
        .map(|section| section.whole);
    let section = sections.find(|section| section.contains(entry.span.start))?;
    Some(guess(
        "remove what `limitations` does not list".to_owned(),
        page,
        markup::remove_entry(page, section, entry.span)?,
    ))
}

/// Gives the limitation at `copy` the frontmatter's words.
pub fn restate(
    skill: &Skill,
    page: &Page,
    copy: Span,
    truth: &str,
    settings: &Settings,
) -> Option<Fix> {
    let edit = markup::replace_entry(page, copy, &paired(truth, skill, settings))?;
    Some(guess(
        format!("restate a limitation as \"{}\"", clip(truth, 80)),
        page,
        edit,
    ))
}

fn guess(title: String, page: &Page, edit: Edit) -> Fix {
    Fix::edit(title, &page.file, edit)
        .guess_if(true)
        .for_catalog()
}

fn list(skill: &Skill, page: &Page, entries: &[String], settings: &Settings) -> String {
    markup::list(
        page,
        &entries
            .iter()
            .map(|entry| paired(entry, skill, settings))
            .collect::<Vec<_>>(),
    )
}

fn concerns_platforms(entry: &str, settings: &Settings) -> bool {
    settings
        .platforms
        .iter()
        .any(|id| platforms::is_named_in(entry, id))
}

fn supports_every_platform(
    skill: &Skill,
    readme: &Page,
    found: &Limitations,
    settings: &Settings,
) -> bool {
    let listed = skill
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.platforms.get());
    listed.map_or_else(
        || keys::platforms(skill, settings).len(),
        |list| list.value.len(),
    ) >= settings.platforms.len()
        && shortfalls(readme, found, settings).is_empty()
}

/// What the README's support section says of platforms that fall short and that no entry names.
fn shortfalls(readme: &Page, found: &Limitations, settings: &Settings) -> Vec<String> {
    let (markdown, support) = (readme.markdown(), readme.support(&settings.platforms));
    let describe = |id: &String| {
        let claim = support
            .find(id, Stance::Unsupported)
            .or(support.find(id, Stance::Partial))?;
        let title = platforms::title(id);
        let cells = markdown
            .block_at(claim.span.start)
            .map(|block| markdown.cells(block))
            .unwrap_or_default();
        let words: Vec<&str> = cells
            .iter()
            .map(String::as_str)
            .filter(|cell| cell.contains(char::is_alphabetic))
            .collect();
        let says_why = |text: &str| platforms::is_named_in(text, id) && !says_there_are_none(text);
        let verdict = if claim.stance == Stance::Partial {
            "partly supported"
        } else {
            "not supported"
        };
        Some(match words.as_slice() {
            [label, rest @ ..] if !rest.is_empty() && platforms::is_named_in(label, id) => {
                format!(
                    "{title}: {}",
                    rest.iter()
                        .map(|cell| cell.trim_end_matches('.'))
                        .collect::<Vec<_>>()
                        .join(". ")
                )
            }
            [line]
                if says_why(line)
                    && platforms::without_names(line).contains(char::is_alphabetic) =>
            {
                (*line).to_owned()
            }
            _ => format!("{title}: {verdict}"),
        })
    };
    let is_unnamed = |id: &&String| {
        !found
            .entries
            .iter()
            .any(|entry| platforms::is_named_in(&entry.value, id))
    };
    let mut entries: Vec<String> = settings
        .platforms
        .iter()
        .filter(is_unnamed)
        .filter_map(describe)
        .collect();
    entries.dedup();
    entries
}

/// An entry with its backticks, where those are all the markup that it has.
pub fn with_code(page: &Page, entry: &Spanned) -> String {
    let typed = on_one_line(page.file.slice(entry.span));
    if typed.replace('`', "") == entry.value {
        typed
    } else {
        entry.value.clone()
    }
}
