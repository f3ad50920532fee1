//! Sorts SKILL.md's keys into the top level and `metadata:`. A key keeps its
//! bytes unless it moves or is in a style that the reference validator rejects,
//! and its comments go where it goes.

use rustc_hash::FxHashSet;

use super::{strict, values};
use crate::{
    change::Edit,
    hosts::{Host, MAX_COMPATIBILITY},
    rules::known_keys,
    schema::Schema,
    source::{SourceFile, Span},
    syntax::{
        Document, lines,
        yaml::{Pair, quote_if_needed},
    },
};

const METADATA: &str = "metadata";

/// A key, its value, and the lines that they take.
struct KeyBlock<'a> {
    pair: &'a Pair,
    /// From the comments above the key to those above the next one.
    span: Span,
    /// Where the key's line starts.
    line: usize,
}

struct FrontmatterWriter<'a> {
    file: &'a SourceFile,
    comments: &'a [Span],
    readers: &'a [Host],
}

/// `readers` are the hosts whose keys stay. With none, the result is for any reader of the specification.
pub fn edits(document: &Document, readers: &[Host]) -> Vec<Edit> {
    let Ok(frontmatter) = &document.frontmatter else {
        return Vec::new();
    };
    let file = &*document.file;
    let writer = FrontmatterWriter {
        file,
        comments: &frontmatter.comments,
        readers,
    };
    let blocks = writer.blocks(&frontmatter.pairs, frontmatter.span);
    let is_block_map = writer.column_of(&blocks) == Some(0);
    let moved: Vec<&KeyBlock<'_>> = blocks
        .iter()
        .filter(|block| writer.type_at_top(block.pair).is_none())
        .collect();

    let mut edits = Vec::new();
    for block in &blocks {
        let text = match writer.type_at_top(block.pair) {
            None => String::new(),
            Some(_) if block.pair.name() == METADATA => writer.metadata(Some(block), &moved),
            Some(_) if is_block_map && writer.is_kept_at_top(block) => continue,
            Some(expected) => writer.entry(
                block,
                block.pair.name(),
                &values::typed(file, block.pair, expected),
                0,
            ),
        };
        edits.push(Edit::replace(block.span, text));
    }
    if frontmatter.get(METADATA).is_none() {
        edits.push(Edit::replace(
            Span::empty(frontmatter.span.end),
            writer.metadata(None, &moved),
        ));
    }
    // The reference validator would read a tab after the opening `---` as YAML.
    edits.push(Edit::replace(file.line_span(1), "---"));
    edits
}

/// The type that its readers expect of a key that stays at the top level.
pub fn type_at_top(file: &SourceFile, pair: &Pair, readers: &[Host]) -> Option<Schema<'static>> {
    match pair.name() {
        "compatibility" if values::phrase(file, pair).chars().count() > MAX_COMPATIBILITY => None,
        // Hosts take a list too, but the specification and uploads do not.
        values::ALLOWED_TOOLS if readers.is_empty() => Some(Schema::Scalar),
        name => known_keys(readers)
            .find(|key| key.name == name)
            .map(|key| key.schema),
    }
}

impl<'a> FrontmatterWriter<'a> {
    fn type_at_top(&self, pair: &Pair) -> Option<Schema<'static>> {
        type_at_top(self.file, pair, self.readers)
    }

    fn is_kept_at_top(&self, block: &KeyBlock<'_>) -> bool {
        let is_mistyped = self.type_at_top(block.pair).is_some_and(Schema::is_text)
            && block.pair.value.text().is_none();
        !is_mistyped && self.is_strict(block, block.span)
    }

    fn is_strict(&self, block: &KeyBlock<'_>, span: Span) -> bool {
        strict::accepts(self.file, span, block.pair, self.comments_in(span))
    }

    /// `metadata:` with the keys that it had and those that move in; nothing if there are none.
    fn metadata(&self, existing: Option<&KeyBlock<'a>>, moved: &[&KeyBlock<'_>]) -> String {
        let own = existing.map_or(Vec::new(), |block| self.blocks_under(block));
        let column = self.column_of(&own).filter(|&column| column > 0);
        let indent = column.unwrap_or(2);
        let header = existing.map_or(Span::empty(0), |block| {
            Span::new(
                block.span.start,
                own.first().map_or(block.span.end, |first| first.span.start),
            )
        });
        let mut text = self.comment_lines(header, 0);
        if own.is_empty() && moved.is_empty() {
            return text;
        }
        text.push_str("metadata:\n");

        let moved_keys: FxHashSet<&str> = moved.iter().map(|block| block.pair.name()).collect();
        let mut taken: FxHashSet<String> = FxHashSet::default();
        for block in &own {
            let name = block.pair.name();
            let rival = moved_keys
                .contains(name)
                .then(|| moved.iter().find(|other| other.pair.name() == name))
                .flatten();
            let value = values::string(block.pair, indent);
            if rival.is_some_and(|rival| values::string(rival.pair, indent) == value) {
                continue;
            }
            // The top-level key is the one in force, so it gets the name.
            let key = free_key(name, |key| moved_keys.contains(key) || taken.contains(key));
            let is_kept = column.is_some() && key == name && block.pair.value.as_str().is_some();
            text += &if is_kept && self.is_strict(block, block.span) {
                lines(self.file.slice(block.span))
                    .map(|(_, line)| format!("{line}\n"))
                    .collect()
            } else {
                self.entry(block, &key, &value, indent)
            };
            taken.insert(key);
        }
        for block in moved {
            let key = free_key(block.pair.name(), |key| taken.contains(key));
            text += &self.entry(block, &key, &values::string(block.pair, indent), indent);
            taken.insert(key);
        }
        text
    }

    /// `key` and what follows its colon, below all of the block's comments.
    fn entry(&self, block: &KeyBlock<'_>, key: &str, value: &str, indent: usize) -> String {
        format!(
            "{}{:indent$}{}:{value}\n",
            self.comment_lines(block.span, indent),
            "",
            quote_if_needed(key)
        )
    }

    fn comment_lines(&self, span: Span, indent: usize) -> String {
        let line = |&comment: &Span| {
            format!(
                "{:indent$}{}\n",
                "",
                strict::comment(self.file.slice(comment))
            )
        };
        self.comments_in(span).iter().map(line).collect()
    }

    fn comments_in(&self, span: Span) -> &'a [Span] {
        let before = |offset: usize| {
            self.comments
                .partition_point(|comment| comment.start < offset)
        };
        &self.comments[before(span.start)..before(span.end).max(before(span.start))]
    }

    /// Cuts `whole` into one block for each of `pairs`.
    fn blocks(&self, pairs: &'a [Pair], whole: Span) -> Vec<KeyBlock<'a>> {
        let mut blocks: Vec<KeyBlock<'a>> = Vec::new();
        for pair in pairs {
            let key = pair.key.span.start;
            let line = if self.is_first_on_its_line(key) {
                self.line_start(key)
            } else {
                key
            };
            let start = blocks.last_mut().map_or(whole.start, |previous| {
                // An indented comment is the end of the value above, and would join a block scalar if it moved.
                let between = self.comments_in(Span::new(previous.pair.span().end.min(line), line));
                let is_in_line = |comment: &&Span| {
                    self.is_first_on_its_line(comment.start)
                        && comment.start - self.line_start(comment.start) <= key - line
                };
                let above = between.iter().rev().take_while(is_in_line).last();
                previous.span.end = above.map_or(line, |comment| self.line_start(comment.start));
                previous.span.end
            });
            blocks.push(KeyBlock {
                pair,
                span: Span::new(start, whole.end),
                line,
            });
        }
        blocks
    }

    fn blocks_under(&self, parent: &KeyBlock<'a>) -> Vec<KeyBlock<'a>> {
        let (pairs, end) = (parent.pair.value.pairs(), parent.span.end);
        if self.file.slice(parent.pair.value.span).starts_with('*') {
            // An alias: its keys are written elsewhere, and have no lines here.
            return pairs
                .iter()
                .map(|pair| KeyBlock {
                    pair,
                    span: Span::empty(end),
                    line: end,
                })
                .collect();
        }
        let below_key = self
            .file
            .line_span(self.file.line_of(parent.pair.key.span.end) + 1)
            .start;
        self.blocks(
            pairs,
            Span::new(
                pairs
                    .first()
                    .map_or(end, |first| below_key.min(first.key.span.start)),
                end,
            ),
        )
    }

    /// The column of a block map's keys; `None` for a map in any other style.
    fn column_of(&self, blocks: &[KeyBlock<'_>]) -> Option<usize> {
        let column = |block: &KeyBlock<'_>| {
            let key = block.pair.key.span.start;
            (block.span.contains(key) && self.is_first_on_its_line(key)).then(|| key - block.line)
        };
        let first = column(blocks.first()?)?;
        blocks
            .iter()
            .all(|block| column(block) == Some(first))
            .then_some(first)
    }

    fn line_start(&self, offset: usize) -> usize {
        self.file.line_at(offset).start
    }

    fn is_first_on_its_line(&self, offset: usize) -> bool {
        self.file.text[self.line_start(offset)..offset]
            .bytes()
            .all(|byte| byte == b' ')
    }
}

fn free_key(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_usize..).map(|number| format!("{name}-{number}"));
    std::iter::once(name.to_owned())
        .chain(numbered)
        .find(|key| !is_taken(key))
        .unwrap_or_default()
}
