//! The text of a new skill's three files.

use std::path::Path;

use super::{SUPPORTS, platforms, says_there_are_none};
use crate::{
    source::paths,
    syntax::{
        markdown::{escape, escape_around_code, escape_target},
        yaml::quote_if_needed,
    },
    text::first_sentence,
};

/// Starts each line of placeholder text, which is how an unfinished skill is recognised.
pub const PLACEHOLDER: &str = "Replace this placeholder";

/// What the files are written from. Every field is plain text.
pub struct Outline<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub category: &'a str,
    pub tier: &'a str,
    pub platforms: &'a [String],
    pub shortcut: &'a str,
    pub triggers: &'a [String],
    pub limitations: &'a [String],
}

pub fn placeholder_description(name: &str) -> String {
    format!("{PLACEHOLDER} with what {name} does. Use when the user asks for {name}.")
}

pub fn placeholder_limitation() -> String {
    format!("{PLACEHOLDER} with something the skill cannot do.")
}

impl Outline<'_> {
    /// The lines of frontmatter that the `catalog` profile asks for, the specification's among them.
    pub fn catalog_keys(&self) -> String {
        let list = |items: &mut dyn Iterator<Item = &str>| -> String {
            items
                .map(|item| format!("  - {}\n", quote_if_needed(item)))
                .collect()
        };
        let tier = if self.tier.parse::<u32>().is_ok() {
            self.tier.to_owned()
        } else {
            quote_if_needed(self.tier)
        };
        format!(
            "{}category: {}\ntier: {tier}\nplatforms:\n{}shortcut: {}\nsupports:\n{}limitations:\n{}",
            self.specification_keys(),
            quote_if_needed(self.category),
            list(&mut self.platforms.iter().map(String::as_str)),
            quote_if_needed(self.shortcut),
            list(&mut SUPPORTS.into_iter()),
            list(&mut self.limitations.iter().map(String::as_str)),
        )
    }

    pub fn readme(&self) -> String {
        self.readme_with(&format!(
            "## Example\n\n{PLACEHOLDER} with a real request and its result.\n\n"
        ))
    }

    /// For a skill that is finished, which a placeholder would turn into a draft.
    pub fn readme_without_example(&self) -> String {
        self.readme_with("")
    }

    fn readme_with(&self, example: &str) -> String {
        let Self { name, shortcut, .. } = self;
        let (on_platforms, general): (Vec<&String>, Vec<&String>) = self
            .limitations
            .iter()
            .partition(|entry| platforms::names_any(entry));
        let triggers: String = self
            .triggers
            .iter()
            .filter(|phrase| phrase != shortcut)
            .map(|phrase| format!("- {}\n", escape(phrase)))
            .collect();
        let claims: Vec<_> = on_platforms
            .iter()
            .flat_map(|entry| platforms::claims_in(entry, self.platforms))
            .collect();
        let row = |id: &String| {
            let extent = if claims.contains(&(id, platforms::Stance::Partial)) {
                "Partial"
            } else {
                "Full"
            };
            format!("| {} | {extent} |\n", escape(platforms::title(id)))
        };
        let support: String = self.platforms.iter().map(row).collect();
        // Where the platforms are not known, "Full" and "None." would be claims without evidence.
        let is_known = !self.platforms.is_empty();
        let support = is_known.then(|| {
            format!("## Supported platforms\n\n| Platform | Support |\n|---|---|\n{support}\n")
        });
        let gaps = (is_known || !on_platforms.is_empty()).then(|| {
            format!(
                "\n## Platform Limitations\n\n{}",
                bullets_or_none(on_platforms)
            )
        });
        format!(
            "# {name}\n\n## Purpose\n\n{}\n\n## Trigger phrases\n\n- `{shortcut}`\n{triggers}\n\
             ## Usage\n\nType `{shortcut}` in chat, followed by your request.\n\n\
             {example}{}## Limitations\n\n{}{}",
            escape_around_code(self.description),
            support.unwrap_or_default(),
            bullets_or_none(general),
            gaps.unwrap_or_default(),
        )
    }

    /// The prompt file at `path`, for the SKILL.md at `definition`.
    pub fn prompt(&self, path: &Path, definition: &Path) -> String {
        let command = self.shortcut.trim_start_matches('/');
        let name = if command == self.name {
            String::new()
        } else {
            format!("name: {}\n", quote_if_needed(command))
        };
        let description = quote_if_needed(first_sentence(self.description));
        format!(
            "---\n{name}description: {description}\nagent: agent\n---\n\n{}",
            self.prompt_body(path, definition)
        )
    }

    pub fn prompt_body(&self, path: &Path, definition: &Path) -> String {
        let target = escape_target(&paths::relative(paths::parent(path), definition));
        format!(
            "Follow [the {} skill]({target}) for the user's request.\n",
            escape(self.name)
        )
    }

    pub fn specification_keys(&self) -> String {
        format!(
            "name: {}\ndescription: {}\n",
            quote_if_needed(self.name),
            quote_if_needed(self.description)
        )
    }

    pub fn placeholder_steps(&self) -> String {
        format!(
            "# {}\n\n## Steps\n\n1. {PLACEHOLDER} with the steps to follow.\n\n## Output\n\n{PLACEHOLDER} with the shape of the result.\n",
            self.name
        )
    }
}

/// The body of a limitations section.
pub fn bullets_or_none<'a>(entries: impl IntoIterator<Item = &'a String>) -> String {
    let bullets: String = entries
        .into_iter()
        .filter(|entry| !says_there_are_none(entry))
        .map(|entry| format!("- {}\n", escape_around_code(entry)))
        .collect();
    if bullets.is_empty() {
        "None.\n".to_owned()
    } else {
        bullets
    }
}
