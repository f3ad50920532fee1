use super::{Block, BlockKind, Markdown};
use crate::{
    source::{Span, paths},
    syntax::lines,
};

/// A heading and all that is under it, subsections included.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Block,
    pub blocks: &'a [Block],
}

impl Section<'_> {
    pub fn span(&self) -> Span {
        Span::new(
            self.heading.span.start,
            self.blocks.last().unwrap_or(self.heading).span.end,
        )
    }
}

/// A heading as it is compared: lowercase words, without emoji, numbering,
/// punctuation or a closing note in parentheses.
pub fn heading_key(heading: &str) -> String {
    let is_plain_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic);
    if heading
        .as_bytes()
        .split(|&byte| byte == b' ')
        .all(is_plain_word)
    {
        return heading.to_ascii_lowercase();
    }
    let heading = heading.trim_end_matches([':', ' ']);
    let heading = heading
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        .map_or(heading, |(title, _)| title);
    let is_shortcode = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let is_ordinal = |word: &&str| {
        word.strip_suffix(['.', ')'])
            .is_some_and(|n| n.len() == 1 || n.chars().all(|c| "IVXivx".contains(c)))
    };
    let words = heading
        .split_whitespace()
        .filter(|word| !is_shortcode(word))
        .skip_while(is_ordinal);
    // `ℹ` is an emoji that Unicode counts as a letter.
    let parts = words
        .flat_map(|word| word.split(|c: char| !c.is_alphanumeric() || c == 'ℹ'))
        .filter(|part| !part.is_empty());
    parts
        .skip_while(|part| part.chars().all(char::is_numeric))
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}

impl Markdown {
    /// The section that the heading at `blocks[index]` opens.
    pub fn section_at(&self, index: usize) -> Section<'_> {
        let heading = &self.blocks[index];
        let rest = &self.blocks[index + 1..];
        let ends_it = |block: &Block| match (block.heading_level(), heading.heading_level()) {
            (Some(level), Some(own)) => level <= own,
            (level, None) => level.is_some() || self.is_bold_line(block),
            (None, Some(_)) => false,
        };
        Section {
            heading,
            blocks: &rest[..rest.iter().position(ends_it).unwrap_or(rest.len())],
        }
    }

    /// The sections whose [`heading_key`] passes `is_wanted`. Where no heading
    /// does, a line in bold can stand for one.
    pub fn sections(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Section<'_>> {
        // A page that is headed with its folder's name, which may be any word, is not a section of itself.
        let is_title = |index: usize| {
            index == 0 && self.text(&self.blocks[0]) == paths::name(paths::parent(&self.file.path))
        };
        let find = |is_real: bool| -> Vec<Section<'_>> {
            let titles = self
                .titles()
                .iter()
                .filter(|(index, _)| self.blocks[*index].heading_level().is_some() == is_real);
            titles
                .filter(|(index, key)| is_wanted(key) && !is_title(*index))
                .map(|(index, _)| self.section_at(*index))
                .collect()
        };
        let real = find(true);
        if real.is_empty() { find(false) } else { real }
    }

    /// The [`heading_key`] of `blocks[index]`; empty unless that is a heading or a line in bold.
    pub fn heading_key(&self, index: usize) -> &str {
        let titles = self.titles();
        titles
            .binary_search_by_key(&index, |(index, _)| *index)
            .map_or("", |found| &titles[found].1)
    }

    fn titles(&self) -> &[(usize, String)] {
        self.titles.get_or_init(|| {
            let titles = self.blocks.iter().enumerate();
            let titles = titles
                .filter(|(_, block)| block.heading_level().is_some() || self.is_bold_line(block));
            titles
                .map(|(index, block)| (index, heading_key(&self.text(block))))
                .collect()
        })
    }

    /// The thematic break between two neighbouring blocks, as it is written.
    pub fn rule_between(&self, above: &Block, below: &Block) -> Option<&str> {
        let gap = self.file.text.get(above.span.end..below.span.start)?;
        let is_rule = |line: &&str| line.len() >= 3 && line.chars().all(|c| "-*_ ".contains(c));
        lines(gap).map(|(_, line)| line.trim()).find(is_rule)
    }

    /// Whether `block` is a paragraph that is all in bold, as people write minor headings.
    pub fn is_bold_line(&self, block: &Block) -> bool {
        block.kind == BlockKind::Paragraph
            && block.depth == 0
            && ["**", "__"].iter().any(|mark| {
                let inner = self
                    .file
                    .slice(block.span)
                    .trim_end_matches(':')
                    .strip_prefix(mark)
                    .and_then(|rest| rest.strip_suffix(mark));
                inner.is_some_and(|inner| !inner.contains(mark) && !inner.contains('\n'))
            })
    }
}

/// Whether `line` is written as a heading, for text that the parser does not read as Markdown.
pub fn is_heading_line(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Document;

    #[test]
    fn headings_match_however_they_are_dressed() {
        for heading in [
            "Trigger Phrases:",
            "🎯 TRIGGER PHRASES",
            "2.1. Trigger-phrases",
            ":dart: Trigger phrases (examples)",
            "IV. Trigger phrases",
            "1️⃣ Trigger phrases",
        ] {
            assert_eq!(heading_key(heading), "trigger phrases", "{heading}");
        }
    }

    #[test]
    fn a_section_holds_its_subsections_and_bold_lines_stand_in() {
        let document =
            Document::from_text("## A\none\n### B\ntwo\n## C\n**D:**\n\nthree\n\n**E**\n");
        let size = |key: &str| {
            document.markdown().sections(|found| found == key)[0]
                .blocks
                .len()
        };
        assert_eq!((size("a"), size("b"), size("d")), (3, 1, 1));
    }
}
