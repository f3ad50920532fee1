//! VS Code and Cursor cannot be asked without an account, so these follow what their makers publish.
//! Where that is silent, as it is on broken YAML, they are taken to read what was meant.

use super::{
    Fault, SkillFile, Subject,
    dialect::Dialect,
    fault::{Listed, Loading},
    meant,
    skill_file::{Storage, between_lines},
};
use crate::{syntax::is_fence, text::phrasing::clip};

pub fn vscode(file: &SkillFile<'_>, folder: &str) -> Loading {
    let listed = match has_frontmatter(file).map(|()| description(file)) {
        Ok(Listed::With {
            ref description, ..
        }) if let Some(tag) = first_tag(description) => {
            let reason = format!(
                "`{}` in `description` is taken for a tag and deleted",
                clip(tag, 40)
            );
            Listed::Without(Fault::new(
                Subject::Wording,
                reason,
                "write it without `<` and `>`",
            ))
        }
        Ok(listed) => listed,
        Err(fault) => return Ok(Listed::Without(fault)),
    };
    listed.unless([Fault::unless_ascii(name(file).as_deref().unwrap_or(folder))])
}

pub fn cursor(file: &SkillFile<'_>, folder: &str) -> Loading {
    has_frontmatter(file)?;
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let misnamed = match name(file) {
        None => Some(Fault::unusable("name", None, "a string")),
        Some(name) if !name.is_ascii() => Fault::unless_ascii(&name),
        Some(name) if !name.bytes().all(is_allowed) => Some(Fault::name_form(
            "the name is not all lowercase letters, digits and hyphens",
        )),
        Some(name) if name != folder => {
            Some(Fault::name_form("the name differs from its folder's"))
        }
        Some(_) => None,
    };
    match description(file) {
        Listed::Without(fault) => Err(misnamed.into_iter().chain([fault]).collect()),
        listed => listed.unless([misnamed]),
    }
}

fn has_frontmatter(file: &SkillFile<'_>) -> Result<(), Fault> {
    let text = file.decoded(&[Storage::MarkedUtf8, Storage::Legacy])?;
    let is_fence = |line: &str| is_fence(line.trim_end());
    if file.frontmatter.is_some() {
        Ok(())
    } else {
        between_lines(text, is_fence, is_fence).map(|_| ())
    }
}

fn description(file: &SkillFile<'_>) -> Listed {
    if let Some(known) = file.frontmatter {
        return Listed::of(known.get("description").map(|pair| &pair.value));
    }
    if let Some(alone) = meant::typed_entry(&file.text, "description")
        .and_then(|entry| Dialect::JsYaml.parse(entry).ok())
    {
        return Listed::of(alone.get("description"));
    }
    match meant::description(file)
        .flatten()
        .filter(|text| !text.trim().is_empty())
    {
        Some(text) => Listed::With {
            description: text.into(),
            suspect: None,
        },
        None => Listed::of(None),
    }
}

fn name(file: &SkillFile<'_>) -> Option<String> {
    let name = match file.frontmatter {
        Some(known) => known.get("name")?.value.text()?.trim().to_owned(),
        None => meant::as_typed(meant::typed_entry(&file.text, "name")?.split_once(':')?.1),
    };
    (!name.is_empty()).then_some(name)
}

/// A `<`, at least one character, and the next `>`.
fn first_tag(text: &str) -> Option<&str> {
    let (start, _) = text
        .match_indices('<')
        .find(|&(at, _)| !text[at + 1..].starts_with('>'))?;
    Some(&text[start..=start + text[start..].find('>')?])
}
