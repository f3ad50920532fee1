//! The limitations sections of a README or SKILL.md.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::platforms;
use crate::{
    source::{Span, Spanned},
    syntax::{
        Document,
        markdown::{Block, BlockKind, Markdown, Section},
    },
    text::{
        find_phrase, first_sentence, has_phrase, is_negated, is_stop_word, lists, names_a_sample,
        plain_words, word_count, words,
    },
};

#[derive(Clone, Debug, Default)]
pub struct Limitations {
    /// The "Limitations" section.
    pub general: Option<Extent>,
    /// The "Platform Limitations" section.
    pub platform: Option<Extent>,
    /// From both sections, without lines that only say there are none.
    pub entries: Vec<Spanned>,
    /// Text around the entries, such as workarounds. It may state a limitation, but need not.
    pub remarks: Vec<Spanned>,
}

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The heading's text.
    pub heading: Span,
    pub whole: Span,
}

fn is_platform_heading(key: &str) -> bool {
    key.contains("platform") && is_any_heading(key)
}

fn is_any_heading(key: &str) -> bool {
    if !key.contains("limitation") {
        return false;
    }
    let qualifies = |word: &str| {
        matches!(
            word,
            "known"
                | "current"
                | "general"
                | "other"
                | "platform"
                | "specific"
                | "explicit"
                | "skill"
        )
    };
    key.split(" and ").any(|part| {
        matches!(
            part.split(' ')
                .filter(|word| !qualifies(word))
                .collect::<Vec<_>>()[..],
            ["limitations" | "limitation"]
        )
    }) || matches!(
        key,
        "limitations caveats"
            | "limitations workarounds"
            | "platform limitations workarounds"
            | "platform support limitations"
    )
}

impl Limitations {
    pub fn of(document: &Document) -> Self {
        // Most pages have no such section, and that spares parsing them.
        if !document.body().to_ascii_lowercase().contains("limitation") {
            return Self::default();
        }
        Self::in_markdown(document.markdown())
    }

    fn in_markdown(markdown: &Markdown) -> Self {
        let mut general = markdown.sections(|key| is_any_heading(key) && !is_platform_heading(key));
        general.retain(|section| !is_part_of_a_sample(markdown, section.heading));
        let platform = markdown.sections(is_platform_heading);
        let extent = |section: &Section<'_>| Extent {
            heading: markdown.content_span(section.heading),
            whole: section.span(),
        };
        let mut found = Self {
            general: general.first().map(extent),
            platform: platform.first().map(extent),
            ..Self::default()
        };

        let mut sections: Vec<Section<'_>> = general.into_iter().chain(platform).collect();
        sections.sort_by_key(|section| section.heading.span);
        for (index, section) in sections.iter().enumerate() {
            // One of the two may be nested in the other.
            let next = sections
                .get(index + 1)
                .map_or(usize::MAX, |next| next.heading.span.start);
            found.read(
                markdown,
                &section.blocks[..section
                    .blocks
                    .partition_point(|block| block.span.start < next)],
            );
        }
        found
    }

    pub fn first_section(&self) -> Option<Extent> {
        self.general.or(self.platform)
    }

    /// The heading, other than the title and those about limitations or platforms, under which `entry` stands.
    pub fn unknown_heading_over(&self, document: &Document, entry: &str) -> Option<Spanned> {
        let (markdown, wanted) = (document.markdown(), plain_words(entry));
        let is_known = |at| {
            self.general
                .iter()
                .chain(&self.platform)
                .any(|section| section.whole.contains(at))
        };
        let mut heading = None;
        for (index, block) in markdown
            .blocks
            .iter()
            .enumerate()
            .skip_while(|(_, block)| block.heading_level() == Some(1))
        {
            if block.heading_level().is_some() || markdown.is_bold_line(block) {
                heading = Some(block).filter(|_| !markdown.heading_key(index).contains("platform"));
            } else if let Some(heading) =
                heading.filter(|_| block.is_prose() && !is_known(block.span.start))
                && says_little_but(&plain_words(&markdown.text(block)), &wanted)
            {
                return Some(Spanned::new(
                    markdown.text(heading),
                    markdown.content_span(heading),
                ));
            }
        }
        None
    }

    fn read(&mut self, markdown: &Markdown, blocks: &[Block]) {
        let is_footer = below_a_rule(markdown, blocks);
        let is_listed = |block: &Block| matches!(block.kind, BlockKind::Item | BlockKind::Row);
        let has_list = blocks
            .iter()
            .zip(&is_footer)
            .any(|(block, is_footer)| is_listed(block) && !is_footer);
        let mut heading = String::new();
        // An item such as "Azure DevOps:" whose children are the entries, and its depth.
        let mut group: Option<(String, usize)> = None;
        let (mut has_entry, mut has_said_none, mut is_below_pointer) = (false, false, false);
        for (index, block) in blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| block.is_prose() && block.kind != BlockKind::HeaderRow)
        {
            let text = match block.kind {
                BlockKind::Row => row_text(markdown.cells(block)),
                _ => markdown.text(block),
            };
            if block.heading_level().is_some() || markdown.is_bold_line(block) {
                (heading, has_entry) = (text, false);
                continue;
            }
            group = group.filter(|(_, depth)| block.depth > *depth);
            let has_children = blocks
                .get(index + 1)
                .is_some_and(|next| block.kind == BlockKind::Item && next.depth > block.depth);
            if has_children && (text.ends_with(':') || word_count(&text) <= 2) {
                group = Some((text, block.depth));
                continue;
            }
            if text.is_empty() || says_there_are_none(&text) {
                has_said_none |= !text.is_empty();
                continue;
            }
            if block.kind == BlockKind::Paragraph {
                is_below_pointer = is_pointer(&text);
            }
            let is_link = || {
                markdown
                    .file
                    .slice(markdown.content_span(block))
                    .starts_with('[')
            };
            let is_entry = match block.kind {
                _ if is_footer[index] || (is_below_pointer && is_link()) => false,
                BlockKind::Item => block.depth == group.as_ref().map_or(1, |(_, depth)| depth + 1),
                // After "None.", more prose is usually the page's footer.
                BlockKind::Paragraph if has_said_none && !is_negated(&text) => false,
                BlockKind::Paragraph => !has_list && !text.ends_with(':') && !is_pointer(&text),
                _ => true,
            };
            let is_workaround = has_entry
                && words(&text)
                    .next()
                    .is_some_and(|word| word.to_lowercase().starts_with("workaround"));
            let label = group.as_ref().map_or(&heading, |(label, _)| label);
            let value = if platforms::names_any(label) {
                format!("{}: {text}", label.trim_end_matches(':'))
            } else {
                text
            };
            has_entry |= is_entry;
            let list = if is_entry && !is_workaround {
                &mut self.entries
            } else {
                &mut self.remarks
            };
            list.push(Spanned::new(value, markdown.content_span(block)));
        }
    }
}

/// Whether `heading` is one of a template's, as under `## Output format`. It then speaks of what the skill writes.
fn is_part_of_a_sample(markdown: &Markdown, heading: &Block) -> bool {
    let Some(own) = heading.heading_level() else {
        return false;
    };
    let above = &markdown.blocks[..markdown
        .blocks
        .partition_point(|block| block.span.start < heading.span.start)];
    let parent = above
        .iter()
        .rev()
        .find(|block| block.heading_level().is_some_and(|level| level < own));
    // The page's title may have any word in it.
    let title = parent
        .filter(|parent| parent.heading_level() > Some(1))
        .map(|parent| markdown.text(parent));
    title.is_some_and(|title| names_a_sample(&title) || has_phrase(&title, "output"))
}

/// For each block, whether a thematic break parts it from its heading, as one does a page's footer.
fn below_a_rule(markdown: &Markdown, blocks: &[Block]) -> Vec<bool> {
    let mut is_below = false;
    let after_first = blocks.windows(2).map(|two| {
        is_below = two[1].heading_level().is_none()
            && (is_below || markdown.rule_between(&two[0], &two[1]).is_some());
        is_below
    });
    std::iter::once(false).chain(after_first).collect()
}

/// A row as a sentence: without its number, and with its first cell as a label.
fn row_text(mut cells: Vec<String>) -> String {
    cells.retain(|cell| cell.contains(char::is_alphabetic));
    match cells.as_slice() {
        [label, rest @ ..]
            if !rest.is_empty() && word_count(label) <= 5 && platforms::names_any(label) =>
        {
            format!("{label}: {}", rest.join(". "))
        }
        _ => cells.join(". "),
    }
}

/// Whether `text` holds `entry` and, at most, a label or a short remark beside it.
fn says_little_but(text: &str, entry: &str) -> bool {
    !entry.trim().is_empty()
        && text.len() <= entry.len() * 2
        && find_phrase(text, entry.trim()).next().is_some()
}

fn is_pointer(text: &str) -> bool {
    text.starts_with("See ") || text.starts_with("Back to ")
}

const FAULTS: &str = "none limitation limitations gap gaps restriction restrictions difference differences caveats constraints issues";
const FILLER: &str = "known platform platforms specific skill currently present time identified far yet beyond listed above below \
    apply applies additional further extra supported support supports three across works work runs full fully moment \
    report documented today noted stated nothing n applicable particular special related exist yes";
const OTHER_SIGNS: &str =
    "nothing n applicable full fully all supported works same identical identically equally alike";

/// Whether a line says that there is no limitation, and has no note of its author's. Such a line can be replaced.
pub fn says_only_none(text: &str) -> bool {
    let is_formula = |word: &str| {
        is_stop_word(word)
            || [FAULTS, FILLER, OTHER_SIGNS]
                .iter()
                .any(|list| lists(list, word))
    };
    says_there_are_none(text)
        && words(&platforms::without_names(text).to_lowercase()).all(is_formula)
}

/// Whether a line starts by saying that there is no limitation: "None.", "VS Code: fully supported".
pub fn says_there_are_none(text: &str) -> bool {
    static SIGNS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| words(FAULTS).chain(words(OTHER_SIGNS)).collect());

    // Most entries have none of the words without which the answer is no.
    let plain = first_sentence(text).to_lowercase();
    if !words(&plain).any(|word| SIGNS.contains(word))
        && words(&plain).any(|word| !lists("and or on in for", word))
    {
        return false;
    }
    let lowercase = platforms::without_names(text).to_lowercase();
    if words(first_sentence(&lowercase)).any(|word| {
        lists(
            "except but however only although though partial partially limited",
            word,
        )
    }) {
        return false;
    }
    let mut clauses = first_sentence(&lowercase)
        .split([';', ':', ',', '—', '–', '(', '|'])
        .flat_map(|clause| clause.split(" - "));
    let Some(clause) =
        clauses.find(|clause| words(clause).any(|word| !lists("and or on in for", word)))
    else {
        return !platforms::names_any(text);
    };
    let says = |list: &str| words(clause).any(|word| lists(list, word));
    let is_bare =
        words(clause).all(|word| is_stop_word(word) || lists(FAULTS, word) || lists(FILLER, word));
    let denies_faults = (is_negated(clause) && says(FAULTS))
        || says("none nothing")
        || clause.trim().starts_with("n/a");
    let sentence = first_sentence(&lowercase);
    let is_uniform = words(sentence)
        .any(|word| lists("same identical identically equally alike", word))
        && !words(sentence).any(is_negated)
        && !sentence.contains(';')
        && (words(sentence).any(|word| lists("platform platforms everywhere", word))
            || platforms::names_any(text));
    let is_unlimited =
        is_uniform || (is_bare && !is_negated(clause) && says("full fully all supported works"));
    (is_bare && denies_faults)
        || is_unlimited
        || (clause.trim_matches(['.', ' ']) == "not applicable" && !platforms::names_any(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_say_there_are_none_are_told_from_limitations() {
        let none = [
            "none",
            "None.",
            "N/A",
            "None known at this time.",
            "No known limitations",
            "There are no platform-specific limitations.",
            "None. It only needs git.",
            "VS Code: fully supported",
            "Azure DevOps: none",
            "This skill works the same on all three platforms.",
            "Works in VS Code, GitHub Copilot and Azure DevOps.",
            "None — all platforms are supported",
            "Not applicable.",
        ];
        for text in none {
            assert!(says_there_are_none(text), "{text}");
        }
        let real = [
            "None of the tests are run.",
            "No network access",
            "Azure DevOps is not supported.",
            "Azure DevOps support is limited",
            "None, except on Windows",
            "Works only in VS Code",
            "Does not work the same on all platforms",
            "Not applicable in Azure DevOps",
            "Azure DevOps: no support",
            "Does not fix issues",
            "Azure DevOps is not supported as it does not read them, so call the same scripts",
        ];
        for text in real {
            assert!(!says_there_are_none(text), "{text}");
        }
    }

    #[test]
    fn entries_come_from_lists_tables_and_prose() {
        let document = Document::from_text(
            "## Known limitations\n\nKeep in mind:\n\n1. Cannot run tests.\n   - Run them yourself.\n\n### Platform Limitations\n\n\
             | Platform | Gap |\n|---|---|\n| VS Code | None |\n| Azure DevOps | No inline comments |\n",
        );
        let found = Limitations::of(&document);
        let entries: Vec<_> = found
            .entries
            .iter()
            .map(|entry| entry.value.as_str())
            .collect();
        assert_eq!(
            entries,
            ["Cannot run tests.", "Azure DevOps: No inline comments"]
        );
        assert_eq!(found.remarks.len(), 2);
    }
}
