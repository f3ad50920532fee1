//! VS Code.

use super::cursor::{description, has_frontmatter, name};
use super::{
    HostFacts, ListingFacts, SearchFacts,
    loader::{Fault, Listed, Loading, SkillFile, Subject},
};
use crate::{
    schema::{Schema::*, optional},
    text::phrasing::clip,
};

pub const FACTS: HostFacts = HostFacts {
    title: "VS Code",
    tested_version: None,
    folders: &[".github/skills", ".claude/skills", ".agents/skills"],
    signs: &[
        ".vscode",
        ".github/skills",
        ".github/prompts",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
    ],
    reads_prompt_files: true,
    search: SearchFacts::DIRECT_CHILDREN,
    load,
    plugin: None,
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: Some(15_000),
        longest_description: Some(1_024),
        has_path: true,
        markup: 73,
    },
    built_in_commands: "agents autoApprove clear compact create-agent create-hook create-instruction create-prompt \
        create-skill debug disableAutoApprove disableYolo doc explain fix fork hooks init instructions new newNotebook \
        plan prompts search setupTests skills startDebugging tests troubleshoot yolo",
    built_in_skills: "",
};

fn load(file: &SkillFile<'_>, folder: &str) -> Loading {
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

/// A `<`, at least one character, and the next `>`.
fn first_tag(text: &str) -> Option<&str> {
    let (start, _) = text
        .match_indices('<')
        .find(|&(at, _)| !text[at + 1..].starts_with('>'))?;
    Some(&text[start..=start + text[start..].find('>')?])
}
