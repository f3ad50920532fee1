//! The tools that a project's files refer to, installed or not.

use std::path::Path;

use serde_json::Value;

use super::{
    context::Context,
    inventory::sound_document,
    tool::{ToolKind, is_name},
};
use crate::{
    source::{Place, paths},
    syntax::{Document, markdown::Markdown},
    text::words,
    workflows::stack::{Reader, matches_any},
};

/// Agents that the host brings with it.
const BUILT_IN_AGENTS: &str = "general-purpose explore plan";

/// Room for the one word on each side of a name.
const NEIGHBOUR_BYTES: usize = 24;

const LIST_KEYS: [(&str, ToolKind); 4] = [
    ("suggested_agents", ToolKind::Agent),
    ("suggested_skills", ToolKind::Skill),
    ("suggested_commands", ToolKind::Command),
    ("suggested_plugins", ToolKind::Plugin),
];

pub struct Reference {
    pub name: String,
    pub kind: ToolKind,
    /// As in `stories/one.md:4`, relative to the working folder.
    pub source: String,
}

pub fn read(
    reader: &mut Reader<'_>,
    context: Option<&Context>,
    instructions: &[Document],
) -> Vec<Reference> {
    let mut found = Found {
        references: Vec::new(),
    };
    for preferred in context.iter().flat_map(|context| &context.preferred) {
        found.add(&preferred.agent, ToolKind::Agent, &preferred.place);
    }
    instructions
        .iter()
        .for_each(|document| found.in_prose(document.markdown()));
    for folder in reader.walk_sources().folders {
        for path in folder
            .files()
            .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        {
            found.in_file(reader, &path);
        }
    }
    for settings in [".claude/settings.json", ".claude/settings.local.json"] {
        let enabled = reader.json(&reader.root.join(settings)).unwrap_or_default();
        for (key, _) in enabled["enabledPlugins"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, on)| **on == Value::Bool(true))
        {
            let name = key.split('@').next().unwrap_or(key).to_owned();
            found.references.push(Reference {
                name,
                kind: ToolKind::Plugin,
                source: paths::display(&reader.root.join(settings)),
            });
        }
    }
    found.references
}

struct Found {
    references: Vec<Reference>,
}

impl Found {
    fn add(&mut self, name: &str, kind: ToolKind, place: &Place) {
        let is_built_in = match kind {
            ToolKind::Agent => matches_any(BUILT_IN_AGENTS, &name.to_lowercase()),
            _ => crate::hosts::Host::Claude.facts().has_command(name),
        };
        if is_name(name) && !is_built_in {
            let source = format!(
                "{}:{}",
                paths::display(&place.file.path),
                place.file.line_of(place.span.start)
            );
            self.references.push(Reference {
                name: name.to_owned(),
                kind,
                source,
            });
        }
    }

    fn in_file(&mut self, reader: &mut Reader<'_>, path: &Path) {
        let relative = reader.relative(path).to_lowercase();
        let is_story = words(&relative).any(|word| word == "story" || word == "stories");
        if words(&relative).any(|word| matches_any("template templates fixtures", word)) {
            return;
        }
        // Most Markdown is nothing to us, so only a story that cannot be read is worth a warning.
        if !is_story
            && !reader
                .files
                .read_legacy(path)
                .is_ok_and(|file| file.text.contains("suggested_"))
        {
            return;
        }
        let Some(document) = sound_document(reader, path) else {
            return;
        };
        for (key, kind) in LIST_KEYS {
            let Some(pair) = document
                .frontmatter
                .as_ref()
                .ok()
                .and_then(|frontmatter| frontmatter.get(key))
            else {
                continue;
            };
            for item in pair.value.items().iter().chain([&pair.value]) {
                for name in item.as_str().unwrap_or_default().split(',') {
                    self.add(
                        name.trim().trim_start_matches(['/', '@']),
                        kind,
                        &document.at(item.span),
                    );
                }
            }
        }
        if is_story {
            self.in_prose(document.markdown());
        }
    }

    /// Names in code that the words beside them call a tool: "the `x` agent", "run `/y`".
    fn in_prose(&mut self, markdown: &Markdown) {
        let text = &markdown.file.text;
        for span in markdown
            .blocks
            .iter()
            .filter(|block| block.is_prose())
            .flat_map(|block| markdown.literals(block))
        {
            let literal = markdown.file.slice(span).trim_matches('`');
            let near = |piece: Option<&str>| {
                piece
                    .unwrap_or_default()
                    .trim_matches(|c: char| !c.is_alphanumeric())
                    .to_lowercase()
            };
            let before = &text
                [text.ceil_char_boundary(span.start.saturating_sub(NEIGHBOUR_BYTES))..span.start];
            let after = &text[span.end..text.floor_char_boundary(span.end + NEIGHBOUR_BYTES)];
            let previous = near(
                before
                    .trim_end_matches(['`', ' '])
                    .rsplit([' ', '\n'])
                    .next()
                    .filter(|word| !word.ends_with(['.', ','])),
            );
            let next = near(
                after
                    .trim_start_matches('`')
                    .strip_prefix(' ')
                    .and_then(|rest| rest.split_whitespace().next()),
            );
            let kind_of = |word: &str| match word {
                "agent" | "subagent" | "sub-agent" => Some(ToolKind::Agent),
                "skill" => Some(ToolKind::Skill),
                _ => None,
            };
            let reference = if let Some(name) = literal.strip_prefix("@agent-") {
                Some((name, ToolKind::Agent))
            } else if let Some(command) = literal.strip_prefix('/') {
                // Without such a word, `/health` is more likely a route.
                let is_run = matches_any("run invoke command", &previous)
                    || matches_any("command skill slash", &next);
                is_run.then(|| {
                    (
                        command.split(' ').next().unwrap_or_default(),
                        kind_of(&next).unwrap_or(ToolKind::Command),
                    )
                })
            } else {
                kind_of(&next)
                    .or_else(|| kind_of(&previous))
                    .map(|kind| (literal, kind))
            };
            if let Some((name, kind)) = reference {
                self.add(name, kind, &markdown.file.at(span));
            }
        }
    }
}
