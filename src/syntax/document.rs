use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::bail;

use super::{
    Frontmatter, FrontmatterError, frontmatter, limits,
    markdown::{BlockKind, Markdown},
};
use crate::source::{Files, Place, ReadError, SourceFile, Span, paths};

/// A Markdown file: its frontmatter, and a body that is parsed on first use.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<SourceFile>,
    pub frontmatter: Result<Frontmatter, FrontmatterError>,
    /// Where the text after the frontmatter starts.
    pub body_start: usize,
    markdown: OnceLock<Arc<Markdown>>,
}

impl Document {
    pub fn read(files: &Files, path: &Path) -> Result<Self, ReadError> {
        Self::parse(files.read(path)?)
    }

    pub fn parse(file: Arc<SourceFile>) -> Result<Self, ReadError> {
        let (frontmatter, body_start) = frontmatter::parse(&file.text);
        limits::check(&file, body_start)?;
        Ok(Self {
            file,
            frontmatter,
            body_start,
            markdown: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn body(&self) -> &str {
        &self.file.text[self.body_start..]
    }

    /// Where Git has marked the start of a merge conflict. A sample in a code block is none.
    pub fn conflict_markers(&self) -> impl Iterator<Item = usize> {
        let text = &self.file.text;
        let starts_line = |&at: &usize| at == 0 || text[..at].ends_with(['\n', '\r']);
        let is_outside_code = |&at: &usize| {
            self.markdown()
                .block_at(at)
                .is_none_or(|block| block.kind != BlockKind::Code)
        };
        memchr::memmem::find_iter(text.as_bytes(), "<<<<<<< ")
            .filter(starts_line)
            .filter(is_outside_code)
    }

    pub fn is_blank(&self) -> bool {
        self.file.text.trim().is_empty()
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown
            .get_or_init(|| Arc::new(Markdown::parse(&self.file, self.body_start)))
    }

    pub fn at(&self, span: Span) -> Place {
        self.file.at(span)
    }

    /// The first line, for a finding about the file as a whole.
    pub fn top(&self) -> Place {
        self.at(super::lines(&self.file.text)
            .next()
            .map_or(Span::empty(0), |(span, _)| span))
    }

    /// Fails, for a command that builds on the file, if it has a frontmatter that cannot be read.
    pub fn require_readable_keys(&self) -> anyhow::Result<()> {
        let shown = paths::display(self.path());
        match &self.frontmatter {
            Ok(_) | Err(FrontmatterError::Absent) => Ok(()),
            Err(FrontmatterError::Invalid(error)) => {
                let line = self.file.line_of(error.span.start);
                bail!("{shown}:{line}: {}; {}", error.message, error.help)
            }
            Err(FrontmatterError::Unclosed) => {
                bail!("`{shown}` has no `---` to close its frontmatter; add one")
            }
            Err(FrontmatterError::NotFirst(_)) => {
                bail!("`{shown}` has text above its frontmatter; start the file with `---`")
            }
        }
    }

    /// The frontmatter's top-level string `key`, and its span.
    pub fn string(&self, key: &str) -> Option<(&str, Span)> {
        let value = &self.frontmatter.as_ref().ok()?.get(key)?.value;
        Some((value.as_str()?, value.span))
    }
}

#[cfg(test)]
impl Document {
    pub fn from_text(text: &str) -> Self {
        Self::parse(SourceFile::new(
            "test.md".into(),
            text.to_owned(),
            crate::source::Encoding::Utf8,
        ))
        .unwrap()
    }
}
