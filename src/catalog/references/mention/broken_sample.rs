//! Words that their author put in a fenced sample, and that Markdown reads as prose.

use super::{MAX_BYTES_ABOVE, Mention, following};
use crate::{syntax::markdown::fences, text::lists};

impl Mention<'_> {
    /// Whether the words were meant to be in a fenced sample of Markdown, which was closed early or never opened.
    pub fn is_in_broken_sample(&self) -> bool {
        self.is_above_leftover_fence()
            || self.is_after_nested_fence()
            || self.is_above_lengthened_fence()
    }

    /// A formatter takes the leftover end of a broken sample for the start of a block, and makes that fence longer.
    fn is_above_lengthened_fence(&self) -> bool {
        let text = self.text;
        let end = text.floor_char_boundary(self.span.end + MAX_BYTES_ABOVE);
        let next = fences(&text[..end], self.span.end).next();
        let start = text.ceil_char_boundary(self.span.start.saturating_sub(MAX_BYTES_ABOVE));
        self.fence_language().is_none()
            && fences(&text[..self.span.start], start)
                .any(|fence| fence.span.len() > 3 && lists("markdown md", fence.label))
            && next.is_some_and(|fence| {
                text[fence.span.range()].starts_with("````") && fence.looks_like_closing(text)
            })
    }

    /// Whether the paragraph ends at a bare fence above a blank line, which was meant to close something.
    fn is_above_leftover_fence(&self) -> bool {
        let Some(block) = self.block.filter(|block| block.is_prose()) else {
            return false;
        };
        let mut below = following(self.text, block.span.end)
            .lines()
            .skip(1)
            .map(str::trim);
        below.next() == Some("```") && below.next().is_none_or(str::is_empty)
    }

    fn is_after_nested_fence(&self) -> bool {
        let text = self.text;
        let start = text.ceil_char_boundary(self.span.start.saturating_sub(MAX_BYTES_ABOVE));
        let end = text.floor_char_boundary(self.span.end + MAX_BYTES_ABOVE);
        let (mut depth, mut is_nested) = (0, false);
        for fence in fences(&text[..end], start) {
            let is_after = fence.span.start > self.span.start;
            match (depth, fence.label) {
                (0, _) if is_after => return false,
                (0, label) => {
                    (depth, is_nested) = (usize::from(lists("markdown md", label)), false)
                }
                // A nested block need not name its language, but only one level down is it plain that it opens.
                (_, label)
                    if !label.is_empty() || (depth == 1 && fence.looks_like_opening(text)) =>
                {
                    (depth, is_nested) = (depth + 1, is_nested || !is_after)
                }
                (1, _) if is_after => return is_nested,
                _ => depth -= 1,
            }
        }
        false
    }
}
