use std::ops::Deref;

use super::{Limitations, Page, Triggers, statements};
use crate::{
    source::{Span, Spanned},
    syntax::markdown::{Block, BlockKind},
    text::word_count,
};

/// A skill's README, read for what it says about the skill.
#[derive(Clone, Copy)]
pub struct Readme<'a>(pub &'a Page);

impl Deref for Readme<'_> {
    type Target = Page;

    fn deref(&self) -> &Page {
        self.0
    }
}

impl<'a> Readme<'a> {
    pub fn triggers(self) -> Option<&'a Triggers> {
        self.0.triggers()
    }

    pub fn limitations(self) -> &'a Limitations {
        self.0.limitations()
    }

    /// The "Purpose" section, or else the first paragraph. The span is its first block's.
    pub fn purpose(&self) -> Option<Spanned> {
        let markdown = self.markdown();
        let is_badge_or_navigation = |block: &Block| {
            let source = self.file.slice(block.span).trim_end();
            source.starts_with(['[', '!']) && source.ends_with([')', ']'])
        };
        if let Some(section) = markdown
            .sections(|key| key == "purpose" || key.starts_with("purpose and "))
            .first()
        {
            let blocks: Vec<&Block> = section
                .blocks
                .iter()
                .filter(|block| block.is_prose() && block.heading_level().is_none())
                .filter(|block| !is_badge_or_navigation(block))
                .collect();
            let text: Vec<String> = blocks.iter().map(|block| markdown.text(block)).collect();
            let span = blocks
                .first()
                .map_or(Span::empty(section.heading.span.end), |block| {
                    markdown.content_span(block)
                });
            return Some(Spanned::new(text.join(" "), span));
        }
        let is_lead = |block: &&Block| {
            let text = markdown.text(block);
            block.kind == BlockKind::Paragraph
                && word_count(&text) > 1
                && !is_badge_or_navigation(block)
                && !statements::is_statement(&text)
        };
        // A paragraph under a later heading is about that heading's subject.
        let ends_the_opening = |block: &Block| {
            block.heading_level().is_some()
                && ["trigger", "limitation", "platform", "usage", "example"]
                    .iter()
                    .any(|topic| {
                        block.heading_level() != Some(1)
                            && markdown.text(block).to_lowercase().contains(topic)
                    })
        };
        let first = markdown
            .blocks
            .iter()
            .position(|block| block.heading_level().is_some())
            .map_or(0, |title| title + 1);
        let opening = markdown
            .blocks
            .iter()
            .enumerate()
            .take_while(|(index, block)| *index < first || !ends_the_opening(block));
        opening
            .map(|(_, block)| block)
            .find(is_lead)
            .map(|block| Spanned::new(markdown.text(block), block.span))
    }
}
