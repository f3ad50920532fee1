//! The tools that a project's files refer to, installed or not.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use super::{
    context::ProjectContext,
    tool::{ToolKind, is_name},
};
use crate::{
    hosts::Host,
    source::{Place, parallel, paths},
    syntax::{Document, FrontmatterError, markdown::Markdown},
    text::{Context, is_stand_in, words},
    workflows::stack::{ProjectReader, matches_any},
};

/// Agents that the host brings with it.
const BUILT_IN_AGENTS: &str = "general-purpose explore plan";

const LIST_KEYS: [(&str, ToolKind); 4] = [
    ("suggested_agents", ToolKind::Agent),
    ("suggested_skills", ToolKind::Skill),
    ("suggested_commands", ToolKind::Command),
    ("suggested_plugins", ToolKind::Plugin),
];

pub struct ToolReference {
    pub name: String,
    pub kind: ToolKind,
    /// As in `stories/one.md:4`, relative to the working folder.
    pub source: String,
}

pub fn read(
    reader: &mut ProjectReader<'_>,
    context: Option<&ProjectContext>,
    instructions: &[Document],
    documents: Vec<PathBuf>,
) -> Vec<ToolReference> {
    let mut found = ReferenceCollector::default();
    for preferred in context.iter().flat_map(|context| &context.preferred) {
        found.add(&preferred.agent, ToolKind::Agent, &preferred.place);
    }
    for document in instructions {
        found.in_prose(document.markdown());
    }
    let shared = &*reader;
    let wanted = parallel::map(documents, |path| may_refer(shared, &path).then_some(path));
    for path in wanted.into_iter().flatten() {
        found.in_file(reader, &path);
    }
    for settings in [".claude/settings.json", ".claude/settings.local.json"] {
        let enabled = reader.json(&reader.root.join(settings)).unwrap_or_default();
        let plugins = enabled["enabledPlugins"].as_object().into_iter().flatten();
        for (key, _) in plugins.filter(|(_, is_on)| **is_on == true) {
            let name = key.split('@').next().unwrap_or(key).to_owned();
            found.references.push(ToolReference {
                name,
                kind: ToolKind::Plugin,
                source: paths::display(&reader.root.join(settings)),
            });
        }
    }
    found.references
}

#[derive(Default)]
struct ReferenceCollector {
    references: Vec<ToolReference>,
}

impl ReferenceCollector {
    fn add(&mut self, name: &str, kind: ToolKind, place: &Place) {
        let is_built_in = match kind {
            ToolKind::Agent => matches_any(BUILT_IN_AGENTS, &name.to_lowercase()),
            _ => Host::ALL.iter().any(|host| host.facts().provides(name)),
        };
        if is_name(name) && !is_built_in && !is_stand_in(name) {
            let line = place.file.line_of(place.span.start);
            let source = format!("{}:{line}", paths::display(&place.file.path));
            self.references.push(ToolReference {
                name: name.to_owned(),
                kind,
                source,
            });
        }
    }

    fn in_file(&mut self, reader: &mut ProjectReader<'_>, path: &Path) {
        let Some(document) = reader.document(path) else {
            return;
        };
        if let Err(FrontmatterError::Invalid(error)) = &document.frontmatter {
            let line = document.file.line_of(error.span.start);
            let fault = format!("has invalid frontmatter at line {line}: {}", error.message);
            reader.skip(path, fault);
        }
        for (key, kind) in LIST_KEYS {
            let Some(pair) = document.frontmatter.iter().find_map(|it| it.get(key)) else {
                continue;
            };
            for item in pair.value.items().iter().chain([&pair.value]) {
                for name in item.as_str().unwrap_or_default().split(',') {
                    let name = name.trim().trim_start_matches(['/', '@']);
                    self.add(name, kind, &document.at(item.span));
                }
            }
        }
        if is_story(&reader.relative(path)) {
            self.in_prose(document.markdown());
        }
    }

    /// Names in code that the words beside them call a tool: "the `x` agent", "run `/y`".
    fn in_prose(&mut self, markdown: &Markdown) {
        for block in markdown.blocks.iter().filter(|block| block.is_prose()) {
            for span in markdown.literals(block) {
                let literal = markdown.file.slice(span).trim_matches('`');
                if let Some((name, kind)) =
                    tool_named(literal, Context::at(&markdown.file.text, span.range()))
                {
                    self.add(name, kind, &markdown.file.at(span));
                }
            }
        }
    }
}

/// Most Markdown is nothing to us, and is not parsed. A tool's own hidden folder and a template hold only samples.
fn may_refer(reader: &ProjectReader<'_>, path: &Path) -> bool {
    let relative = reader.relative(path).to_lowercase();
    let is_sample = relative.split('/').any(|part| part.starts_with('.'))
        || words(&relative).any(|word| matches_any("template templates fixtures", word));
    let text = || reader.files.read_lossy(path);
    let has_list = || text().is_ok_and(|(file, _)| file.text.contains("suggested_"));
    !is_sample && (is_story(&relative) || has_list())
}

fn is_story(path: &str) -> bool {
    words(&path.to_lowercase()).any(|word| word == "story" || word == "stories")
}

/// The tool that `literal` names, by its own form or by the word on either side.
fn tool_named<'a>(literal: &'a str, context: Context<'_>) -> Option<(&'a str, ToolKind)> {
    static WORD_BEFORE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([-[:alpha:]]+)[:*]* [*`]*$").unwrap());
    static WORD_AFTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[*`]* ([-[:alpha:]]+)").unwrap());
    let word = |pattern: &Regex, text| {
        pattern
            .captures(text)
            .map_or(String::new(), |found| found[1].to_lowercase())
    };
    let previous = word(&WORD_BEFORE, context.before);
    let next = word(&WORD_AFTER, context.after);
    let kind_of = |word: &str| match word {
        "agent" | "subagent" | "sub-agent" => Some(ToolKind::Agent),
        "skill" => Some(ToolKind::Skill),
        _ => None,
    };
    if let Some(name) = literal.strip_prefix("@agent-") {
        Some((name, ToolKind::Agent))
    } else if let Some(command) = literal.strip_prefix('/') {
        // Without such a word, `/health` is more likely a route.
        let is_run = matches_any("run invoke command", &previous)
            || matches_any("command skill slash", &next);
        let name = command.split(' ').next()?;
        is_run.then(|| (name, kind_of(&next).unwrap_or(ToolKind::Command)))
    } else {
        Some((literal, kind_of(&next).or_else(|| kind_of(&previous))?))
    }
}
