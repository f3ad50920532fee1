//! A stand-alone prompt file, read as the makings of a skill.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::relink::{RelinkedPage, Relinker, Relocation};
use crate::{
    catalog::{Limitations, name, skeleton::Outline},
    change::{Edit, KeyLevel, Keys, NewValue, apply_edits},
    source::{Files, Span, paths},
    syntax::{
        Document, lines,
        markdown::{BlockKind, heading_key},
        yaml::{Pair, quote_if_needed},
    },
    text::{first_sentence, phrasing::code_series, word_count},
};

/// The one key, beside `description`, that means the same in a skill.
const HINT: &str = "argument-hint";

pub struct Prompt {
    pub document: Document,
}

impl Prompt {
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let path = paths::absolute(path);
        let shown = paths::display(&path);
        let document =
            Document::read(files, &path).map_err(|error| anyhow!("`{shown}` {error}"))?;
        document.require_readable_keys()?;
        ensure!(
            !document.body().trim().is_empty(),
            "`{shown}` has no instructions to make a skill of"
        );
        Ok(Self { document })
    }

    /// A key's value as it was typed, unless it is blank.
    pub fn value(&self, key: &str) -> Option<&str> {
        let value = &self.pair(key)?.value;
        // `argument-hint: [file]` is a list to YAML, but was meant as text.
        let text = value
            .text()
            .unwrap_or_else(|| self.document.file.slice(value.span));
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// The `description`; else the paragraph under a heading such as "Purpose"; else the first one.
    pub fn description(&self) -> Option<String> {
        let markdown = self.document.markdown();
        let from_body = || {
            let sections = markdown
                .sections(|key| matches!(key, "purpose" | "objective" | "goal" | "description"));
            let opening = markdown.blocks.iter().take_while(|block| {
                block.heading_level().is_none_or(|level| {
                    level == 1 || heading_key(&markdown.text(block)) == "overview"
                })
            });
            let blocks = sections
                .iter()
                .flat_map(|section| section.blocks)
                .chain(opening);
            let mut paragraphs = blocks
                .filter(|block| block.kind == BlockKind::Paragraph)
                .map(|block| markdown.text(block));
            let lead = paragraphs.find(|text| word_count(text) > 2)?;
            Some(first_sentence(&lead).to_owned())
                .filter(|sentence| !sentence.contains(['$', '<']) && !sentence.ends_with(':'))
        };
        self.value("description")
            .map(str::to_owned)
            .or_else(from_body)
    }

    /// The command that the prompt's own `name` gives it.
    pub fn shortcut(&self) -> Option<String> {
        Some(format!("/{}", self.value("name")?)).filter(|shortcut| name::is_shortcut(shortcut))
    }

    /// The entries of the prompt's limitations section, if it has one.
    pub fn limitations(&self) -> Option<Vec<String>> {
        let found = Limitations::of(&self.document);
        found.first_section()?;
        let entries: Vec<String> = found.entries.into_iter().map(|entry| entry.value).collect();
        Some(if entries.is_empty() {
            vec!["None.".to_owned()]
        } else {
            entries
        })
    }

    /// SKILL.md at `path`: `keys` as its frontmatter, then the prompt's text.
    pub fn definition(
        &self,
        files: &Files,
        root: &Path,
        path: &Path,
        keys: &str,
    ) -> Result<String> {
        let file = &self.document.file;
        let relocation = Relocation {
            moves: [(file.path.clone(), path.to_owned())].into(),
            ..Relocation::default()
        };
        let mut draft = RelinkedPage::of(file.clone())?;
        let hint = self
            .value(HINT)
            .map(|hint| format!("{HINT}: {}\n", quote_if_needed(hint)));
        let gap = if self.document.body().starts_with(['\r', '\n']) {
            ""
        } else {
            "\n"
        };
        let head = format!("---\n{keys}{}---\n{gap}", hint.unwrap_or_default());
        let last_line_end = if file.text.ends_with(['\r', '\n']) {
            ""
        } else {
            "\n"
        };
        draft.edit([
            Edit::replace(Span::new(0, self.document.body_start), head),
            Edit::replace(Span::empty(file.text.len()), last_line_end),
        ]);
        Relinker::new(files, root, &relocation).relink(&mut draft);
        Ok(draft.text())
    }

    /// The line of this file that became `line` of the SKILL.md `definition`.
    pub fn line_behind(&self, definition: &Document, line: usize) -> Option<usize> {
        let first_line = |document: &Document| {
            document
                .file
                .line_of(document.file.text.len() - document.body().trim_start().len())
        };
        let own = line.checked_sub(first_line(definition))? + first_line(&self.document);
        (own <= self.document.file.line_of(self.document.file.text.len())).then_some(own)
    }

    /// The skill's prompt file: this one's frontmatter above `body`. A key that has to give way becomes a comment.
    pub fn pointer(&self, outline: &Outline<'_>, body: &str) -> Option<String> {
        let keys = Keys::at(&self.document, KeyLevel::Top)?;
        let command = outline.shortcut.trim_start_matches('/');
        let is_kept_description = self.value("description") == Some(outline.description);
        let description = if is_kept_description {
            outline.description
        } else {
            first_sentence(outline.description)
        };
        let mut edits = Vec::new();
        for (key, wanted) in [
            ("name", command),
            ("description", description),
            ("category", outline.category),
            ("tier", outline.tier),
            ("shortcut", outline.shortcut),
        ] {
            match self.pair(key) {
                Some(pair) if self.value(key) != Some(wanted) => {
                    edits.push(self.as_comment(pair));
                    edits.extend(keys.set(key, NewValue::Text(wanted)));
                }
                None if key == "description" => edits.extend(keys.set(key, NewValue::Text(wanted))),
                _ => {}
            }
        }
        match (self.pair("mode"), self.pair("agent")) {
            (Some(mode), None) => edits.push(Edit::replace(mode.key.span, "agent")),
            (Some(mode), Some(_)) => edits.extend(
                [self.as_comment(mode)]
                    .into_iter()
                    .chain(keys.remove("mode")),
            ),
            (None, _) => {}
        }
        edits.push(Edit::replace(
            Span::new(self.document.body_start, self.document.file.text.len()),
            format!("\n{body}"),
        ));
        Some(apply_edits(&self.document.file, edits))
    }

    /// Copies `pair` to a comment above the first key, where it cannot fall inside a value.
    fn as_comment(&self, pair: &Pair) -> Edit {
        let file = &self.document.file;
        let comment: String = lines(file.slice(pair.span()))
            .map(|(_, line)| format!("# {line}\n"))
            .collect();
        Edit::replace(Span::empty(file.line_span(2).start), comment)
    }

    fn pair(&self, key: &str) -> Option<&Pair> {
        self.document.frontmatter.as_ref().ok()?.get(key)
    }

    /// What the user should know about the parts of the prompt that a skill has no place for.
    pub fn notes(&self, is_replaced: bool) -> Vec<String> {
        let pairs = self
            .document
            .frontmatter
            .iter()
            .flat_map(|frontmatter| frontmatter.pairs.iter());
        let keys: Vec<&str> = pairs
            .map(Pair::name)
            .filter(|key| matches!(*key, "tools" | "model"))
            .collect();
        let keys = (!keys.is_empty()).then(|| {
            format!(
                "{} will apply only when the prompt file is used",
                code_series(keys, "and")
            )
        });
        let left = (!is_replaced).then(|| {
            format!(
                "`{}` is left as it is",
                paths::display(self.document.path())
            )
        });
        let has_variables = ["${input:", "${selection}", "${file}", "${workspaceFolder}"]
            .iter()
            .any(|variable| self.document.body().contains(variable));
        let variables = has_variables.then(|| {
            "a skill's `${…}` variables are not filled in; reword them in SKILL.md".to_owned()
        });
        keys.into_iter().chain(variables).chain(left).collect()
    }
}
