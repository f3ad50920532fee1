//! Markdown as a flat list of blocks, with links, comments and sections.

mod anchors;
mod escape;
mod fences;
mod links;
mod parse;
mod prose;
mod section;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

pub use anchors::slug;
pub use escape::{escape, escape_around_code, escape_target};
pub use fences::{Fence, fences};
pub use links::{Link, LinkKind, has_scheme, possible_links};
pub use section::{Section, heading_key, is_heading_line};

use crate::source::{SourceFile, Span, Spanned};

#[derive(Debug)]
pub struct Markdown {
    pub file: Arc<SourceFile>,
    /// In reading order.
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    /// The text of each `[text][name]`, with the target that `name` stands for.
    pub references: Vec<Spanned>,
    /// Each `<!-- -->` outside code, with its markers.
    pub comments: Vec<Span>,
    /// Whole lists, list items, tables and block quotes.
    pub containers: Vec<Span>,
    /// Raw HTML outside comments.
    html: Vec<Span>,
    runs: Vec<Run>,
    /// The position and [`heading_key`] of each heading and each line in bold.
    titles: OnceLock<Vec<(usize, String)>>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// An item's span starts at its marker and leaves out what is nested in it.
    pub span: Span,
    /// How many lists it is in.
    pub depth: usize,
    pub is_quoted: bool,
    runs: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// A list item's first paragraph.
    Item,
    HeaderRow,
    Row,
    Code,
    Html,
}

/// A piece of a block's text.
#[derive(Debug)]
struct Run {
    kind: RunKind,
    span: Span,
    /// The text, where it is not the source's own, as for `&amp;`.
    decoded: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunKind {
    Text,
    /// Inline code, a code block's line, or an autolink: shown, but not prose.
    Literal,
    Break,
    CellEnd,
}

impl Block {
    pub fn heading_level(&self) -> Option<u8> {
        match self.kind {
            BlockKind::Heading(level) if !self.is_quoted => Some(level),
            _ => None,
        }
    }

    /// Whether it is text for reading, as opposed to code or raw HTML.
    pub fn is_prose(&self) -> bool {
        !matches!(self.kind, BlockKind::Code | BlockKind::Html)
    }
}

impl Markdown {
    /// A block as a reader sees it: no markup, inline code kept, cells joined by ` | `.
    pub fn text(&self, block: &Block) -> String {
        match block.kind {
            BlockKind::Row | BlockKind::HeaderRow => self.cells(block).join(" | "),
            _ => self.join(&self.runs[block.runs.clone()]),
        }
    }

    /// A table row's cells; for any other block, its text as one cell.
    pub fn cells(&self, block: &Block) -> Vec<String> {
        self.runs[block.runs.clone()]
            .split_inclusive(|run| run.kind == RunKind::CellEnd)
            .map(|cell| self.join(cell))
            .collect()
    }

    /// The span of a block's content: without a heading's `#` or an item's marker.
    pub fn content_span(&self, block: &Block) -> Span {
        let source = self.file.slice(block.span);
        let content = match block.kind {
            BlockKind::Item => source
                .split_once(char::is_whitespace)
                .map_or("", |(_, rest)| rest),
            BlockKind::Heading(_) => source.trim_start_matches('#'),
            _ => source,
        };
        Span::new(block.span.end - content.len(), block.span.end).trimmed(&self.file.text)
    }

    /// The spans of a block's inline code, or of a code block's text.
    pub fn literals(&self, block: &Block) -> impl Iterator<Item = Span> {
        self.runs[block.runs.clone()]
            .iter()
            .filter(|run| run.kind == RunKind::Literal)
            .map(|run| run.span)
    }

    /// The language of a code block, which is empty if it names none. Other blocks have `None`.
    pub fn language(&self, block: &Block) -> Option<&str> {
        if block.kind != BlockKind::Code {
            return None;
        }
        let opening = fences(&self.file.text[..block.span.end], block.span.start)
            .next()
            .filter(|fence| fence.span.start == block.span.start);
        let language = opening.and_then(|fence| fence.label.split_whitespace().next());
        Some(language.unwrap_or_default())
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let next = self
            .comments
            .partition_point(|comment| comment.end <= offset);
        self.comments
            .get(next)
            .is_some_and(|comment| comment.contains(offset))
    }

    /// What a reader sees of a block, piece by piece: where it is written, its text, and whether that is literal.
    pub fn pieces(&self, block: &Block) -> impl Iterator<Item = (Span, &str, bool)> {
        let runs = self.runs[block.runs.clone()].iter();
        runs.map(|run| (run.span, self.run_text(run), run.kind == RunKind::Literal))
    }

    /// The block that holds `offset`.
    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        self.blocks[..self
            .blocks
            .partition_point(|block| block.span.start <= offset)]
            .last()
            .filter(|block| block.span.contains(offset))
    }

    fn run_text<'a>(&'a self, run: &'a Run) -> &'a str {
        match run.kind {
            RunKind::Break | RunKind::CellEnd => " ",
            RunKind::Text | RunKind::Literal => run
                .decoded
                .as_deref()
                .unwrap_or_else(|| self.file.slice(run.span)),
        }
    }

    fn join(&self, runs: &[Run]) -> String {
        let mut text = String::with_capacity(runs.iter().map(|run| self.run_text(run).len()).sum());
        text.extend(runs.iter().map(|run| self.run_text(run)));
        if text.is_ascii() && text.trim().len() == text.len() {
            text
        } else {
            text.trim().replace('\u{A0}', " ")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Document;

    #[test]
    fn blocks_are_flat_and_lose_their_markup() {
        let text = "---\na: b\n---\n# *Title*\n\n- one `x`\n  two &amp; three\n  - nested\n\n| A | B |\n|---|---|\n| `1` | 2 |\n\n```sh\n# not a heading\n```\n";
        for text in [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
        ] {
            let document = Document::from_text(&text);
            let markdown = document.markdown();
            let blocks: Vec<_> = markdown
                .blocks
                .iter()
                .map(|block| (block.kind, block.depth, markdown.text(block)))
                .collect();
            let expected = [
                (BlockKind::Heading(1), 0, "Title"),
                (BlockKind::Item, 1, "one x two & three"),
                (BlockKind::Item, 2, "nested"),
                (BlockKind::HeaderRow, 0, "A | B"),
                (BlockKind::Row, 0, "1 | 2"),
                (BlockKind::Code, 0, "# not a heading"),
            ];
            assert_eq!(
                blocks,
                expected.map(|(kind, depth, text)| (kind, depth, text.to_owned()))
            );
            assert_eq!(
                document
                    .file
                    .slice(markdown.content_span(&markdown.blocks[2])),
                "nested"
            );
        }
    }
}
