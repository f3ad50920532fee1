//! What Claude's upload (claude.ai, the Skills API) refuses in an archive that the specification allows.

use std::path::Path;

use crate::{
    catalog::{SKILL_FILE, Skill},
    ship::{contents::Contents, item::Item, source::Source},
    source::{Spanned, paths},
    text::phrasing::thousands,
};

const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];
const MAX_FILES: usize = 200;
/// Of the files as they are unpacked.
const MAX_MEGABYTES: u64 = 30;
const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";

pub fn warnings(source: &Source, skill: &Skill, contents: &Contents) -> Vec<String> {
    let mut refused: Vec<(String, String)> = Vec::new();
    if let Some((page, metadata)) = skill.parsed() {
        let at = |value: &Spanned| {
            format!(
                "{}:{}",
                source.display(page.path()),
                page.file.line_of(value.span.start)
            )
        };
        if let Some(name) = metadata.name.get() {
            let reserved = RESERVED_WORDS
                .iter()
                .filter(|word| name.value.to_lowercase().contains(*word));
            refused.extend(reserved.map(|word| {
                (
                    at(name),
                    format!("the reserved word `{word}` in a name; rename the skill"),
                )
            }));
            if !name.value.is_ascii() {
                refused.push((
                    at(name),
                    "letters outside ASCII in a name; use only a to z, digits and hyphens"
                        .to_owned(),
                ));
            }
        }
        if let Some(description) = skill
            .description()
            .filter(|found| found.value.contains(['<', '>']))
        {
            refused.push((
                at(description),
                "a tag, or any `<` or `>`, in a description; say it in words".to_owned(),
            ));
        }
    }
    for name in contents.keys() {
        let what = match Path::new(name) {
            path if path.ends_with(PLUGIN_MANIFEST) => {
                "a plugin manifest in a skill; move the skill to the plugin's `skills/`"
            }
            path if name.contains('/') && paths::name(path).eq_ignore_ascii_case(SKILL_FILE) => {
                "a second SKILL.md; rename it, or move its folder out of this skill"
            }
            _ => continue,
        };
        refused.push((source.display(&skill.folder.join(name)), what.to_owned()));
    }
    let folder = source.display(&skill.folder);
    if contents.len() > MAX_FILES {
        let what = format!(
            "more than {MAX_FILES} files, and this skill has {}; merge or remove some",
            thousands(contents.len())
        );
        refused.push((folder.clone(), what));
    }
    let bytes: u64 = contents.values().map(Item::size).sum();
    if bytes > MAX_MEGABYTES << 20 {
        let what = format!(
            "more than {MAX_MEGABYTES} MB, and this skill's files hold {} MB; remove the largest",
            bytes.div_ceil(1 << 20)
        );
        refused.push((folder, what));
    }
    refused
        .into_iter()
        .map(|(place, what)| format!("{place}: Claude's upload refuses {what}"))
        .collect()
}
