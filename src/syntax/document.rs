use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Frontmatter, FrontmatterError, frontmatter, limits,
    markdown::{self, Markdown},
};
use crate::source::{Files, Place, ReadError, SourceFile, Span};

/// A Markdown file: its frontmatter, and a body that is parsed on first use.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<SourceFile>,
    pub frontmatter: Result<Frontmatter, FrontmatterError>,
    /// Where the text after the frontmatter starts.
    pub body_start: usize,
    markdown: OnceLock<Arc<Markdown>>,
    parts: OnceLock<Box<[Part]>>,
}

#[derive(Clone, Debug)]
struct Part {
    span: Span,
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
            parts: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn body(&self) -> &str {
        &self.file.text[self.body_start..]
    }

    pub fn is_blank(&self) -> bool {
        self.file.text.trim().is_empty()
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown
            .get_or_init(|| self.parse_within(Span::new(self.body_start, self.file.text.len())))
    }

    /// The body around `offset`: at least from the heading above it to the next one.
    pub fn markdown_at(&self, offset: usize) -> &Markdown {
        match self.part_at(offset) {
            Some(part) => part.markdown.get_or_init(|| self.parse_within(part.span)),
            None => self.markdown(),
        }
    }

    /// Hands `read` the body, at least from the heading above `offset` to the end.
    pub fn with_markdown_from<T>(&self, offset: usize, read: impl FnOnce(&Markdown) -> T) -> T {
        match self
            .part_at(offset)
            .filter(|part| part.span.start > self.body_start)
        {
            Some(part) => {
                read(&self.parse_within(Span::new(part.span.start, self.file.text.len())))
            }
            None => read(self.markdown()),
        }
    }

    /// `None` where the whole body is parsed already, or cannot be cut.
    fn part_at(&self, offset: usize) -> Option<&Part> {
        if self.markdown.get().is_some() {
            return None;
        }
        let parts = self.parts.get_or_init(|| {
            let spans = markdown::parts(&self.file.text, self.body_start);
            spans
                .into_iter()
                .map(|span| Part {
                    span,
                    markdown: OnceLock::new(),
                })
                .collect()
        });
        (parts.len() > 1).then(|| {
            &parts[parts
                .partition_point(|part| part.span.start <= offset)
                .saturating_sub(1)]
        })
    }

    fn parse_within(&self, span: Span) -> Arc<Markdown> {
        Arc::new(Markdown::parse(&self.file, self.body_start, span))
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
