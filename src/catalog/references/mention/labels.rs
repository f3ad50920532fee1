//! The comments, marks and heads of columns that label some words as wrong or as a sample.

use super::{Mention, line_around};
use crate::{
    syntax::markdown::BlockKind,
    text::{condemns, names_a_sample, warns, word_count},
};

impl<'a> Mention<'a> {
    /// The comment that heads the words' group of lines, in a code block.
    pub fn comment_above(&self) -> Option<&'a str> {
        if self.block_kind() != Some(BlockKind::Code) {
            return None;
        }
        let above = self.block_so_far().lines().rev().skip(1).map(str::trim);
        let mut group = above.take_while(|line| !line.is_empty());
        group.find_map(|line| line.strip_prefix('#').or(line.strip_prefix("//")))
    }

    /// Whether a comment in their code block labels the words as wrong or as an example.
    pub fn is_labelled_as_sample(&self) -> bool {
        self.comment_labels().any(|label| {
            condemns(label) || (word_count(label) <= 1 && (warns(label) || names_a_sample(label)))
        })
    }

    /// Whether a comment in their code block says no more than "wrong" or "don't do this" of the words.
    pub fn is_labelled_as_wrong(&self) -> bool {
        self.comment_labels().any(condemns)
    }

    /// The opening words of the comment above the words, and of the one after them on their line.
    fn comment_labels(&self) -> impl Iterator<Item = &'a str> {
        let beside = line_around(self.text, self.span)
            .1
            .split_once(" # ")
            .filter(|_| self.block_kind() == Some(BlockKind::Code));
        let comments = [self.comment_above(), beside.map(|(_, comment)| comment)];
        comments
            .into_iter()
            .filter_map(|comment| comment?.split([':', '-', '—', '–', '(']).next())
    }

    /// Whether a cross before the words, or the head of their column, marks them as wrong.
    pub fn is_marked_as_wrong(&self) -> bool {
        let lead = line_around(self.text, self.span).0;
        let in_cell = lead.rsplit('|').next().unwrap_or(lead);
        in_cell.split('`').next().is_some_and(condemns)
            || self
                .column_heads()
                .and_then(|mut heads| heads.nth(self.column()))
                .is_some_and(condemns)
    }

    /// The cells of the header, if the words are in a table.
    pub fn column_heads(&self) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        let (above, header) = self.block_above()?;
        (above.kind == BlockKind::HeaderRow)
            .then(|| header.trim_start_matches('|').split('|').map(str::trim))
    }

    /// How many cells of their row stand before the words.
    pub fn column(&self) -> usize {
        let lead = line_around(self.text, self.span).0.trim_start();
        lead.trim_start_matches('|').matches('|').count()
    }
}
