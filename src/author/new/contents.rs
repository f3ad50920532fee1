//! The files of a new skill.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Choices, frontmatter::NewFrontmatter, keys};
use crate::{
    author::{prompt::Prompt, sync::differences},
    catalog::{
        Catalog, Page, README_FILE, SKILL_FILE, Skill, Slot, prompt_path, says_there_are_none,
        skeleton::{Outline, PLACEHOLDER},
    },
    change::apply_edits,
    check::Checker,
    config::Profile,
    source::{Encoding, Files, SourceFile, paths},
    sync::{Merge, Side, write::markup},
    text::plain_words,
};

pub struct SkillFileText {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl SkillFileText {
    fn text(path: PathBuf, text: String) -> Self {
        Self {
            path,
            bytes: text.into(),
            is_executable: false,
        }
    }
}

/// SKILL.md first.
pub fn of(
    catalog: &Catalog,
    choices: &Choices<'_>,
    folder: &Path,
    source: Option<&Prompt>,
) -> Result<Vec<SkillFileText>> {
    let (path, profile) = (folder.join(SKILL_FILE), catalog.profile_at(folder));
    let mut frontmatter = definition(catalog, choices, &path, source)?;
    keys::add(&mut frontmatter, catalog, folder, &choices.request.keys)?;
    let mut files = vec![SkillFileText::text(path.clone(), frontmatter.into_text())];
    let copied = choices.template.iter().flat_map(|template| &template.files);
    files.extend(
        copied
            .filter(|file| file.path != Path::new(SKILL_FILE))
            .map(|file| SkillFileText {
                path: folder.join(&file.path),
                bytes: file.bytes.clone(),
                is_executable: file.is_executable,
            }),
    );
    if profile == Profile::Standard {
        return Ok(files);
    }

    let (outline, readme) = (choices.outline(), folder.join(README_FILE));
    match files.iter_mut().find(|file| file.path == readme) {
        Some(copied) => {
            for phrase in &choices.triggers {
                add_trigger(copied, phrase).context(
                    "the template's README has no \"Trigger phrases\" to add `--trigger` to",
                )?;
            }
        }
        None => {
            // Until there are better ones, people ask for a skill by its name.
            let by_name = [format!("use the {} skill", outline.name)];
            let triggers = if choices.triggers.is_empty() {
                &by_name
            } else {
                outline.triggers
            };
            files.push(SkillFileText::text(
                readme,
                Outline {
                    triggers,
                    ..choices.outline()
                }
                .readme(),
            ));
        }
    }
    let prompt = prompt_path(catalog.root(), outline.name);
    let pointer =
        source.and_then(|source| source.pointer(&outline, &outline.prompt_body(&prompt, &path)));
    let text = pointer.unwrap_or_else(|| outline.prompt(&prompt, &path));
    files.push(SkillFileText::text(prompt, text));
    Ok(files)
}

/// Gives the copies that a template has of the frontmatter's values those that the arguments have changed.
/// False if there was nothing to change.
pub fn bring_into_line(
    planned: &Catalog,
    folder: &Path,
    files: &mut [SkillFileText],
) -> Result<bool> {
    let Some(skill) = planned
        .skill_in(folder)
        .filter(|skill| skill.profile == Profile::Catalog)
    else {
        return Ok(false);
    };
    let checker = Checker::validating(planned)?;
    let find_differences = |skill: &Skill| differences(&checker, skill);
    let mut merge = Merge::new(planned, skill, &find_differences);
    merge.let_win(Side::Frontmatter);
    for page in merge.skill.pages() {
        if let Some(file) = files.iter_mut().find(|file| file.path == page.path()) {
            file.bytes = page.file.encoding.encode(&page.file.text);
        }
    }
    Ok(!merge.made.is_empty())
}

/// SKILL.md at `path`, with the keys of its profile.
fn definition(
    catalog: &Catalog,
    choices: &Choices<'_>,
    path: &Path,
    source: Option<&Prompt>,
) -> Result<NewFrontmatter> {
    let outline = choices.outline();
    let is_catalog = catalog.profile_at(paths::parent(path)) == Profile::Catalog;
    let keys = if is_catalog {
        outline.catalog_keys()
    } else {
        outline.specification_keys()
    };
    let mut text = match (source, &choices.template) {
        (Some(source), _) => source.definition(&catalog.files, catalog.root(), path, &keys)?,
        (None, Some(template)) => {
            let mut frontmatter =
                NewFrontmatter::parse(path.to_owned(), template.definition()?.file.text.clone())?;
            frontmatter.take_over(&NewFrontmatter::parse(
                path.to_owned(),
                format!("---\n{keys}---\n"),
            )?)?;
            frontmatter.into_text()
        }
        (None, None) => format!("---\n{keys}---\n\n{}", outline.placeholder_steps()),
    };
    let given = &choices.request.limitations;
    if is_catalog || !given.is_empty() {
        let entries = if is_catalog {
            outline.limitations
        } else {
            given
        };
        text = with_limitations(path, text, entries)?;
    }
    NewFrontmatter::parse(path.to_owned(), text)
}

/// `text` with a section that lists `entries`, beside any that it lists already.
fn with_limitations(path: &Path, text: String, entries: &[String]) -> Result<String> {
    let mut page = page_of(path, text).context("SKILL.md cannot be read")?;
    if page.limitations().first_section().is_none() {
        let section = ("Limitations", markup::list(&page, &real_entries(entries)));
        return Ok(apply_edits(
            &page.file,
            vec![markup::add_sections(&page, None, &[section])],
        ));
    }
    for entry in real_entries(entries) {
        let found = page.limitations();
        let is_listed = found
            .entries
            .iter()
            .any(|own| plain_words(&own.value) == plain_words(&entry));
        let is_only_placeholder = entry.starts_with(PLACEHOLDER) && !found.entries.is_empty();
        let section = found
            .first_section()
            .filter(|_| !is_listed && !is_only_placeholder);
        if let Some(edit) =
            section.and_then(|section| markup::add_entry(&page, section.whole, &entry))
        {
            page = page_of(path, apply_edits(&page.file, vec![edit]))
                .context("SKILL.md cannot be read")?;
        }
    }
    Ok(page.file.text.clone())
}

fn real_entries(entries: &[String]) -> Vec<String> {
    entries
        .iter()
        .filter(|entry| !says_there_are_none(entry))
        .cloned()
        .collect()
}

fn add_trigger(readme: &mut SkillFileText, phrase: &str) -> Option<()> {
    let page = page_of(
        &readme.path,
        String::from_utf8_lossy(&readme.bytes).into_owned(),
    )?;
    let edit = markup::add_entry(&page, page.triggers()?.section, phrase)?;
    readme.bytes = apply_edits(&page.file, vec![edit]).into();
    Some(())
}

fn page_of(path: &Path, text: String) -> Option<Page> {
    let mut files = Files::default();
    files.put(SourceFile::new(path.to_owned(), text, Encoding::Utf8));
    Slot::load(&files, path).page().cloned()
}
