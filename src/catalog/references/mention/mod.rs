//! What stands around some words in a page or a script: whether they instruct the model, or are only
//! quoted, warned against or given as an example.

mod broken_sample;
mod labels;

use crate::{
    catalog::Page,
    source::{SourceFile, Span},
    syntax::markdown::{Block, BlockKind, Markdown},
    text::{Context, has_phrase, names_a_sample, warns},
};

/// How far around the words to look, which bounds the work on a very long line.
const MAX_BYTES_AROUND: usize = 400;
/// The same for the code or the section above the words, and for the blocks above theirs.
const MAX_BYTES_ABOVE: usize = 4_000;
const MAX_BLOCKS_ABOVE: usize = 200;

/// Some words in a page or a script, with what stands around them.
pub struct Mention<'a> {
    text: &'a str,
    span: Span,
    /// `None` in the frontmatter and in a script.
    page: Option<&'a Page>,
    block: Option<&'a Block>,
}

impl<'a> Mention<'a> {
    pub fn new(page: &'a Page, span: Span) -> Self {
        Self::in_file(&page.file, Some(page), span)
    }

    /// `page` is set if `source` is Markdown.
    pub fn in_file(source: &'a SourceFile, page: Option<&'a Page>, span: Span) -> Self {
        let page = page.filter(|page| span.start >= page.body_start);
        let block = page.and_then(|page| page.markdown().block_at(span.start));
        Self {
            text: &source.text,
            span,
            page,
            block,
        }
    }

    fn markdown(&self) -> Option<&'a Markdown> {
        self.page.map(|page| page.markdown())
    }

    pub fn block_kind(&self) -> Option<BlockKind> {
        self.block.map(|block| block.kind)
    }

    pub fn is_code(&self) -> bool {
        self.block_kind() == Some(BlockKind::Code) || self.before().matches('`').count() % 2 == 1
    }

    /// The language of the code block that holds the words, which is empty if it names none.
    pub fn fence_language(&self) -> Option<&'a str> {
        self.markdown()?.language(self.block?)
    }

    /// Whether the words are in a code block that shows a script from its `#!` line on.
    pub fn is_in_whole_script(&self) -> bool {
        self.fence_language().is_some() && self.block_so_far().contains("\n#!/")
    }

    /// Whether the words are in an HTML comment, or on a line of code that is a comment.
    pub fn is_comment(&self) -> bool {
        if self.block_kind().is_none_or(|kind| kind == BlockKind::Code) {
            let before = line_around(self.text, self.span).0.trim_start();
            return before.contains("# ")
                || ["//", "* ", "-- "]
                    .iter()
                    .any(|mark| before.starts_with(mark));
        }
        self.markdown()
            .is_some_and(|markdown| markdown.is_in_comment(self.span.start))
    }

    /// Whether the sentence gives the words as one case of many, or they are in a sample.
    pub fn is_example(&self) -> bool {
        self.context().is_example() || self.is_in_sample()
    }

    /// Whether the words are in a sample: between `<example>` tags, or in a block quote that is
    /// introduced as an example or a template.
    pub fn is_in_sample(&self) -> bool {
        let is_quote = self.block.is_some_and(|block| block.is_quoted);
        self.is_in_example_tags() || (is_quote && self.introduction().is_some_and(names_a_sample))
    }

    /// Whether the words stand between `<example>` tags, or others such as `<bad_example>`.
    pub fn is_in_example_tags(&self) -> bool {
        self.is_in_tags_about("example")
    }

    /// Whether the words stand between tags that have `subject` in their name.
    pub fn is_in_tags_about(&self, subject: &str) -> bool {
        let start = self
            .text
            .ceil_char_boundary(self.span.start.saturating_sub(MAX_BYTES_ABOVE));
        let tags = self.text[start..self.span.start].rsplit('<');
        let mut names = tags.filter_map(|tag| tag.split_once('>')?.0.split(' ').next());
        let nearest = names
            .find(|name| name.to_ascii_lowercase().contains(subject) && !name.contains(['.', '@']));
        nearest.is_some_and(|name| !name.starts_with('/'))
    }

    /// The sentence around the words; in code and frontmatter, no more than their line.
    pub fn context(&self) -> Context<'a> {
        let after = match self.block.filter(|block| block.is_prose()) {
            Some(block) => &self.text[self.span.end..block.span.end.max(self.span.end)],
            None => line_around(self.text, self.span).1,
        };
        Context::between(self.before(), after)
    }

    /// The line that holds the words, and the one before.
    pub fn surroundings(&self) -> &'a str {
        let (before, after) = line_around(self.text, self.span);
        let above = self.text[..self.span.start - before.len()]
            .trim_end_matches([' ', '\r', '\n'])
            .len();
        &self.text[above - line_around(self.text, Span::empty(above)).0.len()
            ..self.span.end + after.len()]
    }

    pub fn block_so_far(&self) -> &'a str {
        let limit = self
            .text
            .ceil_char_boundary(self.span.start.saturating_sub(MAX_BYTES_ABOVE));
        &self.text[self
            .block
            .map_or(limit, |block| block.span.start.max(limit))..self.span.start]
    }

    /// The headings that the words are under, as they are written, the innermost first.
    pub fn titles(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let blocks = self.markdown().map_or(&[][..], |markdown| &markdown.blocks);
        let above = &blocks[..blocks.partition_point(|block| block.span.start <= self.span.start)];
        let mut titles = Vec::new();
        let mut level = u8::MAX;
        for block in above.iter().rev().take(MAX_BLOCKS_ABOVE) {
            if let Some(own) = block.heading_level().filter(|&own| own < level) {
                level = own;
                titles.push(line_around(self.text, Span::empty(block.span.start)).1);
            }
        }
        titles.into_iter()
    }

    pub fn is_quoted(&self) -> bool {
        // In the frontmatter, the first quote may be YAML's own.
        let before = self.before();
        let before = if self.block.is_some() {
            before
        } else {
            before.split_once(": \"").map_or(before, |(_, v)| v)
        };
        before.matches(['"', '“', '”']).count() % 2 == 1 || before.ends_with(['\'', '‘'])
    }

    /// The part of the sentence, or of the line of code, that comes before the words.
    pub fn lead(&self) -> &'a str {
        self.context().last_clause()
    }

    /// Whether the sentence, or the line that introduces the list or the code, speaks against the words.
    pub fn is_warned_against(&self) -> bool {
        self.context().is_warned_against() || self.introduction().is_some_and(warns)
    }

    /// Whether the line that holds the words has any of `phrases`.
    pub fn line_has(&self, phrases: &[&str]) -> bool {
        let (before, after) = line_around(self.text, self.span);
        phrases
            .iter()
            .any(|phrase| has_phrase(before, phrase) || has_phrase(after, phrase))
    }

    /// The block up to the words; in code and frontmatter, the line.
    fn before(&self) -> &'a str {
        let text = self.text;
        match self.block.filter(|block| block.is_prose()) {
            Some(block) => {
                &text[reach_back(text, self.span.start).max(block.span.start)..self.span.start]
            }
            None => line_around(text, self.span).0,
        }
    }

    /// The heading or the sentence ending in a colon that stands right above the list, table or code.
    pub fn introduction(&self) -> Option<&'a str> {
        self.block
            .filter(|block| block.kind != BlockKind::Paragraph || block.is_quoted)?;
        self.lead_in()
    }

    /// The same for a block of any kind.
    pub fn lead_in(&self) -> Option<&'a str> {
        let (above, source) = self.block_above()?;
        let is_label = above.heading_level().is_some_and(|level| level > 1)
            || above.kind == BlockKind::HeaderRow;
        (is_label || source.trim_end_matches(['*', '_']).ends_with(':'))
            .then(|| Context::between(source, "").last_clause())
    }

    /// What stands right above the list, up to its first colon or bracket.
    pub fn label_of_list(&self) -> Option<&'a str> {
        self.block.filter(|block| block.kind == BlockKind::Item)?;
        self.block_above()?.1.split([':', '(']).next()
    }

    /// The block right above that of the words, or above their whole list or table, and its text.
    fn block_above(&self) -> Option<(&'a Block, &'a str)> {
        let own = self.block?;
        let blocks = &self.page?.markdown().blocks;
        let earlier = blocks[..blocks.partition_point(|block| block.span.start < own.span.start)]
            .iter()
            .rev();
        let is_sibling = |block: &&Block| {
            matches!(own.kind, BlockKind::Item | BlockKind::Row)
                && block.kind == own.kind
                && block.depth == own.depth
        };
        let above = earlier.take(30).find(|block| !is_sibling(block))?;
        let text = self.text;
        let source =
            text[reach_back(text, above.span.end).max(above.span.start)..above.span.end].trim_end();
        Some((above, source))
    }
}

/// What the line has before `span` and after it, within reach.
pub fn line_around(text: &str, span: Span) -> (&str, &str) {
    let (before, after) = (
        &text[reach_back(text, span.start)..span.start],
        following(text, span.end),
    );
    let start = memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |at| at + 1);
    (
        &before[start..],
        &after[..memchr::memchr2(b'\n', b'\r', after.as_bytes()).unwrap_or(after.len())],
    )
}

/// The text from `offset` on, within reach.
pub fn following(text: &str, offset: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + MAX_BYTES_AROUND)]
}

pub(super) fn reach_back(text: &str, offset: usize) -> usize {
    text.ceil_char_boundary(offset.saturating_sub(MAX_BYTES_AROUND))
}
