//! The SKILL.md of a new skill, while its keys are being set.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::{
    change::{Edit, apply_edits},
    source::{Encoding, SourceFile, Span},
    syntax::{
        Document,
        yaml::{Node, Pair, quote_if_needed},
    },
    text::phrasing::on_one_line,
};

const INDENT: usize = 2;

pub struct NewFrontmatter(Document);

impl NewFrontmatter {
    pub fn parse(path: PathBuf, text: String) -> Result<Self> {
        let document = Document::parse(SourceFile::new(path, text, Encoding::Utf8))
            .map_err(|error| anyhow!("SKILL.md {error}"))?;
        if document.frontmatter.is_err() {
            bail!("SKILL.md would have no readable frontmatter");
        }
        Ok(Self(document))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn into_text(self) -> String {
        self.0.file.text.clone()
    }

    fn pairs(&self) -> &[Pair] {
        self.0
            .frontmatter
            .as_ref()
            .map_or(&[], |frontmatter| &frontmatter.pairs)
    }

    /// Takes each key of `other`, unless it has the same value here.
    pub fn take_over(&mut self, other: &Self) -> Result<()> {
        fn texts(value: &Node) -> Vec<Option<&str>> {
            value
                .items()
                .iter()
                .map(Node::text)
                .chain([value.text()])
                .collect()
        }
        for pair in other.pairs() {
            let own = self.descend(pair.name()).0;
            // `supports` has no option, so a template's own stands.
            let is_kept = own.is_some_and(|own| {
                texts(&own.value) == texts(&pair.value) || pair.name() == "supports"
            });
            if !is_kept {
                self.set(pair.name(), other.written(pair), None)?;
            }
        }
        Ok(())
    }

    /// What follows the colon of `pair`, as it is written.
    fn written(&self, pair: &Pair) -> &str {
        let after_key = self
            .0
            .file
            .slice(Span::new(pair.key.span.end, self.end_of(pair)));
        after_key
            .split_once(':')
            .map_or("", |(_, value)| value.trim_start_matches(' '))
    }

    /// Whether `key` has a value. Each dot in it goes down one level.
    pub fn has(&self, key: &str) -> bool {
        let (found, _, missing) = self.descend(key);
        missing.is_empty() && found.is_some_and(|pair| !pair.value.is_blank())
    }

    /// Gives `key` the YAML `value`. A `note` becomes a comment above it.
    pub fn set(&mut self, key: &str, value: &str, note: Option<&str>) -> Result<()> {
        let file = &self.0.file;
        let column = |pair: &Pair| pair.key.span.start - file.line_at(pair.key.span.start).start;
        let edit = match self.descend(key) {
            (Some(pair), _, missing) if missing.is_empty() => {
                let whole = Span::new(pair.key.span.start - column(pair), self.end_of(pair));
                Edit::replace(whole, lines(&[pair.name()], value, note, column(pair)))
            }
            (_, [.., last], missing) => {
                let end = file.line_at(self.end_of(last)).end;
                Edit::replace(
                    Span::empty(end),
                    format!("\n{}", lines(&missing, value, note, column(last))),
                )
            }
            (Some(parent), [], missing) => {
                let end = file.line_at(self.end_of(parent)).end;
                Edit::replace(
                    Span::empty(end),
                    format!(
                        "\n{}",
                        lines(&missing, value, note, column(parent) + INDENT)
                    ),
                )
            }
            (None, [], missing) => Edit::replace(
                Span::empty(file.line_span(2).start),
                lines(&missing, value, note, 0) + "\n",
            ),
        };
        let edited = Self::parse(self.path().to_owned(), apply_edits(file, vec![edit])).ok();
        *self = edited
            .filter(|edited| edited.descend(key).2.is_empty())
            .with_context(|| format!("cannot set `{key}`, as what should hold it is not a map with one key on each line"))?;
        Ok(())
    }

    /// The deepest pair on the way to `key`, the pairs below it, and the parts of `key` that are not there.
    fn descend<'k>(&self, key: &'k str) -> (Option<&Pair>, &[Pair], Vec<&'k str>) {
        if let Some(pair) = self.pairs().iter().find(|pair| pair.name() == key) {
            return (Some(pair), pair.value.pairs(), Vec::new());
        }
        let mut missing: Vec<&str> = key.split('.').collect();
        let (mut found, mut pairs) = (None, self.pairs());
        while let Some(pair) = missing
            .first()
            .and_then(|part| pairs.iter().find(|pair| pair.name() == *part))
        {
            (found, pairs) = (Some(pair), pair.value.pairs());
            missing.remove(0);
        }
        (found, pairs, missing)
    }

    fn end_of(&self, pair: &Pair) -> usize {
        let text = &self.0.file.text;
        let colon = text[pair.key.span.end..].find(':').map_or(0, |at| at + 1);
        pair.span().trimmed(text).end.max(pair.key.span.end + colon)
    }
}

/// `value` under the nested keys `path`, of which the first stands in `column`.
fn lines(path: &[&str], value: &str, note: Option<&str>, column: usize) -> String {
    let mut lines = Vec::new();
    for (depth, key) in path.iter().enumerate() {
        let (indent, key) = (" ".repeat(column + depth * INDENT), quote_if_needed(key));
        if depth + 1 < path.len() {
            lines.push(format!("{indent}{key}:"));
            continue;
        }
        lines.extend(note.map(|note| format!("{indent}# {}", on_one_line(note))));
        let gap = if value.starts_with(['\r', '\n']) {
            ""
        } else {
            " "
        };
        lines.push(format!("{indent}{key}:{gap}{value}"));
    }
    lines.join("\n")
}
