use std::{ops::Range, path::PathBuf};

use super::{Block, Markdown, RunKind};
use crate::source::{Encoding, SourceFile, Span};

/// A block's running text, for finding phrases across line breaks and emphasis.
/// Code is one object replacement character, and a cell ends in a line break.
pub struct Prose {
    pub text: String,
    /// Where each run starts in `text`, and its source.
    origins: Vec<(usize, Span)>,
}

impl Markdown {
    pub fn prose(&self, block: &Block) -> Prose {
        let mut prose = Prose {
            text: String::new(),
            origins: Vec::new(),
        };
        for run in &self.runs[block.runs.clone()] {
            prose.origins.push((prose.text.len(), run.span));
            prose.text.push_str(match run.kind {
                RunKind::Literal => "\u{FFFC}",
                RunKind::CellEnd => "\n",
                RunKind::Text | RunKind::Break => self.run_text(run),
            });
        }
        prose
    }
}

impl Prose {
    /// Where `range` of the text was written in `source`.
    pub fn span_of(&self, range: Range<usize>, source: &str) -> Span {
        let locate = |offset: usize, run_of: usize| {
            let index = self
                .origins
                .partition_point(|&(start, _)| start <= run_of)
                .saturating_sub(1);
            self.origins.get(index).map_or(0, |&(start, span)| {
                source.floor_char_boundary((span.start + offset - start).min(span.end))
            })
        };
        let start = locate(range.start, range.start);
        Span::new(
            start,
            locate(range.end, range.end.saturating_sub(1).max(range.start)).max(start),
        )
    }
}

impl Markdown {
    /// What a reader sees of a snippet of Markdown, such as a frontmatter value with a link in it.
    pub fn render_plain(snippet: &str) -> String {
        let file = SourceFile::new(PathBuf::new(), snippet.to_owned(), Encoding::Utf8);
        let markdown = Self::parse(&file, 0);
        markdown
            .blocks
            .iter()
            .map(|block| markdown.text(block))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
