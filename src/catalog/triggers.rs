//! A README's "Trigger phrases" section.

use std::ops::Range;

use crate::{
    source::{Span, Spanned},
    syntax::{
        Document,
        markdown::{Block, BlockKind, Markdown, heading_key},
    },
    text::{in_double_quotes, is_unspaced},
};

#[derive(Clone, Debug)]
pub struct Triggers {
    /// The heading's text.
    pub heading: Span,
    pub section: Span,
    /// A slash command is a phrase too, without its arguments.
    pub phrases: Vec<Spanned>,
}

impl Triggers {
    pub fn of(document: &Document) -> Option<Self> {
        let markdown = document.markdown();
        let is_wanted = |key: &str| {
            key.contains("trigger phrase")
                || matches!(key, "trigger" | "triggers" | "trigger words")
        };
        let sections = markdown.sections(is_wanted);
        // The title of a skill about trigger phrases would take in the whole page.
        let section = sections
            .iter()
            .min_by_key(|section| section.heading.heading_level() == Some(1))?;
        let has_list = section
            .blocks
            .iter()
            .any(|block| matches!(block.kind, BlockKind::Item | BlockKind::Row));
        let mut column = 0;
        let mut phrases = Vec::new();
        for block in section.blocks {
            let text = markdown.text(block);
            let found = match block.kind {
                BlockKind::HeaderRow => {
                    column = phrase_column(&markdown.cells(block));
                    continue;
                }
                BlockKind::Row => markdown
                    .cells(block)
                    .get(column)
                    .map(|cell| in_entry(cell))
                    .unwrap_or_default(),
                BlockKind::Item => in_entry(&text),
                BlockKind::Code if !has_list => text
                    .lines()
                    .flat_map(|line| in_entry(line.trim_start_matches(['-', '*', '>', ' '])))
                    .collect(),
                BlockKind::Paragraph if !has_list => in_paragraph(markdown, block, &text),
                BlockKind::Paragraph | BlockKind::Code => {
                    command_entry(&text).into_iter().collect()
                }
                _ => continue,
            };
            phrases.extend(locate(markdown, block, found));
        }
        Some(Self {
            heading: markdown.content_span(section.heading),
            section: section.span(),
            phrases,
        })
    }
}

/// Each `/command` in `text`. A path such as `/usr/bin` or `and/or` is none.
pub fn slash_commands(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_inner = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    text.match_indices('/').filter_map(move |(start, _)| {
        let rest = &text[start + 1..];
        let name = &rest[..rest.find(|c| !is_inner(c)).unwrap_or(rest.len())];
        let after = &rest[name.len()..];
        let follows_word = text[..start].ends_with(|c: char| {
            (is_inner(c) && c != '_' && !is_unspaced(c)) || "/.:<~}".contains(c)
        });
        let is_path = after.starts_with('/')
            || after
                .strip_prefix('.')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        (name.starts_with(char::is_alphanumeric) && !follows_word && !is_path)
            .then(|| start..start + 1 + name.trim_end_matches('_').len())
    })
}

fn phrase_column(header: &[String]) -> usize {
    let is_about_phrases = |cell: &String| {
        ["phrase", "trigger", "say", "prompt", "request"]
            .iter()
            .any(|word| cell.to_lowercase().contains(word))
    };
    let first_with_words = || {
        header.iter().position(|cell| {
            !matches!(
                heading_key(cell).as_str(),
                "" | "no" | "n" | "type" | "kind"
            )
        })
    };
    header
        .iter()
        .position(is_about_phrases)
        .or_else(first_with_words)
        .unwrap_or(0)
}

/// The command that `text` opens with, alone or behind a label such as "Shortcut:".
fn command_entry(text: &str) -> Option<String> {
    let command = slash_commands(text).next()?;
    let lead = heading_key(&text[..command.start]);
    let is_label = lead.split(' ').count() <= 4
        && ["shortcut", "command"]
            .iter()
            .any(|word| lead.contains(word));
    (matches!(lead.as_str(), "" | "type" | "use" | "run") || is_label)
        .then(|| text[command].to_owned())
}

fn quoted(text: &str) -> Vec<String> {
    in_double_quotes(text).map(str::to_owned).collect()
}

/// The phrases of a list item or cell, without any explanation that follows them.
fn in_entry(text: &str) -> Vec<String> {
    if let Some(command) = command_entry(text) {
        return vec![command];
    }
    if text.starts_with(['"', '“']) {
        return quoted(text);
    }
    if text.ends_with(':') {
        return Vec::new();
    }
    let explains = |&at: &usize| {
        [" — ", " – ", " - ", " → ", " -> ", " ("]
            .iter()
            .any(|mark| text[at..].starts_with(mark))
    };
    let end = memchr::memchr_iter(b' ', text.as_bytes()).find(explains);
    text[..end.unwrap_or(text.len())]
        .split(" / ")
        .map(str::to_owned)
        .collect()
}

/// The phrases of a section that has no list.
fn in_paragraph(markdown: &Markdown, block: &Block, text: &str) -> Vec<String> {
    let mut marked = quoted(text);
    marked.extend(
        markdown
            .literals(block)
            .map(|span| markdown.file.slice(span).to_owned()),
    );
    marked.extend(slash_commands(text).map(|range| text[range].to_owned()));
    if !marked.is_empty() || text.ends_with(':') {
        marked.sort();
        marked.dedup();
        return marked;
    }
    let listed = text.rsplit(": ").next().unwrap_or_default();
    let parts: Vec<String> = listed
        .split([',', ';', '、', '，'])
        .map(str::to_owned)
        .collect();
    match (text.ends_with('.'), parts.len()) {
        (true, 0..=2) => Vec::new(),
        (false, 1) => markdown
            .file
            .slice(block.span)
            .lines()
            .map(|line| line.trim_matches(['>', '*', '_', ' ']).to_owned())
            .collect(),
        _ => parts,
    }
}

fn locate(
    markdown: &Markdown,
    block: &Block,
    phrases: Vec<String>,
) -> impl Iterator<Item = Spanned> {
    let whole = markdown.content_span(block);
    let mut from = whole.start;
    phrases
        .into_iter()
        .filter(|phrase| phrase.contains(char::is_alphanumeric))
        .map(move |phrase| {
            let phrase = phrase.trim();
            let within = Span::new(
                from,
                markdown
                    .file
                    .text
                    .floor_char_boundary(whole.end.min(from + 4096)),
            );
            let found = markdown
                .file
                .slice(within)
                .find(phrase)
                .map(|at| Span::sized(from + at, phrase.len()));
            from = found.map_or(from, |span| span.end);
            Spanned::new(phrase.to_owned(), found.unwrap_or(whole))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_the_same_in_every_layout() {
        let layouts = [
            "Ask it to:\n\n- `/go [file]`\n- fix this bug\n- find the cause\n\nMore words follow.",
            "Shortcut: `/go`\n\n1. \"fix this bug\" when it fails\n2. **find the cause** — slower",
            "| # | Phrase | Effect |\n|---|---|---|\n| 1 | /go | runs |\n| 2 | fix this bug / find the cause | looks |",
            "```\n/go\nfix this bug\nfind the cause\n```",
            "/go\n\nfix this bug, find the cause",
        ];
        for layout in layouts {
            let document = Document::from_text(&format!(
                "# x\n\n### 🎯 Trigger Phrases:\n\n{layout}\n\n## Next\n\n- other\n"
            ));
            let phrases = Triggers::of(&document).unwrap().phrases;
            let spans: Vec<_> = phrases
                .iter()
                .map(|phrase| document.file.slice(phrase.span))
                .collect();
            assert_eq!(spans, ["/go", "fix this bug", "find the cause"], "{layout}");
        }
    }

    #[test]
    fn paths_are_not_commands() {
        let text = "and/or /usr/bin ./x /a.md </b> (`/real`).";
        assert_eq!(
            slash_commands(text)
                .map(|range| &text[range])
                .collect::<Vec<_>>(),
            ["/real"]
        );
    }
}
