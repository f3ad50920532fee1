//! Metadata that a README or prompt file states in passing, as in "Category: review".

use crate::{
    source::{Span, Spanned},
    syntax::{
        Document,
        markdown::{BlockKind, heading_key},
    },
    text::find_phrase,
};

const LABELS: [&str; 6] = [
    "category",
    "tier",
    "shortcut",
    "version",
    "status",
    "platforms",
];

/// Each value that `document` gives for `label`, outside its examples.
pub fn stated(document: &Document, label: &str) -> Vec<Spanned> {
    let mut found = Vec::new();
    if let Ok(frontmatter) = &document.frontmatter
        && let Some(pair) = frontmatter.get_or_in_metadata(label)
    {
        found.extend(
            pair.value
                .text()
                .map(|text| Spanned::new(text.to_owned(), pair.value.span)),
        );
    }
    let mentions: Vec<usize> = find_phrase(document.body(), label)
        .map(|at| document.body_start + at.start)
        .collect();
    if mentions.is_empty() {
        return found;
    }
    let has_label = |span: Span| {
        mentions
            .get(mentions.partition_point(|&at| at < span.start))
            .is_some_and(|&at| at < span.end)
    };
    let markdown = document.markdown();
    let mut example_level = None;
    for (index, block) in markdown.blocks.iter().enumerate() {
        let next = |ahead: usize| markdown.blocks.get(index + ahead);
        let mut record = |value: Option<String>, within: Span| {
            let Some(value) = value else { return };
            let source = document.file.slice(within);
            let after_label = find_phrase(source, label)
                .next()
                .map_or(0, |range| range.end);
            let at = source[after_label..]
                .find(&value)
                .map(|at| Span::sized(within.start + after_label + at, value.len()));
            found.push(Spanned::new(value, at.unwrap_or(within)));
        };
        if let Some(level) = block.heading_level() {
            let key = markdown.heading_key(index);
            let is_example = level > 1
                && ["example", "usage", "output", "input", "result"]
                    .iter()
                    .any(|word| key.contains(word));
            example_level = example_level
                .filter(|&outer| outer < level)
                .or(is_example.then_some(level));
            if let Some(body) = next(1).filter(|body| {
                key == label && body.kind == BlockKind::Paragraph && example_level.is_none()
            }) {
                record(whole_value(&markdown.text(body), label), body.span);
            }
            continue;
        }
        if example_level.is_some() || !block.is_prose() || !has_label(block.span) {
            continue;
        }
        match (block.kind, markdown.cells(block).as_slice()) {
            (BlockKind::HeaderRow, cells) => {
                let only_row = next(1).filter(|row| {
                    row.kind == BlockKind::Row
                        && next(2).is_none_or(|after| after.kind != BlockKind::Row)
                });
                if let Some((column, row)) = cells
                    .iter()
                    .position(|cell| heading_key(cell) == label)
                    .zip(only_row)
                {
                    record(
                        markdown
                            .cells(row)
                            .get(column)
                            .and_then(|cell| whole_value(cell, label)),
                        row.span,
                    );
                }
            }
            (BlockKind::Row, [key, value]) if heading_key(key) == label => {
                record(whole_value(value, label), block.span)
            }
            (_, [text]) if is_statement(text) => record(labelled_value(text, label), block.span),
            _ => {}
        }
    }
    found
}

/// Whether `text` opens with one of the labels and a colon.
pub(super) fn is_statement(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(label, _)| LABELS.contains(&heading_key(label).as_str()))
}

fn labelled_value(text: &str, label: &str) -> Option<String> {
    let value = find_phrase(text, label)
        .find_map(|range| text[range.end..].trim_start().strip_prefix(':'))?;
    first_word(value, label).map(|(word, _)| word)
}

/// The value in a cell or paragraph that holds little else: `2`, `Tier 2`, `review (code)`.
fn whole_value(text: &str, label: &str) -> Option<String> {
    first_word(text, label)
        .filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric))
        .map(|(word, _)| word)
}

fn first_word<'a>(text: &'a str, label: &str) -> Option<(String, &'a str)> {
    let mut words = text.split_whitespace().skip_while(|word| {
        word.eq_ignore_ascii_case(label) || !word.contains(char::is_alphanumeric)
    });
    let word = words
        .next()?
        .trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
    Some((word.to_owned(), words.next().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_in_each_layout_but_not_in_examples() {
        let forms = [
            "**Category:** review · **Tier:** 2",
            "- Tier: Tier 2 (strong)",
            "| Field | Value |\n|---|---|\n| **Tier** | `2` |",
            "| Category | Tier |\n|---|---|\n| review | 2 |",
            "## Tier\n\n2",
            "---\ntier: 2\n---",
        ];
        for form in forms {
            let document =
                Document::from_text(&format!("{form}\n\n## Example\n\n### Result\n\nTier: 3\n"));
            let found: Vec<_> = stated(&document, "tier")
                .into_iter()
                .map(|found| (found.value, document.file.slice(found.span)))
                .collect();
            assert_eq!(found, [("2".to_owned(), "2")], "{form}");
        }
    }
}
