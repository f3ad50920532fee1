//! Writes a missing README or prompt file from SKILL.md, and renames or re-encodes a file.

use std::path::Path;

use super::{keys, values::starts_programs};
use crate::{
    catalog::{
        Catalog, PROMPT_SUFFIX, Page, Skill, Slot, name, neutral_terms::paired, prompt_path,
        skeleton::Outline,
    },
    change::Edit,
    config::Profile,
    rules::{Change, Fix, RuleId},
    source::{Span, paths},
    sync::write::gathered,
    text::first_sentence,
};

/// Writes a README that is missing or blank.
pub fn readme(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    super::if_wanted(catalog, || write_readme(skill, catalog))
}

fn write_readme(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let (page, metadata) = skill.parsed()?;
    let settings = &catalog.config.settings;
    let listed: Option<Vec<String>> = metadata
        .platforms
        .get()
        .map(|list| list.value.iter().map(|item| item.value.clone()).collect());
    // A guess that is written into the README would be read back as a fact.
    if listed.is_none() && gathered::are_platforms_in_doubt(skill, settings) {
        return None;
    }
    let entries = gathered::current(skill, settings)?;
    let text = Outline {
        description: &paired(&skill.description()?.value, skill, settings),
        platforms: &listed.unwrap_or_else(|| gathered::supported_platforms(skill, settings)),
        limitations: &entries
            .iter()
            .map(|entry| paired(entry, skill, settings))
            .collect::<Vec<_>>(),
        ..bare_outline(skill, &keys::shortcut(skill, catalog)?)?
    }
    .readme_without_example();
    // Where the platforms are not known, their section is left for the author.
    Some(
        write("write README.md from SKILL.md", &skill.readme, &text, page)?
            .revealing(&[RuleId::LimitationsSection]),
    )
}

/// Writes a prompt file that is missing or blank.
pub fn prompt(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let (page, path) = (
        skill.definition.page()?,
        prompt_path(catalog.root(), &skill.name),
    );
    let description = paired(
        first_sentence(&skill.description()?.value),
        skill,
        &catalog.config.settings,
    );
    let text = Outline {
        description: &description,
        ..bare_outline(skill, &keys::shortcut(skill, catalog)?)?
    }
    .prompt(&path, page.path());
    write(
        "write the prompt file from SKILL.md",
        &skill.prompt,
        &text,
        page,
    )
}

/// Writes the prompt file that a link to `path` expects, if that is a selected skill's.
pub fn linked_prompt(path: &Path, catalog: &Catalog) -> Option<Fix> {
    let name = paths::name(path);
    let mut named = catalog.named(name.strip_suffix(PROMPT_SUFFIX)?);
    let skill = named
        .next()
        .filter(|skill| skill.is_selected && skill.prompt.path() == path)?;
    prompt(skill, catalog).filter(|_| skill.profile == Profile::Catalog)
}

pub fn rename(page: &Page, name: &str) -> Fix {
    let change = Change::Rename {
        from: page.path().to_owned(),
        to: page.path().with_file_name(name),
    };
    Fix::new(format!("rename it to `{name}`"), [change])
        .revealing(&[RuleId::BrokenLink, RuleId::HostLoad])
        .guess_if(starts_programs(&page.file.text))
}

pub fn to_utf8(page: &Page) -> Fix {
    let change = Change::ToUtf8 {
        path: page.path().to_owned(),
    };
    Fix::new("save it as UTF-8 without a byte order mark", [change])
        .revealing(&[RuleId::HostLoad])
        .guess_if(starts_programs(&page.file.text))
}

/// `None` for a folder whose name is not legal, from which nothing may be derived.
fn bare_outline<'a>(skill: &'a Skill, shortcut: &'a str) -> Option<Outline<'a>> {
    let name = Some(&skill.name).filter(|name| name::fault(name).is_none())?;
    Some(Outline {
        name,
        description: "",
        category: "",
        tier: "",
        platforms: &[],
        shortcut,
        triggers: &[],
        limitations: &[],
    })
}

/// Fills `slot` if it is missing or blank. A new file has the line ends of its SKILL.md.
fn write(title: &str, slot: &Slot, text: &str, definition: &Page) -> Option<Fix> {
    let change = match slot {
        Slot::Missing(path) => Change::Create {
            path: path.clone(),
            text: text.replace('\n', definition.file.line_end()),
        },
        Slot::Present(page) if page.is_blank() => Change::Edit {
            path: page.path().to_owned(),
            edit: Edit::replace(Span::new(0, page.file.text.len()), text),
        },
        _ => return None,
    };
    Some(Fix::new(title, [change]).for_catalog())
}
