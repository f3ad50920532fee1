//! A skill's folder that `new` copies, with `{{name}}` and `{{description}}` filled in.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::{
    catalog::{Metadata, NAME_MARK, SKILL_FILE},
    change::{Edit, apply_edits},
    source::{Encoding, Files, SourceFile, Span, Walker, decode, paths},
    syntax::{
        Document, json,
        markdown::{Block, Markdown, escape_around_code},
        yaml::{self, Node},
    },
    text::phrasing::on_one_line,
};

const DESCRIPTION_MARK: &str = "{{description}}";
/// To YAML, `{{name}}` is a map. These stand for the two marks while it is parsed.
const MARKS_AS_WORDS: [(&str, &str); 2] = [
    (NAME_MARK, "SKILLKIT_NAME_MARK"),
    (DESCRIPTION_MARK, "SKILLKIT_DESCRIPTION_MARK"),
];
/// In a script, these could end the string that a description is put into, or start a command.
const UNSAFE_IN_CODE: [char; 10] = ['"', '\'', '`', '$', '\\', ';', '|', '&', '<', '>'];

pub struct Template {
    pub folder: PathBuf,
    pub files: Vec<TemplateFile>,
    /// What was not copied, or could not be filled in.
    pub notes: Vec<String>,
}

pub struct TemplateFile {
    /// Below the skill's folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

/// What the two marks stand for.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub name: &'a str,
    pub description: &'a str,
}

impl Template {
    pub fn read(files: &Files, folder: &Path, filling: Filling<'_>) -> Result<Self> {
        ensure!(
            files.kind(&folder.join(SKILL_FILE)).is_some(),
            "the template `{}` has no SKILL.md; a template is a skill's folder",
            paths::display(folder)
        );
        let tree = Walker::new(files).walk(&[folder]);
        if let Some((path, error)) = tree.unreadable.first() {
            bail!("`{}` {error}", paths::display(path));
        }
        let (mut template, real_folder) = (
            Self {
                folder: folder.to_owned(),
                files: Vec::new(),
                notes: Vec::new(),
            },
            paths::real(folder),
        );
        for path in tree
            .folders
            .iter()
            .flat_map(|inner| inner.files())
            .filter(|path| !path.ends_with(".git"))
        {
            let shown = paths::display(&path);
            // A repository's template must not bring a file of the user's own into the project.
            ensure!(
                paths::real(&path).starts_with(&real_folder),
                "`{shown}` leads out of the template; put the file itself there"
            );
            // Where SKILL.md is private too, the umask made it so, and does the same for the copies.
            if files.is_private(&path) && !files.is_private(&folder.join(SKILL_FILE)) {
                template.notes.push(format!(
                    "`{shown}` was not copied, because other users may not read it"
                ));
                continue;
            }
            let bytes = files
                .read_bytes(&path)
                .map_err(|error| anyhow!("`{shown}` {error}"))?;
            let bytes = match files.read(&path) {
                Ok(file)
                    if MARKS_AS_WORDS
                        .iter()
                        .any(|(mark, _)| file.text.contains(mark)) =>
                {
                    file.encoding
                        .encode(&filling.in_file(&file, &mut template.notes))
                }
                _ => bytes,
            };
            let below = paths::relative(folder, &path).replace(NAME_MARK, filling.name);
            template.files.push(TemplateFile {
                path: below.into(),
                bytes,
                is_executable: files.is_executable(&path),
            });
        }
        Ok(template)
    }

    /// SKILL.md, filled in.
    pub fn definition(&self) -> Result<Document> {
        let path = self.folder.join(SKILL_FILE);
        let shown = paths::display(&path);
        let file = self
            .files
            .iter()
            .find(|file| file.path == Path::new(SKILL_FILE));
        let file = file.with_context(|| format!("`{shown}` is ignored by Git"))?;
        let (text, encoding) =
            decode(file.bytes.clone()).map_err(|error| anyhow!("`{shown}` {error}"))?;
        let document = Document::parse(SourceFile::new(path, text, encoding))
            .map_err(|error| anyhow!("`{shown}` {error}"))?;
        document.require_readable_keys()?;
        ensure!(
            document.frontmatter.is_ok(),
            "`{shown}` has no frontmatter; start it with `name: {NAME_MARK}` between two lines of `---`"
        );
        Ok(document)
    }

    /// The values that its SKILL.md sets.
    pub fn metadata(&self) -> Result<Metadata> {
        let document = self.definition()?;
        let frontmatter = document
            .frontmatter
            .as_ref()
            .ok()
            .context("the template has no frontmatter")?;
        Ok(Metadata::read(frontmatter, &document.file.text))
    }
}

impl Filling<'_> {
    fn in_file(self, file: &SourceFile, notes: &mut Vec<String>) -> String {
        // `${{name}}` is an expression of a workflow.
        let mut text = file.text.clone();
        for (mark, word) in MARKS_AS_WORDS {
            text = text
                .replace(mark, word)
                .replace(&format!("${word}"), &format!("${mark}"));
        }
        let file = SourceFile::new(file.path.clone(), text, Encoding::Utf8);
        let line = on_one_line(self.description);
        let text = match file
            .path
            .extension()
            .and_then(|extension| extension.to_str())
        {
            Some("md" | "markdown") => self.in_markdown(&file),
            Some("yaml" | "yml") => {
                let root = yaml::parse(&file.text, Span::new(0, file.text.len()))
                    .ok()
                    .and_then(|parsed| parsed.root);
                let mut edits = Vec::new();
                root.iter()
                    .for_each(|root| self.in_yaml(&file, root, &mut edits));
                self.in_rest(&file, edits, |_| line.clone())
            }
            Some("json" | "toml") => {
                let quoted = json::quote(self.description);
                self.fill(&file.text, &quoted[1..quoted.len() - 1])
            }
            Some("txt") => self.fill(&file.text, self.description),
            _ => self.fill(&file.text, &for_code(&line)),
        };
        let marks_in = |text: &str| text.matches(DESCRIPTION_MARK).count();
        if marks_in(&text) > marks_in(&file.text) && !line.contains(DESCRIPTION_MARK) {
            let name = paths::name(&file.path);
            notes.push(format!("fill in `{DESCRIPTION_MARK}` in `{name}` yourself; the description has signs that mean something to a script"));
        }
        text
    }

    fn in_markdown(self, file: &Arc<SourceFile>) -> String {
        let line = on_one_line(self.description);
        let Ok(document) = Document::parse(file.clone()) else {
            return self.fill(&file.text, &escape_around_code(&line));
        };
        let mut edits = Vec::new();
        for pair in document
            .frontmatter
            .iter()
            .flat_map(|frontmatter| frontmatter.pairs.iter())
        {
            self.in_yaml(file, &pair.value, &mut edits);
        }
        self.in_rest(file, edits, |at| {
            if at < document.body_start {
                line.clone()
            } else {
                in_body(document.markdown(), at, &line)
            }
        })
    }

    /// Writes each string that has a mark again, with whatever quotes it then needs. A block needs none.
    fn in_yaml(self, file: &SourceFile, node: &Node, edits: &mut Vec<Edit>) {
        for inner in node
            .items()
            .iter()
            .chain(node.pairs().iter().map(|pair| &pair.value))
        {
            self.in_yaml(file, inner, edits);
        }
        let written = file.slice(node.span);
        let is_quoted = written.starts_with(['"', '\'']);
        let has_mark = MARKS_AS_WORDS
            .iter()
            .any(|(_, word)| written.contains(word));
        let is_block = matches!(
            node.value,
            yaml::Value::Scalar {
                style: yaml::Style::Block,
                ..
            }
        );
        // An alias leads to its string a second time.
        let is_done = edits.iter().any(|edit| edit.span == node.span);
        if let Some(text) = node.as_str().filter(|_| has_mark && !is_block && !is_done) {
            let filled = self.fill(text, self.description);
            let may_be_in_brackets = file
                .slice(Span::new(
                    file.line_at(node.span.start).start,
                    node.span.start,
                ))
                .trim_end()
                .ends_with(['[', ','])
                || file.slice(file.line_at(node.span.start)).contains('{');
            let spelt = if is_quoted || may_be_in_brackets {
                yaml::quote(&filled)
            } else {
                yaml::quote_if_needed(&filled)
            };
            edits.push(Edit::replace(node.span, spelt));
        }
    }

    /// `file` after `edits`, with the marks that they leave filled in. `description_at` spells that for an offset.
    fn in_rest(
        self,
        file: &SourceFile,
        mut edits: Vec<Edit>,
        description_at: impl Fn(usize) -> String,
    ) -> String {
        let done: Vec<Span> = edits.iter().map(|edit| edit.span).collect();
        for (mark, word) in MARKS_AS_WORDS {
            for (at, _) in file
                .text
                .match_indices(word)
                .filter(|(at, _)| !done.iter().any(|span| span.contains(*at)))
            {
                let text = if mark == NAME_MARK {
                    self.name.to_owned()
                } else {
                    description_at(at)
                };
                edits.push(Edit::replace(Span::sized(at, word.len()), text));
            }
        }
        apply_edits(file, edits)
    }

    fn fill(self, text: &str, description: &str) -> String {
        let [(_, name_word), (_, description_word)] = MARKS_AS_WORDS;
        text.replace(name_word, self.name)
            .replace(description_word, description)
    }
}

/// The description `line` as it is written at `at` in a page's body.
fn in_body(markdown: &Markdown, at: usize, line: &str) -> String {
    let is_in_code = |block: &&Block| markdown.literals(block).any(|span| span.contains(at));
    let Some(block) = markdown.block_at(at).filter(is_in_code) else {
        return escape_around_code(line);
    };
    let is_plain_text = matches!(markdown.language(block), Some("text" | "markdown" | "md"));
    if is_plain_text && !line.starts_with(['`', '~']) {
        line.to_owned()
    } else {
        for_code(line)
    }
}

/// The description `line`, or its mark again if code would take it for more than text.
fn for_code(line: &str) -> String {
    let is_safe = !line.contains(UNSAFE_IN_CODE) && !line.starts_with('~');
    if is_safe { line } else { DESCRIPTION_MARK }.to_owned()
}
